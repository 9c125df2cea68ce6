"""A recipe's steps. Each is one command, and its keys are that command's options."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, ValidationInfo, field_validator

from estdata.cefr.read import CefrSettings
from estdata.corpora.hub import is_hub_name
from estdata.corpora.settings import ImportSettings
from estdata.declension.read import DeclensionSettings
from estdata.ingest.cefr import add_cefr
from estdata.ingest.declension import add_declension
from estdata.ingest.imports import add_imports
from estdata.ingest.store import Outcome
from estdata.ingest.words import add_words
from estdata.items import KINDS, Record, SourceInfo
from estdata.llm import Model, Settings
from estdata.recipes.released import released_words
from estdata.words.settings import WordsSettings
from estdata.workspace import Workspace

Say = Callable[[str], None]
_Settings = TypeVar("_Settings", bound=Record)


def _locate(path: str | Path, info: ValidationInfo) -> Path:
    """A recipe's paths start from its `base`."""
    return Path((info.context or {}).get("base", ""), Path(path).expanduser())


def _locate_source(source: str, info: ValidationInfo) -> str:
    return source if is_hub_name(source) or source in ("wordnet", "ekilex") else str(_locate(source, info))


Source = Annotated[str, AfterValidator(_locate_source)]
Sources = Annotated[list[Source], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1)]


class Step(Record):
    set: str
    subject: str | None = None
    year: int | None = None
    licence: str | None = None
    attribution: str | None = None

    @field_validator("key", "wordnet", "frequencies", check_fields=False)
    @classmethod
    def _from_base(cls, path: Path | None, info: ValidationInfo) -> Path | None:
        return path and _locate(path, info)

    def info(self, **more: Any) -> SourceInfo:
        return SourceInfo(**self.model_dump(include={"subject", "year", "licence", "attribution"}), **more)

    def own(self, settings: type[_Settings]) -> _Settings:
        """The keys that belong to the command's settings."""
        return settings.model_validate(self.model_dump(include={*settings.model_fields}))

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        raise NotImplementedError


class _ScanStep(Step):
    files: Sources
    lang: str = "et"
    level: str | None = None
    jobs: PositiveInt | None = None


class ExamsStep(_ScanStep):
    set: str = "exams"
    key: Path | None = None
    variant: str | None = None

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        from estdata.ingest.exams import add_exams

        options = self.model_dump(include={"key", "variant", "lang", "jobs"})
        return add_exams(workspace, self.files, set_name=self.set, info=self.info(level=self.level), **options)


class CardsStep(_ScanStep):
    set: str = "trivia"

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        from estdata.ingest.cards import add_cards

        info = self.info(level=self.level)
        return add_cards(workspace, self.files, set_name=self.set, lang=self.lang, info=info, jobs=self.jobs)


class DeclensionStep(Step, DeclensionSettings):
    set: str = "declension"
    phrases: Source | None = None

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        settings = self.own(DeclensionSettings)
        return add_declension(workspace, self.phrases, set_name=self.set, settings=settings, info=self.info())


class WordsStep(Step, WordsSettings):
    set: str = "words"
    source: Source = "wordnet"
    avoid: list[str] = Field(default=[], description="Releases besides the workspace's own")

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        settings, released = self.own(WordsSettings), released_words(workspace, self.avoid)
        return add_words(
            workspace, self.source, set_name=self.set, settings=settings, released=released, info=self.info()
        )


class CefrStep(Step, CefrSettings):
    set: str = "cefr"
    files: Sources
    llm: str | None = None

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        model = (
            Model(self.llm, Settings.merged(workspace.settings.get("llm")), workspace.cache, say) if self.llm else None
        )
        settings = self.own(CefrSettings)
        return add_cefr(workspace, self.files, set_name=self.set, settings=settings, model=model, info=self.info())


class ImportStep(Step, ImportSettings):
    kind: str
    files: Sources
    lang: str | None = None
    level: str | None = None

    @field_validator("kind")
    @classmethod
    def _is_a_kind(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"is not one of {', '.join(KINDS)}")
        return kind

    def run(self, workspace: Workspace, say: Say) -> Iterator[Outcome]:
        settings, info = self.own(ImportSettings), self.info(level=self.level, lang=self.lang)
        return add_imports(workspace, self.kind, self.files, set_name=self.set, settings=settings, info=info)


class ReleaseStep(Record):
    version: str
    unreviewed: bool = False
    layout: Literal["estdata", "taltech"] = "estdata"
    sets: list[str] = Field(default=[], description="Default: the sets of the recipe's steps")


STEPS: dict[str, type[Step]] = {
    "exams": ExamsStep,
    "cards": CardsStep,
    "declension": DeclensionStep,
    "words": WordsStep,
    "cefr": CefrStep,
    "import": ImportStep,
}
