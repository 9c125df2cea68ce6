"""Where a page has a gutter. White space alone cannot tell columns from a grid, so the text must show it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter

from estdata.documents.labels import Label, label_of
from estdata.documents.model import Line, Page, Shape

MIN_SPLITTABLE_WIDTH = 300
ENOUGH_EVIDENCE = 2
NAMED_NUMBER = re.compile(r"(?:Q\.? ?|#|Nr\.? |[A-ZÀ-ÞА-Я][^\W\d]{3,} )\d{1,3}(?:[.:)]|$)")


@dataclass
class Band:
    """A stretch of the page that nothing crosses at some x, or (with all of it in `left`) one that something does."""

    left: list[Line]
    right: list[Line]
    evidence: int = 0


@dataclass
class Rules:
    """A page's level rules and boxes, and the heights of its dividers."""

    shapes: list[Shape]
    dividers: list[float]

    @classmethod
    def of(cls, page: Page, dividers: Collection[Line]) -> "Rules":
        shapes = [shape for shape in page.shapes if shape.kind in ("rule", "box") and shape.width > 20]
        return cls(shapes, [fragment.top for fragment in page.fragments if fragment in dividers] if dividers else [])

    def heights_at(self, x: float) -> list[float]:
        """Where something crosses x. Rules that are drawn cell by cell meet there without any one crossing it."""
        near = [s for s in self.shapes if s.x0 < x + 30 and s.x1 > x - 14]
        ends = {(round(s.x1 / 3), round(s.y0)) for s in near if s.x0 < (x + 2 if s.x1 < x + 5 else x - 30)}
        meeting = [s for s in near if any((round(s.x0 / 3) + d, round(s.y0)) in ends for d in (-1, 0, 1))]
        crossing = [s for s in near if s.kind == "rule" and s.x0 < x - 30 and s.x1 > x + 30]
        return self.dividers + [shape.y0 for shape in crossing + meeting]


def best_gutter(page: Page, rules: Rules, fragments: list[Line], likely: Sequence[float | None] = ()) -> float | None:
    """Where the most text falls into columns. The `likely` places are tried first, which spares trying most others."""
    if not fragments:
        return None
    left, right = min([f.x0 for f in fragments]), max([f.x1 for f in fragments])
    if right - left < MIN_SPLITTABLE_WIDTH:
        return None
    # A short right column must not make the page look narrow, so the left margin is mirrored.
    span = max(right, page.width - left) - left if len(fragments) == len(page.fragments) else right - left
    starts = sorted(f.x0 for f in fragments if 0.28 < (f.x0 - left) / span < 0.72 and not _is_loose_word(f, fragments))
    edges = [
        x - 1
        for before, x, after in zip([-99, *starts], starts, starts[1:], strict=False)
        if x - before > 4 and after - x < 40
    ]
    best, most = None, 0
    for x in sorted(edges, key=lambda x: not any(other and abs(other - x) < 2 for other in likely)):
        before, after = x - 12, x + 4
        if len(fragments) - len([f for f in fragments if f.x1 > after and f.x0 < before]) <= max(most, 3):
            continue
        bands = (band for band in bands_at(rules, fragments, x) if band.evidence >= ENOUGH_EVIDENCE)
        if (covered := sum(len(band.left) + len(band.right) for band in bands)) > most:
            best, most = x, covered
    return best and _before_hanging_numbers(best, fragments)


def _before_hanging_numbers(x: float, fragments: list[Line]) -> float:
    """Where all of a column's text hangs from bare numbers, the column begins at those."""
    numbers = [f for f in fragments if 0 < x - f.x1 < 1.2 * f.size and f.text.isdecimal() and f.bold]
    return min(f.x0 for f in numbers) - 1 if len(numbers) > 1 else x


def _is_loose_word(fragment: Line, fragments: list[Line]) -> bool:
    """A justified line's last word may stand apart, but no column begins at it."""
    if len(fragment.words) > 1 or not fragment.text.isalpha() or not fragment.text.islower():
        return False
    before = (f for f in fragments if f.base == fragment.base and 0 < fragment.x0 - f.x1 < 1.2 * fragment.size)
    return len(fragment.text) > 1 or any(before)


def bands_at(rules: Rules, fragments: list[Line], x: float) -> list[Band]:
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
    bands = [Band([], [])]
    passed, wall_end, in_wall = 0, -1.0, False
    for fragment in sorted(fragments, key=attrgetter("base")):
        before = passed
        while passed < len(walls) and walls[passed][0] <= fragment.base:
            wall_end = max(wall_end, walls[passed][1])
            passed += 1
        if passed > before or in_wall != (fragment.base <= wall_end):
            bands.append(Band([], []))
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
        # A small letter is a word in many languages, unless it is in smaller type than its text or one of a lane.
        is_letter = len(fragment.words) == 1 and bool(label and label.kind == "lower")
        lane = {f.text for f in fragments if abs(f.x0 - fragment.x0) < 2} if is_letter else set()
        in_a_lane = lane >= {"a", "b", "c"}
        return is_letter and any(_is_text_of(f, fragment, in_a_lane) for f in fragments)
    could_be = len(fragment.words) == 1 or (")" in label.wrapper and label.kind != "digit")
    reach = (3.5 if len(fragment.words) == 1 and label.wrapper else 1.5) * fragment.size
    level = (f for f in fragments if -1.0 < f.base - fragment.base < 1.0 and 0 < f.x0 - fragment.x1 < reach)
    # Options that run on may end a line in their letter, beside the next column's question.
    return could_be and any(len(fragment.words) == 1 or not re.match(r"\d+\.(?: |$)", f.text) for f in level)


