"""What TeX's exam classes do: small type areas, long tables, and options run into a paragraph."""

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_more_layouts import CITIES, is_clean
from tests.exams.test_task_forms import KEY, STEMS, asked, chosen, contexts
from tests.support.pages import CAPITALS, answers, make_pdf, read, write

BROKEN = [CAPITALS[:1], CAPITALS[1:5], CAPITALS[5:9], CAPITALS[9:]]


def width(text, font="helv"):
    return pymupdf.Font(font).text_length(text, 11)


def test_a_footer_far_above_the_pages_edge(tmp_path):
    with pymupdf.open(make_pdf(tmp_path / "plain.pdf", *BROKEN)) as document:
        for page in document:
            write(page, 280, 660, f"Lehekülg {page.number + 1}")
        document.save(tmp_path / "paper.pdf")
    assert asked(read_paper(tmp_path / "paper.pdf").reading()) == STEMS


def test_a_note_to_turn_over_right_under_each_pages_text(tmp_path):
    pages = [[*page, "jätkub järgmisel lehel"] for page in BROKEN[:-1]]
    assert asked(read(tmp_path, *pages, BROKEN[-1])) == STEMS


def test_a_ruled_row_with_the_stem_in_one_cell_and_boxes_in_the_other(tmp_path):
    rows = []
    for at, stem in enumerate(STEMS):
        left = [f"{at + 1}. Mõtle järele:", "1. kus on valitsus;", "2. kus on parlament.", stem]
        first, second, third = (f"□ {line[3:]}" for line in CAPITALS[4 * at + 1 : 4 * at + 4])
        rows += [f"{a}\t\t{b}" for a, b in zip(left, (first, second, "", third), strict=True)]

    def rules(page):
        for y in range(88, 281, 64):
            page.draw_line((45, y), (500, y))
        for x in (45, 285, 500):
            page.draw_line((x, 88), (x, 280))

    reading = read(tmp_path, rows, key=KEY, draw=rules)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)
    assert [question[-len(stem) :] for question, stem in zip(asked(reading), STEMS, strict=True)] == STEMS


def test_a_passage_that_runs_on_from_its_announcement(tmp_path):
    text = [
        "Küsimused 1 kuni 3. Igal riigil on oma pealinn, kus asub ka selle valitsus.",
        "",
        "Seal elab palju inimesi ja sinna sõidab palju turiste.",
    ]
    reading = read(tmp_path, [*text, "", *CAPITALS], key=KEY)
    assert all("Igal riigil" in context and context.endswith("turiste.") for context in contexts(reading))


def test_an_initial_in_the_next_stem_is_no_further_option(tmp_path):
    paper = [
        "1. Mis on Eesti pealinn?",
        "\tA. Tartu B. Tallinn C. Narva",
        "2. Kus elas D. Kareva?",
        "\tA. Riias B. Tallinnas C. Oulus",
    ]
    assert asked(read(tmp_path, paper)) == [STEMS[0], "Kus elas D. Kareva?"]


def test_bold_letters_with_uneven_spaces_in_one_row(tmp_path):
    def options(page):
        for row in range(3):
            x = 70
            for letter, text, gap in zip("ABCD", ("üks", "kaks", "kolm", "neli"), (12, 10, 10, 10), strict=True):
                write(page, x, 116 + 32 * row, letter, font="hebo")
                write(page, x + 12, 116 + 32 * row, text)
                x += 12 + width(text) + gap

    reading = read(tmp_path, [line for stem in CAPITALS[::4] for line in (stem, "")], draw=options)
    assert [item.content.options for item in reading.candidates] == [["üks", "kaks", "kolm", "neli"]] * 3


def test_a_drawn_blank_between_bold_words_is_kept(tmp_path):
    def blank(page):
        end = 50 + width("1. Eesti pealinn", "hebo")
        page.draw_line((end + 3, 101), (end + 60, 101))
        write(page, end + 63, 100, "on mere ääres.", font="hebo")

    reading = read(tmp_path, ["*1. Eesti pealinn", *CAPITALS[1:]], draw=blank)
    assert asked(reading)[0] == "Eesti pealinn ____ on mere ääres."


def test_an_underlined_heading_over_a_short_line_is_no_fraction(tmp_path):
    def underline(page):
        end = 50 + width("Küsimus 1", "hebo")
        page.draw_line((50, 102), (end, 102))
        write(page, end + 4, 100, ": Mis on Eesti")

    rest = [f"*Küsimus {line[0]} :{line[2:]}" if line[0].isdigit() else line for line in CAPITALS[1:]]
    reading = read(tmp_path, ["*Küsimus 1", "pealinn ?", *rest], key=KEY, draw=underline)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_a_stem_that_is_longer_than_the_lettered_options_in_the_next_cell(tmp_path):
    left = ["1. Mõtle järele.", "Seal on valitsus.", "Seal on parlament.", "", "", STEMS[0]]
    rows = [f"{a}\t\t{b}" for a, b in zip(left, [*CAPITALS[1:4], "", "", ""], strict=True)]

    def rules(page):
        page.draw_rect((45, 88, 285, 186))
        page.draw_rect((285, 88, 500, 186))

    first = read(tmp_path, [*rows, "", *CAPITALS[4:]], key=KEY, draw=rules).candidates[0].content
    assert (first.question.endswith(STEMS[0]), first.options) == (True, ["Tartu", "Tallinn", "Narva"])


def test_a_key_at_the_end_that_is_the_paper_again_with_framed_letters(tmp_path):
    with pymupdf.open(make_pdf(tmp_path / "plain.pdf", CAPITALS, ["", *CAPITALS])) as document:
        for y in (100 + 16 * row for row in (3, 6, 12)):
            corners = [(46, y - 10), (66, y - 10), (66, y + 4), (46, y + 4)]
            for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
                document[1].draw_line(start, end, width=0.4)
        document.save(tmp_path / "paper.pdf")
    reading = read_paper(tmp_path / "paper.pdf").reading()
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_solutions_under_numbered_headings(tmp_path):
    key = [line for at, letter in enumerate("BAC", 1) for line in (f"*Vastus {at}", f"Õige vastus: {letter}")]
    assert answers(read(tmp_path, CAPITALS, key=key)) == [1, 0, 2]


@pytest.mark.parametrize("opening", ["Tekst küsimuste A1–A3 juurde.", "Loe teksti ja vasta küsimustele."])
def test_a_passage_in_one_paragraph_with_the_call_to_read_it(tmp_path, opening):
    text = [
        f"{opening} Eesti, Läti ja Soome pealinn asuvad mere ääres:",
        "igas neist on suur sadam, kust väljuvad laevad teistesse riikidesse, ja igas neist",
        "töötab ka valitsus, mis juhib oma riiki.",
    ]
    paper = [f"A{line}" if line[0].isdigit() else line for line in CAPITALS]
    reading = read(tmp_path, ["*Geograafia test", "", *text, "", *paper])
    assert all("pealinn asuvad mere ääres" in context for context in contexts(reading))


def test_an_amount_that_wraps_to_the_start_of_a_tasks_line_is_no_number(tmp_path):
    stem = ["Kaardi mõõtkava on väike ja kahe torni vaheline kaugus sellel kaardil on", "7 cm. Kui pikk on see maa?"]
    paper = ["*Ülesanne 1", *stem, "A) 1 km", "B) 2 km", "*Ülesanne 2", STEMS[0], *CAPITALS[1:4]]
    assert [item.content.question for item in read(tmp_path, paper).candidates] == [" ".join(stem), STEMS[0]]
