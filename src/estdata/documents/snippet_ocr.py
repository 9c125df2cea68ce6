"""Reading snippets with Tesseract.

Its own page analysis drops lone numbers and letters, reads rules and boxes as text, and mixes columns. So the
snippets are pasted one under another on a clean sheet, read in one call, and their words put back in their places.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from estdata.documents.letter_shapes import match_shape, shortfall
from estdata.documents.segments import Snippet
from estdata.documents.tesseract import OcrWord, Tesseract

SURE = 80
MAX_SHEET_HEIGHT = 20_000
_LABEL_CHARACTERS = "0123456789ABCDEFGHabcdefgh().,: "
_LABEL = re.compile(r"\(?(?:\d+(?:[.,]\d+)?|[A-H]+|[a-h])[.):]?")
_MISREAD_LABELS = str.maketrans("©€$§&lIı|O", "CC55811110")

Words = dict[Snippet, list[OcrWord]]
_Row = list[tuple[Snippet, float]]
"""Snippets, each with the gap before it in letter heights."""


def read_snippets(snippets: Sequence[Snippet], size: float, tesseract: Tesseract) -> Words:
    """Each snippet's words, placed on the picture that it was cut from."""
    rows: list[_Row] = [[(snippet, 1.5)] for snippet in snippets if not _is_short(snippet, size)]
    rows += _in_company([snippet for snippet in snippets if _is_short(snippet, size)], size, "Test", "the")
    return _read_rows(rows, snippets, size, tesseract)


def reread_labels(words: Words, size: float, tesseract: Tesseract) -> None:
    """Read short, doubtful snippets again as labels: with no word around it, C comes out as © or €."""
    doubtful = [
        snippet for snippet, own in words.items() if _is_short(snippet, size) and _is_doubtful(snippet, own, size)
    ]
    rows = _in_company(doubtful, size, "Bad", "Bad")
    for snippet, second in _read_rows(rows, doubtful, size, tesseract, _LABEL_CHARACTERS).items():
        before, after = _spelled(words[snippet]), _spelled(second)
        if not _is_label(snippet, after):
            continue
        if before.strip(":.,").translate(_MISREAD_LABELS).casefold() in (after.casefold(), 2 * after.casefold()):
            words[snippet] = [word._replace(confidence=max(word.confidence, SURE)) for word in second]
        elif not (before.isalpha() and len(before) == snippet.letters > 1 and not before.isupper()):
            # Two readings that differ: one of them is kept, and doubted.
            kept = words[snippet] if _is_label(snippet, before) else second
            words[snippet] = [word._replace(confidence=0) for word in kept]
    for snippet in doubtful:
        if snippet.letters == 1 and _spelled(words[snippet]) in ("", "©"):
            words[snippet] = _by_shape(snippet) or words[snippet]


def certainty(words: Words) -> float:
    """The mean confidence of the characters."""
    read = [word for own in words.values() for word in own]
    return sum(word.confidence * len(word.text) for word in read) / max(sum(len(word.text) for word in read), 1)


def _by_shape(snippet: Snippet) -> list[OcrWord]:
    """A lone capital that neither reading found, such as a key's C. It is kept, and doubted."""
    match = match_shape(snippet.image, "ABCDEF")
    if match.likeness < 0.92 or shortfall(snippet.image, match.character) > 0.01:
        return []
    return [OcrWord(match.character, 0, snippet.x, 0, snippet.x1 - snippet.x, 0)]


def _spelled(words: list[OcrWord]) -> str:
    return "".join(word.text for word in words)


def _is_short(snippet: Snippet, size: float) -> bool:
    return snippet.x1 - snippet.x < 3 * max(size, snippet.height) and snippet.letters <= 3


def _is_label(snippet: Snippet, text: str) -> bool:
    room = max(snippet.letters, round((snippet.x1 - snippet.x) / snippet.height / 0.9))
    return bool(_LABEL.fullmatch(text)) and snippet.letters <= len(re.sub("[.,:]", "", text)) <= room


