"""Text that stands before questions: an instruction, a passage that they share, or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.exams.layout import ONLY_BLANKS, Layout

MIN_PASSAGE_WORDS = 8
LONG_TEXT_WORDS = 25


@dataclass
class Lead:
    """`last` is the last question that the passage is for, if the paper says. `announced`: it is called a passage."""

    instruction: list[Line]
    passage: list[Line]
    announced: bool = False
    last: int | None = None


def paragraphs(layout: Layout, lines: Sequence[Line]) -> list[list[Line]]:
    groups = [[line] for line in lines[:1]]
    for above, below in pairwise(lines):
        ends = layout.prose.starts_paragraph(above, below) or above.bold != below.bold
        if (ends or layout.points.search(above.text[-20:])) and not layout.points.fullmatch(below.text):
            groups.append([])
        groups[-1].append(below)
    return groups


def word_count(lines: Sequence[Line]) -> int:
    return sum(len(line.words) for line in lines)


def split_task_lead(layout: Layout, lines: Sequence[Line]) -> Lead:
    """Under a task's heading the instruction comes first, or last; whatever else is there is the passage."""
    lead = Lead([], [], announced=True)
    groups = paragraphs(layout, [line for line in lines if not ONLY_BLANKS.fullmatch(line.text)])
    for at, group in enumerate(groups):
        text = layout.text(group)
        if layout.language.regex("example").match(text):
            break
        commands = _is_instruction(layout, text)
        opening = not lead.passage and (commands or (not lead.instruction and (group[0].bold or len(groups) == 1)))
        if (
            not text
            or (opening and word_count(group) < (60 if commands else 25))
            or (commands and at == len(groups) - 1)
        ):
            lead.instruction += group
        else:
            lead.passage += group
    if word_count(lead.passage) < MIN_PASSAGE_WORDS:
        lead.instruction, lead.passage = sorted(lead.instruction + lead.passage, key=list(lines).index), []
    return lead


def split_loose_lead(layout: Layout, lines: Sequence[Line], first: int | None) -> Lead:
    """Between questions, or before the first, a passage begins after the last line that announces one."""
    language = layout.language
    span = re.compile(
        rf"(?<![\d.,])0*(\d{{1,3}})(?:\.?(?:, ?\d+)*\s?(?:[-–—]|{language.pattern('range')}|,)\s?(?:\w+ )?0*(\d{{1,3}}))(?!\d)"
    )
    groups = paragraphs(layout, lines)
    for at in reversed(range(len(groups))):
        text, below = layout.text(groups[at]), [line for group in groups[at + 1 :] for line in group]
        ranges = [(int(a), int(b)) for a, b in span.findall(text[:250]) if int(a) == first and int(a) < int(b)]
        names_text = language.mentions(text[:120], "passage")
        if ranges and word_count(groups[at]) >= 40:
            return Lead([], groups[at] + below, True, ranges[0][1])
        if ranges and word_count(below) >= MIN_PASSAGE_WORDS:
            return Lead(groups[at], below, names_text or ranges[0][1] - ranges[0][0] < 10, ranges[0][1])
        if ranges:
            above = [line for group in groups[:at] for line in group if line.page is groups[at][0].page]
            return Lead(groups[at], above if names_text else [], names_text, ranges[0][1])
        calls_to_read = names_text and (
            _is_instruction(layout, text) or (word_count(groups[at]) <= 3 and groups[at][0].bold)
        )
        if calls_to_read and word_count(groups[at]) < 30 and word_count(below) >= MIN_PASSAGE_WORDS:
            if not all(re.match(r"\d+[.)]|[•–-]", group[0].text) for group in groups[at + 1 :]):
                return Lead(groups[at], below, announced=True)
    while groups and (_is_heading(groups[-1]) or _is_instruction(layout, layout.text(groups[-1]))):
        groups.pop()
    prose: list[Line] = []
    while (
        groups
        and not re.match(r"\d+[.)] ", groups[-1][0].text)
        and groups[-1][0].page.number >= lines[-1].page.number - 1
    ):
        prose = groups.pop() + prose
    return Lead([], prose if word_count(prose) >= LONG_TEXT_WORDS else [])


def is_about(question: str, passage: str, least: int = 1) -> bool:
    """Whether they share uncommon words; five letters of each are compared, for the sake of endings."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"[^\W\d_]{5,}", text.casefold())}

    asked = stems(question)
    shared = len(asked & stems(passage))
    return shared >= max(least, 0.15 * least * len(asked))


def _is_instruction(layout: Layout, text: str) -> bool:
    verb = layout.language.regex("instruction")
    return len(text.split()) < 60 and any(verb.match(part) for part in re.split(r"(?<=[.?!:,]) ", text)[:3])


def _is_heading(group: list[Line]) -> bool:
    return len(group) <= 2 and (group[0].bold or group[0].text.isupper()) and not group[-1].text.endswith(SENTENCE_END)
