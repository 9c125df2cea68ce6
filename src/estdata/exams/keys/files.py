"""From a key's file, or the end of the paper, to the ways of reading it as entries."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from estdata.cache import Cache
from estdata.documents.east_asian import with_plain_labels
from estdata.documents.load import read_document
from estdata.documents.model import Column, Line, Page
from estdata.documents.rows import rows_of
from estdata.errors import InputError
from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry, read_entries
from estdata.exams.keys.ranges import ranges_spelt_out, strings_spelt_out
from estdata.exams.keys.restated import Statements
from estdata.exams.keys.ruled import top_aligned, versions_stacked
from estdata.exams.keys.sheets import tidied
from estdata.exams.keys.spelt_rows import (
    halves_stacked,
    parts_numbered,
    without_closing_numbers,
    without_column_numbers,
    without_kinds,
    without_ornaments,
)
from estdata.exams.keys.tokens import DASHES, LETTER, number_of, rows_of_grid, tokenised
from estdata.exams.keys.variants import Variant
from estdata.exams.keys.verdict_grid import verdicts_as_letters
from estdata.files import DOCUMENT_SUFFIXES, readable
from estdata.languages import Language
from estdata.languages import language as language_of
from estdata.tables import read_grids, read_sheets

MAX_TABLE_BYTES = 2_000_000


@dataclass
class Key:
    """`pages` of a PDF or scan, or else `sheets`: a workbook's sheets, or a text file split by each separator.

    `shared` says that it was given for several papers.
    """

    name: str
    pages: list[Page] = field(default_factory=list)
    sheets: list[list[Line]] = field(default_factory=list)
    shared: bool = False


def load_key(path: Path, name: str, lang: str, cache: Cache | None = None, threads: int = 1) -> Key:
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        pages = read_document(path, lang, cache, threads).pages
        for page in pages:
            page.file, page.fragments = name, with_plain_labels(page.fragments, in_key=True)
        return Key(name, pages)
    with readable(path):
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(path, f"is over {MAX_TABLE_BYTES // 10**6} MB, too large for a key", "check --key")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        # One after another, so that two sheets of answers are seen as two versions and neither is picked silently.
        sheets = {title: tidied(grid, language_of(lang)) for title, grid in read_sheets(path).items() if grid}
        titled = ([(0, [title])] * (len(sheets) > 1) + grid for title, grid in sheets.items())
        grids = [list(enumerate(cells for grid in titled for _, cells in grid))]
    else:
        grids = [tidied(grid, language_of(lang)) for grid in read_grids(path)]
    return Key(name, sheets=[with_plain_labels(rows_of_grid(grid), in_key=True) for grid in grids])


def page_rows(lines: Sequence[Line], pages: Sequence[Page]) -> list[Line]:
    """Rows right across the page: a key's tables side by side are not columns to read one after the other."""
    rows = []
    for page in pages:
        if own := [line for line in lines if line.page is page]:
            opens_page = min(line.base for line in own) <= min(f.base for f in page.fragments) + 3
            headers = [line for line in page.furniture if opens_page and line.base < page.height / 2]
            rows += rows_of(own + headers, Column(page, 0, page.width))
    return rows


def document_rows(pages: Sequence[Page]) -> list[Line]:
    rows = (row for page in pages for row in rows_of(page.fragments, Column(page, 0, page.width)))
    return [row for row in rows if not _is_page_number(row)]


def _is_page_number(row: Line) -> bool:
    counter = re.fullmatch(rf"(?:[^\W\d]+\.? )?(?:[-–·] )?{row.page.number}(?: ?/ ?\d+| [-–])?", row.text)
    return bool(counter) and row.base > 0.935 * row.page.height and len(row.words[0].text) < 7


def entries_of(
    rows: Sequence[Line], drafts: Sequence[Draft], language: Language, wanted: Sequence[Variant]
) -> list[Entry]:
    """Letters with no numbers are a key only if there is exactly one for each question."""
    letters = [(row, word) for row in rows if all(LETTER.fullmatch(w.text) for w in row.words) for word in row.words]
    plain = without_kinds(rows) if all((draft.number or "").isdecimal() for draft in drafts) else rows
    spelt = strings_spelt_out(plain, len(drafts))
    spelt = halves_stacked(ranges_spelt_out(without_closing_numbers(without_ornaments(without_column_numbers(spelt)))))
    spelt = parts_numbered(verdicts_as_letters(spelt, language))
    entries = read_entries(top_aligned(versions_stacked(spelt, language)), language, wanted, Statements(drafts))
    if not letters:
        joined = ((row, w) for row in rows if re.fullmatch("[A-H ]+", row.text) for w in row.words)
        letters = [(row, replace(word, text=letter)) for row, word in joined for letter in word.text]
    if len(letters) != len(drafts) or sum(bool(entry.fields) for entry in entries) > len(drafts) / 2:
        return entries
    return [
        Entry(draft.number or "", [word.text], draft.task, row=row, label=word)
        for draft, (row, word) in zip(drafts, letters, strict=True)
    ]


def has_spare_letters(rows: Sequence[Line], used: int) -> bool:
    """Whether its tables hold far more letters than numbers, as they do where versions went unnoticed."""
    letters: Counter[bool] = Counter()
    numbers = set()
    for words in ([word.text for word in tokenised(row).words if word.text not in DASHES] for row in rows):
        own = [match[1] for word in words if (match := LETTER.fullmatch(word))]
        counted = [number for word in words if (number := number_of(word))]
        if len(own) + len(counted) >= 0.7 * len(words) and "ABC" not in "".join(own)[:3].upper():
            # By their case, which keeps a unit such as `1 b.` apart from the answers.
            letters.update(letter.isupper() for letter in own if letter in "ABCDEabcde")
            numbers.update(counted)
    return max(letters.values(), default=0) > 1.75 * max(len(numbers), used, 5)
