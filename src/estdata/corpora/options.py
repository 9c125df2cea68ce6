"""A row's options, from one cell or from a column each."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

from estdata.items import Flag
from estdata.tables.cells import SEPARATORS, as_list, as_text, unpacked

_OPTION_COLUMN = re.compile(r"((?:mc_)?(?:option|opt|choice|answer|variant|vastus|valik|ending)_?|)([a-o]|\d{1,2})\)?")
_LETTERED = re.compile(r"\(?([A-Oa-o])[.)]\s+(.+)", re.S)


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
