"""Headings, labels, margins and columns of other publishers."""

import pymupdf
import pytest

from estdata.documents.textlayer import read_text_layer
from estdata.exams.layout import ONLY_BLANKS
from estdata.exams.read import read_paper
from estdata.languages import language
from tests.exams.test_task_forms import KEY, SOURCE, STEMS, asked, chosen, contexts
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write

CITIES = ["Tallinn", "Riia", "Helsingi"]


def renumbered(form):
    return [form.format(line[0]) + line[2:] if line[0].isdigit() else line for line in CAPITALS]


def is_clean(reading):
    return not any(codes(reading))


@pytest.mark.parametrize("form", ["#{}", "Q{})", "{}-", "*0 {}\t", "А{}"])
def test_forms_of_question_numbers(tmp_path, form):
    key = KEY if "А" not in form else "number,answer\nA1,B\nA2,A\nA3,C\n"
    reading = read(tmp_path, renumbered(form), key=key)
    assert (asked(reading), chosen(reading)) == (STEMS, CITIES)


@pytest.mark.parametrize("heading", ["*{} ülesanne", "*Ülesanne {}", "*{}. Vali õige vastus."])
def test_tasks_with_roman_numbers_meet_a_key_with_arabic_ones(tmp_path, heading):
    paper = [heading.format("I"), *CAPITALS[:8], heading.format("II"), *CAPITALS[:8]]
    reading = read(tmp_path, paper, key=["Ülesanne nr 1", "1. B, 2. A", "Ülesanne nr 2", "1. C, 2. B"])
    assert answers(reading) == [1, 0, 2, 1]


def test_a_box_before_a_bare_letter_is_no_part_of_the_option(tmp_path):
    paper = [line if line[0].isdigit() else f"( ) {line[0]}{line[2:]}" for line in CAPITALS]
    assert chosen(read(tmp_path, paper, key=KEY)) == CITIES


@pytest.mark.parametrize("label", ["{}.", "({})"])
def test_a_star_before_any_label_marks_the_answer(tmp_path, label):
    paper = [
        line if line[0].isdigit() else " " + "*" * (line[3:] in CITIES) + label.format(line[0]) + line[2:]
        for line in CAPITALS
    ]
    assert chosen(read(tmp_path, paper)) == CITIES


def test_initials_after_a_label_are_the_options_text(tmp_path):
    names = ["T. S. Eliot", "D. H. Lawrence", "C. S. Lewis", "E. M. Forster"]
    paper = ["1. Kes kirjutas „Ahermaa“?", *(f"{letter}. {name}" for letter, name in zip("ABCD", names, strict=True))]
    assert read(tmp_path, paper, key="1,A\n").candidates[0].content.options == names


def test_answers_in_brackets_under_questions_make_no_list_of_their_own(tmp_path):
    paper = [*CAPITALS[:4], "Vastus: (a)", *CAPITALS[4:8], "Vastus: (b)", *CAPITALS[8:], "Vastus: (c)"]
    assert answers(read(tmp_path, paper)) == [0, 1, 2]


def test_a_passage_after_a_printed_answer_is_not_its_explanation(tmp_path):
    lead = ["", "Loe teksti ja vasta küsimustele 2–3.", SOURCE]
    paper = [*CAPITALS[:4], "Vastus: B", *lead, *CAPITALS[4:8], "Vastus: A", *CAPITALS[8:], "Vastus: C"]
    assert contexts(read(tmp_path, paper)) == [None, SOURCE, SOURCE]


def test_the_word_for_an_answer_is_learned_in_a_language_with_no_profile(tmp_path):
    paper = [
        line for n in range(6) for line in (f"{n + 1}. Swali {'abcdef'[n]}?", *CAPITALS[1:4], f"Jibu: {'ABC'[n % 3]}")
    ]
    assert answers(read_paper(make_pdf(tmp_path / "paper.pdf", paper), lang="sw").reading()) == [0, 1, 2] * 2


def test_versions_are_learned_from_a_key_in_a_language_with_no_profile(tmp_path):
    paper = make_pdf(tmp_path / "paper.pdf", CAPITALS)
    key = make_pdf(tmp_path / "key.pdf", ["Toleo A", "1. A", "2. B", "3. B", "Toleo B", "1. B", "2. A", "3. C"])
    assert chosen(read_paper(paper, key, "sw", "B").reading()) == CITIES
    assert answers(read_paper(paper, key, "sw").reading()) == [None] * 3


