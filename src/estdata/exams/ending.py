"""Where a paper's questions end and a key at its end begins."""

import re
from itertools import takewhile

from estdata.documents.model import Line
from estdata.exams.layout import Layout
from estdata.exams.markers import Run
from estdata.languages import Language

MIN_ANSWER_LINES = 5
_SHEET_ROW = re.compile(
    r"(?:[^\W\d]{4,} )?(?:Q?\d{1,3}(?:\.\d\d?)?(?:[.)]| ?:)?(?: [☐□○◯])?(?: \(?[^\W\d][.)]?(?: [☐□○◯])?){2,15}(?: |$))+"
)
_KEY_ROW = re.compile(r"(?:\d{1,3}(?:[.):]| ?[-–]) ?\(?[A-Ha-h][).,;]{0,2}(?: |$))+")
_NUMBER_AND_LETTER = re.compile(r"(\d{1,3})[.)] \(?[A-Ha-h][.)] ")


def key_start(layout: Layout) -> int:
    """The line that heads a key or an answer sheet at the end of the paper, or else the number of lines."""
    return _sheet_start(layout, _titled_key(layout))


def without_parts_keys(lines: list[Line], language: Language) -> tuple[list[Line], list[Line]]:
    """The paper's lines, and apart from them the keys that follow each of its parts but the last."""
    keys: list[Line] = []
    for at, line in enumerate(lines):
        if (
            len(line.words) < 4
            and _KEY_ROW.fullmatch(lines[(at + 1) % len(lines)].text)
            and language.means(line.text, "key")
        ):
            rows = list(takewhile(lambda row: _KEY_ROW.fullmatch(row.text), lines[at + 1 :]))
            asks_more = any(later.text[-1] == "?" for later in lines[at + len(rows) :])
            keys += [line, *rows] if asks_more and len(re.findall(r"\d+", " ".join(r.text for r in rows))) > 2 else []
    taken = set(keys)
    return [line for line in lines if line not in taken] if keys else lines, keys


def _sheet_start(layout: Layout, stop: int) -> int:
    """An answer sheet, or a key with no title, has rows of a number and bare letters, and no question after it."""
    lines = layout.lines[:stop]
    last = next((run.last for run in reversed(layout.runs_in(range(stop))) if _is_worded(run)), len(lines))
    after = range(last + 1, len(lines))
    rows = [
        index for index in after if _SHEET_ROW.fullmatch(lines[index].text) or _KEY_ROW.fullmatch(lines[index].text)
    ]
    if len(rows) < MIN_ANSWER_LINES or lines[rows[0]].page is lines[last].page:
        return len(lines)
    return next(index for index in range(last, rows[0] + 1) if lines[index].page is lines[rows[0]].page)


def _is_worded(run: Run) -> bool:
    return not all(_SHEET_ROW.fullmatch(marker.line.text) or len(marker.line.text) < 5 for marker in run.markers)


def _titled_key(layout: Layout) -> int:
    lines = layout.lines
    usual = layout.styles.most_common(1)[0][0] if layout.runs else None
    questions = [run for run in layout.runs if run.style == usual]
    start = questions[-2].last if len(questions) > 1 else questions[0].last if questions else max(3, len(lines) // 5)
    # A key has lettered lists too, so one that begins a page may come before the last of them.
    asking = [index for index, line in enumerate(lines) if line.text[-1] == "?"]
    half = (
        min(questions[len(questions) // 2].last, asking[-1] if len(asking) > 2 else len(lines)) if questions else start
    )
    earlier = range(half + 1, start + 1)
    opening = (
        index for index in earlier if lines[index].page is not lines[max(index - 3, 0)].page and _is_title(lines[index])
    )
    candidates = (*opening, *range(start + 1, len(lines)))
    return next(
        (
            at
            for at in candidates
            if _names_a_key(layout, at) or _heads_answers(lines, at) or _heads_a_table(layout, at)
        ),
        len(lines),
    )


def _is_title(line: Line) -> bool:
    return (line.bold or line.text.isupper()) and not re.search(r"\d[.)] |:$", line.text)


def _heads_answers(lines: list[Line], index: int) -> bool:
    """A title in any language over `1. B) ...`, `2. A) ...`, whose letters would pass for options."""
    below = [_NUMBER_AND_LETTER.match(line.text) for line in lines[index + 1 : index + 1 + 3 * MIN_ANSWER_LINES]]
    if not below or not below[0] or not _is_title(lines[index]):
        return False
    found = [match for match in below if match]
    counts = [int(match[1]) - at for at, match in enumerate(found)] == [int(below[0][1])] * len(found)
    return counts and len(found) >= MIN_ANSWER_LINES and len({match[0].split()[1] for match in found}) > 1


def _heads_a_table(layout: Layout, index: int) -> bool:
    """Columns headed `Question` and `Answer`, over rows of a number and a letter."""
    (header, *rows), language = layout.lines[index : index + 1 + MIN_ANSWER_LINES], layout.language
    if len(rows) < MIN_ANSWER_LINES or not all(re.match(r"\d{1,3}[.)]? \(?[A-Ha-h]\b", row.text) for row in rows):
        return False
    cells = header.cells(0.9)
    return (
        len(cells) > 1
        and language.means(cells[0].text, "question", "number")
        and language.means(cells[1].text, "answer")
    )


def _names_a_key(layout: Layout, index: int) -> bool:
    line, above = layout.lines[index], layout.lines[index - 1]
    word = layout.language.regex("key").search(line.text[: 80 if line.text.isupper() else 40])
    if not word or len(line.words) > 14 or line.text.endswith(("?", ".", ",")) or line.text[0].islower():
        return False
    if len(line.words) > 5 and layout.numbers_in(range(index, index + 1)) and layout.runs_in(range(index, index + 3)):
        return False  # a question about a key
    is_title = word.start() == 0 or line.bold or line.text.isupper()
    stands_apart = not layout.prose.close_below(above, line) or line.bold or len(line.words) < 3
    is_one_answer = (
        layout.stated_answer.match(line.text) and len(re.findall(r"\d+", line.text)) < 2 and line.text[-1] != ":"
    )
    has_numbers = any(re.search(r"\d", below.text) for below in layout.lines[index : index + 6])
    if line.text[-1] == ":" and sum(other.text == line.text for other in layout.lines) > 2:
        return False  # every question has it
    return is_title and stands_apart and has_numbers and not is_one_answer
