"""Doubts that show only against the rest of the paper, and reports of what did not become an item."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise
from string import ascii_uppercase

from estdata.documents.formulas import has_two_storeys
from estdata.documents.labels import label_of
from estdata.documents.model import Column, Line, Page, Word
from estdata.documents.prose import SENTENCE_END
from estdata.documents.spelling import ocr_doubts, surely_read
from estdata.exams.draft import Draft, notice_about
from estdata.exams.layout import Layout
from estdata.exams.passages import cites_a_text, is_about, is_for_the_candidate, paragraphs, word_count
from estdata.items import Notice
from estdata.languages import Language

_WORD_DOUBTS = {
    "formula": "It has a fraction or formula that was written out on one line.",
    "formatting": "Some of its words are struck out, which plain text does not show.",
    "garbled": "The PDF's font names one of its signs in two ways; compare it with the page.",
}
_STRAY_NUMBER = re.compile(r"\(?\d{1,3}[.)]\n(?!.*\n\(?\d)")
_RESIDUE = re.compile(r"(?<=\?)\s(?=.{0,8}[\d☐])(?:[^\w=,]|[\d_]|\b[^\W\d]{1,4}\b){1,14}\Z")
"""A score, a box or a number that has stayed at the end of a stem."""
MAX_GAP = 10
MIN_UNUSED_WORDS = 15


def flag_doubts(drafts: Sequence[Draft], language: Language) -> None:
    _flag_odd_counts(drafts)
    _flag_unsure_words(drafts, language)
    _flag_unsure_bounds(drafts)
    _flag_refrains(drafts)
    _flag_openings(drafts)
    _flag_stuck_numbers(drafts)
    _flag_what_is_not_shown(drafts, language)


def flag_running_text(drafts: Sequence[Draft], lines: Sequence[Line]) -> None:
    """A header or footer that was not recognised ends up inside the questions that go over a page."""
    edges = {line for a, b in pairwise(lines) if a.page is not b.page for line in (a, b)} | {*lines[:1], *lines[-1:]}
    wordings = {line: re.sub(r"\d+", "#", line.text) for line in edges if not _is_body(line)}
    counts = Counter(wordings.values())
    repeated = {line for line, wording in wordings.items() if counts[wording] > 1 and len(wording) > 5}
    for draft in drafts if repeated else ():
        texts = [draft.question, *(option.text for option in draft.options)]
        for line in draft.lines[1:] if draft.lines[0].page is not draft.lines[-1].page else ():
            if line in repeated and any(line.text in text for text in texts):
                draft.flag("layout", f"It may hold a header or footer: {line.text[:40]!r}.")


def flag_unused_text(drafts: Sequence[Draft], layout: Layout) -> None:
    """Past the first page, a paragraph that nothing took may be the passage of the questions under it."""
    used = {(line.column, line.base) for draft in drafts for line in draft.lines + draft.shared}
    closed = [draft for draft in drafts if draft.options]
    firsts = [(at, line) for at, draft in enumerate(closed) for line in draft.lines[:1] + draft.shared[:1]]
    starts = {(line.column, line.base): at for at, line in reversed(firsts)}
    _flag_first_pages_text([line for line in layout.lines if line.page.number == 1], used, closed, layout)
    unused: list[Line] = []
    passages: dict[int, list[Line]] = {}
    for line in layout.lines:
        if (line.column, line.base) not in used:
            unused += [line] * (line.page.number > 1)
            continue
        if unused and (at := starts.get((line.column, line.base))) is not None:
            if unused[-1].text.endswith(SENTENCE_END) and layout.prose.close_below(unused[-1], line, 1.05):
                closed[at].flag("layout", f"The line right above it was left out: {unused[-1].text[:40]!r}.")
            # The pages before the first question are for instructions.
            unused = unused if at else [above for above in unused if above.page is line.page]
            found = (own for own in paragraphs(layout, unused) if _is_a_paragraph(own))
            if passage := next((own for own in found if _may_be_a_passage(layout, layout.text(own))), None):
                passages[at] = passage
        unused = []
    # What opens in the same words after most questions is a form, such as each one's statistics.
    openings = Counter(own[0].words[0].text for own in passages.values())
    for at, own in passages.items():
        if openings[own[0].words[0].text] < max(4, len(closed) / 2):
            _offer_passage(closed[at : at + 3], own, layout)


def _offer_passage(drafts: Sequence[Draft], lines: list[Line], layout: Layout) -> None:
    """It is less work for an annotator to delete a text than to type it in."""
    text = layout.text(lines)
    for draft in drafts:
        if draft.context:
            draft.flag("passage", f"Text above it was left out: {text[:40]!r}.")
        else:
            draft.context, draft.shared = text, draft.shared + lines
            draft.flag("passage", "The paper does not say whether the text above is for this question.")


def _flag_first_pages_text(
    lines: Sequence[Line], used: Container[tuple[Column, float]], closed: Sequence[Draft], layout: Layout
) -> None:
    """The first page has instructions too, so its paragraph counts only if several questions there are about it."""
    asked = [draft for draft in closed if draft.lines[0].page.number == 1]
    unused = [line for line in lines if (line.column, line.base) not in used] if asked else []
    for own in (own for own in paragraphs(layout, unused) if word_count(own) > 2 * MIN_UNUSED_WORDS):
        text = layout.text(own)
        about = [d for d in asked if is_about(d.with_options, text)]
        if len(about) > max(1, len(asked) / 2) and _may_be_a_passage(layout, text):
            _offer_passage(asked, own, layout)


def _is_a_paragraph(lines: Sequence[Line]) -> bool:
    """A few short sentences in plain type count too. A notice in bold or capitals and an open question do not."""
    if (len(lines) < 4 and (lines[-1].bold or lines[-1].text.isupper())) or (
        label_of(lines[0].words[0].text) and "____" in lines[-1].text
    ):
        return False
    sentences = sum(len(re.findall(r"\w\.(?: |$)", line.text)) for line in lines)
    words = word_count(lines)
    return words >= MIN_UNUSED_WORDS or (words > 8 and sentences > 2 and not lines[0].bold)


def _may_be_a_passage(layout: Layout, text: str) -> bool:
    lists_abbreviations = len(re.findall(r"[A-Z] = [^\W\d]{4}", text)) > 2
    return not lists_abbreviations and not is_for_the_candidate(layout, text)


def _is_body(line: Line) -> bool:
    return bool(label_of(line.words[0].text)) or line.text.endswith(("?", ":"))


def _flag_unsure_words(drafts: Sequence[Draft], language: Language) -> None:
    scanned = (line for draft in drafts for line in draft.lines if line.page.scanned)
    sure = surely_read(word for line in scanned for word in line.words)
    for draft in drafts:
        lines = draft.lines + draft.shared
        doubts = {word.doubt for line in lines for word in line.words}
        doubts |= {"formula"} if has_two_storeys(draft.with_options) else set()
        for code in filter(doubts.__contains__, _WORD_DOUBTS):
            draft.flag(code, _WORD_DOUBTS[code])
        if any(line.page.scanned for line in lines):
            draft.flags += ocr_doubts(_words_used(draft), language.code, sure)


def _flag_unsure_bounds(drafts: Sequence[Draft]) -> None:
    mostly_numbered = 2 * sum(bool(draft.number) for draft in drafts) > len(drafts)
    for draft in drafts:
        if _has_stray_labels(draft):
            draft.flag("layout", "Its text holds what look like the letters of options.")
        if residue := _RESIDUE.search(draft.question[-60:]) or _STRAY_NUMBER.match(draft.question):
            draft.flag("layout", f"{residue[0].strip()!r} may be no part of the question.")
        if not draft.number and mostly_numbered:
            draft.flag("layout", "Its number was not found, so its text may begin elsewhere.")


def _flag_stuck_numbers(drafts: Sequence[Draft]) -> None:
    for (_, number), run in groupby(drafts, key=lambda draft: (draft.task, draft.number)):
        if number and len(own := list(run)) > 2:
            for draft in own:
                draft.flag(
                    "numbering", f"{len(own)} questions in a row have the number {number}; it may be their score."
                )


def _flag_refrains(drafts: Sequence[Draft]) -> None:
    """A word or number on a line of its own at the end of most stems is likely the form's, and not theirs."""
    lasts = {d: re.sub(r"\d+", "#", d.question.rpartition("\n")[2]) for d in drafts if "\n" in d.question}
    for text, count in Counter(lasts.values()).most_common(1):
        if count >= max(5, 0.5 * len(drafts)) and len(text.split()) < 4 and not text.endswith(SENTENCE_END):
            for draft in (draft for draft, last in lasts.items() if last == text):
                draft.flag("layout", f"Most questions end in {text!r}, which may be no part of them.")


