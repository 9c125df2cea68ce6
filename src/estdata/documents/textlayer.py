"""A PDF page's own text and drawings, turned upright and without what a reader cannot see."""

import re
from collections import Counter
from operator import itemgetter
from typing import Any

import pymupdf

from estdata.documents import glyphs
from estdata.documents.model import Line, Page, Shape, Style, Word, lightness
from estdata.documents.rows import whole_words

# One pass over the page gives text, drawings and images; fetching them apart would cost three.
_FLAGS = pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_IMAGES | pymupdf.TEXT_MEDIABOX_CLIP
_WORD = re.compile(r"[^\s\u200b\ufeff]+")
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|cmbx|cmssbx|medi(?!um)", re.IGNORECASE)
_MATHS_SIGN = re.compile("[\u2190-\u22ff]")
_UNREADABLE = re.compile("[\ufffd\x00-\x08\x0e-\x1b\x7f-\x9f\ue000-\uefff]")
_VOWEL = re.compile("[aeiouyAEIOUY]|[^\x00-\x7f]")
_CHAR = itemgetter("c")
_PAINTED = 16 | 32
MIN_SIZE = 3.0
FRAGMENT_GAP = 0.7
RULE_THICKNESS = 2.6


def read_text_layer(source: pymupdf.Page) -> Page:
    blocks, matrix = _upright_blocks(source)
    bounds = source.rect * source.derotation_matrix * matrix
    page = Page(source.number + 1, bounds.width, bounds.height, to_display=tuple(~matrix * source.rotation_matrix))
    page.shapes = [shape for block in blocks if block["type"] in (1, 3) and (shape := _shape(block, page))]
    lines = [
        line["spans"] for block in blocks if block["type"] == 0 for line in block["lines"] if line["dir"][0] > 0.995
    ]
    lines = [[span for span in spans if _visible(span, page)] for spans in lines]
    spans = [span for line in lines for span in line]
    for span in spans:
        span["text"] = "".join(map(_CHAR, span["chars"]))
    if any(glyphs.HAS_ACCENT.search(span["text"]) for span in spans):
        glyphs.attach_accents(spans)
    repairs = {
        font: glyphs.misnamed_symbols(source, font)
        for font in {span["font"] for span in spans if _MATHS_SIGN.search(span["text"])}
    }
    styles: dict[tuple[str, int, int], Style] = {}
    for line in lines:
        page.fragments += _fragments(_words(line, repairs, styles))
    return page


def is_garbled(page: Page) -> bool:
    """Whether so much of the text is unmapped or gibberish that reading the picture is the better bet."""
    text = " ".join(fragment.text for fragment in page.fragments)
    if len(_UNREADABLE.findall(text)) > max(3, 0.08 * len(text)):
        return True
    long_words = [word for word in text.split()[:300] if len(word) > 4 and sum(map(str.isalpha, word)) > 3]
    return len(long_words) >= 15 and sum(not _VOWEL.search(word) for word in long_words) > 0.3 * len(long_words)


def _upright_blocks(source: pymupdf.Page) -> tuple[list[dict[str, Any]], pymupdf.Matrix]:
    """The page's blocks, turned so that most of the text runs left to right, and the matrix that turned them."""
    unrotated = source.rect * source.derotation_matrix

    def extract(matrix: pymupdf.Matrix) -> list[dict[str, Any]]:
        return list(source.get_textpage(unrotated * matrix, _FLAGS, matrix).extractRAWDICT()["blocks"])

    blocks = extract(source.rotation_matrix)
    ink: Counter[tuple[int, int]] = Counter({(1, 0): 1})
    for line in (line for block in blocks if block["type"] == 0 for line in block["lines"]):
        if max(map(abs, line["dir"])) > 0.995:
            direction = round(line["dir"][0]), round(line["dir"][1])
            ink[direction] += sum(len(span["chars"]) for span in line["spans"] if span["size"] >= MIN_SIZE)
    dx, dy = ink.most_common(1)[0][0]
    if dx == 1:
        return blocks, source.rotation_matrix
    matrix = source.rotation_matrix * pymupdf.Matrix(dx, -dy, dy, dx, 0, 0)
    corner = (unrotated * matrix).top_left
    matrix *= pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)
    return extract(matrix), matrix


