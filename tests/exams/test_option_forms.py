"""Options that run on, cite statements, serve several questions or have signs drawn in them."""

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_habits import SIX_ASKED, six
from tests.exams.test_key_shapes import part
from tests.exams.test_task_forms import KEY, asked
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write


def options(reading):
    return [candidate.content.options for candidate in reading.candidates]


def test_a_half_open_interval_leaves_no_bracket_open(tmp_path):
    paper = ["1. Mis on lahend?", "a) [2, 3]; b) (1, 2]; c) (0, 5); d) [1, 6]."]
    assert options(read(tmp_path, paper)) == [["[2, 3];", "(1, 2];", "(0, 5);", "[1, 6]."]]


def test_options_that_run_on_in_their_paragraphs(tmp_path):
    paper = [
        "1. Eesti pealinn ja suurim linn on: A) Tartu; B) Tallinn; C) Narva.",
        "2. Läti pealinn ja suurim linn on aga hoopis: A) Riia;",
        "B) Valga; C) Vilnius.",
    ]
    assert options(read(tmp_path, paper)) == [["Tartu;", "Tallinn;", "Narva."], ["Riia;", "Valga;", "Vilnius."]]


def test_a_first_option_that_is_broken_at_the_end_of_the_stems_line(tmp_path):
    paper = ["1. Kõige suurem linn ja", "Eesti pealinn on:\t\tA) Tal-", "linn mere ääres; B) Tartu;  C) Nar-", "va."]
    assert options(read(tmp_path, paper)) == [["Tallinn mere ääres;", "Tartu;", "Narva."]]


def test_numbered_options_that_cite_lettered_statements(tmp_path):
    cited = ["(a) ja (b)", "(a) ja (c)", "(b) ja (d)", "(c) ja (d)"]
    listed = ["7. Millised on linnad?", "(a) Tartu", "(b) Emajõgi", "(c) Narva", "(d) Peipsi", "Vali:"]
    row = "\t".join(f"({n}) {text}" for n, text in enumerate(cited, 1))
    assert options(read(tmp_path, [*part(labels=("(1)", "(2)", "(3)")), *listed, row]))[6:] == [cited]


def test_numbered_options_with_a_word_for_each_of_two_gaps(tmp_path):
    pairs = ["külm / märg", "soe / kuiv", "jahe / ei ole"]
    gapped = ["9. Vesi oli ____ ja liiv oli ____.", *(f"({n}) {text}" for n, text in enumerate(pairs, 1))]
    reading = read(tmp_path, [*part(8, ("(1)", "(2)", "(3)")), *gapped])
    assert (asked(reading)[8:], options(reading)[8:]) == (["Vesi oli ____ ja liiv oli ____."], [pairs])


def test_a_last_option_with_a_letter_out_of_turn(tmp_path):
    def row(page):
        for at, text in enumerate(("(A) 2", "(B) 4", "(C) 6", "(D) 8", "(N) Ei tea")):
            write(page, 50 + 80 * at, 116, text)

    assert options(read(tmp_path, ["1. Kui palju on 2 + 2?"], draw=row)) == [["2", "4", "6", "8", "Ei tea"]]


def test_options_printed_once_for_the_questions_under_them(tmp_path):
    common = ["Mõlemad on tõesed.", "Ainult väide on tõene.", "Kumbki ei ole tõene."]
    lead = ["Küsimustes 4 kuni 5 on väide ja põhjendus.", *(f"{x}) {t}" for x, t in zip("ABC", common, strict=True))]
    rest = ["4. Vaal on imetaja.", "Ta imetab poegi.", "5. Kuu on täht.", "Ta paistab.", "*Teine pool"]
    reading = read(tmp_path, [*CAPITALS, *lead, *rest], key=KEY + "4,A\n5,C\n")
    assert (options(reading)[2:], answers(reading)) == ([["Turu", "Oulu", "Helsingi"], common, common], [1, 0, 2, 0, 2])
    assert reading.candidates[4].content.question == "Kuu on täht.\nTa paistab."


@pytest.mark.parametrize("gap", [" ", "\t\t\t\t"])
def test_points_between_slashes(tmp_path, gap):
    assert asked(read(tmp_path, six("{n}. {stem}" + gap + "/1 onoo/"))) == SIX_ASKED


