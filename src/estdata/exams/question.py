"""One block's stem and options become a draft."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from estdata.documents.cells import line_up
from estdata.documents.labels import label_of
from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.exams.blocks import Block
from estdata.exams.draft import Draft, Option
from estdata.exams.figures import FigureFinder
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS, Layout
from estdata.exams.markers import Run
from estdata.exams.options import OptionBlock, read_options
from estdata.exams.passages import announced_at, paragraphs

MAX_SOLUTION_LINES = 30
MIN_HABIT = 3
_CODE = re.compile(r"[(\[]?(?=\S*\d{3})[A-Z\d_./-]{4,}[)\]]?")
_PART_POINTS = re.compile(r"[.?!] \(\d(?:[.,]5)?\)$")
_ARROWS = re.compile(r"[←-↙⇐-⇙➔ ]+")
_MORE_BOXES = re.compile(r"[☐□][☐□ –-]*")
_ROOM_TO_WRITE = re.compile(rf"{BLANK_LINE}\W*$")


class BlockReader:
    """`blocks` are all of the paper's numbered ones, which show its habits."""

    def __init__(self, layout: Layout, blocks: Sequence[Block]) -> None:
        self.layout = layout
        closed = [block for block in blocks if layout.runs_in(block.span)]
        self.figures = FigureFinder(layout.lines, [block.span for block in closed])
        self._tags = self._repeated_tags(closed)

    def _repeated_tags(self, blocks: Sequence[Block]) -> set[str]:
        """First lines that name a question's type or give its code, as most questions of some papers have."""
        tags = []
        for block in blocks:
            stem = block.text_lines(self.layout, self.layout.runs_in(block.span)[0].start)
            # Beside `Question 3` there may be more: its code, level and points.
            longest = 8 if block.number and block.number.keyword and block.number.rest else 2
            if len(stem) > 1 and len(stem[0].words) <= longest and not stem[0].text.endswith(SENTENCE_END):
                tags += [stem[0].text] * (not stem[1].text[0].islower())
                # The marking rule may have a second line.
                is_a_rule = stem[2:] and ":" in stem[1].text and stem[1].text[-1].isdigit()
                tags += [stem[1].text] * bool(is_a_rule and self.layout.language.mentions(stem[1].text, "points"))
        counts = Counter(re.sub(r"\d+", "#", tag) for tag in tags)
        tags = [tag for tag in tags if counts[re.sub(r"\d+", "#", tag)] > 1 or _CODE.fullmatch(tag)]
        return set(tags) if len(tags) >= max(3, 0.6 * len(blocks)) else set()

    def option_runs(self, block: Block) -> list[Run]:
        """The runs that are options; others in a block are statements in its stem, or lists in what follows it."""
        layout, runs = self.layout, self.layout.runs_in(block.span)
        if not runs:
            lists = [run for run in layout.lists if run.start in block.body and run.last in block.span]
            return lists[-1:] if block.number else []
        most = max(layout.styles[run.style] for run in runs)
        usual = [run for run in runs if 2 * layout.styles[run.style] > most]
        own = [run for run in usual if run.style == usual[-1].style]
        # Of two runs with nothing between them, the first is part of the stem.
        return [
            run for run, after in zip(own, [*own[1:], None], strict=True) if not after or self._has_stem(run, after)
        ]

    def _has_stem(self, before: Run, run: Run) -> bool:
        """Whether there is more between two runs than the rest of the first one's last entry."""
        between = self.layout.lines[before.last + 1 : run.start]
        wraps = (a.wraps_into(b) for a, b in zip(self.layout.lines[before.last : run.start], between, strict=False))
        return bool(between) and not (run.style.kind == "digit" and all(wraps) and between[-1].text[-1] not in "?:")

    def read(self, block: Block, run: Run) -> tuple[Draft, int]:
        """The question, and the index of the line after it."""
        layout, span = self.layout, block.span
        markers = {word for m in run.markers for word in m.line.words[m.first : max(m.text_from, m.first + 1)]}
        markers |= {word for m in run.markers for word in m.line.words if word.text in "☐☒" and m.first == m.text_from}
        around = self.figures.find(range(span.start, run.last + 1), markers)
        options = read_options(layout, run, span.stop, around.is_label)
        figures = around if options.end == run.last + 1 else self.figures.find(range(span.start, options.end), markers)
        figures.has_table = not figures.pictures and self.figures.has_table(range(span.start + 1, options.start - 1))
        stem = figures.without_labels(self._stem(block, options))
        number = block.number.text if block.number else None
        printed = block.number.answer if block.number else None
        stem = [line for line in stem if not (printed and block.number and line is block.number.rest)]
        draft = Draft(number, layout.stem(stem), options.options, layout.lines[span.start : options.end])
        draft.stated = printed
        figures.flag(draft)
        if (
            not draft.flags
            and self.figures.has_shapes(range(span.start, options.end))
            and layout.language.mentions(draft.question, "picture")
        ):
            draft.flag("picture", "It speaks of a picture, and something is drawn in it.")
        if not draft.flags and any(_ARROWS.fullmatch(line.text) for line in stem):
            draft.flag("picture", "It has arrows on a line of their own, as a diagram does.")
        if not draft.flags and _side_by_side(stem):
            draft.flag("table", "The question has text side by side, which may have been read in the wrong order.")
        if not draft.flags and _are_table_rows(options.options, stem):
            draft.flag("table", "The options are the rows of a table, whose columns their text does not keep.")
        if not draft.flags and (aside := _set_apart(stem)) and aside in draft.question:
            draft.flag("layout", f"{aside!r} stands apart at the right, and may be no part of the question.")
        if any(own.style == run.style and own.last < run.start for own in layout.runs_in(span)):
            draft.flag("layout", "Its text holds a list like its options, which may be another question's.")
        if any(map(_holds_a_heading, options.options)):
            draft.flag("layout", "An option holds what looks like the start of another question.")
        if options.doubt:
            draft.flag("layout", options.doubt)
        end = self._read_tail(draft, range(options.end, span.stop))
        if all(_PART_POINTS.search(option.text) for option in draft.options) or self._only_sets_tasks(draft, run):
            draft.options = []  # the parts of an open question
        if run.style.kind == "tick" and all(_MORE_BOXES.fullmatch(option.text) for option in draft.options):
            draft.number, draft.options = None, []  # room for the candidate's code
        draft.tentative = bool(draft.options) and self._may_be_open(draft, run, span.stop - end)
        return draft, end

    def _only_sets_tasks(self, draft: Draft, run: Run) -> bool:
        """Whether a task's heading has nothing under it but sentences, lettered unlike the paper's options."""
        is_unusual = 4 * self.layout.styles[run.style] < len(self.layout.runs)
        are_sentences = all(len(option.text.split()) > 4 and option.text[-1] in ".?!" for option in draft.options)
        return is_unusual and are_sentences and not draft.question and len(self.layout.runs) > 12

    def offer_drawn_options(self, draft: Draft, span: range) -> None:
        """Options may be pictures, letters and all. They count if the key names one of the paper's usual letters."""
        labels = Counter(tuple(marker.label.name for marker in run.markers) for run in self.layout.runs)
        usual, count = labels.most_common(1)[0] if labels else (("",), 0)
        is_asked = re.search(r"[^\W\d_]{3}", draft.question) and not _ROOM_TO_WRITE.search(draft.question)
        if count < MIN_HABIT or not usual[0].isalpha() or not is_asked:
            return
        if (figures := self.figures.find(span)).pictures:
            draft.options, draft.tentative = [Option(label, "") for label in usual], True
            figures.flag(draft)

    def _stem(self, block: Block, options: OptionBlock) -> list[Line]:
        beside, number = options.beside, block.number
        if number and number.index == options.start and beside:
            first = beside[0].after(len(number.line.text) - len(number.rest.text if number.rest else ""))
            beside = [first, *beside[1:]] if first else beside[1:]
        stem = block.text_lines(self.layout, options.start) + beside
        stem = list(dropwhile(lambda line: line.text in self._tags, stem[:2])) + stem[2:]
        stem = stem[:-1] if len(stem) > 1 and self._is_prompt(stem[-1]) else stem
        stem = [line.part(line.words[:-1]) if _ends_in_answer_box(line) else line for line in stem]
        stem = [_without_numbered_box(line, number.text) for line in stem] if number else stem
        return [line for line in stem if not ONLY_BLANKS.fullmatch(line.text) or len(line.text) < 25]

    def _is_prompt(self, line: Line) -> bool:
        """A form's `Select one:` or `Answer` between the stem and its options."""
        if len(line.words) == 1 and line.text[0].isupper() and self.layout.language.means(line.text, "answer"):
            return True
        if len(line.words) > 2 or line.text[-1] != ":" or not line.text[0].isupper():
            return False
        language = self.layout.language
        return language.means(line.words[0].text, "instruction") and language.means(line.words[-1].text, "filler")

    def _read_tail(self, draft: Draft, span: range) -> int:
        """Take an answer that is printed under the options, with its explanation; doubt other text that is close."""
        layout = self.layout
        # A worked solution may come first, and its letter last.
        matches = ((index, layout.stated_answer.match(layout.lines[index].text)) for index in span[:MAX_SOLUTION_LINES])
        letters = [index for index, match in matches if match and re.fullmatch(r"\(?[A-Ea-e]\W{0,2}", match[1])]
        for index in letters if len(letters) == 1 else span[:3]:
            if stated := layout.stated_answer.match(layout.lines[index].text):
                if not stated[1] and index + 1 in span and len(layout.lines[index + 1].text) < 4:
                    draft.stated = layout.lines[index + 1].text
                    return index + 2
                if ONLY_BLANKS.fullmatch(stated[1]):
                    return index + 1
                whole = layout.text(paragraphs(layout, layout.lines[index : span.stop])[0])[stated.start(1) :]
                draft.stated = whole if any(whole == option.text for option in draft.options) else stated[1]
                following = int(draft.number) + 1 if draft.number and draft.number.isdecimal() else 0
                return announced_at(layout, span, following)
        if span and (letter := _solutions_letter(draft, layout.lines[span.start])):
            draft.stated = letter
            return span.stop
        if span:
            line, above = layout.lines[span.start], layout.lines[span.start - 1]
            plain = not line.bold and not line.text.isupper() and abs(line.size - above.size) < 0.1 * line.size
            worded = sum(map(str.isalnum, layout.text([line]))) > (3 if line.page.scanned else 0)
            close = layout.prose.close_below(above, line, 1.1) and len(span) < 3
            if plain and worded and not draft.pictures and (close or line.text[0].islower()):
                draft.flag("layout", f"Text after the last option was left out: {line.text[:40]!r}.")
            elif line.column is above.column and sum(map(_is_labelled, line.cells())) > 1:
                draft.flag("layout", f"What follows its options looks like more of them: {line.text[:40]!r}.")
        return span.start

    def _may_be_open(self, draft: Draft, run: Run, lines_after: int) -> bool:
        """Lettered parts of an open question, and plain lists, look like options too."""
        layout, options = self.layout, draft.options
        if 2 * sum(bool(_ROOM_TO_WRITE.search(option.text[-12:])) for option in options) >= len(options):
            return True
        if run not in layout.runs or not (
            draft.pictures or any(option.text for option in options) or "?" in draft.question
        ):
            return True
        if layout.styles[run.style] >= max(3, len(layout.runs) / 4):
            return False
        tasks = (o.text.endswith("?") or _earns_points(layout, o) for o in options)
        if all(tasks) or (run.style.kind == "digit" and lines_after > 1):
            return True
        bare = not run.style.wrapper and run.style.kind != "tick"
        return not draft.question.endswith("?") and (bare or lines_after > 6 or not draft.number)


