"""A key's tables, reshaped so that each row is a number and then its answer."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from estdata.documents.cells import Cell, Row
from estdata.exams.keys.table_header import is_cross


def transposed(rows: Sequence[Row]) -> list[Row]:
    """A row of numbers over a row of answers becomes a row for each number."""
    turned: list[Row] = []
    remaining = deque(rows)
    while remaining:
        row = remaining.popleft()
        labels = [cell for cell in row.cells if re.fullmatch(r"\(?(?:\d{1,3}(?:\.\d+)?|[^\W\d])[.)]?", cell.text)]
        names = [cell.text.strip("(.)").split(".")[-1] for cell in labels]
        values = [int(name) if name.isdecimal() else ord(name) for name in names]
        counts = len(labels) >= max(2, len(row.cells) - 1) and values == list(range(values[0], values[0] + len(values)))
        below = remaining[0].cells if counts and remaining else []
        pairs = [[label, *(c for c in below if c.lies_under(label) or label.lies_under(c))] for label in labels]
        if (
            below
            and not _has_twin(remaining)
            and (row.ruled or len(pairs) > 2)
            and all(len(pair) == 2 for pair in pairs)
            and (len(pairs) > 2 or not any(r.ruled for r in islice(remaining, 1, 2)))
        ):
            turned += [Row(True, pair) for pair in pairs]
            remaining.popleft()
        else:
            turned.append(row)
    return turned


def crosses_named(rows: Sequence[Row]) -> list[Row]:
    """In a ruled table, a row's one cross stands for the word that heads its column."""
    named: list[Row] = []
    headings: list[Cell] = []
    for above, row in zip([None, *rows], rows, strict=False):
        if not (above and above.ruled and row.ruled):
            headings = [cell for cell in row.cells if row.ruled and len(cell.text) > 1 and cell.text[0].isalpha()]
        crosses = [cell for cell in row.cells[1:] if is_cross(cell.text)] if len(headings) > 1 else []
        over = [heading for heading in headings if len(crosses) == 1 and crosses[0].lies_under(heading)]
        is_grid = len(over) == 1 and len(row.cells) <= len(headings) and row.cells[-1] is crosses[0]
        if is_grid:
            line = crosses[0].lines[0]
            word = replace(line.words[0], text=over[0].text)
            row = replace(row, cells=[*row.cells[:-1], replace(crosses[0], lines=[line.part([word])])])
        named.append(row)
    return named


def _has_twin(rows: deque[Row]) -> bool:
    """Whether a second row of letters follows the first, which makes them two versions."""
    counts = [sum(cell.text in "ABCDEabcde" for cell in row.cells) for row in islice(rows, 2)]
    return len(counts) == 2 and counts[0] == counts[1] > 3
