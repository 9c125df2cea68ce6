"""Tick boxes have no order, so the lines between them must show where one list of options ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from estdata.documents.labels import TICKS, label_of
from estdata.documents.model import DRAWN, Line
from estdata.exams.runs import MAX_LINES_BETWEEN, STARTS_NUMBERED, Marker, Run, RunStyle


def tick_runs(markers: list[Marker], style: RunStyle, lines: Sequence[Line]) -> Iterator[Run]:
    groups: list[list[Marker]] = []
    # A tick after an option marks it, and begins no other.
    markers = [
        m
        for m in markers
        if not (
            m.first
            and m.text_x is None
            and m.word.text in TICKS
            and m.word.x0 - m.line.words[m.first - 1].x1 < 2 * m.word.size
        )
    ]
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if marker.text_x is None and following and following.first <= 1 and following.text_x is not None:
            alone = not groups or groups[-1][-1].text_x is not None
            if alone and marker.first and marker.leads:
                continue  # a box for the answer, beside the stem
        if not groups or not _same_list(groups[-1][-1], marker, lines):
            groups.append([])
        groups[-1].append(marker)
    for group in groups:
        if len(group) < 2:
            continue
        if group[-1].text_x is None and group[0].first > 0:
            group = _before_boxes(group)
        elif not group[0].leads and group[0].word.style.font == DRAWN and not _follows_a_sentence(group[0]):
            continue
        if all(m.text_x is not None and not label_is_box(m.line.words[m.text_from].text) for m in group):
            yield Run(group, style)


def _follows_a_sentence(marker: Marker) -> bool:
    return marker.first > 2 and marker.line.words[marker.first - 1].text[-1] in ".?"


def label_is_box(text: str) -> bool:
    label = label_of(text)
    return label is not None and label.kind == "tick"


def _same_list(previous: Marker, marker: Marker, lines: Sequence[Line]) -> bool:
    if marker.index == previous.index:
        return True
    if marker.index - previous.index > MAX_LINES_BETWEEN or (marker.first and _opens_entry(marker.line)):
        return False
    for index in range(previous.index + 1, marker.index):
        line = lines[index]
        hangs = line.indent > min(previous.x, marker.x) + 0.4 * line.size
        if not hangs and (STARTS_NUMBERED.match(line.text) or not _runs_on(lines[index - 1], line)):
            return False
    return marker.first == 0 or marker.text_x is None or marker.aligned(previous.x) != (previous.first == 0)


def _opens_entry(line: Line) -> bool:
    """`3.2 The text` begins an entry; `3.2 m/s` is an amount."""
    if re.match(r"(\d+(\.\d+)*[.)]|\(?[a-z][.)]|\(?[A-Z]\)) ", line.text):
        return True
    if not re.match(r"\d+(\.\d+)+ ", line.text):
        return False
    number, word = line.words[:2]
    return (
        (word.text[:3].istitle() and len(word.text) > 2)
        or len(line.words) > 5
        or 0.5 < (word.x0 - number.x1) / line.size < 4
    )


def _runs_on(above: Line, line: Line) -> bool:
    return above.wraps_into(line) or (line.text[0].islower() and not label_of(line.words[0].text))


def _before_boxes(boxes: list[Marker]) -> list[Marker]:
    """Where each box follows its option, the option begins after the last box or at the start of its cell."""
    moved = []
    for previous, box in zip([None, *boxes], boxes, strict=False):
        words = box.line.words
        if previous and previous.index == box.index:
            start = previous.text_from
        else:
            starts = [at for at in range(1, box.first) if words[at].x0 - words[at - 1].x1 > words[at].size]
            alone = not any(other.index == box.index for other in boxes if other is not box)
            start = 0 if alone else max(starts, default=0)
        moved.append(replace(box, first=start, text_from=start, word=words[start], leads=True))
    return moved
