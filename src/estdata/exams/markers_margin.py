"""The strip at the page's edge that is left for the marker."""

from collections.abc import Sequence
from statistics import median

from estdata.documents.model import Page, Shape


def remove_markers_margin(pages: Sequence[Page]) -> None:
    """Take out the strip beyond a tall rule at the page's edge, or beyond all text, that is left for the marker."""
    prose = {page: [fragment for fragment in page.fragments if len(fragment.words) > 5] for page in pages}
    whole = [fragment for own in prose.values() for fragment in own]
    if len(whole) < 5:
        return
    # A cover has no such margin, and its text may be wider.
    inner = [fragment for page in pages[1:] for fragment in prose[page]]
    widest, size = max(f.x1 for f in (inner if len(inner) > 4 else whole)), median(f.size for f in whole)
    rules = {page: _margin_rule(page, max((f.x1 for f in prose[page]), default=widest)) for page in pages}
    ruled = set(filter(None, rules.values()))
    for page, rule in rules.items():
        for short in _uprights(page, min(ruled) - 1) if ruled and rule is None else ():
            if any(abs(short.x0 - x) < 0.5 for x in ruled) and not _is_crossed(short, page):
                page.fragments = [f for f in page.fragments if f.x0 < short.x0 or not short.y0 < f.base < short.y1]
        right = max([widest, *(fragment.x1 for fragment in prose[page])])
        edge = rule - 1 if rule else _edge_of_small_print(page, right + 4, size)
        if edge:
            page.fragments = [fragment for fragment in page.fragments if fragment.x0 <= edge]
            slack = 0 if rule else 25 if edge >= 0.89 * page.width else 4
            page.shapes = [shape for shape in page.shapes if shape.x0 <= edge - slack]


def _edge_of_small_print(page: Page, right: float, size: float) -> float | None:
    """Beyond the text's `right` end, small print is the marker's at the very edge, or further in if it counts."""
    body = [f for f in page.fragments if f.x0 > max(right, 0.8 * page.width) and 0.06 < f.base / page.height < 0.94]
    is_small = all(fragment.size < 0.8 * size for fragment in body)
    if is_small and sum(fragment.words[0].text.isdecimal() for fragment in body) > 2:
        return max(right, 0.8 * page.width)
    edge = max(right, 0.89 * page.width)
    beyond = [fragment for fragment in page.fragments if fragment.x0 > edge]
    return edge if beyond and all(fragment.size < 0.8 * size for fragment in beyond) else None


def _uprights(page: Page, left: float) -> list[Shape]:
    """The upright rules to the right of `left`, each in one piece."""
    whole: list[Shape] = []
    for rule in sorted(s for s in page.shapes if s.x0 > left and s.kind == "rule" and s.height > s.width):
        if whole and rule.x0 - whole[-1].x0 < 0.5 and abs(rule.y0 - whole[-1].y1) < 3:
            rule = whole.pop()._replace(y1=rule.y1)
        whole.append(rule)
    return whole


def _margin_rule(page: Page, right: float) -> float | None:
    tall = (s for s in _uprights(page, max(right - 2, 0.82 * page.width)) if s.height >= 0.6 * page.height)
    return next((rule.x0 for rule in tall if not _is_crossed(rule, page)), None)


def _is_crossed(shape: Shape, page: Page) -> bool:
    """A table's wall has rules across it."""
    across = (s for s in page.shapes if s.kind == "rule" and s.x0 < shape.x0 + 2 and s.x1 > shape.x1 + 8)
    return sum(shape.y0 + 5 < s.y0 < shape.y1 - 5 for s in across) > 1
