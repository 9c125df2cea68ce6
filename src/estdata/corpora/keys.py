"""Which option an answer cell means. The whole column decides, since one cell can often be read in two ways."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from estdata.items import Flag, comparable
from estdata.tables.cells import BadRow, as_text

AnswerFormat = Literal["index", "number", "letter", "text"]
_GUESSED: tuple[AnswerFormat, ...] = ("index", "letter", "text")
_WORDING = {"index": "an index from 0", "number": "a number from 1", "letter": "a letter", "text": "an option's text"}


def meanings(cell: Any, options: Sequence[str]) -> dict[AnswerFormat, int]:
    """The option that the cell names under each format that fits it."""
    text, found = as_text(cell), dict[AnswerFormat, int]()
    if digits := re.fullmatch(r"([0-9]{1,3})(?:[.,]0+)?", text):
        found |= {"index": int(digits[1]), "number": int(digits[1]) - 1}
    if letter := re.fullmatch(r"\(?([A-Oa-o])(?:[.)]|[.)]\s+(.+))?", text):
        at = ord(letter[1].lower()) - ord("a")
        if not letter[2] or letter[2] in options[at : at + 1]:
            found["letter"] = at
    same = [at for at, option in enumerate(options) if option == text]
    same = same or [at for at, option in enumerate(options) if comparable(option) == comparable(text)]
    if len({options[at] for at in same}) == 1:
        found["text"] = same[0]
    return {name: at for name, at in found.items() if 0 <= at < len(options)}


@dataclass(frozen=True)
class AnswerColumn:
    """`rivals` are other formats that fit the column at least as well as `format` does."""

    format: AnswerFormat
    rivals: tuple[AnswerFormat, ...] = ()
    stated: bool = True

    @classmethod
    def infer(cls, answers: Iterable[tuple[Any, Sequence[str]]], formats: Sequence[AnswerFormat] = _GUESSED) -> Self:
        fits, typed = Counter[AnswerFormat](), True
        for cell, options in answers:
            fits.update(meanings(cell, options).keys())
            typed &= not isinstance(cell, str)
        best = "index" if typed else max(formats, key=fits.__getitem__)
        # Whole numbers in JSON or Parquet are indexes by contract, unless some of them cannot be.
        rivals = [name for name in formats if name != best and fits[name] >= fits[best] + typed]
        if best == "index" and fits["number"] > fits["index"]:
            rivals.append("number")
        return cls(best, tuple(rivals), stated=False)

    def read(self, cell: Any, options: Sequence[str]) -> tuple[int, list[Flag]]:
        found, text = meanings(cell, options), as_text(cell)
        used, rivals = self.format, self.rivals
        if used not in found:
            # A table typed by hand mixes letters and texts. Digits are too easy to misread for that.
            others = [name for name in _GUESSED if name in found and not self.stated]
            if not others or (text.isdigit() and used == "index"):
                cause = f"has the answer {text[:40]!r}, which is not {_WORDING[used]} among its {len(options)} options"
                raise BadRow(cause, "correct it, or say how answers are written with --answer-format")
            used, rivals = others[0], (*others[1:], "number")
        flags = [
            Flag(
                code="answer-format",
                reason=f"The answer {text!r} was read as {_WORDING[used]}, but may be {_WORDING[rival]} "
                f"(--answer-format {rival}).",
            )
            for rival in rivals
            if found.get(rival, found[used]) != found[used]
        ]
        return found[used], flags[:1]
