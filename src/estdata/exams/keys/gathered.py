"""Keys that gather answers by letter, put them first or repeat the options, spelt as a number and its letter."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Line, Word
from estdata.exams.keys.across import numbers_across
from estdata.exams.keys.spelt_rows import MIN_GRID_ROWS
from estdata.exams.keys.tokens import is_letter, number_of
from estdata.exams.marks import styled_letters

_GROUP = re.compile(r"\(?([A-HА-Еa-hа-е])[.):]*(?: [-–:])? (\d{1,3}\.?(?:[,;] \d{1,3}\.?)*)")


def letters_spread(rows: Sequence[Line]) -> list[Line]:
    """`A: 3, 6` over `B: 1, 5`, where each question is listed once."""
    spelt: list[Line] = []
    for is_group, run in groupby(rows, key=lambda row: bool(_GROUP.fullmatch(row.text))):
        own = list(run)
        pairs = [(word, row) for row in own if is_group for word in row.words[1:] if number_of(word.text)]
        pairs.sort(key=lambda pair: int(number_of(pair[0].text) or 0))
        is_whole = [number_of(word.text) for word, _ in pairs] == [str(at + 1) for at in range(len(pairs))]
        if is_whole and len(own) > 1 and len(pairs) >= max(2 * len(own), 8):
            own = [_entry(row, replace(word, text=f"{number_of(word.text)}."), row.words[0]) for word, row in pairs]
        spelt += own
    return spelt


def marked_options_named(rows: Sequence[Line]) -> list[Line]:
    """`1. a) 95 b) 89 c) 94`, with one of them in other type in most rows."""
    chosen = {}
    for row in (row for row in rows if len(row.words) > 6 and number_of(row.words[0].text)):
        labels = [w for w in row.words[1:] if (label := label_of(w.text)) and label.wrapper and label.kind != "digit"]
        if len(labels) > 2 and labels[0] is row.words[1] and (letters := styled_letters(labels, row.page)) is not None:
            chosen[row] = [word for word in labels if fold_letters(word.text.strip("(.)")) in letters]
    single = {row: own[0] for row, own in chosen.items() if len(own) == 1}
    if len(single) < max(MIN_GRID_ROWS, 0.8 * len(chosen)) or len({word.text for word in single.values()}) < 2:
        return list(rows)
    return [row.part([row.words[0], single[row]]) if row in single else row for row in rows]


def numbers_first(rows: Sequence[Line]) -> list[Line]:
    """Letters that stand over or before their numbers, which shows in the last number's having none after it."""
    kinds = ["".join("n" if number_of(w.text) else "a" if is_letter(w) else "?" for w in row.words) for row in rows]
    turned = list(rows)
    for is_table, run in groupby(range(len(rows)), key=lambda at: bool(re.fullmatch("(?:an)+", kinds[at]))):
        own = list(run)
        numbers = {word.text for at in own for word in rows[at].words[1::2]} if is_table else set()
        # Versions' letters before numeric answers repeat their numbers.
        for at in own if len(numbers) == sum(len(kinds[at]) for at in own) / 2 > MIN_GRID_ROWS + 2 else ():
            pairs = zip(rows[at].words[::2], rows[at].words[1::2], strict=True)
            turned[at] = rows[at].part(
                [word for letter, number in pairs for word in _entry(rows[at], number, letter).words]
            )
    lanes = "".join(kind[0] if len(kind) > 2 and len(set(kind)) == 1 else "?" for kind in kinds)
    for table in re.finditer("(?<![an])(?:an){2,}(?![an])", lanes):
        tops = range(table.start(), table.end(), 2)
        if all(len(kinds[at]) == len(kinds[at + 1]) and numbers_across(rows[at + 1], False) for at in tops):
            for at in tops:
                turned[at], turned[at + 1] = rows[at + 1], rows[at]
    return turned


def _entry(row: Line, number: Word, letter: Word) -> Line:
    x = number.x1 + 0.2 * row.size
    return row.part([number, replace(letter, text=letter.text.strip("(.):"), x0=x, x1=x + 0.5 * row.size)])
