from random import Random

import pytest

from estdata.cefr.answer import Answer
from estdata.cefr.convert import add_options
from estdata.cefr.grammar import grammar_distractors, misspellings
from estdata.cefr.question import Question
from estdata.morphology.vabamorf import analyse
from estdata.words.wordnet import WordNet
from tests.words.resources import write_wordnet


def converted(text, key, category="grammar", seed=0, proposed=(), wordnet=None, level="A1"):
    gap = Question(text.replace("_", "[BLANK]"), accepted=key.split("/"), category=category, level=level)
    add_options(gap, "et", seed, proposed, wordnet)
    assert gap.options[gap.answer] == gap.accepted[0] and len(set(gap.options)) == 4
    return gap, set(gap.options) - {gap.accepted[0]}


@pytest.mark.parametrize(
    ("text", "key", "also_right"),
    [
        ("See on meie _ maja.", "kooli", ["koolisse"]),
        ("Ta läks _.", "majja", ["majasse"]),
        ("Näen palju _.", "maju", ["majasid"]),
        ("Anna see _.", "mulle", ["minule"]),
        ("Sõnad on _.", "raamatutes", ["raamatuis"]),
        ("Ma läksin _.", "suurde majja", ["suuresse majasse"]),
        ("Raamat on kapi _.", "peal", ["otsas"]),
        ("Ta tuli _.", "bussiga/rongiga", ["rongiga"]),
        ("– Tere! – _", "Tere hommikust!", ["tere hommikust"]),
    ],
)
def test_a_parallel_form_is_never_offered_even_if_a_model_proposes_it(text, key, also_right):
    for seed in range(10):
        _, wrong = converted(text, key, seed=seed, proposed=also_right)
        assert {option.lower() for option in wrong}.isdisjoint(also_right)


@pytest.mark.parametrize(
    ("text", "key", "offered", "never"),
    [
        ("Eile _ me malet.", "mängisime", {"mängime", "mängisin"}, set()),
        ("Me _ malet.", "mängisime", {"mängisin"}, {"mängime"}),
        ("Kass magab laua _.", "all", {"alla", "alt", "ilma"}, set()),
        ("Ma ostsin _.", "raamatu", {"raamatust"}, {"raamatut", "raamat", "raamatud"}),
    ],
)
def test_wrong_cases_persons_tenses_and_adpositions(text, key, offered, never):
    words = set(grammar_distractors(Answer(text.replace("_", "[BLANK]"), [key]), Random(0)))
    assert offered <= words and not never & words


def test_a_misspelling_is_near_and_is_no_word():
    slips = misspellings("kapi", Random(0))
    assert "kabii" not in slips and "kappi" not in slips and "kaapi" not in slips
    assert slips and not any(map(analyse, slips))


def test_vocabulary_is_in_the_gaps_form_and_holds_no_synonym(tmp_path):
    wordnet = WordNet(write_wordnet(tmp_path / "wn"))
    gap, wrong = converted("Rääkisin _.", "arstiga", "vocabulary", proposed=["tohtriga"], wordnet=wordnet, level="B2")
    assert all(word.endswith("ga") for word in wrong) and "tohtriga" not in wrong
    assert "velskriga" in wrong and [flag.code for flag in gap.flags] == ["made-options", "near-synonym"]
    assert "velskriga" not in converted("Rääkisin _.", "arstiga", "vocabulary", wordnet=wordnet)[1]


def test_the_seed_shuffles_and_neither_case_nor_punctuation_gives_the_answer_away():
    runs = [converted("_", "Head reisi!", seed=seed)[0] for seed in [0, *range(20)]]
    assert runs[0] == runs[1] and {gap.answer for gap in runs} == {0, 1, 2, 3}
    assert all(option[0] == "H" and option[-1] == "!" for option in runs[0].options)
