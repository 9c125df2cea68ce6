"""Intervals and paired tests for scores from 0 to 1, where items that share a passage or phrase are one cluster."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Mean:
    """`variance` is that of the mean itself."""

    value: float
    variance: float
    items: int
    clusters: int


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


def clustered_mean(values: ArrayLike, clusters: ArrayLike) -> Mean:
    scores = np.asarray(values, dtype=float)
    names, index = np.unique(np.asarray(clusters), return_inverse=True)
    count, mean = len(names), float(scores.mean())
    deviations = np.bincount(index, weights=scores - mean)
    variance = count / (count - 1) * float(deviations @ deviations) / len(scores) ** 2 if count > 1 else 0.0
    return Mean(mean, variance if variance > 1e-20 else 0.0, len(scores), count)


def interval(values: ArrayLike, clusters: ArrayLike) -> Interval:
    """Wilson's interval at the effective sample size. It stays within 0 to 1, and has a width even at 0 and 1."""
    mean = clustered_mean(values, clusters)
    p = mean.value
    if mean.clusters < 2:
        return Interval(p, 0.0, 1.0)
    size = p * (1 - p) / mean.variance if mean.variance else mean.clusters
    if np.isin(values, (0, 1)).all():
        size = min(size, mean.items)
    z = float(stdtrit(mean.clusters - 1, (1 + CONFIDENCE) / 2))
    centre, spread = p + z**2 / (2 * size), z * math.sqrt(p * (1 - p) / size + z**2 / (4 * size**2))
    low, high = ((centre + sign * spread) / (1 + z**2 / size) for sign in (-1, 1))
    return Interval(p, max(0.0, min(low, p)), min(1.0, max(high, p)))


def mean_of(intervals: Sequence[Interval]) -> Interval:
    """The mean of independent scores, with their distances to each limit added in quadrature."""
    count = len(intervals)
    value = sum(part.value for part in intervals) / count
    below = math.hypot(*(part.value - part.low for part in intervals))
    above = math.hypot(*(part.high - part.value for part in intervals))
    return Interval(value, value - below / count, value + above / count)


def paired_test(differences: Sequence[Mean]) -> tuple[float, float]:
    """The mean of some tasks' mean differences, and its two-sided p by a t-test on clustered errors."""
    value = sum(part.value for part in differences) / len(differences)
    variances = [(part.variance / len(differences) ** 2, part.clusters - 1) for part in differences if part.variance]
    # No test can be surer than if every cluster had gone the same way.
    floor = min(1.0, 2.0 ** (1 - sum(part.clusters for part in differences)))
    if not variances:
        differing = sum(part.clusters for part in differences if part.value)
        return value, min(1.0, 2.0 ** (1 - differing)) if value else 1.0
    total = sum(variance for variance, _ in variances)
    freedom = total**2 / sum(variance**2 / df for variance, df in variances)
    return value, max(floor, 2 * float(stdtr(freedom, -abs(value) / math.sqrt(total))))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for there being several."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
