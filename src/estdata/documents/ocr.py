"""A scan becomes the same positioned words as a text layer."""

import re
from statistics import median

import numpy as np

from estdata.documents.model import Line, Page, Shape, Style, Word
from estdata.documents.scan import Array, Matrix, flattened, text_angle, turned
from estdata.documents.segments import Segments, Snippet, segment
from estdata.documents.snippet_ocr import SURE, Words, certainty, read_snippets, reread_labels
from estdata.documents.tesseract import Gray, OcrWord, Tesseract

CAPITAL_POINTS = 7.8
"""Scans are measured as if their usual text were 11 pt, whatever their resolution."""
BOLD_STROKE = 1.22
MAX_SNIPPETS = 4000


def read_scan(gray: Array, to_display: Matrix, number: int, tesseract: Tesseract) -> Page:
    """`to_display` takes the picture's pixels to the page's own units. A blank page has no fragments."""
    found, back, (height, width) = straightened(flattened(gray))
    words = read_snippets(found.snippets, found.size, tesseract)
    if 0 < certainty(words) < 70:
        flipped = upside_down(found, width, height)
        other = read_snippets(flipped.snippets, found.size, tesseract)
        if certainty(other) > certainty(words) + 10:
            found, words, back = flipped, other, back @ half_turn(width, height)
    if _is_noise(words):
        found, words = Segments(found.size, shapes=[Shape(0, 0, width, height, "image")]), {}
    reread_labels(words, found.size, tesseract)
    return page_of(found, words, number, (width, height), to_display @ back)


def _is_noise(words: Words) -> bool:
    """A picture's specks come out as short, unsure scraps. Blurred print is unsure too, but has long words."""
    read = [word for own in words.values() for word in own]
    telling = [w for w in read if w.confidence >= SURE or re.search(r"[^\W\d_]{4}", w.text)]
    return sum(len(word.text) for word in telling) < 0.4 * sum(len(word.text) for word in read)


def straightened(even: Gray, sideways: bool | None = None) -> tuple[Segments, Matrix, tuple[int, int]]:
    """The level picture's segments, the matrix from its pixels back to `even`'s, and its height and width."""
    angle = text_angle(even, sideways)
    if angle is None:
        return Segments(), np.eye(3), even.shape[:2]
    level, back = turned(even, angle)
    found = segment(level)
    if 0 < found.size < 19:
        level, back = turned(even, angle, min(26 / found.size, 6000 / max(even.shape)))
        found = segment(level)
    if len(found.snippets) > MAX_SNIPPETS:
        found = Segments(found.size, shapes=[Shape(0, 0, level.shape[1], level.shape[0], "image")])
    return found, back, level.shape[:2]


def half_turn(width: int, height: int) -> Matrix:
    return np.array([[-1, 0, width], [0, -1, height], [0, 0, 1]], float)


def upside_down(found: Segments, width: int, height: int) -> Segments:
    def flip(shape: Shape) -> Shape:
        return Shape(width - shape.x1, height - shape.y1, width - shape.x0, height - shape.y0, shape.kind)

    snippets = [snippet.upside_down(width, height) for snippet in found.snippets]
    return Segments(found.size, snippets, list(map(flip, found.shapes)), [(t, flip(s)) for t, s in found.marks])


def page_of(found: Segments, words: Words, number: int, size: tuple[int, int], to_display: Matrix) -> Page:
    unit = CAPITAL_POINTS / found.size if found.size else 1.0
    (a, c, e), (b, d, f), _ = (to_display @ np.diag([1 / unit, 1 / unit, 1])).tolist()
    page = Page(number, size[0] * unit, size[1] * unit, to_display=(a, b, c, d, e, f), scanned=True)
    page.shapes = [Shape(s.x0 * unit, s.y0 * unit, s.x1 * unit, s.y1 * unit, s.kind) for s in found.shapes]
    long = [snippet for snippet in words if snippet.letters > 3]
    usual_stroke = float(np.percentile([s.stroke for s in long], 40)) if long else 0
    for snippet, own in words.items():
        if fragment := _fragment(snippet, own, found.size, unit, snippet.stroke > BOLD_STROKE * usual_stroke > 0):
            page.fragments.append(fragment)
    for text, mark in found.marks:
        word = Word(text, mark.x0 * unit, mark.x1 * unit, mark.y1 * unit, 11, Style("ocr"), glued=len(text) == 1)
        page.fragments.append(Line([word]))
    return page


def _rejoined(words: list[OcrWord]) -> list[OcrWord]:
    """Tesseract sees a space beside the short hyphen of a name: `Põhja -Jäämeri`."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        if re.search(r"[^\W\d](?:- | -)[A-ZÀ-ÞŠŽ]", f"{last.text[-2:]} {word.text[:2]}"):
            width = word.left + word.width - last.left
            joined[-1] = last._replace(
                text=last.text + word.text, width=width, confidence=min(last.confidence, word.confidence)
            )
        else:
            joined.append(word)
    return joined


def _fragment(snippet: Snippet, own: list[OcrWord], size: float, unit: float, bold: bool) -> Line | None:
    if not own and snippet.letters > 1:
        own = [OcrWord("\ufffd", 0, snippet.x, 0, snippet.x1 - snippet.x, 0)]
    is_speck = snippet.letters <= 2 and (
        snippet.height < 0.6 * size or not any(map(str.isalnum, "".join(w.text for w in own)))
    )
    if not own or (is_speck and median(word.confidence for word in own) < SURE):
        return None
    ratio = snippet.height / size
    points, style = 11 * (1 if 0.62 < ratio < 1.4 else ratio), Style("ocr", bold)
    scripts = snippet.scripts(size)
    words = []
    for text, confidence, left, _, width, _ in _rejoined(own):
        word = Word(text, left * unit, (left + width) * unit, snippet.base * unit, points, style, confidence=confidence)
        if any(left <= x <= left + width for x in scripts):
            word.confidence = 0  # Tesseract reads m² as m? and is sure of it
        words.append(word)
    return Line(words)
