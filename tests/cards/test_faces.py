"""From a picture to the cards on it and their lines."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from estdata.cards.faces import evened, read_faces
from estdata.cards.outline import find_outlines
from estdata.cards.proofing import proofed
from estdata.cards.rereading import reread
from estdata.documents.letter_shapes import match_shape
from estdata.documents.segments import joined, segment
from estdata.documents.tesseract import OcrWord, Tesseract

CREAM, NAVY, INK = (245, 235, 200), (25, 40, 90), (25, 25, 25)


def write(image, place, text, size=34, colour=INK, anchor="la"):
    ImageDraw.Draw(image).text(place, text, colour, ImageFont.load_default(size), anchor=anchor)


def lines_on(card, folder):
    sheet = Image.new("RGB", (card.width + 160, card.height + 160), (70, 70, 70))
    sheet.paste(card, (80, 80))
    sheet.filter(ImageFilter.GaussianBlur(0.7)).save(folder / "scan.jpg", quality=85)
    (face,) = read_faces(folder / "scan.jpg", 1, "scan.jpg", Tesseract("et"))
    return {half.turn: [line.text for line in half.lines] for half in face.halves}


def snippet_of(text):
    image = Image.new("RGB", (500, 90), "white")
    write(image, (20, 20), text)
    found = segment(np.asarray(image.convert("L")))
    (snippet,) = joined(found.snippets, found.size)
    return snippet, found.size


def as_read(snippet, text, confidence=95):
    return [OcrWord(text, confidence, snippet.x, 0, snippet.x1 - snippet.x, 0)]


@pytest.mark.real
@pytest.mark.parametrize(("letter", "size", "angle"), [("D", 150, 90), ("b", 40, 270)])
def test_lone_letters_in_a_frame_on_a_sideways_back(tmp_path, letter, size, angle):
    card = Image.new("RGB", (700, 1060), CREAM)
    ImageDraw.Draw(card).rounded_rectangle((22, 22, 678, 1038), 25, None, NAVY, 4)
    write(card, (350, 260), letter, size, anchor="mm")
    card = card.rotate(180)
    write(card, (350, 260), "A", size, anchor="mm")
    turn = 4 - angle // 90
    assert lines_on(card.rotate(angle, expand=True), tmp_path) == {turn: ["A"], (turn + 2) % 4: [letter]}


@pytest.mark.real
def test_letters_in_badges_under_a_band_on_paper_of_middle_tone(tmp_path):
    card = Image.new("RGB", (700, 1060), (120, 190, 190))
    draw = ImageDraw.Draw(card)
    draw.rectangle((0, 0, 700, 90), (170, 35, 40))
    write(card, (560, 30), "#104", colour="white")
    write(card, (60, 115), "Mis on Soome pealinn?")
    badges = [(draw.ellipse, NAVY, "white"), (draw.ellipse, None, INK), (draw.rectangle, NAVY, "white")]
    for at, ((shape, fill, colour), text) in enumerate(zip(badges, ["Turu", "Oulu", "Helsingi"], strict=True)):
        shape((60, 180 + 56 * at, 106, 226 + 56 * at), fill, NAVY, 2)
        write(card, (83, 203 + 56 * at), "ABC"[at], 30, colour, "mm")
        write(card, (125, 203 + 56 * at), text, anchor="lm")
    assert lines_on(card, tmp_path) == {0: ["#104", "Mis on Soome pealinn?", "A Turu", "B Oulu", "C Helsingi"]}


def test_paper_of_any_tone_comes_out_white():
    for tone in (40, 110, 150, 184, 240):
        card = Image.new("RGB", (400, 600), (tone,) * 3)
        write(card, (40, 60), "Tartu", 24, "white" if tone < 130 else INK)
        even = evened((np.asarray(card) * np.linspace(1, 0.85, 400)[None, :, None]).astype(np.uint8))
        assert even[120:].min() > 240 and even[50:100].min() < 110


def sheet_of(table, papers, gap, band=None):
    sheet = Image.new("RGB", (700, 900), table)
    for at, paper in enumerate(papers):
        x, y = 60 + at % 2 * (240 + gap), 60 + at // 2 * (360 + gap)
        draw = ImageDraw.Draw(sheet)
        draw.rounded_rectangle((x + 2, y + 2, x + 241, y + 361), 14, tuple(level // 2 for level in table))
        draw.rounded_rectangle((x, y, x + 238, y + 358), 14, paper)
        if band:
            draw.rectangle((x, y, x + 238, y + 30), band)
        for row in range(4):
            write(sheet, (x + 25, y + 50 + 22 * row), "Mis on Soome pealinn?", 16, "white" if paper == NAVY else INK)
    return np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.6)))


@pytest.mark.parametrize(
    ("table", "papers", "gap", "band"),
    [
        ((60, 60, 60), [CREAM] * 4, 0, None),
        ((240, 240, 240), [CREAM, NAVY, NAVY], 1, None),
        ((250, 250, 250), [(250, 250, 250)] * 4, 40, None),
        ((240, 240, 240), [NAVY] * 2, 40, (240, 240, 240)),
    ],
    ids=["touching", "touching, one missing", "white on white", "band of the table's colour"],
)
def test_each_card_is_found_square(table, papers, gap, band):
    outlines = find_outlines(sheet_of(table, papers, gap, band))
    assert len(outlines) == len(papers)
    for at, outline in enumerate(outlines):
        centre = (180 + at % 2 * (240 + gap), 240 + at // 2 * (360 + gap))
        assert outline.corners.mean(axis=0) == pytest.approx(centre, abs=18)
        assert abs(outline.corners[0, 1] - outline.corners[1, 1]) < 6


def test_shapes_are_known_in_another_typeface():
    characters = "ABCDabcd123456789"
    found = [match_shape(snippet_of(character)[0].image).character for character in characters]
    assert "".join(found).lower() == characters.lower()


@pytest.mark.parametrize(
    ("printed", "read", "expected"),
    [
        ("B", "g", [("B", True)]),
        ("C: 6", "C:", [("C:", True), ("6", True)]),
        ("1632", "1682", [("1682", False)]),
        ("100g", "1009", [("1009", False)]),
        ("2  kg", "2kg", [("2", True), ("kg", True)]),
        ("#17", "417", [("#17", True)]),
    ],
)
def test_a_reading_is_checked_against_the_shapes(printed, read, expected):
    snippet, size = snippet_of(printed)
    words = proofed(snippet, as_read(snippet, read), size)
    assert [(word.text, word.confidence >= 70) for word in words] == expected


@pytest.mark.real
@pytest.mark.parametrize(("first", "sure"), [("Vilnius", True), ("Vilmius", False)])
def test_a_word_is_sure_only_if_it_is_read_twice(first, sure):
    snippet, size = snippet_of("Vilnius")
    (word,) = reread({snippet: as_read(snippet, first, 100)}, size, Tesseract("et"))[snippet]
    assert (word.confidence >= 70) == sure


def test_a_question_mark_is_no_superscript():
    snippet, size = snippet_of("Mis see on?")
    assert snippet.scripts(size) == []
    image = Image.new("RGB", (500, 90), "white")
    write(image, (20, 30), "Kokku 12 m")
    write(image, (24 + ImageFont.load_default(34).getlength("Kokku 12 m"), 29), "2", 24)
    found = segment(np.asarray(image.convert("L")))
    (snippet,) = found.snippets
    assert snippet.scripts(found.size) == [pytest.approx(snippet.x1 - 8, abs=4)]


def test_a_tiny_picture_holds_no_card(tmp_path):
    Image.new("RGB", (3, 1)).save(tmp_path / "dot.png")
    assert read_faces(tmp_path / "dot.png", 1, "dot.png", Tesseract("et")) == []


@pytest.mark.parametrize(("printed", "read"), [("I.", "1."), ("II", "l|"), ("I", "1"), ("1.", "1."), ("1", "1")])
def test_bare_strokes_are_a_capital_i(printed, read):
    snippet, size = snippet_of(f"Karl {printed}")
    left = int(snippet.boxes[4, 0])
    words = [
        OcrWord("Karl", 95, snippet.x, 0, left - 8 - snippet.x, 0),
        OcrWord(read, 95, left, 0, snippet.x1 - left, 0),
    ]
    assert proofed(snippet, words, size)[1].text == printed


def test_cards_that_lie_edge_to_edge_with_no_seam_are_parted_at_their_corners():
    sheet = Image.new("RGB", (700, 900), (60, 60, 60))
    for at in range(4):
        x, y = 60 + at % 2 * 240, 60 + at // 2 * 360
        ImageDraw.Draw(sheet).rounded_rectangle((x, y, x + 240, y + 360), 14, CREAM)
        write(sheet, (x + 25, y + 50), "Mis on Soome pealinn?", 16, INK)
    assert len(find_outlines(np.asarray(sheet))) == 4
