"""Two lists to match: each entry of one is a question, and the other list is its options."""

import re
from collections.abc import Sequence
from dataclasses import replace

from estdata.documents.labels import fold_letters
from estdata.documents.model import Line
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE
from estdata.exams.markers import Run, label_is_box
from estdata.exams.options import read_options
from estdata.exams.passages import is_instruction
from estdata.exams.tasks.lists import EntryList, find_lists
from estdata.exams.tasks.plain_lists import plain_lists
from estdata.exams.tasks.task import Entry, Task, TaskReading, has_room, is_answer_grid
from estdata.items import BLANK

_GAP_IN_SENTENCE = re.compile(rf"[^\W_].*{BLANK_LINE}(?:.*[^\W_]| ?[?!]|(?<=_) ?\.)|^{BLANK_LINE} [a-zõäöüšž].*[.?!]$")


def read_matching(task: Task) -> TaskReading | None:
    lettered = [run for run in task.runs if run.style.kind != "tick"]
    if len(lettered) > 2 or len(task.runs) - len(lettered) > 2 or not _may_hold_two_lists(task):
        return None
    # One lane of a grid is not the whole list.
    lists = [own for own in find_lists(task) if not any(_is_part_of(own, run) for run in lettered)]
    if len(lists) == 1:
        lists = _with_partner(task, lists[0])
    if len(lists) < 2 and _may_lack_labels(task):
        lists = plain_lists(task)
    if len(lists) != 2 or any(not any(own.start <= run.start < own.end for own in lists) for run in lettered):
        return None
    first, second = lists
    sizes = [len(first.entries), len(second.entries)]
    if any(run.style.kind == "digit" and len(run.markers) not in sizes for run in task.layout.runs_in(task.span)):
        return None
    written = _take_written_answers(first, second)
    if _cite(first.entries, second.entries) or _cite(second.entries, first.entries):
        return None
    beside = second.x > first.x + 60 and _are_level(first, second)
    asked, offered = _questions_first(task, first, second, beside)
    start, end = min(first.start, second.start), max(first.end, second.end)
    if (offered.entries[0].number or "A").upper() not in ("0", "1", "A", "I", "А", "Α"):
        return None
    is_plain = beside and all(entry.number for entry in first.entries + second.entries)
    if not is_plain and not _invites_matching(task, start, asked):
        return None
    while end < task.span.stop and is_answer_grid(task.layout.lines[end]):
        end += 1
    if in_grid := _answers_in_grid(task.layout.lines[end - 1 : task.span.stop][:2], asked, offered):
        written, end = in_grid, end + 1
    reading = _reading(task, start, end, asked.entries, offered.entries)
    for draft in reading.drafts:
        draft.stated = written.get(draft.number)
    return reading


def _take_written_answers(asked: EntryList, offered: EntryList) -> dict[str | None, str]:
    """A teacher's copy has a label of the other list in a lane after each entry."""
    labels = {entry.number for entry in offered.entries}
    firsts = [entry.lines[0] for entry in asked.entries if entry.lines and len(entry.lines[0].cells()) > 1]
    lasts = [line.cells()[-1] for line in firsts]
    if len(firsts) < len(asked.entries) or not all(cell.text in labels for cell in lasts):
        return {}
    if max(cell.x0 for cell in lasts) - min(cell.x0 for cell in lasts) > lasts[0].size or len(lasts) < 3:
        return {}
    for entry, line in zip(asked.entries, firsts, strict=True):
        entry.lines[0] = line.part(line.words[:-1])
    return {entry.number: cell.text for entry, cell in zip(asked.entries, lasts, strict=True)}


def _answers_in_grid(rows: Sequence[Line], asked: EntryList, offered: EntryList) -> dict[str | None, str]:
    """The row under the grid's numbers, where that has been filled in."""
    names = [[word.text.strip(".)") for word in row.words] for row in rows]
    if len(names) < 2 or names[0] != [entry.number for entry in asked.entries] or len(names[1]) != len(names[0]):
        return {}
    is_filled = set(names[1]) <= {entry.number for entry in offered.entries}
    return dict(zip(*names, strict=True)) if is_filled else {}


def _is_part_of(own: EntryList, run: Run) -> bool:
    first = run.markers[0].word
    return first in own.entries[0].whole[0].words and len(run.markers) > len(own.entries)


def _are_level(a: EntryList, b: EntryList) -> bool:
    """Not so where the second list only opens the page's next column."""
    first, second = a.entries[0].whole[0], b.entries[0].whole[0]
    return first.page is second.page and abs(first.base - second.base) < 5 * first.size


def _may_hold_two_lists(task: Task) -> bool:
    """A quick test that spares an ordinary question the search."""
    if not task.runs or len(task.layout.numbers_in(task.span)) > 1:
        return True
    lines = task.layout.lines
    return (
        any(marker.first for run in task.runs for marker in run.markers[:1])
        or any(
            len(lines[marker.index].cells()) > 1 for run in task.runs if run.last > run.start for marker in run.markers
        )
        or 2 in (len(task.runs), len(task.layout.runs_in(task.span)))
    )


def _with_partner(task: Task, own: EntryList) -> list[EntryList]:
    """The other list may be set in a row or grid."""
    runs = [run for run in task.runs if run.style.kind != "tick" and not own.start <= run.start < own.end]
    if len(runs) == 1:
        block = read_options(task.layout, runs[0], own.start if own.start > runs[0].last else task.span.stop)
        entries = [Entry(option.label, option.lines, option.lines) for option in block.options]
        return [own, EntryList(entries, block.start, block.end, own.x)]
    return []


