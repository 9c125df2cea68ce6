"""Options and printing that several commands share."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from estdata.ingest.store import Outcome
    from estdata.workspace import Workspace

SetName = Annotated[str, typer.Option("--set", metavar="NAME", help="The set that the items go to.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Lang = Annotated[str, typer.Option(metavar="CODE", help="The material's language, as two letters.")]
Subject = Annotated[str | None, typer.Option(help="The source's subject.")]
Year = Annotated[int | None, typer.Option(help="The source's year.")]
Level = Annotated[str | None, typer.Option(help="The source's school or language level.")]
Licence = Annotated[str | None, typer.Option("--licence", "--license", help="The source's licence, such as CC-BY-4.0.")]
Attribution = Annotated[str | None, typer.Option(help="Whom the dataset card credits for the source.")]


def new_app(help: str | None = None, name: str | None = None) -> typer.Typer:
    """A group of commands; without a name, they join the group that it is added to."""
    # Plain help, because importing rich would double the start-up time.
    settings: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False, "add_completion": False}
    return typer.Typer(name=name, help=help, no_args_is_help=True, **settings)


def open_workspace(ctx: typer.Context) -> "Workspace":
    from estdata.workspace import Workspace

    return ctx.with_resource(Workspace(ctx.obj))


def printable(text: object) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() or char in "\n\xa0" else " " for char in str(text))


def say(message: object) -> None:
    """A message for the user; standard output is for results alone."""
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(headings), *([printable("" if cell is None else cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def report(outcomes: Iterable["Outcome"]) -> None:
    """Say what became of each source as it finishes, and exit with 1 at the end if any failed."""
    failed = False
    for outcome in outcomes:
        for error in outcome.errors:
            failed = True
            say(f"error: {error}")
        if outcome.skipped:
            say(f"{outcome.name}: {outcome.skipped}")
        if changes := outcome.changes:
            total = changes.added + changes.changed + changes.unchanged
            counts = {"new": changes.added, "changed": changes.changed, "retired": changes.retired}
            details = ", ".join(f"{n} {what}" for what, n in (counts | {"flagged": outcome.flagged}).items() if n)
            say(f"{outcome.name}: {total} item{'s' * (total != 1)}" + (f" ({details})" if details else ""))
            _report_notices(outcome)
    if failed:
        raise typer.Exit(1)


def _report_notices(outcome: "Outcome", most: int = 3) -> None:
    seen: Counter[str] = Counter()
    for notice in outcome.notices:
        seen[notice.code] += 1
        if seen[notice.code] <= most:
            say(f"  {notice.message}")
    for code, count in seen.items():
        if count > most:
            say(f"  and {count - most} more of the kind {code}; `estdata sources notices` lists them")
