"""Formulas written out on one line: roots, fractions and bars. What one line cannot show is put in doubt."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter

from estdata.documents.glyphs import LOWERED, RAISED, SUPERSCRIPTS
from estdata.documents.labels import BULLETS, label_of
from estdata.documents.maths_signs import DOUBT, ROOT, TALL_SIGNS_FONT
from estdata.documents.model import Line, Page, Shape, Word
from estdata.documents.rows import rows_of

_X0 = attrgetter("x0")
_RAISED_END = re.compile(f"[{RAISED}]+$")
_LOWERED_START = re.compile(f"[{LOWERED}]+")
_MAY_BE_STOREYS = re.compile("[¯\u0300-\u036f\u1d62-\u1d6a‾-∳ⱼ]")
_TWO_STOREYS = re.compile(
    "[∑∏∫-∳\u20d0-\u20dc¯‾]| [\u0300-\u036f]"
    # A letter may have both scripts, after it or as a nuclide before it.
    rf"|[\d(] ?(?:[{RAISED}]++[{LOWERED}]++|[{LOWERED}]++[{RAISED}]++)(?![A-Z])"
)
_SIMPLE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]|\([^()]*\)")


def has_two_storeys(text: str) -> bool:
    """Whether it shows signs of what was printed one over the other: limits, vectors, binomials, systems."""
    return bool(_MAY_BE_STOREYS.search(text) and _TWO_STOREYS.search(text)) or text.count("{") > text.count("}")


def read_bar(page: Page, bar: Shape, near: list[Line]) -> bool:
    """Write out the root, fraction or overline that this rule is the bar of. `near` are the fragments at its height."""
    y = (bar.y0 + bar.y1) / 2
    crossing = [f for f in near if f.x0 < bar.x1 and f.x1 > bar.x0 - 1.5 * f.size]
    under = [word for word in _words_along(bar, crossing) if word.base > y]
    if not under:
        return False
    return (
        _read_root(page, bar, crossing, under)
        or _read_fraction(page, bar, near)
        or _read_small_fraction(page, bar, near)
        or _read_overline(bar, crossing)
    )


def _words_along(bar: Shape, fragments: list[Line]) -> list[Word]:
    return [word for fragment in fragments for word in fragment.words if word.x0 < bar.x1 - 1 and word.x1 > bar.x0 + 1]


def _read_root(page: Page, bar: Shape, crossing: list[Line], under: list[Word]) -> bool:
    words = [word for fragment in crossing for word in fragment.words]
    signs = [word for word in words if word.x0 < bar.x0 and _ends_in_root(word, bar.x0)]
    if not signs or _is_under_a_root(bar, page, signs[0].size):
        return False
    sign = min(signs, key=lambda word: abs(word.base - word.size / 2 - bar.y0))
    lead, _, tail = sign.text.rpartition(ROOT) if ROOT in sign.text else (sign.text[:-1], "", "")
    inside = [word for word in under if word is not sign and word.base - bar.y0 < 1.4 * word.size]
    inside += [word for word in under if word.doubt and word not in inside and word is not sign]
    own = [sign.split(len(lead) + 1)[1]] if tail else []
    if not inside and not own:
        return False
    *covered, last = sorted(own + inside, key=_X0)
    last, rest = _cut_at(last, bar.x1)
    radicand = _in_a_row([*covered, last])
    outside = (word for word in words if word not in inside)
    index = [w for w in outside if w.size < 0.7 * sign.size and sign.x0 - 2 < w.x0 < bar.x0 - 1 and w.base > bar.y0]
    lead = "".join([word.text.translate(SUPERSCRIPTS) for word in index]) + _raised(lead)
    goes_on = bool(rest and rest.text[0].isalnum())
    radicand = radicand if _SIMPLE.fullmatch(radicand) and not goes_on else f"({radicand})"
    main = max([*covered, last], key=lambda word: word.size)
    doubt = next((word.doubt for word in inside if word.doubt), DOUBT if goes_on else None)
    text = f"{lead}{ROOT}{radicand}{rest.text if rest else ''}"
    root = Word(text, sign.x0, (rest or last).x1, main.base, main.size, main.style, doubt=doubt)
    _replace_words(page, crossing, {sign, *inside, *index}, root)
    return True


def _is_under_a_root(bar: Shape, page: Page, size: float) -> bool:
    """A fraction's bar begins at the root's sign too, but the root's own reaches a little past both its ends."""
    above = page.shapes_between(bar.y0 - 1.6 * size, bar.y0 - 1)
    return any(rule.kind == "rule" and 0.5 < bar.x0 - rule.x0 < 2 and rule.x1 - bar.x1 > 0 for rule in above)


