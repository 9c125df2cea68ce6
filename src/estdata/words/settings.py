"""How to sample a dictionary. These are the options of `estdata words` and the keys of a recipe's words step."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from estdata.items import Record


class WordsSettings(Record):
    sample: PositiveInt = 1000
    seed: int = 0
    stratify: Literal["pos", "frequency"] | None = None
    frequencies: Path | None = Field(default=None, description="Lemmas with their counts")
    wordnet: Path | None = Field(default=None, description="For another source's synonyms. Default: a downloaded one")
    dataset: str = Field(default="eki", description="Ekilex's code for a dictionary")
    pause: NonNegativeFloat = Field(default=0.3, description="Seconds between requests to Ekilex")

    @model_validator(mode="after")
    def _bands_have_a_list(self) -> Self:
        if self.stratify == "frequency" and not self.frequencies:
            raise ValueError("stratifying by frequency needs a list of lemmas and counts; name one as frequencies")
        return self
