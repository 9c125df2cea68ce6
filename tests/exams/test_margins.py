"""What is printed beside the text, and drawings that stand in it."""

import pytest

from estdata.exams.read import read_paper
from tests.exams.test_habits import LONG_SOURCE, SIX_ASKED, six
from tests.exams.test_lookalikes import MATCHED, OFFERED, RIGHT
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.exams.test_tasks_by_cells import GAP_ASKED, GAP_TEXT, LANDS, MATCH, options
from tests.support.pages import CAPITALS, answers, make_pdf, read, write

BANK = "soe, meres, kivi"
GAP_KEY = ["Ülesanne 1", "1. meres", "2. soe"]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_the_markers_margin_is_left_out(tmp_path, is_ruled):
    def draw(page):
        if is_ruled:
            page.draw_line((540, 60), (540, 780))
        write(page, 545, 100, "Täidab", size=7)
        page.draw_rect((545, 104, 560, 119))
        write(page, 563, 116, "1", size=7)

    paper = [line if line[0].isdigit() else f"☐ {line[3:]}" for line in CAPITALS]
    reading = read(tmp_path, [*paper, "", *LONG_SOURCE, *LONG_SOURCE], draw=draw)
    assert (asked(reading), options(reading)) == (STEMS, ["Tartu", "Tallinn", "Narva"])


def test_a_number_may_stand_under_the_word_for_a_question(tmp_path):
    def draw(page):
        for at in range(3):
            write(page, 100, 100 + 64 * at, "KÜSIMUS", size=8)
            write(page, 106, 118 + 64 * at, f"0{at + 1}", size=18)

    reading = read(tmp_path, [f"\t{line[3:] if line[0].isdigit() else line}" for line in CAPITALS], key=KEY, draw=draw)
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)


def test_a_page_number_may_be_an_ordinal(tmp_path):
    blank = [""] * 40
    lines = [*six()[:2], *blank, "", "\t\t1. oldal"], [*six()[2:5], *blank, "\t\t2. oldal"], six()[5:]
    reading = read(tmp_path, *lines)
    assert (asked(reading), options(reading)) == (SIX_ASKED, ["Tartu", "Riia"])


def test_an_underlined_letter_over_another_is_no_fraction(tmp_path):
    def draw(page):
        page.draw_line((50, 117.5), (61, 117.5), width=0.5)

    paper = [CAPITALS[0], "A.    Tallinn", "B.    Tartu"]
    assert options(read(tmp_path, paper, draw=draw)) == ["Tallinn", "Tartu"]


def test_a_box_with_a_number_is_a_gap(tmp_path):
    def draw(page):
        for at, (before, after) in enumerate([("Suvel käisime", "ujumas."), ("Vesi oli", "ja selge.")]):
            y = 132 + 20 * at
            write(page, 50, y, before)
            page.draw_rect((125 - 35 * at, y - 12, 175 - 35 * at, y + 4), width=0.5)
            write(page, 130 - 35 * at, y, str(at + 1))
            write(page, 179 - 35 * at, y, after)

    reading = read(tmp_path, [GAP_TEXT[0], "", "", "", "", "", BANK], key=GAP_KEY, draw=draw)
    assert (asked(reading), chosen(reading)) == (GAP_ASKED, ["meres", "soe"])


@pytest.mark.parametrize(
    "text",
    [
        ["Suvel käisime ------- (1) ujumas. Vesi oli ------- (2) ja selge."],
        ["Suvel käisime ______ ¹ ujumas. Vesi oli ______ ² ja selge."],
        ["Suvel käisime kõik koos 1)", "______. Vesi oli sel päeval 2)", "______. Ilm oli ilus."],
    ],
)
def test_more_forms_of_gaps(tmp_path, text):
    assert chosen(read(tmp_path, [GAP_TEXT[0], *text, "", BANK], key=GAP_KEY)) == ["meres", "soe"]


def test_a_caption_before_the_room_for_a_match_is_left_out(tmp_path):
    paper = [MATCH, *(f"{entry}.\tLinn: ____" for entry in MATCHED), "", *OFFERED]
    assert asked(read(tmp_path, paper)) == [f"{land}." for land in LANDS]


def test_a_key_may_colour_one_of_two_printed_letters(tmp_path):
    def draw(page):
        for at, right in enumerate("ABBABA"):
            write(page, 50, 100 + 16 * at, str(at + 1))
            for x, letter in zip((90, 130), "AB", strict=True):
                write(page, x, 100 + 16 * at, letter, colour=(1, 0, 0) if letter == right else (0, 0, 0))

    key = make_pdf(tmp_path / "key.pdf", [], draw=draw)
    assert answers(read_paper(make_pdf(tmp_path / "paper.pdf", six()), key).reading()) == [0, 1, 1, 0, 1, 0]


def test_small_points_close_before_a_questions_number(tmp_path):
    def draw(page):
        for at in range(3):
            write(page, 37, 100 + 64 * at, "1p", size=7)

    reading = read(tmp_path, CAPITALS, key=KEY, draw=draw)
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)


def test_a_ruled_column_of_marks_beside_the_stems(tmp_path):
    def column(page):
        for x in (45, 490, 545):
            page.draw_line((x, 88), (x, 310))
        write(page, 495, 100, "Marks")
        for at in range(3):
            write(page, 495, 116 + 64 * at, "1")

    reading = read(tmp_path, ["Question", *CAPITALS], draw=column)
    assert [candidate.content.question for candidate in reading.candidates] == [line[3:] for line in CAPITALS[::4]]


def test_marks_in_brackets_at_the_end_of_each_last_option(tmp_path):
    paper = [line for at in range(1, 7) for line in (f"{at}. Mis on linn {at}?", "A) suur", "B) väike\t\t\t\t(2)")]
    assert [candidate.content.options for candidate in read(tmp_path, paper).candidates] == [["suur", "väike"]] * 6