def _flag_openings(drafts: Sequence[Draft]) -> None:
    """The same goes for a first line with a colon and a number in it."""
    firsts = {
        draft: draft.question.partition("\n")[0] for draft in drafts if "\n" in draft.question and not draft.shared
    }
    for text, count in Counter(firsts.values()).most_common(1):
        if count >= max(5, 0.5 * len(drafts)) and re.search(r": ?\d", text):
            for draft in (draft for draft, first in firsts.items() if first == text):
                draft.flag("layout", f"Most questions begin with {text[:40]!r}, which may be no part of them.")


def _flag_what_is_not_shown(drafts: Sequence[Draft], language: Language) -> None:
    """A question may speak of bold type, a text or a picture that its item does not have."""
    pages = {draft: {line.page for line in draft.lines + draft.shared} for draft in drafts}
    illustrated = set(filter(_is_illustrated, set().union(*pages.values())))
    numbered_picture = re.compile(
        rf"{language.pattern('picture')} (?:[Nn][º°or]\.? ?)?\d{{1,2}}\b(?! ?[:.,] ?\d| \d| ?[cmk]?m\b)"
    )
    for draft in drafts:
        if language.mentions(draft.question, "emphasis"):
            draft.flag("formatting", "It refers to underlined or bold words, which plain text does not show.")
        if any(len(row) < 16 and language.regex("example").match(row) for row in draft.question.split("\n")[1:]):
            draft.flag("layout", "It may be a worked example.")
        if draft.pictures:
            continue
        if not draft.context and (draft.task or not draft.shared) and cites_a_text(draft.question, language):
            draft.flag("passage", "It speaks of a text, but none was found for it.")
        if illustrated & pages[draft] and language.mentions(draft.question[-250:], "picture"):
            draft.flag("picture", "It speaks of a picture, and its page has one.")
        elif any(
            numbered_picture.search(draft.question, max(digit.start() - 25, 0), digit.end() + 4)
            for digit in re.finditer(r" \d{1,2}\b", draft.question)
        ):
            draft.flag("picture", "It names a picture that is printed elsewhere.")


