"""Signs and letters of formulas that the text layer misplaces or misnames."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from estdata.documents.model import Line, Page

DOUBT = "formula"
ROOT = "√"
TALL_SIGNS_FONT = re.compile(r"CMEX|MathExtension|[tp]xex")
"""TeX's fonts of tall brackets and operators, which hang from their baselines and often name no characters."""
_NEGATION = re.compile(r"\u0338 ?([=∈⊂⊆≡≤≥<>∣])|/(∈)")
_ARROW = re.compile("[−-]*→")
_MATHS_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
_DOUBLED = re.compile(f"({_MATHS_LETTER.pattern})\\1")
_OTHER_SCRIPTS = re.compile("[\u0700-\u1cff]")


def mend_signs(pages: Sequence[Page]) -> None:
    texts = ["\n".join([fragment.text for fragment in page.fragments]) for page in pages]
    _undouble_letters(pages, "".join(texts))
    for page, text in zip(pages, texts, strict=True):
        tall = set(filter(TALL_SIGNS_FONT.search, {fragment.words[0].style.font for fragment in page.fragments}))
        for fragment in list(page.fragments) if tall or ROOT in text or "→" in text else ():
            if fragment.words[0].style.font in tall or fragment.text == ROOT or _ARROW.fullmatch(fragment.text):
                _lower(fragment, page)
        if "\u0338" in text or "/∈" in text:
            page.fragments = [_negated(f) if _NEGATION.search(f.text) else f for f in page.fragments]
        for word in (word for f in page.fragments for word in f.words) if _OTHER_SCRIPTS.search(text) else ():
            # Word gives some of a formula's signs the codes of Indic and Ethiopic letters.
            if "Math" in word.style.font and _OTHER_SCRIPTS.search(word.text):
                word.doubt = "garbled"


def _undouble_letters(pages: Sequence[Page], text: str) -> None:
    """Word names each letter of a formula twice, `𝑓𝑓(𝑥𝑥)`, and may name one as the letter before: `𝑏𝑏𝑏𝑏` for bx."""
    doubled = len(_DOUBLED.findall(text))
    if 2 * doubled <= max(2, 0.6 * len(_MATHS_LETTER.findall(text) if doubled else "")):
        return
    unsure = set(_DOUBLED.findall(_DOUBLED.sub(r"\1", text)))
    for fragment in (f for page in pages for f in page.fragments if _MATHS_LETTER.search(f.text)):
        for word in fragment.words:
            word.text = _DOUBLED.sub(r"\1", word.text)
            word.doubt = word.doubt if unsure.isdisjoint(word.text) else "garbled"
        fragment.forget_text()


def _lower(fragment: Line, page: Page) -> None:
    """Bring a sign down to the line that it hangs into, or an arrow to the letters under it."""
    sign = fragment.words[0]
    lower = (word for f in page.fragments if abs(f.base - sign.base) < 3 * sign.size for word in f.words)
    lower = (word for word in lower if word.size > 0.9 * sign.size and 0.4 < (word.base - sign.base) / word.size < 2.2)
    if _ARROW.fullmatch(fragment.text):
        homes = [word for word in lower if abs(word.x0 - sign.x0) < 1.5 and word.base - sign.base < 0.85 * word.size]
    else:
        homes = [word for word in lower if max(word.x0 - sign.x1, sign.x0 - word.x1) < 1.5 * sign.size]
    if homes or TALL_SIGNS_FONT.search(sign.style.font):
        base = min((word.base for word in homes), key=lambda y: abs(y - sign.base - 0.8 * sign.size), default=sign.base)
        moved = [replace(word, base=base, doubt=DOUBT) if word.base == sign.base else word for word in fragment.words]
        page.fragments[page.fragments.index(fragment)] = Line(moved)


def _negated(fragment: Line) -> Line:
    """TeX strikes a relation out with a sign that comes before it."""
    words = [replace(word) for word in fragment.words]
    for word, following in pairwise(words):
        if word.text.endswith("\u0338") and _NEGATION.match("\u0338" + following.text):
            word.text, following.text = word.text[:-1], "\u0338" + following.text
    for word in words:
        word.text = _NEGATION.sub(lambda sign: unicodedata.normalize("NFC", f"{sign[1] or sign[2]}\u0338"), word.text)
    return Line([word for word in words if word.text])
