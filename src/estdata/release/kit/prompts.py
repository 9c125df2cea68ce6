"""An item and a prompt book, to the text that a model sees."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Template, ascii_uppercase
from typing import Any

from .scoring import CHOICE_KINDS, Row, options_of, right_options

Book = Mapping[str, Any]
"""One language's prompts."""

SHOT_SEPARATOR = "\n\n"


@dataclass(frozen=True)
class Style:
    """One way to ask. `mode` is base or chat; `form` is cloze, letter, text, or open for a kind with no options."""

    mode: str
    form: str
    prompt: int = 1

    @property
    def joiner(self) -> str:
        """What stands between a question and its answer."""
        return " " if self.mode == "base" else "\n"


@dataclass(frozen=True)
class Question:
    """`choices` are the continuations to weigh; with none, the model writes. `target` is the answer in an example."""

    text: str
    choices: list[str]
    target: str


def templates_for(book: Book, row: Row) -> Sequence[Mapping[str, str]]:
    kind = row["kind"]
    if kind == "summary" and row.get("category") in ("headline", "description"):
        kind = row["category"]
    templates: Sequence[Mapping[str, str]] = book["choice" if kind == "multichoice" else kind]
    return templates


def rotated(row: Row, steps: int) -> Row:
    """The item with its options moved up by some steps."""
    if not steps or row["kind"] not in CHOICE_KINDS:
        return row
    options = options_of(row)
    steps %= len(options)
    moved, right = options[steps:] + options[:steps], [(index - steps) % len(options) for index in right_options(row)]
    if row["kind"] == "classification":
        return {**row, "labels": moved}
    return {**row, "options": moved, **({"correct": right} if row["kind"] == "multichoice" else {"answer": right[0]})}


def has_letters(row: Row, form: str) -> bool:
    return form == "letter" and len(options_of(row)) <= len(ascii_uppercase)


def continuations(row: Row, form: str) -> list[str]:
    options = options_of(row)
    return list(ascii_uppercase[: len(options)]) if has_letters(row, form) else options


def question(book: Book, row: Row, style: Style) -> Question:
    templates = templates_for(book, row)
    template = templates[(style.prompt - 1) % len(templates)]
    lines = [_fill(book["passage"], row)] if row.get("context") else []
    lines.append(_fill(template["body"], _fields(book, row)))
    if row["kind"] in CHOICE_KINDS:
        choices = continuations(row, style.form)
        target = choices[right_options(row)[0]]
        lettered = has_letters(row, style.form)
        if style.form != "cloze":
            marks = [f"{letter})" for letter in choices] if lettered else ["-"] * len(choices)
            lines += [template["options"], *map("{} {}".format, marks, options_of(row))]
        how = _fill(book["reply_by_letter" if lettered else "reply_by_text"], {"letters": ", ".join(choices)})
        how = f"{book['several_true']} {how}" if row["kind"] == "multichoice" else how
    else:
        choices, how = [], template["reply"]
        target = json.dumps(row["names"], ensure_ascii=False) if "names" in row else row["answers"][0]
        target = " ".join(target.split())
    body = "\n".join(filter(None, lines))
    if style.mode == "base":
        return Question(f"{body}\n{template['cue']}", choices, target)
    return Question(f"{template['instruction']}\n\n{body}\n\n{how}", [], f"{book['answer']} {target}")


def with_examples(examples: Sequence[Question], asked: Question, style: Style) -> str:
    """The same text that lm-eval builds from the same examples."""
    return SHOT_SEPARATOR.join([*(f"{shot.text}{style.joiner}{shot.target}" for shot in examples), asked.text])


def _fields(book: Book, row: Row) -> Row:
    if row["kind"] == "declension":
        return {**row, "number": book["numbers"][row["number"]]}
    if row["kind"] == "words":
        return {"definitions": "; ".join(row["definitions"])}
    return {"text": " ".join(row["text"].split())} if row["kind"] == "grammar" else row


def _fill(template: str, fields: Row) -> str:
    return Template(template).safe_substitute(fields)
