"""Stretches of a source as numbered pieces of text, for a second reader to arrange."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.paper import Paper
from estdata.items import Region

MAX_PIECES = 150


@dataclass(frozen=True)
class Piece:
    text: str
    region: Region
    scanned: bool


@dataclass
class Excerpt:
    """The place of the candidate at index `candidate`, or (if that is None) a place where one may have been missed.

    `answers` has what the key says for each number. A task's items are `composed` of several places, so that
    pieces cannot be arranged into them.
    """

    pieces: list[Piece]
    candidate: int | None = None
    answers: dict[str | None, list[str]] = field(default_factory=dict)
    composed: bool = False


def pieces_of(lines: Sequence[Line]) -> list[Piece]:
    """Lines cut at wide gaps and before labels, so that options on one line are pieces of their own."""
    pieces = []
    for cell in (cell for line in lines for cell in line.cells()):
        labels = [
            at
            for at, word in enumerate(cell.words)
            if (label := label_of(word.text)) and label.wrapper and label.kind != "digit"
        ]
        cuts = sorted({0, *labels})
        for start, end in zip(cuts, [*cuts[1:], None], strict=True):
            part = cell.part(cell.words[start:end])
            if any(map(str.isalnum, part.text)):
                pieces.append(Piece(part.text, part.page.region(part.box), part.page.scanned))
    return pieces[:MAX_PIECES]


def excerpts_of(paper: Paper) -> list[Excerpt]:
    """One for each candidate and each open question, and one for each page on which nothing was recognised."""
    unused: dict[str | None, list[str]] = {entry.number: entry.fields for entry in paper.unused}
    lines, excerpts, candidates = paper.layout.lines, [], 0
    places = {line: index for index, line in enumerate(lines)}
    for draft, following in zip(paper.drafts, [*paper.drafts[1:], None], strict=False):
        own = draft.lines
        if following and any(flag.code == "numbering" for flag in draft.flags) and own[0] in places:
            own = lines[places[own[0]] : places.get(following.lines[0], places[own[0]] + len(own))] or own
        closed = bool(draft.options) and not draft.tentative
        composed = closed and (not any(option.marker for option in draft.options) or _gap(draft))
        excerpts.append(
            Excerpt(pieces_of(own), candidates if closed else None, unused | {draft.number: _answer(draft)}, composed)
        )
        candidates += closed
    seen = {line.page for draft in paper.drafts for line in draft.lines + draft.shared}
    seen |= (
        {line.page for line in paper.key_lines}
        if any(draft.key_region and not draft.key_region.file for draft in paper.drafts)
        else set()
    )
    for page in (page for page in paper.pages if page not in seen and page.fragments):
        excerpts.append(Excerpt(pieces_of([line for line in lines if line.page is page]), answers=unused))
    return [excerpt for excerpt in excerpts if excerpt.pieces]


def _gap(draft: Draft) -> bool:
    return "[BLANK]" in draft.question and draft.context is not None


def _answer(draft: Draft) -> list[str]:
    if draft.answer is None:
        return draft.key_fields
    return [draft.options[draft.answer].label or draft.options[draft.answer].text]
