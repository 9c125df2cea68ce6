"""What a face says: its number, its questions and its answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from estdata.cards.faces import Face, Half
from estdata.cards.headings import doubt_headings, split_heading
from estdata.cards.labels import with_plain_labels
from estdata.cards.trim import Trim
from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import Layout
from estdata.exams.markers import Run, find_runs
from estdata.exams.options import read_options
from estdata.languages import Language

# In a question set in capitals, only its four digits tell a year.
_OWN_NUMBER = re.compile(r"(\d{1,3}|\d{4}(?!\. [A-ZÕÄÖÜŠŽ]{2}))[.)] (?=[^\W\d])")
_LISTED = re.compile(r"\d{1,4}(?:[.)] |[.)](?=[^\W\d]))")
_AFTER_COLON = re.compile(r"[^:]*[^\W\d]{4} ?: ?(.+)")
_BULLET = re.compile(r"^(?:[*•·°«] ?|[»+=>] )")
# Tesseract takes the low quotation mark for a comma or a guillemet.
_LOW_QUOTE = re.compile(r'(?<!\S)[,„»] ?(?=\w[^„“”"«]*[“”"])')


@dataclass
class Answer:
    """`texts` are the ways to take it, the likeliest first: with and without the lines under it."""

    texts: list[str]
    lines: list[Line]
    turn: int


@dataclass(eq=False)
class Side:
    face: Face
    number: str | None = None
    questions: list[tuple[Draft, int]] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    headings: dict[Draft, list[Line]] = field(default_factory=dict)
    ends: dict[int, str] = field(default_factory=dict)
    """For a two-way card whose ends differ, the number at each turn's end. An end that has none has an empty one."""

    def same_ends(self, other: "Side") -> bool:
        """Whether the print shows which end of the other side belongs to which end of this one."""
        return bool(self.ends) and set(self.ends.values()) == set(other.ends.values())


def read_sides(faces: Sequence[Face], language: Language) -> list[Side]:
    trim = Trim(faces, language)
    sides = [_read_side(face, trim, language, []) for face in faces]
    # A back may repeat its question above the answer, which shows only once the fronts are read.
    asked = [draft.question for side in sides for draft, _ in side.questions if _is_labelled(draft)]
    sides = [
        side
        if all(_is_labelled(draft) for draft, _ in side.questions)
        else _read_side(side.face, trim, language, asked)
        for side in sides
    ]
    _settle_ends(sides)
    doubt_headings({draft: lines for side in sides for draft, lines in side.headings.items()})
    return sides


def _read_side(face: Face, trim: Trim, language: Language, asked: list[str]) -> Side:
    side = Side(face)
    halves = [(half, trim.taken_off(face, half)) for half in face.halves]
    for half, trimmed in halves:
        _read_half(side, half, with_plain_labels(trimmed.lines), language, asked)
    numbers = {number for _, trimmed in halves for number in trimmed.numbers}
    side.number = numbers.pop() if len(numbers) == 1 else None
    ends = {half.turn: "".join(trimmed.numbers[:1]) for half, trimmed in halves}
    side.ends = ends if len(set(ends.values())) == 2 else {}
    return side


def _is_labelled(draft: Draft) -> bool:
    return any(option.label for option in draft.options)


def _settle_ends(sides: list[Side]) -> None:
    """Ends differ by design on nearly every card of a deck, and by a misread number on a few."""
    two_way = sum(len(side.face.halves) == 2 for side in sides)
    kinds = Counter(all(side.ends.values()) for side in sides if side.ends)
    for side in sides:
        if side.ends and (two_way < 4 or kinds[all(side.ends.values())] < 0.75 * two_way):
            side.ends = {}
        elif side.ends and all(side.ends.values()):
            side.number = min(side.ends.values(), key=int)


def _read_half(side: Side, half: Half, lines: list[Line], language: Language, asked: list[str]) -> None:
    layout = Layout(lines, language)
    lettered, numbered, _ = find_runs(layout.lines)
    # The questions of a card may be numbered too.
    numbered = [run for run in numbered if not any(run.start < other.start < run.last for other in numbered)]
    runs = [run for run in _restarted(lettered) or numbered if run.start > 0 and _worded(layout.lines[: run.start])]
    used = 0
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        draft, used, heading = _question(layout, run, used, following.start - 1 if following else len(lines))
        side.headings[draft] = heading
        side.questions.append((draft, half.turn))
    if not runs and (unmarked := _question_without_markers(layout)):
        draft, used, heading = unmarked
        if len(draft.options) < 4 and process.extractOne(draft.question, asked, scorer=fuzz.ratio, score_cutoff=94):
            used = next(at + 1 for at, line in enumerate(layout.lines) if line.text.endswith("?"))
        else:
            side.headings[draft] = heading
            side.questions.append((draft, half.turn))
    side.answers += _answers(layout, layout.lines[used:], half.turn)


