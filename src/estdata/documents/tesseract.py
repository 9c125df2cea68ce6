"""The one place that runs Tesseract."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from estdata.cache import Cache
from estdata.errors import ServiceError, UsageError

Gray = NDArray[np.uint8]
_MODELS_NOT_IN_ISO = {"zh": "chi_sim", "nb": "nor", "nn": "nor"}


class OcrWord(NamedTuple):
    text: str
    confidence: float
    left: int
    top: int
    width: int
    height: int


def model_for(lang: str) -> str:
    import pycountry

    if (known := pycountry.languages.get(alpha_2=lang)) is None:
        raise UsageError(f"{lang!r} is no language's two-letter code; use one such as et, en or de")
    return _MODELS_NOT_IN_ISO.get(lang, str(known.alpha_3))


@cache
def installed() -> tuple[str, tuple[str, ...]]:
    """Tesseract's version and models."""
    import pytesseract

    try:
        return str(pytesseract.get_tesseract_version()), tuple(pytesseract.get_languages())
    except pytesseract.TesseractNotFoundError as error:
        remedy = "sudo apt-get install tesseract-ocr tesseract-ocr-est (macOS: brew install tesseract tesseract-lang)"
        raise ServiceError(f"Tesseract is needed to read scans and was not found; install it: {remedy}") from error


def require(lang: str) -> str:
    """The name of the language's model, which is installed."""
    model = model_for(lang)
    if model not in installed()[1]:
        remedy = f"sudo apt-get install tesseract-ocr-{model.replace('_', '-')} (macOS: brew install tesseract-lang)"
        raise ServiceError(f"Tesseract has no model for the language {lang}; install it: {remedy}")
    return model


@dataclass(frozen=True)
class Tesseract:
    lang: str
    cache: Cache | None = None

    def words(self, image: Gray, only: str | None = None) -> list[OcrWord]:
        """The words of one block of dark, upright text. `only` limits the characters."""
        import pytesseract

        model = require(self.lang)
        config = "--psm 6 --dpi 300 -c tessedit_do_invert=0 -c hocr_char_boxes=1"
        config += f" -c 'tessedit_char_whitelist={only}'" if only else ""
        key = ["ocr", installed()[0], model, config, image.shape, hashlib.sha256(image.tobytes()).hexdigest()]
        if self.cache and (stored := self.cache.get(key)) is not None:
            return [OcrWord(*word) for word in stored]
        # Several Tesseracts with several threads each can be fifty times slower than with one each.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        picture = Image.fromarray(image)
        picture.format = "PPM"  # not compressed, to save the time
        try:
            hocr = pytesseract.image_to_pdf_or_hocr(picture, model, config, extension="hocr")
        except pytesseract.TesseractError as error:
            raise ServiceError(f"Tesseract failed ({error.message}); run `estdata doctor`") from error
        spans = ElementTree.fromstring(hocr).iterfind(".//*[@class='ocrx_word']")
        words = [word for span in spans if (word := _word(span)).text]
        if self.cache:
            self.cache.put(key, words)
        return words


def _word(span: ElementTree.Element) -> OcrWord:
    """Tesseract's word confidence also counts the space beside the word, so it is rebuilt from the characters'."""
    x0, y0, x1, y1 = map(int, re.findall(r"\d+", span.attrib["title"])[:4])
    characters = [character for character in span.iter() if "x_conf " in character.get("title", "")]
    text = "".join("".join(character.text or "" for character in characters).split()).replace(",,", "„")
    # Which kind of quotation mark or dash stands at a word matters little; any sign in a number does.
    telling = [c for c in characters if (c.text or "").isalpha() or any(map(str.isdigit, text))] or characters
    weakest = min((float(character.attrib["title"].split()[-1]) for character in telling), default=0)
    return OcrWord(text, max(100 - 7 * (100 - weakest), 0), x0, y0, x1 - x0, y1 - y0)
