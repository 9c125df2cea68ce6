"""Ruled tables of statements, read cell by cell: one column has the statements, and the others are for the answer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from estdata.documents.cells import Cell, Row, table_rows
from estdata.documents.labels import label_of
from estdata.exams.draft import Option
from estdata.exams.markers import label_is_box
from estdata.exams.tasks.task import Entry, Task, TaskReading, numbered
from estdata.exams.tasks.verdicts import are_verdicts, choices_in, is_mark, is_tick, named_verdicts

MAX_HEADING_WORDS = 6
MAX_COLUMNS = 8
MIN_ROOM_TO_WRITE = 90


def read_ruled_statements(task: Task) -> TaskReading | None:
    lines = task.layout.lines[task.span.start : task.span.stop]
    has_options = task.is_lettered and not task.is_one_list
    short = (line for line in lines if len(line.words) < 8 and not label_of(line.words[0].text))
    if has_options and not any(task.layout.language.means(w.text, "false") for line in short for w in line.words[-3:]):
        return None
    for ruled, own in groupby(table_rows(lines), key=lambda row: row.ruled):
        rows = list(own)
        if task.runs and lines.index(rows[0].lines[0]) + task.span.start > task.runs[0].start:
            break
        if ruled and len(rows) > 1 and (reading := _Table(task, rows).read(needs_verdicts=has_options)):
            return reading
    return None


@dataclass
class _Table:
    task: Task
    rows: list[Row]

    def __post_init__(self) -> None:
        ink: Counter[int] = Counter()
        for cell in (cell for row in self.rows for cell in row.cells if self._is_worded(cell)):
            ink[round(cell.x0)] += 20 + len(cell.text)
        x = ink.most_common(1)[0][0] if ink else 0
        self.lane = min((c for row in self.rows for c in row.cells), key=lambda c: (abs(c.x0 - x) > 2, c.x1 - c.x0))

    def _is_worded(self, cell: Cell) -> bool:
        is_first = cell.x0 < 0.2 * cell.lines[0].page.width
        is_letter = bool(re.fullmatch("[A-L]" if is_first else "[A-E]", cell.text))
        return not all(map(is_mark, cell.words)) and not _is_label(cell) and not is_letter

    def _outer(self, row: Row) -> list[Cell]:
        """The cells with words that are not in the statements' column."""
        return [cell for cell in row.cells if not self.lane.lies_under(cell) and self._is_worded(cell)]

    def _outer_text(self, row: Row) -> list[str]:
        return [cell.text for cell in self._outer(row)]

    def read(self, needs_verdicts: bool) -> TaskReading | None:
        rows, last = self.rows, self._outer_text(self.rows[-1])
        head = list(takewhile(lambda row: self._outer_text(row) != last, rows))
        if last and len(head) < 2 and len(rows) - len(head) > 1 and not needs_verdicts:
            return self._with_own_choices(head, rows[len(head) :])
        head = list(takewhile(self._is_heading, rows[:3]))
        repeated = {row.text for row in head}
        body = list(
            takewhile(lambda row: not self._outer(row), (r for r in rows[len(head) :] if r.text not in repeated))
        )
        return self._under_headings(head, body, needs_verdicts) if head and body else None

    def _is_heading(self, row: Row) -> bool:
        letters = [cell.text for cell in row.cells if cell.x0 > self.lane.x0 + 2]
        is_lettered = len(letters) > 1 and all(len(text) == 1 and text.isalpha() for text in letters)
        is_statement = (
            _is_label(row.cells[0]) or numbered(row.lines[0])[0] or (is_lettered and len(row.cells[0].words) > 3)
        )
        return (is_lettered or bool(self._outer(row))) and not is_statement

    def _with_own_choices(self, head: list[Row], body: list[Row]) -> TaskReading | None:
        """Each row prints the choices again."""
        found = []
        for row in body:
            cells = [cell for cell in row.cells if not self.lane.lies_under(cell) and not _is_label(cell)]
            found.append(choices_in([cell.lines for cell in cells], self.task.layout))
        texts = {tuple(option.text for option in options) for options in found}
        has_boxes = any(label_is_box(word.text) for row in body for cell in row.cells for word in cell.words)
        if len(texts) > 1 or len(found[0]) < 2 or not (has_boxes or are_verdicts(found[0], self.task.layout)):
            return None
        return self._reading(head, body, found, sure=True)

    def _under_headings(self, head: list[Row], body: list[Row], needs_verdicts: bool) -> TaskReading | None:
        layout = self.task.layout
        cells = [c for row in head for c in row.cells if not self.lane.lies_under(c)]
        lowest = [c for at, c in enumerate(cells) if not any(below.lies_under(c) for below in cells[at + 1 :])]
        labels = [cell for row in body for cell in row.cells if _is_label(cell)]
        columns = [c for c in lowest if not any(label.lies_under(c) for label in labels)]
        columns = sorted((c for c in columns if not layout.language.means(c.text, "points", "number")), key=_left)
        options = [Option(_letter_over(c, cells), layout.one_line(c.lines)) for c in columns]
        if verdicts := are_verdicts(options, layout):
            # A far wider column is for giving a reason or a correction.
            widest = 1.6 * max(c.x1 - c.x0 for c, o in zip(columns, options, strict=True) if _is_verdict(o, self.task))
            kept = [at for at, c in enumerate(columns) if _is_option(options[at], self.task, _is_narrow(c, widest))]
            columns, options = [columns[at] for at in kept], [options[at] for at in kept]
        elif len(columns) == 1:
            options = choices_in([columns[0].lines], layout)
            options = options if are_verdicts(options, layout) else []
            if not options or len(options[0].text) == 1:
                options = named_verdicts(layout.text(self.task.lines_before(self._index(head[0]))), layout) or options
            verdicts, columns = True, []
        boxed = any(label_is_box(word.text) for row in body for cell in row.cells for word in cell.words)
        too_long = any(len(option.text.split()) > MAX_HEADING_WORDS for option in options)
        if not 2 <= len(options) <= MAX_COLUMNS or too_long or (not verdicts and (needs_verdicts or len(body) < 2)):
            return None
        choices = []
        for row in body:
            ticks = [cell for cell in row.cells if any(map(is_tick, cell.words)) and not self._is_worded(cell)]
            ticked = [at for at, column in enumerate(columns) if any(tick.lies_under(column) for tick in ticks)]
            choices.append([Option(o.label, o.text, ticked=at in ticked) for at, o in enumerate(options)])
        return self._reading(head, body, choices, sure=verdicts or boxed)

    def _index(self, row: Row, at: int = 0) -> int:
        return self.task.layout.lines.index(row.lines[at], self.task.span.start)

    def _reading(self, head: list[Row], body: list[Row], choices: list[list[Option]], sure: bool) -> TaskReading | None:
        entries: list[tuple[Entry, list[Option]]] = []
        for row, options in zip(body, choices, strict=True):
            lines = [line for cell in row.cells if cell.lies_under(self.lane) for line in cell.lines]
            number = next((cell.text.strip("(.)") for cell in row.cells if _is_label(cell)), None)
            if not number and row.cells[0].x1 < self.lane.x0 + 3 and re.fullmatch("[A-L]", row.cells[0].text):
                number = row.cells[0].text
            if lines and not number and (own := numbered(lines[0]))[0] and self._counts_in_cells(body):
                number, lines = own[0], [line for line in (own[1], *lines[1:]) if line]
            if not any(map(str.isalnum, "".join(line.text for line in lines))):
                continue
            if (
                entries
                and not number
                and row.lines[0].page is not entries[-1][0].whole[-1].page
                and (entries[-1][0].number or lines[0].text[0].islower() > entries[-1][0].lines[0].text[0].islower())
            ):
                entries[-1][0].lines += lines
                entries[-1][0].whole += row.lines
            else:
                entries.append((Entry(number, lines, list(row.lines)), options))
        if len(entries) > 2 and not entries[0][0].number and all(entry.number for entry, _ in entries[1:]):
            del entries[0]  # the column's own heading, or an example
        if not entries:
            return None
        start, end = self._index((head or body)[0]), max(self._index(row, -1) for row in body) + 1
        questions = [(e, self.task.layout.one_line(e.lines), options) for e, options in entries]
        drafts = self.task.drafts(start, questions)
        for draft in drafts:
            draft.shared = [*draft.shared, *(line for row in head for line in row.lines)]
            # An empty table might as well be for writing in; only the key can tell.
            draft.tentative = not sure
        return TaskReading(drafts, start, end)

    def _counts_in_cells(self, body: list[Row]) -> bool:
        """A lone `1918. aastal` or `K. Päts` at a statement's start is no number of it."""
        starts = [cell.lines[0] for row in body for cell in row.cells if cell.lies_under(self.lane)]
        return 2 * sum(bool(numbered(line)[0]) for line in starts) > len(starts)


def _left(cell: Cell) -> float:
    return cell.x0


def _is_label(cell: Cell) -> bool:
    return bool(re.fullmatch(r"\(?(?:\d{1,2}(?:\.\d{1,2})?[.)]?|[^\W\d][.)])", cell.text))


def _letter_over(heading: Cell, cells: Sequence[Cell]) -> str:
    letters = (c.text for c in cells if c is not heading and heading.lies_under(c) and re.fullmatch("[A-H]", c.text))
    return next(letters, "")


def _is_narrow(column: Cell, widest: float) -> bool:
    """A long heading widens its column, which still has no room to write in."""
    heading = max(line.x1 - line.x0 for line in column.lines) + 2 * column.lines[0].size
    return column.x1 - column.x0 < max(widest, MIN_ROOM_TO_WRITE, min(heading, 2 * widest))


def _is_verdict(option: Option, task: Task) -> bool:
    return task.layout.language.means(re.sub(r" \(.*", "", option.text), "true", "false")


def _is_option(option: Option, task: Task, is_narrow: bool) -> bool:
    language = task.layout.language
    if _is_verdict(option, task) or language.mentions(option.text, "unknown"):
        return True
    return is_narrow and not language.mentions(option.text, "reason", "points")
