"""Tesseract's reading of a snippet, checked against the shapes in it.

A card has many labels and numbers with no word around them, and those Tesseract misreads or leaves out.
"""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from estdata.cards.signs import TALL, Signs, letter_boxes, with_true_case
from estdata.documents.letter_shapes import ALIKE, CHARACTERS, Match, match_shape, shortfall
from estdata.documents.scan import INK_LEVEL, Array, components
from estdata.documents.segments import Snippet
from estdata.documents.snippet_ocr import SURE
from estdata.documents.tesseract import OcrWord

CLEAR_LEAD = 0.05
UNLIKE = 0.07
HALF_SURE = 60
"""Enough for a card's number, too little for an option."""
_UNITS = "ghmst"


def proofed(snippet: Snippet, read: list[OcrWord], size: float) -> list[OcrWord]:
    boxes = letter_boxes(snippet)
    if snippet.letters == 1:
        return _lone(snippet, boxes[0], read)
    if number := _hashed_number(snippet, boxes, read) or _misread_number(snippet, boxes, read):
        return [number]
    if not read:
        return read
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    outside = np.array([np.maximum(word.left - middles, middles - word.left - word.width) for word in read])
    counts = [len(TALL.findall(word.text)) for word in read]
    # Tesseract's boxes are rough, so the letters are counted off wherever their number is right.
    counted = sum(counts) == len(boxes)
    owners = np.repeat(np.arange(len(read)), counts) if counted else _at_spaces(outside.argmin(axis=0), boxes)
    missed = outside.min(axis=0) > 0.3 * size if sum(counts) < len(boxes) else np.zeros(len(boxes), bool)
    if sum(counts) < len(boxes) <= 4 and not missed.any() and _begins_with(snippet, boxes, read):
        missed = np.arange(len(boxes)) >= sum(counts)
    signs = Signs(snippet, size)
    owned = [(word, boxes[(owners == at) & ~missed]) for at, word in enumerate(read)]
    parts = [part for word, own in owned for part in signs.parted(_with_leading_digit(snippet, word, own), own)]
    words = [
        checked
        for word, (_, own) in zip(with_true_case(parts), parts, strict=True)
        for checked in _checked(snippet, signs.mended(word, own), own, size)
    ]
    for box in boxes[missed]:
        if len(boxes) <= 5 and (found := _lone(snippet, box, [])):
            words += found
        elif box[2] - box[0] > 0.15 * size:
            for at in np.argsort([max(word.left - box[2], box[0] - word.left - word.width) for word in words])[:2]:
                words[at] = words[at]._replace(confidence=0)
    words.sort(key=lambda word: word.left)
    are_digits = missed.any() and len(words) == len(boxes) == 2 and all(word.text.isdecimal() for word in words)
    if are_digits and boxes[1, 0] - boxes[0, 2] < 0.25 * snippet.height:
        words = [words[0]._replace(text=words[0].text + words[1].text, width=snippet.x1 - words[0].left)]
    words[1:] = [_seconds(snippet, before, _capital_i(snippet, word, boxes), boxes) for before, word in pairwise(words)]
    if words[0].text[0].isalnum() and _opens_with_low_quote(snippet, boxes[0], size):
        words[0] = words[0]._replace(text="„" + words[0].text)
    # The low quotation mark that a word was given may also have been read, as a sign by itself.
    return [a for a, b in pairwise(words) if not (b.text[0] == "„" and not a.text.strip(',.„»"'))] + words[-1:]


def _at_spaces(owners: Array, boxes: Array) -> Array:
    """Each box's word, with the words' borders moved by a letter where the gap is much wider there."""
    gaps, moved = boxes[1:, 0] - boxes[:-1, 2], owners.copy()
    for at in np.flatnonzero(np.diff(owners) > 0):
        if at + 1 < len(gaps) and gaps[at + 1] > 2 * max(gaps[at], 2) and owners[at + 2] == owners[at + 1]:
            moved[at + 1] = owners[at]
        elif at and gaps[at - 1] > 2 * max(gaps[at], 2) and owners[at - 1] == owners[at]:
            moved[at] = owners[at + 1]
    return moved


def likeness(snippet: Snippet) -> float:
    """How much a snippet's characters look like upright letters or digits."""
    return float(np.mean([_match(snippet, box).likeness for box in snippet.boxes]))


def _match(snippet: Snippet, box: Array, among: str = CHARACTERS) -> Match:
    return match_shape(_picture(snippet, box), among)


def _picture(snippet: Snippet, box: Array) -> Array:
    left, top, right, bottom = (int(edge) for edge in box - (snippet.x, snippet.y, snippet.x, snippet.y))
    image = snippet.image[top:bottom, left:right]
    labels, stats = components((image < INK_LEVEL).astype(np.uint8))
    # A slanted neighbour reaches into the box.
    is_stray = stats[:, 4] < 0.15 * stats[:, 4].max()
    return np.where((labels > 0) & is_stray[labels], 255, image).astype(np.uint8)


