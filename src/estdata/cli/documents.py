"""Commands that read papers and cards."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from estdata.cli import common
from estdata.cli.common import new_app, open_workspace, print_table, report, say

if TYPE_CHECKING:
    from estdata.ingest.batch import Progress
    from estdata.ingest.second_reader import SecondReader
    from estdata.workspace import Workspace

app = new_app()

Key = Annotated[Path | None, typer.Option(metavar="FILE", help="The answer key, if its name does not pair it.")]
Variant = Annotated[str | None, typer.Option(metavar="NAME", help="The booklet's version, as the key prints it.")]
Replace = Annotated[str | None, typer.Option(metavar="SOURCE", help="The stored source that this is a newer file of.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="Processes to use.  [default: one a core]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Llm = Annotated[str | None, typer.Option(metavar="MODEL", help="A second reader for what was flagged or missed.")]
LlmAll = Annotated[bool, typer.Option("--llm-all", help="Have the model read every item; disagreement flags.")]
LlmImages = Annotated[bool, typer.Option(help="Show the model the page where the text is not enough.")]
Batch = Annotated[bool, typer.Option("--batch", help="Use Anthropic's Message Batches: half price, up to a day.")]
Price = Annotated[str | None, typer.Option(metavar="IN,OUT", help="The model's price for a million tokens.")]
MaxCost = Annotated[float | None, typer.Option(help="The most to spend on the model; needs a price.")]
Estimate = Annotated[bool, typer.Option("--estimate", help="Say what the model would cost, and do not ask it.")]


@app.command()
def exams(
    ctx: typer.Context,
    papers: Annotated[list[Path], typer.Argument(metavar="PAPER|DIR...", help="PDFs or scans, or folders of them.")],
    key: Key = None,
    variant: Variant = None,
    lang: common.Lang = "et",
    set_name: common.SetName = "exams",
    subject: common.Subject = None,
    year: common.Year = None,
    level: common.Level = None,
    licence: common.Licence = None,
    attribution: common.Attribution = None,
    replace: Replace = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    llm: Llm = None,
    llm_all: LlmAll = False,
    llm_images: LlmImages = True,
    batch: Batch = False,
    price: Price = None,
    max_cost: MaxCost = None,
    estimate: Estimate = False,
) -> None:
    """Read the closed questions of exam papers, with the answers from their keys."""
    from estdata.ingest.exams import add_exams

    workspace = open_workspace(ctx)
    with _progress_bar() as progress:
        report(add_exams(workspace, papers, key=key, variant=variant, **_shared_options(ctx, workspace, progress)))


@app.command()
def cards(
    ctx: typer.Context,
    scans: Annotated[list[Path], typer.Argument(metavar="SCAN|DIR...", help="A deck's images or PDFs, in order.")],
    lang: common.Lang = "et",
    set_name: common.SetName = "trivia",
    subject: common.Subject = None,
    year: common.Year = None,
    level: common.Level = None,
    licence: common.Licence = None,
    attribution: common.Attribution = None,
    replace: Replace = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    llm: Llm = None,
    llm_all: LlmAll = False,
    llm_images: LlmImages = True,
    batch: Batch = False,
    price: Price = None,
    max_cost: MaxCost = None,
    estimate: Estimate = False,
) -> None:
    """Read scanned quiz cards, pairing fronts with backs."""
    from estdata.ingest.cards import add_cards

    workspace = open_workspace(ctx)
    with _progress_bar() as progress:
        report(add_cards(workspace, scans, **_shared_options(ctx, workspace, progress)))


@app.command()
def inspect(
    ctx: typer.Context,
    paper: Annotated[Path, typer.Argument(metavar="PAPER")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.pdf", help="[default: PAPER.inspected.pdf]")
    ] = None,
    key: Key = None,
    variant: Variant = None,
    lang: common.Lang = "et",
) -> None:
    """Draw what was recognised over a paper's pages. Nothing is stored."""
    from estdata.exams.overlay import draw_overlay
    from estdata.exams.pairing import pair_files
    from estdata.exams.read import read_paper

    output = output or Path(f"{paper.stem}.inspected.pdf")
    if paper.is_dir() or output.resolve() == paper.resolve():
        raise typer.BadParameter("give one paper, and another file for the output")
    key = key or pair_files([paper], lang)[0][0].key
    found = read_paper(paper, key, lang, variant, open_workspace(ctx).cache, threads=2)
    draw_overlay(paper, found, output)
    reading = found.reading()
    for notice in reading.notices:
        say(notice.message)
    say(f"Drew {len(reading.candidates)} questions in {output}")


@app.command()
def sample(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("estdata-sample")) -> None:
    """Write a short model-written exam paper and its key, to try `exams` on."""
    from estdata.exams.sample import write_sample

    for path in write_sample(folder):
        print(path)


@app.command()
def doctor(ctx: typer.Context, lang: common.Lang = "et") -> None:
    """Check the outside parts: Tesseract, Vabamorf, Label Studio, the extras and the keys."""
    from estdata.ingest.doctor import examine, tried
    from estdata.review.health import label_studio_state

    findings = [*examine(lang), tried("Label Studio", lambda: label_studio_state(open_workspace(ctx)), needed=False)]
    states = ["ok" if found.ok else "MISSING" if found.needed else "not set up" for found in findings]
    print_table(
        ["part", "state", ""],
        ([found.part, state, found.detail] for found, state in zip(findings, states, strict=True)),
    )
    if "MISSING" in states:
        raise typer.Exit(1)


def _shared_options(ctx: typer.Context, workspace: "Workspace", progress: "Progress") -> dict[str, Any]:
    from estdata.items import SourceInfo

    given = ctx.params
    info = SourceInfo(**{name: given[name] for name in ("subject", "year", "level", "licence", "attribution")})
    options = {name: given[name] for name in ("set_name", "lang", "jobs", "scheduler")}
    return options | {
        "info": info,
        "replaces": given["replace"],
        "progress": progress,
        "second_reader": _second_reader(ctx, workspace),
    }


def _second_reader(ctx: typer.Context, workspace: "Workspace") -> "SecondReader | None":
    given = ctx.params
    if not given["llm"]:
        if any(given[name] for name in ("llm_all", "batch", "price", "max_cost", "estimate")):
            raise typer.BadParameter("the model's options need --llm MODEL")
        return None
    from estdata.ingest.second_reader import SecondReader
    from estdata.llm import Model, Settings

    options = {"batch": given["batch"] or None, "price": given["price"], "max_cost": given["max_cost"]}
    model = Model(given["llm"], Settings.merged(workspace.settings.get("llm"), **options), workspace.cache, say)
    return SecondReader(model, given["llm_all"], given["llm_images"], given["estimate"], say)


@contextmanager
def _progress_bar() -> "Iterator[Progress]":
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn
    from rich.progress import Progress as Bar

    # No refreshing thread: worker processes are forked while the bar is up.
    with Bar(
        *Bar.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    ) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
