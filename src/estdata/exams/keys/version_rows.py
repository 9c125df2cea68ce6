"""Tables that name their versions in a roundabout way, given a plain heading for each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.keys.tokens import number_of, role_of
from estdata.exams.keys.variants import variants_in
from estdata.languages import Language


def with_plain_versions(rows: Sequence[Line], language: Language) -> list[Line]:
    return _renumberings_stacked(_names_unwrapped(_versions_numbered(rows, language), language), language)


def _names_unwrapped(rows: Sequence[Line], language: Language) -> list[Line]:
    """In a narrow column, a version's name may have wrapped under the word for it."""
    joined = list(rows)
    for at in reversed(range(1, len(rows))):
        row, names = rows[at - 1], rows[at].words
        if named := _version_among_facts(row, rows[at], rows[at + 1 : at + 2], language):
            joined[at - 1 : at + 1] = [named]
            continue
        words = [cell for cell in row.cells(0.9) if language.means(cell.text, "variant")] if len(names) < 7 else []
        if not words or len(words) != len(names) or any(len(name.text) > 3 for name in names):
            continue
        if all(word.x0 - 2 < name.middle < word.x1 for word, name in zip(words, names, strict=True)):
            moved = (
                replace(name, x0=word.x1 + 1, x1=word.x1 + 2, base=row.base)
                for word, name in zip(words, names, strict=True)
            )
            joined[at - 1 : at + 1] = [row.part(sorted([*row.words, *moved], key=lambda word: word.x0))]
    return joined


def _version_among_facts(header: Line, row: Line, below: Sequence[Line], language: Language) -> Line | None:
    """A table of one row may give the version beside the paper's other facts."""
    headings = header.cells(0.9) if below and len(row.words) > 2 else []
    named = [at for at, cell in enumerate(headings) if len(cell.words) < 3 and language.means(cell.text, "variant")]
    cells = row.cells(0.9) if len(named) == 1 else []
    if len(cells) != len(headings) or not cells or len(cells[named[0]].text) > 3:
        return None
    word, name = headings[named[0]].words[-1], cells[named[0]].words[0]
    is_table = any(char.isdigit() for char in header.text + below[0].text) or any(
        role_of(c, language) == "answer" for c in headings
    )
    return None if is_table else header.part([word, replace(name, x0=word.x1 + 3, x1=word.x1 + 9, base=word.base)])


def _versions_numbered(rows: Sequence[Line], language: Language) -> list[Line]:
    """One word for a version may head the numbers that name the columns, if there are more rows than those."""
    for at, row in enumerate(rows):
        has_corner = len(row.words) > 2 and language.means(row.words[0].text, "variant")
        names = row.words[has_corner:]
        if len(names) < 2 or [name.text for name in names] != list("12345678"[: len(names)]):
            continue
        above = (own for own in rows[max(at - 2, 0) : at] if language.means(own.text, "variant"))
        title = row if has_corner else next(above, None)
        below = rows[at + 1 : at + 2 + len(names)]
        is_table = all(len(own.words) == len(names) + 1 and number_of(own.words[0].text) for own in below)
        if title and is_table and len(below) > len(names):
            model = title.words[0 if has_corner else -1]
            words = [word for name in names for word in (replace(model, x0=name.x0 - 2, x1=name.x0 - 1), name)]
            return [*rows[: rows.index(title)], row.part(words), *_versions_numbered(rows[at + 1 :], language)]
    return list(rows)


def _renumberings_stacked(rows: Sequence[Line], language: Language) -> list[Line]:
    """A row may give one question's number in each version, and then its answer. Each version gets a table."""
    for at, header in enumerate(rows):
        *versions, last = header.cells(0.9)
        if len(versions) < 2 or role_of(last, language) != "answer":
            continue
        if not all(any(variants_in(cell.text, language)) for cell in versions):
            continue
        table = list(takewhile(partial(_is_renumbering, count=len(versions)), rows[at + 1 :]))
        stacked = []
        for lane, version in enumerate(versions if table else ()):
            stacked += [version, *(row.part([row.words[lane], *row.words[len(versions) :]]) for row in table)]
        if stacked:
            return [*rows[:at], *stacked, *_renumberings_stacked(rows[at + 1 + len(table) :], language)]
    return list(rows)


def _is_renumbering(row: Line, count: int) -> bool:
    return len(row.words) > count and all(number_of(word.text) for word in row.words[:count])
