"""Gaps that are all filled from one bank of words."""

import re
from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Option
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


def read_sentences_with_bank(task: Task) -> TaskReading | None:
    """Numbered sentences with a gap each, and a bank of words that have no letters."""
    layout, lines = task.layout, task.lines_before(task.span.stop)
    start = next((at for at, line in enumerate(lines) if line is not task.title and numbered(line)[0]), len(lines))
    if task.runs and not task.is_one_list:
        return None
    bank, used = _unlettered_bank(task, [line for line in lines if not numbered(line)[0]])
    entries = numbered_entries(layout, [line for line in lines[start:] if line not in used])
    texts = [" ".join(layout.text(entry.lines).split()) for entry in entries]
    if not 2 <= len(entries) <= len(bank) + 1 or any(len(UNNUMBERED.findall(text)) != 1 for text in texts):
        return None
    top = min(layout.lines.index(line) for line in (used[0], lines[start]))
    questions = [(entry, UNNUMBERED.sub(BLANK, text), bank) for entry, text in zip(entries, texts, strict=True)]
    drafts = task.drafts(top, questions)
    for draft in drafts:
        draft.shared = [*draft.shared, *used]
    return TaskReading(drafts, top, task.span.stop)


def read_text_with_bank(task: Task) -> TaskReading | None:
    layout, lines = task.layout, task.lines_before(task.span.stop)
    if task.runs:
        block = read_options(layout, task.runs[0], task.runs[0].last + 1 if _is_grid(task) else task.span.stop)
        bank, used = block.options, layout.lines[block.start : block.end]
        if block.beside:
            return None
    else:
        bank, used = _unlettered_bank(task, lines)
    rest = without_grids([line for line in lines if line not in used])
    listed = (
        sum(bool(numbered(line)[0]) and not GAP_FORMS[3].match(line.text) and line.text[0] != "(" for line in rest) >= 2
    )
    asks = layout.language.mentions(layout.text(rest[:3]), "gap")
    found = text_and_lead(task, rest, unnumbered=asks) if bank and not listed else None
    if not found or len(found[0].numbers) < 2 or len(bank) < len([n for n in found[0].numbers if n != "0"]):
        return None
    if not any(re.search(r"[^\W\d_]", found[0].sentence(number).replace(BLANK, "")) for number in found[0].numbers):
        return None  # room for a heading over each paragraph, which is matching
    blanks = any(re.search(ROOM, line.text) for line in rest)
    if task.runs and (not (asks or blanks) or _are_combinations(bank, len(found[0].numbers))):
        return None
    drafts = gap_drafts(*found, {number: [Option(o.label, o.text) for o in bank] for number in found[0].numbers}, lines)
    return TaskReading(drafts, task.span.start, task.span.stop)


def _is_grid(task: Task) -> bool:
    return task.runs[0].last - task.runs[0].start + 1 < len(task.runs[0].markers)


def _are_combinations(options: Sequence[Option], gaps: int) -> bool:
    """Options such as `went / has gone` fill all the gaps at once, and so make one question."""
    listed = all(
        len(re.split(r"[,;/–—…]| - |\.\.\.", option.text.rstrip(".;"))) >= min(gaps, 3) - (gaps > 2)
        for option in options
    )
    words = [word for option in options for word in set(option.text.casefold().split())]
    return listed or len(set(words)) < 0.7 * len(words)


def _unlettered_bank(task: Task, lines: Sequence[Line]) -> tuple[list[Option], list[Line]]:
    """Words set apart by commas, bullets or space, on lines of their own."""
    bank: list[Option] = []
    used: list[Line] = []
    for line in lines:
        cells = line.cells(0.9)
        text = re.sub(r"^[^\W\d]+(?: [^\W\d]+)?: ", "", line.text)
        words = [cell.text for cell in cells] if len(cells) > 1 else re.split(r"\s*[,;•·|/]\s*", text.rstrip(".,;"))
        plain = not re.search(rf"{ROOM}|\(\d|[.?!] ", text) and all(0 < len(word.split()) <= 3 for word in words)
        follows = bool(used) and lines[lines.index(line) - 1] is used[-1]
        if (
            plain
            and not is_answer_grid(line)
            and ((len(words) >= 3 and not used) or (follows and (len(words) > 1 or used[-1].text[-1] == ",")))
        ):
            bank += [Option("", word.strip(",;")) for word in words]
            used.append(line)
    return bank, used
