"""A scan becomes the same positioned words as a text layer.

Tesseract's own page analysis drops lone numbers and letters, reads rules and boxes as text, and mixes columns. So
the snippets of text are cut out, pasted row by row on a clean sheet, read in one call, and put back in their places.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from estdata.documents.model import DRAWN, Line, Page, Shape, Style, Word
from estdata.documents.scan import Array, Matrix, flattened, text_angle, turned
from estdata.documents.segments import Segments, Snippet, segment
from estdata.documents.tesseract import OcrWord, Tesseract

CAPITAL_POINTS = 7.8
"""Scans are measured as if their usual text were 11 pt, whatever their resolution."""
SURE = 80
BOLD_STROKE = 1.22
MAX_SHEET_HEIGHT = 20_000
MAX_SNIPPETS = 4000
LABEL_CHARACTERS = "0123456789ABCDEFGHabcdefgh().,"

Words = dict[Snippet, list[OcrWord]]


def read_scan(gray: Array, to_display: Matrix, number: int, tesseract: Tesseract) -> Page:
    """`to_display` takes the picture's pixels to the page's own units. A blank page has no fragments."""
    found, back, (height, width) = straightened(gray)
    words = read_snippets(found.snippets, found.size, tesseract)
    if 0 < certainty(words) < 70:
        flipped = upside_down(found, width, height)
        other = read_snippets(flipped.snippets, found.size, tesseract)
        if certainty(other) > certainty(words) + 10:
            found, words, back = flipped, other, back @ half_turn(width, height)
    reread_labels(words, found.size, tesseract)
    return page_of(found, words, number, (width, height), to_display @ back)


def straightened(gray: Array) -> tuple[Segments, Matrix, tuple[int, int]]:
    """The level picture's segments, the matrix from its pixels back to `gray`'s, and its height and width."""
    even = flattened(gray)
    angle = text_angle(even)
    if angle is None:
        return Segments(), np.eye(3), gray.shape[:2]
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
    def flip(shapes: list[Shape]) -> list[Shape]:
        return [Shape(width - s.x1, height - s.y1, width - s.x0, height - s.y0, s.kind) for s in shapes]

    snippets = [snippet.upside_down(width, height) for snippet in found.snippets]
    return Segments(found.size, snippets, flip(found.shapes), flip(found.dotted))


def certainty(words: Words) -> float:
    """The mean confidence of the characters."""
    read = [word for own in words.values() for word in own]
    return sum(word.confidence * len(word.text) for word in read) / max(sum(len(word.text) for word in read), 1)


def rows_of_snippets(snippets: Sequence[Snippet], size: float) -> list[list[Snippet]]:
    rows: list[list[Snippet]] = []
    for snippet in sorted(snippets, key=lambda snippet: snippet.base):
        if not rows or snippet.base - rows[-1][0].base > 0.5 * size:
            rows.append([])
        rows[-1].append(snippet)
    return [sorted(row, key=lambda snippet: snippet.x) for row in rows]


def read_snippets(snippets: Sequence[Snippet], size: float, tesseract: Tesseract) -> Words:
    return read_rows(rows_of_snippets(snippets, size), size, tesseract)


def read_rows(rows: Sequence[Sequence[Snippet]], size: float, tesseract: Tesseract, only: str | None = None) -> Words:
    """Each snippet's words, with `left` measured on the picture that it was cut from."""
    words: Words = {snippet: [] for row in rows for snippet in row}
    companion = _companion(list(words), size)
    gap = int(1.6 * size)
    placed: list[tuple[Snippet, int, int]] = []
    top = gap
    for at, row in enumerate(rows):
        if companion and sum(snippet.letters for snippet in row) < 5:
            row = [companion, *row]
        ascent, x = max(int(snippet.base - snippet.y) for snippet in row), gap
        for snippet in row:
            placed.append((snippet, x, top + ascent - int(snippet.base - snippet.y)))
            x += snippet.image.shape[1] + gap
        top = max(y + snippet.image.shape[0] for snippet, _, y in placed[-len(row) :]) + int(0.8 * size)
        if top > MAX_SHEET_HEIGHT or at == len(rows) - 1:
            _read_sheet(placed, top + gap, gap, tesseract, only, words)
            placed, top = [], gap
    return words


