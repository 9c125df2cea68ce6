"""Texts with gaps: each gap is a question, with options of its own or one bank of words for all."""

import re
from itertools import count

from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Line
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE
from estdata.exams.options import read_options
from estdata.exams.passages import split_task_lead
from estdata.exams.tasks.banks import read_sentences_with_bank, read_text_with_bank
from estdata.exams.tasks.gaptext import (
    GAP_FORMS,
    GAP_NUMBER,
    IN_BRACKETS,
    ROOM,
    GapText,
    bracketed_options,
    gap_drafts,
    text_and_lead,
    without_grids,
)
from estdata.exams.tasks.task import Entry, Task, TaskReading, numbered, numbered_entries
from estdata.exams.tasks.verdicts import choices_in

__all__ = ["GapText", "read_gap_text"]


_ANY_GAP = re.compile(r"__+|----+|(?<![\[(])(?:\.{3,}|…+)|[(\[]\d{1,2}\.?[)\]]|☐")
_CHOICE = r"(?:[A-Ea-e]\)? )?[^\W\d_]+(?:-[^\W\d_]+)?"
_CHOICES_IN_PLACE = re.compile(rf"(\(\d{{1,2}}\)) ({_CHOICE}(?: ?/ ?{_CHOICE})+)")
_BARE_CHOICES = re.compile(r"[^\W\d_]{2,}(?: ?/ ?[^\W\d_]{2,})+")
_BRACKET_IN_PLACE = re.compile(r"(?<!\S)(?<![_…]\s)(?<!\.\.\s)\(?(\d{1,2})\)\s(?=\([^()]+[/,][^()]+\))")
_LETTERED_BRACKET = re.compile(r"[(\[][Aa][.)] [^()\[\]]+ [Bb][.)] ")
_INLINE_OPTIONS = re.compile(rf"\s*{IN_BRACKETS}")


def read_gap_text(task: Task) -> TaskReading | None:
    layout = task.layout
    text = " ".join(line.text for line in task.lines_before(task.span.stop))
    if len(_ANY_GAP.findall(text)) < 2 and len(_BRACKET_IN_PLACE.findall(text)) < 2:
        return _with_unnumbered_choices(task) if text.count("/") > 2 else None
    if table := _option_table(task):
        return _with_own_options(task, *table)
    if reading := _with_choices_in_place(task) or _with_numbered_runs(task) or read_sentences_with_bank(task):
        return reading
    # Options numbered (1), (2) look like gaps.
    if any(run.style.wrapper == "()" and run.style.kind == "digit" for run in layout.runs_in(task.span)):
        return None
    has_one_list = len(layout.runs_in(task.span)) <= 1 and len(_LETTERED_BRACKET.findall(text)) < 2
    return _with_plain_rows(task) or (read_text_with_bank(task) if has_one_list else None) or _with_inline_options(task)


def _with_plain_rows(task: Task) -> TaskReading | None:
    """A row of words with no letters for each gap: `1. ootama / oodata`."""
    layout = task.layout
    rows = (
        index
        for index in task.span
        if numbered(layout.lines[index])[0] and not re.search(BLANK_LINE, layout.lines[index].text)
    )
    start = next(rows, None)
    if start is None or task.is_lettered or layout.lines[start].text[0] == "(":
        return None
    entries = numbered_entries(layout, layout.lines[start : task.span.stop])
    options = {entry.number or "": _plain_choices(task, entry) for entry in entries}
    if len(entries) < 2 or len(set(map(len, options.values()))) > 1 or len(options[entries[0].number or ""]) < 2:
        return None
    reading = _with_own_options(task, start, start + sum(len(entry.whole) for entry in entries), options)
    return reading if reading and all(draft.options for draft in reading.drafts) else None


