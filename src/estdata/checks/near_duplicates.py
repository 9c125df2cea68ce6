"""Items that ask the same thing in slightly different words or spelling, within a set or across sets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rapidfuzz import fuzz

from estdata.checks.text import answers, asked, options, words
from estdata.items import Flag, Item

SIMILAR = 85
RESPELLED = 75
RAREST_WORDS = 4
MOST_CANDIDATES = 50
_SUMS = re.compile(r"\d+|[+×÷=<>√^]|(?<![^\W\d])[-−](?=\s?\d)")


@dataclass(frozen=True, slots=True)
class _Entry:
    item: Item
    text: str
    options: str
    answers: str
    sums: list[str]

    @classmethod
    def of(cls, item: Item) -> Self:
        question = asked(item.content)
        offered, right = (" ".join(sorted(texts(item.content))).casefold() for texts in (options, answers))
        return cls(item, " ".join(words(question)), offered, right, _SUMS.findall(question))


def check_near_duplicates(items: Sequence[Item]) -> dict[str, list[Flag]]:
    """Flag the later of two such items in a set, and both when they are in different sets.

    Exact copies within a set are left to `check_twins`.
    """
    flags: dict[str, list[Flag]] = {}
    for earlier, later in _candidates([_Entry.of(item) for item in items]):
        first, second = earlier.item, later.item
        across = first.set != second.set
        if second.id in flags and (not across or first.id in flags):
            continue
        if _alike(earlier, later) and (across or first.content.fingerprint() != second.content.fingerprint()):
            for item, other in [(second, first), (first, second)][: 1 + across]:
                quote = " ".join(asked(other.content).split())[:120]
                reason = f'Much the same as {other.id} in {other.set} ({other.file}): "{quote}"'
                flags.setdefault(item.id, [Flag(code="near-duplicate", reason=reason)])
    return flags


def _candidates(entries: list[_Entry]) -> Iterator[tuple[_Entry, _Entry]]:
    """Pairs that share one of their rarest words, which keeps the work linear in the number of items."""
    vocabularies = [set(f"{entry.text} {entry.answers}".split()) for entry in entries]
    frequency = Counter(word for vocabulary in vocabularies for word in vocabulary)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, (entry, vocabulary) in enumerate(zip(entries, vocabularies, strict=True)):
        shared = sorted((frequency[word], word) for word in vocabulary if frequency[word] > 1)
        keys = [entry.text, *(word for _, word in shared[:RAREST_WORDS])] if entry.text else []
        for earlier in sorted({earlier for key in keys for earlier in holders[key][-MOST_CANDIDATES:]}):
            if entries[earlier].sums == entry.sums:
                yield entries[earlier], entry
        for key in keys:
            holders[key].append(index)


def _alike(first: _Entry, second: _Entry) -> bool:
    def similar(one: str, other: str, least: int = SIMILAR) -> bool:
        return one == other or bool(fuzz.ratio(one, other, score_cutoff=least))

    a, b = first.item, second.item
    if a.content.kind == "declension":  # one phrase in two cases differs by a letter or two, on purpose
        return first.text == second.text
    if not similar(first.text, second.text):
        return False
    passages = [getattr(item.content, "context", None) for item in (a, b)]
    if passages[0] and passages[1] and not similar(passages[0], passages[1]):
        return False
    ours, theirs = set(first.text.split()), set(second.text.split())
    respelled = similar(" ".join(sorted(ours - theirs)), " ".join(sorted(theirs - ours)), RESPELLED)
    if respelled and similar(first.options, second.options):
        return True
    # The statements of one task share its instruction, its options and often its answer.
    one_task = a.source_id == b.source_id and first.options and first.options == second.options
    if one_task and fuzz.ratio(*_after_common_start(first.text, second.text)) < SIMILAR:
        return False
    return bool(first.answers) and similar(first.answers, second.answers)


def _after_common_start(first: str, second: str) -> tuple[str, str]:
    start = next((index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)
    return first[start:], second[start:]
