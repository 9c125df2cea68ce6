"""Give questions what stands above them: a shared passage, its picture, its gaps, or an instruction they need."""

import re
from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.figures import FigureFinder
from estdata.exams.layout import BLANK_LINE, Layout
from estdata.exams.passages import Lead, is_about, split_loose_lead, split_task_lead
from estdata.exams.sections import Section
from estdata.exams.tasks.gaps import GapText
from estdata.items import BLANK

MAX_QUESTIONS_A_PASSAGE = 12


def attach_lead(
    layout: Layout,
    finder: FigureFinder,
    title: list[Line],
    span: range,
    drafts: Sequence[Draft],
    section: Section,
    opens: bool,
) -> None:
    """`span` lies above `drafts`. `opens` says that it is the first text of its section."""
    lines = title + layout.lines[span.start : span.stop]
    drafts = [draft for draft in drafts if draft.options and draft.context is None and not draft.shared]
    if not lines or not drafts:
        return
    in_task = section.kind == "task" or (opens and "." in (drafts[0].number or ""))
    lead = split_task_lead(layout, lines) if in_task else split_loose_lead(layout, lines, _value(drafts[0]))
    if lead.last is not None:
        drafts = [draft for draft in drafts if (_value(draft) or 0) <= lead.last]
    if not drafts or _fill_gaps(layout, lines, drafts):
        return
    if in_task:
        _put_instruction_first(layout, lead, drafts)
    passage = layout.text(lead.passage)
    if passage and not in_task and lead.last is None and len(drafts) > MAX_QUESTIONS_A_PASSAGE:
        about = [at for at, draft in enumerate(drafts[:MAX_QUESTIONS_A_PASSAGE]) if is_about(_asked(draft), passage, 2)]
        drafts = drafts[: max(about, default=0) + 1]
    if passage and not lead.announced and not any(is_about(_asked(draft), passage, 2) for draft in drafts[:2]):
        if not (opens and section.kind == "paper"):
            drafts[0].flag("passage", f"The text above it was not taken for its passage: {passage[:40]!r}.")
        return
    if (
        not passage
        and not in_task
        and not (lead.announced or layout.language.mentions(layout.text(lines[-3:]), "picture"))
    ):
        return
    start = (
        span.start
        if in_task or not lead.passage
        else layout.lines.index((lead.instruction + lead.passage)[0], span.start - len(title))
    )
    figures = finder.find(range(max(start - in_task, 0), span.stop), grid=range(start, span.stop))
    for draft in drafts:
        draft.context, draft.shared = passage or None, lead.instruction + lead.passage
        figures.flag(draft, "Its passage")
        if passage and not in_task and lead.last is None and not is_about(_asked(draft), passage):
            draft.flag("passage", "The paper does not say whether the passage above is for this question too.")


def _value(draft: Draft) -> int | None:
    digits = re.search(r"\d+$", draft.number or "")
    return int(digits[0]) if digits else None


def _asked(draft: Draft) -> str:
    return " ".join([draft.question, *(option.text for option in draft.options)])


def _fill_gaps(layout: Layout, lines: list[Line], drafts: Sequence[Draft]) -> bool:
    """Numbered options with no stem are for the numbered gaps of the text above."""
    bare = [draft for draft in drafts if not re.search(r"[^\W\d_]{2}", draft.question)]
    lead = split_task_lead(layout, lines)
    text = GapText.parse(layout.text(lead.passage), unnumbered=True) if bare else None
    if text is None:
        return False
    instruction = " ".join(layout.text(lead.instruction).split())
    for draft in drafts:
        number = next((n for n in (draft.number, str(_value(draft))) if n in text.numbers), None)
        if draft in bare and number:
            draft.question = f"{instruction}\n{text.sentence(number)}".strip()
        if draft in bare or is_about(draft.question, text.whole()):
            draft.context, draft.shared = text.whole(), lines
    return True


def _put_instruction_first(layout: Layout, lead: Lead, drafts: Sequence[Draft]) -> None:
    """A stem that is no question, such as one word, means nothing without `Choose the synonym`."""
    instruction = " ".join(layout.text(lead.instruction).split())
    language = layout.language
    generic = language.regex("instruction", "answer", "true", "variant", "filler", "conjunction")
    says_more = bool(re.search(r"[^\W\d_]{4}", generic.sub("", instruction)))
    for draft in drafts:
        if language.mentions(instruction, "gap") and len(re.findall(BLANK_LINE, draft.question)) == 1:
            draft.question = re.sub(BLANK_LINE, BLANK, draft.question)
        if says_more and "?" not in draft.question:
            draft.question = f"{instruction}\n{draft.question}".strip()
