"""Where one thing ends and its neighbour begins: page breaks, lanes that nearly touch, and what follows a task."""

import pytest

from tests.exams.test_more_layouts import CITIES, is_clean
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.support.pages import CAPITALS, answers, codes, read, write

LISTS = ["1. Eesti\t\tA) Riia", "2. Läti\t\tB) Helsingi", "3. Soome\t\tC) Tallinn", "\t\tD) Oslo"]
MATCHING = ["*Ülesanne 1. Ühenda riik ja pealinn.", *LISTS]
PAIRS = "1,C\n2,A\n3,B\n"
ROOM = "." * 120


def test_nested_numbers_at_the_tops_of_pages_are_no_header(tmp_path):
    pages = [[f"1.{at + 1}\t{STEMS[at]}", "", *CAPITALS[4 * at + 1 : 4 * at + 4]] for at in range(3)]
    reading = read(tmp_path, *pages, key="1.1,B\n1.2,A\n1.3,C\n")
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


def test_a_stem_that_holds_another_questions_options_is_flagged(tmp_path):
    reading = read(tmp_path, [*CAPITALS, "A) Oslo", "B) Bergen", "C) Molde"], key=KEY)
    assert codes(reading) == [[], [], ["layout"]]


def test_the_last_option_of_a_row_does_not_take_the_next_pages_first_line(tmp_path):
    first = [CAPITALS[0], "\tA) Tartu\tB) Tallinn\tC) Kuressaare linn Saaremaal"]
    second = ["Edasi tulevad naaberriigid", "", *CAPITALS[4:8]]
    assert read(tmp_path, first, second).candidates[0].content.options[-1] == "Kuressaare linn Saaremaal"


def test_numbered_options_that_are_numbers_with_a_full_stop(tmp_path):
    def options(page):
        for row, value in ((5 * question + at + 1, v) for question in range(3) for at, v in enumerate("0135")):
            write(page, 70, 100 + 16 * row, f"{row % 5}.")
            write(page, 95, 100 + 16 * row, f"{value}.")

    paper = [line for at in (1, 2, 3) for line in (f"*{at}. Mitu naabrit on {at}. riigil?", "", "", "", "")]
    reading = read(tmp_path, paper, key="1,1\n2,2\n3,4\n", draw=options)
    assert [candidate.content.options for candidate in reading.candidates] == [["0.", "1.", "3.", "5."]] * 3


def test_rows_numbered_15_and_20_are_no_line_numbers(tmp_path):
    text = [f"See on lause, kus ({number}) ____ sõna puudub." for number in range(15, 21)]
    rows = [f"{number}\ta) üks\tb) mõni\tc) iga" for number in range(15, 21)]
    reading = read(tmp_path, ["*Ülesanne 1. Täida lüngad.", *text, "", *rows])
    assert [candidate.origin.number for candidate in reading.candidates] == [str(n) for n in range(15, 21)]


def test_a_heading_with_a_range_is_no_part_of_the_instruction(tmp_path):
    reading = read(tmp_path, ["*Questions 1–3", "Match the countries and their capitals.", *LISTS], key=PAIRS)
    assert reading.candidates[0].content.question == "Match the countries and their capitals.\nEesti"


def test_open_questions_that_count_on_from_lists_to_match_are_reported(tmp_path):
    rest = ["", "4. Kirjelda oma kodulinna.", ROOM, "5. Kirjelda oma kooli.", ROOM]
    reading = read(tmp_path, [*MATCHING, *rest], key=PAIRS)
    assert chosen(reading) == CITIES
    assert [notice.origin.number for notice in reading.notices] == ["4", "5"]


def test_a_long_entry_may_nearly_touch_the_other_lists_letter(tmp_path):
    def long_entry(page):
        write(page, 259, 148, "maa,")
        write(page, 280, 148, ".")

    lists = [line.replace(")", "") for line in LISTS]
    reading = read(tmp_path, [MATCHING[0], *lists], key=PAIRS, draw=long_entry)
    assert (chosen(reading), reading.candidates[0].content.options[-1]) == (CITIES, "Oslo")


def test_a_letter_past_a_shared_list_puts_all_its_questions_in_doubt(tmp_path):
    assert codes(read(tmp_path, MATCHING, key="1,C\n2,A\n3,E\n")) == [["option-count"]] * 2 + [["key-mismatch"]]


@pytest.mark.parametrize(
    "lists",
    [
        [*LISTS, "", "1.\t2.\t3.", "C\tA\tB"],
        [line.replace("\t\t", f"\t{letter}\t") for line, letter in zip(LISTS, [*"CAB", ""], strict=True)],
    ],
)
def test_a_teachers_copy_has_the_matches_written_in(tmp_path, lists):
    reading = read(
        tmp_path,
        [
            "*Ülesanne 1. Vali vastus.",
            *CAPITALS[:4],
            "*Ülesanne 2. Ühenda paarid.",
            *lists,
            "*Ülesanne 3. Kirjelda.",
            ROOM,
        ],
    )
    reading.candidates.pop(0)
    assert (asked(reading), chosen(reading), is_clean(reading)) == (["Eesti", "Läti", "Soome"], CITIES, True)


