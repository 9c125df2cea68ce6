"""Habits of language exams: notices beside their questions, tables of speakers, and gaps on underlines."""

from itertools import product

import pytest

from estdata.exams.read import read_paper
from tests.exams.test_booklets import TEXT, contexts
from tests.exams.test_more_layouts import CITIES, is_clean
from tests.exams.test_task_forms import KEY, STATEMENTS, STEMS, asked, chosen, grid
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write

NOTICES = ["Lift on remondis maini.", "Pood on täna suletud.", "Buss väljub kell viis."]
GAPPED = ["Mari sõitis suvel ühte", "Jaan käis talvel ühes", "Kati kolis sügisel ühte"]


def test_a_notice_beside_each_question(tmp_path):
    rows = [
        line
        for at, notice in enumerate(NOTICES)
        for line in (f"{at + 1}. {notice}\t\t{STEMS[at]}", *(f"\t\t{o}" for o in CAPITALS[4 * at + 1 : 4 * at + 4]), "")
    ]
    reading = read(tmp_path, rows, key=KEY)
    questions = [" ".join(candidate.content.question.split()) for candidate in reading.candidates]
    assert (questions, chosen(reading)) == ([f"{a} {b}" for a, b in zip(NOTICES, STEMS, strict=True)], CITIES)


@pytest.mark.parametrize("texts_first", [False, True])
def test_a_table_with_a_column_for_each_speaker(tmp_path, texts_first):
    names = ["Mari", "Jaan", "Kati"]
    texts = [
        line for letter, name, text in zip("ABC", names, TEXT, strict=True) for line in (f"*{letter}. {name}", text)
    ]
    stems = ["Kes käis Riias?", "Kes käis Tallinnas?", "Kes sõitis laevaga?"]
    table = ["*\tA. Mari\tB. Jaan\tC. Kati", *(f"{at}. {stem}" for at, stem in enumerate(stems, 1))]
    body = [*texts, "", *table] if texts_first else [*table, "", *texts]
    reading = read(tmp_path, ["*Ülesanne 1. Loe tekste ja märgi, kes seda ütleb.", "", *body], key=KEY)
    assert (asked(reading), chosen(reading), is_clean(reading)) == (stems, ["Jaan", "Mari", "Kati"], True)
    assert all(text in context for text in TEXT for context in contexts(reading))


def test_a_long_heading_widens_a_column_to_tick(tmp_path):
    def table(page):
        for x in (46, 286, 326, 366, 446):
            page.draw_line((x, 104), (x, 168))
        for y in range(104, 169, 16):
            page.draw_line((46, y), (446, y))
        for x, heading in ((292, "Õige"), (332, "Vale"), (370, "Oleneb ajast")):
            write(page, x, 116, heading)

    paper = ["*Ülesanne 1. Märgi sobiv lahter.", "", *(f"{at}. {text}" for at, text in enumerate(STATEMENTS, 1))]
    assert read(tmp_path, paper, draw=table).candidates[0].content.options == ["Õige", "Vale", "Oleneb ajast"]


def test_an_example_with_its_verdict_marked(tmp_path):
    rows = [f"{at}. {text}\t\t\tÕige / Vale" for at, text in enumerate(STATEMENTS, 1)]
    paper = ["*Ülesanne 1. Loe ja otsusta.", "0. Lumi on must.\t\t\tÕige / Vale X", *rows]
    assert asked(read(tmp_path, paper)) == STATEMENTS


def test_an_instruction_inside_the_frame_of_its_table(tmp_path):
    rows = [f"{at}. {text}\t\t☐\t☐" for at, text in enumerate(STATEMENTS, 1)]

    def frame(page):
        page.draw_rect((40, 104, 500, 200))
        for y in (136, 152, 168):
            page.draw_line((46, y), (480, y))

    paper = ["*Ülesanne 1", "Kas väide on loodusõpiku järgi õige või vale?", "*\t\tõige\tvale", *rows]
    assert read(tmp_path, paper, draw=frame).candidates[0].content.question == f"{paper[1]}\n{STATEMENTS[0]}"


def test_gaps_on_an_underline_that_is_drawn_in_pieces(tmp_path):
    def gaps(page):
        for at in range(3):
            y = 116 + 16 * at
            write(page, 182, y, str(at + 1), font="hebo")
            write(page, 204, y, "väga ilusasse pealinna.")
            for left, right in ((170, 182), (182, 188), (188, 200)):
                page.draw_line((left, y + 1), (right, y + 1), width=0.5)

    options = [f"{at + 1}.\t" + "\t".join(CAPITALS[4 * at + 1 : 4 * at + 4]) for at in range(3)]
    reading = read(tmp_path, ["*Ülesanne 1. Vali sobiv sõna.", *GAPPED, "", *options], key=KEY, draw=gaps)
    assert asked(reading) == [f"{start} [BLANK] väga ilusasse pealinna." for start in GAPPED]


def test_a_row_of_long_words_with_bare_letters(tmp_path):
    text = [f"{start} ({at}) ______ ja oli rõõmus." for at, start in enumerate(GAPPED, 1)]
    rows = [
        "1. A linna\tB linnas\tC linn",
        "2. A raudteejaam B raudteejaamas C raudteejaama",
        "3. A maja\tB majas\tC majja",
    ]
    reading = read(tmp_path, ["*Ülesanne 1. Vali sobiv sõna.", *text, "", *rows], key="number,answer\n1,A\n2,B\n3,C\n")
    assert chosen(reading) == ["linna", "raudteejaamas", "majja"]


