"""Definitions that make a bad question."""

import re
from collections.abc import Iterable, Sequence

from estdata.morphology.letters import shared_start
from estdata.morphology.vabamorf import analyse
from estdata.words.senses import Sense

SHORTEST_PART, SHORTEST_STEM = 3, 5
VAGUE_WORDS = 2
_CROSS_REFERENCE = re.compile(
    r"(?:[<>=→↑]+|(?:vt|vrd|vaata|võrdle)\b\.?(?: ka\b)?|(?:see)?sama,? (?:mis|kui)\b|(?:sün|lüh)\b\.?|sünonüüm:)"
    r"\s*\S+(?:\s+\S+){0,3}",
    re.I,
)
_FUNCTION_WORDS = {"olema", "ei", "või", "ja", "mis", "kes", "see", "miski", "keegi", "mingi", "hrl", "vms", "näit"}


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def is_cross_reference(definition: str) -> bool:
    return bool(_CROSS_REFERENCE.fullmatch(definition)) or not tokens(definition)


def lemmas(texts: Iterable[str]) -> set[str]:
    """Every lemma that a content word of the texts may have."""
    words = [word for text in texts for word in tokens(text)]
    found = {a.lemma.casefold() for word in words for a in analyse(word, True) if a.pos in "SAVDH"}
    return {lemma for lemma in found if len(lemma) > 2} - _FUNCTION_WORDS


def _roots(word: str) -> set[str]:
    """The word, its lemmas, its compound parts, and those parts' lemmas: raudtee gives raud and tee."""
    readings = analyse(word, True)
    parts = {part.casefold() for a in readings if len(a.parts) > 1 for part in a.parts}
    of_parts = {a.lemma.casefold() for part in parts for a in analyse(part) if a.pos in "SA" and "pl" not in a.form}
    return {word, *parts, *of_parts, *(a.lemma.casefold() for a in readings)}


def gives_away(definition: str, sense: Sense) -> bool:
    """Whether it holds an accepted answer in any form, a part of the word, the word as a part, or the word's stem."""
    words = tokens(definition)
    forms = [{word, *(a.lemma.casefold() for a in analyse(word, True))} for word in words]
    for answer in filter(None, map(tokens, sense.words)):
        if all(any(part in form for form in forms) for part in answer):
            return True
    own = tokens(sense.word)
    roots = {root for word in own for root in _roots(word) if len(root) >= SHORTEST_PART or root == word}
    if any((_roots(word) & roots) - _FUNCTION_WORDS for word in words):
        return True
    return any(_share_a_stem(word, root, SHORTEST_STEM) for word in words for root in roots)


def kindred_word(definition: str, sense: Sense) -> str | None:
    """A word of the definition that starts like the answer or a part of it (kandja, kandmine), or holds a synonym."""
    roots = {root for own in tokens(sense.word) for root in _roots(own)}
    for token in tokens(definition):
        forms = {token, *(a.lemma.casefold() for a in analyse(token, True))} - _FUNCTION_WORDS
        alike = any(_share_a_stem(form, root, SHORTEST_STEM - 1) for form in forms for root in roots)
        if alike or _roots(token) & set(sense.synonyms):
            return token
    return None


def is_vague(definitions: Sequence[str]) -> bool:
    """Very short, or only a note on what the word is said of."""
    telling = [text for text in definitions if not re.fullmatch(r"[^:;()]* kohta\W*", text)]
    return sum(len(tokens(text)) for text in telling) <= VAGUE_WORDS


def _share_a_stem(first: str, second: str, letters: int) -> bool:
    shared = shared_start(first, second)
    return shared >= letters and 2 * shared >= min(len(first), len(second))
