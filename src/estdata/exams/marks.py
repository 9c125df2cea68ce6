"""Answers that the paper itself shows, by a highlight, a colour, bold type, an underline, a ring or a tick."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache

from estdata.documents.labels import fold_letters
from estdata.documents.model import Page, Shape, Style, Word, lightness
from estdata.exams.draft import Draft, Option

Look = set[Hashable]
_OTHER_ALPHABETS = fold_letters("АБВГДЕ"), fold_letters("ΑΒΓΔΕ")
_NOTE = re.compile(r" (?:←|⇐|<[-=]+) ?[^\W\d]{4,}!?$")
"""Such as `← correct`."""


def look_of(words: Sequence[Word], page: Page) -> Look:
    """What most of these words' letters have that plain text has not."""
    weights: Counter[Hashable] = Counter()
    y, reach, left, right = words[0].base, words[0].size, words[0].x0, words[-1].x1
    shapes = [
        s for s in page.shapes_between(y - 1.2 * reach, y + reach) if s.x1 > left and s.x0 < right and s.kind != "image"
    ]
    if not shapes and words[0].style == words[-1].style:
        return set(_type_look(words[0].style))
    for word in words:
        seen = set(_type_look(word.style))
        for shape in shapes:
            if shape.kind == "rule":
                # TeX draws it under the descenders, and just as long as the text.
                depth = 0.5 if abs(shape.x0 - left) < 1 > abs(shape.x1 - right) else 0.28
                if shape.x0 < word.middle < shape.x1 and 0 <= shape.y0 - word.base + 0.5 < depth * word.size:
                    seen.add("underline")
                elif _frames(shape, shapes, word):
                    seen.add("ring")
            elif shape.holds(word.middle, word.base - 0.3 * word.size) and not _rings_another_row(shape, word):
                seen.add(("fill", shape.colour) if shape.kind in ("fill", "blob") else "ring")
        weights.update(dict.fromkeys(seen, len(word.text)))
    total = sum(len(word.text) for word in words)
    return {feature for feature, weight in weights.items() if 2 * weight > total}


def _rings_another_row(shape: Shape, word: Word) -> bool:
    """The bounds of a stroked ring or tick allow for sharp corners, and so reach the rows above and below it."""
    is_a_mark = shape.kind == "curve" and 0.7 < shape.width / shape.height < 1.4
    return is_a_mark and abs((shape.y0 + shape.y1) / 2 - word.base + 0.35 * word.size) > 0.7 * word.size


def _frames(foot: Shape, shapes: Sequence[Shape], word: Word) -> bool:
    """Whether the rule is the foot of a small frame that is drawn side by side."""
    if foot.y0 < word.base or not foot.x0 < word.x0 < word.x1 < foot.x1 < foot.x0 + 3 * word.size:
        return False
    return any(s.y1 < word.base - 0.5 * word.size and (s.x0, s.x1) == (foot.x0, foot.x1) for s in shapes)


@lru_cache(maxsize=256)
def _type_look(style: Style) -> frozenset[Hashable]:
    is_coloured = lightness(style.colour) > 0.2 or len({style.colour >> shift & 192 for shift in (0, 8, 16)}) > 1
    return frozenset([*["bold"] * style.bold, *[("colour", style.colour)] * is_coloured])


def styled_letters(words: Sequence[Word], page: Page) -> list[str] | None:
    """Where a key prints every letter, those that stand out. None if these words are not A, B, C in order."""
    letters = [fold_letters(word.text.strip("()[].,;")) for word in words]
    alphabet = next((own for own in _OTHER_ALPHABETS if letters[:3] == list(own[:3])), "ABCDEFGH")
    odd = [(name, letter) for name, letter in zip(alphabet, letters, strict=False) if name != letter]
    if len(words) > 3 and len(odd) == 1 and odd[0][1] == "X":
        return [odd[0][0]]  # crossed out
    if len(words) < 2 or letters != list(alphabet[: len(words)]):
        return None
    looks = [look_of([word], page) for word in words]
    # Grey type recedes; every other look stands out.
    grey = [len(set(word.style.colour.to_bytes(3))) == 1 and lightness(word.style.colour) > 0.2 for word in words]
    weights = [-1 if pale and len(look) == 1 else len(look) for look, pale in zip(looks, grey, strict=True)]
    chosen = (
        [weight > min(weights) for weight in weights]
        if len(set(weights)) > 1
        else [looks.count(look) == 1 and len(words) > 2 for look in looks]
    )
    if any(chosen):
        return [letter for letter, marked in zip(letters, chosen, strict=True) if marked]
    return None if words[0].text.endswith(",") or len(words) < 3 else []


def _option_look(option: Option, draft: Draft) -> Look:
    look: Look = {"tick"} if option.ticked else set()
    if option.lines:
        look |= look_of(option.lines[0].words, option.lines[0].page)
    if option.marker:
        page = draft.lines[0].page
        if page is not draft.lines[-1].page:
            page = next((line.page for line in draft.lines if option.marker in line.words), draft.lines[-1].page)
        look |= {("marker", feature) for feature in look_of([option.marker], page)}
    if option.text.startswith("*") != option.text.endswith("*") and len(option.text) > 1:
        look.add("star")
    if note := _NOTE.search(option.text):
        look.add(f"note{note[0]}")
    return look


def marked_answers(drafts: Sequence[Draft]) -> dict[Draft, list[int]]:
    """The marked options of each question. A look is a mark only if it singles out one option in most questions."""
    having: dict[Hashable, dict[Draft, list[int]]] = defaultdict(lambda: defaultdict(list))
    for draft in drafts:
        for index, option in enumerate(draft.options):
            for feature in _option_look(option, draft):
                having[feature][draft].append(index)
    marks: dict[Draft, set[int]] = defaultdict(set)
    by_letter = sum(any(option.lines for option in draft.options) for draft in drafts)
    for feature, holders in having.items():
        some = {draft: found for draft, found in holders.items() if len(found) < len(draft.options)}
        single = [found[0] for found in some.values() if len(found) == 1]
        # Bold type is common, and stripes or frames always fall on the same options.
        # One look in a list that may be no question at all is no evidence either.
        needed = 2 if "bold" in str(feature) or all(draft.tentative for draft in some) else 1
        is_always_last = all(found == [len(draft.options) - 1] for draft, found in some.items())
        varies = (len(set(single)) > 1 and not is_always_last) or len(single) < 4 or feature == "tick"
        enough = len(single) >= max(needed, 0.5 * by_letter) or (feature == "tick" and single)
        if not enough and "colour" in str(feature) and len(single) > 2 and len(set(single)) > 1:
            # One task may be marked in a way of its own.
            tasks = {draft.task for draft in some}
            enough = None not in tasks and len(single) == sum(draft.task in tasks for draft in drafts)
        if enough and varies and len(some) >= 0.8 * len(holders):
            for draft, found in some.items():
                marks[draft].update(found)
                for index in found if feature == "star" else ():
                    draft.options[index].text = draft.options[index].text.strip("* ")
                for index in found if str(feature).startswith("note ") else ():
                    draft.options[index].text = _NOTE.sub("", draft.options[index].text)
    return {draft: sorted(found) for draft, found in marks.items()}
