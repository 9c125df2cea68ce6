"""How to import. These are the options of `estdata import` and the keys of a recipe's import step."""

from pydantic import Field

from estdata.corpora.keys import AnswerFormat
from estdata.items import Record


class ImportSettings(Record):
    columns: dict[str, str] = Field(default={}, description="A field, and the heading that it stands under")
    answer_format: AnswerFormat | None = None
    category: str | None = Field(default=None, description="For rows with none; also picks a summary's column")
    labels: list[str] = Field(default=[], description="The classes; a numbered label counts among them from 0")
    errors_only: bool = Field(default=False, description="Leave out sentences that need no correction")
    keep_tokens: bool = Field(default=False, description="Leave an M2 file's spaces around punctuation")
    config: str | None = Field(default=None, description="Of a Hub dataset")
    split: str | None = Field(default=None, description="Of a Hub dataset")
