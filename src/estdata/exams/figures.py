"""Pictures and tables in a question, told from frames, highlights and the paper's own decoration."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

from estdata.documents.model import DRAWN, Column, Line, Shape, Word, enclosing, lightness, spell
from estdata.exams.draft import Draft

MIN_SIDE = 5.0
_POINTS = re.compile(r"\d\d? ?[^\W\d]{1,7}\.?")


@dataclass
class Figures:
    pictures: list[tuple[Column, Shape]] = field(default_factory=list)
    has_table: bool = False

    def is_label(self, cell: Line) -> bool:
        """Whether this is a short text in or at a picture, off the margin that running text starts from."""
        x, y = (cell.x0 + cell.x1) / 2, cell.base - 0.3 * cell.size
        if len(cell.words) > 5 or cell.indent < 3.5 * cell.size:
            return False
        return any(column is cell.column and shape.holds(x, y, 0.9 * cell.size) for column, shape in self.pictures)

    def without_labels(self, lines: Sequence[Line]) -> list[Line]:
        if not self.pictures:
            return list(lines)
        kept = [[w for cell in line.cells(0.9) if not self.is_label(cell) for w in cell.words] for line in lines]
        return [line.part(words) for line, words in zip(lines, kept, strict=True) if words]

    def flag(self, draft: Draft, where: str = "The question") -> None:
        draft.pictures += self.pictures
        if self.pictures:
            draft.flag("picture", f"{where} has a picture, which its text does not show.")
        elif self.has_table:
            draft.flag("table", f"{where} has a table, whose rows and columns its text may not keep.")


class FigureFinder:
    """Shapes that recur in most `blocks` (the bar beside each number, a frame round each question) are decoration."""

    def __init__(self, lines: Sequence[Line], blocks: Sequence[range]) -> None:
        self._lines = lines
        self._by_column: dict[Column, list[tuple[Shape, Hashable]]] = {}
        looks = ({look for _, shape, look in self._shapes(block) if _plain(shape)} for block in blocks)
        seen = Counter(look for own in looks for look in own)
        self._decoration = {look for look, count in seen.items() if count >= max(3, 0.4 * len(blocks))}

    def find(self, span: range, markers: Collection[Word] = (), ruled: bool = False) -> Figures:
        """The pictures from the top of `span` down to the next line.

        With `ruled`, the span is itself a table or form, whose rectangles are no pictures.
        """
        lines = self._lines[max(span.start - 1, 0) : span.stop + 1]
        ignored = ("rule", "box", "fill") if ruled else ("rule",)
        loose: dict[Column, list[Shape]] = {}
        for column, shape, look in self._shapes(span):
            if shape.kind == "rule" and not ruled and _is_a_stroke(shape, column, lines, markers):
                loose.setdefault(column, []).append(shape)
            if look in self._decoration:
                continue
            if shape.x1 - shape.x0 < 12 and column not in loose and _is_a_drawn_sign(shape, column, lines, markers):
                loose[column] = [shape]
            if shape.kind in ignored:
                continue
            last = loose[column][-1] if column in loose else None
            is_a_detail = last and last.holds(shape.x0, shape.y0) and last.holds(shape.x1, shape.y1)
            if not is_a_detail and (_is_drawing(shape, column, lines, markers) or _is_wired(shape, column)):
                loose.setdefault(column, []).append(shape)
        return Figures([(column, merged) for column, shapes in loose.items() for merged in _merged(shapes)])

    def has_shapes(self, span: range) -> bool:
        """Whether anything taller than a tick box is drawn here that the other questions do not have."""
        return any(shape.height > 14 and look not in self._decoration for _, shape, look in self._shapes(span))

    def has_table(self, span: range) -> bool:
        edges = [s for _, s, look in self._shapes(span) if s.kind in ("rule", "box") and look not in self._decoration]
        xs = _distinct({round(x / 4) for s in edges if s.height > MIN_SIDE for x in (s.x0, s.x1 - 1)})
        ys = _distinct({round(y / 4) for s in edges if s.width > MIN_SIDE for y in (s.y0, s.y1 - 1)})
        return min(xs, ys) >= 2 and xs + ys >= 5

    def _shapes(self, span: range) -> list[tuple[Column, Shape, Hashable]]:
        """Those that lie at least half in the span, or cover half of it."""
        if not any(self._in_column(column) for column in {line.column for line in self._lines[span.start : span.stop]}):
            return []
        return [
            (column, shape, look)
            for column, top, bottom in self._stretches(span)
            for shape, look in self._in_column(column)
            if shape.y1 >= top
            and shape.y0 <= bottom
            and (2 * top <= shape.y0 + shape.y1 <= 2 * bottom or 2 * shape.y0 <= top + bottom <= 2 * shape.y1)
        ]

    def _in_column(self, column: Column) -> list[tuple[Shape, Hashable]]:
        if column not in self._by_column:
            left = column.left - 8 if column.slot.endswith("r") else 0
            right = column.right + 8 if column.slot.endswith("l") else column.page.width
            own = (
                s for s in column.page.shapes if 2 * left < s.x0 + s.x1 < 2 * right and not _is_background(column, s)
            )
            self._by_column[column] = [(shape, _look(column, shape)) for shape in own]
        return self._by_column[column]

    def _stretches(self, span: range) -> list[tuple[Column, float, float]]:
        """For each column, the heights that the span covers, with the white space below each of its lines."""
        lines, stretches = self._lines, []
        start = span.start
        for index in span:
            line, following = lines[index], lines[index + 1] if index + 1 < len(lines) else None
            if index + 1 < span.stop and following and following.column is line.column:
                continue
            opens_column = start == 0 or lines[start - 1].column is not line.column
            top = self._ceiling(start) if opens_column and start else lines[start].top - 1
            stretches.append((line.column, top, self._floor(index)))
            start = index + 1
        return stretches

    def _floor(self, index: int) -> float:
        line = self._lines[index]
        below = (x for x in self._lines[index + 1 : index + 90] if x.page is line.page and x.base > line.base)
        tops = (x.top - 1 for x in below if _in_one_lane(x, line))
        footer = (x.top - 4 for x in line.page.furniture if x.base > line.base)
        return next(tops, min(footer, default=0.95 * line.page.height))

    def _ceiling(self, index: int) -> float:
        line = self._lines[index]
        before = [x for x in self._lines[max(index - 90, 0) : index] if x.page is line.page]
        above = [x for x in before if _in_one_lane(x, line)] + line.page.furniture
        return max((x.bottom + 4 for x in above if x.base < line.base), default=0.06 * line.page.height)


def _in_one_lane(a: Line, b: Line) -> bool:
    return a.column.slot == b.column.slot or not a.column.slot or not b.column.slot


def _distinct(places: set[int]) -> int:
    return sum(place - 1 not in places for place in places)


def _plain(shape: Shape) -> bool:
    """Large images and curves are never decoration: a test of road signs has one of the same size everywhere."""
    return shape.kind in ("rule", "box", "fill") or shape.y1 - shape.y0 < 24


def _look(column: Column, shape: Shape) -> Hashable:
    width, height = round(shape.x1 - shape.x0), round(shape.y1 - shape.y0)
    if shape.kind == "rule" and width < height:
        return "upright", round((shape.x0 - column.left) / 3)
    return shape.kind, round(width / 12) if width > 60 else width, height if height < 24 else None


def _is_background(column: Column, shape: Shape) -> bool:
    page = column.page
    return (shape.x1 - shape.x0) * (shape.y1 - shape.y0) > 0.55 * page.width * page.height


def _is_drawing(shape: Shape, column: Column, lines: Sequence[Line], markers: Collection[Word]) -> bool:
    left, top, right, bottom = shape[:4]
    shorter, longer = sorted((right - left, bottom - top))
    if shorter < MIN_SIDE or (shape.kind != "image" and longer < 7):
        return False
    if shape.kind in ("box", "fill") and shape.height < 8 and shape.width > 0.6 * column.page.width:
        return False  # a thick rule
    if longer < 26 and any(_beside(shape, marker) for marker in markers):
        return False
    if shape.kind == "curve" and any(_rings(shape, marker) for marker in markers):
        return False
    if shape.kind == "fill" and right < 0.06 * column.page.width:
        return False  # a strip down the edge of the page
    rows = [line for line in lines if top < line.base - 0.3 * line.size < bottom and line.page is column.page]
    words = [(line, word) for line in rows for word in line.words if 2 * left < word.x0 + word.x1 < 2 * right]
    if shape.kind != "image" and _is_frame(shape, column, words, markers):
        return False
    words = [(line, word) for line, word in words if word.style.font != DRAWN]
    if not words:
        if shape.kind == "box" and longer < 50 and shape.x0 > 0.7 * column.page.width:
            return False  # for the answer or its score
        if shape.kind == "fill" and rows and shape.height < 1.6 * rows[0].size and lightness(shape.colour) > 0.6:
            return False  # a highlight's piece over a tab
        # An empty cell of a ruled table is no picture.
        return not (shape.kind in ("box", "fill") and rows and shape.width > 2.5 * shape.height)
    if shape.kind == "image":
        return not any(word in markers for _, word in words)
    line, word = words[0]
    if shape.kind == "curve" and words[-1][1] is line.words[-1] and _POINTS.fullmatch(spell([w for _, w in words])):
        return False  # a badge at the end of a stem
    if shape.width < 4 * word.size:
        is_highlight = shape.kind == "fill" or (shape.kind == "blob" and lightness(shape.colour) > 0.6)
        return word is not line.words[0] and word not in markers and not is_highlight
    if shape.kind == "curve" and len(words) > 4 and shape.width > shape.height:
        widest = max(sum(word.x1 - word.x0 for own, word in words if own is row) for row in rows)
        if widest > 0.55 * shape.width:
            return False  # a notice in a rounded frame
    ink = sum((word.x1 - word.x0) * word.size for _, word in words)
    one_line = shape.height < 2.6 * word.size
    return not one_line and ink < (0.08 if shape.kind in ("box", "fill") else 0.2) * shape.width * shape.height


def _is_a_drawn_sign(shape: Shape, column: Column, lines: Sequence[Line], markers: Collection[Word]) -> bool:
    """A π or a minus may be drawn in a hole in its line, too small to pass for a picture."""
    if shape.kind in ("box", "fill") or shape.height > (14 if shape.kind != "rule" else shape.width):
        return False
    y = (shape.y0 + shape.y1) / 2
    for line in (line for line in lines if 0.1 < (line.base - y) / line.size < 0.6 and line.column is column):
        at = bisect(line.words, shape.x0 + 0.5, key=lambda word: word.x1)
        if not at or line.page.scanned or lightness(shape.colour) > 0.3:
            continue
        before, after = line.words[at - 1], line.words[at] if at < len(line.words) else None
        if after is None or (shape.x1 < after.x0 + 0.5 and after not in markers):
            return shape.x0 - before.x1 < 0.7 * line.size and before.style.font != DRAWN
    return False


def _is_a_stroke(rule: Shape, column: Column, lines: Sequence[Line], markers: Collection[Word]) -> bool:
    """An upright line between a question and its options, with no text beside it, is of a picture that is all lines."""
    if not markers or not 10 < rule.y1 - rule.y0 < 200 or rule.x0 < column.left + 10:
        return False
    own = [line for line in lines if line.column is column]
    below = next((at for at, line in enumerate(own) if line.bottom > rule.y0), 0)
    return below > 0 and own[below].top > rule.y1 and any(word in markers for word in own[below].words[:2])


def _is_wired(box: Shape, column: Column) -> bool:
    """Whether a short line runs up to the middle of its side, as in a circuit or a block diagram."""
    if box.kind != "box" or box.width > 150:
        return False
    middle = (box.y0 + box.y1) / 2
    wires = (
        s for s in column.page.shapes_between(middle - 1, middle + 1) if s.kind == "rule" and s.height < s.width < 220
    )
    return any(
        box.x0 - 2.5 < wire.x1 < box.x1 + 150 and (wire.x0 < box.x0 - 5 or abs(wire.x0 - box.x1) < 2.5)
        for wire in wires
    )


def _is_frame(shape: Shape, column: Column, words: list[tuple[Line, Word]], markers: Collection[Word]) -> bool:
    """Whether it goes round the question's options, or round the text from margin to margin."""
    if not words or (words[0][1] is not words[0][0].words[0] and words[0][1] not in markers):
        return False
    at_margin = sum(word is line.words[0] and line.indent < line.size and len(line.words) > 2 for line, word in words)
    is_wide = shape.x0 < column.left and shape.width > 0.9 * (column.right - column.left)
    return sum(word in markers for _, word in words) > 1 or (is_wide and at_margin > 1)


def _beside(shape: Shape, marker: Word) -> bool:
    return shape.y0 < marker.base - 0.3 * marker.size < shape.y1 and -3 * marker.size < shape.x0 - marker.x0 < 2


def _rings(shape: Shape, marker: Word) -> bool:
    """A stroked ring's bounds may be far wider than it is, since they allow for sharp corners."""
    apart = abs((shape.x0 + shape.x1) / 2 - marker.middle) + abs(
        (shape.y0 + shape.y1) / 2 - marker.base + 0.35 * marker.size
    )
    return apart < 0.3 * marker.size and abs(shape.width - shape.height) < 1 and shape.width < 6 * marker.size


def _merged(shapes: list[Shape]) -> list[Shape]:
    groups: list[Shape] = []
    for shape in shapes:
        near = [
            g
            for g in groups
            if g.x0 - 8 < shape.x1 and shape.x0 < g.x1 + 8 and g.y0 - 8 < shape.y1 and shape.y0 < g.y1 + 8
        ]
        groups = [group for group in groups if group not in near] + [Shape(*enclosing([shape, *near]), "image")]
    return groups
