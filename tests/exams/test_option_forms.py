"""Options that run on, cite statements, serve several questions or have signs drawn in them."""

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


def test_points_between_slashes(tmp_path):
    assert asked(read(tmp_path, six("{n}. {stem} /1 onoo/"))) == SIX_ASKED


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
