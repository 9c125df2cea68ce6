"""Commands that score models and report on them."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from estdata.cli.analyze import Release, keep_for_report, remarking, show
from estdata.cli.common import AsJson, new_app, open_workspace, print_json, print_table, printable, say

if TYPE_CHECKING:
    from estdata import llm
    from estdata.eval.board import Board
    from estdata.eval.engines import Engine
    from estdata.eval.remarks import Remarks
    from estdata.eval.results import StoredRun

app = new_app("Score models on a release, and report the results.", name="eval")

Metrics = Annotated[
    list[str] | None, typer.Option("--metric", metavar="NAME", help="Also meteor or bertscore, for summaries.")
]
MODEL_HELP = "hf:NAME or hf:FOLDER, claude-NAME, ollama:NAME, vllm:NAME, openrouter:NAME, openai:NAME or NAME@URL."
RELEASE_HELP = "A version, a release's folder, OWNER/NAME@VERSION on the Hub, or taltech for the published sets."
MAX_TOKENS = 4096

ModelName = Annotated[str, typer.Option("--model", "--llm", metavar="MODEL", help=MODEL_HELP)]
Judge = Annotated[str, typer.Option("--model", "--llm", metavar="MODEL", help="The judge: a model behind an API.")]
Name = Annotated[str | None, typer.Option(help="The model's name in reports.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, metavar="N", help="The longest reply, reasoning included.")]
ModelArgs = Annotated[str, typer.Option(help="hf: lm-eval's arguments, such as batch_size=8,dtype=bfloat16.")]
Effort = Annotated[str | None, typer.Option(help="API: reasoning effort, such as low or high.")]
Concurrency = Annotated[int | None, typer.Option(help="API: requests at once. Default: 4.")]
Batch = Annotated[bool | None, typer.Option("--batch/--no-batch", help="API: use Message Batches.")]
Price = Annotated[str | None, typer.Option(metavar="IN,OUT", help="API: of a million tokens.")]
MaxCost = Annotated[float | None, typer.Option(help="API: the most to spend; needs a price.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="API: estimate the cost and send nothing.")]
Runs = Annotated[
    list[Path] | None, typer.Argument(metavar="[RUN]...", help="Folders of runs. Default: the workspace's results.")
]


def refuse_stray_options(model: str, api: Mapping[str, Any], local: Mapping[str, Any]) -> None:
    is_local = model.startswith("hf:")
    if stray := [option for option, value in (api if is_local else local).items() if value]:
        raise typer.BadParameter(f"--{stray[0].replace('_', '-')} is for {'API' if is_local else 'hf:'} models")


def api_model(ctx: typer.Context, model: str, options: Mapping[str, Any]) -> "llm.Model":
    from estdata import llm

    workspace = open_workspace(ctx)
    return llm.Model(model, llm.Settings.merged(workspace.settings.get("llm"), **options), workspace.cache, say)


def ask_judge(
    judge: "llm.Model", requests: Sequence["llm.Request"], dry_run: bool, remarks: "Remarks"
) -> list["llm.Reply"]:
    (print if dry_run else say)(f"Estimate: {judge.estimate(requests)}")
    if dry_run:
        raise typer.Exit
    replies = judge.ask_all(requests, show_progress)
    if judge.spent is not None:
        say(f"Spent {judge.spent:.4f}")
    if lost := Counter(reply.status for reply in replies if reply.status != "ok"):
        causes = ", ".join(f"{n} {status}" for status, n in lost.most_common())
        remarks.note(f"{lost.total()} of {len(replies)} verdicts are missing: {causes}")
    return replies


def exit_if_failed(details: Iterable[str]) -> None:
    if failures := Counter(details):
        say(f"error: {failures.total()} requests failed ({failures.most_common(1)[0][0]}); run again to ask only those")
        raise typer.Exit(1)


@app.command()
def run(
    ctx: typer.Context,
    release: Annotated[str, typer.Argument(metavar="RELEASE", help=RELEASE_HELP)],
    model: ModelName,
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
    without_question: Annotated[
        bool, typer.Option("--without-question", help="Show only the options, for `analyze items`.")
    ] = False,
    max_tokens: MaxTokens = None,
    metrics: Metrics = None,
    name: Name = None,
    billions: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="Its parameters, for the size class.")
    ] = None,
    mode: Annotated[
        Literal["base", "chat"] | None, typer.Option(help="hf: default is chat if it has a chat template.")
    ] = None,
    backend: Annotated[Literal["hf", "vllm"], typer.Option(help="hf: run it with transformers or vLLM.")] = "hf",
    revision: Annotated[str | None, typer.Option(help="hf: a branch, tag or checkpoint.")] = None,
    checkpoints: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="hf: run each branch or subfolder like 'step*000'; repeatable."),
    ] = None,
    step: Annotated[int | None, typer.Option(min=0, metavar="N", help="Count this one model as a checkpoint.")] = None,
    model_args: ModelArgs = "",
    effort: Effort = None,
    concurrency: Concurrency = None,
    batch: Batch = None,
    price: Price = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
) -> None:
    """Ask a model a release's items, and store its scored replies. Stopped runs resume when repeated."""
    from estdata.eval import run as running
    from estdata.eval.benchmark import open_benchmark
    from estdata.eval.checkpoints import sweep
    from estdata.eval.engines import ApiEngine
    from estdata.eval.local import LocalEngine
    from estdata.eval.similarity import check_available

    api = {"effort": effort, "concurrency": concurrency, "batch": batch, "price": price, "max_cost": max_cost}
    local = {"backend": backend != "hf", "revision": revision, "model_args": model_args, "mode": mode == "base"}
    refuse_stray_options(model, api | {"dry_run": dry_run}, local | {"checkpoints": checkpoints})
    if checkpoints and (revision or step is not None):
        raise typer.BadParameter("--checkpoints sets the revision and the step; leave those out")
    check_available(metrics or ())
    workspace = open_workspace(ctx)
    benchmark = open_benchmark(release, workspace.releases, tasks or (), say)
    benchmark.only(tasks or ())
    older = open_benchmark(since, workspace.releases) if since else None
    variants = (1, 2, 3, 4, 5) if all_prompts else prompts or (1,)
    plan = running.Plan(tasks or (), forms or (), variants, shots or (), rotate, max_tokens, limit, without_question)
    failures: list[str] = []

    def examine(engine: "Engine", name: str | None, step: int | None) -> None:
        exam = running.prepare(benchmark, plan, engine, older)
        count = len(exam.prompts)
        say(f"{engine.name}, as a {engine.mode} model: {count:,} prompt{'s' * (count != 1)} from {exam.scope}")
        if short := {line["config"]: line["examples"] for line in exam.lines if line["examples"] < line["shots"]}:
            say("Too small to spare that many examples: " + ", ".join(f"{part} has {n}" for part, n in short.items()))
        if isinstance(engine, ApiEngine):
            (print if dry_run else say)(f"Estimate: {engine.estimate(exam.prompts)}")
        if not dry_run:
            stored = running.sit(exam, engine, workspace.folder / "results", name, billions, metrics or (), step)
            if isinstance(engine, ApiEngine) and engine.model.spent is not None:
                say(f"Spent {engine.model.spent:.4f}")
            _sum_up(stored)
            failures.extend(line["detail"] for line in stored.replies() if line["status"] == "failed")

    def load(pretrained: str, revision: str | None) -> LocalEngine:
        return LocalEngine(pretrained, workspace.cache.folder, mode, backend, revision, model_args)

    if not model.startswith("hf:"):
        examine(ApiEngine(api_model(ctx, model, api), show_progress), name, step)
    elif checkpoints:
        failed = sweep(
            model.removeprefix("hf:"), checkpoints, load, lambda e, own, at: examine(e, name or own, at), say
        )
        if failed:
            raise typer.Exit(1)
    else:
        engine = load(model.removeprefix("hf:"), revision)
        examine(engine, name or (None if step is None else engine.name.removesuffix(f"@{revision}")), step)
    exit_if_failed(failures)


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"{done:,} of {total:,}", end="\r" if done < total else "\n", file=sys.stderr, flush=True)