@pytest.mark.parametrize("kind", ["glyph", "minus"])
def test_a_sign_that_is_drawn_in_its_line(tmp_path, kind):
    def draw(page):
        if kind == "glyph":
            page.draw_polyline([(96, 116), (98, 111), (101, 116)], color=None, fill=(0, 0, 0))
        else:
            page.draw_line((96, 113), (102, 113), width=0.5)
        write(page, 105, 116, "cm")

    assert codes(read(tmp_path, CAPITALS, key=KEY, draw=draw)) == [["picture"], [], []]


def test_a_word_that_is_struck_out(tmp_path):
    reading = read(tmp_path, CAPITALS, key=KEY, draw=lambda page: page.draw_line((97, 97), (123, 97), width=0.5))
    assert codes(reading) == [["formatting"], [], []]


def test_an_allele_is_raised(tmp_path):
    def draw(page):
        write(page, 71.4, 112, "A", size=7)
        write(page, 76.2, 116, "X")

    paper = make_pdf(tmp_path / "paper.pdf", [CAPITALS[0], "A) X", *CAPITALS[2:4]], draw=draw)
    assert options(read_paper(paper).reading()) == [["XᴬX", "Tallinn", "Narva"]]


def test_options_that_are_rows_under_two_headings(tmp_path):
    def table(page):
        for at, row in enumerate([("", "mass", "kaal"), ("A)", "väiksem", "sama"), ("B)", "sama", "väiksem")]):
            for x, text in zip((50, 70, 124), row, strict=True):
                write(page, x, 116 + 16 * at, text or " ")

    assert "table" in codes(read(tmp_path, ["1. Mis muutub Kuul?"], draw=table))[0]


def test_options_that_begin_a_line_and_run_on(tmp_path):
    paper = [
        "1. Eesti pealinn on:",
        "A) Tartu; B) Tallinn; C) Narva.",
        "2. Läti pealinn on: A) Riia;",
        "B) Valga; C) Cēsis.",
    ]
    assert options(read(tmp_path, paper)) == [["Tartu;", "Tallinn;", "Narva."], ["Riia;", "Valga;", "Cēsis."]]


def test_a_stem_that_begins_beside_the_top_of_a_large_number(tmp_path):
    def draw(page):
        write(page, 105, 330, "Film algab kell kaks.")
        write(page, 50, 349, "4.", size=26)
        for at, text in enumerate(("Millal see lõpeb?", "A) kell kolm", "B) kell neli", "C) kell viis")):
            write(page, 105, 349 + 19 * at, text)

    question = read(tmp_path, CAPITALS, draw=draw).candidates[3].content.question
    assert question.split() == ["Film", "algab", "kell", "kaks.", "Millal", "see", "lõpeb?"]


def test_points_in_a_rounded_badge_are_no_picture(tmp_path):
    def badge(page):
        write(page, 180, 100, "2 p.", size=9)
        page.draw_rect((176, 90, 200, 104), radius=0.2, width=0.75)

    assert codes(read(tmp_path, CAPITALS, key=KEY, draw=badge)) == [[], [], []]


def test_fractions_in_a_tight_list(tmp_path):
    def draw(page):
        for at, (above, below) in enumerate(("58", "18", "35")):
            y = 124 + 18.5 * at
            for x, drop, text in ((50, 0, f"{'ABC'[at]}."), (69, -3, above), (69, 10.6, below)):
                write(page, x, y + drop, text, size=10)
            page.draw_line((68.5, y + 0.8), (75, y + 0.8), width=0.4)

    assert options(read(tmp_path, ["1. Kui suur osa?"], draw=draw)) == [["5/8", "1/8", "3/5"]]


def test_each_pages_tick_boxes_are_in_the_same_places(tmp_path):
    path = make_pdf(
        tmp_path / "paper.pdf", *([f"{n}. Mis on linn {n}?", "", f"\tTartu {n}", f"\tRiia {n}"] for n in range(1, 7))
    )
    with pymupdf.open(path) as document:
        for page in document:
            for y in (123, 139):
                page.draw_rect((300, y, 311, y + 11))
        document.saveIncr()
    assert options(read_paper(path).reading()) == [[f"Tartu {n}", f"Riia {n}"] for n in range(1, 7)]


