"""A model judge's grades for headlines, short descriptions and summaries, beside the automatic metrics."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from pydantic import BaseModel, Field

from estdata import llm
from estdata.errors import EstdataError
from estdata.eval.analyze.own import named_entries
from estdata.eval.board import Board
from estdata.eval.report.export import as_csv
from estdata.eval.report.layout import MISSING, Cell, Row, Section, Table, count, decimal
from estdata.eval.results import write_lines
from estdata.eval.similarity import SIMILARITIES
from estdata.files import read_text, write_atomically
from estdata.release.kit.scoring import tokens
from estdata.shipped import shipped

# A text may be half as long again as its longest reference, and always this many words longer.
LENGTH_FACTOR, SPARE_WORDS = 1.5, 4
GENRES = {"headline": "headline", "description": "one-sentence description"}
CRITERIA = ("grammar", "adequacy")
METRIC_NAMES = {"rouge_l": "ROUGE-L", "meteor": "METEOR", "bertscore": "BERTScore"}


class Verdict(BaseModel):
    reason: str
    in_language: bool
    grammar: float = Field(ge=0, le=1)
    adequacy: float = Field(ge=0, le=1)


@dataclass
class Text:
    """One reply. `text` is None when the model gave none. `grades` has an entry a repeat, None where unreadable."""

    model: str
    set: str
    genre: str
    id: str
    item: dict[str, Any]
    text: str | None
    metrics: dict[str, float]
    grades: list[dict[str, Any] | None] = field(default_factory=list)


@dataclass(frozen=True)
class Graded:
    """A model on one set and genre. A spread is the standard deviation between repeats, averaged over the texts."""

    model: str
    set: str
    genre: str
    texts: int
    unanswered: int
    missing_verdicts: int
    ungraded: int
    grammar: float | None
    grammar_spread: float | None
    adequacy: float | None
    adequacy_spread: float | None
    metrics: dict[str, float]


def texts_of(board: Board, sets: Sequence[str] = ()) -> list[Text]:
    """The replies to summary items. A request that failed is not the model's fault, and is left out."""
    known = [name for name, info in board.sets.items() if info.kind == "summary"]
    if (unknown := [name for name in sets if name not in known]) or not known:
        have = f"it has them in {', '.join(known)}" if known else "run a model on a set of the kind summary"
        raise EstdataError(f"{board.scope} has no summaries to judge{f' in {unknown[0]}' if sets else ''}; {have}")
    texts = []
    for model, entry in named_entries(board).items():
        for name in (name for name in known if name in entry.results and name in (sets or known)):
            replies = entry.results[name].replies
            for reply in replies[replies["status"] != "failed"].itertuples():
                item = board.sets[name].items[reply.id]
                genre = item["category"] if item["category"] in GENRES else "summary"
                texts.append(Text(model, name, genre, reply.id, item, reply.parsed or None, dict(reply.metrics)))
    return texts


def requests_for(texts: Sequence[Text], repeats: int, max_tokens: int) -> list[llm.Request]:
    rules = read_text(shipped("eval") / "judge" / "rubric.md")
    cases = (
        {"language": t.item["lang"], "genre": GENRES.get(t.genre, "summary of a few sentences")}
        | {"article": t.item["text"], "references": t.item["answers"], "candidate": t.text}
        for t in texts
        if t.text
    )
    return [
        llm.Request(json.dumps(case, ensure_ascii=False), rules, (), Verdict, max_tokens, repeat)
        for case in cases
        for repeat in range(repeats)
    ]


def length_factor(text: str, references: Sequence[str]) -> float:
    """1 up to the allowed length, and then the allowed length's share of the text."""
    longest = max(len(tokens(reference)) for reference in references)
    return min(1.0, max(LENGTH_FACTOR * longest, longest + SPARE_WORDS) / max(len(tokens(text)), 1))


def record(texts: Sequence[Text], replies: Sequence[llm.Reply], repeats: int, metrics: Sequence[str]) -> None:
    """Give each text its grades from the replies to `requests_for`, and the metrics that it lacks."""
    verdicts = iter(replies)
    for text in texts:
        references = text.item["answers"]
        for name in (name for name in metrics if name not in text.metrics):
            text.metrics[name] = SIMILARITIES[name](text.text, references, text.item["lang"]) if text.text else 0.0
        if text.text:
            factor = length_factor(text.text, references)
            text.grades = [_grade(next(verdicts).parsed, factor) for _ in range(repeats)]


