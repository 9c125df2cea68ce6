"""The changes that a settled judgement makes to the store: to its item, and to the items around it."""

from collections.abc import Sequence
from dataclasses import dataclass

from natsort import natsort_key
from rapidfuzz import fuzz

from estdata.checks import check_item
from estdata.items import Content, Flag, Item, Origin, digest
from estdata.workspace import Decision, Workspace

PASSAGE_NOTE = "passage corrected in another question"
REOPENED_NOTE = "reopened"
SAME_PASSAGE_SIMILARITY = 60


@dataclass(frozen=True)
class Signature:
    """Who decided and when, and on which task: its doubts are withdrawn if that task is judged anew."""

    author: str
    created_at: str
    task_key: str


def store_checked(
    workspace: Workspace, item_id: str, content: Content, decision: Decision, by: Signature, note: str | None
) -> tuple[int, list[Flag]]:
    """A person's revision and its faults. No verdict makes a faulty item verified: it stays flagged."""
    faults = [] if decision == "rejected" else check_item(content)
    workspace.set_flags(item_id, "shape", faults)
    revision = workspace.revise(item_id, content, by.author, "edited" if faults else decision, note, by.created_at)
    workspace.reopen_flags(item_id, faults)
    return revision, faults


def raise_doubt(workspace: Workspace, item_id: str, code: str, reason: str, by: Signature) -> None:
    """Send an item back to review, even a rejected one."""
    if (item := workspace.item(item_id)).status == "rejected":
        workspace.revise(item_id, item.content, by.author, "edited", REOPENED_NOTE, by.created_at)
    flags = [Flag(code=code, reason=reason)]
    workspace.set_flags(item_id, by.task_key, flags)
    workspace.reopen_flags(item_id, flags)


def with_current_passage(sent: Content, edited: Content, current: Content) -> Content | None:
    """`edited`, with any correction that its passage has had meanwhile. None if the two corrections differ."""
    before, theirs, now = (_passage(content) for content in (sent, edited, current))
    if now in (before, theirs):
        return edited
    return edited.model_copy(update={"context": now}) if theirs == before else None


def share_passage(workspace: Workspace, item: Item, content: Content, by: Signature) -> None:
    """Carry a correction of the item's passage to the other questions on it. Removing a passage concerns one item."""
    old, new = _passage(item.content), _passage(content)
    if not old or not new or old == new:
        return
    query = """SELECT i.id FROM items i JOIN revisions r ON r.id = i.current_revision
               WHERE i.source_id = ? AND r.passage_id = ? AND NOT i.retired AND r.decision IS NOT 'rejected'"""
    for (other_id,) in workspace.db.execute(query, (item.source_id, digest(old))).fetchall():
        other = workspace.item(other_id)
        if fuzz.ratio(old, new) < SAME_PASSAGE_SIMILARITY:
            reason = f"{by.author} gave {item.id}, which had this passage, quite another one."
            raise_doubt(workspace, other_id, "passage-replaced", reason, by)
        else:
            decision: Decision = "verified" if other.status == "verified" else "edited"
            store_checked(
                workspace, other_id, other.content.model_copy(update={"context": new}), decision, by, PASSAGE_NOTE
            )


def split_off(
    workspace: Workspace, item: Item, more: Sequence[Content], earlier: list[str], by: Signature
) -> list[str]:
    """Add `more` after `item`, and return their IDs. `earlier` came of the same annotation before it was updated."""
    ids = list(earlier)
    position = workspace.db.execute("SELECT position FROM items WHERE id = ?", (item.id,)).fetchone()[0]
    origin = item.origin.model_copy(update={"number": None})
    for index, content in enumerate(more):
        if index == len(ids):
            ids.append(workspace.add_item(item.source_id, content, origin, position + (index + 1) / 1000))
        store_checked(workspace, ids[index], content, "verified", by, f"split from {item.id}")
    for surplus in ids[len(more) :]:
        store_checked(workspace, surplus, workspace.item(surplus).content, "rejected", by, "no longer split off")
    return ids


def absorb(workspace: Workspace, item: Item, piece_id: str, shown_revision: int, by: Signature) -> None:
    """Reject the neighbour that was a piece of `item`, unless it has changed or somebody has verified it."""
    piece = workspace.item(piece_id)
    if piece.status == "rejected":
        return
    since = [r for r in workspace.history(piece_id) if shown_revision < r.id <= piece.revision]
    if piece.status == "verified" or any(revision.note != PASSAGE_NOTE for revision in since):
        reason = f"{by.author} merged this item into {item.id}, but it has also been reviewed or changed on its own."
        raise_doubt(workspace, piece_id, "conflict", reason, by)
        return
    store_checked(workspace, piece_id, piece.content, "rejected", by, f"merged into {item.id}")
    regions = list(dict.fromkeys([*item.origin.regions, *piece.origin.regions]))
    origin = item.origin.model_copy(update={"regions": regions}).model_dump_json(exclude_defaults=True)
    workspace.db.execute("UPDATE items SET origin = ? WHERE id = ?", (origin, item.id))


def position_in_source(workspace: Workspace, source_id: str, origin: Origin) -> float:
    """Just after the last item that comes before `origin`, by file, page and then number or height on the page."""

    def order(place: Origin) -> tuple[object, ...]:
        first = place.regions[0] if place.regions and origin.regions else None
        within = (place.number or "") if origin.number else first.bbox[1] if first else 0
        return tuple(natsort_key(((first.file or "", first.page) if first else ("", 0), within)))

    rows = workspace.db.execute("SELECT position, origin FROM items WHERE source_id = ? AND NOT retired", (source_id,))
    before = [row[0] for row in rows if order(Origin.model_validate_json(row[1])) <= order(origin)]
    return float(max(before, default=-1)) + 0.01


def _passage(content: Content) -> str | None:
    return getattr(content, "context", None)
