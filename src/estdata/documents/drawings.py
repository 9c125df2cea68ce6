"""Drawings that are part of the text: tick boxes, lines to write on, and the bars of formulas."""

from bisect import bisect, bisect_left
from collections import Counter
from operator import attrgetter

from estdata.documents.formulas import read_bar
from estdata.documents.labels import CROSSED_BOX, TICKS, label_of
from estdata.documents.model import DRAWN, FRAGMENT_GAP, TICK_BOX, Line, Page, Shape, Style, Word, enclosing, lightness

MIN_BOX, MAX_BOX = 5.0, 22.0
CROSSES = frozenset("xX+" + TICKS)
MAX_RULES = 1500
MAX_GAP_BOX = 110
MAX_FORMULA = 150
_X0, _Y0 = attrgetter("x0"), attrgetter("y0")


def spell_out_drawings(page: Page) -> None:
    """Add to the page's fragments the words that its drawings stand for."""
    _radicals_as_ticks(page)
    _join_empty_brackets(page)
    rules = [shape for shape in page.shapes if shape.kind == "rule"]
    if not page.fragments or len(rules) > MAX_RULES:
        return
    level = [rule for rule in rules if rule.width > rule.height]
    upright = sorted((rule for rule in rules if rule.width <= rule.height), key=_X0)
    page.shapes = [_tightened(page, shape) if shape.kind == "curve" else shape for shape in page.shapes]
    marks = [s for s in page.shapes if s.kind in ("curve", "blob", "fill") and s.x1 - s.x0 <= MAX_BOX]
    marks.sort(key=_Y0)
    for square in _squares(page, level, upright):
        _add_tick_box(
            page, square, marks[bisect_left(marks, square.y0 - 1, key=_Y0) : bisect(marks, square.y1, key=_Y0)]
        )
    free = _end_to_end([rule for rule in level if rule.width < 0.6 * page.width and not _joined(rule, upright)])
    # The shortest first, as a formula's inner parts must be words before the outer ones can be read.
    for rule in sorted(free, key=lambda rule: min(rule.width, MAX_FORMULA)):
        _read_free_rule(page, rule)
    for box in _lone_boxes(page, level, upright):
        line = [fragment for fragment in page.fragments if box.y0 < fragment.base - 0.3 * fragment.size < box.y1]
        inside = [word for fragment in line for word in fragment.words if box.x0 < word.middle < box.x1]
        if (
            len(inside) == 1
            and inside[0].text.rstrip(".,?!").isdecimal()
            and any(f.text[0].islower() or f.text[-1].islower() for f in line)
        ):
            _mark_numbered_gap(page, inside[0], box, line)


def _end_to_end(rules: list[Shape]) -> list[Shape]:
    """An underline is drawn in pieces, one for each font that it runs under."""
    whole: list[Shape] = []
    for rule in rules:
        if whole and abs(whole[-1].x1 - rule.x0) < 2.5 and abs(whole[-1].y1 - rule.y1) < 1 and rule.width < 50:
            whole[-1] = whole[-1]._replace(x1=rule.x1)
        else:
            whole.append(rule)
    return whole


def _radicals_as_ticks(page: Page) -> None:
    """TeX ticks an option with a root sign, which hangs from a baseline of its own in the lane of the other boxes."""
    for sign in [fragment for fragment in page.fragments if fragment.text == "√"]:
        lane = (
            label_of(f.words[0].text)
            for f in page.fragments
            if abs(f.x0 - sign.x0) < 3 and abs(f.base - sign.base) < 8 * f.size
        )
        beside = (f for f in page.fragments if 0 <= f.base - sign.base < f.size and 0 < f.x0 - sign.x1 < 1.5 * f.size)
        if any(label and label.kind == "tick" for label in lane) and (text := next(beside, None)):
            word = Word(CROSSED_BOX, sign.x0, sign.x1, text.base, text.size, Style(DRAWN))
            page.fragments[page.fragments.index(sign)] = Line([word])


def _join_empty_brackets(page: Page) -> None:
    """The room between `(` and `)` is a gap in a sentence, and none between columns."""
    for left in [fragment for fragment in page.fragments if fragment.text[-1] == "(" and len(fragment.words) > 2]:
        level = (f for f in page.fragments if f.base == left.base and 0 < f.x0 - left.x1 < 5 * f.size)
        if left in page.fragments and (right := next((f for f in level if f.text[0] == ")"), None)):
            page.fragments[page.fragments.index(left)] = Line(left.words + right.words)
            page.fragments.remove(right)


def has_drawn_bullet(line: Line) -> bool:
    level = line.page.shapes_between(line.base - 0.5 * line.size, line.base - 0.1 * line.size)
    return any(max(s.width, s.height) < 0.6 * line.size and 0 < line.x0 - s.x1 < 1.5 * line.size for s in level)