def _plain_choices(task: Task, entry: Entry) -> list[Option]:
    options = choices_in([entry.lines], task.layout)
    texts = (
        [option.text for option in options] if len(options) != 1 else re.split(r"[,;] ", task.layout.text(entry.lines))
    )
    if all(text.startswith(f"{at}) ") for at, text in enumerate(texts, 1)):
        return [Option(text[0], text[3:]) for text in texts]
    return options if len(options) > 1 else [Option("", text) for text in texts]


def _option_table(task: Task) -> tuple[int, int, dict[str, list[Option]]] | None:
    """A table headed A, B, C with a row for each gap: where it starts and ends, and each gap's options."""
    lines = task.layout.lines
    for index in task.span:
        heads = [
            word for word in lines[index].words if (label := label_of(word.text)) and label.kind in ("upper", "lower")
        ]
        names = [label.name for word in heads if (label := label_of(word.text))]
        in_order = any(fold_letters(letters).startswith("".join(names)) for letters in ("ABCDEFGH", "АБВГДЕ", "ΑΒΓΔΕ"))
        if len(heads) < 2 or not in_order or lines[index].words[-len(heads) :] != heads:
            continue
        below = [line for line in lines[index + 1 : task.span.stop] if line.text != lines[index].text]
        if entries := numbered_entries(task.layout, below):
            options = {
                entry.number or "": _row_options(task, entry, [head.x0 for head in heads], names) for entry in entries
            }
            return index, lines.index(entries[-1].whole[-1]) + 1, options
    return None


def _row_options(task: Task, entry: Entry, lanes: list[float], names: list[str]) -> list[Option]:
    cells: list[list[Line]] = [[] for _ in lanes]
    for line in entry.lines:
        parts = line.cells(0.7)
        for at, cell in enumerate(parts):
            nearest = min(range(len(lanes)), key=lambda lane: max(cell.x0 - lanes[lane], lanes[lane] - cell.x1))
            cells[at if len(parts) == len(lanes) else nearest].append(cell)
    return [Option(name, task.layout.one_line(own), own) for name, own in zip(names, cells, strict=True)]


def _with_own_options(task: Task, start: int, end: int, options: dict[str, list[Option]]) -> TaskReading | None:
    found = text_and_lead(task, task.lines_before(start))
    if not found:
        return None
    drafts = gap_drafts(*found, options, task.lines_before(end))
    return TaskReading(drafts, task.span.start, end)


def _with_numbered_runs(task: Task) -> TaskReading | None:
    """Each gap's number with its options after or under it, in whatever order they come."""
    layout, runs = task.layout, task.runs
    options: dict[str, list[Option]] = {}
    used: set[Line] = set()
    beside: dict[Line, list[Line]] = {}
    done = task.span.start
    for run, stop in zip(runs, [*(run.start for run in runs[1:]), task.span.stop], strict=False):
        first = run.markers[0]
        head = first.line.part(first.line.words[: first.first]) if first.first else layout.lines[run.start - 1]
        number = re.fullmatch(rf"(?:[^\W\d]+ )?\(?{GAP_NUMBER}[.):]?(?: [-–])?(?: {ROOM})?", head.text)
        ends = (at for at in range(run.last + 1, stop) if _ends_options(layout.lines[at], layout.lines[run.last]))
        block = read_options(layout, run, next(ends, stop))
        name = number[1] if number else _only_gap(task, range(done, run.start), block.beside)
        if not name and run is runs[0] and run.start == run.last and len(runs) > 3 and not block.beside:
            name = "0"  # the example's row
        if not name:
            return None
        beside[first.line] = [] if number else block.beside
        options[name.split(".")[-1]], done = block.options, block.end
        used |= {*[head] * bool(number), *layout.lines[block.start : block.end]}
    lines = task.lines_before(task.span.stop)
    text = [own for line in lines for own in (beside.get(line, []) if line in used else [line])]
    found = text_and_lead(task, without_grids(text), True) if len(options) > 1 else None
    if not found or not {number.split(".")[-1] for number in found[0].numbers} >= set(options) - {"0"}:
        return None
    own = {number: options.get(number.split(".")[-1], []) for number in found[0].numbers}
    return TaskReading(gap_drafts(*found, own, lines), task.span.start, task.span.stop)


