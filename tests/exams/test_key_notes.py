"""Errata, remarks and marks that put a key's entry in doubt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estdata.exams.read import read_paper
from tests.support.pages import answers, codes, make_pdf, read

LETTERS = "BACCABCABBCA"
ANSWERS = ["ABC".index(letter) for letter in LETTERS]
TWELVE = [line for n in range(1, 13) for line in (f"{n}. Milline on linn number {n}?", "A) suur\tB) väike\tC) vana")]
LIST = [f"{number}. {letter}" for number, letter in enumerate(LETTERS, 1)]
TABLE = [f"{number}\t{letter}" for number, letter in enumerate(LETTERS, 1)]


def flagged(reading):
    return [int(candidate.origin.number) for candidate in reading.candidates if candidate.flags]


@pytest.mark.parametrize(
    ("note", "numbers"),
    [
        (["Parandus (12.04.2021). 8. küsimuse õige vastus on B, mitte A."], [8]),
        (["Vabandame eksituse pärast ja anname teada, et küsimuse 11 õigeks", "vastuseks loetakse A."], [11]),
        (["Küsimused 3 ja 7 on tühistatud."], [3, 7]),
        (["Tühistatud: 4, 10"], [4, 10]),
        (["Question 9: for B read C."], [9]),
        (["All candidates are given the mark for Q5."], [5]),
        (["Küsimus\tOli\tPeab olema", "5\tA\tB", "12\tA\tarvestusse ei lähe"], [5, 12]),
        (["Küsimused 1–6 annavad 2 punkti ja küsimused 7–12 annavad 3 punkti."], []),
        (["Iga õige vastus annab 1 punkti. Tulemused saatke 10. märtsiks."], []),
    ],
)
@pytest.mark.parametrize("place", ["under", "over", "in the paper"])
def test_a_note_on_a_question(tmp_path, note, numbers, place):
    key = ["*Vastused", *note, "", *LIST] if place == "over" else ["*Vastused", *LIST, "", *note]
    reading = read(tmp_path, TWELVE, key) if place == "in the paper" else read(tmp_path, TWELVE, key=key)
    assert flagged(reading) == numbers
    assert all(answer == ANSWERS[at] for at, answer in enumerate(answers(reading)) if at + 1 not in numbers)


def test_the_flag_quotes_the_note_and_the_answer_stays(tmp_path):
    item = read(
        tmp_path, TWELVE, key=[*LIST, "", "A challenge to Question 3 (proposing A) was not upheld."]
    ).candidates[2]
    assert item.content.answer == 2
    assert "A challenge to Question 3 (proposing A) was not upheld." in item.flags[0].reason


@pytest.mark.parametrize("remark", ["tühistatud", "õige on ka A", "muudetud 3. mail"])
def test_a_remark_in_a_column_of_its_own(tmp_path, remark):
    rows = ["Nr\tVastus\tMärkus", *TABLE[:3], f"{TABLE[3]}\t{remark}", *TABLE[4:]]
    assert flagged(read(tmp_path, TWELVE, key=rows)) == [4]
    assert flagged(read(tmp_path, TWELVE, key="\n".join(rows))) == [4]


def test_a_remark_on_every_question_is_the_keys_habit(tmp_path):
    notes = [f"In question {number} many of the candidates chose C instead." for number in range(1, 13)]
    assert flagged(read(tmp_path, TWELVE, key=[*LIST, "", *notes])) == []
    assert flagged(read(tmp_path, TWELVE, key=[*LIST, "", *notes, "", "Erratum: question 2 should read B."])) == [2]


@pytest.mark.parametrize(
    ("draw", "numbers"),
    [
        (lambda page: page.draw_line((168, 128.5), (180, 128.5)), [3]),
        (lambda page: page.draw_rect((160, 121, 200, 136), color=None, fill=(1, 1, 0), overlay=False), [3]),
        (lambda page: [page.draw_rect((40, y, 300, y + 16), fill=0.9, overlay=False) for y in range(89, 280, 32)], []),
    ],
    ids=["struck out", "shaded", "stripes"],
)
def test_an_entry_that_looks_unlike_the_rest(tmp_path, draw, numbers):
    key = make_pdf(tmp_path / "key.pdf", TABLE, draw=draw)
    assert flagged(read_paper(make_pdf(tmp_path / "paper.pdf", TWELVE), key).reading()) == numbers


def test_an_answer_before_its_number_is_not_the_row_aboves(tmp_path):
    rows = [f"MAT{700 + at * 7}\t{letter}\t{at}\t\tMatemaatika" for at, letter in enumerate(LETTERS, 1)]
    reading = read(tmp_path, TWELVE, key=rows)
    assert all(
        answer == right or flags for answer, right, flags in zip(answers(reading), ANSWERS, codes(reading), strict=True)
    )


WORDINGS = [
    "Parandus: {n}. küsimuse õige vastus on {letter}.",
    "Ülesandes {n} loetakse õigeks ka vastus {letter}.",
    "Question {n}: read {letter}.",
    "Following an appeal, the key for Q{n} is now {letter}.",
    "Küsimus nr {n} on tühistatud.",
]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(WORDINGS), st.integers(1, 12), st.sampled_from([LIST, TABLE]), st.integers(0, 12), st.booleans())
def test_an_erratum_anywhere_in_a_key_leaves_no_old_answer_unflagged(tmp_path_factory, wording, n, rows, at, is_typed):
    key = [*rows[:at], wording.format(n=n, letter="ABC"[ANSWERS[n - 1] - 1]), *rows[at:]]
    reading = read(tmp_path_factory.mktemp("key"), TWELVE, key="\n".join(key) if is_typed else key)
    assert n in flagged(reading)
    assert all(
        own in (right, None)
        for at, (own, right) in enumerate(zip(answers(reading), ANSWERS, strict=True), 1)
        if at != n
    )
