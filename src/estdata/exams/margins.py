"""What stands beside the text and is no part of it: points, the marker's boxes, notes at numbers, line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product, takewhile
from statistics import median

from estdata.documents.cells import walls_of
from estdata.documents.labels import label_of
from estdata.documents.model import Column, Line, Page
from estdata.documents.prose import SENTENCE_END
from estdata.exams.answer_room import RIGHT_MARGIN, remove_answer_boxes
from estdata.exams.layout import AT_MOST
from estdata.exams.markers import label_is_box
from estdata.exams.markers_margin import remove_markers_margin
from estdata.languages import Language

__all__ = [
    "RIGHT_MARGIN",
    "join_stacked_numbers",
    "remove_answer_boxes",
    "remove_captions",
    "remove_continuations",
    "remove_markers_margin",
    "remove_marks_column",
    "remove_number_notes",
    "remove_scores",
    "without_line_numbers",
]

LINE_NUMBER_STEP = 5
MIN_STACKED = 8
_TALLY = re.compile(r"\(\d\d? ?[x×] ?\d\) ?[(\[]\d\d?[)\]]|\( ?[._…]+ ?/ ?\d\d? ?[^\W\d]{0,6}\.?\)")
"""So many questions of so many marks with their total, or room for a score out of so many."""
_ROOM_FOR_A_SCORE = re.compile(r"[☐□_.…/ ]+")
_AMOUNT = re.compile(r"\d+(?:[.,]\d+)?")
_SHORT_AMOUNT = re.compile(r"[(\[]?\d(?:[.,]\d\d?)? ?[^\W\d]{1,8}\.?[)\]]?")
_BRACKETED_MARK = re.compile(r"\(\d\)")
_LINE_NUMBER = re.compile(r"\(?(\d{0,2}[05])\)?")


def join_stacked_numbers(pages: Sequence[Page], language: Language) -> None:
    """`Question` in the margin with its number under it becomes one line, level with the question's first."""
    stacks = []
    for page in pages:
        words = (f for f in page.fragments if len(f.words) == 1 and len(f.text) > 4)
        for title in (f for f in words if language.means(f.text, "question")):
            below = (f for f in page.fragments if 0 < f.base - title.base < 1.6 * f.size and f.text.isdecimal())
            if number := next((f for f in below if title.x0 - 2 < f.x0 and f.x1 < title.x1 + 2), None):
                stacks.append((page, title, number))
    # A table's heading has a number under it too, but not all down the paper.
    is_habit = len({(page, round(title.base)) for page, title, _ in stacks}) >= MIN_STACKED
    for page, title, number in stacks:
        if is_habit or number.size > 1.2 * title.size:
            word = title.words[0]
            joined = [replace(word, x1=word.middle), replace(word, text=number.text, x0=word.middle + word.size / 3)]
            page.fragments = [f for f in page.fragments if f not in (title, number)] + [title.part(joined)]


def remove_scores(pages: Sequence[Page], language: Language) -> None:
    """Take out the points in the margins, with the boxes and lines that the marker writes the score on."""
    points, room = language.pattern("points"), _ROOM_FOR_A_SCORE.pattern
    score = re.compile(
        rf"(?:{room})?(?:[(\[]?{AT_MOST}?\d+(?:[.,]\d)?\s?{points}\.?[)\]]?|\[\d\]|(?<=/)\d+)(?:{room})?"
    )
    found: list[Line] = []
    for page in pages:
        left, right = (1 - RIGHT_MARGIN) / 1.5 * page.width, RIGHT_MARGIN * page.width
        for f in [f for f in page.fragments if f.x0 < left and f.words[1:] and f.words[0].size < 0.8 * f.words[1].size]:
            if score.fullmatch(f.words[0].text):
                page.fragments[page.fragments.index(f)] = f.part(f.words[1:])
        margin = [f for f in page.fragments if (f.x0 > right or f.x1 < left) and len(f.words) <= 5]
        scores = [f for f in margin if score.fullmatch(f.text) and not _is_an_option(f, page)]
        scores = [f for f in scores if f.x0 > right or (f.text[0] != "[" and _has_text_beside(f, page))]
        scores += [f for f in page.fragments if f.x0 > 0.7 * page.width and _TALLY.fullmatch(f.text)]
        if scores:
            rooms = [f for f in margin if _ROOM_FOR_A_SCORE.fullmatch(f.text) or language.means(f.text, "points")]
            rooms = [f for f in rooms if not any(_is_its_text(other, f) for other in margin if other not in scores)]
            gone = {*scores, *(f for f in rooms if any(_in_one_lane(f, other) for other in scores))}
            page.fragments = [fragment for fragment in page.fragments if fragment not in gone]
            found += scores
    if len(found) > 2:
        _clear_markers_margin(pages, found, language)


