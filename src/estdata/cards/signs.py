"""A word's spaces, commas, accents, quotation marks and capitals, checked against the ink.

Tesseract is as sure of 162 for 1,62 and of 50km for 50 km as of what it reads right.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from estdata.documents.scan import Array, components, ink_of
from estdata.documents.segments import Snippet
from estdata.documents.tesseract import OcrWord

TALL = re.compile(r"[^\W_]|[()\[\]{}/%?!#£€©$&§+|]")
"""The characters that have a box in a snippet."""
SPACE, NO_SPACE = 0.16, 0.1
"""By how much a gap is wider than those between letters, in capital heights. Between the two, it is doubted."""
ONE_SHAPE = "COSŠUÜVWXZŽÕÖMN"
"""The capitals that are shaped like their small letters, at least in some typefaces."""
_FULL_HEIGHT = re.compile("[bdhkl68ABDEFGHKLRT]")


class Signs:
    """The ink of one upright snippet, in the coordinates of its boxes."""

    def __init__(self, snippet: Snippet, size: float) -> None:
        self._snippet = snippet
        self._size = float(np.clip(snippet.height, 0.85 * size, 2 * size))
        self._ink = ink_of(snippet.image) > 0
        x, y, width, height, area = components(self._ink.astype(np.uint8))[1].T
        boxes = np.stack([x, y, x + width, y + height], axis=1) + np.tile((snippet.x, snippet.y), 2)
        ordered = letter_boxes(snippet)
        is_letter = (abs(boxes[:, None] - ordered[None]).max(axis=2) <= 0.12 * size).any(axis=1)
        self._marks = boxes[~is_letter & (height < 0.62 * self._size) & (area > 0.006 * self._size**2)]
        gaps = [gap for a, b in pairwise(ordered) if (gap := self._gap(a, b)) < 0.33]
        self._usual_gap = float(np.median([*gaps, 0.13]))

    def mended(self, word: OcrWord, boxes: Array) -> OcrWord:
        """`boxes` are the word's letters, left to right. Some may touch or be broken."""
        if not len(boxes):
            return word
        if self._has_unread_accent(word.text, boxes):
            word = word._replace(confidence=0)
        return word._replace(text=self._quoted(word.text, boxes))

    def parted(self, word: OcrWord, boxes: Array) -> list[tuple[OcrWord, Array]]:
        """The word with the spaces and the decimal comma that it has lost, and each part's boxes."""
        tall = list(TALL.finditer(word.text))
        for at, index in _borders(tall, boxes):
            cut, before, after = tall[index].start(), boxes[at - 1], boxes[at]
            pair = word.text[tall[index - 1].start() : cut + 1]
            marks = self._between(before, after)
            if pair.isdecimal() and len(marks):
                is_comma = len(marks) == 1 and self._is_comma(marks[0], before, after)
                text = word.text[:cut] + "," * is_comma + word.text[cut:]
                # A speck may look the same.
                return [(word._replace(text=text, confidence=0), boxes)]
            if re.fullmatch(r"\d[^\W_]|[^\W_]\.[^\W\d_]|[a-zõäöü][A-ZÕÄÖÜŠŽ]", pair):
                excess = self._excess(pair, marks[-1] if "." in pair and len(marks) else before, after)
                if excess > SPACE + 0.04 * pair.isdecimal():
                    left = int(after[0])
                    head = word._replace(text=word.text[:cut], width=int(before[2]) - word.left)
                    tail = word._replace(text=word.text[cut:], left=left, width=word.left + word.width - left)
                    return [(head, boxes[:at]), *self.parted(tail, boxes[at:])]
                if excess > NO_SPACE and not pair.isdecimal():
                    word = word._replace(confidence=0)
        return [(word, boxes)]

    def _excess(self, pair: str, before: Array, after: Array) -> float:
        """How much wider than usual a gap is. A 1 and a full stop may have as much room as any other character."""
        gap = self._gap(before, after) if "." not in pair else (after[0] - before[2]) / self._size
        for character, box in ((pair[-2], before), (pair[-1], after)):
            if character == "1":
                room = max(0.68 - (box[2] - box[0]) / self._size, 0) * (0.6 if box is before else 0.4)
                # A unit is seldom printed with no space before it.
                gap -= room if pair.isdecimal() else room / 3
        return float(gap - self._usual_gap)

    def _gap(self, before: Array, after: Array) -> float:
        """The narrowest white between two letters, upright or along the slant of italics."""
        left, right = (int(edge) - self._snippet.x for edge in (before[0], after[2]))
        rows, columns = np.nonzero(self._ink[:, max(left, 0) : right])
        plain = float(after[0] - before[2])
        if len(rows):
            slanted = np.unique(np.round(columns + 0.2 * rows))
            plain = max(plain, float(np.diff(slanted).max(initial=1)) - 1)
        return plain / self._size

    def _between(self, before: Array, after: Array) -> Array:
        """The marks low on the line between two letters."""
        x, y = (self._marks[:, :2] + self._marks[:, 2:]).T / 2
        slack = 0.15 * self._size
        is_low = y > min(before[3], after[3]) - 0.25 * self._size
        found = self._marks[(x > before[2] - slack) & (x < after[0] + slack) & is_low]
        return np.asarray(found[np.argsort(found[:, 0])])

    def _is_comma(self, mark: Array, before: Array, after: Array) -> bool:
        return bool(mark[3] > min(before[3], after[3]) + 0.06 * self._size and mark[3] - mark[1] > mark[2] - mark[0])

    def _has_unread_accent(self, text: str, boxes: Array) -> bool:
        """Whether more marks stand over the letters than the word as read would have."""
        x = (self._marks[:, :1] + self._marks[:, 2:3]) / 2
        rise = boxes[:, 1] - self._marks[:, 3:]
        over = (x > boxes[:, 0]) & (x < boxes[:, 2] + 0.1 * self._size) & (rise >= 0) & (rise < 0.3 * self._size)
        plain = unicodedata.normalize("NFD", text)
        read = len(re.findall("[ij\u0300-\u036f]", plain)) + plain.count("\u0308")
        return int(over.any(axis=1).sum()) > read + 2 * len(re.findall("[“”\"'’*]", text))

    def _quoted(self, text: str, boxes: Array) -> str:
        """Tesseract passes over quotation marks, or reads them as other signs."""
        left, top, right, bottom = self._marks.T
        x, size, base = (left + right) / 2, self._size, float(np.median(boxes[:, 3]))
        is_upright = (bottom - top > 0.17 * size) & (bottom - top > 0.6 * (right - left))
        low = is_upright & (top > base - 0.35 * size) & (bottom > base + 0.05 * size)
        if _is_pair(self._marks[low & (x < boxes[0, 0] + 0.1 * size) & (x > boxes[0, 0] - 0.7 * size)], size):
            text = re.sub(r'^[,.„»"]*(?=\w)', "„", text)
        last = boxes[-2 if text[-1] in "?!" and len(boxes) > 1 else -1]
        high = is_upright & (bottom < base - 0.45 * size) & (x > last[2] - 0.05 * size) & (x < last[2] + 0.7 * size)
        if _is_pair(self._marks[high], size):
            text = re.sub(r"(?<=[^\W_])[*°'’‘]*(?=[?!,.]?$)", "“", text, count=1)
        return text


