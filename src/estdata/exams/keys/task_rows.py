"""The rows of a key that open a task."""

import re
from itertools import pairwise

from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word
from estdata.exams.keys.tokens import number_of
from estdata.languages import Language

_TASK_NAME = re.compile(r"\d+\.|[IVX]+\.?")


def task_headings(words: list[Word], language: Language) -> list[tuple[Word, Word]]:
    """Each word for a task or part with its number, if the row begins with one: `Task 3`, `3. ülesanne`."""
    named = []
    words = [word for word in words[:2] if word is words[0] or not language.means(word.text, "number")] + words[2:]
    pairs = list(zip(words[::2], words[1::2], strict=False))
    if len(pairs) > 1 and all(
        _TASK_NAME.fullmatch(a.text) and language.means(b.text, "task", "part") for a, b in pairs
    ):
        return [(word, name) for name, word in pairs]
    for first, second in pairwise(words):
        is_name = number_of(second.text) or re.fullmatch(r"[IVX]+|[A-H]", second.text.strip(".:"))
        if is_name and language.means(first.text, "task" if number_of(second.text) else "part", "part"):
            named.append((first, second))
        elif first is words[0] and _TASK_NAME.fullmatch(first.text) and language.means(second.text, "task", "part"):
            return [(second, first)]
    return named if named and words.index(named[0][0]) < 2 else []


def list_runs_down(words: list[Word], next_row: Line | None) -> bool:
    """Whether `1)` or `a)` follows the row's number, with `2)` or `b)` right under it."""
    if len(words) < 3 or not next_row:
        return False
    below = next_row.words[0]
    first, second = label_of(words[1].text), label_of(below.text)
    if not first or not second or (first.name, second.name) not in (("1", "2"), ("A", "B")):
        return False
    return first.wrapper == second.wrapper and abs(below.x0 - words[1].x0) < 2 and below.x0 > words[0].x1
