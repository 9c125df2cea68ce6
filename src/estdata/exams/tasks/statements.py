"""True/false and other tables to tick: each statement is a question, and the column headings are its options."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE
from estdata.exams.markers import label_is_box
from estdata.exams.options import without_blank
from estdata.exams.tasks.rules import ruled_row, top_of_row
from estdata.exams.tasks.tables import read_ruled_statements
from estdata.exams.tasks.task import (
    Entry,
    Task,
    TaskReading,
    counts_on,
    has_room,
    is_room_to_write,
    numbered,
    numbered_entries,
)
from estdata.exams.tasks.verdicts import are_verdicts, choices_in, is_mark, is_tick, named_verdicts

MAX_LINES_A_ROW = 6
MAX_VERDICT_WORDS = 12


def read_statements(task: Task) -> TaskReading | None:
    if reading := read_ruled_statements(task):
        return reading
    may_be_list = task.is_one_list or not task.is_lettered
    if may_be_list and (reading := _read_list(task, named_once=False) or _read_verdict_rows(task)):
        return reading
    stop = task.runs[0].start if task.runs else task.span.stop
    for index in range(task.span.start, min(stop + 1, task.span.stop - 1)):
        if reading := _read_table(task, index):
            return reading
    if task.runs and not (task.is_one_list and _may_be_statements(task)):
        return None
    return _read_list(task, named_once=True)


def _may_be_statements(task: Task) -> bool:
    """Whether the task's one lettered list has room for answers, or is the only thing there is to judge."""
    return any(has_room(marker.line) for marker in task.runs[0].markers) or (
        not task.layout.numbers_in(task.span) and task.runs[0].start - task.span.start < 3
    )


def _headings(task: Task, header: Line) -> tuple[list[Line], bool]:
    """The cells that head the answer columns, and whether they are words for true and false."""
    language, middle = task.layout.language, header.column.left + 0.35 * (header.column.right - header.column.left)
    if not 2 <= len(header.words) <= 14 or header.x1 < middle:
        return [], False
    if (
        task.is_lettered
        and not _names_columns(task, header)
        and not any(language.means(word.text, "false") for word in header.words[-4:] if len(word.text) < 10)
    ):
        return [], False
    if numbered(header)[0]:
        return [], False
    cells = [cell for cell in header.cells(0.55) if cell.x0 > middle and not language.means(cell.text, "points")]
    if len(cells) == 1 and all(language.means(word.text, "true", "false") for word in cells[0].words):
        cells = [header.part([word]) for word in cells[0].words]
    starts = [text for cell in cells for text in (cell.text, cell.words[0].text)]
    verdicts = all(any(language.means(text, cue) for text in starts) for cue in ("true", "false"))
    worded = all(len(cell.words) <= 4 and any(map(str.isalpha, cell.text)) for cell in cells)
    return (cells, verdicts) if 2 <= len(cells) <= 8 and worded else ([], False)


def _names_columns(task: Task, header: Line) -> bool:
    """Whether this is `A B C` over the words for true and false."""
    lines = task.layout.lines
    if not any(run.start == run.last and lines[run.start] is header for run in task.runs):
        return False
    below = lines[lines.index(header) + 1]
    return all(task.layout.language.mentions(below.text, cue) for cue in ("true", "false")) and len(header.words) < 5


