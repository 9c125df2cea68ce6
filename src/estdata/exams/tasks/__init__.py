"""Tasks that hold several questions in one structure: tables to tick, texts with gaps, and lists to match."""

from estdata.documents.model import Line
from estdata.exams.layout import Layout
from estdata.exams.tasks.alternatives import read_alternatives
from estdata.exams.tasks.gaps import read_gap_text
from estdata.exams.tasks.matching import read_matching
from estdata.exams.tasks.speakers import read_speakers
from estdata.exams.tasks.statements import read_statements
from estdata.exams.tasks.task import Task, TaskReading


def read_task(layout: Layout, title: Line | None, span: range) -> TaskReading | None:
    """The questions of the first structure that these lines show, if they show any."""
    if not span:
        return None
    task = Task(layout, title, span)
    if task.is_plain_question:
        return None
    readings = (
        read(task) for read in (read_gap_text, read_speakers, read_statements, read_matching, read_alternatives)
    )
    return next((reading for reading in readings if reading and reading.drafts), None)
