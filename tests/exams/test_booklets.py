"""Habits of exam boards' booklets: the marker's margin, grids for the answers, headers and rows of options."""

from itertools import product

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_more_layouts import CITIES
from tests.exams.test_neighbours import LISTS, MATCHING, PAIRS
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen
from tests.support.pages import CAPITALS, codes, make_pdf, read, write

TEXT = [
    "Eesti pealinn Tallinn asub Soome lahe ääres ja selle vanalinn on väga kuulus.",
    "Läti pealinn Riia on kogu Baltikumi suurim linn ja asub Daugava jõe suudmes.",
    "Soome pealinn Helsingi jääb Tallinnast vaid kahe tunni laevasõidu kaugusele.",
]


def contexts(reading):
    return [" ".join((candidate.content.context or "").split()) for candidate in reading.candidates]


@pytest.mark.parametrize("top", [116, 190])
def test_a_grid_for_the_answers_beside_or_under_lists_to_match(tmp_path, top):
    def grid(page):
        for at in range(4):
            write(page, 460 + 20 * at, top, "ABCD"[at])
        for at in range(3):
            write(page, 440, top + 16 + 16 * at, str(at + 1))

    reading = read(tmp_path, [MATCHING[0], *LISTS], key=PAIRS, draw=grid)
    assert reading.candidates[0].content.options == ["Riia", "Helsingi", "Tallinn", "Oslo"]
    assert chosen(reading) == CITIES


def test_lettered_cards_in_two_columns_are_read_across(tmp_path):
    notices = [
        f"Müüa heas korras {thing} soodsa hinnaga." for thing in ("ratas", "laud", "paat", "telk", "saag", "kell")
    ]
    cards = [
        line
        for at in (0, 2, 4)
        for line in ("", "*" + "\t\t".join("ABCDEF"[at : at + 2]), "\t\t".join(notices[at : at + 2]))
    ]
    wishes = ["1. Soovid merele minna. ____", "2. Soovid matkata. ____", "3. Soovid puid lõigata. ____"]
    reading = read(tmp_path, ["*Ülesanne 1. Ühenda soov ja kuulutus.", *wishes, *cards], key="1,C\n2,D\n3,E\n")
    assert chosen(reading) == notices[2:5]


def test_a_table_in_a_stem_is_flagged_however_short_its_cells(tmp_path):
    table = ["Tallinn\tTartu\tNarva", "450\t97\t53"]
    reading = read(tmp_path, [CAPITALS[0], *table, *CAPITALS[1:]], key=KEY)
    assert codes(reading) == [["table"], [], []]


def test_options_after_a_page_with_another_margin_begin_anew(tmp_path):
    def questions(page):
        for own, lines in zip(page.parent, (CAPITALS[:8], [*CAPITALS[8:], "D) Pori"]), strict=True):
            for at, (label, text) in enumerate(line.split(maxsplit=1) for line in lines):
                is_option = label[-1] == ")"
                write(own, 90 if is_option else 65, 100 + 16 * at, label[0], font="hebo")
                write(own, 108 if is_option else 90, 100 + 16 * at, text)
        write(page.parent[1], 47, 300, "Eksami lõpp")

    reading = read(tmp_path, [], [], key=KEY, draw=questions)
    assert [len(candidate.content.options) for candidate in reading.candidates] == [3, 3, 4]
    assert chosen(reading) == CITIES


def test_numbers_and_boxes_in_small_print_beyond_the_text_are_the_markers(tmp_path):
    def strip(page):
        for at, text in enumerate(["Täidab", "1 ☐", "2 ☐", "3 ☐"]):
            write(page, 490, 180 + 16 * at, text, size=7)
        write(page, 490, 40, "LUGEMINE")

    reading = read(tmp_path, [*TEXT, *TEXT, *CAPITALS], key=KEY, draw=strip)
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)
    assert reading.candidates[0].content.options == ["Tartu", "Tallinn", "Narva"]


def test_options_that_all_begin_with_the_article_a(tmp_path):
    def rows(page):
        for at, text in enumerate(["A card.", "A loan.", "A bond.", "An overdraft."]):
            write(page, 70, 116 + 16 * at, "ABCD"[at])
            write(page, 95, 116 + 16 * at, text)

    reading = read(tmp_path, ["1. Which is secured?"], key="1,B\n", draw=rows)
    assert reading.candidates[0].content.options == ["A card.", "A loan.", "A bond.", "An overdraft."]


