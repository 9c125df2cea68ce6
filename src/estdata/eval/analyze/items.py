"""Classical item analysis with models as the examinees, and the search for wrong gold answers."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pandas as pd
from scipy import special

from estdata.errors import EstdataError
from estdata.eval.analyze import suspicion
from estdata.eval.analyze.responses import Asked, Responses
from estdata.eval.remarks import Remarks

FEWEST_MODELS = 3
FEW_MODELS = 10
DEAD_BELOW, DEAD_NEEDS = 0.05, 5
# A strong model is in the best third, and has come at least this share of the way from guessing to a full score.
STRONG_LEAD = 0.25
# The share of the strong models that must agree; the lower one holds when the gold answer is likelier wrong than right.
AGREEMENT, LIKELY_AGREEMENT = 2 / 3, 1 / 2
BLIND_SCORE, BLIND_P = 0.75, 0.05


@dataclass(frozen=True)
class ItemStats:
    """`preferred` is the commonest other answer of the `strong` models, and `against` how many of them gave it."""

    set: str
    id: str
    question: str
    gold: list[str]
    models: int
    mean_score: float
    difficulty: float
    discrimination: float | None
    dead_distractors: list[str]
    score_without_question: float | None
    answerable_without_question: bool | None
    suspicion: float | None
    strong: int
    against: int
    preferred: str | None
    flagged: bool


@dataclass(frozen=True)
class SetStats:
    """`reliability` is Cronbach's alpha. With no `strong_models`, the gold answers were not checked."""

    set: str
    items: int
    models: int
    mean_score: float
    chance: float | None
    reliability: float | None
    score_without_question: float | None
    strong_models: list[str]


def analyze_items(sets: Sequence[Responses], remarks: Remarks) -> tuple[list[SetStats], list[ItemStats]]:
    """The items come most suspect first."""
    summaries, ranked = [], list[tuple[float, ItemStats]]()
    tables = {responses.name: responses.table() for responses in sets}
    usable = [responses for responses in sets if tables[responses.name].shape[1] >= FEWEST_MODELS]
    if not usable:
        most = max((table.shape[1] for table in tables.values()), default=0)
        raise EstdataError(f"item analysis needs {FEWEST_MODELS} models or more, and has {most}; run more models")
    remarks.note_about((r.name for r in sets if r not in usable), f"Left out, with fewer than {FEWEST_MODELS} models")
    for responses in usable:
        summary, items = _analyze(responses, tables[responses.name])
        summaries.append(summary)
        ranked += items
    checked = {responses.name for responses in usable if responses.has_one_answer}
    for names, text in [
        ([s.set for s in summaries if s.models < FEW_MODELS], f"Rough figures, from fewer than {FEW_MODELS} models"),
        ([s.set for s in summaries if s.reliability is None], "No reliability, for lack of items or of differences"),
        (
            [s.set for s in summaries if not s.strong_models and s.set in checked],
            f"Gold answers not checked, since fewer than {FEWEST_MODELS} models are well above guessing",
        ),
        (
            [
                r.name
                for r in usable
                if not r.blind and any(a.fields and "options" in a.fields for a in r.items.values())
            ],
            "Not tried without the question (`estdata eval run --without-question`)",
        ),
    ]:
        remarks.note_about(names, text)
    return summaries, [item for _, item in sorted(ranked, key=lambda pair: -pair[0])]


def reliability(table: pd.DataFrame) -> float | None:
    """Cronbach's alpha, without the models that lack a tenth of the items, and then the items that any model lacks."""
    whole = table.loc[:, table.notna().mean() >= 0.9].dropna()
    count, spread = len(whole), whole.sum().var()
    if count < 2 or whole.shape[1] < FEWEST_MODELS or spread < 1e-12:
        return None
    return float(count / (count - 1) * (1 - whole.var(axis="columns").sum() / spread))


def discriminations(table: pd.DataFrame) -> pd.Series:
    """Each item's correlation with the models' mean on the other items; NaN where either does not vary."""
    rest = ((table.sum() - table) / (table.count() - 1).replace(0, np.nan)).astype(float)
    own = table.where(rest.notna())
    own, rest = (frame.sub(frame.mean(axis="columns"), axis="index") for frame in (own, rest))
    spread = np.sqrt((own**2).sum(axis="columns") * (rest**2).sum(axis="columns"))
    enough = (spread > 1e-12) & (own.count(axis="columns") >= FEWEST_MODELS)
    return ((own * rest).sum(axis="columns") / spread.where(enough)).clip(-1, 1)


