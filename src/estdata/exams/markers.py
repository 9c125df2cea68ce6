"""Runs of option markers: A B C in any punctuation, 1 2 3, or tick boxes. A sequence is the evidence, not a pattern."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from estdata.documents.labels import LONGEST_LABEL, POINTERS, TICKS, Label, fold_letters, label_of
from estdata.documents.model import Line, Word
from estdata.documents.roman import ROMAN_VALUES
from estdata.exams.runs import MAX_LINES_BETWEEN, STARTS_NUMBERED, Marker, Run, RunStyle
from estdata.exams.tick_runs import label_is_box, tick_runs

__all__ = ["MAX_LINES_BETWEEN", "MAX_OPTIONS", "Marker", "Run", "RunStyle", "Runs", "find_runs", "label_is_box"]

_LETTERS = [
    *("ABCDEFGHIJKLMNOPQRST", "ABCDEFGHIKLMNOP", "ABCDEFGHJKLMNOP", "ABCDEFGHILMNO", "FGHJK", "FGHIJ"),
    *map(fold_letters, ("АБВГДЕЖЗИКЛМНОП", "ΑΒΓΔΕΖΗΘ")),
]
_ANSWER_SIGNS = frozenset("*+xX" + TICKS + POINTERS)
_ROMAN = re.compile(r"(\(?)(i{1,3}|iv|vi{0,3})\)")
_TIGHT_ROW = re.compile(r"\d{1,3}[.)] A(?: \w{3,}){1,2} B(?: \w{3,}){1,2} C \w{3}")
"""A gap's words after their letters, so long that only their order sets the letters apart."""
MAX_OPTIONS = 15
_NUMBERS = [str(number) for number in range(1, MAX_OPTIONS + 1)]


class Runs(NamedTuple):
    """`numbered` may be any list. `parts` are lettered questions: runs whose entries have options of their own."""

    options: list[Run]
    numbered: list[Run]
    parts: list[Run]


def find_runs(lines: Sequence[Line], headings: Container[int] = (), answers: Container[int] = ()) -> Runs:
    """No run goes on past the lines at `headings`, and those at `answers` hold no markers."""
    styles: dict[RunStyle, list[Marker]] = defaultdict(list)
    depth, last_number = 0, -1
    for index, line in enumerate(lines):
        depth += MAX_LINES_BETWEEN + 1 if index in headings else len(line.text) > 12
        for style, marker in chain(_markers(index, lines), _roman_markers(index, line)) if index not in answers else ():
            is_outdented = last_number >= 0 and lines[last_number].indent < marker.x + 2
            marker.depth, marker.last_number = depth, last_number if is_outdented else -1
            styles[style].append(marker)
        if line.text[0].isdigit() and line.indent < 2 * line.size and STARTS_NUMBERED.match(line.text):
            last_number = index
    runs: list[Run] = []
    for style, markers in styles.items():
        runs += tick_runs(markers, style, lines) if style.kind == "tick" else _labelled_runs(markers, style)
    runs.sort(key=lambda run: (run.start, -len(run.markers), not run.style.wrapper))
    found = Runs([], [run for run in runs if run.style.kind == "digit"], [])
    # A box before each number makes one list, not two.
    boxed = {
        (run.start, len(run.markers)) for run in found.numbered if run.markers[0].text_from > run.markers[0].first + 1
    }
    others = [run for run in runs if run.style.kind != "digit" and (run.start, len(run.markers)) not in boxed]
    # Names after tick boxes have initials, which are seldom in order.
    others = [run for run in others if not (run.irregular and all(m.text_from > m.first + 1 for m in run.markers))]
    others = [run for run in others if not _only_cites(run, found.numbered, lines)]
    lettered = [run.start for run in others if run.style.kind != "tick"]
    # Boxes with lettered options between them are for the answers.
    others = [run for run in others if run.style.kind != "tick" or not _holds_any(run, lettered)]
    # A box beside each letter is part of the letter's marker.
    letters = (marker for run in others if run.style.kind != "tick" for marker in run.markers)
    taken = {(marker.index, at) for marker in letters for at in range(marker.first, marker.text_from)}
    others = [
        r for r in others if r.style.kind != "tick" or 2 * sum(m.place in taken for m in r.markers) <= len(r.markers)
    ]
    for at, run in enumerate(others):
        last = found.options[-1] if found.options else None
        lists = [inner for inner in found.numbered if run.start < inner.start <= run.last + 3]
        following = others[at + 1 : at + 1 + len(run.markers)]
        if _has_options_inside(run, following) or _has_lists_under(run, lists) or _has_bullets_under(run, lines):
            found.parts.append(run)
        elif last is None or run.start > last.last:
            found.options.append(run)
        elif run.style.wrapper and not (last.style.wrapper or last.style.kind == "tick" or last.markers[0].distinct):
            found.options[-1] = run
    return found


