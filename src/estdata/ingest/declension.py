"""Declension items into a workspace."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from estdata.declension.read import DeclensionSettings, read_phrases
from estdata.declension.sources import SHIPPED_PHRASES
from estdata.ingest.rowwise import add_each, recipe_of
from estdata.ingest.samples import add_sample, seeded
from estdata.ingest.store import Outcome
from estdata.items import SourceInfo
from estdata.workspace import SourceFile, Workspace

READER_VERSION = 1


def add_declension(
    workspace: Workspace,
    phrases: str | Path | None = None,
    *,
    set_name: str = "declension",
    settings: DeclensionSettings | None = None,
    info: SourceInfo | None = None,
) -> Iterator[Outcome]:
    """`phrases` is a list, a table or a corpus; without it, the shipped list."""
    path, chosen = Path(phrases or SHIPPED_PHRASES), settings or DeclensionSettings()
    size = chosen.sample_size(path)

    def add() -> Outcome:
        recipe = recipe_of(READER_VERSION, size, chosen.wanted_forms(), chosen.is_corpus(path))
        file = SourceFile.at(path, "vabamorf", recipe)
        if not phrases:
            file = replace(file, name="shipped phrases", location="shipped phrases")
        read = partial(read_phrases, path, chosen)
        return add_sample(workspace, set_name, "declension", seeded(file, chosen.seed if size else 0), read, info)

    return add_each(workspace, set_name, [(path.name, add)])
