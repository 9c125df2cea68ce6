"""A scanned picture made even and straight."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from estdata.documents.tesseract import Gray

Matrix = NDArray[np.float64]
Array = NDArray[Any]
MAX_SKEW = 12.0
INK_LEVEL = 185

# Pages are worked on in parallel already.
cv2.setNumThreads(1)


def flattened(gray: Array) -> Gray:
    """Dark ink on white, whatever the paper's colour and the light; a light-on-dark picture is inverted."""
    small = cv2.resize(gray, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    low, middle, high = np.percentile(gray[::4, ::4], (0.3, 50, 99.7))
    if high - middle > middle - low and high - middle > 60:
        gray, small = 255 - gray, 255 - small
    paper = cv2.blur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8)), (5, 5))
    paper = cv2.resize(paper, gray.shape[::-1], interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.divide(gray, paper, scale=255), np.uint8)


def unbanded(gray: Array) -> Gray:
    """`flattened` for small print on bands and panels of any colour: ink is what differs from its surroundings."""
    half = cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    ground = cv2.medianBlur(half, int(0.055 * min(gray.shape)) | 1)
    border = cv2.dilate(
        (cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 14).astype(np.uint8),
        np.ones((5, 5), np.uint8),
    )
    ground = cv2.resize(ground, gray.shape[::-1], interpolation=cv2.INTER_LINEAR)
    darker = cv2.divide(gray, cv2.max(ground, 60), scale=255)
    lighter = cv2.divide(255 - gray, cv2.max(255 - ground, 90), scale=255)
    even = np.where(ground < 70, lighter, np.where(ground > 185, darker, cv2.min(darker, lighter)))
    even[cv2.resize(border, gray.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0] = 255
    rim = max(2, int(0.012 * min(gray.shape)))
    even[:rim], even[-rim:], even[:, :rim], even[:, -rim:] = 255, 255, 255, 255
    return np.asarray(even, np.uint8)


def ink_of(gray: Array) -> Gray:
    """255 where there is ink. Otsu's threshold is bounded, or it would find ink in a blank page's noise."""
    level = cv2.threshold(gray[::2, ::2], 0, 255, cv2.THRESH_OTSU)[0]
    return np.asarray(cv2.threshold(gray, min(level + 12, INK_LEVEL), 255, cv2.THRESH_BINARY_INV)[1], np.uint8)


def components(ink: Array) -> tuple[Array, Array]:
    """Each pixel's label, and each label's x, y, width, height and area; the background's are zeros.

    OpenCV's own statistics visit every pixel, which takes five times as long on a mostly white page.
    """
    count, labels = cv2.connectedComponents(ink)
    stats = np.zeros((count, 5), np.int64)
    if count > 1:
        points = cv2.findNonZero(ink).reshape(-1, 2).astype(np.int64)
        owners = labels[points[:, 1], points[:, 0]].astype(np.int64)
        for axis in (0, 1):
            low, high = np.full(count, 1 << 30), np.zeros(count, np.int64)
            np.minimum.at(low, owners, points[:, axis])
            np.maximum.at(high, owners, points[:, axis])
            stats[1:, axis], stats[1:, axis + 2] = low[1:], (high - low + 1)[1:]
        stats[:, 4] = np.bincount(owners, minlength=count)
    return labels, stats


def letter_height(stats: Array) -> float:
    """The height of capitals and digits, from the boxes of a picture's connected components."""
    width, height, area = stats[:, 2], stats[:, 3], stats[:, 4]
    letters = (height >= 6) & (area >= 14) & (width < 3 * height) & (height < 8 * width + 8)
    if not letters.any():
        return 0.0
    # Weighted by height, so that specks do not outvote the letters.
    ordered = np.sort(height[letters])
    weights = np.cumsum(np.minimum(ordered, np.percentile(ordered, 90)))
    return float(ordered[np.searchsorted(weights, 0.75 * weights[-1])])


def text_angle(gray: Array) -> float | None:
    """Degrees to turn the picture anticlockwise so that its lines are level, either way up. None if it is blank."""
    half = ink_of(cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    stats = components(half)[1]
    size = letter_height(stats)
    extent = stats[:, 2:4].max(axis=1)
    points = (stats[:, :2] + stats[:, 2:4] / 2)[(extent > 0.45 * size) & (extent < 2.5 * size)]
    if not size or not len(points):
        return None
    sample = points[:: max(1, len(points) // 300)]
    offsets = sample[:, None] - points[None]
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    nearest = np.abs(offsets[np.arange(len(sample)), np.where(distances > 0, distances, np.inf).argmin(axis=1)])
    # A letter's nearest neighbour is the next one on its line.
    nearest = nearest[(nearest.max(axis=1) > 0) & (nearest.max(axis=1) < 2.5 * size)]
    quarter = 90.0 if len(nearest) and (nearest[:, 1] > nearest[:, 0]).mean() > 0.6 else 0.0
    if len(points) < 15:
        return quarter

    def sharpness(angle: float) -> float:
        heights = points @ np.array([-np.sin(np.radians(angle)), np.cos(np.radians(angle))])
        counts = np.bincount(((heights - heights.min()) * 6 / size).astype(int))
        return float(np.square(np.convolve(counts, [1, 2, 3, 2, 1])).sum())

    coarse = max(sorted(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5), key=abs), key=lambda a: sharpness(quarter + a))
    return quarter + float(max(coarse + np.arange(-0.4, 0.45, 0.05), key=lambda a: sharpness(quarter + a)))


def turned(gray: Array, angle: float, scale: float = 1.0) -> tuple[Gray, Matrix]:
    """The picture turned and scaled, and the 3×3 matrix from its pixels back to the original's."""
    height, width = gray.shape
    size = (height, width) if round(angle / 90) % 2 else (width, height)
    size = round(size[0] * scale), round(size[1] * scale)
    if abs(angle) < 0.12 and scale == 1:
        return gray, np.eye(3)
    forward = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, scale)
    forward[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
    picture = cv2.warpAffine(gray, forward, size, flags=cv2.INTER_LINEAR, borderValue=(255,))
    return np.asarray(picture, np.uint8), np.asarray(np.linalg.inv(np.vstack([forward, [0, 0, 1]])), np.float64)
