"""Speed and memory of `exams` and `cards`, each against a peer in the same run.

Run: python benchmarks/reading.py [digital] [pymupdf4llm] [scaling] [ocr] [cards]. It needs ../shared.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from unittest.mock import patch

import pymupdf
import pytesseract
from PIL import Image
from rapidfuzz.distance import Levenshtein

from estdata.documents.columns import reading_order
from estdata.documents.load import read_document
from estdata.ingest.exams import add_exams
from estdata.workspace import Workspace

SHARED = Path(__file__).parents[2] / "shared"
PDFS = sorted((SHARED / "exams").rglob("*.pdf"))
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(one_round: Callable[[], tuple[float, ...]], count: int) -> tuple[list[float], str]:
    """Each figure's median over the rounds, and the range of the first figure."""
    figures = list(zip(*(one_round() for _ in range(count)), strict=True))
    return list(map(median, figures)), f"{min(figures[0]):.2f} to {max(figures[0]):.2f}"


def cold_and_warm(jobs: int) -> tuple[float, float]:
    """The whole job, store included, without start-up, and without the OCR of one paper's back cover."""
    no_ocr = patch("estdata.documents.load._recognised", return_value=[])

    def read_all() -> None:
        for outcome in add_exams(workspace, [SHARED / "exams"], jobs=jobs):
            if outcome.errors:
                raise outcome.errors[0]

    with no_ocr, tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
        return seconds(read_all), seconds(read_all)


def command(*arguments: object) -> tuple[float, int]:
    """Wall seconds, and the largest process's peak megabytes, of a command in a new workspace."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        line = [sys.executable, "-c", PEAK, sys.executable, "-m", "estdata", "-w", folder, *map(str, arguments)]
        peak = int(subprocess.check_output(line))
        return time.perf_counter() - start, peak


def digital() -> None:
    def bare() -> None:
        for path in PDFS:
            for page in pymupdf.open(path):
                page.get_text("words")

    def one_round() -> tuple[float, ...]:
        # The peer runs for about as long, on both sides, so that a shared machine's slow spells hit both alike.
        before, (cold, warm), after = seconds(bare) + seconds(bare), cold_and_warm(1), seconds(bare) + seconds(bare)
        peer = (before + after) / 4
        return cold / peer, peer, cold, warm, cold_and_warm(2)[0]

    (ratio, peer, cold, warm, parallel), spread = medians(one_round, 9)
    print(f"one process {cold:.2f} s, bare words pass {peer:.2f} s: {ratio:.2f} times ({spread})")
    print(f"two processes {parallel:.2f} s; warm re-run {warm:.3f} s, {warm / cold:.1%} of cold")
    print(f"--help {min(seconds(lambda: subprocess.check_output(['estdata', '--help'])) for _ in range(9)):.2f} s")


def against_pymupdf4llm() -> None:
    ours = min(cold_and_warm(1)[0] for _ in range(2))
    import pymupdf4llm

    peer = seconds(lambda: [pymupdf4llm.to_markdown(path, use_ocr=False) for path in PDFS])
    print(f"one process {ours:.1f} s, pymupdf4llm {peer:.1f} s: {peer / ours:.0f} times faster")


def scaling() -> None:
    papers = [path for path in PDFS if path.name == "paper.pdf"]
    digital_ones = [path for path in papers if not any(page.scanned for page in read_document(path, "et").pages)]
    for (name, own), copies in product({"digital papers": digital_ones, "all papers": papers}.items(), (1, 10, 30)):
        with tempfile.TemporaryDirectory() as folder:
            for copy, (at, paper) in product(range(copies), enumerate(own)):
                place = shutil.copytree(paper.parent, Path(folder, f"{copy}-{at}"), copy_function=shutil.copyfile)
                (place / paper.name).write_bytes(paper.read_bytes() + f"\n% copy {copy}\n".encode())
            print("{} times {}: {:.1f} s, {} MB".format(copies, name, *command("exams", folder)))


def plain_ocr(path: Path, model: str) -> list[str]:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    pixmaps = (page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY) for page in pymupdf.open(path))
    return [pytesseract.image_to_string(Image.frombytes("L", (p.width, p.height), p.samples), model) for p in pixmaps]


def ocr() -> None:
    scans = sorted((SHARED / "scans").rglob("paper.pdf"))

    def one_round() -> tuple[float, ...]:
        ours = command("exams", SHARED / "scans", "--lang", "de")[0]
        peer = seconds(lambda: [plain_ocr(path, "deu") for path in scans])
        return ours / peer, ours, peer

    (ratio, ours, peer), spread = medians(one_round, 5)
    print(f"real scans {ours:.1f} s, plain loop {peer:.1f} s: {ratio:.2f} times ({spread})")

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    def text_of(path: Path) -> str:
        return letters("".join(line.text for line in reading_order(read_document(path, "et", threads=2).pages)))

    # Only a rasterised paper has a full text to compare with.
    with tempfile.TemporaryDirectory() as folder:
        source, scan = SHARED / "exams/estonian-style", Path(folder, "scan")
        subprocess.run([sys.executable, SHARED / "tools/rasterise.py", source, scan], check=True)
        truth, paper = text_of(source / "koond/paper.pdf"), scan / "koond/paper.pdf"
        for name, text in (("estdata", text_of(paper)), ("plain loop", letters("".join(plain_ocr(paper, "est"))))):
            print(f"character error rate, {name}: {Levenshtein.distance(text, truth) / len(truth):.2%}")


def cards() -> None:
    faces = sorted((SHARED / "cards/singles/scans").iterdir(), key=lambda path: (len(path.name), path.name))
    for count in (40, 400):
        with tempfile.TemporaryDirectory() as folder:
            for at in range(2 * count):
                # Each a little different, or the cache would answer for all but the first dozen cards.
                image = Image.open(faces[at % len(faces)])
                image.rotate(at / 1000, Image.Resampling.BILINEAR, fillcolor=image.getpixel((0, 0))).save(
                    Path(folder, f"{at}.jpg")
                )
            wall, peak = command("cards", folder)
            print(f"{count} cards: {60 * count / wall:.0f} a minute, {peak} MB")


if __name__ == "__main__":
    parts = {"digital": digital, "pymupdf4llm": against_pymupdf4llm, "scaling": scaling, "ocr": ocr, "cards": cards}
    for part in sys.argv[1:] or parts:
        parts[part]()
