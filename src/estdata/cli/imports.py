"""The command that imports existing datasets."""

from typing import Annotated, Literal

import typer

from estdata.cli import common

app = common.new_app()

Kind = Literal[
    "choice", "multichoice", "declension", "words", "grammar", "summary", "speakers", "classification", "span"
]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", "--map", metavar="FIELD=HEADING", help="Read a field from this column; repeatable."),
]


def column_mapping(pairs: list[str] | None) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs or ()]
    if not all(all(part) for part in parts):
        raise typer.BadParameter("write it as FIELD=HEADING, such as text=article", param_hint="--column")
    return {field.strip(): heading for field, _, heading in parts}


@app.command("import")
def import_items(
    ctx: typer.Context,
    kind: Annotated[Kind, typer.Argument(help="The kind of item that the files hold.")],
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="JSONL, JSON, CSV, XLSX, Parquet, M2, a folder or hf:OWNER/NAME."),
    ],
    set_name: common.SetName,
    columns: Columns = None,
    answer_format: Annotated[
        Literal["index", "number", "letter", "text"] | None,
        typer.Option(help="How answers name an option: index counts from 0, number from 1. Default: by the column."),
    ] = None,
    category: Annotated[
        str | None, typer.Option(help="For rows with none. summary: also picks summary, headline or description.")
    ] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="NAME", help="classification: each class, in order.")
    ] = None,
    errors_only: Annotated[bool, typer.Option("--errors-only", help="grammar: leave out correct sentences.")] = False,
    keep_tokens: Annotated[bool, typer.Option("--keep-tokens", help="M2: keep spaces around punctuation.")] = False,
    config: Annotated[str | None, typer.Option(help="A Hub dataset's config.")] = None,
    split: Annotated[str | None, typer.Option(help="A Hub dataset's split. Default: all.")] = None,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="The material's language, as two letters.")] = None,
    subject: common.Subject = None,
    year: common.Year = None,
    level: common.Level = None,
    licence: common.Licence = None,
    attribution: common.Attribution = None,
) -> None:
    """Import an existing dataset from tables, M2 files or the Hugging Face Hub."""
    from estdata.corpora.settings import ImportSettings
    from estdata.ingest.imports import add_imports
    from estdata.items import SourceInfo
    from estdata.languages import language

    settings = ImportSettings(
        columns=column_mapping(columns),
        answer_format=answer_format,
        category=category,
        labels=labels or [],
        errors_only=errors_only,
        keep_tokens=keep_tokens,
        config=config,
        split=split,
    )
    code = lang and language(lang).code
    info = SourceInfo(subject=subject, year=year, level=level, licence=licence, attribution=attribution, lang=code)
    common.report(add_imports(common.open_workspace(ctx), kind, files, set_name=set_name, settings=settings, info=info))
