"""People's judgements become revisions, or flags when they cannot be trusted as they stand."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from estdata.items import Content, Item, digest
from estdata.review import edits
from estdata.review.audit import same_substance
from estdata.review.forms import Form, FormError, Outcome, describe_form, read_form, read_note
from estdata.review.tasks import BLANK_QUESTION, Shown
from estdata.workspace import Revision, Workspace


@dataclass(frozen=True)
class Judgement:
    annotator: str
    form: Form
    created_at: str


@dataclass
class Tally:
    """What a pull or an import did. `counts` is keyed by what became of a task; `messages` name those in doubt."""

    counts: Counter[str] = field(default_factory=Counter)
    messages: list[str] = field(default_factory=list)
    failed: bool = False


def record(workspace: Workspace, key: str, judgements: Sequence[Judgement], needed: int, tally: Tally) -> None:
    """Store judgements of one task, and act on them once `needed` people have judged. Repeating changes nothing."""
    db = workspace.db
    with workspace.transaction():
        if (task := db.execute("SELECT * FROM review_tasks WHERE key = ?", (key,)).fetchone()) is None:
            tally.counts["unknown to this workspace"] += 1
            return
        rows = [
            (key, j.annotator, json.dumps(j.form, ensure_ascii=False, sort_keys=True), j.created_at) for j in judgements
        ]
        db.executemany(
            "INSERT INTO judgements VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET form = ?3, created_at = ?4 "
            "WHERE form != ?3",
            {row[1]: row for row in rows}.values(),
        )
        query = "SELECT annotator, form, created_at FROM judgements WHERE task_key = ? ORDER BY created_at, annotator"
        stored = db.execute(query, (key,)).fetchall()
        state = digest(*(text for row in stored for text in row))
        if state == task["settled_on"]:
            return
        if len(stored) < needed:
            tally.counts["waiting for another annotator"] += 1
            return
        everyone = [Judgement(annotator, json.loads(form), when) for annotator, form, when in stored]
        tally.counts[_Settlement(workspace, task, everyone, tally).run()] += 1
        db.execute("UPDATE review_tasks SET settled_on = ? WHERE key = ?", (state, key))


def outcome_or_fault(original: Content, form: Form) -> Outcome | str:
    try:
        return read_form(original, form)
    except FormError as error:
        return str(error)


class _Settlement:
    """The judgements of one task against the item as it is now."""

    def __init__(self, workspace: Workspace, task: sqlite3.Row, judgements: list[Judgement], tally: Tally) -> None:
        self.workspace, self.task, self.judgements, self.tally = workspace, task, judgements, tally
        self.shown = Shown.model_validate_json(task["shown"])
        self.last = judgements[-1]

    def run(self) -> str:
        item_id, sent_revision = self.task["item_id"], self.task["revision_id"]
        if item_id is None:
            outcomes = [outcome_or_fault(BLANK_QUESTION, judgement.form) for judgement in self.judgements]
            if all(isinstance(outcome, Outcome) and outcome.decision == "rejected" for outcome in outcomes):
                return "found to be no question"
            item_id, sent_revision = self._start_missed_question()
        self.item: Item = self.workspace.item(item_id)
        history = {revision.id: revision for revision in self.workspace.history(item_id)}
        self.sent = history[sent_revision].content
        self.later = self._revisions_since(history, self.task["applied_revision"] or sent_revision)
        if self.workspace.db.execute("SELECT retired FROM items WHERE id = ?", (item_id,)).fetchone()[0]:
            self.tally.messages.append(f"{item_id}: its source was read again, and no longer has this item.")
            return "outdated"
        return self._judge()

    def _judge(self) -> str:
        readings = [outcome_or_fault(self.sent, judgement.form) for judgement in self.judgements]
        for judgement, fault in zip(self.judgements, readings, strict=True):
            if isinstance(fault, str):
                self._doubt("invalid-edit", f"An edit was not stored, because {fault}. {self._story([judgement])}")
                return "invalid"
        outcome = readings[0]
        assert isinstance(outcome, Outcome)
        if any(other != outcome for other in readings):
            self._doubt("conflict", f"The annotators disagree. {self._story(self.judgements)}")
            return "in conflict"
        content = edits.with_current_passage(self.sent, outcome.content, self.item.content)
        verdict = next((r for r in reversed(self.later) if r.decision in ("verified", "rejected")), None)
        both_reject = verdict is not None and verdict.decision == outcome.decision == "rejected"
        as_it_stands = outcome.decision == "verified" and content and alike(content, self.item.content)
        agrees = both_reject or (as_it_stands and self.item.status != "rejected" and not outcome.more)
        if verdict and not agrees:
            earlier = f"{verdict.author} has {verdict.decision} it" + (f" ({verdict.note})" if verdict.note else "")
            self._doubt("conflict", f"{earlier}, and another review differs. {self._story(self.judgements)}")
            return "in conflict"
        if content is None or (self.later and not agrees):
            self._doubt("outdated-review", f"The item changed after it was sent out. {self._story(self.judgements)}")
            return "outdated"
        return self._apply(outcome, self.item.content if outcome.decision == "rejected" else content)

    def _apply(self, outcome: Outcome, content: Content) -> str:
        workspace, item = self.workspace, self.item
        workspace.set_flags(item.id, self.task["key"], ())
        for judgement in self.judgements:
            by = edits.Signature(judgement.annotator, judgement.created_at, self.task["key"])
            decision = "edited" if outcome.doubt else outcome.decision
            revision, faults = edits.store_checked(workspace, item.id, content, decision, by, read_note(judgement.form))
        if item.flags:
            unseen = [flag for flag in item.flags if flag not in self.shown.flags]
            workspace.reopen_flags(item.id, unseen)
        added = json.loads(self.task["added_items"])
        if outcome.more or added:
            added = edits.split_off(workspace, item, outcome.more, added, by)
            self.tally.counts["split off"] += len(outcome.more)
        query = "UPDATE review_tasks SET applied_revision = ?, added_items = ? WHERE key = ?"
        workspace.db.execute(query, (revision, json.dumps(added), self.task["key"]))
        if outcome.decision == "rejected":
            return "rejected"
        edits.share_passage(workspace, item, content, by)
        doubt = outcome.doubt or self._merge(outcome.merge, by) or self._unanswered_picture(outcome)
        if doubt:
            edits.raise_doubt(workspace, item.id, "unconfirmed-edit", f"{doubt} {self._story([self.last])}", by)
        if doubt or faults:
            self.tally.messages.append(f"{item.id}: stored, but flagged. {doubt or faults[0].reason}")
            return "still flagged"
        if outcome.decision == "edited":
            return "edited without a verdict"
        if self.shown.origin:
            return "typed in"
        return "accepted" if alike(outcome.content, self.sent) else "corrected"

    def _merge(self, side: str, by: edits.Signature) -> str:
        if side and side not in self.shown.neighbours:
            return f"It was merged with the {side} item, but there is none."
        if side:
            edits.absorb(self.workspace, self.item, *self.shown.neighbours[side], by)
        return ""

    def _unanswered_picture(self, outcome: Outcome) -> str:
        has_picture = [flag for flag in self.shown.flags if flag.code == "picture"]
        if not has_picture or outcome.content.needs_picture is not None:
            return ""
        self.workspace.reopen_flags(self.item.id, has_picture)
        return "Nobody said whether the picture is needed to answer."

    def _doubt(self, code: str, reason: str) -> None:
        by = edits.Signature(self.last.annotator, self.last.created_at, self.task["key"])
        edits.raise_doubt(self.workspace, self.item.id, code, reason, by)
        self.tally.messages.append(f"{self.item.id}: {reason}")

    def _story(self, judgements: Sequence[Judgement]) -> str:
        # The time makes a repeated mistake a new doubt, and so a new task.
        return " ".join(f"{j.annotator} ({j.created_at}) {describe_form(self.sent, j.form)}." for j in judgements)

    def _revisions_since(self, history: dict[int, Revision], start: int) -> list[Revision]:
        """What has displaced the revision that the annotators worked on, bar the bookkeeping of review itself."""
        by_person = history[start].decision is not None
        return [
            revision
            for revision in history.values()
            if start < revision.id <= self.item.revision
            and revision.note not in (edits.PASSAGE_NOTE, edits.REOPENED_NOTE)
            and (revision.decision or not by_person)
        ]

    def _start_missed_question(self) -> tuple[str, int]:
        """An empty item in the notice's place, so that the judgements are settled like those of any other."""
        origin, source_id = self.shown.origin, self.task["source_id"]
        assert origin
        position = edits.position_in_source(self.workspace, source_id, origin)
        item_id = self.workspace.add_item(source_id, BLANK_QUESTION, origin, position)
        note = "missed by the reader"
        revision = self.workspace.revise(
            item_id, BLANK_QUESTION, self.last.annotator, "edited", note, self.last.created_at
        )
        query = "UPDATE review_tasks SET item_id = ?, revision_id = ? WHERE key = ?"
        self.workspace.db.execute(query, (item_id, revision, self.task["key"]))
        return item_id, revision


def alike(first: Content, second: Content) -> bool:
    labels = [(content.level, content.category, content.topics) for content in (first, second)]
    return same_substance(first, second) and labels[0] == labels[1]
