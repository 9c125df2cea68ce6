"""Commands that score models and report on them."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from estdata.cli.common import new_app, open_workspace, print_table, printable, say

if TYPE_CHECKING:
    from estdata.eval.board import Board
    from estdata.eval.engines import Engine
    from estdata.eval.results import StoredRun

app = new_app("Score models on a release, and report the results.", name="eval")

Metrics = Annotated[
    list[str] | None, typer.Option("--metric", metavar="NAME", help="Also meteor or bertscore, for summaries.")
]
MODEL_HELP = "hf:NAME or hf:FOLDER, claude-NAME, ollama:NAME, vllm:NAME, openrouter:NAME, openai:NAME or NAME@URL."
RELEASE_HELP = "A version, a release's folder, OWNER/NAME@VERSION on the Hub, or taltech for the published sets."


@app.command()
def run(
    ctx: typer.Context,
    release: Annotated[str, typer.Argument(metavar="RELEASE", help=RELEASE_HELP)],
    model: Annotated[str, typer.Option("--model", "--llm", metavar="MODEL", help=MODEL_HELP)],
    tasks: Annotated[
        list[str] | None, typer.Option("--task", metavar="NAME", help="A set or config; repeatable.")
    ] = None,
    forms: Annotated[
        list[str] | None,
        typer.Option("--form", metavar="FORM", help="cloze or letter (base), letter or text (chat); repeatable."),
    ] = None,
    prompts: Annotated[
        list[int] | None,
        typer.Option("--prompt", min=1, max=5, metavar="N", help="A prompt variant; repeatable. Default: 1."),
    ] = None,
    all_prompts: Annotated[bool, typer.Option("--all-prompts", help="All five prompt variants.")] = False,
    shots: Annotated[
        list[int] | None,
        typer.Option(min=0, max=5, metavar="N", help="Examples; repeatable. Default: 5 (base), 0 (chat)."),
    ] = None,
    rotate: Annotated[bool, typer.Option("--rotate", help="Ask with every rotation of the options.")] = False,
    since: Annotated[str | None, typer.Option(metavar="VERSION", help="Only items that this release lacks.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first items of each config.")] = None,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The longest reply, reasoning included.")
    ] = None,
    metrics: Metrics = None,
    name: Annotated[str | None, typer.Option(help="The model's name in reports.")] = None,
    billions: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Its parameters, for the size class.")
    ] = None,
    mode: Annotated[
        Literal["base", "chat"] | None, typer.Option(help="hf: default is chat if it has a chat template.")
    ] = None,
    backend: Annotated[Literal["hf", "vllm"], typer.Option(help="hf: run it with transformers or vLLM.")] = "hf",
    revision: Annotated[str | None, typer.Option(help="hf: a branch, tag or checkpoint.")] = None,
    model_args: Annotated[str, typer.Option(help="hf: lm-eval's arguments, such as batch_size=8,dtype=bfloat16.")] = "",
    effort: Annotated[str | None, typer.Option(help="API: reasoning effort, such as low or high.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="API: requests at once. Default: 4.")] = None,
    batch: Annotated[bool | None, typer.Option("--batch/--no-batch", help="API: use Message Batches.")] = None,
    price: Annotated[str | None, typer.Option(metavar="IN,OUT", help="API: of a million tokens.")] = None,
    max_cost: Annotated[float | None, typer.Option(help="API: the most to spend; needs a price.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="API: estimate the cost and send nothing.")] = False,
) -> None:
    """Ask a model a release's items, and store its scored replies. Stopped runs resume when repeated."""
    from estdata import llm
    from estdata.eval import run as running
    from estdata.eval.benchmark import open_benchmark
    from estdata.eval.engines import ApiEngine
    from estdata.eval.local import LocalEngine
    from estdata.eval.similarity import check_available

    api = {"effort": effort, "concurrency": concurrency, "batch": batch, "price": price, "max_cost": max_cost}
    local = {"backend": backend != "hf", "revision": revision, "model_args": model_args, "mode": mode == "base"}
    is_local = model.startswith("hf:")
    if stray := [option for option, value in (api | {"dry_run": dry_run} if is_local else local).items() if value]:
        raise typer.BadParameter(f"--{stray[0].replace('_', '-')} is for {'API' if is_local else 'hf:'} models")
    check_available(metrics or ())
    workspace = open_workspace(ctx)
    benchmark = open_benchmark(release, workspace.releases, tasks or (), say)
    benchmark.only(tasks or ())
    older = open_benchmark(since, workspace.releases) if since else None
    engine: Engine
    if is_local:
        engine = LocalEngine(model.removeprefix("hf:"), workspace.cache.folder, mode, backend, revision, model_args)
    else:
        settings = llm.Settings.merged(workspace.settings.get("llm"), **api)
        engine = ApiEngine(llm.Model(model, settings, workspace.cache, say), _show_progress)
    variants = (1, 2, 3, 4, 5) if all_prompts else prompts or (1,)
    plan = running.Plan(tasks or (), forms or (), variants, shots or (), rotate, max_tokens, limit)
    exam = running.prepare(benchmark, plan, engine, older)
    say(f"{engine.name}, as a {engine.mode} model: {len(exam.prompts):,} prompts from {exam.scope}")
    if short := {line["config"]: line["examples"] for line in exam.lines if line["examples"] < line["shots"]}:
        say("Too small to spare that many examples: " + ", ".join(f"{config} has {n}" for config, n in short.items()))
    if isinstance(engine, ApiEngine):
        (print if dry_run else say)(f"Estimate: {engine.estimate(exam.prompts)}")
    if not dry_run:
        stored = running.sit(exam, engine, workspace.folder / "results", name, billions, metrics or ())
        if isinstance(engine, ApiEngine) and engine.model.spent is not None:
            say(f"Spent {engine.model.spent:.4f}")
        _sum_up(stored)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"{done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr, flush=True)


