"""Two lists side by side of which one or both have no labels, as where the pairs are joined with a line."""

from collections import Counter
from collections.abc import Sequence

from estdata.documents.cells import Row, table_rows
from estdata.documents.model import Line
from estdata.exams.layout import ONLY_BLANKS
from estdata.exams.tasks.lists import EntryList
from estdata.exams.tasks.task import Entry, Task, has_room, is_answer_grid, numbered

MIN_ROWS = 2


def plain_lists(task: Task) -> list[EntryList]:
    """The left list and the right one, or none."""
    lines = task.layout.lines[task.span.start : task.span.stop]
    rows = [row for row in table_rows(lines) if not is_answer_grid(row.lines[0])]
    starts = Counter(round(own[-1].x0 / 3) for row in rows if len(own := _worded(row)) > 1)
    if not starts or starts.most_common(1)[0][1] < MIN_ROWS:
        return []
    if 2 * sum(len(_worded(row)) > 2 for row in rows) > starts.total():
        return []  # three lanes or more
    edge = 3 * starts.most_common(1)[0][0] - 4
    first = next(at for at, row in enumerate(rows) if len(own := _worded(row)) > 1 and abs(own[-1].x0 - edge) < 8)
    top, first = first, first + (rows[first].lines[0].bold > rows[min(first + 1, len(rows) - 1)].lines[0].bold)
    sides: tuple[list[Entry], list[Entry]] = ([], [])
    used: list[Line] = []
    for row in rows[first:]:
        parts = [line for cell in row.cells for line in cell.lines]
        if any(line.x0 < edge < line.x1 for line in parts) or row.ruled != rows[first].ruled:
            break
        for entries, is_left in zip(sides, (True, False), strict=True):
            _add(entries, [line for line in parts if (line.x0 < edge) == is_left], row.ruled)
        used += row.lines
    if min(map(len, sides)) < MIN_ROWS or all(side[0].number for side in sides):
        return []
    if any(len(" ".join(line.text for line in entry.lines).strip("☐□ ")) < 2 for entry in sides[0]):
        return []
    start, end = (task.span.start + lines.index(line) for line in (rows[top].lines[0], used[-1]))
    return [EntryList(side, start, end + 1, side[0].whole[0].x0, _have_room(side)) for side in sides]


def _worded(row: Row) -> list[Line]:
    """The first line of each of the row's two sides; a label in a cell of its own is part of what follows it."""
    firsts = [cell.lines[0] for cell in row.cells if not ONLY_BLANKS.fullmatch(cell.text) and cell.text != "•"]
    return [line for before, line in zip([None, *firsts], firsts, strict=False) if not before or numbered(before)[1]]


def _add(entries: list[Entry], lines: list[Line], ruled: bool) -> None:
    parts = [line.part(words) for line in lines if (words := [word for word in line.words if word.text != "•"])]
    if not any(any(map(str.isalnum, line.text)) for line in parts):
        return
    number, rest = numbered(parts[0])
    if (
        entries
        and not number
        and not ruled
        and (entries[0].number or _is_lower(parts[0]) > _is_lower(entries[0].whole[0]))
    ):
        entries[-1].lines += parts
        entries[-1].whole += parts
    elif number and (not entries or entries[0].number):
        entries.append(Entry(number, [line for line in (rest, *parts[1:]) if line], parts))
    else:
        entries.append(Entry(None, list(parts), parts))


def _is_lower(line: Line) -> bool:
    return line.text[0].islower()


def _have_room(entries: Sequence[Entry]) -> bool:
    rooms = sum(any(map(has_room, entry.whole)) for entry in entries)
    return rooms >= max(2, len(entries) - 1)
