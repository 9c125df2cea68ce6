"""Boxes and grids beside the options, where the pupil marks the answer."""

from collections.abc import Sequence

from estdata.documents.labels import label_of
from estdata.documents.model import Line, Page, enclosing
from estdata.documents.rows import rows_of

RIGHT_MARGIN = 0.75


def remove_answer_boxes(pages: Sequence[Page]) -> None:
    """Take out `A ☐`, `B ☐` down the right margin, where the options have the same letters before their texts."""
    for page in pages:
        margin = [fragment for fragment in page.fragments if fragment.x0 > RIGHT_MARGIN * page.width]
        rows = [row for row in rows_of(margin) if _is_letter_and_box(row)] if len(margin) > 2 else []
        firsts = sum(_opens_options(row) for row in rows)
        if firsts and sum(map(_opens_options, page.fragments)) >= 1.7 * firsts:
            words = {word for row in rows for word in row.words}
            page.fragments = [fragment for fragment in page.fragments if fragment.words[0] not in words]
            box = enclosing(row.box for row in rows)
            page.shapes = [shape for shape in page.shapes if not (box[0] - 3 < shape.x0 and shape.x1 < box[2] + 3)]


def _is_letter_and_box(row: Line) -> bool:
    kinds = sorted(label.kind if (label := label_of(word.text)) else "" for word in row.words)
    return kinds in (["tick", "upper"], ["lower", "tick"])


def _opens_options(line: Line) -> bool:
    return any((label := label_of(word.text)) and label.name == "A" for word in line.words[:2])


def remove_answer_grids(pages: Sequence[Page]) -> None:
    """Take out the empty grid beside or under lists to match: letters across it, and numbers down it."""
    for page in pages:
        singles = [f for f in page.fragments if f.x0 > page.width / 2 and len(f.text) == 2 * len(f.words) - 1]
        for row in rows_of(singles) if len(singles) > 3 else ():
            letters = row.cells(2.5)[-1]
            if len(letters.words) > 2 and _opens_options(letters):
                _remove_grid(page, letters)


def _remove_grid(page: Page, letters: Line) -> None:
    left = letters.x0 - 3 * letters.size
    numbers: list[Line] = []
    for below in sorted((f for f in page.fragments if f.top > letters.base and f.x1 > left), key=lambda f: f.base):
        if below.text != str(len(numbers) + 1) or below.x1 > letters.x0:
            break
        numbers.append(below)
    if len(numbers) < 3:
        return
    is_beside = sum(f.x1 < left and letters.top < f.base < numbers[-1].base for f in page.fragments) > 3
    above = (f for f in page.fragments if 0 < letters.base - f.base < 4 * f.size)
    if is_beside or any(f.words[0].text.rstrip(".)") == letters.words[-1].text for f in above):
        top, bottom = letters.top - letters.size, numbers[-1].bottom + letters.size
        page.fragments = [f for f in page.fragments if f not in numbers and f.words[0] not in letters.words]
        page.shapes = [s for s in page.shapes if not (s.x0 > left and top < s.y0 and s.y1 < bottom)]
