"""A paper's lines become questions: section by section, block by block, and then the text between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.blocks import Block, split_blocks
from estdata.exams.common_options import read_common_options
from estdata.exams.draft import Draft
from estdata.exams.judged import offer_verdicts
from estdata.exams.layout import ONLY_BLANKS, Layout
from estdata.exams.leads import Leads
from estdata.exams.markers import Run
from estdata.exams.numbering import Number, follows
from estdata.exams.passages import announced_at, end_of_statement, paragraphs, passage_after_open_question
from estdata.exams.question import BlockReader
from estdata.exams.question_table import read_question_table
from estdata.exams.sections import Section, split_sections
from estdata.exams.tasks import read_task
from estdata.exams.tasks.task import TaskReading, counts_on
from estdata.exams.unlabelled import read_unlabelled


@dataclass
class _Found:
    """The question, or the task's questions, on these lines."""

    drafts: list[Draft]
    span: range


def read_questions(layout: Layout, stop: int) -> tuple[list[Draft], int]:
    """The questions above line `stop`, open ones too, and the index of the line after the last closed one."""
    if rows := read_question_table(layout, stop):
        return rows, layout.lines.index(rows[-1].lines[-1]) + 1
    sections = split_sections(layout, stop)
    blocks = [split_blocks(layout, section, section.span) for section in sections]
    reader = _Reader(layout, BlockReader(layout, [block for own in blocks for block in own if block.number]))
    found = [reader.read_section(section, own) for section, own in zip(sections, blocks, strict=True)]
    if len(sections) > 1 and not any(
        draft.options and not draft.tentative for item in found[0] for draft in item.drafts
    ):
        found[0] = []  # the cover's numbered instructions
    if start := _after_cover(layout, [item for own in found for item in own]):
        found = [[item for item in own if item.span.start >= start] for own in found]
        for section in sections:
            section.span = range(min(max(section.span.start, start), section.span.stop), section.span.stop)
    for own in found:
        offer_verdicts(layout, [draft for item in own for draft in item.drafts])
    _attach_leads(Leads(layout, reader.blocks.figures), sections, found)
    items = [item for own in found for item in own]
    closed = [item for item in items if item.drafts[0].options]
    end = max((item.span.stop for item in [c for c in closed if not c.drafts[0].tentative] or closed), default=0)
    drafts = [draft for item in items for draft in item.drafts]
    return [draft for draft in drafts if draft.options or re.search(r"[^\W\d_]", draft.question)], end


def _after_cover(layout: Layout, items: list[_Found]) -> int:
    """Where the second page begins, if the count starts after an example or a list of rules on the first; else 0."""
    cover = list(takewhile(lambda item: layout.lines[item.span.start].page.number == 1, items))
    listed = [draft for item in cover for draft in item.drafts if draft.options]
    if not cover or len(listed) > 2 or (not listed and len(cover) > 2) or len(cover) == len(items):
        return 0
    start = next(index for index, line in enumerate(layout.lines) if line.page.number > 1)
    if all(len(line.words) > 8 for line in layout.lines[max(start - 4, 0) : start - 1]):
        return 0  # a passage may begin on the first page
    first = items[len(cover)].drafts[0]
    begins = re.fullmatch(r"0?1(?:\.1)?", first.number or "") and first.task in (None, "1", cover[-1].drafts[0].task)
    if not begins or any(d.shared or (not d.tentative and (d.number or "1").lstrip("0") == "1") for d in listed):
        return 0
    return start


def _last_of_count(number: Number) -> int:
    while number.next:
        number = number.next
    return number.index


def _is_at_the_edge(line: Line) -> bool:
    """A header or footer that was not recognised must not part questions from their passage."""
    return min(line.base, line.page.height - line.base) < 0.06 * line.page.height and not line.text.endswith(".")


def _attach_leads(leads: Leads, sections: list[Section], found: list[list[_Found]]) -> None:
    for section, items in zip(sections, found, strict=True):
        starts = [section.span.start, *(item.span.stop for item in items)]
        between = [leads.layout.lines[start : item.span.start] for start, item in zip(starts, items, strict=False)]
        breaks = [at for at, lines in enumerate(between) if not at or not all(map(_is_at_the_edge, lines))]
        for at, until in zip(breaks, [*breaks[1:], len(items)], strict=False):
            drafts = [draft for item in items[at:until] for draft in item.drafts]
            later = [draft for item in items[until:] for draft in item.drafts]
            if items[at].span.start >= section.span.start:
                leads.attach(range(starts[at], items[at].span.start), drafts, section, opens=not at, later=later)
    # Last, because a task's own passage comes before one that stands above the task.
    for order, (section, items) in enumerate(zip(sections[:-1], found, strict=False)):
        start = max(section.span.start, items[-1].span.stop if items else 0)
        later = [draft for own in found[order + 1 :] for item in own for draft in item.drafts]
        leads.attach_to_tasks(range(start, section.span.stop), later)
    leads.recall_passages([draft for items in found for item in items for draft in item.drafts])


