"""How well one side's answers fit another's questions."""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

from rapidfuzz import fuzz

from estdata.cards.sides import Answer, Side
from estdata.documents.labels import fold_letters
from estdata.exams.draft import Draft
from estdata.exams.keys.meaning import folded

_LABELLED = re.compile(r"[(\[]?([^\W_]|[©€])(?:[)\].:,]+(?:\s[-–—](?=\s))?|\s?[-–—]+|\s|$)\s*(.*)")
NEAR, MAX_ANSWERS = 80, 5


@dataclass(frozen=True)
class Fit:
    """`text`: the answer spells an option. `near`: nearly. `letter`: it only names one. `none`: it fits none."""

    kind: Literal["text", "near", "letter", "none"]
    index: int | None = None
    answer: Answer | None = None
    doubt: str | None = None
    spelled_index: int | None = None
    """The option that a `letter` spells, where it is also that option's whole text."""

    @property
    def worth(self) -> float:
        return {"text": 3, "near": 2, "letter": 0.2, "none": -3 * bool(self.answer)}[self.kind]


def fit(draft: Draft, answer: Answer) -> Fit:
    return max(
        (_fit_text(draft, text, answer) for text in answer.texts),
        key=lambda found: found.worth - bool(found.doubt) / 10,
    )


def _fit_text(draft: Draft, text: str, answer: Answer) -> Fit:
    labelled = _LABELLED.fullmatch(re.sub(r"^(?:Cc|cC)\b", "C", text))  # OCR cannot choose between the two cases
    labels = [option.label or chr(ord("A") + at) for at, option in enumerate(draft.options)]
    name = fold_letters(labelled[1]).replace("©", "C").replace("€", "C") if labelled else ""
    lettered = labels.index(name) if name in labels else None
    spellings = [folded(option.text) for option in draft.options]
    whole, rest = folded(text), folded(labelled[2].strip("()")) if labelled else ""
    if labelled and not rest and lettered is not None:
        ambiguous = whole in spellings and spellings.index(whole) != lettered
        unsure = any((word.confidence or 0) < 60 for word in answer.lines[-1].words[-1:])
        doubt = (
            "The answer is both an option's number and another's text."
            if ambiguous
            else "The answer's letter was hard to read."
            if unsure
            else None
        )
        return Fit("letter", lettered, answer, doubt, spellings.index(whole) if whole in spellings else None)
    if whole in spellings:
        return Fit("text", spellings.index(whole), answer)
    scores = [max(fuzz.ratio(spelling, rest or whole), fuzz.ratio(spelling, whole)) for spelling in spellings]
    if not scores or max(scores) < NEAR:
        return Fit("none", answer=answer)
    index = scores.index(max(scores))
    if lettered is not None and rest and lettered != index:
        return Fit("near", index, answer, f"The answer's letter and text name different options: {text!r}.")
    if max(scores) == 100:
        return Fit("text", index, answer)
    return Fit("near", index, answer, f"The answer reads {text!r}, which is not quite the option.")


def turned_number(text: str) -> str | None:
    """What a number reads upside down, if anything."""
    return text[::-1].translate(str.maketrans("69", "96")) if re.fullmatch("[01689]+", text) else None


def fits(front: Side, back: Side) -> list[Fit]:
    """One for each of the front's questions. Where the text does not say which answer is whose, position does."""
    if not front.questions:
        return []
    answers: list[Answer | None] = [*back.answers[:MAX_ANSWERS], *[None] * (len(front.questions) - len(back.answers))]
    table = [
        [fit(draft, answer) if answer else Fit("none") for answer in answers]
        for draft, _ in front.questions[:MAX_ANSWERS]
    ]

    by_ends = front.same_ends(back)

    def worth(order: tuple[int, ...]) -> float:
        same_way = sum(
            answer is not None and (back.ends[answer.turn] == front.ends[turn] if by_ends else answer.turn == turn)
            for (_, turn), answer in zip(front.questions, (answers[at] for at in order), strict=False)
        )
        return sum(row[at].worth for row, at in zip(table, order, strict=True)) + same_way / 100

    best = max(permutations(range(len(answers[:MAX_ANSWERS])), len(table)), key=worth)
    return [row[at] for row, at in zip(table, best, strict=True)] + [Fit("none")] * (len(front.questions) - len(table))
