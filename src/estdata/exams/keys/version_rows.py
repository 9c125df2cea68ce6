"""Tables that name their versions in a roundabout way, given a plain heading for each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.keys.tokens import distance, number_of, role_of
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
        above = (own for own in rows[max(at - 2, 0) : at] if language.means(own.cells(0.9)[-1].text, "variant"))
        title = row if has_corner else next(above, None)
        below = rows[at + 1 : at + 2 + len(names)]
        is_table = all(len(own.words) == len(names) + 1 and number_of(own.words[0].text) for own in below)
        if title and is_table and len(below) > len(names):
            model = title.words[0 if has_corner else -1]
            words = [word for name in names for word in (replace(model, x0=name.x0 - 2, x1=name.x0 - 1), name)]
            return [*rows[: rows.index(title)], row.part(words), *_versions_numbered(rows[at + 1 :], language)]
    return list(rows)


def _renumberings_stacked(rows: Sequence[Line], language: Language) -> list[Line]:
    """A row may give one question's number in each version, and its answer. Each version gets a table."""
    for at, header in enumerate(rows):
        cells = header.cells(0.9) if len(header.words) > 4 else []
        answers = [cell for cell in cells if role_of(cell, language) == "answer"]
        versions = [cell for cell in cells if any(variants_in(cell.text, language))] if len(answers) == 1 else []
        if len(versions) < 2:
            continue
        below = takewhile(lambda row: any(number_of(word.text) for word in row.words), rows[at + 1 :])
        table = [{min(cells, key=partial(distance, own)): own for own in row.cells(0.9)} for row in below]
        stacked = []
        for version in versions:
            own = [row for row in table if version in row and answers[0] in row and number_of(row[version].text)]
            if 2 * len({row[version].text for row in own}) <= len(table):
                break
            stacked += [version, *(_side_by_side(row[version], row[answers[0]]) for row in own)]
        else:
            return [*rows[:at], *stacked, *_renumberings_stacked(rows[at + 1 + len(table) :], language)]
    return list(rows)


def _side_by_side(number: Line, answer: Line) -> Line:
    """The answer's column may stand before the numbers'."""
    shift = max(number.x1 + 2 * number.size - answer.x0, 0)
    return number.part([*number.words, *(replace(w, x0=w.x0 + shift, x1=w.x1 + shift) for w in answer.words)])
