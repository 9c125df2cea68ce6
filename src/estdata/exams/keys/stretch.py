"""A stretch of a key as one text, and the ways that it may answer a list of questions."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from io import StringIO
from itertools import islice
from string import ascii_lowercase

from estdata.documents.cells import Cell, Row, line_up
from estdata.documents.model import Line, Word
from estdata.exams.draft import Draft
from estdata.exams.keys.entries import SURE, Entry
from estdata.exams.keys.lookup import entry_meaning
from estdata.exams.keys.meaning import Meaning, folded
from estdata.exams.keys.reshaped import crosses_named, transposed
from estdata.languages import Language

MAX_WAYS = 50
MAX_ANSWER_LENGTH = 1000
_NAME = r"(?:\d{1,2}|\b[^\W\d]\b)"
_WRAP = "\r"
_BROKEN_WORD = re.compile(rf"(?<=[^\W\d]{{2}})-{_WRAP}(?=[a-zß-ÿšžа-я])")
_ANOTHER_NUMBER = re.compile(r"[;,.]?\s+(?=\(?\d{1,3}(?:\.\d+)?(?:[.):]|\s?[-–—])\s?\w)")
_NUMBER_CELL = re.compile(r"\(?\d{1,3}(?:\.\d+)?[.)]?")
Answer = tuple[Entry, Meaning]


class Stretch:
    """Rows as one text: a tab parts cells, a new line rows, and `_WRAP` stands where a line may merely have wrapped."""

    def __init__(self, rows: Sequence[Row], language: Language) -> None:
        self.language = language
        self._places: list[tuple[int, Line, Word]] = []
        rows, text = transposed(crosses_named(rows)), StringIO()
        for row, below in zip(rows, [*rows[1:], None], strict=False):
            for at, cell in enumerate(row.cells):
                text.write("\t" * (at > 0))
                self._write(cell, text)
            goes_on = below and not row.ruled and not below.ruled and _is_full(row.cells[-1].lines[0])
            # A table's last cell does not go on in the next row's first.
            goes_on = goes_on and below and not (len(row.cells) > 1 and line_up(row.cells, below.cells))
            text.write(_WRAP if goes_on else "\n")
        self.text = text.getvalue()

    def _write(self, cell: Cell, text: StringIO) -> None:
        for at, line in enumerate(cell.lines):
            text.write(_WRAP * (at > 0))
            for word in line.words:
                text.write(" " * (word is not line.words[0] and not word.glued))
                self._places.append((text.tell(), line, word))
                text.write(word.text)

    def numbered(self, drafts: Sequence[Draft], task: str, nested: bool = False) -> dict[Draft, Answer]:
        """With `nested`, only numbers such as 4.2 count, which need no heading."""
        own = [(draft.number or "").split(".")[-1].lstrip("0") for draft in drafts]
        prefix = rf"(?:{re.escape(task)}(?:[._]|-?(?=[a-h]\b))){'' if nested else '?'}"
        counted = [str(at + 1) for at in range(len(own))]
        for names in (own, list(ascii_lowercase[: len(own)]) if own == counted and len(own) < 27 else counted):
            labels = self._labels(prefix, names)
            for by_place in (False, True):
                ways = [way for first in labels[0][:MAX_WAYS] if (way := self._way(drafts, labels, first, by_place))]
                ways = [way for way in ways if not _is_reprint(way)]
                if ways:
                    meant = [{draft: meaning.indexes for draft, (_, meaning) in way.items()} for way in ways]
                    return ways[0] if all(own == meant[0] for own in meant) else {}
            if len(drafts) > 4 and sum(len(own) == 1 for own in labels) >= 0.9 * len(drafts):
                return self._in_any_order(drafts, labels)
            if (any(labels) and own[0].isdecimal() and own != counted) or not task:
                break
        return {}

    def _labels(self, prefix: str, names: Sequence[str]) -> list[list[re.Match[str]]]:
        """Where the text has each of these numbers."""
        found: dict[str, list[re.Match[str]]] = defaultdict(list)
        for label in _label(prefix, names).finditer(self.text):
            found[label["name"].casefold()].append(label)
        return [found[name.casefold()] for name in names]

    def _in_any_order(self, drafts: Sequence[Draft], labels: list[list[re.Match[str]]]) -> dict[Draft, Answer]:
        """Where each number is printed once, the table may run down its columns."""
        starts = [*sorted(label.start() for own in labels for label in own), len(self.text)]
        answers = {}
        for draft, own in zip(drafts, labels, strict=True):
            found = (self._answer(draft, label.end(), starts[bisect_left(starts, label.end())], False) for label in own)
            if len(fitting := [answer for answer in found if answer]) == 1:
                answers[draft] = fitting[0]
        return answers if len(answers) >= 0.9 * len(drafts) else {}

    def whole_lists(self, drafts: Sequence[Draft], enough: int | None = None) -> dict[int, dict[Draft, Answer]]:
        """By where they start, the lists that answer these questions and end with them. Open ones need no answer."""
        names = [(draft.number or "").split(".")[-1].lstrip("0") for draft in drafts]
        closed = {draft: name for draft, name in zip(drafts, names, strict=True) if draft.options and name}
        if not closed:
            return {}
        following = str(int(names[-1]) + 1) if names[-1].isdecimal() else chr(ord(names[-1][-1:] or "0") + 1)
        *labels, beyond = self._labels("", [*closed.values(), following])
        found = {}
        for first in labels[0][:MAX_WAYS]:
            alike = (
                other.start() for other in labels[0] if other.start() > first.end() and _look(other) == _look(first)
            )
            stop = next(alike, len(self.text))
            inside = [[label for label in own if label.start() < stop] for own in labels]
            goes_on = any(
                _look(label) == _look(first) and self._answer(drafts[-1], label.end(), stop, False)
                for label in beyond
                if first.end() <= label.start() < stop
            )
            if not goes_on and (way := self._way(list(closed), inside, first, False)) and not _is_reprint(way):
                found[first.start()] = way
            if enough and sum(len(own) == len(closed) for own in found.values()) >= enough:
                break
        return found

    def restated(self, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
        """Each entry again, in place of its number: `adder – reptile`."""
        texts = (draft.question.split("\n")[-1].rstrip(".,:").split() for draft in drafts)
        patterns = (
            r"(?<!\w)(?P<before>)" + r"\s".join(map(re.escape, words)) + r"[.,]?(?P<after>\s*[-–—:=→\t])\s*"
            for words in texts
        )
        labels = [list(re.finditer(pattern, self.text, re.IGNORECASE)) for pattern in patterns]
        return self._way(drafts, labels, labels[0][0], False) if all(len(own) == 1 for own in labels) else {}

    def grouped(self, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
        """Each verdict or class with the statements that have it: `True are 1 and 3, false is 2`."""
        classes = "".join(f"|(?i:{re.escape(o.text)})" for o in drafts[0].options if 2 < len(o.text) < 40)
        numbers = rf"{_NAME}\.?(?:(?:, ?| {self.language.pattern('conjunction')} ){_NAME}\.?)*"
        group = re.compile(
            rf"(?<!\w)({self.language.pattern('true', 'false')}{classes})"
            rf"(?::|(?: [^\W\d]{{2,}}){{1,2}}:?| [-–]) ({numbers})"
        )
        given = [(number, match) for match in group.finditer(self.text) for number in re.findall(_NAME, match[2])]
        own = {(draft.number or "").split(".")[-1]: draft for draft in drafts}
        if sorted(number for number, _ in given) != sorted(own):
            return {}
        return self._by_class({own[number]: match for number, match in given})

    def sorted_out(self, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
        """Each class with the texts of its statements: `Birds: gull; owl`."""
        names = "|".join(re.escape(option.text) for option in drafts[0].options)
        heads = list(re.finditer(rf"(?i)(?:^|(?<=[\n\r\t])|(?<=[.;] ))({names})(?::| [-–])\s", self.text))
        homes: dict[str, list[re.Match[str]]] = defaultdict(list)
        for head, stop in zip(heads, [*(head.start() for head in heads[1:]), len(self.text)], strict=False):
            for entry in re.split(r"[;,.\n\t]", self.text[head.end() : stop]):
                homes[folded(entry)].append(head)
        own = [homes[folded(draft.question.split("\n")[-1])] for draft in drafts]
        if any(len(found) != 1 for found in own):
            return {}
        return self._by_class({draft: found[0] for draft, found in zip(drafts, own, strict=True)})

    def _by_class(self, classes: dict[Draft, re.Match[str]]) -> dict[Draft, Answer]:
        """Each match's first group names the answer. All of them fit, or none is taken."""
        answers = {draft: self._answer(draft, *match.span(1), False) for draft, match in classes.items()}
        return {draft: answer for draft, answer in answers.items() if answer} if all(answers.values()) else {}

    def _way(
        self, drafts: Sequence[Draft], labels: list[list[re.Match[str]]], label: re.Match[str], by_place: bool
    ) -> dict[Draft, Answer]:
        """The drafts' answers if the first one's is at `label`, and each next label of that look is the next one's."""
        answers: dict[Draft, Answer] = {}
        # In a long list one misread question should not cost all the others their answers.
        misses, slack = 0, len(drafts) // 10
        for draft, later in zip(drafts, [*labels[1:], None], strict=True):
            alike = (other for other in later or () if other.start() > label.end() and _look(other) == _look(label))
            following = next(alike, None)
            stop = following.start() if following else len(self.text)
            answer = self._answer(draft, label.end(), stop, by_place) if following or later is None else None
            misses += answer is None
            if misses > slack or (later is not None and not following):
                return {}
            answers |= {draft: answer} if answer else {}
            label = following or label
        return answers

    def single(self, draft: Draft) -> dict[Draft, Answer]:
        """The rows that are an answer and nothing else, if they agree."""
        number = rf"(?:{re.escape(draft.number or '')}[.)]?\t)?"
        starts = [start.end() for start in re.finditer(rf"(?:^|\n){number}(?:[-–—:] )?", self.text)]
        answers = [answer for start in starts if (answer := self._answer(draft, start, len(self.text), False))]
        return {draft: answers[0]} if len({tuple(meaning.indexes) for _, meaning in answers}) == 1 else {}

    def in_order(self, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
        """Answers with no numbers: in one list, or each on a line of its own."""
        intro = re.match(rf"(?:{self.language.pattern('answer')}\s*:?\s*)?", self.text)
        start = intro.end() if intro else 0
        for part in (r"[^,;\t\n]+", r"[^\n\r]+"):
            parts = list(islice(re.compile(part).finditer(self.text, start), len(drafts) + 1))
            answers = [self._answer(d, *p.span(), False) for d, p in zip([*drafts, drafts[-1]], parts, strict=False)]
            is_plain = not any(re.match(r"\s*\w+(?:[.):]|\s?[-–—])\s?\w", p[0]) for p in parts[: len(drafts)])
            if is_plain and list(map(bool, answers)) in ([True] * len(drafts), [True] * len(drafts) + [False]):
                found = dict(zip(drafts, filter(None, answers), strict=False))
                is_heading = [meaning.indexes for _, meaning in found.values()] == [[at] for at in range(len(drafts))]
                return {} if is_heading and len(drafts) == len(drafts[0].options) else found
        return {}

    def _answer(self, draft: Draft, start: int, stop: int, by_place: bool) -> Answer | None:
        """The longest text from `start` that fits the question, within its row."""
        start, asked_at = self._after_question(draft, start, stop), start
        if _lists_options(draft, self.text[start : min(stop, start + MAX_ANSWER_LENGTH)]):
            return None
        row = self.text[start : min(stop, start + MAX_ANSWER_LENGTH)].split("\n")[0]
        ends = [cut.start() for pattern in (re.compile(_WRAP), _ANOTHER_NUMBER) for cut in pattern.finditer(row)]
        for end in sorted({len(row), *ends[:8]}, reverse=True):
            cells = _BROKEN_WORD.sub("", row[:end]).lstrip("•▪◦").split("\t")
            fields = [" ".join(text.split()).rstrip(";,") for text in cells if text.strip()]
            if len(draft.options) == 2 and fields in (["-"], ["–"]) and re.search(r"\s\+\s", self.text):
                fields = ["−"]
            if start > asked_at:
                fields = fields[:1]  # the other list may be printed again beside the answer
            until = next((at for at in range(1, len(fields)) if _NUMBER_CELL.fullmatch(fields[at])), len(fields))
            entry = Entry(draft.number or "", fields[:until], draft.task)
            meaning = entry_meaning(draft, entry, self.language, by_place) if fields else None
            if meaning and len(meaning.indexes) == len(draft.options) > 1:
                return None  # every letter is printed, and only its look tells the answer
            if meaning and meaning.annulled and not self.language.mentions(row[:end], "annulled"):
                return None  # a cross or dash may mean anything here
            if meaning and not ((meaning.doubt or meaning.annulled) and end > min(ends, default=end)):
                self._locate(entry, start, start + end)
                return entry, replace(meaning, doubt=meaning.doubt or entry.doubt)
        return None

    def _after_question(self, draft: Draft, start: int, stop: int) -> int:
        """A key may repeat the question before the answer. One that repeats the options too is read by its marks."""
        words = draft.question.split("\n")[-1].split()
        if not words or not self.text.startswith(words[0], start):
            return start
        repeated = re.compile(r"\s".join(map(re.escape, words)) + r"(?!\w)\s*(?:[-–—:=→] )?").match(
            self.text, start, stop
        )
        rest = self.text[repeated.end() : min(stop, repeated.end() + MAX_ANSWER_LENGTH)] if repeated else ""
        on_its_line = repeated is not None and repeated[0][-1] == " " and re.match(r"\w[.)]?[\t\n\r]", rest)
        printed = (
            0
            if on_its_line
            else sum(bool(re.search(rf"(?<!\w){re.escape(option.text[:20])}", rest)) for option in draft.options)
        )
        return repeated.end() if repeated and printed < 2 and "\t" not in repeated[0] else start

    def _locate(self, entry: Entry, start: int, end: int) -> None:
        first, last = (bisect_left(self._places, at, key=lambda place: place[0]) for at in (start + 1, end))
        own = self._places[max(first - 1, 0) : last]
        entry.cells = [line.part([word]) for _, line, word in own]
        _, line, before = self._places[max(first - 2, 0)]
        entry.row, entry.label = own[0][1], before if abs(line.base - own[0][1].base) < line.size else own[0][2]
        if any(word.doubt or (word.confidence is not None and word.confidence < SURE) for _, _, word in own):
            entry.doubt = "The key's entry was hard to read."


def _lists_options(draft: Draft, text: str) -> bool:
    """Whether the text opens with the question's options, one under another, as a copy of the paper does."""
    rows = re.split(r"[\n\r]", text)
    firsts = draft.options[:2]
    return len(rows) > 1 and all(
        re.fullmatch(rf"(?:\S[ \t])?\(?\w[.)]?[ \t]{re.escape(o.text)}\W*", row)
        for o, row in zip(firsts, rows, strict=False)
    )


def _is_reprint(way: dict[Draft, Answer]) -> bool:
    """Two lists printed side by side again read as 1-A, 2-B, 3-C, with the entry's own text before the letter."""
    in_order = [meaning.indexes for _, meaning in way.values()] == [[at] for at in range(len(way))]
    return in_order and all(len(entry.fields) > 1 for entry, _ in way.values())


def _is_full(line: Line) -> bool:
    return line.x1 > 0.72 * line.page.width > 0


def _label(prefix: str, names: Sequence[str]) -> re.Pattern[str]:
    """A question's number with what parts it from the answer. A dash right before a digit may be a minus."""
    dash = r"(?:\s*[–—:=→]|-|\s-(?=\s))"
    are_numbers = all(map(str.isdecimal, names))
    name = r"[1-9]\d*" if are_numbers else "|".join(map(re.escape, names))
    parted = "" if are_numbers else rf"(?=[.):\t]|{dash}|(?<=\d.) )"
    return re.compile(
        rf"(?<![\w.,)–—-])(?<![–—-] )(?P<before>\(?{prefix})0*(?P<name>(?i:{name}))(?!\d|[.,]\d){parted}"
        rf"(?P<after>[.)]?{dash}?)[ \t\r]*"
    )


def _look(label: re.Match[str]) -> str:
    return "".join((label["before"] + "#" + label["after"]).split())
