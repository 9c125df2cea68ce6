"""Commands that look at stored items."""

import json
from pathlib import Path
from typing import Annotated

import typer

from estdata.cli.common import AsJson, new_app, open_workspace, print_json, print_table, printable, say

app = new_app()


@app.command()
def status(
    ctx: typer.Context,
    as_json: AsJson = False,
    target: Annotated[
        float, typer.Option(metavar="RATE", min=0.0001, max=0.5, help="The error bound that an audit aims at.")
    ] = 0.05,
) -> None:
    """Count each set's items and flags, and give its audited error rate and annotators' agreement."""
    from estdata.review.quality import describe_quality, quality
    from estdata.workspace.summary import STATUSES, summarise

    workspace = open_workspace(ctx)
    summary = {name: row | quality(workspace, name, target) for name, row in summarise(workspace).items()}
    if as_json:
        print_json({"sets": summary})
    elif not summary:
        say("The workspace is empty; `estdata exams PAPER` adds items.")
    else:
        columns = ["kind", "sources", "items", *STATUSES]
        print_table(["set", *columns], ([name, *(row[column] for column in columns)] for name, row in summary.items()))
        for name, row in summary.items():
            for heading in ("flags", "notices"):
                if row[heading]:
                    print(f"{name}, {heading}: " + ", ".join(f"{code} {n}" for code, n in row[heading].items()))
            for line in describe_quality(row):
                print(printable(f"{name}, {line}"))


@app.command()
def show(
    ctx: typer.Context,
    item_id: Annotated[str, typer.Argument(metavar="ID", help="An item's ID, or the start of it.")],
    crop: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save the item's place on the page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print an item with its flags, source and history."""
    from estdata.workspace.summary import describe

    workspace = open_workspace(ctx)
    item = workspace.item(item_id)
    if as_json:
        print_json(item.as_json())
    else:
        print(printable(describe(item, workspace.history(item.id))))
    if crop:
        from estdata.errors import EstdataError
        from estdata.ingest.crops import crop_png

        picture = crop_png(workspace.sources.get(item.source_id), item.origin)
        if picture is None:
            raise EstdataError(f"{item.id} was not read from a page, so it has no crop; leave out --crop")
        crop.write_bytes(picture)
        say(f"Saved {crop}")


@app.command()
def check(
    ctx: typer.Context,
    set_name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    corpora: Annotated[
        list[Path] | None,
        typer.Option("--corpus", metavar="FILE|DIR", help="Flag items whose text occurs in it; repeatable."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Look for duplicates, give-aways and contamination, and list the flagged items."""
    from estdata.review.recheck import recheck

    workspace = open_workspace(ctx)
    checked, results = recheck(workspace, set_name, corpora or ()), {}
    for name, findings in checked.findings.items():
        flagged = [item for item in workspace.items(name) if item.status == "flagged"]
        flags = [{"id": item.id, **flag.model_dump()} for item in flagged for flag in item.flags]
        results[name] = {"flags": flags, "findings": [vars(finding) for finding in findings]}
        if not as_json:
            for flag in flags:
                print(printable(f"{flag['id']}  {name}  {flag['code']}: {flag['reason']}"))
            for finding in findings:
                print(f"{'whole set':16}  {name}  {finding.code}: {finding.message}")
            say(f"{name}: {len(flagged)} flagged")
    if as_json:
        print_json({"sets": results})
    for error in checked.errors:
        say(f"error: {error}")
    raise typer.Exit(int(bool(checked.errors)))


@app.command()
def export(
    ctx: typer.Context,
    set_name: Annotated[str, typer.Argument(metavar="SET")],
    statuses: Annotated[
        list[str] | None, typer.Option("--status", help="Only draft, flagged, verified or rejected items; repeatable.")
    ] = None,
) -> None:
    """Print a set as JSON Lines, in source order."""
    from estdata.workspace.summary import STATUSES

    if unknown := set(statuses or ()) - set(STATUSES):
        raise typer.BadParameter(f"{', '.join(unknown)} is not one of {', '.join(STATUSES)}", param_hint="--status")
    for item in open_workspace(ctx).items(set_name):
        if not statuses or item.status in statuses:
            print(json.dumps(item.as_json(), ensure_ascii=False))
