"""Push a set's tasks to Label Studio, and pull the judgements back. Both are safe to repeat and to interrupt."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from filelock import FileLock

from estdata.errors import EstdataError, InputError, ServiceError
from estdata.ingest.store import flag_duplicates
from estdata.labelstudio.connection import MAX_TITLE, Connection, Json, Project
from estdata.review import screens
from estdata.review.audit import draw_sample
from estdata.review.settle import Judgement, Tally, record
from estdata.review.tasks import Queue, Selection, Task, queued_tasks, register
from estdata.workspace import Workspace

MOST_LABELS_SHOWN = 40


@dataclass(frozen=True)
class Pushed:
    queue: Queue
    url: str
    sent: int
    already_there: int
    removed: int
    errors: list[str]


def server_folder(workspace: Workspace) -> Path:
    """Where `review serve` keeps Label Studio's data."""
    return workspace.folder / "label-studio"


def push(
    workspace: Workspace,
    server: Connection,
    set_name: str,
    selection: Selection | None = None,
    audit: int | None = None,
    seed: int = 0,
    annotators: int | None = None,
    lang: str | None = None,
    progress: Callable[[int, int], None] = lambda sent, total: None,
) -> list[Pushed]:
    """Send the tasks that the server lacks, and take back untouched ones that are out of date.

    With `audit`, the sample is sent and the review queue is not. `annotators` and `lang` are remembered.
    """
    kind, selection = workspace.kind_of(set_name), selection or Selection()
    if lang:
        screens.words(lang)
    # Two pushes at once would both find the same tasks missing.
    with FileLock(workspace.folder / "push.lock"):
        existing = _projects(workspace, server.projects(), set_name)
        if audit:
            draw_sample(workspace, set_name, audit, seed)
        queues, results = queued_tasks(workspace, set_name), []
        labels = _labels_in_use(queues["review"])
        for queue, tasks in queues.items():
            wanted = tasks if queue != "review" else [] if audit else list(filter(selection.takes, tasks))
            if not wanted and queue not in existing:
                continue
            # --annotators is for the queue that this push is about; one person adjudicates.
            people = annotators if queue == ("audit" if audit else "review") else None
            project, said = _prepare(workspace, server, set_name, kind, queue, existing.get(queue), people, lang)
            there, removed = _take_back_stale(server, project, {task.key for task in tasks})
            missing = [task for task in wanted if task.key not in there]
            register(workspace, wanted)
            sent = 0
            errors: list[str] = []
            for size in server.add_tasks(project, _with_data(missing, said, labels, errors)):
                progress(sent := sent + size, len(missing))
            if wanted or removed:
                results.append(Pushed(queue, project.url, sent, len(wanted) - len(missing), removed, errors))
    return results


def pull(workspace: Workspace, server: Connection, set_name: str) -> Tally:
    """Store the judgements that are new or changed, a page of tasks to a transaction."""
    kind, tally = workspace.kind_of(set_name), Tally()
    if set_name not in pushed_sets(workspace):
        raise EstdataError(f"{set_name} has never been pushed; run `estdata review push {set_name}` first")
    if not (projects := _projects(workspace, server.projects(), set_name)):
        raise ServiceError(
            f"{server.url} has no project for {set_name}; use the server it was pushed to, or push again"
        )
    try:
        for project in projects.values():
            for page in server.annotations(project):
                with workspace.transaction():
                    for key, group in groupby(page, key=lambda annotation: annotation.key):
                        forms = ((found, screens.submitted_form(found, kind)) for found in group)
                        if judgements := [Judgement(a.annotator, form, a.updated_at) for a, form in forms if form]:
                            record(workspace, key, judgements, project.annotators, tally)
    finally:
        flag_duplicates(workspace, set_name)
    return tally


def pushed_sets(workspace: Workspace) -> list[str]:
    return [row[0] for row in workspace.db.execute("SELECT DISTINCT set_name FROM review_projects ORDER BY rowid")]


def _projects(workspace: Workspace, on_server: list[Project], set_name: str) -> dict[Queue, Project]:
    """Found by a marker in their description: titles get changed, and IDs mean nothing on another server."""
    rows = workspace.db.execute(
        "SELECT queue, marker FROM review_projects WHERE set_name = ? ORDER BY rowid", (set_name,)
    )
    return {
        queue: project for queue, marker in rows for project in reversed(on_server) if marker in project.description
    }


def _prepare(
    workspace: Workspace,
    server: Connection,
    set_name: str,
    kind: str,
    queue: Queue,
    project: Project | None,
    annotators: int | None,
    lang: str | None,
) -> tuple[Project, str]:
    """The queue's project, made or brought up to date, and its language."""
    db, sources = workspace.db, workspace.sources.all(set_name)
    remembered = db.execute("SELECT lang FROM review_projects WHERE set_name = ?", (set_name,)).fetchone()
    spoken = next((source.info.lang for source in sources if source.info.lang), "et")
    lang = lang or (remembered[0] if remembered else spoken if spoken in screens.languages() else "en")
    # Stored before the project is made, so that a push that is cut off right after making it finds it again.
    row = (set_name, queue, f"estdata:{secrets.token_hex(8)}", lang)
    db.execute("INSERT OR IGNORE INTO review_projects VALUES (?, ?, ?, ?)", row)
    db.execute("UPDATE review_projects SET lang = ? WHERE set_name = ?", (lang, set_name))
    marker = db.execute("SELECT marker FROM review_projects WHERE set_name = ? AND queue = ?", row[:2]).fetchone()[0]
    screen = screens.labelling_config(kind, lang, any(s.copies for s in sources)), screens.guideline(kind, lang)
    if project:
        return server.update_project(project, *screen, annotators or project.annotators), lang
    said = screens.words(lang)
    ending = f": {said['queues'][queue]}"
    title, description = set_name[: MAX_TITLE - len(ending)] + ending, f"{said['keep_marker']} {marker}"
    return server.create_project(title, description, *screen, annotators or 1), lang


def _with_data(tasks: list[Task], lang: str, labels: str, errors: list[str]) -> Iterator[tuple[str, Json]]:
    """A task whose crop cannot be made waits for a later push."""
    for task in tasks:
        try:
            yield task.key, screens.task_data(task, lang, labels)
        except InputError as error:
            if str(error) not in errors:
                errors.append(str(error))


def _take_back_stale(server: Connection, project: Project, current: set[str]) -> tuple[set[str], int]:
    """The keys that the project has, and how many outdated or doubled tasks were removed from it."""
    there: set[str] = set()
    stale = []
    for task_id, key in server.task_keys(project).items():
        if key in there or key not in current:
            stale.append(task_id)
        there.add(key)
    return there, server.remove_unannotated(project, stale)


def _labels_in_use(tasks: list[Task]) -> str:
    labels = {label for task in tasks for label in (task.content.category, *task.content.topics) if label}
    return ", ".join(sorted(labels)) if len(labels) <= MOST_LABELS_SHOWN else ""
