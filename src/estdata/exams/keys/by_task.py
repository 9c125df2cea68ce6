"""A key read with the paper in hand: under each task's heading, a number and a fitting answer for every question.

Knowing what to look for settles what the key alone leaves open, such as where a wrapped list goes on and whether a
number is a question's or an answer. A task is answered in one way only, or not at all.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from estdata.documents.cells import Row, table_rows
from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.headings import version_headings
from estdata.exams.keys.in_turn import answers_in_turn
from estdata.exams.keys.lookup import Lookup, choose_version
from estdata.exams.keys.ruled import versions_stacked
from estdata.exams.keys.segments import Segment, segmentations, without_points_column
from estdata.exams.keys.stretch import Answer, Stretch
from estdata.exams.keys.tokens import without_points
from estdata.exams.keys.variants import Variant, plain_name
from estdata.languages import Language


def look_up_by_task(
    rows: Sequence[Line], drafts: Sequence[Draft], language: Language, wanted: Sequence[Variant]
) -> Lookup:
    closed = [draft for draft in drafts if draft.options and draft.number]
    is_one_list = not any(draft.task or "." in (draft.number or "") for draft in closed)
    numbers_differ = len({draft.number for draft in closed}) == len(closed)
    if is_one_list and (len(closed) < 3 or not numbers_differ):
        return Lookup()
    table, variant = _table_of_version(rows, language, wanted)
    tasks = [(name, [d for d in own if d.options]) for name, own in groupby(drafts, key=_task_name)]
    whole = Stretch(table, language)
    if is_one_list:
        found = whole.numbered(closed, "")
    else:
        found = max((_answers(tasks, own, language) for own in segmentations(table, language)), key=len, default={})
        uses = Counter(name for name, _ in tasks)
        for name, own in tasks:
            if own and own[0] not in found and uses[name] == 1:
                # Numbers that run on through the paper need no heading either.
                runs_on = len(own) > 2 and numbers_differ and (own[0].number or "").rpartition(".")[2] != "1"
                found |= whole.numbered(own, name, nested=True) or (whole.numbered(own, "") if runs_on else {})
        plain = [
            draft for draft in closed if not draft.task and draft not in found and (draft.number or "").isdecimal()
        ]
        if len(plain) > 4 and len({draft.number for draft in plain}) == len(plain):
            found |= whole.numbered(plain, "")
    return _lookup(found, variant)


def look_up_in_turn(
    rows: Sequence[Line], drafts: Sequence[Draft], language: Language, wanted: Sequence[Variant]
) -> Lookup:
    table, variant = _table_of_version(rows, language, wanted)
    return _lookup(answers_in_turn(Stretch(table, language), drafts), variant)


def _table_of_version(
    rows: Sequence[Line], language: Language, wanted: Sequence[Variant]
) -> tuple[list[Row], Variant | None]:
    rows, variant = _rows_of_version(versions_stacked(rows, language), language, wanted)
    return without_points_column(table_rows([without_points(row, language) for row in rows]), language), variant


def _lookup(found: dict[Draft, Answer], variant: Variant | None) -> Lookup:
    return Lookup(
        {draft: replace(entry, variant=variant) for draft, (entry, _) in found.items()},
        {draft: meaning for draft, (_, meaning) in found.items()},
    )


def _task_name(draft: Draft) -> str:
    """A task that is one question has only its number."""
    number = draft.number or ""
    return number.split(".")[0] if "." in number else draft.task or number


def _rows_of_version(
    rows: Sequence[Line], language: Language, wanted: Sequence[Variant]
) -> tuple[list[Line], Variant | None]:
    """No rows where the version is unknown, or where versions stand side by side."""
    headings = version_headings(rows, language, wanted)
    offered = list(dict.fromkeys(heading.variant for own in headings.values() for heading in own))
    chosen, problem = choose_version(offered, wanted)
    if problem or any(len(own) > 1 for own in headings.values()):
        return [], None
    kept, current = [], None
    for row in rows:
        current = headings[row][0].variant if row in headings else current
        kept += [row] * (chosen is None or current == chosen)
    return kept, chosen


def _are_segments(drafts: Sequence[Draft], segments: Sequence[Segment]) -> bool:
    """Whether the key is cut at these questions' own numbers, so that its `2.` is no answer to part II."""
    names = {segment.name for segment in segments}
    return drafts[0].number != "1" and all(draft.number in names for draft in drafts)


def _answers(tasks: list[tuple[str, list[Draft]]], segments: list[Segment], language: Language) -> dict[Draft, Answer]:
    found: dict[Draft, Answer] = {}
    for name in dict.fromkeys(name for name, _ in tasks):
        asked, offered = [own for other, own in tasks if other == name], [s for s in segments if s.name == name]
        if not offered and not any(other != name and plain_name(other) == plain_name(name) for other, _ in tasks):
            offered = [segment for segment in segments if plain_name(segment.name) == plain_name(name)]
        # Numbers may restart in each part of the paper; then the key has them as often.
        for own, segment in zip(asked, offered, strict=True) if len(asked) == len(offered) else ():
            text = Stretch(segment.rows, language)
            if len(own) == 1 and not own[0].task:
                found |= text.single(own[0])
            elif own and not _are_segments(own, segments):
                found |= (
                    text.numbered(own, plain_name(name))
                    or text.restated(own)
                    or text.grouped(own)
                    or text.sorted_out(own)
                    or text.in_order(own)
                )
    # Numbers that are not the tasks' would still seem to answer the tasks that are one question.
    several = [own for _, own in tasks if len(own) > 1 and (own[0] in found or "." not in (own[0].number or ""))]
    if not several and any(len(own) > 1 for _, own in tasks):
        return {}
    return found if 2 * sum(own[0] in found for own in several) >= len(several) else {}
