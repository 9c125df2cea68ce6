"""The runs on one set of items, gathered by model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from estdata.eval.results import Run, Scope, StoredRun
from estdata.eval.stats import Interval, interval, mean_of
from estdata.release.columns import own_fields
from estdata.release.kit.prompts import rotated
from estdata.release.kit.scoring import chance
from estdata.release.tasks import definitions, forms_of

MODES = ("base", "chat")
_HOW = ["config", "form", "shots", "prompt"]
_KEPT = [
    *_HOW,
    "id",
    "set",
    "cluster",
    "examples",
    "rotation",
    "status",
    "detail",
    "reply",
    "parsed",
    "score",
    "metrics",
]


@dataclass(frozen=True)
class SetInfo:
    """`items` holds each item's fields, labels and `chance`, by ID."""

    kind: str
    in_mean: bool
    items: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def chance(self) -> float:
        return float(sum(item["chance"] for item in self.items.values()) / len(self.items))


@dataclass(frozen=True)
class Result:
    """A model's replies on one set, to every prompt run, in the default form and shots if it was asked so."""

    replies: pd.DataFrame
    by_item: pd.DataFrame
    score: Interval
    is_default: bool
    is_complete: bool


@dataclass(frozen=True)
class Entry:
    """A model in one mode. `replies` has a row for every reply; `run` is the newest of its runs."""

    run: Run
    runs: list[Run]
    replies: pd.DataFrame
    results: dict[str, Result]
    mean: Interval | None


@dataclass(frozen=True)
class Board:
    """`entries` are in order of mode, and then best first."""

    scope: Scope
    sets: dict[str, SetInfo]
    entries: list[Entry]

    @property
    def averaged(self) -> list[str]:
        return [name for name, info in self.sets.items() if info.in_mean]

    def by_mode(self) -> dict[str, list[Entry]]:
        groups = {mode: [entry for entry in self.entries if entry.run.mode == mode] for mode in MODES}
        return {mode: entries for mode, entries in groups.items() if entries}


def item_scores(replies: pd.DataFrame) -> pd.DataFrame:
    """One row an item, by ID: its cluster, and its mean score over prompts and rotations."""
    return replies.groupby("id").agg(score=("score", "mean"), cluster=("cluster", "first"))


def score_of(by_item: pd.DataFrame) -> Interval:
    return interval(by_item["score"], by_item["cluster"])


def gather(runs: Sequence[StoredRun]) -> Board:
    """`runs` are of one scope, oldest first. Where a model was asked the same thing twice, the newer run counts."""
    sets: dict[str, SetInfo] = {}
    runs_of: dict[tuple[str, str], list[Run]] = {}
    replies_of: dict[tuple[str, str], dict[tuple[Any, ...], list[list[Any]]]] = {}
    for stored in runs:
        asked: dict[tuple[Any, ...], list[list[Any]]] = {}
        for line in stored.replies():
            asked.setdefault(tuple(line[name] for name in _HOW), []).append([line[name] for name in _KEPT])
            info = sets.setdefault(
                line["set"], SetInfo(line["kind"], line["kind"] != "speakers" and not line["pictures"])
            )
            if line["id"] not in info.items:
                item = rotated(line, -line["rotation"])
                names = [*own_fields(info.kind), "subject", "level", "category", "topics", "lang"]
                info.items[line["id"]] = {name: item[name] for name in names} | {"chance": chance(item)}
        model: tuple[str, str] = (stored.run.model, stored.run.mode)
        runs_of.setdefault(model, []).append(stored.run)
        replies_of.setdefault(model, {}).update(asked)
    sets = dict(sorted(sets.items(), key=lambda pair: (not pair[1].in_mean, pair[0])))
    entries = []
    for model, groups in replies_of.items():
        replies = pd.DataFrame([row for rows in groups.values() for row in rows], columns=_KEPT, dtype=object)
        entries.append(_entry(runs_of[model], replies.astype({"score": float, "id": str, "cluster": str}), sets))
    entries.sort(key=lambda entry: (entry.run.mode, -entry.mean.value if entry.mean else 1, entry.run.model))
    return Board(runs[0].run.scope, sets, entries)


def _entry(runs: list[Run], replies: pd.DataFrame, sets: dict[str, SetInfo]) -> Entry:
    mode, results = runs[-1].mode, {}
    for name, of_set in replies.groupby("set"):
        info = sets[str(name)]
        default = (forms_of(info.kind, mode)[0], definitions()["shots"][mode])
        ways = dict(list(of_set.groupby(["form", "shots"], sort=False)))
        # Never the best-scoring way, which would favour the model that was tried in most ways.
        way = max(ways, key=lambda way: (ways[way]["id"].nunique(), way[0] == default[0], way[1] == default[1]))
        by_item = item_scores(ways[way])
        results[str(name)] = Result(
            ways[way], by_item, score_of(by_item), way == default, len(by_item) == len(info.items)
        )
    averaged = [results.get(name) for name, info in sets.items() if info.in_mean]
    scores = [result.score for result in averaged if result and result.is_complete]
    return Entry(runs[-1], runs, replies, results, mean_of(scores) if scores and len(scores) == len(averaged) else None)
