"""Repairs of single characters in a PDF's text layer."""

import re
import unicodedata
from itertools import pairwise
from typing import Any

import pymupdf

_COMBINING = "\u0308\u0301\u0300\u030c\u0303\u0302\u0327\u030a\u0304\u0306\u0307\u030b\u0328\u0303\u0302"
_COMMA_BELOW = "\u0326"
_ACCENTS = dict(zip("¨´`ˇ˜ˆ¸˚¯˘˙˝˛~^", _COMBINING, strict=True)) | {_COMMA_BELOW: _COMMA_BELOW}
HAS_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")

_PLAIN = "0123456789+-−–=()"
SUPERSCRIPTS = str.maketrans(
    _PLAIN + "abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
)
SUBSCRIPTS = str.maketrans(_PLAIN + "aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")
RAISED, LOWERED = ("".join(map(chr, table.values())) for table in (SUPERSCRIPTS, SUBSCRIPTS))
_SCRIPTS = frozenset(RAISED + LOWERED)

# Word processors leave the Symbol font's own codes in the private-use area.
SYMBOL_FONT = {
    0xF000 + code: char
    for code, char in [
        *((ord(char), char) for char in " !%()+,./0123456789:;<=>?[]{|}"),
        *zip(b"abgdezhqiklmnxprstufcyw", "αβγδεζηθικλμνξπρστυφχψω", strict=True),
        *zip(b"GDQLPSFYW-", "ΓΔΘΛΠΣΦΨΩ−", strict=True),
        *zip(b"\xa3\xa5\xab\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd7\xde", "≤∞↔←→°±≥×•÷≠≈⋅⇒", strict=True),
    ]
}
# TeX's bitmap symbol font has no Unicode map, and these signs where Latin-1 has letters.
TEX_SYMBOLS = {ord("Ö"): "×", ord("ö"): "÷"}
# LaTeX draws discs and slanted lines with these, under the codes of letters.
TEX_DRAWING_FONTS = frozenset(["LCIRCLE10", "LCIRCLEW10", "LINE10", "LINEW10"])
_HEX = r"<([0-9a-fA-F]+)>\s*"


def scripted(text: str, raised: bool) -> str:
    """Unicode's small letters where it has them all, else `^(...)` or `_(...)`."""
    table = SUPERSCRIPTS if raised else SUBSCRIPTS
    if raised and text[0] in "◦∘":
        return "°" + text[1:]
    if not any(char.isalnum() or ord(char) in table for char in text) or text in "ºª" or _SCRIPTS.issuperset(text):
        return text
    core = text.rstrip(".,;:")
    if all(ord(char) in table for char in core):
        return core.translate(table) + text[len(core) :]
    return ("^" if raised else "_") + (core if len(core) == 1 else f"({core})") + text[len(core) :]


def commas_below(spans: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """TeX makes ș and ț with a small comma of its own, set back under the letter."""
    return [
        span
        for before, span in pairwise(spans)
        if span["size"] < 0.75 * before["size"] and 0 < before["bbox"][2] - span["bbox"][0] < 0.6 * before["size"]
        if span.get("text", "".join(char["c"] for char in span.get("chars", ()))).strip() == ","
    ]


def attach_accents(spans: list[dict[str, Any]]) -> None:
    """Join each accent that is drawn as its own character to the letter under it."""
    for span in commas_below(spans):
        span["chars"] = [char | {"c": _COMMA_BELOW} for char in span["chars"] if char["c"] == ","]
    for span in spans:
        for accent in [char for char in span["chars"] if char["c"] in _ACCENTS]:
            x, y = (accent["bbox"][0] + accent["bbox"][2]) / 2, accent["origin"][1]
            near = (s for s in spans if abs(s["origin"][1] - y) < 0.6 * s["size"] and s["bbox"][0] <= x <= s["bbox"][2])
            for letter in (char for other in near for char in other["chars"] if char["bbox"][0] < x < char["bbox"][2]):
                joined = unicodedata.normalize("NFC", letter["c"].replace("ı", "i") + _ACCENTS[accent["c"]])
                if len(joined) == 1 and joined.isalpha():
                    letter["c"] = joined
                    span["chars"].remove(accent)
                    break


def misnamed_symbols(page: pymupdf.Page, font: str) -> dict[int, str]:
    """Signs that the font's Unicode map and its glyph names disagree about (a minus mapped to →), by glyph name."""
    document, repairs = page.parent, {}
    for xref in [entry[0] for entry in page.get_fonts() if entry[3].endswith(font)]:
        differences = document.xref_get_key(xref, "Encoding/Differences")[1]
        if "/" not in differences or not (mapped := unicode_map(document, xref)):
            continue
        code = 0
        for number, name in re.findall(r"(\d+)|/([^\s/\]]+)", differences):
            if number:
                code = int(number)
                continue
            named, claimed = pymupdf.mupdf.fz_unicode_from_glyph_name_strict(name), mapped.get(code, 0)
            if named and claimed and named != claimed and unicodedata.category(chr(named)) == "Sm":
                repairs[claimed] = chr(named)
            code += 1
    return repairs


def unicode_map(document: pymupdf.Document, font_xref: int) -> dict[int, int]:
    """Empty if the font has none, or one that is damaged."""
    try:
        target = document.xref_get_key(font_xref, "ToUnicode")[1].split()[0]
        cmap = (document.xref_stream(int(target)) or b"").decode("latin-1")
    except (ValueError, IndexError, RuntimeError, pymupdf.mupdf.FzErrorBase):
        return {}
    mapped: dict[int, int] = {}
    for section in re.findall(r"beginbfchar(.*?)endbfchar", cmap, re.DOTALL):
        mapped |= {int(code, 16): int(char, 16) for code, char in re.findall(_HEX * 2, section)}
    for section in re.findall(r"beginbfrange([^\[]*?)endbfrange", cmap, re.DOTALL):
        for first, last, char in ([int(part, 16) for part in parts] for parts in re.findall(_HEX * 3, section)):
            mapped |= {code: char + code - first for code in range(first, min(last, 255) + 1)}
    return mapped
