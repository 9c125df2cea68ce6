"""Pages as positioned words and shapes. Units are points on the upright page, from its top left."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter, sub
from typing import Literal, NamedTuple

from estdata.items import Box, Region

TICK_BOX = "☐"
DRAWN = "drawn"
"""The font of words that stand for drawings: tick boxes and lines to write on."""

FRAGMENT_GAP = 0.7
"""The widest space within a fragment, in ems."""

_BAND = 40
_X0, _X1 = attrgetter("x0"), attrgetter("x1")

Affine = tuple[float, float, float, float, float, float]
IDENTITY: Affine = (1, 0, 0, 1, 0, 0)


class Style(NamedTuple):
    font: str = ""
    bold: bool = False
    colour: int = 0


PLAIN = Style()


@dataclass(slots=True, eq=False)
class Word:
    """`glued` means that no space comes before it. `confidence` is OCR's, 0 to 100; `doubt` is a flag's code."""

    text: str
    x0: float
    x1: float
    base: float
    size: float
    style: Style = PLAIN
    glued: bool = False
    confidence: float | None = None
    doubt: str | None = None

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    def split(self, at: int) -> tuple["Word", "Word"]:
        x = self.x0 + (self.x1 - self.x0) * at / len(self.text)
        return replace(self, text=self.text[:at], x1=x), replace(self, text=self.text[at:], x0=x, glued=True)


class Shape(NamedTuple):
    """A drawing's bounds. A `rule` is a thin straight line, a `box` an outlined rectangle, a `fill` a painted one."""

    x0: float
    y0: float
    x1: float
    y1: float
    kind: Literal["rule", "box", "fill", "curve", "blob", "image"]
    colour: int = 0

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def holds(self, x: float, y: float, margin: float = 0) -> bool:
        return self.x0 - margin <= x <= self.x1 + margin and self.y0 - margin <= y <= self.y1 + margin


