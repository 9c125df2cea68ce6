"""One language test, from its file to items."""

from pathlib import Path

from pydantic import Field

from estdata.cache import Cache
from estdata.cefr.assistant import label_topics, propose_distractors
from estdata.cefr.convert import add_options, guess_category
from estdata.cefr.files import read_test
from estdata.cefr.question import Category, Level, Question, category_in, level_in
from estdata.cefr.table import read_test_table
from estdata.corpora.keys import AnswerFormat
from estdata.errors import InputError
from estdata.items import Candidate, Choice, Notice, Reading, Record, SourceInfo
from estdata.languages import language
from estdata.llm import Model
from estdata.tables import TABLE_SUFFIXES, OnBadRow
from estdata.words.wordnet import WordNet


class CefrSettings(Record):
    level: Level | None = Field(default=None, description="For questions whose row or heading gives none")
    category: Category | None = Field(default=None, description="Likewise")
    key: Path | None = None
    lang: str = "et"
    seed: int = 0
    answer_format: AnswerFormat | None = None
    wordnet: Path | None = Field(default=None, description="For synonyms and near-synonyms. Default: a downloaded one")


def read_cefr(
    path: Path,
    settings: CefrSettings,
    on_bad_row: OnBadRow,
    model: Model | None = None,
    wordnet: WordNet | None = None,
    cache: Cache | None = None,
) -> Reading:
    profile, notices = language(settings.lang), list[Notice]()
    if path.suffix.lower() in TABLE_SUFFIXES:
        questions = read_test_table(path, settings.answer_format, on_bad_row)
    else:
        questions, notices = read_test(path, settings.key, profile.code, cache)
    for question in questions:
        _label(question, path, settings, profile.code)
    gaps = [question for question in questions if question.is_open_gap]
    proposals = propose_distractors(model, gaps, profile, notices) if model else [[] for _ in gaps]
    for gap, proposed in zip(gaps, proposals, strict=True):
        add_options(gap, profile.code, settings.seed, proposed, wordnet)
        if not gap.options:
            remedy = "list its options" if model else "list its options, or name a model with --llm"
            on_bad_row(
                InputError(path, f"no wrong options could be made for {gap.text[:40]!r}", remedy, gap.origin.line)
            )
    questions = [question for question in questions if question.options]
    if model:
        label_topics(model, questions, profile, notices)
    if unlevelled := sum(question.level is None for question in questions):
        notices.append(Notice(code="no-level", message=f"questions with no level: {unlevelled}; give one with --level"))
    return Reading(list(map(_candidate, questions)), notices, SourceInfo(lang=profile.code))


def _label(question: Question, path: Path, settings: CefrSettings, lang: str) -> None:
    question.level = question.level or settings.level or level_in(path.stem.upper())
    question.category = question.category or settings.category or category_in(path.stem)
    if not question.category:
        question.category = guess_category(question, lang)
        question.machine_made.append("category")


def _candidate(question: Question) -> Candidate:
    content = Choice(
        question=question.text,
        options=question.options,
        answer=question.answer,
        context=question.context,
        level=question.level,
        category=question.category,
        topics=question.topics,
        machine_made=question.machine_made,
    )
    return Candidate(content, question.origin, tuple(question.flags))
