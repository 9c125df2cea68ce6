"""Letters with no bracket or point: as labels, as an option's whole text, and in a key's row."""

import pytest

from tests.exams.test_lookalikes import MATCHED, RIGHT
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.exams.test_tasks_by_cells import CITIES, MATCH, options
from tests.support.pages import CAPITALS, answers, codes, read, write

SIX = [f"{int(line[0]) + 3 * lap}{line[1:]}" if line[0].isdigit() else line for lap in (0, 1) for line in CAPITALS]


def with_bare_labels(lines, case=str.lower):
    return [line if line[0].isdigit() else f"{case(line[0])} {line[3:]}" for line in lines]


def test_small_letters_before_a_plain_space_label_options(tmp_path):
    reading = read(tmp_path, with_bare_labels(CAPITALS), key=KEY)
    assert (asked(reading), chosen(reading)) == (STEMS, RIGHT)


def test_small_letters_before_a_plain_space_label_a_list_to_match(tmp_path):
    rows = [f"{a}\t\t{b} {c}" for a, b, c in zip([*MATCHED, ""], "abcd", CITIES, strict=True)]
    assert chosen(read(tmp_path, [MATCH, *rows], key=["Ülesanne 1: 1–c, 2–a, 3–b"])) == RIGHT


@pytest.mark.parametrize(("across", "down"), [(100, 0), (0, 16)])
def test_an_option_may_be_one_letter_after_a_bare_label(tmp_path, across, down):
    def draw(page):
        for at, (label, symbol) in enumerate(zip("ABC", "BCS", strict=True)):
            x, y = 50 + across * at, 308 + down * at
            write(page, x, y, label)
            write(page, x + 21, y, symbol)

    paper = [*with_bare_labels(CAPITALS, str.upper), "4. Mis on süsiniku sümbol?"]
    reading = read(tmp_path, paper, key=f"{KEY}4,B\n", draw=draw)
    assert (reading.candidates[3].content.options, chosen(reading)) == (["B", "C", "S"], [*RIGHT, "C"])


def test_numbers_in_a_stem_do_not_make_a_key_of_the_options_under_them(tmp_path):
    reading = read(tmp_path, ["1. Mis arv on puudu?", "3\t4\t5\t6", "A 2\tB 7", "C 8\tD 9"], key="1,B\n")
    assert (options(reading), answers(reading)) == (["2", "7", "8", "9"], [1])


def test_a_keys_row_of_letters_has_no_options(tmp_path):
    key = ["*Geograafia", "1\t2\t3", "A\tB\tA", "4\t5\t6", "A\tB\tB"]
    reading = read(tmp_path, with_bare_labels(SIX, str.upper), key)
    assert (answers(reading), codes(reading)) == ([0, 1, 0, 0, 1, 1], [[]] * 6)


def test_a_keys_row_of_numbers_may_skip_the_open_questions(tmp_path):
    paper = [*CAPITALS, "4. Selgita, mis on pealinn.", "_" * 40, "5. Mis on Leedu pealinn?", *CAPITALS[5:8]]
    assert chosen(read(tmp_path, paper, key=["1\t2\t3\t5", "B\tA\tC\tC"])) == [*RIGHT, "Vilnius"]


def test_a_heading_of_open_questions_is_no_part_of_the_key_after_it(tmp_path):
    paper = ["*I OSA", *SIX[:12], "", "*II OSA", *SIX[12:], "", "*III OSA", "7. Selgita, mis on pealinn.", "_" * 40]
    key = ["*Õiged vastused", "Nr\t1\t2\t3", "Vastus\tb\ta\tc", "Nr\t4\t5\t6", "Vastus\tb\ta\tc"]
    assert chosen(read(tmp_path, paper, key)) == RIGHT * 2


@pytest.mark.parametrize(("entry", "flags"), [("B (a)", []), ("B (the)", ["key-doubt"])])
def test_a_key_may_give_a_one_letter_option_in_brackets_after_its_label(tmp_path, entry, flags):
    paper = ["1. She has ____ cat.", "A) an", "B) a", "C) the"]
    reading = read(tmp_path, paper, key=f"1,{entry}\n")
    assert (answers(reading), codes(reading)) == ([1], [flags])
