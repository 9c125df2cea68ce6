"""Run every check over stored items, so that what they doubt joins the review queue."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from estdata.checks import check_item
from estdata.checks.contamination import CORPUS_SUFFIXES, Overlap
from estdata.checks.giveaways import Finding, check_balance, check_leaks
from estdata.checks.near_duplicates import check_near_duplicates
from estdata.errors import InputError
from estdata.files import files_under
from estdata.ingest.store import flag_duplicates
from estdata.items import Flag, Item
from estdata.workspace import Workspace


@dataclass
class Checked:
    """`findings` has an entry for each set that was checked; `errors` are the corpus files that could not be read."""

    findings: dict[str, list[Finding]] = field(default_factory=dict)
    errors: list[InputError] = field(default_factory=list)


def recheck(workspace: Workspace, set_name: str | None = None, corpora: Sequence[Path] = ()) -> Checked:
    """Check one set or all. A corpus's flags last until a corpus of the same name is checked again."""
    if set_name:
        workspace.kind_of(set_name)
    standing = {
        name: [item for item in workspace.items(name) if item.status != "rejected"] for name in workspace.sets()
    }
    chosen, checked = {set_name: standing[set_name]} if set_name else standing, Checked()
    doubts = {"near-duplicates": check_near_duplicates([item for items in standing.values() for item in items])}
    for corpus in corpora:
        if (found := _contaminated([i for items in chosen.values() for i in items], corpus, checked)) is not None:
            doubts[f"corpus {corpus.resolve().name}"] = found
    for name, items in chosen.items():
        own = {"shape": {item.id: faults for item in items if (faults := check_item(item.content))}}
        with workspace.transaction():
            for raised_by, flags in (own | {"leaks": check_leaks(items)} | doubts).items():
                workspace.replace_flags(
                    name, raised_by, {item.id: flags[item.id] for item in items if item.id in flags}
                )
            flag_duplicates(workspace, name)
        checked.findings[name] = check_balance(items)
    return checked


def _contaminated(items: list[Item], corpus: Path, checked: Checked) -> dict[str, list[Flag]] | None:
    """None if nothing could be read, so that a mistyped path clears no flags."""
    overlap, read = Overlap(items), 0
    if not (paths := files_under(corpus, CORPUS_SUFFIXES) if corpus.is_dir() else [corpus]):
        checked.errors.append(InputError(corpus, "holds no text files", f"use {', '.join(CORPUS_SUFFIXES)}"))
    for path in paths:
        try:
            overlap.scan(path)
            read += 1
        except InputError as error:
            checked.errors.append(error)
    return overlap.flags() if read else None
