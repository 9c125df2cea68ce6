"""Cue words that a document shows by its own use of them, for languages and wordings that no profile lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from estdata.documents.model import Line
from estdata.exams.keys.variants import Variant, plain_name
from estdata.languages import Cue, Language

MIN_STATED_ANSWERS = 5
RIGHT_MARGIN = 480
"""Where it begins on an A4 or Letter page, in points."""
_WORDS = r"[^\W\d_]{3,}\.?(?: [^\W\d_]{2,}\.?){0,2}"
_STATED = re.compile(rf"(?:\(?\d{{1,3}}[.)]? )?({_WORDS}) ?: ?\(?([A-Ha-hА-Да-д1-5])(?:[).](?: |$)|$)")
_SCORED = re.compile(
    r"(?:(?:[?:]|[^\W\d]{3}\.) \d ([^\W\d]{1,8})\.?|[?:.] [(\[/]\d(?:[.,]\d\d?)? ([^\W\d]{1,8})\.?[)\]/])$"
)
_SCORED_FIRST = re.compile(r"\d{1,3}[.)] [(\[]\d\d? ([^\W\d]{1,8})\.?[)\]]")
_SCORE_ALONE = re.compile(r"[(/]?1 ([^\W\d]{3,8})[)/]?")
_NAMED = re.compile(r"([^\W\d_]{4,}) ([A-H])")


def with_learned_words(language: Language, texts: Iterable[Line]) -> Language:
    """`Svar: B` under many questions names an answer, and `(2 Pkt.)` after them points.

    Cells `Häfte A` and `Häfte B` alone name versions, and `igaz (I)` gives a verdict's letter.
    """
    stated: dict[str, Counter[str]] = defaultdict(Counter)
    named: dict[str, set[str]] = defaultdict(set)
    scored: Counter[str] = Counter()
    lines = list(texts)
    wordings = [line.text for line in lines]
    alone = (_SCORE_ALONE.fullmatch(line.text) for line in lines if line.x0 > RIGHT_MARGIN)
    scored.update(score[1].casefold() for score in alone if score)
    bracketed = "\n".join(text for text in wordings if "(" in text)
    for text in wordings:
        if match := _SCORED.search(text[-24:]):
            scored[(match[1] or match[2]).casefold()] += 1
        elif match := _SCORED_FIRST.match(text):
            scored[match[1].casefold()] += 1
        if ":" in text and (match := _STATED.match(text)):
            # After a bare word a number may as well be points or a level.
            if match[2].isalpha() or text[0].isdigit():
                stated[match[1].rstrip(".").casefold()][match[2]] += 1
        elif len(text) < 20 and (match := _NAMED.fullmatch(text)):
            named[match[1].casefold()].add(match[2])
    answers = [word for word, own in stated.items() if own.total() >= MIN_STATED_ANSWERS and len(own) > 2]
    versions = [word for word, names in named.items() if names >= {"A", "B"}]
    learned: dict[Cue, list[str]] = {"answer": answers[:1] * (len(answers) == 1), "variant": versions}
    learned["points"] = [word for word, count in scored.items() if count >= MIN_STATED_ANSWERS]
    for cue in ("true", "false"):
        learned[cue] = list(set(re.findall(rf"{language.pattern(cue)} \(([^\W\da-eA-E])\)", bracketed)))
    others = [cue for cue in language.words if cue not in ("true", "paper")]
    new = {cue: [word for word in words if not language.means(word, cue, *others)] for cue, words in learned.items()}
    if not any(new.values()):
        return language
    words = language.words | {cue: language.words.get(cue, []) + own for cue, own in new.items()}
    return Language(**language.model_dump() | {"words": words})


def version_in_common(headers: Iterable[str], texts: Iterable[Line], language: Language) -> list[Variant]:
    """Of a key's headings that differ in one word, `Paper A` and `Paper B`, the only one that the paper carries too."""
    kinds: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for words in (plain_name(line.text).split() for line in texts if 1 < len(line.words) < 6):
        for first, second in pairwise(words) if words and not words[0].isdecimal() else ():
            kinds[first, True].add(f"{first} {second}")
            kinds[second, False].add(f"{first} {second}")
    title = "".join(f" {plain_name(header)} |" for header in headers)
    others: tuple[Cue, ...] = ("task", "part", "question", "passage", "picture", "points")
    found = set()
    for (word, _), names in kinds.items():
        carried = [name for name in names if f" {name} " in title]
        are_codes = all(re.search(r"[^\W\d]\d", name) for name in names)
        is_kind = len(word) > 1 and (are_codes or not any(language.means(word, cue) for cue in others))
        found |= set(carried) if is_kind and len(names) > 1 and len(carried) == 1 else set()
    return [Variant("", name) for name in found] if len(found) == 1 else []