def _restarted(runs: list[Run]) -> list[Run]:
    """A second A begins the next question's options, however near the first question's they stand."""
    parts = []
    for run in runs:
        names = [marker.label.name for marker in run.markers]
        period = names.index(names[0], 1) if names[0] and names[0] in names[1:] else 0
        if period > 1 and names == names[:period] * (len(names) // period):
            parts += [Run(run.markers[at : at + period], run.style) for at in range(0, len(names), period)]
        else:
            parts.append(run)
    return parts


def _text(layout: Layout, lines: Sequence[Line]) -> str:
    return _LOW_QUOTE.sub("„", " ".join(layout.prose.text(lines).split()))


def _worded(lines: Sequence[Line]) -> bool:
    return sum(len(line.words) for line in lines) >= 2


def _question(layout: Layout, run: Run, start: int, stop: int) -> tuple[Draft, int, list[Line]]:
    """The question, the line after it, and the lines above it that were taken for a heading."""
    block = read_options(layout, run, stop)
    heading, stem = split_heading(layout.lines[start : block.start] + block.beside, layout.language)
    for option in block.options:
        option.text = _LOW_QUOTE.sub("„", option.text)
    draft = Draft(None, _stem_text(layout, stem), block.options, stem + layout.lines[block.start : block.end])
    if block.doubt:
        draft.flag("layout", block.doubt)
    below = layout.lines[block.end : min(block.end + 1, stop)]
    if below and _may_be_option(layout, layout.lines[block.end - 1], below[0]):
        draft.flag("layout", f"A line under the options was left out: {below[0].text[:40]!r}.")
    if draft.question[:1].islower():
        draft.flag("layout", "The question begins with a small letter; its first line may be missing.")
    elif not re.match(r"[„“\"«»(…]?\w(?![)\]])|[._]{3}", draft.question):
        draft.flag("layout", "The question begins with a stray sign.")
    return draft, block.end, heading


def _stem_text(layout: Layout, lines: list[Line]) -> str:
    """Without `Question:` or a number before it."""
    text = re.sub(rf"^{layout.language.pattern('question')}(?: ?\d+)?[:.] ", "", _text(layout, lines))
    number = _OWN_NUMBER.match(text)
    # An ordinal is followed by a small letter.
    return text[number.end() :] if number and text[number.end()].isupper() else text


def _may_be_option(layout: Layout, above: Line, line: Line) -> bool:
    return line.base - above.base < 1.9 * above.size and not layout.stated_answer.match(line.text)


def _question_without_markers(layout: Layout) -> tuple[Draft, int, list[Line]] | None:
    """Options that are only bulleted, or bare, under a line that ends in a question mark."""
    lines = layout.lines
    end = next((at + 1 for at, line in enumerate(lines) if line.text.endswith("?")), 0)
    rows: list[Line] = []
    for line in lines[end:] if end else ():
        if layout.stated_answer.match(line.text) or (rows and line.base - rows[-1].base > 3 * line.size):
            break
        rows.append(line)
    cells = [cell for line in rows for cell in line.cells(2)]
    if not end:
        return None
    heading, stem = split_heading(lines[:end], layout.language)
    bulleted = all(len(cell.words) > 1 and len(cell.words[0].text) <= 2 for cell in cells) and (
        len({cell.words[0].text for cell in cells}) < len(cells)
    )
    texts = [_BULLET.sub("", cell.part(cell.words[bulleted:]).text) for cell in cells]
    options = [Option("", text, [cell]) for text, cell in zip(texts, cells, strict=True)] if len(cells) > 1 else []
    draft = Draft(None, _stem_text(layout, stem), options, stem + rows)
    if (
        any(label_of(cell.words[0].text) for cell in cells if len(cell.words) > 1)
        or len({text[:1].islower() for text in texts}) > 1
    ):
        draft.flag("layout", "The options' letters could not be read, so each line was taken for one option.")
    return draft, end + len(rows) * bool(options), heading


def _answers(layout: Layout, lines: list[Line], turn: int) -> list[Answer]:
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1] if groups else None
        goes_on = (
            above is not None and line.base - above.base < 2.1 * line.size and not layout.stated_answer.match(line.text)
        )
        announced = above is not None and layout.language.means(above.text, "answer")
        listed = above is not None and all(_LISTED.match(each.text) for each in (groups[-1][0], line))
        if not announced and (listed or not goes_on):
            groups.append([])
        groups[-1].append(line)
    answers = []
    for group in groups:
        texts = [_text(layout, group[start:end]) for start in (0, 1) for end in range(len(group), start, -1)]
        texts += [text[number.end() :] for text in texts if (number := _LISTED.match(text))]
        texts = [re.sub(rf"^(?:{layout.language.pattern('answer')}\s*[:;.=–-]?\s*)", "", text) for text in texts]
        # The word for the answer may be misread, or be one of the game's own.
        texts += [said[1] for text in texts if (said := _AFTER_COLON.match(text))]
        if any(texts):
            answers.append(Answer([text for text in texts if text], group, turn))
    return answers
