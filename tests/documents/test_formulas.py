"""Formulas, with their parts placed as TeX, Typst, browsers and word processors place them."""

import unicodedata
from itertools import combinations

import pymupdf
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from estdata.documents.drawings import spell_out_drawings
from estdata.documents.formulas import has_two_storeys
from estdata.documents.load import read_document
from estdata.documents.maths_signs import mend_signs
from estdata.documents.model import Line, Page, Shape, Style, Word
from estdata.documents.rows import rows_of, whole_words
from estdata.documents.script_glyphs import has_script_glyphs
from tests.exams.test_task_forms import KEY
from tests.support.pages import CAPITALS, codes, read, write

BASE = 100


def word(text, x0, x1, drop=0, size=11, font="CMR10"):
    return Word(text, x0, x1, BASE + drop, size, Style(font))


def bar(x0, x1, drop):
    return Shape(x0, BASE + drop - 0.45, x1, BASE + drop + 0.45, "rule")


def written(*fragments, bars=()):
    """The rows of a page with these words or lists of words, and whether any of them is in doubt."""
    lines = [Line(whole_words(own if isinstance(own, list) else [own])) for own in fragments]
    page = Page(1, 595, 842, [Line([word("on", 180, 196)]), *lines], list(bars))
    spell_out_drawings(page)
    mend_signs([page])
    rows = rows_of(page.fragments)
    return [row.text for row in rows], {own.doubt for row in rows for own in row.words} - {None}


HUNG = word("√", 200, 209, -9, font="CMSY10")


@pytest.mark.parametrize(
    ("parts", "bars", "text"),
    [
        ([HUNG, word("2", 209, 214.5)], [bar(208.6, 215, -9.2)], "√2"),
        ([HUNG, word("2,", 209, 217.5)], [bar(208.6, 215, -9.2)], "√2,"),
        ([HUNG, [word("x", 209, 215), word("+", 218, 226), word("1", 229, 234)]], [bar(208.6, 235, -9.2)], "√(x + 1)"),
        ([word("₃√", 200, 209, -9), word("27", 209, 220)], [bar(208.6, 220.5, -9.2)], "³√27"),
        ([HUNG, word("27", 209, 220), word("3", 200, 203, -4.5, 6)], [bar(208.6, 220.5, -9.2)], "³√27"),
        ([word("4√x+1", 200, 235)], [bar(214, 235, -9.2)], "4√(x+1)"),
        ([word("\ufffd", 200, 211, -9.7, font="CMEX10"), word("2", 211, 216.5)], [bar(210.6, 217, -9.9)], "√2"),
    ],
)
def test_a_root_is_written_in_its_line(parts, bars, text):
    assert written(*parts, bars=bars) == ([f"on {text}"], set())


@pytest.mark.parametrize(
    ("parts", "bars", "text"),
    [
        ([HUNG, word("3x", 209, 221)], [bar(208.6, 215.4, -9.2)], "√(3)x"),
        (
            [word("√", 201.6, 208.6, -11, 8), word("3", 208.6, 212.9, -4.4, 8), word("2", 205, 209.3, 3.8, 8)],
            [bar(201, 213.3, -2.7), bar(208.3, 213.2, -11.1)],
            "(√3)/2",
        ),
        (
            [word("√", 200, 211, -0.6), word("1", 212.1, 216.5, -4.3, 8), word("2", 212.1, 216.5, 3.8, 8)],
            [bar(210.5, 218.1, -10.8), bar(211.6, 217, -2.7)],
            "√(1/2)",
        ),
        (
            [
                [word("1", 200, 205.9), word("1", 206, 210.3, -4.3, 8)],
                [word("2", 206, 210.3, 3.8, 8), word("m", 214, 222)],
            ],
            [bar(205.6, 210.7, -2.7)],
            "1 1/2 m",
        ),
        ([word("0.3", 200, 214)], [bar(208, 214.5, -8.9)], "0.3\u0305"),
        ([word("AB", 200, 216)], [bar(199.6, 216.4, -9.2)], "A\u0305B\u0305"),
        ([[word("2", 200, 205.5), word("2", 205.5, 209.7, -4, 8), word("3", 209.7, 213, -6.8, 6)]], [], "2²³"),
        ([word("\ufffd", 200, 211, -8.2, font="CMEX10"), word("k", 214, 220)], [], "\ufffd k"),
        ([word("−−→", 200, 217, -7.5), word("AB", 200, 216.5)], [], "−−→ AB"),
    ],
)
def test_what_one_line_cannot_show_is_in_doubt(parts, bars, text):
    assert written(*parts, bars=bars) == ([f"on {text}"], {"formula"})


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([[word("x\u0338", 200, 206), word("=", 210, 218), word("3", 221, 227)]], "x ≠ 3"),
        ([[word("x", 200, 206), word("/∈", 210, 218), word("A", 221, 227)]], "x ∉ A"),
        ([[word("30", 200, 211), word("◦", 211, 215, -4, 8)]], "30°"),
        ([word("14", 200, 208.9, -4, 8), [word("6", 200, 204.6, 2.9, 8), word("C", 209.2, 217)]], "¹⁴₆C"),
        ([word("𝑓𝑓(𝑥𝑥)", 200, 220)], "𝑓(𝑥)"),
        ([[word("𝑎𝑎", 200, 212), word("𝑏+𝑐+𝑑", 216, 250)]], "𝑎𝑎 𝑏+𝑐+𝑑"),
    ],
)
def test_signs_that_the_text_layer_has_in_pieces(parts, text):
    assert written(*parts) == ([f"on {text}"], set())


