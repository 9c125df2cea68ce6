"""Win rate, Elo and Bradley-Terry strength from votes, with percentile bootstrap intervals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import evalica
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from estdata.eval.arena.votes import LEFT_POINTS, Vote
from estdata.eval.remarks import Remarks

RESAMPLES = 1000
FEW_PAIRS = 10
Array = NDArray[Any]


@dataclass(frozen=True)
class Rating:
    """`low` and `high` bound `bradley_terry`. Models of different `group`s were never compared, even through others."""

    model: str
    win_rate: float
    elo: float
    bradley_terry: float
    low: float
    high: float
    win_rate_low: float
    win_rate_high: float
    elo_low: float
    elo_high: float
    votes: int
    group: int


class _Games:
    """Votes as arrays, with the models numbered."""

    def __init__(self, votes: Sequence[Vote]) -> None:
        self.models = sorted({name for vote in votes for name in (vote.left, vote.right)})
        number = {name: index for index, name in enumerate(self.models)}
        self.left, self.right = np.array([(number[vote.left], number[vote.right]) for vote in votes]).T
        self.points = np.array([LEFT_POINTS[vote.winner] for vote in votes])
        outcomes = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}
        self.winners = np.array([outcomes[vote.winner] for vote in votes], dtype=object)
        self.index = pd.RangeIndex(len(self.models))

    def wins(self, times: Array) -> Array:
        """The points that each model took from each other, with each vote counted so many times."""
        size = len(self.models)
        ahead = np.bincount(self.left * size + self.right, self.points * times, size**2)
        behind = np.bincount(self.right * size + self.left, (1 - self.points) * times, size**2)
        return (ahead + behind).reshape(size, size)

    def scores(self, times: Array) -> Array:
        wins = self.wins(times)
        played = (wins + wins.T).sum(axis=1)
        win_rate = np.divide(wins.sum(axis=1), played, out=np.full(len(played), np.nan), where=played > 0)
        taken = np.repeat(np.arange(len(times)), times)
        sides = self.left[taken], self.right[taken]
        elo = evalica.elo(*sides, self.winners[taken].tolist(), self.index).scores.sort_index()
        return np.array([win_rate, elo, _strengths(wins)])


def _has_finite_strengths(wins: Array) -> bool:
    return bool(connected_components(wins, connection="strong")[0] == 1)


def _strengths(wins: Array) -> Array:
    """With a geometric mean of 1. Where the likelihood has no maximum, each model also ties with an imagined one."""
    size = len(wins)
    if not _has_finite_strengths(wins):
        wins = np.pad(wins, (0, 1), constant_values=0.5)
        wins[-1, -1] = 0
    winners, losers = np.nonzero(wins)
    sides = winners, losers, [evalica.Winner.X] * len(winners)
    fitted = evalica.bradley_terry(*sides, pd.RangeIndex(len(wins)), wins[winners, losers].tolist(), limit=2000)
    strengths = fitted.scores.sort_index().to_numpy()[:size]
    return np.asarray(strengths / np.exp(np.log(strengths).mean()))


def rank(votes: Sequence[Vote], remarks: Remarks, resamples: int = RESAMPLES, seed: int = 0) -> list[Rating]:
    """Best first, within each group of connected models; the largest group comes first."""
    games = _Games(votes)
    count, labels = connected_components(games.wins(np.ones(len(votes))), directed=False)
    groups = sorted(range(count), key=lambda label: -int((labels == label).sum()))
    ratings: list[Rating] = []
    for number, label in enumerate(groups, 1):
        within = [vote for vote, own in zip(votes, labels[games.left], strict=True) if own == label]
        ratings += _rank_connected(within, number, remarks, resamples, seed)
    if count > 1:
        remarks.note(
            f"The comparisons are not connected: {count} groups of models never met, so scores hold only within a "
            "group; collect votes between the groups"
        )
    distinct = {(model, vote.pair or n) for n, vote in enumerate(votes) for model in (vote.left, vote.right)}
    pairs = Counter(model for model, _ in distinct)
    few = (rating.model for rating in ratings if pairs[rating.model] < FEW_PAIRS)
    remarks.note_about(few, f"In fewer than {FEW_PAIRS} pairs, too few for the intervals to be trusted")
    return ratings


def _rank_connected(votes: Sequence[Vote], group: int, remarks: Remarks, resamples: int, seed: int) -> list[Rating]:
    games, once = _Games(votes), np.ones(len(votes), dtype=int)
    scores, wins = games.scores(once), games.wins(once)
    if not _has_finite_strengths(wins):
        remarks.note(
            "Some models never lost, or never won, against the rest. To keep Bradley-Terry finite, each model was "
            "given one tie with an imagined opponent; those models' intervals are too narrow"
        )
    # Several people's votes on one pair of replies are drawn together.
    clusters, names = pd.factorize(pd.Series([vote.pair or number for number, vote in enumerate(votes)]))
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(len(names), size=len(names)), minlength=len(names)) for _ in range(resamples))
    limits = np.nanquantile([scores, *(games.scores(times[clusters]) for times in draws)], [0.025, 0.975], axis=0)
    low, high = np.minimum(limits[0], scores), np.maximum(limits[1], scores)
    played = (wins + wins.T).sum(axis=1)
    figures = np.array([*scores, low[2], high[2], low[0], high[0], low[1], high[1]]).T.tolist()
    ratings = [
        Rating(model, *row, votes=round(count), group=group)  # type: ignore[misc]
        for model, row, count in zip(games.models, figures, played, strict=True)
    ]
    return sorted(ratings, key=lambda rating: (-round(rating.bradley_terry, 6), -rating.win_rate))
