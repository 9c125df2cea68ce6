"""Which tasks give a usable signal during training, by the four criteria of FIN-bench-v2. The arithmetic is ours."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import stats

from estdata.eval.remarks import Remarks

CRITERIA = ("monotonicity", "snr", "non_random", "ordering")
FEWEST_CHECKPOINTS = 3
SIGMAS = 3
# Keeps the ratio of a curve that has stopped moving finite.
LEAST_NOISE = 1e-6
Average = Literal["mean", "median"]


@dataclass(frozen=True)
class Rules:
    """The thresholds, the windows, and how figures are averaged."""

    monotonicity: float = 0.5
    snr: float = 0.0
    non_random: float = 0.0
    ordering: float = 0.7
    snr_window: int = 5
    ordering_from: float = 0.15
    monotonicity_average: Average = "mean"
    snr_average: Average = "median"
    ordering_average: Average = "mean"

    def passes(self, criterion: str, value: float) -> bool:
        # Rounded, so that a mean that is exactly the threshold is not lost to floating point.
        value, threshold = round(value, 9), getattr(self, criterion)
        return bool(value > threshold if criterion in ("snr", "non_random") else value >= threshold)

    def __str__(self) -> str:
        return (
            f"monotonicity ≥ {self.monotonicity:g} ({self.monotonicity_average} over curves); "
            f"snr > {self.snr:g} (last {self.snr_window} checkpoints, {self.snr_average} over prompts and models); "
            f"non_random > {self.non_random:g}; ordering ≥ {self.ordering:g} "
            f"({self.ordering_average}, from {self.ordering_from:.0%} of the last step)"
        )


@dataclass(frozen=True)
class Screening:
    """A criterion that cannot be measured is None, and so is `keep` unless another criterion has failed."""

    task: str
    formulation: str | None
    monotonicity: float | None
    snr: float | None
    non_random: float | None
    ordering: float | None
    keep: bool | None
    failed: list[str]
    formulations: list["Screening"] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        for form in fields["formulations"]:
            del form["task"], form["formulations"]
        return fields


def screen(curves: pd.DataFrame, rules: Rules, remarks: Remarks) -> list[Screening]:
    """A verdict a task, with the figures of its best formulation. `curves` are in order of step."""
    tasks = []
    for task, of_task in curves.groupby("task"):
        forms = [_screen(str(task), str(name), points, rules) for name, points in of_task.groupby("formulation")]
        best = min(forms, key=lambda form: (not form.keep, len(form.failed), -(form.monotonicity or 0)))
        tasks.append(replace(best, formulations=forms))
    forms = [form for task in tasks for form in task.formulations]
    lengths = curves.groupby(["task", "formulation", "model", "prompt"]).size()
    for about, text in [
        (
            lengths[lengths < FEWEST_CHECKPOINTS],
            f"Curves under {FEWEST_CHECKPOINTS} checkpoints give no monotonicity or snr",
        ),
        (lengths[lengths.between(FEWEST_CHECKPOINTS, rules.snr_window - 1)], "Curves shorter than the snr window"),
    ]:
        remarks.note_about(about.index.get_level_values("task"), text)
    if (
        curves.groupby(["task", "formulation", "model"])["step"].agg(frozenset).groupby(level=[0, 1]).nunique().max()
        > 1
    ):
        remarks.note("Models have different checkpoints; ordering compares only those that have both of two neighbours")
    remarks.note_about((f.task for f in forms if f.non_random is None), "No baseline (give --baseline TASK=SCORE)")
    remarks.note_about(
        (form.task for form in forms if form.ordering is None),
        "Too few models for ordering, which needs two or more at the same two late checkpoints",
    )
    return tasks


def _screen(task: str, formulation: str, points: pd.DataFrame, rules: Rules) -> Screening:
    points = points.assign(lead=points["score"] - points["baseline"])
    curves = {key: curve for key, curve in points.groupby(["model", "prompt"]) if len(curve) >= FEWEST_CHECKPOINTS}
    ratios: dict[str, list[float]] = {}
    for (model, _), curve in curves.items():
        last = curve.tail(rules.snr_window)
        ratios.setdefault(model, []).append(last["lead"].median() / max(last["score"].std(), LEAST_NOISE) - SIGMAS)
    rises = (_or_zero(stats.spearmanr, curve["step"], curve["score"]) for curve in curves.values())
    figures = {
        "monotonicity": _average(rises, rules.monotonicity_average),
        "snr": _average((_average(own, rules.snr_average) for own in ratios.values()), rules.snr_average),
        "non_random": float(points["lead"].clip(lower=0).max()),
        "ordering": _ordering(points, rules),
    }
    known = {name: None if math.isnan(value) else value for name, value in figures.items()}
    failed = [name for name, value in known.items() if value is not None and not rules.passes(name, value)]
    keep = False if failed else None if None in known.values() else True
    return Screening(task, formulation or None, keep=keep, failed=failed, formulations=[], **known)


def _ordering(points: pd.DataFrame, rules: Rules) -> float:
    late = points[points["step"] >= rules.ordering_from * points["step"].max() - 1e-9]
    table = late.pivot_table("score", "step", "model", "mean").dropna(thresh=2).round(12)
    neighbours = (table.loc[[before, after]].dropna(axis="columns") for before, after in pairwise(table.index))
    taus = (_or_zero(stats.kendalltau, pair.iloc[0], pair.iloc[1]) for pair in neighbours if pair.shape[1] > 1)
    return _average(taus, rules.ordering_average)


def _or_zero(statistic: Callable[..., Any], x: pd.Series, y: pd.Series) -> float:
    return float(statistic(x, y).statistic) if x.nunique() > 1 and y.nunique() > 1 else 0.0


def _average(values: Iterable[float], how: Average) -> float:
    listed = list(values)
    return float(getattr(np, how)(listed)) if listed else math.nan
