"""Keys that print a row of numbers over one or more rows of answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from estdata.documents.model import Line, Word
from estdata.exams.keys.tokens import counts_up, distance, is_letter, number_of

MAX_ANSWER_ROWS = 6
MAX_SKIP = 4


@dataclass
class AnswerRow:
    """`cells` has the words under each number. `label` is what stands to their left: a version's name, or a role."""

    row: Line
    label: Line | None
    cells: list[list[Word]]

    @property
    def is_numeric(self) -> bool:
        return all(number_of(word.text) for cell in self.cells for word in cell)


def numbers_across(row: Line, in_task: bool) -> list[Word]:
    """The row's numbers, if they count up to its end. In a task, letters with a dot or bracket count too."""
    first = next((at for at, word in enumerate(row.words) if number_of(word.text)), len(row.words))
    if len(row.words) > 4 and row.words[0].text[-1] == "." and all(word.text.isdecimal() for word in row.words[1:]):
        first = 1  # after the task's own number
    # The last row of a grid may be padded with zeros.
    words = row.words[first : first + 1] + [word for word in row.words[first + 1 :] if word.text != "0"]
    if len(words) > 4 and len(words[-1].text) > 2 and words[-1].text.rstrip(".:").isalpha() and first:
        words.pop()  # a column for the total
    numbers = [number_of(word.text) or "" for word in words]
    if len(words) > 1 and all(numbers) and _count_up(numbers):
        return words
    letters = "".join(word.text.rstrip(".)").upper() for word in row.words)
    return row.words if in_task and len(letters) == len(row.words) > 1 and "ABCDEFGHIJ".startswith(letters) else []


def _count_up(numbers: Sequence[str]) -> bool:
    """A few numbers may be left out: those of the open questions."""
    skips = [(a, b) for a, b in pairwise(numbers) if not (counts_up(a, b) or (b[0].isalpha() and b[1:] == "1"))]
    are_short = all((a + b).isdecimal() and 0 < int(b) - int(a) <= MAX_SKIP for a, b in skips)
    return are_short and 4 * len(skips) <= len(numbers)


def answer_rows(numbers: Sequence[Word], header: Line, below: Sequence[Line]) -> list[AnswerRow]:
    """The rows whose words stand under the numbers. A blank cell stays blank, and shifts nothing."""
    step = min(b.middle - a.middle for a, b in pairwise(numbers))
    has_total = header.words[-1].text[0].isalpha() and header.words[-1] is not numbers[-1]
    rows: list[AnswerRow] = []
    is_past_points = False
    for row in below[:MAX_ANSWER_ROWS]:
        inside = [word for word in row.words if word.middle > numbers[0].middle - step / 2]
        if not inside and not rows and row is below[0] and row.base - header.base < 1.2 * header.size:
            continue  # a label that is centred beside both rows
        is_unvaried = len(inside) > 5 and len({word.text for word in inside}) == 1 and not is_letter(inside[0])
        if not rows and (is_unvaried or (not inside and is_past_points)):
            is_past_points = True
            continue  # the points, and a label that has wrapped
        label = row.part(row.words[: -len(inside)]) if 0 < len(inside) < len(row.words) else None
        inside = [
            word
            for word in inside
            if word.middle < numbers[-1].middle + step / 2 or not (word.text == "0" or has_total)
        ]
        cells: list[list[Word]] = [[] for _ in numbers]
        for part in row.part(inside).cells(0.45) if inside else ():
            whole = sum(part.x0 - 2 < number.middle < part.x1 + 2 for number in numbers) < 2
            for piece in [part] if whole else [part.part([word]) for word in part.words]:
                cells[min(range(len(numbers)), key=lambda at: distance(numbers[at], piece))] += piece.words
        is_prose = len(inside) > 4 * len(numbers) or (rows and label is None and any(len(w.text) > 2 for w in inside))
        is_prose = is_prose or (
            rows and sum(len(w.text) > 5 for w in inside) > 2 and max(len(w.text) for c in rows[0].cells for w in c) < 3
        )
        if (
            row.page is not header.page
            or (label and len(label.words) > 1 and label.text.replace(" ", "").isdecimal())
            or is_prose
            or 2 * sum(map(bool, cells)) < len(numbers)
            or _counts_on(numbers, inside)
        ):
            break
        rows.append(AnswerRow(row, label, cells))
    return rows


def _counts_on(numbers: Sequence[Word], words: Sequence[Word]) -> bool:
    """Whether these words are the next row of numbers."""
    counted = [number_of(word.text) or "" for word in words if word.text != "0"]
    in_turn = bool(counted) and all(counted) and _count_up(counted)
    return in_turn and (len(counted) > 3 or counts_up(number_of(numbers[-1].text) or "", counted[0]))