def test_room_for_the_score_after_an_unfinished_sentence(tmp_path):
    assert asked(read(tmp_path, ["1. Eesti pealinn on ____/1 p", *CAPITALS[1:]]))[0] == "Eesti pealinn on"


def test_a_row_of_boxed_options_crosses_the_usual_gutter(tmp_path):
    def rows(page):
        for row in range(4):
            write(page.parent[1], 50, 100 + 30 * row, f"{row + 3}. Linn")
            for at, city in enumerate(["Turu", "Oulu", "Pori", "Espoo"]):
                page.parent[1].draw_rect((100 + 95 * at, 91 + 30 * row, 110 + 95 * at, 101 + 30 * row))
                write(page.parent[1], 120 + 95 * at, 100 + 30 * row, f"{'ABCD'[at]}: {city}")

    columns = ["\t\t".join(row) for row in zip(CAPITALS[:4], CAPITALS[4:8], strict=True)]
    reading = read(tmp_path, columns, [], draw=rows)
    assert [len(candidate.content.options) for candidate in reading.candidates] == [3, 3, 4, 4, 4, 4]


def test_a_cross_at_the_right_edge_marks_the_answer(tmp_path):
    paper = [f"{line}\t\t\t\tX" if line[3:] in CITIES else line for line in CAPITALS]
    again = [line.replace("Mis on", "Kus on").replace("1.", "4.").replace("2.", "5.") for line in paper[:8]]
    assert chosen(read(tmp_path, paper + again)) == [*CITIES, *CITIES[:2]]


def test_a_row_of_options_whose_later_ones_are_not_set_apart(tmp_path):
    reading = read(tmp_path, ["1. Kui suur on rõhk?", "A. 5 mmHg.\tB. 10 mmHg. C. 15 mmHg. D. 20 mmHg."])
    assert reading.candidates[0].content.options == ["5 mmHg.", "10 mmHg.", "15 mmHg.", "20 mmHg."]


def test_a_run_on_list_with_dashes_to_match(tmp_path):
    numbered = [line.replace("A)", "1)").replace("B)", "2)").replace("C)", "3)") for line in CAPITALS]
    task = [
        "4. Ühenda riik ja pealinn.",
        "A – Riia; B – Helsingi; C – Tallinn; D – Oslo",
        "1) Eesti",
        "2) Läti",
        "3) Soome",
    ]
    reading = read(tmp_path, numbered + task, key="1,2\n2,1\n3,3\n4.1,C\n4.2,A\n4.3,B\n")
    assert [text.rstrip(";") for text in chosen(reading)] == CITIES * 2


def test_a_running_text_whose_later_gaps_begin_lines(tmp_path):
    text = [
        "Eesti pealinn on juba ammu (1) ________. Läti pealinnaks on aga hoopis",
        "(2) ________. Soome pealinn asub teisel pool lahte ja selle nimi on",
        "(3) ________.",
    ]
    paper = ["*Ülesanne 1. Täida lüngad.", *text, "", "Sõnad: Riia, Helsingi, Tallinn, Oslo"]
    reading = read(tmp_path, paper, key="1,Tallinn\n2,Riia\n3,Helsingi\n")
    assert (chosen(reading), asked(reading)[1]) == (CITIES, "Läti pealinnaks on aga hoopis [BLANK].")


@pytest.mark.parametrize(("stem", "wire"), [("Mis on Eesti pealinn?", True), ("Mis linn on joonisel?", False)])
def test_a_picture_of_nothing_but_boxes(tmp_path, stem, wire):
    def boxes(page):
        page.draw_rect((480, 112, 525, 127))
        if wire:
            page.draw_line((440, 119.5), (560, 119.5))

    assert codes(read(tmp_path, [f"1. {stem}", *CAPITALS[1:]], key=KEY, draw=boxes)) == [["picture"], [], []]


def test_a_word_for_the_answer_before_the_options_is_no_part_of_the_stem(tmp_path):
    paper = [f"Vastus\t{line}" if line[0] == "A" else f"\t{line}" if line[1] == ")" else line for line in CAPITALS]
    assert [candidate.content.question for candidate in read(tmp_path, paper).candidates] == STEMS


