"""Items whose text occurs in a corpus that models may have been trained on."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from estdata.checks.text import asked, options, words
from estdata.errors import InputError
from estdata.files import read_text, readable
from estdata.items import Flag, Item
from estdata.tables import read_table

LONGEST_RUN, SHORTEST_RUN = 8, 4
OVERLAP = 0.5
STREAM_FROM_BYTES = 50_000_000
CORPUS_SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".gz")

Run = tuple[str, ...]


class Overlap:
    """Holds the items' runs of words; the corpus streams past, so its size does not matter."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._runs = {item.id: runs for item in items if item.content.kind != "declension" and (runs := _runs(item))}
        self._wanted = {run for runs in self._runs.values() for run in runs}
        self._starts = {run[:SHORTEST_RUN] for run in self._wanted}
        self._found: dict[Run, str] = {}

    def scan(self, path: Path) -> None:
        tail: Run = ()
        for text in _texts(path):
            # A line break must not hide a run.
            stream = (*tail, *words(text))
            for start in range(len(stream) - SHORTEST_RUN + 1):
                if stream[start : start + SHORTEST_RUN] in self._starts:
                    runs = (stream[start : start + size] for size in range(SHORTEST_RUN, LONGEST_RUN + 1))
                    for run in self._wanted.intersection(runs):
                        self._found.setdefault(run, path.name)
            tail = stream[1 - LONGEST_RUN :]

    def flags(self) -> dict[str, list[Flag]]:
        flags = {}
        for item_id, runs in self._runs.items():
            files = [self._found[run] for run in runs if run in self._found]
            if len(files) >= OVERLAP * len(runs):
                reason = f"{len(files) / len(runs):.0%} of its text occurs in {files[0]}."
                flags[item_id] = [Flag(code="contaminated", reason=reason)]
        return flags


def _runs(item: Item) -> list[Run]:
    text = words(asked(item.content))
    if len(text) < SHORTEST_RUN:
        text += words(" ".join(options(item.content)))
    size = max(min(len(text), LONGEST_RUN), SHORTEST_RUN)
    return [tuple(text[start : start + size]) for start in range(len(text) - size + 1)]


def _texts(path: Path) -> Iterator[str]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".pdf", ".docx", ".doc", ".xlsx", ".zip"):
        raise InputError(path, f"{suffix} files are not read as a corpus", "save it as UTF-8 text")
    if suffix == ".parquet" or path.suffix.lower() == ".json":
        for row in read_table(path, []):
            yield from _strings(row.cells)
        return
    for line in _lines(path):
        try:
            yield from _strings(json.loads(line)) if suffix in (".jsonl", ".ndjson", ".json") else [line]
        except ValueError:
            yield line


def _lines(path: Path) -> Iterator[str]:
    try:
        with readable(path):
            zipped = path.suffix.lower() == ".gz"
            if zipped or path.stat().st_size > STREAM_FROM_BYTES:
                with gzip.open(path, "rt", encoding="utf-8-sig") if zipped else path.open(encoding="utf-8-sig") as file:
                    yield from file
            else:
                yield from read_text(path).split("\n")
    except (UnicodeDecodeError, EOFError) as error:
        raise InputError(path, "is cut off or is not UTF-8 text", "save or download it again as UTF-8") from error


def _strings(value: object) -> Iterable[str]:
    if isinstance(value, dict | list):
        return (text for part in (value.values() if isinstance(value, dict) else value) for text in _strings(part))
    return [value] if isinstance(value, str) else []
