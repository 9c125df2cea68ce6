"""Signs that a key is another paper's: its title gives another year, grade, subject or code."""

import re
from collections.abc import Callable, Iterator, Sequence

from estdata.documents.roman import ROMAN_VALUES
from estdata.languages import Language, named_in

_YEAR = re.compile(r"(?<![\d.,/-])((?:19[5-9]|20[0-4])\d)(?:\.?[/–-](?:\d\d)?(\d\d))?(?![\d/-]|[.,]\d)")
_DATE = re.compile(r"\b\d\d?[./]\d\d?[./]((?:19|20)\d\d)\b|\b((?:19|20)\d\d)-\d\d-\d\d\b")
_CODE = re.compile(r"\b(\d{3,5})/(\d\d)\b")
_GRADE = r"(?:\d{1,2}|[IVX]{1,4})"


def foreign_sign(paper_titles: Sequence[str], key_titles: Sequence[str], language: Language) -> str | None:
    """Where both name a thing of one kind, and have none in common, a sentence that says so."""
    kinds: dict[str, Callable[[str], set[str]]] = {
        "year": _years,
        "grade": lambda text: set(_grades(text, language)),
        "subject": lambda text: set(named_in(text, language.subjects)),
        "code": lambda text: {match[0] for match in _CODE.finditer(text) if not _YEAR.match(match[0])},
    }
    paper, key = (" | ".join(titles) for titles in (paper_titles, key_titles))
    for kind, find in kinds.items():
        if (other := find(key)) and (own := find(paper)) and not own & other:
            return f"The paper gives the {kind} {min(own)}, but the key gives {min(other)}; it may be another's."
    return None


def _years(text: str) -> set[str]:
    """A school year counts as both of its years, and a key may be dated in the year after its exam."""
    years = {year for first, last in _YEAR.findall(text) for year in (first, first[:2] + (last or first[2:]))}
    dated = {int(first or second) for first, second in _DATE.findall(text)}
    return years | {str(year - back) for year in dated for back in (0, 1)}


def _grades(text: str, language: Language) -> Iterator[str]:
    word = language.pattern("grade")
    span = rf"({_GRADE})\.?(?:(?: ?[-–/] ?|, | {language.pattern('range')} )({_GRADE})\.?)?"
    for found in re.findall(rf"\b{span} {word}", text) + re.findall(rf"{word} {span}\b", text):
        values = [int(ROMAN_VALUES.get(name, name if name.isdecimal() else 0)) for name in found if name]
        yield from map(str, range(values[0], values[-1] + 1))
