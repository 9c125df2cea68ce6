"""A table's rows as items of one kind."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from estdata.corpora.columns import REQUIRED, SUMMARY_HEADINGS, fields_of
from estdata.corpora.keys import AnswerColumn, meanings
from estdata.corpora.options import options_of
from estdata.corpora.settings import ImportSettings
from estdata.errors import InputError
from estdata.items import Candidate, Flag, Notice, Origin, Reading, parse_content
from estdata.morphology.cases import case_named, number_named
from estdata.tables import OnBadRow, Row, read_fields
from estdata.tables.cells import SEPARATORS, WORD_SEPARATORS, BadRow, as_list, as_text, distinct, row_faults, unpacked

MAX_LABELS = 500
Cells = dict[str, Any]
Built = tuple[dict[str, Any], list[Flag]]
_FLAGS = TypeAdapter(list[Flag])
# The workspace that the rows go to raises these again if they still hold.
_RECHECKED = ("duplicate", "conflicting-answers", "near-duplicate", "no-answer")


def read_rows(path: Path, kind: str, settings: ImportSettings, on_bad_row: OnBadRow) -> Reading:
    required = list(dict.fromkeys([*REQUIRED[kind], *settings.columns]))
    rows = list(read_fields(path, fields_of(kind, settings.columns), required, on_bad_row))
    build, reading = _builder(path, kind, rows, settings), Reading()
    for row in rows:
        cells = row.cells
        if cells.get("status") == "rejected":
            message = f"line {row.line} is marked as rejected, and is left out"
            reading.notices.append(Notice(code="rejected", message=message, origin=Origin(line=row.line)))
            continue
        with row_faults(path, row.line, on_bad_row):
            fields, flags = build(cells)
            labels = {
                "level": as_text(cells.get("level")) or None,
                "category": as_text(cells.get("category")) or settings.category,
                "topics": distinct(cells.get("topics"), (*SEPARATORS, ",")),
                "machine_made": distinct(cells.get("machine_made"), WORD_SEPARATORS),
            }
            content = parse_content(labels | fields | {"kind": kind})
            number = as_text(cells.get("number")).rstrip(".)") if "options" in fields else None
            origin = Origin(number=number or None, line=row.line)
            reading.candidates.append(Candidate(content, origin, (*flags, *_exported_flags(cells))))
    return reading


def _exported_flags(cells: Cells) -> list[Flag]:
    """A doubt survives an export and an import."""
    with suppress(ValidationError):
        return [
            flag for flag in _FLAGS.validate_python(unpacked(cells.get("flags", []))) if flag.code not in _RECHECKED
        ]
    return []


def _builder(path: Path, kind: str, rows: Sequence[Row], settings: ImportSettings) -> Callable[[Cells], Built]:
    if kind in ("choice", "multichoice"):
        stated = settings.answer_format
        column = AnswerColumn(stated) if stated else AnswerColumn.infer(_answer_cells(rows, kind))
        return lambda cells: _question(cells, kind, column)
    if kind == "classification":
        numbered = [] if settings.labels else _class_names(path, settings.columns.get("label", "label"))
        names = settings.labels or numbered or _labels_in(path, rows)
        return lambda cells: (_classification(cells, names, bool(numbered)), [])
    if kind == "speakers":
        return _speakers
    if kind == "summary":
        mapped = next((name for name in settings.columns if name in SUMMARY_HEADINGS), None)
        return lambda cells: (_summary(cells, mapped or settings.category), [])
    return lambda cells: (_plain(cells, kind), [])


def _plain(cells: Cells, kind: str) -> dict[str, Any]:
    match kind:
        case "declension":
            case, number = case_named(as_text(cells["case"])), number_named(as_text(cells["number"]))
            if not case or not number:
                cause = f"has no Estonian case and number in {cells['number']!r} {cells['case']!r}"
                raise BadRow(cause, "write them as ainsus or mitmus, and nimetav, omastav and so on")
            asked = {"phrase": as_text(cells["phrase"]), "case": case, "number": number}
            return asked | {"answers": _filled(cells, "answers", WORD_SEPARATORS)}
        case "words":
            word, synonyms = as_text(cells["word"]), distinct(cells.get("answers"), (*SEPARATORS, ","))
            answers = list(dict.fromkeys([word, *synonyms]))
            return {"definitions": _filled(cells, "definitions", ("\n", "|")), "word": word, "answers": answers}
        case "grammar":
            text = as_text(cells["text"])
            return {"text": text, "answers": _filled(cells, "answers", [mark for mark in "\n|" if mark not in text])}
    asked = {"context": as_text(cells["context"]), "question": as_text(cells["question"])}
    return asked | {"answers": _filled(cells, "answers", ("|",))}


def _filled(cells: Cells, name: str, separators: Sequence[str] = ()) -> list[str]:
    if not (entries := distinct(cells.get(name), separators)):
        raise BadRow(f"has no {name}", "fill that in, or name its column with --column")
    return entries


def _summary(cells: Cells, wanted: str | None) -> dict[str, Any]:
    names = [wanted] if wanted in SUMMARY_HEADINGS else list(SUMMARY_HEADINGS)
    name = next((name for name in ["answers", *names] if name in cells), names[0])
    category = {} if name == "answers" else {"category": name}
    return {"text": as_text(cells["text"]), "answers": _filled(cells, name), **category}


def _speakers(cells: Cells) -> Built:
    listed = _filled(cells, "names", SEPARATORS)
    names = distinct(cells["names"], ",") if len(listed) == 1 else listed
    doubt = Flag(code="names-split", reason=f"{listed[0][:80]!r} was cut at its commas, but may be surname first.")
    unsure = names != listed and any(" " not in name for name in names)
    return {"text": as_text(cells["text"]), "names": names}, [doubt] * unsure


def _classification(cells: Cells, names: list[str], numbered: bool) -> dict[str, Any]:
    label, labels = as_text(cells["label"]), distinct(cells.get("labels"), (*SEPARATORS, ",")) or names
    if (numbered or label not in labels) and label.isdecimal() and len(label) < 4 and int(label) < len(labels):
        label = labels[int(label)]
    return {"text": as_text(cells["text"]), "label": label, "labels": labels}


def _labels_in(path: Path, rows: Sequence[Row]) -> list[str]:
    seen = set()
    for row in rows:
        with suppress(BadRow):
            seen.add(as_text(row.cells["label"]))
    if len(seen) > MAX_LABELS:
        raise InputError(path, f"has over {MAX_LABELS} different labels", "name the right column with --column")
    return sorted(seen - {""})


def _class_names(path: Path, column: str) -> list[str]:
    """The names that a Hub dataset's Parquet file keeps for its numbered classes."""
    if path.suffix.lower() != ".parquet":
        return []
    import pyarrow.parquet

    metadata = json.loads((pyarrow.parquet.read_schema(path).metadata or {}).get(b"huggingface", "{}"))
    return list(metadata.get("info", {}).get("features", {}).get(column, {}).get("names", []))


