"""Things that look like options, numbers, marks or answers, and are something else."""

import pytest

from tests.exams.test_task_forms import KEY, STATEMENTS, STEMS, asked, chosen, contexts, grid
from tests.exams.test_tasks_by_cells import CITIES, LANDS, MATCH, options
from tests.support.pages import CAPITALS, answers, codes, read, write

RIGHT = ["Tallinn", "Riia", "Helsingi"]
MATCHED = [f"{number}. {land}" for number, land in enumerate(LANDS, 1)]
OFFERED = [f"{letter}) {city}" for letter, city in zip("ABCD", CITIES, strict=True)]


def test_a_drawn_blank_stays_in_its_sentence(tmp_path):
    def draw(page):
        page.draw_line((140, 101), (200, 101), width=0.5)
        write(page, 200.5, 100, ", mis asub mere ääres.")

    reading = read(tmp_path, ["1. Eesti pealinn on", *CAPITALS[1:]], key=KEY, draw=draw)
    assert asked(reading)[0] == "Eesti pealinn on ____, mis asub mere ääres."


@pytest.mark.parametrize("sign", ["►", "√"])
def test_a_pointer_before_a_letter_marks_the_answer(tmp_path, sign):
    paper = [f"{sign} {line}" if line[3:] in RIGHT else line for line in CAPITALS]
    assert chosen(read(tmp_path, paper)) == RIGHT


def test_points_on_a_line_of_their_own_are_no_question_number(tmp_path):
    paper = [part for line in CAPITALS for part in ([line, f"({line[0]} p)"] if line[0].isdigit() else [line])]
    reading = read(tmp_path, paper, key=KEY)
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)


@pytest.mark.parametrize(
    "key",
    [
        ["\t1\t2\t3", "1–3\tB\tA\tC"],
        ["1–3: b a c"],
        ["Küsimus\t1\t2\t3", "1\t\tX", "2\tX", "3\t\t\tX"],
    ],
)
def test_a_row_of_numbers_may_head_a_keys_columns(tmp_path, key):
    paper = [line.replace("A)", "1)").replace("B)", "2)").replace("C)", "3)") for line in CAPITALS]
    assert chosen(read(tmp_path, paper if "X" in key[-1] else CAPITALS, key=key)) == RIGHT


def test_a_key_may_give_a_tasks_number_and_then_the_first_nested_one(tmp_path):
    nested = [f"1.{line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, ["*Ülesanne 1", *nested], key=["1.\t1.1. B", "\t1.2. A", "\t1.3. C"])
    assert chosen(reading) == RIGHT


def test_a_nested_task_does_not_take_the_answers_of_plain_numbers(tmp_path):
    nested = [f"4.{line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, ["*Ülesanne 4", *nested], key=["Ülesanne 2", "1. C", "2. C", "3. A"])
    assert not any(answer is not None and not own for answer, own in zip(answers(reading), codes(reading), strict=True))


def test_an_answer_grid_under_lists_to_match_is_no_question(tmp_path):
    rows = [f"{left}\t\t{right}" for left, right in zip([*MATCHED, ""], OFFERED, strict=True)]
    reading = read(tmp_path, [MATCH, *rows, "1\t2\t3"], key=["Ülesanne 1: 1-C, 2-A, 3-B"])
    assert (asked(reading), options(reading), chosen(reading)) == (LANDS, CITIES, RIGHT)


def test_of_two_lettered_lists_the_longer_has_the_spare_answers(tmp_path):
    lands = [f"{letter}) {land}" for letter, land in zip("abc", LANDS, strict=True)]
    reading = read(tmp_path, [MATCH, *OFFERED, "", *lands], key=["Ülesanne 1", "a) C", "b) A", "c) B"])
    assert (asked(reading), chosen(reading)) == (LANDS, RIGHT)


def test_gaps_whose_numbers_are_out_of_order_keep_them_and_are_flagged(tmp_path):
    text = ["*Ülesanne 1. Vali lünka sobiv sõna.", "Suvel käisime (2) ____ ujumas. Vesi oli (1) ____ ja selge."]
    reading = read(tmp_path, [*text, "soe, meres, kivi"], key=["Ülesanne 1", "1. soe", "2. meres"])
    assert (chosen(reading), codes(reading)) == (["meres", "soe"], [["layout"]] * 2)


def test_a_task_whose_answers_mostly_fit_nothing_is_flagged_whole(tmp_path):
    paper = ["*Ülesanne 1", *CAPITALS, "*Ülesanne 2", *CAPITALS]
    key = "task,number,answer\n1,1,B\n1,2,A\n1,3,C\n2,1,G\n2,2,F\n2,3,A\n"
    assert [own[:1] for own in codes(read(tmp_path, paper, key=key))] == [[]] * 3 + [["key-mismatch"]] * 3


def test_a_short_question_under_two_columns_comes_after_both(tmp_path):
    rows = [f"{left}\t\t{right}" for left, right in zip(CAPITALS[:4], CAPITALS[4:8], strict=True)]
    reading = read(tmp_path, [*rows, "", *CAPITALS[8:]], key=KEY)
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)


def test_open_gaps_do_not_take_the_next_questions_options_for_their_bank(tmp_path):
    gaps = ["*Part 1. Fill in the blanks.", "1. Eesti pealinn on ________.", "2. Läti pealinn on ________."]
    reading = read(tmp_path, [*gaps, "3. Mis on Soome pealinn?", *CAPITALS[9:]], key="3,C\n")
    assert (asked(reading), chosen(reading)) == (STEMS[2:], RIGHT[2:])


def test_lettered_lines_to_write_on_are_no_options(tmp_path):
    paper = [*CAPITALS, "4. Nimeta kolm Eesti saart.", "A)", "", "B)", "", "C)"]
    assert asked(read(tmp_path, paper, key=KEY)) == STEMS


def test_advice_on_how_to_answer_is_no_passage(tmp_path):
    advice = ["Each question has one right answer. Please mark the answer to each question", "on the answer sheet."]
    paper = [*advice, "", "1. Which question has the answer on the sheet?", *CAPITALS[1:]]
    assert contexts(read(tmp_path, paper, key=KEY)) == [None] * 3


def test_one_coloured_entry_does_not_make_a_list_a_question(tmp_path):
    def draw(page):
        write(page, 50, 132, "• pliiats", colour=(1, 0, 0))

    assert not read(tmp_path, ["1. Võta kaasa", "• pass", "", "• vesi"], draw=draw).candidates


def test_statements_may_have_their_blank_first_and_no_numbers(tmp_path):
    paper = ["*Ülesanne 1. Kas väide on õige või vale?", *(f"______ {text}" for text in STATEMENTS)]
    reading = read(tmp_path, paper, key=["Ülesanne 1", "õige, vale, õige"])
    assert (asked(reading), answers(reading)) == (STATEMENTS, [0, 1, 0])


def test_a_ruled_list_with_empty_cells_is_the_one_that_asks(tmp_path):
    paper = [MATCH, *(f"{number}. {city}" for number, city in enumerate(CITIES, 1)), ""]
    paper += [f"{letter}) {land}" for letter, land in zip("ABC", LANDS, strict=True)]
    reading = read(tmp_path, paper, key=["Ülesanne 1: A-3, B-1, C-2"], draw=grid(2, range(6, 10)))
    assert (asked(reading), chosen(reading)) == (LANDS, RIGHT)
