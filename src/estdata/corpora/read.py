"""One file of an existing dataset, as a reading."""

from dataclasses import replace
from pathlib import Path

from estdata.corpora.m2 import is_m2, read_m2
from estdata.corpora.rows import read_rows
from estdata.corpora.settings import ImportSettings
from estdata.errors import InputError
from estdata.items import Candidate, Grammar, Notice, Reading
from estdata.tables import OnBadRow


def read_corpus(path: Path, kind: str, settings: ImportSettings, on_bad_row: OnBadRow) -> Reading:
    if not is_m2(path):
        reading = read_rows(path, kind, settings, on_bad_row)
    elif kind == "grammar":
        reading = read_m2(path, on_bad_row, settings.keep_tokens, settings.category)
    else:
        raise InputError(path, f"is an M2 file, which holds no {kind} items", "use `estdata import grammar`")
    return _one_item_a_sentence(reading, settings.errors_only) if kind == "grammar" else reading


def _one_item_a_sentence(reading: Reading, errors_only: bool) -> Reading:
    """Apart, each copy of a sentence would mark the others' corrections wrong."""
    merged: dict[str, tuple[Candidate, list[str]]] = {}
    for candidate in reading.candidates:
        content = candidate.content
        assert isinstance(content, Grammar)
        first, answers = merged.get(content.text, (replace(candidate, flags=()), []))
        merged[content.text] = replace(first, flags=first.flags + candidate.flags), [*answers, *content.answers]
    kept = [
        replace(first, content=first.content.model_copy(update={"answers": list(dict.fromkeys(answers))}))
        for text, (first, answers) in merged.items()
        if first.flags or not (errors_only and text in answers)
    ]
    notices = list(reading.notices)
    if repeats := len(reading.candidates) - len(merged):
        message = f"repeated sentences, whose corrections were added to the first copy: {repeats}"
        notices.append(Notice(code="repeated", message=message))
    if correct := sum(text in answers for text, (_, answers) in merged.items()):
        fate = "left out" if errors_only else "kept (--errors-only leaves them out)"
        notices.append(Notice(code="no-error", message=f"sentences that are right as they stand, {fate}: {correct}"))
    return Reading(kept, notices)
