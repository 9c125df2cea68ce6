"""What review has measured about a set: the audit's bound, annotators' agreement, and machine-made fields."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from estdata.review.audit import AuditReport, audit_report, same_substance
from estdata.review.forms import Outcome
from estdata.review.settle import alike, outcome_or_fault
from estdata.review.tasks import BLANK_QUESTION
from estdata.workspace import Workspace
from estdata.workspace.store import stored_content


@dataclass(frozen=True)
class Agreement:
    """Over the tasks that several people judged. `alpha` is undefined, and None, if all gave one verdict throughout."""

    items: int
    annotators: int
    unanimous: int
    alpha: float | None


def agreement(workspace: Workspace, set_name: str) -> Agreement | None:
    """Krippendorff's nominal alpha on accept, reject and correct, where different corrections disagree."""
    query = """SELECT t.key, j.annotator, j.form, r.content, p.text FROM review_tasks t
               JOIN sources s ON s.id = t.source_id JOIN judgements j ON j.task_key = t.key
               LEFT JOIN revisions r ON r.id = t.revision_id LEFT JOIN passages p ON p.id = r.passage_id
               WHERE s.set_name = ? AND t.key IN (SELECT task_key FROM judgements GROUP BY 1 HAVING count(*) > 1)
               ORDER BY t.key"""
    units: list[Counter[int]] = []
    people: set[str] = set()
    for _, group in groupby(workspace.db.execute(query, (set_name,)), key=lambda row: row["key"]):
        rows = list(group)
        sent = stored_content(rows[0]) if rows[0]["content"] else BLANK_QUESTION
        readings = {row["annotator"]: outcome_or_fault(sent, json.loads(row["form"])) for row in rows}
        outcomes = {name: outcome for name, outcome in readings.items() if isinstance(outcome, Outcome)}
        if len(outcomes) > 1:
            people |= set(outcomes)
            kept = [o for o in outcomes.values() if o.decision != "rejected"]
            edits = [o for o in kept if o.more or o.merge or not alike(o.content, sent)]
            corrections = sorted((edits.count(o) for i, o in enumerate(edits) if o not in edits[:i]), reverse=True)
            units.append(+Counter(dict(enumerate([len(kept) - len(edits), len(outcomes) - len(kept), *corrections]))))
    if not units:
        return None
    import krippendorff

    values = sorted({value for unit in units for value in unit})
    counts = [[unit[value] for value in values] for unit in units]
    alpha = float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")) if len(values) > 1 else None
    return Agreement(len(units), len(people), sum(len(unit) == 1 for unit in units), alpha)


def machine_made_review(workspace: Workspace, set_name: str) -> dict[str, dict[str, int]]:
    """For each machine-made field, how often a person who verified the item `accepted` or `corrected` it."""
    query = """SELECT i.id, m.content, p.text FROM sources s JOIN items i ON i.source_id = s.id
               JOIN revisions c ON c.id = i.current_revision JOIN revisions m ON m.id = i.machine_revision
               LEFT JOIN passages p ON p.id = m.passage_id
               WHERE s.set_name = ? AND NOT s.withdrawn AND NOT i.retired AND c.decision = 'verified'
               AND json_extract(m.content, '$.machine_made') IS NOT NULL"""
    counts: dict[str, dict[str, int]] = defaultdict(lambda: {"accepted": 0, "corrected": 0})
    for row in workspace.db.execute(query, (set_name,)):
        made, kept = stored_content(row), workspace.item(row["id"]).content
        for name in made.machine_made:
            same = getattr(made, name) == getattr(kept, name) if hasattr(made, name) else same_substance(made, kept)
            counts[name]["accepted" if same else "corrected"] += 1
    return dict(counts)


def quality(workspace: Workspace, set_name: str, target: float) -> dict[str, Any]:
    """The review's part of `status --json`."""
    audit, agreed = audit_report(workspace, set_name), agreement(workspace, set_name)
    return {
        "audit": _audit_figures(workspace, set_name, audit, target) if audit else None,
        "agreement": asdict(agreed) if agreed else None,
        "machine_made": machine_made_review(workspace, set_name),
    }


def describe_quality(figures: dict[str, Any]) -> list[str]:
    lines = _describe_audit(figures["audit"]) if figures["audit"] else []
    if agreed := figures["agreement"]:
        alpha = "undefined, as every verdict was the same" if agreed["alpha"] is None else f"{agreed['alpha']:.2f}"
        shares = f"{agreed['annotators']} annotators were unanimous on {agreed['unanimous']} of {agreed['items']} items"
        lines.append(f"agreement: {shares}; Krippendorff's alpha {alpha}")
    for name, counts in figures["machine_made"].items():
        lines.append(f"machine-made {name}: {counts['accepted']} accepted, {counts['corrected']} corrected")
    return lines


def _audit_figures(workspace: Workspace, set_name: str, audit: AuditReport, target: float) -> dict[str, Any]:
    drafts = {item.id for item in workspace.items(set_name) if item.status == "draft"}
    coverage = {"covered": len(drafts & audit.covered), "not_covered": len(drafts - audit.covered)}
    return vars(audit) | coverage | {"target": target, "more_needed": audit.more_needed(target)}


def _describe_audit(audit: dict[str, Any]) -> list[str]:
    errors, reviewed, sampled, more = audit["errors"], audit["reviewed"], audit["sampled"], audit["more_needed"]
    lines = [f"audit: {sampled - reviewed} of the {sampled} sampled items await review"] if reviewed < sampled else []
    if reviewed:
        rates = f"error rate {audit['rate']:.1%}, at most {audit['upper_bound']:.1%} with 95% confidence"
        lines.append(f"audit: {errors} wrong in {reviewed} reviewed; {rates}")
        outside = f"; {audit['not_covered']} added or changed since are not covered" if audit["not_covered"] else ""
        lines.append(f"audit: covers {audit['covered']} unreviewed items{outside}")
    goal = f"a bound of {audit['target'] * 100:g}%"
    if reviewed + more > audit["population"]:
        lines.append(f"audit: {goal} takes {more} more without an error; the set is smaller, so review all of it")
    elif more:
        lines.append(f"audit: {more} more without an error reach {goal} (--audit {reviewed + more})")
    return lines
