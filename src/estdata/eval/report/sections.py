"""The sections that a board of results gives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import combinations
from statistics import fmean, stdev

from estdata.eval.board import Board, Entry, Result, item_scores, score_of
from estdata.eval.report.layout import MISSING, Cell, Row, Section, Table, count, p_value, percent, with_interval
from estdata.eval.stats import Mean, clustered_mean, holm, paired_test

PROBLEMS = {
    "unparsed": "unparsed",
    "empty": "empty",
    "refused": "refused",
    "truncated": "cut off",
    "too_long": "too long",
    "failed": "failed",
}
"""The statuses that are not an answer, and their names in a report."""
BREAKDOWNS = {"subject": "subject", "level": "level", "category": "category", "topics": "topic", "case": "case"}
SIGNIFICANCE = 0.05


def leaderboard(board: Board) -> Section:
    chances = {name: info.chance for name, info in board.sets.items()}
    mean_chance = percent(fmean(chances[name] for name in board.averaged)) if board.averaged else MISSING
    footer: Row = ["random guess", "", mean_chance, *map(percent, chances.values())]
    tables = []
    for mode, entries in board.by_mode().items():
        rows: list[Row] = [
            [e.run.model, _size(e), _mean_cell(board, e), *(_score_cell(e.results.get(name)) for name in board.sets)]
            for e in entries
        ]
        tables.append(Table(f"{mode.capitalize()} models", ["model", "size", "mean", *board.sets], rows, footer))
    left_out = [name for name in board.sets if name not in board.averaged]
    note = (
        "Scores out of 100, with 95% intervals clustered by passage or phrase. A reply that is no answer scores 0 and "
        "is counted beside the score. The mean weighs each set equally, and needs them all"
    )
    return Section("Leaderboard", note + (f" but {', '.join(left_out)}." if left_out else "."), tables)


def _size(entry: Entry) -> Cell:
    if not (billions := entry.run.billions):
        return Cell(entry.run.size)
    return Cell(entry.run.size, detail=f"{round(billions, 1):g}B" if billions >= 1 else f"{1000 * billions:.0f}M")


def _score_cell(result: Result | None) -> Cell:
    if result is None:
        return MISSING
    statuses, first = Counter(result.replies["status"]), result.replies.iloc[0]
    warnings = [f"{statuses[status]} {name}" for status, name in PROBLEMS.items() if statuses[status]]
    warnings += [] if result.is_default else [f"{first['form']}, {first['shots']}-shot"]
    warnings += ["rotated"] if result.replies["rotation"].any() else []
    warnings += [] if result.is_complete else [f"only {len(result.by_item)} items"]
    return with_interval(result.score, ", ".join(warnings))


def _mean_cell(board: Board, entry: Entry) -> Cell:
    results = [entry.results[name] for name in board.averaged if name in entry.results]
    unanswered = sum(int((result.replies["status"] != "ok").sum()) for result in results)
    return with_interval(entry.mean, f"{unanswered} unanswered" if unanswered else "")


def answers(board: Board) -> Section:
    rows: list[Row] = []
    for entry in board.entries:
        for name, result in entry.results.items():
            replies, statuses = result.replies, Counter(result.replies["status"])
            if statuses["ok"] < len(replies):
                answered = replies.loc[replies["status"] == "ok", "score"]
                counts = [count(n) for n in (len(replies), *(statuses[status] for status in PROBLEMS))]
                scores = [percent(result.score.value), percent(answered.mean()) if len(answered) else MISSING]
                rows.append([_name(entry), name, *counts, *scores])
    headings = ["model", "set", "replies", *PROBLEMS.values(), "score", "score of the answered"]
    note = "Where a model gave something other than a readable answer. Repeating a run asks again what failed."
    return Section("Unanswered", note, [Table("", headings, rows, folded=len(rows) > 30)] if rows else [])


def breakdowns(board: Board) -> Section:
    tables = []
    for name, info in board.sets.items():
        for field, title in BREAKDOWNS.items():
            groups = defaultdict(list)
            for item_id, item in info.items.items():
                labels = item.get(field) or []
                for label in labels if isinstance(labels, list) else [labels]:
                    groups[label].append(item_id)
            if len(groups) > 1:
                ids = [groups[label] for label in sorted(groups)]
                rows = [
                    [_name(entry), *(_part_score(entry.results[name], part) for part in ids)]
                    for entry in board.entries
                    if name in entry.results
                ]
                chances = (percent(fmean(info.items[item_id]["chance"] for item_id in part)) for part in ids)
                headings = ["model", *(f"{label} ({len(groups[label])})" for label in sorted(groups))]
                tables.append(Table(f"{name} by {title}", headings, rows, ["random guess", *chances]))
    return Section("Breakdowns", "The number of items stands in each heading.", tables)


def _part_score(result: Result, ids: list[str]) -> Cell:
    part = result.by_item[result.by_item.index.isin(ids)]
    return with_interval(score_of(part)) if len(part) else MISSING


def metric_means(result: Result) -> dict[str, float]:
    """The metrics that every reply has, averaged over items as the main one is."""
    shared = [name for name in result.replies["metrics"].iloc[0] if all(name in m for m in result.replies["metrics"])]
    scores = {name: result.replies.assign(score=[m[name] for m in result.replies["metrics"]]) for name in shared}
    return {name: float(item_scores(replies)["score"].mean()) for name, replies in scores.items()}


def other_metrics(board: Board) -> Section:
    means = [{(s, m): v for s, r in e.results.items() for m, v in metric_means(r).items()} for e in board.entries]
    columns = list(dict.fromkeys(key for name in board.sets for mean in means for key in mean if key[0] == name))
    per_set = Counter(name for name, _ in columns)
    columns = [key for key in columns if per_set[key[0]] > 1]
    rows = [
        [_name(entry), *(percent(mean[key]) if key in mean else MISSING for key in columns)]
        for entry, mean in zip(board.entries, means, strict=True)
    ]
    table = Table("", ["model", *(f"{name} {metric}" for name, metric in columns)], rows)
    return Section("Other metrics", "Each set's first metric is its score above.", [table] if columns else [])


def comparisons(board: Board) -> Section:
    headings = ["model", "against", "difference", "p", "adjusted p", "verdict"]
    tables = []
    for mode, entries in board.by_mode().items():
        pairs = list(combinations(entries, 2))
        differences = [dict(_differences(a, b)) for a, b in pairs]
        subjects = [("mean", board.averaged), *((name, [name]) for name in board.sets)]
        for position, (title, names) in enumerate(subjects):
            tests = [
                (a, b, *paired_test([found[name] for name in names]))
                for (a, b), found in zip(pairs, differences, strict=True)
                if names and all(name in found for name in names) and (position or (a.mean and b.mean))
            ]
            rows: list[Row] = []
            for (a, b, difference, p), adjusted in zip(tests, holm([test[3] for test in tests]), strict=True):
                verdict = "not told apart" if adjusted >= SIGNIFICANCE else "better" if difference > 0 else "worse"
                p_cells = map(p_value, (p, adjusted))
                rows.append([a.run.model, b.run.model, Cell(f"{100 * difference:+.1f}", difference), *p_cells, verdict])
            if rows:
                tables.append(Table(f"{mode.capitalize()} models, {title}", headings, rows, folded=position > 0))
    note = "Paired t-tests on the items that both models were asked, with clustered errors, adjusted by Holm's method."
    return Section("Paired tests", note, tables)


def _differences(a: Entry, b: Entry) -> Iterator[tuple[str, Mean]]:
    for name in a.results.keys() & b.results.keys():
        both = a.results[name].by_item.join(b.results[name].by_item["score"].rename("other"), how="inner")
        if len(both):
            yield name, clustered_mean(both["score"] - both["other"], both["cluster"])


def prompt_spread(board: Board) -> Section:
    rows: list[Row] = []
    for entry in board.entries:
        for name, of_set in entry.replies.groupby("set"):
            if len(of_set.drop_duplicates(["form", "shots", "prompt"])) < 2:
                continue
            for (form, shots), replies in of_set.groupby(["form", "shots"]):
                scores = [item_scores(of_prompt)["score"].mean() for _, of_prompt in replies.groupby("prompt")]
                spread = percent(stdev(scores)) if len(scores) > 1 else MISSING
                figures = [*map(percent, (fmean(scores), min(scores), max(scores))), spread]
                way: Row = [str(form), count(int(str(shots))), count(len(scores))]
                rows.append([_name(entry), str(name), *way, *figures, count(int((replies["status"] != "ok").sum()))])
    headings = ["model", "set", "form", "shots", "prompts", "mean", "lowest", "highest", "sd", "unanswered"]
    note = "How a score moves with the wording, the form of the task and the number of examples."
    return Section("Prompts", note, [Table("", headings, rows)] if rows else [])


def settings(board: Board) -> Section:
    rows: list[Row] = []
    for entry in board.entries:
        for run in entry.runs:
            asked, engine = (
                "; ".join(f"{name}: {_plain(value)}" for name, value in values.items() if value or value is False)
                for values in (run.asked, run.settings)
            )
            rows.append(
                [_name(entry), Cell(run.finished[:10], datetime.fromisoformat(run.finished).timestamp()), asked, engine]
            )
    return Section("Settings", "One row a run.", [Table("", ["model", "date", "asked", "engine"], rows)])


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={inner}" for name, inner in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def _name(entry: Entry) -> Cell:
    return Cell(entry.run.model, detail=entry.run.mode)


SECTIONS: list[Callable[[Board], Section]] = [
    leaderboard,
    answers,
    breakdowns,
    other_metrics,
    comparisons,
    prompt_spread,
    settings,
]
