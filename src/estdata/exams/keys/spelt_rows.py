"""Rows that answer in a roundabout way, spelt as a number and its answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from estdata.documents.model import Line, Word
from estdata.exams.keys.task_rows import task_headings
from estdata.exams.keys.tokens import distance, is_letter, number_of, role_of
from estdata.languages import Language

MIN_GRID_ROWS = 5
_ORNAMENT = re.compile(r"[♦◆◊•·▪►▶▸➤➢⇒➔\ue000-\uf8ff]")
_SOLUTION = re.compile(r"[^\W\d]{4,} \d{1,3}[.:](?= )")
_LEADER = re.compile(r"(?:\. ?){5} ?[A-E]$")
_LETTERED_PART = re.compile(r"(\d{1,2})\.?([a-h])[.)]?")


def without_closing_numbers(rows: Sequence[Line]) -> list[Line]:
    """A wide table of letters may number its rows at both ends."""
    return [
        row.part(row.words[:-1])
        if len(row.words) > 3
        and row.words[0].text == row.words[-1].text
        and _is_numbers_with_letters(row.part(row.words[:-1]), len(row.words) - 1)
        else row
        for row in rows
    ]


def tasks_stacked(rows: Sequence[Line], language: Language) -> list[Line]:
    """One column of numbers may serve a column of answers for each task."""
    for at, header in enumerate(rows):
        corner, *tasks = header.cells(0.9)
        if len(tasks) < 2 or (not language.means(corner.text, "number", "question") and corner.text != "№"):
            continue
        if not all(len(task.words) == 2 and task_headings(task.words, language) for task in tasks):
            continue
        table = list(takewhile(lambda row: number_of(row.words[0].text), rows[at + 1 :]))
        stacked = []
        for task in tasks:
            stacked.append(task)
            for row in (row for row in table if row.words[1:]):
                own = [cell for cell in row.part(row.words[1:]).cells(0.9) if _nearest(tasks, cell) is task]
                stacked += [row.part([row.words[0], *cell.words]) for cell in own]
        return [*rows[:at], *stacked, *tasks_stacked(rows[at + 1 + len(table) :], language)]
    return list(rows)


def _nearest(headings: Sequence[Line], cell: Line) -> Line:
    return min(headings, key=lambda heading: distance(heading, cell))


def names_unwrapped(rows: Sequence[Line], language: Language) -> list[Line]:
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
    is_table = any(char.isdigit() for char in below[0].text) or any(role_of(c, language) == "answer" for c in headings)
    return None if is_table else header.part([word, replace(name, x0=word.x1 + 3, x1=word.x1 + 9, base=word.base)])


def versions_numbered(rows: Sequence[Line], language: Language) -> list[Line]:
    """One word for a version may span the numbers that name the columns."""
    for at, row in enumerate(rows):
        names = [word.text for word in row.words]
        if len(names) < 2 or names != list("12345678"[: len(names)]):
            continue
        title = next((r for r in rows[max(at - 2, 0) : at] if language.means(r.text, "variant")), None)
        if title and [len(below.words) for below in rows[at + 1 : at + 4]] == [len(names) + 1] * 3:
            model = title.words[-1]
            words = [w for name in row.words for w in (replace(model, x0=name.x0 - 2, x1=name.x0 - 1), name)]
            return [*rows[: rows.index(title)], row.part(words), *versions_numbered(rows[at + 1 :], language)]
    return list(rows)


def leaders_followed(rows: Sequence[Line]) -> list[Line]:
    """Each worked solution may end in a row of dots that leads to its letter."""
    found: list[Line] = []
    heading: list[Word] = []
    for row in rows:
        if opening := _SOLUTION.match(row.text):
            heading = row.words[: len(opening[0].split())]
        if heading and _LEADER.search(row.text):
            found.append(row.part([*heading, row.words[-1]]))
            heading = []
    solutions = sum(bool(_SOLUTION.match(row.text)) for row in rows)
    is_one_list = len({row.words[1].text for row in found}) == len(found)
    return found if is_one_list and len(found) >= max(MIN_GRID_ROWS, 0.7 * solutions) else list(rows)


def halves_stacked(rows: Sequence[Line]) -> list[Line]:
    """A table of several letters to each number may go on beside itself, under the same headings."""
    for at, header in enumerate(rows):
        cells = header.cells(0.9)
        names = [cell.text for cell in cells]
        width = names.index(names[0], 1) if names[0] in names[1:] else 0
        if width < 3 or names != names[:width] * (len(names) // width):
            continue
        table = list(takewhile(partial(_is_numbers_with_letters, width=width), rows[at + 1 :]))
        if len(table) >= MIN_GRID_ROWS:
            stacked = []
            for first in range(0, len(cells), width):
                stacked.append(header.part([word for cell in cells[first : first + width] for word in cell.words]))
                stacked += [row.part(row.words[first : first + width]) for row in table if row.words[first:]]
            return [*rows[:at], *stacked, *halves_stacked(rows[at + 1 + len(table) :])]
    return list(rows)


def _is_numbers_with_letters(row: Line, width: int) -> bool:
    return len(row.words) % width == 0 and all(
        is_letter(word) if at % width else number_of(word.text) for at, word in enumerate(row.words)
    )


def parts_numbered(rows: Sequence[Line]) -> list[Line]:
    """`5a` over `5b`, each with an answer beside it, are 5.1 and 5.2, and not two answers to question 5."""
    parts = [_LETTERED_PART.fullmatch(row.words[0].text) if row.words[1:] else None for row in rows]
    tasks = {a[1] for a, b in pairwise(parts) if a and b and a[1] == b[1] and (a[2], b[2]) == ("a", "b")}
    return [
        row.part([replace(row.words[0], text=f"{part[1]}.{ord(part[2]) - ord('a') + 1}"), *row.words[1:]])
        if part and part[1] in tasks
        else row
        for row, part in zip(rows, parts, strict=True)
    ]


def without_ornaments(rows: Sequence[Line]) -> list[Line]:
    """A sign that keeps standing between a number and its letter says nothing."""
    found: dict[str, set[Word]] = defaultdict(set)
    for words in (row.words for row in rows):
        for number, sign, letter in zip(words, words[1:], words[2:], strict=False):
            if _ORNAMENT.fullmatch(sign.text) and number_of(number.text) and is_letter(letter):
                found[sign.text].add(sign)
    gone = {sign for own in found.values() if len(own) >= MIN_GRID_ROWS and len(found) == 1 for sign in own}
    return [row.part([word for word in row.words if word not in gone]) for row in rows] if gone else list(rows)
