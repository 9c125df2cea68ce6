"""A PDF page's own text and drawings, turned upright and without what a reader cannot see."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from math import inf
from operator import itemgetter
from typing import Any

import pymupdf

from estdata.documents import glyphs
from estdata.documents.model import FRAGMENT_GAP, Line, Page, Shape, Style, Word, lightness
from estdata.documents.rows import APART, whole_words
from estdata.documents.script_glyphs import name_script_glyphs
from estdata.items import Box

# One pass over the page gives text, drawings and images; fetching them apart would cost three.
_FLAGS = pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_IMAGES | pymupdf.TEXT_MEDIABOX_CLIP
_WORD = re.compile(r"[^\s\u200b\ufeff]+")
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|cmbx|cmssbx|medi(?!um)", re.IGNORECASE)
_NAMELESS_FONT = re.compile(r"F\d+|Type3.*")
_MATHS_SIGN = re.compile("[\u2190-\u22ff]")
_UNREADABLE = re.compile("[\ufffd\x00-\x08\x0e-\x1b\x7f-\x9f\ue000-\uefff]")
_VOWELS = frozenset("aeiouyAEIOUY")
_GROUNDS = ("fill", "blob", "image")
_PAINTED = 16 | 32
_IMAGE, _VECTOR = 1, 3
_TEXT_AND_EDGES = itemgetter(4, 0, 2)
_MARKED = dict.fromkeys(glyphs.TEX_SYMBOLS, "\0")
_LAST_SPACED = "\u20cf"  # MuPDF infers no space after later characters, such as arrows and ligatures
MIN_SIZE = 3.0
RULE_THICKNESS = 2.6

Json = dict[str, Any]


@contextmanager
def _plain_boxes() -> Iterator[None]:
    """PyMuPDF's mending of each character's height takes a third of its time, and heights come from baselines here."""
    usual = pymupdf.TOOLS.unset_quad_corrections()
    pymupdf.TOOLS.unset_quad_corrections(True)
    try:
        yield
    finally:
        pymupdf.TOOLS.unset_quad_corrections(usual)


def read_text_layer(source: pymupdf.Page, image_count: int | None = None, script_glyphs: bool = False) -> Page:
    """`image_count` spares a second listing of the page's images. `script_glyphs`: its fonts may have such."""
    image_count = len(source.get_images()) if image_count is None else image_count
    matrix, bounds = source.rotation_matrix if source.rotation else None, source.rect
    textpage, images, blocks = _extract(source, matrix, image_count)
    if turn := _turn_upright(source, blocks):
        matrix = turn
        textpage, images, blocks = _extract(source, matrix, image_count)
    page = Page(source.number + 1, bounds.width, bounds.height)
    if matrix is not None:
        bounds = bounds * source.derotation_matrix * matrix
        page.width, page.height, page.to_display = bounds.width, bounds.height, tuple(~matrix * source.rotation_matrix)
    page.shapes = [shape for block in images + blocks if block["type"] and (shape := _shape(block, page))]
    # The tallest first, as those are the likeliest to lie under a text.
    grounds = sorted((shape for shape in page.shapes if shape.kind in _GROUNDS), key=lambda s: s.y0 - s.y1)
    lines = _lines(blocks)
    pieces = [span for line in lines for span in line["spans"]]
    text = "".join([span["text"] for span in pieces])
    has_accents = glyphs.HAS_ACCENT.search(text) or glyphs.commas_below(pieces)
    # Single characters' boxes cost four times as much as words', so they are fetched only where they are needed.
    with _plain_boxes():
        is_placed = not has_accents and not script_glyphs and _place_by_words(lines, iter(textpage.extractWORDS()))
    if not is_placed:
        lines = _lines(textpage.extractRAWDICT()["blocks"])
        pieces = [span for line in lines for span in line["spans"]]
        if script_glyphs:
            name_script_glyphs(source, matrix, pieces)
        _place_by_characters(pieces)
    spans = (span for line in lines for span in line["spans"]) if _MATHS_SIGN.search(text) else ()
    fonts = {span["font"] for span in spans if _MATHS_SIGN.search(span["text"])}
    repairs = {font: glyphs.misnamed_symbols(source, font) for font in fonts}
    for line in lines:
        if line["dir"][0] > 0.995:
            visible = [span for span in line["spans"] if not span["pieces"] or _visible(span, grounds)]
            page.fragments += _fragments(visible, repairs) if visible else ()
    # A font may name its semicolon after the Greek question mark, which looks the same.
    for fragment in page.fragments if "\u037e" in text else ():
        for word in fragment.words:
            word.text = word.text.replace("\u037e", ";")
        fragment.forget_text()
    return page


