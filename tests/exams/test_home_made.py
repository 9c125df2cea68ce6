"""Papers that teachers set for themselves, with TeX's exam classes or from Markdown."""

import pytest

from tests.exams.test_more_layouts import CITIES, is_clean
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.exams.test_tex_habits import width
from tests.support.pages import CAPITALS, answers, read, write

RIGHT_ROWS = (2, 5, 11)
UNLETTERED = [f"\t{line[3:]}" if line[0].isalpha() else line for line in CAPITALS]
OPTION_ROWS = [row for row, line in enumerate(UNLETTERED) if line[0] == "\t"]


def test_a_tick_emoji_after_the_right_option(tmp_path):
    paper = [f"{line} ✅" if row in RIGHT_ROWS else line for row, line in enumerate(CAPITALS)]
    assert chosen(read(tmp_path, paper)) == CITIES


def test_stroked_bubbles_of_which_one_is_filled(tmp_path):
    def bubbles(page):
        for row in OPTION_ROWS:
            page.draw_circle((162, 97 + 16 * row), 5, width=0.8, fill=(0, 0, 0) if row in RIGHT_ROWS else None)

    reading = read(tmp_path, UNLETTERED, draw=bubbles)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_drawn_bullets_with_a_bold_answer_in_numbered_parts(tmp_path):
    part = [f"*{line}" if row in RIGHT_ROWS else line for row, line in enumerate(UNLETTERED)]

    def bullets(page):
        for y in (94 + 16 * (row + start) for start in (1, 14) for row in OPTION_ROWS):
            page.draw_rect((160, y, 163.5, y + 3.5), color=None, fill=(0, 0, 0))

    again = [line.replace("Mis on", "Mis oli") for line in part]
    assert chosen(read(tmp_path, ["*1. Riigid", *part, "*2. Kordamine", *again], draw=bullets)) == CITIES * 2


def test_a_key_after_each_part(tmp_path):
    second = [f"{int(line[0]) + 3}{line[1:]}" if line[0].isdigit() else line for line in CAPITALS]
    paper = [*CAPITALS, "*Vastused:", "1) B,", "2) A,", "3) C", "", *second, "*Vastused:", "4) B,", "5) A,", "6) C"]
    assert chosen(read(tmp_path, paper)) == CITIES * 2


