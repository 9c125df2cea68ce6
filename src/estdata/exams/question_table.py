"""Question banks printed as one ruled table: a question a row, and a column for each option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from estdata.documents.cells import Cell, Row, table_rows
from estdata.exams.draft import Draft, Option
from estdata.exams.figures import FigureFinder
from estdata.exams.layout import Layout

MIN_QUESTIONS = 3
_MAY_BE_HEADER = re.compile(r"[\w#].* A\)? (?:\w+ )?B\)? (?:\w+ )?C\b")
_OPTION_HEADING = re.compile(r"(?:[^\W\d]{3,} )?([A-H])\)?")


@dataclass
class _Columns:
    question: Cell
    options: dict[str, Cell]
    answer: Cell | None


def read_question_table(layout: Layout, stop: int) -> list[Draft]:
    """No drafts unless the paper's first table of this kind has most of its lines."""
    start = next((at for at, line in enumerate(layout.lines[: min(stop, 60)]) if _MAY_BE_HEADER.match(line.text)), None)
    rows = [row for row in table_rows(layout.lines[start:stop]) if row.ruled] if start is not None else []
    columns = _columns(rows[0], layout) if rows else None
    if not columns:
        return []
    drafts = [draft for row in rows[1:] if row.text != rows[0].text and (draft := _draft(row, columns, layout))]
    if len(drafts) < MIN_QUESTIONS or 2 * sum(len(draft.lines) for draft in drafts) < stop:
        return []
    figures, indexes = FigureFinder(layout.lines, []), {line: at for at, line in enumerate(layout.lines)}
    for draft in drafts:
        figures.find(range(indexes[draft.lines[0]], indexes[draft.lines[-1]] + 1), ruled=True).flag(draft)
    return drafts


def _columns(header: Row, layout: Layout) -> _Columns | None:
    options: dict[str, Cell] = {}
    for cell in header.cells:
        # The letters may come again, over bubbles to fill.
        if match := _OPTION_HEADING.fullmatch(cell.text):
            options.setdefault(match[1], cell)
    if len(options) < 3 or not "ABCDEFGH".startswith("".join(options)):
        return None
    before = [cell for cell in header.cells if cell.x1 < options["A"].x0 + 3]
    others = (cell for cell in header.cells if cell not in options.values())
    answer = next((cell for cell in others if layout.language.mentions(cell.text, "answer", "true")), None)
    return _Columns(max(before, key=lambda cell: cell.x1 - cell.x0), options, answer) if before else None


def _draft(row: Row, columns: _Columns, layout: Layout) -> Draft | None:
    def under(heading: Cell | None) -> Sequence[Cell]:
        return [cell for cell in row.cells if heading and cell.lies_under(heading)]

    def text(heading: Cell | None) -> str:
        return " ".join(layout.prose.text([line for cell in under(heading) for line in cell.lines]).split())

    options = [
        Option(
            name,
            re.sub(rf"(?i)^\(?{name}\) ", "", text(heading)),
            [line for cell in under(heading) for line in cell.lines],
        )
        for name, heading in columns.options.items()
    ]
    while options and not options[-1].text:
        options.pop()
    if not options:
        return None
    number = re.fullmatch(r"(\d+(?:\.\d+)*)[.)]?", row.cells[0].text) if row.cells[0].x0 < columns.question.x0 else None
    draft = Draft(number[1] if number else None, text(columns.question), options, row.lines)
    draft.stated = text(columns.answer) or None
    return draft
