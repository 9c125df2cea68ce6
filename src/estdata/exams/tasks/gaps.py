"""Texts with gaps: each gap is a question, with options of its own or one bank of words for all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import BLANK_LINE
from estdata.exams.options import read_options
from estdata.exams.passages import paragraphs, split_task_lead
from estdata.exams.tasks.task import Entry, Task, TaskReading, is_answer_grid, numbered, numbered_entries
from estdata.items import BLANK

_N = r"(\d{1,2}(?:\.\d{1,2})?)"
_FILLED = r"(?:_+ ?[^\W_]+(?: [^\W_]+)? ?_+|\.{3,} ?[^\W\d_]+ ?\.{3,})"
_SPACE = rf"(?:{BLANK_LINE}|\.{{3}}|…|[☐□])"
_GAP_FORMS = [
    re.compile(form)
    for form in (
        rf"[(\[]{_N}\.?[)\]]\s*(?:(?<=0[)\]] ){_FILLED}|{_SPACE})",
        rf"(?:{_FILLED}(?= ?[(\[]0)|{_SPACE})\s*[(\[]{_N}\.?[)\]](?:\s*{_SPACE})?",
        rf"(?:_+|\.{{3,}}|…+) ?{_N}[.)]? ?(?:_+|\.{{3,}}|…+)",
        rf"(?<![\w(]){_N}[.)]? ?(?:(?<=0[.)] ){_FILLED}|{_SPACE})",
        rf"[(\[]{_N}[)\]]",
    )
]
_ANY_GAP = re.compile(r"__+|(?<![\[(])(?:\.{3,}|…+)|[(\[]\d{1,2}\.?[)\]]|☐")
_UNNUMBERED = re.compile(BLANK_LINE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?…])(?<!\b[A-ZÕÄÖÜŠŽ]\.)[\"”“»]?\s+(?=[\"„“«(–— ]*[A-ZÀ-ÞŠŽА-Я\0\d])|\n")
_INLINE_OPTIONS = re.compile(r"\s*\(([^()]+(?:/|, ?[B-Db-d][.)]? )[^()]+)\)")


@dataclass
class GapText:
    """A text cut at its gaps, so that `parts` is one longer than `numbers`."""

    parts: list[str]
    numbers: list[str]

    @classmethod
    def parse(cls, text: str, unnumbered: bool = False) -> "GapText | None":
        forms = [list(form.finditer(text)) for form in _GAP_FORMS]
        # A bare number in brackets is a gap only where no other form occurs; citations look the same.
        gaps = max(forms[:-1], key=len) or forms[-1]
        numbers = [gap[1] for gap in gaps]
        values = [int(number.split(".")[-1]) for number in numbers if number != "0"]
        if not values or values != list(range(values[0], values[0] + len(values))):
            gaps = list(_UNNUMBERED.finditer(text)) if unnumbered else []
            numbers = [str(ordinal + 1) for ordinal in range(len(gaps))]
        if not gaps:
            return None
        ends = [0, *(gap.end() for gap in gaps)]
        parts = [text[start : gap.start()] for start, gap in zip(ends, gaps, strict=False)] + [text[ends[-1] :]]
        # A gap's number at the start of a line begins no paragraph.
        parts = [re.sub(r"(?<![.?!:…\"”“»])\n$|^\n(?=[^\W\dA-ZÀ-ÞŠŽ])", " ", part) for part in parts]
        lengths = Counter(_dots(gap[0]) for gap in gaps)
        usual, times = lengths.most_common(1)[0]
        for at, gap in enumerate(gaps):
            # A row of dots swallows the full stop after it; where the rows are all as long, the count shows it.
            if (
                gap[0].endswith(".")
                and (_dots(gap[0]) > usual or times < 0.6 * len(gaps))
                and re.match(r"\s+[A-ZÀ-ÞŠŽ]|\s*$", parts[at + 1])
                and parts[at].rstrip()[-1:].isalpha()
            ):
                parts[at + 1] = "." + parts[at + 1]
        return cls(parts, numbers) if sum(len(part.split()) for part in parts) >= 2 * len(gaps) else None

    def whole(self) -> str:
        return (
            "".join(f"{part}({number}) ___" for part, number in zip(self.parts, self.numbers, strict=False))
            + self.parts[-1]
        )

    def sentence(self, number: str) -> str:
        """The gap's sentence, in which any other gap is a plain line."""
        marks = ["\0\0" if own == number else "\0" for own in self.numbers]
        text = "".join(part + mark for part, mark in zip(self.parts, [*marks, ""], strict=True))
        start, at = 0, text.index("\0\0")
        for end in _SENTENCE_BREAK.finditer(text):
            after_ordinal = text[end.start() - 2 : end.start() - 1].isdigit() and text[end.end()] in "\x000123456789"
            if after_ordinal and end[0] != "\n":
                continue
            if end.start() > at:
                text = text[: end.start() + len(end[0].rstrip())]
                break
            start = end.end()
        return text[start:].replace("\0\0", BLANK).replace("\0", "___").strip()


