"""Commands that show whether a benchmark measures something."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from estdata.cli.common import AsJson, new_app, open_workspace, print_json, print_table, printable, say

if TYPE_CHECKING:
    from estdata.eval.remarks import Remarks
    from estdata.eval.report.layout import Section, Table
    from estdata.eval.results import Scope

app = new_app("Correlate tasks, screen them by learning curves, and find faulty items.", name="analyze")

SOURCE_HELP = "A table, or a folder of estdata's or lm-eval's results. Default: the workspace's results."
Source = Annotated[Path | None, typer.Argument(metavar="[TABLE|DIR]", help=SOURCE_HELP)]
Release = Annotated[str | None, typer.Option(metavar="VERSION", help="Default: that of the newest run.")]
Metric = Annotated[str | None, typer.Option(metavar="NAME", help="lm-eval's metric. Default: acc, or the task's own.")]
Average = Annotated[Literal["mean", "median"], typer.Option(help="How that criterion is averaged.")]
MOST_ERRORS, MOST_SUSPECTS = 10, 20


@contextmanager
def remarking() -> Iterator["Remarks"]:
    """Say an analysis's remarks when it ends, and exit with 1 if some input could not be used."""
    from estdata.eval.remarks import Remarks

    remarks, fatal = Remarks(), None
    try:
        yield remarks
    except Exception as error:
        fatal = error
        raise
    finally:
        errors = [f"error: {error}" for error in remarks.errors if error is not fatal]
        more = [f"and {len(errors) - MOST_ERRORS} more errors"] if len(errors) > MOST_ERRORS else []
        for line in (*remarks.notes, *errors[:MOST_ERRORS], *more):
            say(line)
    if remarks.errors:
        raise typer.Exit(1)


def show(*tables: "Table") -> None:
    for number, table in enumerate(tables):
        if table.title:
            print("\n" * bool(number) + printable(table.title))
        print_table(table.headings, [[" ".join(str(cell).split()) for cell in row] for row in table.rows])


def keep_for_report(
    ctx: typer.Context, name: str, section: "Section", source: str, remarks: "Remarks", scope: "Scope | None" = None
) -> None:
    from estdata.eval.report.saved import save_section

    folder = open_workspace(ctx).folder / "analyses" / name
    save_section(folder, section, source, remarks, scope)
    say(f"Kept in {folder}; `estdata eval report` shows it")


def _source(ctx: typer.Context, given: Path | None) -> Path:
    from estdata.eval.results import find_runs

    if given is None:
        find_runs([ctx.obj / "results"])
    return given or Path(ctx.obj / "results")


@app.command()
def correlate(
    ctx: typer.Context,
    source: Source = None,
    others: Annotated[
        list[Path] | None,
        typer.Option("--with", metavar="TABLE", help="Scores or votes to set the tasks against; repeatable."),
    ] = None,
    sizes: Annotated[Path | None, typer.Option(metavar="TABLE", help="Has model, and class or billions.")] = None,
    release: Release = None,
    metric: Metric = None,
    as_json: AsJson = False,
) -> None:
    """Correlate the tasks with each other, or with people's or a judge's scores."""
    from estdata.eval.analyze import correlate as correlating
    from estdata.eval.analyze.scores import align, read_scores
    from estdata.eval.analyze.sections import correlation_section

    with remarking() as remarks:
        scores = read_scores(_source(ctx, source), remarks, release, metric)
        more = [read_scores(path, remarks, release, metric) for path in others or ()]
        if sizes:
            sized = read_scores(sizes, remarks)
            if not sized.classes and not sized.billions:
                raise typer.BadParameter(f"{sizes} has no column class or billions", param_hint="--sizes")
            more.append(sized)
            sized.table = sized.table[[]]
        against = align(scores, more, remarks)
        found = correlating.correlate(scores.table, against, scores.classes, remarks)
        section = correlation_section(scores, against, found)
        if as_json:
            print_json([pair.as_json() for pair in found])
        else:
            show(*section.tables)
        name = "correlations-with-scores" if len(against.columns) else "correlations"
        keep_for_report(ctx, name, section, " and ".join(s.name for s in (scores, *more)), remarks, scores.scope)


