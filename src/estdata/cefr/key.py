"""The key of a typed test: numbered answers, perhaps under their tasks' headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from estdata.languages import Language
from estdata.tables import read_fields

NUMBER = r"\d{1,3}(?:\.\d{1,2})?"
_NEXT_ENTRY = re.compile(rf"(?:^|(?<=[\s,;]))\(?({NUMBER})(?:[.):]\s*|\s*[-–=]\s*|\s+|(?=[A-Ha-h]\b))(?=\S)")


@dataclass(frozen=True)
class Entry:
    task: str | None
    number: str
    answer: str


def task_number(line: str, language: Language) -> tuple[str, str] | None:
    """The number in a heading such as `Ülesanne 2` or `2. ülesanne`, and the rest of its line."""
    word = language.pattern("task")
    match = re.match(rf"(?:{word}\.?\s*(\d+)|(\d+)\.\s*{word}(?=\s*(?:$|[.:(–-])))[\s.:)–-]*(.*)", line)
    return (match[1] or match[2], match[3]) if match else None


def entries_in(lines: Sequence[str], language: Language) -> list[Entry]:
    entries, task = [], None
    for line in lines:
        if heading := task_number(line, language):
            task, line = heading
        # Only the next number starts another entry on a line: an answer may hold a number of its own.
        starts: list[re.Match[str]] = []
        for match in _NEXT_ENTRY.finditer(line):
            follows = starts and match.start() > starts[-1].end() and _last(match[1]) == _last(starts[-1][1]) + 1
            if follows or (not starts and re.fullmatch(r"(?:[^\d]*:)?\s*", line[: match.start()])):
                starts.append(match)
        for start, end in zip(starts, [*(match.start() for match in starts[1:]), len(line)], strict=False):
            entries.append(Entry(task, start[1], line[start.end() : end].strip(" \t,;.–-")))
    return entries


def table_entries(path: Path) -> list[Entry]:
    fields = {"number": ["number", "nr"], "answer": ["answer", "vastus"], "task": ["task", "ülesanne"]}
    rows = (row.cells for row in read_fields(path, fields, ["number", "answer"]))
    return [Entry(str(c.get("task") or "") or None, str(c["number"]).strip(".)"), str(c["answer"] or "")) for c in rows]


def _last(number: str) -> int:
    return int(number.rpartition(".")[2])


def look_up(places: Sequence[tuple[str | None, str | None]], entries: Sequence[Entry]) -> list[str | None]:
    """The answer for each task and number. Repeated numbers go by order, but only if the key repeats them as often."""
    answers: list[str | None] = []
    turns, asked = Counter[str | None](), Counter(number for _, number in places)
    for task, number in places:
        own = [e for e in entries if task and ((e.task, e.number) == (task, number) or e.number == f"{task}.{number}")]
        same = [e for e in entries if e.number == number]
        if len(own) == 1 and places.count((task, number)) == 1:
            answers.append(own[0].answer)
        elif number and len(same) == asked[number] and (not task or same[turns[number]].task in (None, task)):
            answers.append(same[turns[number]].answer)
        else:
            answers.append(None)
        turns[number] += 1
    return answers
