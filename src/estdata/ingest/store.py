"""Store one reading, checked, in one transaction."""

from dataclasses import dataclass, field

from estdata.checks import check_item, check_twins
from estdata.errors import EstdataError
from estdata.items import Notice, Reading, SourceInfo
from estdata.workspace import Source, SourceFile, Workspace
from estdata.workspace.sync import Changes, sync_items


@dataclass
class Outcome:
    """What became of one source. `changes` is None when it was not read: `skipped` or `errors` says why."""

    name: str
    changes: Changes | None = None
    flagged: int = 0
    notices: list[Notice] = field(default_factory=list)
    errors: list[EstdataError] = field(default_factory=list)
    skipped: str | None = None


def store_reading(
    workspace: Workspace,
    set_name: str,
    kind: str,
    file: SourceFile,
    reading: Reading,
    info: SourceInfo | None = None,
    replaces: Source | None = None,
) -> Outcome:
    """Add or update a source and its items. Call `flag_duplicates` once after a batch of these."""
    with workspace.transaction():
        workspace.ensure_set(set_name, kind)
        source_id = workspace.sources.save(set_name, file, reading, replaces or workspace.sources.known(set_name, file))
        workspace.sources.describe(source_id, info or SourceInfo())
        changes = sync_items(workspace, source_id, reading.candidates, file.reader)
        _check_shapes(workspace, source_id, reading, changes)
        query = """SELECT count(DISTINCT i.id) FROM items i JOIN flags f ON f.item_id = i.id
                   WHERE i.source_id = ? AND NOT i.retired AND NOT f.settled"""
        flagged = workspace.db.execute(query, (source_id,)).fetchone()[0]
    return Outcome(file.name, changes, flagged, reading.notices)


def _check_shapes(workspace: Workspace, source_id: str, reading: Reading, changes: Changes) -> None:
    ids = workspace.db.execute("SELECT id FROM items WHERE source_id = ? ORDER BY position", (source_id,)).fetchall()
    if len(ids) == changes.added:
        # All are new, so none has an edit or an old flag, and they need not be read back.
        items = [(row[0], new.content, False) for row, new in zip(ids, reading.candidates, strict=True)]
    else:
        items = [(item.id, item.content, bool(item.flags)) for item in workspace.items_of(source_id)]
    for item_id, content, was_flagged in items:
        if (flags := check_item(content)) or was_flagged:
            workspace.set_flags(item_id, "shape", flags)


def skip_if_current(workspace: Workspace, set_name: str, file: SourceFile, info: SourceInfo | None) -> Outcome | None:
    """The outcome of a source that needs no reading, or None if it does."""
    known = workspace.sources.known(set_name, file)
    if known and known.withdrawn:
        return Outcome(file.name, skipped=f"withdrawn; `estdata sources restore {known.id}` brings it back")
    if known and (known.sha256, known.recipe) == (file.sha256, file.recipe):
        workspace.sources.describe(known.id, info or SourceInfo())
        same_place = known.location == file.location
        return Outcome(file.name, skipped="up to date" if same_place else f"already read as {known.name}")
    return None


def flag_duplicates(workspace: Workspace, set_name: str) -> None:
    checked = map(check_twins, workspace.iter_twins(set_name))
    flags = {item_id: found for group in checked for item_id, found in group.items()}
    workspace.replace_flags(set_name, "duplicates", flags)
