"""The labels of list entries: `A)`, `(b)`, `3.`, a tick box."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

EMPTY_BOXES = "☐□❑❒❏▢◻⬜○◯⚪❍⃝▯"
TICKED_BOXES = "☒☑⊠✅◉⊗■●✓✔"
CROSSED_BOX = "☒"
TICKS = "×✗✘✓✔√"
BULLETS = "•▪◦–-·o"
POINTERS = "▶►▸➤➢→⇒☞"
# Wingdings' ticked boxes and ticks; every other private-use character is taken for an empty box.
_TICKED_PRIVATE = "\uf0fd\uf0fe\uf078\uf0fc\uf052\uf053\uf054"
_RING = "\u20dd"  # TeX prints it over a letter
_KANA = "アイウエオカキク"
_LOOKALIKES = str.maketrans("АВСЕНКМΑΒΕΖΗасе" + _KANA + "აბგდევ".upper(), "ABCEHKMABEZHace" + "ABCDEFGH" + "ABCDEF")
_LABEL = re.compile(r"([(\[]?)([^\W\d_]|\d{1,3})(\.\)|\)\.|\.-|[).\]:\-–/>]?)")
LONGEST_LABEL = len("(100).")
_WRAPPERS = {"()", "[]", ")", ".", ".)", ".-", ":", "-", "–", "", "]", ").", "().", "(.)", "/", ">"}


class Label(NamedTuple):
    """`name` is the letter in upper case, the number, or `x` for a ticked box. `wrapper` is its punctuation."""

    kind: Literal["upper", "lower", "digit", "tick"]
    name: str
    wrapper: str


def fold_letters(text: str) -> str:
    """Upper case, with Cyrillic and Greek letters that look Latin made Latin, since papers and keys mix them.

    The kana and Georgian letters that label lists become the Latin letters in their places.
    """
    return text.upper().translate(_LOOKALIKES)


@lru_cache(maxsize=8192)
def label_of(word: str) -> Label | None:
    if len(word) == 1 and (word in EMPTY_BOXES + TICKED_BOXES or "\ue000" <= word <= "\uf8ff"):
        return Label("tick", "x" if word in TICKED_BOXES + _TICKED_PRIVATE else "", "")
    if word.lower() in ("[]", "()", "[x]", "(x)"):
        return Label("tick", word.lower().strip("[]()"), "")
    if len(word) == 1 and "①" <= word <= "ⓩ":
        word = f"({unicodedata.normalize('NFKC', word).strip('().')})"
    elif _RING in word and len(word) < 4:
        word = f"({word.strip(_RING)})"
    elif len(word) == 3 and word[::2] in ("‹›", "<>", "{}"):
        word = f"({word[1]})"
    match = _LABEL.fullmatch(word)
    if not match or (wrapper := match[1] + match[3]) not in _WRAPPERS:
        return None
    if match[2].isdecimal():
        return Label("digit", str(int(match[2])), wrapper)
    if not match[2].isalpha() or (match[2].lower() == match[2].upper() and match[2] not in _KANA):
        return None  # a character without case is a whole word
    return Label("lower" if match[2].islower() else "upper", fold_letters(match[2]), wrapper)
