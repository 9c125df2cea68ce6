"""The labels of a card's options, mended by their place in the list: after `1.` and `2.`, `8.` is `3.`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase

from estdata.cards.bullets import BULLET, is_bullet
from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.exams.mending import MISREAD_AS

_ALPHABETS = ("ABCDEF", "123456")
_LABEL = re.compile(
    r"(?:['\"“‘»«.,°*-]|[l|!](?=[A-Fa-f][.):]))?[(\[{]?([^\s(\[{]|\((?=\)))(?i:\1|(?<=[©€])c)?(?:([.,:;]?(?:\)\]|\]\)|[)\]}][.,]?)|[.,:;]{1,2}|[-–—]+$|[-–—])(.*))?"
)
_DASHES = "-–—"


@dataclass(eq=False)
class _Mark:
    """What may be a label: the word `line.words[at]`. `rest` is the option's text, where that is glued to it."""

    line: Line
    at: int
    name: str
    wrapped: bool
    rest: str

    @property
    def word(self) -> Word:
        return self.line.words[self.at]

    @property
    def following(self) -> Word | None:
        return self.line.words[self.at + 1] if self.at + 1 < len(self.line.words) and not self.rest else None

    @property
    def dashed(self) -> bool:
        return self.word.text[-1] in _DASHES or bool(self.following and not self.following.text.strip(_DASHES))


def with_plain_labels(lines: list[Line]) -> list[Line]:
    """The lines with every list of options labelled `A)` or `1)`, whatever was printed and read."""
    lines = [line.part(words) for line in lines if (words := _without_specks(line))]
    lines = [_without_dust_before_label(line, lines) for line in lines]
    marks = [mark for line in lines for mark in _marks(line)]
    named: dict[Word, tuple[_Mark, str]] = {}
    dashed: set[Word] = set()
    for alphabet in _ALPHABETS:
        # A question's own number 4 must not begin the list that an A begins under it.
        for first in sorted(marks, key=lambda mark: mark.name != alphabet[0]):
            free = [mark for mark in marks if mark.word not in named]
            if first in free and (run := _run_from(first, free, alphabet)):
                if sum(mark.dashed for mark in run) >= 2:
                    dashed |= {mark.following for mark in run if mark.following and _may_have_dash(mark)}
                named |= {mark.word: (mark, name) for mark, name in zip(run, alphabet, strict=False)}
    return [_relabelled(line, named, dashed) for line in lines] if named else _lettered(lines)


def _lettered(lines: list[Line]) -> list[Line]:
    """Bulleted options get letters, so that they are read as other lists are."""
    names: dict[Word, str] = {}
    lanes = [word.x0 for line in lines for word in line.words if is_bullet(word)]
    run: list[Word] = []
    for above, line in zip([None, *lines], lines, strict=False):
        bullets = [
            word
            for before, word, _ in zip([None, *line.words], line.words, line.words[1:], strict=False)
            if word.text in (BULLET, *_DASHES)
            and any(abs(word.x0 - x) < 0.5 * word.size for x in lanes)
            and not (before and word.x0 - before.x1 < word.size)
        ]
        if above and above.words[0] not in run and above.text.endswith(("?", ":", "..", "…")):
            run = []
        run += bullets
        # A back may list its two answers so.
        if len(run) >= (2 if any(each.text.endswith("?") for each in lines) else 3):
            names |= {word: f"{name})" for word, name in zip(run, ascii_uppercase, strict=False)}
    named = [[replace(word, text=names[word]) if word in names else word for word in line.words] for line in lines]
    kept = [[word for word in words if not (is_bullet(word) and word.text == BULLET)] for words in named]
    return [line.part(words) for line, words in zip(lines, kept, strict=True) if words]


def _without_dust_before_label(line: Line, lines: list[Line]) -> Line:
    """A speck that is read as a sign or a stroke stands outside the lane of the labels."""
    first, *rest = line.words
    is_speck = len(first.text) == 1 and (not first.text.isalnum() or (first.confidence or 0) < 65)
    if not is_speck or not rest or not (label := label_of(rest[0].text) or label_of(rest[0].text[:2])):
        return line
    others = [label_of(o.words[0].text) for o in lines if o is not line and abs(o.x0 - rest[0].x0) < 0.4 * first.size]
    in_lane = sum(other is not None and other.wrapper == label.wrapper for other in others) >= 2
    return line.part(rest) if in_lane and first.x1 < rest[0].x0 else line


