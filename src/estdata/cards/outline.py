"""Finding the cards on a flatbed sheet or photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from estdata.cards.touching import separated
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
    faint = edges > max(6, 3.5 * float(np.median(edges)))
    distance, noise = _from_background(small)
    unlike = distance > max(7, 5 * noise)
    # A table's grain and the cards' shadows are a little unlike the background; most cards are very much so.
    apart = [_without_streaks(distance > level, width) for level, width in ((45, 3), (20, 11), (45, 11))]
    printed = edges > max(40, 0.4 * float(edges.max()))
    strong = cv2.dilate((edges > max(14, 5 * float(np.median(edges)))).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    attempts = [
        _cards_in(unlike, strong | ~unlike),
        _cards_in(unlike | faint, strong),
        _cards_in(faint, strong),
        _cards_in(strong, strong),
        *(_cards_in(mask, strong | ~mask) for mask in apart),
        _cards_in(_without_streaks(_ungrained(small), 11), strong),
    ]

    def merit(cards: list[Array]) -> tuple[float, ...]:
        covered, edged = _covered(cards, printed), _edged(cards, strong)
        # A cut that the picture does not show may come from one attempt's ragged outline.
        is_backed = edged > 0.9 or sum(len(other) == len(cards) for other in attempts) > 1
        return round(covered, 1), _alike(cards), len(cards) * is_backed, round(50 * covered + 15 * edged)

    best = max((cards for cards in attempts if not _are_bands(cards, printed.shape)), key=merit, default=[])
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


def _from_background(small: Array) -> tuple[Array, float]:
    """How far each pixel's colour is from the background's, and how far noise takes it.

    The background is a smooth surface fitted to the picture's rim, since a scanner's light is uneven.
    """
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
    return abs(terms @ surface - pixels).max(axis=1).reshape(height, width), noise


def _without_streaks(mask: Array, width: int) -> Array:
    """The mask's shapes, filled, less whatever is narrower than `width`."""
    solid = np.zeros(mask.shape, np.uint8)
    thick = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    for contour in cv2.findContours(thick, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.drawContours(solid, [contour], -1, (1,), -1)
    return np.asarray(cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((width, width), np.uint8)) > 0)


def _ungrained(small: Array) -> Array:
    """Where the picture is smoother than its rim: a card of the table's tone differs from it only in that."""
    rough = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)).max(axis=2)
    rim = np.concatenate([rough[:12].ravel(), rough[-12:].ravel(), rough[:, :12].ravel(), rough[:, -12:].ravel()])
    smooth = cv2.dilate((rough < 0.45 * np.median(rim)).astype(np.uint8), np.ones((5, 5), np.uint8))
    return np.asarray(smooth > 0)


def _are_bands(cards: list[Array], shape: tuple[int, ...]) -> bool:
    """What runs from edge to edge of the picture is part of one card, unless several such fill it side by side."""
    size = np.array(shape[1::-1])
    if not any((np.ptp(corners.clip(0, size), axis=0) > 0.975 * size).any() for corners in cards):
        return False
    areas = [cv2.contourArea(corners) / size.prod() for corners in cards]
    return not (len(cards) > 1 and 0.93 < sum(areas) < 1.01 and max(areas) < 1.1 * min(areas))


def _edged(cards: list[Array], edges: Array) -> float:
    """The share of the cards' outlines that the picture shows."""
    rim = np.zeros(edges.shape, np.uint8)
    cv2.polylines(rim, [corners.round().astype(np.int32) for corners in cards], True, (1,))
    return float(edges[rim > 0].mean()) if rim.any() else 0.0


def _cards_in(mask: Array, seams: Array) -> list[Array]:
    closed = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cards: list[Array] = []
    for contour in cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if cv2.contourArea(cv2.convexHull(contour)) < MIN_SHARE / 2 * mask.size:
            continue
        pieces = separated(_without_dust(contour, mask.shape), seams)
        parts = [_corners(piece, mask.size) for piece in pieces] if len(pieces) > 1 else []
        found = [part for part in parts if part is not None]
        if len(found) == len(parts) > 1 and _alike(found):
            cards += found
        elif (whole := _corners(contour, mask.size)) is not None:
            cards.append(whole)
    inside = [
        [
            cv2.pointPolygonTest(other, tuple(card.mean(axis=0)), False) > 0
            and cv2.contourArea(other) > cv2.contourArea(card)
            for other in cards
        ]
        for card in cards
    ]
    return [card for card, holders in zip(cards, inside, strict=True) if not any(holders)]


