"""A test as a table."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from estdata.cefr.question import Question, category_in, level_in, one_gap_each, with_blanks
from estdata.corpora.columns import fields_of
from estdata.corpora.keys import AnswerColumn, AnswerFormat
from estdata.corpora.options import options_of
from estdata.items import BLANK, Origin
from estdata.tables import OnBadRow, read_fields
from estdata.tables.cells import SEPARATORS, BadRow, as_list, as_text, distinct, row_faults

_FIELDS = {"text": ["text", "question", "küsimus", "lause", "sentence", "tekst"]} | {
    name: headings for name, headings in fields_of("choice", {}).items() if name != "question"
}


def read_test_table(path: Path, answer_format: AnswerFormat | None, on_bad_row: OnBadRow) -> list[Question]:
    rows = list(read_fields(path, _FIELDS, ["text", "answer"], on_bad_row))
    closed = []
    for row in rows:
        with suppress(BadRow):
            closed.append((row.cells["answer"] if as_text(row.cells["answer"]) else "", options_of(row.cells)[0]))
    inferred = AnswerColumn.infer([pair for pair in closed if pair[1]], ("text", "letter", "index"))
    column, questions = AnswerColumn(answer_format) if answer_format else inferred, list[Question]()
    for row in rows:
        with row_faults(path, row.line, on_bad_row):
            questions += _questions(row.cells, row.line, column)
    return questions


def _questions(cells: Mapping[str, Any], line: int, column: AnswerColumn) -> list[Question]:
    text, context = as_text(cells["text"]), as_text(cells.get("context"))
    if asked := as_text(cells.get("question")) or as_text(cells.get("küsimus")):
        text, context = asked, context or text
    if not text:
        raise BadRow("has no text", "fill it in")
    level, category = as_text(cells.get("level")), as_text(cells.get("category"))
    options, flags = options_of(cells)
    question = Question(
        with_blanks(text),
        options,
        context=context or None,
        level=level_in(level.upper()),
        category=category_in(category),
        topics=distinct(cells.get("topics"), (*SEPARATORS, ",")),
        origin=Origin(line=line, number=as_text(cells.get("number")).rstrip(".)") or None),
        flags=flags,
    )
    if level and not question.level:
        raise BadRow(f"has the level {level[:20]!r}", "write one of A1, A2, B1, B2, C1, C2")
    if category and not question.category:
        raise BadRow(f"has the category {category[:20]!r}", "write vocabulary, grammar, reading or conversation")
    if options:
        if as_text(cells["answer"]):
            question.answer, doubts = column.read(cells["answer"], options)
            question.flags += doubts
        return [question]
    if BLANK not in question.text:
        raise BadRow("has no options and no gap", "write the gap as ___, or list the options")
    if not (gaps := one_gap_each(question, "; ".join(filter(None, as_list(cells["answer"]))))):
        raise BadRow("does not have one answer for each gap", "give the answers in order, with semicolons between")
    return gaps
