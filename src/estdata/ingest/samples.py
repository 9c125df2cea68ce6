"""Sources that are sampled. Each seed is a source of its own, and a set holds one seed of a source at a time."""

from collections.abc import Callable
from dataclasses import replace

from estdata.ingest.rowwise import add_source
from estdata.ingest.store import Outcome, flag_duplicates
from estdata.items import Notice, Reading, SourceInfo, digest
from estdata.tables import OnBadRow
from estdata.workspace import SourceFile, Workspace

_SEED = "#seed="


def seeded(file: SourceFile, seed: int) -> SourceFile:
    if not seed:
        return file
    name, location = f"{file.name} (seed {seed})", f"{file.location}{_SEED}{seed}"
    return replace(file, name=name, location=location, sha256=digest(file.sha256, str(seed)))


def add_sample(
    workspace: Workspace,
    set_name: str,
    kind: str,
    file: SourceFile,
    read: Callable[[OnBadRow], Reading],
    info: SourceInfo | None,
) -> Outcome:
    """Store the sample of a `seeded` file, and withdraw the other seeds' samples, whose review is thus kept."""
    place = file.location.partition(_SEED)[0]
    known = workspace.sources.known(set_name, file)
    others = [
        source
        for source in workspace.sources.all(set_name)
        if source.location.partition(_SEED)[0] == place and source != known and not source.withdrawn
    ]
    if known and others:
        workspace.sources.withdraw(known.id, withdrawn=False)
    outcome = add_source(workspace, set_name, kind, file, read, info)
    for source in others if outcome.changes or outcome.skipped else ():
        workspace.sources.withdraw(source.id)
        message = f"it replaces the sample {source.name}; `estdata sources restore {source.id}` keeps both"
        outcome.notices.append(Notice(code="replaced-sample", message=message))
        outcome.skipped = outcome.skipped and f"restored; {message}"
        flag_duplicates(workspace, set_name)
    return outcome