@pytest.mark.parametrize("text", ["𝑥𝑥+𝑏𝑏𝑏𝑏", "ሺ1ሻ"])
def test_letters_that_word_may_have_misnamed(text):
    assert written(word(text, 200, 230, font="CambriaMath"))[1] == {"garbled"}


def test_an_underline_is_no_bar_over_the_next_line():
    assert written(word("AB", 200, 216), word("CD", 200, 216, 11), bars=[bar(200, 216, 1.5)]) == (
        ["on AB", "CD"],
        set(),
    )


@pytest.mark.parametrize(
    ("text", "is_hard"),
    [("(⁵₂)", True), ("∑ k", True), ("a\u20d7", True), ("{x = 1", True), ("SO₄²⁻ ja x₁²", False), ("( ²³⁵₉₂U)", False)],
)
def test_signs_of_two_storeys(text, is_hard):
    assert has_two_storeys(text) == is_hard


def test_an_option_keeps_its_root(tmp_path):
    def draw(page):
        write(page, 66, 123, "√")
        write(page, 72, 132, "2")
        page.draw_line((72, 122.8), (78.2, 122.8), width=0.4)

    reading = read(tmp_path, [*CAPITALS[:2], "B)", *CAPITALS[3:]], key=KEY, draw=draw)
    assert (reading.candidates[0].content.options, codes(reading)[0]) == (["Tartu", "√2", "Narva"], [])


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_fonts_own_raised_digits_that_it_names_as_plain_ones(tmp_path, is_damaged):
    with pymupdf.open() as document:
        write(document.new_page(), 50, 100, "10² m ja 2 H₂O")
        font = document.get_page_fonts(0)[0][0]
        glyph = pymupdf.Font("helv").has_glyph
        names = "".join(
            f"<{glyph(ord(char)):04x}> <{ord(name):04x}>\n"
            for char, name in zip("10²₂2 mjaHO", "10222 mjaHO", strict=True)
        )
        cmap = f"1 begincodespacerange <0000> <ffff> endcodespacerange 11 beginbfchar\n{names}endbfchar"
        document.update_stream(int(document.xref_get_key(font, "ToUnicode")[1].split()[0]), cmap.encode())
        if is_damaged:
            document.xref_set_key(font, "ToUnicode", "9999 0 R")
        document.save(tmp_path / "paper.pdf")
    with pymupdf.open(tmp_path / "paper.pdf") as document:
        assert has_script_glyphs(document) != is_damaged
    if not is_damaged:
        assert [f.text for f in read_document(tmp_path / "paper.pdf", "et").pages[0].fragments] == ["10² m ja 2 H₂O"]


WORDS = st.builds(
    lambda text, x, drop, size: word(text, x, x + 0.5 * size * len(text), drop, size),
    st.sampled_from(["√", "₃√", "4√x", "2", "3x,", "1¹", "₂)", "AB", "→", "x+y"]),
    st.integers(0, 4).map(lambda step: 200 + 5.5 * step),
    st.sampled_from([-11, -9, -4.3, 0, 3.8, 7]),
    st.sampled_from([6, 8, 11]),
)
BARS = st.builds(
    lambda x, width, drop: bar(x, x + width, drop),
    st.integers(0, 4).map(lambda step: 199.6 + 5.5 * step),
    st.sampled_from([5, 6.3, 12, 18]),
    st.sampled_from([-11.1, -9.2, -2.7]),
)


@given(st.lists(WORDS, max_size=5), st.lists(BARS, max_size=3))
@settings(max_examples=400)
def test_no_arrangement_of_parts_and_bars_loses_or_doubles_a_letter_or_digit(parts, bars):
    def letters(texts):
        return sorted(filter(str.isalnum, unicodedata.normalize("NFKC", "".join(texts))))

    assume(all(abs(a.base - b.base) > 7 or a.x1 <= b.x0 or b.x1 <= a.x0 for a, b in combinations(parts, 2)))
    assume(len({(own.text, own.x0) for own in parts}) == len(parts))  # twice in one place is overprinted bold
    printed = letters(own.text for own in parts)
    page = Page(1, 595, 842, [Line([own]) for own in parts], bars)
    spell_out_drawings(page)
    mend_signs([page])
    assert letters(fragment.text for fragment in page.fragments) == printed