def test_a_type_in_square_brackets_after_every_stem(tmp_path):
    assert asked(read(tmp_path, six("{n}. {stem} [1 aus 2]"))) == SIX_ASKED


def test_the_room_between_two_brackets_parts_no_columns(tmp_path):
    def draw(page):
        for at in range(3):
            write(page, 50, 100 + 50 * at, f"({at + 1}) The doctor told Tom to get some more (")
            write(page, 290, 100 + 50 * at, "), so he now walks to the station every single day.")
            for place, text in enumerate(("traffic", "exercise", "damage", "furniture")):
                write(page, 70 + 112 * place, 120 + 50 * at, f"{'ABCD'[place]}) {text}")

    assert options(read(tmp_path, [], draw=draw)) == [["traffic", "exercise", "damage", "furniture"]] * 3


def test_long_options_that_fill_their_cells(tmp_path):
    paper = ["1. Mis on kõrgeim?", "A. Mabu\tB. Gorongosa C. Chiperone D. Namúli\t\tE. Binga"]
    assert options(read(tmp_path, paper)) == [["Mabu", "Gorongosa", "Chiperone", "Namúli", "Binga"]]


def test_a_figures_label_under_a_tasks_heading_numbers_no_question(tmp_path):
    paper = [
        "*Ülesanne 1",
        "Kui suur on nurk x?",
        "",
        "\t50°\t70°",
        "A) 60°",
        "B) 40°",
        "*Ülesanne 2",
        CAPITALS[0][3:],
        *CAPITALS[1:4],
    ]
    assert [c.origin.number for c in read(tmp_path, paper).candidates] == ["1", "2"]


def test_numbers_that_are_set_flush_right_count_on_past_nine(tmp_path):
    def draw(page):
        for n in range(1, 14):
            write(page, 69 - 7 * (n > 9), 60 + 45 * n, f"{n}.", font="hebo")
            write(page, 84, 60 + 45 * n, f"Mis on linn {n}? (4 p)")
            write(page, 84, 78 + 45 * n, "a) Tartu; b) Riia; c) Oulu.")
        write(page, 57, 70, "Matemaatika sisseastumiseksam")

    assert asked(read(tmp_path, [], draw=draw)) == [f"Mis on linn {n}?" for n in range(1, 14)]


def test_two_lists_of_options_before_a_count_that_begins_again(tmp_path):
    unnumbered = ["Mis on Leedu pealinn?", "A) Kaunas", "B) Vilnius"]
    second = ["1. Selgita, mis on pealinn.", *(f"{int(x[0]) + 1}{x[1:]}" if x[0].isdigit() else x for x in CAPITALS)]
    assert options(read(tmp_path, [*CAPITALS, *unnumbered, *second]))[3] == ["Kaunas", "Vilnius"]


def test_every_other_question_is_lettered_from_f_to_i(tmp_path):
    names = ["Tartu", "Riia", "Oulu", "Narva"]
    labels = ["ABCD", "FGHI"] * 2
    paper = [
        line
        for n, own in enumerate(labels, 1)
        for line in (f"{n}. Mis on linn {n}?", *(f"{x}. {name}" for x, name in zip(own, names, strict=True)))
    ]
    assert options(read(tmp_path, paper)) == [names] * 4


def test_a_roman_one_in_a_stem_between_the_two_alphabets(tmp_path):
    first, second = ([f"{x}. {n}" for n, x in enumerate(own, 11)] for own in ("ABCDE", "FGHJK"))
    paper = ["1. Mis on suurim?", *first, "2. Mis on tõsi?", "I. Kaks on paaris.", "II. Kolm on paaris.", *second]
    assert options(read(tmp_path, paper)) == [["11", "12", "13", "14", "15"]] * 2


def test_an_unknown_word_for_a_point_on_a_line_of_its_own(tmp_path):
    paper = [line for own in six() for line in ([own, "\t\t\t\t1 bodik"] if own[0].isdigit() else [own])]
    assert asked(read(tmp_path, paper)) == SIX_ASKED


def test_numbered_options_that_are_small_numbers(tmp_path):
    values = ["4", "3", "1", "2"]
    asking = ["4. Mis on jääk?", *(f"({n})\t{value}" for n, value in enumerate(values, 1))]
    assert options(read(tmp_path, [*part(3, ("(1)", "(2)", "(3)")), *asking]))[3:] == [values]
