"""Where a question, a task or the paper itself begins and ends."""

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_key_notes import ANSWERS, LIST, TWELVE
from tests.exams.test_more_layouts import is_clean
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write


def test_a_last_question_about_a_key_heads_no_key(tmp_path):
    paper = [*CAPITALS[:8], "*3. Milleks on andmebaasi tabelis võti vajalik:", *CAPITALS[9:12]]
    assert answers(read(tmp_path, paper, key=["1. B", "2. A", "3. C"])) == [1, 0, 2]


def test_questions_under_a_heading_that_names_a_key_are_reported(tmp_path):
    paper = [*CAPITALS[:8], "", "*Võti ja lukk", *CAPITALS[8:12]]
    assert "unread-ending" in [notice.code for notice in read(tmp_path, paper, key=["1. B", "2. A"]).notices]


def test_a_star_before_a_number_and_a_letter_that_closes_a_bracket(tmp_path):
    options = ["A) üks\tB) kaks\tC) kolm", "D) neli\tE) viis"]
    paper = ["1. Mitu on jõgesid?", *options, "★ 2. Kas väited kehtivad (T või F) igal ajal?", *options]
    reading = read(tmp_path, paper, key=["1. B", "2. E"])
    assert (answers(reading), is_clean(reading)) == ([1, 4], True)
    assert reading.candidates[1].content.question == "Kas väited kehtivad (T või F) igal ajal?"


def test_a_tally_of_marks_after_the_last_option(tmp_path):
    paper = [*CAPITALS[:11], f"{CAPITALS[11]}\t\t\t\t(3 x 2) (6)"]
    assert "(" not in read(tmp_path, paper).candidates[2].content.options[2]


def test_a_text_with_lettered_brackets_after_a_question(tmp_path):
    text = [
        "",
        "*TEKST II",
        "Vali igasse lünka sobiv sõna.",
        "Eile käis Mari koos …4… [A. ema B. emaga C. emale] turul. Nad ostsid kaks kilo",
        "…5… [A. õunu B. õunad C. õuntel] ja natuke mett. Õhtul …6… [A. keeta B. keeda",
        "C. keetis] pere moosi.",
    ]
    reading = read(tmp_path, [*CAPITALS, *text], key=["1. B", "2. A", "3. C", "4. B", "5. A", "6. C"])
    items = [candidate.content for candidate in reading.candidates]
    assert [item.options[item.answer] for item in items[2:]] == ["Helsingi", "emaga", "õunu", "keetis"]
    assert items[3].question.endswith("Eile käis Mari koos [BLANK] turul.")
    assert "Helsingi" not in items[3].context


