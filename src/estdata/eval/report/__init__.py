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


def write_report(board: Board, folder: Path, more: Sequence[Section] = ()) -> list[Path]:
    sections = [
        section for section in (*(make(board) for make in SECTIONS), *more) if section.tables or section.figures
    ]
    files = {
        "index.html": as_html(board, sections),
        "report.md": as_markdown(f"Results on {board.scope}", sections),
        "leaderboard.csv": leaderboard_csv(board),
        "scores.csv": scores_csv(board),
    }
    for name, text in files.items():
        write_atomically(folder / name, text.encode(errors="replace"))
    return [folder / name for name in files]
