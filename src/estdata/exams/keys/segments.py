"""A key cut into the stretches that answer each task."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from estdata.documents.cells import Cell, Row
from estdata.exams.keys.tokens import role_of
from estdata.exams.keys.variants import plain_name
from estdata.languages import Language

_NAME = r"(\d{1,2}|[IVX]{1,5})(?!\w|\.\d)"
_BARE_NAME = re.compile(rf"{_NAME}([.):]?)(?: |$)")
_NESTED_NAME = re.compile(r"(\d{1,2}\.\d{1,2})\.?(?: |$)")


@dataclass
class Segment:
    """`rows` are without the task's heading."""

    name: str
    rows: list[Row]


def segmentations(rows: Sequence[Row], language: Language) -> Iterator[list[Segment]]:
    """By headings such as `Task 3`, or else by each kind of number that counts up through the key."""
    rows = _ordinals_as_numbers(rows, language)
    for cue in ("task", "part"):
        word = language.pattern(cue)
        heading = re.compile(
            rf"{word}\.? ?(?:{language.pattern('number')}\.? ?)?{_NAME}[.:]?|{_NAME}\.?[ -]{word}[.:]?"
        )
        rows = _one_under_another(rows, heading)
        matches = {at: match for at, row in enumerate(rows) if (match := heading.match(row.cells[0].lines[0].text))}
        if len(matches) > (cue == "part"):
            yield _cut(rows, {at: (match[1] or match[2], match.end()) for at, match in matches.items()})
    families: dict[object, dict[int, tuple[str, int]]] = defaultdict(dict)
    for at, row in enumerate(rows):
        line = row.cells[0].lines[0]
        if match := _BARE_NAME.match(line.text):
            look = (row.ruled, round(row.cells[0].x0 / 8), line.words[0].style.bold, match[1].isdecimal())
            for family in (look, (*look, match[2]), (*look, match[2], len(row.text) == match.end())):
                families[family][at] = match[1], match.end()
    for starts in {tuple(family): family for family in families.values()}.values():
        values = [int(plain_name(name)) for name, _ in starts.values() if plain_name(name).isdecimal()]
        if len(set(values)) > 1 and all(a <= b for a, b in pairwise(values)):
            yield _cut(rows, starts)
    nested = {at: match for at, row in enumerate(rows) if (match := _NESTED_NAME.match(row.cells[0].lines[0].text))}
    if len(nested) > 2:
        yield _cut(rows, {at: (match[1], match.end()) for at, match in nested.items()})


def _ordinals_as_numbers(rows: Sequence[Row], language: Language) -> Sequence[Row]:
    """Headings such as `First task` and `Second task` count in the order that they come in."""
    ordinal = re.compile(rf"(?![IVX]+ )[^\W\d]{{4,}} {language.pattern('task')}(?:[.:]?(?: \(.*\))?|: .*)")
    cells = [cell for row in rows for cell in row.cells if ordinal.fullmatch(cell.text) and cell.text[0].isupper()]
    words = list(dict.fromkeys(cell.words[0].text for cell in cells))
    if len(words) < 2:
        return rows

    def numbered(cell: Cell) -> Cell:
        first, *rest = cell.lines[0].words
        number = replace(first, text=f"{words.index(first.text) + 1}.")
        return replace(cell, lines=[cell.lines[0].part([number, *rest]), *cell.lines[1:]])

    return [replace(row, cells=[numbered(cell) if cell in cells else cell for cell in row.cells]) for row in rows]


def _one_under_another(rows: Sequence[Row], heading: re.Pattern[str]) -> list[Row]:
    """Tasks that the key prints side by side, each under its heading."""
    stacked: list[Row] = []
    bounds = [at for at, row in enumerate(rows) if not at or any(heading.match(cell.text) for cell in row.cells)]
    for start, end in pairwise([*bounds, len(rows)]):
        heads = [cell for cell in rows[start].cells if heading.match(cell.text)]
        # A centred heading begins further right than its list does.
        edges = [min(b.x0 - 8, (a.x1 + b.x0) / 2 + 15) for a, b in pairwise(heads)]
        for lane in range(len(edges) + 1):
            parts = ((row, [c for c in row.cells if bisect(edges, c.x0) == lane]) for row in rows[start:end])
            stacked += [replace(row, cells=cells) for row, cells in parts if cells]
    return stacked


def _cut(rows: Sequence[Row], starts: dict[int, tuple[str, int]]) -> list[Segment]:
    """`starts` gives for a heading's row the task's name and the heading's length. A table may repeat the name."""
    pieces = []
    for at, end in pairwise([*starts, len(rows)]):
        name, length = starts[at]
        first, *others = rows[at].cells
        lines = [line for line in (first.lines[0].after(length), *first.lines[1:]) if line]
        cells = [Cell(first.x0, first.x1, lines), *others] if lines else others
        pieces.append(Segment(name, [replace(rows[at], cells=cells)] * bool(cells) + list(rows[at + 1 : end])))
    same_task = groupby(pieces, key=lambda piece: piece.name)
    return [Segment(name, [row for piece in own for row in piece.rows]) for name, own in same_task]


def without_points_column(rows: Sequence[Row], language: Language) -> list[Row]:
    """Without tables' headings, and without the points, which would pass for numbers of questions or options."""
    kept: list[Row] = []
    points: list[Cell] = []
    for above, row in zip([None, *rows], rows, strict=False):
        roles = [role_of(cell.lines[0], language) for cell in row.cells]
        if len(row.cells) > 1 and sum(map(bool, roles)) > 1 and not re.search(r"\d", row.text):
            points = [cell for cell, role in zip(row.cells, roles, strict=True) if role == "points"]
        elif above and roles[0] == "points" and len(row.cells) > 2:
            continue
        elif cells := [c for c in row.cells if len(row.cells) == 1 or not _is_amount_under(c, points)]:
            kept.append(replace(row, cells=cells))
    return kept


def _is_amount_under(cell: Cell, headings: Sequence[Cell]) -> bool:
    is_amount = re.fullmatch(r"[\d\s.,x×=–-]+(?:[^\W\d]{1,7}\.?)?", cell.text)
    return bool(is_amount) and any(cell.lies_under(heading) or heading.lies_under(cell) for heading in headings)