def test_a_word_that_ends_every_stem_on_a_line_of_its_own_is_doubted(tmp_path):
    paper = [line for n in range(1, 7) for line in (f"{n}. Mis on {n}. linn?", f"Kood {n}0{n}", *CAPITALS[1:4])]
    assert codes(read(tmp_path, [*paper, "", TEXT[0]], key="1,B\n2,A\n3,C\n4,C\n5,A\n6,B\n")) == [["layout"]] * 6


def test_a_row_of_labelled_texts_after_the_options_is_doubted(tmp_path):
    reading = read(tmp_path, [*CAPITALS[:4], "", "(K) Pärnu\t\t(L) Valga", "", *CAPITALS[4:]], key=KEY)
    assert codes(reading) == [["layout"], [], []]


def test_sentences_as_options_run_on_over_justified_lines(tmp_path):
    rows = [
        "(A) Õues on ainult üks must kass.\t\t(B) Vähemalt üks õues olev kass",
        "ei ole must.\t(C) Ükski ei ole must.\t(D) Kasse on õues kokku vähemalt",
        "kaks.\t(E) Kõik on valged.",
    ]
    reading = read(tmp_path, ["1. Mis sellest järeldub?", *rows])
    assert reading.candidates[0].content.options[1::2] == [
        "Vähemalt üks õues olev kass ei ole must.",
        "Kasse on õues kokku vähemalt kaks.",
    ]


def test_room_for_the_answer_beside_an_entrys_first_line(tmp_path):
    entries = [
        line
        for n, land in enumerate(["Eesti", "Läti", "Soome"], 1)
        for line in (f"{n}. {land} on\t\t\t______", "    riik.")
    ]
    reading = read(tmp_path, [MATCHING[0], *entries, "", "A) Riia", "B) Helsingi", "C) Tallinn", "D) Oslo"], key=PAIRS)
    assert (asked(reading)[0], chosen(reading)) == ("Eesti on riik.", CITIES)


def test_a_cross_after_the_label_in_a_copy_with_explanations(tmp_path):
    def options(marked):
        def draw(page):
            for n in range(6):
                write(page, 50, 100 + 100 * n, f"{n + 1}. Mis on {n + 1}. linn?")
                for at, city in enumerate(CITIES):
                    y = 116 + 100 * n + 16 * at + 16 * (marked and at > n % 3)
                    write(page, 50, y, "ABC"[at], font="hebo")
                    write(page, 85, y, city)
                    if marked and at == n % 3:
                        write(page, 65, y, "X", font="hebo")
                        write(page, 85, y + 14, "See on pealinn.", font="heit")

        return draw

    paper, key = (make_pdf(tmp_path / f"{marked}.pdf", [], draw=options(marked)) for marked in (False, True))
    assert chosen(read_paper(paper, key).reading()) == CITIES * 2


def test_each_gaps_options_beside_its_sentence(tmp_path):
    rows = [
        line
        for n, land in enumerate(["Eesti", "Läti", "Soome"], 1)
        for line in (f"{land} pealinn on ({n}) ______ juba ammu.\t\t\tA) Riia", "\t\t\tB) Tallinn", "\t\t\tC) Helsingi")
    ]
    reading = read(tmp_path, ["*Ülesanne 1. Vali igasse lünka sobiv sõna.", *rows], key=KEY)
    assert (asked(reading)[1], chosen(reading)) == ("Läti pealinn on [BLANK] juba ammu.", CITIES)


def test_a_header_on_the_second_of_two_pages_may_be_in_the_texts_size(tmp_path):
    reading = read(tmp_path, CAPITALS[:6], CAPITALS[6:], draw=lambda page: write(page.parent[1], 50, 32, "Olümpiaad"))
    assert reading.candidates[1].content.options == ["Riia", "Valga", "Vilnius"]


def test_an_option_that_holds_the_next_question_is_doubted(tmp_path):
    paper = [*CAPITALS[:9], "A) Turu 4. A) Oslo", *CAPITALS[10:]]
    assert codes(read(tmp_path, paper, key=KEY))[2] == ["layout"]


