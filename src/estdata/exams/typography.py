"""Questions that rest on how their words are printed, which plain text does not keep."""

import re
from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.layout import BLANK_LINE, Layout
from estdata.items import BLANK

_ASKS = re.compile(rf"\?|{BLANK_LINE}|{re.escape(BLANK)}")


def flag_typography(drafts: Sequence[Draft], layout: Layout) -> None:
    places = {line: at for at, line in enumerate(layout.lines)}
    for draft in drafts:
        if len(draft.options) > 2 and all(any(map(_is_partly_underlined, o.lines[:1])) for o in draft.options):
            draft.flag("formatting", "A part of each option is underlined, which plain text does not show.")
        elif draft.question.endswith(".") and not _ASKS.search(draft.question):
            # Such a sentence asks nothing but through its underline.
            stem = [line for line in draft.lines if line.words[-1].text in draft.question]
            if any(map(_is_partly_underlined, stem[: max(len(draft.lines) - len(draft.options), 1)])):
                draft.flag("formatting", "Some of its words are underlined, which plain text does not show.")
        if (at := places.get(draft.lines[0])) and _is_written_over(layout.lines[at - 1], draft.lines[0]):
            draft.flag("formula", f"{layout.lines[at - 1].text[:30]!r} is printed over its first line.")


def _is_partly_underlined(line: Line) -> bool:
    rules = line.page.shapes_between(line.base, line.base + 0.28 * line.size)
    return any(
        rule.kind == "rule"
        and rule.height < rule.width < line.x1 - line.x0 - 0.3 * line.size
        and line.x0 - 1 < rule.x0 < rule.x1 < line.x1 + 1
        and any(rule.x0 < word.x1 - 2 and word.x0 + 2 < rule.x1 and word.text[0].isalpha() for word in line.words)
        for rule in rules
    )


def _is_written_over(above: Line, line: Line) -> bool:
    """As a reaction's conditions are over its arrow."""
    is_near = above.page is line.page and 0 < line.base - above.base < 1.1 * line.size
    return is_near and above.size < 0.85 * line.size and line.words[0].x1 < above.x0 < above.x1 < line.x1
