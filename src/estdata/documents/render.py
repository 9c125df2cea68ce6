"""Pictures of places on pages."""

import io
from collections.abc import Iterable
from pathlib import Path

import pymupdf
from PIL import Image, ImageOps

from estdata.items import Region

CROP_DPI = 130
MARGIN = 6


def crop(path: Path, region: Region) -> Image.Image:
    x0, y0, x1, y1 = region.bbox
    box = (x0 - MARGIN, y0 - MARGIN, x1 + MARGIN, y1 + MARGIN)
    if path.suffix.lower() == ".pdf":
        with pymupdf.open(path) as document:
            page = document[region.page - 1]
            pixmap = page.get_pixmap(dpi=CROP_DPI, clip=pymupdf.Rect(box) & page.rect)
            return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    with Image.open(path) as image:
        image.seek(region.page - 1)
        return ImageOps.exif_transpose(image).crop(box).convert("RGB")


def stacked_png(pieces: Iterable[Image.Image]) -> bytes:
    """The pieces one under another, with a grey band between them."""
    images = list(pieces)
    height = sum(image.height + MARGIN for image in images) - MARGIN
    sheet = Image.new("RGB", (max(image.width for image in images), height), "lightgrey")
    top = 0
    for image in images:
        sheet.paste(image, (0, top))
        top += image.height + MARGIN
    png = io.BytesIO()
    sheet.save(png, "PNG")
    return png.getvalue()
