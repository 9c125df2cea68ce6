"""A paper's lines with everything that is inferred from the whole document: its markers, numbers and habits."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from string import ascii_uppercase

from estdata.documents.drawings import CROSSES
from estdata.documents.model import Line, Word
from estdata.documents.prose import Prose
from estdata.exams.lanes import unfolded
from estdata.exams.markers import MAX_OPTIONS, Marker, Run, find_runs
from estdata.exams.mending import mend_labels, separate_labels, with_glyphs_lettered, with_missing_stops
from estdata.exams.numbering import (
    Number,
    doubt_the_cover,
    favouring_bulleted,
    find_numbers,
    lettered_parts,
    letters_as_numbers,
    ordinals_as_numbers,
    romans_as_numbers,
)
from estdata.exams.roman_parts import with_roman_parts_numbered
from estdata.languages import Language

BLANK_LINE = r"(?:_{2,}|\.{4,}|…[….]+|(?:[._] ){3,}[._])"
AT_MOST = r"(?i:m[aá][xk]\w*\.?:? )"
ONLY_BLANKS = re.compile(r"[\s_.,;:…☐□]*")
_GAP_IN_LINE = re.compile(rf"[^\W\d_] {BLANK_LINE}")
_MARKS = re.compile(r"(?<=\s)\[\d\]\Z")
_TAG = re.compile(r"(?<=[.?:]) \[\d[^\]]{0,4}[^\W\d]{2}[^\]]{0,10}\]\Z")
"""A question's type after its last sentence, such as `[1 aus 6]`."""
_ROW_OF_NUMBERS = re.compile(r"\D*\d{1,3}(?: \d{1,3}){2,}")
_SCORE_RANGE = re.compile(r"\A\(0[–-]\d{1,2}\)")


