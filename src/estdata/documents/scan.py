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
    """`flattened` for small print on bands and panels of any colour, each with its own dark or light ink."""
    half = cv2.GaussianBlur(cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3), 0)
    stroke = np.ones((int(0.08 * min(half.shape)) | 1,) * 2, np.uint8)
    light_ink = _has_light_ink(half, stroke)
    # With light ink made dark, the paper is what remains when everything thin and dark is filled in.
    papers = [cv2.morphologyEx(each, cv2.MORPH_CLOSE, stroke) for each in (half, 255 - half)]
    paper = cv2.resize(np.where(light_ink, papers[1], papers[0]), gray.shape[::-1], interpolation=cv2.INTER_LINEAR)
    inverted = cv2.resize(light_ink, gray.shape[::-1], interpolation=cv2.INTER_NEAREST)
    darkness = cv2.subtract(paper, np.where(inverted, 255 - gray, gray))
    even = 255 - cv2.divide(cv2.subtract(darkness, np.full_like(paper, 5)), cv2.max(paper, 90), scale=255)
    even[cv2.morphologyEx(inverted, cv2.MORPH_GRADIENT, np.ones((11, 11), np.uint8)) > 0] = 255
    return _without_rim(np.asarray(even, np.uint8))


def _has_light_ink(picture: Array, least: Array) -> Gray:
    """1 on the areas of one colour whose print is lighter than they are. An area has room for `least`."""
    ground = cv2.medianBlur(cv2.medianBlur(picture, len(least) // 3 | 1), int(1.4 * len(least)) | 1)
    flat = (cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8)) < 28).astype(np.uint8)
    count, areas = cv2.connectedComponents(flat, connectivity=4)
    strong = picture.astype(np.float32) - ground
    strong = np.where((abs(strong) > 30) & (cv2.erode(flat, np.ones((3, 3), np.uint8)) > 0), strong, 0)
    evidence = np.bincount(areas.ravel(), strong.ravel(), count)
    sizes = np.bincount(areas.ravel(), minlength=count)
    levels = np.bincount(areas.ravel(), ground.ravel(), count) / np.maximum(sizes, 1)
    is_light = np.where((levels > 70) & (levels < 190) & (abs(evidence) > 600), evidence > 0, levels < 115)
    seeds = np.where(sizes > 2.5 * least.size, 1 + is_light, 0).astype(np.int32)
    seeds[0] = 0
    markers = np.pad(np.take(seeds, areas.astype(int)) * (cv2.absdiff(picture, ground) < 12), 1)
    if not markers.any() or len(set(seeds[seeds > 0])) == 1:
        return np.full(picture.shape, seeds.max() == 2, np.uint8)
    # The median has moved the areas' borders a little; flooding finds them again.
    cv2.watershed(cv2.cvtColor(np.pad(picture, 1, "edge"), cv2.COLOR_GRAY2BGR), markers)
    return np.asarray(markers[1:-1, 1:-1] == 2, np.uint8)


def _without_rim(even: Gray) -> Gray:
    """What reaches the picture's edge is the table or a shadow."""
    labels = cv2.connectedComponents((even < INK_LEVEL).astype(np.uint8))[1]
    rim = max(2, int(0.008 * min(even.shape)))
    outer = np.unique(np.concatenate([labels[[rim, -rim]].ravel(), labels[:, [rim, -rim]].ravel()]))
    even[cv2.dilate(np.isin(labels, outer[outer > 0]).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0] = 255
    even[:rim], even[-rim:], even[:, :rim], even[:, -rim:] = 255, 255, 255, 255
    return even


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
    # One frame would outweigh the few letters inside it.
    letters &= (height < 100) | (area > 0.08 * width * height)
    if not letters.any():
        return 0.0
    # Weighted by height, so that specks do not outvote the letters.
    ordered = np.sort(height[letters])
    weights = np.cumsum(np.minimum(ordered, np.percentile(ordered, 90)))
    return float(ordered[np.searchsorted(weights, 0.75 * weights[-1])])


def text_angle(gray: Array, sideways: bool | None = None) -> float | None:
    """Degrees to turn the picture anticlockwise so that its lines are level, either way up. None if it is blank.

    `sideways` says whether the lines run up and down, where that is known.
    """
    half = ink_of(cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    stats = components(half)[1]
    size = letter_height(stats)
    extent = stats[:, 2:4].max(axis=1)
    points = (stats[:, :2] + stats[:, 2:4] / 2)[(extent > 0.45 * size) & (extent < 2.5 * size)]
    if not size or not len(points):
        return 90.0 if sideways else None
    sample = points[:: max(1, len(points) // 300)]
    offsets = sample[:, None] - points[None]
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    nearest = np.abs(offsets[np.arange(len(sample)), np.where(distances > 0, distances, np.inf).argmin(axis=1)])
    # A letter's nearest neighbour is the next one on its line.
    nearest = nearest[(nearest.max(axis=1) > 0) & (nearest.max(axis=1) < 2.5 * size)]
    if sideways is None:
        sideways = bool(len(nearest) and (nearest[:, 1] > nearest[:, 0]).mean() > 0.6)
    quarter = 90.0 * sideways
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
