"""Which numbers at the starts of lines are the questions': the chain that counts up and owns the options."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from estdata.documents.drawings import has_drawn_bullet
from estdata.documents.labels import BULLETS
from estdata.documents.model import Line, spell
from estdata.documents.prose import SENTENCE_END
from estdata.documents.roman import ROMAN_VALUES
from estdata.exams.markers import Run
from estdata.languages import Language

CODE_PREFIX = r"(?:[A-Z]{2,3}(?=\d{3}\b)|[A-Z]\d[A-Z](?=\d\d\b))"
"""What comes before the count in a catalogue's numbers, such as `TA101` and `T1A01`."""
_NUMBER = re.compile(
    r"""(?=[_.…\s]*+\D{0,40}+\d)  # a quick way out for most lines
    (?:(?:_{2,}|\.{4,}|…[….]+|[☐□★☆✱✶]|\(\s*\)|\(\d\)(?=\s\d{1,3}\.(?:\s[^\d]|$)))\s*)?
    (?:(?!CODE)(?P<keyword>[^\W\d_]{2,12}|Q|№|\#)(?:\.|(?<=Q)-|(?<=[A-Z]{2})-(?=\d+\.))?\s?(?:(?i:n[º°or]\.?|№|\#|number|[čn]\.|núm\.)\s?)?:?\s?)?
    (?P<open>[(\[]?)(?P<prefix>CODE|[A-ZАВСΑΒΓΔ]?)(?P<digits>\d{1,4}(?:\.\d{1,2}){0,2})
    (?P<close>[º°ª*]?\s?[.):\]]{1,2}[-*]?(?!\d)|(?:[º°ª/]|\s\|)(?=\s|$)|(?(keyword)/\d{1,3}(?=\s|$)|(?!))|[º°]?\s?[-–—](?=\s|$|[^\W\da-zß-ÿа-я])|(?=\s|$))""".replace(
        "CODE", CODE_PREFIX
    ),
    re.VERBOSE,
)
OPEN_QUESTION, CLOSED_QUESTION = 0.1, 3.0
LOOK_BACK = 16


@dataclass(slots=True, eq=False)
class Number:
    """A number that begins line `index`. `rest` is the line without it."""

    index: int
    line: Line
    text: str
    path: tuple[int, ...]
    prefix: str
    keyword: str
    wrapper: str
    rest: Line | None
    penalty: float = 0.0
    before: "Number | None" = None
    next: "Number | None" = None

    @property
    def bold(self) -> bool:
        return self.line.words[0].style.bold

    @property
    def size(self) -> float:
        return self.line.words[0].size

    @property
    def answer(self) -> str | None:
        """A catalogue may print it beside the code, with a reference: `T1A01 (C) [97.1]`."""
        printed = (
            re.fullmatch(r"\(([A-E])\)(?: \[.*\])?", self.rest.text) if self.rest and len(self.prefix) > 1 else None
        )
        return printed[1] if printed else None

    @property
    def begins(self) -> bool:
        return self.path[-1] <= 1


def find_numbers(lines: Sequence[Line], language: Language) -> list[Number]:
    numbers = [number for index, line in enumerate(lines) if (number := _number(index, lines, language))]
    uses = Counter(keyword for keyword, _ in {(number.keyword, number.path) for number in numbers})
    numbers = [
        number
        for number in numbers
        if not number.keyword or language.means(number.keyword, "question", "task") or uses[number.keyword] >= 2
    ]
    latest: dict[tuple[object, ...], Number] = {}
    for number in numbers:
        family = (number.keyword, number.wrapper, number.prefix, number.bold, number.path[:-1])
        before = latest.get((*family, number.path[-1] - 1))
        if before and before.next is None and _indent_change(before, number) < 1:
            before.next, number.before = number, before
        latest[(*family, number.path[-1])] = number
    return [number for number in numbers if number.path[0] < 1000 or _is_no_year(number)]


def _is_no_year(number: Number) -> bool:
    """Four digits number a question only where they count on, with room for a question between them."""
    neighbours = [other for other in (number.before, number.next) if other]
    return bool(neighbours) and all(2 < abs(other.index - number.index) < 60 for other in neighbours)


