"""Faults that show in one item, or in exact copies of it."""

import re
from collections.abc import Iterator, Sequence

from estdata.items import Choice, Content, Flag, Item, MultiChoice, Span

MIN_OPTIONS, MAX_OPTIONS = 2, 15
_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def check_item(content: Content) -> list[Flag]:
    return [Flag(code=code, reason=reason) for code, reason in _faults(content)]


def _faults(content: Content) -> Iterator[tuple[str, str]]:
    if _UNREADABLE.search(" ".join([content.identity(), *getattr(content, "answers", ())])):
        yield "garbled", "The text has characters that could not be read."
    if isinstance(content, Span) and (absent := [text for text in content.answers if text not in content.context]):
        yield "answer-not-in-context", f"The answer {absent[0]!r} does not occur in the passage."
    if isinstance(content, Choice) and content.answer is None:
        yield "no-answer", "No single right answer is known."
    if isinstance(content, Choice | MultiChoice):
        options = content.options
        if not content.question:
            yield "empty-question", "The question has no text."
        if not MIN_OPTIONS <= len(options) <= MAX_OPTIONS:
            yield "option-count", f"It has {len(options)} options, where {MIN_OPTIONS} to {MAX_OPTIONS} are expected."
        if not all(options):
            yield "empty-option", "An option has no text."
        # Letter case is kept: CO and Co, or Aa and aa, are different options.
        filled = [" ".join(option.split()) for option in options if option]
        if len(set(filled)) < len(filled):
            yield "duplicate-options", "Two options are the same."


def check_twins(twins: Sequence[Item]) -> dict[str, list[Flag]]:
    """Flag every copy after the first, and the first too if the copies disagree about the answer."""
    first, *copies = twins
    duplicate = Flag(code="duplicate", reason=f"The same question as {first.id} in {first.file}.")
    flags = {copy.id: [duplicate] for copy in copies}
    contents = [item.content for item in twins]
    if len({c.options[c.answer].casefold() for c in contents if isinstance(c, Choice) and c.answer is not None}) > 1:
        conflict = Flag(code="conflicting-answers", reason="Copies of this question have different answers.")
        flags = {item.id: [*flags.get(item.id, []), conflict] for item in twins}
    return flags
