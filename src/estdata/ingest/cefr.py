"""Language tests into a workspace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from estdata.cefr.files import TEXT_SUFFIXES
from estdata.cefr.read import CefrSettings, read_cefr
from estdata.errors import EstdataError, UsageError
from estdata.files import DOCUMENT_SUFFIXES, file_hash
from estdata.ingest.rowwise import add_each, add_source, expand, recipe_of
from estdata.ingest.store import Outcome
from estdata.items import SourceInfo
from estdata.languages import language
from estdata.llm import Model
from estdata.tables import TABLE_SUFFIXES
from estdata.words.wordnet import WordNet, downloaded_wordnet
from estdata.workspace import SourceFile, Workspace

READER_VERSION = 1


def add_cefr(
    workspace: Workspace,
    paths: Iterable[str | Path],
    *,
    set_name: str = "cefr",
    settings: CefrSettings | None = None,
    model: Model | None = None,
    info: SourceInfo | None = None,
) -> Iterator[Outcome]:
    """`model` proposes distractors and fine-grained categories."""
    chosen = settings or CefrSettings()
    files = list(expand(paths, (*TABLE_SUFFIXES, *TEXT_SUFFIXES, *DOCUMENT_SUFFIXES)))
    if chosen.key and (len(files) != 1 or files[0].suffix.lower() in TABLE_SUFFIXES):
        raise UsageError("--key goes with one test that is not a table; give the others in a command of their own")
    wordnet = None
    if language(chosen.lang).code == "et":
        wordnet = WordNet(chosen.wordnet) if chosen.wordnet else downloaded_wordnet()

    def add(path: Path) -> Outcome:
        others = [chosen.key and file_hash(chosen.key), wordnet and wordnet.sha256, model and model.name]
        recipe = recipe_of(READER_VERSION, chosen.model_dump(exclude={"key", "wordnet"}), others)
        file = SourceFile.at(path, "cefr", recipe, keep=path.suffix.lower() in DOCUMENT_SUFFIXES)
        known = workspace.sources.known(set_name, file)
        if known and any(notice.code == "llm-failed" for notice in workspace.sources.notices(known.id)):
            # What the model failed at is asked again, so the source is not up to date.
            file = replace(file, recipe=recipe_of(recipe, known.recipe))
        read = partial(read_cefr, path, chosen, model=model, wordnet=wordnet, cache=workspace.cache)
        outcome = add_source(workspace, set_name, "choice", file, read, info)
        if failed := sum(notice.code == "llm-failed" for notice in outcome.notices):
            outcome.errors.append(EstdataError(f"{file.name}: {failed} requests to the model failed; run it again"))
        return outcome

    return add_each(workspace, set_name, [(path.name, partial(add, path)) for path in files])
