"""A paper's tasks and parts: the level above its questions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from estdata.documents.model import Line, Page
from estdata.documents.prose import SENTENCE_END
from estdata.exams.layout import Layout
from estdata.exams.numbering import Number
from estdata.exams.passages import is_instruction
from estdata.languages import Language


@dataclass
class Section:
    """`span` holds the lines under the heading; `title` is what follows the number on the heading's own line."""

    kind: Literal["task", "part", "paper"]
    span: range
    name: str | None = None
    title: Line | None = None
    heading: Number | None = None


def task_dividers(pages: Sequence[Page], language: Language) -> set[Line]:
    """The tasks' headings, if they show that the paper is set in one column: none of them is on the right."""
    task = language.pattern("task", "part") if _is_set_wide(pages) else language.pattern("task")
    name = r"(?:\d{1,2}|[IVX]{1,4})"
    heading = re.compile(rf"{task}\W*(?:\w\w\W+)?{name}\b|{name}\.? (?:{task}|{language.pattern('instruction')})")
    ordinal = re.compile(rf"[^\W\d]+ {task}$")
    found = {
        f: page
        for page in pages
        for f in page.fragments
        if (f.words[0].style.bold or f.text.isupper()) and (heading.match(f.text) or ordinal.match(f.text))
    }
    on_the_right = any(f.x0 > 0.48 * page.width for f, page in found.items())
    return set(found) if len(found) > 2 and not on_the_right else set()


def _is_set_wide(pages: Sequence[Page]) -> bool:
    """Whether nearly all long lines cross the middle of the page."""
    crossing = [
        f.x0 < 0.45 * page.width < 0.55 * page.width < f.x1
        for page in pages[:8]
        for f in page.fragments
        if len(f.words) > 9
    ]
    return len(crossing) > 3 and sum(crossing) > 0.9 * len(crossing)


def split_sections(layout: Layout, stop: int) -> list[Section]:
    language = layout.language
    numbers = layout.numbers_in(range(stop))
    tasks = [
        n
        for n in numbers
        if len(n.path) == 1 and language.means(n.keyword, "task") and _stands_out(layout, n.index, n.rest)
    ]
    tasks = tasks or _unnamed_tasks(layout, numbers, stop)
    starts = {number.index: Section("task", range(0), number.text, number.rest, number) for number in tasks}
    name = r"(\d{1,2}|[IVX]{1,4}|[A-H])"
    word = language.pattern("part")
    part = re.compile(rf"(?:[^\W\d]+, )?(?:{word}[ -]{name}|{name}(?:\.? |-){word})(?:[.:]| [-–(]|$| (?=[^\W\d]{{2}}))")
    group = re.compile(rf"{language.pattern('paper')} \d+ ?[-–] ?\d+")
    for index, line in enumerate(layout.lines[:stop]):
        if len(line.words) <= 18 and (match := part.match(line.text)) and not line.text[0].islower():
            rest = line.after(match.end())
            is_title = len(line.words) <= 12 and (line.bold or rest is None or line.text.isupper())
            sets_a_task = rest is not None and match[0][-1] in ".:" and is_instruction(layout, rest.text)
            if (is_title or sets_a_task) and _stands_out(layout, index, None):
                starts.setdefault(index, Section("part", range(0), match[1] or match[2], rest))
        elif len(line.words) < 5 and line.bold and group.fullmatch(line.text):
            starts.setdefault(index, Section("part", range(0)))
    for index in (index for index in layout.lettered_parts if index < stop) if not starts else ():
        starts[index] = Section("part", range(0), layout.lines[index].text[0], layout.lines[index].after(2))
    bounds = sorted(starts)
    sections = [Section("paper", range(bounds[0] if bounds else stop))]
    for start, end in pairwise([*bounds, stop]):
        section = starts[start]
        # `Questions 5–8` names no part, but may announce their passage.
        section.span = range(start + bool(section.name), end)
        sections.append(section)
    return sections


