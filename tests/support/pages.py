"""Small PDFs with each text at a given place."""

import pymupdf

from estdata.exams.read import read_paper

CAPITALS = [
    "1. Mis on Eesti pealinn?",
    "A) Tartu",
    "B) Tallinn",
    "C) Narva",
    "2. Mis on Läti pealinn?",
    "A) Riia",
    "B) Valga",
    "C) Vilnius",
    "3. Mis on Soome pealinn?",
    "A) Turu",
    "B) Oulu",
    "C) Helsingi",
]


def write(page, x, y, text, size=11, font="helv", colour=(0, 0, 0)):
    writer = pymupdf.TextWriter(page.rect, color=colour)
    writer.append((x, y), text, pymupdf.Font(font), size)
    writer.write_text(page)


def make_pdf(path, *pages, draw=None):
    """A page is a list of lines. A tab moves on by 120 points, a first `*` makes a line bold, `` leaves space."""
    with pymupdf.open() as document:
        for lines in pages:
            page = document.new_page()
            for row, line in enumerate(lines):
                for column, cell in enumerate(line.removeprefix("*").split("\t")):
                    if cell:
                        write(page, 50 + 120 * column, 100 + 16 * row, cell, font="hebo" if line[0] == "*" else "helv")
        if draw:
            draw(document[0])
        document.save(path)
    return path


def read(folder, *pages, key=None, variant=None, draw=None):
    """The reading of a paper with these pages; `key` is the lines of a PDF key, or the text of a CSV."""
    if isinstance(key, str):
        (folder / "key.csv").write_text(key, "utf-8")
        key = folder / "key.csv"
    elif key:
        key = make_pdf(folder / "key.pdf", key)
    return read_paper(make_pdf(folder / "paper.pdf", *pages, draw=draw), key, variant=variant).reading()


def answers(reading):
    return [candidate.content.answer for candidate in reading.candidates]


def codes(reading):
    return [sorted({flag.code for flag in candidate.flags}) for candidate in reading.candidates]
