"""Labels that typesetting or OCR has damaged, made whole again."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from estdata.documents.labels import Label, label_of
from estdata.documents.model import Line, Word

MIN_GLYPH_RUNS = 5
_GLUED = re.compile(r"([*+►▶➤]?)(\(?[^\W_]\)|[A-Ha-h]\.(?=[^\W_][^.]|\d)|[☐□☒☑○⊠◯❑①-⑮\ue000-\uf0ff])(?=[^.,;:)]|$)")
_MAY_BE_DAMAGED = re.compile(
    r" (?:[)\].](?:-| |$)|[*+►▶➤]\S{1,4} |[*+►▶➤]?(?:\(?\w\)|[A-Ha-h]\.|[☐□☒☑○⊠◯❑①-⑮\ue000-\uf0ff])\S)"
)
_DIGITS_IN_BOXES = re.compile(r"\d \d(?: \. \d)?(?= [^\W\d])")
MISREAD_AS = {
    "A": "4ÄÅ^Q",
    "B": "836ßHG",
    "C": "©€O0G6EQ(<",
    "D": "0OQPÕAN",
    "E": "ÉF£€",
    "F": "E",
    "1": "IL|İ!7T",
    "2": "Z",
    "3": "859",
    "4": "AD",
    "5": "S$6",
    "6": "G",
}
"""What OCR makes of each label, in upper case."""
_MISREAD_LABEL = re.compile(r"[(\[{]?(\S)\S?[).,}\]:]{1,2}")
_BOX_AS_TEXT = re.compile(r"[\[\]|_LIJlDO0U□]{1,3}")


def separate_labels(line: Line) -> Line:
    """Make each label one word: `A)Tartu` is two, `( A )` is one."""
    if line.words[0].style.bold and (boxed := _DIGITS_IN_BOXES.match(line.text)):
        line = _with_digits_joined(line, len(boxed[0].split()))
    if not _MAY_BE_DAMAGED.search(" " + line.text):
        return line
    line = _with_dots_joined(line) if ". . . ." in line.text else line
    words: list[Word] = []
    for word in line.words:
        text = word.text
        leads = not words or word.x0 - words[-1].x1 > word.size
        if text in (")", "]", ".", ".-") and words and len(words[-1].text) <= 3 and label_of(words[-1].text + text):
            opening = len(words) > 1 and words[-2].text == {")": "(", "]": "["}.get(text)
            parts = [*words[-1 - opening :], word]
            words[-1 - opening :] = [replace(parts[0], text="".join(part.text for part in parts), x1=word.x1)]
        elif text in (")", "]") and words and words[-1].text + text in ("()", "[]"):
            words[-1] = replace(words[-1], text=words[-1].text + text, x1=word.x1)
        elif text[0] in "*+►▶➤" and leads and not text[1:].isdecimal() and label_of(text[1:]):
            words += word.split(1)
        elif (
            (not text[:4].isalnum() or "①" <= text[0] <= "⑮")
            and (glued := _GLUED.match(text))
            and (leads or glued[2][-1] != ".")
        ):
            for end in (len(glued[1]), len(glued[2])):
                if 0 < end < len(word.text):
                    head, word = word.split(end)
                    words.append(head)
            words.append(word)
        else:
            words.append(word)
    return line if words == line.words else line.part(words)


def _with_digits_joined(line: Line, count: int) -> Line:
    """A number may be printed a digit to a box: `0 3`, `0 3 . 1`."""
    digits, rest = line.words[:count], line.words[count:]
    gaps = [b.x0 - a.x1 for a, b in pairwise([*digits, *rest[:1]])]
    if not rest or not all(word.style.bold for word in digits) or gaps[-1] < 1.3 * max(gaps[:-1]):
        return line
    return line.part([replace(digits[0], text="".join(word.text for word in digits), x1=digits[-1].x1), *rest])


def _with_dots_joined(line: Line) -> Line:
    """A dotted line may be typed with spaces, and its first dot is no part of the label before it."""
    words: list[Word] = []
    for is_dot, group in groupby(line.words, key=lambda word: word.text.rstrip(",;:?!") in (".", "..")):
        own = list(group)
        if is_dot and len(own) > 2:
            own = [replace(own[0], text="".join(word.text for word in own).rjust(4, "."), x1=own[-1].x1)]
        words += own
    return line.part(words)


def mend_labels(lines: Sequence[Line]) -> None:
    """In OCR text, a label that looks like the one its neighbours in the list call for is that one: B) ©) D)."""
    words: list[Word] = []
    for line in (line for line in lines if line.page.scanned):
        for cell in line.cells(1.0):
            boxed = len(cell.words) > 1 and (cell.words[0].text in "☐☒" or _BOX_AS_TEXT.fullmatch(cell.words[0].text))
            words += [word for word in cell.words[: 1 + bool(boxed)] if _MISREAD_LABEL.fullmatch(word.text)][:1]
        if len(line.words) > 1 and _BOX_AS_TEXT.fullmatch(line.words[0].text) and line.words[1] in words[-3:]:
            line.words[0].text = "☐"
    for at, word in enumerate(words):
        near = {step: label_of(words[at + step].text) for step in (-2, -1, 1, 2) if 0 <= at + step < len(words)}
        called_for = [text for step, label in near.items() if label and (text := _shifted(label, -step))]
        seen = _MISREAD_LABEL.fullmatch(word.text)
        best = max(called_for, key=called_for.count, default=None)
        if best and seen and called_for.count(best) > called_for.count(word.text) + (len(near) > 1):
            name = best.strip("([.)]:").upper()
            read = seen[1].upper()
            # In a paper, numbers and option letters out of turn are common: tasks and lists begin anew.
            may_be_meant = name.isdecimal() and read != name and read in "123456789ABCDEFGH"
            if read in name + MISREAD_AS.get(name, "") and not may_be_meant:
                word.text = best
    for line in lines if words else ():
        line.forget_text()


def with_glyphs_lettered(lines: list[Line]) -> list[Line]:
    """A font's own signs for A, B, C have private codes that follow one another, and come equally often."""
    if sum("\ue000" <= line.text[0] <= "\uf8ff" for line in lines) < MIN_GLYPH_RUNS:
        return lines
    codes = [ord(word.text) for line in lines for word in line.words if len(word.text) == 1 and word.text >= "\ue000"]
    counts = Counter(zip(codes, codes[1:], codes[2:], strict=False))
    starts = [
        a
        for (a, b, c), count in counts.items()
        if b == a + 1 == c - 1 and count >= max(MIN_GLYPH_RUNS, codes.count(a) * 0.9)
    ]
    if not starts:
        return lines
    letters = {chr(min(starts) + at): f"({letter})" for at, letter in enumerate("ABCDEFGH"[: len(starts) + 2])}
    return [
        line.part([replace(word, text=letters[word.text]) if word.text in letters else word for word in line.words])
        for line in lines
    ]


