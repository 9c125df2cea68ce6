"""Models' scores by task, from runs, lm-eval's results, a table of scores or a table of votes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from estdata.errors import InputError
from estdata.eval.analyze.harness import find_harness_runs
from estdata.eval.analyze.own import holds_runs, named_entries
from estdata.eval.arena.votes import read_votes, win_rates
from estdata.eval.board import gather
from estdata.eval.cells import is_missing, is_number, read_numbers, text_of
from estdata.eval.remarks import Remarks
from estdata.eval.results import Scope, comparable_runs, find_runs, last_checkpoints, size_class
from estdata.tables import Row, read_table

ALIASES = {"mudel": "model", "model name": "model", "models": "model"}
SIZE_COLUMNS = ("billions", "parameters", "params", "size", "class", "size_class")
SUMMARY_ROWS = {"mean", "average", "avg", "total", "sum", "median", "keskmine", "kokku", "random", "random guess"}
_PARAMETERS = re.compile(r"(?<![a-z\d.,])(?:(\d+)x)?(\d+(?:[.,]\d+)?) ?([bm])(?![a-z])", re.I)


@dataclass
class Scores:
    """`table` has a row a model and a column a task, with NaN where there is no score."""

    name: str
    table: pd.DataFrame
    billions: dict[str, float] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    scope: Scope | None = None


def billions_in(text: str) -> float | None:
    """From a name such as `Qwen3-235B-A22B`, `Mixtral 8x7B` or `pythia-410m`."""
    sizes = [
        int(times or 1) * float(number.replace(",", ".")) / (1 if unit in "bB" else 1000)
        for times, number, unit in _PARAMETERS.findall(text)
    ]
    return max(sizes, default=None) or None


def read_scores(path: Path, remarks: Remarks, release: str | None = None, metric: str | None = None) -> Scores:
    if holds_runs(path):
        return _from_runs(path, release, remarks)
    if runs := find_harness_runs(path, metric, remarks):
        by_model: dict[str, dict[str, float]] = {}
        for run in runs:
            by_model.setdefault(run.name, {}).update(run.scores)
        table = pd.DataFrame.from_dict(by_model, orient="index").sort_index(axis="columns")
        return Scores(path.name, table, {run.name: run.billions for run in runs if run.billions})
    if path.is_dir():
        raise InputError(path, "holds no results of estdata or lm-eval", "name their folder, or a table")
    try:
        rows = list(read_table(path, ["model"], ALIASES, remarks.errors.append))
    except InputError as no_scores:
        as_votes = Remarks()
        try:
            votes = read_votes(path, as_votes)
        except InputError:
            raise no_scores from None
        remarks.errors += as_votes.errors
        return Scores(path.name, pd.DataFrame({path.stem: win_rates(votes)}))
    return _from_rows(path, rows, remarks)


def _from_runs(path: Path, release: str | None, remarks: Remarks) -> Scores:
    board = gather(last_checkpoints(comparable_runs(find_runs([path]), release)))
    entries = named_entries(board)
    results = {(model, name): result for model, entry in entries.items() for name, result in entry.results.items()}
    usable = {key for key, r in results.items() if r.is_complete and not (r.replies["status"] == "failed").any()}
    unfinished = (f"{model} on {name}" for model, name in results if (model, name) not in usable)
    remarks.note_about(unfinished, "Left out for missing items or failed requests")
    cells = [[results[m, s].score.value if (m, s) in usable else math.nan for s in board.sets] for m in entries]
    billions = {model: entry.run.billions for model, entry in entries.items() if entry.run.billions}
    classes = {model: entry.run.size for model, entry in entries.items() if entry.run.size != "unknown"}
    table = pd.DataFrame(cells, list(entries), list(board.sets))
    return Scores(f"the runs on {board.scope}", table, billions, classes, board.scope)


def _from_rows(path: Path, rows: Sequence[Row], remarks: Remarks) -> Scores:
    named = _by_model(path, rows, remarks)
    scores = Scores(path.name, pd.DataFrame(index=list(named)))
    rows, columns = list(named.values()), {}
    for column in dict.fromkeys(name for row in rows for name in row.cells if name not in ("model", "mode")):
        cells = {model: row.cells[column] for model, row in named.items() if not is_missing(row.cells.get(column))}
        if column in SIZE_COLUMNS:
            _read_sizes(scores, {model: text_of(cell) for model, cell in cells.items()})
        elif column in ("#", "no", "nr", "index", "unnamed:_0") or 2 * sum(map(is_number, cells.values())) <= len(
            cells
        ):
            remarks.note(f"Left out the column {column!r} of {path.name}, which holds no scores")
        else:
            columns[column] = read_numbers(path, rows, column, remarks.errors.append)
    scores.table = pd.DataFrame(columns, index=list(named))
    return scores


def _by_model(path: Path, rows: Sequence[Row], remarks: Remarks) -> dict[str, Row]:
    names = [text_of(row.cells["model"]) for row in rows]
    named: dict[str, tuple[str, Row]] = {}
    for name, row in zip(names, rows, strict=True):
        if names.count(name) > 1 and row.cells.get("mode"):
            name = f"{name} ({text_of(row.cells['mode'])})"
        is_bare = all(is_missing(cell) for column, cell in row.cells.items() if column != "model")
        if not name or is_bare or name.casefold().strip(":") in SUMMARY_ROWS:
            remarks.note(f"Left out line {row.line} of {path.name}, which is not a model with scores")
        elif (first := named.setdefault(name.casefold(), (name, row))[1]).cells != row.cells:
            raise InputError(path, f"{name!r} is also on line {first.line}", "keep one row a model", row.line)
    if not named:
        raise next(iter(remarks.errors), InputError(path, "has no models", "add a row for each"))
    return dict(named.values())


def _read_sizes(scores: Scores, cells: dict[str, str]) -> None:
    for model, text in cells.items():
        if billions := billions_in(text) or billions_in(f"{text}B"):
            # A count of parameters, rather than of billions.
            scores.billions[model] = billions / 1e9 if billions > 1e5 else billions
        elif text.casefold() != "unknown":
            scores.classes[model] = text.casefold()


def align(scores: Scores, others: Sequence[Scores], remarks: Remarks) -> pd.DataFrame:
    """The others' columns for the models of `scores`, which also gains what they and the names tell of sizes."""
    own = {_key(model): model for model in scores.table.index}
    columns = {}
    for other in others:
        same = {model: model if model in scores.table.index else own.get(_key(model)) for model in other.table.index}
        renames = {model: ours for model, ours in same.items() if ours and (ours == model or ours not in same)}
        if not renames:
            raise InputError(other.name, f"has no model in common with {scores.name}", "spell the names alike")
        remarks.note_about((m for m in same if m not in renames), f"In {other.name}, but not in {scores.name}")
        for name, column in other.table.loc[list(renames)].rename(index=renames).items():
            columns[f"{name} ({other.name})" if name in columns else name] = column
        scores.billions |= {renames[model]: size for model, size in other.billions.items() if model in renames}
        scores.classes |= {renames[model]: size for model, size in other.classes.items() if model in renames}
    for model in scores.table.index:
        if billions := scores.billions.get(model) or billions_in(model):
            scores.billions[model] = billions
            scores.classes.setdefault(model, size_class(billions))
    return pd.DataFrame(columns, index=scores.table.index, dtype=float)


def _key(model: str) -> str:
    return re.sub(r"[\s_-]+", " ", model.casefold())
