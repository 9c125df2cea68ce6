"""Exam papers into a workspace."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from estdata.cache import Cache
from estdata.errors import EstdataError, InputError, UsageError
from estdata.exams import READER_VERSION
from estdata.exams.pairing import Pair, key_name, pair_files
from estdata.files import DOCUMENT_SUFFIXES, file_hash
from estdata.ingest.batch import Progress, Workers
from estdata.ingest.documents import Result, store_results
from estdata.ingest.store import Outcome, skip_if_current
from estdata.items import SourceInfo
from estdata.languages import language
from estdata.workspace import Source, SourceFile, Workspace

if TYPE_CHECKING:
    from estdata.ingest.second_reader import SecondReader


@dataclass(frozen=True)
class _Job:
    path: Path
    file: SourceFile
    key: Path | None
    shared: bool
    variant: str | None
    lang: str
    cache: Cache
    with_excerpts: bool
    threads: int = 1


def add_exams(
    workspace: Workspace,
    paths: Sequence[str | PathLike[str]],
    *,
    set_name: str = "exams",
    key: str | PathLike[str] | None = None,
    variant: str | None = None,
    lang: str = "et",
    info: SourceInfo | None = None,
    replaces: str | None = None,
    second_reader: "SecondReader | None" = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Outcome]:
    """Read papers, and folders of papers and keys. Each is stored by the time its outcome is yielded.

    `replaces` names a stored source that the one paper given is a newer file of.
    """
    lang = language(lang).code
    given = [Path(path) for path in paths]
    pairs, stray_keys = pair_files(given, lang, Path(key) if key else None)
    replaced = workspace.sources.find(replaces, set_name) if replaces else None
    if replaced and len(pairs) != 1:
        raise UsageError(f"--replace takes one paper, and {len(pairs)} were given")
    settled = [
        Outcome(path.name, skipped="looks like a key, but fits no paper; give it with --key") for path in stray_keys
    ]
    for folder in (path for path in given if path.is_dir() and not any(p.paper.is_relative_to(path) for p in pairs)):
        settled.append(Outcome(folder.name, errors=[InputError(folder, "holds no papers", "put PDFs or scans in it")]))
    todo: dict[str, _Job] = {}
    for pair in pairs:
        try:
            job = _plan(workspace, set_name, pair, variant, lang, second_reader, replaced)
        except EstdataError as error:
            settled.append(Outcome(pair.name, errors=[error]))
            continue
        if twin := todo.get(job.file.sha256):
            settled.append(Outcome(pair.name, skipped=f"the same file as {twin.file.name}"))
        elif not replaced and (skipped := _skipped(workspace, set_name, job, info)):
            settled.append(skipped)
        else:
            todo[job.file.sha256] = job
    yield from settled
    workers = Workers(jobs, scheduler, progress)
    # Scanned pages are read in threads, so that one long scan keeps the cores busy too.
    threads = 1 if scheduler else min(workers.count, max(2, workers.count // max(len(todo), 1)))
    queue = [replace(job, threads=threads) for job in todo.values()]
    results = (
        Outcome(job.file.name, errors=[result]) if isinstance(result, EstdataError) else result
        for job, result in zip(queue, workers.run(_read, queue), strict=True)
    )
    yield from store_results(workspace, set_name, results, info, second_reader, replaced)


def _plan(
    workspace: Workspace,
    set_name: str,
    pair: Pair,
    variant: str | None,
    lang: str,
    second_reader: "SecondReader | None",
    replaced: Source | None,
) -> _Job:
    """A key or version that was once given for a paper is remembered, so that a later run of its folder keeps it."""
    file = SourceFile.at(pair.paper, "exams", name=pair.name, keep=True)
    known = replaced or workspace.sources.known(set_name, file)
    before = json.loads(known.recipe) if known and known.reader == "exams" else {}
    key, shared = pair.key, pair.shared
    same_paper = replaced is not None or (known is not None and known.sha256 == file.sha256)
    if (
        same_paper
        and before.get("key")
        and (key is None or (before["given"] and not pair.given))
        and Path(before["key"]).exists()
    ):
        key, shared = Path(before["key"]), before["shared"]
    variant = variant or (before.get("variant") if same_paper else None)
    recipe = {
        "reader": READER_VERSION,
        "lang": lang,
        "variant": variant,
        "key": key and str(key.resolve()),
        "key_hash": key and file_hash(key),
        "given": pair.given or (key != pair.key and before["given"]),
        "shared": shared,
        "llm": second_reader and second_reader.recipe,
    }
    printed_key = {key_name(pair.paper, key): key} if key and key.suffix.lower() in DOCUMENT_SUFFIXES else {}
    file = replace(file, recipe=json.dumps(recipe), keep=file.keep | printed_key)
    cache = Cache(workspace.cache.folder.resolve())
    return _Job(pair.paper, file, key, shared, variant, lang, cache, second_reader is not None)


def _skipped(workspace: Workspace, set_name: str, job: _Job, info: SourceInfo | None) -> Outcome | None:
    known = workspace.sources.known(set_name, job.file)
    # A second copy of a stored paper, with a copy of its key, adds nothing.
    is_copy = known is not None and known.location != job.file.location and Path(known.location).exists()
    same_key = (
        known is not None
        and known.reader == "exams"
        and json.loads(job.file.recipe) | {"key": 0} == json.loads(known.recipe) | {"key": 0}
    )
    file = replace(job.file, recipe=known.recipe) if known and is_copy and same_key else job.file
    return skip_if_current(workspace, set_name, file, info)


def _read(job: _Job) -> Result:
    from estdata.exams.read import collecting_rarely

    # The paper is gone by the collector's next pass, which then frees it at once.
    with collecting_rarely():
        return _result(job)


def _result(job: _Job) -> Result:
    from estdata.exams.excerpts import excerpts_of
    from estdata.exams.read import detect_info, read_paper

    paper = read_paper(
        job.path, job.key, job.lang, job.variant, job.cache, threads=job.threads, key_is_shared=job.shared
    )
    reading = paper.reading()
    reading.detected = detect_info(job.file.name, paper)
    errors: list[EstdataError] = (
        [InputError(job.path, "has pages that need OCR", paper.ocr_problem)] if paper.ocr_problem else []
    )
    excerpts = excerpts_of(paper) if job.with_excerpts else []
    paper.release()
    return Result(job.file, reading, excerpts, errors, complete=not errors)
