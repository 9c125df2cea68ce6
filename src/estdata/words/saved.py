"""Dictionaries and word lists on disk: saved Ekilex replies, tables, and frequency lists."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from estdata.errors import InputError
from estdata.files import read_text
from estdata.tables import RECORD_SUFFIXES, TABLE_SUFFIXES, OnBadRow, read_fields
from estdata.tables.cells import SEPARATORS, BadRow, as_text, distinct, row_faults
from estdata.words.ekilex import senses_in
from estdata.words.senses import PARTS_OF_SPEECH, Sense, clean_definition, plain

_WORD = ["word", "sõna", "märksõna", "lemma", "headword"]
_FIELDS = {
    "word": _WORD,
    "definitions": ["definitions", "definition", "seletus", "definitsioon", "tähendus"],
    "synonyms": ["synonyms", "answers", "words", "sünonüümid"],
    "pos": ["pos", "part_of_speech", "sõnaliik"],
    "level": ["level", "tase"],
}


def is_ekilex_export(path: Path) -> bool:
    return path.suffix.lower() in RECORD_SUFFIXES[:-1] and '"lexemes"' in read_text(path)


def saved_senses(path: Path, on_bad_row: OnBadRow) -> Iterator[Sense]:
    if is_ekilex_export(path):
        for row in read_fields(path, {}, ["word"], on_bad_row):
            yield from senses_in(row.cells)
        return
    for row in read_fields(path, _FIELDS, ["word", "definitions"], on_bad_row):
        with row_faults(path, row.line, on_bad_row):
            if not (word := plain(as_text(row.cells["word"]))):
                raise BadRow("has no word", "fill it in")
            definitions = map(clean_definition, distinct(row.cells["definitions"], ("\n", "|")))
            synonyms = map(plain, distinct(row.cells.get("synonyms"), (*SEPARATORS, ",")))
            pos = PARTS_OF_SPEECH.get(as_text(row.cells.get("pos")).casefold().rstrip("."))
            level = as_text(row.cells.get("level")) or None
            yield Sense(word, tuple(filter(None, definitions)), tuple(filter(None, synonyms)), pos, level, row.line)


def read_ranks(path: Path) -> dict[str, int]:
    """Each lemma's rank from 1, from a table of `word` and `count`, or lines with the two in either order."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        rows = read_fields(path, {"word": _WORD, "count": ["count", "frequency", "freq", "sagedus"]}, ["word", "count"])
        pairs = [(row.line, str(row.cells["word"]), str(row.cells["count"])) for row in rows]
    else:
        lines = [(number, line.split()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
        pairs = [(n, " ".join(p[1:]), p[0]) if p[0][0].isdigit() else (n, " ".join(p[:-1]), p[-1]) for n, p in lines]
    counts = Counter[str]()
    for line, word, count in pairs:
        if not re.fullmatch(r"[0-9]{1,15}", digits := re.sub(r"\s|\.0$", "", count)):
            raise InputError(path, f"has {count[:20]!r} for a count", "give each word a whole number", line)
        counts[plain(word)] += int(digits)
    return {word: rank for rank, (word, _) in enumerate(counts.most_common(), 1)}
