"""Reading and storing a source in which single rows may be bad while the rest are good."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from estdata.errors import EstdataError, InputError, UsageError
from estdata.files import files_under
from estdata.ingest.store import Outcome, flag_duplicates, skip_if_current, store_reading
from estdata.items import Notice, Origin, Reading, SourceInfo, digest
from estdata.tables import OnBadRow
from estdata.workspace import SourceFile, Workspace

BAD_ROW = "bad-row"
MAX_NAMED_ROWS = 20


def recipe_of(*settings: object) -> str:
    """A source's `recipe`: give the reader's version and all that the reading depends on."""
    return digest(json.dumps(settings, sort_keys=True, default=str))


def add_source(
    workspace: Workspace,
    set_name: str,
    kind: str,
    file: SourceFile,
    read: Callable[[OnBadRow], Reading],
    info: SourceInfo | None,
) -> Outcome:
    """Read the source unless it is up to date. Its bad rows are errors on every run, until they are corrected."""
    if set_name in workspace.sets():
        workspace.ensure_set(set_name, kind)
    if outcome := skip_if_current(workspace, set_name, file, info):
        known = workspace.sources.known(set_name, file)
        if known and not known.withdrawn:
            outcome.errors = _errors(file.name, workspace.sources.notices(known.id))
        return outcome
    faults: list[InputError] = []
    reading = read(faults.append)
    faults.sort(key=lambda fault: fault.line or 0)
    others = list(reading.notices)
    reading.notices += map(_notice, faults)
    if not reading.candidates:
        # Nothing is stored, so that a file saved wrongly does not retire the items of its last reading.
        alike = len({fault.cause for fault in faults}) == 1
        errors = _errors(file.name, reading.notices)[: 1 if alike else None]
        why = "".join(f" ({notice.message})" for notice in others[:3])
        return Outcome(file.name, errors=errors or [InputError(file.name, f"gives no items{why}", "check its content")])
    outcome = store_reading(workspace, set_name, kind, file, reading, info)
    outcome.notices, outcome.errors = others, _errors(file.name, reading.notices)
    return outcome


def _notice(fault: InputError) -> Notice:
    place = f"line {fault.line}" if fault.line else "one question"
    return Notice(code=BAD_ROW, message=f"{place}: {fault.cause}; {fault.remedy}", origin=Origin(line=fault.line))


def _errors(name: str, notices: Iterable[Notice]) -> list[EstdataError]:
    lines = [f"{name}, {notice.message}" for notice in notices if notice.code == BAD_ROW]
    if (more := len(lines) - MAX_NAMED_ROWS) > 0:
        lines[MAX_NAMED_ROWS:] = [
            f"{name}: {more} more bad rows; `estdata sources notices` lists those of a stored source"
        ]
    return [EstdataError(line) for line in lines]


def add_each(
    workspace: Workspace, set_name: str, jobs: Iterable[tuple[str, Callable[[], Outcome]]]
) -> Iterator[Outcome]:
    """Run each named job; one that fails does not stop the rest. The set is then checked for duplicates."""
    changed = False
    for name, job in jobs:
        try:
            outcome = job()
        except UsageError:
            raise
        except EstdataError as error:
            outcome = Outcome(name, errors=[error])
        changed |= outcome.changes is not None
        yield outcome
    if changed:
        flag_duplicates(workspace, set_name)


def expand(paths: Iterable[str | Path], suffixes: Collection[str]) -> Iterator[Path]:
    """The files named, and those in the folders named. A folder with none is kept, to be reported as unreadable."""
    for path in map(Path, paths):
        yield from (files_under(path, suffixes) if path.is_dir() else None) or [path]
