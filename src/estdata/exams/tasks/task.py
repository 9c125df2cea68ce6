"""What the readers of tasks share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from estdata.documents.model import Line
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS, Layout
from estdata.exams.markers import Run
from estdata.exams.passages import split_task_lead

_NUMBER = r"\d{1,2}(?:\.\d{1,2})*"
_ENTRY = re.compile(rf"(?:(?:{BLANK_LINE}|[☐□]|\(\))\s*)?(?:\(?({_NUMBER}|[^\W\d_])[.)]+(?!\d)|({_NUMBER})(?= |$))")
_SIGN_OF_A_TASK = re.compile(r"__|\.\.\.\.|……|☐|□|\(1\) ?…|\(1\) ?\.\.|… ?\(1\)|\.\. ?\(1\)")
_NUMBERED_BESIDE = re.compile(r" \(?(?:\d{1,2}|I)[.)] ")
PLAIN_HABIT = 20


@dataclass
class TaskReading:
    """The structure lies on the lines `start` to `end` - 1; its instruction and passage come before."""

    drafts: list[Draft]
    start: int
    end: int


@dataclass
class Entry:
    """One numbered statement, or one row of a table. `lines` are without the number."""

    number: str | None
    lines: list[Line]
    whole: list[Line]


@dataclass
class Task:
    layout: Layout
    title: Line | None
    span: range

    @cached_property
    def runs(self) -> list[Run]:
        return [run for run in self.layout.runs_in(self.span) if run.style.kind != "digit"]

    @cached_property
    def is_lettered(self) -> bool:
        return any(run.style.kind != "tick" for run in self.runs)

    @cached_property
    def is_one_list(self) -> bool:
        """Whether its only markers begin the entries of one list, which may then be questions and no options."""
        return len(self.runs) == 1 and all(numbered(m.line)[0] and not m.first for m in self.runs[0].markers)

    @property
    def is_plain_question(self) -> bool:
        """A quick test that spares most questions the search: the paper's usual options, and no sign of a task."""
        layout, runs = self.layout, self.layout.runs_in(self.span)
        if len(runs) == 1 and runs[0].style.kind == "digit" and self._is_under_a_gapped_sentence(runs[0]):
            return True
        if len(runs) != 1 or layout.styles[runs[0].style] < PLAIN_HABIT or runs[0].style.kind == "tick":
            return False
        run, lines = runs[0], self.lines_before(self.span.stop)
        text, above = " ".join([line.text for line in lines]), layout.lines[run.start - 1]
        if _SIGN_OF_A_TASK.search(text) or layout.language.mentions(text[:200], "match"):
            return False
        has_verdicts = layout.language.means(run.markers[0].line.words[-1].text, "false", "unknown")
        is_headed = above.x1 > above.column.right - 12 * above.size and (
            above.indent > 6 * above.size or len(above.cells(0.9)) > 1
        )
        return not (
            run.markers[0].first or has_verdicts or is_headed or _NUMBERED_BESIDE.search(run.markers[0].line.text)
        )

    def _is_under_a_gapped_sentence(self, run: Run) -> bool:
        """The paper's usual numbered options may fill two gaps each, `cold / wet`, and are then no gaps' own."""
        text = " ".join(line.text for line in self.lines_before(run.start))
        is_usual = self.layout.styles[run.style] >= max(8, 0.8 * len(self.layout.runs))
        return is_usual and 0 < len(re.findall(BLANK_LINE, text)) < len(run.markers)

    def lines_before(self, index: int) -> list[Line]:
        return ([self.title] if self.title else []) + self.layout.lines[self.span.start : index]

    def is_example(self, entry: Entry) -> bool:
        text = entry.lines[0].text if entry.lines else ""
        zero = (entry.number or "").split(".")[-1] in ("0", "00")
        return zero or bool(re.match(rf"{self.layout.language.pattern('example')}\s*[:.]", text))

    def drafts(self, start: int, questions: Sequence[tuple[Entry, str, list[Option]]]) -> list[Draft]:
        """Each question with the task's instruction before it, and the task's passage as its context."""
        above = self.lines_before(start)
        lead = split_task_lead(self.layout, above[:-1] if above and _heads_columns(above[-1]) else above)
        instruction = self.layout.instruction(lead.instruction)
        real = [question for question in questions if not self.is_example(question[0])]
        return [
            Draft(
                entry.number or str(ordinal),
                f"{instruction}\n{text}".strip(),
                [replace(option) for option in options],
                entry.whole,
                context=self.layout.text(lead.passage) or None,
                shared=self.lines_before(start),
            )
            for ordinal, (entry, text, options) in enumerate(real, 1)
        ]


