"""What is to be reviewed, in what order, and the record of what each person was shown."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, get_args

from pydantic import Field

from estdata.errors import InputError
from estdata.ingest.crops import crop_png
from estdata.items import Choice, Content, Flag, Item, Origin, Record, digest
from estdata.review.audit import awaiting_audit
from estdata.review.forms import Form, to_form
from estdata.workspace import Source, Workspace

Queue = Literal["review", "audit", "adjudication"]
QUEUES: tuple[Queue, ...] = get_args(Queue)

BLANK_QUESTION = Choice(question="", options=[])
MISSED = ("missing-question", "unread-page", "unread-card")
OPEN_QUESTION = "open-question"
# These put the gold answer itself in doubt.
_GRAVE = {"no-answer", "several-answers", "conflicting-answers", "llm-disagrees", "pairing", "variant", "annulled"}
_GRAVE |= {"source-changed", "invalid-edit", "outdated-review", "unconfirmed-edit"}


class Shown(Record):
    """What a task said beside the item. `origin` is kept for a missed question, which has no item yet."""

    flags: tuple[Flag, ...] = ()
    origin: Origin | None = None
    neighbours: dict[str, tuple[str, int]] = Field(default={}, description="Each side's item and its revision")


@dataclass(frozen=True)
class Task:
    """One item at one revision with its doubts, or (when `item` is None) one place where a question was missed."""

    source: Source
    item: Item | None
    origin: Origin
    flags: tuple[Flag, ...]
    neighbours: dict[str, Item]

    @cached_property
    def key(self) -> str:
        """Changes whenever a person would have to look again. The letter keeps spreadsheets from seeing a number."""
        if self.item:
            doubts = sorted(f"{flag.code}:{flag.reason}" for flag in self.flags)
            # With the content, because another workspace may have the same ID and revision for other text.
            content = self.item.content.model_dump_json(exclude_defaults=True)
            return "t" + digest(self.item.id, str(self.item.revision), content, *doubts)
        # Numbers start again in each part of some papers, so the page counts too.
        pages = [f"{region.file}:{region.page}" for region in self.origin.regions[:1]]
        return "t" + digest(
            self.source.id, self.flags[0].code, self.origin.number or self.origin.model_dump_json(), *pages
        )

    @property
    def content(self) -> Content:
        return self.item.content if self.item else BLANK_QUESTION

    @property
    def place(self) -> str:
        first = self.origin.regions[0] if self.origin.regions else None
        parts = {"p.": first and first.page, "no.": self.origin.number, "line": self.origin.line}
        return ", ".join([(first and first.file) or self.source.name, *(f"{k} {v}" for k, v in parts.items() if v)])

    def form(self) -> Form:
        return offered_form(self.content, self.flags)

    def crop(self) -> bytes | None:
        try:
            return crop_png(self.source, self.origin)
        except (OSError, RuntimeError, ValueError) as error:
            cause = "its copy in the workspace is missing or damaged, so no crop can be shown"
            raise InputError(self.source.name, cause, "restore the workspace's sources folder") from error


@dataclass(frozen=True)
class Selection:
    """Narrows the review queue. With neither `flagged` nor `machine_made`, every undecided item is taken."""

    flagged: bool = False
    machine_made: bool = False
    open_questions: bool = False
    decided: bool = False

    def takes(self, task: Task) -> bool:
        if not task.item and task.flags[0].code == OPEN_QUESTION:
            return self.open_questions
        if task.item and task.item.status in ("verified", "rejected") and not self.decided:
            return False
        wanted = (self.flagged and task.flags) or (self.machine_made and task.content.machine_made)
        return bool(wanted) or not (self.flagged or self.machine_made)


def offered_form(content: Content, flags: Iterable[Flag]) -> Form:
    """The form as it is pre-filled. Where the source has a picture, the person must say whether it is needed."""
    form = to_form(content)
    if form.get("needs_picture") == "" and not any(flag.code == "picture" for flag in flags):
        form["needs_picture"] = "no"
    return form


def queued_tasks(workspace: Workspace, set_name: str) -> dict[Queue, list[Task]]:
    """A task for every item and missed question: the audit's in the order drawn, the others most doubtful first."""
    sampled = {item.id: draw for draw, item in enumerate(awaiting_audit(workspace, set_name))}
    sources = {source.id: source for source in workspace.sources.all(set_name) if not source.withdrawn}
    queues: dict[Queue, list[Task]] = {queue: [] for queue in QUEUES}
    items = list(workspace.items(set_name))
    beside = _neighbours(items)
    for item in items:
        disputed = item.status == "flagged" and any(flag.code == "conflict" for flag in item.flags)
        task = Task(sources[item.source_id], item, item.origin, item.flags, beside.get(item.id, {}))
        queues["adjudication" if disputed else "audit" if item.id in sampled else "review"].append(task)
    if workspace.kind_of(set_name) == "choice":
        queues["review"] += _missed_questions(workspace, sources.values())
    queues["review"].sort(key=_certainty)
    queues["audit"].sort(key=lambda task: sampled[task.item.id] if task.item else 0)
    return queues


def register(workspace: Workspace, tasks: Iterable[Task]) -> None:
    """Note what the tasks show, before they leave: a judgement is read against this, not against today's item."""
    rows = []
    for task in tasks:
        neighbours = {side: (item.id, item.revision) for side, item in task.neighbours.items()}
        shown = Shown(flags=task.flags, origin=None if task.item else task.origin, neighbours=neighbours)
        item = (task.item.id, task.item.revision) if task.item else (None, None)
        rows.append((task.key, task.source.id, *item, shown.model_dump_json(exclude_defaults=True)))
    with workspace.transaction():
        query = "INSERT OR IGNORE INTO review_tasks (key, source_id, item_id, revision_id, shown) VALUES (?,?,?,?,?)"
        workspace.db.executemany(query, rows)


def _certainty(task: Task) -> tuple[int, int, bool]:
    grave = sum(flag.code in _GRAVE for flag in task.flags)
    doubts = -1 if not task.item and task.flags[0].code == OPEN_QUESTION else len(task.flags)
    return -grave, -doubts, not task.content.machine_made


def _neighbours(items: list[Item]) -> dict[str, dict[str, Item]]:
    """For questions read from pages, which alone can have been cut in two."""
    standing = [item for item in items if item.origin.regions and item.status != "rejected"]
    beside: dict[str, dict[str, Item]] = {}
    for first, second in pairwise(standing):
        if first.source_id == second.source_id and first.content.kind == "choice":
            beside.setdefault(first.id, {})["next"] = second
            beside.setdefault(second.id, {})["previous"] = first
    return beside


def _missed_questions(workspace: Workspace, sources: Iterable[Source]) -> Iterator[Task]:
    query = "SELECT key FROM review_tasks WHERE source_id = ? AND settled_on IS NOT NULL"
    for source in sources:
        notices = [notice for notice in workspace.sources.notices(source.id) if notice.code in (*MISSED, OPEN_QUESTION)]
        done = {row[0] for row in workspace.db.execute(query, (source.id,))} if notices else set()
        for notice in notices:
            task = Task(source, None, notice.origin, (Flag(code=notice.code, reason=notice.message),), {})
            if task.key not in done:
                done.add(task.key)
                yield task
