"""Lines back into running text: paragraphs, and words that were broken at the end of a line."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from estdata.documents.east_asian import UNSPACED
from estdata.documents.labels import label_of
from estdata.documents.model import DRAWN, TICK_BOX, Line, spell

_HYPHENS = "-‐\xad"
_BROKEN = re.compile(r"([^\W\d_]+)[-‐\xad]$")
_LETTERS = re.compile(r"[^\W\d_]+")
_LIST_START = re.compile(r"[•▪◦–—-]|[IVX]{1,4}[.)]")
SENTENCE_END = tuple('.?!:;…"”“»。？！：।')


class Prose:
    """Joins lines of one document, whose own words are the evidence on its hyphens."""

    def __init__(self, lines: Sequence[Line], conjunctions: Collection[str] = ()) -> None:
        self._lines, self._conjunctions = lines, conjunctions

    @cached_property
    def pitch(self) -> float:
        """The distance between the lines of a paragraph, in ems."""
        steps = Counter(
            round((below.base - above.base) / above.size, 1)
            for above, below in pairwise(self._lines)
            if above.column is below.column and above.wraps_into(below) and below.words[0].text[0].islower()
            if not label_of(below.words[0].text)
        )
        return max(steps.most_common(1)[0][0], 1.0) if steps else 1.3

    def close_below(self, above: Line, below: Line, slack: float = 1.25) -> bool:
        step = below.base - above.base
        return above.column is below.column and step <= slack * self.pitch * max(above.size, below.size)

    def text(self, lines: Sequence[Line]) -> str:
        if len(lines) == 1 and lines[0].text.isascii():
            return lines[0].text
        pieces = [(line, text) for line in lines if (text := _without_drawn_boxes(line))]
        joined = pieces[0][1] if pieces else ""
        for (above, _), (below, text) in pairwise(pieces):
            if self.is_code(below) and self._is_listed_under(above, below):
                joined += "\n" + _indented(below, [line for line in lines if self.is_code(line)]) + text
            elif joined.endswith("\xad-"):
                joined = joined[:-1] + text  # a soft hyphen, and the mark that was printed for it
            elif joined[-1] in _HYPHENS and (broken := _BROKEN.search(joined[-40:])):
                joined = joined[:-1] + self._hyphen(broken[1], joined[-1], text) + text
            elif joined[-1] == "-" and joined[-2:-1].isdigit():
                joined += text
            elif self.starts_paragraph(above, below):
                joined += "\n" + text
            else:
                joined += text if UNSPACED.match(joined[-1]) and UNSPACED.match(text) else " " + text
        return unicodedata.normalize("NFC", joined.replace("\xad", ""))

    def is_code(self, line: Line) -> bool:
        """A typewriter font sets a program apart, unless the whole paper is in one."""
        return (
            _is_typewritten(line.words[0].style.font)
            and _is_typewritten(line.words[-1].style.font)
            and not self._is_typed
        )

    def _is_listed_under(self, above: Line, code: Line) -> bool:
        """Whether it is a line of a program, and no name that has wrapped out of a sentence."""
        return self.is_code(above) or above.text.endswith(SENTENCE_END) or not above.wraps_into(code)

    @cached_property
    def _is_typed(self) -> bool:
        asking = [line for line in self._lines if line.text[-1] == "?"] or self._lines
        return 2 * sum(_is_typewritten(line.words[-1].style.font) for line in asking) > len(asking)

    def starts_paragraph(self, above: Line, below: Line) -> bool:
        first = below.words[0].text
        label = label_of(first)
        listed = bool((label and label.wrapper) or _LIST_START.fullmatch(first))
        ended = above.text.endswith(SENTENCE_END)
        if above.column is below.column and not self.close_below(above, below, 1.3):
            is_open = above.words[-1].text.islower() or above.text.endswith("__")
            is_open |= bool(UNSPACED.match(above.text[-1])) and above.x1 > above.column.right - 2 * above.size
            is_spaced_out = is_open and below.base - above.base < 2.2 * above.size
            return ended or listed or not (first[0].islower() or (is_spaced_out and above.wraps_into(below)))
        if above.wraps_into(below):
            return ended and (listed or below.indent > above.indent + above.size > above.size * 0.5 > above.indent)
        return listed or (not first[0].islower() and (ended or above.x1 < above.column.right - 8 * above.size))

    @cached_property
    def _vocabulary(self) -> set[str]:
        words = set(map(str.casefold, {word.text for line in self._lines for word in line.words}))
        plain = set(filter(str.isalpha, words))
        return plain.union(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", " ".join(words - plain)))

    @cached_property
    def _hyphenates(self) -> bool:
        """A document that never breaks words has only real hyphens at its lines' ends."""
        balance = 0
        for above, below in pairwise(self._lines):
            broken = _BROKEN.search(above.words[-1].text) if above.words[-1].text[-1] in _HYPHENS else None
            if broken and (rest := _LETTERS.match(below.words[0].text)):
                head, tail = broken[1].casefold(), rest[0].casefold()
                balance += (head + tail in self._vocabulary) - (f"{head}-{tail}" in self._vocabulary)
        return balance >= 0

    def _hyphen(self, head: str, mark: str, following: str) -> str:
        """What stands between the two halves of a word that a line's end divided."""
        rest = _LETTERS.match(following)
        if mark == "\xad":
            return ""
        if rest is None or len(head) == 1 or head[-1].isupper() != rest[0][0].isupper():
            return "-"
        head, tail = head.casefold(), rest[0].casefold()
        if head + tail in self._vocabulary:
            return ""
        if tail in self._conjunctions:
            return "- "
        return "" if self._hyphenates and f"{head}-{tail}" not in self._vocabulary else "-"


@lru_cache(maxsize=256)
def _is_typewritten(font: str) -> bool:
    return bool(re.search(r"Mono(?!type)|Courier|Consol|Menlo|Typewriter|Code|CMTT|SFTT", font))


def _indented(line: Line, listing: Sequence[Line]) -> str:
    first = line.words[0]
    indent = line.x0 - min(other.x0 for other in listing if other.column is line.column)
    return " " * round(indent * len(first.text) / max(first.x1 - first.x0, 1))


def _without_drawn_boxes(line: Line) -> str:
    if TICK_BOX in line.text or "☒" in line.text:
        return spell([word for word in line.words if word.style.font != DRAWN or word.text[0] == "_"])
    return line.text