def _ends_in_root(word: Word, x: float) -> bool:
    if ROOT not in word.text:
        return bool(TALL_SIGNS_FONT.search(word.style.font)) and word.text[-1] == "\ufffd" and abs(word.x1 - x) < 1
    end = word.x0 + (word.x1 - word.x0) * (word.text.rindex(ROOT) + 1) / len(word.text)
    return abs(end - x) < (0.15 if word.text[-1] == ROOT else 0.6) * word.size


def _raised(text: str) -> str:
    """A root's index was taken for a subscript, as it stands below the baseline that the sign hangs from."""
    return re.sub("[₀-₉ₙ]+$", lambda index: unicodedata.normalize("NFKC", index[0]).translate(SUPERSCRIPTS), text)


def _cut_at(word: Word, x: float) -> tuple[Word, Word | None]:
    at = round((x - 0.4 - word.x0) / (word.x1 - word.x0) * len(word.text)) if word.x1 > max(x + 1, word.x0) else 0
    return word.split(at) if 0 < at < len(word.text) else (word, None)


def _replace_words(page: Page, fragments: Sequence[Line], gone: Collection[Word], *new: Word) -> None:
    touched = [fragment for fragment in fragments if any(word in gone for word in fragment.words)]
    kept = [[word for word in fragment.words if word not in gone] for fragment in touched]
    x = new[-1].middle
    sides = ([w for w in words if (w.middle < x) == is_left] for words in kept for is_left in (True, False))
    page.fragments = [f for f in page.fragments if f not in touched] + [Line(words) for words in sides if words]
    page.fragments += [Line([word]) for word in new]


def _read_fraction(page: Page, bar: Shape, near: list[Line]) -> bool:
    y = (bar.y0 + bar.y1) / 2
    within = sorted((f for f in near if bar.x0 - 1.5 < f.x0 and f.x1 < bar.x1 + 1.5), key=_X0)
    above, below = [f for f in within if f.base < y], [f for f in within if f.base > y]
    if not above or not below:
        return False
    above, below = _nearest_row(above, y), _nearest_row(below, y)
    widest = max(part[-1].x1 - part[0].x0 for part in (above, below))
    centred = all(abs(part[0].x0 + part[-1].x1 - bar.x0 - bar.x1) < above[0].size for part in (above, below))
    is_underlined_label = bool((label := label_of(above[0].text)) and label.wrapper)
    beside = [f for f in near if f not in within and min(abs(f.x1 - bar.x0), abs(f.x0 - bar.x1)) < 0.7 * f.size]
    is_in_a_line = bool(beside) and all(abs(f.base - above[0].base) < 0.5 for f in beside)
    is_in_a_line |= _is_listed(above[0], near) and _is_listed(below[0], near)
    if not centred or is_underlined_label or is_in_a_line or bar.width >= widest + above[0].size:
        return False
    upper, lower = ([word for fragment in part for word in fragment.words] for part in (above, below))
    fraction = _fraction(bar, upper, lower, max(fragment.size for fragment in above + below))
    _replace_words(page, above + below, upper + lower, fraction)
    return True


