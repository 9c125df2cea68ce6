"""A source of phrases as declension items."""

from pathlib import Path

from pydantic import Field, PositiveInt, field_validator

from estdata.declension.phrase import NotAPhrase, Phrase
from estdata.declension.sources import SHIPPED_PHRASES, TREEBANK_SUFFIXES, corpus_phrases, listed_phrases
from estdata.errors import InputError
from estdata.items import Candidate, Declension, Notice, Origin, Reading, Record, SourceInfo, digest
from estdata.morphology.cases import CASE_CODES, NUMBER_CODES, Number, case_named, number_named
from estdata.tables import OnBadRow

DEFAULT_SAMPLE = 200
Form = tuple[Number, str]
ALL_FORMS: list[Form] = [(number, case) for number in NUMBER_CODES for case in CASE_CODES]
DEFAULT_FORMS = [form for form in ALL_FORMS[1:] if form[1] in ("nimetav", "omastav", "osastav", "sisseütlev")]
"""The forms that change the stem. Every other one adds an ending to a genitive."""


class DeclensionSettings(Record):
    corpus: bool = Field(default=False, description="The file is running text, not a list")
    sample: PositiveInt | None = Field(default=None, description="Default: all of a user's list, otherwise 200")
    seed: int = 0
    all_forms: bool = False
    forms: list[str] = Field(default=[], description="Such as `mitmuse kaasaütlev`")

    @field_validator("forms")
    @classmethod
    def _forms_exist(cls, names: list[str]) -> list[str]:
        for name in names:
            _form_named(name)
        return names

    def wanted_forms(self) -> list[Form]:
        return ALL_FORMS if self.all_forms else list(dict.fromkeys(map(_form_named, self.forms))) or DEFAULT_FORMS

    def is_corpus(self, path: Path) -> bool:
        return self.corpus or path.suffix.lower() in TREEBANK_SUFFIXES

    def sample_size(self, path: Path) -> int | None:
        return self.sample or (DEFAULT_SAMPLE if path == SHIPPED_PHRASES or self.is_corpus(path) else None)


def _form_named(name: str) -> Form:
    first, _, rest = name.strip().partition(" ")
    number, case = number_named(first), case_named(rest.strip())
    if not number or not case:
        raise ValueError(f"has no number and case in {name!r}; write one as 'mitmuse kaasaütlev'")
    return number, case


def read_phrases(path: Path, settings: DeclensionSettings, on_bad_row: OnBadRow) -> Reading:
    lines: dict[str, int] = {}
    for line, text in (corpus_phrases if settings.is_corpus(path) else listed_phrases)(path, on_bad_row):
        lines.setdefault(text, line)
    size, reading = settings.sample_size(path), Reading(detected=SourceInfo(lang="et"))
    chosen: list[Phrase] = []
    for text in sorted(lines, key=lambda text: digest(str(settings.seed), text)) if size else lines:
        if len(chosen) == size:
            break
        try:
            phrase = Phrase.parse(text)
        except NotAPhrase as error:
            if not settings.is_corpus(path):
                remedy = "write one phrase a line, or give --corpus for running text"
                on_bad_row(InputError(path, str(error), remedy, lines[text]))
            continue
        if not (settings.is_corpus(path) and phrase.head.plural):
            chosen.append(phrase)
    in_order = {text: at for at, text in enumerate(lines)}
    for phrase in sorted(chosen, key=lambda phrase: in_order[phrase.text]):
        _add_forms(reading, phrase, settings.wanted_forms(), Origin(line=lines[phrase.text]))
    if size and len(chosen) < size:
        reading.notices.append(
            Notice(code="short-sample", message=f"only {len(chosen)} of the {size} phrases asked for could be had")
        )
    return reading


def _add_forms(reading: Reading, phrase: Phrase, forms: list[Form], origin: Origin) -> None:
    missing = 0
    for number, case in forms:
        answers, flags = phrase.decline(number, case)
        if answers:
            content = Declension(phrase=phrase.text, case=case, number=number, answers=answers)
            reading.candidates.append(Candidate(content, origin, tuple(flags)))
        missing += not answers
    if missing:
        why = "its noun is plural" if phrase.head.plural else "Vabamorf cannot decline it; is it in the nominative?"
        message = f"line {origin.line}: {phrase.text!r} lacks {missing} of the {len(forms)} forms: {why}"
        reading.notices.append(Notice(code="missing-forms", message=message, origin=origin))
