"""The sources that items came from, with what the curator says about them."""

import json
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from estdata.errors import UsageError
from estdata.files import file_hash, write_atomically
from estdata.items import Notice, Reading, SourceInfo, digest

_NOTICES = TypeAdapter(list[Notice])


@dataclass(frozen=True)
class SourceFile:
    """A source that is about to be read.

    `name` is shown and exported; `location` recognises a re-saved file and stays in the workspace. `recipe` is a
    digest of all else that the reading depends on (key, settings, the reader's version): while it and `sha256` are
    unchanged, the source need not be read again. `keep` names the files to copy in, for crops.
    """

    name: str
    location: str
    sha256: str
    reader: str
    recipe: str = ""
    keep: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path, reader: str, recipe: str = "", name: str | None = None, keep: bool = False) -> Self:
        name = name or path.name
        return cls(name, str(path.resolve()), file_hash(path), reader, recipe, {name: path} if keep else {})


@dataclass(frozen=True)
class Source:
    """A stored source. `copies` maps its files' names to the workspace's copies of them."""

    id: str
    set: str
    name: str
    location: str
    sha256: str
    recipe: str
    reader: str
    info: SourceInfo
    withdrawn: bool
    copies: dict[str, Path]

    def copy_of(self, file: str | None) -> Path | None:
        """The file that a region lies in."""
        return self.copies.get(file) if file else next(iter(self.copies.values()), None)


class Sources:
    def __init__(self, db: sqlite3.Connection, folder: Path, defaults: SourceInfo) -> None:
        self._db, self._folder, self._defaults = db, folder, defaults

    def get(self, source_id: str) -> Source:
        return self._select("id = ?", source_id)[0]

    def all(self, set_name: str | None = None) -> list[Source]:
        return self._select("?1 IS NULL OR set_name = ?1", set_name)

    def find(self, wanted: str, set_name: str | None = None) -> Source:
        """The one source with this ID, name or path."""
        condition = "(id = ?1 OR name = ?1 OR location = ?2) AND (?3 IS NULL OR set_name = ?3)"
        found = self._select(condition, wanted, str(Path(wanted).resolve()), set_name)
        if len(found) != 1:
            problem = "several sources are" if found else "no source is"
            raise UsageError(f"{problem} called {wanted!r}; use an ID from `estdata sources list`")
        return found[0]

    def known(self, set_name: str, file: SourceFile) -> Source | None:
        """The stored source that this file is: the same bytes anywhere, or else new bytes in the same place."""
        found = self._select("set_name = ? AND sha256 = ?", set_name, file.sha256)
        found = found or self._select("set_name = ? AND location = ?", set_name, file.location)
        return found[0] if found else None

    def notices(self, source_id: str) -> list[Notice]:
        stored = self._db.execute("SELECT notices FROM sources WHERE id = ?", (source_id,)).fetchone()[0]
        return _NOTICES.validate_json(stored)

    def describe(self, source_id: str, info: SourceInfo) -> None:
        """Record the fields that `info` sets. They outrank what any reader detects."""
        if patch := info.model_dump(exclude_none=True):
            query = "UPDATE sources SET curated = json_patch(curated, ?) WHERE id = ?"
            self._db.execute(query, (json.dumps(patch), source_id))

    def withdraw(self, source_id: str, withdrawn: bool = True) -> None:
        """Keep a source's items out of exports, review and releases. Nothing is deleted."""
        self._db.execute("UPDATE sources SET withdrawn = ? WHERE id = ?", (withdrawn, source_id))

    def save(self, set_name: str, file: SourceFile, reading: Reading, replaces: Source | None) -> str:
        source_id = replaces.id if replaces else self._new_id(set_name, file)
        copies = {name: self._keep(path) for name, path in file.keep.items()}
        self._db.execute(
            """INSERT INTO sources (id, set_name, name, location, sha256, recipe, reader, copies, detected, notices)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (id) DO UPDATE SET name = ?3,
               location = ?4, sha256 = ?5, recipe = ?6, reader = ?7, copies = ?8, detected = ?9, notices = ?10""",
            (
                *(source_id, set_name, file.name, file.location, file.sha256, file.recipe, file.reader),
                json.dumps(copies),
                reading.detected.model_dump_json(exclude_none=True),
                _NOTICES.dump_json(reading.notices, exclude_defaults=True).decode(),
            ),
        )
        return source_id

    def _new_id(self, set_name: str, file: SourceFile) -> str:
        source_id = digest(set_name, file.sha256)[:8]
        while self._select("id = ?", source_id):
            source_id = digest(source_id)[:8]
        return source_id

    def _keep(self, path: Path) -> str:
        copy = self._folder / f"{file_hash(path)}{path.suffix.lower()}"
        if not copy.exists():
            write_atomically(copy, path.read_bytes())
        return copy.name

    def _select(self, condition: str, *values: str | None) -> list[Source]:
        columns = "id, set_name, name, location, sha256, recipe, reader, detected, curated, withdrawn, copies"
        rows = self._db.execute(f"SELECT {columns} FROM sources WHERE {condition} ORDER BY rowid", values)
        defaults = self._defaults.model_dump(exclude_none=True)
        return [
            Source(
                id=row["id"],
                set=row["set_name"],
                name=row["name"],
                location=row["location"],
                sha256=row["sha256"],
                recipe=row["recipe"],
                reader=row["reader"],
                info=SourceInfo(**json.loads(row["detected"]) | defaults | json.loads(row["curated"])),
                withdrawn=bool(row["withdrawn"]),
                copies={name: self._folder / copy for name, copy in json.loads(row["copies"]).items()},
            )
            for row in rows
        ]
