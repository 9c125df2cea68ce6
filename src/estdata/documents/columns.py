"""Reading order: down each column, and across where a heading or a wide line parts them."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from math import inf
from statistics import median

from estdata.documents.gutters import (
    ENOUGH_EVIDENCE,
    MIN_SPLITTABLE_WIDTH,
    NAMED_NUMBER,
    Band,
    Rules,
    are_last_lanes,
    bands_at,
    best_gutter,
    first_label,
    row_starts,
)
from estdata.documents.labels import Label, label_of
from estdata.documents.model import TICK_BOX, Column, Line, Page
from estdata.documents.rows import rows_of

__all__ = ["ENOUGH_EVIDENCE", "MIN_SPLITTABLE_WIDTH", "reading_order"]


def reading_order(pages: Sequence[Page], dividers: Collection[Line] = ()) -> list[Line]:
    """`dividers` are fragments that no column runs past, however short: the headings of a one-column document."""
    rules = [Rules.of(page, dividers) for page in pages]
    gutters: list[float | None] = []
    for page, own in zip(pages, rules, strict=True):
        gutters.append(best_gutter(page, own, page.fragments, gutters[-2:]))
    columns: list[tuple[Column, list[Line]]] = []
    for page, own, gutter in zip(pages, rules, gutters, strict=True):
        others = [x for other, x in zip(pages, gutters, strict=True) if x and (other.number - page.number) % 2 == 0]
        others = others or [x for x in gutters if x]
        usual = median(others) if not dividers and others and 3 * sum(map(bool, gutters)) >= len(pages) else None
        for slot, fragments in _by_number(
            list(_flow(page, own, page.fragments, gutter or usual, usual is not None, ""))
        ):
            left, right = min([f.x0 for f in fragments]), max([f.x1 for f in fragments])
            columns.append((Column(page, left, right, slot), fragments))
    _even_out([column for column, _ in columns])
    return [line for column, fragments in columns for line in rows_of(fragments, column)]


def _by_number(parts: list[tuple[str, list[Line]]]) -> list[tuple[str, list[Line]]]:
    """A ruled grid with a question in each cell is read across, unless the cells' numbers run down."""
    if len(parts) < 4 or not all(slot for slot, _ in parts):
        return parts
    down = sorted(parts, key=lambda part: part[0])
    labels = [label_of(min(own, key=lambda f: (round(f.base), f.x0)).words[0].text) for _, own in down]
    numbers = [int(label.name) for label in labels if label and label.kind == "digit"]
    return down if len(numbers) == len(parts) and all(b == a + 1 for a, b in pairwise(numbers)) else parts


def _flow(
    page: Page, rules: Rules, fragments: list[Line], gutter: float | None, expected: bool, slot: str
) -> Iterator[tuple[str, list[Line]]]:
    whole: list[Line] = []
    bands = bands_at(rules, fragments, gutter) if gutter else [Band(fragments, [])]
    bands = [row for band in bands if band.left or band.right for row in _question_rows(band) or _under_grid(band)]
    parts = (part for band, below in pairwise([*bands, Band([], [])]) for part in _above_tail(band, below.left))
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
            yield from _flow(page, rules, part, best_gutter(page, rules, part), False, slot + side)
    if whole:
        yield slot, whole


def _cut(band: Band, heights: Sequence[float]) -> list[Band]:
    bounds = pairwise([-inf, *heights, inf])
    sides = ([[f for f in side if top <= f.base < end] for side in (band.left, band.right)] for top, end in bounds)
    return [Band(left, right, band.evidence if left and right else 0) for left, right in sides]


def _question_rows(band: Band) -> list[Band]:
    """Where each number on the left has its options on the right, the columns begin anew at each question."""
    if band.evidence < ENOUGH_EVIDENCE:
        return []
    left = [(row, label) for row in row_starts(band.left) if (label := first_label(row) or _bold_number(row))]
    if len(left) < 2 or any(label.kind != "digit" for _, label in left):
        return []
    right = [(row, label) for row in row_starts(band.right) if (label := label_of(row.words[0].text))]
    tops = [row.top - 0.5 * row.size for row, _ in left]
    homes = [bisect(tops, row.base) for (row, a), (_, b) in pairwise(right) if (a.name, b.name) == ("A", "B")]
    is_numbered = any(label.kind == "digit" and first_label(row) for row, label in right)
    is_one_each = homes == list(range(1, len(left) + 1)) and not is_numbered
    return [row for row in _cut(band, tops) if row.left or row.right] if is_one_each else []


def _bold_number(row: Line) -> Label | None:
    return label_of(row.words[0].text) if row.bold and row.words[0].text.isdecimal() else None


def _under_grid(band: Band) -> list[Band]:
    """Rows of options that span the page are read across, and the columns begin under them."""
    if band.evidence < ENOUGH_EVIDENCE:
        return [band]
    last = None
    for count, row in enumerate(row for row in row_starts(band.right) if first_label(row)):
        level = (word for f in band.left if abs(f.base - row.base) < 1 for word in f.words)
        labels = [label for word in (*level, row.words[0]) if (label := label_of(word.text)) and label.wrapper]
        if [label.name for label in labels[1:]] not in (["A", "B"], ["A", "B", "C"], ["A", "B", "C", "D"]):
            break
        last = row if count > 1 else None
    if last is None:
        return [band]
    grid, rest = _cut(band, [last.bottom])
    return [Band(grid.left + grid.right, []), rest]


