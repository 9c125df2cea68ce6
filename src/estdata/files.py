"""Finding, hashing and decoding the files that users name."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings
from natsort import natsorted, ns

from estdata.errors import InputError

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
DOCUMENT_SUFFIXES = (".pdf", *IMAGE_SUFFIXES)


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turn the system's refusal to read `path` into a line for the user."""
    try:
        yield
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})", "check the path and its permissions") from error


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with its byte order mark. Code pages are refused: a wrong guess would change õ silently."""
    with readable(path):
        data = path.read_bytes()
    try:
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError as error:
        raise InputError(path, "is not UTF-8 text", "save it as UTF-8 (in Excel: CSV UTF-8)") from error


def file_hash(path: Path) -> str:
    with readable(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The folder's files of these types at any depth, in natural order, without hidden files and workspaces."""
    found: list[Path] = []
    for root, folders, names in os.walk(folder):
        if "estdata.toml" in names and Path(root) != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        visible = (Path(root, name) for name in names if not name.startswith((".", "~$")))
        found += (path for path in visible if path.suffix.lower() in suffixes)
    return naturally_sorted(found)


def naturally_sorted(paths: Iterable[Path]) -> list[Path]:
    """card2 before card10."""
    return natsorted(paths, alg=ns.PATH | ns.IGNORECASE)


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a run after a kill, sees the whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.{os.urandom(4).hex()}")
    partial.write_bytes(data)
    partial.replace(path)
