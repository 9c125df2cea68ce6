"""The data folders that stand at the repository's root and travel inside the wheel."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["annotation", "eval", "pipelines"]) -> Path:
    package = Path(__file__).parent
    installed = package / "_shipped" / folder
    return installed if installed.is_dir() else package.parents[1] / folder
