"""The Estonian sets that TalTechNLP has published, as a benchmark."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets
from pydantic import ValidationError

from estdata.errors import ServiceError, UsageError
from estdata.eval.benchmark import PUBLISHED_NAME, Benchmark, Task
from estdata.items import Choice, digest, explain, parse_content
from estdata.release.columns import PUBLISHED, content_columns, from_published
from estdata.release.hub import hub_errors
from estdata.release.splits import example_clusters, varied_first
from estdata.release.tasks import prompt_books

OWNER = "TalTechNLP"
# Each set's dataset, kind, and the split that holds its test items.
SETS = {
    "exams": ("exam_et", "choice", "train"),
    "trivia": ("trivia_et", "choice", "train"),
    "declension": ("inflection_et", "declension", "train"),
    "words": ("word_meanings_et", "words", "test"),
    "grammar": ("grammar_et", "grammar", "test"),
    "grammar2": ("grammar2_et", "grammar", "train"),
    "news": ("ERRnews", "summary", "test"),
    "speakers": ("paevakaja_speakers", "speakers", "train"),
}


def load_published(copies: Path | None, wanted: Sequence[str], say: Callable[[str], None]) -> Benchmark:
    """From the Hub, or from a folder that holds copies under the datasets' names."""
    present = [name for name, (dataset, *_) in SETS.items() if copies is None or (copies / dataset).is_dir()]
    if not present:
        raise UsageError(f"{copies} holds none of the published sets; give it folders such as exam_et and trivia_et")
    names = [name for name in present if name in {task.partition("-")[0] for task in wanted}] or present
    tasks: list[Task] = []
    # A local copy gets a cache of its own, because datasets would serve the rows of an earlier copy.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        for name in names:
            path = str(copies / SETS[name][0]) if copies else f"{OWNER}/{SETS[name][0]}"
            try:
                with hub_errors(path):
                    tasks += _tasks(name, path, cache if copies else None, say)
            except (OSError, ValueError, KeyError, datasets.exceptions.DatasetsError) as error:
                cause = " ".join(str(error).split())[:200]
                raise ServiceError(f"cannot load {path} ({cause}); name the other sets with --task") from error
    return Benchmark(PUBLISHED_NAME, PUBLISHED_NAME, tasks, prompt_books(["et"]))


def _tasks(name: str, path: str, cache: str | None, say: Callable[[str], None]) -> Iterator[Task]:
    _, kind, split = SETS[name]
    parts: dict[str, list[dict[str, Any]]] = {}
    for subject in datasets.get_dataset_config_names(path) if name == "exams" else [None]:
        table = datasets.load_dataset(path, subject, split=split, cache_dir=cache)
        table = table.select_columns([column for column in PUBLISHED[kind] if column in table.column_names])
        label = f"{name}-{subject}" if subject else name
        parts[label] = [row | {"subject": subject} for row in _rows(label, kind, table, say)]
    everywhere = Counter(row["cluster"] for rows in parts.values() for row in rows)
    for label, rows in parts.items():
        # Set aside as in a release, so that no item is its own example and all models get the same test.
        examples = example_clusters(Counter(row["cluster"] for row in rows), everywhere)
        test = [row for row in rows if row["cluster"] not in examples]
        yield Task(label, name, kind, "et", test, varied_first([row for row in rows if row["cluster"] in examples]))


def _rows(label: str, kind: str, table: Any, say: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    for number, published in enumerate(table, 1):
        try:
            content = parse_content(from_published(kind, published) | {"kind": kind})
        except ValidationError as error:
            say(f"{label}, row {number}: left out, {explain(error)}")
            continue
        if isinstance(content, Choice) and (content.answer is None or not all(content.options)):
            say(f"{label}, row {number}: left out, it lacks an answer or an option's text")
            continue
        yield content_columns(content) | {"id": digest(label, str(number), content.model_dump_json())}
