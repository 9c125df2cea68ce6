"""Reading order. White space alone cannot tell columns from a grid of list entries, so the text must show it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from operator import attrgetter
from statistics import median

from estdata.documents.labels import Label, label_of
from estdata.documents.model import Column, Line, Page, Shape
from estdata.documents.rows import rows_of

MIN_SPLITTABLE_WIDTH = 300
ENOUGH_EVIDENCE = 2
_NAMED_NUMBER = re.compile(r"(?:Q\.? ?|#|Nr\.? |[A-ZÀ-ÞА-Я][^\W\d]{3,} )\d{1,3}(?:[.:)]|$)")


@dataclass
class _Band:
    """A stretch of the page that nothing crosses at some x, or (with all of it in `left`) one that something does."""

    left: list[Line]
    right: list[Line]
    evidence: int = 0


@dataclass
class _Rules:
    """A page's level rules and boxes, and the heights of its dividers."""

    shapes: list[Shape]
    dividers: list[float]

    @classmethod
    def of(cls, page: Page, dividers: Collection[Line]) -> "_Rules":
        shapes = [shape for shape in page.shapes if shape.kind in ("rule", "box") and shape.width > 20]
        return cls(shapes, [fragment.top for fragment in page.fragments if fragment in dividers] if dividers else [])

    def heights_at(self, x: float) -> list[float]:
        """Where something crosses x. Rules that are drawn cell by cell meet there without any one crossing it."""
        near = [s for s in self.shapes if s.x0 < x + 30 and s.x1 > x - 14]
        ends = {(round(s.x1 / 3), round(s.y0)) for s in near if s.x0 < (x + 2 if s.x1 < x + 5 else x - 30)}
        meeting = [s for s in near if any((round(s.x0 / 3) + d, round(s.y0)) in ends for d in (-1, 0, 1))]
        crossing = [s for s in near if s.kind == "rule" and s.x0 < x - 30 and s.x1 > x + 30]
        return self.dividers + [shape.y0 for shape in crossing + meeting]


def reading_order(pages: Sequence[Page], dividers: Collection[Line] = ()) -> list[Line]:
    """`dividers` are fragments that no column runs past, however short: the headings of a one-column document."""
    rules = [_Rules.of(page, dividers) for page in pages]
    gutters: list[float | None] = []
    for page, own in zip(pages, rules, strict=True):
        gutters.append(_best_gutter(page, own, page.fragments, gutters[-2:]))
    columns: list[tuple[Column, list[Line]]] = []
    for page, own, gutter in zip(pages, rules, gutters, strict=True):
        others = [x for other, x in zip(pages, gutters, strict=True) if x and (other.number - page.number) % 2 == 0]
        others = others or [x for x in gutters if x]
        usual = median(others) if not dividers and others and 3 * sum(map(bool, gutters)) >= len(pages) else None
        if gutter and usual and 0 < gutter - usual < 30 and not page.scanned:
            gutter = None if any(abs(f.x0 - usual) < 3 for f in page.fragments) else gutter  # it is a hanging indent
        for slot, fragments in _flow(page, own, page.fragments, gutter or usual, usual is not None, ""):
            left, right = min(f.x0 for f in fragments), max(f.x1 for f in fragments)
            columns.append((Column(page, left, right, slot), fragments))
    _even_out([column for column, _ in columns])
    return [line for column, fragments in columns for line in rows_of(fragments, column)]


def _flow(
    page: Page, rules: _Rules, fragments: list[Line], gutter: float | None, expected: bool, slot: str
) -> Iterator[tuple[str, list[Line]]]:
    whole: list[Line] = []
    bands = _bands(rules, fragments, gutter) if gutter else [_Band(fragments, [])]
    bands = [band for band in bands if band.left or band.right]
    parts = (part for band, below in pairwise([*bands, _Band([], [])]) for part in _above_tail(band, below.left))
    bands = [storey for part in parts for block in _blocks(part) for storey in _storeys(block)]
    for band in bands:
        fills_page = len(band.left) + len(band.right) > 0.7 * len(fragments)
        if not (band.evidence >= ENOUGH_EVIDENCE or (expected and fills_page and _could_be_column(band, gutter))):
            whole += band.left + band.right
            continue
        if whole:
            yield slot, whole
            whole = []
        for side, part in (("l", band.left), ("r", band.right)):
            yield from _flow(page, rules, part, _best_gutter(page, rules, part), False, slot + side)
    if whole:
        yield slot, whole