def _stands_out(layout: Layout, index: int, rest: Line | None) -> bool:
    """A heading, and not a sentence that happens to wrap before `Task 3`."""
    line, above = layout.lines[index], layout.lines[index - 1]
    if line.words[0].style.bold and not (index and above.bold):
        return True
    if rest and layout.points.fullmatch(rest.text):
        return True
    runs_on = index > 0 and layout.prose.close_below(above, line) and above.wraps_into(line)
    return not (rest and rest.text[0].islower()) and not (
        runs_on and rest and not above.text.endswith((*SENTENCE_END, "_"))
    )


def _unnamed_tasks(layout: Layout, numbers: list[Number], stop: int) -> list[Number]:
    """Numbers of one look that count 1, 2, 3 through the paper, with numbered questions of another look under them."""
    families: dict[object, list[Number]] = defaultdict(list)
    for number in numbers:
        if len(number.path) == 1 and not number.text.isalpha():
            size = 0 if number.line.page.scanned else round(number.size)
            place = "centred" if _is_centred(number.line) else round(number.line.indent / 12)
            families[number.keyword, number.wrapper, number.bold, size, place].append(number)
    total = len(layout.runs_in(range(stop)))
    for family in families.values():
        if [number.path[0] for number in family] != list(range(1, len(family) + 1)):
            family = _outer_count(layout, family, numbers)
        if len(family) < 2 or (total and family[-1].line.page.number == 1 < layout.runs[0].markers[0].line.page.number):
            continue  # too few, or the cover's headings
        if family[-1].next:
            continue  # the count goes on further left, where numbers are set flush right
        spans = [range(a.index + 1, b) for a, b in zip(family, [*(n.index for n in family[1:]), stop], strict=True)]
        counts = [len(layout.runs_in(span)) for span in spans]
        spread = max(counts) <= 0.75 * total or (family[0].bold and (len(family) <= 3 or total < 4))
        commands = sum(number.bold and _sets_a_task(layout, number) for number in family)
        has_lists = any(inner.next for span in spans for inner in layout.numbers_in(span))
        holds_questions = any(_opens_with_numbered_questions(layout, span) for span in spans)
        if sum(counts) == total and ((spread and holds_questions) or (has_lists and 2 * commands > len(family))):
            return family
    return []


def _is_centred(line: Line) -> bool:
    return line.bold and line.indent > 5 * line.size and abs(line.x0 + line.x1 - line.page.width) < 2 * line.size


def _outer_count(layout: Layout, family: list[Number], numbers: list[Number]) -> list[Number]:
    """Where tasks and their questions are numbered alike, the count 1, 2, 3 whose entries set tasks."""
    if sum(number.path == (1,) for number in family) < 2:
        return []
    opens_list = {number for number, below in pairwise(numbers) if below.begins and below.index < number.index + 12}
    best: dict[int, tuple[float, list[Number]]] = {0: (0, [])}
    for number in family:
        if (value := number.path[0]) - 1 in best:
            score, chain = best[value - 1]
            score += 0.1 + 2 * _sets_a_task(layout, number) + (number in opens_list)
            if value not in best or score > best[value][0]:
                best[value] = score, [*chain, number]
    chain = max(best.values(), key=lambda found: found[0])[1]
    return chain if 2 * sum(_sets_a_task(layout, number) for number in chain) > len(chain) else []


def _sets_a_task(layout: Layout, number: Number) -> bool:
    text = number.rest.text if number.rest else ""
    return bool(layout.points.search(text)) or is_instruction(layout, text)


def _opens_with_numbered_questions(layout: Layout, span: range) -> bool:
    runs = layout.runs_in(span)
    return len(runs) > 1 and any(
        number.next and runs[0].last < number.next.index <= runs[1].start
        for number in layout.numbers_in(range(span.start, runs[0].start + 1))
    )