@app.command()
def screen(
    ctx: typer.Context,
    source: Source = None,
    monotonicity: Annotated[float, typer.Option(help="The least that passes.")] = 0.5,
    snr: Annotated[float, typer.Option(help="More than this passes.")] = 0.0,
    non_random: Annotated[float, typer.Option(help="More than this passes.")] = 0.0,
    ordering: Annotated[float, typer.Option(help="The least that passes.")] = 0.7,
    snr_window: Annotated[int, typer.Option(min=2, help="How many last checkpoints give the snr.")] = 5,
    ordering_from: Annotated[float, typer.Option(min=0, max=1, help="As a share of the last step.")] = 0.15,
    monotonicity_average: Average = "mean",
    snr_average: Average = "median",
    ordering_average: Average = "mean",
    baselines: Annotated[
        list[str] | None, typer.Option("--baseline", metavar="[TASK=]SCORE", help="The score of guessing; repeatable.")
    ] = None,
    release: Release = None,
    metric: Metric = None,
    as_json: AsJson = False,
) -> None:
    """Keep or drop each task, by how it behaves over models' checkpoints."""
    from estdata.eval.analyze import screen as screening
    from estdata.eval.analyze.curves import read_curves
    from estdata.eval.analyze.sections import screening_section

    averages = monotonicity_average, snr_average, ordering_average
    rules = screening.Rules(monotonicity, snr, non_random, ordering, snr_window, ordering_from, *averages)
    given = _baselines(baselines or ())
    with remarking() as remarks:
        path = _source(ctx, source)
        curves, scope = read_curves(path, remarks, given, release, metric)
        tasks = screening.screen(curves, rules, remarks)
        section = screening_section(curves, tasks, rules)
        if as_json:
            print_json([task.as_json() for task in tasks])
        else:
            show(section.tables[0])
        say(section.note)
        keep_for_report(ctx, "screening", section, f"the runs on {scope}" if scope else path.name, remarks, scope)


def _baselines(options: Sequence[str]) -> dict[str, float]:
    from math import isfinite

    from estdata.eval.analyze.curves import EVERY_TASK

    parts = (option.replace(",", ".").rpartition("=") for option in options)
    try:
        given = {task or EVERY_TASK: float(score) for task, _, score in parts}
        if all(map(isfinite, given.values())):
            return given
    except ValueError:
        pass
    raise typer.BadParameter("write it as piqa=0.5, or as 0.25 for every task", param_hint="--baseline")


@app.command()
def items(
    ctx: typer.Context,
    source: Source = None,
    flag: Annotated[bool, typer.Option(help="Return this workspace's suspect items to review.")] = True,
    release: Release = None,
    metric: Metric = None,
    as_json: AsJson = False,
) -> None:
    """Measure each item and set, and flag gold answers that strong models agree against."""
    from estdata.eval.analyze.doubts import return_to_review
    from estdata.eval.analyze.items import analyze_items
    from estdata.eval.analyze.responses import read_responses
    from estdata.eval.analyze.sections import items_section

    with remarking() as remarks:
        path = _source(ctx, source)
        responses, scope = read_responses(path, remarks, release, metric)
        sets, found = analyze_items(responses, remarks)
        section, suspects = items_section(sets, found), [item for item in found if item.flagged]
        if as_json:
            print_json({"sets": list(map(asdict, sets)), "items": list(map(asdict, found))})
        else:
            show(section.tables[0])
        if suspects and not as_json:
            print(f"\nSuspect gold answers, {min(len(suspects), MOST_SUSPECTS)} of {len(suspects)}")
            print_table(
                ["set", "item", "gold", "strong models say", "how many", "suspicion"],
                (
                    [i.set, i.id, " | ".join(i.gold)[:30], (i.preferred or "")[:30], f"{i.against} of {i.strong}"]
                    + [f"{i.suspicion:.2f}"] * (i.suspicion is not None)
                    for i in suspects[:MOST_SUSPECTS]
                ),
            )
        if flag and scope:
            returned = return_to_review(open_workspace(ctx), responses, found)
            for count, text in [
                (returned.in_review, "returned to review; `estdata review push SET` sends them"),
                (returned.settled, "already confirmed by a person against the same doubt"),
                (returned.changed, "not flagged, being changed since the release or not in this workspace"),
            ]:
                if count:
                    say(f"{count} suspect item{'s' * (count != 1)} {text}")
        keep_for_report(ctx, "items", section, f"the runs on {scope}" if scope else path.name, remarks, scope)