def _above_tail(band: _Band, following: Sequence[Line]) -> list[_Band]:
    """Short lines under both columns reach no further than the left one, but belong to what follows."""
    if band.evidence < ENOUGH_EVIDENCE:
        return [band]
    rows = _row_starts(band.left)
    steps = [(row.base - above.base, row) for above, row in pairwise(rows) if row.top > band.right[-1].bottom]
    if not steps:
        return [band]
    last = next((number for row in reversed(_row_starts(band.right)) if (number := _question_number(row))), None)
    numbers = [_question_number(row) for row in rows]
    tail = next((row for _, row in steps if last and last not in numbers and _question_number(row) == last + 1), None)
    step, first = max(steps, key=lambda pair: pair[0])
    below = (
        0 if tail and first.base < tail.base else following[0].base - rows[-1].base if following and not tail else inf
    )
    tail = first if step > 1.3 * max(below, 1.3 * first.size) else tail
    above = [fragment for fragment in band.left if tail and fragment.base < tail.top]
    return [_Band(above, band.right, band.evidence), _Band(band.left[len(above) :], [])] if above else [band]


def _question_number(row: Line) -> int | None:
    label = _label(row)
    is_numbered = (label and label.wrapper == "." and label.kind == "digit") or _NAMED_NUMBER.match(row.text)
    return int(re.findall(r"\d+", row.text)[0]) if is_numbered else None


def _blocks(band: _Band) -> list[_Band]:
    """Where the numbers on the right come before the last on the left, each heading begins both columns anew."""
    if band.evidence < ENOUGH_EVIDENCE:
        return [band]
    rows = _row_starts(band.left)
    headings = [
        row
        for above, row in pairwise(rows)
        if (row.bold or row.size > 1.15 * above.size) and len(row.words) < 7 and row.x0 < above.x0 + 2
        if not _question_number(row) and row.text[-1].isalpha() and row.base - above.base > 1.3 * row.size
        if not any(abs(f.base - row.base) < row.size for f in band.right)
    ]
    if not headings:
        return [band]
    left, right = ([n for row in _row_starts(side) if (n := _question_number(row))] for side in (band.left, band.right))
    both = sorted(left + right)
    if not left or not right or not left[0] < right[0] < left[-1] or both != list(range(both[0], both[0] + len(both))):
        return [band]
    bounds = pairwise([-inf, *(row.top for row in headings), inf])
    sides = ([[f for f in side if top <= f.base < end] for side in (band.left, band.right)] for top, end in bounds)
    return [_Band(left, right, band.evidence if right else 0) for left, right in sides]


def _storeys(band: _Band) -> list[_Band]:
    """A text in two columns over questions in two columns: its left half breaks off where the right one goes on."""
    if band.evidence < ENOUGH_EVIDENCE or not band.right[0].text[0].islower() or _label(band.right[0]):
        return [band]
    for above, below in pairwise(_row_starts(band.left)):
        low = above.base + 0.5 * above.size
        is_gap = below.base - above.base > 2.4 * above.size and not any(low < f.base < below.top for f in band.right)
        breaks_off = len(above.words) > 4 and above.text[-1].isalpha() and not above.bold and not _label(above)
        if is_gap and breaks_off and band.right[0].base < low < band.right[-1].base:
            ended = max((f for f in band.right if f.base < low), key=lambda f: (f.base, f.x0))
            if ended.text[-1] in ".!?" and not any(_label(f) for f in band.right if f.base < low):
                sides = [
                    [[f for f in side if (f.base < low) is upper] for side in (band.left, band.right)]
                    for upper in (True, False)
                ]
                return [_Band(left, right, band.evidence) for left, right in sides]
    return [band]


def _could_be_column(band: _Band, gutter: float | None) -> bool:
    """In a two-column document a right side needs no proof, unless it only completes the left side's rows."""
    if not band.left or not band.right or gutter is None:
        return bool(band.left or band.right)
    starts_at_top = min(f.base for f in band.right) < min(f.base for f in band.left) + 0.5 * band.right[0].size
    return bool(band.evidence) or starts_at_top


