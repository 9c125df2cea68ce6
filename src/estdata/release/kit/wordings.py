"""Where a reply names an option in other words than the option's own: in another case, in part, or by a synonym."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Prefix

_ENDING = r"(?:[aeiu]?(?:sse|st|s|le|lt|l|ks|ni|na|ga)|[aeiu]|(?<=[aeiu])[td])"
# What a sentence tells comes last. Before another word, `Tallinna lahes` or `Tartust lõunas` only places something.
_ENDS_A_CLAUSE = r"(?=[.,;:!?)“”\"]|$| [(–—-]| (?:või|ega|ja|ning)\b)"
_NAME = re.compile(r"(?:[A-ZÕÄÖÜŠŽ][\w.'’-]* ){1,3}([A-ZÕÄÖÜŠŽ][a-zõäöüšž]{2,})")
_FIRST_NAME = re.compile(r"([A-ZÕÄÖÜŠŽ][\w-]*|(?<!\w)[A-ZÕÄÖÜŠŽ]\.) $")
_SHORTEST_STEM = 4
_TRUE, _FALSE = "õige|tõene|tõsi|true|totta", "vale|väär|false|väärin"
_NEGATION = re.compile(r"\b(?:ei|mitte|pole|ilma|not|no)\b")


def other_wordings(text: str, options: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """An option's index, and the start and end of the words that stand for it."""
    for index, option in enumerate(options):
        others = [other.casefold() for place, other in enumerate(options) if place != index]
        if len(options) <= 3 and (verdict := _verdict(option)) and any(map(_verdict, others)):
            for hit in re.finditer(rf"\b(?:{verdict}){_ENDS_A_CLAUSE}", text, re.I | re.M):
                yield index, *hit.span()
            continue
        if (dotted := re.sub(r"(?<=\d),(?=\d)", ".", option)) != option and dotted.casefold() not in others:
            for hit in re.finditer(rf"(?<![\w.,−-]){re.escape(dotted)}(?!\w|[.,/]\d)", text):
                yield index, *hit.span()
        # Where the options are forms of one word, the form is the answer.
        if len(option) >= _SHORTEST_STEM and not any(_share_a_stem(option.casefold(), other) for other in others):
            for hit in re.finditer(rf"(?<![\w-]){_inflected(option)}{_ENDS_A_CLAUSE}", text, re.I | re.M):
                yield index, *hit.span()
        if (name := _NAME.fullmatch(option)) and not any(name[1].casefold() in other for other in others):
            for hit in re.finditer(rf"(?<![\w-])(?:{name[1]}|{_inflected(name[1])}){_ENDS_A_CLAUSE}", text, re.M):
                first_name = _FIRST_NAME.search(text[max(0, hit.start() - 30) : hit.start()])
                if not first_name or _is_given_name(first_name[1], option):
                    yield index, *hit.span()


def plainly_typed(text: str) -> str:
    """`H₂O` as `H2O`, and `20 %` as `20%`. Superscripts stay, since `10²` is not `102`."""
    return re.sub(r"(?<=\d) (?=\D)|_|[{}$]", "", text.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")))


def shortened(text: str, options: Sequence[str]) -> frozenset[int]:
    """The short names that hold this text as a capitalised word: `Peipsi` for `Peipsi järv`."""
    if len(text) < _SHORTEST_STEM or not text[0].isupper():
        return frozenset()
    holders = [index for index, option in enumerate(options) if text in option.split()]
    are_names = all(len(options[index].split()) <= 3 and not _NEGATION.search(options[index]) for index in holders)
    return frozenset(holders if are_names and len(holders) == 1 else [])


def _verdict(option: str) -> str | None:
    return next((words for words in (_TRUE, _FALSE) if re.fullmatch(words, option, re.I)), None)


def _inflected(option: str) -> str:
    """A pattern for the singular cases of the last word. Of the stems that change, only the regular ones are known."""
    if not option[-1].isalpha():
        return r"(?!)"
    stems = {option}
    for nominative, stem in (("([kpt])$", r"\1\1"), (r"([kpts])\1$", r"\1"), ("e([lr])$", r"\1"), ("ne$", "se")):
        stems.add(re.sub(nominative, stem, option))
    genitive = f"|{re.escape(option[:-2])}s[et]" if option.endswith("ne") else ""
    return f"(?:(?:{'|'.join(map(re.escape, sorted(stems)))}){_ENDING}{genitive})"


def _share_a_stem(option: str, other: str) -> bool:
    shared = Prefix.similarity(option, other)
    shorter, longer = sorted((len(option) - shared, len(other) - shared))
    return shared >= 3 and (shorter == 0 or (shorter <= 3 and longer <= 5))


def _is_given_name(word: str, option: str) -> bool:
    """`Hansen` and `H.` belong to `A. H. Tammsaare`; `Karl` does not belong to `Oskar Luts`."""
    return any(word == own or ("." in word + own and word[0] == own[0]) for own in option.split()[:-1])