def _may_lack_labels(task: Task) -> bool:
    """Whether the only labels are those of a list on the right, or else the instruction asks for pairs."""
    if len(task.runs) > 1 or any(run.style.kind == "tick" for run in task.runs):
        return False
    lead = task.layout.text(task.lines_before(task.span.start + 1))
    is_right = any(run.markers[0].first and run.last > run.start for run in task.runs)
    return is_right or (task.layout.language.mentions(lead, "match") and is_instruction(task.layout, lead))


def _questions_first(task: Task, a: EntryList, b: EntryList, beside: bool) -> tuple[EntryList, EntryList]:
    """The questions are the entries with room for an answer; or else those on the left, or those with numbers."""
    if a.has_room != b.has_room and not (beside and len(a.entries) < len(b.entries)):
        return (a, b) if a.has_room else (b, a)
    grids = [line for line in task.layout.lines[max(a.end, b.end) : task.span.stop] if is_answer_grid(line)]
    for asked, offered in ((a, b), (b, a)):
        if grids and re.findall(r"\w+(?:\.\d+)?", re.sub(r".*:|_", "", grids[0].text).upper())[:1] == [
            (asked.entries[0].number or "").upper()
        ]:
            return asked, offered
    is_numbered = [(own.entries[0].number or "")[-1:].isdigit() for own in (a, b)]
    if not beside and not any(is_numbered) and len(b.entries) < len(a.entries):
        return b, a  # the longer list has spare answers
    lead = task.layout.text(task.lines_before(min(a.start, b.start)))
    answers_are_numbers = task.layout.language.mentions(lead[:200], "numeral")
    return (b, a) if not beside and is_numbered == [answers_are_numbers, not answers_are_numbers] else (a, b)


def _invites_matching(task: Task, start: int, asked: EntryList) -> bool:
    lead = task.layout.text(task.lines_before(start))
    asks = any(entry.lines[-1].text.endswith("?") for entry in asked.entries if entry.lines)
    names_matching = task.layout.language.mentions(lead[:200], "match") and not (asks and len(asked.entries) < 3)
    # Boxes before the letters of every question's options are no room for a match.
    boxed = [run for run in task.layout.runs if label_is_box(run.markers[0].line.words[run.markers[0].first].text)]
    is_habit = any(run in boxed and sum(other.style == run.style for other in boxed) > 2 for run in task.runs)
    # Open gaps may be followed by an ordinary question, whose options are for it alone.
    last = asked.entries[-1].whole
    ends_in_question = bool(last) and last[-1].text.endswith(("?", ":")) and not any(map(has_room, last))
    below = (line for line in task.layout.lines[asked.end : task.span.stop] if is_answer_grid(line))
    has_grid = any(
        re.findall(r"\w+(?:\.\d+)?", line.text.replace("_", "")) == [e.number for e in asked.entries] for line in below
    )
    return (asked.has_room and not is_habit and not ends_in_question) or names_matching or has_grid


def _cite(options: Sequence[Entry], entries: Sequence[Entry]) -> bool:
    """Options such as `1 and 3` are about the statements, and the whole is one question."""
    names = {entry.number for entry in entries}
    token = r"\d+" if (entries[0].number or "1")[-1].isdigit() else r"\b(?:[IVX]+|[^\W\d])\b(?!\. \w|-\w\w)"
    cited = [set(re.findall(token, " ".join(line.text for line in option.lines))) for option in options]
    return 2 * sum(bool(found) and found <= names for found in cited) >= len(options)


def _text(task: Task, entry: Entry) -> str:
    return " ".join(word for word in task.layout.text(entry.lines).split() if not label_is_box(word))


def _without_room(text: str) -> str:
    return re.sub(
        rf"^{BLANK_LINE}\s*|(?<=[.?!]) [^\W\d]+: {BLANK_LINE}$|\s*(?:{BLANK_LINE}|\. \. \.)$", "", text
    ).rstrip(" –-")


def _without_lane_of_blanks(entries: Sequence[Entry]) -> Sequence[Entry]:
    """The room for an answer may stand beside the first of an entry's lines, and then seems to be in its sentence."""
    blanks = [line.words[-1] for e in entries for line in e.lines if re.fullmatch(BLANK_LINE, line.words[-1].text)]
    if len(blanks) != len(entries) or max(word.x0 for word in blanks) - min(word.x0 for word in blanks) > 1:
        return entries
    if all(entry.lines[-1].words[-1] in blanks for entry in entries if entry.lines):
        return entries
    kept = ([(line, [word for word in line.words if word not in blanks]) for line in e.lines] for e in entries)
    return [
        replace(entry, lines=[line.part(words) for line, words in own if words])
        for entry, own in zip(entries, kept, strict=True)
    ]


def _reading(task: Task, start: int, end: int, entries: Sequence[Entry], others: Sequence[Entry]) -> TaskReading:
    texts = [_text(task, entry) for entry in _without_lane_of_blanks(entries)]
    # A blank inside a sentence is a gap to fill; one before or after each entry is only room for the answer.
    if 2 * sum(bool(_GAP_IN_SENTENCE.search(text)) for text in texts) >= len(texts):
        texts = [re.sub(BLANK_LINE, BLANK, text) for text in texts]
    else:
        texts = list(map(_without_room, texts))
    options = [Option(fold_letters(entry.number or ""), _without_room(_text(task, entry))) for entry in others]
    drafts = task.drafts(start, [(entry, text, options) for entry, text in zip(entries, texts, strict=True)])
    for draft in drafts:
        draft.lines = task.layout.lines[start:end]
        # Two columns of words might be any table; only the key can tell.
        draft.tentative = not others[0].number or not any(texts)
    return TaskReading(drafts, start, end)
