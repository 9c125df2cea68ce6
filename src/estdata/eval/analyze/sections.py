"""The report's sections on correlations, screening and items."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from estdata.eval.analyze.correlate import FEWEST_MODELS, Correlation
from estdata.eval.analyze.items import ItemStats, SetStats
from estdata.eval.analyze.scores import Scores
from estdata.eval.analyze.screen import CRITERIA, Rules, Screening
from estdata.eval.report.layout import MISSING, Cell, Figure, Row, Section, Table, count, decimal, p_value, percent
from estdata.eval.report.plots import label, panels, plot

MOST_PANELS, MOST_IN_HEAT_MAP, MOST_ROWS, MOST_CHARACTERS = 24, 40, 300, 240
VERDICTS = {True: "keep", False: "drop", None: "undecided"}


def correlation_section(scores: Scores, against: pd.DataFrame, found: Sequence[Correlation]) -> Section:
    def row(pair: Correlation) -> Row:
        figures = decimal(pair.pearson), decimal(pair.spearman), decimal(pair.t, 2), p_value(pair.p)
        return [pair.a, pair.b, count(pair.n), *figures]

    headings = ["a", "b", "n", "Pearson", "Spearman", "t", "p"]
    tables = [Table("All models", headings, [row(pair) for pair in found], folded=len(found) > 60)]
    for size in found[0].by_size:
        if rows := [row(pair.by_size[size]) for pair in found if pair.by_size[size].pearson is not None]:
            tables.append(Table(f"Size class: {size}", headings, rows, folded=True))
    figures = [_heat_map(pd.concat([scores.table.iloc[:, :MOST_IN_HEAT_MAP], against], axis="columns"))]
    figures += [_by_size(scores)] if len(set(scores.billions.values())) > 1 else []
    note = (
        "Each pair is taken over the n models that have both scores. t and p are Pearson's, two-sided and unadjusted."
    )
    return Section("Tasks against other scores" if len(against.columns) else "Task by task", note, tables, figures)


def _heat_map(table: pd.DataFrame) -> Figure:
    names, matrix = [label(str(name)) for name in table.columns], table.corr(min_periods=FEWEST_MODELS).to_numpy()

    def draw(canvas: Any) -> None:
        axes = canvas.add_subplot(facecolor="0.85")
        canvas.colorbar(axes.imshow(matrix, cmap="RdBu", vmin=-1, vmax=1, aspect="auto"), shrink=0.7)
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), names)
        for (y, x), r in np.ndenumerate(matrix) if len(names) <= 16 else ():
            text, colour = "–" if np.isnan(r) else f"{r:.2f}", "white" if abs(r) > 0.6 else "black"
            axes.text(x, y, text, ha="center", va="center", color=colour)

    side = min(0.48 * len(names), 9) + 0.06 * max(map(len, names)) + 1
    return plot("Pearson's correlation between the scores", side + 1, side, draw)


def _by_size(scores: Scores) -> Figure:
    classes = sorted({scores.classes[model] for model in scores.billions})

    def draw(number: int, axes: Any) -> None:
        task = scores.table.iloc[:, number]
        for colour, size in enumerate(classes):
            models = [model for model in scores.billions if scores.classes[model] == size]
            axes.plot([scores.billions[m] for m in models], task[models], "o", color=f"C{colour}", label=size)
        axes.set(title=label(str(task.name)), xscale="log", xlabel="billions of parameters")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("{x:g}" if np.ptp(np.log10(list(scores.billions.values()))) < 0.7 else "")

    description = f"Score against size, for the {len(scores.billions)} models whose size is given or in their name"
    return panels(description, min(scores.table.shape[1], MOST_PANELS), draw)


def screening_section(curves: pd.DataFrame, tasks: Sequence[Screening], rules: Rules) -> Section:
    rows: list[Row] = []
    forms = [form for task in tasks for form in task.formulations]
    for task in tasks:
        for form in task.formulations:
            cells = {name: decimal(getattr(form, name), 1 if name == "snr" else 3) for name in CRITERIA}
            marked = [Cell(c.text, c.value, warning="fails" * (name in form.failed)) for name, c in cells.items()]
            rows.append([form.task, form.formulation or "–", *marked, VERDICTS[task.keep]])
    models = sorted(set(curves["model"]))

    def draw(form: Screening, axes: Any) -> None:
        points = curves[(curves["task"] == form.task) & (curves["formulation"] == (form.formulation or ""))]
        for (model, _), curve in points.groupby(["model", "prompt"]):
            axes.plot(
                curve["step"], curve["score"], ".-", ms=3, lw=1, color=f"C{models.index(model)}", label=label(model)
            )
        if form.non_random is not None:
            axes.axhline(points["baseline"].median(), color="0.4", ls="--", lw=1, label="baseline")
        verdict = {True: "passes", False: "fails", None: "undecided"}[form.keep]
        axes.set(title="\n".join(filter(None, [f"{label(form.task)}: {verdict}", form.formulation])), xlabel="step")
        axes.locator_params(axis="x", nbins=4)

    shown = forms[:MOST_PANELS]
    part = f", the first {len(shown)} of {len(forms)}" if len(shown) < len(forms) else ""
    figure = panels(
        f"Learning curves, a line a model and prompt{part}", len(shown), lambda n, axes: draw(shown[n], axes)
    )
    note = f"A task is kept when one formulation passes all four criteria: {rules}."
    return Section(
        "Task screening", note, [Table("", ["task", "formulation", *CRITERIA, "task's verdict"], rows)], [figure]
    )


def items_section(sets: Sequence[SetStats], items: Sequence[ItemStats]) -> Section:
    kinds: dict[str, Callable[[ItemStats], object]] = {
        "suspect gold": lambda item: item.flagged,
        "negative discrimination": lambda item: (item.discrimination or 0) < 0,
        "dead distractors": lambda item: item.dead_distractors,
        "answerable without question": lambda item: item.answerable_without_question,
    }
    found = {name: [item for item in items if test(item)] for name, test in kinds.items()}
    rows: list[Row] = []
    for summary in sets:
        counts = [count(sum(item.set == summary.set for item in listed)) for listed in found.values()]
        own = [item for item in items if item.set == summary.set]
        counts[0] = counts[0] if summary.strong_models else MISSING
        counts[3] = counts[3] if any(item.answerable_without_question is not None for item in own) else MISSING
        shares = map(percent, (summary.mean_score, summary.chance, summary.score_without_question))
        rows.append(
            [summary.set, count(summary.items), count(summary.models), decimal(summary.reliability), *shares, *counts]
        )
    headings = ["set", "items", "models", "reliability", "score", "random guess", "options alone", *kinds]
    tables = [Table("Sets", headings, rows)]
    columns: list[tuple[str, Callable[[ItemStats], Cell | str]]] = [
        ("strong models say", lambda i: Cell(_short(i.preferred or "wrong"), detail=f"{i.against} of {i.strong}")),
        ("mean score", lambda item: percent(item.mean_score)),
        ("dead distractors", lambda item: _short(" | ".join(item.dead_distractors))),
        ("options alone", lambda item: percent(item.score_without_question)),
    ]
    for (name, listed), (heading, cell) in zip(found.items(), columns, strict=True):
        title = f"{name.capitalize()}: {len(listed)}" + f", the first {MOST_ROWS} shown" * (len(listed) > MOST_ROWS)
        rows = [
            [
                Cell(_short(i.question or i.id), detail=f"{i.set} {i.id}"),
                _short(" | ".join(i.gold)),
                cell(i),
                *(decimal(value, 2) for value in (i.suspicion, i.difficulty, i.discrimination)),
            ]
            for i in listed[:MOST_ROWS]
        ]
        headings = ["item", "gold", heading, "suspicion", "difficulty", "discrimination"]
        tables += [Table(title, headings, rows, folded=name != "suspect gold")] if rows else []
    note = (
        "Models are the examinees. Reliability is Cronbach's alpha, difficulty the share of the score lost, and "
        "discrimination an item's correlation with the rest. Suspicion estimates the chance that the gold "
        "answer is wrong."
    )
    return Section("Items", note, tables, [_item_map(sets[:MOST_PANELS], items)])


def _item_map(sets: Sequence[SetStats], items: Sequence[ItemStats]) -> Figure:
    def draw(number: int, axes: Any) -> None:
        for flagged, name, colour in [(False, "item", "C0"), (True, "suspect gold", "C3")]:
            own = [item for item in items if item.set == sets[number].set and item.flagged == flagged]
            points = [item.difficulty for item in own], [item.discrimination or 0 for item in own]
            axes.plot(*points, "o", ms=4, alpha=0.5, color=colour, label=name)
        axes.axhline(0, color="0.6", lw=0.8)
        axes.set(title=label(sets[number].set), xlabel="difficulty", ylabel="discrimination")
        axes.set(xlim=(-0.05, 1.05), ylim=(-1.05, 1.05))

    return panels(
        "Each item's difficulty and discrimination; one on which all models score alike is at 0", len(sets), draw
    )


def _short(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"