def _companion(snippets: Sequence[Snippet], size: float) -> Snippet | None:
    """Some ordinary text to paste before a lone number or letter, which Tesseract would take for noise."""
    ordinary = [snippet for snippet in snippets if snippet.letters >= 6 and abs(snippet.height - size) < 0.25 * size]
    return replace(min(ordinary, key=lambda snippet: snippet.letters)) if ordinary else None


def _read_sheet(
    placed: list[tuple[Snippet, int, int]], height: int, gap: int, tesseract: Tesseract, only: str | None, words: Words
) -> None:
    boxes = np.array([(x, y, x + snippet.image.shape[1], y + snippet.image.shape[0]) for snippet, x, y in placed])
    sheet = np.full((height, boxes[:, 2].max() + gap), 255, np.uint8)
    for (snippet, _, _), (x0, y0, x1, y1) in zip(placed, boxes, strict=True):
        sheet[y0:y1, x0:x1] = snippet.image
    for word in tesseract.words(sheet, only):
        across = np.minimum(boxes[:, 2], word.left + word.width) - np.maximum(boxes[:, 0], word.left)
        down = np.minimum(boxes[:, 3], word.top + word.height) - np.maximum(boxes[:, 1], word.top)
        overlap = across.clip(0) * down.clip(0)
        snippet, x, _ = placed[int(overlap.argmax())]
        if snippet in words and overlap.any():
            left = max(word.left - x, 0)
            width = min(word.left + word.width - x, snippet.image.shape[1]) - left
            words[snippet].append(word._replace(left=snippet.x + left, width=width))


def reread_labels(words: Words, size: float, tesseract: Tesseract) -> None:
    """Read short, doubtful snippets again as labels: with no word around it, C comes out as © or (6)."""

    def plausible(snippet: Snippet, own: list[OcrWord]) -> bool:
        text = "".join(word.text for word in own)
        return len(re.sub(r"[.,]", "", text)) == snippet.letters and bool(
            re.fullmatch(r"\(?(\d+[.,]?\d*|[A-H]+|[a-h])[.)]?", text)
        )

    short = [
        s
        for s, own in words.items()
        if s.letters <= 3
        and s.height > 0.6 * size
        and not (
            own
            and min(w.confidence for w in own) >= SURE
            and (plausible(s, own) or s.letters > 1 and own[0].text.isalpha() and len(own[0].text) == s.letters)
        )
    ]
    if not short or not any(s.letters > 3 for s in words):
        return
    sure = [s for s, own in words.items() if s.letters <= 3 and s not in short and plausible(s, own)][:2]
    rows = [[*map(replace, sure[:1]), snippet, *map(replace, sure[1:])] for snippet in short]
    again = read_rows(rows, size, tesseract, LABEL_CHARACTERS + " ")
    for snippet in short:
        first, second = words[snippet], again[snippet]
        if plausible(snippet, second):
            agree = "".join(w.text for w in first).casefold() in (
                "".join(w.text for w in second).casefold() * n for n in (1, 2)
            )
            if agree or not plausible(snippet, first):
                words[snippet] = [w._replace(confidence=max(w.confidence, SURE if agree else 0)) for w in second]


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
    for dots in found.dotted:
        page.fragments.append(Line([Word("......", dots.x0 * unit, dots.x1 * unit, dots.y1 * unit, 11, Style(DRAWN))]))
    return page


def _fragment(snippet: Snippet, own: list[OcrWord], size: float, unit: float, bold: bool) -> Line | None:
    if not own and snippet.letters > 1:
        own = [OcrWord("\ufffd", 0, snippet.x, 0, snippet.x1 - snippet.x, 0)]
    is_speck = snippet.letters <= 2 and (
        snippet.height < 0.6 * size or not any(map(str.isalnum, "".join(w.text for w in own)))
    )
    if not own or (is_speck and median(word.confidence for word in own) < SURE):
        return None
    ratio = snippet.height / size
    points = 11 * (1 if 0.62 < ratio < 1.4 else ratio)
    style = Style("ocr", bold)
    return Line(
        [
            Word(
                w.text,
                w.left * unit,
                (w.left + w.width) * unit,
                snippet.base * unit,
                points,
                style,
                confidence=w.confidence,
            )
            for w in own
        ]
    )