def _only_cites(run: Run, numbered: list[Run], lines: Sequence[Line]) -> bool:
    """Whether its letters are the text of numbered options, `(1) (a) and (b)`, with next to no other words."""
    around = (own for own in numbered if own.start <= run.start and run.last <= own.last and len(own.markers) > 2)
    for own in around if run.markers[0].first and run.style.wrapper else ():
        words = [word.text.rstrip(",") for line in lines[own.start : own.last + 1] for word in line.words]
        if len({word.casefold() for word in words if not label_of(word)}) < 4 < len(words):
            return True
    return False


def _holds_any(run: Run, starts: list[int]) -> bool:
    own = {marker.index for marker in run.markers}
    return any(start not in own for start in starts[bisect(starts, run.start) : bisect(starts, run.last)])


def _has_lists_under(run: Run, lists: list[Run]) -> bool:
    own_lines = {marker.index for marker in run.markers}
    below = [inner for inner in lists if inner.start not in own_lines]
    return _has_options_inside(run, below[: len(run.markers)])


def _has_bullets_under(run: Run, lines: Sequence[Line]) -> bool:
    """Whether some of its entries ask, and each has a bulleted list."""
    if run.last - run.start < 3 * (len(run.markers) - 1) or not any(m.line.text[-1] in "?:" for m in run.markers):
        return False
    bounds = pairwise([*(marker.index for marker in run.markers), run.last + 5])
    return all(sum(line.text[0] == "•" for line in lines[start:end]) > 1 for start, end in bounds)


def _has_options_inside(run: Run, following: list[Run]) -> bool:
    """Whether its entries have options under them, one run each. Some may be open questions, with none."""
    if len(following) < 2 or following[0].start > run.last or not run.style.wrapper:
        return False
    starts = [marker.index for marker in run.markers]
    inner = list(takewhile(lambda own: own.style == following[0].style != run.style, following))
    places = [(bisect(starts, own.start), bisect(starts, own.last)) for own in inner]
    places = places[: next((at + 1 for at, (start, _) in enumerate(places) if start == len(starts)), None)]
    one_each = all(start == last for start, last in places) and len(set(places)) == len(places)
    return one_each and len(places) >= max(2, len(starts) / 2) and not any(marker.first for marker in run.markers)