def ordinals_as_numbers(lines: Sequence[Line], language: Language) -> list[Number]:
    """Headings such as `First task` and `Second task` count in the order that they come in."""
    headings = [
        (index, line)
        for index, line in enumerate(lines)
        if len(line.words) > 1 and line.words[0].text.isalpha() and line.text[0].isupper()
        if (len(line.words) == 2 and len(line.cells()) == 1) or line.words[1].text[-1] in ".:"
        if line.words[0].style.bold or line.text.isupper()
        if language.means(line.words[1].text, "task") and not language.means(line.words[0].text, "example")
    ]
    if len(headings) < 2 or len({line.text for _, line in headings[:2]}) < 2:
        return []
    rests = (line.part(line.words[2:]) if line.words[2:] else None for _, line in headings)
    return [
        Number(index, line, str(value), (value,), "", line.words[1].text.strip(".:").casefold(), "", rest)
        for value, ((index, line), rest) in enumerate(zip(headings, rests, strict=True), 1)
    ]


def romans_as_numbers(lines: Sequence[Line], language: Language) -> list[Number]:
    """`II ülesanne`, `Task II`, or a bold `II.` before an instruction, counting from I."""
    word = language.pattern("task")
    heading = re.compile(
        rf"(?:{word} ([IVX]+)\b[.:]?|([IVX]+)\.? {word}[.:]?|([IVX]+)(?:[.)]|(?= [^\W\d]{{3}})))(?= |$)"
    )
    numbers: list[Number] = []
    bare = []
    for index, line in enumerate(lines):
        match = heading.match(line.text) if line.words[0].style.bold or len(line.words) < 5 else None
        name = match and (match[1] or match[2] or match[3])
        if not match or not name or ROMAN_VALUES.get(name) != len(numbers) + 1:
            continue
        rest = line.after(match.end())
        if match[3] and (not line.words[0].style.bold or not rest or language.mentions(spell(rest.words[:3]), "part")):
            continue
        numbers.append(Number(index, line, name, (len(numbers) + 1,), "", "task", "", rest))
        bare += [language.mentions(rest.text, "instruction", "points")] if match[3] and rest else []
    return numbers if len(numbers) > 1 and 2 * sum(bare) >= len(bare) else []


def lettered_parts(lines: Sequence[Line], numbers: Sequence[Number], language: Language) -> list[int]:
    """The lines of bold instructions that are lettered A, B, C and have numbered questions under them."""
    found: list[int] = []
    for index, line in enumerate(lines):
        label = line.words[0].text
        if label[1:] in (".", ")") and ord(label[0]) == ord("A") + len(found) and line.bold:
            found += [index] * any(map(language.regex("instruction").match, line.text[3:].split(". ")))
    counts = Counter(bisect_left(found, number.index) for number in numbers if found and number.index > found[0])
    return found if sum(count > 1 for count in counts.values()) > 1 else []


def favouring_bulleted(numbers: Sequence[Number], lines: Sequence[Line]) -> list[Number]:
    """Where no options have labels, a bulleted list under a number is the sign of a question."""
    bulleted = [line.words[0].text in BULLETS or has_drawn_bullet(line) for line in lines]
    kept = [number for number in numbers if not bulleted[number.index]]
    for number, stop in zip(kept, [*(other.index for other in kept[1:]), len(lines)], strict=False):
        number.penalty -= 1.0 * (sum(bulleted[number.index : stop]) > 1)
    return kept


def doubt_the_cover(numbers: Sequence[Number], runs: Sequence[Run]) -> None:
    """Where the count begins again after a first page with no questions, that page numbers its instructions."""
    cover = list(takewhile(lambda number: number.line.page.number == 1, numbers))
    if not cover or len(cover) == len(numbers) or sum(run.markers[0].line.page.number == 1 for run in runs[:2]) > 1:
        return
    again = numbers[len(cover)]
    if any((n.path, n.keyword, n.wrapper, n.bold) == ((1,), "", again.wrapper, again.bold) for n in cover):
        for number in cover if again.path == (1,) else ():
            number.penalty += 0.3


def letters_as_numbers(parts: Sequence[Run]) -> list[Number]:
    """Questions that are lettered a), b), c) count like 1, 2, 3."""
    numbers = []
    for run in parts:
        for value, marker in enumerate(run.markers, 1):
            line, text = marker.line, marker.word.text.strip("([.)]")
            rest = line.part(line.words[1:]) if line.words[1:] else None
            numbers.append(Number(marker.index, line, text, (value,), "", "", run.style.wrapper, rest))
            if value > 1:
                numbers[-2].next, numbers[-1].before = numbers[-1], numbers[-2]
    return numbers


