"""A paper's files -> its questions, with what the paper says about itself."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from estdata.cache import Cache
from estdata.documents.load import read_document
from estdata.exams.keys.files import load_key
from estdata.exams.pairing import key_name
from estdata.exams.paper import Paper, answer_questions, find_questions
from estdata.items import Notice, Origin, SourceInfo
from estdata.languages import language, named_in


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """A paper is a million small objects that all stay alive; the collector's passes would take a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@collecting_rarely()
def read_paper(
    path: Path,
    key: Path | None = None,
    lang: str = "et",
    variant: str | None = None,
    cache: Cache | None = None,
    *,
    threads: int = 1,
    key_is_shared: bool = False,
) -> Paper:
    """Read one paper, and the key if it has one. Nothing is stored but OCR results, in `cache`."""
    profile = language(lang)
    key = None if key and key.resolve() == path.resolve() else key
    answers = load_key(key, key_name(path, key), lang, cache, threads) if key else None
    if answers:
        answers.shared = key_is_shared
    document = read_document(path, lang, cache, threads)
    paper = find_questions(document.pages, profile)
    answer_questions(paper, answers, variant)
    for number, why in document.unread.items():
        page = document.pages[number - 1]
        origin = Origin(regions=[page.region((0, 0, page.width, page.height))])
        code = "unread-page" if page.shapes else "blank-page"
        paper.notices.append(Notice(code=code, message=f"page {number} was not read: {why}", origin=origin))
    paper.ocr_problem = document.ocr_problem
    return paper


def detect_info(name: str, paper: Paper) -> SourceInfo:
    """The subject, year and level that the file's name gives, or else its title; none where it gives several."""
    profile = paper.layout.language
    texts = [re.sub(r"[_\-/]", " ", name), " ".join(paper.headers[:40])]

    def only(choices: dict[str, list[str]]) -> str | None:
        found = (named_in(text, choices) for text in texts)
        return next((named[0] for named in found if len(named) == 1), None)

    years = (set(re.findall(r"(?<!\d)(?:19[5-9]|20[0-4])\d(?!\d)", text)) for text in texts)
    year = next((int(*found) for found in years if len(found) == 1), None)
    return SourceInfo(subject=only(profile.subjects), year=year, level=only(profile.levels), lang=profile.code)
