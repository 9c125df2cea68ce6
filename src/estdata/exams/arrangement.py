"""What a second reader may say about an excerpt, and the items that follow from it.

It returns the numbers of pieces, never their text, so it cannot reword a question; and it is never asked for answers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pydantic import BaseModel, Field
from rapidfuzz.distance import Levenshtein

from estdata.documents.labels import label_of
from estdata.documents.model import enclosing
from estdata.exams.draft import Option
from estdata.exams.excerpts import Excerpt, Piece
from estdata.exams.keys.meaning import meaning_of
from estdata.exams.keys.tokens import number_of
from estdata.items import Choice, Origin, Region
from estdata.languages import Language

MAX_CORRECTED_CHARACTERS = 3


class Question(BaseModel):
    stem: list[int] = Field(description="The lines of the question's own text, in reading order")
    options: list[list[int]] = Field(description="For each option in the order of its letter, its lines")


class Correction(BaseModel):
    line: int
    wrong: str = Field(description="One misread word, exactly as the line has it")
    right: str = Field(description="That word as the page has it")


class Arrangement(BaseModel):
    questions: list[Question]
    corrections: list[Correction]


@dataclass(frozen=True)
class Arranged:
    content: Choice
    origin: Origin


def arranged(excerpt: Excerpt, question: Question, language: Language) -> Arranged | None:
    """None if the line numbers cannot be a question's: out of range, used twice, or too few."""
    numbers = [*question.stem, *(number for option in question.options for number in option)]
    in_range = all(1 <= number <= len(excerpt.pieces) for number in numbers)
    if (
        not in_range
        or len(set(numbers)) < len(numbers)
        or not question.stem
        or len(question.options) < 2
        or not all(question.options)
    ):
        return None
    stem = _joined([excerpt.pieces[number - 1] for number in sorted(question.stem)])
    heading = re.match(rf"(?:{language.pattern('question', 'task')} ?)?(\S+)\s*", stem)
    number = (
        heading[1].strip("().:")
        if heading and number_of(heading[1]) and not stem[heading.end() :][:1].islower()
        else None
    )
    options = [_option(_joined([excerpt.pieces[number - 1] for number in sorted(own)])) for own in question.options]
    labels = [option.label for option in options]
    # The key's letter means the printed letter, whatever order the model lists the options in.
    if all(labels) and any(a >= b for a, b in pairwise(labels)):
        options.sort(key=lambda option: (len(option.label), option.label))
    known = {number_of(name or "") or name: fields for name, fields in excerpt.answers.items()}
    fields = known.get(number_of(number or ""), known.get(None, []))
    indexes = {index for text in fields for index in meaning_of(text, options, language).indexes}
    content = Choice(
        question=stem[heading.end() :] if heading and number else stem,
        options=[option.text for option in options],
        answer=indexes.pop() if len(indexes) == 1 else None,
    )
    return Arranged(content, Origin(number=number, regions=_regions([excerpt.pieces[n - 1] for n in sorted(numbers)])))


def corrected(content: Choice, excerpt: Excerpt, corrections: Sequence[Correction]) -> tuple[Choice, list[str]]:
    """The content with the corrections that are small and of OCR text, and a note of each."""
    notes = []
    for fix in corrections:
        piece = excerpt.pieces[fix.line - 1] if 1 <= fix.line <= len(excerpt.pieces) else None
        word = re.compile(rf"(?<!\w){re.escape(fix.wrong)}(?!\w)")
        small = 0 < Levenshtein.distance(fix.wrong, fix.right) <= min(MAX_CORRECTED_CHARACTERS, len(fix.wrong))
        texts = [content.question, *content.options]
        if piece and piece.scanned and small and word.search(piece.text):
            holders = [at for at, text in enumerate(texts) if word.search(text)]
            holders = [at for at in holders if texts[at] in piece.text] or holders
            if len(holders) == 1:
                texts[holders[0]] = word.sub(fix.right.replace("\\", r"\\"), texts[holders[0]], count=1)
                content = Choice(**content.model_dump() | {"question": texts[0], "options": texts[1:]})
                notes.append(f"{fix.wrong} → {fix.right}")
    return content, notes


def _joined(pieces: Sequence[Piece]) -> str:
    text = "\n".join(piece.text for piece in pieces)
    return re.sub(r"(?<=[^\W\d_])-\n(?=(.))", lambda found: "" if found[1].islower() else "-", text).replace("\n", " ")


def _option(text: str) -> Option:
    first, _, rest = text.lstrip("☐☒□ ").partition(" ")
    label = label_of(first)
    is_label = label is not None and (bool(label.wrapper) or (label.kind == "upper" and bool(rest)))
    return Option(label.name, rest) if label and is_label else Option("", text.lstrip("☐☒□ "))


def _regions(pieces: Sequence[Piece]) -> list[Region]:
    pages = dict.fromkeys((piece.region.file, piece.region.page) for piece in pieces)
    return [
        Region(
            file=file,
            page=page,
            bbox=enclosing(p.region.bbox for p in pieces if (p.region.file, p.region.page) == (file, page)),
        )
        for file, page in pages
    ]


def regions_of_excerpt(excerpt: Excerpt) -> list[Region]:
    return _regions(excerpt.pieces)