def _number(index: int, lines: Sequence[Line], language: Language) -> Number | None:
    line = lines[index]
    match = _NUMBER.match(line.text)
    if not match or (match["keyword"] or "A")[0].islower() or (match["open"] and not match["close"]):
        return None
    keyword, rest = (match["keyword"] or "").casefold(), line.after(match.end())
    if rest and not keyword and language.means(rest.words[0].text, "question", "task"):
        alone = len(rest.words) == 1 or rest.words[0].text[-1] in ".:" or rest.words[1].text[0] in "(-–[/"
        alone = alone or (len(rest.words) > 2 and language.means(rest.words[2].text, "points"))
        alone = (
            alone
            or rest.words[1].x0 - rest.words[0].x1 > line.size
            or (rest.words[0].text.isupper() and not rest.text.isupper())
        )
        if alone or (rest.words[0].text[0].islower() and rest.words[1].text[0].isupper()):
            keyword, rest = rest.words[0].text.strip(".:").casefold(), rest.after(len(rest.words[0].text))
    path = tuple(map(int, match["digits"].split(".")))
    if (
        keyword
        and rest
        and re.fullmatch(rf"{path[0] + 1}\.?(?: \d+\.?)*(?: \w+)?", rest.text)
        and len(line.cells(0.9)) > 2
    ):
        return None  # a table for the tasks' scores
    is_named = bool(keyword) and not match["close"]
    if rest and _names_a_range(path[0], match["close"].strip(" .)") + rest.text, is_named, language):
        return None
    wrapper = (match["open"] + match["close"]).replace(" ", "").replace("*", "")
    number = Number(index, line, match["prefix"] + match["digits"], path, match["prefix"], keyword, wrapper, rest)
    set_apart = rest is None or rest.x0 - line.words[0].x1 > 0.6 * line.size or number.bold
    if not set_apart and rest:
        above = lines[index - 1] if index else None
        runs_on = above is not None and above.wraps_into(line) and not above.text.endswith(SENTENCE_END)
        number.penalty = 0.3 * rest.text[0].islower() + 0.15 * runs_on + 0.2 * (not wrapper and not keyword)
    if keyword and language.means(keyword, "question", "task"):
        number.penalty -= 0.3
    elif keyword and language.means(keyword, "passage", "picture", "part", "variant"):
        number.penalty += 1.5
    elif rest and number.bold and any(language.regex("instruction").match(part) for part in rest.text.split(". ")):
        number.penalty -= 0.6  # it sets a task, whose own entries may be numbered too
    return number


def _names_a_range(first: int, rest: str, is_named: bool, language: Language) -> bool:
    """Whether the line goes on like `9. - 10. Read the text`."""
    last = re.match(r"([-–]|[^\W\d]{1,4} ) ?(\d{1,3})(?:\.? [^\W\d]|(\.$))", rest)
    is_linked = last is not None and (last[1] in "-–" or language.means(last[1], "range", "conjunction"))
    return bool(
        last
        and is_linked
        and 0 < int(last[2]) - first < 12
        and (last[3] or is_named or language.mentions(rest, "passage", "picture") or _is_of_questions(rest, language))
    )


def _is_of_questions(rest: str, language: Language) -> bool:
    """Whether the word after the range is one for a question, in any inflection."""
    word = re.sub(r"^\D*\d+\.? ", "", rest).casefold()
    return any(len(name) > 3 and word.startswith(name.rstrip("*")) for name in language.words["question"])


