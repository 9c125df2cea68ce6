"""Two lists to match: each entry of one is a question, and the other list is its options."""

import re
from collections.abc import Sequence
from itertools import groupby

from estdata.documents.model import Line
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS
from estdata.exams.markers import Run
from estdata.exams.options import read_options, without_blank
from estdata.exams.tasks.rules import ruled_row, top_of_row
from estdata.exams.tasks.task import Entry, Task, TaskReading, numbered, numbered_entries
from estdata.items import BLANK

_HAS_BLANK = re.compile(rf"{BLANK_LINE}|[☐□]")
_LEADING_BLANK = re.compile(rf"^(?:{BLANK_LINE}|[☐□])\s*")


def read_matching(task: Task) -> TaskReading | None:
    if not task.runs:
        return _beside_numbers(task)
    if len(task.runs) != 1 or task.runs[0].style.kind == "tick":
        return None
    run = task.runs[0]
    return _side_by_side(task, run) or _one_above_the_other(task, run)


def _beside_numbers(task: Task) -> TaskReading | None:
    """Entries with no label, beside the one numbered list. Several such lists are the options of as many questions."""
    lists = {run.start: run for run in (*task.layout.lists, *task.layout.runs_in(task.span)) if run.start in task.span}
    if len(lists) != 1:
        return None
    (run,) = lists.values()
    first = run.markers[0]
    return _side_by_side(task, run) if first.first and first.leads and not numbered(first.line)[0] else None


def _labels_first(lines: list[Line], edge: float) -> list[Line]:
    """In a ruled row a label may be centred beside a text of several lines."""
    ordered: list[Line] = []
    for row, group in groupby(lines, key=lambda line: ruled_row(line, edge)):
        own = list(group)
        labelled = [line for line in own if numbered(line)[0]]
        if row and len(labelled) == 1 and labelled[0] is not own[0] and labelled[0].words[0].x1 < own[0].x0:
            label = labelled[0].words[0]
            rest = [[word for word in line.words if word is not label] for line in own]
            rest[0].insert(0, label)
            own = [line.part(words) for line, words in zip(own, rest, strict=True) if words]
        ordered += own
    return ordered


def _side_by_side(task: Task, run: Run) -> TaskReading | None:
    layout = task.layout
    if run.last - run.start + 1 < len(run.markers):
        return None
    rows = layout.lines[run.start : run.last + 1]
    if any(marker.first for marker in run.markers):
        edge = min(marker.line.words[marker.first].x0 for marker in run.markers)
    else:
        starts = [
            cell.x0 for line in rows for cell in line.cells(1.0)[1:] if re.match(r"\W*\d{1,2}[.)] ", cell.text + " ")
        ]
        if len(starts) < 2:
            return None
        edge = min(starts)
    start = run.start - (
        run.start > task.span.start
        and numbered(layout.lines[run.start - 1])[0] in ("0", "1")
        and numbered(rows[0])[0] != "1"
    )
    if (top := top_of_row(task, start, edge)) >= start - 2 and len({ruled_row(row, edge) for row in rows}) > 1:
        start = top
    sides: tuple[list[Line], list[Line]] = ([], [])
    for line in layout.lines[start : task.span.stop]:
        left = [word for word in line.words if word.x0 < edge - 0.4 * word.size]
        if left and left[-1].x1 > edge + 0.5 * line.size:
            break
        for side, words in zip(sides, (left, line.words[len(left) :]), strict=True):
            side += [line.part(words)] if words else []
    left_entries, right_entries = (_entries(task, _labels_first(side, edge)) for side in sides)
    if len(left_entries) < 2 or len(right_entries) < 2 or _refer_to_entries(right_entries, left_entries):
        return None
    if not left_entries[0].number and not _invites_matching(task, start, left_entries):
        return None
    if _have_blanks(right_entries) and not _have_blanks(left_entries):
        left_entries, right_entries = right_entries, left_entries
    options = [Option((entry.number or "").upper(), _text(task, entry)) for entry in right_entries]
    last = max(
        (entry.whole[-1] for entry in left_entries + right_entries), key=lambda line: (line.page.number, line.base)
    )
    end = next(i for i in reversed(task.span) if last.words[-1] in layout.lines[i].words) + 1
    above = layout.lines[start - 1].cells() if start > task.span.start else []
    is_headed = len(above) == 2 and abs(above[1].x0 - edge) < 8 * above[1].size
    return _reading(task, start - is_headed, end, left_entries, options)


