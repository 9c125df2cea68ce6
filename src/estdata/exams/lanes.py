"""Questions that stand side by side, and options that stand beside their text, put one after the other."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from estdata.documents.cells import table_rows, walls_of
from estdata.documents.labels import EMPTY_BOXES, TICKED_BOXES, label_of
from estdata.documents.model import Column, Line, Page, Word

MAX_STEM_LINES = 4
MAX_LINES_APART = 8
MAX_LINES_A_ROW = 16
_NUMBER = re.compile(r"\(?\d{1,3}(?:\.\d{1,2})?[.):]?")
_FIRST_OPTION_INSIDE = re.compile(r" (?:\(?[Aa][.)] |A |(?<=\d )a \S.* a |(?<=^a )\S.* a )")
_BOXES = EMPTY_BOXES + TICKED_BOXES
_OPENS_LIST = re.compile(rf"(?:[{_BOXES}]|(?<!\S)\(?[Aa][.)]) [^\s{_BOXES}]")
_FIRST_OPTION = re.compile(r"(?:[☐□] )?\(?[Aa][.)]? ")


def unfolded(lines: Sequence[Line]) -> list[Line]:
    ordered: list[Line] = []
    done = 0
    walled = set(filter(_has_walls, {line.page for line in lines}))
    for index, line in enumerate(lines):
        if index < done:
            continue
        found = _beside_centred_stem(lines, index)
        if not found and line.page in walled:
            found = _options_in_a_cell(lines, index, done)
        if not found and _FIRST_OPTION_INSIDE.search(line.text):
            found = _side_by_side(lines, index, done) or _beside_text(lines, index)
        if found:
            span, edges = found
            ordered += [*lines[done : span.start], *_lane_by_lane(lines[span.start : span.stop], edges)]
            done = span.stop
    return [*ordered, *lines[done:]]


def _has_walls(page: Page) -> bool:
    """A quick test for a table of two columns or more."""
    walls = (s for s in page.shapes if s.y1 - s.y0 > 8 and s.kind in ("rule", "box"))
    return len({round(x / 20) for wall in walls for x in (wall.x0, wall.x1)}) > 2


def _opens_cell(words: Sequence[Word], at: int) -> bool:
    return at == 0 or words[at].x0 - words[at - 1].x1 > 0.8 * words[at].size


def _named(line: Line, name: str) -> list[int]:
    """The places of the labels with this name that have a text after them."""
    labels = ((at, label_of(word.text)) for at, word in enumerate(line.words[:-1]))
    named = (
        at
        for at, label in labels
        if label
        and label.name == name
        and (label.wrapper or label.kind == "upper" or line.words[at].style.bold or _opens_cell(line.words, at + 1))
    )
    return [at for at in named if not _NUMBER.fullmatch(line.words[at + 1].text) or line.words[at + 1].text.isdecimal()]


def _first_options(line: Line) -> list[tuple[Word, Word]]:
    """Each `A` that opens a cell, with the number before it or else with itself."""
    words, found = line.words, []
    for at in _named(line, "A"):
        if at and _NUMBER.fullmatch(words[at - 1].text) and _opens_cell(words, at - 1):
            found.append((words[at - 1], words[at]))
        elif _opens_cell(words, at):
            found.append((words[at], words[at]))
    return found


def _is_clear(line: Line, edges: Sequence[float], column: Column) -> bool:
    crossed = (
        a.x0 < edge < b.x1 and (a.x1 > edge or (b.x0 - a.x1 < 0.6 * a.size and b.x0 > edge))
        for a, b in pairwise([*line.words, line.words[-1]])
        for edge in edges
    )
    return line.column is column and not any(crossed)


def _beside_centred_stem(lines: Sequence[Line], index: int) -> tuple[range, list[float]] | None:
    """A ruled row whose stem is centred in its cell, so that the options beside it begin above it."""
    line = lines[index]
    if line.indent < 12 * line.size or not _FIRST_OPTION.match(line.text):
        return None
    row = table_rows(lines[index : index + MAX_LINES_A_ROW])[0]
    is_beside = row.ruled and len(row.cells) > 1 and row.cells[-1].lines[0].words[0] is line.words[0]
    return (range(index, index + len(row.lines)), [row.cells[-1].x0]) if is_beside else None


def _options_in_a_cell(lines: Sequence[Line], index: int, first: int) -> tuple[range, list[float]] | None:
    """A ruled row with a numbered stem in one cell, and its options down the last one."""
    line = lines[index]
    opening = _OPENS_LIST.search(line.text)
    if not opening or (not opening.start() and line.indent < 8 * line.size) or len(walls_of(line)) < 3:
        return None
    start = max(index - MAX_STEM_LINES, first)
    near = lines[start : index + MAX_LINES_A_ROW]
    row = next((row for row in table_rows(near) if row.ruled and line in row.lines), None)
    if not row or len(row.cells) < 2 or not _NUMBER.fullmatch(row.cells[0].words[0].text):
        return None
    options = row.cells[-1].lines
    labels = [label for own in options if own.words[1:] and (label := label_of(own.words[0].text))]
    numbers = [
        own
        for own in row.cells[0].lines
        if _NUMBER.fullmatch(own.words[0].text) and own.x0 < row.cells[0].lines[0].x0 + 2 * own.size
    ]
    if len(labels) < 2 or not _OPENS_LIST.match(options[0].text):
        return None
    if len(numbers) > 1 and labels[0].kind != "tick":
        return None  # two lists to match
    start += near.index(row.lines[0])
    return range(start, start + len(row.lines)), [row.cells[-1].x0]


def _side_by_side(lines: Sequence[Line], index: int, first: int) -> tuple[range, list[float]] | None:
    line = lines[index]
    starts = _first_options(line)
    if len(starts) < 2 or len({label.text for _, label in starts}) > 1:
        return None
    edges = [start.x0 - 1 for start, _ in starts[1:]]
    seconds = {bisect(edges, own.words[at].x0) for own in lines[index : index + 4] for at in _named(own, "B")}
    if len(seconds) < len(starts):
        return None
    top = index
    for above in range(index - 1, max(index - MAX_STEM_LINES, first) - 1, -1) if starts[0][0] is starts[0][1] else ():
        words = lines[above].words
        numbers = [w for at, w in enumerate(words) if _NUMBER.fullmatch(w.text) and _opens_cell(words, at)]
        if len(numbers) == len(starts) and all(
            n.x0 < label.x1 + 6 * n.size for n, (_, label) in zip(numbers, starts, strict=True)
        ):
            top, edges = above, [min(edge, number.x0 - 1) for edge, number in zip(edges, numbers[1:], strict=True)]
            break
    end = index + 1
    while (
        end < len(lines) and _is_clear(lines[end], edges, line.column) and _goes_on(lines[end], lines[end - 1], starts)
    ):
        end += 1
    return (range(top, end), edges) if all(_is_clear(own, edges, line.column) for own in lines[top:end]) else None


def _goes_on(line: Line, above: Line, starts: Sequence[tuple[Word, Word]]) -> bool:
    """Whether the line holds further options, or the rest of some."""
    label = label_of(line.words[0].text)
    if label and label.kind in ("upper", "lower") and any(abs(line.x0 - first.x0) < 3 for _, first in starts):
        return label.name != "A"
    return not label and line.base - above.base < 1.6 * line.size and not line.bold and line.x0 > starts[0][1].x0 - 1


def _beside_text(lines: Sequence[Line], index: int) -> tuple[range, list[float]] | None:
    """A text with its gaps' numbers and options down the right side."""

    def number_at(line: Line) -> float | None:
        far_in = line.column.left + 0.3 * (line.column.right - line.column.left)
        starts = _first_options(line)
        return starts[0][0].x0 if starts and starts[0][0] is not starts[0][1] and starts[0][0].x0 > far_in else None

    x, column = number_at(lines[index]), lines[index].column
    if x is None:
        return None
    edges, last, count = [x - 0.8 * lines[index].size], index, 1
    end = index + 1
    while end < len(lines) and end - last < MAX_LINES_APART and _is_clear(lines[end], edges, column):
        if (own := number_at(lines[end])) and abs(own - x) < 8:
            last, count = end, count + 1
        end += 1
    end = next((at for at in range(last + 1, end) if not _is_close(lines[at - 1], lines[at])), end)
    has_text = sum(line.x0 < edges[0] and len(line.words) > 3 for line in lines[index:end]) >= min(count, 2)
    return (range(index, end), edges) if has_text else None


def _is_close(above: Line, line: Line) -> bool:
    return line.base - above.base < 1.7 * line.size and not line.bold


def _lane_by_lane(lines: Sequence[Line], edges: Sequence[float]) -> list[Line]:
    whole = lines[0].column
    bounds = pairwise([whole.left, *edges, whole.right])
    columns = [Column(whole.page, left, right, whole.slot + "lr"[at > 0]) for at, (left, right) in enumerate(bounds)]
    return [
        Line(words, column)
        for lane, column in enumerate(columns)
        for line in lines
        if (words := [word for word in line.words if bisect(edges, word.x0) == lane])
    ]
