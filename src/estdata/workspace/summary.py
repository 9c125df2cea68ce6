"""What `status` and `show` say."""

from collections import Counter
from string import ascii_uppercase
from typing import Any, get_args

from estdata.items import Choice, Item, Status
from estdata.workspace.store import Revision, Workspace

STATUSES: tuple[Status, ...] = get_args(Status)


def summarise(workspace: Workspace) -> dict[str, dict[str, Any]]:
    """For each set: its kind and its counts of sources, items by status, open flags and notices."""
    summary = {}
    for name, kind in workspace.sets().items():
        sources = [source for source in workspace.sources.all(name) if not source.withdrawn]
        notices = Counter(notice.code for source in sources for notice in workspace.sources.notices(source.id))
        statuses: Counter[str] = Counter()
        flags: Counter[str] = Counter()
        for item in workspace.items(name):
            statuses[item.status] += 1
            flags.update({flag.code for flag in item.flags if item.status == "flagged"})
        summary[name] = {
            "kind": kind,
            "sources": len(sources),
            "items": statuses.total(),
            **{str(status): statuses[status] for status in STATUSES},
            "flags": dict(flags.most_common()),
            "notices": dict(notices.most_common()),
        }
    return summary


def describe(item: Item, history: list[Revision]) -> str:
    """An item for a person to read."""
    source = ", ".join(f"{name} {value}" for name, value in item.as_json()["source"].items() if name != "bbox")
    lines = [f"{item.id}  {item.set}  {item.status}", source, ""]
    fields = item.content.model_dump(exclude_defaults=True)
    if isinstance(content := item.content, Choice):
        lines += [content.context, ""] if content.context else []
        lines.append(content.question)
        for index, option in enumerate(content.options):
            lines.append(f" {'*' if index == content.answer else ' '} {ascii_uppercase[index % 26]}) {option}")
        fields = {name: fields[name] for name in fields if name not in ("context", "question", "options", "answer")}
    lines += (f"{name}: {' | '.join(map(str, v)) if isinstance(v, list) else v}" for name, v in fields.items())
    lines += ["", *(f"flag {flag.code}: {flag.reason}" for flag in item.flags)]
    for revision in history:
        what = ", ".join(filter(None, [revision.decision or "read", revision.note]))
        lines.append(f"revision {revision.id}: {revision.created_at} by {revision.author} ({what})")
    return "\n".join(lines)
