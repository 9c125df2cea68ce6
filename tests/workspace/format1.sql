-- A store as format 1 wrote it. Never edit this file: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE audit_frames (
        audit_id INTEGER NOT NULL REFERENCES audits,
        draw INTEGER NOT NULL,
        revision_id INTEGER NOT NULL REFERENCES revisions,
        PRIMARY KEY (audit_id, draw)
    ) WITHOUT ROWID;
CREATE TABLE audits (
        id INTEGER PRIMARY KEY,
        set_name TEXT NOT NULL REFERENCES sets,
        seed INTEGER NOT NULL,
        sample_size INTEGER NOT NULL
    );
CREATE TABLE flags (
        item_id TEXT NOT NULL REFERENCES items,
        raised_by TEXT NOT NULL,
        code TEXT NOT NULL,
        reason TEXT NOT NULL,
        settled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (item_id, raised_by, code, reason)
    );
INSERT INTO "flags" VALUES('a9a87811f020f630','reader','spelling','jogi',1);
INSERT INTO "flags" VALUES('937351770efb9b71','shape','no-answer','No single right answer is known.',0);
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
INSERT INTO "items" VALUES('a9a87811f020f630','d5b5fd55',0.0,'{"number":"1","regions":[{"page":1,"bbox":[1.0,2.0,3.0,4.0]}],"answer_regions":[{"page":2,"bbox":[5.0,6.0,7.0,8.0],"file":"key.pdf"}]}','3661ac18c2b766a4',3,1,0);
INSERT INTO "items" VALUES('937351770efb9b71','d5b5fd55',1.0,'{"number":"2"}','5177e1cee4ecb017',2,2,0);
CREATE TABLE judgements (
        task_key TEXT NOT NULL REFERENCES review_tasks,
        annotator TEXT NOT NULL,
        form TEXT NOT NULL,
        created_at TEXT NOT NULL,
        PRIMARY KEY (task_key, annotator)
    );
CREATE TABLE passages (id TEXT PRIMARY KEY, text TEXT NOT NULL);
INSERT INTO "passages" VALUES('3b9731ac49a0b77f','Jõgi läbib Tartut.');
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
INSERT INTO "revisions" VALUES(1,'a9a87811f020f630','{"question": "Mis jogi see on?", "options": ["Emajõgi", "Narva"], "answer": 0, "kind": "choice"}','3b9731ac49a0b77f','exams',NULL,NULL,'2026-12-25T14:33:19+00:00');
INSERT INTO "revisions" VALUES(2,'937351770efb9b71','{"question": "Kus?", "options": ["siin", "seal"], "kind": "choice"}',NULL,'exams',NULL,NULL,'2026-12-25T14:33:19+00:00');
INSERT INTO "revisions" VALUES(3,'a9a87811f020f630','{"question": "Mis jõgi see on?", "options": ["Emajõgi", "Narva"], "answer": 0, "kind": "choice"}','3b9731ac49a0b77f','editor','verified',NULL,'2026-12-25T14:33:19+00:00');
CREATE TABLE sets (name TEXT PRIMARY KEY, kind TEXT NOT NULL);
INSERT INTO "sets" VALUES('exams','choice');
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
INSERT INTO "sources" VALUES('d5b5fd55','exams','paper.pdf','paper.pdf','0','{}','exams','{}','{"year":2019}','{"licence":"CC0-1.0"}','[{"code":"open-question","message":"question 3"}]',0);
CREATE INDEX sources_by_hash ON sources (set_name, sha256);
CREATE INDEX sources_by_location ON sources (set_name, location);
CREATE INDEX items_by_source ON items (source_id, position);
CREATE INDEX revisions_by_item ON revisions (item_id);
CREATE INDEX flags_by_raiser ON flags (raised_by);
COMMIT;
PRAGMA user_version = 1;
