"""What a key's ruled table shows and its words alone do not: where each cell begins and ends."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from estdata.documents.cells import MAX_RULES, levels_at, walls_of
from estdata.documents.model import Line, Word
from estdata.exams.keys.tokens import number_of, role_of
from estdata.exams.keys.variants import variants_in
from estdata.languages import Language

__all__ = ["top_aligned", "versions_stacked", "walls_of"]


def top_aligned(rows: Sequence[Line]) -> list[Line]:
    """A number that is centred beside a cell of several lines moves up to the first, so that it comes before them."""
    aligned: list[Line] = []
    for page, group in groupby(rows, key=lambda row: row.page):
        own = list(group)
        if page.scanned or not 0 < len(page.shapes) < MAX_RULES:
            aligned += own
            continue
        number = min((row.words[0] for row in own if _is_numbered(row)), key=_left, default=None)
        levels = levels_at(page, number.middle) if number else []
        for _, band in groupby(own, key=lambda row: bisect(levels, row.base - 0.3 * row.size)):
            aligned += _lifted(list(band))
    return aligned


def _left(word: Word) -> float:
    return word.x0


def _is_numbered(row: Line) -> bool:
    return number_of(row.words[0].text) is not None and bool(walls_of(row))


def _lifted(band: list[Line]) -> list[Line]:
    walls = walls_of(band[0]) if len(band) > 1 else []
    cells: dict[int, dict[Line, list[Word]]] = defaultdict(lambda: defaultdict(list))
    for row in band if walls else ():
        for word in row.words:
            cells[bisect(walls, word.middle)][row].append(word)
    first = list(cells[min(cells)]) if len(cells) > 1 else []
    if len(first) != 1 or first[0] is band[0] or not number_of(first[0].words[0].text):
        return band
    single = [words for cell in cells.values() if len(cell) == 1 for words in cell.values()]
    moved = {word for words in single if not _is_divided(band, words[0]) for word in words}
    rest = [[word for word in row.words if word not in moved] for row in band]
    rest[0] = sorted([*rest[0], *moved], key=_left)
    return [row.part(words) for row, words in zip(band, rest, strict=True) if words]


def _is_divided(band: list[Line], word: Word) -> bool:
    """Whether the word's column has rows of its own beside a merged cell."""
    return any(band[0].base < y < band[-1].top for y in levels_at(band[0].page, word.middle))


def versions_stacked(rows: Sequence[Line], language: Language) -> list[Line]:
    """A table with a column for each version becomes one table for each, so that a cell may hold a list."""
    stacked: list[Line] = []
    table: list[Line] = []
    walls: list[float] = []
    lanes: list[int] = []

    def close_table() -> None:
        for lane in lanes if len(table) > 1 else ():
            others = set(lanes) - {lane}
            kept = ([word for word in row.words if bisect(walls, word.middle) not in others] for row in table)
            stacked.extend(row.part(words) for row, words in zip(table, kept, strict=True) if words)
        del table[1:]

    for at, row in enumerate(rows):
        if own := _version_lanes(row, rows[at + 1 : at + 2], language):
            close_table()
            table, walls, lanes = [row], walls_of(row), own
        elif table and _same_walls(walls_of(row), walls):
            table.append(row)
        elif len(table) < 2 or 0.08 < row.base / row.page.height < 0.92:
            close_table()
            stacked.append(row)
    close_table()
    return stacked


def _same_walls(own: list[float], other: list[float]) -> bool:
    def covers(some: list[float], others: list[float]) -> bool:
        return all(any(abs(x - y) < 2 for y in others) for x in some)

    return covers(own, other) and covers(other, own)


def _version_lanes(row: Line, below: Sequence[Line], language: Language) -> list[int]:
    """The columns that this row heads with versions' names, to the right of one column of numbers for them all."""
    if not below or row.page.scanned or len(language.regex("variant").findall(row.text)) < 2:
        return []
    walls = walls_of(row)
    cells = [(lane, row.part(list(own))) for lane, own in groupby(row.words, lambda word: bisect(walls, word.middle))]
    lanes = [lane for lane, cell in cells if any(variants_in(cell.text, language))]
    others = [role_of(cell, language) for lane, cell in cells if lane not in lanes]
    numbered_once = sum(role in ("task", "number", "question") for role in others) == 1 and cells[0][0] not in lanes
    fits = numbered_once and None not in others and _same_walls(walls, walls_of(below[0]))
    return lanes if fits and len(lanes) > 1 else []
