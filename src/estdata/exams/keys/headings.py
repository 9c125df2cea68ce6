"""The headings in a key that say which booklet version the answers under them are for."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from estdata.documents.model import Line
from estdata.exams.keys.across import numbers_across
from estdata.exams.keys.tokens import is_letter, number_of, role_of
from estdata.exams.keys.variants import Variant, plain_name, variants_in
from estdata.languages import Language

MIN_ROWS, FEWEST_ROWS = 8, 5


class Heading(NamedTuple):
    cell: Line
    variant: Variant


def version_headings(rows: Sequence[Line], language: Language, wanted: Sequence[Variant]) -> dict[Line, list[Heading]]:
    """The rows that name versions. `wanted` lets a bare name, such as `B` or `Blue`, be seen as a version's."""
    found = {row: headings for row in rows if (headings := _named(row, language))}
    if any(heading.variant.name.isalpha() for headings in found.values() for heading in headings):
        found = {row: list(map(_as_letter, own)) if row.page.scanned else own for row, own in found.items()}
    names: dict[str, set[str]] = defaultdict(set)
    for heading in (heading for headings in found.values() for heading in headings):
        names[heading.variant.word].add(heading.variant.name)
    asked = {variant.word for variant in wanted}
    word = max(names, key=lambda word: (len(names[word]), word in asked), default="")
    found = {row: kept for row, own in found.items() if (kept := [h for h in own if h.variant.word == word])}
    # A running header says which paper this is, not which version each table is for.
    pages = {row.page.number for row in rows}
    repeats = Counter(text for text, _ in {(row.text, row.page.number) for row in found})
    if len(pages) > 1 and len(names[word]) > 1:
        found = {row: own for row, own in found.items() if repeats[row.text] < len(pages) or len(own) > 1}
    for variant in wanted:
        if not any(heading.variant.name == variant.name for own in found.values() for heading in own):
            literal = {row: own for row in rows if (own := _literal(row, variant.name, language))}
            found = _with_siblings(literal, rows) or _lone_letters(rows) or found
    found = found if len(names[word]) > 1 else _over_columns_of_letters(rows, language) or found
    # A heading that is left alone at the foot of a page is for the next page; a footer is for its own.
    low = [row for row in found if row.base > 0.9 * row.page.height]
    for footer in low if low and next(iter(found)) is low[0] else ():
        found.setdefault(next(row for row in rows if row.page is footer.page), found.pop(footer))
    return found


def _with_siblings(found: dict[Line, list[Heading]], rows: Sequence[Line]) -> dict[Line, list[Heading]]:
    """A row that differs from a version's heading in one word, or only in the name, heads another version."""
    frames = [
        re.compile(
            re.escape(plain_name(row.text)).replace(re.escape(own[0].variant.name), r"\w{1,12}(?: \w{1,12}){0,3}")
        )
        for row, own in found.items()
        if len(own) == 1 and len(plain_name(row.text)) > len(own[0].variant.name) + 4
    ]
    models = [plain_name(row.text).split() for row, own in found.items() if len(own) == 1 and len(row.words) > 1]

    def is_sibling(words: list[str]) -> bool:
        if not words or words[0].isdecimal():
            return False
        if any(frame.fullmatch(" ".join(words)) for frame in frames):
            return True
        return any(len(words) == len(model) and sum(map(str.__ne__, words, model)) == 1 for model in models)

    siblings = (row for row in rows if row not in found and is_sibling(plain_name(row.text).split()))
    return found | {row: [Heading(row, Variant("", plain_name(row.text)))] for row in siblings}