@pytest.mark.parametrize("code", ["cs", "da", "el", "hu", "id", "lt", "lv", "nl", "no", "ro", "sv", "tr", "uk"])
def test_each_profile_names_a_key_at_the_end_and_an_annulled_question(tmp_path, code):
    words = {cue: own[0].rstrip("*") for cue, own in language(code).words.items()}
    key = ["*" + words["key"].capitalize(), "1. B", f"2. {words['annulled']}", "3. C"]
    reading = read_paper(make_pdf(tmp_path / "paper.pdf", CAPITALS, key), lang=code).reading()
    assert (answers(reading), codes(reading)[1]) == ([1, None, 2], ["annulled"])


@pytest.mark.parametrize("x", [10, 545])
def test_points_and_numbered_boxes_in_either_margin_are_the_markers(tmp_path, x):
    def margin(page):
        for number, row in enumerate((0, 4, 8), 1):
            write(page, x, 100 + 16 * row, "1 p", size=8)
            page.draw_rect((x, 104 + 16 * row, x + 24, 124 + 16 * row))
            write(page, x + 4, 132 + 16 * row, str(number), size=8)

    stems = [f"Mis on {land} kõige suurem linn ja pealinn?" for land in ("Eesti", "Läti", "Soome")]
    paper = [f"{line[0]}. {stems[int(line[0]) - 1]}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, [*paper, "", "", "", SOURCE, SOURCE], key=KEY, draw=margin)
    assert (asked(reading), chosen(reading), is_clean(reading)) == (stems, CITIES, True)
    assert reading.candidates[0].content.options == ["Tartu", "Tallinn", "Narva"]


def test_a_rounded_frame_round_the_questions_is_no_picture(tmp_path):
    reading = read(tmp_path, CAPITALS, key=KEY, draw=lambda page: page.draw_rect((40, 80, 550, 300), radius=0.05))
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_a_picture_cut_into_strips_is_one_picture():
    pixmap = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 40, 1), False)
    page = pymupdf.open().new_page()
    for strip in range(60):
        page.insert_image((100, 200 + strip / 2, 180, 200.5 + strip / 2), pixmap=pixmap, keep_proportion=False)
    assert [(shape.kind, round(shape.height)) for shape in read_text_layer(page).shapes] == [("image", 30)]


def test_a_dotted_line_with_text_after_it_is_no_blank_line():
    assert not ONLY_BLANKS.fullmatch("." * 120 + " kg")


@pytest.mark.parametrize(
    ("stem", "code"), [("Mis linn on joonisel 3?", "picture"), ("Mis on teksti põhjal Eesti pealinn?", "passage")]
)
def test_a_question_about_something_that_it_lacks_is_flagged(tmp_path, stem, code):
    assert codes(read(tmp_path, [f"1. {stem}", *CAPITALS[1:]], key=KEY)) == [[code], [], []]


def test_a_parts_title_is_not_put_before_a_whole_sentence(tmp_path):
    paper = ["*Ülesanne 1. Pealinnad ja nende ajalugu", "1. Eesti pealinn on", *CAPITALS[1:8]]
    assert read(tmp_path, paper, key=KEY).candidates[0].content.question == "Eesti pealinn on"


def test_numbered_options_in_one_task_of_a_lettered_paper(tmp_path):
    numbered = [
        "1. Mis on raua sümbol?",
        "1) Fe",
        "2) Cu",
        "3) Ag",
        "2. Mis on vase sümbol?",
        "1) Au",
        "2) Cu",
        "3) Zn",
    ]
    paper = ["*Ülesanne 1", *CAPITALS, "*Ülesanne 2", *numbered]
    reading = read(tmp_path, paper, key=["Ülesanne 1: 1. B; 2. A; 3. C", "Ülesanne 2: 1 – 1; 2 – 2"])
    assert chosen(reading) == [*CITIES, "Fe", "Cu"]


def test_lettered_parts_may_mix_closed_and_open_questions(tmp_path):
    parts = ["A. Mis on raua sümbol?", "a) Fe", "b) Cu", "B. Mis on vase sümbol?", "a) Au", "b) Cu", "C. Miks?"]
    reading = read(tmp_path, ["*Ülesanne 1", *parts, "." * 80], key=["Ülesanne 1", "A. a", "B. b", "C. Sest nii on."])
    assert chosen(reading) == ["Fe", "Cu"]


