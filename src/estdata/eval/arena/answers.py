"""Open questions, and a model's replies to them."""

from collections.abc import Mapping
from pathlib import Path

from estdata.errors import InputError
from estdata.eval.arena.folder import Answer
from estdata.eval.engines import Engine, Prompt
from estdata.eval.remarks import Remarks
from estdata.files import read_text
from estdata.release.kit.text import without_reasoning
from estdata.shipped import shipped
from estdata.tables import read_fields


def read_questions(path: Path | None, remarks: Remarks) -> dict[str, str]:
    """Each question's category, by its text: from a table, a text file with one a line, or the Estonian ones."""
    path = path or shipped("eval") / "arena" / "et.jsonl"
    if path.suffix.lower() == ".txt":
        found = [(line, "") for line in read_text(path).splitlines()]
    else:
        headings = {"question": ["question", "küsimus", "prompt"], "category": ["category", "kategooria"]}
        rows = read_fields(path, headings, ["question"], remarks.errors.append)
        found = [(str(row.cells["question"] or ""), str(row.cells.get("category") or "")) for row in rows]
    if not (questions := {text.strip(): category for text, category in found if text.strip()}):
        raise InputError(path, "has no questions", "write one a row")
    return questions


def prompts_for(questions: Mapping[str, str], max_tokens: int) -> list[Prompt]:
    return [Prompt(text, [], max_tokens) for text in questions]


def collect(engine: Engine, name: str, questions: Mapping[str, str], max_tokens: int) -> list[Answer]:
    """Reasoning is left out, since it is no part of the reply and would give the model away."""
    answers = []
    for (question, category), said in zip(
        questions.items(), engine.answer(prompts_for(questions, max_tokens)), strict=True
    ):
        reply = without_reasoning(said.text).strip()
        status = "empty" if said.status == "ok" and not reply else said.status
        answers.append(
            Answer(model=name, question=question, category=category, reply=reply, status=status, detail=said.detail)
        )
    return answers
