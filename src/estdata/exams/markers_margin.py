"""The strip at the page's edge that is left for the marker."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median, median_low

from estdata.documents.model import Line, Page, Shape

STRIP = 0.8
"""How far across the page the strip begins, at the least."""


def remove_markers_margin(pages: Sequence[Page]) -> None:
    """Take out the strip beyond a tall rule at the page's edge, or beyond all text, that is left for the marker."""
    prose = {page: [fragment for fragment in page.fragments if len(fragment.words) > 5] for page in pages}
    if sum(map(len, prose.values())) < 5:
        return
    size = median(fragment.size for own in prose.values() for fragment in own)
    ends = {page: max(fragment.x1 for fragment in own) + 4 for page, own in prose.items() if own}
    # A cover has no such margin, and its text may be wider.
    inner = [end for page, end in ends.items() if page is not pages[0]] or list(ends.values())
    _remove_beyond_rules(pages, {page: ends.get(page, max(inner)) - 6 for page in pages})
    _remove_counted_strip(pages, median_low(inner), size)
    for page in pages:
        edge = max(*inner, ends.get(page, 0), 0.89 * page.width)
        beyond = [fragment for fragment in page.fragments if fragment.x0 > edge]
        if beyond and all(fragment.size < 0.8 * size for fragment in beyond):
            _cut(page, beyond, edge - 25)


def _cut(page: Page, fragments: Collection[Line], edge: float) -> None:
    page.fragments = [fragment for fragment in page.fragments if fragment not in fragments]
    page.shapes = [shape for shape in page.shapes if shape.x0 <= edge]


def _remove_beyond_rules(pages: Sequence[Page], ends: dict[Page, float]) -> None:
    """A page that has little text may have only a short piece of the others' rule."""
    rules = {page: x for page in pages if (x := _margin_rule(page, ends[page]))}
    for page in pages if rules else ():
        if page in rules:
            _cut(page, [fragment for fragment in page.fragments if fragment.x0 > rules[page] - 1], rules[page] - 1)
        for short in _uprights(page, min(rules.values()) - 1):
            if any(abs(short.x0 - x) < 0.5 for x in rules.values()) and not _is_crossed(short, page):
                page.fragments = [f for f in page.fragments if f.x0 < short.x0 or not short.y0 < f.base < short.y1]


def _remove_counted_strip(pages: Sequence[Page], end: float, size: float) -> None:
    """Beyond the text's `end` there may be nothing but small print, and boxes that count the questions."""
    strips = {}
    for page in pages:
        edge = max(end, STRIP * page.width)
        beyond = [f for f in page.fragments if f.x0 > edge and 0.06 < f.base / page.height < 0.94]
        if all(f.size < 0.8 * size or not any(map(str.isalpha, f.text)) for f in beyond):
            strips[page] = beyond, edge
    if any(_counts_up(beyond) and _is_past_the_text(page, beyond) for page, (beyond, _) in strips.items()):
        for page, (beyond, edge) in strips.items():
            if _counts_up(beyond) or _is_past_the_text(page, beyond):
                _cut(page, beyond, edge - 4)


def _is_past_the_text(page: Page, strip: list[Line]) -> bool:
    left = min((fragment.x0 for fragment in strip), default=page.width)
    return all(fragment.x1 < left for fragment in page.fragments if len(fragment.words) > 5)


def _counts_up(strip: list[Line]) -> bool:
    names = (fragment.words[0].text.rstrip(".") for fragment in sorted(strip, key=lambda f: f.base))
    return sum(b - a == 1 for a, b in pairwise(int(name) for name in names if name.isdecimal())) > 1


def _uprights(page: Page, left: float) -> list[Shape]:
    """The upright rules to the right of `left`, each in one piece."""
    whole: list[Shape] = []
    for rule in sorted(s for s in page.shapes if s.x0 > left and s.kind == "rule" and s.height > s.width):
        if whole and rule.x0 - whole[-1].x0 < 0.5 and abs(rule.y0 - whole[-1].y1) < 3:
            rule = whole.pop()._replace(y1=rule.y1)
        whole.append(rule)
    return whole


def _margin_rule(page: Page, right: float) -> float | None:
    tall = (s for s in _uprights(page, max(right, 0.82 * page.width)) if s.height >= 0.6 * page.height)
    return next((rule.x0 for rule in tall if not _is_crossed(rule, page)), None)


def _is_crossed(shape: Shape, page: Page) -> bool:
    """A table's wall has rules across it."""
    across = (s for s in page.shapes if s.kind == "rule" and s.x0 < shape.x0 + 2 and s.x1 > shape.x1 + 8)
    return sum(shape.y0 + 5 < s.y0 < shape.y1 - 5 for s in across) > 1
