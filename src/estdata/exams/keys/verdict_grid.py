"""Keys with a column for each option, in which a row calls one of them true, fills its box or scores it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Line, Word
from estdata.exams.keys.spelt_rows import MIN_GRID_ROWS
from estdata.exams.keys.tokens import distance, number_of
from estdata.languages import Language


def verdicts_as_letters(rows: Sequence[Line], language: Language) -> list[Line]:
    """Each row of such a grid becomes its number and letter."""
    for at, header in enumerate(rows):
        letters = [word for word in header.words if len(_name(word)) == 1 and _name(word).isalpha()]
        if len(letters) < 3 or "".join(sorted(map(_name, letters))) != "ABCDEF"[: len(letters)]:
            continue
        below = list(takewhile(lambda row: len(row.words) > 2, rows[at + 1 :]))
        read = [_read_row(row, header, letters, language) for row in below]
        grid = [row for row in read if row]
        # Where many rows have several true, the letters name statements and no options.
        if sum(len(row.words[-1].text) == 1 for row in grid) >= max(MIN_GRID_ROWS, 0.8 * len(grid)):
            end = at + 1 + max(place for place, row in enumerate(read, 1) if row)
            return [*rows[:at], *grid, *verdicts_as_letters(rows[end:], language)]
    return list(rows)


def _name(word: Word) -> str:
    return fold_letters(word.text.strip("(.)"))


def _read_row(row: Line, header: Line, letters: list[Word], language: Language) -> Line | None:
    homes = {word: min(header.words, key=lambda heading: distance(heading, word)) for word in row.words}
    reach = (letters[1].x0 - letters[0].x0) / 2
    cells = {word: home for word, home in homes.items() if home in letters and distance(home, word) < reach}
    number = next((word for word in row.words if word not in cells and number_of(word.text)), None)
    verdicts = _by_score(list(cells)) or {word: _verdict(word.text, language) for word in cells}
    if number is None or len(cells) < 3 or None in verdicts.values():
        return None
    chosen = sorted(_name(cells[word]) for word, is_true in verdicts.items() if is_true)
    x = number.x1 + 2 * row.size
    return row.part([number, replace(number, text=",".join(chosen) or "?", x0=x, x1=x + row.size)])


def _by_score(cells: list[Word]) -> dict[Word, bool | None]:
    """Each option's share of the candidates, with a star at the right one; or its points, which the others lose."""
    if not all(re.fullmatch(r"[*+−–-]?\d{1,3}(?:[.,]\d+)?%?\*?", word.text) for word in cells):
        return {}
    if any("*" in word.text for word in cells):
        return {word: "*" in word.text for word in cells}
    return {word: word.text[0] not in "−–-" for word in cells} if any(w.text[0] in "−–-" for w in cells) else {}


def _verdict(text: str, language: Language) -> bool | None:
    if (label := label_of(text)) and label.kind == "tick":
        return label.name == "x"
    if text in ("0", "1"):
        return text == "1"
    return language.means(text, "true") if language.means(text, "true", "false") else None
