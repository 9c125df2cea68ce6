"""A model's votes on the pairs, asked in both orders, and how far they can be trusted."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from estdata import llm
from estdata.eval.arena.folder import Pair
from estdata.eval.arena.votes import Vote, Winner
from estdata.eval.stats import Interval, interval
from estdata.files import read_text
from estdata.shipped import shipped

AS_SHOWN: dict[str, Winner] = {"A": "left", "B": "right", "tie": "tie"}
SWAPPED: dict[str, Winner] = {"A": "right", "B": "left", "tie": "tie"}


class Verdict(BaseModel):
    reason: str
    better: Literal["A", "B", "tie"]


@dataclass(frozen=True)
class Share:
    """With its 95% interval, clustered by pair; None when `n` is 0."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    @property
    def interval(self) -> Interval | None:
        return None if self.value is None else Interval(self.value, self.low or 0, self.high or 0)


@dataclass(frozen=True)
class Trust:
    """`missing` counts the verdicts that could not be read, by cause. `kappa` is Cohen's, against people."""

    pairs: int
    voted: int
    missing: dict[str, int]
    prefers_first: Share
    consistent: Share
    prefers_longer: Share
    people_prefer_longer: Share
    agreement: Share
    agreement_without_ties: Share
    people_agree: Share
    kappa: float | None


def requests_for(pairs: Sequence[Pair], max_tokens: int) -> list[llm.Request]:
    """Two a pair: as it is shown to people, and swapped."""
    rules = read_text(shipped("eval") / "judge" / "pair.md")
    cases = (
        {"question": pair.question, "reply_A": first, "reply_B": second}
        for pair in pairs
        for first, second in ((pair.left_text, pair.right_text), (pair.right_text, pair.left_text))
    )
    return [llm.Request(json.dumps(case, ensure_ascii=False), rules, (), Verdict, max_tokens) for case in cases]


def read_verdicts(
    judge: str, pairs: Sequence[Pair], replies: Sequence[llm.Reply], people: Sequence[Vote]
) -> tuple[list[Vote], Trust]:
    """A pair on which the two orders differ is a tie. One with an unreadable verdict has no vote."""
    votes, firsts, steady = {}, [], []
    for pair, shown, swapped in zip(pairs, replies[::2], replies[1::2], strict=True):
        if shown.status == swapped.status == "ok":
            said = shown.parsed.better, swapped.parsed.better
            is_steady = AS_SHOWN[said[0]] == SWAPPED[said[1]]
            votes[pair.key] = Vote(pair.left, pair.right, AS_SHOWN[said[0]] if is_steady else "tie", pair.key, judge)
            firsts += [(pair.key, better == "A") for better in said if better != "tie"]
            steady.append((pair.key, is_steady))
    both = [(vote.pair, vote.winner, votes[vote.pair].winner) for vote in people if vote.pair in votes]
    trust = Trust(
        pairs=len(pairs),
        voted=len(votes),
        missing=dict(Counter(reply.status for reply in replies if reply.status != "ok")),
        prefers_first=_share(firsts),
        consistent=_share(steady),
        prefers_longer=_prefers_longer(votes.values(), pairs),
        people_prefer_longer=_prefers_longer(people, pairs),
        agreement=_share((key, a == b) for key, a, b in both),
        agreement_without_ties=_share((key, a == b) for key, a, b in both if "tie" not in (a, b)),
        people_agree=_among(people),
        kappa=_kappa([(a, b) for _, a, b in both]),
    )
    return list(votes.values()), trust


def _share(outcomes: Iterable[tuple[str, bool]]) -> Share:
    if not (listed := list(outcomes)):
        return Share(None, None, None, 0)
    found = interval([hit for _, hit in listed], [key for key, _ in listed])
    return Share(found.value, found.low, found.high, len(listed))


def _prefers_longer(votes: Iterable[Vote], pairs: Sequence[Pair]) -> Share:
    lead = {pair.key: len(pair.left_text) - len(pair.right_text) for pair in pairs}
    decided = (vote for vote in votes if vote.winner != "tie" and lead.get(vote.pair))
    return _share((vote.pair, (vote.winner == "left") == (lead[vote.pair] > 0)) for vote in decided)


def _among(people: Sequence[Vote]) -> Share:
    earlier: dict[str, list[Winner]] = {}
    outcomes = []
    for vote in (vote for vote in people if vote.pair):
        outcomes += [(vote.pair, vote.winner == other) for other in earlier.setdefault(vote.pair, [])]
        earlier[vote.pair].append(vote.winner)
    return _share(outcomes)


def _kappa(both: Sequence[tuple[Winner, Winner]]) -> float | None:
    ours, theirs, total = Counter(a for a, _ in both), Counter(b for _, b in both), len(both)
    by_luck = sum(ours[winner] * theirs[winner] for winner in ours)
    return (total * sum(a == b for a, b in both) - by_luck) / (total**2 - by_luck) if by_luck < total**2 else None