def _tightened(page: Page, ring: Shape) -> Shape:
    """A stroked circle's bounds allow for sharp corners, and so may reach into the option that it stands before."""
    if not 2 * MIN_BOX < ring.x1 - ring.x0 < 2 * MAX_BOX or abs(ring.width - ring.height) > 0.5:
        return ring
    x, y = (ring.x0 + ring.x1) / 2, (ring.y0 + ring.y1) / 2
    level = (
        w for f in _around_height(page, y) if 0 < f.base - y < 0.6 * f.size for w in f.words if w.x1 > x - 0.4 * w.size
    )
    word = min(level, key=_X0, default=None)
    if word is None or not x + 0.4 * word.size < word.x0 < ring.x1:
        return ring
    radius = min(word.x0 - x - 0.2 * word.size, 0.6 * word.size)
    return Shape(x - radius, y - radius, x + radius, y + radius, "curve", ring.colour)


def _lone_boxes(page: Page, level: list[Shape], upright: list[Shape]) -> list[Shape]:
    """Frames a line high and a word long that are no cells of a table."""
    boxes = [shape for shape in page.shapes if shape.kind == "box"]
    short = [side for side in upright if side.height < MAX_BOX]
    for top in (rule for rule in level if MAX_BOX < rule.width < MAX_GAP_BOX) if short else ():
        sides = [side for side in short if abs(side.y0 - top.y0) < 1.5 and top.x0 - 2 < side.x0 < top.x1 + 2]
        boxes += [Shape(*enclosing([top, *sides]), "box")] * (len(sides) == 2)
    boxes = [box for box in boxes if box.height < MAX_BOX and 2 * box.height < box.width < MAX_GAP_BOX]
    edges = (
        [shape for shape in page.shapes if shape.kind == "box" or (shape.kind == "rule" and shape.width > MIN_BOX)]
        if boxes
        else []
    )
    return [
        box
        for box in boxes
        if not any(abs(s.y0 - box.y0) < 1.5 and min(abs(s.x0 - box.x1), abs(s.x1 - box.x0)) < 2 for s in edges)
    ]


def _joined(rule: Shape, upright: list[Shape]) -> bool:
    y = rule.y0
    near = upright[bisect(upright, rule.x0 - 3, key=_X0) : bisect(upright, rule.x1 + 3, key=_X0)]
    return any(side.y0 - 2 < y < side.y1 + 2 for side in near)


def _squares(page: Page, level: list[Shape], upright: list[Shape]) -> list[Shape]:
    """Small outlined squares and circles, whether drawn whole or side by side."""
    outlines = [shape for shape in page.shapes if shape.kind in ("box", "curve", "image")]
    short = [side for side in upright if MIN_BOX <= side.height <= MAX_BOX]
    for top in (rule for rule in level if MIN_BOX <= rule.width <= MAX_BOX):
        sides = [side for side in short if abs(side.y0 - top.y0) < 1.5 and top.x0 - 2 < side.x0 < top.x1 + 2]
        in_line = (r for r in level if r is not top and abs(r.y0 - top.y0) < 1)
        if len(sides) == 2 and not any(r.x0 < top.x1 + 2 and r.x1 > top.x0 - 2 for r in in_line):
            outlines.append(Shape(*enclosing([top, *sides]), "box"))
    # A browser's round buttons are clipped, which leaves their bounds taller than they are.
    rings = Counter((shape.x0, shape.x1) for shape in outlines if shape.kind == "curve")
    squares = {
        (round(shape.x0 / 4), round(shape.y0 / 4)): shape
        for shape in outlines
        if MIN_BOX <= shape.width <= MAX_BOX
        if -0.2 < shape.height / shape.width - 1 < (0.5 if rings[shape.x0, shape.x1] > 5 else 0.2)
    }
    return list(squares.values())


def _around_height(page: Page, y: float) -> list[Line]:
    """A quick first sieve, as it is asked of every rule and square. It may miss type of over 23 points."""
    top, bottom = y - 25, y + 35
    return [fragment for fragment in page.fragments if top < fragment.base < bottom]


