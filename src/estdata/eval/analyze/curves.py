"""Learning curves, from a sweep of checkpoints, lm-eval's results or a table."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from estdata.errors import InputError
from estdata.eval.analyze.harness import HarnessRun, find_harness_runs
from estdata.eval.analyze.own import holds_runs
from estdata.eval.board import gather, item_scores
from estdata.eval.cells import Spellings, read_numbers
from estdata.eval.checkpoints import step_in
from estdata.eval.remarks import Remarks
from estdata.eval.results import Scope, comparable_runs, find_runs
from estdata.tables import read_fields

CURVE = ["task", "formulation", "model", "prompt"]
COLUMNS = [*CURVE, "step", "score", "baseline"]
EVERY_TASK = "*"
_HEADINGS = {name: [name] for name in COLUMNS} | {
    "formulation": ["formulation", "form"],
    "step": ["step", "checkpoint", "tokens"],
    "baseline": ["baseline", "chance", "random"],
}


def read_curves(
    path: Path,
    remarks: Remarks,
    baselines: Mapping[str, float] | None = None,
    release: str | None = None,
    metric: str | None = None,
) -> tuple[pd.DataFrame, Scope | None]:
    """A row a point, with `COLUMNS`. `baselines` are by task; that of `EVERY_TASK` is for those that have none."""
    scope, baselines = None, baselines or {}
    if holds_runs(path):
        curves, scope = _from_runs(path, release, remarks)
    elif runs := find_harness_runs(path, metric, remarks):
        curves = pd.DataFrame(_from_harness(runs, remarks), columns=COLUMNS)
        curves = curves.drop_duplicates([*CURVE, "step"], keep="last")
    elif path.is_dir():
        raise InputError(path, "holds no results of estdata or lm-eval", "name their folder, or a table")
    else:
        curves = _from_table(path, remarks)
    if curves.empty:
        remedy = "give scores by step; `estdata eval run --checkpoints` makes them"
        raise next(iter(remarks.errors), InputError(path, "has no learning curves", remedy))
    remarks.note_about(sorted(baselines.keys() - {EVERY_TASK, *curves["task"]}), "--baseline names no such task")
    known = curves["baseline"].fillna(curves.groupby(["task", "formulation"])["baseline"].transform("median"))
    curves["baseline"] = curves["task"].map(baselines).fillna(known).fillna(baselines.get(EVERY_TASK, math.nan))
    for task, points in curves.groupby("task"):
        scores, chance = points["score"], points["baseline"].max()
        if (scores.median() > 1 > chance > 0) or (chance > 1 >= scores.max()):
            raise InputError(
                path, f"the scores and baseline of {task} are on different scales", "give both from 0 to 1"
            )
    return curves.sort_values("step", kind="stable"), scope


def _from_runs(path: Path, release: str | None, remarks: Remarks) -> tuple[pd.DataFrame, Scope | None]:
    if not (sweeps := [stored for stored in find_runs([path]) if stored.run.step is not None]):
        return pd.DataFrame(), None
    board, points = gather(comparable_runs(sweeps, release)), []
    for entry in board.entries:
        for (name, form, shots, prompt), replies in entry.replies.groupby(["set", "form", "shots", "prompt"]):
            info, by_item = board.sets[name], item_scores(replies)
            if len(by_item) < len(info.items) or (replies["status"] == "failed").any():
                remarks.note(f"Left out {entry.run.model} on {name}, for missing items or failed requests")
            else:
                curve = [name, f"{entry.run.mode} {form}, {shots}-shot", entry.run.series, str(prompt)]
                points.append([*curve, entry.run.step, by_item["score"].mean(), info.chance])
    return pd.DataFrame(points, columns=COLUMNS), board.scope


def _from_harness(runs: list[HarnessRun], remarks: Remarks) -> Iterator[list[Any]]:
    remarks.note_about((run.path.name for run in runs if run.step is None), "Left out, naming no checkpoint's step")
    chances: dict[str, float] = {}
    for run in runs:
        for task, score in run.scores.items() if run.step is not None else ():
            if task not in chances and (samples := list(run.samples(task, remarks))):
                chances[task] = fmean(1 / len(sample.options) if sample.options else 0 for sample in samples)
            yield [task, "", run.model, "", run.step, score, chances.get(task, math.nan)]


def _from_table(path: Path, remarks: Remarks) -> pd.DataFrame:
    rows = list(read_fields(path, _HEADINGS, ["task", "model", "step", "score"], remarks.errors.append))
    for row in rows:
        if isinstance(name := row.cells["step"], str) and (step := step_in(name)) is not None:
            row.cells["step"] = step
    names = {name: list(map(Spellings(), (row.cells.get(name) for row in rows))) for name in CURVE}
    numbers = {name: read_numbers(path, rows, name, remarks.errors.append, name == "step") for name in COLUMNS[4:]}
    curves = pd.DataFrame(names | numbers, index=[row.line for row in rows])
    unnamed = (curves["task"] == "") | (curves["model"] == "")
    lacking = curves["step"].isna() | curves["score"].isna() | unnamed
    remarks.note_about(curves.index[lacking], f"Left out of {path.name}, lacking a task, model, step or score, lines")
    curves = curves[~lacking].drop_duplicates()
    if (twice := curves.duplicated([*CURVE, "step"])).any():
        remedy = "keep one, or tell them apart in the column prompt or formulation"
        raise InputError(path, "gives a second score for one task, model and step", remedy, int(twice.idxmax()))
    return curves
