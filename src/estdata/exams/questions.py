"""A paper's lines become questions: sections, then numbered blocks, then each block's stem and options."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.exams.draft import Draft
from estdata.exams.figures import FigureFinder
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS, Layout
from estdata.exams.leads import attach_lead
from estdata.exams.markers import Run
from estdata.exams.numbering import Number, best_chain, follows
from estdata.exams.options import read_options
from estdata.exams.passages import paragraphs
from estdata.exams.sections import Section, split_sections
from estdata.exams.tasks import read_task

_CODE = re.compile(r"[(\[]?(?=\S*\d{3})[A-Z\d_./-]{4,}[)\]]?")


@dataclass
class _Block:
    """From a question's number to the next one's. Text above a first number is a block with none."""

    number: Number | None
    span: range

    @property
    def body(self) -> range:
        return range(self.span.start + bool(self.number), self.span.stop)


class QuestionReader:
    """After `read`, `used` is the index of the line after the last question."""

    def __init__(self, layout: Layout, stop: int) -> None:
        self.layout = layout
        self.used = 0
        self._sections = split_sections(layout, stop)
        self._blocks = {id(section): self._split(section, section.span) for section in self._sections}
        blocks = [block for own in self._blocks.values() for block in own if block.number]
        self._figures = FigureFinder(layout.lines, [block.span for block in blocks if layout.runs_in(block.span)])
        self._tags = self._repeated_tags(blocks)

    def read(self) -> list[Draft]:
        drafts = []
        for section in self._sections:
            found = self._read_section(section)
            for draft in found:
                draft.task = draft.task or (section.name if draft.number != section.name or len(found) > 1 else None)
            is_cover = section is self._sections[0] and section is not self._sections[-1]
            drafts += [] if is_cover and not any(draft.options for draft in found) else found
        return [draft for draft in drafts if draft.options or re.search(r"[^\W\d_]", draft.question)]

    def _split(self, section: Section, span: range) -> list[_Block]:
        layout, runs = self.layout, self.layout.runs_in(span)
        chain = best_chain(layout.numbers_in(span), runs, span.stop)
        if section.heading and span == section.span and not self._has_questions(section.heading, chain, runs):
            return [_Block(section.heading, range(span.start - 1, span.stop))]
        # Leading lists with no options under them are the cover's instructions.
        restarts = [
            at for at in range(1, len(chain)) if not follows(chain[at - 1].path, chain[at].path) and chain[at].begins
        ]
        for at in reversed(restarts):
            before = layout.runs_in(range(chain[0].index, chain[at].index))
            if runs and section.kind == "paper" and 4 * len(before) < at and len(before) < len(runs) / 4:
                chain = chain[at:]
                break
        starts = [number.index for number in chain]
        blocks = [_Block(n, range(a, b)) for n, (a, b) in zip(chain, pairwise([*starts, span.stop]), strict=True)]
        return [_Block(None, range(span.start, starts[0] if starts else span.stop)), *blocks]

    def _has_questions(self, heading: Number, chain: list[Number], runs: list[Run]) -> bool:
        """Whether a task holds numbered questions, or is one question whose stem may hold numbered statements."""
        if any(number.path[:1] == heading.path and len(number.path) > 1 for number in chain):
            return True
        if not chain or not runs or (len(runs) > 1 and len({run.style for run in runs}) == len(runs)):
            return False
        if len(runs) > 1:
            return sum(bool(self.layout.runs_in(range(a.index, b.index))) for a, b in pairwise(chain)) > 0
        above = [number for number in chain if number.index <= runs[0].start]
        asks = self.layout.lines[runs[0].start - 1].text.endswith(("?", ":")) and bool(above)
        last_paragraph = paragraphs(self.layout, self.layout.lines[above[-1].index : runs[0].start]) if above else []
        alone = len(above) == 1 and bool(above[0].wrapper) and not above[0].penalty and not above[0].next
        return len(last_paragraph) == 1 and (asks or alone)

    def _repeated_tags(self, blocks: list[_Block]) -> set[str]:
        """First lines that name a question's type or give its code, as most questions of some papers have."""
        firsts = [self._stem_lines(block.number, block.body)[:2] for block in blocks]
        tags = [line.text for line, below in (pair for pair in firsts if len(pair) == 2) if self._is_tag(line, below)]
        counts = Counter(tags)
        tags = [tag for tag in tags if counts[tag] > 1 or _CODE.fullmatch(tag)]
        return set(tags) if len(tags) >= max(3, 0.6 * len(blocks)) else set()

    def _is_tag(self, line: Line, below: Line) -> bool:
        short = len(line.words) <= 2 and not line.text.endswith(SENTENCE_END) and not below.text[0].islower()
        return short and not any(run.markers[0].line is below for run in self.layout.runs)

    def _stem_lines(self, number: Number | None, span: range) -> list[Line]:
        return ([number.rest] if number and number.rest else []) + self.layout.lines[span.start : span.stop]

    def _read_section(self, section: Section) -> list[Draft]:
        blocks = self._blocks[id(section)]
        if section.kind != "paper" and (reading := read_task(self.layout, section.title, section.span)):
            nested = any(len(n.path) > 1 for n in self.layout.numbers_in(range(section.span.start, reading.start)))
            if not nested:
                self._finish_task(reading.drafts, range(section.span.start, reading.end))
                rest = self._split(section, range(reading.end, section.span.stop))
                further = [block for block in rest[1:] if block.number and len(block.number.path) > 1]
                return reading.drafts + (
                    self._read_blocks(section, rest)
                    if further or self.layout.runs_in(range(reading.end, section.span.stop))
                    else []
                )
        return self._read_blocks(section, blocks)

    def _finish_task(self, drafts: list[Draft], span: range) -> None:
        boxes = {word for line in self.layout.lines[span.start : span.stop] for word in line.words if word.text in "☐☒"}
        figures = self._figures.find(span, boxes, ruled=True)
        for draft in drafts:
            figures.flag(draft, "The task")
        self.used = max(self.used, span.stop)

    def _read_blocks(self, section: Section, blocks: list[_Block]) -> list[Draft]:
        groups: list[tuple[range, list[Draft]]] = []
        done, at = blocks[0].span.start, 0
        while at < len(blocks):
            block = blocks[at]
            found, end, taken = self._read_spread_task(blocks, at, done)
            if not found:
                found, end = self._read_block(block, first=not groups and section.kind == "paper")
            if found:
                start = (
                    self.layout.lines.index(found[0].lines[0], done)
                    if not taken and found[0].lines[0] in self.layout.lines[done:end]
                    else done
                )
                if start > done or not groups:
                    groups.append((range(done, start), []))
                groups[-1][1].extend(found)
                done = end
            at += taken or 1
        for order, (lead, drafts) in enumerate(groups):
            title = [section.title] if section.title and not order and blocks[0].number is None else []
            attach_lead(self.layout, self._figures, title, lead, drafts, section, opens=not order)
        return [draft for _, drafts in groups for draft in drafts]

    def _read_spread_task(self, blocks: list[_Block], at: int, done: int) -> tuple[list[Draft], int, int]:
        """A task whose entries carry the paper's own numbers: its drafts, its end, and how many blocks it took."""
        layout, last = self.layout, at
        while last + 1 < len(blocks) and not layout.runs_in(blocks[last].span):
            last += 1
        runs = layout.runs_in(blocks[at].span)
        beside = bool(runs) and runs[0].start == blocks[at].span.start and runs[0].last > runs[0].start
        if blocks[at].number is None or (last == at and not beside) or done == blocks[at].span.start:
            return [], done, 0
        for until in dict.fromkeys((last, max(last - 1, at))):
            reading = read_task(layout, None, range(done, blocks[until].span.stop))
            if reading and len(reading.drafts) > 1 and reading.start <= blocks[at].span.start:
                self._finish_task(reading.drafts, range(done, reading.end))
                return reading.drafts, reading.end, sum(block.span.start < reading.end for block in blocks[at:]) or 1
        return [], done, 0

    def _read_block(self, block: _Block, first: bool) -> tuple[list[Draft], int]:
        layout, number = self.layout, block.number
        runs = layout.runs_in(block.span)
        if (number or runs) and (reading := read_task(layout, number.rest if number else None, block.body)):
            self._finish_task(reading.drafts, range(block.span.start, reading.end))
            for draft in reading.drafts:
                draft.task = number.text if number else None
            return reading.drafts, reading.end
        fallback = [run for run in layout.lists if run.start in block.body and run.last in block.span]
        runs = self._option_runs(runs) or (fallback[-1:] if number else [])
        if number is None and first and len(self._sections) + len(self._blocks[id(self._sections[0])]) > 2:
            runs = [run for run in runs if layout.styles[run.style] > len(layout.runs) / 2 and len(layout.runs) > 2]
        if not runs:
            lines = layout.lines[block.span.start : block.span.stop]
            if number is None:
                return [], block.span.start
            return [Draft(number.text, layout.text(self._stem_lines(number, block.body)), [], lines)], block.span.stop
        drafts, start = [], block.span.start
        for run, following in zip(runs, [*runs[1:], None], strict=True):
            if number is None and not drafts:
                above = paragraphs(layout, layout.lines[start : run.start])
                start = run.start - len(above[-1]) if above else start
            draft, start = self._read_question(
                number, range(start, following.start if following else block.span.stop), run
            )
            drafts.append(draft)
            number = None
        return drafts, start

    def _option_runs(self, runs: list[Run]) -> list[Run]:
        """The runs that are options; others in a block are statements in its stem, or lists in what follows it."""
        if len(runs) < 2:
            return runs
        styles = self.layout.styles
        most = max(styles[run.style] for run in runs)
        usual = [run for run in runs if 2 * styles[run.style] > most]
        own = [run for run in usual if run.style == usual[-1].style]
        # Two runs with nothing between them, or the second citing the first's letters, belong to one question.
        return [
            run for run, after in zip(own, [*own[1:], None], strict=True) if not after or after.start > run.last + 1
        ]

    def _read_question(self, number: Number | None, span: range, run: Run) -> tuple[Draft, int]:
        layout, lines = self.layout, self.layout.lines
        markers = {word for m in run.markers for word in m.line.words[m.first : max(m.text_from, m.first + 1)]}
        markers |= {word for m in run.markers for word in m.line.words if word.text in "☐☒" and m.first == m.text_from}
        around = self._figures.find(range(span.start, run.last + 1), markers)
        block = read_options(layout, run, span.stop, around.is_label)
        figures = self._figures.find(range(span.start, block.end), markers, grid=range(span.start + 1, block.start - 1))
        if block.start == span.start and number:
            beside = (
                block.beside[0].after(len(number.line.text) - len(number.rest.text if number.rest else ""))
                if block.beside
                else None
            )
            stem = ([beside] if beside else []) + block.beside[1:]
        else:
            stem = self._stem_lines(number, range(span.start + bool(number), block.start)) + block.beside
        stem = figures.without_labels(stem[1:] if stem and stem[0].text in self._tags else stem)
        stem = [line for line in stem if not ONLY_BLANKS.fullmatch(line.text) or len(line.text) < 25]
        draft = Draft(number.text if number else None, layout.text(stem), block.options, lines[span.start : block.end])
        figures.flag(draft)
        if block.doubt:
            draft.flag("layout", block.doubt)
        end = self._read_tail(draft, range(block.end, span.stop))
        draft.tentative = self._may_be_open(draft, run, span.stop - end)
        self.used = max(self.used, end)
        return draft, end

    def _read_tail(self, draft: Draft, span: range) -> int:
        """Take an answer that is printed under the options, with its explanation; doubt other text that is close."""
        layout = self.layout
        for index in span[:3]:
            if stated := layout.stated_answer.match(layout.lines[index].text):
                if not ONLY_BLANKS.fullmatch(stated[1]):
                    draft.stated = stated[1]
                    return span.stop
                return index + 1
        if span:
            line, above = layout.lines[span.start], layout.lines[span.start - 1]
            plain = not line.bold and not line.text.isupper() and abs(line.size - above.size) < 0.1 * line.size
            worded = sum(map(str.isalnum, layout.text([line]))) > (3 if line.page.scanned else 0)
            close = layout.prose.close_below(above, line, 1.1) and len(span) < 3
            if plain and worded and not draft.pictures and (close or line.text[0].islower()):
                draft.flag("layout", f"Text after the last option was left out: {line.text[:40]!r}.")
        return span.start

    def _may_be_open(self, draft: Draft, run: Run, lines_after: int) -> bool:
        """Lettered parts of an open question, and plain lists, look like options too."""
        layout, texts = self.layout, [option.text for option in draft.options]
        to_write = sum(bool(re.search(rf"{BLANK_LINE}\W*$", text)) for text in texts)
        commands = sum(
            text.endswith("?") or bool(layout.points.search(o.lines[-1].text))
            for o, text in zip(draft.options, texts, strict=True)
            if o.lines
        )
        rare = layout.styles[run.style] < max(3, len(layout.runs) / 4)
        if rare and not run.style.wrapper and run.style.kind != "tick" and not draft.question.endswith("?"):
            return True
        if run.style.kind == "digit" and (run not in layout.runs or (rare and lines_after > 1)):
            return True
        return (
            2 * to_write >= len(texts)
            or (commands == len(texts) and rare)
            or (rare and (lines_after > 6 or not draft.number) and not draft.question.endswith("?"))
        )