def test_a_bare_number_beside_the_type_that_opens_each_page(tmp_path):
    def heads(page):
        for at, own in enumerate(page.parent):
            write(own, 50, 84, str(2 * at + 7), font="hebo")
            write(own, 85, 84, "Valikvastus", font="hebo")
            write(own, 50, 196, str(2 * at + 8), font="hebo")
            write(own, 85, 196, "Valikvastus", font="hebo")

    pages = [
        [f"            {line}" * bool(line) for line in (stem, *CAPITALS[1:4], *[""] * 3, stem, *CAPITALS[5:8])]
        for stem in STEMS
    ]
    assert [c.origin.number for c in read(tmp_path, *pages, draw=heads).candidates] == list(map(str, range(7, 13)))


def test_an_answer_that_only_the_paper_shows_is_doubted(tmp_path):
    example = ["4. Mis on Rootsi pealinn?", *CAPITALS[1:4], "Vastus: B"]
    assert codes(read(tmp_path, [*CAPITALS, *example], key=KEY)) == [[], [], [], ["not-in-key"]]


def test_a_note_with_an_arrow_marks_the_answer(tmp_path):
    paper = [f"{line} <- ÕIGE" if line[3:] in CITIES else line for line in CAPITALS]
    assert chosen(read(tmp_path, paper)) == CITIES


def test_a_highlight_over_the_tab_after_a_letter_is_no_picture(tmp_path):
    def highlights(page):
        for row, (left, right) in product((2, 5, 11), ((50, 62), (62, 74), (74, 130))):
            page.draw_rect((left, 90 + 16 * row + row / 20, right, 103 + 16 * row), None, (1, 1, 0), overlay=False)

    paper = [line.replace(") ", ")      ") for line in CAPITALS]
    reading = read(
        tmp_path,
        [*paper, *(line for n in range(4, 10) for line in (f"{n}. Mis on {n}. linn?", *paper[1:4]))],
        draw=highlights,
    )
    assert not any("picture" in own for own in codes(reading))


def test_centred_headings_with_no_word_for_a_task(tmp_path):
    def headings(page):
        for row, text in (
            (0, "1. Valik"),
            (14, "2. Kahe looma võrdlemine"),
            (24, "3. Arvutamine ja põhjendamine kirjalikult"),
        ):
            write(page, (595 - pymupdf.get_text_length(text, "hebo", 14)) / 2, 100 + 16 * row, text, 14, "hebo")

    statements = ["1. Elab vees.", "2. Oskab lennata.", "3. On püsisoojane."]
    matching = ["*Kirjuta sobiv täht tabelisse.", "A) Vaal", "B) Kajakas", "C) Mõlemad", *statements, "1.\t2.\t3."]
    paper = [
        "",
        *CAPITALS,
        "",
        "",
        *matching,
        "",
        "",
        "Vaal kaalub sada tonni.",
        "a) Arvuta kaal grammides.",
        "b) Põhjenda.",
    ]
    assert asked(read(tmp_path, paper, draw=headings))[3:6] == [statement[3:] for statement in statements]


def test_a_header_that_names_the_part(tmp_path):
    def headers(page):
        for own, name in zip(page.parent, ["SÕNAD", "LUGEMINE", "GRAMMATIKA"], strict=True):
            write(own, 540 - pymupdf.Font("helv").text_length(name, 11), 40, name)

    reading = read(tmp_path, CAPITALS[:5], CAPITALS[5:9], CAPITALS[9:], key=KEY, draw=headers)
    assert [candidate.content.question for candidate in reading.candidates] == STEMS


def test_points_in_an_unknown_word_with_many_amounts(tmp_path):
    amounts = [1, 1, 1, 1, 1, 2, 3, 4]
    paper = [
        line
        for n, amount in enumerate(amounts, 1)
        for line in (f"{n}. Mis on {n}. linn?\t\t\t\t{amount} hp.", *CAPITALS[1:4])
    ]
    assert asked(read(tmp_path, paper)) == [f"Mis on {n}. linn?" for n in range(1, 9)]


def test_the_last_option_goes_on_until_it_ends_as_the_others_do(tmp_path):
    paper = [
        "1. Millal on meie küla ainus toidupood laupäeviti ja pühapäeviti avatud?",
        "A) Ainult hommikuti.",
        "B) Terve päeva.",
        "C) Õhtuti alates kella",
        "19.30.",
    ]
    assert read(tmp_path, [*paper, *CAPITALS[4:]]).candidates[0].content.options[2] == "Õhtuti alates kella 19.30."


