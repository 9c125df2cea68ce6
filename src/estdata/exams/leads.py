"""Give questions what stands above them: a shared passage, its picture, its gaps, or an instruction they need."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.figures import FigureFinder
from estdata.exams.layout import BLANK_LINE, Layout
from estdata.exams.passages import (
    LONG_TEXT_WORDS,
    MIN_PASSAGE_WORDS,
    Lead,
    are_rules,
    cites_a_text,
    closing_prose,
    is_about,
    is_advice,
    is_for_the_candidate,
    is_instruction,
    speaks_of_the_exam,
    split_loose_lead,
    split_task_lead,
    word_count,
)
from estdata.exams.sections import Section
from estdata.exams.tasks.gaps import GapText
from estdata.items import BLANK

MAX_QUESTIONS_A_PASSAGE = 12
FEW_QUESTIONS = 7


@dataclass
class Leads:
    layout: Layout
    figures: FigureFinder
    _task_passages: dict[str | None, tuple[Lead, range]] = field(default_factory=dict)

    def attach(
        self, span: range, drafts: Sequence[Draft], section: Section, opens: bool, later: Sequence[Draft] = ()
    ) -> None:
        """`span` lies above `drafts`. `opens` says that it is the first text of its section.

        Other text comes between those and the `later` ones, which get a passage only if it names them.
        """
        layout = self.layout
        parent, _, _ = (drafts[0].number or "").rpartition(".")
        heading = next((n for n in reversed(layout.numbers_in(span)) if n.text == parent), None) if parent else None
        if heading and not (drafts[0].shared and drafts[0].task == parent):
            # Question 3 above 3.1 and 3.2 is their task.
            section, opens = Section("task", span, parent, heading.rest), True
            span = range(heading.index + 1, span.stop)
            drafts = [draft for draft in drafts if (draft.number or "").startswith(f"{parent}.")]
        lines = ([section.title] if opens and section.title else []) + layout.lines[span.start : span.stop]
        if section.kind == "task" and not opens and _asks_for_writing(lines):
            lines = []
        lead = split_task_lead(layout, lines, opens) if section.kind == "task" else None
        if lead:
            self._hand_on_passage(lead, span, drafts, section.name, opens)
        elif drafts[0].shared and drafts[0].task:
            self.attach_to_tasks(span, drafts)
            return
        drafts, later = (
            [draft for draft in own if draft.options and draft.context is None and not draft.shared]
            for own in (drafts, later)
        )
        if not lines or not drafts:
            return
        in_task = section.kind == "task" or (opens and "." in (drafts[0].number or ""))
        if not lead:
            first = _value(drafts[0].number)
            lead = split_task_lead(layout, lines) if in_task else split_loose_lead(layout, lines, first)
        if lead.last is not None:
            named = range(_value(drafts[0].number) or 0, lead.last + 1)
            drafts = [draft for draft in drafts if (_value(draft.number) or 0) <= lead.last]
            drafts += list(takewhile(lambda draft: _value(draft.number) in named[len(drafts) :], later))
        if not drafts or _fill_gaps(layout, lines, drafts):
            return
        if in_task:
            lead = _with_given_facts(layout, lead, drafts)
            _put_instruction_first(layout, lead, drafts)
            self._share(lead, range(max(span.start - 1, 0), span.stop), drafts)
        elif lead.last is not None and lead.announced:
            self._share(lead, span, drafts)
        elif lead.last is not None and word_count(lead.passage) >= LONG_TEXT_WORDS and _is_prose(layout, lead.passage):
            self._share_in_doubt(lead, span, drafts)
        elif lead.last is not None:
            _give_instruction(layout, lead, drafts)
        else:
            is_cover = opens and section.kind == "paper" and not _opens_with_title(layout, lead.passage)
            self._share_by_wording(lead, span, drafts, is_cover)
            if not opens and not drafts[0].pictures and not drafts[0].shared and len(lines[0].words) > 5:
                self._flag_picture_above(span, drafts[0])

    def _flag_picture_above(self, span: range, draft: Draft) -> None:
        """A sentence and its picture may come before the number of the question that they are for."""
        if self.layout.lines[span.start].column is draft.lines[0].column:
            self.figures.find(span).flag(draft, "The text above it")

    def _hand_on_passage(self, lead: Lead, span: range, drafts: Sequence[Draft], task: str | None, opens: bool) -> None:
        """A task's passage holds until the next one, also for a table among its questions."""
        is_new = opens or bool(lead.passage)
        if is_new:
            self._task_passages[task] = lead, span
        lead, span = self._task_passages.get(task, (lead, span))
        heirs = [d for d in drafts if d.options and d.context is None and (d.shared or not is_new)]
        if lead.passage and heirs:
            self._share(lead, span, heirs)

    def recall_passages(self, drafts: Sequence[Draft]) -> None:
        """A task that speaks of a text and has none may go back to the one of the task before it."""
        tasks = [list(own) for _, own in groupby((d for d in drafts if d.options), key=lambda draft: draft.task)]
        for before, own in pairwise(tasks):
            instruction, is_led, _ = own[0].question.partition("\n")
            is_cited = is_led and self.layout.language.mentions(instruction, "text")
            passage = before[-1].context
            if not passage or any(draft.context for draft in own):
                continue
            statements = [draft.question.split("\n")[-1] for draft in own if draft.shared and len(draft.options) < 4]
            if is_cited or (statements and 2 * sum(is_about(text, passage) for text in statements) > len(own)):
                for draft in own:
                    draft.context, draft.shared = passage, draft.shared + before[-1].shared
                    draft.flag("passage", "It seems to be about the text of the task before it, which it was given.")

    def attach_to_tasks(self, span: range, drafts: Sequence[Draft]) -> None:
        """A passage between two tasks is for the tasks that it names, or else for those that speak of it."""
        lines = self.layout.lines[span.start : span.stop]
        has_own = next((at for at, draft in enumerate(drafts) if draft.context), None)
        before_next_passage = [draft for draft in drafts[:has_own] if draft.options]
        drafts = [draft for draft in drafts if draft.options and draft.context is None]
        if not lines or not drafts or _asks_for_writing(lines):
            return
        lead = split_loose_lead(self.layout, lines, _value(drafts[0].task or drafts[0].number))
        if lead.last is not None and lead.announced:
            self._share(lead, span, [d for d in drafts if (_value(d.task or d.number) or 0) <= lead.last])
        elif lead.passage and before_next_passage:
            self._share_by_wording(lead, span, before_next_passage, is_cover=not span.start)

    def _share_by_wording(self, lead: Lead, span: range, drafts: Sequence[Draft], is_cover: bool) -> None:
        """The paper does not say which questions the text is for."""
        layout, passage = self.layout, self.layout.text(lead.passage)
        numbered = sum(line.page.number == 1 and bool(re.match(r"\d\d?[.)] ", line.text)) for line in lead.passage)
        has_rules = are_rules(lead.passage) or (numbered > 3 and speaks_of_the_exam(passage, layout.language))
        if (is_cover and has_rules) or ((is_cover or not lead.announced) and is_advice(layout, passage)):
            self._share_closing_prose(lead, span, drafts)
            return
        is_from_cover = lead.passage and lead.passage[0].page.number == 1 < drafts[0].lines[0].page.number
        is_a_last_rule = (
            is_from_cover and not lead.announced and lead.passage[-1].page.number == 1 and word_count(lead.passage) < 40
        ) and speaks_of_the_exam(passage, layout.language)
        if is_a_last_rule or (is_from_cover and not re.search(r"[a-zß-ÿа-я]{3}[.!?]|。", passage)):
            return  # what is left of the cover
        cited = [
            draft
            for draft in drafts
            if passage and (lead.announced or not is_cover)
            if cites_a_text(draft.question, layout.language) or _quotes(draft.question, passage)
        ]
        if not lead.announced and not any(d in cited or is_about(d.with_options, passage, 2) for d in drafts[:2]):
            if passage and not is_cover:
                self._share_in_doubt(lead, span, drafts)
            elif layout.language.mentions(layout.text(layout.lines[span.start : span.stop][-3:]), "picture"):
                self._share(Lead([], []), span[-3:], drafts[:MAX_QUESTIONS_A_PASSAGE])
            elif passage:
                self._share_closing_prose(lead, span, drafts)
            return
        if len(drafts) > MAX_QUESTIONS_A_PASSAGE:
            near = enumerate(drafts[:MAX_QUESTIONS_A_PASSAGE])
            end = 1 + max(
                (at for at, draft in near if draft in cited or is_about(draft.with_options, passage, 2)), default=0
            )
            while end < MAX_QUESTIONS_A_PASSAGE and is_about(drafts[end].question, passage):
                end += 1
            drafts = drafts[:end]
        self._share(lead, span, drafts)
        for draft in drafts[1:]:
            if draft not in cited and not is_about(draft.with_options, passage):
                draft.flag("passage", "The paper does not say whether the passage above is for this question too.")

    def _share_closing_prose(self, lead: Lead, span: range, drafts: Sequence[Draft]) -> None:
        if last := closing_prose(self.layout, lead.passage, drafts[0].lines[0]):
            self._share_in_doubt(Lead([], last), span, drafts)

    def _share_in_doubt(self, lead: Lead, span: range, drafts: Sequence[Draft]) -> None:
        """A text that nothing ties to its questions may still be needed to answer them."""
        are_few = len(drafts) <= FEW_QUESTIONS
        # Under a title of its own, or a part's, it is plainly for the few questions up to the next one.
        is_a_part = are_few and (lead.passage[0].bold or (bool(drafts[0].task) and drafts[0].number == "1"))
        drafts = drafts if are_few else drafts[:3]
        self._share(lead, span, drafts)
        for draft in () if is_a_part else drafts:
            draft.flag("passage", "The paper does not say whether the text above is for this question.")

    def _share(self, lead: Lead, span: range, drafts: Sequence[Draft]) -> None:
        shared = lead.instruction + lead.passage
        own = [index for index in span if self.layout.lines[index] in shared]
        span = range(own[0], span.stop) if own and len(span) - len(own) > 3 else span
        examples = (
            index for index in span if self.layout.language.regex("example").match(self.layout.lines[index].text)
        )
        span = range(span.start, next((index for index in examples if own and index > own[-1]), span.stop))
        figures = self.figures.find(span)
        # A heading's band of cells, or the cover's boxes for a name, are no table of the passage.
        passage = [index for index in span if self.layout.lines[index] in lead.passage]
        figures.has_table = bool(passage) and self.figures.has_table(range(passage[0], passage[-1] + 1))
        for draft in drafts:
            draft.context, draft.shared = self.layout.text(lead.passage) or None, draft.shared + shared
            figures.flag(draft, "Its passage")


