"""Stored runs. A run is a folder with run.json, its settings, and replies.jsonl, one scored reply a line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from estdata.errors import EstdataError, InputError
from estdata.files import read_text, readable, write_atomically
from estdata.items import digest, explain

RUN, REPLIES = "run.json", "replies.jsonl"
SIZE_CLASSES = {"small": 12, "medium": 235, "large": float("inf")}
"""The most billions of parameters in each."""


class Scope(BaseModel):
    """Which items were asked. Only runs of one scope can be compared."""

    model_config = ConfigDict(frozen=True)

    release: str
    digest: str
    since: str | None = None
    limit: int | None = None
    without_question: bool = False

    def __str__(self) -> str:
        since = f", items new since {self.since}" if self.since else ""
        limit = f", the first {self.limit} of each config" if self.limit else ""
        return f"{self.release}{since}{limit}" + ", without the questions" * self.without_question


def size_class(billions: float) -> str:
    # A "12B" model has a little over 12 billion.
    return next(name for name, most in SIZE_CLASSES.items() if int(billions) <= most)


class Run(BaseModel):
    """A checkpoint has a `step`, and its `model` is named NAME@CHECKPOINT."""

    format: Literal[1] = 1
    model: str
    mode: Literal["base", "chat"]
    billions: float | None
    proprietary: bool
    scope: Scope
    asked: dict[str, Any]
    settings: dict[str, Any]
    estdata: str
    finished: str
    step: int | None = None

    @property
    def size(self) -> str:
        if self.billions is None:
            return "proprietary" if self.proprietary else "unknown"
        return size_class(self.billions)

    @property
    def series(self) -> str:
        """The model of which this is a checkpoint, or else the model itself."""
        return self.model if self.step is None else self.model.rpartition("@")[0]


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    run: Run

    def replies(self) -> Iterator[dict[str, Any]]:
        path = self.folder / REPLIES
        with readable(path), path.open("rb") as file:
            for number, text in enumerate(file, 1):
                try:
                    line = json.loads(text)
                    line["score"], line["status"], line["cluster"]
                except (ValueError, KeyError, TypeError) as error:
                    raise InputError(path, "is damaged", "repeat the run; replies are cached", number) from error
                yield line


def write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> None:
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    write_atomically(path, text.encode(errors="replace"))


def file_name(model: str) -> str:
    return "-".join(re.findall(r"[\w.]+", model[-80:].lstrip("."))) or "model"


def save_run(results: Path, run: Run, lines: Iterable[dict[str, Any]]) -> StoredRun:
    """Asking the same model the same things again replaces the earlier run."""
    identity = digest(run.model_dump_json(include={"model", "mode", "scope", "asked"}))[:8]
    folder = results / f"{file_name(run.model)}-{run.mode}-{identity}"
    write_lines(folder / REPLIES, lines)
    write_atomically(folder / RUN, run.model_dump_json(indent=2).encode())
    return StoredRun(folder, run)


def find_runs(folders: Sequence[Path]) -> list[StoredRun]:
    """The runs in these folders, at any depth, oldest first."""
    runs = []
    for path in sorted({path for folder in folders for path in folder.rglob(RUN)}):
        try:
            runs.append(StoredRun(path.parent, Run.model_validate_json(read_text(path))))
        except ValidationError as error:
            raise InputError(
                path,
                f"is not a run that this estdata can read ({explain(error)})",
                "upgrade estdata, or repeat the run",
            ) from error
    if not runs:
        raise EstdataError(f"there are no results in {', '.join(map(str, folders))}; `estdata eval run` makes some")
    return sorted(runs, key=lambda stored: stored.run.finished)


def comparable_runs(runs: Sequence[StoredRun], release: str | None = None) -> list[StoredRun]:
    """The runs on the same items as the newest run, or as the newest on `release`."""
    candidates = [stored.run.scope for stored in runs if release in (None, stored.run.scope.release)]
    if not candidates:
        known = ", ".join(dict.fromkeys(stored.run.scope.release for stored in runs))
        raise EstdataError(f"no model has been run on {release}; there are results for {known}")
    # A run without the questions serves item analysis, and is shown only when there is nothing else.
    scope = ([scope for scope in candidates if not scope.without_question] or candidates)[-1]
    return [stored for stored in runs if stored.run.scope == scope]


def last_checkpoints(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The runs without each model's earlier checkpoints."""
    last: dict[tuple[str, Scope], int] = {}
    for run in (stored.run for stored in runs):
        last[run.series, run.scope] = max(run.step or 0, last.get((run.series, run.scope), 0))
    return [stored for stored in runs if stored.run.step in (None, last[stored.run.series, stored.run.scope])]
