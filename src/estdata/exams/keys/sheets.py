"""A typed key's cells, freed of what its spreadsheet and its author's order of columns did to them."""

import re

from estdata.languages import Cue, Language
from estdata.tables import Grid

_USUAL_ORDER: tuple[Cue, ...] = ("task", "number", "question", "answer")
_NAME = re.compile(r"[^\W\d_]+(?:_[^\W_]+)+")
_WITH_COMMA = re.compile(r"\d{1,3},\d{1,2}")


def tidied(grid: Grid, language: Language) -> Grid:
    return _with_decimal_points(_in_usual_order(_with_spaces(grid), language))


def _with_spaces(grid: Grid) -> Grid:
    """A program's names for columns and questions: `correct_answer`, `variant_b`, `q_1`."""

    def spaced(cell: str) -> str:
        *words, last = cell.split("_")
        return " ".join([*words, last.upper() if len(last) == 1 else last]) if _NAME.fullmatch(cell) else cell

    # An answer may have an underscore of its own, so under the header only the numbers' column is touched.
    return [
        (line, [cell if row and at else spaced(cell) for at, cell in enumerate(cells)])
        for row, (line, cells) in enumerate(grid)
    ]


def _in_usual_order(grid: Grid, language: Language) -> Grid:
    """Under a header that names them, the task comes before the number, and the number before the answer."""
    ordered: Grid = []
    moves: dict[int, int] = {}
    for line, cells in grid:
        named = [(rank, at) for at, cell in enumerate(cells) if (rank := _rank(cell, language)) is not None]
        if len(named) > 1:
            # A heading that repeats belongs to tables side by side, which must stay apart.
            is_one_table = len(dict(named)) == len(named)
            moves = {to: at for (_, to), (_, at) in zip(named, sorted(named), strict=True)} if is_one_table else {}
        padded = cells + [""] * (max(moves, default=0) + 1 - len(cells))
        ordered.append((line, [padded[moves.get(at, at)] for at in range(len(padded))]))
    return ordered


def _rank(cell: str, language: Language) -> int | None:
    return next((rank for rank, role in enumerate(_USUAL_ORDER) if language.means(cell, role)), None)


def _with_decimal_points(grid: Grid) -> Grid:
    """An Estonian spreadsheet saves question 4.1 as `4,1`. No list of questions goes `4,1`, `4,2`."""
    firsts = {cells[0] for _, cells in grid if any(cells[1:])}
    if not any(first.endswith(",1") and first[:-1] + "2" in firsts for first in firsts):
        return grid
    return [
        (line, [cells[0].replace(",", "."), *cells[1:]] if cells and _WITH_COMMA.fullmatch(cells[0]) else cells)
        for line, cells in grid
    ]
