"""Digital pages as a scanner would give them."""

import numpy as np
import pymupdf
from PIL import Image, ImageFilter


def scanned(pdf, angle=1.2, dpi=300):
    """Each page skewed by `angle`, blurred, noisy and darker towards one side."""
    images = []
    for page in pymupdf.open(pdf):
        pixmap = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
        image = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
        image = image.rotate(angle, Image.BICUBIC, expand=True, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
        pixels = np.asarray(image) * np.linspace(0.97, 0.6, image.width, dtype=np.float32)
        pixels += 4 * np.random.default_rng(0).standard_normal(pixels.shape, np.float32)
        images.append(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)))
    return images
