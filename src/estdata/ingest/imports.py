"""Import existing datasets into a set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from estdata.corpora.columns import fields_of
from estdata.corpora.hub import fetch_dataset, is_hub_name
from estdata.corpora.read import read_corpus
from estdata.corpora.settings import ImportSettings
from estdata.errors import EstdataError
from estdata.ingest.rowwise import add_each, add_source, expand, recipe_of
from estdata.ingest.store import Outcome
from estdata.items import SourceInfo
from estdata.tables import TABLE_SUFFIXES
from estdata.workspace import SourceFile, Workspace

READER_VERSION = 1


def add_imports(
    workspace: Workspace,
    kind: str,
    sources: Iterable[str | Path],
    *,
    set_name: str,
    settings: ImportSettings | None = None,
    info: SourceInfo | None = None,
) -> Iterator[Outcome]:
    """A source is a file, a folder, or the text `hf:OWNER/NAME`."""
    chosen = settings or ImportSettings()
    fields_of(kind, chosen.columns)
    recipe = recipe_of(READER_VERSION, kind, chosen.model_dump(exclude_defaults=True, exclude={"split"}))

    def add(path: Path, hub_name: str | None = None) -> Outcome:
        file = SourceFile.at(path, "import", recipe, hub_name)
        file = replace(file, location=hub_name or file.location)
        return add_source(workspace, set_name, kind, file, partial(read_corpus, path, kind, chosen), info)

    def jobs() -> Iterator[tuple[str, Callable[[], Outcome]]]:
        for source in sources:
            if not is_hub_name(source):
                yield from ((path.name, partial(add, path)) for path in expand([source], (*TABLE_SUFFIXES, ".m2")))
                continue
            try:
                splits = fetch_dataset(str(source), chosen.config, chosen.split, workspace.cache.folder / "hub")
            except EstdataError as error:
                yield str(source), partial(Outcome, str(source), errors=[error])
            else:
                yield from ((name, partial(add, path, name)) for name, path in splits.items())

    return add_each(workspace, set_name, jobs())
