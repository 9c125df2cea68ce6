"""True/false and other tables to tick: each statement is a question, and the column headings are its options."""

import re
from collections.abc import Sequence
from itertools import pairwise

from estdata.documents.drawings import CROSSES
from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.documents.prose import SENTENCE_END
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS
from estdata.exams.markers import label_is_box
from estdata.exams.options import without_blank
from estdata.exams.tasks.task import Entry, Task, TaskReading, counts_on, numbered, numbered_entries


def read_statements(task: Task) -> TaskReading | None:
    stop = task.runs[0].start if task.runs else task.span.stop
    for index in range(task.span.start, min(stop + 1, task.span.stop - 1)):
        if reading := _read_table(task, index):
            return reading
    return None if task.runs else _read_list(task)


def _is_mark(word: Word) -> bool:
    return word.text in CROSSES or label_is_box(word.text) or bool(ONLY_BLANKS.fullmatch(word.text))


def _headings(task: Task, header: Line) -> tuple[list[Line], bool]:
    """The cells that head the answer columns, and whether they are words for true and false."""
    language, middle = task.layout.language, header.column.left + 0.35 * (header.column.right - header.column.left)
    if not 2 <= len(header.words) <= 14 or header.x1 < middle:
        return [], False
    if task.is_lettered and not any(
        language.means(word.text, "false") for word in header.words[-4:] if len(word.text) < 10
    ):
        return [], False
    if numbered(header)[0]:
        return [], False
    cells = [cell for cell in header.cells(0.55) if cell.x0 > middle and not language.means(cell.text, "points")]
    if len(cells) == 1 and all(language.means(word.text, "true", "false") for word in cells[0].words):
        cells = [header.part([word]) for word in cells[0].words]
    verdicts = all(any(language.means(cell.words[0].text, cue) for cell in cells) for cue in ("true", "false"))
    worded = all(len(cell.words) <= 4 and any(map(str.isalpha, cell.text)) for cell in cells)
    return (cells, verdicts) if 2 <= len(cells) <= 8 and worded else ([], False)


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
    rows, end = _rows(task, header, range(end, task.span.stop), edge)
    entries = _entries(task, rows, edge)
    ruled = _row_of(header, edge) is not None
    boxed = any(label_is_box(word.text) and word.x0 > edge - word.size for line in rows for word in line.words)
    apart = all(b.x0 - a.x1 > 0.9 * a.size for a, b in pairwise(cells))
    has_options = any(run.style.kind != "tick" or run.start >= end for run in task.runs)
    if len([entry for entry in entries if entry.lines]) < 2 - verdicts:
        return None
    if not verdicts and (has_options or not apart or not (ruled or boxed)):
        return None
    questions = []
    for entry in (entry for entry in entries if entry.lines):
        options = [Option("", " ".join(layout.text(heading).split())) for heading in headings]
        for word in (word for line in entry.whole for word in line.words if word.x0 > edge - word.size):
            if word.text in CROSSES or label_of(word.text) == ("tick", "x", ""):
                nearest = min(cells, key=lambda cell: max(cell.x0 - word.middle, word.middle - cell.x1))
                options[cells.index(nearest)].ticked = True
        questions.append((entry, " ".join(layout.text(entry.lines).split()), options))
    drafts = task.drafts(index, questions)
    for draft in drafts:
        draft.shared = [*draft.shared, header]
        # An empty table might as well be for writing in; only the key can tell.
        draft.tentative = not (verdicts or boxed)
    return TaskReading(drafts, index, end)


def _heads_too(line: Line, above: Line, edge: float) -> bool:
    close = line.column is above.column and line.base - above.base < 1.45 * line.size
    worded = not all(map(_is_mark, line.words))
    return close and worded and (line.x0 > edge - 2 * line.size or line.base - above.base < 0.8 * line.size)


def _rows(task: Task, header: Line, span: range, edge: float) -> tuple[list[Line], int]:
    """The lines that keep out of the answer columns, and the index after the last."""
    rows: list[Line] = []
    for index in span:
        line = task.layout.lines[index]
        if line.text == header.text:
            continue
        intrudes = any(word.x1 > edge + 0.6 * word.size and not _is_mark(word) for word in line.words)
        above = rows[-1] if rows else header
        outside = _row_of(header, edge) is not None and _row_of(line, edge) is None
        far = above.column is line.column and line.base - above.base > 4.5 * line.size
        if intrudes or outside or far or (line.bold and rows and not rows[0].bold and len(line.words) > 1):
            return rows, index
        rows.append(line)
    return rows, span.stop


def _row_of(line: Line, edge: float) -> tuple[int, float] | None:
    """The ruled row that a line lies in, named by its page and upper rule, or None outside a ruled table."""
    y = line.base - 0.3 * line.size
    shapes = [shape for shape in line.page.shapes if shape.kind in ("rule", "box")]
    walled = any(s.y0 < y < s.y1 and s.x1 > edge - 6 * line.size for s in shapes)
    level = [s for s in shapes if s.x0 - 2 < edge + line.size < s.x1 + 2 and s.width > 8]
    above = [edge_y for s in level for edge_y in (s.y0, s.y1) if edge_y < y]
    return (line.page.number, round(max(above, default=0))) if level and walled else None


def _entries(task: Task, rows: Sequence[Line], edge: float) -> list[Entry]:
    ruled = [_row_of(line, edge) for line in rows]
    by_rules = None not in ruled and len(set(ruled)) > 1
    by_numbers = sum(numbered(line)[0] is not None for line in rows) >= 2
    entries: list[Entry] = []
    last_number = None
    for at, line in enumerate(rows):
        words = [
            word
            for word in line.words
            if word.x1 < edge + word.size and not (_is_mark(word) and word.x0 > edge - 3 * word.size)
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


def _read_list(task: Task) -> TaskReading | None:
    """Statements with no table: the verdicts follow each of them, or the instruction names them once."""
    layout, language = task.layout, task.layout.language
    start = next((index for index in task.span if numbered(layout.lines[index])[0]), None)
    entries = numbered_entries(layout, layout.lines[start : task.span.stop]) if start is not None else []
    if start is None or len(entries) < 2:
        return None
    true, false = language.pattern("true"), language.pattern("false")
    third = rf"(?:\s*[/|,]?\s*({language.pattern('unknown')}))?"
    pair = re.compile(rf"(?:^|\s)\(?({true})\s*[/|,]?\s*({false}){third}\)?$")
    # The verdicts may stand beside any line of a long statement.
    found = [next(((line, m) for line in reversed(e.lines) if (m := pair.search(line.text))), None) for e in entries]
    lead = layout.text(task.lines_before(start))
    either = rf"({true})(?: \(\w+\))?(?:,| /|/| {language.pattern('conjunction')}) ?({false})"
    if found[0] and all(found):
        verdicts = [word for word in found[0][1].groups() if word]
        for entry, (line, match) in zip(entries, filter(None, found), strict=True):
            kept = line.words[: -len(match[0].split())]
            entry.lines = [line.part(kept) if own is line else own for own in entry.lines if kept or own is not line]
    elif named := re.search(either, lead):
        unknown = language.regex("unknown").search(lead)
        verdicts = [named[1], named[2], *([unknown[0]] if unknown else [])]
    else:
        return None
    texts = [without_blank(re.sub(rf"^{BLANK_LINE}\s*", "", " ".join(layout.text(e.lines).split()))) for e in entries]
    questions = [(e, text, [Option("", word) for word in verdicts]) for e, text in zip(entries, texts, strict=True)]
    return TaskReading(task.drafts(start, questions), start, start + sum(len(entry.whole) for entry in entries))
