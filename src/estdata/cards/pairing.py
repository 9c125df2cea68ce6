"""Which side answers which. Each pair stands on its own evidence, so a missing back shifts nothing."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from estdata.cards.matching import Fit, fits, turned_number
from estdata.cards.sides import Side
from estdata.exams.keys.meaning import folded

LAYOUTS = {"in place": (False, False), "mirrored": (True, False), "mirrored top to bottom": (False, True)}
SAME_PLACE = 0.12
OTHER_COLOUR = 0.025
COMMON = 6
_TWO_SIDES = "Nothing shows whether the answer on this side is to its own question or to the other side's."


@dataclass
class Pair:
    """`fits` has each of the two sides' questions' fits. A one-sided card is paired with itself."""

    first: Side
    second: Side
    fits: dict[Side, list[Fit]]
    doubt: str | None = None

    @property
    def all_fits(self) -> list[Fit]:
        return [fit for own in self.fits.values() for fit in own]

    @property
    def same_number(self) -> bool | None:
        a, b = self.first.number, self.second.number
        if self.first is self.second or not a or not b:
            return None
        # One of the two may have been read upside down, or with a sign before it as a digit.
        misread = a.endswith(b) or b.endswith(a) or (turned_number(a) or "").strip("0") == b.strip("0")
        return True if a == b else None if misread else False

    @property
    def spelled(self) -> int:
        return sum(fit.kind in ("text", "near") for fit in self.all_fits)

    @property
    def evidence(self) -> float:
        return sum(fit.worth for fit in self.all_fits) + {True: 5, False: -4, None: 0}[self.same_number]

    def lies(self, layout: str) -> bool:
        """Whether the second lies where the first would, after the sheet's cards were turned over in this way."""
        place = [
            1 - share if flip else share for share, flip in zip(self.first.face.centre, LAYOUTS[layout], strict=True)
        ]
        return (
            self.second.face.sheet == self.first.face.sheet + 1
            and math.dist(place, self.second.face.centre) < SAME_PLACE
        )


def pair_sides(sides: Sequence[Side]) -> list[Pair]:
    candidates = [Pair(a, b, {a: fits(a, b), b: fits(b, a)}) for a, b in _plausible(sides)]
    candidates = [pair for pair in candidates if any(fit.answer for fit in pair.all_fits)]
    counts = Counter(side.face.sheet for side in sides)
    taken: set[Side] = set()
    pairs = []

    def take(pair: Pair, doubt: str | None) -> None:
        if not {pair.first, pair.second} & taken:
            pair.doubt = doubt
            taken.update((pair.first, pair.second))
            pairs.append(pair)

    def nearness(pair: Pair) -> float:
        return 0.5 * (pair.second.face.sheet - pair.first.face.sheet <= 1) + 0.3 * any(map(pair.lies, LAYOUTS))

    numbers = Counter(side.number for side in sides)
    for pair in sorted(candidates, key=lambda pair: -pair.evidence - nearness(pair)):
        if pair.evidence >= 1.5:
            take(pair, _doubt_about_evidence(pair, numbers))
    if _is_one_sided(sides, numbers):
        for side in sides:
            if side.questions and side.answers:
                take(Pair(side, side, {side: fits(side, side)}), None if _under_question(side) else _TWO_SIDES)
    layouts = _layouts(pairs, candidates, counts)
    fronts = _front_sheets(sides)
    for pair in candidates:
        sheet = pair.first.face.sheet
        alone = counts[sheet] == counts[sheet + 1] == 1 and pair.second.face.sheet == sheet + 1
        if (
            sheet in fronts
            and (pair.same_number is not False or pair.spelled)
            and (alone or pair.lies(layouts[0]))
            and pair.first is not pair.second
        ):
            take(pair, _doubt_about_place(pair, counts, fronts[sheet], alone or all(map(pair.lies, layouts))))
    return pairs


def _is_one_sided(sides: Sequence[Side], numbers: Counter[str | None]) -> bool:
    """Every side asks, and no two have one number. Sides that are numbered in turn would look the same."""
    once = sum(bool(number) and count == 1 for number, count in numbers.items())
    return all(side.questions for side in sides) and once > 0.7 * len(sides)