def _add_tick_box(page: Page, square: Shape, marks: list[Shape]) -> None:
    y = (square.y0 + square.y1) / 2
    beside = [f for f in _around_height(page, y) if -0.35 * f.size < f.base - y < 1.05 * f.size]
    inside = [fragment for fragment in beside if any(square.x0 < word.middle < square.x1 for word in fragment.words)]
    if not beside or any(fragment.words[0].text not in CROSSES for fragment in inside):
        return
    inner = [mark for mark in marks if mark.x0 >= square.x0 - 1 and square.holds(mark.x1, mark.y1, 1)]
    crossed = inside or any(_is_a_mark(mark, square) for mark in inner)
    for fragment in inside:
        page.fragments.remove(fragment)
        page.fragments += [Line(fragment.words[1:])] if fragment.words[1:] else []
    text = min(beside, key=lambda fragment: abs(fragment.x0 - square.x1))
    word = Word(CROSSED_BOX if crossed else TICK_BOX, square.x0, square.x1, text.base, text.size, Style(DRAWN))
    page.fragments.append(Line([word]))


def _is_a_mark(shape: Shape, square: Shape) -> bool:
    """A tick or cross in the box, or dark ink all over it."""
    if shape.kind != "curve" and lightness(shape.colour) < 0.3:
        return True
    return shape.kind != "fill" and (shape.width < 0.9 * square.width or shape.kind == "curve" != square.kind)


def _read_free_rule(page: Page, rule: Shape) -> None:
    y = (rule.y0 + rule.y1) / 2
    near = [f for f in _around_height(page, y) if -f.size < f.base - y < 1.5 * f.size]
    if read_bar(page, rule, near):
        return
    if rule.width > 8:
        _doubt_struck_words(rule, near)
    on_line = [fragment for fragment in near if -0.45 * fragment.size < fragment.base - y < 0.15 * fragment.size]
    written_on = [word for f in on_line for word in f.words if word.x0 < rule.x1 - 2 and word.x1 > rule.x0 + 2]
    if len(written_on) == 1 and written_on[0].text.rstrip(".,?!").isdecimal() and len(on_line) < 16:
        _mark_numbered_gap(page, written_on[0], rule, on_line)
    next_to = [f for f in on_line if min(abs(f.x1 - rule.x0), abs(f.x0 - rule.x1)) < 1.5 * f.size < rule.width]
    is_between = sum(min(abs(f.x1 - rule.x0), abs(f.x0 - rule.x1)) < 0.5 * f.size for f in next_to) > 1
    is_between = is_between and max(next_to, key=_X0).text[0].islower()
    if not written_on and (is_between or (rule.height < 1.6 and not all(f.bold for f in next_to))):
        _add_blank(page, Word("____", rule.x0, rule.x1, next_to[0].base, next_to[0].size, Style(DRAWN)), next_to)


def _doubt_struck_words(rule: Shape, near: list[Line]) -> None:
    for fragment in (
        f for f in near if 0.18 < (f.base - (rule.y0 + rule.y1) / 2) / f.size < 0.42 and f.x0 < rule.x1 < f.x1 + 2
    ):
        for word in (word for word in fragment.words if rule.x0 - 1 < word.x0 and word.x1 < rule.x1 + 1):
            word.doubt = "formatting"


def _add_blank(page: Page, blank: Word, neighbours: list[Line]) -> None:
    """A gap in a sentence joins the words on its two sides, which would otherwise pass for columns."""
    reach = FRAGMENT_GAP * blank.size
    before = next((f for f in neighbours if -2 < blank.x0 - f.x1 < reach), None)
    after = next((f for f in neighbours if -2 < f.x0 - blank.x1 < reach), None)
    if after and after.text[0] in ".,;:?!’" and after.x0 - blank.x1 < 0.2 * blank.size:
        after.words[0].glued = True
    joined = Line([*(before.words if before else ()), blank, *(after.words if after else ())])
    page.fragments = [fragment for fragment in page.fragments if fragment not in (before, after)] + [joined]


def _mark_numbered_gap(page: Page, number: Word, rule: Shape, line: list[Line]) -> None:
    """A number in the middle of a short line, among a sentence's words, numbers a gap."""
    margins = number.x0 - rule.x0, rule.x1 - number.x1
    digits = number.text.rstrip(".,?!")
    is_short = 0.3 * number.size < min(margins) and max(margins) < min(5 * number.size, 2 * min(margins))
    if (is_short or rule.kind == "box") and len(digits) < 3 and sum(len(fragment.words) for fragment in line) > 3:
        stop = number.text[len(digits) :] if rule.kind == "box" else ""  # on a line, it is the number's own
        number.text, number.x0, number.x1 = f"__{digits}__{stop}", rule.x0 + 2, rule.x1 - 1
        rows = [fragment.part(words) for fragment in line for words in _around(fragment.words, number) if words]
        page.fragments = [fragment for fragment in page.fragments if fragment not in line] + rows
        _add_blank(page, number, rows)


def _around(words: list[Word], word: Word) -> list[list[Word]]:
    return [words[: words.index(word)], words[words.index(word) + 1 :]] if word in words else [words]
