"""What a key says about each number, whatever its shape: a list, a table, or numbers in a row over their answers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from estdata.documents.drawings import CROSSES
from estdata.documents.labels import fold_letters
from estdata.documents.model import Line, Word, enclosing
from estdata.exams.keys.across import MAX_ANSWER_ROWS, AnswerRow, answer_rows, numbers_across
from estdata.exams.keys.headings import Heading, version_headings
from estdata.exams.keys.restated import Statements
from estdata.exams.keys.starts import Starts
from estdata.exams.keys.table_header import (
    NUMBER_ROLES,
    TableHeader,
    header_cells,
    heads_crosses,
    is_cross,
    names_columns,
)
from estdata.exams.keys.task_rows import list_runs_down, task_headings
from estdata.exams.keys.tokens import (
    DASHES,
    LETTER,
    counting_columns,
    distance,
    is_letter,
    number_of,
    role_of,
    tokenised,
    without_points,
)
from estdata.exams.keys.variants import Variant, mend_variant_words, plain_name, variants_in
from estdata.exams.marks import styled_letters
from estdata.items import Region
from estdata.languages import Cue, Language

SURE = 60
_GROUPED = re.compile(r"([^\d:]+?)(?::| [-–]) \d+\.?(?:, \d+\.?)*")
_ONLY_LETTERS = re.compile(r"[A-ZÕ](?:,? ?[A-ZÕ]){0,7}\.?")


@dataclass(eq=False)
class Entry:
    """`fields` are the cells after the number. `doubt` is set where the reading of them is unsure."""

    number: str
    fields: list[str]
    task: str | None = None
    variant: Variant | None = None
    doubt: str | None = None
    row: Line | None = None
    place: tuple[float, ...] = ()
    cells: list[Line] = field(default_factory=list)
    label: Word | None = None
    by_text: bool = False
    in_answer_column: bool = False

    @property
    def name(self) -> str:
        return f"{self.number} of task {self.task}" if self.task and "." not in self.number else self.number

    def region(self) -> Region | None:
        """Where the key prints it, if the key has pages."""
        if not self.row or not self.label or not self.row.page.width:
            return None
        return self.row.page.region(enclosing(line.box for line in [Line([self.label]), *self.cells]))


def read_entries(
    rows: Sequence[Line], language: Language, wanted: Sequence[Variant] = (), statements: Statements | None = None
) -> list[Entry]:
    mend_variant_words(rows, language)
    rows = [tokenised(without_points(row, language)) for row in _solutions_as_numbers(rows, language)]
    return _Reader(rows, language, wanted, statements or Statements()).read()


def _solutions_as_numbers(rows: Sequence[Line], language: Language) -> list[Line]:
    """Where `Solution 1`, `Solution 2` count up, they head the answers and are none themselves."""
    titles = [
        row
        for row in rows
        if len(row.words) == 2 and row.words[1].text.rstrip(".:").isdecimal() and row.words[0].text.isalpha()
        if language.means(row.words[0].text, "answer")
    ]
    values = [int(row.words[1].text.rstrip(".:")) for row in titles]
    own = set(titles) if len(values) > 2 and all(a < b for a, b in pairwise(values)) else set()
    return [row.part(row.words[1:]) if row in own else row for row in rows]


def _are_alike(a: Word, b: Word) -> bool:
    return re.sub(r"\d+", "0", a.text) == re.sub(r"\d+", "0", b.text) != "0"


def _numeric_answers(rows: list[AnswerRow]) -> list[AnswerRow]:
    """Of two rows of numbers the second is the points, unless they are named alike, as versions are."""
    kinds = {re.sub(r"\b\w{1,3}\b", "", row.label.text) if row.label else None for row in rows}
    return rows if len(rows) > 2 or (len(kinds) == 1 and None not in kinds) else rows[:1]


class _Reader:
    """Goes down the rows, keeping the table's header, the task and the version that are in force."""

    def __init__(self, rows: list[Line], language: Language, wanted: Sequence[Variant], statements: Statements) -> None:
        self.rows, self.language, self.statements = rows, language, statements
        self.headings = version_headings(rows, language, wanted)
        self.counting = counting_columns(rows)
        self.header = TableHeader(language)
        self.starts = Starts(language, self.counting, self.header.role_above)
        self.entries: list[Entry] = []
        self.last_in_margin: tuple[Word, str] | None = None
        self.tasks: list[tuple[Word, str]] = []
        self.task_in_margin: tuple[Word, str] | None = None
        self.versions: list[Heading] = []
        self.under_several: dict[Entry, list[Heading]] = {}

    def read(self) -> list[Entry]:
        at = 0
        while at < len(self.rows):
            at += (
                self._read_crosses(at)
                or self._read_across(at)
                or self._read_solution(at)
                or self._read_each_version(at)
                or self._read_answer_cell(at)
                or self._read_row(at)
            )
        entries = [entry for entry in self.entries if entry not in self.under_several] + self._by_version()
        headed = [(entry.task, entry.number) for entry in entries if entry.in_answer_column]
        for entry in entries if len(headed) > 1.3 * len(set(headed)) else ():
            entry.in_answer_column = False  # there are several such columns, one under another
        return sorted(entries, key=lambda entry: entry.place)

    def _take_versions(self, row: Line) -> list[Word]:
        """The row without the versions that it names, which are then the ones in force."""
        if row not in self.headings:
            return self._without_version_letters(row) if len(self.versions) > 1 else row.words
        self.versions = self.headings[row]
        if task_headings(self.versions[0].cell.words, self.language):
            self.tasks = []  # each booklet is one part of the exam
        cells = [heading.cell for heading in self.versions if abs(heading.cell.base - row.base) < row.size]
        return [word for word in row.words if not any(cell.x0 <= word.middle <= cell.x1 for cell in cells)]

    def _without_version_letters(self, row: Line) -> list[Word]:
        """Each column may repeat its version's letter before the number: `K 01 - C`."""
        cells, names = row.cells(), [heading.variant.name for heading in self.versions]
        repeats = [plain_name(cell.words[0].text) for cell in cells] == names
        repeats = repeats and all(len(cell.words) > 2 and is_letter(cell.words[0]) for cell in cells)
        return [word for cell in cells for word in cell.words[1:]] if repeats else row.words

    def _read_crosses(self, at: int) -> int:
        """A grid with a column for each question and a row for each option."""
        numbers = numbers_across(self.rows[at], bool(self.tasks))
        below = self.rows[at + 1 : at + 1 + MAX_ANSWER_ROWS] if numbers else []
        rows = list(takewhile(lambda row: not number_of(row.words[0].text) and is_cross(row.words[-1].text), below))
        crosses = [(row, word) for row in rows for word in row.words[1:] if is_cross(word.text)]
        if len(rows) < 2 or len(crosses) != len(numbers):
            return 0
        for row, cross in crosses:
            number = min(numbers, key=lambda number: distance(number, cross))
            self._add(number, [row.part([cross])], row, (at, 0, number.x0)).fields = [row.cells(0.9)[0].text]
        return 1 + len(rows)

    def _read_across(self, at: int) -> int:
        row = self.rows[at]
        numbers = numbers_across(row, bool(self.tasks)) if row not in self.headings else []
        below = answer_rows(numbers, row, self.rows[at + 1 :]) if numbers else []
        if not below or (len(numbers) < 4 and numbers[0] in self.counting and below[0].is_numeric):
            return 0
        roles = [own.label and role_of(own.label, self.language) for own in below]
        answers = [own for own, role in zip(below, roles, strict=True) if role == "answer"]
        others = [own for own, role in zip(below, roles, strict=True) if role != "points"]
        answers = answers or [own for own in others if not own.is_numeric] or _numeric_answers(others)
        self.header.cells = []
        for order, own in enumerate(answers):
            self._take_versions(own.row)
            if own.label and own.row not in self.headings and len(answers) > 1:
                self.versions = [Heading(own.label, self._version_in(own.label))]
            for number, cell in zip(numbers, own.cells, strict=True):
                self._add(number, [own.row.part(cell)] if cell else [], own.row, (at, order, number.x0))
        return 1 + len(below)

    def _read_solution(self, at: int) -> int:
        """Under a task's marking rules, the word `Solution` may head a line with nothing but the letters."""
        if len(self.tasks) != 1 or at + 1 == len(self.rows) or not self.language.means(self.rows[at].text, "answer"):
            return 0
        row, task = self.rows[at + 1], self.tasks[0][1]
        own = [entry for entry in self.entries if entry.task == task and entry.variant == self._variant()]
        answered = any(LETTER.fullmatch(text) for entry in own for text in entry.fields)
        if answered or not _ONLY_LETTERS.fullmatch(row.text) or len(self.versions) > 1:
            return 0
        own += [e for e in self.entries if (e.task, e.number, e.variant) == (None, task, self._variant())]
        self.entries = [entry for entry in self.entries if entry not in own]
        label = replace(row.words[0], text=task)
        self.entries.append(Entry(task, [row.text], None, self._variant(), None, row, (at, 0, at), [row], label))
        return 2

    def _read_each_version(self, at: int) -> int:
        """Under a task or number, one line may answer each version, `Form A: C   Form B: D`, or head their letters."""
        row, headings = self.rows[at], self.headings.get(self.rows[at], [])
        last = self.entries[-1] if self.entries and self.entries[-1].row is self.rows[at - 1] else None
        is_bare = bool(headings) and headings[0].cell.x0 <= row.x0
        task = last.number if last and is_bare and not self.tasks else self.tasks[0][1] if self.tasks else None
        if task is None or len(headings) < 2 or len(self.tasks) > 1:
            return 0
        links = ":–" if is_bare else ":"
        answers = [word for before, word in pairwise(row.words) if before.text[-1] in links and is_letter(word)]
        below = self.rows[at + 1] if self.tasks and not answers and at + 1 < len(self.rows) else None
        if below and all(re.fullmatch("[A-FP]{1,4}", word.text) for word in below.words):
            row, answers = below, below.words
        if len(answers) != len(headings):
            return 0
        self.entries = [e for e in self.entries if task != (e.task or e.number) or e.row in self.headings]
        for heading, word in zip(headings, answers, strict=True):
            label, cells = replace(row.words[0], text=task), [row.part([word])]
            self.entries.append(Entry(task, [word.text], None, heading.variant, None, row, (at, 0, at), cells, label))
        return 1 + (row is below)

    def _read_answer_cell(self, at: int) -> int:
        """Under a task's heading, a table of its marking rules may have the letter in its column for the answer."""
        row, entry = self.rows[at], self.entries[-1] if self.entries else None
        if len(self.tasks) != 1 or not entry or entry.fields or entry.number != self.tasks[0][1] or entry.task:
            return 0
        *others, last = row.cells(0.9)
        if not others or len(others[0].words) < 3 or len(self.versions) > 1 or not LETTER.fullmatch(last.text):
            return 0
        if self.header.role_above(last) != "answer":
            return 0
        entry.fields, entry.cells, entry.row = [last.text], [last], row
        return 1

    def _role_above(self, cell: Line | Word) -> Cue | None:
        """The versions' names may have a row of their own, under a heading that spans them."""
        is_a_versions = len(self.versions) > 1 and any(distance(own.cell, cell) < 1 for own in self.versions)
        role = self.header.role_above(cell)
        return None if role == "points" and is_a_versions else role

    def _version_in(self, cell: Line) -> Variant:
        named = next(variants_in(cell.text, self.language), None)
        return named[0] if named else Variant("", plain_name(cell.text))

    def _variant(self) -> Variant | None:
        return self.versions[0].variant if self.versions else None

    def _read_row(self, at: int) -> int:
        row = self.rows[at]
        words, cells = self._take_versions(row), header_cells(row, self.language)
        if self._is_header(words, cells) or heads_crosses(row, self.rows[at + 1 : at + 5]):
            self.header.take(row)
            return 1
        if len(words) > 3 and all(word.text.isdecimal() for word in words) and numbers_across(row, False) == words:
            return 1  # its answers were not found, and its own numbers are none
        is_title = (
            row in self.headings and len(words) > 2 and all(len(w.text) > 3 and w.text.isalpha() for w in words[:2])
        )
        if (
            is_title and not any(map(is_letter, words[-1:])) and not task_headings(words, self.language)
        ) or self._read_grouped(row, at):
            return 1
        if len(self.versions) < 2 and (restated := self.statements.find(row, [name for _, name in self.tasks])):
            draft, answer = restated
            label = replace(row.words[0], text=draft.number or "")
            self._add(label, row.part(answer).cells(0.9) if answer else [], row, (at, 0, at)).task = draft.task
            return 1
        is_one_each = 3 < len(words) == len(self.versions) + 1 and all(number_of(word.text) for word in words)
        words = words if is_one_each else self._take_task(words, at)
        starts = [0] if is_one_each else self.starts.find(words, bool(self.tasks or self.task_in_margin))
        starts = [start for start in starts if start == starts[0] or not self._is_aside(words, start)]
        for start, end in pairwise([*starts, len(words)]):
            label, fields = words[start], words[start + 1 : end]
            if len(starts) == 1:
                fields = [word for word in words[:start] if self.header.role_above(word) == "answer"] or fields
            fields = [word for word in fields if self._role_above(word) != "points"] if self.header.walls else fields
            while len(fields) > 1 and fields[0].text in DASHES:
                fields = fields[1:]
            entry = self._add(
                label,
                row.part(fields).cells(0.9) if fields else [],
                row,
                (*self.counting.get(label, (at, label.x0)), at),
            )
            for cell in (cell for cell in cells if self.header.role_above(cell) == "variant"):
                entry.variant = self._version_in(cell)
        if not starts and words and self.entries:
            self._answer_on_its_own_line(row.part(words), self.rows[at - 1])
        return 1

    def _is_aside(self, words: list[Word], at: int) -> bool:
        is_next_lane = words[at] in self.counting and at == 2 and is_letter(words[1])
        return not is_next_lane and self.header.is_aside(words[at])

    def _read_grouped(self, row: Line, at: int) -> bool:
        """`True: 1, 3, 5` gives one answer and then the questions that have it."""
        listed = _GROUPED.fullmatch(row.text) if len(self.tasks) == 1 and len(self.versions) < 2 else None
        if not listed or not self.statements.names_an_option(listed[1], self.tasks[0][1], self.language):
            return False
        for word in (word for word in row.words if number_of(word.text)):
            self._add(word, [row], row, (at, word.x0, at)).fields = [listed[1]]
        return True

    def _is_header(self, words: list[Word], cells: list[Line]) -> bool:
        if len(cells) < 2 or any(number_of(word.text) for word in words):
            return False
        return bool(self.tasks and self.statements.are_headings(cells)) or names_columns(cells, self.language)

    def _take_task(self, words: list[Word], at: int) -> list[Word]:
        """Note the task that the row names, and return the words that may hold entries."""
        if named := task_headings(words, self.language):
            self.tasks = [(word, number_of(name.text) or name.text.strip(".:")) for word, name in named]
            self.task_in_margin = self.last_in_margin = None
            after = words[min(map(words.index, named[0])) :]
            rest = [word for word in after if not any(word in pair for pair in named)]
            rest = rest[bool(rest and rest[0] is words[1] and self.language.means(rest[0].text, "number")) :]
            rest = [] if re.fullmatch(r"\(0[–-] ?\d+\)", " ".join(word.text for word in rest)) else rest
            if len(named) > 1 or self.starts.opens_list(rest):
                return rest
            # The task may be a single question, answered on this line or the next.
            points = rf"\(?\d+\s?{self.language.pattern('points')}\.?\)?"
            answered = re.sub(points, "", " ".join(word.text for word in rest)).strip()
            cells = self.rows[at].part(rest).cells(0.9) if answered else []
            self._add(named[0][1], cells, self.rows[at], (at, 0, at)).task = None
            return []
        number = number_of(words[0].text) if words else None
        numbered = len(words) > 2 and self.header.role_above(words[1]) in ("number", "question")
        if self.last_in_margin and words and self.header.lists_in_cell(words, self.last_in_margin[0]):
            self.task_in_margin = self.last_in_margin
            return words
        if number and self.header.role_above(words[0]) in NUMBER_ROLES and not self.tasks:
            self.last_in_margin = words[0], number
        if number and len(words) > 2 and number_of(words[1].text) == f"{number}.1":
            return words[1:]
        next_row = self.rows[at + 1] if at + 1 < len(self.rows) else None
        has_list = number and (self.starts.opens_list(words[1:], True) or list_runs_down(words, next_row))
        # `2. (A) 12. (B)` is a row of a table in columns.
        has_list = has_list and not (len(words) > 3 and words[2] in self.counting and _are_alike(words[0], words[2]))
        if number and ((self.header.role_above(words[0]) == "task" and numbered) or has_list):
            self.task_in_margin = words[0], number
            return words[1:]
        if number and self.task_in_margin and words[0].x0 < self.task_in_margin[0].x1:
            self.task_in_margin = None
        return words

    def _add(self, label: Word, cells: list[Line], row: Line, place: tuple[float, ...]) -> Entry:
        tasks = [name for word, name in self.tasks if word.x0 - 4 * label.size < label.x0] or [
            name for _, name in self.tasks[:1]
        ]
        task = self.task_in_margin[1] if self.task_in_margin else tasks[-1] if tasks else None
        cells = [cell for cell in cells if self._role_above(cell) not in ("points", "variant")]
        if len(self.versions) < 2:
            cells = [cell for cell in cells if self.header.role_above(cell) == "answer"] or cells
        number = number_of(label.text) or fold_letters(label.text.strip("().-–:"))
        fields = [self.header.field(cell, is_grid=len(self.versions) < 2) for cell in cells]
        entry = Entry(number, fields, task, row=row, place=place, cells=cells, label=label)
        entry.in_answer_column = len(cells) == 1 and self.header.is_the_answer(cells[0])
        words = [word for cell in cells for word in cell.words]
        letters = [word for word in words if is_letter(word)] if len(words) != len(self.versions) else []
        if (styled := styled_letters(letters, row.page)) is not None:
            entry.fields, entry.cells = ([", ".join(styled)], [row.part(words)]) if styled else ([], [])
        if any(word.doubt or (word.confidence is not None and word.confidence < SURE) for word in words):
            entry.doubt = "The key's entry was hard to read."
        elif "*" in label.text:
            entry.doubt = "The key has a footnote on this answer."
        if len(self.versions) > 1:
            self.under_several[entry] = self.versions
        elif self.versions:
            entry.variant = self.versions[0].variant
        self.entries.append(entry)
        return entry

    def _answer_on_its_own_line(self, row: Line, above: Line) -> None:
        entry, is_past_prose = self.entries[-1], len(above.words) >= 12
        stated = re.search(
            rf"(?:^|(?<=\. )){self.language.pattern('answer')}(?: \w{{2,3}})?\s*[:=–-]?\s*(\S.*)", row.text
        )
        stated = stated or re.search(rf"{self.language.pattern('answer')}:? \(?([A-E])\)?\.?\)?$", row.text)
        has_letter = bool(entry.fields) and bool(LETTER.fullmatch(entry.fields[0]))
        stood_alone = not entry.fields and entry.row is not None and entry.row.x1 - entry.row.x0 < 14 * row.size
        if stated and not has_letter and (":" in row.text or LETTER.fullmatch(stated[1])):
            entry.fields, entry.cells = [stated[1]], [row]
        elif not entry.fields and self.header.cells and row.text in CROSSES:
            entry.fields, entry.cells = [self.header.field(row)], [row]
        elif stood_alone and len(row.words) < 12 and entry.row and entry.row.page is row.page and not is_past_prose:
            entry.fields, entry.cells = [row.text], [row]

    def _by_version(self) -> list[Entry]:
        """Under several versions' headings, the answers to one number belong to them from left to right."""
        groups: dict[tuple[tuple[Heading, ...], str | None, str], list[Entry]] = defaultdict(list)
        for entry, above in self.under_several.items():
            for text, cell in zip(entry.fields, entry.cells, strict=True):
                groups[tuple(above), entry.task, entry.number].append(replace(entry, fields=[text], cells=[cell]))
        for (headings, _, _), entries in groups.items():
            entries.sort(key=lambda entry: entry.cells[0].x0)
            if len(entries) > len(headings):
                # The table has other columns too.
                under = [e for e in entries if any(distance(h.cell, e.cells[0]) < 1 for h in headings)]
                entries[:] = under if len(under) == len(headings) else entries
            for at, entry in enumerate(entries):
                cell, complete = entry.cells[0], len(entries) == len(headings)
                heading = headings[at] if complete else min(headings, key=lambda other: distance(other.cell, cell))
                entry.variant = heading.variant
                if not complete and distance(heading.cell, cell) > cell.size:
                    entry.doubt = "It is not clear which version this entry of the key is for."
        found = [entry for entries in groups.values() for entry in entries]
        # A version whose answers were not read must still be on offer, or another's would pass for the only ones.
        unread = {heading.variant: None for above in self.under_several.values() for heading in above}
        return found + [Entry("0", ["0"], variant=own) for own in unread if all(e.variant != own for e in found)]