def _shape(block: dict[str, Any], page: Page) -> Shape | None:
    x0, y0, x1, y1 = block["bbox"]
    if x1 < 0 or y1 < 0 or x0 > page.width or y0 > page.height:
        return None
    colour = block.get("color", 0) & 0xFFFFFF
    if block["type"] == 3 and (not block["alpha"] or colour == 0xFFFFFF):
        return None
    if min(x1 - x0, y1 - y0) <= RULE_THICKNESS:
        return Shape(x0, y0, x1, y1, "rule", colour) if max(x1 - x0, y1 - y0) > RULE_THICKNESS else None
    if block["type"] == 1:
        return Shape(x0, y0, x1, y1, "image")
    if block["isrect"]:
        return Shape(x0, y0, x1, y1, "box" if block["stroked"] else "fill", colour)
    return Shape(x0, y0, x1, y1, "curve" if block["stroked"] else "blob", colour)


def _visible(span: dict[str, Any], page: Page) -> bool:
    x0, y0, x1, y1 = span["bbox"]
    if span["size"] < MIN_SIZE:
        # Bitmap fonts report a size in their own units.
        span["size"] = y1 - y0
    if span["size"] < MIN_SIZE or not span["alpha"] or not span["char_flags"] & _PAINTED:
        return False
    if not span["color"] and span["alpha"] == 255:
        return True
    light = 1 - (1 - lightness(span["color"])) * span["alpha"] / 255
    if span["size"] > 26 and light > 0.55:
        return False  # a watermark
    grounds = (shape for shape in page.shapes if shape.kind in ("fill", "blob", "image"))
    return light < 0.97 or any(shape.holds((x0 + x1) / 2, (y0 + y1) / 2) for shape in grounds)


def _words(
    spans: list[dict[str, Any]], repairs: dict[str, dict[int, str]], styles: dict[tuple[str, int, int], Style]
) -> list[Word]:
    words = []
    spaced = True
    for span in spans:
        chars, text, font, size = span["chars"], span["text"], span["font"], span["size"]
        if not text.isascii() or len(text) != len(chars):
            text = "".join(map(_CHAR, chars))
        look = (font, span["flags"] & 16 | span["char_flags"] & 40, span["color"])
        if (style := styles.get(look)) is None:
            style = styles[look] = Style(font, bool(look[1] or _BOLD_NAME.search(font)), span["color"] & 0xFFFFFF)
        table = repairs.get(font) or (glyphs.SYMBOL_FONT if "Symbol" in font else None)
        for match in _WORD.finditer(text):
            start, end = match.span()
            first, spelled = chars[start], match[0]
            if end - start > 1 and spelled[0] == spelled[1]:
                spelled = _without_overprint(chars[start:end], size)
            word = Word(spelled, first["bbox"][0], chars[end - 1]["bbox"][2], first["origin"][1], size, style)
            word.glued = start == 0 and not spaced
            if table and (repaired := spelled.translate(table)) != spelled:
                word.text, word.doubt = repaired.strip(), "garbled" if repairs.get(font) else None
            if word.text:
                words.append(word)
        spaced = text[-1:].isspace() if text else spaced
    return words


def _without_overprint(chars: list[dict[str, Any]], size: float) -> str:
    """By position, since collapsing repeated letters would ruin jäääär."""
    kept = chars[:1]
    for char in chars[1:]:
        previous = kept[-1]
        on_top = abs(char["bbox"][0] - previous["bbox"][0]) < 0.1 * size and char["bbox"][2] > char["bbox"][0]
        if char["c"] != previous["c"] or not on_top:
            kept.append(char)
    return "".join(map(_CHAR, kept))


def _fragments(words: list[Word]) -> list[Line]:
    fragments, start = [], 0
    for index in range(1, len(words)):
        word, previous = words[index], words[index - 1]
        gap = word.x0 - previous.x1
        jumps = abs(word.base - previous.base) > 0.3 * word.size and abs(word.size - previous.size) < 0.1 * word.size
        if gap > FRAGMENT_GAP * word.size or gap < -word.size or jumps:
            fragments.append(Line(whole_words(words[start:index])))
            start = index
    return [*fragments, Line(whole_words(words[start:]))] if words else []
