"""Booklet versions: `Variant A`, `Tipo 1`, `II rühm`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from estdata.documents.labels import fold_letters
from estdata.documents.model import Line
from estdata.documents.roman import ROMAN_VALUES
from estdata.languages import Language


class Variant(NamedTuple):
    """`word` is the first word of its kind's name, and `name` its letter or number, both normalised."""

    word: str
    name: str

    def __str__(self) -> str:
        return f"{self.word} {self.name}".strip()


def plain_name(name: str) -> str:
    name = fold_letters(" ".join(re.findall(r"\w+", name)))
    return str(ROMAN_VALUES.get(name, name.lstrip("0") or name))


@cache
def _pattern(word: str, of_what: str) -> re.Pattern[str]:
    name = r"(?:\d{1,3}|[IVX]{1,4}|[A-ZА-Я]\d?|[a-h](?=:|$| (?i:" + word + r")))"
    between = rf"(?: (?:\w\w )?{of_what})?\s*(?:(?i:n[º°or]\.?|№|id\b)\s*)?(?::-|[:\-–])?\s*[\"„“]?"
    after = rf"(?P<word>{word}){between}(?P<name>{name})(?![^\W\u3040-\ud7af]|/|, ?[A-Z]\b|[.,]\d)"
    before = rf"(?<![\w.])(?P<first>\d\.?|[IVX]{{1,3}}|[A-H])[ -](?P<last>{word})(?! {name}\b| ?:-? {name}\b)"
    return re.compile(f"{after}|{before}")


def variants_in(text: str, profile: Language) -> Iterator[tuple[Variant, int, int]]:
    """Each version that a heading names, with where in the text it does."""
    for match in _pattern(profile.pattern("variant"), profile.pattern("key", "paper")).finditer(text):
        word = (match["word"] or match["last"]).casefold().split()[0]
        if not profile.regex("answer").match(text[max(match.start() - 5, 0) :]):
            yield Variant(word, plain_name(match["name"] or match["first"])), match.start(), match.end()


def mend_variant_words(rows: Sequence[Line], profile: Language) -> None:
    """A heading that OCR read as `Grupps A` must not go unseen, or its table would pass for another version's."""
    names = [name for name in profile.words["variant"] if len(name) > 4]
    for row in (row for row in rows if row.page.scanned):
        for word in row.words:
            if near := process.extractOne(word.text.casefold(), names, scorer=Levenshtein.distance, score_cutoff=1):
                word.text = near[0] if near[1] else word.text
        row.forget_text()


def parse_variant(text: str, profile: Language) -> Variant:
    """What the curator typed: `Gruppe B`, `B`, or any other heading of the key."""
    named = next(variants_in(text, profile), None) or next(variants_in(text.upper(), profile), None)
    return named[0] if named else Variant("", plain_name(text))


def paper_variants(headers: Iterable[str], profile: Language) -> list[Variant]:
    """The versions that a paper's headers give it. A kind of version that they give two names for says nothing."""
    titles = (
        text
        for text in headers
        if not (text.endswith(".") and len(text.split()) > 4 and re.search(r"\b[AI] [a-z]", text))
    )
    found = {variant for text in titles for variant, _, _ in variants_in(text, profile)}
    return sorted(v for v in found if sum(other.word == v.word for other in found) == 1)


def versions_named_in(headers: Iterable[str], offered: Sequence[Variant]) -> list[Variant]:
    """The one of a key's versions whose name, such as `Benjamin` or `203`, the paper's headers have; or none."""
    text = f" {plain_name(' '.join(headers))} "
    named = [variant for variant in offered if f" {variant.name} " in text]
    return named if len(named) == 1 and all(len(variant.name) > 2 for variant in offered) else []
