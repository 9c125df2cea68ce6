"""A key's rows as words in which every question number stands alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from estdata.documents.labels import fold_letters
from estdata.documents.model import Column, Line, Page, Word
from estdata.exams.numbering import CODE_PREFIX, follows
from estdata.languages import Cue, Language
from estdata.tables import Grid

_NUMBER = re.compile(
    rf"[(\[]?(?:Q\.?|[A-Z]{{2,4}}-(?=\d+\.$)|({CODE_PREFIX}|[A-ZАВСΑΒΓΔ]))?(\d{{1,3}}(?:\.\d{{1,2}}){{0,2}})([.):\]\-–=*]*)[,;]?"
)
_GLUED = re.compile(
    r"[(\[]?\d{1,3}(?:\.\d{1,2})*(?:[.):\-–—=]+(?=[^\W\d]|[(*])|[)\-–—=:](?=\d{1,2}\W*$)|(?=[A-Oa-o]\W*$))"
)
_LIST_COMMA = re.compile(r"[;,](?=\d{1,3}[.):\-–]?[^\W\d])")
_ON_DOTS = re.compile(r"\.{3,}(\w{1,10})\.{3,}")
_GLUED_POINTS = re.compile(r"\(\d{1,2}([^\W\d]+)\.?\)")
LETTER = re.compile(r"[(\[]?([^\W\d_])[)\].]*[,;.]?")
DASHES = frozenset("-–—:=→>.|")
CELL_WIDTH = 4000


@lru_cache(maxsize=4096)
def number_of(text: str) -> str | None:
    """A question's number in the form that papers and keys are compared in: no punctuation, no leading zeros."""
    match = _NUMBER.fullmatch(text)
    return fold_letters(match[1] or "") + ".".join(str(int(part)) for part in match[2].split(".")) if match else None


@lru_cache(maxsize=4096)
def counts_up(before: str, after: str) -> bool:
    paths = [tuple(map(int, re.findall(r"\d+", number))) for number in (before, after)]
    return all(paths) and follows(*paths)


def tokenised(row: Line) -> Line:
    words = []
    for word in row.words:
        if word.text.startswith("...") and (written := _ON_DOTS.fullmatch(word.text)):
            word = replace(word, text=written[1])
        while cut := _GLUED.match(word.text) or _LIST_COMMA.search(word.text):
            if cut.end() >= len(word.text):
                break
            head, word = word.split(cut.end())
            words.append(head)
        words.append(word)
    return row.part(words)


def without_points(row: Line, language: Language) -> Line:
    """`(2 p)`, and `– 1 point` or a bold `1 p` after an answer, are neither an entry nor a part of one."""
    words = row.words
    if len(words) > 2 and (last := _GLUED_POINTS.fullmatch(words[-1].text)) and language.means(last[1], "points"):
        return row.part(words[:-1])
    for at in range(len(words) - 1, 1, -1):
        if not words[at - 1].text[-1].isdigit() or not language.means(words[at].text.rstrip("]"), "points"):
            continue
        if words[at - 1].text[0] in "([" and words[at].text.rstrip(".,:;")[-1] in ")]":
            words = words[: at - 1] + words[at + 1 :]
        elif at == len(row.words) - 1 and at > 3 and words[at - 2].text in DASHES:
            words = words[: at - 2]
        elif at == len(row.words) - 1 and at > 2 and _is_set_apart(words, at - 1):
            words = words[: at - 1]
        else:
            continue
        return without_points(row.part(words), language)
    return row


def _is_set_apart(words: Sequence[Word], at: int) -> bool:
    """Whether a plain number follows the answer after a wider space or in other type, on the answer's own line."""
    before, word = words[at - 1 : at + 1]
    apart = before.style.bold != word.style.bold or 0.5 < (word.x0 - before.x1) / word.size < 2
    return word.text.isdecimal() and apart and not number_of(before.text) and before.text not in DASHES


def rows_of_grid(grid: Grid) -> list[Line]:
    """A sheet or text file, laid out as if on a page, so that one reader serves every kind of key."""
    column = Column(Page(1, 0, 1e9), 0, 0)
    rows = []
    # A table library writes whole numbers as 1.0 when their column has a blank.
    nested = any(re.fullmatch(r"\d+\.[1-9]\d?\.?", cell) for _, cells in grid for cell in cells[:2])
    for line, cells in grid:
        cells = cells if nested else [re.sub(r"^(\d+)[.,]0$", r"\1", cell) for cell in cells]
        words = [
            Word(word[0], x, x + 5 * len(word[0]), 20 * line, 10)
            for at, cell in enumerate(cells)
            for word in re.finditer(r"\S+", unicodedata.normalize("NFC", cell))
            if (x := 1 + CELL_WIDTH * at + 5 * word.start())
        ]
        rows += [Line(words, column)] if words else []
    return rows


def counting_columns(rows: Sequence[Line]) -> dict[Word, tuple[int, float]]:
    """The numbers that stand in a column which counts up, each with the row and x where its stretch begins."""
    columns: dict[int, list[list[tuple[int, Word, str]]]] = defaultdict(list)
    for at, row in enumerate(rows):
        for previous, word in zip([None, *row.words], row.words, strict=False):
            number = number_of(word.text) if word.text[-1] not in ",;" else None
            if number and (previous is None or word.x0 - previous.x1 > 0.6 * word.size):
                own = columns[row.page.number]
                column = next((c for c in own if c[-1][1].x0 - 3 < word.x1 and word.x0 < c[-1][1].x1 + 3), None)
                own.append([(at, word, number)]) if column is None else column.append((at, word, number))
    found = {}
    for column in (column for own in columns.values() for column in own):
        steps = [counts_up(a[2], b[2]) for a, b in pairwise(column)]
        fresh = sum(b[2] == "1" and b[0] > a[0] + 1 for a, b in pairwise(column))
        if sum(steps) >= max(2, 0.6 * (len(steps) - fresh)):
            start = column[0][0]
            for (at, word, _), counted in zip(column, [True, *steps], strict=True):
                start = start if counted else at
                found[word] = (start, column[0][1].x0)
    return found


def is_letter(word: Word) -> bool:
    return bool(LETTER.fullmatch(word.text))


def distance(a: Line | Word, b: Line | Word) -> float:
    """How far apart across the page; of two that both overlap a third, the better centred is nearer."""
    return max(a.x0 - b.x1, b.x0 - a.x1, 0) + 0.01 * abs(a.x0 + a.x1 - b.x0 - b.x1)


def role_of(heading: Line, language: Language) -> Cue | None:
    roles: tuple[Cue, ...] = ("answer", "points", "task", "number", "question", "variant")
    if not language.means(heading.text, *roles):
        return None
    return next(role for role in roles if language.means(heading.text, role))