def _is_illustrated(page: Page) -> bool:
    tall = [shape for shape in page.shapes if shape.y1 - shape.y0 > 30]
    bars = {round(shape.height) for shape in tall if shape.kind == "fill" and shape.width < shape.height}
    return len(bars) > 2 or any(shape.kind in ("image", "curve") for shape in tall)


def _has_stray_labels(draft: Draft) -> bool:
    """Letters left in the question on lines of their own, or left at the start of every option."""
    if len(re.findall(r"(?m)^\(?[A-Da-d][.)]?$", draft.question)) > 1 or draft.question.endswith(" A B C"):
        return True
    if "".join(option.text for option in draft.options) in ("BC", "CD", "DE", "BCD", "CDE", "BCDE"):
        return True
    if not draft.options[0].label and re.search(r"\bA[.)] .+ B[.)] .+ C[.)] ", draft.question.rpartition("\n")[2]):
        return True
    own = [option.marker.text for option in draft.options if option.marker and option.label.isalpha()]
    if len(own) > 2 and len(own[0]) > 1 and all(f"{label} " in draft.question for label in own):
        # The question before it may have run into it.
        return bool(re.search(rf"(?m)^\W*{re.escape(own[0])} ", draft.question))
    if own and any(re.search(rf" \d{{1,3}}[.)] {re.escape(own[0])} ", option.text) for option in draft.options):
        return True  # the next question has run into it
    firsts = [label_of(option.text.split()[0]) if " " in option.text else None for option in draft.options]
    names = "".join(label.name if label else "?" for label in firsts)
    initials = "".join(option.text[:1] or "?" for option in draft.options if not option.label)
    finals = "A" + "".join(option.text[-1:] or "?" for option in draft.options[:-1] if not option.label)
    is_a_run = len(names) > 2 and names in ascii_uppercase
    return is_a_run or any(len(letters) > 2 and "ABCDEFGH".startswith(letters) for letters in (initials, finals))


