"""The order in which a file draws its text is a second opinion on what belongs together."""

import random

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_task_forms import KEY, STEMS, asked
from tests.support.pages import CAPITALS, codes, read, write

UNFINISHED = ["1. Eesti pealinn on", *CAPITALS[1:]]


@pytest.mark.parametrize(("x", "y"), [(250, 100), (200, 116)])
def test_a_note_that_was_drawn_later_beside_a_stem_or_option(tmp_path, x, y):
    reading = read(tmp_path, UNFINISHED, key=KEY, draw=lambda page: write(page, x, y, "hindaja märge"))
    assert codes(reading) == [["layout"], [], []]
    assert "hindaja märge" in reading.candidates[0].flags[0].reason


def test_a_word_that_was_drawn_later_in_its_place_is_no_note(tmp_path):
    def draw(page):
        write(page, 53 + pymupdf.get_text_length(UNFINISHED[0], fontsize=11), 100, "praegu", font="hebo")

    reading = read(tmp_path, UNFINISHED, key=KEY, draw=draw)
    assert (asked(reading)[0], codes(reading)) == ("Eesti pealinn on praegu", [[], [], []])


@pytest.mark.parametrize("seed", range(3))
def test_a_file_may_draw_its_lines_in_any_order(tmp_path, seed):
    wrapped = [part for line in CAPITALS for part in line.replace(" pealinn", "|pealinn").split("|")]
    lines = list(enumerate(wrapped))
    random.Random(seed).shuffle(lines)
    with pymupdf.open() as document:
        page = document.new_page()
        for row, text in lines:
            write(page, 50, 100 + 14 * row, text)
        document.save(tmp_path / "paper.pdf")
    (tmp_path / "key.csv").write_text(KEY)
    reading = read_paper(tmp_path / "paper.pdf", tmp_path / "key.csv").reading()
    assert (asked(reading), codes(reading)) == (STEMS, [[], [], []])


def test_a_credit_line_under_one_of_the_last_options(tmp_path):
    paper = [*CAPITALS[:9], "A)\tB)\tC)"]

    def draw(page):
        for x, y, text in ((72, 244, "Turu"), (192, 244, "Oulu"), (312, 244, "Helsingi"), (192, 260, "Teaduskool")):
            write(page, x, y, text)

    assert codes(read(tmp_path, paper, key=KEY, draw=draw))[2] == ["layout"]