def _markers(index: int, lines: Sequence[Line]) -> Iterator[tuple[RunStyle, Marker]]:
    line = lines[index]
    words = line.words
    labels = [
        label_of(text)
        if (size := len(text := word.text)) == 1 or (size <= LONGEST_LABEL and not text.isalpha())
        else None
        for word in words
    ]
    for at, label in enumerate(labels) if any(labels) else ():
        if label is None or (
            at > 1
            and label.kind == "lower"
            and not label.wrapper
            and words[at].x0 - words[at - 1].x1 < words[at].size
            and not labels[at - 1]
        ):
            continue
        word, following = words[at], words[at + 1] if at + 1 < len(words) else None
        before = labels[at - 1] if at else None
        starred = at > 0 and words[at - 1].text in _ANSWER_SIGNS and (at == 1 or word.glued)
        first = at - bool(starred or (before and before.kind == "tick" and label.kind != "tick"))
        after_number = first == 1 and bool(STARTS_NUMBERED.fullmatch(words[0].text)) and label.kind != "digit"
        after_number &= label.name in ("A", "F", "", "x")
        after_blank = first == 1 and not words[0].text.strip("_.…")
        leads = first == 0 or after_number or after_blank or words[first].x0 - words[first - 1].x1 > word.size
        leads = leads or (label.name in ("A", "1") and _tops_a_lane(word, label, lines[index + 1 : index + 2]))
        if (
            label.wrapper == "."
            and before
            and before.wrapper not in ("", ":")
            and (not leads or _is_initial(words, at, before))
        ):
            continue
        if label.wrapper == ")" and not leads and _closes_bracket(words, at):
            continue
        text_from = at + 1
        if (
            not label.wrapper
            and label.kind != "tick"
            and following
            and following.text in "-–—="
            and (leads or words[at - 1].text[-1] in ";,")
            and (at == 0 or following.text != "=")
        ):
            spaced = at + 2 < len(words) and words[at + 2].x0 - following.x1 > 0.1 * word.size
            label, text_from = (label._replace(wrapper="-"), at + 2) if spaced else (label, text_from)
        other_font = following is not None and following.style[:2] != word.style[:2] and not following.glued
        other_font |= (
            word.style.bold and not label.wrapper and not line.page.scanned and not all(w.style.bold for w in words)
        )
        other_font |= label.kind == "upper" and not label.wrapper and bool(_TIGHT_ROW.match(line.text))
        distinct = bool(other_font or first < at or following is None or following.x0 - word.x1 > 0.55 * word.size)
        distinct |= label.kind == "upper" and following is not None and label_is_box(following.text)
        bare = not label.wrapper and label.kind != "tick"
        if bare and not (leads or (other_font and label.kind == "upper")):
            continue
        if bare and (
            (label.kind == "digit" and not distinct and not _counts_across(line))
            or (before and before[::2] == label[::2] and ((at == 1 and not distinct) or _is_option_text(words, at)))
        ):
            continue
        ticked = starred or label == ("tick", "x", "") or (first < at and before is not None and before.name == "x")
        marker = Marker(index, line, first, text_from, word, label, leads, distinct, ticked)
        if text_from < len(words) and label.kind != "tick" and (box := labels[text_from]) and box.kind == "tick":
            marker.text_from, marker.ticked = text_from + 1, ticked or box.name == "x"
        # A small letter before a plain space may be a word, and must not break up a run of clearer markers.
        font = (word.style.font, label.kind == "lower" and not distinct) if bare else None
        yield RunStyle(label.kind, label.wrapper.replace("–", "-"), font), marker


def _closes_bracket(words: Sequence[Word], at: int) -> bool:
    """Whether it is the end of `(T or F)`."""
    return bool(re.search(r"\([^()\]]+$", " ".join(word.text for word in words[max(at - 4, 0) : at])))


def _tops_a_lane(word: Word, label: Label, below: Sequence[Line]) -> bool:
    """A full line of the stem may come close to the first of the options that stand beside it."""
    second = label._replace(name="B" if label.name == "A" else "2")
    under = (other for line in below for other in line.words if abs(other.x0 - word.x0) < 0.5)
    return bool(label.wrapper) and any(label_of(other.text) == second for other in under)


def _roman_markers(index: int, line: Line) -> Iterator[tuple[RunStyle, Marker]]:
    """(i), (ii) count like numbers: they are options only where they end their question."""
    words = line.words
    for at, word in enumerate(words[:-1]) if "i)" in line.text or "v)" in line.text else ():
        roman = _ROMAN.fullmatch(word.text)
        if roman and (at == 0 or word.x0 - words[at - 1].x1 > word.size):
            label = Label("digit", str(ROMAN_VALUES[roman[2].upper()]), f"{roman[1]}i)")
            yield RunStyle("digit", label.wrapper), Marker(index, line, at, at + 1, word, label, True, True)


def _counts_across(line: Line) -> bool:
    """Whether the row ends in three cells or more that begin with 1, 2, 3 and go on with words."""
    cells = [cell for cell in line.cells() if len(cell.words) > 1 and cell.words[1].text[0].isalpha()]
    return len(cells) > 2 and [cell.words[0].text for cell in cells] == _NUMBERS[: len(cells)]


def _is_option_text(words: list[Word], at: int) -> bool:
    """Whether a letter is all the text of the option whose letter is right before it, and no label in a row of them."""
    gaps = [after.x0 - before.x1 for before, after in pairwise(words[max(at - 2, 0) : at + 2])]
    own = gaps.pop(min(at - 1, 1))
    return own < 2 * words[at].size and all(gap > 1.5 * own for gap in gaps)


