"""What an Estonian gap's answer may be, and so what may never be offered as wrong."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from estdata.items import BLANK
from estdata.morphology.vabamorf import Analysis, analyse, analyse_sentence, synthesise
from estdata.words.wordnet import WordNet

_TOKEN = re.compile(r"\w+(?:-\w+)*|[^\w\s]")
# Words that can stand for each other, where WordNet has none or may be absent. Model-written.
_INTERCHANGEABLE = [
    set(group.split())
    for group in """ja ning|aga kuid ent vaid ja|sest kuna|kuigi ehkki|kui nagu|või ehk|et kuna sest|peal otsas kohal
    |peale otsa pärast järel|pealt otsast|juures kõrval ääres lähedal pool|juurde kõrvale äärde lähedale poole
    |juurest kõrvalt äärest lähedalt poolt|pärast tõttu järel eest|jaoks tarvis heaks|koos ühes|mööda piki läbi
    |ümber ringi|sees seas hulgas keskel|kohta üle suhtes|järel taga|järgi järele põhjal|kaudu läbi mööda|kuni enne
    |alates saadik saati peale|jooksul vältel ajal kestel|mina ma|sina sa|tema ta see|kes mis""".split("|")  # noqa: SIM905
]


def readings_of(word: str) -> tuple[Analysis, ...]:
    return analyse(word.lower()) or analyse(word) or analyse(word, True)


class Answer:
    """The key of a gap. Of several words, the last that inflects is the one that distractors change."""

    def __init__(self, sentence: str, accepted: Sequence[str], wordnet: WordNet | None = None) -> None:
        self.accepted, self.wordnet = list(map(_bare, accepted)), wordnet
        self.words, self._punctuation = self.accepted[0].split(), accepted[0][len(self.accepted[0]) :]
        self.at = max((at for at, word in enumerate(self.words) if _inflects(word)), default=len(self.words) - 1)
        self.word = self.words[self.at]
        before, _, after = sentence.rpartition(BLANK)
        hint = re.match(r"\s*\(([^()]+)\)", after)
        self.hint = hint[1].lower() if hint else None
        self._left, self._right = _TOKEN.findall(before)[-50:], _TOKEN.findall(after[hint.end() if hint else 0 :])[:50]

    @cached_property
    def neighbours(self) -> set[str]:
        """The sentence's other words, and their lemmas."""
        words = [word.lower() for word in (*self._left, *self._right)]
        return {*words, *(a.lemma for word in words for a in analyse(word))}

    @cached_property
    def likeliest(self) -> Analysis | None:
        """The reading that the sentence, and the hint after the gap, make most likely."""
        every = readings_of(self.word)
        in_context = analyse_sentence([*self._left, *self.words, *self._right])[len(self._left) + self.at]
        ranked = [*(a for a in in_context if a in every), *every]
        return next((a for a in ranked if self.hint and a.lemma.lower() in self.hint.split()), next(iter(ranked), None))

    @cached_property
    def readings(self) -> list[Analysis]:
        """Every reading of every accepted answer."""
        return [a for text in self.accepted for a in readings_of(self._changed_word(text))]

    @cached_property
    def synonyms(self) -> set[str]:
        lemmas = {a.lemma.lower() for a in self.readings} | {text.lower() for text in self.accepted}
        found = {word for group in _INTERCHANGEABLE if group & lemmas for word in group}
        if self.wordnet:
            found |= {word for lemma in lemmas for sense in self.wordnet.senses_of(lemma) for word in sense.words}
        return found

    def allows(self, option: str) -> bool:
        """Whether the option is an accepted answer, or a parallel form or synonym of one, under any reading."""
        option = _bare(option)
        if option.casefold() in {text.casefold() for text in self.accepted}:
            return True
        words = option.split()
        if len(words) == len(self.words) > 1:
            others = [(a, b) for at, (a, b) in enumerate(zip(words, self.words, strict=True)) if at != self.at]
            if not all(_same_cell(a, readings_of(b), {r.lemma.lower() for r in readings_of(b)}) for a, b in others):
                return False
        lemmas = self.synonyms | {a.lemma.lower() for a in self.readings}
        return _same_cell(self._changed_word(option), self.readings, lemmas)

    def is_near_synonym(self, option: str) -> bool:
        near = {word for a in self.readings for word in self.wordnet.neighbours(a.lemma)} if self.wordnet else set()
        return any(a.lemma in near for a in readings_of(self._changed_word(_bare(option))))

    def spelled(self, word: str) -> str:
        """The answer with `word` in place of its own, in the same letter case."""
        cased = word[:1].upper() + word[1:] if self.word[0].isupper() else word
        return " ".join([*self.words[: self.at], cased, *self.words[self.at + 1 :]]) + self._punctuation

    def _changed_word(self, text: str) -> str:
        words = text.split() or [""]
        return words[self.at if len(words) == len(self.words) else -1]


def _bare(text: str) -> str:
    return text.rstrip(".,!?… ") or text


def _inflects(word: str) -> bool:
    return any(a.form not in ("", "neg", "nud", "tud", "?") and a.pos != "D" for a in analyse(word.lower())[:1])


def _same_cell(word: str, readings: Iterable[Analysis], lemmas: set[str]) -> bool:
    own = {(a.lemma.lower(), a.cell) for a in analyse(word.lower()) + analyse(word)}
    for reading in readings:
        if word.lower() in map(str.lower, synthesise(reading.lemma, reading.cell, reading.pos, True)):
            return True
        if any((lemma, reading.cell) in own for lemma in lemmas):
            return True
    return False