def test_a_ruled_grid_whose_numbers_run_down(tmp_path):
    def draw(page):
        for at in range(6):
            x, y = 45 + 260 * (at // 3), 90 + 200 * (at % 3)
            page.draw_rect((x - 8, y - 25, x + 252, y + 175))
            write(page, x, y, str(at + 1), 18, "hebo")
            write(page, x, y + 20, f"Milline on selle maa linn number {at + 1}?")
            for place, text in enumerate(("A) suur", "B) väike", "C) vana")):
                write(page, x, y + 40 + 18 * place, text)

    reading = read(tmp_path, [], key=LIST[:6], draw=draw)
    assert [candidate.origin.number for candidate in reading.candidates] == list("123456")
    assert answers(reading) == ANSWERS[:6]


def test_a_picture_of_nothing_but_lines(tmp_path):
    def draw(page):
        for start, end in [((150, 125), (186, 125)), ((186, 112), (186, 138)), ((192, 112), (192, 138))]:
            page.draw_line(start, end)

    paper = ["1. Mis osa see on?", "", "", "", *CAPITALS[1:]]
    assert codes(read(tmp_path, paper, key=LIST[:3], draw=draw)) == [["picture"], [], []]


def test_a_frames_foot_under_the_last_option_is_no_underline(tmp_path):
    paper, feet = [], []
    for at in range(6):
        paper += [TWELVE[2 * at], *["A) suur", "B) väike", "C) vana", "D) uus"][: 3 + at % 2]]
        feet.append(100 + 16 * (len(paper) - 1) + 1.5)
    reading = read(tmp_path, paper, key=LIST[:6], draw=lambda page: [page.draw_line((45, y), (500, y)) for y in feet])
    assert (answers(reading), is_clean(reading)) == (ANSWERS[:6], True)


@pytest.mark.parametrize("rest", ["", " Teised vastused on valed."])
def test_a_catalogue_whose_answer_is_always_the_first(tmp_path, rest):
    assert answers(read(tmp_path, [f"Selles kogus on õige vastus alati A.{rest}", "", *CAPITALS])) == [0, 0, 0]


def test_an_instruction_for_a_range_goes_with_the_stems_that_ask_nothing(tmp_path):
    order, options = (
        "In each of questions 4 to 6, choose the word that is opposite in meaning.",
        "A) mean\tB) kind\tC) old",
    )
    paper = [
        *CAPITALS,
        "",
        order,
        "",
        "4. generous",
        options,
        "5. The cruel king fled.",
        options,
        "6. Which is old?",
        options,
    ]
    assert [c.content.context for c in read(tmp_path, paper, key=LIST[:6]).candidates[3:]] == [order, order, None]


def test_lettered_questions_with_bulleted_options(tmp_path):
    paper = ["*1. Tõmba õigele vastusele joon alla."]
    for at, letter in enumerate("ABC"):
        paper += [letter + CAPITALS[4 * at][1:], *(f"\t• {line[3:]}" for line in CAPITALS[4 * at + 1 : 4 * at + 4])]
    key = ["1. ülesanne", "A. Tallinn", "B. Riia", "C. Helsingi"]
    assert answers(read(tmp_path, paper, key=key)) == [1, 0, 2]


def test_an_underlined_option_over_one_as_long_is_no_fraction(tmp_path):
    def draw(page):
        write(page, 50, 100, "1. Mitu liiget on Riigikogus?")
        for at, (label, text) in enumerate((("a)", "101"), ("b)", "121"), ("c)", "81"))):
            write(page, 60, 116 + 14 * at, label)
            write(page, 85, 116 + 14 * at, text)
        page.draw_line((85, 117.5), (103.4, 117.5), width=0.6)

    item = read(tmp_path, [], draw=draw).candidates[0].content
    assert (item.options, item.answer) == (["101", "121", "81"], 0)


def test_points_after_a_tab_at_the_end_of_an_unfinished_stem(tmp_path):
    item = read(tmp_path, ["1. Pealinn on\t1p", *CAPITALS[1:]]).candidates[0].content
    assert item.question == "Pealinn on"


def test_the_tasks_count_goes_on_after_lettered_questions(tmp_path):
    paper = ["*1. Tõmba õigele vastusele joon alla."]
    for at, letter in enumerate("ABC"):
        paper += [letter + CAPITALS[4 * at][1:], *(f"\t• {line[3:]}" for line in CAPITALS[4 * at + 1 : 4 * at + 4])]
    paper += ["*2. Miks on pealinn tähtis?", "." * 90]
    reading = read(tmp_path, paper, key=["1. ülesanne", "A. Tallinn", "B. Riia", "C. Helsingi"])
    assert answers(reading) == [1, 0, 2]
    assert [notice.origin.number for notice in reading.notices] == ["2"]


def test_points_before_a_number_that_has_a_line_to_itself(tmp_path):
    paper = [part for line in CAPITALS for part in ((f"(1) {line[:2]}", line[3:]) if line[0].isdigit() else (line,))]
    reading = read(tmp_path, paper, key=LIST[:3])
    assert [(c.origin.number, c.content.question[:3]) for c in reading.candidates] == [(n, "Mis") for n in "123"]


@pytest.mark.parametrize(("mark", "flags"), [("{} ☐", []), ("0/2", ["layout"])])
def test_what_stands_in_the_margin_beside_a_stem(tmp_path, mark, flags):
    paper = [f"{line}\t\t\t{mark.format(line[0])}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper, key=LIST[:3])
    assert codes(reading) == [flags] * 3
    assert all(c.content.question.endswith("?") != bool(flags) for c in reading.candidates)


@pytest.mark.parametrize(
    ("size", "first", "flags"), [(15, "„Tuul sosistas.“", []), (11, "Mis võte see on?", ["layout"])]
)
def test_a_line_right_above_a_number(tmp_path, size, first, flags):
    def draw(page):
        write(page, 80, 320, "„Tuul sosistas.“")
        write(page, 50, 334, "4.", size)
        for at, text in enumerate(("Mis võte see on?", "A) riim", "B) võrdlus", "C) isikustamine")):
            write(page, 80, 334 + 14 * at, text)

    path = make_pdf(tmp_path / "paper.pdf", ["Eesti keel"], CAPITALS)
    with pymupdf.open(path) as document:
        draw(document[1])
        document.saveIncr()
    reading = read_paper(path).reading()
    assert (reading.candidates[3].content.question[:16], codes(reading)[3]) == (first, flags)


@pytest.mark.parametrize(("y", "left", "right"), [(40, "Võistlus", "J {}"), (815, "9. mai 2023 eksam", "S. {}/3")])
def test_a_page_number_after_a_letter_is_no_option(tmp_path, y, left, right):
    path = make_pdf(tmp_path / "paper.pdf", TWELVE[:8], TWELVE[8:16], TWELVE[16:])
    with pymupdf.open(path) as document:
        for page in document:
            write(page, 50, y, left)
            write(page, 305, y, right.format(page.number + 1))
        document.saveIncr()
    reading = read_paper(path).reading()
    assert [c.content.options for c in reading.candidates] == [["suur", "väike", "vana"]] * 12
    assert (is_clean(reading), reading.notices[0].code) == (True, "no-key")


def test_room_for_a_score_in_brackets(tmp_path):
    paper = [f"{line}\t\t\t\t( ... / 1 x.)" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper, key=LIST[:3])
    assert is_clean(reading) and all(c.content.question.endswith("?") for c in reading.candidates)


def test_lone_small_letters_are_not_parted_from_their_texts(tmp_path):
    def draw(page):
        for at in range(4):
            write(page, 50, 100 + 70 * at, f"{at + 1}.  Selles tekstis räägitakse linnast {at + 1} …")
            for place, text in enumerate(("Kas see on suur linn?", "Kas see on väike linn?", "Kas see on vana linn?")):
                write(page, 280, 102 + 70 * at + 20 * place, "abc"[place])
                write(page, 296, 102 + 70 * at + 20 * place, text)

    assert answers(read(tmp_path, [], key=LIST[:4], draw=draw)) == ANSWERS[:4]


def test_a_note_in_one_place_beside_the_text_of_every_page(tmp_path):
    pages = [
        [TWELVE[at], TWELVE[at + 1], f"{TWELVE[at + 2]}\t\t\tArvuta siin", *TWELVE[at + 3 : at + 8]]
        for at in (0, 8, 16)
    ]
    reading = read(tmp_path, *([""] * 6 + page for page in pages), key=LIST)
    assert is_clean(reading) and not any("Arvuta" in c.content.question for c in reading.candidates)


@pytest.mark.parametrize(("aside", "flags"), [("1) ______", []), ("Raske", ["layout"])])
def test_words_at_the_right_edge_in_the_middle_of_a_stem(tmp_path, aside, flags):
    paper = [f"1. Mis on selle väikese maa\t\t\t\t{aside}", "suurim linn?", *CAPITALS[1:]]
    reading = read(tmp_path, paper, key=LIST[:3])
    assert (codes(reading)[0], aside in reading.candidates[0].content.question) == (flags, bool(flags))


def test_information_for_one_question(tmp_path):
    lead = ["", "Use the following information to answer question 2.", "", "The city lies on a river.", ""]
    reading = read(tmp_path, [*CAPITALS[:4], *lead, *CAPITALS[4:]], key=LIST[:3])
    assert [c.content.context for c in reading.candidates] == [None, "The city lies on a river.", None]


def test_a_table_of_questions_with_bubbles_after_the_options(tmp_path):
    walls = [40, 65, 240, 330, 420, 510, 526, 542, 558]
    rows = [
        ["Nr", "Küsimus", *"ABCABC"],
        *([f"{n}.", f"Milline on|linn {n}?", "suur", "väike|ja uus", "vana", *"○○○"] for n in range(1, 7)),
    ]

    def draw(page):
        for at, row in enumerate(rows):
            for left, right, text in zip(walls, walls[1:], row, strict=False):
                page.draw_rect((left, 100 + 24 * at, right, 124 + 24 * at))
                for row_in_cell, part in enumerate(text.split("|")):
                    write(page, left + 4, 116 + 24 * at + (10 * row_in_cell - 5) * ("|" in text), part, 9)

    reading = read(tmp_path, [], key=LIST[:6], draw=draw)
    assert ({tuple(c.content.options) for c in reading.candidates}, answers(reading)) == (
        {("suur", "väike ja uus", "vana")},
        ANSWERS[:6],
    )


def test_a_few_short_sentences_that_nothing_took(tmp_path):
    page = ["Raamatukogu avati 1984. Algul oli 300 köidet. Nüüd on 900.", "", *CAPITALS]
    reading = read(tmp_path, ["Koolieksam"], page, key=LIST[:3])
    assert all(c.content.context or "passage" in own for c, own in zip(reading.candidates, codes(reading), strict=True))


def test_a_one_letter_word_at_the_end_of_a_justified_line_begins_no_column(tmp_path):
    def draw(page):
        for at in range(6):
            x, y = 50 + 265 * (at // 3), 100 + 120 * (at % 3)
            write(page, x, y, f"{at + 1}. Milline on selle maa linn number {at + 1}?")
            for place, text in enumerate(
                ("A) suur", "B) väike" if at > 1 else "B) päris väike ning päris uus nagu suur linn", "C) vana")
            ):
                write(page, x, y + 16 + 32 * place, text)
            for left, word in ((269, "e"), (284, "ju")) if at < 2 else ():
                write(page, left, y + 48, word)

    options = [c.content.options[1] for c in read(tmp_path, [], draw=draw).candidates]
    assert options == ["päris väike ning päris uus nagu suur linn e ju"] * 2 + ["väike"] * 4


@pytest.mark.parametrize(
    ("rule", "flags"), [("Correct Marks : 4 Wrong Marks : 1", []), ("Raskus: 2 Aeg: 1", ["layout"])]
)
def test_a_line_that_opens_every_stem(tmp_path, rule, flags):
    rows = ((f"*Question {at} Type : MCQ", rule, f"Milline on linn number {at}?", TWELVE[1]) for at in range(1, 7))
    reading = read(tmp_path, [line for own in rows for line in own], key=LIST[:6])
    assert codes(reading) == [flags] * 6
    assert all(c.content.question.startswith(rule if flags else "Milline") for c in reading.candidates)


def test_a_bracketed_mark_on_a_line_of_its_own(tmp_path):
    def draw(page):
        for at in range(6):
            write(page, 505, 116 + 48 * at, "(1)", font="hebo")

    reading = read(tmp_path, [x for at in range(6) for x in (TWELVE[2 * at], "", TWELVE[1])], key=LIST[:6], draw=draw)
    assert is_clean(reading) and all(c.content.question.endswith("?") for c in reading.candidates)


def test_a_test_banks_tags_after_the_answer(tmp_path):
    rows = ((*TWELVE[2 * at : 2 * at + 2], f"Ans: {'abc'[ANSWERS[at]]}, LO: 1, Bloom: K") for at in range(6))
    assert answers(read(tmp_path, [line for own in rows for line in own])) == ANSWERS[:6]


def test_a_passage_on_the_first_page_is_not_lost_silently(tmp_path):
    passage = [
        "The island had no library until a retired captain filled an old boat with books in 1998. At first",
        "only children came aboard, and their parents followed in the winter. When a storm damaged",
        "the roof, local fishermen repaired it, and today volunteers hope to add a reading room.",
    ]
    stems = ["Who founded the library?", "Who repaired the roof?", "What do the volunteers want?"]
    paper = ["You should spend about 20 minutes on Questions 1-10.", "", *passage, "", "*Questions 1-3", ""]
    paper += ["Choose the correct letter, A, B or C."]
    paper += [line for at, stem in enumerate(stems, 1) for line in (f"{at}. {stem}", TWELVE[1])]
    reading = read(tmp_path, paper, key=LIST[:3])
    assert all("captain" in (c.content.context or "") or c.flags for c in reading.candidates)