def _is_prose(layout: Layout, lines: Sequence[Line]) -> bool:
    return not is_for_the_candidate(layout, layout.text(lines)) and all(len(line.cells()) == 1 for line in lines)


def _quotes(question: str, passage: str) -> bool:
    return any(words in passage for words in re.findall(r"[“„«\"]([^“”«»\"]{3,80})[”“»\"]", question))


def _opens_with_title(layout: Layout, passage: Sequence[Line]) -> bool:
    """Whether, past the first page, one bold line stands over a text that gives no instructions."""
    if len(passage) < 3 or passage[0].page.number == 1 or not passage[0].bold:
        return False
    return not passage[1].bold and not is_instruction(layout, layout.text(passage[1:3]))


def _asks_for_writing(lines: Sequence[Line]) -> bool:
    """`Give your reason` over a dotted line ends the question above, and is nothing to the one below."""
    return 0 < len(lines) < 7 and bool(re.search(rf"{BLANK_LINE}\W*$", lines[-1].text))


def _value(number: str | None) -> int | None:
    digits = re.search(r"\d+$", number or "")
    return int(digits[0]) if digits else None


def _fill_gaps(layout: Layout, lines: list[Line], drafts: Sequence[Draft]) -> bool:
    """Numbered options with no stem are for the numbered gaps of the text above."""
    bare = [draft for draft in drafts if not re.search(r"[^\W\d_]{2}", draft.question)]
    lead = split_task_lead(layout, lines)
    text = GapText.parse(layout.text(lead.passage), unnumbered=True) if bare else None
    if text is None:
        return False
    instruction = layout.instruction(lead.instruction)
    for draft in drafts:
        number = next((n for n in (draft.number, str(_value(draft.number))) if n in text.numbers), None)
        if draft in bare and number:
            draft.question = f"{instruction}\n{text.sentence(number)}".strip()
        if draft in bare or is_about(draft.question, text.whole()):
            draft.context, draft.shared = text.whole(), lines
    return True


