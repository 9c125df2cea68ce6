"""The probability that an item's gold answer is wrong, given who answered what.

Each answer is tried as the true one. A model knows it with a probability that rises with its ability and falls with
the item's difficulty (a Rasch model with guessing); the difficulty is integrated out. Wrong answers may crowd on one
tempting distractor (a Dirichlet-multinomial). So weak models that share a mistake count for little, and strong ones for
much.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln, logit, logsumexp

Array = NDArray[Any]
PRIOR = 0.05
# How many answers are taken to be plausible where an item's options are not known.
USUAL_OPTIONS, OPEN_OPTIONS = 4, 10
DIFFICULTIES = np.linspace(-5, 5, 21)
SPREAD = 1.7
_WEIGHTS = -0.5 * (DIFFICULTIES / SPREAD) ** 2
GOLD = None


def abilities(mean_scores: Array, chance: float) -> Array:
    known = np.clip((mean_scores - chance) / (1 - chance), 0.02, 0.98)
    # Averaging over difficulties flattens the logistic curve by about this factor.
    return np.asarray(logit(known) * np.sqrt(1 + np.pi * SPREAD**2 / 8))


def _chance_right(ability: Array, options: int) -> Array:
    return np.asarray(1 / options + (0.99 - 1 / options) * expit(ability[None, :] - DIFFICULTIES[:, None]))


def _log_likelihood(hit: Array, chance: Array) -> float:
    return float(logsumexp(np.log(np.where(hit, chance, 1 - chance)).sum(axis=1) + _WEIGHTS))


def odds_from_answers(answers: Sequence[str | None], ability: Array, options: int) -> float:
    """The log odds against the gold answer. In `answers`, one a model, a right answer is `GOLD`."""
    counts = Counter(answers)
    options = max(options, len(counts.keys() | {GOLD}), 2)
    chance, others = _chance_right(ability, options), options - 1

    def likelihood(truth: object) -> float:
        wrong = np.array([n for answer, n in counts.items() if answer != truth])
        spread = gammaln(others) - gammaln(others + wrong.sum()) + gammaln(1 + wrong).sum()
        return _log_likelihood(np.array([answer == truth for answer in answers], dtype=bool), chance) + float(spread)

    rivals = [likelihood(answer) for answer in counts if answer is not GOLD]
    rivals += [likelihood(object())] * (others - len(rivals))
    return float(logsumexp(rivals) - np.log(others) - likelihood(GOLD) + logit(PRIOR))


def odds_from_scores(right: Array, ability: Array, options: int) -> float:
    """The same from right and wrong alone: under a wrong gold answer, only a model that errs can seem right."""
    chance = _chance_right(ability, options)
    return float(_log_likelihood(right, (1 - chance) / (options - 1)) - _log_likelihood(right, chance) + logit(PRIOR))
