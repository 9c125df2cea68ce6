"""Answers that a key writes into its copy of the paper: as marks, in the gaps, or after the entries to match."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.meaning import Meaning
from estdata.exams.layout import BLANK_LINE
from estdata.items import BLANK

CONTEXT_WORDS = 3
SAME_QUESTION = 90


def copied_entry(copy: Draft, marked: Meaning, drafts: Sequence[Draft]) -> Entry:
    """By the texts of question and option, and not by their places, in case the copy is of another version."""
    texts = [copy.options[at].text for at in marked.indexes]
    entry = Entry(copy.number or "", texts, copy.task, doubt=marked.doubt, by_text=True)
    in_place = [draft for draft in drafts if (draft.task, draft.number) == (copy.task, copy.number)]
    if same := next((draft for draft in in_place if _asked(draft) == _asked(copy)), None):
        own = [option.text for option in same.options]
        # The copy may have an explanation under the right option.
        entry.fields = [
            own[at] if text not in own and at < len(own) and text.startswith(f"{own[at]} ") else text
            for at, text in zip(marked.indexes, texts, strict=True)
        ]
        return entry
    elsewhere = [draft for draft in drafts if _asked(draft) == _asked(copy)]
    if len(elsewhere) == 1:
        entry.task, entry.number = elsewhere[0].task, elsewhere[0].number or ""
    elif in_place and all(fuzz.partial_ratio(_asked(draft), _asked(copy)) < SAME_QUESTION for draft in in_place):
        entry.doubt = "The key prints another question under this number."
    return entry


def _asked(draft: Draft) -> str:
    """A task's instruction is left out, as all of its questions have it."""
    return draft.question.split("\n")[-1] if draft.shared else " ".join(draft.question.split())


def filled_in(drafts: Sequence[Draft], copies: Sequence[Draft], text: str) -> Iterator[Entry]:
    """`copies` are the questions that were found in the key, and `text` is all of its text."""
    words = f" {' '.join(_words(text))} "
    for draft in (draft for draft in drafts if draft.task and draft.number):
        found = _in_gap(draft, words) if BLANK in draft.question else _after_entry(draft, copies)
        if len(found) == 1:
            yield Entry(draft.number or "", found, draft.task, by_text=True)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|[.?!]", re.sub(BLANK_LINE, " ", text.casefold()))


def _in_gap(draft: Draft, words: str) -> list[str]:
    left, _, right = draft.question.split("\n")[-1].partition(BLANK)
    before, after = _words(left.split("___")[-1])[-CONTEXT_WORDS:], _words(right.split("___")[0])[:CONTEXT_WORDS]
    if not after or len(before + after) < CONTEXT_WORDS:
        return []
    worded = (option.text for option in draft.options if _words(option.text))
    return [text for text in worded if f" {' '.join(before + _words(text) + after)} " in words]


def _after_entry(draft: Draft, copies: Sequence[Draft]) -> list[str]:
    statement = draft.question.split("\n")[-1]
    same = (copy.question.split("\n")[-1] for copy in copies if (copy.task, copy.number) == (draft.task, draft.number))
    added = {text.replace(statement, "", 1).strip(" ._…–-") for text in same if statement in text}
    return [option.text for option in draft.options if option.label and option.label in added]
