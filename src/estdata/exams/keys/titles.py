"""One key for several papers, such as a contest's grades: the list whose title the paper carries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.across import numbers_across
from estdata.exams.keys.assign import has_letter, short_address, stretches
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.in_turn import MAX_LISTS
from estdata.exams.keys.variants import Variant, plain_name

MAX_TITLE_ROWS = 4
_Words = tuple[str, ...]


def pick_by_title(
    entries: Sequence[Entry], rows: Sequence[Line], drafts: Sequence[Draft], names: Sequence[str]
) -> tuple[list[Entry], Variant] | None:
    """The entries with their lists' titles as versions, and the one title that is among the paper's `names`."""
    asked = [short_address(draft) for draft in drafts if draft.options]
    if len(entries) < 1.5 * len(asked) or len(set(asked)) < max(len(asked), 5) or any(e.variant for e in entries):
        return None
    short = [e for e in entries if e.row and (has_letter(e) or (e.fields and len(e.fields[0]) < 4))]
    lists = [own for own in stretches(short) if len(own) > 4]
    rivals = sum(len({*map(short_address, own)} & {*asked}) >= 0.6 * len(asked) for own in lists)
    if rivals < 2 or len(lists) > MAX_LISTS:
        return None
    # Only the nearest row that tells all the lists apart: further up, the first list has the whole key's title.
    levels = zip(*(_headings(own, lists, rows) for own in lists), strict=False)
    titles = next((level for level in levels if all(level) and len(set(level)) == len(level)), ())
    carried = "".join(f"| {' '.join(_words(name))} |" for name in names)
    named = [at for at in range(len(titles)) if any(form in carried for form in _own_forms(at, titles))]
    if len(named) != 1 or _has_captions_below(titles, lists[-1], rows):
        return None
    versions = [Variant("", f"list {at + 1}") for at in range(len(lists))]
    homes = {entry: version for own, version in zip(lists, versions, strict=True) for entry in own}
    chosen, version = lists[named[0]], versions[named[0]]
    # Entries with no short answer, such as annulled ones, belong to the list that they stand in.
    inside = [entry for entry in entries[entries.index(chosen[0]) : entries.index(chosen[-1])] if entry not in homes]
    homes |= dict.fromkeys(inside, version)
    return [replace(entry, variant=home, task=None) for entry, home in homes.items()], version


def _headings(own: list[Entry], lists: list[list[Entry]], rows: Sequence[Line]) -> Iterator[_Words]:
    """What each row over the list says about it, upwards, without what it adds in brackets."""
    taken = {_place(entry.row) for other in lists for entry in other if entry.row}
    top = min(_place(entry.row) for entry in own if entry.row)
    level = [other for other in lists if any(entry.row and _place(entry.row) == top for entry in other)]
    above = sorted((row for row in rows if row.page.number == top[0] and _place(row) < top), key=_place, reverse=True)
    for row in takewhile(lambda row: _place(row) not in taken, above[:MAX_TITLE_ROWS]):
        text = " ".join(cell.text for cell in row.cells(0.9) if min(level, key=partial(_distance, cell)) is own)
        yield () if numbers_across(row, False) else _words(re.sub(r"(?<=\w) \(.*\)", "", text))


def _has_captions_below(titles: Sequence[_Words], last: list[Entry], rows: Sequence[Line]) -> bool:
    """Whether the row under the last list is more like its title than the first list's title is."""
    end = max(_place(entry.row) for entry in last if entry.row)
    below = min((row for row in rows if _place(row) > end), key=_place, default=None)
    own = set(titles[-1])
    return below is not None and len(own.intersection(_words(below.text))) > max(len(own.intersection(titles[0])), 1)


def _words(text: str) -> _Words:
    return tuple(map(plain_name, re.findall(r"\w+", text)))


def _place(row: Line) -> tuple[int, int]:
    return row.page.number, round(row.base)


def _distance(cell: Line, entries: list[Entry]) -> float:
    left = min((entry.label.x0 for entry in entries if entry.label), default=0)
    right = max((own.x1 for entry in entries for own in entry.cells), default=0)
    middle = (cell.x0 + cell.x1) / 2
    return max(left - middle, middle - right, 0)


def _own_forms(at: int, titles: Sequence[_Words]) -> list[str]:
    """The words that tell a title from the others. Short ones need a neighbour, unless they are all of a name."""
    title, shared = titles[at], set(titles[0]).intersection(*titles)
    own = [place for place, word in enumerate(title) if word not in shared] or range(len(title))
    start, end = own[0], own[-1] + 1
    core = " ".join(title[start:end])
    forms = [f" {core} " if re.search(r"[^\W\d]{4}", core) else f"| {core} |"]
    forms += [f" {title[start - 1]} {core} "] if start else []
    forms += [f" {core} {title[end]} "] if end < len(title) else []
    return forms
