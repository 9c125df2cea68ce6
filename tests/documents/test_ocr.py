import os

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageFont

from estdata.cache import Cache
from estdata.documents.load import read_document
from estdata.documents.model import Word
from estdata.documents.rows import rows_of
from estdata.documents.segments import segment
from estdata.documents.snippet_ocr import reread_labels
from estdata.documents.spelling import ocr_doubts
from estdata.documents.tesseract import Tesseract
from estdata.exams.read import read_paper
from estdata.exams.sample import write_sample
from tests.support.pages import make_pdf
from tests.support.scans import scanned

pytestmark = pytest.mark.real
ROWS = [
    "1. Millest tehakse šokolaadi ja kus hoitakse autot?",
    "A) Õunast ja köögis",
    "B) Kakaost ja garaažis",
    "C) Ülasest ja järves",
    "2. Millisel aastal algas sõda?",
    "A) 1914",
    "B) 1918",
    "C) 1920",
]
OPTIONS = [["Õunast ja köögis", "Kakaost ja garaažis", "Ülasest ja järves"], ["1914", "1918", "1920"]]


@pytest.mark.parametrize(("suffix", "angle"), [("png", 2), ("jpg", 89), ("pdf", 181.5), ("tif", -93)])
def test_a_scan_is_read_whichever_way_it_lies(tmp_path, suffix, angle):
    (image,) = scanned(make_pdf(tmp_path / "digital.pdf", ROWS), angle)
    image.save(path := tmp_path / f"scan.{suffix}", resolution=300, compress_level=1)
    first, second = read_paper(path).reading().candidates
    assert (first.content.question, [first.content.options, second.content.options]) == (ROWS[0][3:], OPTIONS)
    scale = 300 / 72 if suffix == "pdf" else 1
    crop = image.crop([round(value * scale) for value in second.origin.regions[0].bbox])
    assert min(crop.size) > 150 and max(crop.size) < 900 and crop.getextrema()[0] < 70


def test_a_tiff_of_several_pages_with_a_blank_one(tmp_path):
    first, *rest = scanned(make_pdf(tmp_path / "digital.pdf", ROWS[:4], [], ROWS[4:]), dpi=200)
    first.save(tmp_path / "scan.tiff", save_all=True, append_images=rest)
    reading = read_paper(tmp_path / "scan.tiff").reading()
    assert [candidate.origin.regions[0].page for candidate in reading.candidates] == [1, 3]
    assert "page 2 was not read: it is blank" in [notice.message for notice in reading.notices]


def test_a_pictured_back_cover_adds_nothing_to_the_last_question(tmp_path):
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(900, 900)), (0, 0), 5)
    Image.fromarray(cv2.normalize(noise, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)).save(tmp_path / "cover.png")
    with pymupdf.open(make_pdf(tmp_path / "digital.pdf", ROWS)) as document:
        document.new_page().insert_image((100, 100, 400, 400), filename=tmp_path / "cover.png")
        document.save(tmp_path / "covered.pdf")
    reading = read_paper(tmp_path / "covered.pdf").reading()
    assert [candidate.content.options for candidate in reading.candidates] == OPTIONS
    assert "page 2 was not read: it has a picture but no text" in [notice.message for notice in reading.notices]


def test_the_tasks_of_a_scanned_state_exam(tmp_path):
    paper, key = write_sample(tmp_path)
    scanned(paper)[0].save(tmp_path / "scan.jpg", quality=80)
    digital, scan = (read_paper(path, key).reading().candidates for path in (paper, tmp_path / "scan.jpg"))
    unflagged = [candidate.content for candidate in scan if not candidate.flags]
    assert all(content in [candidate.content for candidate in digital] for content in unflagged)
    assert (len(scan), len(unflagged) >= 6) == (10, True)


def test_only_the_page_with_a_garbled_layer_goes_to_ocr(tmp_path):
    with (
        pymupdf.open(make_pdf(tmp_path / "clean.pdf", ROWS * 3)) as bad,
        pymupdf.open(tmp_path / "clean.pdf") as document,
    ):
        font = bad[0].get_fonts()[0][0]
        cmap = b"begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange 1 beginbfrange <0000> <00FF> <E000> endbfrange endcmap"  # noqa: E501
        bad.update_stream(int(bad.xref_get_key(font, "ToUnicode")[1].split()[0]), cmap)
        document.insert_pdf(bad)
        document.save(tmp_path / "mixed.pdf")
    pages = read_document(tmp_path / "mixed.pdf", "et").pages
    assert [page.scanned for page in pages] == [False, True]
    assert ROWS[0] in [row.text for row in rows_of(pages[1].fragments)]


def test_ocr_is_cached(tmp_path, monkeypatch):
    scanned(make_pdf(tmp_path / "digital.pdf", ROWS), dpi=200)[0].save(tmp_path / "scan.jpg")
    first = read_paper(tmp_path / "scan.jpg", cache=Cache(tmp_path / "cache")).reading()
    monkeypatch.delattr("pytesseract.image_to_pdf_or_hocr")
    assert read_paper(tmp_path / "scan.jpg", cache=Cache(tmp_path / "cache")).reading() == first


@pytest.mark.parametrize(
    ("text", "confidence", "codes"),
    [
        ("jõgi", 96, []),
        ("jogi", 96, ["spelling"]),
        ("kiisimus", 96, ["spelling"]),
        ("Kreutzwald", 96, []),
        ("1918", 40, ["ocr-doubt"]),
        ("H2S04", 96, ["ocr-doubt"]),
        ("ci", 96, ["spelling"]),
        ("cm", 96, []),
        ("-1.", 96, ["ocr-doubt"]),
    ],
)
def test_doubtful_words_are_flagged(text, confidence, codes):
    assert [flag.code for flag in ocr_doubts([Word(text, 0, 1, 0, 11, confidence=confidence)], "et")] == codes


def test_a_missing_part_comes_with_its_install_command(estdata, tmp_path):
    Image.new("L", (99, 99)).save(tmp_path / "scan.png")
    nothing = {"PATH": os.fspath(tmp_path)}
    for command in (["exams", "scan.png"], ["cards", "scan.png"]):
        assert "apt-get install tesseract-ocr tesseract-ocr-est" in estdata(*command, exit_code=1, env=nothing).stderr
    assert "apt-get install tesseract-ocr-yid" in estdata("doctor", "--lang", "yi", exit_code=1).stdout
    assert "with the model est" in estdata("doctor").stdout


def test_a_lone_capital_that_tesseract_misses_is_known_by_shape_and_doubted(monkeypatch):
    image = Image.new("L", (90, 90), 255)
    ImageDraw.Draw(image).text((20, 20), "C", 0, ImageFont.load_default(40))
    found = segment(np.asarray(image))
    words = {found.snippets[0]: []}
    monkeypatch.setattr(Tesseract, "words", lambda *_: [])
    reread_labels(words, found.size, Tesseract("et"))
    assert [(word.text, word.confidence) for word in words[found.snippets[0]]] == [("C", 0)]