def _analyze(responses: Responses, table: pd.DataFrame) -> tuple[SetStats, list[tuple[float, ItemStats]]]:
    chances = [_chance(asked) for asked in responses.items.values() if asked.options]
    chance, means = min(fmean(chances or [0]), 0.9), table.mean()
    able = means[means >= chance + STRONG_LEAD * (1 - chance)]
    strong = list(able.nlargest(max(FEWEST_MODELS, math.ceil(len(means) / 3))).index)
    strong = strong if len(strong) >= FEWEST_MODELS and responses.has_one_answer else []
    ability = dict(zip(means.index, suspicion.abilities(means.to_numpy(), chance), strict=True))
    items = []
    for item, discrimination in discriminations(table).items():
        asked, scores, chosen = responses.items[item], responses.scores[item], responses.chosen.get(item, {})
        odds = _odds(responses, item, ability) if strong else -math.inf
        judges = [model for model in strong if model in scores]
        missed = [model for model in judges if scores[model] <= 0.5 or (not asked.options and scores[model] < 1)]
        rivals = Counter(chosen[model] for model in missed if model in chosen).most_common(1)
        preferred, against = rivals[0] if rivals else (None, 0 if responses.chosen else len(missed))
        needed = LIKELY_AGREEMENT if odds > 0 else AGREEMENT if preferred else math.inf
        blind = list(responses.blind.get(item, {}).values())
        stats = ItemStats(
            set=responses.name,
            id=item,
            question=asked.question,
            gold=list(asked.gold),
            models=len(scores),
            mean_score=fmean(scores.values()),
            difficulty=1 - fmean(scores.values()),
            discrimination=None if math.isnan(discrimination) else float(discrimination),
            dead_distractors=_dead(asked, list(chosen.values())),
            score_without_question=fmean(blind) if blind else None,
            answerable_without_question=_is_given_away(blind, _chance(asked)) if len(blind) >= FEWEST_MODELS else None,
            suspicion=float(special.expit(odds)) if strong else None,
            strong=len(judges),
            against=against,
            preferred=preferred,
            flagged=against >= 2 and against >= needed * len(judges),
        )
        items.append((odds, stats))
    blind = [stats.score_without_question for _, stats in items if stats.score_without_question is not None]
    figures = float(means.mean()), fmean(chances) if chances else None, reliability(table)
    return SetStats(responses.name, len(table), len(means), *figures, fmean(blind) if blind else None, strong), items


def _chance(asked: Asked) -> float:
    return max(len(asked.gold), 1) / len(asked.options) if asked.options else 0.0


def _odds(responses: Responses, item: str, ability: Mapping[str, float]) -> float:
    asked, scores, chosen = responses.items[item], responses.scores[item], responses.chosen.get(item, {})
    if not responses.chosen:
        right = np.array(list(scores.values())) > 0.5
        return suspicion.odds_from_scores(right, np.array([ability[m] for m in scores]), suspicion.USUAL_OPTIONS)
    answers = {m: suspicion.GOLD if scores[m] == 1 or text in asked.gold else text for m, text in chosen.items()}
    options = len(asked.options) - max(len(asked.gold), 1) + 1 if asked.options else suspicion.OPEN_OPTIONS
    return suspicion.odds_from_answers(list(answers.values()), np.array([ability[m] for m in answers]), options)


def _dead(asked: Asked, answers: Sequence[str]) -> list[str]:
    if len(answers) < DEAD_NEEDS or not asked.gold:
        return []
    return [
        text for text in asked.options if text not in asked.gold and answers.count(text) < DEAD_BELOW * len(answers)
    ]


def _is_given_away(scores: Sequence[float], chance: float) -> bool:
    by_luck = special.bdtrc(round(sum(scores)) - 1, len(scores), chance)
    return bool(fmean(scores) >= BLIND_SCORE and by_luck < BLIND_P)
