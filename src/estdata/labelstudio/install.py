"""The Label Studio server's own environment: it pins packages that estdata needs newer releases of."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from estdata.errors import ServiceError

VERSION = "1.23.2"


def installed_python() -> Path | None:
    return _python() if (_folder() / "complete").exists() and _python().exists() else None


def install(say: Callable[[str], None]) -> Path:
    """The environment's interpreter, after installing the server if that has not been done."""
    folder = _folder()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not installed_python():
            say(f"Installing Label Studio {VERSION} into {folder} (once, about 1 GB)")
            for command in _commands(folder):
                done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
                if done.returncode:
                    cause = (done.stderr.strip() or "no message").splitlines()[-1].strip()
                    raise ServiceError(f"Label Studio could not be installed ({cause}); check the network and the disk")
            (folder / "complete").touch()
    return _python()


def _commands(folder: Path) -> list[list[str | Path]]:
    package = f"label-studio=={VERSION}"
    make: list[str | Path] = [sys.executable, "-m", "venv", "--clear", folder]
    if uv := shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv"):
        return [[*make, "--without-pip"], [uv, "pip", "install", "--compile-bytecode", "--python", _python(), package]]
    return [make, [_python(), "-m", "pip", "install", package]]


def _folder() -> Path:
    return user_cache_path("estdata") / f"label-studio-{VERSION}"


def _python() -> Path:
    return _folder() / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


if __name__ == "__main__":
    try:
        install(print)
    except ServiceError as error:
        sys.exit(f"error: {error}")