def test_an_open_tasks_number_does_not_take_a_statements_verdict(tmp_path):
    statements = ["\t\tÕige\tVale", *(f"{at}. {STEMS[0][:-1]} {at}.\t\t□\t□" for at in (1, 2))]
    paper = ["*Ülesanne 1. Kas väide on õige?", *statements, "*Ülesanne 2. Kirjelda oma kodu.", ROOM]
    paper += ["*Ülesanne 3. Vali vastus.", *(line.replace("1.", "4.").replace("2.", "5.") for line in CAPITALS[:8])]
    assert answers(read(tmp_path, paper, key="1,Õige\n2,Vale\n4,B\n5,A\n")) == [0, 1, 1, 0]


@pytest.mark.parametrize(("entry", "found"), [("B", [1]), ("Läti lipp", [])])
def test_options_that_are_drawn_with_their_letters_make_a_flagged_item_if_the_key_names_one(tmp_path, entry, found):
    def flags(page):
        for at in range(3):
            page.draw_circle((90 + 100 * at, 350), 30)

    reading = read(tmp_path, [*CAPITALS, "4. Milline on Läti lipp?"], key=f"{KEY}4,{entry}\n", draw=flags)
    assert (answers(reading)[3:], codes(reading)[3:]) == (found, [["picture"]] * len(found))
    assert [notice.origin.number for notice in reading.notices] == ["4"] * (not found)


def test_rows_of_options_with_bare_digits_are_not_lists_to_match(tmp_path):
    text = [
        "Tom went to the lake on Sunday. He wanted to ( 11 ) some fish there.",
        "It rained, so he ( 12 ) home early.",
    ]
    rows = ["(11)\t1 catch\t2 sell\t3 throw", "(12)\t1 saw\t2 went\t3 made"]
    reading = read(tmp_path, ["*Choose the best word for each blank.", "", *text, "", *rows], key="11,1\n12,2\n")
    assert asked(reading) == ["He wanted to [BLANK] some fish there.", "It rained, so he [BLANK] home early."]
    assert chosen(reading) == ["catch", "went"]


def test_three_lanes_of_gaps_options_are_read_across(tmp_path):
    text = [
        "Käisime eile (1) ____ ja nägime seal (2) ____ lindu. Pärast läksime (3) ____ ja",
        "sõime (4) ____ suppi. Õhtul (5) ____ me raamatut ning (6) ____ magama.",
    ]
    grid = ["1.\t2.\t3.", "A) metsa\tA) suur\tA) kodus", "B) metsas\tB) suurt\tB) koju"]
    grid += ["4.\t5.\t6.", "A) soe\tA) loen\tA) lähen", "B) sooja\tB) lugesime\tB) läksime"]
    reading = read(tmp_path, ["*Täida lüngad.", *text, "", *grid], key="".join(f"{n},B\n" for n in range(1, 7)))
    assert chosen(reading) == ["metsas", "suurt", "koju", "sooja", "lugesime", "läksime"]


def test_a_row_spaced_with_tabs_wraps_to_its_first_letter(tmp_path):
    def last_option(page):
        write(page, 480, 116, "C) Narva ja")

    rows = [CAPITALS[0], "A) Tartu\t\tB) Tallinn", "selle ümbrus", *CAPITALS[4:8]]
    reading = read(tmp_path, rows, draw=last_option)
    assert reading.candidates[0].content.options == ["Tartu", "Tallinn", "Narva ja selle ümbrus"]


def test_a_watermark_in_outlines_is_no_picture_on_a_single_page(tmp_path):
    def watermark(page):
        page.draw_polyline([(100, 90), (400, 300), (380, 320), (100, 110)], color=None, fill=(0.8, 0.8, 0.8))

    reading = read(tmp_path, CAPITALS, key=KEY, draw=watermark)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_a_word_bank_beside_its_text_and_a_writing_task_under_it(tmp_path):
    rows = [
        "*Ülesanne 1. Kirjuta lünka sobiva sõna täht.",
        "Mesilased elavad (1) ____ ja koguvad suvel\t\t\tA) mett",
        "õitelt (2) ____, millest nad teevad oma pere\t\t\tB) tarus",
        "jaoks (3) ____ ja vaha.\t\t\tC) nektarit",
        *["", "*KIRJUTAMINE", "Kirjuta sõbrale kiri.", ROOM],
    ]
    reading = read(tmp_path, rows, key="1,B\n2,C\n3,A\n")
    assert chosen(reading) == ["tarus", "nektarit", "mett"]
    assert not any("kiri" in item.content.question + item.content.context for item in reading.candidates)