def _may_have_dash(mark: _Mark) -> bool:
    """Whether the next word may begin with the label's dash. After `A–`, that of `–5` is a minus."""
    return not mark.wrapped or bool(mark.following and not mark.following.text.strip(_DASHES))


def _without_specks(line: Line) -> list[Word]:
    """Dust beside a line is read as a sign by itself."""
    ends = (line.words[0], line.words[-1])
    return [w for w in line.words if not (w in ends and w.text in ".°'’‘`´" and (w.confidence or 0) < 80)]


def _marks(line: Line) -> Iterator[_Mark]:
    for at, word in enumerate(line.words):
        if match := _LABEL.fullmatch(word.text):
            mark = _Mark(line, at, match[1].upper(), bool(match[2]), match[3] or "")
            # What follows a label is its option, however like a label: a. A. Haava.
            is_text = (
                at == 1
                and len(line.words[0].text) > 1
                and _LABEL.fullmatch(line.words[0].text)
                and label_of(line.words[0].text)
            )
            if not at or (word.x0 - line.words[at - 1].x1 > 0.9 * word.size and not is_text):
                yield mark


def _run_from(first: _Mark, marks: list[_Mark], alphabet: str) -> list[_Mark]:
    """The list that begins here, down one lane or across several."""
    if first.name not in alphabet[0] + MISREAD_AS[alphabet[0]]:
        return []
    run = [first]
    for name in alphabet[1:]:
        fitting = [m for m in marks if m not in run and m.name in name + MISREAD_AS[name] and _follows(run, m)]
        # The next question's A does not end this question's list.
        fitting = [m for m in fitting if m.name != alphabet[0] or not _run_from(m, marks[marks.index(m) :], alphabet)]
        if not fitting:
            break
        run.append(min(fitting, key=lambda mark: mark.name != name))
    misread = sum(mark.name != name for mark, name in zip(run, alphabet, strict=False))
    # Bare or glued numbers may be the options themselves: 1, 2, 3 or 1,5 and 2,5.
    unmarked = alphabet.isdecimal() and (
        all(mark.rest[:1].isdigit() and mark.word.text[1] == "," for mark in run)
        or any(not mark.rest and not mark.wrapped and mark.word is mark.line.words[-1] for mark in run)
    )
    # Two numbers may be a card's two questions or answers; two letters in a lane are options.
    is_pair = alphabet.isalpha() and all(mark.following and not mark.at for mark in run)
    is_list = len(run) - misread >= 2 and (len(run) >= 3 or is_pair) and 2 * misread <= len(run)
    return run if is_list and not unmarked else []


def _follows(run: list[_Mark], mark: _Mark) -> bool:
    last, size = run[-1], mark.word.size
    if mark.line is last.line:
        return mark.at > last.at + (not last.rest)
    below = 0 < mark.line.base - last.line.base < 5.5 * size
    # Centred options have no lane.
    in_lane = mark.at == 0 or any(abs(mark.word.x0 - other.word.x0) < size for other in run)
    return (below and in_lane) or (mark.line is run[0].line and mark.at > run[0].at + (not run[0].rest))


def _relabelled(line: Line, named: dict[Word, tuple[_Mark, str]], dashed: set[Word]) -> Line:
    words: list[Word] = []
    for word in line.words:
        if word in named:
            mark, name = named[word]
            label, rest = word.split(len(word.text) - len(mark.rest))
            if mark.rest and not any(map(str.isalnum, mark.rest)):
                # Signs glued to a label are a misread letter, and would be taken for more of the label.
                rest = replace(rest, text="\ufffd")
            words += [replace(label, text=f"{name})"), *[replace(rest, glued=False)] * bool(mark.rest)]
        elif word not in dashed or word.text[0] not in _DASHES:
            words.append(word)
        elif word.text.strip(_DASHES):
            words.append(replace(word.split(1)[1], glued=False))
    return line.part(words)