def _is_initial(words: list[Word], at: int, before: Label) -> bool:
    """Whether the letter begins a name after the option's own label: `B. A. Christie`, `2) A. A. Milne`."""
    if at == 1 == len(words) - 1 and before.kind == "digit" and words[at].text[0].isdigit():
        return True  # the option is a number with a full stop: `2. 1.`
    if at + 1 == len(words) or words[at + 1].x0 - words[at].x1 > 0.5 * words[at].size:
        return False
    if before.kind == "digit":
        return at + 2 < len(words) and bool(re.fullmatch(r"[^\W\d]\.", words[at + 1].text))
    opens_cell = at == 1 or words[at - 1].x0 - words[at - 2].x1 > words[at].size
    return opens_cell and (at == 1 or words[at].x0 - words[at - 1].x1 < 2.5 * words[at].size)


def _labelled_runs(markers: list[Marker], style: RunStyle) -> Iterator[Run]:
    names = {marker.label.name for marker in markers}
    alphabets: list[Sequence[str]] = [_NUMBERS] if style.kind == "digit" else [a for a in _LETTERS if a[1] in names]
    used: set[Marker] = set()
    end = -1
    for at, first in enumerate(markers):
        choices = [alphabet for alphabet in alphabets if alphabet[0] == first.label.name]
        if first in used or not choices or (first.index <= end and not first.leads):
            continue
        window = _window(markers, at)
        run = _follow(first, window, choices[0], style)
        if run.irregular or any(marker.label.name in "БΓIJKL" for marker in window):
            attempts = (_follow(first, window, alphabet, style) for alphabet in choices)
            run = max(attempts, key=lambda run: (len(run.markers), not run.irregular))
        if _convincing(run):
            run = _with_last_in_its_row(run, window)
            _take_in_prefix(run)
            used.update(run.markers)
            end = run.last
            yield run


def _with_last_in_its_row(run: Run, window: list[Marker]) -> Run:
    """A row of options may end in one with a letter of its own, such as `(N) Don't know`."""
    last = run.markers[-1]
    after = [marker for marker in window if marker.index == last.index == run.last and marker.first > last.first]
    if len(after) != 1 or len(run.markers) < 4 or ")" not in run.style.wrapper or not last.leads:
        return run
    is_new = after[0].leads and after[0].text_x is not None and all(m.label != after[0].label for m in run.markers)
    return Run([*run.markers, after[0]], run.style, run.irregular) if is_new else run


def _take_in_prefix(run: Run) -> None:
    """A bullet, blank or word that stands before every label is part of the marker."""
    before = {marker.line.words[0].text if marker.first == 1 else None for marker in run.markers}
    if len(before) == 1 and None not in before and len({marker.index for marker in run.markers}) == len(run.markers):
        for marker in run.markers:
            marker.first, marker.leads = 0, True


def _window(markers: list[Marker], at: int) -> list[Marker]:
    """The markers after this first one, up to where the labels begin again."""
    first, window = markers[at], [markers[at]]
    for offset, marker in enumerate(markers[at + 1 : at + 60], at + 1):
        previous = window[-1]
        if marker.depth - previous.depth > MAX_LINES_BETWEEN:
            break
        if marker.label.name == "F" and not marker.first and marker.last_number > first.index:
            break  # every other question may be lettered from F
        if marker.label.name == first.label.name:
            inline = marker.index != previous.index and any(
                m.index == marker.index for m in markers[offset + 1 : offset + 2]
            )
            hangs = len(window) > 1 and marker.aligned(previous.text_x) and marker.label.kind != "digit"
            hangs = hangs and marker.last_number <= previous.index and abs(marker.word.x0 - first.word.x0) > 1
            is_clear = marker.distinct or marker.label.wrapper or marker.first or not first.distinct
            begins_anew = len(window) > 1 and any(
                m.label.name == window[1].label.name and m.aligned(marker.x) for m in markers[offset + 1 : offset + 2]
            )
            if (
                inline
                or (len(window) > 1 and not (first.leads and window[1].leads) and _is_past_a_number(marker, first))
                or (begins_anew and not hangs)
                or (marker.ticked and marker.leads)
                or (first.first and marker.aligned(first.x) and marker.index > first.index)
                or (marker.leads and not hangs and is_clear)
            ):
                break
        window.append(marker)
    return window[1:]


def _is_past_a_number(marker: Marker, first: Marker) -> bool:
    is_numbered = marker.index > first.index and marker.first > 1 and STARTS_NUMBERED.match(marker.line.text)
    return marker.last_number > first.index or bool(is_numbered)


