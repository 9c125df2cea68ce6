"""The Estonian cases and numbers, by their school names."""

from typing import Literal

Number = Literal["ainsus", "mitmus"]

_CASES = [
    ("nimetav", "n", "nominative", "nominatiiv"),
    ("omastav", "g", "genitive", "genitiiv"),
    ("osastav", "p", "partitive", "partitiiv"),
    ("sisseütlev", "ill", "illative", "illatiiv"),
    ("seesütlev", "in", "inessive", "inessiiv"),
    ("seestütlev", "el", "elative", "elatiiv"),
    ("alaleütlev", "all", "allative", "allatiiv"),
    ("alalütlev", "ad", "adessive", "adessiiv"),
    ("alaltütlev", "abl", "ablative", "ablatiiv"),
    ("saav", "tr", "translative", "translatiiv"),
    ("rajav", "ter", "terminative", "terminatiiv"),
    ("olev", "es", "essive", "essiiv"),
    ("ilmaütlev", "ab", "abessive", "abessiiv"),
    ("kaasaütlev", "kom", "comitative", "komitatiiv"),
]
CASE_CODES = {name: code for name, code, *_ in _CASES}
"""Vabamorf's code for each case."""
NUMBER_CODES: dict[Number, str] = {"ainsus": "sg", "mitmus": "pl"}
GENITIVE_AGREEMENT = ("rajav", "olev", "ilmaütlev", "kaasaütlev")
"""The cases in which an attribute stays in the genitive."""

_CASE_NAMES = {alias: names[0] for names in _CASES for alias in names}
_NUMBER_NAMES: dict[str, Number] = {
    **dict.fromkeys(["ainsus", "ainsuse", "singular", "sg"], "ainsus"),
    **dict.fromkeys(["mitmus", "mitmuse", "plural", "pl"], "mitmus"),
}


def case_named(text: str) -> str | None:
    return _CASE_NAMES.get(text.casefold().removesuffix(" kääne"))


def number_named(text: str) -> Number | None:
    return _NUMBER_NAMES.get(text.casefold())
