"""The result files of lm-evaluation-harness, from version 0.3 on."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from estdata.errors import InputError
from estdata.eval.checkpoints import step_in
from estdata.eval.remarks import Remarks
from estdata.files import files_under, read_text
from estdata.tables import read_table

USUAL_METRICS = ("acc", "exact_match", "f1", "mc2", "acc_norm")
NOT_METRICS = ("alias", "name", "sample_len", "sample_count", "samples")
LOWER_IS_BETTER = ("ppl", "perplexity", "bits_per_byte", "likelihood_diff", "brier", "ter")


@dataclass(frozen=True)
class Sample:
    """`options` are the continuations that were weighed, if any; `chosen` is the model's option or its text."""

    item: str
    score: float
    question: str
    options: list[str]
    gold: str | None
    chosen: str | None


@dataclass(frozen=True)
class HarnessRun:
    """`metrics` has, for each task, the key of the metric that `scores` holds, such as `acc,none`."""

    path: Path
    model: str
    revision: str | None
    billions: float | None
    metrics: dict[str, str]
    scores: dict[str, float]

    @property
    def name(self) -> str:
        return f"{self.model}@{self.revision}" if self.revision else self.model

    @property
    def step(self) -> int | None:
        return step_in(self.revision) if self.revision else None

    def samples(self, task: str, remarks: Remarks) -> Iterator[Sample]:
        """What `--log_samples` wrote for the task, if anything."""
        path = self.path.with_name(f"samples_{task}_{self.path.stem.removeprefix('results_')}.jsonl")
        metric, _, wanted = self.metrics[task].partition(",")
        for row in read_table(path, ["doc_id"], on_bad_row=remarks.errors.append) if path.is_file() else ():
            if row.cells.get("filter", wanted) == wanted and _is_score(row.cells.get(metric)):
                try:
                    yield _sample(row.cells, metric)
                except (KeyError, TypeError, ValueError, AttributeError, IndexError):
                    remarks.errors.append(InputError(path, "is not a sample of lm-eval's", "run it again", row.line))


def _sample(line: Mapping[str, Any], metric: str) -> Sample:
    asked, replies = list(line["arguments"].values()), line["filtered_resps"]
    item, score, target = str(line["doc_id"]), float(line[metric]), str(line["target"]).strip()
    question = str(asked[0]["arg_0"]).strip().rpartition("\n\n")[2]
    if len(asked) < 2 or not isinstance(replies[0], list):
        chosen = replies[0].strip() if isinstance(replies[0], str) else None
        return Sample(item, score, question, [], target, chosen or None)
    # Some tasks vary the context and keep the continuation.
    varying = "arg_1" if len({request["arg_1"] for request in asked}) > 1 else "arg_0"
    options = [request[varying].strip() for request in asked]
    lengths = [max(len(option), 1) if metric == "acc_norm" else 1 for option in options]
    weights = [float(reply[0]) / length for reply, length in zip(replies, lengths, strict=True)]
    chosen = options[weights.index(max(weights))]
    by_index = options[int(target)] if target.isdecimal() and int(target) < len(options) else None
    gold = chosen if score == 1 else by_index or (target if target in options else None)
    return Sample(item, score, question, options, gold, chosen)


def find_harness_runs(path: Path, metric: str | None, remarks: Remarks) -> list[HarnessRun]:
    """The results in a file or under a folder, in the order of their names, which hold the date."""
    runs = []
    for file in files_under(path, [".json"]) if path.is_dir() else [path] * (path.suffix.lower() == ".json"):
        try:
            found = json.loads(read_text(file))
        except ValueError:
            if path.is_dir():
                remarks.errors.append(InputError(file, "is not whole JSON", "run lm-eval again, or remove it"))
            continue
        if isinstance(found, dict) and isinstance(found.get("results"), dict):
            runs.append(_run(file, found, metric))
    if runs and not any(run.scores for run in runs):
        raise InputError(path, f"has no score{f' called {metric}' if metric else 's'}", "name one with --metric")
    # One task is never scored by two metrics.
    used = {task: key.partition(",")[0] for run in runs for task, key in run.metrics.items()}
    for run in runs:
        for task in [task for task, key in run.metrics.items() if key.partition(",")[0] != used[task]]:
            remarks.note(f"Left out {task} in {run.path.name}, which has no {used[task]}")
            del run.metrics[task], run.scores[task]
    remarks.note_about(used.values(), "lm-eval's metrics used (--metric picks another)")
    return runs


def _run(path: Path, found: Mapping[str, Any], metric: str | None) -> HarnessRun:
    config = found["config"] if isinstance(found.get("config"), dict) else {}
    arguments = config.get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(part.strip().partition("=")[::2] for part in arguments.split(","))
    model = str(arguments.get("pretrained") or arguments.get("model") or found.get("model_name") or path.stem)
    revision = str(arguments.get("revision") or "main")
    parent, _, last = model.rstrip("/").rpartition("/")
    if revision == "main" and parent and last.startswith(("checkpoint", "step", "global_step", "iter")):
        model, revision = parent, last
    results = {task: values for task, values in found["results"].items() if isinstance(values, dict)}
    metrics = {task: key for task, values in results.items() if (key := _main_metric(task, values, metric))}
    size = config.get("model_num_parameters")
    billions = size / 1e9 if isinstance(size, int) and size > 0 else None
    scores = {task: float(results[task][key]) for task, key in metrics.items()}
    return HarnessRun(path, model, None if revision == "main" else revision, billions, metrics, scores)


def _main_metric(task: str, values: Mapping[str, Any], wanted: str | None) -> str | None:
    keys = [key for key, value in values.items() if _is_score(value) and "stderr" not in key]
    names = {key: key.partition(",")[0] for key in keys if key not in NOT_METRICS}
    if wanted:
        return next((key for key, name in names.items() if wanted in (key, name)), None)
    rising = [name for name in names.values() if not any(f"_{word}" in f"_{name}" for word in LOWER_IS_BETTER)]
    order = ["acc_norm", *rising] if task.startswith("estdata_") else [*USUAL_METRICS, *rising]
    return next((key for best in order for key, name in names.items() if name == best), None)


def _is_score(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
