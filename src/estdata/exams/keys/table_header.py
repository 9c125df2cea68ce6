"""The header of a key's table: which row is one, and what it says of the cells under it."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import groupby

from estdata.documents.cells import walls_of
from estdata.documents.drawings import CROSSES
from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Line, Word
from estdata.exams.keys.tokens import distance, number_of, role_of
from estdata.exams.keys.variants import variants_in
from estdata.languages import Cue, Language

NUMBER_ROLES = ("task", "number", "question")


def is_cross(text: str) -> bool:
    return text in CROSSES or text == "•" or label_of(text) == ("tick", "x", "")


def header_cells(row: Line, language: Language) -> list[Line]:
    """Narrow columns, such as those for true and false, may stand as close as words do."""
    *cells, last = row.cells(0.9)
    may_be_tight = len(row.words) < 6 and language.means(row.words[-1].text, "false")
    may_be_tight = may_be_tight or (len(row.words[-1].text) > 2 and language.means(row.words[-1].text, "answer"))
    if may_be_tight and (walls := walls_of(row)):
        lanes = groupby(row.words, key=lambda word: bisect(walls, word.middle))
        *cells, last = (cell for _, words in lanes for cell in row.part(list(words)).cells(0.9))
    if len(row.words) > 3 and "".join(word.text for word in row.words[1:]) in "ABCDEF":
        return [row.part([word]) for word in row.words]
    is_pair = (
        len(last.words) == 2
        and language.means(last.words[0].text, "true")
        and language.means(last.words[1].text, "false")
    )
    return [*cells, *(last.part([word]) for word in last.words)] if is_pair and cells else [*cells, last]


def names_columns(cells: list[Line], language: Language) -> bool:
    """Whether the cells name roles, option letters or verdicts."""
    letters = [cell.text for cell in cells if len(cell.text) == 1]
    verdicts = sum(language.means(cell.text, "true", "false") for cell in cells)
    roles = [role_of(cell, language) for cell in cells]
    is_stated_answer = len(cells) == 2 and roles[0] == "answer" and roles[1] is None
    names = fold_letters("".join(letters))
    is_grid = bool(re.fullmatch(r"(AB(?:C(?:DE?)?)?)\1*", names))
    return (
        (len(names) < 9 or is_grid)
        and not is_stated_answer
        and (any(roles) or is_grid or letters[:2] == ["A", "B"] or verdicts > 1)
    )


def heads_crosses(row: Line, below: Sequence[Line]) -> bool:
    """Whether the row numbers the options of a grid in which each question has a cross."""
    if [word.text for word in row.words if word.text.isdecimal()][:2] != ["1", "2"]:
        return False
    crossed = sum(
        all(map(number_of, texts[::2])) and len(texts) > 1 and all(map(is_cross, texts[1::2]))
        for texts in ([word.text for word in own.words if len(word.text) < 5] for own in below)
    )
    return crossed >= max(2, len(below) - 1)


class TableHeader:
    """The header in force. It has no cells outside a table."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.cells: list[Line] = []
        self.walls: list[float] = []
        self._right_one: Line | None = None
        self._answer_columns = 0

    def take(self, row: Line) -> None:
        self.cells, self.walls = header_cells(row, self.language), walls_of(row)
        # With no column for what is false beside it, a column headed `Right` holds the answers.
        verdicts = [cell for cell in self.cells if self.language.means(cell.text, "true", "false", "answer")]
        is_lone = len(verdicts) == 1 and len(verdicts[0].text) > 3 and self.language.means(verdicts[0].text, "true")
        self._right_one = verdicts[0] if is_lone else None
        self._answer_columns = sum(self.role_above(cell) == "answer" for cell in self.cells)

    def role_above(self, word: Word | Line) -> Cue | None:
        if not self.cells:
            return None
        lane = bisect(self.walls, (word.x0 + word.x1) / 2)
        above = [cell for cell in self.cells if bisect(self.walls, (cell.x0 + cell.x1) / 2) == lane]
        if not above and self.walls and word.x1 < self.walls[lane % len(self.walls)] < self.cells[0].x0:
            return None  # the first column's heading has wrapped into rows of its own
        heading = min(above or self.cells, key=lambda cell: distance(cell, word))
        return "answer" if heading is self._right_one else role_of(heading, self.language)

    def is_the_answer(self, cell: Line) -> bool:
        """Whether it is in the one column that is headed as the answers', so that other letters are none."""
        return self._answer_columns == 1 and self.role_above(cell) == "answer"

    def is_aside(self, word: Word) -> bool:
        """Whether it stands between a table's one column of numbers and its one of answers, in a column of its own."""
        roles = [role_of(cell, self.language) for cell in self.cells]
        if roles.count("answer") != 1 or sum(role in NUMBER_ROLES for role in roles) > 1:
            return False
        return self.role_above(word) is None and self.cells[0].x1 < word.x0 < self.cells[roles.index("answer")].x0

    def field(self, cell: Line, is_grid: bool = True) -> str:
        """A cross in a grid stands for its column's heading. Under a version's letter it annuls the question."""
        if is_grid and self.cells and is_cross(cell.text) and not self.role_above(cell):
            heading = min(self.cells, key=lambda heading: distance(heading, cell)).text
            return cell.text if any(variants_in(heading, self.language)) else heading
        return " ".join(word.text for word in cell.words)

    def lists_in_cell(self, words: list[Word], number: Word) -> bool:
        """Whether the row goes on with a list in the answer cell of the table's last number."""
        label = label_of(words[0].text)
        in_cell = words[0].x0 > number.x1 and self.role_above(words[0]) in ("answer", None)
        is_ruled = bisect(self.walls, words[0].middle) > bisect(self.walls, number.middle)
        in_cell &= is_ruled or self.role_above(words[0]) == "answer"
        in_cell &= sum(role_of(cell, self.language) in NUMBER_ROLES for cell in self.cells) == 1
        return bool(label and label.wrapper and in_cell and len(words) > 1)
