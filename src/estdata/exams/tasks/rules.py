"""The rows of a ruled table."""

from estdata.documents.model import Line
from estdata.exams.tasks.task import Task


def ruled_row(line: Line, edge: float) -> tuple[int, float] | None:
    """The ruled row that a line lies in, named by its page and upper rule, or None outside a ruled table."""
    y = line.base - 0.3 * line.size
    shapes = [shape for shape in line.page.shapes if shape.kind in ("rule", "box")]
    walled = any(s.y0 < y < s.y1 and s.x1 > edge - 6 * line.size for s in shapes)
    level = [s for s in shapes if s.x0 - 2 < edge + line.size < s.x1 + 2 and s.width > 8]
    above = [edge_y for s in level for edge_y in (s.y0, s.y1) if edge_y < y]
    return (line.page.number, round(max(above, default=0))) if level and walled else None


def top_of_row(task: Task, index: int, edge: float) -> int:
    """The first line of the ruled row that this one lies in."""
    lines = task.layout.lines
    row = ruled_row(lines[index], edge)
    while row and index > task.span.start and ruled_row(lines[index - 1], edge) == row:
        index -= 1
    return index