def _above_tail(band: Band, following: Sequence[Line]) -> list[Band]:
    """Short lines under both columns reach no further than the left one, but belong to what follows."""
    if band.evidence < ENOUGH_EVIDENCE:
        return [band]
    rows = row_starts(band.left)
    steps = [(row.base - above.base, row) for above, row in pairwise(rows) if row.top > band.right[-1].bottom]
    if not steps:
        return [band]
    last = next((number for row in reversed(row_starts(band.right)) if (number := _question_number(row))), None)
    numbers = [_question_number(row) for row in rows]
    tail = next((row for _, row in steps if last and last not in numbers and _question_number(row) == last + 1), None)
    step, first = max(steps, key=lambda pair: pair[0])
    below = (
        0 if tail and first.base < tail.base else following[0].base - rows[-1].base if following and not tail else inf
    )
    # Running text would not leave the left column empty beside the right one, and then begin a part.
    is_heading = first.bold and step > 8 * first.size and first.size > 1.1 * rows[rows.index(first) - 1].size
    tail = first if is_heading or step > 1.3 * max(below, 1.3 * first.size) else tail
    above = [fragment for fragment in band.left if tail and fragment.base < tail.top]
    return [Band(above, band.right, band.evidence), Band(band.left[len(above) :], [])] if above else [band]


def _question_number(row: Line) -> int | None:
    label = first_label(row)
    is_numbered = (label and label.wrapper == "." and label.kind == "digit") or NAMED_NUMBER.match(row.text)
    return int(re.findall(r"\d+", row.text)[0]) if is_numbered else None


def _blocks(band: Band) -> list[Band]:
    """Where the numbers on the right come before the last on the left, each heading begins both columns anew."""
    if band.evidence < ENOUGH_EVIDENCE:
        return [band]
    rows = row_starts(band.left)
    headings = [
        row
        for above, row in pairwise(rows)
        if (row.bold or row.size > 1.15 * above.size) and len(row.words) < 7 and row.x0 < above.x0 + 2
        if not _question_number(row) and row.text[-1].isalpha() and row.base - above.base > 1.3 * row.size
        if not any(abs(f.base - row.base) < row.size for f in band.right)
    ]
    if not headings:
        return [band]
    left, right = ([n for row in row_starts(side) if (n := _question_number(row))] for side in (band.left, band.right))
    both = sorted(left + right)
    if not left or not right or not left[0] < right[0] < left[-1] or both != list(range(both[0], both[0] + len(both))):
        return [band]
    return _cut(band, [row.top for row in headings])


def _storeys(band: Band) -> list[Band]:
    """A text in two columns over questions in two columns."""
    if band.evidence < ENOUGH_EVIDENCE or first_label(band.right[0]):
        return [band]
    if (low := _where_text_breaks_off(band) or _above_level_questions(band)) is None:
        return [band]
    text, questions = _cut(band, [low])
    if not any(len(row.words) > 3 or _question_number(row) for row in questions.right):
        questions.evidence = 0  # the right side only completes a table's rows
    return [text, questions]


def _above_level_questions(band: Band) -> float | None:
    """Where nothing but an untitled text stands over a question on the right that is level with the left's first."""
    left, right = (next(filter(first_label, row_starts(side)), None) for side in (band.left, band.right))
    if not left or not right or abs(left.base - right.base) > 1:
        return None
    if not 0 < (_question_number(left) or inf) < (_question_number(right) or 0):
        return None
    texts = [[f for f in side if f.base < left.top and len(f.words) > 4] for side in (band.left, band.right)]
    if min(map(len, texts)) < 3 or any(f.bold and 0 <= texts[1][0].base - f.base < 3 * f.size for f in band.right):
        return None
    if any(re.search(r"\d ?[-–] ?\d", f.text) for f in texts[1][:2]):
        return None
    return max(f.bottom for f in band.left + band.right if f.base < right.top and not f.bold)


def _where_text_breaks_off(band: Band) -> float | None:
    """The left half ends in the middle of a sentence, and the right one goes on with it."""
    may_go_on = band.right[0].text[0].islower() or not any(map(first_label, band.right))
    for above, below in pairwise(row_starts(band.left)) if may_go_on else ():
        low = above.base + 0.5 * above.size
        least = 2.4 if low < band.right[-1].base else 1.2 if first_label(below) else inf
        is_gap = below.base - above.base > least * above.size and not any(
            low < f.base < min(below.top, low + above.size) for f in band.right
        )
        breaks_off = above.text.rstrip(",")[-1:].isalpha() and not above.bold and not first_label(above)
        if is_gap and breaks_off and len(above.words) > 4 and band.right[0].base < low:
            ended = max((f for f in band.right if f.base < low), key=lambda f: (f.base, f.x0))
            if ended.text[-1] in ".!?" and not any(first_label(f) for f in band.right if f.base < low):
                return low
    return None


def _could_be_column(band: Band, gutter: float | None) -> bool:
    """In a two-column document a right side needs no proof, unless it only completes the left side's rows."""
    if not band.left or not band.right or gutter is None:
        return bool(band.left or band.right)
    if are_last_lanes(row_starts([f for f in band.right if f.text != TICK_BOX])):
        return False
    starts_at_top = min(f.base for f in band.right) < min(f.base for f in band.left) + 0.5 * band.right[0].size
    return bool(band.evidence) or starts_at_top or _keeps_its_own_rows(band)


def _keeps_its_own_rows(band: Band) -> bool:
    """Whether hardly a row on the right is level with one on the left, as in a column of pictures with letters."""
    rows = row_starts(band.right)
    level = sum(any(abs(f.base - row.base) < 0.1 * row.size for f in band.left) for row in rows)
    return len(rows) > 3 and 4 * level <= len(rows)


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
