"""Cards that touch make one shape. It is cut from notch to notch, along a gap, a shadow or straight across."""

from itertools import combinations

import cv2
import numpy as np

from estdata.documents.scan import Array

MAX_CUTS = 12


def separated(contour: Array, seams: Array, cuts: int = MAX_CUTS) -> list[Array]:
    """The contours of the shape's parts. `seams` is true where the picture may show a card's edge."""
    whole = cv2.contourArea(contour)
    notches = _notches(contour)
    # An earlier cut leaves a straight side, with no notch where the next gap meets it.
    across = [sorted((notch, _opposite(contour, notch))) for notch in notches if cuts < MAX_CUTS]
    pairs = np.array([*combinations(notches, 2), *across], int).reshape(-1, 2)
    pairs = pairs[np.minimum(np.diff(pairs)[:, 0], len(contour) - np.diff(pairs)[:, 0]) > 0.1 * len(contour)]
    shares = _seam_shares(contour[pairs[:, 0], 0], contour[pairs[:, 1], 0], seams)
    # Cards that lie edge to edge may show no seam, but their round corners leave notches square across the shape.
    shares = np.maximum(shares, 0.81 * _are_square(contour, pairs))
    for a, b in pairs[np.argsort(-shares)][: min(int((shares > 0.8).sum()), 12) if cuts else 0]:
        parts = [contour[a : b + 1], np.concatenate([contour[b:], contour[: a + 1]])]
        areas = [cv2.contourArea(part) for part in parts]
        if min(areas) > 0.07 * whole and sum(areas) < 1.02 * whole:
            return [piece for part in parts for piece in separated(_redrawn(part, seams.shape), seams, cuts - 1)]
    return [contour]


def _notches(contour: Array) -> list[int]:
    """The places on the contour where it turns sharply inwards."""
    points = contour[:, 0].astype(np.float32)
    sign = np.sign(cv2.contourArea(contour, oriented=True))
    before, after = points - np.roll(points, 7, axis=0), np.roll(points, -7, axis=0) - points
    cross = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
    bend = np.arctan2(-sign * cross + 1e-3, (before * after).sum(axis=1))
    sharpest = np.max([np.roll(bend, step) for step in range(-7, 8)], axis=0)
    found = np.flatnonzero((bend > 0.4) & (bend >= sharpest))
    # Where a shadow or a printed rule ends, the side only has a step.
    hull = cv2.convexHull(contour)
    found = found[[cv2.pointPolygonTest(hull, points[at].tolist(), True) > 2.5 for at in found]]
    return sorted(map(int, found[np.argsort(-bend[found])][:24]))


def _opposite(contour: Array, notch: int) -> int:
    """The place on the contour that is most like the other end of a cut straight in from the notch."""
    points = contour[:, 0].astype(np.float32)
    along = points[(notch + 25) % len(points)] - points[notch - 25 % len(points)]
    offsets = points - points[notch]
    return int(np.where(np.hypot(*offsets.T) > 40, abs(offsets @ along), np.inf).argmin())


def _are_square(contour: Array, pairs: Array) -> Array:
    """Whether each cut runs from one side of a rectangular shape straight to the other."""
    _, sides, angle = cv2.minAreaRect(contour)
    dx, dy = (contour[pairs[:, 1], 0] - contour[pairs[:, 0], 0]).T
    turn = (np.degrees(np.arctan2(dy, dx)) - angle + 45) % 180 - 45
    side = np.where(turn < 45, sides[0], sides[1])
    is_rectangle = cv2.contourArea(contour) > 0.95 * sides[0] * sides[1]
    return np.asarray(is_rectangle & (np.minimum(abs(turn), abs(turn - 90)) < 2) & (np.hypot(dx, dy) > 0.9 * side))


def _seam_shares(starts: Array, ends: Array, seams: Array) -> Array:
    """How much of each cut follows seams; of two that do throughout, the shorter has the higher share."""
    x, y = np.linspace(starts, ends, 60).round().astype(int).T
    return np.asarray(seams[y, x].mean(axis=1) - 0.05 * np.linalg.norm(starts - ends, axis=1) / max(seams.shape))


def _redrawn(part: Array, shape: tuple[int, ...]) -> Array:
    """With a point for each pixel along the cut too."""
    mask = np.zeros(shape, np.uint8)
    cv2.drawContours(mask, [part], -1, (1,), -1)
    return max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=cv2.contourArea)
