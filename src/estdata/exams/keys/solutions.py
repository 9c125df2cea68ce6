"""Worked solutions that say somewhere in their text which letter is the answer."""

import re
from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.meaning import meaning_of
from estdata.languages import Language


def look_up_solutions(rows: Sequence[Line], drafts: Sequence[Draft], language: Language) -> Lookup:
    """Each solution opens a row with its number, in the paper's order, and names one letter as the answer."""
    stated = re.compile(
        rf"{language.pattern('answer')}\s?[:=–-]?\s\(?([A-HА-Еa-h])(?:\)|[.,]|$)(?! ?{language.pattern('conjunction')})"
        r"(?! ?\(?[A-Ha-h][).,]?(?: |$))"
        # Or the other way round: `Choice A is the best answer`.
        rf"|{language.pattern('option', 'answer', 'variant')} \(?([A-HА-Е])\)?"
        rf"(?: (?!{language.pattern('denial')})[^\W\d]+){{1,3}}? {language.pattern('answer', 'true')}"
        rf"|(?<=[.?:] )([A-H]) [a-z]{{2,3}} {language.pattern('answer')}\."
    )
    numbered = [draft for draft in drafts if draft.number]
    lookup = Lookup()
    # More of them than questions are several versions' solutions.
    if len(stated.findall(" ".join(row.text for row in rows))) > 1.2 * len(numbered):
        return lookup
    for draft, own in _solutions(rows, numbered, language).items():
        letters = {match[match.lastindex or 0] for match in stated.finditer(" ".join(row.text for row in own))}
        if len(letters) != 1 or not draft.options or not draft.options[0].label:
            continue
        if meaning := meaning_of(letter := letters.pop(), draft.options, language):
            cells = [row for row in own if row.page is own[0].page]
            entry = Entry(draft.number or "", [letter], draft.task, row=own[0], cells=cells, label=own[0].words[0])
            lookup.entries[draft], lookup.meanings[draft] = entry, meaning
    labelled = sum(bool(draft.options and draft.options[0].label) for draft in drafts)
    return lookup if len(lookup.entries) >= max(4, 0.7 * labelled) else Lookup()


def _solutions(rows: Sequence[Line], drafts: Sequence[Draft], language: Language) -> dict[Draft, list[Line]]:
    named = rf"{language.pattern('question', 'task')} (\d{{1,3}})\b"
    opening = re.compile(named + r"|(\d{1,3}|[A-O])(?:[.)](?: |$)|(?<=\d) (?=[A-ZÀ-ÞА-Я]))")
    solutions: dict[Draft, list[Line]] = {}
    own: list[Line] = []
    for row in rows:
        match, following = opening.match(row.text), drafts[len(solutions) : len(solutions) + 1]
        if match and following and (following[0].number or "").split(".")[-1].lstrip("0") == (match[1] or match[2]):
            own = solutions[following[0]] = []
        own.append(row)
    return solutions
