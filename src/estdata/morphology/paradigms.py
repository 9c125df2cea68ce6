"""A declinable word's forms, the usual one first."""

import re
from dataclasses import dataclass
from functools import cached_property

from estdata.morphology.letters import shared_start
from estdata.morphology.vabamorf import analyse, synthesise

# Everyday nouns that share their nominative with a rarer word. Model-written; it orders forms and removes none.
_USUAL_GENITIVES = tuple(
    """kooli koti jutu looma silma juhi palga kurgi soola side kastme peo nuku tuki laadi kalli koori maksu
    tähe lõigu saate teate riigi liigi kirja marsi vaate tunde mõtte rolli tassi pargi hinna paari rühma
    marja seadme pilgu lipu laigu napsu kapi astme männi sule koogi tamme soki vaala""".split()  # noqa: SIM905
)


def _guess(lemma: str, cell: str, pos: str) -> tuple[str, ...]:
    """Vabamorf's guess. It makes none for many adjectives, or for short words that it takes for abbreviations."""
    if forms := synthesise(lemma, cell, pos, True):
        return forms
    if pos == "A" and lemma.endswith("ne"):
        model = "oluline" if lemma.endswith("line") else "punane" if lemma[-3:-2] in "aeiouõäöü" else "moodne"
        return tuple(lemma[:-2] + form[len(model) - 2 :] for form in synthesise(model, cell, "A"))
    in_compound = tuple(form.removeprefix("kivi") for form in synthesise(f"kivi{lemma}", cell, "S", True))
    return synthesise(lemma, cell, "S", True) or in_compound


@dataclass(frozen=True)
class Paradigm:
    """`guessed` is set for a word that is not in Vabamorf's lexicon."""

    lemma: str
    pos: str
    guessed: bool = False

    @cached_property
    def genitives(self) -> list[str]:
        return sorted(self._forms("sg g"), key=lambda form: not form.endswith(_USUAL_GENITIVES))

    @property
    def has_homonyms(self) -> bool:
        """Whether there are several stems, other than the regular pair väikese and väikse."""
        return len({re.sub("kese$", "kse", form) for form in self.genitives}) > 1

    def forms(self, cell: str) -> list[str]:
        return sorted(self._forms(cell), key=lambda form: self._rarity(form, cell))

    def reads_back(self, form: str, cell: str) -> bool:
        """Whether analysis finds this word in this cell again."""
        lemma = self.lemma.casefold()
        return any(a.cell == cell and a.lemma.casefold() == lemma for a in analyse(form, self.guessed))

    def _forms(self, cell: str) -> tuple[str, ...]:
        if not self.guessed:
            return synthesise(self.lemma, cell, self.pos)
        return (self.lemma,) if cell == "sg n" else _guess(self.lemma, cell, self.pos)

    @cached_property
    def _plural_stems(self) -> list[str]:
        return self.forms("pl g")

    def _rarity(self, form: str, cell: str) -> tuple[int, ...]:
        if cell == "pl p":
            return (form.endswith("sid"), form.endswith("seid"))
        if cell == "pl g":
            # Õnnelike is usual, but so is jalgade.
            return (form.endswith("ikkude") or not form.endswith(("de", "te", "ike")), self._stem_rank(form))
        if cell.startswith("pl") and cell != "pl n":
            stems = self._plural_stems
            return (next((rank for rank, stem in enumerate(stems) if form.startswith(stem)), len(stems)),)
        # A short illative that is only the genitive again (hamba, loengu) is rare.
        bare = cell == "sg ill" and form in self.genitives and form not in self._forms("sg p")
        return (self._stem_rank(form), bare)

    def _stem_rank(self, form: str) -> int:
        """Which of the homonyms' stems a form is built on. Where the grade changes, the stem vowel tells."""
        vowel = re.sub("(de|te)$", "", form)[-1:]
        fits = [(form.startswith(stem), stem[-1] == vowel, shared_start(stem, form)) for stem in self.genitives]
        return fits.index(max(fits)) if fits else 0
