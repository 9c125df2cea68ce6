"""What a face says: its number, its questions and its answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from estdata.cards.faces import Face, Half
from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import Layout
from estdata.exams.markers import Run, find_runs
from estdata.exams.options import read_options
from estdata.languages import Language

_NUMBER = re.compile(r"(?:(?:[^\W\d]{1,7}[.:]?|#|№) ?)?(\d{1,4})(?:\.| ?/ ?\d+)?")
_OWN_NUMBER = re.compile(r"(\d{1,4})[.)] (?=[^\W\d])")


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


def read_sides(faces: Sequence[Face], language: Language) -> list[Side]:
    titles = _titles(faces, language)
    sides = []
    for face in faces:
        side, numbers = Side(face), Counter[str]()
        for half in face.halves:
            _read_half(side, half, _without_trim(half.lines, titles, numbers, language), language)
        side.number = numbers.most_common(1)[0][0] if len(numbers) == 1 else None
        sides.append(side)
    return sides


def _titles(faces: Sequence[Face], language: Language) -> list[str]:
    """The game's name, and whatever else is printed on many of the cards."""
    counts = Counter(
        text for face in faces for text in {c.text for h in face.halves for line in h.lines for c in line.cells()}
    )
    repeated = [text for text, count in counts.items() if count >= max(3, 0.3 * len(faces)) and len(text) > 4]
    return [text for text in repeated if not label_of(text.split()[0]) and not language.regex("answer").match(text)]


def _without_trim(lines: list[Line], titles: list[str], numbers: Counter[str], language: Language) -> list[Line]:
    """The lines without the title and the card's number, which is counted."""
    kept = []
    for line in lines:
        page, words = line.page, []
        for cell in line.cells():
            y = cell.base - 0.3 * cell.size
            at_edge = min(y, page.height - y) < 0.125 * max(page.height, 0.8 * page.width)
            number = _NUMBER.fullmatch(cell.text)
            labelled = bool(label_of(cell.words[0].text) and len(cell.words) > 1) or language.regex("answer").match(
                cell.text
            )
            if number and at_edge and not labelled and not _follows_text(cell, lines):
                numbers.update([number[1].lstrip("0")] * all((word.confidence or 0) > 50 for word in cell.words))
            elif not process.extractOne(cell.text, titles, scorer=fuzz.ratio, score_cutoff=80):
                words += [] if _is_smudge(cell) else cell.words
        kept += [line.part(words)] if words else []
    return kept


def _is_smudge(cell: Line) -> bool:
    """What OCR makes of a band's edge or an ornament."""
    letters = [(sum(map(str.isalnum, word.text)), word.confidence or 0) for word in cell.words]
    return not any(count for count, _ in letters) or all(count <= 2 and sure < 45 for count, sure in letters)


def _follows_text(cell: Line, lines: list[Line]) -> bool:
    """A year that ends a question, or is an option, is not the card's number."""
    beside = any(
        w.base == cell.base or abs(w.base - cell.base) < 2
        for line in lines
        for w in line.words
        if 0 < cell.x0 - w.x1 < 3 * cell.size and label_of(w.text)
    )
    return beside or any(
        0 < cell.base - line.base < 1.7 * cell.size and abs(line.x0 - cell.x0) < 2 * cell.size for line in lines
    )


def _read_half(side: Side, half: Half, lines: list[Line], language: Language) -> None:
    layout = Layout(lines, language)
    lettered, numbered, _ = find_runs(layout.lines)
    runs = [run for run in lettered or numbered if run.start > 0 and _worded(layout.lines[: run.start])]
    used = 0
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        draft, used = _question(layout, run, used, following.start - 1 if following else len(lines))
        side.questions.append((draft, half.turn))
    if not runs and (unmarked := _question_without_markers(layout)):
        side.questions.append((unmarked[0], half.turn))
        used = unmarked[1]
    side.answers += _answers(layout, layout.lines[used:], half.turn)