def _is_doubtful(snippet: Snippet, own: list[OcrWord], size: float) -> bool:
    text = _spelled(own)
    if (
        snippet.height < 0.7 * size
        or snippet.x1 - snippet.x < 0.3 * size
        or (_is_label(snippet, text) and text[-1] in ".):")
    ):
        return False
    # A lone letter may be an answer, so it is always read twice.
    is_answer = bool(re.fullmatch("[A-H]+|[a-h]|[©€$§&].?", text))
    return not own or is_answer or min(word.confidence for word in own) < SURE


def _in_company(snippets: Sequence[Snippet], size: float, first: str, between: str) -> list[_Row]:
    """Lone numbers and letters between printed words, without which Tesseract would take them for noise."""
    rows: list[_Row] = []
    height = 0
    for snippet in sorted(snippets, key=lambda snippet: snippet.height):
        if not rows or snippet.height > 1.25 * height or len(rows[-1]) > 12:
            height = round(min(max(snippet.height, 0.8 * size), 3 * size))
            rows.append([(_printed(first, height), 1.5)])
        rows[-1] += [(snippet, 0.55), (_printed(between, height), 0.55)]
    return rows


@lru_cache(maxsize=64)
def _printed(word: str, height: int) -> Snippet:
    font = ImageFont.load_default(1.39 * height)
    _, top, right, bottom = map(int, font.getbbox(word, anchor="ls"))
    image = Image.new("L", (right + 2, bottom - top + 4), 255)
    ImageDraw.Draw(image).text((0, 2 - top), word, 0, font, anchor="ls")
    return Snippet(np.asarray(image), 0, 0, 2 - top, 0, height, len(word), 0)


def _read_rows(
    rows: Sequence[_Row], wanted: Sequence[Snippet], size: float, tesseract: Tesseract, only: str | None = None
) -> Words:
    words: Words = {snippet: [] for snippet in wanted}
    placed: list[tuple[Snippet, int, int]] = []
    top = int(size)
    for row in rows:
        ascent, x = max(int(snippet.base - snippet.y) for snippet, _ in row), 0
        for snippet, gap in row:
            x += int(gap * size)
            placed.append((snippet, x, top + ascent - int(snippet.base - snippet.y)))
            x += snippet.image.shape[1]
        top = max(y + snippet.image.shape[0] for snippet, _, y in placed[-len(row) :]) + int(0.6 * size)
        if top > MAX_SHEET_HEIGHT or row is rows[-1]:
            _read_sheet(placed, size, tesseract, only, words)
            placed, top = [], int(size)
    return words


def _read_sheet(
    placed: list[tuple[Snippet, int, int]], size: float, tesseract: Tesseract, only: str | None, words: Words
) -> None:
    boxes = np.array([(x, y, x + snippet.image.shape[1], y + snippet.image.shape[0]) for snippet, x, y in placed])
    sheet = np.full((boxes[:, 3].max() + int(size), boxes[:, 2].max() + int(size)), 255, np.uint8)
    for (snippet, _, _), (x0, y0, x1, y1) in zip(placed, boxes, strict=True):
        sheet[y0:y1, x0:x1] = snippet.image
    is_wanted = np.array([snippet in words for snippet, _, _ in placed])
    # Tesseract reads soft edges better than the steps of a black-and-white scan.
    for word in tesseract.words(np.asarray(cv2.GaussianBlur(sheet, (0, 0), 0.025 * size), np.uint8), only):
        across = (np.minimum(boxes[:, 2], word.left + word.width) - np.maximum(boxes[:, 0], word.left)).clip(0)
        down = (np.minimum(boxes[:, 3], word.top + word.height) - np.maximum(boxes[:, 1], word.top)).clip(0)
        overlaps = across * down
        # A word that ran into its printed company belongs to the snippet, however little of it that is.
        at = int(np.where(is_wanted & (across > 0.3 * size) & (down > 0.4 * size), 9 * overlaps, overlaps).argmax())
        snippet, x, _ = placed[at]
        if is_wanted[at] and overlaps[at]:
            if (across[~is_wanted & (down > 0.4 * size)] > size).any() and not (word := _without_company(word)).text:
                continue
            words[snippet].append(word._replace(left=snippet.x + max(word.left - x, 0), width=int(across[at])))


def _without_company(word: OcrWord) -> OcrWord:
    own = re.sub("^(?:Test|the|Bad)|(?:the|Bad)$", "", word.text)
    return word._replace(text=own, confidence=word.confidence * (own != word.text))
