"""The bullets and dashes before a card's options. OCR makes letters of them or drops them, so their shapes tell."""

from typing import NamedTuple

import cv2
import numpy as np

from estdata.documents.model import Word
from estdata.documents.scan import Array, Matrix, components, ink_of, letter_height
from estdata.documents.snippet_ocr import Words
from estdata.documents.tesseract import Gray, OcrWord

BULLET, DASH = "•", "–"


class Bullet(NamedTuple):
    """`x` and `y` are its middle."""

    text: str
    x: float
    y: float


def is_bullet(word: Word) -> bool:
    """OCR is never quite as sure of a sign."""
    return word.text in (BULLET, DASH) and word.confidence == 100


def without_bullets(even: Gray, sideways: bool) -> tuple[Gray, list[Bullet]]:
    plain = even.copy()
    level = plain.T if sideways else plain
    labels, stats = components(ink_of(np.ascontiguousarray(level)))
    size = letter_height(stats)
    x, y, width, height, area = stats.T
    is_dash = (height < 0.27 * size) & (width > np.maximum(0.25 * size, 1.7 * height)) & (width < 1.6 * size)
    is_dot = (abs(width - height) < 0.3 * width + 1) & (width > 0.13 * size) & (width < 1.05 * size)
    is_letter = (height > 0.45 * size) & (height < 2 * size)
    solid = [
        at
        for at in np.flatnonzero((is_dash | is_dot) & (area > 0.45 * width * height))[:1500]
        if is_dash[at] or _is_convex(labels[y[at] : y[at] + height[at], x[at] : x[at] + width[at]] == at)
    ]
    is_letter[solid] = False
    leading = np.array([at for at in solid if _leads(stats[at], stats[is_letter], size)], int)
    bullets = []
    for at in leading:
        alike = abs(stats[leading, 2:4] - stats[at, 2:4]).max(axis=1) <= max(2, 0.2 * width[at])
        in_line = abs(stats[leading, :2] - stats[at, :2]).min(axis=1) < 0.3 * size
        # One by itself may be dust, or a dash that a sentence goes on with.
        if (alike & in_line).sum() >= 2 or alike.sum() >= 3:
            level[max(y[at] - 2, 0) : y[at] + height[at] + 2, max(x[at] - 2, 0) : x[at] + width[at] + 2] = 255
            middle = float(x[at] + width[at] / 2), float(y[at] + height[at] / 2)
            bullets.append(Bullet(DASH if is_dash[at] else BULLET, *(middle[::-1] if sideways else middle)))
    return plain, bullets


def with_bullets(words: Words, bullets: list[Bullet], to_level: Matrix, size: float) -> Words:
    """Each bullet as the first word of the snippet that it stands before."""
    marked = dict(words)
    for bullet in bullets:
        x, y, _ = to_level @ (bullet.x, bullet.y, 1)
        after = [s for s in words if 0 < s.x - x < 3.5 * size and s.y < y < s.y + len(s.image)]
        if after:
            first = min(after, key=lambda snippet: snippet.x)
            left = int(x - 0.2 * size)
            marked[first] = [OcrWord(bullet.text, 100, left, first.y, int(0.4 * size), 0), *words[first]]
    return marked


def _is_convex(own: Array) -> bool:
    hull = np.zeros(own.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(own.astype(np.uint8))), (1,))
    return bool(own.sum() > (0.92 if min(own.shape) > 8 else 0.75) * hull.sum())


def _leads(mark: Array, letters: Array, size: float) -> bool:
    """Whether it stands at half the height of a line, a space from its end. The line may be upside down."""
    x, y, width, height, _ = mark
    middle = y + height / 2
    across = np.maximum(letters[:, 0] - x - width, x - letters[:, 0] - letters[:, 2])
    down = np.maximum(letters[:, 1] - y - height, y - letters[:, 1] - letters[:, 3])
    if ((across < 0.1 * size) & (down < 0.3 * size)).any():
        return False  # an accent
    row = letters[abs(letters[:, 1] + letters[:, 3] / 2 - middle) < 0.6 * size]
    gaps = np.maximum(row[:, 0] - x - width, x - row[:, 0] - row[:, 2])
    sides = sorted((gaps[own].min(initial=9 * size), at) for at, own in enumerate((row[:, 0] < x, row[:, 0] >= x)))
    (near, side), (far, _) = sides
    if not 0.17 * size < near < 2.5 * size or far < max(1.3 * size, 1.3 * near):
        return False
    close = np.flatnonzero(((row[:, 0] >= x) == side) & (gaps < near + 3 * size))
    beside = row[close[np.argsort(gaps[close])]]
    top, bottom = beside[:, 1], beside[:, 1] + beside[:, 3]
    if bottom[0] - top[0] > 0.85 * size and min(y - top[0], bottom[0] - y - height) < 0.08 * size:
        return False  # the stop of an initial, in a typewriter face
    # A full stop stands on the line, which most letters reach and few pass.
    return bool(min(middle - np.percentile(top, 30), np.percentile(bottom, 70) - middle) > 0.17 * size)