def _question(cells: Cells, kind: str, column: AnswerColumn) -> Built:
    options, flags, answers = _options_and_answers(cells, kind)
    if not options:
        raise BadRow("has no options", "list them under options, or in the columns A, B, C and so on")
    read = [column.read(answer, options) for answer in answers]
    indexes = sorted({index for index, _ in read})
    asked = {
        "question": as_text(cells["question"]),
        "options": options,
        "context": as_text(cells.get("context")) or None,
    }
    key = {"correct": indexes} if kind == "multichoice" else {"answer": indexes[0] if indexes else None}
    picture = {"needs_picture": cells["needs_picture"]} if isinstance(cells.get("needs_picture"), bool) else {}
    return asked | key | picture, flags + [flag for _, doubts in read for flag in doubts]


def _options_and_answers(cells: Cells, kind: str) -> tuple[list[str], list[Flag], list[Any]]:
    options, flags = options_of(cells)
    if kind == "choice":
        return options, flags, [cells["answer"]] if as_text(cells["answer"]) else []
    correct = unpacked(cells["correct"])
    if isinstance(correct, dict) and "labels" in correct:
        options, correct = as_list(correct), correct["labels"]
    if not isinstance(correct, list):
        text = as_text(correct)
        short = re.fullmatch(r"(?:\w{1,2}\b[\s,]*)+", text)
        if short and not meanings(text, options):
            correct = list(text) if text.isalpha() else re.findall(r"\w+", text)
        else:
            correct = (
                [text] if text in options else list(text) if re.fullmatch("[A-O]+", text) else as_list(text, SEPARATORS)
            )
    marks = [as_text(mark).lower() for mark in correct]
    if len(marks) == len(options) and set(marks) <= {"0", "1", "true", "false"}:
        if len(marks) == 2 and set(marks) == {"0", "1"}:
            flags.append(Flag(code="answer-format", reason=f"{correct} was read as indexes, but may mark the options."))
        else:
            correct = [at for at, mark in enumerate(marks) if mark in ("1", "true")]
    return options, flags, correct


def _answer_cells(rows: Sequence[Row], kind: str) -> Iterator[tuple[Any, list[str]]]:
    for row in rows:
        with suppress(BadRow):
            options, _, answers = _options_and_answers(row.cells, kind)
            yield from ((answer, options) for answer in answers)
