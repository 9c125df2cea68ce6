"""Numbers in users' tables: decimal commas, percentages, grouped thousands and missing cells."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from estdata.errors import InputError
from estdata.tables import OnBadRow, Row

MISSING = {"", "-", "--", "?", "n/a", "#n/a", "n.a.", "na", "<na>", "nan", "null", "none", "missing", "puudub"}
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_SIGNS = str.maketrans("−–—", "---", "*'’")


def text_of(cell: object) -> str:
    """A name, without the differences that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", "" if cell is None else str(cell)).replace("\u200b", "").split())


class Spellings:
    """Gives a name as it was first spelled, so that a change of letter case makes no second model or task."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __call__(self, cell: object) -> str:
        name = text_of(cell)
        return self._first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)


def is_missing(cell: object) -> bool:
    return _bare(cell) in MISSING


def is_number(cell: object) -> bool:
    return _value(_bare(cell), ".,") is not None


def read_numbers(
    path: Path, rows: Sequence[Row], column: str, on_bad_cell: OnBadRow, whole: bool = False
) -> list[float]:
    """The column's values, NaN where there is none. In a column of `whole` numbers, 1,000 and 1.000 are a thousand."""
    texts = [_bare(row.cells.get(column)) for row in rows]
    telling = (text for text in texts if not _GROUPED.fullmatch(text.rstrip("%")) and is_number(text))
    marks = "".join({mark for text in telling for mark in ".," if mark in text}) + "." * (not whole)
    values = []
    for row, text in zip(rows, texts, strict=True):
        value, cell = _value(text, marks), row.cells.get(column)
        if not whole and "," not in marks and "," in text and _EITHER.fullmatch(text):
            cause = f"{column} is {cell!r}, whose comma may mark decimals or thousands"
            raise InputError(path, cause, "write it with a decimal point, or with no separator", row.line)
        if value is None and text not in MISSING:
            cause = f"{column} is {str(cell)[:40]!r}, which is not a number and was left out"
            on_bad_cell(InputError(path, cause, "write a number, or n/a", row.line))
        values.append(math.nan if value is None else value)
    return values


def _bare(cell: object) -> str:
    text = unicodedata.normalize("NFKC", text_of(cell))
    text = re.sub(r"(?<=\d) (?=\d{3}\b|%)", "", text.translate(_SIGNS).casefold())
    return {"true": "1", "false": "0"}.get(text) or text.partition("±")[0].strip()


def _value(text: str, decimal_marks: str) -> float | None:
    number, either = text.removesuffix("%"), _EITHER.fullmatch(text)
    is_decimal = (either and either[1] in decimal_marks) or (number != text and _EITHER.fullmatch(number))
    if not is_decimal and (grouped := _GROUPED.fullmatch(number)):
        number = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if not _PLAIN.fullmatch(number := number.replace(",", ".")) or not math.isfinite(value := float(number)):
        return None
    return value / 100 if text.endswith("%") else value
