"""One phrase: which of its words decline, and all its correct forms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

from estdata.items import Flag
from estdata.morphology.cases import CASE_CODES, GENITIVE_AGREEMENT, NUMBER_CODES, Number
from estdata.morphology.letters import shared_start
from estdata.morphology.paradigms import Paradigm
from estdata.morphology.vabamorf import ADJECTIVES, DECLINABLE, NOUNS, Analysis, analyse, synthesise

MAX_WORDS = 5
_WORD = re.compile(r"[^\W_]+(?:[-'’.][^\W_]+)*")
_PARTICIPLE = re.compile(r"(?:[ntd]ud|mata)$")


class NotAPhrase(ValueError):
    pass


@dataclass(frozen=True)
class Word:
    """With no paradigm, the word stays as it is."""

    text: str
    paradigm: Paradigm | None = None
    plural: bool = False
    doubt: Flag | None = None

    def forms(self, cell: str) -> list[str]:
        return [self._cased(form) for form in self.paradigm.forms(cell)] if self.paradigm else [self.text]

    def doubts(self, cell: str) -> list[Flag]:
        flags = [self.doubt] if self.doubt else []
        if not (paradigm := self.paradigm):
            return flags
        if paradigm.guessed:
            reason = f"{self.text!r} is not in the lexicon; its forms are guessed."
            flags.append(Flag(code="guessed-word", reason=reason))
        elif paradigm.has_homonyms:
            reason = f"{self.text!r} declines in several ways ({', '.join(paradigm.genitives)}); all are listed."
            flags.append(Flag(code="homonym", reason=reason))
        if failed := [form for form in paradigm.forms(cell) if not paradigm.reads_back(form, cell)]:
            reason = f"{failed[0]!r} is not analysed as this form of {self.text!r}."
            flags.append(Flag(code="unconfirmed-form", reason=reason))
        return flags

    def _cased(self, form: str) -> str:
        shared = shared_start(self.text.lower(), form.lower())
        return form.upper() if self.text.isupper() and len(self.text) > 4 else self.text[:shared] + form[shared:]


@dataclass(frozen=True)
class Phrase:
    text: str
    attributes: tuple[Word, ...]
    head: Word

    @classmethod
    def parse(cls, text: str) -> Self:
        words = text.split()
        if not 0 < len(words) <= MAX_WORDS or not all(map(_WORD.fullmatch, words)):
            raise NotAPhrase(f"{text[:40]!r} is not a phrase of up to {MAX_WORDS} words")
        head = _head(words[-1])
        return cls(" ".join(words), tuple(_attribute(word, head.plural) for word in words[:-1]), head)

    def decline(self, number: Number, case: str) -> tuple[list[str], list[Flag]]:
        """Every correct form, the usual one first, and the doubts about them. A plural noun has no singular."""
        if self.head.plural and number == "ainsus":
            return [], []
        cell = f"{NUMBER_CODES[number]} {CASE_CODES[case]}"
        agreeing = f"{NUMBER_CODES[number]} g" if case in GENITIVE_AGREEMENT else cell
        slots = [*((word, agreeing) for word in self.attributes), (self.head, cell)]
        ranked = product(*(enumerate(word.forms(own)) for word, own in slots))
        ordered = sorted(ranked, key=lambda choice: sum(rank for rank, _ in choice))
        answers = [" ".join(form for _, form in choice) for choice in ordered]
        return list(dict.fromkeys(answers)), [flag for word, own in slots for flag in word.doubts(own)]


def _readings(word: str) -> tuple[Analysis, ...]:
    return analyse(word) or analyse(word.lower())


def _pick(readings: Sequence[Analysis], form: str, kinds: Sequence[str]) -> Analysis | None:
    return next((a for pos in kinds for a in readings if a.pos == pos and a.form == form), None)


def _declining(word: str, reading: Analysis, doubt: Flag | None = None) -> Word:
    # Analysis knows derived words and compounds that synthesis has to build by analogy.
    known = synthesise(reading.lemma, "pl g", reading.pos) or synthesise(reading.lemma, "sg g", reading.pos)
    return Word(word, Paradigm(reading.lemma, reading.pos, guessed=not known), reading.form == "pl n", doubt)


def _unsure(word: str, what: str) -> Flag:
    return Flag(code="word-class", reason=f"{word!r} {what}.")


def _head(word: str) -> Word:
    readings = _readings(word)
    nouns = NOUNS[::-1] if word[0].isupper() else NOUNS
    if noun := _pick(readings, "sg n", nouns) or _pick(readings, "pl n", nouns):
        return _declining(word, noun)
    if other := _pick(readings, "sg n", DECLINABLE):
        return _declining(word, other, _unsure(word, "is not known as a noun"))
    doubt = _unsure(word, "is not known as a noun in the nominative") if readings else None
    return Word(word, Paradigm(word, "S", guessed=True), doubt=doubt)


def _attribute(word: str, plural: bool) -> Word:
    readings = _readings(word)
    agreeing = (*ADJECTIVES, "O", "P")
    if _pick(readings, "", ("A", "G")):
        # Vabamorf also declines participles and valmis, but only for their use as nouns or predicates.
        either = _pick(readings, "sg n", ("A",)) and not (_PARTICIPLE.search(word) or word.lower() == "valmis")
        return Word(word, doubt=_unsure(word, "is left unchanged, but may also decline") if either else None)
    if adjective := _pick(readings, "sg n", agreeing) or (_pick(readings, "pl n", agreeing) if plural else None):
        return _declining(word, adjective)
    if _PARTICIPLE.search(word):
        return Word(word, doubt=None if readings else _unsure(word, "is taken for a participle, and left unchanged"))
    if _pick(readings, "", ("J", "D")):
        return Word(word, doubt=None if word in ("ja", "väga", "üsna", "liiga") else _unsure(word, "is left unchanged"))
    if any(_pick(readings, form, NOUNS) for form in ("sg g", "pl g", "sg el", "sg kom", "pl kom", "sg ab")):
        return Word(word, doubt=_unsure(word, "is taken for an inflected noun, and left unchanged"))
    if noun := _pick(readings, "sg n", DECLINABLE):
        return _declining(word, noun, _unsure(word, "is not known as an adjective"))
    doubt = _unsure(word, "is not known as an adjective in the nominative") if readings else None
    return Word(word, Paradigm(word, "A", guessed=True), doubt=doubt)
