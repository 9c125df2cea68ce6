"""Where a question begins, under a category or another heading."""

import re
from collections.abc import Mapping

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.languages import Language

MAX_WORDS = 3


def split_heading(lines: list[Line], language: Language) -> tuple[list[Line], list[Line]]:
    """The lines above a question's options, as its heading and its own."""
    start = max(len(lines) - 1, 0)
    while start > 0 and (
        _is_fragment(lines[start - 1], lines[start:]) or _runs_on(lines[start - 1], lines[start], language)
    ):
        start -= 1
    return lines[:start], lines[start:]


def doubt_headings(headings: Mapping[Draft, list[Line]]) -> None:
    """Flag the questions whose heading may be their first line. A deck's design repeats, and a line break does not."""
    lengths = sorted(map(len, headings.values()), reverse=True)
    # Titles that repeat are gone already, so a deck's usual heading is left on only some of its cards.
    usual = lengths[max(1, int(0.3 * len(lengths)))] if len(lengths) > 1 else 0
    for draft, lines in headings.items():
        long = [line for line in lines if len(line.words) > MAX_WORDS and not _in_capitals(line, draft.lines[0])]
        close = [line for line in lines[-1:] if len(lines) > usual and not _stands_out(line, draft.lines[0])]
        for line in (long + close)[:1]:
            draft.flag("layout", f"A line above the question was left out: {line.text[:40]!r}.")


def _is_fragment(above: Line, rest: list[Line]) -> bool:
    """A title or a name by itself is the end of a question, and no question."""
    words = [word for line in rest for word in line.words if any(map(str.isalnum, word.text))]
    is_quoted = rest[0].text[0] in ',„»"' and rest[-1].text.rstrip("?")[-1:] in ("“", "”", '"')
    return (len(words) < 3 or is_quoted) and rest[0].base - above.base < 1.75 * above.size


def _runs_on(above: Line, below: Line, language: Language) -> bool:
    keyword = rf"{language.pattern('question')}(?: ?(?:nr\.? ?)?\d+)?"
    if below.base - above.base > 2.1 * max(above.size, below.size) or re.fullmatch(rf"{keyword}[:.]?", above.text):
        return False
    if below.text[0].islower() or above.text[-1] in ",-":
        return True
    if below.text[0] in ',„»"' and above.words[-1].text.islower() and below.base - above.base < 1.6 * below.size:
        return True
    if re.match(rf"{keyword}[:.] |\d{{1,3}}[.)] [A-ZÀ-ÞŠŽ]", below.text) or _in_capitals(above, below):
        return False
    is_short = len(above.words) <= MAX_WORDS and above.text[-1].isalnum()
    needed = (above.x1 - above.x0) + (below.words[0].x1 - below.x0)
    had_room = needed < max(0.7 * (above.column.right - above.column.left), below.x1 - below.x0 - below.size)
    return not (is_short and (had_room or below.base - above.base > 1.75 * below.size))


def _in_capitals(heading: Line, first: Line) -> bool:
    return heading.text.isupper() and not first.text.isupper()


def _stands_out(heading: Line, first: Line) -> bool:
    # The weight of a few words is hard to measure.
    other_weight = heading.bold != first.bold and len(heading.words) == 1
    return _in_capitals(heading, first) or other_weight or first.base - heading.base > 1.6 * first.size