def _without_dust(contour: Array, shape: tuple[int, ...]) -> Array:
    """A speck at a card's edge makes notches like those between two cards."""
    solid = np.zeros(shape, np.uint8)
    cv2.drawContours(solid, [contour], -1, (1,), -1)
    opened = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((13, 13), np.uint8))
    parts = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return parts[0] if len(parts) == 1 else contour


def _corners(contour: Array, picture_area: int) -> Array | None:
    """None if the shape is no card."""
    hull = cv2.convexHull(contour)
    rough = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)[:, 0].astype(np.float32)
    if len(rough) == 3 and (shadowed := _cast_by(rough, contour)) is not None:
        hull = rough = shadowed
    centre, (a, b), angle = cv2.minAreaRect(hull)
    area = cv2.contourArea(hull)
    if not (
        MIN_SHARE * picture_area < area < 0.97 * picture_area and area > 0.8 * a * b and max(a, b) < 2.6 * min(a, b)
    ):
        return None
    # A photo taken at a slant shows a trapezium. So does a card with a band of the table's colour, but on no real side.
    if len(rough) == 4 and area < 0.97 * a * b:
        corners = _fitted(_fitted(_clockwise(rough), contour), contour)
        if _followed(corners, contour).min() > 0.65:
            return corners
    corners = _fitted(_clockwise(cv2.boxPoints((centre, (a, b), angle))), contour)
    # A block of text has the bounds of a card, but not its straight sides.
    return corners if _followed(corners, contour).mean() > 0.55 or hull is rough else None


def _followed(corners: Array, contour: Array) -> Array:
    """For each side, the share of it that the contour runs along."""
    rim = np.linspace(corners, np.roll(corners, -1, axis=0), 12)[1:-1].tolist()
    return np.asarray(
        np.mean([[abs(cv2.pointPolygonTest(contour, at, True)) < 3 for at in row] for row in rim], axis=0)
    )


def _cast_by(triangle: Array, contour: Array) -> Array | None:
    """A card of the table's colour shows only as its shadow along two sides, which give the fourth corner."""
    at = int(np.argmax([np.linalg.norm(triangle[at - 1] - triangle[at - 2]) for at in range(3)]))
    corner, a, b = triangle[at], triangle[at - 1], triangle[at - 2]
    cosine = (a - corner) @ (b - corner) / np.linalg.norm(a - corner) / np.linalg.norm(b - corner)
    is_thin = cv2.contourArea(contour) < 0.4 * cv2.contourArea(triangle)
    # The shadow begins after the card's round corners.
    a, b = a + 0.04 * (a - corner), b + 0.04 * (b - corner)
    return np.array([a, corner, b, a + b - corner]) if is_thin and abs(cosine) < 0.12 else None


def _fitted(corners: Array, contour: Array) -> Array:
    """The corners where the contour's straight sides would meet, were the card's corners not round."""
    points = contour[:, 0].astype(np.float32)
    lines = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = float(np.linalg.norm(end - start))
        along = (end - start) / length
        share, off = (points - start) @ along / length, abs((points - start) @ (-along[1], along[0]))
        own = points[(share > 0.12) & (share < 0.88) & (off < 0.05 * length)]
        dx, dy, x, y = (
            cv2.fitLine(own[::3], cv2.DIST_L1, 0, 0.01, 0.01).ravel() if len(own) > 0.6 * length else (*along, *start)
        )
        lines.append(np.cross((x, y, 1), (x + dx, y + dy, 1)))
    meetings = np.array([np.cross(lines[at - 1], lines[at]) for at in range(4)])
    return np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)


def _alike(cards: list[Array]) -> bool:
    """A deck's cards are of one size, give or take a photo's perspective."""
    if not cards:
        return True
    sides = np.sort([cv2.minAreaRect(card)[1] for card in cards], axis=1)
    areas = sides.prod(axis=1)
    return bool(areas.max() <= 1.6 * areas.min() and (sides.max(axis=0) <= 1.4 * sides.min(axis=0)).all())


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