def _sum_up(stored: "StoredRun") -> None:
    from estdata.eval.board import gather

    _print_board(gather([stored]))
    say(f"Stored in {stored.folder}; `estdata eval report` compares models")
    if any(line["status"] == "truncated" for line in stored.replies()):
        say("Cut-off replies score 0; --max-tokens allows longer ones")
    if failures := Counter(line["detail"] for line in stored.replies() if line["status"] == "failed"):
        say(f"error: {failures.total()} requests failed ({failures.most_common(1)[0][0]}); run again to ask only those")
        raise typer.Exit(1)


def _print_board(board: "Board") -> None:
    from estdata.eval.report.layout import Cell
    from estdata.eval.report.sections import leaderboard

    for table in leaderboard(board).tables:
        print(f"{table.title}, {printable(board.scope)}: scores out of 100 (95% interval)")
        if len(table.rows) == 1:
            turned = zip(table.headings, table.rows[0], table.footer, strict=True)
            print_table(["set", str(table.rows[0][0]), "random guess"], [list(row) for row in turned][2:])
            continue
        # Intervals and counts would not fit a terminal's width beside the scores, so they go under them.
        lines: list[list[str]] = []
        for row in table.rows:
            cells = [cell if isinstance(cell, Cell) else Cell(cell) for cell in row]
            lines += [[cell.text + "*" * bool(cell.warning) for cell in cells], [cell.detail for cell in cells]]
        print_table(table.headings, [*lines, table.footer])
        if any(isinstance(cell, Cell) and cell.warning for row in table.rows for cell in row):
            print("* some replies were no answer, or the set was not asked in the usual way; the report has the counts")
        print()


@app.command()
def score(
    replies: Annotated[Path, typer.Argument(metavar="REPLIES.jsonl", help="Lines with kind, its fields and reply.")],
    metrics: Metrics = None,
    save: Annotated[bool, typer.Option("--save", help="Write the scores into the file, for the next report.")] = False,
) -> None:
    """Score stored replies without a model; prints one JSON object a line."""
    from estdata.eval.results import write_lines
    from estdata.eval.scores import score_file
    from estdata.eval.similarity import check_available

    if save and replies.suffix != ".jsonl":
        raise typer.BadParameter("--save rewrites only .jsonl files")
    check_available(metrics or ())
    lines = score_file(replies, metrics or ())
    scored = [line for line in lines if isinstance(line, dict)]
    for line in lines:
        if isinstance(line, dict):
            result = {name: line[name] for name in ("parsed", "score", "status", "metrics")}
        else:
            say(f"error: {line}")
            result = {"parsed": None, "score": None, "error": str(line)}
        print(json.dumps(result, ensure_ascii=False).encode(errors="replace").decode())
    statuses = Counter(line["status"] for line in scored)
    say(", ".join(f"{n} {status}" for status, n in statuses.most_common()) or f"{replies} has no replies to score")
    if len(scored) < len(lines) or not lines:
        raise typer.Exit(1)
    if save:
        write_lines(replies, scored)


@app.command()
def report(
    ctx: typer.Context,
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[RUN]...", help="Folders of runs. Default: the workspace's results.")
    ] = None,
    release: Annotated[str | None, typer.Option(metavar="VERSION", help="Default: that of the newest run.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: report, in the workspace.")] = None,
) -> None:
    """Print the leaderboard, and write it as one HTML page, Markdown and CSV."""
    from estdata.eval.board import gather
    from estdata.eval.report import write_report
    from estdata.eval.results import comparable_runs, find_runs

    found = find_runs(folders or [ctx.obj / "results"])
    board = gather(comparable_runs(found, release))
    for scope, count in Counter(stored.run.scope for stored in found if stored.run.scope != board.scope).items():
        say(f"Left out {count} run{'s' * (count != 1)} on other items ({scope}); name their folders to see them")
    written = write_report(board, out or ctx.obj / "report")
    _print_board(board)
    say(f"Wrote {written[0]}, and beside it {', '.join(path.name for path in written[1:])}")
