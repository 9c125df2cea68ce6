"""A font's own raised and lowered glyphs, which the text layer names as plain ones: 10² would be read as 102."""

from collections import Counter
from typing import Any

import pymupdf

from estdata.documents.glyphs import SUBSCRIPTS, SUPERSCRIPTS, unicode_map

_FLAGS = pymupdf.TEXT_ACCURATE_BBOXES | pymupdf.TEXT_MEDIABOX_CLIP


def has_script_glyphs(document: pymupdf.Document) -> bool:
    """Whether a font names two glyphs as one digit. A few pages show the body's fonts, and all would cost too much."""
    pages = {len(document) // 3, len(document) // 2}
    for xref in {font[0] for number in pages for font in document.get_page_fonts(number)}:
        digits = Counter(code for code in unicode_map(document, xref).values() if 48 <= code < 58)
        if digits.total() > len(digits):
            return True
    return False


def name_script_glyphs(source: pymupdf.Page, matrix: pymupdf.Matrix | None, spans: list[dict[str, Any]]) -> None:
    """Give the characters their raised or lowered forms, by where their outlines lie."""
    clip = None if matrix is None else source.rect * source.derotation_matrix * matrix
    blocks = source.get_textpage(clip, _FLAGS, matrix).extractRAWDICT()["blocks"]
    outlined = (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])
    forms = {(char["origin"], char["c"]): _form(char, span["size"]) for span in outlined for char in span["chars"]}
    for char in (char for span in spans for char in span["chars"]):
        char["c"] = forms.get((char["origin"], char["c"]), char["c"])


def _form(char: dict[str, Any], size: float) -> str:
    text: str = char["c"]
    top, bottom = ((char["origin"][1] - y) / (size or 1) for y in char["bbox"][1::2])
    if bottom > 0.2 and top + bottom > 0.9:
        return text.translate(SUPERSCRIPTS)
    # Old-style figures hang below the line too, but are taller.
    return text.translate(SUBSCRIPTS) if text.isdecimal() and bottom < -0.05 and top - bottom < 0.52 else text
