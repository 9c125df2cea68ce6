"""An option's marker, and the run that a question's markers make."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from estdata.documents.labels import Label
from estdata.documents.model import Line, Word

MAX_LINES_BETWEEN = 14
STARTS_NUMBERED = re.compile(r"(?:[^\W\da-zß-ÿа-я][^\W\d]*\.? ?|#)?[(\[]?\d{1,3}(?:\.\d+)*[.):\]]?-?(?: |$)")


class RunStyle(NamedTuple):
    kind: str
    wrapper: str
    font: object = None


@dataclass(slots=True, eq=False)
class Marker:
    """The words `line.words[first:text_from]` mark an option. `leads` says that it begins a line or a cell.

    `depth` counts the lines of text above it, without the short ones that pictures' labels make. `last_number` is
    the last line above it that begins with a number.
    """

    index: int
    line: Line
    first: int
    text_from: int
    word: Word
    label: Label
    leads: bool
    distinct: bool
    ticked: bool = False
    depth: int = 0
    last_number: int = -1

    @property
    def x(self) -> float:
        return self.word.x0 - self.line.column.left

    @property
    def text_x(self) -> float | None:
        words = self.line.words
        return words[self.text_from].x0 - self.line.column.left if self.text_from < len(words) else None

    @property
    def place(self) -> tuple[int, int]:
        return self.index, self.first

    def aligned(self, x: float | None) -> bool:
        slack = 1.2 if self.line.page.scanned else 0.6
        return x is not None and abs(self.x - x) < slack * self.word.size


@dataclass(eq=False)
class Run:
    """Markers in the order of their labels, on the lines `start` to `last`. `irregular`: a label is out of turn."""

    markers: list[Marker]
    style: RunStyle
    irregular: bool = False

    def __post_init__(self) -> None:
        self.start = min(marker.index for marker in self.markers)
        self.last = max(marker.index for marker in self.markers)