def test_a_tables_headings_right_above_each_pages_text(tmp_path):
    pages = [["Küsimus ja variandid", *CAPITALS[start:end]] for start, end in ((0, 2), (2, 7), (7, 12))]
    reading = read(tmp_path, *pages, key=KEY)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_numbered_headings_in_an_unknown_language_may_open_every_page(tmp_path):
    pages = [[f"*Kérdés {at + 1}", STEMS[at], *CAPITALS[4 * at + 1 : 4 * at + 4]] for at in range(3)]
    assert chosen(read(tmp_path, *pages, key=KEY)) == CITIES


def test_a_letter_that_was_typed_without_its_bracket(tmp_path):
    reading = read(tmp_path, [line.replace("B) Tallinn", "B Tallinn") for line in CAPITALS], key=KEY)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_lettered_instructions_part_a_gap_text_from_the_questions_after_it(tmp_path):
    gaps = ["Käisime eile (1) ____ ja nägime seal (2) ____ lindu.", "(1) a) metsa b) metsas", "(2) a) suurt b) suur"]
    bulleted = [f"\t• {line[3:]}" if line[0].isalpha() else line for line in CAPITALS]
    reading = read(tmp_path, ["*A. Vali lünka sõna.", *gaps, "*B. Vali vastus.", *bulleted], key="A\n1,b\n2,a\n")
    assert len(reading.candidates) + sum(notice.code == "open-question" for notice in reading.notices) == 5


def test_text_that_ends_two_pages_of_many_is_flagged_where_a_question_holds_it(tmp_path):
    pages = [[CAPITALS[0], "Mustand 1"], [*CAPITALS[1:5], "Mustand 2"], CAPITALS[5:8], CAPITALS[8:10], CAPITALS[10:]]
    assert codes(read(tmp_path, *pages, key=KEY)) == [["layout"], ["layout"], []]


def test_a_version_with_a_name_of_several_words_ends_where_the_next_begins(tmp_path):
    paper = "\n".join(f"{at}. Kas linn {at} on suur?\n\tA) jah\tB) ei" for at in range(1, 13)).split("\n")

    def table(name, letters):
        return [
            f"Vastused: tööd {name}",
            *(f"{at}\t{letters[at - 1]}\t{at + 6}\t{letters[at + 5]}" for at in range(1, 7)),
        ]

    key = [*table("Q ja X", "AA*AAAAA*AAA"), *table("R ja W", "B" * 12)]
    assert answers(read(tmp_path, paper, key=key, variant="Q ja X")) == [0, 0, None, 0, 0, 0, 0, 0, None, 0, 0, 0]


def test_a_semicolon_that_the_font_calls_a_greek_question_mark(tmp_path):
    key = ["Ülesanne 1", "1 – C\u037e 2 – A\u037e 3 – B"]
    reading = read(tmp_path, MATCHING, key=key)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_a_long_count_of_statements_is_no_list_of_options(tmp_path):
    cover = ["1. Kirjuta oma nimi.", "2. Ära kasuta abivahendeid."]
    paper = ["Märgi iga väite kohta, kas see on õige või vale.", *(f"{at}\tLinn {at} on suur." for at in range(1, 19))]
    assert answers(read(tmp_path, cover, paper, key="".join(f"{at},õige\n" for at in range(1, 19)))) == [0] * 18


def test_each_heading_begins_two_columns_anew_where_the_numbers_show_it(tmp_path):
    def block(number):
        return [f"{number}. Kas linn {number} on päris suur?", "A) jah", "B) ei"]

    def storey(first):
        return [f"{a}\t\t{b}" for a, b in zip(block(first), block(first + 1), strict=True)]

    reading = read(tmp_path, [*storey(1), "", "*Teine teema", "", *storey(3)])
    assert [candidate.origin.number for candidate in reading.candidates] == list("1234")


def test_two_lanes_of_long_options_with_bare_letters_are_no_columns(tmp_path):
    grid = [
        "A see on suur linn mere ääres\t\tB see on väike küla keset suurt metsa",
        "C see on vana linn jõe ääres\t\tD see on uus alev keset laia välja",
    ]
    paper = [
        line
        for at in (1, 2, 3)
        for line in (f"{at}. Mida võib öelda asula number {at} kohta, kui vaadata seda Eesti kaardilt?", *grid)
    ]
    assert [len(candidate.content.options) for candidate in read(tmp_path, paper).candidates] == [4] * 3


def test_a_right_column_of_statements_begins_at_their_bare_numbers(tmp_path):
    def statements(page):
        for at in range(12):
            x, y = 40 + 270 * (at // 6), 140 + 32 * (at % 6)
            write(page, x, y, str(at + 1), font="hebo")
            write(page, x + 22, y, f"Linn number {at + 1} on kogu selle suure maakonna")
            write(page, x + 22, y + 14, "kõige vanem ja kõige tuntum asula üldse.")

    paper = ["Märgi iga järgmise väite kohta vastuste lehele ristiga, kas see on sinu arvates õige või vale."]
    reading = read(tmp_path, paper, key="".join(f"{at},õige\n" for at in range(1, 13)), draw=statements)
    assert all(question.count("Linn") == 1 == question.count("asula") for question in asked(reading))
    assert len(reading.candidates) == 12
