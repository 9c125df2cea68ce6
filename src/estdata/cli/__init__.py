"""The `estdata` command. Modules here parse, call the library and print; heavy imports happen inside a command."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from estdata.cli import analyze, arena, documents, evaluate, imports, items, language_sets, release, review, sources
from estdata.cli.common import new_app, say
from estdata.errors import EstdataError

app = new_app("Build native LLM benchmarks: from exam papers, quiz cards and dictionaries to a verdict on models.")
for module in (documents, language_sets, imports, items, sources, review, release, evaluate, arena, analyze):
    app.add_typer(module.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"estdata {version('estdata')}")
        raise typer.Exit


@app.callback()
def options(
    ctx: typer.Context,
    workspace: Annotated[
        Path, typer.Option("--workspace", "-w", envvar="ESTDATA_WORKSPACE", metavar="DIR", help="Made on first use.")
    ] = Path("estdata-workspace"),
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    ctx.obj = workspace


def main() -> None:
    # Exports are UTF-8 whatever the console's code page is.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="estdata")
    except (EstdataError, OSError) as error:
        if os.environ.get("ESTDATA_DEBUG"):
            raise
        say(f"error: {error}")
        sys.exit(getattr(error, "exit_code", 1))
