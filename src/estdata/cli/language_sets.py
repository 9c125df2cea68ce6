"""Commands that build the language sets, and the one that runs recipes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from estdata.cli import common
from estdata.cli.common import new_app, open_workspace, report, say
from estdata.errors import UsageError

app = new_app()

Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same items.")]
WordNetFolder = Annotated[
    Path | None, typer.Option("--wordnet", metavar="DIR", help="WordNet, for synonyms. Default: a downloaded copy.")
]


@contextmanager
def _checked_options() -> Iterator[None]:
    from pydantic import ValidationError

    from estdata.items import explain

    try:
        yield
    except ValidationError as error:
        raise UsageError(explain(error)) from error


@app.command()
def declension(
    ctx: typer.Context,
    phrases: Annotated[
        Path | None,
        typer.Argument(metavar="[PHRASES.txt]", help="A phrase a line, a table, or CoNLL-U. Default: a shipped list."),
    ] = None,
    all_forms: Annotated[
        bool, typer.Option("--all-forms", help="All 28 forms, not the 7 that change the stem.")
    ] = False,
    forms: Annotated[
        list[str] | None, typer.Option("--form", metavar="FORM", help="Such as 'mitmuse kaasaütlev'; repeatable.")
    ] = None,
    corpus: Annotated[bool, typer.Option("--corpus", help="The file is running text to find phrases in.")] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Phrases to draw. Default: all of your list, otherwise 200.")
    ] = None,
    seed: Seed = 0,
    set_name: common.SetName = "declension",
    licence: common.Licence = None,
    attribution: common.Attribution = None,
) -> None:
    """Decline Estonian adjective-noun phrases, with every correct form as gold."""
    from estdata.declension.read import DeclensionSettings
    from estdata.ingest.declension import add_declension
    from estdata.items import SourceInfo

    if corpus and not phrases:
        raise UsageError("--corpus needs a file; name the text to find phrases in")
    with _checked_options():
        settings = DeclensionSettings(corpus=corpus, sample=sample, seed=seed, all_forms=all_forms, forms=forms or [])
    info = SourceInfo(licence=licence, attribution=attribution)
    report(add_declension(open_workspace(ctx), phrases, set_name=set_name, settings=settings, info=info))


@app.command()
def words(
    ctx: typer.Context,
    source: Annotated[
        str,
        typer.Option(metavar="wordnet|ekilex|PATH", help="PATH is a WordNet folder, saved Ekilex replies or a table."),
    ] = "wordnet",
    sample: Annotated[int, typer.Option(min=1, metavar="N", help="Words to draw.")] = 1000,
    seed: Seed = 0,
    stratify: Annotated[
        Literal["pos", "frequency"] | None, typer.Option(help="Equal shares of parts of speech, or of frequency bands.")
    ] = None,
    frequencies: Annotated[Path | None, typer.Option(metavar="FILE", help="Lemmas with their counts.")] = None,
    avoid: Annotated[
        list[str] | None, typer.Option(metavar="RELEASE", help="A release not to overlap, besides the workspace's own.")
    ] = None,
    wordnet: WordNetFolder = None,
    dataset: Annotated[str, typer.Option(metavar="CODE", help="Ekilex: the dictionary.")] = "eki",
    pause: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Ekilex: the time between requests.")] = 0.3,
    set_name: common.SetName = "words",
    licence: common.Licence = None,
    attribution: common.Attribution = None,
) -> None:
    """Sample a dictionary as questions from a definition to its word. Ekilex needs EKILEX_API_KEY."""
    from estdata.ingest.words import add_words
    from estdata.items import SourceInfo
    from estdata.recipes.released import released_words
    from estdata.words.settings import WordsSettings

    if stratify == "frequency" and not frequencies:
        raise UsageError("--stratify frequency needs a list of lemmas and counts; name one with --frequencies")
    drawing = {"sample": sample, "seed": seed, "stratify": stratify, "frequencies": frequencies}
    with _checked_options():
        settings = WordsSettings.model_validate(drawing | {"wordnet": wordnet, "dataset": dataset, "pause": pause})
    workspace, info = open_workspace(ctx), SourceInfo(licence=licence, attribution=attribution)
    released = released_words(workspace, avoid or ())
    report(add_words(workspace, source, set_name=set_name, settings=settings, released=released, info=info))


@app.command()
def cefr(
    ctx: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PDF, DOCX, text, a table, or a folder.")],
    level: Annotated[str | None, typer.Option(metavar="A1..C2", help="For questions that the file gives none.")] = None,
    category: Annotated[
        Literal["vocabulary", "grammar", "reading", "conversation"] | None,
        typer.Option(help="For questions that the file gives none. Default: a guess, marked as one."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The answers, if the test does not end in them.")
    ] = None,
    llm: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Proposes distractors and fine-grained categories.")
    ] = None,
    lang: common.Lang = "et",
    seed: Seed = 0,
    answer_format: Annotated[
        Literal["index", "number", "letter", "text"] | None,
        typer.Option(help="How a table's answers name an option. Default: by the column."),
    ] = None,
    wordnet: WordNetFolder = None,
    set_name: common.SetName = "cefr",
    year: common.Year = None,
    licence: common.Licence = None,
    attribution: common.Attribution = None,
) -> None:
    """Read language tests, and make their open gaps multiple choice."""
    from estdata.cefr.read import CefrSettings
    from estdata.ingest.cefr import add_cefr
    from estdata.items import SourceInfo
    from estdata.llm import Model, Settings

    labels = {"level": level and level.upper(), "category": category, "lang": lang, "answer_format": answer_format}
    with _checked_options():
        settings = CefrSettings.model_validate(labels | {"key": key, "seed": seed, "wordnet": wordnet})
    workspace, info = open_workspace(ctx), SourceInfo(year=year, licence=licence, attribution=attribution)
    model = Model(llm, Settings.merged(workspace.settings.get("llm")), workspace.cache, say) if llm else None
    report(add_cefr(workspace, files, set_name=set_name, settings=settings, model=model, info=info))


@app.command()
def run(
    ctx: typer.Context,
    recipe: Annotated[str, typer.Argument(metavar="RECIPE.toml", help="A file, or a shipped recipe such as sample.")],
    version: Annotated[
        str | None, typer.Option("--release", metavar="VERSION", help="Release under this version, not the recipe's.")
    ] = None,
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Let drafts into the release.")] = False,
    no_release: Annotated[bool, typer.Option("--no-release", help="Stop before the release.")] = False,
) -> None:
    """Run a recipe from its sources to its release, skipping what is up to date."""
    from estdata.recipes.recipe import find_recipe, load_recipe
    from estdata.recipes.run import run_release, run_steps

    loaded, workspace = load_recipe(find_recipe(recipe)), open_workspace(ctx)
    try:
        report(run_steps(workspace, loaded, say))
    except typer.Exit:
        if not no_release and (version or loaded.release):
            say("No release was made, since a step failed.")
        raise
    if not no_release and (made := run_release(workspace, loaded, version, unreviewed, say)):
        for name, counts in made.left_out.items():
            say(f"{name}: left out " + ", ".join(f"{n} {why}" for why, n in counts.items()))
        say(f"[release] {made.release.version}: {'written' if made.is_new else 'up to date'}")
        print(made.release.folder)
