"""A test's file, whatever its type, as questions."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from estdata.cache import Cache
from estdata.cefr.key import Entry, entries_in, table_entries
from estdata.cefr.question import Question, category_in, with_blanks
from estdata.cefr.typed import Line, read_lines
from estdata.cefr.word_files import docx_lines
from estdata.errors import InputError
from estdata.files import DOCUMENT_SUFFIXES, read_text
from estdata.items import Choice, Notice, Origin, Region
from estdata.languages import language
from estdata.tables import TABLE_SUFFIXES

TEXT_SUFFIXES = (".txt", ".md", ".docx")
MAX_LINES, MAX_LINE_LENGTH = 20_000, 20_000


def read_test(path: Path, key: Path | None, lang: str, cache: Cache | None) -> tuple[list[Question], list[Notice]]:
    lines = _lines(path, lang, cache)
    questions, notices = read_lines(lines, language(lang), _entries(key, lang, cache) if key else None)
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        return questions, notices
    return _with_closed_questions(path, key, lang, cache, questions, notices)


def _entries(key: Path, lang: str, cache: Cache | None) -> list[Entry]:
    if key.suffix.lower() in TABLE_SUFFIXES:
        return table_entries(key)
    return entries_in([line.text for line in _lines(key, lang, cache)], language(lang))


def _lines(path: Path, lang: str, cache: Cache | None) -> list[Line]:
    suffix = path.suffix.lower()
    if suffix in DOCUMENT_SUFFIXES:
        return _printed_lines(path, lang, cache)
    if suffix in (".doc", ".odt", ".rtf", ".pages"):
        raise InputError(path, f"{suffix} files are not read", "save it as DOCX or PDF")
    texts = docx_lines(path) if suffix == ".docx" else re.split(r"\r\n?|\n", read_text(path))
    if len(texts) > MAX_LINES or max(map(len, texts), default=0) > MAX_LINE_LENGTH:
        raise InputError(
            path, f"has over {MAX_LINES} lines, or a line of over {MAX_LINE_LENGTH} characters", "split it"
        )
    tidy = (re.sub("[ \xa0]+", " ", unicodedata.normalize("NFC", text)).replace("\xad", "").strip() for text in texts)
    if suffix == ".md":
        tidy = (re.sub(r"^#+ |^[-*] (?=\w[.)] )|\*\*", "", text) for text in tidy)
    return [Line(text, Origin(line=number)) for number, text in enumerate(tidy, 1)]


def _printed_lines(path: Path, lang: str, cache: Cache | None) -> list[Line]:
    """Lines in reading order, with a line that the page's edge broke made whole again."""
    from estdata.documents.load import read_document
    from estdata.exams.draft import regions_of
    from estdata.exams.paper import find_questions

    layout = find_questions(read_document(path, lang, cache).pages, language(lang)).layout
    groups = [[line] for line in layout.lines[:1]]
    for line in layout.lines[1:]:
        runs_on = "\n" not in layout.prose.text([groups[-1][-1], line])
        if runs_on and not re.match(r"\(?(?:\d{1,3}|[A-Ha-h])[.)]\s(?!_)|\d{1,3}\. ", line.text):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [Line(layout.text(group), Origin(regions=regions_of(group))) for group in groups]


def _with_closed_questions(
    path: Path, key: Path | None, lang: str, cache: Cache | None, typed: Sequence[Question], notices: list[Notice]
) -> tuple[list[Question], list[Notice]]:
    """On a page, the exam reader is the better judge of closed questions; the lines give open gaps and headings."""
    from estdata.exams.draft import regions_of
    from estdata.exams.read import read_paper

    paper = read_paper(path, key if key and key.suffix.lower() not in (".docx", ".md") else None, lang, cache=cache)
    reading, questions = paper.reading(), []
    for candidate in reading.candidates:
        content, origin = candidate.content, candidate.origin
        assert isinstance(content, Choice)
        near = next((q for q in reversed(typed) if _place(q.origin) <= _place(origin)), None)
        twin = next((q for q in typed if q.options == content.options and _overlap(q.origin, origin.regions[:1])), None)
        text, context = with_blanks(_without_heading(content.question)), _without_heading(content.context or "")
        question = Question(text, list(content.options), content.answer, context=context or None, origin=origin)
        question.flags = list(candidate.flags)
        if labelled := twin or near:
            question.level, question.category = labelled.level, labelled.category
        if twin and question.answer is None and twin.origin.number == origin.number:
            question.answer = twin.answer
        questions.append(question)
    taken = [region for draft in paper.closed if not draft.tentative for region in regions_of(draft.lines)]
    rest = [question for question in typed if not _overlap(question.origin, taken)]
    for question in rest:
        if question.options:
            question.flag("layout", "It was read from the lines alone; the page's layout shows no such question.")
    missed = [notice for notice in notices if not _overlap(notice.origin, taken)]
    others = [n for n in reading.notices if n.code not in ("open-question", "unused-answers", "no-key")]
    return sorted([*questions, *rest], key=lambda question: _place(question.origin)), missed + others


def _without_heading(text: str) -> str:
    """The exam reader takes a heading such as `Grammatika` for the start of the instruction."""
    first = re.match(r"([^\W\d]+)\.?(?:\n| (?=[A-ZÕÄÖÜŠŽ]))", text)
    return text[first.end() :] if first and category_in(first[1]) else text


def _place(origin: Origin) -> tuple[int, float]:
    return (origin.regions[0].page, origin.regions[0].bbox[1] // 5) if origin.regions else (0, 0)


def _overlap(origin: Origin, regions: Sequence[Region]) -> bool:
    """Whether the middle of the origin's place is in one of the regions."""
    return any(
        own.page == other.page
        and own.bbox[0] < other.bbox[2]
        and other.bbox[0] < own.bbox[2]
        and other.bbox[1] <= (own.bbox[1] + own.bbox[3]) / 2 <= other.bbox[3]
        for own in origin.regions[:1]
        for other in regions
    )
