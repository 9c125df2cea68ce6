"""Keys that print each question's stem again, with the right option's text under it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.meaning import Meaning, folded
from estdata.languages import Language

MAX_ROWS = 12


def answer_under_stems(lookup: Lookup, rows: Sequence[Line], language: Language) -> None:
    """Where an entry is the stem and so no answer, take the option whose text is all that follows, up to the next."""
    unfit = [draft for draft, meaning in lookup.meanings.items() if not meaning]
    if not unfit:
        return
    points = re.compile(rf"\(?\d+ ?{language.pattern('points')}\.?\)?$")
    places = {(row.page, row.base): at for at, row in enumerate(rows)}
    for draft in unfit:
        entry = lookup.entries[draft]
        if not entry.row or (start := places.get((entry.row.page, entry.row.base))) is None:
            continue
        own = _entrys_rows(rows[start : start + MAX_ROWS])
        _, stem, answer = "".join(_plain(points.sub("", row.text)) for row in own).partition(
            _plain(draft.question) or "?"
        )
        fitting = [at for at, option in enumerate(draft.options) if answer and _plain(option.text) == answer]
        if stem and len(fitting) == 1:
            lookup.entries[draft] = replace(entry, fields=[draft.options[fitting[0]].text], cells=own[-1:])
            lookup.meanings[draft] = Meaning(fitting, doubt=entry.doubt)


def _entrys_rows(rows: Sequence[Line]) -> list[Line]:
    """Up to the next number at the margin, or the page's foot."""
    first, *rest = rows
    own = takewhile(lambda row: row.x0 > first.x0 + 2 or not row.text[0].isdigit(), rest)
    return [first, *(row for row in own if 0.06 < row.base / row.page.height < 0.94 or not row.page.width)]


def _plain(text: str) -> str:
    return folded(re.sub(r"_+", "", text))
