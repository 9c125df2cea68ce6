"""The report as Markdown and CSV."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence

from estdata.eval.board import Board
from estdata.eval.report.layout import Section
from estdata.eval.report.sections import PROBLEMS
from estdata.release.card import markdown_text
from estdata.release.kit.scoring import METRICS


def as_markdown(title: str, sections: Sequence[Section]) -> str:
    blocks = [f"# {markdown_text(title)}"]
    for section in sections:
        if tables := [table for table in section.tables if not table.folded]:
            blocks += [f"## {markdown_text(section.title)}", *map(markdown_text, [section.note, *section.warnings])]
        for table in tables:
            rows = [table.headings, ["---"] * len(table.headings), *table.rows, table.footer]
            blocks += [f"### {markdown_text(table.title)}"] if table.title else []
            blocks.append("\n".join(f"| {' | '.join(map(markdown_text, row))} |" for row in rows if row))
    return "\n\n".join(blocks) + "\n"


def leaderboard_csv(board: Board) -> str:
    """A row a model and a column a set, with scores from 0 to 1."""
    rows: list[list[object]] = [["model", "mode", "size", "billions", "mean", *board.sets]]
    for entry in board.entries:
        scores = (entry.results[name].score.value if name in entry.results else None for name in board.sets)
        run = entry.run
        rows.append([run.model, run.mode, run.size, run.billions, entry.mean and entry.mean.value, *scores])
    return as_csv(rows)


def scores_csv(board: Board) -> str:
    """A row for each model and set, with the interval and the counts."""
    figures = ["metric", "score", "low", "high", "chance", "items", "replies"]
    rows: list[list[object]] = [["model", "mode", "set", "form", "shots", *figures, *PROBLEMS]]
    for entry in board.entries:
        for name, result in entry.results.items():
            info, score, first = board.sets[name], result.score, result.replies.iloc[0]
            statuses = Counter(result.replies["status"])
            way = [entry.run.model, entry.run.mode, name, first["form"], first["shots"], METRICS[info.kind][0]]
            counts = [len(result.by_item), len(result.replies), *(statuses[status] for status in PROBLEMS)]
            rows.append([*way, score.value, score.low, score.high, info.chance, *counts])
    return as_csv(rows)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> object:
        # A spreadsheet would run such a name as a formula.
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
            return f"'{value}"
        return round(value, 6) if isinstance(value, float) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()
