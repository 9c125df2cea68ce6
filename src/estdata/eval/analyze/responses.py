"""What each model made of each item, from runs, lm-eval's samples or a table."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from estdata.errors import InputError
from estdata.eval.analyze.harness import HarnessRun, find_harness_runs
from estdata.eval.analyze.own import holds_runs, named_entries
from estdata.eval.board import Board, gather
from estdata.eval.cells import Spellings, is_missing, is_number, read_numbers, text_of
from estdata.eval.remarks import Remarks
from estdata.eval.results import Scope, comparable_runs, find_runs, last_checkpoints
from estdata.release.kit.scoring import CHOICE_KINDS, options_of, right_options
from estdata.release.kit.text import same_form
from estdata.tables import Row, read_fields

_HEADINGS = {
    "model": ["model", "mudel"],
    "item": ["item", "item_id", "id", "doc_id", "question_id"],
    "set": ["set", "task"],
    "score": ["score", "correct", "acc"],
    "gold": ["gold", "key", "target", "answer"],
    "chosen": ["chosen", "parsed", "prediction", "choice", "response", "reply", "answer"],
    "question": ["question"],
}


@dataclass(frozen=True)
class Asked:
    """An item, as far as the source tells. `fields` are those of the release, for runs of our own."""

    question: str = ""
    options: Sequence[str] = ()
    gold: Sequence[str] = ()
    fields: dict[str, Any] | None = None


@dataclass
class Responses:
    """One set. The dictionaries are by item and then by model; `blind` has scores from the options alone."""

    name: str
    items: dict[str, Asked] = field(default_factory=dict)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)
    blind: dict[str, dict[str, float]] = field(default_factory=dict)
    has_one_answer: bool = True

    def add(self, item: str, asked: Asked, model: str, score: float, chosen: str | None = None) -> None:
        if item not in self.items or not self.items[item].gold:
            self.items[item] = asked
        self.scores.setdefault(item, {})[model] = score
        if chosen:
            self.chosen.setdefault(item, {})[model] = chosen

    def table(self) -> pd.DataFrame:
        """A row an item and a column a model."""
        return pd.DataFrame.from_dict(self.scores, orient="index", dtype=float).reindex(list(self.items))


def read_responses(
    path: Path, remarks: Remarks, release: str | None = None, metric: str | None = None
) -> tuple[list[Responses], Scope | None]:
    if holds_runs(path):
        runs = last_checkpoints(find_runs([path]))
        board = gather(comparable_runs(runs, release))
        if board.scope.without_question:
            raise InputError(path, "has only runs without the question", "run the same models with it too")
        blind_scope = board.scope.model_copy(update={"without_question": True})
        blind = [stored for stored in runs if stored.run.scope == blind_scope]
        return _from_board(board, gather(blind) if blind else None), board.scope
    if harness := find_harness_runs(path, metric, remarks):
        if sets := _from_harness(harness, remarks):
            return sets, None
        raise InputError(path, "has lm-eval's totals but no samples", "run lm-eval with --log_samples")
    if path.is_dir():
        raise InputError(path, "holds no results of estdata or lm-eval", "name their folder, or a table")
    if sets := _from_table(path, remarks):
        return sets, None
    raise next(iter(remarks.errors), InputError(path, "has no scores", "give a row for each model and item"))


def _from_board(board: Board, blind: Board | None) -> list[Responses]:
    sets = {name: Responses(name, has_one_answer=info.kind != "summary") for name, info in board.sets.items()}
    asked = {key: _asked(info.kind, item) for info in board.sets.values() for key, item in info.items.items()}
    for model, entry in named_entries(board).items():
        for name, result in entry.results.items():
            for item, replies in _by_item(result.replies).items():
                answers = Counter(_answer(asked[item], reply) for reply in replies if reply.parsed is not None)
                usual = next((text for text, n in answers.items() if 2 * n > len(replies)), None)
                sets[name].add(item, asked[item], model, sum(reply.score for reply in replies) / len(replies), usual)
    for model, entry in named_entries(blind).items() if blind else ():
        for name in entry.results.keys() & sets.keys():
            for item, replies in _by_item(entry.results[name].replies).items():
                sets[name].blind.setdefault(item, {})[model] = sum(reply.score for reply in replies) / len(replies)
    return [responses for responses in sets.values() if responses.items]


def _by_item(replies: pd.DataFrame) -> dict[str, list[Any]]:
    """Without the requests that failed, which say nothing about an item."""
    found: dict[str, list[Any]] = {}
    for reply in replies[~replies["status"].isin(["failed", "too_long"])].itertuples():
        found.setdefault(reply.id, []).append(reply)
    return found


def _asked(kind: str, item: dict[str, Any]) -> Asked:
    row = item | {"kind": kind}
    question = item.get("question") or item.get("text") or "; ".join(item.get("definitions", []))
    if kind in CHOICE_KINDS:
        return Asked(question, options_of(row), [options_of(row)[index] for index in right_options(row)], row)
    question = question or f"{item['phrase']} → {item['number']}, {item['case']}"
    return Asked(question, (), item.get("answers") or item["names"], row)


def _answer(asked: Asked, reply: Any) -> str:
    parts = reply.parsed if isinstance(reply.parsed, list) else [reply.parsed]
    if asked.options:
        parts = [asked.options[(index + reply.rotation) % len(asked.options)] for index in parts]
    elif asked.fields and asked.fields["kind"] != "grammar":
        parts = [same_form(part) for part in parts]
    return ", ".join(sorted(parts))


def _from_harness(runs: Sequence[HarnessRun], remarks: Remarks) -> list[Responses]:
    sets: dict[str, Responses] = {}
    for run in runs:
        for task in run.scores:
            for sample in run.samples(task, remarks):
                asked = Asked(sample.question, sample.options, [sample.gold] if sample.gold else [])
                sets.setdefault(task, Responses(task)).add(sample.item, asked, run.name, sample.score, sample.chosen)
    return list(sets.values())


def _from_table(path: Path, remarks: Remarks) -> list[Responses]:
    """A row a response, or a grid of scores or answers with a row an item or a row a model."""
    for required in (["model", "item"], ["item"], ["model"]):
        errors: list[InputError] = []
        try:
            rows = list(read_fields(path, _HEADINGS, required, errors.append))
        except InputError as error:
            rows, errors = [], [error]
        if rows:
            break
    else:
        raise errors[0] if errors else InputError(path, "has no rows", "give a row for each model and item")
    remarks.errors += errors
    sets: dict[str, Responses] = {}
    spelled = {column: Spellings() for column in ("model", "item", "set")}
    spelled |= dict.fromkeys(["chosen", "gold"], Spellings())
    for row, score in _scored_rows(path, rows, remarks) if len(required) == 2 else _grid(path, rows, remarks):
        model, item, name, chosen, gold = (spell(row.cells.get(column)) for column, spell in spelled.items())
        question = text_of(row.cells.get("question"))
        if math.isnan(score) or not model or not item:
            continue
        if not 0 <= score <= 1:
            raise InputError(path, f"has the score {score:g}", "give scores from 0 to 1", row.line)
        responses = sets.setdefault(name, Responses(name or path.stem))
        if responses.scores.get(item, {}).get(model, score) != score:
            raise InputError(path, f"scores {model} twice on {item}", "keep one row, or add a column set", row.line)
        if gold and item in responses.items and responses.items[item].gold not in ([], [gold]):
            raise InputError(path, f"gives {item} two gold answers", "call the models' answers chosen", row.line)
        responses.add(
            item, Asked(question, (), [gold] * bool(gold)), model, score, None if is_missing(chosen) else chosen
        )
    for responses in sets.values():
        _infer_options(responses)
    return list(sets.values())


def _scored_rows(path: Path, rows: Sequence[Row], remarks: Remarks) -> list[tuple[Row, float]]:
    if "score" in rows[0].cells:
        return list(zip(rows, read_numbers(path, rows, "score", remarks.errors.append), strict=True))
    if not {"chosen", "gold"} <= rows[0].cells.keys():
        raise InputError(path, "has no column score, nor chosen and gold", "add one or the other")
    pairs = ((row, [text_of(row.cells.get(name)).casefold() for name in ("chosen", "gold")]) for row in rows)
    return [(row, math.nan if is_missing(a) or is_missing(b) else float(a == b)) for row, (a, b) in pairs]


def _grid(path: Path, rows: Sequence[Row], remarks: Remarks) -> list[tuple[Row, float]]:
    across, scored = "model" if "item" in rows[0].cells else "item", []
    for column in (name for name in rows[0].cells if name and name not in _HEADINGS):
        cells, golds = ({text_of(row.cells.get(name)).casefold() for row in rows} - {""} for name in (column, "gold"))
        if any(map(is_number, cells)):
            own = [Row(row.line, row.cells | {across: column, "score": row.cells.get(column)}) for row in rows]
        elif cells & golds:
            own = [Row(row.line, row.cells | {across: column, "chosen": row.cells.get(column)}) for row in rows]
        else:
            remarks.note(f"Left out the column {column!r} of {path.name}, which holds no scores")
            continue
        scored += _scored_rows(path, own, remarks)
    return scored


def _infer_options(responses: Responses) -> None:
    """Where all the answers in a set are a few letters or digits, each item is taken to have them all as options."""
    labels = {text for answers in responses.chosen.values() for text in answers.values()}
    labels |= {text for asked in responses.items.values() for text in asked.gold}
    if responses.chosen and len(labels) <= 10 and all(len(text) == 1 for text in labels):
        for item, asked in responses.items.items():
            right = {
                text for model, text in responses.chosen.get(item, {}).items() if responses.scores[item][model] == 1
            }
            responses.items[item] = Asked(asked.question, sorted(labels), asked.gold or sorted(right))