def _with_given_facts(layout: Layout, lead: Lead, drafts: Sequence[Draft]) -> Lead:
    """A task's one plain paragraph that commands nothing gives what its questions are about."""
    if lead.passage or word_count(lead.instruction) < MIN_PASSAGE_WORDS or lead.instruction[-1].bold:
        return lead
    text = layout.text(lead.instruction)
    is_order = is_for_the_candidate(layout, text) or text.endswith(("?", ":", "!"))
    return lead if is_order or any(len(d.question.split()) < 3 for d in drafts) else Lead([], lead.instruction, True)


def _give_instruction(layout: Layout, lead: Lead, drafts: Sequence[Draft]) -> None:
    """Under `In questions 8 to 15, choose the opposite`, a word or a whole sentence asks nothing by itself."""
    text = layout.one_line(lead.instruction)
    if not layout.language.mentions(text, "instruction") or is_advice(layout, text):
        return
    for draft in drafts:
        is_whole = draft.question.endswith(".") or 0 < len(draft.question.split()) < 3
        asks = re.search(rf"[?:]|\.\.\.|…|{BLANK_LINE}", draft.question) or is_instruction(layout, draft.question)
        if is_whole and not asks:
            draft.context, draft.shared = text, lead.instruction


def _put_instruction_first(layout: Layout, lead: Lead, drafts: Sequence[Draft]) -> None:
    """A stem that is no question, such as one word, means nothing without `Choose the synonym`."""
    instruction = layout.instruction(lead.instruction)
    language = layout.language
    generic = language.regex("instruction", "answer", "true", "variant", "filler", "conjunction")
    says_more = bool(re.search(r"[^\W\d_]{4}", generic.sub("", instruction)))
    for draft in drafts:
        if language.mentions(instruction, "gap") and len(re.findall(BLANK_LINE, draft.question)) == 1:
            draft.question = re.sub(BLANK_LINE, BLANK, draft.question)
        # A mere title, such as `History`, adds nothing to a whole sentence.
        is_needed = is_instruction(layout, instruction) or "?" in instruction or len(draft.question.split()) < 3
        # A sentence that the options complete asks its own question.
        is_unfinished = draft.question[-1:].isalnum() or bool(re.search(BLANK_LINE, draft.question))
        is_needed &= not (is_unfinished and len(draft.question.split()) > 4)
        if says_more and is_needed and draft.question and "?" not in draft.question:
            draft.question = f"{instruction}\n{draft.question}".strip()
