"""The item kinds, and the records that carry them from a source to the store."""

import hashlib
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

BLANK = "[BLANK]"

Status = Literal["draft", "flagged", "verified", "rejected"]
Box = tuple[float, float, float, float]


def _tidy(text: str) -> str:
    # NFC and never NFKC, which would turn m² into m2.
    return unicodedata.normalize("NFC", text).strip()


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("is empty")
    return text


Text = Annotated[str, AfterValidator(_tidy)]
FilledText = Annotated[Text, AfterValidator(_not_empty)]
FilledTexts = Annotated[list[FilledText], Field(min_length=1)]


def comparable(text: str) -> str:
    """Text without its case and spacing. Signs stay: -3 is not 3."""
    return "".join(text.casefold().split())


def digest(*parts: str) -> str:
    """A short, stable name for some texts."""
    return hashlib.sha256("\x1f".join(parts).encode()).hexdigest()[:16]


@lru_cache(maxsize=1)
def _fingerprint(identity: str) -> str:
    """Storing an item asks for it twice in a row."""
    return digest(comparable(identity))


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class BaseContent(Record):
    """What every kind of item may say about itself."""

    level: Text | None = None
    category: Text | None = None
    topics: list[FilledText] = Field(default=[], description="Fine-grained categories")
    machine_made: list[str] = Field(default=[], description="Fields that a program or model made up, not read")
    needs_picture: bool | None = Field(default=None, description="None until a person has said")

    def identity(self) -> str:
        """What is asked, without the answer: the same for an item and for its copy with a corrected key."""
        raise NotImplementedError

    def fingerprint(self) -> str:
        return _fingerprint(self.identity())


class Choice(BaseContent):
    """One right option. Doubtful shapes (no answer, an empty option) are valid here and flagged by the checks."""

    kind: Literal["choice"] = "choice"
    question: Text
    options: list[Text]
    answer: int | None = None
    context: Text | None = None

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer is not None and not 0 <= self.answer < len(self.options):
            raise ValueError(f"answer {self.answer} is not one of the {len(self.options)} options")
        return self

    def identity(self) -> str:
        return "\n".join([self.context or "", self.question, *sorted(self.options, key=comparable)])


class MultiChoice(BaseContent):
    """Several true options."""

    kind: Literal["multichoice"] = "multichoice"
    question: FilledText
    options: list[Text]
    correct: list[int] = Field(min_length=1)
    context: Text | None = None

    @model_validator(mode="after")
    def _correct_are_options(self) -> Self:
        if not all(0 <= index < len(self.options) for index in self.correct):
            raise ValueError(f"{self.correct} are not all among the {len(self.options)} options")
        return self

    def identity(self) -> str:
        return "\n".join([self.context or "", self.question, *sorted(self.options, key=comparable)])


class Declension(BaseContent):
    kind: Literal["declension"] = "declension"
    phrase: FilledText
    case: FilledText
    number: Literal["ainsus", "mitmus"]
    answers: FilledTexts

    def identity(self) -> str:
        return f"{self.phrase}\n{self.number} {self.case}"


class Words(BaseContent):
    kind: Literal["words"] = "words"
    definitions: FilledTexts
    word: FilledText
    answers: FilledTexts

    def identity(self) -> str:
        return "\n".join(self.definitions)


class _OnText(BaseContent):
    text: FilledText

    def identity(self) -> str:
        return self.text


class Grammar(_OnText):
    kind: Literal["grammar"] = "grammar"
    answers: FilledTexts


class Summary(_OnText):
    """`category` tells a summary from a `headline` or a short `description`."""

    kind: Literal["summary"] = "summary"
    answers: FilledTexts


class Speakers(_OnText):
    kind: Literal["speakers"] = "speakers"
    names: FilledTexts


class Classification(_OnText):
    kind: Literal["classification"] = "classification"
    label: FilledText
    labels: FilledTexts

    @model_validator(mode="after")
    def _label_is_listed(self) -> Self:
        if self.label not in self.labels:
            raise ValueError(f"label {self.label!r} is not one of {self.labels}")
        return self


class Span(BaseContent):
    """Reading comprehension whose answers are stretches of the passage."""

    kind: Literal["span"] = "span"
    context: FilledText
    question: FilledText
    answers: FilledTexts

    def identity(self) -> str:
        return f"{self.context}\n{self.question}"


Content = Choice | MultiChoice | Declension | Words | Grammar | Summary | Speakers | Classification | Span
KINDS: dict[str, type[Content]] = {kind.model_fields["kind"].default: kind for kind in Content.__args__}
_CONTENT: TypeAdapter[Content] = TypeAdapter(Annotated[Content, Field(discriminator="kind")])


def parse_content(fields: dict[str, Any]) -> Content:
    """Validate a mapping that holds `kind` and that kind's fields."""
    return _CONTENT.validate_python(fields)


def explain(error: ValidationError) -> str:
    """The first fault of a failed validation, in one line."""
    fault = error.errors()[0]
    place = ".".join(str(part) for part in fault["loc"] if part not in KINDS)
    return f"{place} {fault['msg'].removeprefix('Value error, ')}".strip()


class Flag(Record):
    """A doubt. `code` is for programs and counts, `reason` for the curator."""

    code: str
    reason: str


class Region(Record):
    """A box on a page as it is displayed: points for a PDF, pixels for an image, from the top left."""

    page: int
    bbox: Box
    file: str | None = Field(default=None, description="Set when the source is several files, as a deck of cards is")


class Origin(Record):
    """Where in its source an item stands."""

    number: str | None = None
    line: int | None = None
    regions: list[Region] = Field(default=[], description="The item's own place first, then what it also needs")
    answer_regions: list[Region] = Field(default=[], description="Where the answer is printed: never shown to a model")


class SourceInfo(Record):
    subject: str | None = None
    year: int | None = None
    level: str | None = None
    licence: str | None = None
    attribution: str | None = None
    lang: str | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """An item as a reader found it."""

    content: Content
    origin: Origin = field(default_factory=Origin)
    flags: tuple[Flag, ...] = ()


class Notice(Record):
    """Something in a source that did not become an item: an open question, a gap in the numbering, a bad row."""

    code: str
    message: str
    origin: Origin = Origin()


@dataclass(slots=True)
class Reading:
    """Everything that a reader made of one source."""

    candidates: list[Candidate] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    detected: SourceInfo = field(default_factory=SourceInfo)


@dataclass(frozen=True, slots=True)
class Item:
    """A stored item at its current revision."""

    id: str
    set: str
    status: Status
    content: Content
    flags: tuple[Flag, ...]
    origin: Origin
    revision: int
    source_id: str
    file: str
    info: SourceInfo

    def as_json(self) -> dict[str, Any]:
        """The line that `export` prints."""
        first = self.origin.regions[0] if self.origin.regions else None
        place = {
            "file": (first and first.file) or self.file,
            "page": first and first.page,
            "number": self.origin.number,
            "bbox": first and list(first.bbox),
            "line": self.origin.line,
        }
        source = {name: value for name, value in (place | self.info.model_dump()).items() if value is not None}
        shared = self.content.model_dump(include=set(BaseContent.model_fields))
        own = self.content.model_dump(exclude=set(shared))
        flags = [flag.model_dump() for flag in self.flags]
        return {"id": self.id, "set": self.set, "status": self.status, **own, "flags": flags, "source": source} | shared
