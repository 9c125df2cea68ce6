"""Scoring stored replies, with no model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from estdata.errors import InputError
from estdata.items import KINDS, Choice, explain, parse_content
from estdata.release.kit.prompts import continuations
from estdata.release.kit.scoring import CHOICE_KINDS, score_likelihoods, score_reply, unanswered
from estdata.release.kit.text import is_cut_off
from estdata.tables import read_table

FROM_THE_MODEL = ("truncated", "refused", "malformed", "empty", "too_long", "failed")


def score_line(line: Mapping[str, Any]) -> dict[str, Any]:
    """`parsed`, `score`, `metrics` and `status` for a line that has `kind`, the kind's fields and `reply`.

    Whatever is not a readable answer scores 0, and its status says why.
    """
    reply, form, status = line.get("reply") or "", line.get("form") or "letter", line.get("status")
    if status in FROM_THE_MODEL:
        scored = unanswered(line["kind"], by_likelihood=line.get("mode") == "base")
    elif line.get("loglikelihoods"):
        status, scored = "ok", score_likelihoods(line, continuations(line, form), line["loglikelihoods"])
    else:
        scored = score_reply(line, reply, by_text=form == "text")
        unread = "truncated" if is_cut_off(reply) else "unparsed" if reply.strip() else "empty"
        status = unread if scored.parsed is None else "ok"
    return {"parsed": scored.parsed, "score": scored.score, "metrics": scored.metrics, "status": status}


def score_file(path: Path, extra_metrics: Sequence[str] = ()) -> list[dict[str, Any] | InputError]:
    """Each line with its scores, in order; in place of a line that cannot be scored, the reason."""
    lines: list[dict[str, Any] | InputError] = []
    for row in read_table(path, ["kind", "reply"], on_bad_row=lines.append):
        try:
            line = row.cells | _checked(row.cells)
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else str(error)
            lines.append(InputError(path, cause, "give the kind's fields as `estdata export` prints them", row.line))
        else:
            scored = score_line(line)
            # Metrics that were asked for earlier still hold while the parsed text is the same.
            if isinstance(line.get("metrics"), dict) and line.get("parsed") == scored["parsed"]:
                scored["metrics"] = line["metrics"] | scored["metrics"]
            lines.append(line | scored)
    add_metrics([line for line in lines if isinstance(line, dict)], extra_metrics)
    return lines


def add_metrics(lines: Sequence[dict[str, Any]], names: Sequence[str]) -> None:
    """Add the metrics that are computed on request to the scored lines that are summaries."""
    if not names:
        return
    from estdata.eval.similarity import SIMILARITIES

    for line in lines:
        for name in names if line["kind"] == "summary" else ():
            text, lang = line["parsed"], line.get("lang") or "et"
            line["metrics"][name] = SIMILARITIES[name](text, line["answers"], lang) if text else 0.0


def _checked(cells: Mapping[str, Any]) -> dict[str, Any]:
    kind = cells["kind"]
    if not isinstance(kind, str) or kind not in KINDS:
        raise ValueError(f"kind {kind!r} is not one of {', '.join(KINDS)}")
    if not isinstance(cells["reply"], str | None):
        raise ValueError("reply is not text")
    content = parse_content({name: cells[name] for name in KINDS[kind].model_fields if cells.get(name) is not None})
    if isinstance(content, Choice) and content.answer is None:
        raise ValueError("answer is missing")
    fields = content.model_dump(exclude_unset=True)
    if weights := cells.get("loglikelihoods"):
        options = continuations(fields, "cloze") if kind in CHOICE_KINDS else []
        is_numbers = isinstance(weights, list) and all(isinstance(weight, int | float) for weight in weights)
        if not is_numbers or len(weights) != len(options) or not all(options):
            raise ValueError("loglikelihoods is not one number for each option")
    return fields
