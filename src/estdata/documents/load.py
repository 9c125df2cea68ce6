"""Users' PDFs and images, opened with a clear refusal where they cannot be, and read page by page."""

import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pymupdf

from estdata.cache import Cache
from estdata.documents.model import Page
from estdata.documents.script_glyphs import has_script_glyphs
from estdata.documents.textlayer import is_garbled, read_text_layer
from estdata.errors import InputError, ServiceError
from estdata.files import IMAGE_SUFFIXES, readable

if TYPE_CHECKING:
    from estdata.documents.scan import Array, Matrix

MAX_PAGES = 1000
MAX_PIXELS = 80_000_000
SCAN_DPI = 300

pymupdf.TOOLS.mupdf_display_errors(False)


@dataclass
class Document:
    """`unread` says for each page that gave no text why not."""

    pages: list[Page] = field(default_factory=list)
    unread: dict[int, str] = field(default_factory=dict)
    ocr_problem: str | None = None


@contextmanager
def open_pdf(path: Path) -> Iterator[pymupdf.Document]:
    with readable(path), path.open("rb") as file:
        head = file.read(1024)
        file.seek(max(path.stat().st_size - 4096, 0))
        complete = b"%%EOF" in file.read()
    if b"%PDF" not in head:
        raise InputError(path, "is not a PDF" if head else "is empty", "export or download it again as a PDF")
    damaged = InputError(path, "is cut off or damaged", "download or export it again")
    try:
        document = pymupdf.open(path, filetype="pdf")
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise damaged from error
    with document:
        if document.needs_pass:
            raise InputError(path, "is encrypted", "save a copy without the password")
        # MuPDF repairs a cut-off file without a word, and the lost pages would go unnoticed.
        if not document.page_count or (document.is_repaired and not complete):
            raise damaged
        _check_page_count(path, document.page_count)
        try:
            yield document
        except pymupdf.mupdf.FzErrorBase as error:
            raise damaged from error


@contextmanager
def open_image(path: Path) -> Iterator[Any]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), readable(path), path.open("rb") as file:
            try:
                with Image.open(file) as image:
                    yield image
            except (OSError, SyntaxError, EOFError) as error:
                raise InputError(path, "is not a readable image", "scan or save it again") from error
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error


def _too_large(path: Path) -> InputError:
    return InputError(path, f"has a picture of over {MAX_PIXELS // 10**6} megapixels", "scan it at 300 dpi")


def _check_page_count(path: Path, count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(path, f"has {count} pages, and the limit is {MAX_PAGES}", "split it into smaller files")


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def page_count(path: Path) -> int:
    if not is_image(path):
        with open_pdf(path) as document:
            return int(document.page_count)
    with open_image(path) as image:
        count: int = image.n_frames if image.format == "TIFF" else 1
    _check_page_count(path, count)
    return count


def page_picture(path: Path, number: int, colour: bool = False) -> "tuple[Array, Matrix]":
    """A page's pixels, and the matrix from them to the units that regions are given in."""
    import numpy as np
    from PIL import ImageOps

    if not is_image(path):
        with open_pdf(path) as document:
            return _rendered(path, document[number - 1], colour)
    with open_image(path) as image:
        image.seek(number - 1)
        if image.width * image.height > MAX_PIXELS:
            raise _too_large(path)
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):
            upright = upright.point(lambda value: value / 256).convert("L")
        if upright.has_transparency_data:
            upright = _on_white(upright)
        return np.asarray(upright.convert("RGB" if colour else "L")), np.eye(3)


def _on_white(image: Any) -> Any:
    from PIL import Image

    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))


def _check_pixels(path: Path, page: pymupdf.Page) -> int:
    """The number of the page's images, none of which is too large."""
    images = page.get_images()
    if any(width * height > MAX_PIXELS for _, _, width, height, *_ in images):
        raise _too_large(path)
    return len(images)


def _rendered(path: Path, page: pymupdf.Page, colour: bool = False) -> "tuple[Array, Matrix]":
    import numpy as np

    _check_pixels(path, page)
    # Some scanners write one point for each pixel, which makes a page of several square metres.
    zoom = min(SCAN_DPI / 72, 5000 / max(page.rect.width, page.rect.height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csRGB if colour else pymupdf.csGRAY)
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, -1)
    return (pixels if colour else pixels[..., 0]), np.diag([1 / zoom, 1 / zoom, 1])


def read_document(path: Path, lang: str, cache: Cache | None = None, threads: int = 1) -> Document:
    """Pages with no usable text layer go to OCR, `threads` at a time."""
    document = Document()
    if is_image(path):
        pictures = ((number, *page_picture(path, number)) for number in range(1, page_count(path) + 1))
        document.pages = _recognised(pictures, lang, cache, threads)
    else:
        with open_pdf(path) as pdf:
            script_glyphs = has_script_glyphs(pdf)
            document.pages = [read_text_layer(source, _check_pixels(path, source), script_glyphs) for source in pdf]
            scans = [page.number for page in document.pages if _needs_ocr(page)]
            try:
                pictures = ((number, *_rendered(path, pdf[number - 1])) for number in scans)
                for page in _recognised(pictures, lang, cache, threads) if scans else ():
                    document.pages[page.number - 1] = page
            except ServiceError as error:
                if 2 * len(scans) > len(document.pages):
                    raise InputError(path, "is a scan", str(error)) from error
                document.unread, document.ocr_problem = dict.fromkeys(scans, "it needs OCR"), str(error)
    for page in document.pages:
        if not page.fragments:
            document.unread.setdefault(page.number, "it has a picture but no text" if page.shapes else "it is blank")
    if not any(page.fragments for page in document.pages):
        raise InputError(path, "is blank, or has no text that can be read", "check the file or scan it again")
    return document


def _needs_ocr(page: Page) -> bool:
    """A scan may carry a stamp or a page number as text, and its letters may be drawn as outlines."""
    characters = sum(len(fragment.text) for fragment in page.fragments)
    if characters >= 150:
        return is_garbled(page)
    covered = sum(shape.width * shape.height for shape in page.shapes if shape.kind == "image")
    outlines = sum(shape.kind == "blob" and shape.height < 15 for shape in page.shapes)
    pictured = covered > (0.6 if characters else 0.1) * page.width * page.height
    return pictured or (outlines > 200 and characters < 20) or is_garbled(page)


def _recognised(
    pictures: "Iterator[tuple[int, Array, Matrix]]", lang: str, cache: Cache | None, threads: int
) -> list[Page]:
    from estdata.documents.ocr import read_scan
    from estdata.documents.tesseract import Tesseract, require

    require(lang)
    pages: list[Page] = []
    running: deque[Future[Page]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for number, gray, to_display in pictures:
            running.append(pool.submit(read_scan, gray, to_display, number, Tesseract(lang, cache)))
            if len(running) > threads + 1:
                pages.append(running.popleft().result())
        return pages + [future.result() for future in running]
