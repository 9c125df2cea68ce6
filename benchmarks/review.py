"""Push and pull against the SDK's bare import and export, then with the server killed in the middle of each.

python benchmarks/review.py [ITEMS]
"""

import json
import random
import sqlite3
import sys
import tempfile
import threading
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

from label_studio_sdk import LabelStudio

from estdata.errors import ServiceError
from estdata.ingest.store import store_reading
from estdata.items import Candidate, Choice, Reading
from estdata.labelstudio.connection import Connection
from estdata.labelstudio.local import serve
from estdata.review import screens
from estdata.review.projects import pull, push
from estdata.review.tasks import queued_tasks
from estdata.workspace import SourceFile, Workspace


def make_set(workspace, name, count):
    rng = random.Random(0)

    def phrase(words):
        return " ".join("".join(rng.choices("aeiouõäklmnprstv", k=7)) for _ in range(words))

    questions = [Choice(question=phrase(12), options=[phrase(2) for _ in range(4)], answer=n % 4) for n in range(count)]
    store_reading(
        workspace, name, "choice", SourceFile(name, name, name, "random"), Reading([*map(Candidate, questions)])
    )


def accept_all(folder, sdk, project_id):
    """One annotation through the API, copied to every task in the server's database: the API would take minutes."""

    def result(data):
        texts = [(name, "textarea", {"text": [data[name]]}) for name in ("question", "options", "task")]
        picks = {"answer": next(c["value"] for c in data["answer"] if c.get("selected")), "verdict": "accept"}
        choices = [(name, "choices", {"choices": [pick]}) for name, pick in (picks | {"needs_picture": "no"}).items()]
        return [{"from_name": n, "to_name": "place", "type": t, "value": v} for n, t, v in texts + choices]

    with closing(sqlite3.connect(folder / "label_studio.sqlite3", timeout=120)) as db:
        db.row_factory = sqlite3.Row
        first, *rest = db.execute("SELECT id, data FROM task WHERE project_id = ?", (project_id,)).fetchall()
        made = sdk.annotations.create(id=first["id"], result=result(json.loads(first["data"])))
        model = dict(db.execute("SELECT * FROM task_completion WHERE id = ?", (made.id,)).fetchone()) | {"id": None}
        with db:
            for task in rest:
                own = {"task_id": task["id"], "result": json.dumps(result(json.loads(task["data"])))}
                row = model | own | {"unique_id": uuid.uuid4().hex}
                db.execute(f"INSERT INTO task_completion VALUES ({', '.join('?' * len(row))})", [*row.values()])
            db.execute("UPDATE task SET total_annotations = 1, is_labeled = 1 WHERE project_id = ?", (project_id,))


@contextmanager
def started(folder):
    with serve(folder, port=0) as server, Connection(server.url, server.token) as connection:
        yield server, connection, LabelStudio(base_url=server.url, api_key=server.token, timeout=3600)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def killed_after(seconds, server, work):
    timer = threading.Timer(seconds, server.process.kill)
    timer.start()
    try:
        work()
    except ServiceError:
        return
    timer.cancel()
    sys.exit("The work ended before the server was killed; use more items.")


def verified(workspace, name):
    return sum(item.status == "verified" for item in workspace.items(name))


def compare(workspace, folder, count):
    with started(folder) as (server, connection, sdk):
        tasks = [{"data": screens.task_data(task, "et")} for task in queued_tasks(workspace, "timed")["review"]]
        bare = sdk.projects.create(title="bare", label_config=screens.labelling_config("choice", "et", False))
        bare_import = timed(lambda: sdk.projects.import_tasks(id=bare.id, request=tasks))
        pushing = timed(lambda: push(workspace, connection, "timed"))
        for project in connection.projects():
            accept_all(folder, sdk, project.id)
        bare_export = timed(lambda: sdk.projects.exports.as_json(bare.id, timeout=3600))
        pulling = timed(lambda: pull(workspace, connection, "timed"))
        assert verified(workspace, "timed") == count
        print(f"push {pushing:.1f} s, bare import {bare_import:.1f} s: {pushing / bare_import:.2f}x")
        print(f"pull {pulling:.1f} s, bare export {bare_export:.1f} s: {pulling / bare_export:.2f}x", flush=True)
        killed_after(pushing / 2, server, lambda: push(workspace, connection, "killed"))
    return pulling


def resume(workspace, folder, count, pulling):
    with started(folder) as (server, connection, sdk):
        [pushed] = push(workspace, connection, "killed")
        project = connection.projects()[-1]
        keys = list(connection.task_keys(project).values())
        print(f"push killed at {pushed.already_there}: then {len(keys)} tasks, {len(set(keys))} distinct")
        assert len(keys) == len(set(keys)) == count
        accept_all(folder, sdk, project.id)
        killed_after(pulling / 3, server, lambda: pull(workspace, connection, "killed"))
    before = verified(workspace, "killed")
    with started(folder) as (_, connection, _):
        pull(workspace, connection, "killed")
    revisions = sum(len(workspace.history(item.id)) - 1 for item in workspace.items("killed"))
    print(f"pull killed at {before}: then {verified(workspace, 'killed')} verified, by {revisions} revisions")
    assert verified(workspace, "killed") == revisions == count


def main(count):
    with tempfile.TemporaryDirectory() as temporary, Workspace(Path(temporary, "workspace")) as workspace:
        for name in ("timed", "killed"):
            make_set(workspace, name, count)
        folder = Path(temporary, "server")
        resume(workspace, folder, count, compare(workspace, folder, count))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