def _sum_up(stored: "StoredRun") -> None:
    from estdata.eval.board import gather

    _print_board(gather([stored]))
    use = (
        "`estdata eval report` compares models"
        if stored.run.step is None
        else "`estdata analyze screen` reads the curves"
    )
    say(f"Stored in {stored.folder}; {'`estdata analyze items` uses it' if stored.run.scope.without_question else use}")
    if any(line["status"] == "truncated" for line in stored.replies()):
        say("Cut-off replies score 0; --max-tokens allows longer ones")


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
def judge(
    ctx: typer.Context,
    model: Judge,
    folders: Runs = None,
    release: Release = None,
    tasks: Annotated[list[str] | None, typer.Option("--task", metavar="NAME", help="A set; repeatable.")] = None,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="Gradings of each text.")] = 3,
    temperature: Annotated[float, typer.Option(min=0, help="Above 0, so that the repeats can differ.")] = 1.0,
    bertscore: Annotated[bool | None, typer.Option(help="Default: if the eval extra is installed.")] = None,
    max_tokens: MaxTokens = None,
    effort: Effort = None,
    concurrency: Concurrency = None,
    batch: Batch = None,
    price: Price = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Have a model grade the stored headlines, descriptions and summaries for grammar and adequacy."""
    from estdata.errors import EstdataError
    from estdata.eval import rubric
    from estdata.eval.board import gather
    from estdata.eval.engines import ApiEngine
    from estdata.eval.results import comparable_runs, file_name, find_runs, last_checkpoints
    from estdata.eval.similarity import can_embed, check_available

    metrics = ["meteor", "bertscore"] if bertscore or (bertscore is None and can_embed()) else ["meteor"]
    check_available(metrics)
    board = gather(last_checkpoints(comparable_runs(find_runs(folders or [ctx.obj / "results"]), release)))
    texts = rubric.texts_of(board, tasks or ())
    api = {"effort": effort, "concurrency": concurrency, "batch": batch, "price": price, "max_cost": max_cost}
    asked = api_model(ctx, model, api | {"temperature": temperature})
    name = ApiEngine(asked).name
    with remarking() as remarks:
        replies = ask_judge(asked, rubric.requests_for(texts, repeats, max_tokens or MAX_TOKENS), dry_run, remarks)
        if replies and all(reply.status != "ok" for reply in replies):
            raise EstdataError(f"{name} gave no readable verdict: {replies[0].problem}; try another judge")
        rubric.record(texts, replies, repeats, metrics)
        graded = rubric.sum_up(texts)
        section, kept = rubric.rubric_section(name, repeats, graded), f"rubric-{file_name(name)}"
        if as_json:
            print_json(list(map(asdict, graded)))
        else:
            show(*section.tables)
        rubric.write_grades(ctx.obj / "analyses" / kept, texts, graded)
        keep_for_report(ctx, kept, section, f"the runs on {board.scope}", remarks, board.scope)
        exit_if_failed(reply.detail for reply in replies if reply.status == "failed")


@app.command()
def report(
    ctx: typer.Context,
    folders: Runs = None,
    release: Release = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: report, in the workspace.")] = None,
) -> None:
    """Print the leaderboard, and write it with the arena and the analyses as one HTML page, Markdown and CSV."""
    from estdata.eval.analyze.own import holds_runs
    from estdata.eval.board import gather
    from estdata.eval.report import write_report
    from estdata.eval.report.saved import saved_sections
    from estdata.eval.results import comparable_runs, find_runs, last_checkpoints

    results, analyses, board = ctx.obj / "results", ctx.obj / "analyses", None
    with remarking() as remarks:
        if folders or release or holds_runs(results) or not analyses.is_dir():
            found = last_checkpoints(find_runs(folders or [results]))
            board = gather(comparable_runs(found, release))
            scopes = Counter(stored.run.scope for stored in found if not stored.run.scope.without_question)
            for scope, count in ((scope, count) for scope, count in scopes.items() if scope != board.scope):
                say(
                    f"Left out {count} run{'s' * (count != 1)} on other items ({scope}); name their folders to see them"
                )
            _print_board(board)
        written = write_report(
            board, out or ctx.obj / "report", saved_sections(analyses, board.scope if board else None, remarks)
        )
        say(f"Wrote {written[0]}, and beside it {', '.join(path.name for path in written[1:])}")
