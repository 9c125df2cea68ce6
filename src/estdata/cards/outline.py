"""Finding the cards on a flatbed sheet or photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from estdata.documents.scan import Array, Matrix

WORKING_SIZE = 700
MIN_SHARE = 0.012
INSET = 0.012


@dataclass
class Outline:
    """`corners` run clockwise from the top left, in the sheet's pixels."""

    corners: Array

    def cut_out(self, picture: Array) -> tuple[Array, Matrix]:
        """The card, square to the frame and without its rim, and the matrix from its pixels back to the sheet's."""
        width, height = (float(np.linalg.norm(self.corners[a] - self.corners[b])) for a, b in ((0, 1), (1, 2)))
        inset = INSET * min(width, height)
        target = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - np.float32(inset)
        forward = cv2.getPerspectiveTransform(self.corners.astype(np.float32), target)
        size = int(width - 2 * inset), int(height - 2 * inset)
        card = cv2.warpPerspective(picture, forward, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return card, np.asarray(np.linalg.inv(forward), np.float64)


def find_outlines(rgb: Array) -> list[Outline]:
    """The cards in reading order; one that covers the picture if the picture is itself a card."""
    height, width = rgb.shape[:2]
    scale = min(WORKING_SIZE / max(height, width), 1)
    small = cv2.GaussianBlur(cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (3, 3), 0)
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
    masks = [_unlike_background(small), edges > max(6, 3.5 * float(np.median(edges)))]
    printed = edges > max(40, 0.4 * float(edges.max()))
    attempts = [_cards_in(mask) for mask in (masks[0], masks[0] | masks[1], masks[1])]
    best = max(attempts, key=lambda cards: (round(_covered(cards, printed), 1), len(cards)))
    # A frame or a band on a card is a rectangle too, but leaves the card's print outside it.
    if not best or _covered(best, printed) < 0.75:
        return [Outline(np.array([(0, 0), (width, 0), (width, height), (0, height)], float))]
    row_height = 0.6 * min(float(np.ptp(corners[:, 1])) for corners in best)
    rows: list[list[Array]] = []
    for corners in sorted(best, key=lambda corners: corners[:, 1].mean()):
        if not rows or corners[:, 1].mean() - rows[-1][0][:, 1].mean() > row_height:
            rows.append([])
        rows[-1].append(corners)
    return [Outline((corners + 0.5) / scale) for row in rows for corners in sorted(row, key=lambda c: c[:, 0].mean())]


def _unlike_background(small: Array) -> Array:
    """The background is a smooth surface fitted to the picture's rim, since a scanner's light is uneven."""
    height, width = small.shape[:2]
    y, x = (grid.ravel() for grid in np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j])
    terms = np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=1).astype(np.float32)
    pixels = small.reshape(-1, 3).astype(np.float32)
    sample = np.flatnonzero(np.maximum(abs(x), abs(y)) > 0.96)[::3]
    pool = np.arange(0, len(x), 23)
    for _ in range(3):
        surface = np.linalg.lstsq(terms[sample], pixels[sample], rcond=None)[0]
        noise = float(np.median(abs(terms[sample] @ surface - pixels[sample]).max(axis=1)))
        sample = pool[abs(terms[pool] @ surface - pixels[pool]).max(axis=1) <= max(3, 2.5 * noise)]
    return np.asarray(abs(terms @ surface - pixels).max(axis=1).reshape(height, width) > max(7, 5 * noise))


def _cards_in(mask: Array) -> list[Array]:
    closed = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cards = []
    for contour in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        hull = cv2.convexHull(contour)
        centre, (a, b), angle = cv2.minAreaRect(hull)
        area = cv2.contourArea(hull)
        if MIN_SHARE * mask.size < area < 0.97 * mask.size and area > 0.8 * a * b and max(a, b) < 2.6 * min(a, b):
            quad = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)
            # A photo taken at a slant shows a trapezium; else the rectangle is truer, as it ignores round corners.
            slanted = len(quad) == 4 and area < 0.94 * a * b
            cards.append(_clockwise(quad[:, 0] if slanted else cv2.boxPoints((centre, (a, b), angle))))
    inside = [
        [
            cv2.pointPolygonTest(other, tuple(card.mean(axis=0)), False) > 0
            and cv2.contourArea(other) > cv2.contourArea(card)
            for other in cards
        ]
        for card in cards
    ]
    return [card for card, holders in zip(cards, inside, strict=True) if not any(holders)]


def _clockwise(corners: Array) -> Array:
    offsets = corners - corners.mean(axis=0)
    ordered = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))].astype(np.float32)
    sides = np.roll(ordered, -1, axis=0) - ordered
    return np.roll(ordered, -int(np.argmax(sides[:, 0] / np.hypot(*sides.T))), axis=0)


def _covered(cards: list[Array], printed: Array) -> float:
    """The share of the picture's strong edges that lie on these cards."""
    mask = np.zeros(printed.shape, np.uint8)
    for corners in cards:
        cv2.fillConvexPoly(mask, corners.astype(np.int32), (1,))
    return float(printed[cv2.dilate(mask, np.ones((9, 9), np.uint8)) > 0].sum() / max(printed.sum(), 1))
