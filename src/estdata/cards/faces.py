"""One side of a card as lines of text, whichever way up each half of it is printed."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from estdata.cards.badges import without_badges, without_frames
from estdata.cards.bullets import with_bullets, without_bullets
from estdata.cards.loners import lies_sideways, with_small_loners
from estdata.cards.outline import Outline, find_outlines
from estdata.cards.proofing import likeness, proofed
from estdata.cards.rereading import reread
from estdata.cards.solids import without_solids
from estdata.documents.load import page_picture
from estdata.documents.model import Column, Line, enclosing
from estdata.documents.ocr import half_turn, page_of, straightened, upside_down
from estdata.documents.rows import rows_of
from estdata.documents.scan import Array, Matrix, unbanded
from estdata.documents.segments import Segments, Snippet, joined
from estdata.documents.snippet_ocr import Words, read_snippets, reread_labels
from estdata.documents.tesseract import Gray, Tesseract
from estdata.items import Region

MIN_SIDE, MAX_SIDE = 50, 2500
"""In pixels: a smaller picture holds no card, and a larger card is scaled down."""


@dataclass
class Half:
    """The lines that read one way up. `turn` is that way on the scan, in quarter turns: 0 is upright."""

    lines: list[Line]
    turn: int


@dataclass
class Face:
    """`sheet` counts the deck's scanned pages. `centre` is the card's place on its page, from 0 to 1."""

    region: Region
    centre: tuple[float, float]
    colour: tuple[float, ...]
    halves: list[Half] = field(default_factory=list)
    sheet: int = 0


def read_faces(path: Path, number: int, name: str, tesseract: Tesseract) -> list[Face]:
    """The faces on one scanned page; none if it is blank."""
    rgb, to_display = page_picture(path, number, colour=True)
    if min(rgb.shape[:2]) < MIN_SIDE:
        return []
    faces = [_read_face(rgb, outline, to_display, number, name, tesseract) for outline in find_outlines(rgb)]
    return faces if any(face.halves for face in faces) else []


def _read_face(rgb: Array, outline: Outline, to_display: Matrix, number: int, name: str, tesseract: Tesseract) -> Face:
    card, to_sheet = outline.cut_out(rgb)
    if (scale := MAX_SIDE / min(card.shape[:2])) < 1:
        card = cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        to_sheet = to_sheet @ np.diag([1 / scale, 1 / scale, 1])
    corners = outline.corners * to_display[0, 0]
    x0, y0, x1, y1 = (round(max(float(v), 0), 1) for v in enclosing((x, y, x, y) for x, y in corners))
    centre = outline.corners.mean(axis=0) / rgb.shape[1::-1]
    colour = np.median(card[::8, ::8].reshape(-1, 3), axis=0)
    shares = tuple(colour / max(float(colour.sum()), 1))
    face = Face(Region(page=number, bbox=(x0, y0, x1, y1), file=name), (float(centre[0]), float(centre[1])), shares)
    even = evened(card)
    sideways = lies_sideways(even)
    even, bullets = without_bullets(even, sideways)
    upright, back, (height, width) = straightened(even, sideways)
    # What is left of the table at the card's round corners is not print.
    corner = 0.09 * min(width, height)
    upright.snippets = [
        s
        for s in joined(upright.snippets, upright.size)
        if min(s.x1, width - s.x) > 0.55 * corner or min(s.y + s.height, height - s.y) > corner
    ]
    if not upright.snippets:
        return face
    if sum(snippet.letters for snippet in upright.snippets) < 12:
        # Beside a few large letters, a card's number would pass for specks.
        upright.size = min([upright.size, *(1.5 * s.height for s in upright.snippets if s.letters > 1)])
    flipped = upside_down(upright, width, height)
    # Tesseract's own orientation detection fails on so little text; reading both ways and comparing does not.
    words = read_snippets(upright.snippets + flipped.snippets, upright.size, tesseract)
    rules = [shape.y0 for shape in upright.shapes if shape.kind == "rule" and shape.width > 0.2 * width]
    is_upright = _ways_up(upright.snippets, flipped.snippets, words, rules, height)
    chosen = {
        a if up else b: words[a if up else b]
        for a, b, up in zip(upright.snippets, flipped.snippets, is_upright, strict=True)
    }
    chosen = reread(chosen, upright.size, tesseract)
    reread_labels(chosen, upright.size, tesseract)
    chosen = {snippet: proofed(snippet, own, upright.size) for snippet, own in chosen.items()}
    for found, matrix in ((upright, back), (flipped, back @ half_turn(width, height))):
        whole = to_display @ _affine(to_sheet, card.shape) @ matrix
        own = {snippet: chosen[snippet] for snippet in found.snippets if snippet in chosen}
        own = with_bullets(own, bullets, np.asarray(np.linalg.inv(matrix), np.float64), found.size)
        if half := _half(found, own, number, name, (width, height), whole):
            face.halves.append(half)
    face.halves.sort(key=lambda half: half.turn)
    return face


def evened(card: Array) -> Gray:
    """A card's print as plain dark letters on white."""
    gray = cv2.cvtColor(card, cv2.COLOR_RGB2GRAY)
    even = without_solids(unbanded(gray), gray)
    return with_small_loners(without_badges(without_frames(even)))


