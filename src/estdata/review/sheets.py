"""Review without a server: tasks as rows of a spreadsheet."""

import csv
import io
import json
import re
from datetime import UTC, datetime
from pathlib import Path

from estdata.errors import InputError, UsageError
from estdata.files import write_atomically
from estdata.ingest.store import flag_duplicates
from estdata.review.audit import draw_sample
from estdata.review.forms import FIELDS, LABELS, Form, FormError, read_form, tidy
from estdata.review.settle import Judgement, Tally, record
from estdata.review.tasks import BLANK_QUESTION, Selection, Shown, Task, offered_form, queued_tasks, register
from estdata.tables import Row, read_table
from estdata.workspace import Workspace

MAX_CELL = 32_000
TOO_LONG = "[too long for a cell; `estdata show ID` prints it]"
_EXTRAS = ("verdict", "note", "more", "merge")
_WIDE = ("flags", "context", "text", "question", "options", "definitions", "answers", "labels", "more")
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_CONVERTIBLE = re.compile(r"['=+\-@].*|(?=[^)\n]{1,24}\Z).*\d.*|true|false|tõene|väär", re.IGNORECASE | re.DOTALL)


def export_sheet(
    workspace: Workspace,
    set_name: str,
    path: Path,
    selection: Selection | None = None,
    audit: int | None = None,
    seed: int = 0,
    force: bool = False,
) -> int:
    """Write the tasks that `push` would send, with their crops in a folder beside the file. Returns their number."""
    kind, selection = workspace.kind_of(set_name), selection or Selection()
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UsageError(f"{path} is neither .csv nor .xlsx; give the file one of these endings")
    if not force and path.exists() and not _is_spent(workspace, path):
        raise InputError(path, "holds work that has not been imported", "import it, name another file or add --force")
    if audit:
        draw_sample(workspace, set_name, audit, seed)
    queues = queued_tasks(workspace, set_name)
    tasks = queues["adjudication"] + queues["audit"] + ([] if audit else [*filter(selection.takes, queues["review"])])
    register(workspace, tasks)
    columns = ["task", "id", "source", "crop", "flags", *FIELDS[kind], "verdict", "note", *LABELS]
    columns += ["more", "merge", "annotator"] if kind == "choice" else ["annotator"]
    rows = [columns, *([cells.get(name, "") for name in columns] for cells in (_cells(task, path) for task in tasks))]
    write_atomically(path, _as_csv(rows) if path.suffix.lower() == ".csv" else _as_xlsx(rows))
    return len(tasks)


def import_sheet(workspace: Workspace, path: Path, annotator: str | None = None) -> Tally:
    """Store the rows that have a verdict or an edit. A bad row is named in the tally, and the others go on."""
    tally, now = Tally(), datetime.now(UTC).isoformat(timespec="seconds")

    def refuse(error: InputError) -> None:
        tally.messages.append(f"error: {error}")
        tally.failed = True

    judged: dict[str, dict[str, Judgement | None]] = {}
    for row in read_table(path, ["task", "verdict"], on_bad_row=refuse):
        key = str(row.cells["task"]).casefold()
        author = str(row.cells.get("annotator") or annotator or path.name)
        try:
            if form := _read_row(workspace, key, row):
                judgement, by_author = Judgement(author, form, now), judged.setdefault(key, {})
                if by_author.setdefault(author, judgement) != judgement:
                    by_author[author] = None
                    raise FormError("an earlier row judges the same task differently, so neither was stored")
        except FormError as error:
            refuse(InputError(path, str(error), "correct the row and import the file again", row.line))
    with workspace.transaction():
        for key, by_author in judged.items():
            if judgements := [judgement for judgement in by_author.values() if judgement]:
                record(workspace, key, judgements, 1, tally)
        for set_name in workspace.sets() if tally.counts else ():
            flag_duplicates(workspace, set_name)
    return tally


def _is_spent(workspace: Workspace, path: Path) -> bool:
    """Whether the file is empty, or a review sheet of which every judgement is in the store."""
    query = "SELECT form FROM judgements WHERE task_key = ?"
    try:
        for row in read_table(path, ["task", "verdict"]) if path.stat().st_size else ():
            form = _read_row(workspace, key := str(row.cells["task"]), row)
            if form and form not in [json.loads(stored) for (stored,) in workspace.db.execute(query, (key,))]:
                return False
    except (InputError, FormError):
        return False
    return True


