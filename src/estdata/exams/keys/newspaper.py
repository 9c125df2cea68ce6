"""A key whose tasks run down one column and on into the next."""

import re
from collections.abc import Sequence
from itertools import groupby

from estdata.documents.model import Line
from estdata.languages import Language


def columns_stacked(rows: Sequence[Line], language: Language) -> list[Line]:
    """Each such page's left column and then its right one. Tasks that stand level are a table, and stay as they are."""
    task = language.pattern("task")
    heading = re.compile(rf"{task} \d|\d{{1,2}}\.? {task}")
    return [row for _, own in groupby(rows, key=lambda row: row.page) for row in _stacked(list(own), heading)]


def _stacked(rows: list[Line], heading: re.Pattern[str]) -> list[Line]:
    heads = [cell for row in rows if heading.search(row.text) for cell in row.cells(2) if heading.match(cell.text)]
    right = [cell for cell in heads if cell.x0 > 0.4 * cell.page.width]
    left = [cell for cell in heads if cell not in right]
    if not left or all(any(abs(a.base - b.base) < a.size for a in left) for b in right):
        return rows
    edge = min(cell.x0 for cell in right) - 3
    crossing = [at for at, row in enumerate(rows) if any(cell.x0 < edge < cell.x1 for cell in row.cells(0.9))]
    top = max(crossing, default=-1) + 1
    if top and rows[top - 1].base > min(cell.base for cell in heads):
        return rows
    sides = (
        [word for word in row.words if (word.x0 > edge) == is_right] for is_right in (False, True) for row in rows[top:]
    )
    return rows[:top] + [rows[0].part(words) for words in sides if words]