def _read_table(task: Task, index: int) -> TaskReading | None:
    layout, header = task.layout, task.layout.lines[index]
    cells, verdicts = _headings(task, header)
    if not cells:
        return None
    headings, edge, end = [[cell] for cell in cells], cells[0].x0 - 0.5 * header.size, index + 1
    while end < task.span.stop and _heads_too(layout.lines[end], layout.lines[end - 1], edge):
        for cell in (cell for cell in layout.lines[end].cells(0.55) if cell.x0 > edge - 2 * cell.size):
            min(headings, key=lambda heading: abs(heading[0].x0 + heading[0].x1 - cell.x0 - cell.x1)).append(cell)
        end += 1
    headings = [heading for heading in headings if not layout.language.means(layout.text(heading), "points")]
    cells = [heading[0] for heading in headings]
    labels = [""] * len(cells)
    if all(len(heading) > 1 for heading in headings) and "ABCDEFGH".startswith("".join(cell.text for cell in cells)):
        labels, headings = [cell.text for cell in cells], [heading[1:] for heading in headings]
        verdicts = any(layout.language.means(heading[0].text, "false") for heading in headings)
        edge = min(edge, headings[0][0].x0 - 0.5 * header.size)
    if len(cells) < 2:
        return None
    rows, end = _rows(task, header, range(end, task.span.stop), edge)
    entries = _entries(task, rows, edge)
    ruled = ruled_row(header, edge) is not None
    boxed = any(label_is_box(word.text) and word.x0 > edge - word.size for line in rows for word in line.words)
    apart = all(b.x0 - a.x1 > 0.9 * a.size for a, b in pairwise(cells))
    has_options = any(run.style.kind != "tick" or run.start >= end for run in task.runs)
    if len([entry for entry in entries if entry.lines]) < 2 - verdicts:
        return None
    if not verdicts and (has_options or not apart or not (ruled or boxed)):
        return None
    questions = []
    for entry in (entry for entry in entries if entry.lines):
        options = [Option(label, layout.one_line(own)) for label, own in zip(labels, headings, strict=True)]
        for word in (word for line in entry.whole for word in line.words if word.x0 > edge - word.size):
            if is_tick(word):
                nearest = min(cells, key=lambda cell: max(cell.x0 - word.middle, word.middle - cell.x1))
                options[cells.index(nearest)].ticked = True
        questions.append((entry, layout.one_line(entry.lines), options))
    # A frame round the whole task makes its instruction seem to be in the heading's row.
    above = range(top_of_row(task, index, edge), index + 1)
    asks = (at + 1 for at in above[:-1] if layout.lines[at].text.endswith(SENTENCE_END) and layout.lines[at].words[4:])
    drafts = task.drafts(max(asks, default=above.start), questions)
    for draft in drafts:
        draft.shared = [*draft.shared, header]
        # An empty table might as well be for writing in; only the key can tell.
        draft.tentative = not (verdicts or boxed)
    return TaskReading(drafts, index, end)


def _read_verdict_rows(task: Task) -> TaskReading | None:
    """A table with no heading, in which every statement has `T` and `F` beside it."""
    layout, language = task.layout, task.layout.language
    ends = {index: layout.lines[index].words[-2:] for index in task.span if len(layout.lines[index].words) > 1}
    pairs = {
        index: (true, false)
        for index, (true, false) in ends.items()
        if false.x0 - true.x1 > true.size and language.means(true.text, "true") and language.means(false.text, "false")
    }
    if len(pairs) < 2 or any(below - above > MAX_LINES_A_ROW for above, below in pairwise(pairs)):
        return None
    if len({layout.lines[index].text for index in pairs}) == 1 and len(layout.lines[min(pairs)].words) > 2:
        return None  # a heading that is repeated on the next page
    true, false = pairs[min(pairs)]
    edge = true.x0 - 0.5 * true.size
    start = end = top_of_row(task, min(pairs), edge)
    is_ruled = ruled_row(layout.lines[start], edge) is not None
    entries: list[Entry] = []
    for index in pairs:
        stop = _end_of_row(task, index, edge)
        entry = Entry(None, [], layout.lines[end:stop])
        for line in entry.whole:
            words = [word for word in line.words if word.x0 < edge]
            number, rest = numbered(line.part(words)) if words else (None, None)
            entry.number = entry.number or number
            entry.lines += [rest] if rest else []
        if (
            end > index
            or not entry.lines
            or entry.lines[0].text[0].islower()
            or (is_ruled and top_of_row(task, index, edge) != end)
        ):
            return None
        entries.append(entry)
        end = stop
    options = [Option("", true.text), Option("", false.text)]
    questions = [(entry, layout.one_line(entry.lines), options) for entry in entries]
    return TaskReading(task.drafts(start, questions), start, end)