def _dots(gap: str) -> int:
    return len(re.findall(r"[.…]", re.sub(r"\d\.", "", gap)))


def read_gap_text(task: Task) -> TaskReading | None:
    layout = task.layout
    text = " ".join(line.text for line in task.lines_before(task.span.stop))
    if len(_ANY_GAP.findall(text)) < 2:
        return None
    if table := _option_table(task):
        return _with_own_options(task, *table)
    if reading := _with_numbered_runs(task):
        return reading
    # Options numbered (1), (2) look like gaps.
    if len(task.runs) > 1 or len(layout.runs_in(task.span)) > len(task.runs):
        return None
    return _sentences_with_bank(task) or _with_bank(task) or _with_inline_options(task)


def _text_and_lead(task: Task, lines: Sequence[Line], unnumbered: bool = False) -> tuple[GapText, str] | None:
    """The gapped text among these lines, and the instruction."""
    lead = split_task_lead(task.layout, lines)
    if not lead.passage:
        lead.passage = [
            line
            for group in paragraphs(task.layout, lines)
            if _UNNUMBERED.search(task.layout.text(group))
            for line in group
        ]
        lead.instruction = [line for line in lead.instruction if line not in lead.passage]
    text = GapText.parse(task.layout.text(lead.passage), unnumbered)
    return (text, " ".join(task.layout.text(lead.instruction).split())) if text else None


def _drafts(text: GapText, instruction: str, options: dict[str, list[Option]], lines: list[Line]) -> list[Draft]:
    return [
        Draft(
            number,
            f"{instruction}\n{text.sentence(number)}".strip(),
            options.get(number, []),
            lines,
            context=text.whole(),
        )
        for number in text.numbers
        if number != "0"
    ]


def _option_table(task: Task) -> tuple[int, int, dict[str, list[Option]]] | None:
    """A table headed A, B, C with a row for each gap: where it starts and ends, and each gap's options."""
    lines = task.layout.lines
    for index in task.span:
        heads = [
            word for word in lines[index].words if (label := label_of(word.text)) and label.kind in ("upper", "lower")
        ]
        names = [label.name for word in heads if (label := label_of(word.text))]
        if len(heads) < 2 or "".join(names) != "ABCDEFGH"[: len(heads)] or lines[index].words[-len(heads) :] != heads:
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
    return [Option(name, " ".join(task.layout.text(own).split()), own) for name, own in zip(names, cells, strict=True)]


def _with_own_options(task: Task, start: int, end: int, options: dict[str, list[Option]]) -> TaskReading | None:
    found = _text_and_lead(task, task.lines_before(start))
    if not found:
        return None
    drafts = _drafts(*found, options, task.lines_before(end))
    return TaskReading(drafts, task.span.start, end)


def _with_numbered_runs(task: Task) -> TaskReading | None:
    """Each gap's number with its options after or under it, in whatever order they come."""
    layout, runs = task.layout, task.runs
    options: dict[str, list[Option]] = {}
    used: set[Line] = set()
    for run, stop in zip(runs, [*(run.start for run in runs[1:]), task.span.stop], strict=False):
        first = run.markers[0]
        head = first.line.part(first.line.words[: first.first]) if first.first else layout.lines[run.start - 1]
        number = re.fullmatch(rf"(?:[^\W\d]+ )?\(?{_N}[.):]?(?: {_SPACE})?", head.text)
        if not number:
            return None
        ends = (at for at in range(run.last + 1, stop) if _ends_options(layout.lines[at], layout.lines[run.last]))
        block = read_options(layout, run, next(ends, stop))
        options[number[1].split(".")[-1]] = block.options
        used |= {head, *layout.lines[block.start : block.end]}
    lines = task.lines_before(task.span.stop)
    found = (
        _text_and_lead(task, _without_grids([line for line in lines if line not in used]), True)
        if len(options) > 1
        else None
    )
    if not found or not {number.split(".")[-1] for number in found[0].numbers} >= set(options) - {"0"}:
        return None
    own = {number: options.get(number.split(".")[-1], []) for number in found[0].numbers}
    return TaskReading(_drafts(*found, own, lines), task.span.start, task.span.stop)