def _clear_markers_margin(pages: Sequence[Page], scores: Sequence[Line], language: Language) -> None:
    """Where the points stand outside all running text, that margin's boxes and their numbers are the marker's too."""
    prose = [fragment for page in pages for fragment in page.fragments if len(fragment.words) > 5]
    x = median(fragment.x0 for fragment in scores)
    beyond = [fragment for fragment in prose if (fragment.x1 > x if x > pages[0].width / 2 else fragment.x0 < x + 10)]
    if len(prose) < 5 or len(beyond) > 0.02 * len(prose):
        return
    lane = x - 2 * scores[0].size, median(fragment.x1 for fragment in scores) + 2.5 * scores[0].size
    if x < pages[0].width / 2:
        lane = 0, median(fragment.x1 for fragment in scores) + 0.8 * scores[0].size

    def is_markers(f: Line) -> bool:
        is_plain = f.text.isdecimal() or _ROOM_FOR_A_SCORE.fullmatch(f.text) or language.mentions(f.text, "points")
        return lane[0] < f.x0 and (f.x1 < lane[1] or x > pages[0].width / 2) and bool(is_plain)

    for page in pages:
        page.fragments = [fragment for fragment in page.fragments if not is_markers(fragment)]
        page.shapes = [shape for shape in page.shapes if not (lane[0] < shape.x0 and shape.x1 < lane[1] + 15)]


def _has_text_beside(score: Line, page: Page) -> bool:
    return any(abs(f.base - score.base) < score.size and f.x0 > score.x1 for f in page.fragments)


def _is_its_text(text: Line, box: Line) -> bool:
    return abs(text.base - box.base) < 2 and 0 <= text.x0 - box.x1 < 1.5 * box.size


def _is_an_option(fragment: Line, page: Page) -> bool:
    """`D. 4 points` in a row of options."""
    row = [f for f in page.fragments if abs(f.base - fragment.base) < 0.4 * fragment.size and f is not fragment]
    labels = [
        label for f in row if len(f.words) == 1 and 0 < fragment.x0 - f.x1 < 3 * f.size if (label := label_of(f.text))
    ]
    # A lone box before the points is for the marker.
    boxes = sum(label_is_box(f.words[0].text) for f in row)
    return any(label.kind != "tick" or boxes > 1 for label in labels)


def _in_one_lane(room: Line, score: Line) -> bool:
    apart = max(room.x0 - score.x1, score.x0 - room.x1)
    beside = abs(room.base - score.base) < score.size and apart < 2 * score.size
    return beside or (apart < 0 and abs(room.base - score.base) < 2.5 * score.size)