@dataclass
class _Reader:
    layout: Layout
    blocks: BlockReader

    def read_section(self, section: Section, blocks: list[Block]) -> list[_Found]:
        items = self._read_as_task(section) or list(self._read_blocks(section, blocks))
        drafts = [draft for item in items for draft in item.drafts]
        self._name_lettered_parts(items)
        if section.kind == "task" and not any(draft.number for draft in drafts):
            for ordinal, draft in enumerate(drafts, 1):
                draft.number = str(ordinal)
        for draft in drafts if len(drafts) > 1 or blocks[0].number is None else ():
            draft.task = draft.task or section.name
        return items

    def _name_lettered_parts(self, items: list[_Found]) -> None:
        """Questions a), b) right under a number are that task's, even where it does not look like a heading."""
        task = None
        for item in items:
            draft = item.drafts[0]
            if draft.task or not (draft.number or "").isalpha():
                task = None
                continue
            if draft.number in ("a", "A"):
                above = self.layout.numbers_in(range(max(item.span.start - 4, 0), item.span.start))
                task = above[-1].text if above and above[-1].text.isdecimal() else None
            draft.task = task

    def _read_as_task(self, section: Section) -> list[_Found]:
        layout, span = self.layout, section.span
        reading = read_task(layout, section.title, span) if section.kind != "paper" else None
        if not reading:
            return []
        for number in layout.numbers_in(range(span.start, reading.start)):
            has_next = number.next is not None and number.next.index < span.stop
            heads_a_task = (
                section.kind == "part" and has_next and (_last_of_count(number) >= reading.end or not number.begins)
            )
            if len(number.path) > 1 or heads_a_task:
                return []
        items = [self._task(reading, span.start, section.name)]
        rest = split_blocks(layout, section, range(reading.end, span.stop))
        goes_on = any(
            b.number and (b.number.path[1:] or counts_on(reading.drafts[-1].number, b.number.text)) for b in rest
        )
        has_more = goes_on or layout.runs_in(range(reading.end, span.stop))
        return items + list(self._read_blocks(section, rest)) if has_more else items

    def _task(self, reading: TaskReading, start: int, name: str | None) -> _Found:
        span = range(start, reading.end)
        boxes = {word for line in self.layout.lines[start : span.stop] for word in line.words if word.text in "☐☒"}
        labels = {marker.word for run in self.layout.runs_in(span) for marker in run.markers}
        figures = self.blocks.figures.find(span, boxes | labels, ruled=True)
        for draft in reading.drafts:
            figures.flag(draft, "The task")
            draft.task = name
        return _Found(reading.drafts, span)

    def _read_blocks(self, section: Section, blocks: list[Block]) -> Iterator[_Found]:
        done = blocks[0].span.start
        for at, block in enumerate(blocks):
            if block.span.start < done:
                continue
            if common := read_common_options(self.layout, block, blocks[at + 1 :]):
                span, drafts = common
                yield from self._read_block(Block(block.number, range(block.span.start, span.start)), False)
                yield _Found(drafts, span)
                done = span.stop
                continue
            spread = self._nested_task(block, blocks[at + 1 :]) or self._spread_task(blocks[at:], done)
            if not spread and self._heads_closed_questions(block, blocks[at + 1 : at + 2]):
                continue  # its text is their instruction and passage
            is_cover = (
                block.number is None
                and section.kind == "paper"
                and (len(blocks) > 1 or block.span.stop < len(self.layout.lines))
            )
            for item in [spread] if spread else self._read_block(block, is_cover):
                done = item.span.stop
                yield item

    def _heads_closed_questions(self, block: Block, following: list[Block]) -> bool:
        child = following[0].number if following else None
        is_parent = block.number is not None and child is not None and child.path == (*block.number.path, 1)
        return is_parent and not self.layout.runs_in(block.span) and bool(self.layout.runs_in(following[0].span))

    def _nested_task(self, block: Block, later: list[Block]) -> _Found | None:
        """Question 8 whose 8.1, 8.2 are the entries of a table or list."""
        number = block.number
        own = list(takewhile(lambda b: number and b.number and b.number.path[:-1] == number.path, later))
        if not number or len(own) < 2:
            return None
        reading = read_task(self.layout, number.rest, range(number.index + 1, own[-1].span.stop))
        is_whole = reading and reading.start <= own[0].span.start and reading.end > own[-1].span.start
        return self._task(reading, block.span.start, number.text) if reading and is_whole else None

    def _spread_task(self, blocks: list[Block], start: int) -> _Found | None:
        """A task with no heading, whose entries carry the paper's own numbers and whose instruction is at `start`."""
        layout, first = self.layout, blocks[0]
        if first.number is None or start == first.span.start:
            return None
        last = next((at for at, block in enumerate(blocks) if layout.runs_in(block.span)), len(blocks) - 1)
        runs = layout.runs_in(first.span)
        if last == 0 and not (runs and runs[0].start == first.span.start < runs[0].last):
            return None
        # The last entry's block may hold the next task's heading and options.
        headings = [index for index in blocks[last].body if layout.lines[index].bold][:1] if last > 1 else []
        for stop in dict.fromkeys((*headings, blocks[last].span.stop, blocks[max(last - 1, 0)].span.stop)):
            reading = read_task(layout, None, range(start, stop))
            if reading and len(reading.drafts) > 1 and reading.start <= first.span.start:
                return self._task(reading, start, None)
        return None

    def _question_then_task(self, block: Block, run: Run) -> list[_Found]:
        """A task with no heading may lie in the block of the question before it."""
        layout, span = self.layout, block.span
        if (
            layout.styles[run.style] < 3
            or span.stop - run.last < 4
            or run.markers[0].first
            or run.start - span.start > 4
        ):
            return []
        if layout.language.mentions(layout.text(block.text_lines(layout, run.start)), "gap", "match", "false"):
            return []
        draft, end = self.blocks.read(block, run)
        # Its number may look so unlike the questions' that their count did not take it in.
        numbers = layout.numbers_in(range(end, end + 1))
        heading = next((n for n in numbers if n.bold and block.number and follows(block.number.path, n.path)), None)
        reading = read_task(layout, heading.rest if heading else None, range(end + bool(heading), span.stop))
        if not reading or len(reading.drafts) < 3 or reading.drafts[0].tentative:
            return []
        return [_Found([draft], range(span.start, end)), self._task(reading, end, heading.text if heading else None)]

    def _open_question_then_task(self, block: Block, number: Number) -> list[_Found]:
        """Under the room for an answer, a task with no heading may go on with the paper's numbers."""
        layout, start = self.layout, block.span.start
        room = [index for index in block.body if ONLY_BLANKS.fullmatch(layout.lines[index].text)]
        end = next((index + 1 for index in room if index + 1 not in room), block.span.stop)
        reading = read_task(layout, None, range(end, block.span.stop)) if block.span.stop - end > 2 else None
        if not reading or reading.drafts[0].number != str(number.path[-1] + 1):
            return []
        draft = Draft(number.text, layout.text(block.text_lines(layout, end)), [], layout.lines[start:end])
        return [_Found([draft], range(start, end)), self._task(reading, end, None)]

    def _read_block(self, block: Block, is_cover: bool) -> Iterator[_Found]:
        layout, number, start = self.layout, block.number, block.span.start
        runs = self.blocks.option_runs(block)
        if runs and number and (both := self._question_then_task(block, runs[0])):
            yield from both
            return
        if number and not runs and (both := self._open_question_then_task(block, number)):
            yield from both
            return
        if (number or runs) and (reading := read_task(layout, number.rest if number else None, block.body)):
            yield self._task(reading, start, number.text if number else None)
            return
        if is_cover:
            runs = [run for run in runs if layout.styles[run.style] > max(len(layout.runs) / 2, 2)]
        if number and not runs:
            end = announced_at(layout, block.body, number.path[-1] + 1)
            end = passage_after_open_question(layout, range(block.body.start, end))
            end = end_of_statement(layout, range(start, end))
            text, lines = block.text_lines(layout, end), layout.lines[start:end]
            draft = read_unlabelled(layout, number.text, text, lines) or Draft(
                number.text, layout.text(text), [], lines
            )
            if draft.options:
                self.blocks.figures.find(range(start, end), ruled=True).flag(draft)
            else:
                self.blocks.offer_drawn_options(draft, range(start, end))
            yield _Found([draft], range(start, end))
        for run, following in zip(runs, [*runs[1:], None], strict=False):
            if number is None and run is runs[0] and (above := paragraphs(layout, layout.lines[start : run.start])):
                start = run.start - len(above[-1])
            draft, end = self.blocks.read(
                Block(number, range(start, following.start if following else block.span.stop)), run
            )
            yield _Found([draft], range(start, end))
            number, start = None, end
