"""What is printed or lies round a card's letters: bullets, signs, strips, emblems and the table."""

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageDraw

from estdata.cards.bullets import without_bullets
from estdata.cards.faces import evened
from estdata.cards.outline import find_outlines
from estdata.cards.proofing import proofed
from estdata.documents.segments import joined, segment
from estdata.documents.tesseract import OcrWord
from tests.cards.test_faces import CREAM, NAVY, lines_on, write


def typeset(rows, font="helv", size=36):
    """In a typeface that has Estonian letters."""
    with pymupdf.open() as document:
        page = document.new_page(width=600, height=30 + 1.5 * size * len(rows))
        writer = pymupdf.TextWriter(page.rect)
        for at, row in enumerate(rows):
            writer.append((40, 15 + size + 1.5 * size * at), row, pymupdf.Font(font), size)
        writer.write_text(page)
        pixmap = page.get_pixmap(colorspace=pymupdf.csGRAY)
        return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width).copy()


def proof(printed, read):
    """`read` has a word for each that Tesseract would give, and they share the line by their lengths."""
    found = segment(typeset([printed]))
    (snippet,) = joined(found.snippets, found.size)
    step, words, left = (snippet.x1 - snippet.x) // len(read), [], snippet.x
    for text in read.split():
        words.append(OcrWord(text, 95, left, 0, step * len(text), 0))
        left += step * (len(text) + 1)
    return [(word.text, word.confidence >= 70) for word in proofed(snippet, words, found.size)]


@pytest.mark.parametrize(
    ("printed", "read", "expected"),
    [
        ("50 km", "50km", [("50", True), ("km", True)]),
        ("1 kg", "1kg", [("1", True), ("kg", True)]),
        ("Ag", "AS", [("AS", False)]),
        ("50km", "50km", [("50km", True)]),
        ("83 872", "83872", [("83", True), ("872", True)]),
        ("1911", "1911", [("1911", True)]),
        ("Buzz Aldrin", "BuzzAldrin", [("Buzz", True), ("Aldrin", True)]),
        ("2,72", "272", [("2,72", False)]),
        ("8 h", "Sh", [("8", True), ("h", True)]),
        ("8 s", "85", [("8", True), ("s", False)]),
        ("21", "2]", [("21", False)]),
        ("J. Liiv", "). Liiv", [("J.", False), ("Liiv", True)]),
        ("C) 5", ")5", [("C)5", True)]),
        ("jää", "jaa", [("jaa", False)]),
        ("jää", "jää", [("jää", True)]),
        ("kui suur", "kui Suur", [("kui", True), ("suur", True)]),
        ("kui Suur", "kui Suur", [("kui", True), ("Suur", True)]),
        ("film „Kevade“?", "film ,Kevade?", [("film", True), ("„Kevade“?", True)]),
    ],
)
def test_signs_are_checked_against_the_ink(printed, read, expected):
    assert proof(printed, read) == expected


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize(
    ("rows", "font", "expected"),
    [
        (["• Riia", "• Valga", "• öödel"], "helv", "•••"),
        (["– 91", "– Fe", "– 8 h"], "tiit", "–––"),
        (["A) –5", "B) –3", "C) –1"], "helv", ""),
        (["A – Riia", "B – Valga", "C – Võru"], "helv", ""),
        (["A) A. Haava", "B) L. Koidula", "C) M. Under"], "cour", ""),
        (["öödel", "öösid", "ööde"], "tiro", ""),
    ],
)
def test_bullets_are_told_from_stops_accents_and_minus_signs(rows, font, expected, turn):
    picture = np.ascontiguousarray(np.rot90(typeset(rows, font), turn))
    assert "".join(bullet.text for bullet in without_bullets(picture, bool(turn % 2))[1]) == expected


@pytest.mark.real
def test_bulleted_options_under_a_strip_one_line_high(tmp_path):
    card = Image.new("RGB", (700, 1060), CREAM)
    draw = ImageDraw.Draw(card)
    draw.rounded_rectangle((40, 100, 660, 150), 14, NAVY)
    write(card, (60, 125), "Mis on Soome pealinn?", 32, CREAM, "lm")
    for at, text in enumerate(["Turu", "Oulu", "Helsingi"]):
        draw.ellipse((60, 196 + 50 * at, 74, 210 + 50 * at), NAVY)
        write(card, (92, 203 + 50 * at), text, anchor="lm")
    expected = ["Mis on Soome pealinn?", "• Turu", "• Oulu", "• Helsingi"]
    assert lines_on(card.rotate(180), tmp_path) == {2: expected}


