"""Questions that count (i), (ii), (iii) under a task's number, given numbers that papers and keys are compared by."""

import re
from collections.abc import Sequence
from dataclasses import replace

from estdata.documents.model import Line, Word
from estdata.documents.roman import ROMAN_VALUES

MIN_QUESTIONS = 4
MAX_STEM_LINES = 5
_ROMAN = re.compile(r"\(?([ivx]{1,5})[.)]")
_FIRST_OPTION = re.compile(r"(?:[☐□○] )?\(?[Aa][.)]? ")
_TASK = re.compile(r"(?:[^\W\d]+\.? ?)?(\d{1,2})[.):]? ")


def with_roman_parts_numbered(lines: list[Line]) -> list[Line]:
    """`(iii)` under task 1 becomes `1.3`, where most such entries have lettered options of their own."""
    values = {at: value for at, line in enumerate(lines) if line.text[0] in "(ivx" and (value := _value(line.words[0]))}
    asked = [at for at, value in values.items() if value > 1 and _has_options(lines, at, values)]
    if len({values[at] for at in asked}) < MIN_QUESTIONS - 1 or len(asked) < len(values) / 4:
        return lines
    numbered, task, count = list(lines), "", 0
    for at, line in enumerate(lines):
        if values.get(at) == count + 1:
            count += 1
            numbered[at] = line.part([replace(line.words[0], text=f"{task}.{count}".lstrip(".")), *line.words[1:]])
        elif (heading := _TASK.match(line.text)) and line.indent < line.size:
            task, count = heading[1], 0
    return numbered


def romans_as_digits(rows: Sequence[Line]) -> list[Line]:
    """The same for a key, which may have them anywhere in a row."""
    numbered, task = [], ""
    for row in rows:
        task = heading[1] if (heading := _TASK.match(f"{row.text} ")) else task
        words = (replace(w, text=f"{task}.{value}".lstrip(".")) if (value := _value(w)) else w for w in row.words)
        numbered.append(row.part(list(words)))
    return numbered


def _value(word: Word) -> int | None:
    roman = _ROMAN.fullmatch(word.text)
    return ROMAN_VALUES.get(roman[1].upper()) if roman else None


def _has_options(lines: Sequence[Line], at: int, romans: dict[int, int]) -> bool:
    """Whether options begin before the next entry. The last of a stem's statements has them too, but no next."""
    following = next((other for other in range(at + 1, at + 3 * MAX_STEM_LINES) if other in romans), None)
    if following is None or romans[following] != romans[at] + 1:
        return False
    return any(_FIRST_OPTION.match(line.text) for line in lines[at + 1 : min(following, at + MAX_STEM_LINES)])
