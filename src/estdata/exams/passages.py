"""Text that stands before questions: an instruction, a passage that they share, or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from estdata.documents.east_asian import UNSPACED
from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.exams.layout import BLANK_LINE, ONLY_BLANKS, Layout
from estdata.languages import Cue, Language

MIN_PASSAGE_WORDS = 8
LONG_TEXT_WORDS = 25


@dataclass
class Lead:
    """`last` is the last question that the passage is for, if the paper says. `announced`: it is called a passage."""

    instruction: list[Line]
    passage: list[Line]
    announced: bool = False
    last: int | None = None


def paragraphs(layout: Layout, lines: Sequence[Line]) -> list[list[Line]]:
    groups = [[line] for line in lines[:1]]
    for above, below in pairwise(lines):
        ends = layout.prose.starts_paragraph(above, below) or above.bold != below.bold
        if (ends or layout.points.search(above.text[-20:])) and not layout.points.fullmatch(below.text):
            groups.append([])
        groups[-1].append(below)
    return groups


def word_count(lines: Sequence[Line]) -> int:
    return sum(len(line.words) + len(UNSPACED.findall(line.text)) // 2 for line in lines)


def split_task_lead(layout: Layout, lines: Sequence[Line], opens: bool = True) -> Lead:
    """Under a task's heading the instruction comes first, or last; whatever else is there is the passage.

    Unless the lines open the task, a lone plain paragraph is no instruction.
    """
    lead = Lead([], [], announced=True)
    groups = paragraphs(layout, _without_room_to_write(lines))
    for at, group in enumerate(groups):
        text = layout.text(group)
        if layout.language.regex("example").match(text):
            break
        commands = is_instruction(layout, text)
        is_title = group[0].bold or (opens and len(groups) == 1)
        opening = not lead.passage and (commands or (not lead.instruction and is_title))
        if (
            not text
            or (opening and word_count(group) < (60 if commands else 25))
            or (commands and at == len(groups) - 1)
        ):
            lead.instruction += group
        else:
            lead.passage += group
    if word_count(lead.passage) < MIN_PASSAGE_WORDS:
        lead.instruction, lead.passage = sorted(lead.instruction + lead.passage, key=list(lines).index), []
    return lead


def _without_room_to_write(lines: Sequence[Line]) -> list[Line]:
    """A gap that has wrapped to a line of its own is still part of its sentence."""
    return [
        line
        for above, line in zip([None, *lines], lines, strict=False)
        if not ONLY_BLANKS.fullmatch(line.text) or (above and _is_wrapped_gap(above, line))
    ]


def _is_wrapped_gap(above: Line, line: Line) -> bool:
    after_number = bool(re.fullmatch(r"\(?\d{1,2}(?:\.\d{1,2})?\)?", above.words[-1].text))
    return len(line.text) < 40 and after_number and above.wraps_into(line)


def split_loose_lead(layout: Layout, lines: Sequence[Line], first: int | None) -> Lead:
    """Between questions, or before the first, a passage begins after the last line that announces one."""
    groups = paragraphs(layout, lines)
    for at in reversed(range(len(groups))):
        group, below = groups[at], [line for later in groups[at + 1 :] for line in later]
        text = layout.text(group)
        names_text = layout.language.mentions(text[:120], "passage", "picture")
        if last := range_from(layout, text, first):
            if _runs_into_passage(layout, text) and (names_text or last - (first or 0) < 10):
                return Lead([], group + below, True, last)
            ends = (at + 1 for at, line in enumerate(group[:3]) if line.text.endswith((".", ":")))
            if (
                (cut := next(ends, None))
                and range_from(layout, layout.text(group[:cut]), first)
                and word_count(group[:cut]) < 25
            ):
                group, below = group[:cut], group[cut:] + below
            if word_count(group) >= 40:
                return Lead([], group + below, True, last)
            if word_count(below) >= MIN_PASSAGE_WORDS:
                is_prose = any(line.text.endswith(SENTENCE_END) for line in below)
                return Lead(group, below, names_text or (is_prose and last - (first or 0) < 10), last)
            *facts, closing = re.split(r"(?<=\. )(?=[^\W\da-zß-ÿа-я])|(?<=。)(?=.)", text)
            is_told = len("".join(facts)) > len(closing) and not is_advice(layout, "".join(facts))
            if is_told and range_from(layout, closing, first) and not is_instruction(layout, facts[0]):
                return Lead([], group + below, True, last)
            if word_count(group) >= LONG_TEXT_WORDS and not is_for_the_candidate(layout, text):
                return Lead([], group + below, True, last)
            above = [line for earlier in groups[:at] for line in earlier if line.page is group[0].page]
            return Lead(group, above * names_text, names_text, last)
        is_for_one = group[0].words[-1].text.strip(".:") == str(first) and (
            (group[0].bold and word_count(group[:1]) < 8)
            or (3 < word_count(group[:1]) < 13 and layout.language.means(group[0].words[-2].text, "question"))
        )
        if is_for_one and layout.language.mentions(group[0].text, "passage") and word_count(group[:1]) > 3:
            return Lead(group[:1], group[1:] + below, True, first)
        is_title = len(group) < 4 and any(_is_source_title(layout, line) for line in group[-2:])
        calls_to_read = names_text and (is_instruction(layout, text) or is_title) and len(group[0].cells(2)) < 3
        opening = text.split(". ")[0]
        is_run_in = word_count(group) >= 30 and names_text and _runs_into_passage(layout, text)
        if is_run_in and is_instruction(layout, opening) and layout.language.mentions(opening, "passage"):
            return Lead([], group + below, announced=True)
        is_list = all(re.match(r"\d+[.)]|[•–-]", later[0].text) for later in groups[at + 1 :])
        is_list = is_list or bool(re.match(r"\d+[.)] ", text) and re.match(r"\d+[.)] ", below[0].text))
        if calls_to_read and word_count(group) < 30 and word_count(below) >= MIN_PASSAGE_WORDS and not is_list:
            cut = 1 if _is_source_title(layout, group[0]) and group[-1].bold else len(group)
            return Lead(group[:cut], group[cut:] + below, announced=True)
    while groups and (_is_heading(groups[-1]) or is_instruction(layout, layout.text(groups[-1]))):
        groups.pop()
    groups = groups[_title_after_advice(layout, groups) :]
    prose: list[Line] = []
    while groups and not re.match(r"\d+[.)] ", groups[-1][0].text):
        if groups[-1][0].page.number < lines[-1].page.number - 1:
            break
        prose = groups.pop() + prose
    is_sentence = (
        word_count(prose) >= MIN_PASSAGE_WORDS and prose[-1].text.endswith(SENTENCE_END) and not prose[-1].bold
    )
    return Lead([], prose if is_sentence or word_count(prose) >= LONG_TEXT_WORDS else [])


def closing_prose(layout: Layout, lines: Sequence[Line], question: Line) -> list[Line]:
    """The last paragraph of a cover's text, if it stands right above the question and has no word of the exam."""
    last = paragraphs(layout, lines)[-1]
    text = layout.text(last)
    is_near = last[-1].column is question.column and question.base - last[-1].base < 3.5 * question.size
    is_prose = word_count(last) >= 15 and not last[0].bold and abs(last[0].size - question.size) < 0.05 * question.size
    is_form = re.search(rf"{BLANK_LINE}| = .* = ", text)
    return last if is_near and is_prose and not is_form and not speaks_of_the_exam(text, layout.language) else []


