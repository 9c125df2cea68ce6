"""Commands that have people or a model compare replies to open questions."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from estdata.cli import evaluate as asking
from estdata.cli.analyze import keep_for_report, remarking, show
from estdata.cli.common import AsJson, new_app, open_workspace, print_json, say

if TYPE_CHECKING:
    from estdata.eval.arena.folder import Arena
    from estdata.labelstudio.connection import Connection

app = new_app("Have people or a model compare replies to open questions, and rank the models.", name="arena")

Pairs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many in all. Default: 30 more for each new model.")
]
Seed = Annotated[int | None, typer.Option(help="Makes the draw repeatable.")]


def _arena(ctx: typer.Context) -> "Arena":
    from estdata.eval.arena.folder import Arena

    return Arena(ctx.obj / "arena")


def _server(ctx: typer.Context) -> "Connection":
    from estdata.labelstudio.connection import connect
    from estdata.review.projects import server_folder

    return ctx.with_resource(connect(server_folder(open_workspace(ctx))))


@app.command()
def answer(
    ctx: typer.Context,
    model: asking.ModelName,
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table with the column question, or a .txt. Default: 60 Estonian ones."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first questions.")] = None,
    name: asking.Name = None,
    max_tokens: asking.MaxTokens = None,
    model_args: asking.ModelArgs = "",
    effort: asking.Effort = None,
    concurrency: asking.Concurrency = None,
    batch: asking.Batch = None,
    price: asking.Price = None,
    max_cost: asking.MaxCost = None,
    dry_run: asking.DryRun = False,
) -> None:
    """Collect a chat model's replies to the questions. Run it once for each model."""
    from estdata.eval.arena.answers import collect, prompts_for, read_questions
    from estdata.eval.cells import text_of
    from estdata.eval.engines import ApiEngine, Engine
    from estdata.eval.local import LocalEngine

    api = {"effort": effort, "concurrency": concurrency, "batch": batch, "price": price, "max_cost": max_cost}
    asking.refuse_stray_options(model, api | {"dry_run": dry_run}, {"model_args": model_args})
    with remarking() as remarks:
        asked, longest = dict(list(read_questions(questions, remarks).items())[:limit]), max_tokens or asking.MAX_TOKENS
        engine: Engine
        if model.startswith("hf:"):
            engine = LocalEngine(model.removeprefix("hf:"), open_workspace(ctx).cache.folder, arguments=model_args)
            if engine.mode != "chat":
                raise typer.BadParameter(f"{engine.name} has no chat template, and the arena is for chat models")
        else:
            engine = ApiEngine(asking.api_model(ctx, model, api), asking.show_progress)
            (print if dry_run else say)(f"Estimate: {engine.estimate(prompts_for(asked, longest))}")
        if dry_run:
            return
        name = text_of(name) or engine.name
        answers = collect(engine, name, asked, longest)
        _arena(ctx).add_answers(name, answers)
        statuses = Counter(answer.status for answer in answers)
        say(f"{name}: " + ", ".join(f"{n} {status}" for status, n in statuses.most_common()))
        if statuses["truncated"]:
            say("Cut-off replies are compared as they stand; --max-tokens allows longer ones")
        asking.exit_if_failed(answer.detail for answer in answers if answer.status == "failed")


@app.command()
def push(
    ctx: typer.Context,
    pairs: Pairs = None,
    annotators: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="People for each pair. Default: 1.")
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="Of the screen: et (the default) or en.")] = None,
    seed: Seed = None,
) -> None:
    """Send anonymous pairs of replies to Label Studio. Safe to repeat."""
    from estdata.eval.arena import people
    from estdata.eval.arena.pairs import drawn_pairs

    screen, server = people.screen_in(lang) if lang else None, _server(ctx)
    with remarking() as remarks:
        drawn = drawn_pairs(_arena(ctx), remarks, pairs, seed)
        url, sent = people.push(_arena(ctx), server, drawn, screen, annotators)
        say(f"Sent {sent} pairs; {len(drawn) - sent} were there already. `estdata arena pull` fetches the votes")
        print(url)


