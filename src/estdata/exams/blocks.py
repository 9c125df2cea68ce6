"""A section cut at its questions' numbers."""

from dataclasses import dataclass
from itertools import pairwise

from estdata.documents.model import Line
from estdata.exams.layout import Layout
from estdata.exams.markers import Run
from estdata.exams.numbering import Number, best_chain, follows
from estdata.exams.passages import paragraphs
from estdata.exams.sections import Section


@dataclass
class Block:
    """From a question's number to the next one's. The text above a section's first number is a block with none."""

    number: Number | None
    span: range

    @property
    def body(self) -> range:
        return range(self.number.index + 1, self.span.stop) if self.number else self.span

    def text_lines(self, layout: Layout, stop: int) -> list[Line]:
        """Its lines up to `stop`, without the number."""
        if not self.number:
            return layout.lines[self.span.start : stop]
        own = [self.number.rest] if self.number.rest and self.number.index < stop else []
        return [*layout.lines[self.span.start : self.number.index], *own, *layout.lines[self.number.index + 1 : stop]]


def split_blocks(layout: Layout, section: Section, span: range) -> list[Block]:
    runs = layout.runs_in(span)
    chain = best_chain(layout.numbers_in(span), runs, span.stop)
    if section.heading and span == section.span and not _has_questions(layout, section.heading, chain, runs):
        if (
            len(runs) > 1
            and len({run.style for run in runs}) == 1
            and all(a.last + 1 < b.start for a, b in pairwise(runs))
        ):
            return [Block(None, span)]
        return [Block(section.heading, range(span.start - 1, span.stop))]
    if section.kind == "paper" and runs:
        chain = _without_cover(layout, chain, len(runs))
    bounds = [*(_start(layout, number, span.start) for number in chain), span.stop]
    blocks = [Block(number, range(start, stop)) for number, (start, stop) in zip(chain, pairwise(bounds), strict=True)]
    return [Block(None, range(span.start, bounds[0])), *blocks]


def _without_cover(layout: Layout, chain: list[Number], runs: int) -> list[Number]:
    """Leading lists with next to no options under them are the cover's instructions."""
    for at in range(len(chain) - 1, 0, -1):
        if chain[at].begins and not follows(chain[at - 1].path, chain[at].path):
            most = max(layout.styles.values())
            above = layout.runs_in(range(chain[0].index, chain[at].index))
            is_on_cover = chain[at - 1].line.page.number == 1 < chain[at].line.page.number
            before = sum(not is_on_cover or 10 * layout.styles[run.style] > most for run in above)
            if 4 * before < min(at, runs):
                return chain[at:]
    return chain


def _start(layout: Layout, number: Number, first: int) -> int:
    """In a table a number may stand beside the middle of its stem, so that the stem begins above it."""
    lines, start = layout.lines, number.index
    text = number.rest or (lines[start + 1] if start + 1 < len(lines) else None)
    if text is None or text.x0 < number.line.words[0].x1 or start == first:
        return start
    half_a_line = number.rest is None and layout.prose.close_below(lines[start - 1], number.line, 0.7)
    goes_on = number.rest is not None and text.text[0].islower() and lines[start - 1].wraps_into(text)
    # A tall number's baseline may be the second line's.
    is_tall = number.rest is not None and number.size > 1.1 * text.size and not lines[start - 1].bold
    is_tall = is_tall and start > first + 1 and not layout.prose.close_below(lines[start - 2], lines[start - 1], 1.5)
    beside = lines[start - 1]
    is_spanned = (
        number.size > 1.5 * text.size and beside.column is text.column and beside.base > text.base - number.size
    )
    if is_spanned and abs(beside.x0 - text.x0) < 1.5:
        start -= 1
    while (half_a_line or goes_on or is_tall) and start > first and abs(lines[start - 1].x0 - text.x0) < 1.5:
        if not layout.prose.close_below(lines[start - 1], lines[start], 1.1):
            break
        start -= 1
    return start


def _has_questions(layout: Layout, heading: Number, chain: list[Number], runs: list[Run]) -> bool:
    """Whether a task holds numbered questions, or is one question whose stem may hold numbered statements."""
    if any(number.path[:1] == heading.path and len(number.path) > 1 for number in chain):
        return True
    if len(runs) > 1:
        return any(layout.runs_in(range(a.index, b.index)) for a, b in pairwise(chain))
    above = [number for number in chain if runs and number.index <= runs[0].start]
    if not above or len(paragraphs(layout, layout.lines[above[-1].index : runs[0].start])) != 1:
        return False
    counts = above[0].begins or above[0].before or above[0].next
    if len(above) == 1 and above[0].wrapper in ("", "°") and (above[0].penalty > 0.4 or not counts):
        return False  # an amount that has wrapped to the start of a line, or a figure's label
    alone = (
        len(above) == 1
        and bool(above[0].wrapper)
        and above[0].penalty <= 0
        and not above[0].keyword
        and not above[0].next
    )
    return alone or layout.lines[runs[0].start - 1].text.endswith(("?", ":"))