def _heads_columns(line: Line) -> bool:
    cells = line.cells(0.9)
    return len(cells) > 1 and all(len(cell.words) <= 3 and not cell.text.endswith(("?", ")")) for cell in cells)


def has_room(line: Line) -> bool:
    """Whether a line or box for the answer stands on the line."""
    return bool(re.search(rf"{BLANK_LINE}|[☐□]", line.text))


def is_room_to_write(line: Line) -> bool:
    """A long blank line, or one after a word such as `Reason:`."""
    text, headed = re.subn(r"^[^\W\d]+(?: [^\W\d]+)?: (?=[_.…])", "", line.text)
    return (len(text) > 25 or bool(headed)) and bool(ONLY_BLANKS.fullmatch(text))


def is_answer_grid(line: Line) -> bool:
    """A row of numbers or letters, with nothing but room for the answers: `1 2 3`, `Answer: A – __, B – __`."""
    if len(line.words) < 2 or any(len(word.text) > 2 and word.text.isalpha() for word in line.words[2:]):
        return False
    text = re.sub(r"^[^\W\d]{2,}:? (?=\(?\w\b)", "", line.text)
    names = re.findall(r"\d+(?:\.\d+)?|(?<![^\W_])[^\W\d_](?![^\W_])", text)
    counts = len(names) > 1 and all(map(counts_on, names, names[1:]))
    return counts and bool(ONLY_BLANKS.fullmatch(re.sub(r"\d|(?<![^\W_])[^\W_](?![^\W_])|[()–-]", "", text)))


def numbered(line: Line) -> tuple[str | None, Line | None]:
    """A line's number or letter, and the rest of it."""
    match = _ENTRY.match(line.text)
    if not match:
        return None, line
    rest = line.after(match.end())
    if (
        match[2]
        and "." not in match[2]
        and rest
        and rest.x0 - line.words[0].x1 < 0.6 * line.size
        and not line.words[0].style.bold
    ):
        return None, line
    return match[1] or match[2], rest


def counts_on(before: str | None, after: str) -> bool:
    if before is None:
        return True
    (head, _, last), (next_head, _, next_last) = before.rpartition("."), after.rpartition(".")
    if last.isdecimal() and next_last.isdecimal():
        return (head == next_head and int(next_last) == int(last) + 1) or int(last) == 0
    return len(before) == len(after) == 1 and ord(after) == ord(before) + 1


def numbered_entries(layout: Layout, lines: Sequence[Line]) -> list[Entry]:
    """The list that begins on the first line, up to the first line that neither counts on nor continues an entry."""
    entries: list[Entry] = []
    for line in lines:
        number, rest = numbered(line)
        if number and counts_on(entries[-1].number if entries else None, number):
            entries.append(Entry(number, [rest] if rest else [], [line]))
        elif entries and continues_entry(layout, entries[-1], line, number):
            entries[-1].lines.append(line)
            entries[-1].whole.append(line)
        else:
            break
    return entries


def continues_entry(layout: Layout, entry: Entry, line: Line, number: str | None) -> bool:
    above = entry.whole[-1]
    hangs = line.indent > entry.whole[0].indent + 0.5 * line.size
    if (line.bold > above.bold and line.text[0].isupper()) or (number and not hangs):
        return False
    if all(ONLY_BLANKS.fullmatch(own.text) for own in entry.lines):
        return not number
    if above.column is not line.column:
        return line.text[0].islower()
    return layout.prose.close_below(above, line, 1.35) and (hangs or line.text[0].islower() or above.wraps_into(line))