def _best_gutter(page: Page, rules: _Rules, fragments: list[Line], likely: Sequence[float | None] = ()) -> float | None:
    """Where the most text falls into columns. The `likely` places are tried first, which spares trying most others."""
    if not fragments:
        return None
    left, right = min(f.x0 for f in fragments), max(f.x1 for f in fragments)
    if right - left < MIN_SPLITTABLE_WIDTH:
        return None
    # A short right column must not make the page look narrow, so the left margin is mirrored.
    span = max(right, page.width - left) - left if len(fragments) == len(page.fragments) else right - left
    starts = sorted(f.x0 for f in fragments if 0.28 < (f.x0 - left) / span < 0.72 and not _is_loose_word(f))
    edges = [
        x - 1
        for before, x, after in zip([-99, *starts], starts, starts[1:], strict=False)
        if x - before > 4 and after - x < 40
    ]
    best, most = None, 0
    for x in sorted(edges, key=lambda x: not any(other and abs(other - x) < 2 for other in likely)):
        if len(fragments) - len([f for f in fragments if f.x0 < x - 12 and f.x1 > x + 4]) <= max(most, 3):
            continue
        bands = (band for band in _bands(rules, fragments, x) if band.evidence >= ENOUGH_EVIDENCE)
        if (covered := sum(len(band.left) + len(band.right) for band in bands)) > most:
            best, most = x, covered
    return best


def _is_loose_word(fragment: Line) -> bool:
    """A justified line's last word may stand apart, but no column begins at it."""
    return len(fragment.words) == 1 and len(fragment.text) > 1 and fragment.text.isalpha() and fragment.text.islower()


def _bands(rules: _Rules, fragments: list[Line], x: float) -> list[_Band]:
    def crosses(f: Line) -> bool:
        if x + 0.3 * f.size < f.x1 < x + f.size and f.x0 < x - 10 * f.size and _has_text_to_its_right(f, fragments):
            return False  # a line that overruns its column
        return f.x1 > x + 0.3 * f.size or _labels_what_follows(f, fragments)

    near = [
        f for f in fragments if f.x1 >= x - (3.5 if len(f.words) == 1 else 1.5) * f.size and f.x0 < x - 0.8 * f.size
    ]
    walls = [(f.base - 0.45 * f.size, f.base + 0.45 * f.size) for f in near if crosses(f)]
    walls += [(y, y) for y in rules.heights_at(x)]
    walls.sort()
    bands = [_Band([], [])]
    passed, wall_end, in_wall = 0, -1.0, False
    for fragment in sorted(fragments, key=attrgetter("base")):
        before = passed
        while passed < len(walls) and walls[passed][0] <= fragment.base:
            wall_end = max(wall_end, walls[passed][1])
            passed += 1
        if passed > before or in_wall != (fragment.base <= wall_end):
            bands.append(_Band([], []))
        in_wall = fragment.base <= wall_end
        (bands[-1].left if in_wall or fragment.x0 < x - 0.8 * fragment.size else bands[-1].right).append(fragment)
    for band in bands:
        if band.left and len(band.right) > 1:
            band.evidence = _evidence(band, x)
    return bands


def _has_text_to_its_right(fragment: Line, fragments: list[Line]) -> bool:
    return any(abs(f.base - fragment.base) < 0.5 * f.size and f.x0 > fragment.x1 + f.size for f in fragments)


def _labels_what_follows(fragment: Line, fragments: list[Line]) -> bool:
    """A label is never parted from its text."""
    label = label_of(fragment.words[-1].text)
    if not label or not (label.wrapper or label.kind in ("upper", "tick")):
        return False
    could_be = len(fragment.words) == 1 or (")" in label.wrapper and label.kind != "digit")
    reach = (3.5 if len(fragment.words) == 1 and label.wrapper else 1.5) * fragment.size
    return could_be and any(abs(f.base - fragment.base) < 1 and 0 < f.x0 - fragment.x1 < reach for f in fragments)


def _row_starts(fragments: list[Line]) -> list[Line]:
    """The leftmost fragment of each row; the fragments come sorted by baseline."""
    starts: list[Line] = []
    for fragment in fragments:
        if not starts or fragment.base - starts[-1].base > 0.4 * fragment.size:
            starts.append(fragment)
        elif fragment.x0 < starts[-1].x0:
            starts[-1] = fragment
    return starts


def _label(fragment: Line) -> Label | None:
    label = label_of(fragment.words[0].text)
    if label and not label.wrapper and len(fragment.words) > 1 and fragment.words[1].text in "-–":
        return label._replace(wrapper="-")
    plain_word = label and not label.wrapper and label.kind != "tick" and len(fragment.words) > 1
    return None if plain_word and fragment.words[0].style == fragment.words[1].style else label


