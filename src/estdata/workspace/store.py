"""Items, their revisions and their flags."""

import json
import sqlite3
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from estdata.cache import Cache
from estdata.errors import InputError, UsageError
from estdata.files import read_text, write_atomically
from estdata.items import Content, Flag, Item, Origin, SourceInfo, Status, digest, parse_content
from estdata.workspace.schema import migrate
from estdata.workspace.sources import Sources

Decision = Literal["verified", "rejected", "edited"]
"""`edited` is a person's change that is no verdict on the item, such as a correction of its shared passage."""

SETTINGS_TEMPLATE = """\
# What a source has unless it is given its own value.
[sources]
# licence = "CC-BY-4.0"
# attribution = "Who made the material"

# How language models are asked: see docs/models.md.
[llm]
# price = [3, 15]
# max_cost = 5
"""

_ITEMS = """
    SELECT i.id, i.origin, i.current_revision, i.source_id, s.set_name, s.name, r.content, r.decision, p.text,
           (SELECT json_group_array(json_array(code, reason)) FROM flags WHERE item_id = i.id AND NOT settled) AS flags
    FROM sources s CROSS JOIN items i ON i.source_id = s.id JOIN revisions r ON r.id = i.current_revision
    LEFT JOIN passages p ON p.id = r.passage_id
"""


@dataclass(frozen=True, slots=True)
class Revision:
    """`decision` is None when a program made the revision."""

    id: int
    content: Content
    author: str
    decision: Decision | None
    note: str | None
    created_at: str