def _ends_options(line: Line, last: Line) -> bool:
    return line.column is not last.column or bool(re.fullmatch(rf"\(?{_N}[.)]", line.text))


def _without_grids(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not is_answer_grid(line)]


def _sentences_with_bank(task: Task) -> TaskReading | None:
    """Numbered sentences with a gap each, and a bank of words that have no letters."""
    layout, lines = task.layout, task.lines_before(task.span.stop)
    start = next((at for at, line in enumerate(lines) if line is not task.title and numbered(line)[0]), len(lines))
    if task.runs and not task.is_one_list:
        return None
    bank, used = _unlettered_bank(task, [line for line in lines if not numbered(line)[0]])
    entries = numbered_entries(layout, [line for line in lines[start:] if line not in used])
    texts = [" ".join(layout.text(entry.lines).split()) for entry in entries]
    if not 2 <= len(entries) <= len(bank) + 1 or any(len(_UNNUMBERED.findall(text)) != 1 for text in texts):
        return None
    top = min(layout.lines.index(line) for line in (used[0], lines[start]))
    questions = [(entry, _UNNUMBERED.sub(BLANK, text), bank) for entry, text in zip(entries, texts, strict=True)]
    drafts = task.drafts(top, questions)
    for draft in drafts:
        draft.shared = [*draft.shared, *used]
    return TaskReading(drafts, top, task.span.stop)


def _with_bank(task: Task) -> TaskReading | None:
    layout, lines = task.layout, task.lines_before(task.span.stop)
    if task.runs:
        block = read_options(layout, task.runs[0], task.runs[0].last + 1 if _is_grid(task) else task.span.stop)
        bank, used = block.options, layout.lines[block.start : block.end]
        if block.beside:
            return None
    else:
        bank, used = _unlettered_bank(task, lines)
    rest = _without_grids([line for line in lines if line not in used])
    listed = (
        sum(bool(numbered(line)[0]) and not _GAP_FORMS[3].match(line.text) and line.text[0] != "(" for line in rest)
        >= 2
    )
    asks = layout.language.mentions(layout.text(rest[:3]), "gap")
    found = _text_and_lead(task, rest, unnumbered=asks) if bank and not listed else None
    if not found or len(found[0].numbers) < 2 or len(bank) < len([n for n in found[0].numbers if n != "0"]):
        return None
    if not any(re.search(r"[^\W\d_]", found[0].sentence(number).replace(BLANK, "")) for number in found[0].numbers):
        return None  # room for a heading over each paragraph, which is matching
    blanks = any(re.search(_SPACE, line.text) for line in rest)
    if task.runs and (not (asks or blanks) or _are_combinations(bank, len(found[0].numbers))):
        return None
    drafts = _drafts(*found, {number: [Option(o.label, o.text) for o in bank] for number in found[0].numbers}, lines)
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
        plain = not re.search(rf"{_SPACE}|\(\d|[.?!] ", text) and all(0 < len(word.split()) <= 3 for word in words)
        follows = bool(used) and lines[lines.index(line) - 1] is used[-1]
        if (
            plain
            and not is_answer_grid(line)
            and ((len(words) >= 3 and not used) or (follows and (len(words) > 1 or used[-1].text[-1] == ",")))
        ):
            bank += [Option("", word.strip(",;")) for word in words]
            used.append(line)
    return bank, used


def _with_inline_options(task: Task) -> TaskReading | None:
    """Options in brackets after each gap: `(1) ____ (ootama / oodata)`."""
    lines = task.lines_before(task.span.stop)
    found = _text_and_lead(task, lines)
    brackets = [_INLINE_OPTIONS.match(part) for part in found[0].parts[1:]] if found else []
    if not found or sum(map(bool, brackets)) < max(2, len(brackets) - 1):
        return None
    text, options = found[0], {}
    for at, bracket in enumerate(brackets):
        if bracket:
            text.parts[at + 1] = text.parts[at + 1][bracket.end() :]
            choices = [choice.split() for choice in re.split(r"/" if "/" in bracket[1] else ",", bracket[1])]
            lettered = all(len(words) > 1 and label_of(words[0]) for words in choices)
            options[text.numbers[at]] = [Option("", " ".join(words[lettered:])) for words in choices]
    return TaskReading(_drafts(text, found[1], options, lines), task.span.start, task.span.stop)
