"""Drawing a seeded sample of senses that make good questions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from estdata.items import Candidate, Flag, Notice, Origin, Reading, Words
from estdata.words.faults import gives_away, is_cross_reference, is_vague, kindred_word, tokens
from estdata.words.senses import PARTS_OF_SPEECH, Sense, draw_order
from estdata.words.synonyms import matching_synonyms
from estdata.words.wordnet import WordNet

Stratify = Literal["pos", "frequency"]
BANDS = {"frequent": 3_000, "medium": 10_000, "rare": float("inf")}
"""The last rank in each band."""
_LEFT_OUT = {
    "released": "the word is in an earlier release",
    "name": "it is a name, an abbreviation or a word's part",
    "no-definition": "it has no definition",
    "cross-reference": "the definition is only a cross-reference",
    "ambiguous": "an unrelated word has the same definition",
    "gives-away": "the definition gives the word away",
    "same-word": "another sense of the word is in the sample",
}


@dataclass
class Sampler:
    """Judges senses one by one until the sample is full, so that only those need to be analysed or fetched."""

    size: int
    seed: int = 0
    stratify: Stratify | None = None
    ranks: Mapping[str, int] = field(default_factory=dict)
    released: Collection[str] = ()
    wordnet: WordNet | None = None

    def __post_init__(self) -> None:
        strata = {"pos": sorted(set(PARTS_OF_SPEECH.values())), "frequency": list(BANDS), None: [""]}[self.stratify]
        self._room = Counter(strata[turn % len(strata)] for turn in range(min(self.size, 10**6)))
        self._chosen: dict[str, Candidate] = {}
        self._left_out, self._strata = Counter[str](), Counter[str]()
        self._defined: dict[str, list[Sense]] = defaultdict(list)

    def draw_from(self, senses: Sequence[Sense]) -> Reading:
        """A sample of a whole dictionary."""
        for sense in senses:
            self._index(sense)
        reading = self.draw(sorted(senses, key=lambda sense: draw_order(self.seed, sense.word, *sense.definitions)))
        reading.candidates.sort(key=lambda candidate: candidate.origin.line or 0)
        return reading

    def draw(self, shuffled: Iterable[Sense]) -> Reading:
        """The first good senses. What a small stratum cannot fill goes to the others."""
        spare = []
        for sense in shuffled:
            if self._room[self._stratum(sense)] > 0:
                self._consider(sense)
            else:
                spare.append(sense)
            if len(self._chosen) == self.size:
                break
        for sense in spare:
            if len(self._chosen) < self.size:
                self._consider(sense)
        return Reading(list(self._chosen.values()), self._notices())

    def wants(self, word: str) -> bool:
        """Whether a word is worth fetching."""
        if fault := self._word_fault(word):
            self._left_out[fault] += 1
        return not fault and (self.stratify != "frequency" or self._room[self._band(word)] > 0)

    def _band(self, word: str) -> str:
        return next(band for band, last in BANDS.items() if self.ranks.get(word, float("inf")) <= last)

    def _stratum(self, sense: Sense) -> str:
        return self._band(sense.word) if self.stratify == "frequency" else (self.stratify and sense.pos) or ""

    def _index(self, sense: Sense) -> None:
        for definition in sense.definitions:
            self._defined[" ".join(tokens(definition))].append(sense)

    def _twins(self, definition: str) -> list[Sense]:
        return self._defined.get(" ".join(tokens(definition)), [])

    def _word_fault(self, word: str) -> str | None:
        if word.casefold() in self.released:
            return "released"
        if word != word.lower() or word.strip("-.") != word or not tokens(word):
            return "name"
        return "same-word" if word in self._chosen else None

    def _consider(self, sense: Sense) -> None:
        fault = self._word_fault(sense.word) or (None if sense.definitions else "no-definition")
        added = matching_synonyms(sense, self.wordnet) if self.wordnet and not fault else []
        sense = replace(sense, synonyms=(*sense.synonyms, *added))
        faults = {} if fault else {text: self._definition_fault(text, sense) for text in sense.definitions}
        if not (definitions := [text for text, why in faults.items() if not why]):
            self._left_out[fault or next(filter(None, faults.values()))] += 1
            return
        related = [word for text in definitions for twin in self._twins(text) for word in twin.words]
        content = Words(
            definitions=definitions,
            word=sense.word,
            answers=list(dict.fromkeys([*sense.words, *related])),
            level=sense.level,
            category=sense.pos,
            topics=[self._band(sense.word)] if self.ranks else [],
            machine_made=["answers"] if added else [],
        )
        flags = []
        if is_vague(definitions):
            flags.append(Flag(code="vague-definition", reason="The definition may fit other words too."))
        if kin := kindred_word(" ".join(definitions), sense):
            flags.append(Flag(code="kindred-word", reason=f"{kin!r} in the definition may give the word away."))
        self._chosen[sense.word] = Candidate(content, Origin(line=sense.line), tuple(flags))
        self._index(sense)
        self._room[self._stratum(sense)] -= 1
        self._strata[self._stratum(sense) or "other"] += 1

    def _definition_fault(self, definition: str, sense: Sense) -> str | None:
        if is_cross_reference(definition):
            return "cross-reference"
        if any(set(twin.words).isdisjoint(sense.words) for twin in self._twins(definition)):
            return "ambiguous"
        return "gives-away" if gives_away(definition, sense) else None

    def _notices(self) -> list[Notice]:
        notices = [
            Notice(code=code, message=f"left out {count} because {why}")
            for code, why in _LEFT_OUT.items()
            if (count := self._left_out[code])
        ]
        if self.stratify:
            sizes = ", ".join(f"{count} {name}" for name, count in sorted(self._strata.items()))
            notices.append(Notice(code="strata", message=f"by {self.stratify}: {sizes}"))
        if len(self._chosen) < self.size:
            message = f"only {len(self._chosen)} of the {self.size} words asked for could be had"
            notices.append(Notice(code="short-sample", message=message))
        return notices