def speaks_of_the_exam(text: str, language: Language) -> bool:
    """Whether it has any word for questions, answers or points, in any inflection."""
    cues: tuple[Cue, ...] = ("question", "task", "answer", "option", "points", "paper", "instruction")
    terms = " ".join(word for cue in cues for word in language.words[cue])
    return language.mentions(text, *cues) or not _stems(text).isdisjoint(_stems(terms))


def _title_after_advice(layout: Layout, groups: list[list[Line]]) -> int:
    """The paragraph that titles a text, where what comes before it only tells how to answer; or else the first."""
    for at in reversed(range(1, len(groups) - 1)):
        is_advised = is_for_the_candidate(layout, layout.text(groups[at - 1]))
        if _is_heading(groups[at]) and (is_advised or groups[at - 1][-1].page.number == 1 < groups[at][0].page.number):
            return at
    return 0


def _runs_into_passage(layout: Layout, text: str) -> bool:
    """Whether a paragraph's first sentence is followed by a text, and not by more on how to answer."""
    rest = "".join(re.split(r"(?<=[.:]) (?=[^\W\da-zß-ÿа-я]|[¿„“«])", text, maxsplit=1)[1:])
    is_advised = layout.language.mentions(rest[:120], "question", "answer", "option", "passage")
    return len(rest.split()) >= MIN_PASSAGE_WORDS and not is_advised and not is_instruction(layout, rest[:120])


def _is_source_title(layout: Layout, line: Line) -> bool:
    return line.bold and len(line.words) <= 3 and layout.language.mentions(line.text, "passage", "picture")


def announced_at(layout: Layout, span: range, first: int) -> int:
    """The line that announces a passage for the questions from `first` on, or else the end of the span."""
    lines = layout.lines
    named = (index for index in span if range_from(layout, lines[index].text, first))
    return next((index for index in named if _announces(layout, index)), span.stop)