def _words_used(draft: Draft) -> list[Word]:
    """The words that OCR read and the item's text holds; a slip in its heading or in another gap's row is harmless."""
    words = [word for line in draft.lines + draft.shared for word in line.words if word.confidence is not None]
    text = " ".join([draft.question, draft.context or "", *(option.text for option in draft.options)]) if words else ""
    own = set(text.split())
    return [word for word in words if word.text in own or (len(word.text) > 2 and word.text.rstrip("-") in text)]


def _flag_odd_counts(drafts: Sequence[Draft]) -> None:
    groups: dict[object, list[Draft]] = defaultdict(list)
    for draft in drafts:
        groups[draft.task].append(draft)
    for group in groups.values():
        counts = [len(draft.options) for draft in group]
        usual, times = Counter(counts).most_common(1)[0]
        for at, draft in enumerate(group):
            # A stretch of questions with another count is a part of its own.
            alone = counts[max(at - 2, 0) : at + 3].count(counts[at]) < 3
            if counts[at] != usual and alone and times >= max(4, 0.8 * len(group)):
                draft.flag("option-count", f"It has {counts[at]} options, where the other questions have {usual}.")


def numbering_gaps(drafts: Sequence[Draft]) -> Iterator[Notice]:
    """Report each skipped number. The question before a gap may have swallowed the missing one, so it is flagged."""
    for before, after in pairwise(draft for draft in drafts if draft.number or draft.options):
        places = [re.fullmatch(r"(.*?)(\d+)", draft.number or "") for draft in (before, after)]
        if not places[0] or not places[1] or places[0][1] != places[1][1] or before.task != after.task:
            continue
        missing = [f"{places[0][1]}{value}" for value in range(int(places[0][2]) + 1, int(places[1][2]))]
        missing = [number for number in missing if not any(draft.task == number for draft in drafts)]
        if 0 < len(missing) <= MAX_GAP:
            before.flag("numbering", f"The next number, {missing[0]}, was not found; its text may be in this one.")
            for number in missing:
                message = f"question {number} was not found between {before.number} and {after.number}"
                yield notice_about("missing-question", message, before.lines + after.lines, number)
        elif missing:
            yield notice_about("numbering", f"the numbers jump from {before.number} to {after.number}", after.lines)


def unread_ending(ending: Sequence[Line], layout: Layout) -> list[Notice]:
    """What was taken for a key at the paper's end, and answered nothing, may have been questions."""
    own, usual = set(ending), [style for style, _ in layout.styles.most_common(1)]
    runs = [
        run for run in layout.runs if run.style in usual and layout.lines[run.start] in own and len(run.markers) > 2
    ]
    if not any(len(marker.line.text) > 8 for run in runs for marker in run.markers):
        return []
    message = (
        f"the text from {ending[0].text[:40]!r} on was taken for a key, but has lettered lists; check it for questions"
    )
    return [notice_about("unread-ending", message, list(ending[:1]))]
