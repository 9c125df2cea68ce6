"""An item and a model's answer to it, to scores from 0 to 1."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import LCSseq, Levenshtein

from .answers import corrected_text, short_answer, span_text, summary_text
from .choices import chosen_options
from .names import listed_names, same_name
from .text import same_form

Row = Mapping[str, Any]

# Each kind's metrics, the main one first.
METRICS = {
    "choice": ["accuracy"],
    "classification": ["accuracy"],
    "multichoice": ["mc1", "mc2"],
    "declension": ["accuracy"],
    "words": ["accuracy"],
    "grammar": ["levenshtein", "exact_match"],
    "summary": ["rouge_l"],
    "speakers": ["f1", "precision", "recall"],
    "span": ["f1", "exact_match"],
}
CHOICE_KINDS = ("choice", "classification", "multichoice")


@dataclass(frozen=True)
class Scored:
    """`parsed` is what was read out of the reply: an option's index, a text or a list. None is unparsed."""

    parsed: Any
    metrics: dict[str, float]

    @property
    def score(self) -> float:
        return next(iter(self.metrics.values()))


def options_of(row: Row) -> list[str]:
    return list(row["labels" if row["kind"] == "classification" else "options"])


def right_options(row: Row) -> list[int]:
    if row["kind"] == "classification":
        return [options_of(row).index(row["label"])]
    return list(row["correct"]) if row["kind"] == "multichoice" else [row["answer"]]


def chance(row: Row) -> float:
    """The score of guessing."""
    return len(set(right_options(row))) / len(options_of(row)) if row["kind"] in CHOICE_KINDS else 0.0


def unanswered(kind: str, by_likelihood: bool = False) -> Scored:
    return Scored(None, {name: 0.0 for name in METRICS[kind] if by_likelihood or name != "mc2"})


def score_likelihoods(row: Row, continuations: Sequence[str], loglikelihoods: Sequence[float]) -> Scored:
    """The likeliest option per character, as lm-eval's acc_norm has it. mc2 is the true options' share."""
    per_character = [value / len(text) for value, text in zip(loglikelihoods, continuations, strict=True)]
    best, right = per_character.index(max(per_character)), set(right_options(row))
    if row["kind"] != "multichoice":
        return Scored(best, {"accuracy": float(best in right)})
    weights = [math.exp(value - max(loglikelihoods)) for value in loglikelihoods]
    return Scored(best, {"mc1": float(best in right), "mc2": sum(weights[index] for index in right) / sum(weights)})


def score_reply(row: Row, reply: str, by_text: bool = False) -> Scored:
    kind = row["kind"]
    if kind in CHOICE_KINDS:
        chosen = sorted(chosen_options(reply, options_of(row), by_text))
        if not chosen or (len(chosen) > 1 and kind != "multichoice"):
            return unanswered(kind)
        right = float(set(chosen) <= set(right_options(row)))
        return Scored(chosen if kind == "multichoice" else chosen[0], {METRICS[kind][0]: right})
    if kind == "speakers":
        return _score_names(listed_names(reply), row["names"])
    references = list(row["answers"])
    if (parsed := _read_text(row, reply)) is None:
        return unanswered(kind)
    if kind == "grammar":
        distance = min(Levenshtein.distance(parsed, _one_line(reference)) for reference in references)
        return Scored(parsed, {"levenshtein": 1 / (1 + distance), "exact_match": float(distance == 0)})
    if kind == "summary":
        return Scored(parsed, {"rouge_l": max(rouge_l(parsed, reference) for reference in references)})
    if kind == "span":
        exact = any(tokens(parsed) == tokens(reference) for reference in references)
        return Scored(parsed, {"f1": max(token_f1(parsed, text) for text in references), "exact_match": float(exact)})
    return Scored(parsed, {"accuracy": float(same_form(parsed) in map(same_form, references))})


def _read_text(row: Row, reply: str) -> str | None:
    if row["kind"] == "grammar":
        return corrected_text(reply, unicodedata.normalize("NFC", row["text"]).strip())
    if row["kind"] == "summary":
        return summary_text(reply)
    whole = span_text(reply)
    # An answer may itself hold what usually ends one, as `kas või` does.
    if row["kind"] == "span" or (whole and " " in whole and same_form(whole) in map(same_form, row["answers"])):
        return whole
    if row["kind"] == "words":
        return short_answer(reply, row["definitions"])
    number = "mitmuse" if row["number"] == "mitmus" else "ainsuse"
    given = [row["phrase"], row["case"], f"{number} {row['case']}", f"{row['case']} kääne"]
    return short_answer(reply, given, words=len(row["phrase"].split()))


def _score_names(names: list[str] | None, expected: Sequence[str]) -> Scored:
    if names is None:
        return unanswered("speakers")
    wanted = set(map(same_name, expected))
    hits = len(wanted.intersection(names))
    shares = {"precision": hits / max(len(names), 1), "recall": hits / len(wanted)}
    return Scored(names, {"f1": _f1(hits, len(names), len(wanted)), **shares})


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def tokens(text: str) -> list[str]:
    """Runs of letters and digits of any alphabet; the usual ROUGE tokeniser drops õäöüšž."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def rouge_l(text: str, reference: str) -> float:
    said, wanted = tokens(text), tokens(reference)
    return _f1(LCSseq.similarity(said, wanted), len(said), len(wanted))


def token_f1(text: str, reference: str) -> float:
    said, wanted = Counter(tokens(text)), Counter(tokens(reference))
    return _f1((said & wanted).total(), said.total(), wanted.total())


def _f1(hits: int, said: int, wanted: int) -> float:
    return 2 * hits / (said + wanted) if hits else 0.0