class Layout:
    """`runs` are the options' markers. `lists` are runs of numbers that may be options, where nothing else is."""

    def __init__(self, lines: Sequence[Line], language: Language) -> None:
        self.lines = with_missing_stops(with_glyphs_lettered([separate_labels(line) for line in lines]))
        mend_labels(self.lines)
        renumbered = with_roman_parts_numbered(self.lines)
        self.has_roman_parts = renumbered != self.lines
        self.lines = unfolded(renumbered)
        self.language = language
        self.prose = Prose(self.lines, language.words["conjunction"])
        numbers = find_numbers(self.lines, language)
        named = next((n.index for n in numbers if n.keyword and language.means(n.keyword, "task")), None)
        # A key at the end may number the tasks otherwise.
        numbers += romans_as_numbers(self.lines[:named], language) or ordinals_as_numbers(self.lines[:named], language)
        headings = {number.index for number in numbers if self._heads_a_task(number)}
        answers = {
            at for at, line in enumerate(self.lines) if len(line.words) < 6 and self.stated_answer.match(line.text)
        }
        answers |= {number.index for number in numbers if number.answer}
        answers |= {at for at, rows in enumerate(pairwise(self.lines), 1) if _is_answer_row(*rows)}
        self.lettered_parts = lettered_parts(self.lines, numbers, language)
        self.runs, numbered, parts = find_runs(self.lines, headings, answers.union(self.lettered_parts))
        numbers += letters_as_numbers(parts)
        numbers = favouring_bulleted(numbers, self.lines) if len(self.runs) < 3 else numbers
        self.numbers = sorted(numbers, key=lambda number: number.index)
        doubt_the_cover(self.numbers, self.runs)
        self._number_starts = [number.index for number in self.numbers]
        self._drop_stray_runs()
        self.lists = self._closing_lists(numbered)
        self.runs = sorted({*self.runs, *self._numbered_options(headings)}, key=lambda run: run.start)
        self._run_starts = [run.start for run in self.runs]
        self.styles = Counter(run.style for run in self.runs)
        inside = {index for run in self.runs for index in range(run.start + (run.markers[0].first > 0), run.last + 1)}
        self._free_numbers = [number for number in self.numbers if number.index not in inside]
        self._free_starts = [number.index for number in self._free_numbers]

    def runs_in(self, span: range) -> list[Run]:
        return self.runs[bisect_left(self._run_starts, span.start) : bisect_left(self._run_starts, span.stop)]

    def numbers_in(self, span: range) -> list[Number]:
        """The numbers that stand outside the options."""
        return self._free_numbers[
            bisect_left(self._free_starts, span.start) : bisect_left(self._free_starts, span.stop)
        ]

    def text(self, lines: Sequence[Line]) -> str:
        """Running text without the points that a task is worth."""
        if lines and len(lines[0].words) < 5 and self.points.fullmatch(lines[0].text):
            lines = lines[1:]
        text = _SCORE_RANGE.sub("", self.prose.text(lines))
        return (self.points.sub("", text) if self._names_points.search(text) else text).strip()

    def one_line(self, lines: Sequence[Line]) -> str:
        """`text` without its paragraph breaks."""
        return " ".join(self.text(lines).split())

    def instruction(self, lines: Sequence[Line]) -> str:
        """`one_line` without a heading such as `Questions 8–15`, which means nothing in an item."""
        word = self.language.pattern("question", "task", "paper")
        return re.sub(rf"\A{word} \d+ ?[-–] ?\d+[.:]?(?: (?=[^\W\da-zß-ÿа-я])|\Z)", "", self.one_line(lines))

    @cached_property
    def _names_points(self) -> re.Pattern[str]:
        """A quick test that spares most texts the slow one."""
        return re.compile(rf"\d\s?{self.language.pattern('points')}")

    @cached_property
    def points(self) -> re.Pattern[str]:
        amount = rf"\d+(?:[.,]\d)?(?:\s?[-–x×]\s?\d+)?\s?{self.language.pattern('points')}\.?"
        return re.compile(
            rf"\s?[(\[](?:[^\W\d]+\.? )?{amount}[)\]][.:]?|\s/{amount}/"
            rf"|(?:^|(?<=[.?!:] )|(?<=\n))(?:{AT_MOST}|(?:{BLANK_LINE})? ?/ ?)?{amount}(?:\s*{BLANK_LINE})?$"
            rf"| {BLANK_LINE} ?/ ?{amount}$"
        )

    def stem(self, lines: Sequence[Line]) -> str:
        """A question's text. Points after an unfinished sentence go, if they stand apart or are the paper's habit."""
        text = self.text(lines)
        text = text[:-3].rstrip() if _MARKS.search(text[-4:]) else text
        if text[-1:] == "]" and (tag := _TAG.search(text)) and self._tags[re.sub(r"\d+", "#", tag[0])] > 4:
            text = text[: tag.start()]
        if not (points := self._last_points.search(text[-20:])):
            return text
        is_apart = lines[-1].cells()[-1].text == points[0].strip()
        return self._last_points.sub("", text) if is_apart or self._points_come_last else text

    @cached_property
    def _tags(self) -> Counter[str]:
        tags = (_TAG.search(line.text) for line in self.lines if line.text[-1] == "]")
        return Counter(re.sub(r"\d+", "#", tag[0]) for tag in tags if tag)

    @cached_property
    def _last_points(self) -> re.Pattern[str]:
        return re.compile(rf" \d{{1,2}}\s?{self.language.pattern('points')}\.?$")

    @cached_property
    def _points_come_last(self) -> bool:
        ends = ((line.text, self._last_points.search(line.text[-20:])) for line in self.lines)
        return sum(bool(end and text[: -len(end[0])].endswith((".", "?"))) for text, end in ends) > 1

    @cached_property
    def answer_crosses(self) -> set[Word]:
        """The crosses down one lane that mark the answers: far right of the text, or between it and its label."""
        ends = [line for line in self.lines if line.text[-1] in CROSSES and line.x1 > 0.75 * line.page.width]
        right = [cells[-1].words[0] for line in ends if len((cells := line.cells(2))[-1].text) == 1]
        firsts = (line.words for line in self.lines if line.text[2:4] == "X " and len(line.words) > 2)
        left = [cross for _, cross, text, *_ in firsts if text.x0 - cross.x1 > 0.6 * cross.size]
        lanes = (own for own in (left, right) if len(own) > 4)
        return {word for own in lanes if max(w.x0 for w in own) - min(w.x0 for w in own) < 5 for word in own}

    @cached_property
    def stated_answer(self) -> re.Pattern[str]:
        """A line such as `Vastus: B`."""
        word = rf"{self.language.pattern('answer')}(?: {self.language.pattern('key')})?"
        return re.compile(rf"[(\[]?{word}\s*(?:\.?:|[=–-]|\.(?= \(?\w\W*$)|(?= \(?[A-O1-9]\W*$))\s*(.*)")

    def _drop_stray_runs(self) -> None:
        """Bare letters with no text are a figure's labels or a table's headings, unless that is the paper's style."""

        def is_empty(run: Run) -> bool:
            firsts = {marker.place for marker in run.markers}
            is_bare = all(m.text_x is None or (m.index, m.text_from) in firsts for m in run.markers)
            return is_bare and not self._heads_cells(run) and not self._heads_cards(run)

        def is_worded(run: Run) -> bool:
            return any(m.text_x is not None and not m.line.words[m.text_from].text.isdecimal() for m in run.markers)

        filled = Counter(run.style for run in self.runs if not is_empty(run))
        most = max(filled.values(), default=0)

        def is_stray(run: Run) -> bool:
            if run.style.wrapper or run.style.kind == "tick" or filled[run.style] >= max(3, most / 2):
                return False
            return is_empty(run) or (4 * filled[run.style] < most and not (run.markers[0].leads and is_worded(run)))

        self.runs = [run for run in self.runs if not is_stray(run)]
        grids = [
            run
            for at, run in enumerate(self.runs)
            if run.start == run.last and is_empty(run) and self._repeats_labels(run, self.runs[max(at - 2, 0) : at])
        ]
        self.runs = [run for run in self.runs if run not in grids]

    def _heads_cells(self, run: Run) -> bool:
        """Whether a question is followed by a row of letters, and that by one row with a text under each."""
        if not 0 < run.start == run.last < len(self.lines) - 1 or len(run.markers) < 3:
            return False
        above, letters, below = self.lines[run.start - 1 : run.start + 2]
        is_own_row = len(letters.words) == len(run.markers) == len(below.cells(0.7))
        is_asked = any(0 < run.start - index < 5 for index in self._number_starts) and len(above.cells(2.5)) == 1
        return is_own_row and is_asked and below.column is letters.column and not ONLY_BLANKS.fullmatch(below.text)

    def _heads_cards(self, run: Run) -> bool:
        """Whether the letters fill several rows, each with a text of its own right under it."""
        return run.start < run.last < len(self.lines) - 1 and all(
            any(
                abs(cell.x0 - marker.word.x0) < 2 and len(cell.words) > 2
                for cell in self.lines[marker.index + 1].cells()
            )
            for marker in run.markers
        )

    def _repeats_labels(self, row: Run, above: list[Run]) -> bool:
        """Whether a row of bare letters is the answer grid of a list right above it, and no options of a question."""
        listed = {index for run in above for index in range(run.start, run.last + 1)}
        for run in (run for run in above if run.style == row.style and len(run.markers) == len(row.markers)):
            between = (self.lines[index] for index in range(run.last + 1, row.start) if index not in listed)
            if all(line.indent > run.markers[0].x + line.size for line in between):
                return True
        return False

    def _closing_lists(self, numbered: list[Run]) -> list[Run]:
        """Numbered lists that have no list inside them, end their question, and have a numbered question above."""
        lettered = [run.start for run in self.runs]
        # Options that are small numbers may happen to count up too.
        numbered = [run for run in numbered if not all(m.first and m.text_x is None for m in run.markers)]
        firsts = [run.start for run in numbered]
        sizes = Counter(len(run.markers) for run in numbered)
        closing = []
        for run in numbered:
            if len(run.markers) == MAX_OPTIONS and any(n.path == (MAX_OPTIONS + 1,) and n.before for n in self.numbers):
                continue  # the count goes on, so these are questions
            following = self._number_after(run.last)
            if len(run.markers) > 2 and following in firsts and sizes[len(run.markers) - 1] > sizes[len(run.markers)]:
                # Options and questions look alike here, and the next question's number has continued the count.
                run = Run(run.markers[:-1], run.style)
                following = self._number_after(run.last)
            has_letters = bisect_left(lettered, run.start) < bisect_left(lettered, following)
            has_list = any(run.start < first <= run.last for first in firsts)
            above = bisect_left(self._number_starts, run.start + (run.markers[0].first > 0))
            are_gaps = all(_at_blank(marker) or _GAP_IN_LINE.search(marker.line.text) for marker in run.markers)
            if above and not has_letters and not has_list and not are_gaps and not self._holds_questions(run):
                closing.append(run)
        # Of two lists in one question, statements and then options, the second is the one that every question has.
        styles = Counter(run.style for run in closing)
        return [
            run
            for run, after in zip(closing, [*closing[1:], None], strict=False)
            if not after or styles[after.style] <= styles[run.style] or self._number_after(run.last) < after.start
        ]

    def _holds_questions(self, run: Run) -> bool:
        """Whether most entries have lines of their own under them, further in than their text."""

        def has_list(marker: Marker) -> bool:
            below = self.lines[marker.index + 1 : marker.index + 5]
            further_in = (marker.text_x or inf) + marker.word.size
            return sum(line.indent > further_in or line.words[0].text == "•" for line in below) > 1

        is_spread = all(b.index - a.index > 2 for a, b in pairwise(run.markers))
        return is_spread and all(map(has_list, run.markers))

    def _heads_a_task(self, number: Number) -> bool:
        if number.keyword:
            return (number.bold or number.penalty < -0.2) and self.language.means(number.keyword, "task", "question")
        return number.line.bold and bool(number.rest and self.language.regex("instruction").match(number.rest.text))

    def _numbered_options(self, headings: set[int]) -> list[Run]:
        """The lists that are options: most of the paper's, or those under questions that are numbered otherwise."""
        usual = Counter(run.style for run in self.lists).most_common(1)
        if usual and usual[0][1] > len(self.runs) / 2:
            return [run for run in self.lists if run.style == usual[0][0]]
        found = []
        for run, following in pairwise(self.lists):
            between = [
                n for n in self.numbers if run.last < n.index <= following.start - (not following.markers[0].first)
            ]
            is_question = len(between) == 1 and between[0].index not in headings and between[0].before is not None
            if is_question and run.style == following.style and between[0].wrapper != run.style.wrapper:
                found += [run, following] * (len(run.markers) == len(following.markers) or not between[0].bold)
        return found

    def _number_after(self, index: int) -> int:
        at = bisect_left(self._number_starts, index + 1)
        return self._number_starts[at] if at < len(self.numbers) else len(self.lines)


def _is_answer_row(above: Line, line: Line) -> bool:
    """Whether the line has a key's letters, one under each number. Those of options would be in order."""
    if not above.text[-1].isdigit() or not _ROW_OF_NUMBERS.fullmatch(above.text):
        return False
    numbers = [int(word.text) for word in above.words if word.text.isdecimal()]
    if abs(len(line.words) - len(above.words)) > 1 or not all(0 < b - a < 4 for a, b in pairwise(numbers)):
        return False
    under = [word.text.upper() for word in line.words[-len(numbers) :]]
    letters = "".join(text for text in under if len(text) == 1 and text.isalpha())
    return 2 * len(letters) > len(numbers) and letters not in ascii_uppercase


def _at_blank(marker: Marker) -> bool:
    """Whether a number stands at a gap in a text, or at the line's end, where the gap may have wrapped."""
    words = marker.line.words
    beside = words[max(marker.first - 1, 0) : marker.text_from + 1]
    return marker.text_from == len(words) > 1 or any(re.match(BLANK_LINE, word.text) for word in beside)
