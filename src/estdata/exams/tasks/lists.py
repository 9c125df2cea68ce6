"""The labelled lists of a task, side by side or one above the other: labels that count up down one lane."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from estdata.documents.cells import table_rows, walls_of
from estdata.documents.model import Line, Word
from estdata.documents.prose import SENTENCE_END
from estdata.documents.roman import ROMAN_VALUES
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS
from estdata.exams.tasks.task import Entry, Task, continues_entry, is_answer_grid, is_room_to_write

MAX_LINES_AN_ENTRY = 14
_LABEL = re.compile(r"([(\[]?)(\d{1,2}(?:\.\d{1,2}){0,2}|[IVX]{2,4}|[ivx]{2,4}|[^\W\d_])([.):\]]?)")
_ROOM = re.compile(rf"{BLANK_LINE}|[☐□]|\(\)|\. \. \.")
_BEFORE_A_LABEL = re.compile(rf"{ONLY_BLANKS.pattern}|\(\)|•")


@dataclass
class EntryList:
    """On the lines `start` to `end` - 1, with its labels at `x`. `has_room`: its entries have lines or boxes."""

    entries: list[Entry]
    start: int
    end: int
    x: float
    has_room: bool = False


@dataclass(eq=False)
class _Head:
    """An entry's label. `x` is where the entry begins, with any room for an answer before the label."""

    index: int
    word: Word
    name: str
    look: tuple[str, str]
    x: float


def find_lists(task: Task) -> list[EntryList]:
    """From left to right where they stand side by side, and else from the top."""
    sequences = [_before_open_questions(task, own) for own in _sequences(list(_heads(task)))]
    if not 0 < len(sequences) <= 2:
        return []
    left, right = (sorted(sequences, key=lambda own: own[0].word.x0) * 2)[:2]
    if left is not right and left[0].look == right[0].look and right[0].name in _next_names(left[-1].name):
        return []  # one list in two lanes
    if left is not right and left[0].index <= right[-1].index and right[0].index <= left[-1].index:
        edge = min(head.word.x0 for head in right) - 2
        if edge < left[0].word.x1 + 2 * left[0].word.size:
            return []
        # Room for the answer between the lists is for the left one, unless it touches the right one's labels.
        near = all(head.x < head.word.x0 for head in right) and len(right) <= len(left)
        edge = min(head.x for head in right) - 2 if near else edge
        if any(head.word.x0 >= edge for head in left):
            return []
        return [_cut(task, left, -inf, edge), _cut(task, right, edge, inf)]
    beside = right[0].word.x0 > left[0].word.x0 + 150
    stops = [following[0].index for following in sequences[1:]] + [task.span.stop]
    lists = [_cut(task, own, _lane_start(task, own), inf, stop) for own, stop in zip(sequences, stops, strict=False)]
    return sorted(lists, key=lambda own: own.x) if beside else lists


def _lane_start(task: Task, heads: Sequence[_Head]) -> float:
    alone = all(task.layout.lines[head.index].x0 >= head.x - 1 for head in heads)
    return -inf if alone else min(head.x for head in heads) - 2


def _before_open_questions(task: Task, heads: list[_Head]) -> list[_Head]:
    """Questions with lines to write on may go on with the list's numbers."""
    ends = [*(head.index for head in heads[1:]), min(heads[-1].index + 4, task.span.stop)]
    is_open = [
        any(map(is_room_to_write, task.layout.lines[h.index + 1 : end])) for h, end in zip(heads, ends, strict=True)
    ]
    if True not in is_open or (first := is_open.index(True)) < 2:
        return heads
    above, line = task.layout.lines[heads[first].index - 1 : heads[first].index + 1]
    usual = max(b.base - a.base for a, b in pairwise(task.layout.lines[heads[0].index : heads[first].index]))
    is_apart = above.column is not line.column or line.base - above.base > 1.15 * usual
    return heads[:first] if is_apart or len(heads) > first + 1 else heads


def _heads(task: Task) -> Iterator[_Head]:
    lanes: set[int] = set()
    for index in task.span:
        line = task.layout.lines[index]
        for at, word in enumerate(line.words):
            match = _LABEL.fullmatch(word.text) if len(word.text) < 8 else None
            if not match or is_answer_grid(line):
                continue
            first = at
            while (
                first
                and _BEFORE_A_LABEL.fullmatch(line.words[first - 1].text)
                and not _is_apart(line.words, first, 1.6)
            ):
                first -= 1
            after_room = first < at and (first == 0 or _is_apart(line.words, first))
            if not (
                at == 0
                or after_room
                or _is_apart(line.words, at, 0.7)
                or _BEFORE_A_LABEL.fullmatch(line.words[at - 1].text)
                or round(2 * word.x0) in lanes  # a full line on the left comes close to it
            ):
                continue
            stands_out = at + 1 == len(line.words) or _is_apart(line.words, at + 1, 0.5)
            stands_out = stands_out or word.style.bold > line.words[at + 1].style.bold
            stands_out = stands_out or (match[2].islower() and (at == 0 or _is_apart(line.words, at, 2)))
            is_bare = not match[3] and "." not in match[2] and not line.text.startswith(f"{word.text} – ")
            has_text = at == 0 or (at + 1 < len(line.words) and not _is_apart(line.words, at + 1, 4))
            if not is_bare or (has_text and (match[2].isupper() or stands_out)):
                lanes.add(round(2 * word.x0))
                yield _Head(index, word, match[2], (match[1], match[3]), line.words[first if after_room else at].x0)


