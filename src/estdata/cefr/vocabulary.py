"""Wrong words for an Estonian gap, in the gap's own form."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from rapidfuzz.distance import JaroWinkler

from estdata.cefr.answer import Answer
from estdata.cefr.question import LEVELS, Level
from estdata.morphology.paradigms import Paradigm
from estdata.morphology.vabamorf import DECLINABLE, Analysis, analyse, synthesise

NEAR_SYNONYMS_FROM: Level = "B1"
WHOLE_WORDNET_FROM: Level = "C1"
_CLASSES = {"S": "noun", "V": "verb", "A": "adjective", "C": "adjective", "U": "adjective", "D": "adverb"}


@cache
def _graded_words() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("graded_words.toml").read_text("utf-8"))


def vocabulary_distractors(answer: Answer, level: Level | None, random: Random) -> Iterator[str]:
    """At most one near-synonym, then the look-alikes that a learner of this level knows, the most alike first."""
    reading = answer.likeliest
    if not reading or not (word_class := _CLASSES.get(reading.pos)):
        return
    level = level or "B1"
    known = [
        word for own in LEVELS if own <= level for word in _graded_words().get(own, {}).get(word_class, "").split()
    ]
    if answer.wordnet and level >= NEAR_SYNONYMS_FROM:
        near = [word for word in answer.wordnet.neighbours(reading.lemma) if word in known or level > "B1"]
        forms = (_in_form(word, reading, answer) for word in random.sample(near, len(near)))
        if form := next(filter(None, forms), None):
            yield form
    if answer.wordnet and level >= WHOLE_WORDNET_FROM:
        senses = answer.wordnet.senses.values()
        known += [s.word for s in senses if s.pos == word_class and s.word[:2] == reading.lemma[:2] and s.definitions]
    # A compound or derivative of the answer is too often right as well.
    unrelated = {word for word in known if reading.lemma not in word and word not in answer.neighbours}
    likeness = {word: JaroWinkler.similarity(word, reading.lemma) + random.random() / 50 for word in sorted(unrelated)}
    for word in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if form := _in_form(word, reading, answer):
            yield form


def _in_form(lemma: str, reading: Analysis, answer: Answer) -> str | None:
    if lemma in answer.synonyms or not lemma.isalpha():
        return None
    if reading.pos in ("C", "U"):
        stems = synthesise(lemma, "sg g", "A")
        lemma = f"{stems[0]}m" if stems else lemma
    pos = "C" if reading.pos == "U" else reading.pos
    if not reading.form:
        return lemma if any(a.pos == pos for a in analyse(lemma)) else None
    forms = Paradigm(lemma, pos).forms(reading.cell) if pos in DECLINABLE else synthesise(lemma, reading.form, pos)
    return next(iter(forms), None)