@pytest.mark.real
def test_a_small_number_and_an_emblem_beside_a_large_answer(tmp_path):
    card = Image.new("RGB", (700, 1060), CREAM)
    write(card, (600, 50), "58", 26)
    write(card, (350, 470), "2011", 50, anchor="mm")
    ImageDraw.Draw(card).regular_polygon((350, 850, 50), 5, fill=NAVY)
    ImageDraw.Draw(card).line((60, 850, 640, 850), NAVY, 3)
    assert lines_on(card, tmp_path) == {0: ["58", "2011"]}


def test_large_bold_letters_are_neither_discs_nor_emblems():
    card = np.full((900, 600), 255, np.uint8)
    small, large = typeset(["Seda küsitakse üsna sageli ja"] * 3, size=22), typeset(["Eno Kivi, Narva"], "hebo", 64)
    card[400 : 400 + len(small)], card[200 : 200 + len(large)] = small, large
    even = evened(cv2.cvtColor(card, cv2.COLOR_GRAY2RGB))
    assert (even[200:330] < 128).sum() == pytest.approx((large < 128).sum(), rel=0.04)


def card_with_print(size, paper=CREAM):
    card = Image.new("RGB", size, paper)
    for row in range(5):
        write(card, (20, 60 + 24 * row), "Mis on Soome pealinn?", 16)
    return card


@pytest.mark.parametrize("bands", [[(0, 0, 300, 40)], [(0, 0, 300, 40), (0, 410, 300, 450)]])
def test_a_band_on_a_tightly_cropped_card_is_no_table(bands):
    card = card_with_print((300, 450))
    for band in bands:
        ImageDraw.Draw(card).rectangle(band, NAVY)
    (outline,) = find_outlines(np.asarray(card))
    assert outline.corners.tolist() == [[0, 0], [300, 0], [300, 450], [0, 450]]


@pytest.mark.parametrize("seed", range(3))
def test_cards_at_mixed_angles_on_a_grained_table(seed):
    grain = np.random.default_rng(seed).standard_normal((110, 7), np.float32)
    wood = (168, 120, 74) * (1 + 0.09 * cv2.resize(grain, (700, 700), interpolation=cv2.INTER_CUBIC))[..., None]
    sheet = Image.fromarray(wood.clip(0, 255).astype(np.uint8))
    centres = [(185, 185), (515, 185), (185, 515), (515, 515)]
    for (x, y), angle in zip(centres, (3, 88, 272, 175), strict=True):
        card = card_with_print((200, 290)).convert("RGBA").rotate(angle, Image.BICUBIC, expand=True)
        sheet.paste(card, (x - card.width // 2, y - card.height // 2), card)
    outlines = find_outlines(np.asarray(sheet))
    assert np.array([outline.corners.mean(axis=0) for outline in outlines]) == pytest.approx(np.array(centres), abs=4)
    assert [cv2.contourArea(outline.corners) for outline in outlines] == pytest.approx([200 * 290] * 4, rel=0.06)


def test_dust_at_a_cards_edge_does_not_part_it():
    sheet = Image.new("RGB", (500, 700), (240, 240, 240))
    sheet.paste(card_with_print((360, 560), (245, 225, 80)), (70, 70))
    for x in (66, 429):
        ImageDraw.Draw(sheet).ellipse((x, 348, x + 4, 352), (70, 70, 70))
    assert len(find_outlines(np.asarray(sheet))) == 1


@pytest.mark.parametrize("turn", [0, 2])
def test_a_row_of_accents_is_no_dotted_line_either_way_up(turn):
    assert segment(np.ascontiguousarray(np.rot90(typeset(["talvel jäää alt"], "tibo"), turn))).marks == []


def test_a_tall_quotation_mark_stays_in_its_line():
    found = segment(typeset(["romaani „Rehepapp“ autor"], "tibo", 36))
    assert len(joined(found.snippets, found.size)) == 1