def _earns_points(layout: Layout, option: Option) -> bool:
    return bool(option.lines and layout.points.search(option.lines[-1].text) and layout.text(option.lines))


def _solutions_letter(draft: Draft, line: Line) -> str | None:
    """An option's letter again, in another colour, opens the worked solution."""
    word = line.words[0]
    markers = [option.marker for option in draft.options if option.marker and option.label]
    is_coloured = all(marker.style.colour != word.style.colour for marker in markers)
    return word.text if is_coloured and word.text[-1] in ".)" and word.text in [m.text for m in markers] else None


def _is_labelled(cell: Line) -> bool:
    label = label_of(cell.words[0].text)
    return bool(label and label.wrapper) and any(
        character.isalnum() for word in cell.words[1:] for character in word.text
    )


def _holds_a_heading(option: Option) -> bool:
    later = (piece for piece in option.lines[1:] if piece.words[0].style.bold > option.lines[0].bold)
    return any(re.match(r"\d{1,3}[.)] ", piece.text) for piece in later)


def _are_table_rows(options: Sequence[Option], stem: Sequence[Line]) -> bool:
    """Their cells are far apart, or stand under the headings that end the stem."""
    headings = stem[-1].cells(0.9) if len(stem) > 1 and len(stem[-1].words) < 9 else []
    rows = ([cell for piece in option.lines for cell in piece.cells(0.9)] for option in options)
    is_headed = len(headings) > 1 and all(len(cells) == len(headings) for cells in rows)
    return is_headed or 2 * sum(map(_has_cells, options)) > len(options)