def _is_text_of(text: Line, label: Line, in_a_lane: bool) -> bool:
    is_level = abs(text.base - label.base) < 0.3 * text.size
    return is_level and 0 < text.x0 - label.x1 < 1.5 * text.size and (in_a_lane or text.size > label.size + 1)


def row_starts(fragments: list[Line]) -> list[Line]:
    """The leftmost fragment of each row; the fragments come sorted by baseline."""
    starts: list[Line] = []
    for fragment in fragments:
        if not starts or fragment.base - starts[-1].base > 0.4 * fragment.size:
            starts.append(fragment)
        elif fragment.x0 < starts[-1].x0:
            starts[-1] = fragment
    return starts


def first_label(fragment: Line) -> Label | None:
    label = label_of(fragment.words[0].text)
    if label and label.kind == "tick" and fragment.words[1:] and (letter := label_of(fragment.words[1].text)):
        return letter if letter.wrapper and letter.kind != "digit" else label
    if label and not label.wrapper and len(fragment.words) > 1 and fragment.words[1].text in "-–":
        return label._replace(wrapper="-")
    if not label or label.wrapper or label.kind == "tick" or len(fragment.words) == 1:
        return label
    first, second = fragment.words[:2]
    return None if first.style == second.style and abs(first.size - second.size) < 1 else label


def _evidence(band: Band, x: float) -> int:
    """How many rows on the right begin something of their own, rather than go on with the row on the left."""
    partners = row_starts(band.left)
    width = x - min(f.x0 for f in partners)
    evidence, entry, lettered = 0, None, False
    rows = row_starts(band.right)
    if are_last_lanes(rows) or _go_on_across(rows, partners):
        return 0
    listed: set[Line] | None = None
    for row in rows:
        if evidence >= ENOUGH_EVIDENCE:
            break
        if row.x0 > x + 4.5 * row.size:
            continue
        label = first_label(row)
        if label is None:
            hangs = entry is not None and (row.x0 > entry.x0 + 0.5 * row.size or row.words[0].text[0].islower())
            prose = len(row.words) >= 4 and row.x1 - row.x0 > 0.55 * width
            asks = len(row.words) > 1 and row.text.endswith(("?", ":")) and not (hangs and lettered)
            evidence += asks or (prose and not hangs) or bool(NAMED_NUMBER.match(row.text))
            continue
        entry, lettered = row, label.kind != "digit"
        partner = next((first_label(f) for f in partners if abs(f.base - row.base) < 0.4 * row.size), None)
        alike = partner is not None and (partner.kind, partner.wrapper) == (label.kind, label.wrapper)
        if label.kind == "tick":
            continue
        if label == partner and (label.wrapper or label.name == "A"):
            # Three alike in a row are a grid's lanes, which are read across.
            level = (f for f in band.left + band.right if abs(f.base - row.base) < 0.4 * row.size)
            evidence += 2 * (sum(first_label(f) == label for f in level) < 3)
        elif label.kind != "digit":
            evidence += (
                label.name == "A" and not (partner and partner.kind == "digit") and row.base != band.right[0].base
            )
        elif alike and partner and 0 < int(label.name) - int(partner.name) <= 8:
            evidence += any(f.text[-1] == "?" and abs(f.base - row.base) < 1 for f in band.right)
            evidence += row is rows[0] and row.bold and row.size > 1.3 * rows[-1].size
        elif label.wrapper or len(row.words) > 1 or row.words[0].style.bold:
            listed = _paired_lists(rows, partners) if listed is None else listed
            evidence += row not in listed
    return evidence


def are_last_lanes(rows: list[Line]) -> bool:
    """Whether these rows go on with many questions' options, and begin none."""
    names = []
    for label in filter(None, map(first_label, rows)):
        if label.name in ("A", "1") or label.kind == "tick" or (label.kind == "digit" and int(label.name) > 5):
            return False
        names.append(label.name)
    return len(names) - len(set(names)) > 2


def _go_on_across(rows: list[Line], partners: list[Line]) -> bool:
    """Whether the two sides are bare letters A B, C D, with their texts."""
    firsts = [row.words[0].text for pair in zip(partners, rows, strict=False) for row in pair]
    if len(rows) < 4 and firsts == list("ABCDEF"[: 2 * len(rows)]):
        return True
    # Cards have their letters above their texts.
    letters = sorted(
        (row for row in partners + rows if len(row.text) < 3 and row.text[0].isalpha()),
        key=lambda row: (round(row.base), row.x0),
    )
    names = "".join(row.text[0] for row in letters).upper()
    return len(names) > 3 and names in "ABCDEFGHIJKL" and all(row in rows for row in letters[1::2])


def _paired_lists(rows: list[Line], partners: list[Line]) -> set[Line]:
    """The entries of a list 1, 2, 3 that is all there is, or begins beside an A, as in a pairing exercise."""
    labelled = [(row, label) for row in rows if (label := first_label(row))]
    lists: list[list[Line]] = []
    for row, label in labelled:
        if not lists or label.name != str(len(lists[-1]) + 1):
            lists.append([])
        lists[-1] += [row] if label.name == str(len(lists[-1]) + 1) else []
    letters = {round(f.base / 4): label.name for f in partners if (label := first_label(f)) and label.name.isalpha()}
    beside_a = {height for height, name in letters.items() if name == "A"}
    # The end of such a list may open a page: 3 beside C.
    if labelled and labelled[0][1].name == str(ord(letters.get(round(labelled[0][0].base / 4), "@")[0]) - 64) != "1":
        return {row for at, (row, label) in enumerate(labelled) if label.name == str(int(labelled[0][1].name) + at)}
    paired = (
        own for own in lists if len(own) > 1 and (len(own) == len(labelled) or round(own[0].base / 4) in beside_a)
    )
    return {row for own in paired for row in own}