def _is_pair(marks: Array, size: float) -> bool:
    """Two strokes, which may have run together."""
    return len(marks) == 2 or (len(marks) == 1 and bool(min(marks[0, 2:] - marks[0, :2]) > 0.28 * size))


def _borders(tall: Sequence[re.Match[str]], boxes: Array) -> list[tuple[int, int]]:
    """Each box but the first, with the character that it begins. Where letters touch, their widths place them."""
    if len(boxes) == len(tall):
        return [(at, at) for at in range(1, len(boxes))]
    if not 1 < len(boxes) < len(tall):
        return []
    widths = np.cumsum([0.5 if f[0] in "iIjlrtf()" else 1.4 if f[0] in "mwMW%" else 1 for f in tall])
    inked = np.cumsum(boxes[:, 2] - boxes[:, 0])
    off = abs(inked[:-1, None] / inked[-1] * widths[-1] - widths[None, :-1])
    return [(at + 1, int(row.argmin()) + 1) for at, row in enumerate(off) if row.min() < 0.4]


def letter_boxes(snippet: Snippet) -> Array:
    """Left to right, without the quotation marks and commas that are tall enough to have passed for letters."""
    boxes = snippet.boxes[np.argsort(snippet.boxes[:, 0])]
    heights = boxes[:, 3] - boxes[:, 1]
    size, middle = heights.max(), np.median(boxes[:, 1] + boxes[:, 3]) / 2
    is_sign = (heights < 0.55 * size) & ((boxes[:, 3] < middle + 0.1 * size) | (boxes[:, 1] > middle))
    return np.asarray(boxes[~is_sign] if len(boxes) > 3 and not is_sign.all() else boxes)


def with_true_case(words: Sequence[tuple[OcrWord, Array]]) -> list[OcrWord]:
    """A capital that differs from its small letter only in size is told by the line's other letters."""
    letters = [
        list(zip(tall, boxes[:, 3] - boxes[:, 1], strict=True)) if len(tall) == len(boxes) else []
        for word, boxes in words
        for tall in [list(TALL.finditer(word.text))]
    ]
    full = [height for own in letters for found, height in own if _FULL_HEIGHT.match(found[0])]
    settled = []
    for (word, _), own in zip(words, letters, strict=True):
        small = {f.start() for f, height in own if f[0] in ONE_SHAPE and full and height < 0.83 * np.median(full)}
        text = "".join(character.lower() if at in small else character for at, character in enumerate(word.text))
        # Small capitals are small too, but so are the letters beside them.
        settled.append(word._replace(text=text) if text.islower() or text.istitle() else word)
    return settled
