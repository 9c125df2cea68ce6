"""Returning suspect items to review. This is the only part of `estdata.eval` that touches the store."""

from collections.abc import Sequence
from dataclasses import dataclass

from estdata.eval.analyze.items import ItemStats
from estdata.eval.analyze.responses import Responses
from estdata.items import Flag
from estdata.release.columns import own_fields
from estdata.workspace import Workspace

RAISED_BY = "item-analysis"
CODE = "models-disagree"


@dataclass
class Returned:
    """What became of the flagged items: `settled` ones a person has already confirmed against the same doubt."""

    in_review: int = 0
    settled: int = 0
    changed: int = 0


def return_to_review(workspace: Workspace, sets: Sequence[Responses], items: Sequence[ItemStats]) -> Returned:
    """Flag the suspects that still stand as they were asked, and clear the flags of those no longer suspected."""
    asked = {key: item.fields for responses in sets for key, item in responses.items.items()}
    checked = {stats.id: stats for stats in items if stats.suspicion is not None}
    stored = {item.id: item for name in workspace.sets() for item in workspace.items(name) if item.id in checked}
    returned = Returned()
    with workspace.transaction():
        for key, stats in checked.items():
            item, fields = stored.get(key), asked[key] or {}
            now = item.content.model_dump() if item and item.status != "rejected" else None
            if now is None or any(now[name] != fields.get(name) for name in own_fields(now["kind"])):
                returned.changed += stats.flagged
                continue
            # No counts in the reason: a doubt that a person has settled must not come back with each new model.
            doubt = Flag(code=CODE, reason=f"the strongest models agree on another answer: {stats.preferred}")
            workspace.set_flags(key, RAISED_BY, [doubt] if stats.flagged else [])
            if stats.flagged and doubt in workspace.item(key).flags:
                returned.in_review += 1
            else:
                returned.settled += stats.flagged
    return returned
