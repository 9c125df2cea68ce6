"""Characters that stand alone on a card, as an answer's letter does: their size and which way they lie."""

import cv2
import numpy as np

from estdata.documents.letter_shapes import ALIKE, match_shape
from estdata.documents.scan import Array, components, ink_of
from estdata.documents.tesseract import Gray

USUAL_HEIGHT = 0.04
"""Of a capital letter, as a share of the card's shorter side."""


def with_small_loners(even: Gray) -> Gray:
    """A large lone character is shrunk to the size of text, or it would pass for a picture or for rules."""
    boxes, plain = _letter_boxes(even), even.copy()
    target = USUAL_HEIGHT * min(even.shape)
    for x, y, width, height in boxes[_neighbours(boxes).sum(axis=1) == 0]:
        area = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        if (scale := target / max(width, height)) < 0.75 and max(_likenesses(even[area])) > ALIKE:
            small = cv2.resize(even[area], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            top, left = y + (height - small.shape[0]) // 2, x + (width - small.shape[1]) // 2
            plain[area] = 255
            plain[top : top + small.shape[0], left : left + small.shape[1]] = small
    return plain


def lies_sideways(even: Gray) -> bool:
    """Letters stand side by side in words; where there are hardly any, their shapes tell."""
    boxes = _letter_boxes(even)
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    offsets = abs(centres[:, None] - centres[None])
    distances = np.where(_neighbours(boxes), offsets.sum(axis=2), np.inf)
    votes = [
        float(np.sign(offsets[at, row.argmin(), 1] - offsets[at, row.argmin(), 0]))
        for at, row in enumerate(distances)
        if np.isfinite(row.min())
    ]
    if abs(sum(votes)) < 6:
        for x, y, width, height in boxes[:20]:
            fits = _likenesses(even[y : y + height, x : x + width])
            votes.append(15 * (max(fits[1::2]) - max(fits[::2])) * (max(fits) > ALIKE))
    return sum(votes) > 0


def _likenesses(image: Array) -> list[float]:
    """For each quarter turn."""
    return [match_shape(np.ascontiguousarray(np.rot90(image, turn))).likeness for turn in range(4)]


def _letter_boxes(even: Gray) -> Array:
    """The x, y, width and height of what may be letters, whichever way they lie."""
    stats = components(ink_of(even))[1]
    short, long = stats[:, 2:4].min(axis=1), stats[:, 2:4].max(axis=1)
    side = min(even.shape)
    fitting = (long > max(8, 0.012 * side)) & (long < 0.4 * side) & (long < 9 * short) & (stats[:, 4] > 20)
    return np.asarray(stats[fitting, :4][:1500])


def _neighbours(boxes: Array) -> Array:
    """Which two boxes are near enough to be letters of one word."""
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    gaps = np.maximum(low[:, None] - high[None], low[None] - high[:, None]).max(axis=2)
    extents = boxes[:, 2:].max(axis=1)
    return np.asarray((gaps < 0.9 * np.maximum(extents[:, None], extents[None])) & ~np.eye(len(boxes), dtype=bool))
