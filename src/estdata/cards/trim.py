"""What is printed on a card beside its questions and answers: the game's name, and the card's number."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from estdata.cards.bullets import BULLET, DASH, is_bullet
from estdata.cards.faces import Face, Half
from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.languages import Language

# Tesseract's Estonian model has no #, and gives one of these signs for it.
_NUMBER = re.compile(r"(?:([^\W\d]{1,7}[.:,]?|[#№+£%&*$§€]{1,2}) ?)?(\d{1,4})(?:\.| ?(/) ?\d+)?")
_LABELLED = re.compile(r"[(\[]?[A-Fa-f1-6][.:)\]]")
_SAMPLE = 60
_HIGHEST_LABEL = 6

Place = tuple[float, float]


@dataclass
class Trimmed:
    """A half's lines without the trim, and the card's number as often as it was read there."""

    lines: list[Line]
    numbers: list[str]


class Trim:
    """Trim repeats from card to card, so the whole deck shows what it is."""

    def __init__(self, faces: Sequence[Face], language: Language) -> None:
        self._language = language
        self._titles = self._find_titles(faces)
        # Backs may have their numbers elsewhere, and have answers that look like numbers.
        self._cells = {
            asks: [cell for face in [f for f in faces if _asks(f) == asks][:_SAMPLE] for cell in _cells(face)]
            for asks in (True, False)
        }
        self._numbered: dict[tuple[bool, Place], bool] = {}

    def taken_off(self, face: Face, half: Half) -> Trimmed:
        trimmed, asks = Trimmed([], []), _asks(face)
        for line in half.lines:
            words = []
            for cell in line.cells():
                number = self._number(cell, half.lines)
                misread = len(cell.text) <= 9 and _stands_apart(cell, half.lines)
                if (number or misread) and self._holds_numbers(asks, _place(cell)):
                    if number and all((word.confidence or 0) > 50 for word in cell.words if word.text[-1].isdigit()):
                        trimmed.numbers.append(number)
                elif misread and (number or _is_unsure(cell)) and self._is_turned_number(cell, asks):
                    continue
                elif is_bullet(cell.words[0]) or not self._is_left_out(cell, half.lines):
                    words += cell.words
            trimmed.lines += [line.part(words)] if words else []
        return trimmed

    def _find_titles(self, faces: Sequence[Face]) -> list[str]:
        counts = Counter(
            text for face in faces for text in {c.text for c, lines in _cells(face) if not _is_text(c, lines)}
        )
        # Where the options are yes and no, the answers repeat too.
        options = {c.text.partition(" ")[2] for face in faces for c, _ in _cells(face) if _is_label(c.words[0].text)}
        repeated = [text for text, count in counts.items() if count >= max(3, 0.3 * len(faces)) and len(text) > 4]
        answer = self._language.regex("answer")
        return [
            text
            for text in repeated
            if not _is_label(text.split()[0]) and not answer.match(text) and text not in options
        ]

    def _is_left_out(self, cell: Line, lines: list[Line]) -> bool:
        return _is_smudge(cell) or (self._is_title(cell) and not _is_text(cell, lines))

    def _is_title(self, cell: Line) -> bool:
        return bool(process.extractOne(cell.text, self._titles, scorer=fuzz.ratio, score_cutoff=80))

    def _number(self, cell: Line, lines: list[Line]) -> str | None:
        """The number that this cell would be, if it stood where the deck has its numbers."""
        match = _NUMBER.fullmatch(cell.text)
        labelled = match and match[1] and label_of(match[1]) and match[1][0].upper() in "ABCDEF"
        if not match or labelled or _leads_text(cell, lines) or self._language.regex("answer").match(cell.text):
            return None
        return None if not (match[1] == "#" or match[3]) and _follows_text(cell, lines) else match[2].lstrip("0")

    def _is_turned_number(self, cell: Line, asks: bool) -> bool:
        """A number that was read upside down."""
        x, y = _place(cell)
        return self._holds_numbers(asks, (round(1 - x, 2), round(1 - y, 2)))

    def _holds_numbers(self, asks: bool, place: Place) -> bool:
        if (asks, place) not in self._numbered:
            self._numbered[asks, place] = self._judge(asks, place)
        return self._numbered[asks, place]

    def _judge(self, asks: bool, place: Place) -> bool:
        """Most of what the deck has in this place is numbers, and they are not answers."""
        there = [(cell, lines) for cell, lines in self._cells[asks] if _near(_place(cell), place)]
        numbers = {cell: number for cell, lines in there if (number := self._number(cell, lines))}
        worded = sum(cell not in numbers and not _is_unsure(cell) and not self._is_title(cell) for cell, _ in there)
        if len(numbers) <= worded or len(numbers) < 0.3 * len(there):
            return False
        if sum(not cell.text.isdecimal() for cell in numbers) > len(numbers) / 2:
            return len(numbers) > 1 or _at_edge(next(iter(numbers)))
        cell = next(iter(numbers))
        central = abs(place[0] - 0.5) < 0.15
        if central and not asks:
            return self._holds_numbers(True, place)
        if central and all(int(number) <= _HIGHEST_LABEL for number in numbers.values()):
            # The options' numbers, given as answers, repeat as the cards' numbers do not.
            values = sorted(map(int, set(numbers.values())))
            has_other = any(self._number(c, lines) and not _near(_place(c), place) for c, lines in self._cells[asks])
            return not has_other and len(numbers) in (len(values), 2 * len(values)) and values[-1] == len(values)
        return _at_edge(cell) or (central and len(numbers) > 1)


def _asks(face: Face) -> bool:
    return any(len(half.lines) > 3 or any("?" in line.text[5:] for line in half.lines) for half in face.halves)


def _cells(face: Face) -> Iterator[tuple[Line, list[Line]]]:
    return ((cell, half.lines) for half in face.halves for line in half.lines for cell in line.cells())


def _place(cell: Line) -> Place:
    x, y = (cell.x0 + cell.x1) / 2, cell.base - 0.3 * cell.size
    return round(x / cell.page.width, 2), round(y / cell.page.height, 2)


def _near(a: Place, b: Place) -> bool:
    return abs(a[0] - b[0]) < 0.09 and abs(a[1] - b[1]) < 0.025


def _at_edge(cell: Line) -> bool:
    y, page = cell.base - 0.3 * cell.size, cell.page
    return min(y, page.height - y) < 0.125 * max(page.height, 0.8 * page.width)


def _stands_apart(cell: Line, lines: list[Line]) -> bool:
    """It is no part of a list or a paragraph."""
    return not _LABELLED.match(cell.text) and not _lines_above(cell, lines, 1.9)


def _lines_above(cell: Line, lines: list[Line], reach: float) -> list[Line]:
    """Not the cell's own, whose base may be a little higher than the cell's."""
    return [line for line in lines if 0.5 * cell.size < cell.base - line.base < reach * cell.size]


def _is_label(text: str) -> bool:
    return text in (BULLET, DASH) or bool(label_of(text))


def _is_text(cell: Line, lines: list[Line]) -> bool:
    """An option that many questions have, or the words that many begin with, repeats as a title does."""
    for line in lines:
        if cell.words[0] in line.words[1:]:
            before = line.words[line.words.index(cell.words[0]) - 1]
            if _is_label(before.text) and not before.text.isdecimal() and cell.x0 - before.x1 < 3 * cell.size:
                return True
        elif 0 < line.base - cell.base < 1.6 * cell.size and line.text[:2].islower() and line.text[:2].isalpha():
            return True
    above = _lines_above(cell, lines, 1.9)
    return any(abs(line.x0 - cell.x0) < 0.3 * cell.size and not line.text.isupper() for line in above) and any(
        line.text.endswith("?") and line.base < cell.base for line in lines
    )


def _is_unsure(cell: Line) -> bool:
    return any((word.confidence or 0) < 60 for word in cell.words)


def _is_smudge(cell: Line) -> bool:
    """What OCR makes of a band's edge or an ornament."""
    letters = [(sum(map(str.isalnum, word.text)), word.confidence or 0) for word in cell.words]
    is_character = len(cell.text) == 1 and cell.text in "ABCDEFabcdef0123456789"
    return not any(count for count, _ in letters) or (
        not is_character and not _LABELLED.match(cell.text) and all(n <= 2 and sure < 45 for n, sure in letters)
    )


def _leads_text(cell: Line, lines: list[Line]) -> bool:
    """An option's number may stand well before its text."""
    words = (word for line in lines for word in line.words if abs(word.base - cell.base) < 0.4 * cell.size)
    is_label = bool(re.fullmatch(r"[1-6]\.?", cell.text)) and not _at_edge(cell)
    return is_label and any(0 < word.x0 - cell.x1 < 3 * cell.size for word in words)


def _follows_text(cell: Line, lines: list[Line]) -> bool:
    """A year that ends a question, or is an option, is not the card's number."""
    beside = any(
        abs(word.base - cell.base) < 0.4 * cell.size
        for line in lines
        for word in line.words
        if 0 < cell.x0 - word.x1 < 3 * cell.size and label_of(word.text)
    )
    return beside or any(abs(line.x0 - cell.x0) < 2 * cell.size for line in _lines_above(cell, lines, 1.7))