def _is_clear(match: Match) -> bool:
    return match.lead > CLEAR_LEAD and match.likeness > ALIKE + CLEAR_LEAD


def _lone(snippet: Snippet, box: Array, read: list[OcrWord]) -> list[OcrWord]:
    """A word of one character is sure if Tesseract and its shape agree, or if only its shape makes sense of it."""
    match = _match(snippet, box)
    text = "".join(word.text for word in read)
    core = text.strip(".,:;")
    if len(read) == len(core) == 1 and core in _UNITS and shortfall(_picture(snippet, box), core) < 0.005:
        return [read[0]._replace(confidence=max(read[0].confidence, SURE))]
    if match.likeness < ALIKE:
        return read
    left, top, right, bottom = map(int, box)
    word = OcrWord(match.character, SURE, left, top, right - left, bottom - top)
    stop = text[len(text.rstrip(".,:;")) :] if core else ""
    if set(core.casefold()) == {match.character.casefold()}:
        # Of a few characters the C is the nearest to a G too.
        is_best = shortfall(_picture(snippet, box), core[0]) < 0.025 or core[0] not in "Cc"
        return [word._replace(text=core[0] + stop, confidence=SURE * is_best)]
    disputed = len(core) == 1 and core in CHARACTERS and all(each.confidence >= SURE for each in read)
    if _is_clear(match) and not disputed and shortfall(_picture(snippet, box), match.character) < 0.015:
        return [word._replace(text=word.text + stop)]
    if not read:
        return [word._replace(confidence=0)]
    return [each._replace(confidence=0) for each in read] if core in CHARACTERS or not core.isalpha() else read


def _checked(snippet: Snippet, word: OcrWord, boxes: Array, size: float) -> list[OcrWord]:
    if len(boxes) and (meant := _meant(snippet, word.text, boxes)) != word.text:
        return [word._replace(text=meant, confidence=0)]
    tall = list(TALL.finditer(word.text))
    is_initial = bool(re.fullmatch(r"[^\W\dA-Fa-f]\.", word.text))
    is_lone = len(boxes) == 1 and len(word.text) <= 2 and not re.fullmatch(r"(\d)(?!\1)\d", word.text)
    if is_lone and tall and not is_initial and boxes[0, 2] - boxes[0, 0] < 1.15 * size:
        return _lone(snippet, boxes[0], [word])
    if len(tall) < len(boxes) and word.text.isdecimal():
        matches = [_match(snippet, box) for box in boxes]
        are_digits = all(match.character.isdecimal() and _is_clear(match) for match in matches)
        return [word._replace(text="".join(m.character for m in matches) if are_digits else word.text, confidence=0)]
    if len(tall) + 1 == len(boxes) and word.text[0] == ")" and _is_clear(label := _match(snippet, boxes[0])):
        return [word._replace(text=label.character + word.text, left=int(boxes[0, 0]))]
    if len(tall) != len(boxes):
        return [word]
    # A label's place in its list vouches for it.
    own = list(zip((found[0] for found in tall), boxes, strict=True))[bool(re.match(r"\w[).:]\d+$|\w\)", word.text)) :]
    letters = [(character, box) for character, box in own if character.isalnum()]
    # In a longer word the letters around it, and the dictionary, are a better check than a letter's shape.
    telling = letters if len(letters) == 1 or re.search(r"\d|^[A-Z]{2}$", word.text) else []
    misread = any(_is_unlike(snippet, box, character) for character, box in telling)
    if misread or _has_space(word.text, boxes, size) or _ends_in_g(word.text, boxes, size):
        word = word._replace(confidence=0)
    elif letters and all(digit.isdecimal() and _match(snippet, box).character == digit for digit, box in letters):
        is_whole = re.fullmatch(r"(?:\(?\w[).:])?\d+[%?]?", word.text)
        word = word._replace(confidence=max(word.confidence, SURE)) if is_whole else word
    return [word]


def _with_leading_digit(snippet: Snippet, word: OcrWord, boxes: Array) -> OcrWord:
    """A digit before its unit is read as the capital of one word: Sh for 8 h."""
    if len(boxes) < 2 or not re.match("[BDGOSZ][a-z]", word.text):
        return word
    match = _match(snippet, boxes[0])
    is_apart = boxes[1, 0] - boxes[0, 2] > 0.22 * (boxes[0, 3] - boxes[0, 1])
    if is_apart and match.character.isdecimal() and shortfall(_picture(snippet, boxes[0]), word.text[0]) > 0.03:
        return word._replace(text=match.character + word.text[1:], confidence=0)
    return word


def _meant(snippet: Snippet, text: str, boxes: Array) -> str:
    """A bracket that closes nothing may be the 1 of a number or the initial J."""
    if re.fullmatch(r"\d+[]|l]", text) and _match(snippet, boxes[-1], "1])").character == "1":
        return text[:-1] + "1"
    return "J." if re.fullmatch(r"[])}]\.", text) else text