def test_the_answers_to_open_parts_do_not_make_them_options(tmp_path):
    parts = [
        "*Ülesanne 1. Vasta küsimustele.",
        "(A) Mis on Eesti pealinn?",
        "_" * 40,
        "(B) Mis jõgi on Tartus?",
        "_" * 40,
    ]
    assert read(tmp_path, parts, key=["Ülesanne 1", "a) Tallinn; b) Emajõgi"]).candidates == []


def test_bare_statements_are_closed_if_the_paper_names_the_verdicts_and_the_key_uses_them(tmp_path):
    statements = [f"{n}. Arv {n + 10} on paarisarv." for n in range(1, 7)]
    paper = ["Kood T tähendab, et väide on TÕENE. Kood V tähendab, et see on VÄÄR.", "", *statements]
    assert chosen(read(tmp_path, paper, key="1,V\n2,T\n3,V\n4,T\n5,V\n6,T\n")) == ["VÄÄR", "TÕENE"] * 3
    assert read(tmp_path, paper, key="1,A\n2,B\n3,A\n4,B\n5,A\n6,B\n").candidates == []


def test_a_text_in_two_columns_is_read_before_the_questions_under_it(tmp_path):
    left = ["Mari töötab juba kümme aastat Elva väikeses", "raamatukogus ja laenutab seal igal päeval oma"]
    right = ["lugejatele raamatuid, aga kõige enam soovivad", "lapsed temalt saada uusi värvilisi koomikseid."]
    first = ["1. Kus Mari teksti järgi töötab?", "A) koolis", "B) raamatukogus"]
    second = ["2. Mida lapsed teksti järgi soovivad?", "A) koomikseid", "B) luuletusi"]
    rows = [f"{a}\t\t{b}" for a, b in zip([*left, "", "", *first], [*right, "", "", *second], strict=True)]
    reading = read(tmp_path, ["*Raamatukogu", *rows], key="1,B\n2,A\n")
    assert all(" ".join(left + right) in context for context in contexts(reading))
    assert chosen(reading) == ["raamatukogus", "koomikseid"]


@pytest.mark.parametrize("form", ["{}°)", "{}/", "Q-{}", "{}*.", "Küsimus {}/3", "{} |"])
def test_marks_round_a_number_are_no_part_of_the_question(tmp_path, form):
    assert asked(read(tmp_path, renumbered(form), key=KEY)) == STEMS


@pytest.mark.parametrize("label", ["{letter}/", "- {letter})", "Variant {letter}:", "___ {letter})", "({roman})"])
def test_forms_of_labels(tmp_path, label):
    def relabelled(line):
        return label.format(letter=line[0], roman="i" * (ord(line[0]) - 64)) + line[2:]

    reading = read(tmp_path, [line if line[0].isdigit() else relabelled(line) for line in CAPITALS], key=KEY)
    assert (asked(reading), reading.candidates[0].content.options) == (STEMS, ["Tartu", "Tallinn", "Narva"])


@pytest.mark.parametrize("stated", ["Ans. ({})", "Õige vastus on {}.", "Answer: Option {}", "Vastus:\n{}"])
def test_forms_of_an_answer_under_its_question(tmp_path, stated):
    paper = [
        line for at in range(3) for line in (*CAPITALS[4 * at : 4 * at + 4], *stated.format("BAC"[at]).split("\n"))
    ]
    assert chosen(read(tmp_path, paper)) == CITIES


@pytest.mark.parametrize(
    "key",
    [
        ["1–3: B A C"],
        ["BAC"],
        ["1-B / 2-A / 3-C"],
        ["1. Tallinn (B)", "2. Riia (A)", "3. Helsingi (C)"],
        [f"{n}. {stem} – {city}" for n, stem, city in zip("123", STEMS, CITIES, strict=True)],
        ["1. küsimus: B", "2. küsimus: A", "3. küsimus: C"],
    ],
)
def test_more_forms_of_keys(tmp_path, key):
    assert chosen(read(tmp_path, CAPITALS, key=key)) == CITIES


def test_a_line_under_each_task_may_answer_every_version(tmp_path):
    paper = ["Variant B", *(f"*Ülesanne {line}" if line[0].isdigit() else line for line in CAPITALS)]
    key = [
        line
        for n, pair in enumerate(["AB", "CA", "BC"], 1)
        for line in (f"Ülesanne {n}", "Variant A: {}\tVariant B: {}".format(*pair))
    ]
    assert chosen(read(tmp_path, paper, key=key)) == CITIES


