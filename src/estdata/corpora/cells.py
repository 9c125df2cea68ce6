"""Texts and lists out of cells, however the program that saved the table spelled them."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

from estdata.items import Flag

SEPARATORS = ("\n", "|", ";")
WORD_SEPARATORS = (*SEPARATORS, ",", "/")
_ELEMENT = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|-?\d++(?:\.\d++)?"""
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_ELEMENT})[\s,]*+)*+\]")
_OPTION_COLUMN = re.compile(r"((?:mc_)?(?:option|opt|choice|answer|variant|vastus|valik|ending)_?|)([a-o]|\d{1,2})\)?")
_LETTERED = re.compile(r"\(?([A-Oa-o])[.)]\s+(.+)", re.S)


class BadRow(ValueError):
    """Why a row is no item, and what to do about it."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


def as_text(cell: Any) -> str:
    if isinstance(cell, list | dict | bytes):
        raise BadRow(f"has {str(cell)[:40]!r} where a text is expected", "name the right column with --column")
    if isinstance(cell, float):
        cell = None if cell != cell else int(cell) if cell.is_integer() else cell
    text = "" if cell is None else str(cell).replace("\r\n", "\n").strip()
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


def options_of(cells: Mapping[str, Any]) -> tuple[list[str], list[Flag]]:
    """A row's options without their letters: from its `options` cell, or from a column each."""
    cell = unpacked(cells.get("options"))
    options, flags = as_list(cell, SEPARATORS) or _option_columns(cells), []
    if len(options) == 1 and isinstance(cell, str):
        options = re.split(r"[,\s]+(?=\(?[B-Ob-o]\)\s)", cell.strip())
        options = options if len(options) > 1 else as_list(cell, (" / ", ", ", "/", ","))
        if len(options) > 1 and not all(option.isalpha() for option in _without_letters(options)):
            flags.append(Flag(code="options-split", reason=f"The options were cut out of one cell: {cell[:80]!r}."))
    return _without_letters(options), flags


def _without_letters(options: list[str]) -> list[str]:
    matches = [match for option in options if (match := _LETTERED.fullmatch(option))]
    letters = "".join(match[1] for match in matches)
    # "A. Kitzberg" and "B. Alver" are initials, and only a longer run is sure to be letters.
    initials = len(options) < 3 and letters.isupper() and all(option[1:2] == "." for option in options)
    in_order = letters.lower() == ascii_lowercase[: len(options)]
    return [match[2] for match in matches] if in_order and not initials else options


def _option_columns(cells: Mapping[str, Any]) -> list[str]:
    families: dict[str, dict[int, Any]] = {}
    for name, cell in cells.items():
        if match := _OPTION_COLUMN.fullmatch(name):
            place = int(match[2]) if match[2].isdigit() else ascii_lowercase.index(match[2])
            families.setdefault(f"{match[1]}{match[2].isdigit()}", {})[place] = cell
    columns = max(families.values(), key=len, default={})
    options = [as_text(columns.get(place)) for place in range(min(columns, default=0), max(columns, default=0) + 1)]
    while options and not options[-1]:
        options.pop()
    return options if len(columns) > 1 else []
