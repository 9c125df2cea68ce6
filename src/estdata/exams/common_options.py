"""Options that are printed once, above the questions that they are for, as those of assertion and reason are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from estdata.exams.blocks import Block
from estdata.exams.draft import Draft
from estdata.exams.layout import Layout
from estdata.exams.options import read_options
from estdata.exams.passages import range_from

MAX_HEADING_LINES = 5


def read_common_options(layout: Layout, block: Block, later: Sequence[Block]) -> tuple[range, list[Draft]] | None:
    """The lines from where a question's block goes on with `For 19 to 22, choose from`, and the questions named."""
    runs = layout.runs_in(block.span)
    if len(runs) != 2 or not later or not later[0].number or layout.runs_in(later[0].span):
        return None
    first, run = later[0].number.path[-1], runs[1]
    above = range(max(runs[0].last + 1, run.start - MAX_HEADING_LINES), run.start)
    start, last = next(((at, end) for at in above if (end := range_from(layout, layout.lines[at].text, first))), (0, 0))
    named = list(takewhile(lambda own: own.number and own.number.path[-1] <= last, later))
    if not named or len(named) != last - first + 1 or any(layout.runs_in(own.span) for own in named):
        return None
    options, drafts = read_options(layout, run, block.span.stop).options, []
    for own in named:
        # The next part's heading may follow the last one.
        stop = next((at for at in own.body if layout.lines[at].bold and own is named[-1]), own.span.stop)
        number, lines = own.number.text if own.number else None, layout.lines[own.span.start : stop]
        draft = Draft(number, layout.stem(own.text_lines(layout, stop)), [replace(o) for o in options], lines)
        draft.shared = layout.lines[start : block.span.stop]
        drafts.append(draft)
    return range(start, stop), drafts
