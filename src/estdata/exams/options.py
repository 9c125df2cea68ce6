"""The text of each option of a run, wherever its lines lie, and where the last one ends."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from estdata.documents.cells import table_rows
from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.documents.prose import SENTENCE_END
from estdata.exams.draft import Option
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS, Layout
from estdata.exams.markers import Marker, Run, label_is_box
from estdata.exams.passages import is_instruction, word_count

MAX_LINES_A_CELL = 10
_TRAILING_MARK = re.compile(r"\s*(?:[✓✔☒☑✅]\ufe0f?|\*+|\(\+\))$|^\*\s*")
_MARK_SIGNS = frozenset("✓✔☒☑✅*+")
_TRAILING_BLANK = re.compile(rf"\s*(?:[☐□\uf000-\uf0ff]|{BLANK_LINE})$")


@dataclass
class OptionBlock:
    """`beside` is text on the options' lines that is no option's. The lines `start` to `end` - 1 are used up."""

    start: int
    end: int
    options: list[Option] = field(default_factory=list)
    beside: list[Line] = field(default_factory=list)
    doubt: str | None = None


def read_options(
    layout: Layout, run: Run, stop: int, is_figure_text: Callable[[Line], bool] = lambda _: False
) -> OptionBlock:
    return _Reader(layout, run, is_figure_text).read(stop)


class _Reader:
    def __init__(self, layout: Layout, run: Run, is_figure_text: Callable[[Line], bool]) -> None:
        self.layout, self.run, self.is_figure_text = layout, run, is_figure_text
        self.pieces: dict[Marker, list[Line]] = {marker: [] for marker in run.markers}
        self.seen: list[Marker] = []
        beside = [marker for marker in run.markers if marker.first and marker.x > 8 * marker.word.size]
        self.lanes = {x + m.line.column.left for m in beside for x in (m.x, m.text_x) if x is not None}
        self.block = OptionBlock(run.start, run.last + 1)

    def read(self, stop: int) -> OptionBlock:
        block, lines = self.block, self.layout.lines
        if not self._read_under_letters(stop):
            for index in range(self.run.start, self.run.last + 1):
                self._share_out(index)
            while block.end < stop and self._goes_on(lines[block.end]):
                block.end += 1
            self._recentre()
        for marker, pieces in self.pieces.items():
            is_crossed = self._take_cross(pieces)
            text = self.layout.text(pieces) or self._only_points(pieces)
            text = text if "\n" not in text or all(map(self.layout.prose.is_code, pieces)) else text.replace("\n", " ")
            unmarked = _TRAILING_MARK.sub("", text) if len(text) > 1 and not _MARK_SIGNS.isdisjoint(text) else text
            ticked = marker.ticked or is_crossed or (unmarked != text and "*" not in text)
            label = "" if marker.label.kind == "tick" else marker.label.name
            label = marker.word.text.strip("()").upper() if "i" in marker.label.wrapper else label
            block.options.append(Option(label, unmarked if ticked else text, pieces, marker.word, ticked))
        for option in block.options:
            if option.text and label_is_box(option.text[-1]):
                option.text = option.text[:-1].strip()
            elif self.run.style.kind == "tick":
                option.text = option.text.removesuffix(" []")
        if self.run.irregular:
            block.doubt = "The options' letters are not in order; one may be missing or misprinted."
        return block

    def _take_cross(self, pieces: list[Line]) -> bool:
        crosses = self.layout.answer_crosses
        if not crosses or not any(piece.words[0] in crosses for piece in pieces) or word_count(pieces) < 2:
            return False
        pieces[:] = [piece.part(words) for piece in pieces if (words := [w for w in piece.words if w not in crosses])]
        return True

    def _read_under_letters(self, stop: int) -> bool:
        """A row of letters may head a row with the options' texts."""
        markers, start = self.run.markers, self.run.start
        if start != self.run.last or len(markers[0].line.words) != len(markers) or start + 1 >= stop:
            return False
        head, *rows = table_rows(self.layout.lines[start : min(stop, start + MAX_LINES_A_CELL)])
        if not rows or len(rows[0].cells) != len(markers) or len(head.cells) != len(markers):
            return False
        if not all(
            letter.lies_under(cell) or cell.lies_under(letter)
            for letter, cell in zip(head.cells, rows[0].cells, strict=True)
        ):
            return False
        self.pieces = {marker: cell.lines for marker, cell in zip(markers, rows[0].cells, strict=True)}
        self.block.end += len(rows[0].lines)
        return True

    def _only_points(self, pieces: list[Line]) -> str:
        """`2 points` with nothing before it is the option itself."""
        return self.layout.prose.text(pieces)

    def _share_out(self, index: int) -> None:
        line = self.layout.lines[index]
        markers = sorted((m for m in self.run.markers if m.index == index), key=lambda marker: marker.first)
        if orphans := line.words[: markers[0].first if markers else None]:
            for cell in self._cells(line.part(orphans)):
                self._adopt(cell)
        for marker, following in zip(markers, [*markers[1:], None], strict=False):
            self.seen.append(marker)
            if words := line.words[marker.text_from : following.first if following else None]:
                for at, cell in enumerate(self._cells(line.part(words))):
                    lane = self._lane(cell) if at else marker
                    self.pieces[lane if lane and lane.x > marker.x + cell.size else marker].append(cell)

    def _cells(self, line: Line) -> list[Line]:
        cells = line.cells(1.5)
        cells = [part for cell in cells for part in self._cut_at_lanes(cell)] if self.lanes else cells
        if len(cells) > 1:
            cells = [cell for at, cell in enumerate(cells) if not at or not self.layout.points.fullmatch(cell.text)]
        return [cell for cell in cells if not self.is_figure_text(cell)]

    def _cut_at_lanes(self, cell: Line) -> list[Line]:
        """A full line in one lane may come close to the next lane."""
        words = cell.words
        for at in range(1, len(words)):
            word = words[at]
            if any(abs(word.x0 - x) < 1 for x in self.lanes) and _is_wide_space(words, at):
                return [cell.part(words[:at]), *self._cut_at_lanes(cell.part(words[at:]))]
        return [cell]

    def _adopt(self, cell: Line) -> None:
        """Give a piece with no marker of its own to an option above it."""
        lane = self._lane(cell)
        if lane is None:
            self.block.beside.append(cell)
            return
        previous = self.pieces[lane][-1] if self.pieces[lane] else None
        if previous and previous.base != cell.base and not ONLY_BLANKS.fullmatch(cell.text):
            far = previous.column is cell.column and not self.layout.prose.close_below(previous, cell, 2.2)
            odd = not cell.page.scanned and (
                abs(cell.size - previous.size) > 0.15 * cell.size or cell.bold > previous.bold
            )
            elsewhere = (
                previous.column is not cell.column and not self._hangs(lane, cell) and not previous.wraps_into(cell)
            )
            if far or odd or elsewhere:
                self.block.doubt = f"A line among the options may not belong to them: {cell.text[:40]!r}."
        self.pieces[lane].append(cell)

    def _lane(self, cell: Line) -> Marker | None:
        if not self.seen:
            return None
        latest = self.seen[-1]
        flows = (
            not latest.leads or self._flows or (latest.text_x is None and latest.first > 0)
        ) and cell.indent < latest.x
        is_in_a_lane = self.run.markers[0].first < 3 and any(
            latest.aligned(marker.x) for marker in self.run.markers if marker is not latest
        )
        if flows and not is_in_a_lane:
            return latest
        is_broken = latest.line.text[-1] == "-" and cell.text[0].islower() and not self._is_in_a_grid(latest)
        if is_broken or self._wraps_from(latest, cell) or self._is_the_unfinished_one(latest, cell):
            return latest
        slack = 0.7 * cell.size
        for marker in reversed(self.seen):
            if any(x is not None and abs(cell.indent - x) < slack for x in (marker.x, marker.text_x)):
                return marker
        left_of_cell = [marker for marker in self.seen if marker.x <= cell.indent + slack]
        if left_of_cell:
            return left_of_cell[-1]
        leftmost = min(marker.x for marker in self.run.markers)
        stands_beside = leftmost > 5 * cell.size and cell.x1 - cell.column.left < leftmost
        return None if stands_beside else latest

    def _is_in_a_grid(self, marker: Marker) -> bool:
        return sum(other.index == marker.index and other.leads for other in self.run.markers) > 1

    def _is_the_unfinished_one(self, latest: Marker, cell: Line) -> bool:
        """Whether every option so far has ended its sentence but this one, which fills its line."""
        if not latest.first or not cell.text[0].islower() or not latest.line.wraps_into(cell):
            return False
        ended = [bool(own := self.pieces[marker]) and own[-1].text.endswith(SENTENCE_END) for marker in self.seen]
        return len(ended) > 1 and all(ended[:-1]) and not ended[-1]

    def _wraps_from(self, latest: Marker, cell: Line) -> bool:
        """Whether a row that is spaced with tabs goes on under its first letter. A grid's lanes would be even."""
        first, *rest = (marker for marker in self.seen if marker.index == latest.index)
        if not rest or len(self.pieces[first]) != 1 or cell.base == latest.line.base or not first.aligned(cell.indent):
            return False
        is_cut_short = cell.column.right - latest.word.x0 < 0.75 * (rest[0].x - first.x)
        has_room = not self.pieces[first][0].wraps_into(cell, rest[0].word.x0)
        return is_cut_short and has_room and latest.line.wraps_into(cell)

    @cached_property
    def _flows(self) -> bool:
        """Whether the options are running text, with the same space before each, and not set in lanes."""
        spaced = [marker for marker in self.run.markers if marker.first and marker is not self.run.markers[0]]
        gaps = [marker.word.x0 - marker.line.words[marker.first - 1].x1 for marker in spaced]
        first = self.run.markers[0]
        if first.first > 2 and not any(marker.leads for marker in spaced) and len(spaced) > 1:
            return True
        if first.first and first.word.x0 - first.line.words[first.first - 1].x1 < 1.5 * first.word.size:
            # They begin in the stem's own line, whose spaces may be stretched.
            is_after_stem = first.line.words[first.first - 1].text[-1] in "?:."
            if is_after_stem and first.first > 2 and gaps and max(gaps) < 3 * first.word.size:
                return True
        return len(gaps) > 1 and max(gaps) - min(gaps) < 0.5 and max(gaps) < 3 * spaced[0].word.size

    def _hangs(self, marker: Marker, cell: Line) -> bool:
        if marker.text_x is None or marker.text_x - marker.x < 0.5 * cell.size:
            return False
        return abs(cell.indent - marker.text_x) < (1.0 if cell.page.scanned else 0.45) * cell.size

    def _goes_on(self, line: Line) -> bool:
        """Take a line below the last marker, if it continues an option."""
        layout = self.layout
        if layout.stated_answer.match(line.text) or layout.points.fullmatch(line.text):
            return False
        cells = [(cell, self._lane(cell)) for cell in self._cells(line)]
        if len(cells) > 2 and not self.lanes and all(cell.text.isdecimal() for cell, _ in cells[1:]):
            return False  # a grid for the answers
        owned = [(cell, lane) for cell, lane in cells if lane]
        if cells and not owned:
            beside = self.block.beside
            if not beside or not layout.prose.close_below(beside[-1], line, 1.45):
                return False
        elif owned and not self._continues(*owned[0]):
            return False
        for cell, _ in cells:
            self._adopt(cell)
        return True

    def _continues(self, cell: Line, lane: Marker) -> bool:
        prose, pieces = self.layout.prose, self.pieces[lane]
        if not pieces:
            has_wrapped = lane.first > 0 and lane.line.wraps_into(cell) and any(self.pieces.values())
            return prose.close_below(lane.line, cell, 1.6) and (has_wrapped or cell.indent > lane.x - cell.size)
        previous = pieces[-1]
        unlike = abs(cell.size - previous.size) > (0.3 if cell.page.scanned else 0.12) * previous.size
        if unlike or cell.bold > previous.bold or ONLY_BLANKS.fullmatch(cell.text) or label_is_box(cell.text[0]):
            return False
        lanes_right = [m.word.x0 for m in self.run.markers if lane.leads and m.leads and m.x > lane.x + 3 * cell.size]
        wrapped = previous.wraps_into(cell, min(lanes_right, default=None))
        lower, ended = cell.text[0].islower(), previous.text.endswith(SENTENCE_END)
        hangs = self._hangs(lane, cell)
        flush = cell.indent < max(lane.text_x or 0, lane.x) + 1.5 * cell.size
        if previous.column is not cell.column:
            may_wrap = not ended and (
                not lane.first or not lane.leads or self._flows or cell.indent > lane.x - cell.size
            )
            may_wrap = may_wrap and not is_instruction(self.layout, cell.text) and not label_of(cell.text)
            return (hangs and (wrapped or lower)) or (flush and wrapped and (lower or may_wrap))
        if not prose.close_below(previous, cell, 1.3):
            return hangs and prose.close_below(previous, cell, 1.8) and (lower or wrapped)
        if hangs or (flush and (lower or (not ended and self._ends_like_the_others(cell, pieces)))):
            return True
        others_hang = any(len(lines) > 1 and self._hangs(marker, lines[-1]) for marker, lines in self.pieces.items())
        if flush and wrapped and not others_hang:
            if ended:
                self.block.doubt = f"It is not clear whether {cell.text[:30]!r} belongs to the last option."
            return True
        return False

    def _ends_like_the_others(self, cell: Line, pieces: list[Line]) -> bool:
        others = [own[-1] for own in self.pieces.values() if own and own is not pieces]
        return len(others) > 1 and all(line.text.endswith(".") for line in (cell, *others))

    def _recentre(self) -> None:
        """In table cells a marker may stand beside the middle of its text, so that the text begins above it."""
        markers, lines = self.run.markers, self.layout.lines
        if any(marker.first for marker in markers) or not any(self.pieces.values()):
            return
        text_x = min(piece.indent for pieces in self.pieces.values() for piece in pieces)

        def above(marker: Marker) -> Line | None:
            line = lines[marker.index - 1]
            step = (marker.line.base - line.base) / line.size / self.layout.prose.pitch
            in_lane = line.column is marker.line.column and abs(line.indent - text_x) < 2 and text_x > marker.x + 5
            return line if marker.index and in_lane and 0 < step < 0.75 and marker.text_x is None else None

        if not any(map(above, markers)):
            return
        pieces = [piece for own in self.pieces.values() for piece in own]
        reach = self.pieces[markers[0]][:1] and markers[0].line.base
        while reach and self.block.start and abs((line := lines[self.block.start - 1]).indent - text_x) < 2:
            if not self.layout.prose.close_below(line, lines[self.block.start], 1.1):
                break
            pieces.insert(0, line)
            self.block.start -= 1
        for marker in markers:
            # The text is as far above its marker as below it.
            limit = 2 * marker.line.base - pieces[0].base + 0.5 * marker.word.size if pieces else 0
            own = [piece for piece in pieces if piece.column is marker.line.column and piece.base <= limit]
            self.pieces[marker], pieces = own, [piece for piece in pieces if piece not in own]
        self.pieces[markers[-1]] += pieces
        self.block.doubt = "The options' letters stand beside the middle of their text." if pieces else None


def _is_wide_space(words: list[Word], at: int) -> bool:
    spaces = [b.x0 - a.x1 for a, b in pairwise(words)]
    return spaces[at - 1] > max(0.6 * words[at].size, 1.3 * min(spaces))


def without_blank(text: str) -> str:
    """An entry without the line or box that the answer is written on."""
    return _TRAILING_BLANK.sub("", text).strip()
