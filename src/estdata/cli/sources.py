"""Commands that list and describe sources."""

from typing import Annotated

import typer

from estdata.cli import common
from estdata.cli.common import new_app, open_workspace, print_table, printable, say

app = new_app("List sources, describe them, or withdraw them.", name="sources")

Wanted = Annotated[list[str], typer.Argument(metavar="SOURCE...", help="An ID, name or path from `sources list`.")]
OneSet = Annotated[str | None, typer.Argument(metavar="[SET]")]


@app.command("list")
def list_sources(ctx: typer.Context, set_name: OneSet = None, as_json: common.AsJson = False) -> None:
    """List the sources with their subject, year, level, licence and attribution."""
    rows = [
        {"id": source.id, "set": source.set, "name": source.name, **source.info.model_dump()}
        | {"state": "withdrawn" if source.withdrawn else "in use"}
        for source in open_workspace(ctx).sources.all(set_name)
    ]
    if as_json:
        common.print_json(rows)
    elif rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say("There are no sources yet.")


@app.command()
def notices(ctx: typer.Context, set_name: OneSet = None) -> None:
    """List what did not become an item: open questions, gaps in the numbering, unread pages."""
    sources = open_workspace(ctx).sources
    for source in sources.all(set_name):
        for notice in [] if source.withdrawn else sources.notices(source.id):
            print(printable(f"{source.name}  {notice.code}: {notice.message}"))


@app.command("set")
def describe(
    ctx: typer.Context,
    wanted: Wanted,
    subject: common.Subject = None,
    year: common.Year = None,
    level: common.Level = None,
    licence: common.Licence = None,
    attribution: common.Attribution = None,
) -> None:
    """Set what is known about sources."""
    from estdata.items import SourceInfo

    info = SourceInfo(subject=subject, year=year, level=level, licence=licence, attribution=attribution)
    if info == SourceInfo():
        raise typer.BadParameter("give --subject, --year, --level, --licence or --attribution")
    sources = open_workspace(ctx).sources
    for source in [sources.find(name) for name in wanted]:
        sources.describe(source.id, info)
        say(f"{source.name}: updated")


@app.command()
def withdraw(ctx: typer.Context, wanted: Wanted) -> None:
    """Keep sources' items out of exports, review and releases. Nothing is deleted."""
    _set_withdrawn(ctx, wanted, withdrawn=True)


@app.command()
def restore(ctx: typer.Context, wanted: Wanted) -> None:
    """Bring withdrawn sources back."""
    _set_withdrawn(ctx, wanted, withdrawn=False)


def _set_withdrawn(ctx: typer.Context, wanted: list[str], withdrawn: bool) -> None:
    from estdata.ingest.store import flag_duplicates

    workspace = open_workspace(ctx)
    for source in [workspace.sources.find(name) for name in wanted]:
        with workspace.transaction():
            workspace.sources.withdraw(source.id, withdrawn)
            flag_duplicates(workspace, source.set)
        say(f"{source.name}: {'withdrawn' if withdrawn else 'restored'}")
