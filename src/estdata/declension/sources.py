"""Where phrases come from: a list, a table, running text or a treebank."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from estdata.errors import InputError
from estdata.files import read_text
from estdata.morphology.cases import CASE_CODES, GENITIVE_AGREEMENT
from estdata.morphology.vabamorf import Analysis, analyse, analyse_sentence
from estdata.tables import TABLE_SUFFIXES, OnBadRow, read_fields

SHIPPED_PHRASES = Path(__file__).with_name("phrases.txt")
TREEBANK_SUFFIXES = (".conllu", ".conll")
MAX_SENTENCE_WORDS = 200

Found = Iterator[tuple[int, str]]
"""Phrases, each with its line."""


def _lines(path: Path) -> Found:
    text = unicodedata.normalize("NFC", read_text(path))
    return enumerate(re.split(r"\r\n?|\n", re.sub("[\xad\u200b\ufeff]", "", text)), 1)


def listed_phrases(path: Path, on_bad_row: OnBadRow) -> Found:
    if path.suffix.lower() in TABLE_SUFFIXES:
        rows = read_fields(path, {"phrase": ["phrase", "noun_phrase", "fraas"]}, ["phrase"], on_bad_row)
        lines: Found = ((row.line, unicodedata.normalize("NFC", str(row.cells["phrase"] or ""))) for row in rows)
    else:
        lines = _lines(path)
    for number, line in lines:
        if text := re.sub(r"^\s*(?:\d+[.)]|[-*•])\s|#.*", "", line).strip().strip('",;.').strip():
            yield number, " ".join(text.split())


def corpus_phrases(path: Path, on_bad_row: OnBadRow) -> Found:
    """The lemmas of each adjective that stands before its noun."""
    return _in_treebank(path, on_bad_row) if path.suffix.lower() in TREEBANK_SUFFIXES else _in_text(path)


def _in_treebank(path: Path, on_bad_row: OnBadRow) -> Found:
    before: list[str] = []
    for number, line in _lines(path):
        fields = [] if line.startswith("#") or not line.strip() else line.strip().split("\t")
        if fields and len(fields) != 10:
            on_bad_row(InputError(path, "does not have CoNLL-U's 10 fields", "separate them with tabs", number))
            fields = []
        if before and fields and (before[3], fields[3]) == ("ADJ", "NOUN") and before[6] in (fields[0], "_"):
            adjective, noun = (re.sub("[_=+]", "", word[2]) for word in (before, fields))
            # A comparative's lemma may be its positive, and a participle's its verb.
            odd = re.search("Degree=(Cmp|Sup)|Typo=Yes", before[5] + fields[5]) or adjective.endswith("ma")
            if adjective.isalpha() and noun.isalpha() and not odd:
                yield number, f"{adjective} {noun}"
        before = fields


def _in_text(path: Path) -> Found:
    for number, line in _lines(path):
        for sentence in re.split(r"(?<=[.!?])\s+", line):
            words = re.findall(r"\w+(?:-\w+)*|[^\w\s]", sentence)[:MAX_SENTENCE_WORDS]
            for (first, left), (second, right) in pairwise(zip(words, analyse_sentence(words), strict=True)):
                pairs = {f"{a.lemma} {b.lemma}" for a in left for b in right if _agree(a, b)}
                if len(pairs) == 1 and analyse(first) and analyse(second):
                    yield number, pairs.pop()


def _agree(adjective: Analysis, noun: Analysis) -> bool:
    if (adjective.pos, noun.pos) != ("A", "S"):
        return False
    number, _, case = noun.cell.partition(" ")
    takes_genitive = any(CASE_CODES[name] == case for name in GENITIVE_AGREEMENT)
    return adjective.cell == (f"{number} g" if takes_genitive else noun.cell)