def test_a_stem_that_holds_another_list_of_options_is_doubted(tmp_path):
    paper = [line.replace(") ", "    ") for line in (*CAPITALS[:8], *CAPITALS[9:])]
    assert codes(read(tmp_path, paper, key=KEY)) == [[], ["layout"]]


def test_a_thick_rule_under_a_title_is_no_picture(tmp_path):
    paper = ["*Tekst küsimustele 1–3", "", *TEXT, "", *CAPITALS]
    reading = read(tmp_path, paper, key=KEY, draw=lambda page: page.draw_rect((50, 108, 520, 113)))
    assert codes(reading) == [[]] * 3


def test_two_columns_of_questions_with_bare_letters_under_a_wide_text(tmp_path):
    def question(n):
        return [f"{n}. Mis on {n}. linn?", *(f"    {line.replace(')', '')}" for line in CAPITALS[1:4])]

    left, right = [*question(1), *question(2), *question(3)], [*question(4), *question(5), *[""] * 4]
    rows = [f"{a}\t\t{b}" for a, b in zip(left, right, strict=True)]
    assert [c.origin.number for c in read(tmp_path, [*TEXT, "", *rows]).candidates] == list("12345")


def test_tasks_that_are_counted_in_words_and_say_more(tmp_path):
    paper = ["*Esimene ülesanne. Küsimused 1–2", *CAPITALS[:8], "*Teine ülesanne. Küsimus 3", *CAPITALS[8:]]
    drafts = read_paper(make_pdf(tmp_path / "paper.pdf", paper)).drafts
    assert [(draft.task, draft.number) for draft in drafts[:2]] == [("1", "1"), ("1", "2")]


def test_options_beside_a_full_line_and_after_a_colon(tmp_path):
    stem = ["Märgi linn, mis on siin nimetatud riigi pealinn ja", "suurim sadam:"]

    def rows(page):
        for n in range(3):
            write(page, 50, 100 + 64 * n, f"{n + 1}. {stem[0]}")
            write(page, 62, 116 + 64 * n, stem[1])
            for at in range(3):
                write(page, 298, 100 + 64 * n + 16 * at, CAPITALS[4 * n + at + 1])

    reading = read(tmp_path, [], key=KEY, draw=rows)
    assert ([c.content.question for c in reading.candidates], chosen(reading)) == ([" ".join(stem)] * 3, CITIES)


def test_arrows_between_boxes_are_a_diagram(tmp_path):
    paper = [*CAPITALS[:5], "\tRiia", "\t→", "\tValga", *CAPITALS[5:]]
    assert codes(read(tmp_path, paper, key=KEY)) == [[], ["picture"], []]


def test_points_in_brackets_before_each_number(tmp_path):
    paper = [f"(1) {line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, paper, key=KEY)
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


def test_a_row_of_bare_letters_that_wraps_further_left(tmp_path):
    rows = [
        line
        for n in (1, 2, 3)
        for line in (f"{n}. Mis on {n}. linn?", "      A Tartu\tB Riia\tC Turu", "   D Oslo\tE Pärnu")
    ]
    assert [len(candidate.content.options) for candidate in read(tmp_path, rows).candidates] == [5] * 3


def test_a_bar_chart_that_a_later_question_speaks_of(tmp_path):
    def bars(page):
        for at, height in enumerate((40, 70, 55)):
            page.draw_rect((100 + 30 * at, 90 - height, 120 + 30 * at, 90), None, (0.5, 0.5, 0.5))

    paper = [*CAPITALS[:8], "3. Mis on joonise järgi suurim linn?", *CAPITALS[9:]]
    assert codes(read(tmp_path, paper, key=KEY, draw=bars))[2] == ["picture"]


def test_an_option_that_runs_into_the_next_columns_question_is_doubted(tmp_path):
    reading = read(tmp_path, CAPITALS, key=KEY, draw=lambda page: write(page, 300, 116, "22. Selgita.", font="hebo"))
    assert codes(reading) == [["layout"], [], []]


def test_a_strip_down_the_edge_of_the_page_is_no_picture(tmp_path):
    reading = read(tmp_path, CAPITALS, key=KEY, draw=lambda page: page.draw_rect((14, 150, 31, 220), None, (0, 0, 0)))
    assert codes(reading) == [[]] * 3