def remove_captions(pages: Sequence[Page], language: Language) -> None:
    """Take out what most questions have at the right end of their first line: `Answer`, or its points."""
    found: dict[tuple[str, int], list[Line]] = defaultdict(list)
    for page in pages:
        for f in (f for f in page.fragments if f.x0 > RIGHT_MARGIN * page.width and len(f.words) < 4):
            is_caption = _SHORT_AMOUNT.fullmatch(f.text) or language.means(f.text, "answer", "points")
            if is_caption and not _is_an_option(f, page) and _is_on_a_numbered_line(f, page):
                found[_wording(f), round(f.x1 / 10)].append(f)
            elif _BRACKETED_MARK.fullmatch(f.text) and f.x1 > 0.85 * page.width and _ends_its_row(f, page):
                found["(#)", round(f.x1 / 10)].append(f)
            elif len(f.text) == 1 and f.text.isdecimal() and _is_a_lone_mark(f, page):
                found["#", round(f.x1 / 10)].append(f)
    counts = [(own, Counter(f.text for f in own)) for own in found.values()]
    gone = {f for own, texts in counts if len(own) > max(4, 2 * len(texts)) or max(texts.values()) > 4 for f in own}
    edges = {(f.text, round(f.x1)) for f in gone}
    for page in pages if gone else ():
        # A full line may run up to its points.
        kept = (f for f in page.fragments if f not in gone)
        page.fragments = [
            f.part(f.words[:-1])
            if f.words[1:] and (f.words[-1].text, round(f.x1)) in edges and f.words[-2].text[-1] in ".?:"
            else f
            for f in kept
        ]


def remove_marks_column(pages: Sequence[Page], language: Language) -> None:
    """Take out the amounts in a ruled table's last column, where that is headed `Marks`."""
    lanes = set()
    for page in pages:
        for f in (f for f in page.fragments if f.x0 > RIGHT_MARGIN * page.width and language.means(f.text, "points")):
            walls = walls_of(f.moved_to(Column(page, 0, page.width)))
            before = [x for x in walls if x < f.x0]
            lanes |= {before[-1]} if before and walls[-1] > f.x1 and walls[-1] - before[-1] < 6 * f.size else set()
    for page, x in product(pages, lanes):
        ends = [f for f in page.fragments if f.words[-1].x0 > x and _AMOUNT.fullmatch(f.words[-1].text)]
        marks = {
            f for f in ends if any(abs(x - wall) < 1 for wall in walls_of(f.moved_to(Column(page, 0, page.width))))
        }
        page.fragments = [
            f.part(f.words[:-1]) if f in marks else f for f in page.fragments if f.words[1:] or f not in marks
        ]


def _ends_its_row(mark: Line, page: Page) -> bool:
    row = [f for f in page.fragments if abs(f.base - mark.base) < 0.5 * mark.size and f is not mark]
    return all(f.x1 < mark.x0 for f in row) and (bool(row) or mark.bold)


def _is_a_lone_mark(digit: Line, page: Page) -> bool:
    """Whether it stands at the edge, beside a sentence, with no other cell between."""
    row = [f for f in page.fragments if abs(f.base - digit.base) < 0.5 * digit.size and f is not digit]
    last = max(row, key=lambda fragment: fragment.x1, default=digit)
    return digit.x0 > 0.85 * page.width and last.x1 < digit.x0 and len(last.text) > 3 and last.x0 < 0.3 * page.width


def _is_on_a_numbered_line(caption: Line, page: Page) -> bool:
    row = (f for f in page.fragments if abs(f.base - caption.base) < 0.5 * max(f.size, caption.size))
    first = min(row, key=lambda fragment: fragment.x0)
    return first is not caption and bool(re.match(r"(?:[^\W\d]+\.? )?\d", first.text))


