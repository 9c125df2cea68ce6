"""Questions that are the rows of a ruled table, with their numbers centred in the first column."""

from collections.abc import Sequence
from dataclasses import replace

from estdata.documents.cells import MAX_RULES, levels_at, walls_of
from estdata.documents.gutters import first_label
from estdata.documents.model import Column, Line, Page


def lift_numbers(pages: Sequence[Page]) -> None:
    """Move each such number up to its row's first line, so that all of the question comes after it."""
    for page in (page for page in pages if 5 < len(page.shapes) < MAX_RULES):
        for number in [f for f in page.fragments if len(f.text) < 4 and f.text.rstrip(".").isdecimal()]:
            row = _row_beside(number, page)
            has_options = {label.name for f in row if (label := first_label(f))} >= {"A", "B"}
            if has_options and (base := min(f.base for f in row)) < number.base - 0.4 * number.size:
                page.fragments[page.fragments.index(number)] = Line([replace(number.words[0], base=base)])


def _row_beside(number: Line, page: Page) -> list[Line]:
    """The other text between the rules above and below a number that has a narrow cell to itself."""
    x, y = number.words[0].middle, number.base - 0.3 * number.size
    walls = walls_of(number.moved_to(Column(page, 0, page.width))) if x < 0.25 * page.width else []
    if not any(0 < wall - x < 3 * number.size for wall in walls):
        return []
    levels = levels_at(page, x)
    top, bottom = max((edge for edge in levels if edge < y), default=y), min((e for e in levels if e > y), default=y)
    row = [f for f in page.fragments if top < f.base < bottom and f is not number]
    return [] if any(f.x0 < number.x1 for f in row) else row