@app.command()
def pull(ctx: typer.Context) -> None:
    """Fetch people's votes from Label Studio into a table, and print its path."""
    from estdata.eval.arena import people

    arena = _arena(ctx)
    with remarking() as remarks:
        if not (votes := people.pull(arena, _server(ctx), remarks)):
            say("Nobody has voted yet")
            return
        voters, voted = len({vote.voter for vote in votes}), len({vote.pair for vote in votes})
        say(
            f"Votes: {len(votes)}; voters: {voters}; pairs: {voted} of {len(arena.pairs())}. Next: `estdata arena rank`"
        )
        print(arena.votes)


@app.command()
def judge(
    ctx: typer.Context,
    model: asking.Judge,
    pairs: Pairs = None,
    seed: Seed = None,
    max_tokens: asking.MaxTokens = None,
    effort: asking.Effort = None,
    concurrency: asking.Concurrency = None,
    batch: asking.Batch = None,
    price: asking.Price = None,
    max_cost: asking.MaxCost = None,
    dry_run: asking.DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Have a model vote on the same pairs in both orders, and measure its biases and its agreement with people."""
    from estdata.errors import EstdataError
    from estdata.eval.arena import judge as judging
    from estdata.eval.arena import rank as ranking
    from estdata.eval.arena.pairs import drawn_pairs
    from estdata.eval.arena.people import people_votes
    from estdata.eval.arena.sections import judge_section
    from estdata.eval.arena.votes import write_votes
    from estdata.eval.engines import ApiEngine

    api = {"effort": effort, "concurrency": concurrency, "batch": batch, "price": price, "max_cost": max_cost}
    arena, asked = _arena(ctx), asking.api_model(ctx, model, api)
    name = ApiEngine(asked).name
    with remarking() as remarks:
        drawn, people = drawn_pairs(arena, remarks, pairs, seed, store=not dry_run), people_votes(arena)
        replies = asking.ask_judge(
            asked, judging.requests_for(drawn, max_tokens or asking.MAX_TOKENS), dry_run, remarks
        )
        votes, trust = judging.read_verdicts(name, drawn, replies, people)
        if not votes:
            raise EstdataError(f"{name} gave no pair two readable verdicts; try a stronger judge or --max-tokens")
        if trust.voted < trust.pairs:
            remarks.note(f"{trust.pairs - trust.voted} of {trust.pairs} pairs have no vote")
        if not trust.agreement.n:
            remarks.note("No person has voted on these pairs; repeat this after `estdata arena pull`, at no cost")
        if any(asked.name in (vote.left, vote.right) or name in (vote.left, vote.right) for vote in votes):
            remarks.note("The judge is itself a contestant, and may favour its own replies")
        write_votes(path := arena.judge_votes(name), votes)
        ratings = ranking.rank(votes, remarks)
        section = judge_section(name, ratings, trust)
        if as_json:
            print_json({"judge": name, **asdict(trust), "ranking": list(map(asdict, ratings))})
        else:
            show(*section.tables)
        say(f"The votes are in {path}")
        keep_for_report(ctx, f"arena-{path.stem}", section, f"{len(votes)} pairs", remarks)
        asking.exit_if_failed(reply.detail for reply in replies if reply.status == "failed")


@app.command()
def rank(
    ctx: typer.Context,
    table: Annotated[
        Path | None,
        typer.Argument(metavar="[VOTES.csv]", help="Has left, right and winner. Default: the votes last pulled."),
    ] = None,
    resamples: Annotated[int, typer.Option(min=100, metavar="N", help="Of the bootstrap.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Of the bootstrap.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Rank models by win rate, Elo and Bradley-Terry, with bootstrap intervals."""
    from estdata.errors import EstdataError
    from estdata.eval.arena import rank as ranking
    from estdata.eval.arena.sections import ranking_section
    from estdata.eval.arena.votes import read_votes
    from estdata.eval.results import file_name

    pulled = _arena(ctx).votes
    if not table and not pulled.exists():
        raise EstdataError("there are no people's votes yet; run `estdata arena pull`, or name a table of votes")
    path = table or pulled
    is_pulled = path.resolve() == pulled.resolve()
    with remarking() as remarks:
        votes = read_votes(path, remarks)
        ratings = ranking.rank(votes, remarks, resamples, seed)
        section = ranking_section("people" if is_pulled else path.stem, ratings)
        if as_json:
            print_json(list(map(asdict, ratings)))
        else:
            show(*section.tables)
        name = "arena" if is_pulled else f"arena-table-{file_name(path.stem)}"
        keep_for_report(ctx, name, section, f"{len(votes):,} votes in {path.name}", remarks)