def with_missing_stops(lines: Sequence[Line]) -> list[Line]:
    """A typist's bare `b`, right between `a.` and `c.`, is `b.`."""
    mended = list(lines)
    for at, line in enumerate(lines):
        word = line.words[0]
        if len(word.text) > 1 or not line.words[1:] or not word.text.isalpha():
            continue
        sides = (reversed(lines[max(at - 4, 0) : at]), lines[at + 1 : at + 5])
        near = (next((other.words[0] for other in side if abs(other.x0 - line.x0) < 1), word) for side in sides)
        labels = [label_of(other.text) for other in near]
        meant = {label and _shifted(label, step) for label, step in zip(labels, (1, -1), strict=True)}
        if len(meant) == 1 and (text := meant.pop()) and text.strip("(.)") == word.text:
            mended[at] = line.part([replace(word, text=text), *line.words[1:]])
    return mended


def _shifted(label: Label, step: int) -> str | None:
    code = ord(label.name[0]) + step if len(label.name) == 1 else 0
    if not label.wrapper or chr(max(code, 0)) not in ("123456789" if label.kind == "digit" else "ABCDEFGHIJKLMNO"):
        return None
    name = chr(code).lower() if label.kind == "lower" else chr(code)
    return label.wrapper[0] + name + label.wrapper[1:] if label.wrapper[0] in "([" else name + label.wrapper