def _end_of_row(task: Task, index: int, edge: float) -> int:
    """The index after the ruled row that this line lies in, or with no rules after its sentence."""
    lines = task.layout.lines
    row = ruled_row(lines[index], edge)
    for below in range(index + 1, task.span.stop):
        if ruled_row(lines[below], edge) != row or (row is None and not lines[below].text[0].islower()):
            return below
    return task.span.stop


def _heads_too(line: Line, above: Line, edge: float) -> bool:
    close = line.column is above.column and line.base - above.base < 1.45 * line.size
    if close and ruled_row(above, edge) not in (None, ruled_row(line, edge)):
        return False
    worded = not all(map(is_mark, line.words))
    return close and worded and (line.x0 > edge - 2 * line.size or line.base - above.base < 0.8 * line.size)


def _rows(task: Task, header: Line, span: range, edge: float) -> tuple[list[Line], int]:
    """The lines that keep out of the answer columns, and the index after the last."""
    rows: list[Line] = []
    lines = task.layout.lines
    heading = {line.text for line in lines[top_of_row(task, lines.index(header), edge) : span.start]}
    for above, line in pairwise(lines[span.start - 1 : span.stop]):
        is_short = len(line.words) < 3 and not numbered(line)[0] and line.text[0].islower()
        if above.text in heading and is_short:
            heading.add(line.text)
    for index in span:
        line = lines[index]
        if line.text in heading:
            continue
        # A letter to ring may stand in each column.
        intrudes = any(w.x1 > edge + 0.6 * w.size and not is_mark(w) and w.text not in "ABCD" for w in line.words)
        above = rows[-1] if rows else header
        outside = ruled_row(header, edge) is not None and ruled_row(line, edge) is None
        far = above.column is line.column and line.base - above.base > 4.5 * line.size
        if intrudes or outside or far or (line.bold and rows and not rows[0].bold and len(line.words) > 1):
            return rows, index
        rows.append(line)
    return rows, span.stop


def _entries(task: Task, rows: Sequence[Line], edge: float) -> list[Entry]:
    ruled = [ruled_row(line, edge) for line in rows]
    by_rules = None not in ruled and len(set(ruled)) > 1
    by_numbers = sum(numbered(line)[0] is not None for line in rows) >= 2
    entries: list[Entry] = []
    last_number = None
    for at, line in enumerate(rows):
        words = [
            word
            for word in line.words
            if word.x1 < edge + word.size and not (is_mark(word) and word.x0 > edge - 3 * word.size)
        ]
        number, rest = numbered(line.part(words)) if words else (None, None)
        if number and not counts_on(last_number, number):
            number, rest = None, line.part(words)
        previous = entries[-1].lines[-1] if entries and entries[-1].lines else None
        if by_rules:
            begins = not at or ruled[at] != ruled[at - 1]
        elif by_numbers:
            begins = bool(number) or not at
        else:
            begins = not at or (bool(words) and previous is not None and previous.text.endswith(SENTENCE_END))
        if begins:
            entries.append(Entry(None, [], []))
        elif previous and not by_rules and not task.layout.prose.close_below(previous, line, 1.5) and words:
            break
        entries[-1].number, last_number = entries[-1].number or number, number or last_number
        entries[-1].lines += [rest] if rest else []
        entries[-1].whole.append(line)
    return entries