@dataclass(slots=True, eq=False)
class Page:
    """`fragments` are runs of words with no wide gap, in no order. `furniture` holds headers and footers."""

    number: int
    width: float
    height: float
    fragments: list["Line"] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    furniture: list["Line"] = field(default_factory=list)
    to_display: Affine = IDENTITY
    scanned: bool = False
    file: str | None = None
    _bands: tuple[list[Shape], int, dict[int, list[Shape]]] | None = field(default=None, init=False, repr=False)

    def shapes_between(self, top: float, bottom: float) -> list[Shape]:
        """Those that reach into these heights. A page may have thousands, so they are kept in bands."""
        if self._bands is None or self._bands[0] is not self.shapes or self._bands[1] != len(self.shapes):
            self._bands = self.shapes, len(self.shapes), _in_bands(self.shapes, self.height)
        held, first, last = self._bands[2], int(top // _BAND), int(bottom // _BAND)
        if first == last:
            return [s for s in held[first] if s.y1 > top and s.y0 < bottom] if first in held else []
        bands = [held[band] for band in range(first, last + 1) if band in held]
        return list({s: None for own in bands for s in own if s.y1 > top and s.y0 < bottom}) if bands else []

    def clear(self) -> None:
        self.fragments, self.shapes, self.furniture, self._bands = [], [], [], None

    def region(self, box: Box) -> Region:
        """A box of the upright page, as it lies on the page that a viewer shows."""
        a, b, c, d, e, f = self.to_display
        corners = [(x, y) for x in (box[0], box[2]) for y in (box[1], box[3])]
        xs, ys = [a * x + c * y + e for x, y in corners], [b * x + d * y + f for x, y in corners]
        x0, y0, x1, y1 = (round(max(value, 0), 1) for value in (min(xs), min(ys), max(xs), max(ys)))
        return Region(page=self.number, bbox=(x0, y0, x1, y1), file=self.file)


def _in_bands(shapes: list[Shape], height: float) -> dict[int, list[Shape]]:
    bands = defaultdict(list)
    for shape in shapes:
        first, last = shape.y0 // _BAND, shape.y1 // _BAND
        if first == last:
            bands[int(first)].append(shape)
            continue
        for band in range(max(int(first), 0), int(min(last, height // _BAND)) + 1):
            bands[band].append(shape)
    return bands


@dataclass(slots=True, eq=False)
class Column:
    """One stretch of the reading order: a column, or a full-width part of a page."""

    page: Page
    left: float
    right: float
    slot: str = ""


NOWHERE = Column(Page(0, 0, 0), 0, 0)


class Line:
    """Words on one baseline, left to right."""

    __slots__ = ("_bold", "_widest_gap", "base", "column", "page", "size", "text", "words", "x0", "x1")

    def __init__(self, words: list[Word], column: Column = NOWHERE, text: str | None = None) -> None:
        """`text` spares spelling the words again."""
        self.words, self.column, self.page = words, column, column.page
        first, last = words[0], words[-1]
        self.x0, self.x1 = first.x0, last.x1
        main = first if first.base == last.base and first.size == last.size else max(words, key=_width)
        self.base, self.size = main.base, main.size
        # Read some ten times a line, which makes a lazy property the dearer way.
        self.text = text or (first.text if first is last else spell(words))
        self._bold: bool | None = None
        self._widest_gap: float | None = None

    def __repr__(self) -> str:
        return f"Line({self.text!r})"

    def forget_text(self) -> None:
        """To be called after a word's text is changed."""
        self.text, self._bold = spell(self.words), None

    @property
    def top(self) -> float:
        return self.base - 0.85 * self.size

    @property
    def bottom(self) -> float:
        return self.base + 0.25 * self.size

    @property
    def box(self) -> Box:
        return self.x0, self.top, self.x1, self.bottom

    @property
    def indent(self) -> float:
        return self.x0 - self.column.left

    @property
    def bold(self) -> bool:
        if self._bold is None:
            bold = sum([len(word.text) for word in self.words if word.style.bold])
            self._bold = bold > 0 and 3 * bold > 2 * sum([len(word.text) for word in self.words])
        return self._bold

    def part(self, words: list[Word]) -> "Line":
        return Line(words, self.column)

    def moved_to(self, column: Column) -> "Line":
        return Line(self.words, column, self.text)

    def after(self, characters: int) -> "Line | None":
        """What is left without the first `characters` of the text; a word is cut in proportion."""
        for index, word in enumerate(self.words):
            characters -= bool(index and not word.glued)
            if characters <= 0:
                return self.part(self.words[index:])
            if characters < len(word.text):
                return self.part([word.split(characters)[1], *self.words[index + 1 :]])
            characters -= len(word.text)
        return None

    def cells(self, gap: float = 1.2) -> list["Line"]:
        """The parts between gaps wider than `gap` ems."""
        words, widest = self.words, gap * self.size
        if self._widest_gap is None:
            self._widest_gap = max(map(sub, map(_X0, words[1:]), map(_X1, words)), default=0)
        if self._widest_gap <= widest:
            return [self]
        cuts = [at for at, (before, word) in enumerate(pairwise(words), 1) if word.x0 - before.x1 > widest]
        return [self.part(words[start:end]) for start, end in pairwise([0, *cuts, None])]

    def wraps_into(self, following: "Line", right: float | None = None) -> bool:
        """Whether the next line's first word would have found no room on this one."""
        needed = _width(following.words[0]) + 1.5 * self.size
        return self.x1 + needed > (self.column.right if right is None else right)


def _width(word: Word) -> float:
    return word.x1 - word.x0


def spell(words: Sequence[Word]) -> str:
    spaced = [word.text for word in words if not word.glued]
    if len(spaced) == len(words):
        return " ".join(spaced)
    return "".join([word.text if word.glued else " " + word.text for word in words]).lstrip()


def enclosing(boxes: Iterable[Sequence[float] | Shape]) -> Box:
    x0, y0, x1, y1 = list(zip(*boxes, strict=False))[:4]
    return min(x0), min(y0), max(x1), max(y1)


@lru_cache(maxsize=1024)
def lightness(colour: int) -> float:
    """0 for black to 1 for white."""
    return (0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)) / 255