def _worded(lines: Sequence[Line]) -> bool:
    return sum(len(line.words) for line in lines) >= 2


def _question(layout: Layout, run: Run, start: int, stop: int) -> tuple[Draft, int]:
    block = read_options(layout, run, stop)
    stem, left_out = _stem(layout, layout.lines[start : block.start] + block.beside)
    text = " ".join(layout.prose.text(stem).split())
    number = _OWN_NUMBER.match(text)
    is_ordinal = number and not text[number.end()].isupper()
    draft = Draft(
        None,
        text if not number or is_ordinal else text[number.end() :],
        block.options,
        stem + layout.lines[block.start : block.end],
    )
    if block.doubt:
        draft.flag("layout", block.doubt)
    if left_out:
        draft.flag("layout", f"A line above the question was left out: {left_out[:40]!r}.")
    if text[:1].islower():
        draft.flag("layout", "The question begins with a small letter; its first line may be missing.")
    return draft, block.end


def _stem(layout: Layout, lines: list[Line]) -> tuple[list[Line], str | None]:
    """Without a category or heading above it; also what was left out, if that may not have been one."""
    start = len(lines) - 1
    while start > 0 and _runs_on(layout, lines[start - 1], lines[start]):
        start -= 1
    doubtful = next(
        (line.text for line in lines[: max(start, 0)] if len(line.words) > 3 and not line.text.isupper()), None
    )
    return lines[max(start, 0) :], doubtful


def _runs_on(layout: Layout, above: Line, below: Line) -> bool:
    if below.base - above.base > 2.1 * max(above.size, below.size):
        return False
    if below.text[0].islower() or above.text[-1] in ",-":
        return True
    heading = above.text.isupper() and not below.text.isupper()
    short = (
        len(above.words) <= 3
        and above.text[-1].isalnum()
        and (above.x1 - above.x0) + (below.words[0].x1 - below.x0) < 0.7 * (above.column.right - above.column.left)
    )
    return not heading and not short and not layout.language.regex("question").fullmatch(above.words[0].text.strip(":"))


def _question_without_markers(layout: Layout) -> tuple[Draft, int] | None:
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
    stem, _ = _stem(layout, lines[:end])
    bulleted = all(len(cell.words) > 1 and len(cell.words[0].text) <= 2 for cell in cells)
    options = [Option("", cell.part(cell.words[bulleted:]).text, [cell]) for cell in cells] if len(cells) > 1 else []
    draft = Draft(None, " ".join(layout.prose.text(stem).split()), options, stem + rows)
    if (
        any(label_of(cell.words[0].text) for cell in cells if len(cell.words) > 1)
        or len({cell.text[0].islower() for cell in cells}) > 1
    ):
        draft.flag("layout", "The options' letters could not be read, so each line was taken for one option.")
    return draft, end + len(rows) * bool(options)


def _answers(layout: Layout, lines: list[Line], turn: int) -> list[Answer]:
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1] if groups else None
        goes_on = (
            above is not None and line.base - above.base < 2.1 * line.size and not layout.stated_answer.match(line.text)
        )
        announced = above is not None and layout.language.means(above.text, "answer")
        listed = above is not None and all(_OWN_NUMBER.match(each.text) for each in (groups[-1][0], line))
        if not announced and (listed or not goes_on):
            groups.append([])
        groups[-1].append(line)
    answers = []
    for group in groups:
        texts = [
            " ".join(layout.prose.text(group[start:end]).split())
            for start in (0, 1)
            for end in range(len(group), start, -1)
        ]
        texts = [re.sub(rf"^(?:{layout.language.pattern('answer')}\s*[:;.=–-]?\s*)", "", text) for text in texts]
        texts += [text[number.end() :] for text in texts if (number := _OWN_NUMBER.match(text))]
        if any(texts):
            answers.append(Answer([text for text in texts if text], group, turn))
    return answers
