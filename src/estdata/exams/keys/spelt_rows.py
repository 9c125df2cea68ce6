"""Rows that answer in a roundabout way, spelt as a number and its answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from estdata.documents.model import Line, Word
from estdata.exams.keys.task_rows import task_headings
from estdata.exams.keys.tokens import distance, is_letter, number_of
from estdata.languages import Language

MIN_GRID_ROWS = 5
_ORNAMENT = re.compile(r"[♦◆◊•·▪►▶▸➤➢⇒➔\ue000-\uf8ff]")
_SOLUTION = re.compile(r"[^\W\d]{4,} \d{1,3}[.:](?= )")
_LEADER = re.compile(r"(?:\. ?){5} ?[A-E]$")
_LETTERED_PART = re.compile(r"(\d{1,2})\.?([a-h])[.)]?", re.IGNORECASE)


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


def leaders_followed(rows: Sequence[Line]) -> list[Line]:
    """Each worked solution may end in a row of dots that leads to its letter."""
    found: list[Line] = []
    heading: list[Word] = []
    openings = [_SOLUTION.match(row.text) for row in rows]
    edges = {round(row.x1) for row in rows if _LEADER.search(row.text)}
    for row, opening in zip(rows, openings, strict=True):
        if opening:
            heading = row.words[: len(opening[0].split())]
        # A full line has room for few of the dots, or none.
        if heading and round(row.x1) in edges and re.search(r"\. ?[A-E]$", row.text):
            found.append(row.part([*heading, replace(row.words[-1], text=row.text[-1])]))
            heading = []
    solutions = sum(map(bool, openings))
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
        _is_an_answer(word) if at % width else number_of(word.text) for at, word in enumerate(row.words)
    )


def _is_an_answer(word: Word) -> bool:
    """A word among a table's letters says that the question is annulled."""
    return is_letter(word) or (word.text.isalpha() and len(word.text) > 5)


def without_column_numbers(rows: Sequence[Line]) -> list[Line]:
    """A table may number its columns in a row under their headings, above its own row 1."""
    numbering = {
        row
        for at, row in enumerate(rows)
        if len(row.words) > 2 and row.text == " ".join(map(str, range(1, len(row.words) + 1)))
        if [own.words[0].text.rstrip(".") for own in rows[at + 1 : at + 6] if distance(own.words[0], row.words[0]) < 2]
        == list("12345")
    }
    return [row for row in rows if row not in numbering]


def without_kinds(rows: Sequence[Line]) -> list[Line]:
    """Each number may carry its question's kind, `MC1`, `MC2`. The commonest kind is that of the closed questions."""
    coded = {row: match for row in rows if (match := re.fullmatch(r"([A-Z]{2,3})(\d\d?)", row.words[0].text))}
    for kind, count in Counter(match[1] for match in coded.values()).most_common(1):
        own = {row: match[2] for row, match in coded.items() if match[1] == kind}
        if count >= MIN_GRID_ROWS and list(own.values()) == [str(at + 1) for at in range(count)]:
            return [
                row.part([replace(row.words[0], text=own[row]), *row.words[1:]]) if row in own else row for row in rows
            ]
    return list(rows)


def parts_numbered(rows: Sequence[Line]) -> list[Line]:
    """`5a` over `5b`, each with an answer beside it, are 5.1 and 5.2, and not two answers to question 5."""
    parts = [_LETTERED_PART.fullmatch(row.words[0].text) if row.words[1:] else None for row in rows]
    tasks = {a[1] for a, b in pairwise(parts) if a and b and a[1] == b[1] and a[2] + b[2] in ("ab", "AB")}
    return [
        row.part([replace(row.words[0], text=f"{part[1]}.{ord(part[2].lower()) - ord('a') + 1}"), *row.words[1:]])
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