def _evidence(band: _Band, x: float) -> int:
    """How many rows on the right begin something of their own, rather than go on with the row on the left."""
    partners = _row_starts(band.left)
    width = x - min(f.x0 for f in partners)
    evidence, entry, lettered = 0, None, False
    rows = _row_starts(band.right)
    if _are_last_lanes(rows) or _go_on_across(rows, partners):
        return 0
    listed: set[Line] | None = None
    for row in rows:
        if evidence >= ENOUGH_EVIDENCE:
            break
        if row.x0 > x + 4.5 * row.size:
            continue
        label = _label(row)
        if label is None:
            hangs = entry is not None and (row.x0 > entry.x0 + 0.5 * row.size or row.words[0].text[0].islower())
            prose = len(row.words) >= 4 and row.x1 - row.x0 > 0.55 * width
            asks = len(row.words) > 1 and row.text.endswith(("?", ":")) and not (hangs and lettered)
            evidence += asks or (prose and not hangs) or bool(_NAMED_NUMBER.match(row.text))
            continue
        entry, lettered = row, label.kind != "digit"
        partner = next((_label(f) for f in partners if abs(f.base - row.base) < 0.4 * row.size), None)
        alike = partner is not None and (partner.kind, partner.wrapper) == (label.kind, label.wrapper)
        if label.kind == "tick":
            continue
        if label == partner and (label.wrapper or label.name == "A"):
            # Three alike in a row are a grid's lanes, which are read across.
            level = (f for f in band.left + band.right if abs(f.base - row.base) < 0.4 * row.size)
            evidence += 2 * (sum(_label(f) == label for f in level) < 3)
        elif label.kind != "digit":
            evidence += (
                label.name == "A" and not (partner and partner.kind == "digit") and row.base != band.right[0].base
            )
        elif alike and partner and 0 < int(label.name) - int(partner.name) <= 8:
            continue
        elif label.wrapper or len(row.words) > 1 or row.words[0].style.bold:
            listed = _paired_lists(rows, partners) if listed is None else listed
            evidence += row not in listed
    return evidence


def _are_last_lanes(rows: list[Line]) -> bool:
    """Whether these rows go on with many questions' options, and begin none."""
    names = []
    for label in filter(None, map(_label, rows)):
        if label.name in ("A", "1") or label.kind == "tick" or (label.kind == "digit" and int(label.name) > 5):
            return False
        names.append(label.name)
    return len(names) - len(set(names)) > 2


def _go_on_across(rows: list[Line], partners: list[Line]) -> bool:
    """Whether the two sides are bare letters A B, C D, with their texts."""
    firsts = [row.words[0].text for pair in zip(partners, rows, strict=False) for row in pair]
    return len(rows) < 4 and firsts == list("ABCDEF"[: 2 * len(rows)])


def _paired_lists(rows: list[Line], partners: list[Line]) -> set[Line]:
    """The entries of a list 1, 2, 3 that is all there is, or begins beside an A, as in a pairing exercise."""
    labelled = [(row, label) for row in rows if (label := _label(row))]
    lists: list[list[Line]] = []
    for row, label in labelled:
        if not lists or label.name != str(len(lists[-1]) + 1):
            lists.append([])
        lists[-1] += [row] if label.name == str(len(lists[-1]) + 1) else []
    letters = {round(f.base / 4): label.name for f in partners if (label := _label(f)) and label.name.isalpha()}
    beside_a = {height for height, name in letters.items() if name == "A"}
    # The end of such a list may open a page: 3 beside C.
    if labelled and labelled[0][1].name == str(ord(letters.get(round(labelled[0][0].base / 4), "@")[0]) - 64) != "1":
        return {row for at, (row, label) in enumerate(labelled) if label.name == str(int(labelled[0][1].name) + at)}
    paired = (
        own for own in lists if len(own) > 1 and (len(own) == len(labelled) or round(own[0].base / 4) in beside_a)
    )
    return {row for own in paired for row in own}


def _even_out(columns: list[Column]) -> None:
    """Give each column its kind's usual margins: one with only indented or short lines does not show its own."""
    kinds: dict[tuple[str, int, int], list[Column]] = defaultdict(list)
    for column in columns:
        kinds[column.slot, round(column.page.width), column.page.number % 2].append(column)
    widest: Counter[tuple[str, int]] = Counter()
    for (slot, width, _), same in kinds.items():
        left = sorted(column.left for column in same)[len(same) // 4]
        right = sorted(column.right for column in same)[3 * len(same) // 4]
        for column in same:
            if not column.page.scanned and column.left < left + 70:
                column.left = min(column.left, left)
            column.right = max(column.right, right)
        widest[slot, width] = max(widest[slot, width], round(right - left))
    for column in columns:
        column.right = max(column.right, column.left + widest[column.slot, round(column.page.width)] - 12)