def is_garbled(page: Page) -> bool:
    """Whether so much of the text is unmapped or gibberish that reading the picture is the better bet."""
    text = " ".join([fragment.text for fragment in page.fragments])
    if len(_UNREADABLE.findall(text)) > max(3, 0.08 * len(text)):
        return True
    words = text.split(maxsplit=150)[:150]
    if (odd := _count_long(filter(str.isascii, filter(_VOWELS.isdisjoint, words)))) < 5:
        return False
    return 15 <= _count_long(words) < odd / 0.3


def _count_long(words: Iterable[str]) -> int:
    return sum(len(word) > 4 and sum(map(str.isalpha, word)) > 3 for word in words)


def _extract(
    source: pymupdf.Page, matrix: pymupdf.Matrix | None, image_count: int
) -> tuple[pymupdf.TextPage, list[Json], list[Json]]:
    """The text page, its images, and its other blocks."""
    clip = None if matrix is None else source.rect * source.derotation_matrix * matrix
    textpage = source.get_textpage(clip, _FLAGS, matrix)
    boxes: list[Box] = []
    block = textpage.this.m_internal.first_block if image_count else None
    while block:
        if block.type == _IMAGE:
            box = block.bbox
            boxes.append((box.x0, box.y0, box.x1, box.y1))
            # PyMuPDF would decode and re-encode the whole image, unless it lies off the page.
            box.x0 = -1e6
        block = block.next
    with _plain_boxes():
        blocks = textpage.extractDICT()["blocks"]
    return textpage, [{"type": _IMAGE, "bbox": box} for box in _strips_joined(boxes)], blocks


def _strips_joined(boxes: list[Box]) -> list[Box]:
    """Printer drivers cut a picture into strips a pixel high, each of which would pass for a line."""
    joined: list[Box] = []
    in_strips = False
    for x0, y0, x1, y1 in boxes:
        is_strip = y1 - y0 < 1
        left, top, right, bottom = joined[-1] if in_strips and is_strip else (0, inf, 0, 0)
        if top - 1 < y1 and y0 < bottom + 1 and left - 60 < x1 and x0 < right + 60:
            joined[-1] = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
        else:
            joined.append((x0, y0, x1, y1))
        in_strips = is_strip
    return joined


def _lines(blocks: list[Json]) -> list[Json]:
    return [line for block in blocks if block["type"] == 0 for line in block["lines"]]


def _turn_upright(source: pymupdf.Page, blocks: list[Json]) -> pymupdf.Matrix | None:
    """The matrix that makes most of the text run left to right, if it does not already."""
    lines = _lines(blocks)
    if sum([line["dir"] != (1, 0) for line in lines]) < len(lines) / 10:
        return None
    ink: Counter[tuple[float, float]] = Counter({(1, 0): 1})
    for line in lines:
        ink[line["dir"]] += sum([len(span["text"]) for span in line["spans"] if span["size"] >= MIN_SIZE])
    dx, dy = map(round, ink.most_common(1)[0][0])
    if abs(dx) == abs(dy) or dx == 1:
        return None
    matrix = source.rotation_matrix * pymupdf.Matrix(dx, -dy, dy, dx, 0, 0)
    corner = (source.rect * source.derotation_matrix * matrix).top_left
    return matrix * pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)


def _place_by_words(lines: list[Json], words: Iterator[tuple[Any, ...]]) -> bool:
    """Give each span its `pieces`: text, left and right. False if the spans and the words do not agree."""
    for line in lines:
        rest, right = "", 0.0
        for span in line["spans"]:
            pieces: list[tuple[str, float, float]] = []
            span["pieces"] = pieces
            texts = span["text"].split()
            if len(line["spans"]) == 1:
                # Most lines are one span, whose words need no matching up.
                pieces += map(_TEXT_AND_EDGES, islice(words, len(texts)))
                if len(pieces) != len(texts) or (texts and pieces[-1][0] != texts[-1]):
                    return False
                continue
            for text in texts:
                if rest:
                    left = span["bbox"][0]
                else:
                    left, _, right, _, rest = next(words, (0, 0, 0, 0, ""))[:5]
                if text == rest:
                    pieces.append((text, left, right))
                    rest = ""
                elif rest.startswith(text):
                    # The word goes on in another font or size.
                    pieces.append((text, left, span["bbox"][2]))
                    rest = rest[len(text) :]
                else:
                    return False
    return True


def _place_by_characters(spans: list[Json]) -> None:
    glyphs.attach_accents(spans)
    for span in spans:
        chars = span["chars"]
        span["text"] = "".join([char["c"] for char in chars])
        span["pieces"] = [
            (word[0], chars[word.start()]["bbox"][0], _right_edge(*chars[word.end() - 1 : word.end() + 1]))
            for word in _WORD.finditer(span["text"])
        ]