class Workspace:
    """Opens the workspace in `folder`, and makes it on first use."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        self.cache = Cache(self.folder / "cache")
        self.releases = self.folder / "releases"
        store, settings = self.folder / "store.sqlite", self.folder / "estdata.toml"
        try:
            if not settings.exists():
                write_atomically(settings, SETTINGS_TEMPLATE.encode())
            self.db = sqlite3.connect(store, isolation_level=None, timeout=120)
            self.db.row_factory = sqlite3.Row
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                self.db.execute(f"PRAGMA {pragma}")
            migrate(self.db, store)
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(self.folder, f"cannot be a workspace ({error})", "name another folder with -w") from error
        try:
            self.settings: dict[str, Any] = tomllib.loads(read_text(settings))
            defaults = SourceInfo.model_validate(self.settings.get("sources", {}))
        except ValueError as error:
            raise InputError(settings, " ".join(str(error).split())[:120], "correct that setting") from error
        self.sources = Sources(self.db, self.folder / "sources", defaults)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction joins the outer one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def sets(self) -> dict[str, str]:
        """Each set's name and the kind of its items."""
        return {row["name"]: row["kind"] for row in self.db.execute("SELECT * FROM sets ORDER BY rowid")}

    def kind_of(self, set_name: str) -> str:
        sets = self.sets()
        if set_name not in sets:
            raise UsageError(f"{self.folder} has no set {set_name!r}; its sets are: {', '.join(sets) or 'none yet'}")
        return sets[set_name]

    def ensure_set(self, set_name: str, kind: str) -> None:
        # A set names a Hub config and a folder, neither of which takes these characters.
        if not set_name.strip(". ") or not set_name.isprintable() or set(set_name) & set('<>:"/\\|?*[]'):
            raise UsageError(f'{set_name!r} cannot name a set; leave out <>:"/\\|?*[]')
        self.db.execute("INSERT OR IGNORE INTO sets VALUES (?, ?)", (set_name, kind))
        if (held := self.kind_of(set_name)) != kind:
            raise UsageError(f"the set {set_name!r} holds {held} items, not {kind}; choose another name with --set")

    def items(self, set_name: str) -> Iterator[Item]:
        """A set's items in source order, streamed; not those that are retired or whose source is withdrawn."""
        self.kind_of(set_name)
        return self._items("s.set_name = ? AND NOT s.withdrawn AND NOT i.retired", set_name)

    def items_of(self, source_id: str) -> Iterator[Item]:
        return self._items("s.id = ? AND NOT i.retired", source_id)

    def item(self, item_id: str) -> Item:
        """The item with this ID, retired or not. The start of an ID will do."""
        query = "SELECT id, source_id FROM items WHERE id >= ?1 AND id < ?1 || 'z' LIMIT 2"
        rows = self.db.execute(query, (item_id.lower(),)).fetchall()
        if len(rows) != 1:
            problem = "more than one item's ID starts with" if rows else "no item has the ID"
            raise UsageError(f"{problem} {item_id!r}; `estdata export SET` prints the IDs")
        return next(self._items("i.id = ? AND s.id = ?", *rows[0]))

    def history(self, item_id: str) -> list[Revision]:
        """Every revision of an item, oldest first."""
        query = """SELECT r.*, p.text FROM revisions r LEFT JOIN passages p ON p.id = r.passage_id
                   WHERE item_id = ? ORDER BY r.id"""
        return [
            Revision(row["id"], stored_content(row), row["author"], row["decision"], row["note"], row["created_at"])
            for row in self.db.execute(query, (item_id,))
        ]

    def add_item(self, source_id: str, content: Content, origin: Origin, position: float) -> str:
        """Make room for an item, whose first revision the caller adds in the same transaction."""
        fingerprint = content.fingerprint()
        item_id = digest(source_id, origin.number or "", fingerprint)
        row = (source_id, position, origin.model_dump_json(exclude_defaults=True), fingerprint)
        query = "INSERT OR IGNORE INTO items (id, source_id, position, origin, fingerprint) VALUES (?, ?, ?, ?, ?)"
        while not self.db.execute(query, (item_id, *row)).rowcount:
            item_id = digest(item_id)
        return item_id

    def revise(
        self,
        item_id: str,
        content: Content,
        author: str,
        decision: Decision | None = None,
        note: str | None = None,
        created_at: str | None = None,
    ) -> int:
        """Append a revision. With a `decision` it is a person's, and no later program's revision displaces it.

        A verdict settles the item's open flags: they stay quiet, while a new doubt reopens the item.
        """
        fields = content.model_dump(exclude_defaults=True) | {"kind": content.kind}
        passage = fields.pop("context", None)
        passage_id = digest(passage) if passage else None
        when = created_at or datetime.now(UTC).isoformat(timespec="seconds")
        with self.transaction():
            if passage:
                self.db.execute("INSERT OR IGNORE INTO passages VALUES (?, ?)", (passage_id, passage))
            row = (item_id, json.dumps(fields, ensure_ascii=False), passage_id, author, decision, note, when)
            revision = self.db.execute("INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            assert revision is not None
            self.db.execute(
                """UPDATE items SET current_revision = ?, fingerprint = ? WHERE id = ?
                   AND (? OR (SELECT decision FROM revisions WHERE id = current_revision) IS NULL)""",
                (revision, content.fingerprint(), item_id, decision is not None),
            )
            if decision is None:
                self.db.execute("UPDATE items SET machine_revision = ? WHERE id = ?", (revision, item_id))
            elif decision != "edited":
                self.db.execute("UPDATE flags SET settled = 1 WHERE item_id = ?", (item_id,))
        return revision

    def set_flags(self, item_id: str, raised_by: str, flags: Iterable[Flag]) -> None:
        """Make `flags` all the open doubts that `raised_by` has about the item. What a person settled stays so."""
        with self.transaction():
            self.db.execute(
                "DELETE FROM flags WHERE item_id = ? AND raised_by = ? AND NOT settled", (item_id, raised_by)
            )
            rows = [(item_id, raised_by, flag.code, flag.reason) for flag in flags]
            self.db.executemany("INSERT OR IGNORE INTO flags VALUES (?, ?, ?, ?, 0)", rows)

    def reopen_flags(self, item_id: str, flags: Iterable[Flag]) -> None:
        """Undo the settling of doubts that the person did not see, or cannot waive."""
        query = "UPDATE flags SET settled = 0 WHERE item_id = ? AND code = ? AND reason = ?"
        self.db.executemany(query, [(item_id, flag.code, flag.reason) for flag in flags])

    def replace_flags(self, set_name: str, raised_by: str, flags: dict[str, list[Flag]]) -> None:
        """`set_flags` for a check of a whole set: an item that `flags` does not name is cleared."""
        query = """SELECT DISTINCT f.item_id FROM flags f JOIN items i ON i.id = f.item_id
                   JOIN sources s ON s.id = i.source_id WHERE f.raised_by = ? AND s.set_name = ?"""
        with self.transaction():
            doubted = [row[0] for row in self.db.execute(query, (raised_by, set_name))]
            for item_id in dict.fromkeys([*doubted, *flags]):
                self.set_flags(item_id, raised_by, flags.get(item_id, ()))

    def twins(self, set_name: str) -> list[list[Item]]:
        """Groups of a set's items that ask the same thing, each in source order. Rejected items do not count."""
        return list(self.iter_twins(set_name))

    def iter_twins(self, set_name: str) -> Iterator[list[Item]]:
        """`twins`, with one group in memory at a time."""
        query = """SELECT group_concat(id) FROM (
                       SELECT i.id, i.fingerprint FROM sources s JOIN items i ON i.source_id = s.id
                       JOIN revisions r ON r.id = i.current_revision
                       WHERE s.set_name = ? AND NOT s.withdrawn AND NOT i.retired AND r.decision IS NOT 'rejected'
                       ORDER BY s.rowid, i.position
                   ) GROUP BY fingerprint HAVING count(*) > 1"""
        groups = self.db.execute(query, (set_name,)).fetchall()
        return ([self.item(item_id) for item_id in group[0].split(",")] for group in groups)

    def _items(self, condition: str, *values: str) -> Iterator[Item]:
        source = None
        for row in self.db.execute(f"{_ITEMS} WHERE {condition} ORDER BY s.rowid, i.position", values):
            if source is None or source.id != row["source_id"]:
                source = self.sources.get(row["source_id"])
            doubts = dict.fromkeys(map(tuple, json.loads(row["flags"])))
            flags = tuple(Flag(code=code, reason=reason) for code, reason in doubts)
            yield Item(
                id=row["id"],
                set=row["set_name"],
                status=_status(row["decision"], flags),
                content=stored_content(row),
                flags=flags,
                origin=Origin.model_validate_json(row["origin"]),
                revision=row["current_revision"],
                source_id=source.id,
                file=source.name,
                info=source.info,
            )


def stored_content(row: sqlite3.Row) -> Content:
    """The content of a row that has a revision's `content` and its passage's `text`."""
    return parse_content(json.loads(row["content"]) | ({"context": row["text"]} if row["text"] else {}))


def _status(decision: Decision | None, flags: tuple[Flag, ...]) -> Status:
    if decision == "rejected":
        return "rejected"
    if flags:
        return "flagged"
    return "verified" if decision == "verified" else "draft"
