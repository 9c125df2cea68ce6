"""Which items belong together, and which are set aside as few-shot examples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from estdata.items import Choice, Content, Declension, MultiChoice, Span, Words, comparable, digest

EXAMPLES = 5
MAX_EXAMPLE_SHARE = 0.2


def cluster_of(content: Content) -> str:
    """The same for items that share a passage, phrase or word, or that ask one question with other distractors."""
    if isinstance(content, Choice | MultiChoice | Span) and content.context:
        shared = content.context
    elif isinstance(content, Choice) and content.answer is not None:
        shared = f"{content.question}\n{content.options[content.answer]}"
    elif isinstance(content, Declension):
        shared = content.phrase
    elif isinstance(content, Words):
        shared = content.word
    else:
        shared = content.identity()
    return digest(comparable(shared))


def example_clusters(here: Counter[str], everywhere: Mapping[str, int]) -> set[str]:
    """Whole clusters that occur in this part alone: the smallest, and by hash, so that they seldom change."""
    own = sorted((size, cluster) for cluster, size in here.items() if size == everywhere[cluster])
    room = here.total() * MAX_EXAMPLE_SHARE
    chosen = set()
    for size, cluster in own[:EXAMPLES]:
        if (room := room - size) >= 0:
            chosen.add(cluster)
    return chosen


def varied_first(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """One item of each cluster before a second of any, since the first rows are the examples that get used."""
    seen: Counter[str] = Counter()
    turns = []
    for row in sorted(rows, key=lambda row: row["fingerprint"]):
        turns.append((seen[row["cluster"]], row))
        seen[row["cluster"]] += 1
    return [row for _, row in sorted(turns, key=lambda turn: turn[0])]
