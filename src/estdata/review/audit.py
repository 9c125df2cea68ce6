"""A random sample of a set's unflagged items, and the error bound that reviewing it gives."""

from bisect import bisect_left
from dataclasses import dataclass

from estdata.errors import EstdataError
from estdata.items import BaseContent, Content, Item, digest
from estdata.workspace import Workspace

CONFIDENCE = 0.95
MAX_SAMPLE = 1_000_000


@dataclass(frozen=True)
class AuditReport:
    """`rate` is None and `upper_bound` is 1 until a sampled item has been reviewed.

    `sampled` leaves out items that left the set before anyone reviewed them. `population` counts the items that the
    sample was drawn from. `covered` holds the IDs of those that are still at the revision they had then, and is empty
    until a sampled item has been reviewed.
    """

    seed: int
    population: int
    sampled: int
    reviewed: int
    errors: int
    rate: float | None
    upper_bound: float
    covered: frozenset[str]

    def more_needed(self, target: float) -> int:
        """How many more reviews, none finding an error, bring the bound down to `target`."""
        return bisect_left(range(MAX_SAMPLE), True, key=lambda n: upper_bound(self.errors, self.reviewed + n) <= target)


def upper_bound(errors: int, reviewed: int) -> float:
    """The exact (Clopper-Pearson) one-sided bound on the error rate."""
    from scipy.special import betaincinv

    return 1.0 if errors >= reviewed else float(betaincinv(errors + 1, reviewed - errors, CONFIDENCE))


def audit_report(workspace: Workspace, set_name: str) -> AuditReport | None:
    """The state of the set's latest audit, or None if it never had one."""
    if (audit := _latest(workspace, set_name)) is None:
        return None
    audit_id, seed, size = audit
    frame = _frame(workspace, audit_id)
    outcomes = [_was_wrong(workspace, item_id, revision) for item_id, revision, _ in frame[:size]]
    errors, reviewed = outcomes.count(True), len(outcomes) - outcomes.count(None)
    return AuditReport(
        seed=seed,
        population=len(frame),
        sampled=reviewed + len(awaiting_audit(workspace, set_name)),
        reviewed=reviewed,
        errors=errors,
        rate=errors / reviewed if reviewed else None,
        upper_bound=upper_bound(errors, reviewed),
        covered=frozenset(item_id for item_id, _, unchanged in frame if unchanged and reviewed),
    )


def draw_sample(workspace: Workspace, set_name: str, size: int, seed: int = 0) -> None:
    """Bring the audit's sample up to `size` items.

    A new audit starts only when the last one is finished and there are unflagged items that it does not cover.
    Otherwise the last one grows, so that an unwelcome result cannot be drawn away.
    """
    drafts = [item for item in workspace.items(set_name) if item.status == "draft"]
    with workspace.transaction():
        if audit := _latest(workspace, set_name):
            unchanged = {item_id for item_id, _, same in _frame(workspace, audit[0]) if same}
            if awaiting_audit(workspace, set_name) or all(item.id in unchanged for item in drafts):
                query = "UPDATE audits SET sample_size = max(sample_size, ?) WHERE id = ?"
                workspace.db.execute(query, (size, audit[0]))
                return
        if not drafts:
            raise EstdataError(f"{set_name} has no unflagged, unreviewed items to audit; leave out --audit")
        # Ordered by a hash, because the random module does not promise the same shuffle in every Python.
        drafts.sort(key=lambda item: digest(str(seed), item.id))
        audit_id = workspace.db.execute("INSERT INTO audits VALUES (NULL, ?, ?, ?)", (set_name, seed, size)).lastrowid
        rows = [(audit_id, draw, item.revision) for draw, item in enumerate(drafts)]
        workspace.db.executemany("INSERT INTO audit_frames VALUES (?, ?, ?)", rows)


def awaiting_audit(workspace: Workspace, set_name: str) -> list[Item]:
    """The sampled items that have no verdict yet, in the order drawn."""
    if (audit := _latest(workspace, set_name)) is None:
        return []
    sample = _frame(workspace, audit[0])[: audit[2]]
    waiting = [item_id for item_id, revision, _ in sample if _was_wrong(workspace, item_id, revision) is None]
    live = {item.id: item for item in workspace.items(set_name)} if waiting else {}
    return [live[item_id] for item_id in waiting if item_id in live]


def same_substance(before: Content, after: Content) -> bool:
    """Whether a model would be asked and scored the same. Labels do not count; a picture that is needed does."""
    labels = set(BaseContent.model_fields)
    same_text = before.model_dump(exclude=labels) == after.model_dump(exclude=labels)
    return same_text and bool(before.needs_picture) == bool(after.needs_picture)


def _latest(workspace: Workspace, set_name: str) -> tuple[int, int, int] | None:
    query = "SELECT id, seed, sample_size FROM audits WHERE set_name = ? ORDER BY id DESC"
    row = workspace.db.execute(query, (set_name,)).fetchone()
    return (row[0], row[1], row[2]) if row else None


def _frame(workspace: Workspace, audit_id: int) -> list[tuple[str, int, bool]]:
    """In the order drawn: each item, the revision it had, and whether it is still in use at that revision."""
    query = """SELECT i.id, r.id, i.current_revision = r.id AND NOT i.retired AND NOT s.withdrawn
               FROM audit_frames f JOIN revisions r ON r.id = f.revision_id JOIN items i ON i.id = r.item_id
               JOIN sources s ON s.id = i.source_id WHERE f.audit_id = ? ORDER BY f.draw"""
    return [(row[0], row[1], bool(row[2])) for row in workspace.db.execute(query, (audit_id,))]


def _was_wrong(workspace: Workspace, item_id: str, sampled_revision: int) -> bool | None:
    """The latest verdict on an item against what was sampled; None while there is none, or it is disputed."""
    history = {revision.id: revision for revision in workspace.history(item_id)}
    verdicts = [r for r in history.values() if r.id > sampled_revision and r.decision in ("verified", "rejected")]
    if not verdicts or any(flag.code == "conflict" for flag in workspace.item(item_id).flags):
        return None
    last = verdicts[-1]
    return last.decision == "rejected" or not same_substance(history[sampled_revision].content, last.content)