def _is_apart(words: Sequence[Word], at: int, gap: float = 0.8) -> bool:
    return words[at].x0 - words[at - 1].x1 > gap * words[at].size


def _next_names(name: str) -> set[str]:
    prefix, dot, last = name.rpartition(".")
    if last.isdecimal():
        return {f"{prefix}{dot}{int(last) + 1}", *([f"{name}.1"] if name == "0" else [])}
    roman = {other for other, value in ROMAN_VALUES.items() if value == ROMAN_VALUES.get(name.upper(), -1) + 1}
    roman = set(map(str.lower, roman)) if name.islower() else roman
    return roman | ({chr(ord(name) + 1), *("K" * (name == "I"))} if len(name) == 1 else set())


def _sequences(heads: list[_Head]) -> Iterator[list[_Head]]:
    used: set[_Head] = set()
    for at, first in enumerate(heads):
        if first in used or not (first.name[-1].isdigit() or first.name in ("A", "a", "I", "i", "А", "а", "Α", "α")):
            continue
        own = [first]
        for head in heads[at + 1 :]:
            last = own[-1]
            in_lane = abs(head.word.x0 - last.word.x0) < 1.2 * head.word.size
            close = 0 < head.index - last.index <= MAX_LINES_AN_ENTRY
            if in_lane and close and head.look == last.look and head.name in _next_names(last.name):
                own.append(head)
        if len(own) > 1:
            used.update(own)
            yield own


def _within(line: Line, left: float, right: float) -> Line | None:
    words = [word for word in line.words if left <= word.x0 < right]
    return line.part(words) if words else None


def _cut(task: Task, heads: Sequence[_Head], left: float, right: float, stop: int | None = None) -> EntryList:
    """The list's entries, from the words between `left` and `right`."""
    lines, starts = task.layout.lines, {head.index: head for head in heads}
    homes = _ruled_homes(task, heads) or _above_their_labels(task, heads, left, right)
    entries = {head: Entry(head.name, [], []) for head in heads}
    start = min([heads[0].index, *homes])
    current, end = heads[0], start
    heading = lines[start - 1].text if _is_headed(task, start) else None
    for index in range(start, task.span.stop if stop is None else stop):
        line = _within(lines[index], left, right)
        if line is None or lines[index].text == heading:
            continue
        current = starts.get(index) or homes.get(index, current)
        entry = entries[current]
        if (
            index > heads[-1].index
            and index not in homes
            and not _goes_on(task, entry, line, lines[index], left, right)
        ):
            break
        words = [word for word in line.words if word is not current.word and word.text not in ("•", "()")]
        words = words[bool(index == current.index and words and words[0].text in "-–") :]
        entry.lines += [line.part(words)] if words else []
        entry.whole.append(line)
        end = index + 1
    rooms = sum(
        any(_ROOM.search(line.text) for line in entry.whole) or (right == inf and _has_empty_cell(entry.whole[0]))
        for entry in entries.values()
        if entry.whole
    )
    found = EntryList(list(entries.values()), start, end, heads[0].word.x0, rooms >= max(2, len(heads) - 1))
    return replace(found, start=start - _is_headed(task, start))


def _has_empty_cell(line: Line) -> bool:
    walls = [x for x in walls_of(line) if x > line.x1]
    return bool(walls) and walls[-1] - walls[0] > 2 * line.size


def _goes_on(task: Task, entry: Entry, line: Line, whole: Line, left: float, right: float) -> bool:
    crosses = any(word.x0 < edge < word.x1 for word in whole.words for edge in (left, right))
    return not crosses and not is_answer_grid(whole) and continues_entry(task.layout, entry, line, None)


def _ruled_homes(task: Task, heads: Sequence[_Head]) -> dict[int, _Head]:
    """Where each entry has a ruled row, the row's lines are its own, even those above a centred label."""
    lines = task.layout.lines
    indexes = {lines[index]: index for index in task.span}
    homes: dict[int, _Head] = {}
    for row in (row for row in table_rows(list(indexes)) if row.ruled):
        own = [head for head in heads if any(head.word in cell.words for cell in row.cells)]
        homes |= {indexes[line]: own[0] for line in row.lines} if len(own) == 1 else {}
    return homes


def _above_their_labels(task: Task, heads: Sequence[_Head], left: float, right: float) -> dict[int, _Head]:
    """With no rules to show it, a line above a centred label is nearer to what follows than to what came before."""
    lane = [(index, own) for index in task.span if (own := _within(task.layout.lines[index], left, right))]
    places = {index: at for at, (index, _) in enumerate(lane)}
    homes: dict[int, _Head] = {}
    starts = {head.index for head in heads}
    for head in heads:
        at = places[head.index]
        if not at or lane[at - 1][0] in starts:
            continue
        (index, line), step = lane[at - 1], lane[at][1].base - lane[at - 1][1].base
        before = line.base - lane[at - 2][1].base if at > 1 else inf
        if 0 < step < min(0.85 * before, 1.3 * line.size) and line.x0 > head.word.x1 and not line.bold:
            homes[index] = head
    return homes


def _is_headed(task: Task, start: int) -> bool:
    """Whether the line above names the lists, and is no part of the instruction."""
    if start == task.span.start or (start == task.span.start + 1 and task.title is None):
        return False
    if any(run.last == start - 1 for run in task.runs):
        return False
    above = task.layout.lines[start - 1]
    is_short = all(len(cell.words) <= 3 for cell in above.cells(0.8)) and not above.text.endswith(SENTENCE_END)
    return is_short and (above.bold or len(above.cells()) > 1)
