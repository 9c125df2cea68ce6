"""Bring a source's stored items in line with a new reading of it, keeping IDs and people's edits."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from estdata.items import Candidate, Content, Flag, Origin, comparable, digest
from estdata.workspace.store import Workspace, stored_content

SAME_NUMBER_SIMILARITY = 70
OTHER_NUMBER_SIMILARITY = 92
MAX_FUZZY_PAIRS = 250_000


@dataclass
class Changes:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    retired: int = 0


@dataclass(frozen=True)
class _Stored:
    """An item as a program last read it."""

    id: str
    content: Content
    origin: Origin
    by_person: bool
    retired: bool


def sync_items(workspace: Workspace, source_id: str, candidates: Sequence[Candidate], reader: str) -> Changes:
    changes, stored = Changes(), _stored_items(workspace, source_id)
    matches = _match(candidates, stored)
    for position, candidate in enumerate(candidates):
        if old := matches.get(position):
            item_id = old.id
            row = (position, candidate.origin.model_dump_json(exclude_defaults=True), item_id)
            workspace.db.execute("UPDATE items SET position = ?, origin = ?, retired = 0 WHERE id = ?", row)
            workspace.set_flags(item_id, "source-lost", ())
            if old.content == candidate.content:
                changes.unchanged += 1
            else:
                changes.changed += 1
                workspace.revise(item_id, candidate.content, reader)
                if old.by_person:
                    doubts = _disagreement(old.content, candidate.content, workspace.item(item_id).content)
                    workspace.set_flags(item_id, "source-changed", doubts)
        else:
            changes.added += 1
            item_id = workspace.add_item(source_id, candidate.content, candidate.origin, position)
            workspace.revise(item_id, candidate.content, reader)
        if old or candidate.flags:
            workspace.set_flags(item_id, "reader", candidate.flags)
    found = {old.id for old in matches.values()}
    for old in stored:
        if old.id in found or old.retired:
            continue
        if old.by_person:
            lost = Flag(code="not-in-source", reason="The source was read again and this item was not found in it.")
            workspace.set_flags(old.id, "source-lost", [lost])
        else:
            changes.retired += 1
            workspace.db.execute("UPDATE items SET retired = 1 WHERE id = ?", (old.id,))
    return changes


def _stored_items(workspace: Workspace, source_id: str) -> list[_Stored]:
    query = """SELECT i.id, i.origin, i.retired, m.content, p.text, c.decision FROM items i
               JOIN revisions m ON m.id = i.machine_revision JOIN revisions c ON c.id = i.current_revision
               LEFT JOIN passages p ON p.id = m.passage_id WHERE i.source_id = ? ORDER BY i.retired, i.position"""
    return [
        _Stored(row["id"], stored_content(row), Origin.model_validate_json(row["origin"]), *map(bool, (row[5], row[2])))
        for row in workspace.db.execute(query, (source_id,))
    ]


def _match(candidates: Sequence[Candidate], stored: list[_Stored]) -> dict[int, _Stored]:
    """Pair candidates, by position, with stored items: by the same text first, then by number and similar text."""
    matches: dict[int, _Stored] = {}
    exact_keys: tuple[Callable[[Candidate | _Stored], Hashable], ...] = (
        lambda item: (item.origin.number, item.content.fingerprint()),
        lambda item: item.content.fingerprint(),
    )
    for key in exact_keys:
        waiting: dict[Hashable, deque[_Stored]] = defaultdict(deque)
        for old in stored:
            waiting[key(old)].append(old)
        for position, candidate in enumerate(candidates if stored else ()):
            if position not in matches and (queue := waiting.get(key(candidate))):
                matches[position] = queue.popleft()
        taken = {old.id for old in matches.values()}
        stored = [old for old in stored if old.id not in taken]
    rest = {position: candidate for position, candidate in enumerate(candidates) if position not in matches}
    if len(rest) * len(stored) <= MAX_FUZZY_PAIRS:
        pairs = [(_similarity(new, old), position, old) for position, new in rest.items() for old in stored]
        used: set[str] = set()
        for score, position, old in sorted(pairs, key=lambda pair: -pair[0]):
            if score and position not in matches and old.id not in used:
                matches[position] = old
                used.add(old.id)
    return matches


def _similarity(new: Candidate, old: _Stored) -> float:
    same_number = new.origin.number is not None and new.origin.number == old.origin.number
    cutoff = SAME_NUMBER_SIMILARITY if same_number else OTHER_NUMBER_SIMILARITY
    score = fuzz.ratio(_own_text(new.content), _own_text(old.content), score_cutoff=cutoff)
    return score and score + same_number


def _own_text(content: Content) -> str:
    """Without the passage, which would make all its questions look alike."""
    return comparable(content.identity().removeprefix(getattr(content, "context", None) or ""))


def _disagreement(before: Content, after: Content, decided: Content) -> list[Flag]:
    """A doubt if the source now says something that neither its last reading nor the person said."""
    old, new, kept = before.model_dump(), after.model_dump(), decided.model_dump()
    fields = [name for name, value in new.items() if value not in (old[name], kept[name])]
    if not fields:
        return []
    # The mark makes each new reading a new doubt, even after a person has settled an earlier one.
    mark = digest(after.model_dump_json())[:6]
    reason = f"The source now gives a different {' and '.join(fields)} than was reviewed (reading {mark})."
    return [Flag(code="source-changed", reason=reason)]
