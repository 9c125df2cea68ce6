"""Keys that repeat a task's statements, with the answer beside each, in place of their numbers."""

from collections import defaultdict
from collections.abc import Sequence

from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.exams.draft import Draft
from estdata.exams.keys.meaning import folded, meaning_of
from estdata.exams.keys.tokens import DASHES
from estdata.languages import Language

ENOUGH_OF_A_START = 25


class Statements:
    """The paper's statements and column headings, to be known again in its key."""

    def __init__(self, drafts: Sequence[Draft] = ()) -> None:
        own = [draft for draft in drafts if draft.task and draft.options and draft.number]
        self._headings = {tuple(folded(option.text) for option in draft.options) for draft in own}
        self._options = {draft.task: draft.options for draft in own}
        self._by_first_word: dict[str, list[tuple[str, Draft]]] = defaultdict(list)
        for draft in own:
            if words := draft.question.split("\n")[-1].split():
                self._by_first_word[folded(words[0])].append((folded("".join(words)), draft))

    def are_headings(self, cells: Sequence[Line]) -> bool:
        texts = tuple(folded(cell.text) for cell in cells)
        return texts in self._headings or texts[1:] in self._headings

    def names_an_option(self, text: str, task: str, language: Language) -> bool:
        return len(text) > 2 and bool(meaning_of(text, self._options.get(task, ()), language).indexes)

    def find(self, row: Line, tasks: Sequence[str]) -> tuple[Draft, list[Word]] | None:
        """The question of these tasks that the row repeats without its number, and the words that answer it."""
        for start in range(min(len(row.words), 2) if self._by_first_word else 0):
            found = [
                (draft, end)
                for text, draft in self._by_first_word.get(folded(row.words[start].text), ())
                if ((draft.task or "").split(".")[0] in tasks or (not tasks and len(text) > 15))
                and (end := _end_of(text, row, start))
            ]
            if len(found) == 1:
                draft, end = found[0]
                after = [word for word in row.words[end:] if word.text not in DASHES]
                if not start:
                    return draft, after
                return (draft, row.words[:1]) if not after and _is_option_label(row.words[0], draft) else None
        return None


def _end_of(statement: str, row: Line, start: int) -> int | None:
    """The index after the statement's words, or after as many of them as its cell's first line holds."""
    for end in range(len(row.words), start, -1):
        text = folded("".join(word.text for word in row.words[start:end]))
        ends_cell = end == len(row.words) or row.words[end].x0 - row.words[end - 1].x1 > 0.9 * row.size
        if text == statement or (ends_cell and len(text) >= ENOUGH_OF_A_START and statement.startswith(text)):
            return end
    return None


def _is_option_label(word: Word, draft: Draft) -> bool:
    """A label with a dot or bracket before a statement is the statement's own."""
    label = label_of(word.text)
    return bool(label and not label.wrapper and any(option.label == label.name for option in draft.options))
