"""Questions whose sense is in how they are printed."""

import pytest

from tests.exams.test_task_forms import KEY
from tests.support.pages import CAPITALS, codes, read, write

PROGRAM = ["s = 0", "for i in range(3):", "    s = s + i", "print(s)"]


def underline(*places):
    return lambda page: [page.draw_line((x0, y + 1.5), (x1, y + 1.5), width=0.5) for x0, x1, y in places]


def test_a_program_keeps_its_lines_and_their_indents(tmp_path):
    def listing(page):
        for at, line in enumerate(PROGRAM):
            write(page, 70, 116 + 16 * at, line, font="cour")

    paper = ["1. Mida see programm kirjutab?", *[""] * 4, *CAPITALS[1:]]
    question = read(tmp_path, paper, draw=listing).candidates[0].content.question
    assert question.split("\n") == ["Mida see programm kirjutab?", *PROGRAM]


@pytest.mark.parametrize(
    ("stem", "flags"), [("Tilluke paat sõitis järvel.", ["formatting"]), ("Milline paat on väike?", [])]
)
def test_a_sentence_that_asks_only_through_its_underline(tmp_path, stem, flags):
    reading = read(tmp_path, [f"1. {stem}", *CAPITALS[1:]], key=KEY, draw=underline((62, 95, 100)))
    assert codes(reading) == [flags, [], []]


def test_a_part_of_each_option_is_underlined(tmp_path):
    reading = read(tmp_path, CAPITALS, key=KEY, draw=underline(*((70, 78, y) for y in (116, 132, 148))))
    assert codes(reading) == [["formatting"], [], []]


def test_a_reactions_conditions_over_its_arrow(tmp_path):
    paper = [*CAPITALS[:4], "", "2. Mis on X, kui metaan + kloor ———> X?", *CAPITALS[5:]]
    reading = read(tmp_path, paper, key=KEY, draw=lambda page: write(page, 205, 172, "valgus", size=7))
    assert codes(reading) == [[], ["formula"], []]