def _read_list(task: Task, named_once: bool) -> TaskReading | None:
    """Statements with no table: the verdicts follow each of them, or the instruction names them once."""
    layout = task.layout
    originals = {_verdicts_last(task, line): line for line in layout.lines[task.span.start : task.span.stop]}
    lines = [line for line in originals if not is_room_to_write(line)]
    first = next((at for at, line in enumerate(lines) if numbered(line)[0]), None)
    entries = _unnumbered_entries(task, lines) if first is None else numbered_entries(layout, lines[first:])
    if len(entries) < 2:
        return None
    for entry in entries:
        entry.whole = [originals[line] for line in entry.whole]
    start = layout.lines.index(entries[0].whole[0], task.span.start)
    end = layout.lines.index(entries[-1].whole[-1], start) + 1
    # The example's verdicts are marked, and so may not read as the others' do.
    entries = entries[task.is_example(entries[0]) :]
    choices = [_take_verdicts(task, entry) for entry in entries]
    if not all(choices) and named_once and not any(choices):
        choices = [named_verdicts(layout.text(task.lines_before(start)), layout)] * len(entries)
    if not all(choices):
        return None
    texts = [without_blank(re.sub(rf"^{BLANK_LINE}\s*", "", layout.one_line(e.lines))) for e in entries]
    texts = [" ".join(word for word in text.split() if not label_is_box(word)) for text in texts]
    return TaskReading(task.drafts(start, list(zip(entries, texts, choices, strict=True))), start, end)


def _verdicts_last(task: Task, line: Line) -> Line:
    """`T F 1. ...` reads as `1. ... T F`."""
    words, language = line.words, task.layout.language
    for count in (2, 3) if len(words) > 4 and len(words[0].text) < 6 else ():
        is_pair = language.means(words[0].text, "true") and language.means(words[count - 1].text, "false")
        if is_pair and numbered(line.part(words[count:]))[0]:
            shift = line.x1 + 2 * line.size - line.x0
            return line.part([*words[count:], *(replace(w, x0=w.x0 + shift, x1=w.x1 + shift) for w in words[:count])])
    return line


def _unnumbered_entries(task: Task, lines: Sequence[Line]) -> list[Entry]:
    """Sentences with no numbers, each after a blank, or ended by one or by the verdicts."""
    entries: list[Entry] = []
    for at, line in enumerate(lines):
        if re.match(rf"{BLANK_LINE} [^\W_]", line.text) and (not entries or entries[-1].whole[-1] is lines[at - 1]):
            stop = next((n for n in range(at + 1, len(lines)) if lines[n - 1].text.endswith(SENTENCE_END)), len(lines))
            entries.append(Entry(None, list(lines[at:stop]), list(lines[at:stop])))
            continue
        if not re.search(rf"[.!?] (?:{BLANK_LINE}|[☐□]|\S+ ?/ ?\S+)$", line.text):
            continue
        top = at
        while top and lines[top].text[0].islower() and lines[top - 1].wraps_into(lines[top]):
            top -= 1
        if entries and lines[top - 1] is not entries[-1].whole[-1]:
            break
        own = [part for whole in lines[top : at + 1] if (part := whole.after(2 * (whole.words[0].text in "•–-")))]
        entries.append(Entry(None, own, list(lines[top : at + 1])))
    return entries


def _take_verdicts(task: Task, entry: Entry) -> list[Option]:
    """Cut `true / false` or `☐ yes ☐ no` off the entry. They may end any line of a long statement, and may wrap."""
    language = task.layout.language
    for last in reversed(range(len(entry.lines))):
        if not language.mentions(entry.lines[last].text[-45:], "false", "unknown"):
            continue
        own = entry.lines[max(last - 1, 0) : last + 1]
        tail = [(line, word) for line in own for word in line.words][-MAX_VERDICT_WORDS:]
        for first in range(len(tail) - 1 + ("/" in tail[-1][1].text)):
            opening = tail[first][1].text
            if not label_is_box(opening) and not language.regex("true").match(opening.lstrip("(")) and len(opening) > 3:
                continue
            parts = [
                line.part([w for _, w in words]) for line, words in groupby(tail[first:], key=lambda pair: pair[0])
            ]
            options = choices_in([parts], task.layout)
            known = bool(options) and all(language.means(option.text, "true", "false", "unknown") for option in options)
            if (
                known
                and language.means(options[0].text, "true")
                and 2 <= len(options) <= 3
                and are_verdicts(options, task.layout)
            ):
                taken = {word for _, word in tail[first:]}
                kept = ([word for word in line.words if word not in taken] for line in entry.lines)
                entry.lines = [line.part(words) for line, words in zip(entry.lines, kept, strict=True) if words]
                return options
    return []
