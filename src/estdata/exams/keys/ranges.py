"""Keys that give letters for a range of numbers at once: `1–5: B A C D A`."""

import re
from collections.abc import Sequence

from estdata.documents.model import Line, Word
from estdata.exams.keys.across import numbers_across

_LETTER = r"(?:[A-OА-Е]|(?<![^\W\d])[a-hа-е](?![^\W\d]))"
_RANGE = re.compile(rf"(\d{{1,3}})\.? ?[-–—~] ?(\d{{1,3}})(?:[.:)]? |：)((?:{_LETTER}[ ,;]*)+)(?= \d|\.?$)")


def ranges_spelt_out(rows: Sequence[Line]) -> list[Line]:
    """Each such row becomes `1. B 2. A ...`, if it has a letter for each number."""
    spelt = [_spelt_out(row, row.text) if _RANGE.match(row.text) else row for row in rows]
    # A row of 1 to 10 above such rows numbers their columns, and no questions.
    heads = {
        above
        for above, row, own in zip(rows, rows[1:], spelt[1:], strict=False)
        if own is not row and numbers_across(above, False)
    }
    return [row for row in spelt if row not in heads]


def strings_spelt_out(rows: Sequence[Line], count: int) -> list[Line]:
    """`Version B: CACBA AAACB` becomes its heading and a list, if it has a letter for each of `count` questions."""
    spelt = []
    for row in rows:
        string = re.fullmatch(r"(.+:) ([A-H]{4,}(?: [A-H]+)*)", row.text)
        if string and len(string[2].replace(" ", "")) == count:
            cut = len(row.words) - len(string[2].split())
            spelt += [row.part(row.words[:cut]), _spelt_out(row.part(row.words[cut:]), f"1-{count} {string[2]}")]
        else:
            spelt.append(row)
    return spelt


def _spelt_out(row: Line, text: str) -> Line:
    texts = []
    for first, last, letters in _RANGE.findall(text):
        numbers, answers = range(int(first), int(last) + 1), re.findall(_LETTER, letters)
        if len(numbers) != len(answers) or len(numbers) < 3:
            return row
        texts += [text for number, answer in zip(numbers, answers, strict=True) for text in (f"{number}.", answer)]
    step, model = (row.x1 - row.x0) / len(texts), row.words[-1]
    places = (row.x0 + at * step for at in range(len(texts)))
    return row.part(
        [
            Word(text, x, x + step, row.base, row.size, confidence=model.confidence)
            for text, x in zip(texts, places, strict=True)
        ]
    )
