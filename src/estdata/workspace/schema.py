"""The store's tables. A released step never changes: a change is a new step at the end of MIGRATIONS."""

import sqlite3
from pathlib import Path

from estdata.errors import InputError

MIGRATIONS = [
    """
    CREATE TABLE sets (name TEXT PRIMARY KEY, kind TEXT NOT NULL);
    CREATE TABLE sources (
        id TEXT PRIMARY KEY,
        set_name TEXT NOT NULL REFERENCES sets,
        name TEXT NOT NULL,
        location TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        recipe TEXT NOT NULL,
        reader TEXT NOT NULL,
        copies TEXT NOT NULL DEFAULT '{}',
        detected TEXT NOT NULL DEFAULT '{}',
        curated TEXT NOT NULL DEFAULT '{}',
        notices TEXT NOT NULL DEFAULT '[]',
        withdrawn INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX sources_by_hash ON sources (set_name, sha256);
    CREATE INDEX sources_by_location ON sources (set_name, location);
    CREATE TABLE passages (id TEXT PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE items (
        id TEXT PRIMARY KEY,
        source_id TEXT NOT NULL REFERENCES sources,
        position REAL NOT NULL,
        origin TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        current_revision INTEGER,
        machine_revision INTEGER,
        retired INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX items_by_source ON items (source_id, position);
    CREATE TABLE revisions (
        id INTEGER PRIMARY KEY,
        item_id TEXT NOT NULL REFERENCES items,
        content TEXT NOT NULL,
        passage_id TEXT REFERENCES passages,
        author TEXT NOT NULL,
        decision TEXT CHECK (decision IN ('verified', 'rejected', 'edited')),
        note TEXT,
        created_at TEXT NOT NULL
    );
    CREATE INDEX revisions_by_item ON revisions (item_id);
    CREATE TABLE flags (
        item_id TEXT NOT NULL REFERENCES items,
        raised_by TEXT NOT NULL,
        code TEXT NOT NULL,
        reason TEXT NOT NULL,
        settled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (item_id, raised_by, code, reason)
    );
    CREATE INDEX flags_by_raiser ON flags (raised_by);
    CREATE TABLE audits (
        id INTEGER PRIMARY KEY,
        set_name TEXT NOT NULL REFERENCES sets,
        seed INTEGER NOT NULL,
        sample_size INTEGER NOT NULL
    );
    CREATE TABLE audit_frames (
        audit_id INTEGER NOT NULL REFERENCES audits,
        draw INTEGER NOT NULL,
        revision_id INTEGER NOT NULL REFERENCES revisions,
        PRIMARY KEY (audit_id, draw)
    ) WITHOUT ROWID;
    CREATE TABLE review_projects (
        set_name TEXT NOT NULL REFERENCES sets,
        queue TEXT NOT NULL,
        marker TEXT NOT NULL,
        lang TEXT NOT NULL,
        PRIMARY KEY (set_name, queue)
    );
    CREATE TABLE review_tasks (
        key TEXT PRIMARY KEY,
        source_id TEXT NOT NULL REFERENCES sources,
        item_id TEXT REFERENCES items,
        revision_id INTEGER REFERENCES revisions,
        shown TEXT NOT NULL,
        settled_on TEXT,
        applied_revision INTEGER REFERENCES revisions,
        added_items TEXT NOT NULL DEFAULT '[]'
    );
    CREATE TABLE judgements (
        task_key TEXT NOT NULL REFERENCES review_tasks,
        annotator TEXT NOT NULL,
        form TEXT NOT NULL,
        created_at TEXT NOT NULL,
        PRIMARY KEY (task_key, annotator)
    );
    """
]


def migrate(db: sqlite3.Connection, path: Path) -> None:
    if _version(db, path) == len(MIGRATIONS):
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        # Asked again under the lock: another process may have been first.
        for step in MIGRATIONS[_version(db, path) :]:
            for statement in step.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise InputError(path, f"was written by a newer estdata (store format {version})", "upgrade estdata")
    return version
