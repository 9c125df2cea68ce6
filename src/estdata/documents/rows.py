"""Fragments on one baseline become a line, whatever order the file drew them in."""

from bisect import bisect, insort
from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter

from estdata.documents.glyphs import scripted
from estdata.documents.labels import CROSSED_BOX, EMPTY_BOXES, POINTERS, TICKED_BOXES, TICKS, label_of
from estdata.documents.model import DRAWN, NOWHERE, Column, Line, Word

_X0 = attrgetter("x0")
_SIGNS = frozenset(EMPTY_BOXES + TICKED_BOXES + POINTERS)
_TICKS = frozenset(TICKS)
TOUCHING, APART = 0.05, 0.16


def rows_of(fragments: Iterable[Line], column: Column = NOWHERE) -> list[Line]:
    """Top to bottom. The widest fragments set the baselines, so that small ones cannot chain two lines together."""
    bases: list[float] = []
    rows: dict[float, list[Line]] = {}
    for fragment in sorted(fragments, key=lambda fragment: fragment.x0 - fragment.x1):
        at = bisect(bases, fragment.base)
        is_upper = at == len(bases) or (at and fragment.base - bases[at - 1] <= bases[at] - fragment.base)
        nearest = bases[at - bool(is_upper)] if bases else None
        if nearest is not None and _same_row(rows[nearest][0], fragment):
            rows[nearest].append(fragment)
        else:
            insort(bases, fragment.base)
            rows[fragment.base] = [fragment]
    return [_row(rows[base], column) for base in bases]


def _row(fragments: list[Line], column: Column) -> Line:
    if len(fragments) == 1:
        return fragments[0].moved_to(column)
    return Line(whole_words(sorted((word for fragment in fragments for word in fragment.words), key=_X0)), column)


def _same_row(anchor: Line, fragment: Line) -> bool:
    if anchor.size == fragment.size:
        return abs(anchor.base - fragment.base) <= 0.42 * anchor.size
    small, large = sorted((anchor.size, fragment.size))
    return abs(anchor.base - fragment.base) <= (0.55 if small < 0.85 * large else 0.42) * min(large, 1.6 * small)


def whole_words(pieces: list[Word]) -> list[Word]:
    """Drop overprinted copies, and join pieces that touch: other fonts, sub- and superscripts, broken ligatures."""
    words = [pieces[0]]
    last_piece = pieces[0]
    for piece in pieces[1:]:
        word = words[-1]
        gap = (piece.x0 - word.x1) / word.size
        if (gap > APART and not piece.glued) or piece.confidence is not None:
            words.append(piece)
        elif piece.text == last_piece.text and piece.x0 - last_piece.x0 < 0.15 * word.size:
            words[-1] = _joined(word, "", word.x1)
            words[-1].style = word.style._replace(bold=True)
        elif word.text in EMPTY_BOXES and piece.text[0] in TICKS and piece.x0 < word.middle:
            # A tick printed over an empty box.
            words[-1] = replace(word, text=CROSSED_BOX)
            words += [replace(piece, text=piece.text[1:], x0=word.x1 + APART * word.size)] * (len(piece.text) > 1)
        elif piece.text in _TICKS and piece.x0 < word.x1 - 2 and (label := label_of(word.text)) and label.wrapper:
            # A tick printed over an option's letter.
            tick = Word(piece.text, word.x0, word.x0, word.base, word.size, piece.style)
            words[-1:] = tick, replace(word, glued=True)
        elif DRAWN in (piece.style.font, word.style.font) or word.text in _SIGNS:
            words.append(piece)
        elif piece.doubt and "/" in piece.text and (word.text[-1] + piece.text[0]).isdecimal():
            words.append(piece)  # a mixed number
        elif (
            gap < -0.15 and piece.x1 < word.x1 + 0.1 * word.size and piece.text in word.text and piece.base == word.base
        ):
            continue
        elif piece.size < 0.88 * word.size and abs(piece.base - word.base) > 0.07 * word.size:
            is_nested = piece.size < 0.88 * last_piece.size < 0.77 * word.size and piece.base != last_piece.base
            doubt = "formula" if is_nested else piece.doubt
            words[-1] = _joined(word, scripted(piece.text, piece.base < word.base), piece.x1, doubt)
        elif word.size < 0.88 * piece.size and abs(piece.base - word.base) > 0.07 * piece.size:
            text = scripted(word.text, word.base < piece.base) + piece.text
            words[-1] = Word(text, word.x0, piece.x1, piece.base, piece.size, piece.style, doubt=piece.doubt)
        elif gap < -0.3 and abs(piece.base - word.base) > 0.6 * word.size and len(word.text + piece.text) < 6:
            # One over the other: a nuclide's two numbers, which its letter will clear of the doubt, or a formula.
            upper, lower = sorted((word, piece), key=attrgetter("base"))
            text = scripted(upper.text, raised=True) + scripted(lower.text, raised=False)
            words[-1] = replace(upper, text=text, x0=word.x0, x1=max(word.x1, piece.x1), doubt="formula")
        elif piece.glued or -0.5 < gap < TOUCHING:
            words[-1] = _joined(word, piece.text, piece.x1, piece.doubt)
        else:
            words.append(piece)
        last_piece = piece
    return words


def _joined(word: Word, text: str, x1: float, doubt: str | None = None) -> Word:
    # A new word, because the fragments are put into rows more than once.
    return Word(
        word.text + text, word.x0, max(word.x1, x1), word.base, word.size, word.style, doubt=word.doubt or doubt
    )
