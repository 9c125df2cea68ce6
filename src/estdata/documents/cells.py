"""Lines as the rows and cells of a table: by its rules where it has them, and otherwise by white space."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import inf

from estdata.documents.model import DRAWN, Line, Page, Word

MAX_RULES = 3000
SLACK = 3.0
CELL_GAP = 0.9


@dataclass(eq=False)
class Cell:
    """A cell that has text, between `x0` and `x1`."""

    x0: float
    x1: float
    lines: list[Line]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    def lies_under(self, other: "Cell") -> bool:
        return other.x0 < (self.x0 + self.x1) / 2 < other.x1


@dataclass(eq=False)
class Row:
    """`lines` are the whole lines that its cells have words of. A merged cell belongs to the first of its rows."""

    ruled: bool
    cells: list[Cell] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


class _Ruling:
    def __init__(self, page: Page) -> None:
        shapes = [s for s in page.shapes if s.kind in ("rule", "box")] if len(page.shapes) < MAX_RULES else []
        # A rule is one edge, and a box has two each way.
        self.walled = {s for s in shapes if s.y1 - s.y0 > 8}
        self.floors = sorted((y, s.x0, s.x1) for s in shapes if s.x1 - s.x0 > 8 for y in (s.y0, s.y1))

    def cells_of(self, line: Line) -> dict[tuple[float, float, float], list[Word]]:
        """The line's words by the top, left and right of their cells. Empty outside a table."""
        y = line.base - 0.3 * line.size
        crossing = line.page.shapes_between(y, y) if self.walled else ()
        xs = sorted([x for s in crossing if s in self.walled for x in (s.x0, s.x1)])
        lanes: dict[int, list[Word]] = defaultdict(list)
        for word in line.words if xs else ():
            is_drawn_box = word.style.font == DRAWN and word.text[0] != "_"
            lanes[bisect(xs, word.x0 - SLACK if is_drawn_box else word.middle)].append(word)
        edges = [-inf, *xs, inf]
        cells = {}
        for lane, words in lanes.items():
            left, right = edges[lane], edges[lane + 1]
            if (top := self._top(y, left, right, words[0].middle)) is None:
                return {}
            cells[top, left, right] = words
        if len(tops := {top for top, _, _ in cells}) > 1 and 0 in tops:
            cells = {(top or max(tops), left, right): words for (top, left, right), words in cells.items()}
        # A lone frame is no table.
        return cells if xs and (len(cells) > 1 or any(xs[0] + 8 < x < xs[-1] - 8 for x in xs)) else {}

    def _top(self, y: float, left: float, right: float, x: float) -> float | None:
        """An underline reaches neither wall. A row that goes on from the last page may have no upper rule."""
        walled = -inf < left < right < inf
        left, right = (x if left == -inf else left + SLACK), (x if right == inf else right - SLACK)
        above = reversed(self.floors[: bisect(self.floors, (y,))])
        return next((top for top, x0, x1 in above if x0 <= left and right <= x1), 0 if walled else None)


def line_up(above: Sequence[Cell | Line], below: Sequence[Cell | Line]) -> bool:
    """Whether two rows have as many cells, each over the other's."""
    return len(above) == len(below) and all(a.x0 < b.x1 and b.x0 < a.x1 for a, b in zip(above, below, strict=True))


def walls_of(row: Line) -> list[float]:
    """Where upright rules cross the row, from left to right."""
    y = row.base - 0.3 * row.size
    crossing = (s for s in row.page.shapes_between(y, y) if s.kind in ("rule", "box"))
    return sorted({x for shape in crossing for x in (shape.x0, shape.x1)})


def levels_at(page: Page, x: float) -> list[float]:
    """The heights at which rules cross the place `x`, from the top."""
    crossing = (s for s in page.shapes if s.x0 < x < s.x1 and s.kind in ("rule", "box"))
    return sorted({y for shape in crossing for y in (shape.y0, shape.y1)})


def table_rows(lines: Sequence[Line]) -> list[Row]:
    """Top to bottom. A line outside a ruled table is a row by itself."""
    rows: list[Row] = []
    for page, own in groupby(lines, key=lambda line: line.page):
        ruling = _Ruling(page)
        placed = [(line, ruling.cells_of(line)) for line in own]
        for ruled, stretch in groupby(placed, key=lambda pair: bool(pair[1])):
            if ruled:
                rows += _ruled_rows(list(stretch))
            else:
                rows += [
                    Row(False, [Cell(c.x0, c.x1, [c]) for c in line.cells(CELL_GAP)], [line]) for line, _ in stretch
                ]
    return rows


def _ruled_rows(placed: list[tuple[Line, dict[tuple[float, float, float], list[Word]]]]) -> list[Row]:
    rows: dict[float, Row] = {}
    for line, cells in placed:
        for (top, left, right), words in cells.items():
            row = rows.setdefault(next((known for known in rows if abs(known - top) < SLACK), top), Row(True))
            part = line.part(words)
            left, right = (part.x0 if left == -inf else left), (part.x1 if right == inf else right)
            if cell := next((c for c in row.cells if min(c.x1, right) - max(c.x0, left) > SLACK), None):
                cell.lines.append(part)
            else:
                row.cells.append(Cell(left, right, [part]))
            row.lines += [line] * (line not in row.lines[-1:])
    for row in rows.values():
        row.cells.sort(key=lambda cell: cell.x0)
    return [rows[top] for top in sorted(rows)]
