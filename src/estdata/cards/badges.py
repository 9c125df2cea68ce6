"""Print freed of what is drawn round it: a card's frames, and the rings, discs and squares of its letters."""

import cv2
import numpy as np

from estdata.documents.scan import Array, components, ink_of, letter_height
from estdata.documents.tesseract import Gray


def without_frames(even: Gray) -> Gray:
    """A frame's sides would be taken out as rules, but its round corners would be read."""
    labels, stats = components(ink_of(even))
    plain, side = even.copy(), min(even.shape)
    for label in np.flatnonzero(stats[:, 2:4].min(axis=1) > 0.3 * side):
        own, rim = (labels == label).astype(np.uint8), np.zeros(even.shape, np.uint8)
        cv2.polylines(rim, [cv2.convexHull(cv2.findNonZero(own))], True, (1,), int(0.03 * side) + 1)
        plain[cv2.dilate(own & rim, np.ones((5, 5), np.uint8)) > 0] = 255
    return plain


def without_badges(even: Gray) -> Gray:
    ink = ink_of(even)
    stats = components(ink)[1]
    # Turned sideways a letter is as wide as it was high, and the badges themselves must not count.
    extents = stats[:, 2:4].max(axis=1)[stats[:, 4] > 20]
    usual = min(float(np.median(extents)), 0.04 * min(even.shape)) if letter_height(stats) else np.inf
    plain = even.copy()
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        is_outer = cv2.contourArea(contour, oriented=True) < 0
        if is_outer and min(width, height) > max(1.3 * usual, 15) and max(width, height) < 0.45 * min(even.shape):
            area = np.s_[y : y + height, x : x + width]
            for badge, inside in _badges(contour - (x, y), width, height):
                _free(plain[area][badge], ink[area][badge], inside)
    return plain


def _badges(contour: Array, width: int, height: int) -> list[tuple[tuple[slice, slice], Array]]:
    """Each badge's place in the contour's box, and its own pixels. Badges that touch are one contour."""
    filled = np.zeros((height, width), np.uint8)
    cv2.drawContours(filled, [contour], -1, (1,), -1)
    count = round(max(width, height) / min(width, height))
    cuts = np.linspace(0, max(width, height), count + 1).astype(int)
    spans = [slice(cuts[at], cuts[at + 1]) for at in range(count)]
    places = [(span, slice(None)) if height > width else (slice(None), span) for span in spans]
    return [(place, filled[place]) for place in places] if all(_is_badge(filled[p]) for p in places) else []


def _is_badge(filled: Array) -> bool:
    height, width = filled.shape
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    is_round = (filled != (x * x + y * y <= 1.05)).mean() < 0.07
    return abs(width - height) < 0.16 * width and bool(is_round or filled.mean() > 0.92)


def _is_oval(own: Array) -> bool:
    """The hole of a bold o, where a disc would have a letter."""
    if not own.any():
        return False
    return bool(own.sum() > 0.95 * cv2.contourArea(cv2.convexHull(cv2.findNonZero(own.astype(np.uint8)))) + 12)


def _free(gray: Array, ink: Array, filled: Array) -> None:
    side = min(filled.shape)
    depth = cv2.distanceTransform(np.pad(filled, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    inner, middle = depth > 0.13 * side, depth > 0.27 * side
    # A bold O is round too, but its middle is empty; an empty box is for ticking.
    if not 0.1 < (ink[middle] > 0).mean() < 0.92:
        return
    if (ink[(depth > 0.1 * side) & (depth < 0.17 * side)] > 0).mean() > 0.65:
        dark, light = np.percentile(gray[inner], (20, 97))
        letter = 255 - ((gray - dark) * 255 / max(light - dark, 30)).clip(0, 255)
        is_letter = (letter[inner] < 128).mean() < 0.55 and not _is_oval((letter < 128) & inner)
    else:
        letter, is_letter = gray, components(ink * inner)[1][1:, 4].size <= 3
    if is_letter:
        gray[:] = np.where(inner, letter, 255)