def _over_columns_of_letters(rows: Sequence[Line], language: Language) -> dict[Line, list[Heading]]:
    """Where each number has several letters beside it, the cells above them name versions, however bare."""
    found = {}
    for at, row in enumerate(rows[:-FEWEST_ROWS]):
        # Where the key ends sooner, its last rows may be short.
        below = rows[at + 1 : at + 1 + (MIN_ROWS if at + MIN_ROWS < len(rows) else FEWEST_ROWS)]
        has_corner = row.x0 < below[0].words[0].x1 + row.size or len(row.cells(0.9)) == len(below[0].words)
        if len(row.words) < 2 or not number_of(below[0].words[0].text) or (has_corner and number_of(row.words[0].text)):
            continue
        names = row.cells(0.9)[has_corner:]
        odd = sum(not is_letter(word) for own in below for word in own.words[1:])
        are_letters = odd < 3 and all(len(own.words) == len(names) + 1 for own in below)
        varies = len({own.text.partition(" ")[2] for own in below}) > 2
        has_role = any(role_of(n, language) or (len(n.text) > 3 and language.means(n.text, "true")) for n in names)
        are_verdicts = all(language.means(word.text, "true", "false") for own in below for word in own.words[1:])
        if len(names) > 1 and are_letters and varies and not has_role and not are_verdicts:
            found[row] = [Heading(name, Variant("", plain_name(name.text))) for name in names]
    return found


def _lone_letters(rows: Sequence[Line]) -> dict[Line, list[Heading]]:
    """`A` and `B` alone, each over a list that begins with 1."""
    heads = [row for row, below in pairwise(rows) if row.text in "ABCDEF" and number_of(below.words[0].text) == "1"]
    is_series = len(heads) > 1 and "".join(row.text for row in heads) == "ABCDEF"[: len(heads)]
    return {row: [Heading(row, Variant("", row.text))] for row in heads} if is_series else {}


def _as_letter(heading: Heading) -> Heading:
    """Beside a version A, what OCR read as version 8 is version B."""
    name = {"8": "B", "0": "D"}.get(heading.variant.name, heading.variant.name)
    return Heading(heading.cell, heading.variant._replace(name=name))


def _numbers_questions(row: Line, language: Language) -> bool:
    """In `Version 1 2 3 4` the word heads a column of versions, and the numbers are the questions'."""
    count = len(numbers_across(row, False))
    return 2 < count < len(row.words) and language.means(row.words[-count - 1].text, "variant")


def _named(row: Line, language: Language) -> list[Heading]:
    if len(cells := row.cells(0.9)) > 1 and len(language.regex("variant").findall(row.text)) > 1:
        # Read as one text, `A variant  B variant` would name a variant B only.
        apart = [heading for cell in cells for heading in _named(cell, language)]
        if len(apart) > 1 and not number_of(row.words[0].text):
            return apart
    if _numbers_questions(row, language):
        return []
    if (
        len(cells) > 4
        and len(cells[0].words) > 1
        and all(cell.text.isdecimal() or len(cell.text) == 1 for cell in cells[1:])
    ):
        return _named(cells[0], language)  # the rest are its answers
    headings = []
    for variant, start, end in variants_in(row.text, language):
        tail, after = row.after(start), row.after(end)
        is_an_answer = start and number_of(row.words[0].text) and len(row.words) < 6 and "," not in row.text[:start]
        answers_a_part = number_of(row.words[0].text) and re.search(r"\d\.\d\.? $", row.text[:start])
        if tail and not is_an_answer and not answers_a_part:
            words = tail.words[: len(tail.words) - (len(after.words) if after else 0)] or tail.words[:1]
            headings.append(Heading(row.part(words), variant))
    return headings


def _literal(row: Line, name: str, language: Language) -> list[Heading]:
    """A row with the name in it; its other cells are then the other versions."""
    if number_of(row.words[0].text) or (all(map(is_letter, row.words)) and len(row.words) > 3):
        return []
    if _numbers_questions(row, language) or len(numbers_across(row, False)) > MIN_ROWS:
        return []
    everything = row.cells(0.9)
    if len(everything) > 4 and role_of(everything[0], language) == "answer" and len(name) == 1:
        return []  # a row of answers
    cells = [cell for cell in everything if not role_of(cell, language)]
    cells = cells[:1] if len(cells) > 4 and all(len(cell.text) == 1 for cell in cells[1:]) else cells
    names = [plain_name(cell.text) for cell in cells]
    if len(name) > 2:
        names = [name if f" {name} " in f" {own} " else own for own in names]
    elif not len(cells) < len(everything) > 2:
        return []
    return [Heading(cell, Variant("", own)) for cell, own in zip(cells, names, strict=True)] if name in names else []
