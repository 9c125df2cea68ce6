"""Each line is read twice, the second time stretched. Tesseract's slips are often sure ones, but seldom repeat."""

import re
from dataclasses import replace

import cv2
import numpy as np

from estdata.cards.signs import ONE_SHAPE
from estdata.documents.segments import Snippet
from estdata.documents.snippet_ocr import Words, certainty, read_snippets
from estdata.documents.tesseract import OcrWord, Tesseract

STRETCH = 1.2
DISPUTED = 55


def reread(words: Words, size: float, tesseract: Tesseract) -> Words:
    """The surer of the two readings. A word that only one of them has is doubted."""
    stretched = {snippet: _stretched(snippet) for snippet in words if snippet.letters > 3}
    again = read_snippets(list(stretched.values()), size, tesseract)
    settled = dict(words)
    for snippet, wide in stretched.items():
        second = [
            word._replace(left=snippet.x + round((word.left - snippet.x) / STRETCH), width=round(word.width / STRETCH))
            for word in again[wide]
        ]
        kept, other = sorted((words[snippet], second), key=lambda reading: -certainty({snippet: reading}))
        settled[snippet] = [_compared(word, other) for word in kept]
    return settled


def _stretched(snippet: Snippet) -> Snippet:
    image = cv2.resize(snippet.image, None, fx=STRETCH, fy=1, interpolation=cv2.INTER_CUBIC)
    return replace(snippet, image=np.asarray(image, np.uint8))


def _compared(word: OcrWord, other: list[OcrWord]) -> OcrWord:
    letters = _letters(word.text)
    if twins := [each.confidence for each in other if _letters(each.text) == letters]:
        return word._replace(confidence=max(word.confidence, twins[0]))
    # The space after a label or a number comes and goes; that between two words must not.
    same = letters in "".join(_letters(each.text) for each in other)
    if same and not word.text.isalpha():
        return word
    if same and any(letters in _letters(each.text) and not each.text.isalpha() for each in other):
        return word
    return word._replace(confidence=min(word.confidence, DISPUTED))


def _letters(text: str) -> str:
    """Whether an O or an S is a capital is settled later, by its height."""
    return re.sub(r"[\W_]", "", text).translate(str.maketrans(ONE_SHAPE, ONE_SHAPE.lower()))
