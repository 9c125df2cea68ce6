"""Texts and lists out of cells, however the program that saved the table spelled them."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from estdata.errors import InputError
from estdata.items import explain

SEPARATORS = ("\n", "|", ";")
WORD_SEPARATORS = (*SEPARATORS, ",", "/")
_ELEMENT = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|-?\d++(?:\.\d++)?"""
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_ELEMENT})[\s,]*+)*+\]")


class BadRow(ValueError):
    """Why a row is no item, and what to do about it."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


@contextmanager
def row_faults(path: Path, line: int, on_bad_row: Callable[[InputError], None]) -> Iterator[None]:
    """Name a row that makes no item, and go on."""
    try:
        yield
    except BadRow as error:
        on_bad_row(InputError(path, error.cause, error.remedy, line))
    except ValidationError as error:
        on_bad_row(InputError(path, explain(error), "correct or delete the row", line))


def as_text(cell: Any) -> str:
    if isinstance(cell, list | dict | bytes):
        raise BadRow(f"has {str(cell)[:40]!r} where a text is expected", "name the right column with --column")
    if isinstance(cell, float):
        cell = None if cell != cell else int(cell) if cell.is_integer() else cell
    text = "" if cell is None else str(cell).replace("\r\n", "\n").replace("\xa0", " ").strip()
    if re.search("[\ud800-\udfff]", text):
        raise BadRow("has half of a Unicode surrogate pair", "retype that character")
    return text


def unpacked(cell: Any) -> Any:
    """The list or mapping that a text cell spells as JSON, or as Python or NumPy print it; else the cell itself."""
    if not isinstance(cell, str) or (text := cell.strip())[:1] + text[-1:] not in ("[]", "{}"):
        return cell
    with suppress(ValueError, RecursionError):
        # Numbers stay as written: the option 1.50 is not 1.5.
        return json.loads(text, parse_float=str)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if _PRINTED_LIST.fullmatch(text):
            # One by one, because NumPy prints no commas and Python would join the strings.
            return [ast.literal_eval(part) if part[0] in "'\"" else part for part in re.findall(_ELEMENT, text)]
        if isinstance(mapping := ast.literal_eval(text), dict):
            return mapping
    return cell


def as_list(cell: Any, separators: Sequence[str] = ()) -> list[str]:
    """A cell's entries, empty ones included. Plain text is cut at the first of `separators` that it holds."""
    value = unpacked(cell)
    if isinstance(value, dict):
        value = value.get("text", value.get("choices", list(value.values())))
    if isinstance(value, list):
        return [
            as_text(entry.get("text", entry.get("name", entry)) if isinstance(entry, dict) else entry)
            for entry in value
        ]
    if not (text := as_text(value)):
        return []
    separator = next((separator for separator in separators if separator in text), None)
    return [part.strip() for part in text.removesuffix(separator).split(separator)] if separator else [text]


def distinct(cell: Any, separators: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys(filter(None, as_list(cell, separators))))