def follows(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Whether `after` may come next: 3 then 4 or 3.1, and 3.2 then 3.3, 4 or 4.1."""
    if after[: len(before)] == before:
        return len(after) > len(before) and set(after[len(before) :]) <= {0, 1}
    return any(
        after[: depth + 1] == (*before[:depth], before[depth] + 1) and set(after[depth + 1 :]) <= {0, 1}
        for depth in range(len(before))
    )


def best_chain(numbers: Sequence[Number], runs: Sequence[Run], stop: int) -> list[Number]:
    """The best-scoring sequence: each number earns for the options under it and pays for breaking the count."""
    starts = [run.start for run in runs]
    counts = Counter(run.style for run in runs)
    usual = [0, *accumulate(4 * counts[run.style] >= max(counts.values()) for run in runs)]
    first_run = [bisect_left(starts, number.index) for number in numbers]

    def earned(at: int, until_run: int, until_line: int) -> float:
        own, number = first_run[at], numbers[at]
        if until_run == own:
            return OPEN_QUESTION
        # A number whose own list goes on before the options is a statement in a stem.
        listed = number.next is not None and number.next.index < min(starts[own], until_line)
        return (CLOSED_QUESTION if usual[until_run] > usual[own] else 1.5) - 0.6 * listed

    scores: list[float] = []
    links: list[int | None] = []
    by_value: dict[int, list[int]] = defaultdict(list)
    for at, number in enumerate(numbers):
        best, link = (0.0 if number.begins else -0.5) - 0.5 * (number.before is not None), None
        if not at and number.before and number.bold:
            best = 0.5  # it goes on with the count of the part before
        if at and numbers[at - 1].path == number.path and first_run[at - 1] == first_run[at]:
            is_on_cover = numbers[at - 1].line.page is not number.line.page and not first_run[at]
            best += 0.7 if is_on_cover else -0.2  # 1 right under 1 begins a list inside the question
        wanted = [by_value[number.path[0] - step][-4:] for step in (1, 2)]
        # The nearest first: it is most often the best, and spares working out the others' costs.
        for earlier in sorted({*range(max(at - LOOK_BACK, 0), at), *wanted[0], *wanted[1]}, reverse=True):
            if scores[earlier] + CLOSED_QUESTION < best:
                continue
            score = scores[earlier] + earned(earlier, first_run[at], number.index)
            if score >= best:
                score -= _step_cost(numbers[earlier], number)
                inner = number.before is not None and number.before.index > numbers[earlier].index
                if inner and number.before and bisect_left(starts, number.before.index) == first_run[at]:
                    score -= 0.6
                if score > best or (score == best and link is not None):
                    best, link = score, earlier
        if link is None and at and (leader := max(range(at), key=scores.__getitem__)) < at - LOOK_BACK:
            bridged = scores[leader] + earned(leader, first_run[at], number.index) - _step_cost(numbers[leader], number)
            best, link = (bridged, leader) if bridged > best else (best, link)
        scores.append(best - number.penalty)
        links.append(link)
        by_value[number.path[0]].append(at)
    end = max(range(len(numbers)), key=lambda at: scores[at] + earned(at, len(runs), stop), default=None)
    chain = []
    while end is not None:
        chain.append(numbers[end])
        end = links[end]
    return chain[::-1]


def _step_cost(before: Number, after: Number) -> float:
    if before.text.isalpha() and not before.next and after.before and after.text.isdecimal() and after.bold:
        return 0.0  # past a task's lettered parts, the tasks' own count goes on
    if before.prefix == after.prefix and follows(before.path, after.path):
        cost = 0.0
    elif after.begins and before.prefix and after.prefix > before.prefix:
        cost = 0.1
    elif before.path[:-1] == after.path[:-1] and 1 < (skip := after.path[-1] - before.path[-1]) <= 6:
        cost = 1.1 + 0.1 * skip
    elif after.begins:
        cost = 1.7
    else:
        cost = 2.4
    if len(before.path) != len(after.path):
        is_a_figures = (
            after.rest is None and not after.wrapper and not after.keyword and _indent_change(before, after) > 4
        )
        return cost + 2.4 * is_a_figures
    look = 1.5 * (before.keyword != after.keyword) + 0.6 * (before.wrapper != after.wrapper)
    if not after.line.page.scanned:
        look += 0.5 * (before.bold != after.bold) + 0.5 * (abs(before.size - after.size) > 0.12 * after.size)
    look += 0.4 * min(_indent_change(before, after), 2) * (_indent_change(before, after) > 0.9)
    # A new part may well look different; a stray number in the middle of one should not.
    return cost + (min(look, 0.5) if cost == 1.7 else look)


def _indent_change(before: Number, after: Number) -> float:
    """In ems. Numbers may be set flush right, so that a longer one begins further left."""
    change = abs(before.line.indent - after.line.indent) / after.size
    return max(change - 0.6 * abs(len(before.text) - len(after.text)), 0) / (2 if after.line.page.scanned else 1)