def _nearest_row(fragments: list[Line], y: float) -> list[Line]:
    """In a tight list, the next fraction's numerator is near too, and may even overlap this one's denominator."""
    main = min(fragments, key=lambda fragment: (-round(fragment.size), abs(fragment.base - y)))
    beside = (f for f in fragments if f is main or f.x0 > main.x1 - 1 or f.x1 < main.x0 + 1 or f.size < 0.9 * main.size)
    return [fragment for fragment in beside if abs(fragment.base - main.base) < 0.45 * main.size]


def _read_small_fraction(page: Page, bar: Shape, near: list[Line]) -> bool:
    """In a line of text, a fraction's small parts have gone with the words before and after it."""
    words = [word for fragment in near for word in fragment.words]
    size = max((word.size for word in words if 0.1 < (word.base - bar.y0) / word.size < 0.45), default=0)
    above: list[Word] = []
    below: list[Word] = []
    kept: list[Word] = []
    level = [word for word in _words_along(bar, near) if abs(word.base - bar.y0) < 0.9 * size]
    for word in level:
        raised, lowered = _RAISED_END.search(word.text), _LOWERED_START.match(word.text)
        if word.size < 0.9 * size and bar.x0 - 1.5 < word.x0 and word.x1 < bar.x1 + 1.5:
            (above if word.base < bar.y0 else below).append(word)
        elif raised and word.x0 < bar.x0 < word.x1 < bar.x1 + 1.5:
            above.append(replace(word, text=unicodedata.normalize("NFKC", raised[0]), x0=bar.x0, size=0.7 * size))
            kept.append(replace(word, text=word.text[: raised.start()], x1=bar.x0))
        elif lowered and bar.x0 - 1.5 < word.x0 < bar.x1 < word.x1:
            below.append(replace(word, text=unicodedata.normalize("NFKC", lowered[0]), x1=bar.x1, size=0.7 * size))
            kept.append(replace(word, text=word.text[lowered.end() :], x0=bar.x1))
        elif -0.2 < (word.base - bar.y0) / word.size < 0.45:
            return False
    if not size or not above or not below:
        return False
    _replace_words(page, near, level, *(word for word in kept if word.text), _fraction(bar, above, below, size))
    return True


def _fraction(bar: Shape, above: list[Word], below: list[Word], size: float) -> Word:
    text = "/".join(part if part.isalnum() else f"({part})" for part in map(_in_a_row, (above, below)))
    return Word(text, bar.x0, bar.x1, bar.y0 + 0.3 * size, size, above[0].style, doubt=DOUBT)


def _in_a_row(words: Sequence[Word]) -> str:
    return " ".join(row.text for row in rows_of(Line([word]) for word in words))


def _is_listed(text: Line, near: list[Line]) -> bool:
    """An entry's label is level with its text, where what leads to a fraction is level with the bar."""
    before = (f.text for f in near if abs(f.base - text.base) < 0.5 and 0 < text.x0 - f.x1 < 2 * f.size)
    return any(own in BULLETS or ((label := label_of(own)) and label.wrapper) for own in before)


def _read_overline(bar: Shape, crossing: list[Line]) -> bool:
    """A bar over a segment's letters or a repeating decimal ends with them, and underlines nothing."""
    words = _words_along(bar, crossing)
    under = sorted((word for word in words if 0.5 < (word.base - bar.y0) / word.size < 0.95), key=_X0)
    if not under or any(-0.45 < (word.base - bar.y0) / word.size < 0.15 for word in words):
        return False
    slack = 0.15 * under[0].size
    if bar.width > 4 * under[0].size or under[0].x0 > bar.x0 + slack or under[-1].x1 < bar.x1 - slack:
        return False
    if any(re.search("[a-z]{3}", word.text) for word in under):
        return False
    for word in under:
        step = (word.x1 - word.x0) / len(word.text)
        covered = (bar.x0 < word.x0 + (at + 0.5) * step < bar.x1 for at in range(len(word.text)))
        word.text = "".join(char + "\u0305" * is_covered for char, is_covered in zip(word.text, covered, strict=True))
        word.doubt = DOUBT
    for fragment in crossing:
        fragment.forget_text()
    return True
