"""Vabamorf's analysis and synthesis, with their traps closed: no silent guessing, no duplicates, both illatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

MAX_WORD_LENGTH = 100
NOUNS = ("S", "H")
ADJECTIVES = ("A", "C", "U")
DECLINABLE = (*NOUNS, *ADJECTIVES, "O", "N", "P")


@dataclass(frozen=True, slots=True)
class Analysis:
    """One reading of a word. `form` is Vabamorf's code, such as `sg g`, and `parts` a compound's roots."""

    lemma: str
    pos: str
    form: str
    parts: tuple[str, ...]

    @property
    def cell(self) -> str:
        """The form, with the short illative counted as the illative that it is."""
        return "sg ill" if self.form == "adt" else self.form


@cache
def _engine() -> Any:
    from estnltk.vabamorf.morf import Vabamorf

    return Vabamorf.instance()


def _is_safe(word: str) -> bool:
    return 0 < len(word) <= MAX_WORD_LENGTH and word.isprintable() and " " not in word


def _analyses(word: dict[str, Any]) -> tuple[Analysis, ...]:
    found = (Analysis(a["lemma"], a["partofspeech"], a["form"], tuple(a["root_tokens"])) for a in word["analysis"])
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=200_000)
def analyse(word: str, guess: bool = False) -> tuple[Analysis, ...]:
    """Every reading of a word. An unknown word has none, unless `guess` is on."""
    if not _is_safe(word):
        return ()
    return _analyses(_engine().analyze([word], disambiguate=False, guess=guess, propername=False)[0])


def analyse_sentence(words: Sequence[str]) -> list[tuple[Analysis, ...]]:
    """The readings of each word that its sentence leaves likely."""
    safe = [word if _is_safe(word) else "-" for word in words]
    return (
        [_analyses(word) for word in _engine().analyze(safe, disambiguate=True, guess=True, propername=True)]
        if safe
        else []
    )


@lru_cache(maxsize=200_000)
def synthesise(lemma: str, cell: str, pos: str, guess: bool = False) -> tuple[str, ...]:
    """Every parallel form, of every homonym. For `sg ill` the short illative comes first."""
    if not _is_safe(lemma):
        return ()
    codes = ("adt", cell) if cell == "sg ill" else (cell,)
    forms = (form for code in codes for form in _engine().synthesize(lemma, code, pos, "", guess, False))
    return tuple(dict.fromkeys(forms))