def _entries(task: Task, lines: list[Line]) -> list[Entry]:
    lines = (
        [line for line in lines if not ONLY_BLANKS.fullmatch(line.text)] if lines and numbered(lines[0])[0] else lines
    )
    if lines and (bare := re.match(r"([A-Oa-o]) ", lines[0].text)):
        lines = [_punctuated(line, lines[0].x0) for line in lines] if bare[1] in "Aa" else lines
    if entries := numbered_entries(task.layout, lines):
        return entries
    for line in lines:
        if entries and line.text[0].islower() > entries[0].lines[0].text[0].islower():
            entries[-1].lines.append(line)
            entries[-1].whole.append(line)
        else:
            entries.append(Entry(None, [line], [line]))
    return entries


def _punctuated(line: Line, x: float) -> Line:
    """A bare letter in the list's own lane, written as a label."""
    first = line.words[0]
    if len(first.text) > 1 or abs(first.x0 - x) > 0.5 * first.size:
        return line
    first.text += "."
    return line.part(line.words)


def _one_above_the_other(task: Task, run: Run) -> TaskReading | None:
    layout = task.layout
    if len(layout.numbers_in(task.span)) < 2:
        return None
    block = read_options(layout, run, task.span.stop)
    for span in (range(task.span.start, block.start), range(block.end, task.span.stop)):
        first = next((index for index in span if (numbered(layout.lines[index])[0] or "")[-1:].isdigit()), None)
        entries = numbered_entries(layout, layout.lines[first : span.stop]) if first is not None else []
        if first is None or len(entries) < 2 or not all(entry.lines for entry in entries):
            continue
        start, end = min(first, block.start), max(first + sum(len(entry.whole) for entry in entries), block.end)
        lettered = [Entry(option.label, option.lines, option.lines) for option in block.options if option.lines]
        if len(lettered) < 2 or _refer_to_entries(lettered, entries):
            continue
        if _have_blanks(lettered) and not _have_blanks(entries):
            options = [Option(entry.number or "", _text(task, entry)) for entry in entries]
            return _reading(task, start, end, lettered, options)
        if _invites_matching(task, start, entries):
            return _reading(task, start, end, entries, [Option(option.label, option.text) for option in block.options])
    return None


def _have_blanks(entries: Sequence[Entry]) -> bool:
    return sum(any(_HAS_BLANK.search(line.text) for line in entry.whole) for entry in entries) >= max(
        2, len(entries) - 1
    )


def _invites_matching(task: Task, start: int, entries: Sequence[Entry]) -> bool:
    lead = task.layout.text(task.lines_before(start))
    asks = any(entry.lines[-1].text.endswith("?") for entry in entries if entry.lines)
    return _have_blanks(entries) or (
        task.layout.language.mentions(lead[:200], "match") and not (asks and len(entries) < 3)
    )


def _refer_to_entries(options: Sequence[Entry], entries: Sequence[Entry]) -> bool:
    """Options such as `1 and 3` are about the statements, and the whole is one question."""
    numbers = {entry.number for entry in entries}
    cited = [set(re.findall(r"\d+", " ".join(line.text for line in option.lines))) for option in options]
    return 2 * sum(bool(found) and found <= numbers for found in cited) >= len(options)


def _text(task: Task, entry: Entry) -> str:
    text = _LEADING_BLANK.sub("", " ".join(task.layout.text(entry.lines).split()))
    return without_blank(text).rstrip(" –-")


def _reading(task: Task, start: int, end: int, entries: Sequence[Entry], options: list[Option]) -> TaskReading:
    layout = task.layout
    texts = [" ".join(layout.text(entry.lines).split()) for entry in entries]
    # A blank inside a sentence is a gap to fill; one before or after each entry is only room for the answer.
    inside = any(re.search(rf"[^\W_].*{BLANK_LINE}.*[^\W_]", text) for text in texts)
    if inside or layout.language.mentions(layout.text(task.lines_before(start)), "gap"):
        texts = [re.sub(BLANK_LINE, BLANK, text) for text in texts]
    else:
        texts = [_text(task, entry) for entry in entries]
    drafts = task.drafts(start, [(entry, text, options) for entry, text in zip(entries, texts, strict=True)])
    for draft in drafts:
        draft.lines = layout.lines[start:end]
    return TaskReading(drafts, start, end)