def _affine(perspective: Matrix, shape: tuple[int, ...]) -> Matrix:
    """Near enough for boxes, which only say where to crop."""
    points = np.array([(0, 0), (shape[1], 0), (0, shape[0])], np.float32)
    return np.vstack(
        [cv2.getAffineTransform(points, cv2.perspectiveTransform(points[None], perspective)[0]), [0, 0, 1]]
    )


def _ways_up(
    upright: list[Snippet], flipped: list[Snippet], words: Words, rules: list[float], height: int
) -> list[bool]:
    """The card divides at one height into two ways up, so 1881 or a lone letter follows the text around it."""

    def sense(snippet: Snippet) -> float:
        read = sum(sum(map(str.isalnum, w.text)) * (max(w.confidence, 20) / 100) ** 3 for w in words[snippet])
        # Tesseract makes something of one or two characters whichever way up they are.
        return read if snippet.letters > 3 else 0.25 * read + 25 * max(likeness(snippet), 0.8)

    order = sorted(range(len(upright)), key=lambda at: upright[at].base)
    leads = [
        sense(upright[at]) - sense(flipped[at]) + 1.5 * (_in_lane(upright, at) - _in_lane(flipped, at)) for at in order
    ]
    # Text reads from the card's edge inwards, so where the evidence is even, the cut is at a rule or the widest gap.
    bases = [upright[at].base for at in order]
    gaps = [0.0, *np.diff(bases), 0.0]
    ruled = [False, *(any(above < y < below for y in rules) for above, below in pairwise(bases)), False]
    crowded = [0 < gap < 2.2 * float(np.median([snippet.height for snippet in upright])) for gap in gaps]
    # It takes clear evidence to divide a card elsewhere than across its middle.
    scores = {
        (cut, sign): sign * (sum(leads[:cut]) - sum(leads[cut:]))
        + (gaps[cut] / max(*gaps, 1) + 1.5 * ruled[cut]) * (0.6 if sign > 0 else -1.5)
        - 2 * (0 < cut < len(order) and not bases[cut - 1] < 0.5 * height < bases[cut])
        - 4 * (crowded[cut] and not ruled[cut])
        for cut in range(len(order) + 1)
        for sign in (1, -1)
        if cut in (0, len(order)) or gaps[cut] > upright[order[cut]].height
    }
    cut, sign = max(scores, key=scores.__getitem__)
    ways = {at: (place < cut) == (sign > 0) for place, at in enumerate(order)}
    return [ways[at] for at in range(len(upright))]


def _in_lane(snippets: list[Snippet], at: int) -> bool:
    """Whether it begins where a line next to it does. Lines are seldom set flush right."""
    own = snippets[at]
    near = [other for other in snippets if 0.5 * own.height < abs(other.base - own.base) < 3 * own.height]
    return any(abs(other.x - own.x) < 0.25 * own.height for other in near)


def _half(found: Segments, words: Words, number: int, name: str, size: tuple[int, int], matrix: Matrix) -> Half | None:
    page = page_of(Segments(found.size, shapes=found.shapes), words, number, size, matrix)
    page.file = name
    if not page.fragments:
        return None
    left = min(fragment.x0 for fragment in page.fragments)
    lines = rows_of(page.fragments, Column(page, left, page.width - left))
    return Half(lines, round(np.degrees(np.arctan2(matrix[1, 0], matrix[0, 0])) / 90) % 4)