def _capital_i(snippet: Snippet, word: OcrWord, boxes: Array) -> OcrWord:
    """An initial or a Roman numeral of bare strokes comes out as 1, l or |. It is doubted either way."""
    if re.fullmatch(r"(?=I*[|l])[|lI]{1,3}[.,?]?", word.text):
        return word._replace(text=re.sub("[|l]", "I", word.text), confidence=0)
    if (
        word.text in ("1", "1.")
        and _match(snippet, boxes[abs(boxes[:, 0] - word.left).argmin()], "I1").character == "I"
    ):
        return word._replace(text=word.text.replace("1", "I"), confidence=0)
    return word


def _seconds(snippet: Snippet, before: OcrWord, word: OcrWord, boxes: Array) -> OcrWord:
    """After a number, a 5 that is lower than it is the s of seconds. It stays doubted."""
    if word.text != "5" or not before.text[-1].isdecimal() or word.left < boxes[-1, 0] - 3:
        return word
    heights = boxes[-2:, 3] - boxes[-2:, 1]
    return word._replace(text="s", confidence=0) if heights[-1] < 0.85 * heights[0] else word


def _is_unlike(snippet: Snippet, box: Array, character: str) -> bool:
    plain = unicodedata.normalize("NFD", character)[0]
    if plain.isdecimal():
        match = _match(snippet, box)
        if match.character != plain and _is_clear(match):
            return True
    # A stroke says little, and an accent may touch its letter.
    telling = plain == character and plain.isascii() and plain not in "iIlj1"
    return telling and shortfall(_picture(snippet, box), plain) > UNLIKE


def _has_space(text: str, boxes: Array, size: float) -> bool:
    """Whether two words may have been read as one."""
    gaps, steps = np.sort(boxes[1:, 0] - boxes[:-1, 2]), np.diff(boxes[:, 0] + boxes[:, 2])
    # A typewriter face has wide gaps beside narrow letters, but even steps.
    is_even = len(steps) > 2 and steps.max() < 1.2 * np.median(steps)
    return text.isalpha() and len(gaps) > 2 and gaps[-1] > max(0.3 * size, 2 * gaps[-2]) and not is_even


def _ends_in_g(text: str, boxes: Array, size: float) -> bool:
    """The g of grams is a 9 that hangs lower than the digits before it."""
    lower = len(boxes) > 1 and min(boxes[-1, [1, 3]] - boxes[-2, [1, 3]]) > 0.15 * size
    return text.endswith("9") and text[-2:].isdecimal() and bool(lower)


def _begins_with(snippet: Snippet, boxes: Array, read: list[OcrWord]) -> bool:
    """Whether what was read is the first of the boxes, so that the last ones were passed over."""
    tall = TALL.findall("".join(word.text for word in read))
    pairs = zip(tall, boxes, strict=False)
    return bool(tall) and all(c in "()" or _match(snippet, box).character.lower() == c.lower() for c, box in pairs)


def _misread_number(snippet: Snippet, boxes: Array, read: list[OcrWord]) -> OcrWord | None:
    """Small digits by themselves come out as letters: ss for 58."""
    if len(boxes) > 4 or any(re.search(r"[\d.:)]", word.text) for word in read):
        return None
    matches = [_match(snippet, box) for box in boxes]
    if not all(match.character.isdecimal() and match.likeness > ALIKE + CLEAR_LEAD for match in matches):
        return None
    if any(
        shortfall(_picture(snippet, box), match.character) > 0.015 for box, match in zip(boxes, matches, strict=True)
    ):
        return None
    text = "".join(match.character for match in matches)
    return OcrWord(text, HALF_SURE, snippet.x, snippet.y, snippet.x1 - snippet.x, len(snippet.image))


def _hashed_number(snippet: Snippet, boxes: Array, read: list[OcrWord]) -> OcrWord | None:
    """Tesseract's Estonian model has no #, and makes a 4 or a 24 of it."""
    digits = "".join(word.text for word in read)[1 - len(boxes) :]
    if len(boxes) > 5 or not digits.isdecimal() or _match(snippet, boxes[0], CHARACTERS + "#").character != "#":
        return None
    agreed = digits == "".join(_match(snippet, box).character for box in boxes[1:])
    return read[0]._replace(text=f"#{digits}", confidence=SURE * agreed, left=snippet.x, width=snippet.x1 - snippet.x)


def _opens_with_low_quote(snippet: Snippet, first: Array, size: float) -> bool:
    """Two commas before the first letter, which Tesseract may pass over."""
    ink = snippet.image[:, : int(first[0]) - snippet.x] < 150
    rows = np.flatnonzero(ink.any(axis=1)) + snippet.y - snippet.base
    return bool(ink.sum() > 0.03 * size**2 and rows[0] > -0.35 * size and rows[-1] > 0.08 * size)
