"""Who says what: a table to tick has a column for each of several named texts, which stand above or below it."""

from estdata.exams.draft import Option
from estdata.exams.markers import Run
from estdata.exams.tasks.task import Task, TaskReading, numbered_entries


def read_speakers(task: Task) -> TaskReading | None:
    if len(task.runs) != 2:
        return None
    layout = task.layout
    header, texts = sorted(task.runs, key=lambda run: run.last - run.start)
    if header.start != header.last or texts.last - texts.start <= len(texts.markers) or _names(header) != _names(texts):
        return None
    is_below = texts.start > header.start
    rows = layout.lines[header.start + 1 : texts.start if is_below else task.span.stop]
    entries = numbered_entries(layout, rows)
    if len(entries) < 2:
        return None
    options = [Option(marker.label.name, name) for marker, name in zip(header.markers, _names(header), strict=True)]
    start = min(header.start, texts.start)
    drafts = task.drafts(start, [(entry, layout.one_line(entry.lines), options) for entry in entries])
    passage = layout.lines[texts.start : task.span.stop if is_below else header.start]
    for draft in drafts:
        draft.context, draft.shared = layout.text(passage), [*draft.shared, layout.lines[header.start], *passage]
    return TaskReading(drafts, start, task.span.stop if is_below else layout.lines.index(entries[-1].whole[-1]) + 1)


def _names(run: Run) -> list[str]:
    """The words from each marker to the next, or to the end of its line."""
    ends = [
        after.first if after.line is own.line else None
        for own, after in zip(run.markers, run.markers[1:], strict=False)
    ]
    return [
        " ".join(word.text for word in marker.line.words[marker.text_from : end])
        for marker, end in zip(run.markers, [*ends, None], strict=True)
    ]
