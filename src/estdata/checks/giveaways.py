"""Ways to get items right without knowing the answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from string import ascii_uppercase

from estdata.checks.text import answers, asked, options, words
from estdata.items import Choice, Flag, Item

SIGNIFICANCE = 0.01
SHORTEST_LEAK = 3
SHORTEST_STEM, LONGEST_ENDING = 5, 3
SCALE_USES = 3
_CAN_LEAK = ("choice", "multichoice", "words", "span", "summary")


@dataclass(frozen=True)
class Finding:
    """A fault of a set as a whole, which no single item can be blamed for."""

    code: str
    message: str
    p: float


def check_leaks(items: Sequence[Item]) -> dict[str, list[Flag]]:
    """Flag an item whose question holds its answer and none of its wrong options."""
    uses = Counter(frozenset(options(item.content)) for item in items)
    flags = {}
    for item in items:
        content, offered = item.content, options(item.content)
        # "Is this true?" does not give away the true of true and false.
        if content.kind not in _CAN_LEAK or (len(offered) == 2 and uses[frozenset(offered)] >= SCALE_USES):
            continue
        question, right = " ".join(words(asked(content))), answers(content)
        leaked = [
            answer for answer in right if len("".join(words(answer))) >= SHORTEST_LEAK and _holds(question, answer)
        ]
        if leaked and not any(_holds(question, option) for option in offered if option not in right):
            flags[item.id] = [Flag(code="answer-leak", reason=f"The question contains its answer {leaked[0][:80]!r}.")]
    return flags


def check_balance(items: Sequence[Item]) -> list[Finding]:
    """Whether always taking one position, or the longest option, beats chance."""
    choices = [c for c in (item.content for item in items) if isinstance(c, Choice) and c.answer is not None]
    return [found for found in (*_position_bias(choices), *_longest_option(choices)) if found.p < SIGNIFICANCE]


def _holds(question: str, answer: str) -> bool:
    """As whole words, or with a case ending after a long one."""
    phrase = " ".join(words(answer))
    if not phrase or phrase not in question:
        return False
    ending = LONGEST_ENDING if len(phrase) >= SHORTEST_STEM else 0
    return bool(re.search(rf"\b{re.escape(phrase)}[^\W\d]{{0,{ending}}}\b", question))


def _position_bias(choices: list[Choice]) -> list[Finding]:
    by_size: dict[int, Counter[int]] = defaultdict(Counter)
    for choice in choices:
        by_size[len(choice.options)][choice.answer or 0] += 1
    findings = []
    for size, positions in sorted(by_size.items()):
        [(position, hits)], total = positions.most_common(1), positions.total()
        # Bonferroni: the commonest position is the best of `size` tries.
        p = min(1.0, size * _at_least(hits, total, 1 / size))
        message = f"{ascii_uppercase[position % 26]} is right in {hits} of the {total} items with {size} options"
        findings.append(Finding("position-bias", f"{message} ({hits / total:.0%}; chance {1 / size:.0%}).", p))
    return findings


def _longest_option(choices: list[Choice]) -> list[Finding]:
    lengths = [([len(option) for option in choice.options], choice.answer or 0) for choice in choices]
    decided = [(sizes, answer) for sizes, answer in lengths if sizes.count(max(sizes)) == 1]
    if not decided:
        return []
    hits, total = sum(sizes[answer] == max(sizes) for sizes, answer in decided), len(decided)
    chance = fmean(1 / len(sizes) for sizes, _ in decided)
    message = f"The longest option is right in {hits} of the {total} items that have one"
    return [
        Finding(
            "longest-option", f"{message} ({hits / total:.0%}; chance {chance:.0%}).", _at_least(hits, total, chance)
        )
    ]


def _at_least(hits: int, total: int, chance: float) -> float:
    from scipy.special import bdtrc

    return float(bdtrc(hits - 1, total, chance))
