"""Checks of the outside parts, each with its remedy."""

import importlib.util
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from estdata.errors import EstdataError, ServiceError

_EXTRAS = {"eval": ("lm_eval", "torch"), "dask": ("distributed",)}
_KEYS = {
    "ANTHROPIC_API_KEY": "Claude models",
    "OPENROUTER_API_KEY": "OpenRouter models",
    "OPENAI_API_KEY": "OpenAI-compatible servers that want a key",
    "EKILEX_API_KEY": "words --source ekilex",
    "HF_TOKEN": "publish, unless you have logged in to the Hub",
}


@dataclass(frozen=True)
class Finding:
    """A part that is not `needed` serves only some commands."""

    part: str
    ok: bool
    detail: str
    needed: bool = True


def examine(lang: str) -> Iterator[Finding]:
    yield tried("PyMuPDF", _pymupdf)
    yield tried("Tesseract", lambda: _tesseract(lang))
    yield tried("Vabamorf", _vabamorf)
    for extra, modules in _EXTRAS.items():
        present = all(map(importlib.util.find_spec, modules))
        yield Finding(f"{extra} extra", present, "installed" if present else f'pip install ".[{extra}]"', needed=False)
    for name, use in _KEYS.items():
        yield Finding(name, bool(os.environ.get(name)), f"for {use}", needed=False)


def tried(part: str, check: Callable[[], str], needed: bool = True) -> Finding:
    try:
        return Finding(part, True, check(), needed)
    except EstdataError as error:
        return Finding(part, False, str(error), needed)
    except ImportError as error:
        return Finding(part, False, f"{error}; install estdata again", needed)


def _pymupdf() -> str:
    import pymupdf

    return f"version {pymupdf.__version__}"


def _tesseract(lang: str) -> str:
    from estdata.documents.tesseract import installed, require

    return f"version {installed()[0]}, with the model {require(lang)}"


def _vabamorf() -> str:
    from estnltk.vabamorf.morf import synthesize

    if "majas" not in synthesize("maja", "sg in"):
        raise ServiceError("it declines maja wrongly; install estnltk again")
    return "declines words"
