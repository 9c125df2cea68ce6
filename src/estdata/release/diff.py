"""What differs between two releases."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

from estdata.items import digest
from estdata.release.columns import own_fields
from estdata.release.manifest import Release


@dataclass(frozen=True)
class Difference:
    """`fields` names what changed. `text` is the start of the item."""

    change: Literal["added", "changed", "removed"]
    id: str
    set: str
    fields: list[str]
    text: str


@dataclass(frozen=True)
class _Entry:
    id: str
    set: str
    fingerprint: str
    text: str
    fields: dict[str, str]


def _entries(release: Release) -> dict[str, _Entry]:
    entries = {}
    for part, split, row in release.all_rows():
        names = [*own_fields(row["kind"]), "level", "category", "topics", "subject"]
        values: dict[str, Any] = {name: row[name] for name in names} | {"split": split, "image": row.get("image")}
        text = row.get("question") or row.get("text") or row.get("word") or ""
        text = f"{row['phrase']}, {row['number']} {row['case']}" if "phrase" in row else " ".join(text.split())[:70]
        fields = {name: digest(repr(value)) for name, value in values.items()}
        entries[row["id"]] = _Entry(row["id"], part.set, row["fingerprint"], text, fields)
    return entries


def diff_releases(old: Release, new: Release) -> list[Difference]:
    """An item that only has another ID, because its source was read anew, is the same item."""
    before, after = _entries(old), _entries(new)
    gone = defaultdict(list)
    for entry in before.values():
        if entry.id not in after:
            gone[entry.set, entry.fingerprint].append(entry)
    differences = []
    for entry in after.values():
        twins = gone[entry.set, entry.fingerprint]
        earlier = before.get(entry.id) or (twins.pop() if twins else None)
        if earlier is None:
            differences.append(Difference("added", entry.id, entry.set, [], entry.text))
        elif fields := [name for name, value in entry.fields.items() if earlier.fields.get(name) != value]:
            differences.append(Difference("changed", entry.id, entry.set, fields, entry.text))
    removed = (entry for twins in gone.values() for entry in twins)
    return differences + [Difference("removed", entry.id, entry.set, [], entry.text) for entry in removed]
