"""The items that a model is asked, from a release or from the published Estonian sets."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from estdata.errors import UsageError
from estdata.files import read_text
from estdata.release.kit.prompts import Book
from estdata.release.manifest import Release, find_release

PUBLISHED_NAME = "taltech"


@dataclass(frozen=True)
class Task:
    """One config: a set, or one subject of it."""

    name: str
    set: str
    kind: str
    lang: str
    test: list[dict[str, Any]]
    fewshot: list[dict[str, Any]]
    pictures: bool = False


@dataclass(frozen=True)
class Benchmark:
    """`digest` stands for the content, so that two releases with one name are not taken for each other."""

    name: str
    digest: str
    tasks: list[Task]
    books: dict[str, Book]

    def newer_than(self, older: "Benchmark") -> "Benchmark":
        """Only the test items that ask something that `older` did not, whatever their IDs."""
        seen = {row["fingerprint"] for task in older.tasks for row in (*task.test, *task.fewshot)}
        tasks = [replace(t, test=[row for row in t.test if row["fingerprint"] not in seen]) for t in self.tasks]
        return replace(self, tasks=[task for task in tasks if task.test])

    def only(self, wanted: Sequence[str]) -> list[Task]:
        """The named sets and configs, or else all. Items with pictures come only by their own config's name."""
        known = list(dict.fromkeys(name for task in self.tasks for name in (task.set, task.name)))
        if unknown := [name for name in wanted if name not in known]:
            raise UsageError(f"{self.name} has no items to ask in {unknown[0]!r}; its tasks are: {', '.join(known)}")
        return [t for t in self.tasks if t.name in wanted or (not t.pictures and (t.set in wanted or not wanted))]


def from_release(release: Release) -> Benchmark:
    tasks = []
    for part in release.manifest.parts:
        entry = release.manifest.sets[part.set]
        test, fewshot = (list(release.rows(part, split)) for split in ("test", "fewshot"))
        scored_as = part.config if part.pictures else part.set
        tasks.append(Task(part.config, scored_as, entry.kind, entry.lang, test, fewshot, part.pictures))
    # The release's own prompts, which are data. Its code is never run.
    books = json.loads(read_text(release.folder / "tasks" / "prompts.json"))
    return Benchmark(release.version, release.digest, tasks, books)


def open_benchmark(
    name: str, releases: Path, wanted: Sequence[str] = (), say: Callable[[str], None] = lambda message: None
) -> Benchmark:
    """A release as `find_release` names it, `taltech` for the published sets, or `taltech:FOLDER` for copies."""
    prefix, _, folder = name.partition(":")
    if prefix == PUBLISHED_NAME and not (releases / name).is_dir():
        from estdata.eval.published import load_published

        return load_published(Path(folder) if folder else None, wanted, say)
    return from_release(find_release(name, releases))
