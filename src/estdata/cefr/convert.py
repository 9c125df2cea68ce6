"""Giving a question its category, and an open gap its options."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

from estdata.cefr.answer import Answer, readings_of
from estdata.cefr.grammar import grammar_distractors
from estdata.cefr.question import Category, Question
from estdata.cefr.vocabulary import vocabulary_distractors
from estdata.items import BLANK, comparable, digest
from estdata.morphology.letters import shared_start
from estdata.words.wordnet import WordNet

DISTRACTORS = 3
_TURN = re.compile(r"(?:^|(?<=[.?!] ))(?:[–—-] |[^\W\d]+: )", re.M)


def guess_category(question: Question, lang: str) -> Category:
    if len(_TURN.findall(question.text)) > 1:
        return "conversation"
    if BLANK not in question.text and question.context:
        return "reading"
    if question.options:
        first, *others = question.options
        lemmas = [{a.lemma for a in readings_of(option)} if lang == "et" else set() for option in question.options]
        one_word = set.intersection(*lemmas) or all(shared_start(first, other) >= 3 for other in others)
        return "grammar" if one_word else "vocabulary"
    if re.search(rf"{re.escape(BLANK)}\s*\(", question.text):
        return "grammar"
    reading = Answer(question.text, question.accepted).likeliest if lang == "et" else None
    is_plain = reading is None or (reading.pos in "SAD" and reading.form in ("", "sg n"))
    return "vocabulary" if is_plain else "grammar"


def add_options(gap: Question, lang: str, seed: int, proposed: Sequence[str], wordnet: WordNet | None) -> None:
    """Make the gap multiple choice, with a model's `proposed` distractors first and, in Estonian, Vabamorf's next."""
    right = gap.accepted[0]
    random = Random(digest(str(seed), gap.text, right))
    answer = Answer(gap.text, gap.accepted, wordnet) if lang == "et" else None
    taken = {comparable(text).strip(".,!?") for text in gap.accepted}
    wrong: list[str] = []
    for option in chain(proposed, _by_morphology(gap, answer, random) if answer else ()):
        plain = comparable(option).strip(".,!?")
        if plain and plain not in taken and BLANK not in option and not (answer and answer.allows(option)):
            taken.add(plain)
            wrong.append(option[0].upper() + option[1:] if right[0].isupper() else option)
        if len(wrong) == DISTRACTORS:
            break
    if not wrong:
        return
    gap.options = random.sample([right, *wrong], len(wrong) + 1)
    gap.answer = gap.options.index(right)
    gap.machine_made.append("options")
    gap.flag("made-options", f"The wrong options were made by a machine. The key accepts: {', '.join(gap.accepted)}.")
    if near := [option for option in wrong if answer and answer.is_near_synonym(option)]:
        gap.flag("near-synonym", f"{near[0]!r} is close to the answer in meaning, and may fit too.")
    if len(wrong) < DISTRACTORS:
        gap.flag("few-options", f"Only {len(wrong)} of {DISTRACTORS} wrong options could be made.")


def _by_morphology(gap: Question, answer: Answer, random: Random) -> Iterable[str]:
    forms, words = grammar_distractors(answer, random), vocabulary_distractors(answer, gap.level, random)
    return map(answer.spelled, chain(forms, words) if gap.category == "grammar" or answer.hint else chain(words, forms))
