"""A text cut at its gaps, in the ways that papers number and draw them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import BLANK_LINE
from estdata.exams.passages import is_instruction, paragraphs, split_task_lead
from estdata.exams.tasks.task import Task, is_answer_grid, is_room_to_write
from estdata.items import BLANK

GAP_NUMBER = r"(\d{1,3}(?:\.\d{1,2})?)"
_FILLED = r"(?:_+ ?[^\W_]+(?: [^\W_]+)? ?_+|\.{3,} ?[^\W\d_]+ ?\.{3,})"
ROOM = rf"(?:{BLANK_LINE}|\.{{3}}|…|[☐□]|-{{4,}})"
GAP_FORMS = [
    re.compile(form)
    for form in (
        rf"[(\[]{GAP_NUMBER}\.?[)\]]\s*(?:(?<=0[)\]] ){_FILLED}|{ROOM})",
        rf"(?:{_FILLED}(?= ?[(\[]0)|{ROOM})\s*[(\[]{GAP_NUMBER}\.?[)\]](?:\s*{ROOM})?",
        rf"(?:_+|\.{{3,}}|…+) ?{GAP_NUMBER}[.)]? ?(?:_+|\.{{3,}}|…+)",
        rf"(?<![\w(]){GAP_NUMBER}[.)]?\s?(?:(?<=0[.)] ){_FILLED}|{ROOM})",
        rf"(?:_{{2,}}|\.{{4,}}) ?{GAP_NUMBER}\)?(?![\w.]\w)",
        rf"(?:\.\.|(?<!\S))(?:[(\[] |\(|[<{{]|[-–] ?){GAP_NUMBER}(?: [)\]]|\)(?=\.\.)|[>}}]| ?[-–])(?:\.\.)?(?![\w])",
        rf"[(\[]{GAP_NUMBER}[)\]](?:_| \[\])?",
    )
]
_INSIDE = r"(?:[^()\[\]]|(?<=\b[a-eA-E])\))"
IN_BRACKETS = rf"[(\[](?={_INSIDE}*?[/|;,]|[Aa][.)] {_INSIDE}+? [Bb][.)] )({_INSIDE}+)[)\]]"
_RAISED_NUMBER = re.compile(r"(?<=__|\.\.|……) ?⁽?([⁰¹²³⁴-⁹]{1,2})⁾?| ⁽?([⁰¹²³⁴-⁹]{1,2})⁾?(?= ?(?:__|\.\.|……))")
UNNUMBERED = re.compile(BLANK_LINE)
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))
"""Latin, Greek and Cyrillic; `re` has no class for them."""
_SENTENCE_BREAK = re.compile(rf"(?<=[.!?…])(?<!\b[{_CAPITALS}]\.)[\"”“»]?\s+(?=[\"„“«(¿¡–— ]*[{_CAPITALS}\0\d])|\n")


@dataclass
class GapText:
    """A text cut at its gaps, so that `parts` is one longer than `numbers`."""

    parts: list[str]
    numbers: list[str]

    @classmethod
    def parse(cls, text: str, unnumbered: bool = False) -> "GapText | None":
        text = _RAISED_NUMBER.sub(lambda raised: f" ({unicodedata.normalize('NFKC', raised[1] or raised[2])})", text)
        forms = [list(form.finditer(text)) for form in GAP_FORMS]
        # A bare number in brackets is a gap only where no other form occurs; citations look the same.
        gaps = max(forms[:-1], key=lambda own: (len(own), sum(len(gap[0]) for gap in own))) or forms[-1]
        numbers = [gap[1] for gap in gaps]
        values = [int(number.split(".")[-1]) for number in numbers if number != "0"]
        # Numbers that are all there, but out of order, still say which gap is which.
        if not values or sorted(values) != list(range(min(values), min(values) + len(values))):
            gaps = list(UNNUMBERED.finditer(text)) if unnumbered else []
            numbers = [str(ordinal + 1) for ordinal in range(len(gaps))]
        if not gaps:
            return None
        ends = [0, *(gap.end() for gap in gaps)]
        parts = [text[start : gap.start()] for start, gap in zip(ends, gaps, strict=False)] + [text[ends[-1] :]]
        # A gap's number at the start of a line begins no paragraph.
        parts = [re.sub(rf"(?<![.?!:…\"”“»])\n$|^\n(?=[^\W\d{_CAPITALS}])", " ", part) for part in parts]
        inside = {
            _dots(gap[0]) for gap, after in zip(gaps, parts[1:], strict=True) if re.match(r" [a-zß-ÿšžа-я]", after)
        }
        for at, gap in enumerate(gaps):
            # A row of dots swallows the full stop after it; where the rows are all as long, the count shows it.
            if (
                gap[0].endswith(".")
                and inside != {_dots(gap[0])}
                and re.match(rf"\s+[{_CAPITALS}]|\s*$", parts[at + 1])
                and re.search(r"[^\W\d],?\s*$", parts[at])
            ):
                parts[at + 1] = "." + parts[at + 1]
        return cls(parts, numbers) if sum(len(part.split()) for part in parts) >= 2 * len(gaps) else None

    @property
    def is_in_order(self) -> bool:
        values = [int(number.split(".")[-1]) for number in self.numbers]
        return values == sorted(values)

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


def _before_next_part(task: Task, lines: Sequence[Line]) -> Sequence[Line]:
    """Under the last gap, a heading with an instruction begins a part that has no number."""
    gapped = [at for at, line in enumerate(lines) if re.search(ROOM, line.text) and not is_room_to_write(line)]
    for at in range(gapped[-1] + 1, len(lines) - 1) if gapped else ():
        if lines[at].bold and any(is_instruction(task.layout, line.text) for line in lines[at : at + 2]):
            return lines[:at]
    return lines


def text_and_lead(task: Task, lines: Sequence[Line], unnumbered: bool = False) -> tuple[GapText, str] | None:
    """The gapped text among these lines, and the instruction."""
    lines = _before_next_part(task, lines)
    lead = split_task_lead(task.layout, lines)
    if not lead.passage:
        lead.passage = [
            line
            for group in paragraphs(task.layout, lines)
            if UNNUMBERED.search(task.layout.text(group))
            for line in group
        ]
        lead.instruction = [line for line in lead.instruction if line not in lead.passage]
    text = GapText.parse(task.layout.text(lead.passage), unnumbered)
    return (text, task.layout.instruction(lead.instruction)) if text else None


def gap_drafts(text: GapText, instruction: str, options: dict[str, list[Option]], lines: list[Line]) -> list[Draft]:
    drafts = [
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
    for draft in drafts if not text.is_in_order else ():
        draft.flag("layout", "The gaps' numbers are out of order, so the text may have been read in the wrong order.")
    return drafts


def without_grids(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not is_answer_grid(line)]


def bracketed_options(text: str) -> list[Option]:
    """The choices in a bracket, parted by the first of these signs that it has, without any letters."""
    sign = next((sign for sign in "/|;," if sign in text), None)
    choices = [choice.split() for choice in (text.split(sign) if sign else re.split(r"\s(?=[B-Eb-e][.)]\s)", text))]
    lettered = all(len(words) > 1 and label_of(words[0]) for words in choices)
    return [Option("", " ".join(words[lettered:])) for words in choices]
