import json
from statistics import mean

import pytest

from estdata.declension.phrase import Phrase
from estdata.declension.read import DeclensionSettings, read_phrases
from estdata.declension.sources import SHIPPED_PHRASES
from estdata.ingest.declension import add_declension
from estdata.morphology.paradigms import Paradigm


def phrases_in(path, text, **settings):
    path.write_text(text, "utf-8")
    errors = []
    reading = read_phrases(path, DeclensionSettings(**settings), errors.append)
    return list(dict.fromkeys(item.content.phrase for item in reading.candidates)), errors


@pytest.mark.parametrize(
    ("phrase", "form", "answers"),
    [
        ("kollane päevalill", "ainsus omastav", ["kollase päevalille"]),
        ("suur maja", "ainsus sisseütlev", ["suurde majja", "suurde majasse", "suuresse majja", "suuresse majasse"]),
        ("suur maja", "mitmus osastav", ["suuri maju", "suuri majasid"]),
        ("tuntud raamat", "mitmus seesütlev", ["tuntud raamatutes", "tuntud raamatuis"]),
        ("punane õun", "ainsus kaasaütlev", ["punase õunaga"]),
        ("punane õun", "mitmus ilmaütlev", ["punaste õunteta", "punaste õunadeta"]),
        ("katoliku kirik", "ainsus saav", ["katoliku kirikuks"]),
        ("valmis toit", "ainsus alaleütlev", ["valmis toidule"]),
        ("parim pilvelaud", "ainsus omastav", ["parima pilvelaua"]),
        ("Ilus vana Tartu", "ainsus seestütlev", ["Ilusast vanast Tartust"]),
        ("teravad käärid", "mitmus omastav", ["teravate kääride"]),
        ("teravad käärid", "ainsus omastav", []),
    ],
)
def test_every_correct_form(phrase, form, answers):
    found, flags = Phrase.parse(phrase).decline(*form.split())
    assert (found[:1], set(found), flags) == (answers[:1], set(answers), [])


@pytest.mark.parametrize(
    ("phrase", "code"),
    [
        ("suur palk", "homonym"),
        ("suur põhipalk", "homonym"),
        ("suur blorp", "guessed-word"),
        ("kõrge laup", "guessed-word"),
        ("kollase päevalille", "word-class"),
        ("kiivas mees", "word-class"),
        ("puust kauss", "word-class"),
    ],
)
def test_doubtful_words_are_flagged(phrase, code):
    answers, flags = Phrase.parse(phrase).decline("ainsus", "nimetav")
    assert answers and code in [flag.code for flag in flags]


def test_a_form_is_confirmed_only_in_its_own_cell():
    house = Paradigm("maja", "S")
    assert house.reads_back("majja", "sg ill") and not house.reads_back("majja", "sg in")


def test_the_default_is_1400_sound_items_and_a_seed_replaces_them(workspace):
    def run(seed):
        list(add_declension(workspace, settings=DeclensionSettings(seed=seed)))
        return list(workspace.items("declension"))

    first, other, again = run(0), run(1), run(0)
    assert (len(first), len(other), {item.status for item in first}) == (1400, 1400, {"draft"})
    assert first == again and {i.content.phrase for i in first} != {i.content.phrase for i in other}


def test_no_shipped_phrase_is_doubted():
    reading = read_phrases(SHIPPED_PHRASES, DeclensionSettings(sample=10_000, all_forms=True), pytest.fail)
    assert [item.content.phrase for item in reading.candidates if item.flags] == []


def test_a_list_names_its_bad_line(tmp_path):
    found, [error] = phrases_in(
        tmp_path / "p.txt", "\ufeff# loend\r\n1. suur  maja\r\n\r\nKas see, või?\r\nuus tuba\r\n"
    )
    assert (found, error.line) == (["suur maja", "uus tuba"], 4)


def test_phrases_are_found_in_text_and_in_a_treebank(tmp_path):
    text = "Elasime vanas majas. Poiss tuli punase õunaga ja oli väga rõõmus."
    assert phrases_in(tmp_path / "t.txt", text, corpus=True) == (["vana maja", "punane õun"], [])
    rows = ["1 Suures suur ADJ A _ 2 amod _ _", "2 koolimajas kooli_maja NOUN S _ 0 root _ _"]
    assert phrases_in(tmp_path / "t.conllu", "# text\n" + "\n".join(rows).replace(" ", "\t")) == (
        ["suur koolimaja"],
        [],
    )


def test_attested_forms_are_in_the_gold(shared):
    rows = [json.loads(line) for line in (shared / "declension/attested.jsonl").read_text("utf-8").splitlines()]
    pairs = [
        (r["form"], list(map(str.lower, Phrase.parse(r["phrase"]).decline(r["number"], r["case"])[0]))) for r in rows
    ]
    assert mean(form in answers for form, answers in pairs) >= 0.99
    assert mean([form] == answers[:1] for form, answers in pairs) >= 0.97
    assert mean(len(answers) for _, answers in pairs) <= 1.5