def _follow(first: Marker, window: list[Marker], alphabet: Sequence[str], style: RunStyle) -> Run:
    chosen, irregular = [first], False
    for name in alphabet[1:]:
        fitting = [marker for marker in window if marker.label.name == name and _may_follow(chosen, marker)]
        if not fitting and style.wrapper and style.kind != "digit":
            # A misprinted or skipped letter: the next marker in the same stack still begins an option.
            near = (m for m in window if 0 < m.index - max(c.index for c in chosen) <= 4 and m.first == 0)
            near = (m for m in near if m.last_number <= chosen[-1].index and not _repeats_in_colour(m, chosen))
            fitting = [m for m in near if m.aligned(first.x) and (m.label.name not in "IVX" or name in "GH")][:1]
            irregular |= bool(fitting)
        if not fitting:
            break
        chosen.append(min(fitting, key=lambda marker: (not marker.leads, marker.place)))
    return Run(chosen, style, irregular)


def _repeats_in_colour(marker: Marker, chosen: list[Marker]) -> bool:
    """A worked solution may open with its letter."""
    is_coloured = all(marker.word.style.colour != other.word.style.colour for other in chosen)
    return is_coloured and any(marker.label == other.label for other in chosen)


def _may_follow(chosen: list[Marker], marker: Marker) -> bool:
    previous = chosen[-1]
    in_lane = any(marker.aligned(other.x) for other in chosen)
    # Two pages' margins differ where one has no line that reaches its own.
    in_lane |= marker.line.page is not previous.line.page and abs(marker.word.x0 - previous.word.x0) < 1
    if marker in chosen or marker.depth - previous.depth > MAX_LINES_BETWEEN:
        return False
    if marker.place < previous.place:
        # Options that run down one lane and then down the next.
        return marker.x > previous.x + (2 if marker.leads else 8) * marker.word.size
    is_after_colon = marker.first > 0 and marker.line.words[marker.first - 1].text[-1] == ":"
    if is_after_colon and marker.index > previous.index and not (in_lane and marker.leads and chosen[0].first):
        return False  # an answer printed under its question
    if marker.leads:
        if marker.index == previous.index or in_lane:
            return True
        if marker.label.kind == "digit" or not (marker.label.wrapper or marker.distinct):
            if (
                marker.label.kind == "upper"
                and len(chosen) > 2
                and previous.first
                and marker.index == previous.index + 1
            ):
                return True  # their row has wrapped
            return marker.first > 0 or marker.line.column is not previous.line.column or chosen[0].first > 0
        return marker.ticked or not (marker.first == 0 and marker.aligned(previous.text_x))
    if marker.index > previous.index and marker.line.indent < chosen[0].x and STARTS_NUMBERED.match(marker.line.text):
        return False  # an initial in the next question
    if in_lane and marker.first:
        return True
    flowing = len(chosen) == 1 or any(not other.leads for other in chosen[1:]) or ")" in marker.label.wrapper
    flowing |= not marker.label.wrapper and marker.index == previous.index  # its font has set it apart
    flowing |= marker.index == chosen[0].index and marker.line.words[marker.first - 1].text[-1] in ".;"
    flowing |= (
        marker.index == previous.index == chosen[0].index and not chosen[0].first
    )  # long options fill their cells
    has_text = marker.index > previous.index or marker.first > previous.text_from or ")" in marker.label.wrapper
    return flowing and has_text and marker.index - previous.index <= (2 if marker.label.kind != "digit" else 1)


def _convincing(run: Run) -> bool:
    markers, wrapper = run.markers, run.style.wrapper
    if len(markers) < 2 or (markers[0].label.name == "F" and len(markers) < 4):
        return False
    if run.irregular and len(markers) == 2 and wrapper == "." and markers[1].label.name not in "AC":
        return False  # two people's initials
    if not wrapper and not all(marker.distinct for marker in markers):
        return len(markers) >= 3
    if run.style.kind == "digit":
        return markers[0].leads or (len(markers) >= 3 and ")" in wrapper and run.last - run.start < 2)
    return len(markers) >= 3 or ")" in wrapper or markers[0].leads or _is_set_off(markers[0])


def _is_set_off(marker: Marker) -> bool:
    """Whether a space wider than its line's others parts it from a finished sentence."""
    words = marker.line.words
    gaps = [after.x0 - before.x1 for before, after in pairwise(words)]
    is_wide = gaps[marker.first - 1] > max(0.6 * marker.word.size, 1.5 * min(gaps))
    return is_wide and words[marker.first - 1].text[-1] in ".?:"
