import gzip
import json
import random

import pytest

from estdata.checks import check_item
from estdata.items import Choice, Declension, Words
from estdata.review.recheck import recheck
from tests.review.samples import CAPITAL, ISLAND, RIVER, codes, judge, numbered, store, task_of

WAR = Choice(question="Millisel aastal sõlmiti Tartu rahu Eesti ja Venemaa vahel?", options=["1918", "1920"], answer=1)
INSTRUCTION = "Loe väide hoolikalt läbi ja otsusta eelneva teksti põhjal, kas see on õige või mitte. "


def like(content, **changes):
    return content.model_copy(update=changes)


def flags_after_check(workspace, set_name="exams", corpora=()):
    assert not recheck(workspace, corpora=corpora).errors
    return [codes(item) for item in workspace.items(set_name)]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"question": "Mis \ufffd?"}, "garbled"),
        ({"answer": None}, "no-answer"),
        ({"question": ""}, "empty-question"),
        ({"options": ["Tartu"], "answer": 0}, "option-count"),
        ({"options": ["Tartu", ""]}, "empty-option"),
        ({"options": ["Tartu", "Tartu"]}, "duplicate-options"),
    ],
)
def test_shapes(changes, code):
    assert [flag.code for flag in check_item(like(CAPITAL, **changes))] == [code]


@pytest.mark.parametrize(
    "copy",
    [
        like(WAR, question=WAR.question.replace("sõlmiti", "solmiti")),
        like(WAR, question=WAR.question.replace("Millisel", "Mis"), options=["1920", "1921", "1919"], answer=0),
        like(WAR, question=WAR.question.upper().rstrip("?"), answer=0),
    ],
)
def test_the_later_near_duplicate_is_flagged(workspace, copy):
    store(workspace, [WAR, CAPITAL, copy])
    assert flags_after_check(workspace) == [[], [], ["near-duplicate"]]


def test_a_copy_in_another_set_flags_both_until_one_is_rejected(workspace):
    store(workspace, [WAR, ISLAND])
    [copy] = store(workspace, [WAR], "trivia")
    assert flags_after_check(workspace) == [["near-duplicate"], []]
    assert flags_after_check(workspace, "trivia") == [["near-duplicate"]]
    judge(workspace, task_of(workspace, copy, "trivia"), verdict="duplicate")
    assert flags_after_check(workspace) == [[], []]


@pytest.mark.parametrize(
    "different",
    [
        numbered(30),
        [Choice(question=f"Kui palju on 8 {sign} 2?", options=["4", "6", "10"], answer=0) for sign in "+-:"],
        [
            Choice(question=INSTRUCTION + s, options=["õige", "vale"], answer=0)
            for s in ("Kass magab.", "Koer haugub.", "Sajab.")
        ],
        [
            like(CAPITAL, question=f"Milline neist linnadest on {land} pealinn?", answer=n)
            for n, land in enumerate(["Läti", "Eesti"])
        ],
        [
            like(CAPITAL, question="Kus tegevus toimub?", context=text)
            for text in ("Mari läks poodi.", "Öösel sadas lund.")
        ],
        [
            Declension(phrase="suur maja", case=c, number="ainsus", answers=[a])
            for c, a in [("olev", "suure majana"), ("rajav", "suure majani")]
        ],
    ],
)
def test_items_that_differ_on_purpose_pass(workspace, different):
    store(workspace, different)
    assert not any(flags_after_check(workspace))


def test_an_answer_in_the_question_is_flagged_unless_a_wrong_option_is_there_too(workspace):
    questions = [
        "Mis linnas asub Tallinna raekoda?",
        "Kumb on suurem, Tartu või Tallinn?",
        "Kes on tallinnlastest kuulsaim?",
    ]
    store(workspace, [like(CAPITAL, question=question) for question in questions])
    store(workspace, [Words(definitions=["väike koer"], word="koer", answers=["koer"])], "words")
    assert flags_after_check(workspace) == [["answer-leak"], [], []]
    assert flags_after_check(workspace, "words") == [["answer-leak"]]


@pytest.mark.parametrize("bias", [None, "position-bias", "longest-option"])
def test_a_biased_set_is_reported_and_a_fair_one_is_not(workspace, estdata, bias):
    rng, questions = random.Random(1), []
    for number in range(120):
        options = rng.sample(["x", "xx", "xxx", "xxxx"], 4)
        favoured = {"position-bias": 2, "longest-option": options.index("xxxx")}.get(bias)
        answer = favoured if bias and number % 2 else rng.randrange(4)
        questions.append(Choice(question=f"Küsimus {number}", options=options, answer=answer))
    store(workspace, questions)
    findings = json.loads(estdata("check", "--json").stdout)["sets"]["exams"]["findings"]
    assert [finding["code"] for finding in findings] == ([bias] if bias else [])


@pytest.mark.parametrize("name", ["web.txt", "web.jsonl", "web.jsonl.gz", "utf16.txt"])
def test_contamination_is_found_across_line_breaks_and_letter_case(workspace, tmp_path, name):
    store(workspace, [WAR, CAPITAL, RIVER])
    text = "Viktoriin: MILLISEL aastal sõlmiti Tartu\r\nrahu Eesti ja Venemaa vahel... Mis on Läti pealinn?"
    data = (json.dumps({"doc": {"text": text}}) if "jsonl" in name else text).encode(
        "utf-16" if "16" in name else "utf-8"
    )
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert flags_after_check(workspace, corpora=[tmp_path / name]) == [["contaminated"], [], []]
    assert flags_after_check(workspace) == [["contaminated"], [], []]


def test_an_unreadable_corpus_file_is_named_and_the_rest_go_on(workspace, estdata, tmp_path):
    store(workspace, [WAR])
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_bytes("sõda".encode("cp1257"))
    (folder / "b.txt").write_text(WAR.question, "utf-8")
    done = estdata("check", "exams", "--corpus", folder, "--corpus", "absent.txt", exit_code=1)
    assert "contaminated: 100% of its text occurs in b.txt" in done.stdout
    assert "a.txt: is not UTF-8" in done.stderr
    assert "absent.txt: cannot be read" in done.stderr
