"""Signs in a key's shape that its numbers or answers mean something else than they were taken for."""

from collections import defaultdict
from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.meaning import folded

MIN_ROWS = 6


def doubt_misread(lookup: Lookup, drafts: Sequence[Draft], rows: Sequence[Line]) -> None:
    doubt = _another_count(lookup, drafts) or _another_numbering(lookup, rows)
    for meaning in lookup.meanings.values() if doubt else ():
        meaning.doubt = meaning.doubt or doubt
    _doubt_values_taken_for_labels(lookup)


def _another_count(lookup: Lookup, drafts: Sequence[Draft]) -> str | None:
    closed = [draft for draft in drafts if draft.options and not draft.tentative]
    left = sum(draft not in lookup.entries for draft in closed)
    if left < max(4, 0.25 * len(closed)) or not 0.7 * left <= len(lookup.unused) <= 1.5 * left:
        return None
    return f"{left} questions have no entry, and about as many entries no question; the key may count otherwise."


def _another_numbering(lookup: Lookup, rows: Sequence[Line]) -> str | None:
    """A column beside the numbers that has the same ones in another order may be this booklet's."""
    entries = [entry for entry in lookup.entries.values() if entry.row and entry.label and not entry.variant]
    numbers = {(entry.row.page, entry.row.base): entry.number for entry in entries if entry.row}
    if len(numbers) < max(MIN_ROWS, len(entries)):
        return None
    columns: dict[int, dict[str, str]] = defaultdict(dict)
    for row in rows:
        if number := numbers.get((row.page, row.base)):
            for at, text in enumerate(cell.text for cell in row.cells(0.9) if cell.text.isdecimal()):
                columns[at][text.lstrip("0")] = number
    for column in columns.values():
        moved = [text for text, number in column.items() if text != number and text in numbers.values()]
        is_an_index = "" in column  # a table library's, from 0
        if len(moved) >= 0.7 * len(numbers) and not is_an_index:
            return "Another column of the key numbers the questions in another order, and may be this paper's."
    return None


def _doubt_values_taken_for_labels(lookup: Lookup) -> None:
    """Where a key gives numbered options by their values, a small value looks like a label."""
    given = {
        draft: entry.fields[0] for draft, entry in lookup.entries.items() if draft in lookup.meanings and entry.fields
    }
    valued = [d for d, text in given.items() if text.isdecimal() and any(folded(o.text) == text for o in d.options)]
    labelled = [draft for draft in valued if any(option.label == given[draft] for option in draft.options)]
    for draft in labelled if len(valued) - len(labelled) > 1 else ():
        lookup.meanings[draft].doubt = f"The key's {given[draft]!r} may be an option's text or its number."
