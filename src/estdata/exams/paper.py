"""One paper, with its key, from pages to candidates."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from estdata.documents.columns import reading_order
from estdata.documents.drawings import spell_out_drawings
from estdata.documents.east_asian import with_plain_labels
from estdata.documents.furniture import remove_furniture
from estdata.documents.maths_signs import mend_signs
from estdata.documents.model import Line, Page
from estdata.exams.answer_room import remove_answer_boxes, remove_answer_grids
from estdata.exams.answers import answer_all_alike, settle_answers, shown_answers, without_answered_copy
from estdata.exams.doubts import flag_doubts, flag_running_text, flag_unused_text, numbering_gaps, unread_ending
from estdata.exams.draft import Draft, notice_about
from estdata.exams.drawn_order import DrawnText
from estdata.exams.ending import key_start, without_parts_keys
from estdata.exams.keys.belonging import foreign_sign
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.files import Key, has_spare_letters, page_rows
from estdata.exams.keys.filled import copied_entry, filled_in
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.reading import KeyReader, titles_of, view_of, views_of
from estdata.exams.layout import Layout
from estdata.exams.learned import with_learned_words
from estdata.exams.margins import (
    join_stacked_numbers,
    remove_captions,
    remove_continuations,
    remove_marks_column,
    remove_number_notes,
    remove_scores,
    without_line_numbers,
)
from estdata.exams.markers_margin import remove_markers_margin
from estdata.exams.numbered_rows import lift_numbers
from estdata.exams.questions import read_questions
from estdata.exams.sections import task_dividers
from estdata.exams.typography import flag_typography
from estdata.items import Candidate, Choice, Notice, Reading
from estdata.languages import Language

_MAY_TEACH = re.compile(r" (?:(?<=[^\W\d] )\(\w\)|(?<=\d )\w{1,8}\W{0,2}$|(?<=\d[.)] )[(\[]\d)")


@dataclass
class Paper:
    """All that was made of a paper. `drafts` has its open questions too; `headers` is its title and running text."""

    pages: Sequence[Page]
    layout: Layout
    drafts: list[Draft]
    headers: list[str]
    key_lines: list[Line]
    notices: list[Notice] = field(default_factory=list)
    unused: list[Entry] = field(default_factory=list)
    ocr_problem: str | None = None
    drawn: DrawnText | None = None

    @property
    def closed(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.options]

    def release(self) -> None:
        """Empty the pages. They are in cycles with their lines, and the collector is slow to free so many words."""
        for page in self.pages:
            page.clear()

    def reading(self) -> Reading:
        reading = Reading(notices=list(self.notices))
        for draft in self.drafts:
            if draft.options and not draft.tentative:
                options = [option.text for option in draft.options]
                content = Choice(question=draft.question, options=options, answer=draft.answer, context=draft.context)
                reading.candidates.append(Candidate(content, draft.origin(), tuple(draft.flags)))
            elif draft.number:
                message = f"{draft.name} has no options to choose from: {' '.join(draft.question.split())[:50]!r}"
                reading.notices.append(notice_about("open-question", message, draft.lines, draft.number))
        return reading


def find_questions(pages: Sequence[Page], language: Language) -> Paper:
    """The questions, with no answers yet. This consumes the pages: their furniture is taken out."""
    for page in pages:
        page.fragments = with_plain_labels(page.fragments)
    stating = (f for page in pages for f in page.fragments if ":" in f.text or _MAY_TEACH.search(f.text))
    language = with_learned_words(language, stating)
    numbered = language.pattern("question", "task")
    heading = re.compile(
        rf"{numbered}\W*\d|\d+\. {numbered}|{language.pattern('answer')}\.?:|{language.pattern('passage')} \d$"
    )
    remove_marks_column(pages, language)  # first, while its rules are still there
    remove_markers_margin(pages)
    remove_continuations(pages, language)
    join_stacked_numbers(pages, language)
    remove_number_notes(pages, language)
    remove_answer_grids(pages)
    parts = _parts_headings(pages, language)
    announcing = re.compile(rf".*{language.pattern('passage')}.* {language.pattern('question')} \d+[.:]$")
    remove_furniture(
        pages, lambda text: text in parts or bool(heading.match(text) or (text[-1] in ".:" and announcing.match(text)))
    )
    drawn = DrawnText(pages)
    lift_numbers(pages)
    for page in pages:
        spell_out_drawings(page)
    mend_signs(pages)
    remove_scores(pages, language)
    remove_captions(pages, language)
    remove_answer_boxes(pages)
    lines = without_line_numbers(reading_order(pages, task_dividers(pages, language)))
    lines, parts_keys = without_parts_keys(lines, language)
    layout = Layout(lines, language)
    stop = key_start(layout)
    drafts, end = read_questions(layout, stop)
    drafts = [draft for draft in drafts if not _is_example(draft, language)]
    first = next((draft.lines[0] for draft in drafts if draft.options and not draft.tentative), None)
    first = first or next((draft.lines[0] for draft in drafts if draft.options), None)
    title = takewhile(lambda line: first and (line.column, line.base) != (first.column, first.base), layout.lines)
    headers = [line.text for line in title if len(line.words) < 12] + _boxed_names(pages[0], language)
    headers += [
        line.text
        for page in pages
        if stop == len(layout.lines) or page.number < layout.lines[stop].page.number or page.number == 1
        for line in page.furniture
    ]
    if stop < len(layout.lines):
        # Where a key has its own title, the open questions above it and their headings are surely no part of it.
        asked = {line for draft in drafts for line in draft.lines}
        end = max((index + 1 for index in range(end, stop) if layout.lines[index] in asked), default=end)
    return Paper(pages, layout, drafts, headers, parts_keys + layout.lines[end:], drawn=drawn)


def _parts_headings(pages: Sequence[Page], language: Language) -> set[str]:
    """`Part 2` may open page 2 and `Part 3` page 3, as a page number would; a running header comes more often."""
    heading = re.compile(rf"{language.pattern('part')} \d|\d\.? {language.pattern('part')}")
    bold = (f.text for page in pages for f in page.fragments if 1 < len(f.words) < 7 and f.words[1].style.bold)
    return {text for text, count in Counter(filter(heading.search, bold)).items() if count == 1}


def answer_questions(paper: Paper, key: Key | None, variant: str | None) -> None:
    if key is None:
        paper.drafts = without_answered_copy(paper.drafts, paper.layout.language)
    language, closed = paper.layout.language, paper.closed
    views = views_of(key, language) if key else [view_of(page_rows(paper.key_lines, paper.pages), language)]
    copy = _answered_copy(key.pages, paper) if key and key.pages else None
    reader = KeyReader(paper.drafts, paper.layout, views, copy, is_in_the_paper=key is None)
    lookup, language = reader.read(paper.headers, variant), reader.language
    if key is None and (lookup.entries or lookup.problem):
        key_lines = set(paper.key_lines)
        paper.drafts = [draft for draft in paper.drafts if _is_sure(draft, lookup) or draft.lines[0] not in key_lines]
    settle_answers(closed, lookup, language)
    if key is None:
        answer_all_alike(closed, paper.layout)
    is_suspect = (
        copy is None and not lookup.offered and all(has_spare_letters(rows, len(lookup.entries)) for rows in views)
    )
    foreign = foreign_sign(paper.headers, titles_of(views, lookup), language) if key else None
    for draft, entry in lookup.entries.items():
        if foreign:
            draft.flag("key-mismatch", foreign)
        draft.key_fields, draft.key_region = entry.fields, entry.region()
        if not entry.variant and key and key.shared:
            draft.flag("variant", f"{key.name} is the key of several papers, but names no versions.")
        elif not entry.variant and variant and entry.row and entry.row.page.scanned:
            draft.flag("variant", f"OCR found no heading for {variant} in the key.")
        elif not entry.variant and is_suspect and not entry.in_answer_column:
            draft.flag("variant", "The key has far more letters than questions; it may hold several versions.")
    paper.unused = lookup.unused
    certain = [draft for draft in closed if not draft.tentative]
    flag_doubts(certain, language)
    flag_typography(certain, paper.layout)
    flag_running_text(certain, paper.layout.lines)
    if paper.drawn:
        paper.drawn.flag_pieced([draft for draft in certain if not draft.flags], paper.layout.points)
    flag_unused_text(paper.drafts, paper.layout)
    paper.notices += numbering_gaps(paper.drafts)
    if key is not None or not lookup.entries:
        paper.notices += unread_ending(paper.key_lines, paper.layout)
    reported = {notice.origin.number for notice in paper.notices}
    if lost := [entry.name for entry in lookup.unused if entry.number not in reported]:
        listed = ", ".join(lost[:8]) + " and more" * (len(lost) > 8)
        paper.notices.append(Notice(code="unused-answers", message=f"the key answers {listed}, which were not found"))
    if certain and all(draft.answer is None for draft in certain):
        cause = f"no answers could be read from {key.name}" if key else "no key was found; give one with --key"
        paper.notices.append(Notice(code="no-key", message=lookup.problem or cause))


def _boxed_names(page: Page, language: Language) -> list[str]:
    """A cover may print `Booklet series` with a large letter under or beside it."""
    captions = [f for f in page.fragments if len(f.words) < 5 and language.means(f.words[-1].text, "variant")]
    return [
        f"{caption.text} {name.text}"
        for caption in captions
        for name in page.fragments
        if re.fullmatch(r"[A-Z]|\d", name.text) and name.size > 1.3 * caption.size
        if 0 <= name.base - caption.base < 2.5 * name.size and caption.x0 - 10 < name.x0 < caption.x1 + 2 * name.size
    ]


def _is_sure(draft: Draft, lookup: Lookup) -> bool:
    return bool(draft.options) and (not draft.tentative or bool(lookup.meanings.get(draft)))


def _is_example(draft: Draft, language: Language) -> bool:
    if not draft.number:
        return any(language.means(line.words[0].text.strip("（）"), "example") for line in draft.lines[:4])
    return bool(re.fullmatch(r"(?:.*\.)?0+", draft.number))


def _answered_copy(pages: Sequence[Page], paper: Paper) -> list[Entry] | None:
    """The entries of a key that is the paper again, with the answers marked in it. None for any other key."""
    language = paper.layout.language
    texts = {option.text for draft in paper.closed for option in draft.options if len(option.text) > 3}
    whole = " ".join(fragment.text for page in pages for fragment in page.fragments)
    if not texts or sum(text[:25] in whole for text in texts) < 0.7 * len(texts):
        return None
    key = find_questions(pages, language)
    copy = key.closed
    if 2 * sum(bool(draft.question) for draft in copy) < sum(bool(draft.question) for draft in paper.closed):
        return None
    shown = shown_answers(copy, language)
    entries = [copied_entry(draft, meaning, paper.closed) for draft, meaning in shown.items()]
    answered = {(entry.task, entry.number) for entry in entries}
    rest = [draft for draft in paper.closed if (draft.task, draft.number) not in answered]
    return entries + list(filled_in(rest, copy, key.layout.text(key.layout.lines))) if rest else entries