def _has_cells(option: Option) -> bool:
    worded = [piece for piece in option.lines[:3] if any(map(str.isalnum, piece.text))]
    return len(worded) > 1 and worded[0].base == worded[1].base and worded[1].x0 - worded[0].x1 > 2.5 * worded[0].size


def _set_apart(stem: Sequence[Line]) -> str | None:
    """A few words at the page's right edge, far from the rest of their line."""
    for line in (line for line in stem if line.x1 > 0.8 * line.page.width):
        *text, last = line.cells(3)
        is_justified = len(text) > 1 or last.text[0].islower()
        if text and not is_justified and len(last.words) < 5 and last.x0 > 0.7 * line.page.width:
            return last.text
    return None


def _without_numbered_box(line: Line, number: str) -> Line:
    """The box or line for the answer in the margin may repeat the question's number."""
    if line.text[-1] not in "☐_" or len(line.words) < 3 or line.words[-2].text.rstrip(".)") != number:
        return line
    return line.part(line.words[:-2]) if line.words[-2].x0 - line.words[-3].x1 > 0.7 * line.size else line


def _ends_in_answer_box(line: Line) -> bool:
    words = line.words
    return len(words) > 1 and words[-1].text in "☐□" and words[-1].x0 - words[-2].x1 > 2 * line.size


def _side_by_side(lines: list[Line]) -> bool:
    """Whether lines have a gap that is far wider than their spaces, as columns or a table without rules do."""
    rows = [line.cells(0.9) for line in lines]
    if any(len(above) > 2 and line_up(above, below) for above, below in pairwise(rows)):
        return True
    lines = [line for line, cells in zip(lines, rows, strict=True) if cells[1:]]
    split = [cells for line in lines if 1 < len(cells := line.cells(1.6)) <= (len(line.words) + 1) / 2]
    split = [cells for cells in split if len(cells) > 2 or len(cells[0].text) > 4]
    return len(split) > 1 or any(min(len(cell.words) for cell in cells) > 2 for cells in split)