def remove_number_notes(pages: Sequence[Page], language: Language) -> None:
    """Take out the short lines stacked under each `Question 3`, where they give its score in the same words."""
    heading = re.compile(rf"{language.pattern('question')} \d+")
    stacks = [
        (page, list(takewhile(lambda below: not heading.match(below.text), _stack_under(fragment, page))))
        for page in pages
        for fragment in page.fragments
        if len(fragment.words) == 2 and fragment.words[1].text.isdecimal() and heading.fullmatch(fragment.text)
    ]
    counts = Counter(wording for _, stack in stacks for wording in set(map(_wording, stack)))
    usual = {wording for wording, count in counts.items() if count >= max(3, 0.6 * len(stacks))}
    if not any("#" in wording and re.search(r"[^\W\d]{4}", wording) for wording in usual):
        return
    for page, stack in stacks:
        end = max((at + 1 for at, fragment in enumerate(stack) if _wording(fragment) in usual), default=0)
        page.fragments = [fragment for fragment in page.fragments if fragment not in stack[:end]]


def remove_continuations(pages: Sequence[Page], language: Language) -> None:
    """Take out `Question 3 (continued)` from the tops of pages."""
    note = re.compile(rf"{language.pattern('question', 'task')} \d+\W+{language.pattern('continued')}\W*")
    for page in pages:
        page.fragments = [f for f in page.fragments if f.base > 0.2 * page.height or not note.fullmatch(f.text)]


def _wording(fragment: Line) -> str:
    return _AMOUNT.sub("#", fragment.text)


def _stack_under(heading: Line, page: Page) -> list[Line]:
    below = (f for f in page.fragments if 0 < f.base - heading.base < 8 * heading.size and abs(f.x0 - heading.x0) < 15)
    stack: list[Line] = []
    for fragment in sorted(below, key=lambda fragment: fragment.base):
        if len(fragment.words) > 5 or fragment.text.endswith(SENTENCE_END) or label_of(fragment.words[0].text):
            break
        stack.append(fragment)
    return stack


def without_line_numbers(lines: Sequence[Line]) -> list[Line]:
    """A passage's 5, 10, 15 stand as many lines apart as they count, which no other numbers do."""
    found = {index: number for index, line in enumerate(lines) if (number := _line_number(line))}
    kept = list(lines)
    for index, (value, rest) in found.items():
        steps = (-LINE_NUMBER_STEP, LINE_NUMBER_STEP)
        counts_lines = any(index + step in found and found[index + step][0] == value + step for step in steps)
        if not counts_lines and not (value == LINE_NUMBER_STEP and _interrupts(lines, index, rest)):
            continue
        if any(label_of(line.words[0].text) and line.x0 < rest.x0 - 2 for line in lines[max(index - 3, 0) : index]):
            continue
        if any(line.words[0].text == str(value + 1) for line in lines[index + 1 : index + 3]):
            continue  # every row has its number
        kept[index] = rest
        if value == LINE_NUMBER_STEP and index >= value - 1:
            first = lines[index - value + 1]
            if first.words[0].text == "1" and first.words[1:] and first.words[0].x1 < rest.x0:
                kept[index - value + 1] = first.part(first.words[1:])
    return kept


def _line_number(line: Line) -> tuple[int, Line] | None:
    """The multiple of five that stands apart at either end of a line of prose, and the line without it."""
    words = line.words
    if len(words) < 3:
        return None
    if (first := _LINE_NUMBER.fullmatch(words[0].text)) and words[1].x0 - words[0].x1 > 0.5 * line.size:
        return int(first[1]), line.part(words[1:])
    if words[-1].x0 - words[-2].x1 > line.size and (last := _LINE_NUMBER.fullmatch(words[-1].text)):
        return int(last[1]), line.part(words[:-1])
    return None


def _interrupts(lines: Sequence[Line], index: int, rest: Line) -> bool:
    """Whether the number stands in the middle of a paragraph's sentence."""
    above = lines[max(index - 3, 0) : index]
    is_prose = len(above) == 3 and all(len(line.words) > 5 and not label_of(line.words[0].text) for line in above)
    goes_on = is_prose and not above[-1].text.endswith(SENTENCE_END) and abs(above[-1].x0 - rest.x0) < 2
    return goes_on and rest.base - above[-1].base < 1.7 * rest.size and not lines[index].words[0].style.bold
