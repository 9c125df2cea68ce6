"""Commands that send items to people and take their judgements back."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from estdata.cli.common import new_app, open_workspace, say

if TYPE_CHECKING:
    from estdata.review.settle import Tally

app = new_app("Have people verify items, in Label Studio or in a spreadsheet.", name="review")

Set = Annotated[str, typer.Argument(metavar="SET")]
Flagged = Annotated[bool, typer.Option("--flagged", help="Only flagged items and missed questions.")]
MachineMade = Annotated[bool, typer.Option("--machine-made", help="Only items with machine-made labels or text.")]
OpenQuestions = Annotated[bool, typer.Option("--open-questions", help="Also what the reader took for open questions.")]
Audit = Annotated[int | None, typer.Option(metavar="N", min=1, help="A random sample of N unflagged items instead.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Decides a new audit's sample.")]


@app.command()
def serve(
    ctx: typer.Context,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8080, or a free one.")] = None,
) -> None:
    """Run Label Studio on this machine until Ctrl+C. The first run installs it."""
    import signal
    from contextlib import suppress

    from estdata.errors import ServiceError
    from estdata.labelstudio import local
    from estdata.review.projects import server_folder

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, password = server_folder(open_workspace(ctx)), os.environ.get("LABEL_STUDIO_PASSWORD")
    named = os.environ.get("LABEL_STUDIO_URL", "").rstrip("/")
    # Another server's token is not to be stored here.
    token = None if named else os.environ.get("LABEL_STUDIO_API_KEY")
    with suppress(KeyboardInterrupt), local.serve(folder, port, password, token, say) as server:
        print(f"Log in at {server.url}\n  email:    {server.email}")
        print(f"  password: {'as in LABEL_STUDIO_PASSWORD' if password else server.password}", flush=True)
        say(f"Other annotators sign up at {server.url}/user/signup/")
        say("In another terminal, run `estdata review push SET`. Ctrl+C stops the server and keeps its data.")
        if named and named != server.url:
            say("LABEL_STUDIO_URL names another server; unset it where you push and pull, to use this one.")
        server.process.wait()
        raise ServiceError(f"Label Studio stopped; the end of {server.log} says why")


@app.command()
def push(
    ctx: typer.Context,
    set_name: Set,
    flagged: Flagged = False,
    machine_made: MachineMade = False,
    open_questions: OpenQuestions = False,
    audit: Audit = None,
    seed: Seed = 0,
    annotators: Annotated[int | None, typer.Option(metavar="N", min=1, help="People who judge each item.")] = None,
    lang: Annotated[str | None, typer.Option(metavar="et|en", help="The language of the annotators' screen.")] = None,
) -> None:
    """Send a set's undecided items to Label Studio, most doubtful first."""
    from estdata.labelstudio.connection import connect
    from estdata.review import projects
    from estdata.review.tasks import Selection

    def progress(sent: int, total: int) -> None:
        if sent < total:
            say(f"{sent} of {total} sent")

    workspace, selection = open_workspace(ctx), Selection(flagged, machine_made, open_questions)
    workspace.kind_of(set_name)
    with connect(projects.server_folder(workspace)) as server:
        results = projects.push(workspace, server, set_name, selection, audit, seed, annotators, lang, progress)
    for done in results:
        others = {"already there": done.already_there, "out of date and taken back": done.removed}
        details = "".join(f", {n} {what}" for what, n in others.items() if n)
        print(f"{set_name}, {done.queue}: {done.sent} sent{details}  {done.url}")
    if not results:
        say(f"{set_name}: nothing awaits review")
    for error in (errors := [error for done in results for error in done.errors]):
        say(f"error: {error}")
    raise typer.Exit(int(bool(errors)))


@app.command()
def pull(ctx: typer.Context, set_name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None) -> None:
    """Store what annotators have submitted, for one set or for all that were pushed."""
    from estdata.errors import EstdataError
    from estdata.labelstudio.connection import connect
    from estdata.review import projects

    workspace, failed = open_workspace(ctx), False
    if set_name:
        workspace.kind_of(set_name)
    with connect(projects.server_folder(workspace)) as server:
        server.projects()  # a wrong token or a dead server is said once, not once a set
        names = [set_name] if set_name else projects.pushed_sets(workspace)
        for name in names:
            try:
                _report(name, projects.pull(workspace, server, name))
            except EstdataError as error:
                failed = True
                say(f"error: {error}")
    if not names:
        say("No set has been pushed; `estdata review push SET` does that.")
    raise typer.Exit(int(failed))


@app.command("export")
def export_sheet(
    ctx: typer.Context,
    set_name: Set,
    file: Annotated[Path, typer.Argument(metavar="FILE.csv|xlsx")],
    flagged: Flagged = False,
    machine_made: MachineMade = False,
    open_questions: OpenQuestions = False,
    decided: Annotated[bool, typer.Option("--all", help="Also verified and rejected items.")] = False,
    audit: Audit = None,
    seed: Seed = 0,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a file that has work not yet imported.")] = False,
) -> None:
    """Write a set's undecided items to a spreadsheet, for review without a server."""
    from estdata.review import sheets
    from estdata.review.tasks import Selection

    selection = Selection(flagged, machine_made, open_questions, decided)
    rows = sheets.export_sheet(open_workspace(ctx), set_name, file, selection, audit, seed, force)
    say(f"{file}: {rows} row{'s' * (rows != 1)}. Correct the cells, put accept or reject under `verdict`,")
    say(f"then run `estdata review import {file}`.")


@app.command("import")
def import_sheet(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    annotator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Who filled it in, for rows that do not say. Default: the file's name."),
    ] = None,
) -> None:
    """Store the verdicts and edits in a spreadsheet that `review export` wrote."""
    from estdata.review import sheets

    tally = sheets.import_sheet(open_workspace(ctx), file, annotator)
    _report(str(file), tally)
    raise typer.Exit(int(tally.failed))


def _report(name: str, tally: "Tally") -> None:
    for message in tally.messages:
        say(message)
    print(f"{name}: " + (", ".join(f"{n} {what}" for what, n in tally.counts.items() if n) or "nothing new"))
