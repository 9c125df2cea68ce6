"""Runs of our own, as the analyses take them."""

from collections import Counter
from pathlib import Path

from estdata.eval.board import Board, Entry
from estdata.eval.results import RUN


def holds_runs(path: Path) -> bool:
    return path.is_dir() and any(path.rglob(RUN))


def named_entries(board: Board) -> dict[str, Entry]:
    """By the model's name, with its mode where it was run in both."""
    counts = Counter(entry.run.model for entry in board.entries)
    return {e.run.model if counts[e.run.model] == 1 else f"{e.run.model} ({e.run.mode})": e for e in board.entries}