def test_a_note_that_a_question_continues(tmp_path):
    paper = [f"Question {line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper[:7], ["Question 2 (continued)", *paper[7:]], key=KEY)
    assert (chosen(reading), len(reading.candidates[1].content.options)) == (CITIES, 3)


def test_headings_that_stand_close_under_each_other_are_no_notes(tmp_path):
    rows = [
        (f"*Küsimus {at + 1}\t{stem}", "\t" + "\t".join(CAPITALS[4 * at + 1 : 4 * at + 4]))
        for at, stem in enumerate(STEMS)
    ]
    rows += [(f"*Küsimus {at}\tKas linn {at} on suur?", "\tA) jah\tB) ei\tC) vist") for at in (4, 5)]
    reading = read(tmp_path, [line for pair in rows for line in pair])
    assert [candidate.origin.number for candidate in reading.candidates] == list("12345")


@pytest.mark.parametrize(
    ("row", "wrapped", "options"),
    [
        (["A. Tartu", "B. Tal-"], ["linn", "C. Narva"], ["Tartu", "Tallinn", "Narva"]),
        (["A. Tartu"], ["B. Tallinn"], ["Tartu", "Tallinn"]),
    ],
)
def test_options_that_run_on_from_the_stem(tmp_path, row, wrapped, options):
    stem = "Mis on juba väga pikka aega olnud Eesti pealinn?"

    def run_on(page):
        for x, y, texts in ((50 + width(f"1. {stem}") + 9, 100, row), (62, 116, wrapped)):
            for text in texts:
                write(page, x, y, text)
                x += width(text) + 12 + y / 50 * (y > 100)

    first = read(tmp_path, [f"1. {stem}", "", *CAPITALS[4:]], draw=run_on).candidates[0].content
    assert (first.question, first.options) == (stem, options)


@pytest.mark.parametrize("points", ["[4 points]:", "(6 poeng)"])
def test_points_before_each_stem(tmp_path, points):
    paper = [line for at in range(1, 6) for line in (f"{at}. {points} {STEMS[0]}", *CAPITALS[1:4])]
    assert asked(read(tmp_path, paper)) == [STEMS[0]] * 5


def test_an_answer_sheet_whose_rows_are_named(tmp_path):
    sheet = [f"Question {at} : A B C" for at in range(1, 7)]
    reading = read(tmp_path, CAPITALS, sheet)
    assert (answers(reading), [notice.code for notice in reading.notices]) == ([None] * 3, ["no-key"])


def test_a_root_sign_on_a_baseline_of_its_own_ticks_an_option(tmp_path):
    def boxes(page):
        for row in OPTION_ROWS:
            write(page, 157, 100 + 16 * row - 8 * (row in RIGHT_ROWS), "√" if row in RIGHT_ROWS else "○")

    assert chosen(read(tmp_path, UNLETTERED, draw=boxes)) == CITIES


def test_a_coloured_solution_that_opens_with_its_letter(tmp_path):
    def solutions(page):
        for at, letter in enumerate("BAC"):
            write(page, 50, 164 + 80 * at, f"{letter}) Seal asub valitsus.", colour=(0, 0, 1))

    paper = [line for at in (0, 4, 8) for line in (*CAPITALS[at : at + 4], "")]
    reading = read(tmp_path, paper, draw=solutions)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_bullets_under_a_stem_that_wraps_to_the_margin_and_over_a_remark(tmp_path):
    paper = ["1. Mis on juba pikka aega olnud", "Eesti pealinn?", "\t• Tartu", "\t• Tallinn", "Vaata ka kaarti."]
    first = read(tmp_path, [*paper, *CAPITALS[4:]], key=KEY).candidates[0].content
    assert (first.question.endswith("Eesti pealinn?"), first.options, first.answer) == (True, ["Tartu", "Tallinn"], 1)


def test_a_key_at_the_end_is_known_by_its_columns_headings(tmp_path):
    paper = [f"{at}. Kas linn {at} on suur?\n\tA) jah\tB) ei" for at in range(1, 7)]
    key = ["*Kontrolliks", "Küsimus\tVastus\tTeema", *(f"{at}\t{x}\tLinnad" for at, x in enumerate("ABBAAB", 1))]
    lines = ["*Osa 1", *"\n".join(paper).split("\n")]
    assert answers(read(tmp_path, lines, [*key, "*Edasi", "□ Kontrolli töö", "□ Anna töö ära", "□ Lahku"])) == [
        0,
        1,
        1,
        0,
        0,
        1,
    ]


def test_the_word_for_a_question_over_its_number_in_the_same_type(tmp_path):
    text = ["Loe teksti ja vasta küsimustele 1–2.", "Eesti pealinn asub mere ääres ja on riigi kõige suurem linn.", ""]
    paper = [line for at in range(1, 9) for line in ("*KÜSIMUS", f"*{at}", STEMS[0], "A) Tartu\tB) Tallinn")]
    items = [candidate.content for candidate in read(tmp_path, [*text, *paper]).candidates]
    assert [(item.question, bool(item.context)) for item in items] == [(STEMS[0], at < 2) for at in range(8)]


def test_a_pointer_that_touches_the_right_options_letter(tmp_path):
    assert (
        chosen(read(tmp_path, [f"►{line}" if row in RIGHT_ROWS else line for row, line in enumerate(CAPITALS)]))
        == CITIES
    )


def test_numbers_after_a_subjects_code(tmp_path):
    paper = [f"GEO-{line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper, key=["GEO-1. B", "GEO-2. A", "GEO-3. C"])
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


def test_a_sentence_to_complete_gets_no_instruction(tmp_path):
    stem = "Eesti kõige suurem linn on praegu"
    paper = [
        "*Ülesanne 1. Märgi vastuste lehele parim lõpp.",
        f"1. {stem}",
        *CAPITALS[1:],
        "*Ülesanne 2. Kirjuta kiri.",
    ]
    assert read(tmp_path, paper).candidates[0].content.question == stem