def _only_gap(task: Task, span: range, beside: list[Line]) -> str | None:
    """Options with no number of their own are for the one gap right above or beside them."""
    if task.layout.numbers_in(span):
        return None
    text = " ".join(line.text for line in task.layout.lines[span.start : span.stop] + beside)
    gaps = {gap for form in GAP_FORMS[:3] for gap in form.findall(text)}
    return gaps.pop() if len(gaps) == 1 else None


def _ends_options(line: Line, last: Line) -> bool:
    return line.column is not last.column or bool(re.fullmatch(rf"\(?{GAP_NUMBER}[.)]", line.text))


def _with_choices_in_place(task: Task) -> TaskReading | None:
    """A word's choices where the gap would be: `(1) A ootama / B oodata`."""
    lines = task.lines_before(task.span.stop)
    whole = " ".join(line.text for line in lines)
    if whole.count("/") < 2 and not _BRACKET_IN_PLACE.search(whole):
        return None
    lead = split_task_lead(task.layout, lines)
    passage = task.layout.text(lead.passage)
    flowing = re.sub(r"(?<=/)\n|\n(?=/)", " ", passage)
    marked, places = _CHOICES_IN_PLACE.subn(r"\1 ____ (\2)", flowing)
    if places < 2:
        marked, places = _BRACKET_IN_PLACE.subn(r"(\1) ____ ", flowing)
    text = GapText.parse(marked) if places > 1 else None
    if text is None or any("/" in _INLINE_OPTIONS.sub("", part, 1) for part in text.parts):
        return None
    return _with_brackets(task, (text, task.layout.instruction(lead.instruction)))


def _with_unnumbered_choices(task: Task) -> TaskReading | None:
    """A running text with nothing but slashes to show its choices: `Käisime rabas / raba matkamas.`"""
    layout, lines = task.layout, task.lines_before(task.span.stop)
    choices = {found for line in lines for found in _BARE_CHOICES.findall(line.text)}
    if task.runs or layout.numbers_in(task.span) or len(choices) < 3:
        return None
    lead, numbers = split_task_lead(layout, lines), count(1)
    marked = _BARE_CHOICES.sub(lambda found: f"({next(numbers)}) ____ ({found[0]})", layout.text(lead.passage))
    text = GapText.parse(marked) if lead.instruction else None
    reading = _with_brackets(task, (text, layout.instruction(lead.instruction))) if text else None
    for draft in reading.drafts if reading else ():
        draft.tentative = True
        draft.flag("layout", "Nothing shows where the choices begin and end; each was taken to be one word.")
    return reading


def _with_inline_options(task: Task) -> TaskReading | None:
    """Options in brackets after each gap: `(1) ____ (ootama / oodata)`."""
    lines = task.lines_before(task.span.stop)
    has_brackets = len(_INLINE_OPTIONS.findall(" ".join(line.text for line in lines))) > 1
    return _with_brackets(task, text_and_lead(task, lines)) if has_brackets else None


def _with_brackets(task: Task, found: tuple[GapText, str] | None) -> TaskReading | None:
    lines = task.lines_before(task.span.stop)
    brackets = [_INLINE_OPTIONS.match(part) for part in found[0].parts[1:]] if found else []
    if not found or sum(map(bool, brackets)) < max(2, len(brackets) - 1):
        return None
    text, options = found[0], {}
    for at, bracket in enumerate(brackets):
        if bracket:
            text.parts[at + 1] = text.parts[at + 1][bracket.end() :]
            options[text.numbers[at]] = bracketed_options(bracket[1])
    drafts = gap_drafts(text, found[1], options, lines)
    for draft in drafts:
        # `(minema, meie)` may be a hint for an open gap; only the key can tell.
        draft.tentative = not any(b and ("/" in b[1] or _LETTERED_BRACKET.search(b[0])) for b in brackets)
    return TaskReading(drafts, task.span.start, task.span.stop)
