"""Solid shapes that are too small to pass for paper: emblems, and strips of another colour under one line of print."""

from collections.abc import Iterator

import cv2
import numpy as np

from estdata.documents.scan import Array, components
from estdata.documents.tesseract import Gray

CONTRAST = 45
MARGIN = 6


def without_solids(even: Gray, gray: Array) -> Gray:
    """`even` is the card's evened picture, in which these parts of `gray` are done again."""
    side, paper = min(gray.shape), float(np.median(gray[::8, ::8]))
    plain = even.copy()
    for unlike in (gray < paper - CONTRAST, gray > paper + CONTRAST):
        mask = unlike.astype(np.uint8)
        for area, own in _shapes(mask, 0.04 * side):
            short, long = sorted(length - 2 * MARGIN for length in own.shape)
            if short < 0.16 * side and long > 2.2 * short and own.sum() > 0.5 * short * long:
                _even_out(plain[area], gray[area], own)
        # An emblem may stand on the rule that halves the card.
        thick = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((int(0.008 * side) + 2,) * 2, np.uint8))
        for area, own in _shapes(thick, 0.04 * side):
            if max(own.shape) < 0.4 * side and _is_emblem(own) and _stands_alone(thick, area, own):
                plain[area][cv2.dilate(own, np.ones((13, 13), np.uint8)) > 0] = 255
    return plain


def _shapes(mask: Array, least: float) -> Iterator[tuple[tuple[slice, slice], Array]]:
    """The place of each shape that is at least so wide and high, with a margin, and its own pixels there."""
    labels, stats = components(mask)
    for label in np.flatnonzero(stats[:, 2:4].min(axis=1) > least):
        x, y, width, height, _ = stats[label]
        area = np.s_[max(y - MARGIN, 0) : y + height + MARGIN, max(x - MARGIN, 0) : x + width + MARGIN]
        yield area, (labels[area] == label).astype(np.uint8)


def _is_emblem(own: Array) -> bool:
    """Thicker than any letter, and with no letter in it. It would be read, and set the size of a back's few letters."""
    if cv2.distanceTransform(np.pad(own, 1), cv2.DIST_L2, 3).max() < 0.2 * (max(own.shape) - 2 * MARGIN):
        return False
    return bool(components(1 - np.pad(own, 1))[1][2:, 4].sum() < 0.01 * own.sum())


def _stands_alone(mask: Array, area: tuple[slice, slice], own: Array) -> bool:
    """A heavy v is thick too, but has letters beside it."""
    reach = max(own.shape) // 3
    rows, columns = (slice(max(span.start - reach, 0), span.stop + reach) for span in area)
    return bool(mask[rows, columns].sum() < 1.1 * own.sum())


def _even_out(plain: Array, gray: Array, own: Array) -> None:
    contour = max(cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(contour)
    # Bold letters that touch make a long shape too, but a ragged one.
    if cv2.contourArea(contour) < 0.93 * cv2.contourArea(hull):
        return
    filled = np.zeros(own.shape, np.uint8)
    cv2.fillConvexPoly(filled, hull, (1,))
    inner = cv2.erode(filled, np.ones((9, 9), np.uint8), borderValue=(0,)) > 0
    if not inner.any():
        return
    strength = abs(gray - np.median(gray[own > 0]))
    letters = 255 - ((strength - 8) * 255 / max(float(np.percentile(strength[inner], 99.5)), 2 * CONTRAST)).clip(0, 255)
    plain[cv2.dilate(filled, np.ones((9, 9), np.uint8)) > 0] = 255
    plain[inner] = letters[inner]
