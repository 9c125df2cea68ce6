import pymupdf
import pytest

from estdata.documents.columns import reading_order
from estdata.documents.drawings import spell_out_drawings
from estdata.documents.load import read_document
from estdata.documents.model import Line, Word
from estdata.documents.prose import Prose
from tests.support.pages import make_pdf, write


def lines_of(tmp_path, draw, rows=()):
    pages = read_document(make_pdf(tmp_path / "page.pdf", rows, draw=draw), "et").pages
    spell_out_drawings(pages[0])
    return reading_order(pages)


def text_of(tmp_path, draw):
    return [line.text for line in lines_of(tmp_path, draw)]


def width(text, size=11):
    return pymupdf.Font("helv").text_length(text, size)


def test_a_ligature_is_spelled_out_and_a_square_stays(tmp_path):
    assert text_of(tmp_path, lambda page: write(page, 50, 100, "ﬁlm 5 m²")) == ["film 5 m²"]


def test_a_detached_accent_joins_its_letter(tmp_path):
    def draw(page):
        write(page, 50, 100, "Kusimus")
        write(page, 50 + width("K") + 1, 100, "¨")

    assert text_of(tmp_path, draw) == ["Küsimus"]


def test_a_small_comma_under_a_letter_is_its_accent(tmp_path):
    def draw(page):
        write(page, 50, 100, "Bucures")
        write(page, 50 + width("Bucures") - 3.6, 101.5, ",", size=6)
        write(page, 50 + width("Bucures"), 100, "ti, linn")

    assert text_of(tmp_path, draw) == ["București, linn"]


def test_a_gap_after_an_arrow_is_a_space(tmp_path):
    def draw(page):
        write(page, 50, 100, "→", font="symb")
        write(page, 50 + pymupdf.Font("symb").text_length("→", 11) + 3, 100, "jänes")

    assert text_of(tmp_path, draw) == ["→ jänes"]


@pytest.mark.parametrize("by_letter", [False, True])
def test_overprinted_bold_is_read_once(tmp_path, by_letter):
    text = "B) 1918. aasta jäääär"

    def draw(page):
        for at, piece in enumerate(text if by_letter else [text]):
            for shift in (0, 0.3):
                write(page, 50 + width(text[:at]) + shift, 100, piece)

    assert text_of(tmp_path, draw) == [text]


def test_raised_and_lowered_text(tmp_path):
    def draw(page):
        x = 50
        for text, rise in (("SO", 0), ("4", -2), ("2-", 4), (" ja ", 0), ("14", 4), ("C ja x", 0), ("q+1", 4)):
            write(page, x, 100 - rise, text, size=7 if rise else 11)
            x += width(text, 7 if rise else 11)

    assert text_of(tmp_path, draw) == ["SO₄²⁻ ja ¹⁴C ja x^(q+1)"]


def test_a_fraction(tmp_path):
    def draw(page):
        write(page, 50, 100, "A)")
        write(page, 70, 94, "35")
        page.draw_line((69, 96.5), (83, 96.5), width=0.5)
        write(page, 70, 107, "64")

    assert text_of(tmp_path, draw) == ["A) 35/64"]


def test_what_a_reader_cannot_see_is_left_out(tmp_path):
    def draw(page):
        write(page, 60, 100, "Nähtav")
        write(page, 60, 120, "valge", colour=(1, 1, 1))
        write(page, 60, 140, "mikrokiri", size=1.5)
        write(page, 60, 820, "Vastus: B")
        page.draw_rect((55, 150, 150, 170), fill=(0, 0, 0))
        write(page, 60, 164, "Tumedal", colour=(1, 1, 1))
        page.set_cropbox(pymupdf.Rect(50, 50, 545, 780))

    assert text_of(tmp_path, draw) == ["Nähtav", "Tumedal"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["majan-", "dus"], "majandus"),
        (["Ida-", "Eesti"], "Ida-Eesti"),
        (["e-", "kiri"], "e-kiri"),
        (["põllu-", "ja metsamaa"], "põllu- ja metsamaa"),
        (["võib-olla või võib-", "olla"], "võib-olla või võib-olla"),
        (["1990-", "ndad"], "1990-ndad"),
    ],
)
def test_hyphens_at_a_line_end(tmp_path, rows, expected):
    lines = lines_of(tmp_path, None, rows)
    assert Prose(lines, ["ja"]).text(lines) == expected


def test_a_hyphen_printed_for_a_soft_one_is_dropped():
    lines = [Line([Word(text, 0, 50, 10 + 12 * at, 10)]) for at, text in enumerate(["tava\xadli\xad-", "selt"])]
    assert Prose(lines).text(lines) == "tavaliselt"