def test_a_version_may_be_a_large_letter_under_its_caption(tmp_path):
    def cover(page):
        write(page, 440, 40, "Test booklet series", size=9)
        write(page, 470, 70, "B", size=24)

    key = ["Series A", "1. A", "2. B", "3. B", "Series B", "1. B", "2. A", "3. C"]
    assert chosen(read(tmp_path, CAPITALS, key=key, draw=cover)) == CITIES


def test_a_code_and_points_beside_each_heading_are_no_part_of_the_question(tmp_path):
    paper = [
        part
        for line in CAPITALS
        for part in ([f"Küsimus nr {line[0]} [0605{line[0]}] Raskus: 2", line[3:]] if line[0].isdigit() else [line])
    ]
    assert [candidate.content.question for candidate in read(tmp_path, paper, key=KEY).candidates] == STEMS


@pytest.mark.parametrize("name", ["Töö {}", "{} rida", "Kood 10{}"])
def test_a_version_is_whatever_heading_of_the_key_the_paper_carries(tmp_path, name):
    key = [name.format("A"), "1. B", "2. A", "3. C", name.format("B"), "1. A", "2. B", "3. B"]
    assert chosen(read(tmp_path, [name.format("A"), "", *CAPITALS], key=key)) == CITIES
    assert answers(read(tmp_path, [name.format("B"), "", *CAPITALS], key=key)) == [0, 1, 1]
    assert answers(read(tmp_path, [name.format("C"), "", *CAPITALS], key=key)) == [None] * 3
    assert answers(read(tmp_path, [name.format("A"), name.format("B"), *CAPITALS], key=key)) == [None] * 3


def test_a_plain_number_above_nested_ones_gives_them_its_passage_and_not_the_covers(tmp_path):
    cover = ["Eksamitöö tegemiseks on sul aega kaks tundi ja abivahendeid kasutada ei tohi.", ""]
    questions = [
        "1.1. Kus Mari töötab?",
        "A) Elvas",
        "B) Türil",
        "1.2. Mida ta laenutab?",
        "A) luulet",
        "B) koomikseid",
    ]
    paper = [*cover, "1. Loe teksti.", "", SOURCE, "", *questions, "2. Mis on Läti pealinn?", *CAPITALS[5:8]]
    reading = read(tmp_path, paper, key="1.1,A\n1.2,B\n2,A\n")
    assert (contexts(reading), answers(reading)) == ([SOURCE, SOURCE, None], [0, 1, 0])


def test_parts_with_points_of_their_own_are_no_options(tmp_path):
    parts = ["4. Metall põleb ereda leegiga.", "A) Tuvasta metall. (3)", "B) Kirjuta võrrand. (1)"]
    assert chosen(read(tmp_path, [*CAPITALS, *parts], key=KEY + "4,A\n")) == CITIES


def test_an_age_at_the_start_of_a_stem_is_no_number(tmp_path):
    paper = ["*Ülesanne 1", "45-aastane mees elab Eesti pealinnas. Kus ta elab?", *CAPITALS[1:4]]
    assert asked(read(tmp_path, paper, key="1,B\n")) == [paper[1]]


def test_a_justified_lines_last_word_stays_in_its_column(tmp_path):
    left = ["1. Mis linn on juba ammu olnud Eesti", "pealinn ja suurim sadam üldse?", *CAPITALS[1:4]]
    left += ["2. Mis linn on juba ammu olnud Läti", "pealinn ja suurim sadam üldse?", *CAPITALS[5:8]]
    right = [*CAPITALS[8:], "4. Mis on Norra pealinn?", "A) Oslo", "B) Bergen", "C) Molde", "", ""]

    def loose_words(page):
        for row in (0, 5):
            write(page, 255, 100 + 16 * row, "riigi")

    rows = [f"{a}\t\t{b}" for a, b in zip(left, right, strict=True)]
    reading = read(tmp_path, rows, key=KEY + "4,A\n", draw=loose_words)
    assert reading.candidates[0].content.question.startswith("Mis linn on juba ammu olnud Eesti riigi pealinn")
    assert chosen(reading) == [*CITIES, "Oslo"]
