"""Gaps that are all filled from one bank of words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from estdata.documents.model import Line
from estdata.exams.draft import Option
from estdata.exams.markers import Run
from estdata.exams.options import read_options
from estdata.exams.tasks.gaptext import (
    GAP_FORMS,
    ROOM,
    UNNUMBERED,
    gap_drafts,
    text_and_lead,
    without_grids,
)
from estdata.exams.tasks.task import Task, TaskReading, is_answer_grid, numbered, numbered_entries
from estdata.items import BLANK

MIN_BANK = 3


def read_sentences_with_bank(task: Task) -> TaskReading | None:
    """Numbered sentences with a gap each, and a bank of words that have no letters."""
    layout, lines = task.layout, task.lines_before(task.span.stop)
    start = next((at for at, line in enumerate(lines) if line is not task.title and numbered(line)[0]), len(lines))
    if task.runs and not task.is_one_list:
        return None
    bank, used = _unlettered_bank([line for line in lines if line is not task.title])
    entries = numbered_entries(layout, [line for line in lines[start:] if line not in used])
    texts = [layout.one_line(entry.lines) for entry in entries]
    if not 2 <= len(entries) <= len(bank) + 1 or any(len(UNNUMBERED.findall(text)) != 1 for text in texts):
        return None
    if layout.lines.index(entries[0].whole[0]) < layout.lines.index(used[0]) < layout.lines.index(entries[-1].whole[0]):
        return None  # the first sentence's own choices
    if entries[0].number not in ("0", "1", "a", "A") and UNNUMBERED.search(lines[start - 1].text):
        return None  # a running text, whose later gaps happen to begin lines
    top = min(layout.lines.index(line) for line in (used[0], lines[start]))
    questions = [(entry, UNNUMBERED.sub(BLANK, text), bank) for entry, text in zip(entries, texts, strict=True)]
    drafts = task.drafts(top, questions)
    for draft in drafts:
        draft.shared = [*draft.shared, *used]
    return TaskReading(drafts, top, task.span.stop)


def read_text_with_bank(task: Task) -> TaskReading | None:
    layout, lines = task.layout, task.lines_before(task.span.stop)
    run = next(iter(task.runs or layout.runs_in(task.span)), None)
    if run:
        block = read_options(layout, run, run.last + 1 if _is_grid(run) else task.span.stop)
        bank, used = block.options, layout.lines[block.start : block.end]
        if block.beside:
            # The bank stands in a box beside the text.
            if any(len(line.words) < 3 for line in block.beside[:-1]) or not all(m.leads for m in run.markers):
                return None
            at = lines.index(used[0])
            lines = [*lines[:at], *block.beside, *lines[at:]]
    else:
        bank, used = _unlettered_bank(lines)
    rest = without_grids([line for line in lines if line not in used])
    # A gap may happen to begin a line; where every one does, it is the room before a list's entry.
    opening = sum(bool(GAP_FORMS[3].match(line.text)) for line in rest)
    entries = sum(
        bool(numbered(line)[0]) and line.text[0] != "(" and not any(form.match(line.text) for form in GAP_FORMS[:4])
        for line in rest
    )
    listed = entries >= 2 or 2 < opening == sum(len(GAP_FORMS[3].findall(line.text)) for line in rest)
    asks = layout.language.mentions(layout.text(rest[:3]), "gap")
    found = text_and_lead(task, rest, unnumbered=asks) if bank and not listed else None
    if not found or len(found[0].numbers) < 2 or len(bank) < len([n for n in found[0].numbers if n != "0"]):
        return None
    if not any(re.search(r"[^\W\d_]", found[0].sentence(number).replace(BLANK, "")) for number in found[0].numbers):
        return None  # room for a heading over each paragraph, which is matching
    blanks = any(re.search(ROOM, line.text) for line in rest)
    if run and (not (asks or blanks) or _are_combinations(bank, len(found[0].numbers))):
        return None
    drafts = gap_drafts(*found, {number: [Option(o.label, o.text) for o in bank] for number in found[0].numbers}, lines)
    return TaskReading(drafts, task.span.start, task.span.stop)


def _is_grid(run: Run) -> bool:
    return run.last - run.start + 1 < len(run.markers)


def _are_combinations(options: Sequence[Option], gaps: int) -> bool:
    """Options such as `went / has gone` fill all the gaps at once, and so make one question."""
    listed = all(
        len(re.split(r"[,;/–—…]| - |\.\.\.", option.text.rstrip(".;"))) >= min(gaps, 3) - (gaps > 2)
        for option in options
    )
    words = [word for option in options for word in set(option.text.casefold().split())]
    return listed or len(set(words)) < 0.7 * len(words)


def _unlettered_bank(lines: Sequence[Line]) -> tuple[list[Option], list[Line]]:
    """The first three or more words in a row, a grid or a column, with the lines that hold them and their title."""
    for start, line in enumerate(lines):
        words, used = _bank_words(line), [line]
        if not words or (len(words) == 1 and (line.bold or line.text.isupper())):
            continue
        for above, below in pairwise(lines[start:]):
            more = _bank_words(below)
            is_alike = bool(more) and below.bold == line.bold and more[0][0].isupper() <= words[0][0].isupper()
            if not (is_alike or len(more) > 1) or numbered(below)[0] or below.base - above.base > 3 * below.size:
                break
            words, used = words + more, [*used, below]
        if len(words) >= MIN_BANK:
            title = lines[start - 1]
            is_title = start > 1 and len(title.words) <= 2 and not title.text.endswith((".", "?"))
            return [Option("", word) for word in words], [title] * is_title + used
    return [], []


def _bank_words(line: Line) -> list[str]:
    """The line's words, if commas, bullets or spaces part all of it into short ones."""
    text = re.sub(r"^[^\W\d]+(?: [^\W\d]+)?: |^[•–-] ", "", line.text)
    if numbered(line)[0] or is_answer_grid(line) or re.search(rf"{ROOM}|\(\d|[.?!] |[:?]$", text):
        return []
    words = re.split(r"\s*[,;•·|/]\s*| [–*-] ", (text[1:-1] if text[0] + text[-1] == "()" else text).rstrip(".,;•·|/ "))
    cells = line.cells(0.9 if len(words) > 1 or len(line.cells(0.9)) > 1 else 0.45)
    words = (
        [cell.text.strip(",;• ") for cell in cells if cell.text != "•"]
        if len(cells) > 1 and text == line.text
        else words
    )
    # A justified line's spaces may be as wide as a bank's.
    is_sentence = text.endswith(".") and (
        len(words) == 1 or (text[0].isupper() and len(words) == len(line.words) > 5 and not re.search("[,;•·|/]", text))
    )
    return words if not is_sentence and all(0 < len(word.split()) <= 3 for word in words) else []