def _announces(layout: Layout, index: int) -> bool:
    line = layout.lines[index]
    is_alone = (
        len(line.words) < 14 and line.text[-1] in ".:" and layout.prose.starts_paragraph(layout.lines[index - 1], line)
    )
    return is_alone or layout.language.mentions(line.text, "passage")


def passage_after_open_question(layout: Layout, span: range) -> int:
    """Where a text for the next questions begins under the room for an answer, or else the end of the span."""
    lines = layout.lines
    blanks = [index for index in span if len(lines[index].text) > 25 and ONLY_BLANKS.fullmatch(lines[index].text[-25:])]
    if blanks:
        return blanks[-1] + 1 if word_count(lines[blanks[-1] + 1 : span.stop]) > MIN_PASSAGE_WORDS else span.stop
    return next((index for index in span if _titles_a_passage(layout, range(index, span.stop))), span.stop)


def _titles_a_passage(layout: Layout, span: range) -> bool:
    above, title, *text = layout.lines[span.start - 1 : span.stop]
    if not title.bold or len(title.words) > 8:
        return False
    if _is_heading([title]) and title.size > 1.1 * above.size and not any(line.bold for line in text):
        return True
    is_apart = above.text.endswith((".", "?")) and (
        title.indent > 8 * title.size or not layout.prose.close_below(above, title, 1.6)
    )
    is_over_prose = _is_heading([title]) and word_count(text) >= LONG_TEXT_WORDS and not text[0].bold
    return (is_apart and is_over_prose) or bool(
        len(title.words) <= 3 and layout.language.regex("passage").match(title.text)
    )


def end_of_statement(layout: Layout, span: range) -> int:
    """Where text at the margin follows a statement whose own lines hang from its number, or else the span's end."""
    lines = layout.lines
    first = lines[span.start]
    if len(first.words) < 4 or first.words[1].x0 - first.words[0].x1 < 0.45 * first.size:
        return span.stop
    for index in span[1:]:
        line, above = lines[index], lines[index - 1]
        if line.indent < first.indent + 2 and above.text.endswith(".") and word_count(lines[index : span.stop]) > 5:
            return index
    return span.stop


def range_from(layout: Layout, text: str, first: int | None) -> int | None:
    """The last number of `5–8`, `5 to 8` or `5, 6 and 7`, if the first is `first`."""
    if not first or str(first) not in text:
        return None
    link = (
        rf"(?:[-–—,~～〜至]|{layout.language.pattern('range')}|(?<= )(?![A-ZÀ-Þ][a-zß-ÿ])[^\W\d][^\s\d.,:]{{0,3}}(?= ))"
    )
    named = rf"(?:\w{{1,3}}|[A-Z]\w+|{layout.language.pattern('question', 'task', 'number')})"
    span = re.search(rf"(?<![\d.,])0*{first}\.?(?:, ?\d+)*\s?{link}\s?(?:{named} )?[A-Z]?(\d{{1,3}})(?!\d)", text[:250])
    return int(span[1]) if span and int(span[1]) > first else None


def cites_a_text(question: str, language: Language) -> bool:
    """Whether a question too short to hold a text of its own speaks of one."""
    is_cited = len(question) < 160 and language.mentions(question, "text")
    return is_cited and not ("\n" in question and re.search(BLANK_LINE, question))


@lru_cache(maxsize=8)
def _stems(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"([^\W\d_]{5})[^\W\d_]*", text.casefold()))


def is_about(question: str, passage: str, least: int = 1) -> bool:
    """Whether they share uncommon words; five letters of each are compared, for the sake of endings."""
    asked = _stems(question)
    shared = len(asked & _stems(passage))
    return shared >= max(least, 0.15 * least * len(asked))


def is_instruction(layout: Layout, text: str) -> bool:
    verb = layout.language.regex("instruction")
    return len(text.split()) < 60 and any(verb.match(part) for part in re.split(r"(?<=[.?!:,]) ", text)[:3])


def are_rules(lines: Sequence[Line]) -> bool:
    """Whether most lines are short sentences of their own, as a cover's rules are and a text's lines are not."""
    sentences = sum(line.text[-1] in ".!" and not line.text[0].islower() and len(line.words) < 13 for line in lines)
    return sentences > max(1, 0.7 * len(lines))


def is_advice(layout: Layout, text: str) -> bool:
    """Whether it tells how to answer: it is short, and keeps speaking of questions and answers."""
    terms = layout.language.regex("question", "task", "answer", "option", "points", "paper").findall(text)
    return sum(len(term) > 3 for term in terms) >= max(3, len(text.split()) / 20)


def is_for_the_candidate(layout: Layout, text: str) -> bool:
    return is_instruction(layout, text) or is_advice(layout, text)


def _is_heading(group: list[Line]) -> bool:
    return len(group) <= 2 and (group[0].bold or group[0].text.isupper()) and not group[-1].text.endswith(SENTENCE_END)
