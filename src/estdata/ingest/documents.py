"""The last steps that papers and cards share: the second reader, then the store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from estdata.errors import EstdataError
from estdata.ingest.store import Outcome, flag_duplicates, store_reading
from estdata.items import Reading, SourceInfo
from estdata.workspace import Source, SourceFile, Workspace

if TYPE_CHECKING:
    from estdata.exams.excerpts import Excerpt
    from estdata.ingest.second_reader import SecondReader


@dataclass
class Result:
    """A source as it was read. One that is not `complete` is read again by the next run."""

    file: SourceFile
    reading: Reading
    excerpts: "list[Excerpt]" = field(default_factory=list)
    errors: list[EstdataError] = field(default_factory=list)
    complete: bool = True


def store_results(
    workspace: Workspace,
    set_name: str,
    results: Iterable[Result | Outcome],
    info: SourceInfo | None,
    second_reader: "SecondReader | None",
    replaces: Source | None,
) -> Iterator[Outcome]:
    """Store each result as it comes. An `Outcome` among them is a source that was skipped or failed."""
    workspace.ensure_set(set_name, "choice")
    if second_reader:
        # All at once, for one estimate of the cost and one Message Batch.
        results = list(results)
        second_reader.read([result for result in results if isinstance(result, Result)])
    try:
        for result in results:
            if isinstance(result, Outcome):
                yield result
                continue
            file = result.file if result.complete else replace(result.file, recipe=result.file.recipe + " ")
            outcome = store_reading(workspace, set_name, "choice", file, result.reading, info, replaces)
            outcome.errors += result.errors
            yield outcome
    finally:
        flag_duplicates(workspace, set_name)
