"""What was recognised, drawn over the pages, for finding out why a paper failed."""

from collections.abc import Iterable
from pathlib import Path

import pymupdf

from estdata.documents.load import is_image, page_picture
from estdata.documents.model import Line
from estdata.exams.paper import Paper
from estdata.items import Region

Colour = tuple[float, float, float]
GREY, BLUE, GREEN, ORANGE, RED, PURPLE = (
    (0.5, 0.5, 0.5),
    (0, 0.35, 1),
    (0, 0.65, 0.1),
    (1, 0.6, 0),
    (0.9, 0, 0),
    (0.6, 0, 0.8),
)
LEGEND = [
    (BLUE, "question"),
    (RED, "flagged"),
    (ORANGE, "option"),
    (GREEN, "answer, key"),
    (PURPLE, "passage, instruction"),
    (GREY, "header, footer, open question"),
]


def draw_overlay(source: Path, paper: Paper, target: Path) -> None:
    """Write the source as a PDF with a box round everything that was recognised."""
    with _as_pdf(source, len(paper.pages)) as document:
        for page in paper.pages:
            _shade(document, page.furniture, GREY)
            _legend(document[page.number - 1])
        _shade(document, {line for draft in paper.drafts for line in draft.shared}, PURPLE)
        framed: dict[Region, tuple[Colour, list[str]]] = {}
        for draft in paper.drafts:
            closed = draft.options and not draft.tentative
            codes = [flag.code for flag in draft.flags] + ["no-answer"] * (draft.answer is None) if closed else ["open"]
            for region in draft.own_regions():
                colour, names = framed.get(region, (BLUE, []))
                framed[region] = (
                    (GREY if not closed else RED if codes else colour),
                    [*names, " ".join([draft.number or "?", *codes])],
                )
            for index, option in enumerate(draft.options if closed else ()):
                _shade(document, option.lines, GREEN if index == draft.answer else ORANGE)
            if draft.key_region and not draft.key_region.file:
                _frame(document, draft.key_region, GREEN, "")
        for region, (colour, names) in framed.items():
            _frame(document, region, colour, ", ".join(names))
        target.write_bytes(document.tobytes(garbage=1, deflate=True))


def _as_pdf(source: Path, pages: int) -> pymupdf.Document:
    if not is_image(source):
        return pymupdf.open(source, filetype="pdf")
    document = pymupdf.open()
    for number in range(1, pages + 1):
        gray = page_picture(source, number)[0]
        page = document.new_page(width=gray.shape[1], height=gray.shape[0])
        page.insert_image(page.rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, *gray.shape[::-1], gray.tobytes(), False))
    return document


def _shade(document: pymupdf.Document, lines: Iterable[Line], colour: Colour) -> None:
    for line in lines:
        page = document[line.page.number - 1]
        box = pymupdf.Rect(line.page.region(line.box).bbox) * page.derotation_matrix
        page.draw_rect(box, color=None, fill=colour, fill_opacity=0.22)


def _frame(document: pymupdf.Document, region: Region, colour: Colour, caption: str) -> None:
    page = document[region.page - 1]
    box, unit = pymupdf.Rect(region.bbox), page.rect.width / 600
    page.draw_rect((box + (-unit, -unit, unit, unit)) * page.derotation_matrix, color=colour, width=0.7 * unit)  # noqa: RUF005
    x = max(box.x1 - pymupdf.get_text_length(caption, fontsize=6 * unit), 0)
    _write(page, (x, box.y1 - unit), caption, colour)


def _legend(page: pymupdf.Page) -> None:
    x, unit = 10.0, page.rect.width / 600
    for colour, meaning in LEGEND:
        _write(page, (x, 10 * unit), meaning, colour)
        x += pymupdf.get_text_length(meaning, fontsize=6 * unit) + 10 * unit


def _write(page: pymupdf.Page, point: tuple[float, float], text: str, colour: Colour) -> None:
    at = pymupdf.Point(point) * page.derotation_matrix
    page.insert_text(at, text, fontsize=page.rect.width / 100, color=colour, rotate=page.rotation)
