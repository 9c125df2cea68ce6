"""The report's sections on the arena."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from estdata.eval.arena.judge import Trust
from estdata.eval.arena.rank import Rating
from estdata.eval.report.layout import Cell, Figure, Row, Section, Table, count, decimal, with_interval
from estdata.eval.report.plots import label, plot
from estdata.eval.stats import Interval

MOST_PLOTTED = 80


def ranking_section(voters: str, ratings: Sequence[Rating]) -> Section:
    tables, groups = [], sorted({rating.group for rating in ratings})
    for group in groups:
        rows: list[Row] = [
            [
                rating.model,
                count(rating.votes),
                with_interval(Interval(rating.win_rate, rating.win_rate_low, rating.win_rate_high)),
                Cell(f"{rating.elo:.0f}", rating.elo, f"{rating.elo_low:.0f}–{rating.elo_high:.0f}"),
                Cell(f"{rating.bradley_terry:.2f}", rating.bradley_terry, f"{rating.low:.2f}–{rating.high:.2f}"),
            ]
            for rating in ratings
            if rating.group == group
        ]
        headings = ["model", "votes", "win rate", "Elo", "Bradley-Terry"]
        tables.append(Table(f"Group {group}" if len(groups) > 1 else "", headings, rows))
    note = (
        "With 95% bootstrap intervals. A tie is half a win. The ratio of two Bradley-Terry strengths is the odds of a "
        "win; Elo depends on the order of the votes, and the win rate on the opponents."
    )
    first = [rating for rating in ratings if rating.group == 1][:MOST_PLOTTED]
    return Section(f"Arena: {voters}", note, tables, [_strengths(first, len(first) < len(ratings))])


def _strengths(ratings: Sequence[Rating], is_part: bool) -> Figure:
    def draw(canvas: Any) -> None:
        axes, places = canvas.add_subplot(), range(len(ratings))
        axes.hlines(places, [rating.low for rating in ratings], [rating.high for rating in ratings])
        axes.plot([rating.bradley_terry for rating in ratings], places, "o", ms=4)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:.3g}")
        axes.set_yticks(places, [label(rating.model) for rating in ratings])
        axes.set(ylim=(len(ratings) - 0.5, -0.5), xlabel="Bradley-Terry strength")
        axes.grid(color="0.92")

    description = "Strengths with their 95% intervals" + ", for the best of the largest group" * is_part
    return plot(description, 7, 0.9 + 0.18 * len(ratings), draw)


def trust_table(trust: Trust) -> Table:
    shares = [
        ("Position bias: verdicts for the reply shown first (50 is none)", trust.prefers_first),
        ("Pairs with the same verdict in both orders", trust.consistent),
        ("Length bias: wins for the longer reply", trust.prefers_longer),
        ("The same in people's votes", trust.people_prefer_longer),
        ("Agreement with people", trust.agreement),
        ("Agreement with people where neither has a tie", trust.agreement_without_ties),
        ("Agreement between people", trust.people_agree),
    ]
    rows: list[Row] = [[name, with_interval(share.interval), count(share.n)] for name, share in shares]
    rows.append(["Cohen's kappa with people, from -1 to 1", decimal(trust.kappa, 2), count(trust.agreement.n)])
    return Table("How far the judge can be trusted", ["measure", "out of 100", "n"], rows)


def judge_section(judge: str, ratings: Sequence[Rating], trust: Trust) -> Section:
    section = ranking_section(f"judged by {judge}", ratings)
    note = f"Each pair is judged in both orders, and is a tie if they differ. {section.note}"
    return replace(section, note=note, tables=[*section.tables, trust_table(trust)])