def _grade(verdict: Verdict | None, factor: float) -> dict[str, Any] | None:
    if verdict is None:
        return None
    scores = {"grammar": verdict.grammar if verdict.in_language else 0.0, "adequacy": verdict.adequacy * factor}
    return verdict.model_dump() | scores | {"length_factor": factor}


def sum_up(texts: Sequence[Text]) -> list[Graded]:
    groups: dict[tuple[str, str, str], list[Text]] = {}
    for text in texts:
        groups.setdefault((text.model, text.set, text.genre), []).append(text)
    return [_graded(key, group) for key, group in sorted(groups.items(), key=lambda pair: pair[0][1:])]


def _graded(key: tuple[str, str, str], texts: Sequence[Text]) -> Graded:
    figures: list[float | None] = []
    written = [text for text in texts if text.text]
    ungraded = sum(not any(text.grades) for text in written)
    for name in CRITERIA:
        scores = [found for text in written if (found := [grade[name] for grade in text.grades if grade])]
        spreads = [stdev(found) for found in scores if len(found) > 1]
        # No reply scores 0. The graded texts stand for all that were written, so that lost verdicts move nothing.
        mean = fmean(map(fmean, scores)) * len(written) / len(texts) if scores else None if written else 0.0
        figures += [mean, fmean(spreads) if spreads else None]
    counted = Counter(name for text in texts for name in text.metrics)
    metrics = {name: fmean(text.metrics[name] for text in texts) for name, n in counted.items() if n == len(texts)}
    missing = sum(text.grades.count(None) for text in texts)
    grammar, grammar_spread, adequacy, adequacy_spread = figures
    counts = len(texts), len(texts) - len(written), missing, ungraded
    return Graded(*key, *counts, grammar, grammar_spread, adequacy, adequacy_spread, metrics)


def write_grades(folder: Path, texts: Sequence[Text], graded: Sequence[Graded]) -> None:
    """Every verdict with its reason, and a row a model as `analyze correlate --with` reads it."""
    shown = ("model", "set", "genre", "id", "text", "metrics", "grades")
    write_lines(folder / "grades.jsonl", ({"format": 1} | {name: getattr(t, name) for name in shown} for t in texts))
    cells: dict[str, dict[str, float | None]] = {}
    for row in graded:
        for name in CRITERIA:
            cells.setdefault(row.model, {})[f"{row.set} {row.genre} {name}"] = getattr(row, name)
    columns = list(dict.fromkeys(column for own in cells.values() for column in own))
    rows = ([model, *map(own.get, columns)] for model, own in cells.items())
    write_atomically(folder / "scores.csv", as_csv([["model", *columns], *rows]).encode())


def rubric_section(judge: str, repeats: int, graded: Sequence[Graded]) -> Section:
    def cell(score: float | None, spread: float | None) -> Cell:
        return MISSING if score is None else Cell(f"{score:.3f}", score, "" if spread is None else f"±{spread:.3f}")

    tables: dict[str, list[Row]] = {}
    for row in graded:
        grades = cell(row.grammar, row.grammar_spread), cell(row.adequacy, row.adequacy_spread)
        metrics = (decimal(row.metrics.get(name)) for name in METRIC_NAMES)
        counts = map(count, (row.texts, row.unanswered, row.missing_verdicts, row.ungraded))
        tables.setdefault(f"{row.set}: {row.genre}", []).append([row.model, *grades, *metrics, *counts])
    headings = ["model", *CRITERIA, *METRIC_NAMES.values(), "texts", "unanswered", "missing verdicts", "ungraded"]
    note = (
        f"From 0 to 1; ± is the standard deviation between the {repeats} gradings of a text, averaged. The wrong "
        "language scores 0 for grammar, and over-length lowers adequacy. No reply scores 0; a verdict that cannot be "
        "read is missing, and lowers nothing."
    )
    return Section(f"Rubric: judged by {judge}", note, [Table(title, headings, rows) for title, rows in tables.items()])
