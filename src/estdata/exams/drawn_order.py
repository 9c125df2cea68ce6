"""A second opinion on a question's text: the order in which the file draws it.

Questions are put together from where their words stand. Programs draw a paragraph in one go, so a stem or option that
the file does not draw in one go has likely taken in a margin note, a score or another cell, or has lost words.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product, starmap

from estdata.documents.model import FRAGMENT_GAP, Line, Page
from estdata.documents.prose import SENTENCE_END
from estdata.exams.draft import Draft
from estdata.items import BLANK

_SIGNS = re.compile(r"[\W_]+")
_GAP = re.compile(rf"{re.escape(BLANK)}|___|\n")


class DrawnText:
    """To be made while the pages' fragments are still in the file's order."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page: " ".join([fragment.text for fragment in page.fragments]) for page in pages}

    def flag_pieced(self, drafts: Sequence[Draft], points: re.Pattern[str]) -> None:
        """`points` are left out of a question on purpose."""
        for draft in drafts:
            if rest := self._break_in(draft, points):
                draft.flag("layout", f"{rest[:30]!r} may not belong after the words before it; it is set apart.")

    def _break_in(self, draft: Draft, points: re.Pattern[str]) -> str:
        lines = draft.lines + draft.shared
        pages = sorted({line.page for line in lines}, key=lambda page: page.number)
        if any(page.scanned for page in pages):
            return ""
        drawn = " ".join([self._pages[page] for page in pages])
        unsure = [text for text in _own_texts(draft) if text not in drawn]
        letters = _letters(drawn) if unsure else ""
        if any(_letters(text) not in letters for text in unsure):
            letters = _letters(points.sub("", drawn))
        rests = (_after_break(text, letters, lines) for text in unsure if _letters(text) not in letters)
        return next(filter(None, rests), "")


def _own_texts(draft: Draft) -> Iterator[str]:
    """A task's instruction stands elsewhere than its entry, and a gap's number is left out of its sentence."""
    is_gap = BLANK in draft.question
    texts = draft.question.split("\n") if draft.shared or is_gap else [draft.question.replace("\n", " ")]
    for line in draft.shared or draft.lines if texts[1:] else ():
        # The instruction itself may be gathered from several places, in whole lines.
        texts[0] = texts[0].replace(f" {line.text}", f"\n{line.text}") if len(line.words) > 3 else texts[0]
    for text in texts:
        yield from _GAP.split(text)
    yield from (option.text for option in draft.options)
    if draft.context and not is_gap:
        yield from draft.context.split("\n")


def _letters(text: str) -> str:
    return _SIGNS.sub("", unicodedata.normalize("NFKC", text))


def _after_break(text: str, letters: str, lines: Sequence[Line]) -> str:
    """What is left of a text from the first word that follows on neither in the drawn letters nor on the page."""
    words, followed = text.split(), ""
    for at, word in enumerate(words):
        own = _letters(word)
        if followed + own in letters:
            followed += own
        elif not followed or own not in letters or _stand_together(words[at - 1], word, lines):
            followed = own if own in letters else ""
        else:
            return " ".join(words[at:])
    return ""


def _stand_together(first: str, second: str, lines: Sequence[Line]) -> bool:
    """Formulas may be drawn last, and a table row by row; so words count as one text across a space or a wrap too."""
    cells = [cell for line in lines for cell in line.cells(FRAGMENT_GAP)]
    ending, beginning = [c for c in cells if c.text.endswith(first)], [c for c in cells if c.text.startswith(second)]
    return any(f"{first} {second}" in cell.text for cell in cells) or any(starmap(_wraps, product(ending, beginning)))


def _wraps(above: Line, below: Line) -> bool:
    is_under = 0 < below.base - above.base < 2 * above.size and abs(below.x0 - above.x0) < 3 * above.size
    is_text = len(above.words) > 2 or above.text.endswith(SENTENCE_END) or not below.text[0].isupper()
    return is_under and is_text and above.page is below.page
