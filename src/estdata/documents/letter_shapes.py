"""One letter or digit known by its shape. Tesseract needs a word to lean on, and reads a turned D as a C or a d."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO
from string import ascii_letters, digits
from typing import NamedTuple

import cv2
import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFont

from estdata.documents.scan import Array, ink_of

CHARACTERS = "ABCDEFabcdef0123456789"
ALIKE = 0.86
"""A shape that is less like its best match than this is none of the characters."""
_FONTS = ("helv", "hebo", "hebi", "tiro", "tibo", "tiit", "tibi", "cour", "cobo")
_SIDE, _CELLS, _DIRECTIONS = 32, 6, 12


class Match(NamedTuple):
    """`likeness` is at most 1. `lead` is how far the next character is behind."""

    character: str
    likeness: float
    lead: float


def match_shape(image: Array, among: str = CHARACTERS) -> Match:
    """The character that a picture of one dark, upright character is most like."""
    features = _features(image)
    scores = {character: float((_templates(character) @ features).max()) for character in among}
    best = max(scores, key=scores.__getitem__)
    rivals = [score for character, score in scores.items() if character.lower() != best.lower()]
    return Match(best, scores[best], scores[best] - max(rivals, default=0))


def shortfall(image: Array, character: str) -> float:
    """How much less the picture is like this character than like some other letter or digit."""
    features = _features(image)
    own = max(float((_templates(case) @ features).max()) for case in {character.lower(), character.upper()})
    return float((_all_templates() @ features).max()) - own


@cache
def _all_templates() -> Array:
    return np.vstack([_templates(character) for character in ascii_letters + digits])


@cache
def _templates(character: str) -> Array:
    return np.array([_features(image) for image in _printed(character)])


def _printed(character: str) -> Iterator[Array]:
    for font in _FONTS:
        yield _drawn(character, font)
    if character == "a":
        # The round a of geometric typefaces is a d without its top.
        yield from (_drawn("d", font)[cv2.boundingRect(ink_of(_drawn("o", font)))[1] :] for font in _FONTS[:3])


def _drawn(character: str, font: str) -> Array:
    image = Image.new("L", (80, 80), 255)
    ImageDraw.Draw(image).text((15, 60), character, 0, _font(font), anchor="ls")
    return np.asarray(image)


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(pymupdf.Font(name).buffer), 56)


def _features(image: Array) -> Array:
    """Which way the outline runs in each part of the character, which changes little with the typeface's weight."""
    x, y, width, height = cv2.boundingRect(ink_of(image))
    if not width:
        return np.zeros(_CELLS * _CELLS * _DIRECTIONS, np.float32)
    # A narrow character is only partly stretched, or a 1 would be a block.
    wide = min(_SIDE, max(2, round(_SIDE * (1.3 * width / height) ** 0.6)))
    shape = cv2.resize(255 - image[y : y + height, x : x + width], (wide, _SIDE), interpolation=cv2.INTER_AREA)
    left = (_SIDE - wide) // 2
    padded = np.pad(shape.astype(np.float32), ((2, 2), (2 + left, 2 + _SIDE - wide - left)))
    down, across = np.gradient(cv2.GaussianBlur(padded, (0, 0), 0.8))
    direction = np.arctan2(down, across)[..., None] * _DIRECTIONS / (2 * np.pi) - np.arange(_DIRECTIONS)
    shares = (1 - abs((direction + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)).clip(0)
    planes = cv2.GaussianBlur((shares * np.hypot(down, across)[..., None]).astype(np.float32), (0, 0), 2)
    features = np.sqrt(cv2.resize(planes, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA).ravel())
    return np.asarray(features / max(float(np.linalg.norm(features)), 1e-6))