def _under_question(side: Side) -> bool:
    return {answer.turn for answer in side.answers} <= {turn for _, turn in side.questions}


def _plausible(sides: Sequence[Side]) -> Iterator[tuple[Side, Side]]:
    """Sides on neighbouring sheets, with one number, or with an answer that is an option of the other."""
    groups: dict[object, set[int]] = defaultdict(set)
    for at, side in enumerate(sides):
        texts = [option.text for draft, _ in side.questions for option in draft.options]
        texts += [part for answer in side.answers for text in answer.texts for part in (text, text.partition(" ")[2])]
        for key in [
            *(folded(text) for text in texts if len(text) > 2),
            *([("number", side.number)] * bool(side.number)),
        ]:
            groups[key].add(at)
    found = {(a, b) for group in groups.values() if len(group) <= COMMON for a in group for b in group if a <= b}
    sheets: dict[int, list[int]] = defaultdict(list)
    for at, side in enumerate(sides):
        sheets[side.face.sheet].append(at)
    found |= {(a, b) for sheet, own in sheets.items() for a in own for b in sheets.get(sheet + 1, ())}
    for a, b in sorted(found):
        if a != b or (sides[a].questions and sides[a].answers):
            yield sides[a], sides[b]


def _doubt_about_evidence(pair: Pair, numbers: Counter[str | None]) -> str | None:
    near = pair.second.face.sheet - pair.first.face.sheet <= 1
    if pair.same_number is False and pair.spelled < 2:
        return f"The front is numbered {pair.first.number} and the back {pair.second.number}."
    if pair.same_number and numbers[pair.first.number] > 2 and not pair.spelled:
        return f"More than one card is numbered {pair.first.number}."
    if not pair.same_number and not near and pair.spelled < 2:
        return "Only one answer's text links this card with a back that was scanned elsewhere."
    return None


def _layouts(proven: Sequence[Pair], candidates: Sequence[Pair], counts: Counter[int]) -> list[str]:
    """The ways of turning the cards over that the proven pairs, or else the cards' colours, leave possible."""
    on_sheets = [pair for pair in proven if counts[pair.first.face.sheet] > 1]
    scores = {layout: float(sum(pair.lies(layout) for pair in on_sheets)) for layout in LAYOUTS}
    if not any(scores.values()):
        for layout in LAYOUTS:
            placed = [pair for pair in candidates if pair.lies(layout)]
            scores[layout] = sum(not _other_colour(pair) for pair in placed) or len(placed) / 100
    return [
        layout
        for layout in sorted(LAYOUTS, key=lambda name: -scores[name])
        if scores[layout] >= 0.8 * max(scores.values())
    ]


def _other_colour(pair: Pair) -> bool:
    return math.dist(pair.first.face.colour, pair.second.face.colour) > OTHER_COLOUR


def _front_sheets(sides: Sequence[Side]) -> dict[int, bool]:
    """The sheets that were scanned first of two, and for each whether the scans around it alternate as they should."""
    asks: dict[int, bool] = defaultdict(bool)
    for side in sides:
        asks[side.face.sheet] |= bool(side.questions)
    if all(asks.values()):
        # Both sides ask, so only counting tells a front from a back, and one lost scan would upset that.
        whole = len(asks) % 2 == 0 and len(asks) == max(asks, default=0) + 1
        return dict.fromkeys(range(0, max(asks, default=0), 2), whole)
    return {
        sheet: asks.get(sheet + 2, True) and asks.get(0, True)
        for sheet in asks
        if asks[sheet] and not asks.get(sheet + 1)
    }


def _doubt_about_place(pair: Pair, counts: Counter[int], in_order: bool, one_way: bool) -> str | None:
    if pair.same_number is False:
        return f"The front is numbered {pair.first.number} and the back {pair.second.number}."
    if pair.second.questions and (_other_colour(pair) or _under_question(pair.first)):
        return _TWO_SIDES
    if not in_order:
        return "The scans do not alternate front and back, and nothing on this card confirms its back."
    if not one_way:
        return "Nothing on the cards shows whether the backs lie in place or mirrored."
    if counts[pair.first.face.sheet] != counts[pair.second.face.sheet]:
        return "The two sheets have different numbers of cards, and nothing on this card confirms its back."
    return None
