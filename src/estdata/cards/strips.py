"""Print on a strip of another colour that is only a line high, and so looks like one thick stroke."""

import cv2
import numpy as np

from estdata.documents.scan import Array, components
from estdata.documents.tesseract import Gray

CONTRAST = 45


def with_strips_evened(even: Gray, gray: Array) -> Gray:
    """`even` is the card's evened picture, in which the strips of `gray` are done again."""
    side, paper = min(gray.shape), float(np.median(gray[::8, ::8]))
    plain = even.copy()
    for unlike in (gray < paper - CONTRAST, gray > paper + CONTRAST):
        labels, stats = components(unlike.astype(np.uint8))
        short, long = stats[:, 2:4].min(axis=1), stats[:, 2:4].max(axis=1)
        fitting = (short > 0.04 * side) & (short < 0.16 * side) & (long > 2.2 * short)
        for label in np.flatnonzero(fitting & (stats[:, 4] > 0.5 * short * long)):
            x, y, width, height, _ = stats[label]
            area = np.s_[max(y - 4, 0) : y + height + 4, max(x - 4, 0) : x + width + 4]
            _even_out(plain[area], gray[area], (labels[area] == label).astype(np.uint8))
    return plain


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
