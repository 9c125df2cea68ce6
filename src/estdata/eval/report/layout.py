"""What a report is made of. Every string here is plain text, which each output escapes in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from estdata.eval.stats import Interval


@dataclass(frozen=True)
class Cell:
    """`value` is what a column is sorted by, `detail` the small print, and `warning` what a reader must not miss."""

    text: str
    value: float | None = None
    detail: str = ""
    warning: str = ""

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self.text, self.detail and f"({self.detail})", self.warning and f"[{self.warning}]"])
        )


Row = Sequence[Cell | str]


@dataclass(frozen=True)
class Table:
    """`footer` stays last when rows are sorted. A `folded` table opens on a click, and is left out of Markdown."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Row]
    footer: Row = ()
    folded: bool = False


@dataclass(frozen=True)
class Figure:
    description: str
    png: bytes


@dataclass(frozen=True)
class Section:
    """`warnings` are what a reader must know before trusting the tables."""

    title: str
    note: str
    tables: Sequence[Table] = ()
    figures: Sequence[Figure] = ()
    warnings: Sequence[str] = ()


MISSING = Cell("–")


def percent(share: float | None) -> Cell:
    return MISSING if share is None else Cell(f"{100 * share:.1f}", share)


def decimal(value: float | None, digits: int = 3) -> Cell:
    return MISSING if value is None else Cell(f"{value:.{digits}f}", value)


def p_value(p: float | None) -> Cell:
    return Cell("<0.001", p) if p is not None and p < 0.001 else decimal(p)


def count(number: int) -> Cell:
    return Cell(str(number), number)


def with_interval(score: Interval | None, warning: str = "") -> Cell:
    if score is None:
        return MISSING
    return Cell(percent(score.value).text, score.value, f"{100 * score.low:.1f}–{100 * score.high:.1f}", warning)