def test_a_page_wide_grid_of_options_above_two_columns(tmp_path):
    text = [
        f"{start} ({at}) ______ linna ning jäi sinna lõpuks päris kauaks ajaks elama."
        for at, start in enumerate(GAPPED, 1)
    ]
    rows = [f"{at}. A. suur{at}\tB. väike{at}\tC. uus{at}\tD. vana{at}" for at in (1, 2, 3)]
    left, right = (
        [f"{n}. Mis on selle riigi pealinn {n}?", "A. Tartu", "B. Riia", "C. Turu", "D. Oslo"] for n in (4, 5)
    )
    columns = [f"{a}\t\t{b}" for a, b in zip(left, right, strict=True)]
    reading = read(tmp_path, ["Vali igasse lünka sobiv sõna.", "", *text, "", *rows, "", *columns])
    assert [len(candidate.content.options) for candidate in reading.candidates] == [4] * 5
    assert reading.candidates[1].content.options == ["suur2", "väike2", "uus2", "vana2"]


def test_a_key_with_the_crossed_box_before_each_verdict(tmp_path):
    rows = [f"{at}. {text}\t\t☐ Õige\t☐ Vale" for at, text in enumerate(STATEMENTS, 1)]
    key = "number,answer\n1,☒ Õige\n2,☒ Vale\n3,☒ Õige\n"
    reading = read(tmp_path, ["*Ülesanne 1. Märgi õige vastus.", *rows], key=key)
    assert (answers(reading), codes(reading)) == ([0, 1, 0], [[]] * 3)


def test_a_key_that_lists_each_classs_statements(tmp_path):
    animals = ["Vaal", "Kajakas", "Nahkhiir", "Pingviin", "Saarmas"]
    table = ["Loom\t\tImetaja\tLind", *(f"{at}. {name}" for at, name in enumerate(animals, 1))]
    paper = [*CAPITALS, "*4. Märgi tabelisse, kuhu loom kuulub.", *table]
    key = ["1. B", "2. A", "3. C", "4. Imetaja: 1, 3, 5; Lind: 2, 4"]
    assert answers(read(tmp_path, paper, key=key, draw=grid(4, range(13, 20))))[3:] == [0, 1, 0, 1, 0]


def test_notices_in_ruled_rows_with_centred_numbers(tmp_path):
    def table(page):
        for x in (46, 66, 280, 540):
            page.draw_line((x, 110), (x, 290))
        for at in range(4):
            page.draw_line((46, 110 + 60 * at), (540, 110 + 60 * at))
        for at, notice in enumerate(NOTICES):
            y = 128 + 60 * at
            page.draw_rect((72, y - 14, 272, y + 38), radius=0.1)
            write(page, 52, y + 16, str(at + 1), font="hebo")
            write(page, 90, y + 8, "Lugupeetud külalised ja töötajad!")
            write(page, 115, y + 24, notice)
            for row, option in enumerate(CAPITALS[4 * at + 1 : 4 * at + 4]):
                write(page, 286, y + 16 * row, option)

    reading = read(tmp_path, ["*Ülesanne 1. Vali õige vastus."], key=KEY, draw=table)
    questions = [" ".join(candidate.content.question.split()) for candidate in reading.candidates]
    assert questions == [f"Lugupeetud külalised ja töötajad! {notice}" for notice in NOTICES]
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_small_letters_stay_with_their_options_beside_the_stems(tmp_path):
    def options(page):
        for at, row in product(range(3), range(3)):
            y = 100 + 64 * at + 16 * row
            write(page, 286, y + 2 * bool(row), "abc"[row], size=9)
            write(page, 300, y, f"{CAPITALS[4 * at + row + 1][3:]} on selle riigi pealinn juba ammu.")

    stems = [line for at, stem in enumerate(STEMS, 1) for line in (f"{at}. {stem}", "", "", "")]
    assert [text.split()[0] for text in chosen(read(tmp_path, stems, key=KEY, draw=options))] == CITIES


def test_parts_that_are_numbered_like_their_pages(tmp_path):
    pages = [[f"*Osa {at + 1}", "", *CAPITALS] for at in range(3)]
    key = [
        line
        for at, letters in ((3, "AAB"), (1, "BAC"), (2, "CBA"))
        for line in (f"Osa {at}", *map("{}. {}".format, "123", letters))
    ]
    paper = read_paper(make_pdf(tmp_path / "paper.pdf", *pages), make_pdf(tmp_path / "key.pdf", key))
    assert [draft.task for draft in paper.closed] == list("111222333")
    assert answers(paper.reading()) == [1, 0, 2, 2, 1, 0, 0, 0, 1]


def test_bare_small_letters_beside_bare_numbered_stems(tmp_path):
    def rows(page):
        for at, row in product(range(3), range(3)):
            y = 100 + 64 * at + 16 * row
            write(page, 286, y, f"{'abc'[row]} {CAPITALS[4 * at + row + 1][3:]} on selle riigi pealinn juba ammu.")
            if not row:
                write(page, 50, y, str(at + 1))
                write(page, 80, y, STEMS[at])

    reading = read(tmp_path, [], key=KEY, draw=rows)
    assert (asked(reading), [text.split()[0] for text in chosen(reading)]) == (STEMS, CITIES)


def test_a_gaps_number_in_brackets_between_two_lines(tmp_path):
    text = [f"{start} __({at})__ ilusasse pealinna." for at, start in enumerate(GAPPED, 1)]
    options = [f"{at + 1}.\t" + "\t".join(CAPITALS[4 * at + 1 : 4 * at + 4]) for at in range(3)]
    reading = read(tmp_path, ["*Ülesanne 1. Vali sobiv sõna.", *text, "", *options], key=KEY)
    assert asked(reading) == [f"{start} [BLANK] ilusasse pealinna." for start in GAPPED]
