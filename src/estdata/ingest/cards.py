"""Decks of scanned cards into a workspace."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from estdata.cache import Cache
from estdata.cards.deck import read_deck
from estdata.cards.faces import Face, read_faces
from estdata.documents.load import page_count
from estdata.documents.tesseract import Tesseract, require
from estdata.errors import EstdataError, InputError, UsageError
from estdata.exams import READER_VERSION
from estdata.files import DOCUMENT_SUFFIXES, file_hash, files_under, naturally_sorted
from estdata.ingest.batch import Progress, Workers
from estdata.ingest.documents import Result, store_results
from estdata.ingest.store import Outcome, skip_if_current
from estdata.items import Notice, SourceInfo, digest
from estdata.languages import language
from estdata.workspace import SourceFile, Workspace

if TYPE_CHECKING:
    from estdata.ingest.second_reader import SecondReader


@dataclass(frozen=True)
class _Sheet:
    path: Path
    number: int
    name: str
    place: int
    tesseract: Tesseract


def add_cards(
    workspace: Workspace,
    paths: Sequence[str | PathLike[str]],
    *,
    set_name: str = "trivia",
    lang: str = "et",
    info: SourceInfo | None = None,
    replaces: str | None = None,
    second_reader: "SecondReader | None" = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Outcome]:
    """Read decks. Each folder is one deck, and all the files that are named one by one are another."""
    lang = language(lang).code
    require(lang)
    given = [Path(path) for path in paths]
    decks = {
        folder: {
            file.relative_to(folder.resolve().parent).as_posix(): file
            for file in files_under(folder.resolve(), DOCUMENT_SUFFIXES)
        }
        for folder in given
        if folder.is_dir()
    }
    if files := naturally_sorted(path for path in given if not path.is_dir()):
        distinct = len({file.name for file in files}) == len(files)
        decks[files[0]] = {file.name if distinct else f"{file.parent.name}/{file.name}": file for file in files}
    if replaces and len(decks) != 1:
        raise UsageError(f"--replace takes one deck, and {len(decks)} were given")
    replaced = workspace.sources.find(replaces, set_name) if replaces else None
    recipe = json.dumps({"reader": READER_VERSION, "lang": lang, "llm": second_reader and second_reader.recipe})
    tesseract = Tesseract(lang, Cache(workspace.cache.folder.resolve()))

    def results() -> Iterator[Result | Outcome]:
        for location, scans in decks.items():
            sheets, errors = _sheets(scans, tesseract)
            kept = {sheet.name: sheet.path for sheet in sheets}
            name = location.resolve().name
            file = SourceFile(
                name, str(location.resolve()), digest(*map(file_hash, kept.values())), "cards", recipe, kept
            )
            if not sheets:
                yield Outcome(
                    name, errors=errors or [InputError(location, "holds no scans", "put PDFs or images in it")]
                )
            elif not replaced and (skipped := skip_if_current(workspace, set_name, file, info)):
                skipped.errors = errors
                yield skipped
            else:
                yield _read(file, sheets, errors, Workers(jobs, scheduler, progress))

    yield from store_results(workspace, set_name, results(), info, second_reader, replaced)


def _sheets(scans: dict[str, Path], tesseract: Tesseract) -> tuple[list[_Sheet], list[EstdataError]]:
    """A file that cannot be opened keeps its place in the order, so that the cards after it are not shifted."""
    sheets: list[_Sheet] = []
    errors: list[EstdataError] = []
    for name, path in scans.items():
        try:
            start = len(sheets) + len(errors)
            sheets += [_Sheet(path, page + 1, name, start + page, tesseract) for page in range(page_count(path))]
        except EstdataError as error:
            errors.append(error)
    return sheets, errors


def _read(file: SourceFile, sheets: list[_Sheet], errors: list[EstdataError], workers: Workers) -> Result | Outcome:
    faces: list[Face] = []
    unread: list[EstdataError] = []
    for found in workers.run(_read_sheet, sheets):
        if isinstance(found, EstdataError):
            unread.append(found)
        else:
            faces += found
    if not faces:
        return Outcome(file.name, errors=errors + unread)
    reading, excerpts = read_deck(faces, language(sheets[0].tesseract.lang))
    if not reading.candidates:
        reading.notices.append(Notice(code="no-questions", message="no card has a question with options"))
    return Result(file, reading, excerpts, errors + unread, complete=not unread)


def _read_sheet(sheet: _Sheet) -> list[Face]:
    faces = read_faces(sheet.path, sheet.number, sheet.name, sheet.tesseract)
    if not faces:
        raise InputError(sheet.path, f"page {sheet.number} is blank", "scan it again if a card should be on it")
    for face in faces:
        face.sheet = sheet.place
    return faces