def _right_edge(last: Json, space: Json | None = None) -> float:
    """A ligature's last letter may be given the box of the space after it."""
    edge: float = last["bbox"][0 if space and space["bbox"][0] == last["bbox"][0] else 2]
    return edge


def _shape(block: Json, page: Page) -> Shape | None:
    x0, y0, x1, y1 = block["bbox"]
    if x1 < 0 or y1 < 0 or x0 > page.width or y0 > page.height:
        return None
    colour = block.get("color", 0) & 0xFFFFFF
    if block["type"] == _VECTOR and (not block["alpha"] or colour == 0xFFFFFF):
        return None
    if min(x1 - x0, y1 - y0) <= RULE_THICKNESS:
        return Shape(x0, y0, x1, y1, "rule", colour) if max(x1 - x0, y1 - y0) > RULE_THICKNESS else None
    if block["type"] == _IMAGE:
        return Shape(x0, y0, x1, y1, "image")
    if block["isrect"]:
        return Shape(x0, y0, x1, y1, "box" if block["stroked"] else "fill", colour)
    return Shape(x0, y0, x1, y1, "curve" if block["stroked"] else "blob", colour)


def _visible(span: Json, grounds: list[Shape]) -> bool:
    if span["font"] in glyphs.TEX_DRAWING_FONTS:
        return False
    if (
        span["size"] >= MIN_SIZE
        and span["alpha"] == 255
        and span["char_flags"] & _PAINTED
        and lightness(span["color"]) <= 0.55
    ):
        return True
    x0, y0, x1, y1 = span["bbox"]
    if span["size"] < MIN_SIZE:
        # Bitmap fonts report a size in their own units.
        span["size"] = y1 - y0
    if span["size"] < MIN_SIZE or not span["alpha"] or not span["char_flags"] & _PAINTED:
        return False
    light = 1 - (1 - lightness(span["color"])) * span["alpha"] / 255
    if light <= 0.55:
        return True
    if span["size"] > 26:
        return False  # a watermark
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    return light < 0.97 or any(True for x0, y0, x1, y1, _, _ in grounds if y0 <= y <= y1 and x0 <= x <= x1)


@lru_cache(maxsize=512)
def _style(font: str, bold: int, colour: int) -> Style:
    return Style(font, bool(bold or _BOLD_NAME.search(font)), colour & 0xFFFFFF)


def _is_in_a_word(spans: list[Json], at: int) -> bool:
    before, after = ("".join(span["text"] for span in part) for part in (spans[:at], spans[at + 1 :]))
    return bool(re.search(r"[^\W\d]{2}\0|\0[^\W\d]{2}", before + spans[at]["text"].translate(_MARKED) + after))


def _fragments(spans: list[Json], repairs: dict[str, dict[int, str]]) -> list[Line]:
    """A line's words, cut where a wide gap or another baseline begins."""
    groups: list[list[Word]] = []
    words: list[Word] = []
    spaced, needs_joining = True, False
    for at, span in enumerate(spans):
        text, font, size, base = span["text"], span["font"], span["size"], span["origin"][1]
        style = _style(font, span["flags"] & 16 | span["char_flags"] & 40, span["color"])
        table = repairs.get(font) or (glyphs.SYMBOL_FONT if "Symbol" in font else None)
        is_guess = bool(repairs.get(font))
        if text.strip() in ("Ö", "ö") and _NAMELESS_FONT.fullmatch(font) and not _is_in_a_word(spans, at):
            table, is_guess = glyphs.TEX_SYMBOLS, True
        glued = not spaced and not text[:1].isspace()
        if (
            words
            and span["pieces"]
            and abs(base - words[-1].base) > 0.3 * size
            and abs(size - words[-1].size) < 0.1 * size
        ):
            words = []
        for piece, x0, x1 in span["pieces"]:
            word = Word(piece, x0, x1, base, size, style, glued)
            if table and (repaired := piece.translate(table).strip()) != piece:
                if not repaired:
                    continue
                word.text, word.doubt = repaired, "garbled" if is_guess else None
            gap = (x0 - words[-1].x1) / size if words else inf
            if not -1.0 <= gap <= FRAGMENT_GAP:
                word.glued, words, glued = False, [word], False
                groups.append(words)
                continue
            if glued or gap <= APART:
                word.glued &= not (gap > 1.25 * APART and words[-1].text[-1] > _LAST_SPACED)
                needs_joining, glued = True, False
            words.append(word)
        spaced = text[-1].isspace() if text else spaced
    return [Line(whole_words(group) if needs_joining else group) for group in groups]
