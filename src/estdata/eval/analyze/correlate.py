"""Correlations between columns of scores, each over the models that have both."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from estdata.errors import EstdataError
from estdata.eval.remarks import Remarks

FEWEST_MODELS = 3


@dataclass(frozen=True)
class Correlation:
    """`t` and `p` are Pearson's, two-sided. A figure is None where it does not exist, and `note` says why."""

    a: str
    b: str
    n: int
    pearson: float | None = None
    spearman: float | None = None
    t: float | None = None
    p: float | None = None
    spearman_p: float | None = None
    note: str | None = None
    by_size: dict[str, "Correlation"] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        for of_size in fields["by_size"].values():
            del of_size["a"], of_size["b"], of_size["by_size"]
        return fields


def correlation(a: pd.Series, b: pd.Series) -> Correlation:
    x, y = a.to_numpy(float), b.to_numpy(float)
    both = ~(np.isnan(x) | np.isnan(y))
    x, y, found = x[both], y[both], Correlation(str(a.name), str(b.name), int(both.sum()))
    if found.n < FEWEST_MODELS:
        return replace(found, note=f"fewer than {FEWEST_MODELS} models have both scores")
    if any(np.ptp(values) <= 1e-11 * np.abs(values).max() for values in (x, y)):
        return replace(found, note="one of the scores is the same for all the models")
    (r, p), (rho, rho_p) = stats.pearsonr(x, y), stats.pearsonr(stats.rankdata(x), stats.rankdata(y))
    found = replace(found, pearson=float(r), spearman=float(rho), p=float(p), spearman_p=float(rho_p))
    if 1 - abs(r) < 1e-12:
        return replace(found, note="the correlation is perfect, so t is infinite")
    return replace(found, t=float(r * math.sqrt((found.n - 2) / (1 - r**2))))


def correlate(
    tasks: pd.DataFrame, against: pd.DataFrame, classes: Mapping[str, str], remarks: Remarks
) -> list[Correlation]:
    """Each task with each column of `against`, or with each other task if that has none. Both have the same rows."""
    columns = [[column for _, column in table.items()] for table in (tasks, against)]
    pairs = list(product(*columns) if columns[1] else combinations(columns[0], 2))
    if not pairs:
        raise EstdataError("a correlation needs two columns of scores; add a task, or name other scores with --with")
    sizes = {size: tasks.index.map(classes) == size for size in sorted(set(classes.values()))}
    sizes = {size: models for size, models in sizes.items() if models.sum() >= FEWEST_MODELS}
    found = [
        replace(correlation(a, b), by_size={size: correlation(a[rows], b[rows]) for size, rows in sizes.items()})
        for a, b in pairs
    ]
    if all(pair.pearson is None for pair in found):
        raise EstdataError(f"too little to correlate: {found[0].note} (n = {found[0].n}); score more models")
    for note in dict.fromkeys(pair.note for pair in found if pair.pearson is None):
        remarks.note_about((f"{p.a} and {p.b}" for p in found if p.note == note), f"No correlation, since {note}")
    small = sorted(set(classes.values()) - {s for s in sizes if any(p.by_size[s].n >= FEWEST_MODELS for p in found)})
    remarks.note_about(small, f"Size classes with fewer than {FEWEST_MODELS} models, not shown apart")
    if sizes:
        remarks.note_about((m for m in tasks.index if m not in classes), "In no size class (--sizes gives them one)")
    return found