def _cells(task: Task, sheet: Path) -> Form:
    cells = task.form() | {"task": task.key, "id": task.item.id if task.item else "", "source": tidy(task.place)}
    made = [f"Machine-made: {', '.join(task.content.machine_made)}."] if task.content.machine_made else []
    cells["flags"] = tidy("\n".join([*(flag.reason for flag in task.flags), *made]))
    if png := task.crop():
        cells["crop"] = f"{sheet.stem}-crops/{task.item.id if task.item else task.key}.png"
        write_atomically(sheet.parent / cells["crop"], png)
    return {name: TOO_LONG if len(text) > MAX_CELL else text for name, text in cells.items()}


def _read_row(workspace: Workspace, key: str, row: Row) -> Form | None:
    """None for a row that was left alone."""
    task = workspace.db.execute("SELECT * FROM review_tasks WHERE key = ?", (key,)).fetchone()
    if task is None:
        raise FormError(f"the task {key[:40]!r} was not exported from this workspace")
    history = workspace.history(task["item_id"]) if task["item_id"] else []
    sent = next((revision.content for revision in history if revision.id == task["revision_id"]), BLANK_QUESTION)
    offered = offered_form(sent, Shown.model_validate_json(task["shown"]).flags) | dict.fromkeys(_EXTRAS, "")
    form = {name: _cell_value(name, row.cells.get(name), text) for name, text in offered.items()}
    if form | {"note": ""} == offered:
        return None
    # Edits under a renamed heading would be missed, and the unedited text verified.
    if lost := [name for name in FIELDS[sent.kind] if offered[name] and name not in row.cells]:
        raise FormError(f"the column {lost[0]} is missing")
    read_form(sent, form)  # so that a fault is reported with its line
    return form


def _cell_value(name: str, cell: object, offered: str) -> str:
    # Excel writes a carriage return as _x000D_.
    text = offered if cell is None else tidy(str(cell).replace("_x000D_", ""))
    text = text.rstrip(".!") if name == "verdict" else text
    if text.replace("\xa0", " ") in (offered.replace("\xa0", " "), TOO_LONG):
        return offered
    if text.startswith(TOO_LONG):
        raise FormError(f"{name} is too long to edit in a spreadsheet")
    text = text[1:] if text.startswith("'") and _CONVERTIBLE.fullmatch(text[1:]) else text
    if text != offered and _looks_converted(offered, text):
        raise FormError(f"{name} went from {offered!r} to {text!r}, as if the spreadsheet had converted it")
    return text


def _looks_converted(offered: str, text: str) -> bool:
    """007 as 7, 1/2 as a date, or õ lost by saving in a code page."""
    same_number = offered.isdecimal() and text == offered.lstrip("0")
    date = re.fullmatch(r"\d{4}-\d\d-\d\d( [\d:]+)?", text) and re.fullmatch(r"\d+([./-]\d+){1,2}", offered)
    lost = len(text) == len(offered) and all(
        a == b or (b == "?" and a > "\x7f") for a, b in zip(offered, text, strict=True)
    )
    return bool(same_number or date or lost)


def _as_csv(rows: list[list[str]]) -> bytes:
    """An apostrophe keeps a cell text, and the byte order mark makes Excel read the file as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if column and _CONVERTIBLE.fullmatch(cell) else cell for column, cell in enumerate(row)]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _as_xlsx(rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, wrapped = book.worksheets[0], Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate(rows, 1):
        for column, (name, text) in enumerate(zip(rows[0], row, strict=True), 1):
            cell = sheet.cell(line, column, text or None)
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
            if line == 1:
                cell.font = Font(bold=True)
                sheet.column_dimensions[get_column_letter(column)].width = 45 if name in _WIDE else 14
            elif name == "crop" and text:
                cell.hyperlink = text
    verdicts, column_letter = (
        DataValidation(type="list", formula1='"accept,reject"'),
        get_column_letter(rows[0].index("verdict") + 1),
    )
    verdicts.add(f"{column_letter}2:{column_letter}{len(rows) + 1}")
    sheet.add_data_validation(verdicts)
    sheet.freeze_panes = "A2"
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()
