"""The report: one HTML page, Markdown and CSV, all made from the same sections.

A section is a title, a note, tables and perhaps a figure (`layout.Section`). `sections.SECTIONS` lists the functions
that make one from a `Board`; `write_report` also takes sections from elsewhere.
"""

from collections.abc import Sequence
from pathlib import Path

from estdata.eval.board import Board
from estdata.eval.report.export import as_markdown, leaderboard_csv, scores_csv
from estdata.eval.report.layout import Section
from estdata.eval.report.page import as_html
from estdata.eval.report.sections import SECTIONS
from estdata.files import write_atomically


def write_report(board: Board | None, folder: Path, more: Sequence[Section] = ()) -> list[Path]:
    """With no `board`, the report has `more` alone. The runs' settings come last."""
    own = [make(board) for make in SECTIONS] if board else []
    sections = [section for section in (*own[:-1], *more, *own[-1:]) if section.tables or section.figures]
    title = f"Results on {board.scope}" if board else "Analyses"
    files = {"index.html": as_html(title, board, sections), "report.md": as_markdown(title, sections)}
    if board:
        files |= {"leaderboard.csv": leaderboard_csv(board), "scores.csv": scores_csv(board)}
    for name, text in files.items():
        write_atomically(folder / name, text.encode(errors="replace"))
    return [folder / name for name in files]
