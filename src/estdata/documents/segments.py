"""A level scan taken apart: rules, tick boxes, dotted lines, pictures, and the snippets of text between them."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from estdata.documents.model import Shape
from estdata.documents.scan import Array, components, ink_of, letter_height
from estdata.documents.tesseract import Gray


@dataclass(eq=False)
class Snippet:
    """A run of letters, cut out on white at (`x`, `y`). `base` and `top` are the heights that most letters reach."""

    image: Gray
    x: int
    y: int
    base: float
    top: float
    height: float
    letters: int
    stroke: float
    boxes: Array = field(default_factory=lambda: np.zeros((0, 4)))
    """Each letter's left, top, right and bottom."""

    @property
    def x1(self) -> int:
        return self.x + int(self.image.shape[1])

    def upside_down(self, width: int, height: int) -> "Snippet":
        """The same snippet on the picture turned half round."""
        return replace(
            self,
            image=np.ascontiguousarray(self.image[::-1, ::-1]),
            x=width - self.x1,
            y=height - self.y - self.image.shape[0],
            base=height - self.top,
            top=height - self.base,
            boxes=np.array([width, height, width, height]) - self.boxes[:, [2, 3, 0, 1]],
        )

    def scripts(self, size: float) -> list[float]:
        """Where small letters stand above or below the line."""
        left, top, right, bottom = self.boxes.T
        if len(left) >= 10:
            # A line in a photo may slope.
            half = len(left) // 2
            order = np.argsort(left)
            first, last = order[:half], order[-half:]
            rise = np.median(bottom[last] - bottom[first]) / max(float(np.median(left[last] - left[first])), 1)
            top, bottom = top - rise * left, bottom - rise * left
        base = np.median(np.repeat(bottom, ((right - left) * (bottom - top) / size).astype(int) + 1))
        raised = bottom < base - 0.3 * size
        lowered = (bottom > base + 0.1 * size) & (top > base - 0.58 * size) & (bottom - top < 0.82 * size)
        found = self.boxes[(raised | lowered) & (bottom - top > 0.5 * size) & (right - left > 0.25 * size)]
        return [(box[0] + box[2]) / 2 for box in found if not self._has_dot_under(box, size)]

    def _has_dot_under(self, box: Array, size: float) -> bool:
        """The hook of a question mark stands above the line too."""
        left, _, right, bottom = (int(edge) for edge in box - (self.x, self.y, self.x, self.y))
        under = self.image[bottom + 1 : bottom + int(0.45 * size), left : right - (right - left) // 4]
        return bool((under < 150).sum() > 0.008 * size**2)


@dataclass
class Segments:
    """In pixels. `size` is the height of the usual capital letter. `marks` are dots, which OCR misreads."""

    size: float = 0.0
    snippets: list[Snippet] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    marks: list[tuple[str, Shape]] = field(default_factory=list)


def segment(gray: Gray) -> Segments:
    gray, ink = gray.copy(), ink_of(gray)
    labels, stats = components(ink)
    found = Segments(letter_height(stats))
    if not found.size:
        return found
    for label in np.flatnonzero(stats[:, 2:4].max(axis=1) > 0.85 * found.size):
        x, y, width, height, _ = stats[label]
        if max(width, height) > 2.4 * found.size or abs(width - height) < 0.2 * width:
            area = np.s_[y : y + height, x : x + width]
            found.shapes += _take_out(gray[area], ink[area], labels[area] == label, found.size, x, y)
    if found.shapes:
        del labels  # four bytes a pixel, which would be held twice
        labels, stats = components(ink)
    edge = 0.02 * min(gray.shape)
    for label in np.flatnonzero((stats[:, 3] > 3.4 * found.size) | (stats[:, 2] > 12 * found.size)):
        x, y, width, height, _ = map(int, stats[label])
        inner = min(x, y, gray.shape[1] - x - width, gray.shape[0] - y - height) > edge
        found.shapes += [Shape(x, y, x + width, y + height, "image")] * (inner and min(width, height) > 2 * found.size)
        stats[label] = 0
    stats[stats[:, 4] < max(3, 0.006 * found.size**2)] = 0
    found.marks = _take_dotted_lines(ink, stats, found.size) + _take_stops_after_blanks(found.shapes, stats, found.size)
    found.snippets = _snippets(gray, labels, stats, found.size)
    return found


def _take_out(gray: Array, ink: Array, own: Array, size: float, x: int, y: int) -> list[Shape]:
    """Erase a component that is a tick box or a dark panel, or else its straight rules."""
    height, width = own.shape
    whole = (x, y, x + width, y + height)
    if max(width, height) < 3.2 * size and abs(width - height) < 0.2 * width and _is_box(own):
        inside = ink[height // 4 : -height // 4, width // 4 : -width // 4].mean() > 25
        gray[:], ink[:] = 255, 0
        cross = [Shape(x + 3, y + 3, x + 0.8 * width, y + 0.8 * height, "blob")] * bool(inside)
        return [Shape(*whole, "box"), *cross]
    letters_touching = 0.5 * size < height < 1.3 * size and own.mean() > 0.3
    if max(width, height) <= 2.4 * size or letters_touching:
        return []
    if height > 1.3 * size and own.mean() > 0.6:
        return _invert_panel(gray, ink, own, size, whole)
    shapes = []
    mask = own.astype(np.uint8)
    # The sides of a table of one row are little taller than a letter.
    upright = int((1.5 if width > 8 * size else 2.4) * size)
    for kernel, spread in (((1, int(2.4 * size)), (3, 1)), ((upright, 1), (1, 3))):
        thick = cv2.dilate(mask, np.ones(spread, np.uint8)) if max(width, height) > 8 * size else mask
        rules = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(kernel, np.uint8), borderValue=(0,))
        for left, top, long, tall, area in components(rules)[1][1:]:
            if area / max(long, tall) < 0.5 * size:
                mx, my = x + left + long / 2, y + top + tall / 2
                box = (
                    (x + left, my - 1, x + left + long, my + 1)
                    if long > tall
                    else (mx - 1, y + top, mx + 1, y + top + tall)
                )
                shapes.append(Shape(*box, "rule"))
                part = np.s_[max(top - 1, 0) : top + tall + 1, max(left - 1, 0) : left + long + 1]
                erased = cv2.dilate(rules[part], np.ones((3, 3), np.uint8)) > 0
                gray[part][erased], ink[part][erased] = 255, 0
    return shapes


def _is_box(own: Array) -> bool:
    """Four straight sides, corner to corner, round a hollow: no letter has that."""
    band = max(2, own.shape[0] // 7)
    sides = (own[:band].any(axis=0), own[-band:].any(axis=0), own[:, :band].any(axis=1), own[:, -band:].any(axis=1))
    return all(side.mean() > 0.88 for side in sides) and bool(own.mean() < 0.55)


def _invert_panel(gray: Array, ink: Array, own: Array, size: float, box: tuple[int, int, int, int]) -> list[Shape]:
    """A dark band's holes are its light letters; a large dark area is a picture."""
    filled = np.zeros(own.shape, np.uint8)
    cv2.drawContours(
        filled, cv2.findContours(own.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1
    )
    core = cv2.erode(filled, np.ones((7, 7), np.uint8), borderValue=(0,)) > 0
    is_picture = min(own.shape) > 7 * size
    dark = float(np.median(gray[own]))
    letters = np.clip(255 - (gray.astype(np.float32) - dark) * 255 / max(255 - dark, 1), 0, 255).astype(np.uint8)
    gray[:] = np.where(
        core & (not is_picture), letters, np.where(cv2.dilate(filled, np.ones((5, 5), np.uint8)), 255, gray)
    )
    ink[:] = np.where(filled, 255 * (gray < 150), ink)
    return [Shape(*box, "image" if is_picture else "fill")]


def _take_dotted_lines(ink: Array, stats: Array, size: float) -> list[tuple[str, Shape]]:
    dots = np.flatnonzero((stats[:, 4] > 0) & (stats[:, 3] < 0.3 * size) & (stats[:, 2] < size))
    chains: list[list[int]] = []
    for dot in dots[np.argsort(stats[dots, 0])] if len(dots) < 20_000 else ():
        x, y = stats[dot, :2]
        near = (
            c
            for c in chains[-60:]
            if abs(stats[c[-1], 1] - y) < 0.15 * size and x - stats[c[-1], 0] - stats[c[-1], 2] < 0.5 * size
        )
        if chain := next(near, None):
            chain.append(dot)
        else:
            chains.append([dot])
    lines = []
    for chain in (chain for chain in chains if len(chain) >= 5):
        (x0, y, *_), (x1, _, width, height, _) = stats[chain[0]], stats[chain[-1]]
        evenly = np.ptp(np.diff(stats[chain, 0])) < 0.3 * size
        # The dots of jää stand in a row too, but with letters right under them.
        over_letters = ink[y + height + 2 : y + height + int(0.4 * size), x0:x1].mean() > 25
        if len(chain) < 10 and y > size:
            over_letters |= ink[y - int(0.4 * size) : y - 2, x0:x1].mean() > 25  # upside down
        if (evenly or len(chain) > 8) and not over_letters:
            lines.append(("......", Shape(float(x0), float(y), float(x1 + width), float(y + height), "rule")))
            stats[chain] = 0
    return lines


def _take_stops_after_blanks(shapes: list[Shape], stats: Array, size: float) -> list[tuple[str, Shape]]:
    """A full stop or comma after a line to write on has no word to be read with."""
    stops = []
    x, y, width, height, area = stats.T
    for rule in (shape for shape in shapes if shape.kind == "rule" and shape.width > shape.height):
        at_end = (abs(x - rule.x1 - 0.2 * size) < 0.4 * size) & (abs(y - rule.y0 + 0.3 * size) < 0.25 * size)
        for dot in np.flatnonzero(at_end & (area > 0) & (height < 0.45 * size) & (width < 0.3 * size))[:1]:
            mark = "," if height[dot] > 1.5 * width[dot] else "."
            stops.append(
                (mark, Shape(rule.x1, float(y[dot]), float(x[dot] + width[dot]), y[dot] + 0.15 * size, "rule"))
            )
            stats[dot] = 0
    return stops


def _snippets(gray: Gray, labels: Array, stats: Array, size: float) -> list[Snippet]:
    """Chain letters into runs, then give each run the dots, accents and commas that lie at it."""
    tall = stats[:, 3] >= 0.45 * size
    runs: list[list[int]] = []
    ends = np.zeros((int(tall.sum()), 3))
    for label in np.flatnonzero(tall)[np.argsort(stats[tall, 0], kind="stable")]:
        x, y, width, height, _ = stats[label]
        right, top, bottom = ends[: len(runs)].T
        overlap = (np.minimum(bottom, y + height) - np.maximum(top, y)) / np.minimum(bottom - top, height)
        fit = np.where((x - right < 1.15 * np.maximum(size, 0.8 * (bottom - top))) & (overlap > 0.35), overlap, 0)
        at = int(fit.argmax()) if fit.any() else len(runs)
        if at == len(runs):
            runs.append([])
            ends[at] = x + width, y, y + height
        runs[at].append(label)
        ends[at] = max(ends[at, 0], x + width), (ends[at, 1] + y) / 2, (ends[at, 2] + y + height) / 2
    if not runs:
        return []
    letters = np.array([label for run in runs for label in run])
    owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    left, top, wide, high, _ = stats[letters].T
    members = [list(run) for run in runs]
    # Above and below count alike, as the text may be upside down.
    for label in np.flatnonzero(~tall & (stats[:, 4] > 0)):
        x, y, width, height, _ = stats[label]
        dx = np.maximum(np.maximum(left - x - width, x - left - wide), 0)
        dy = np.maximum(np.maximum(top - y - height, y - top - high), 0)
        distance = np.where((dx < 0.9 * size) & (dy < 0.42 * size), dx + 2 * dy, np.inf)
        if np.isfinite(distance.min()):
            members[owners[distance.argmin()]].append(int(label))
    return [_cut_out(gray, labels, stats, run, own) for run, own in zip(runs, members, strict=True)]


def _bounds(stats: Array) -> tuple[int, int, int, int]:
    x, y, width, height = stats[:, :4].T
    return int(x.min()), int(y.min()), int((x + width).max()), int((y + height).max())


def _cut_out(gray: Gray, labels: Array, stats: Array, letters: list[int], members: list[int]) -> Snippet:
    x0, y0, x1, y1 = _bounds(stats[members])
    x0, y0 = max(x0 - 2, 0), max(y0 - 2, 0)
    area = np.s_[y0 : y1 + 2, x0 : x1 + 2]
    own = np.isin(labels[area], members).astype(np.uint8)
    image = np.where(cv2.dilate(own, np.ones((5, 5), np.uint8)), gray[area], 255).astype(np.uint8)
    tops, heights = stats[letters, 1], stats[letters, 3]
    outline = int(own.sum()) - int(cv2.erode(own, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))).sum())
    base, top = float(np.percentile(tops + heights, 35)), float(np.percentile(tops, 65))
    height = max(base - float(np.percentile(tops, 5)), float(np.percentile(tops + heights, 95)) - top)
    boxes = np.hstack([stats[letters, :2], stats[letters, :2] + stats[letters, 2:4]])
    return Snippet(image, x0, y0, base, top, height, len(letters), 2 * float(own.sum()) / max(outline, 1), boxes)


def joined(snippets: list[Snippet], size: float) -> list[Snippet]:
    """Snippets that only a wide space parts, as after a label in a typewriter face, made one."""
    whole: list[Snippet] = []
    for snippet in sorted(snippets, key=lambda snippet: snippet.x):
        for at, before in enumerate(whole):
            level = abs(before.base + before.top - snippet.base - snippet.top) < 0.8 * size
            if level and -5 < snippet.x - before.x1 < 1.15 * size:
                whole[at] = _side_by_side(before, snippet)
                break
        else:
            whole.append(snippet)
    # A tall quotation mark stands clear of the small letters beside it, and so has become a snippet by itself.
    for sign in [snippet for snippet in whole if snippet.letters <= 2 and snippet.height < 0.6 * size]:
        for at, line in enumerate(whole):
            level = abs(line.base + line.top - sign.base - sign.top) < 1.6 * size
            if level and line.letters > 2 and line.x - 0.4 * size < sign.x1 and sign.x < line.x1 + 0.4 * size:
                whole[at] = _side_by_side(*sorted((line, sign), key=lambda snippet: snippet.x))
                whole.remove(sign)
                break
    return whole


def _side_by_side(left: Snippet, right: Snippet) -> Snippet:
    y = min(left.y, right.y)
    image = np.full(
        (max(s.y + len(s.image) for s in (left, right)) - y, max(left.x1, right.x1) - left.x), 255, np.uint8
    )
    for part in (left, right):
        area = image[part.y - y : part.y - y + len(part.image), part.x - left.x : part.x1 - left.x]
        np.minimum(area, part.image, out=area)
    longer = max(left, right, key=lambda snippet: snippet.letters)
    boxes = np.vstack([left.boxes, right.boxes])
    return replace(longer, image=image, x=left.x, y=y, letters=left.letters + right.letters, boxes=boxes)
