"""An item's text as the checks compare it."""

import re
import unicodedata

from estdata.items import Choice, Classification, Content, MultiChoice, Span, Speakers

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).casefold().replace("\xad", ""))


def asked(content: Content) -> str:
    """What the item asks, without its options or a passage that it shares."""
    return content.question if isinstance(content, Choice | MultiChoice | Span) else content.identity()


def options(content: Content) -> list[str]:
    return content.options if isinstance(content, Choice | MultiChoice) else []


def answers(content: Content) -> list[str]:
    if isinstance(content, Choice):
        return [] if content.answer is None else [content.options[content.answer]]
    if isinstance(content, MultiChoice):
        return [content.options[index] for index in content.correct]
    if isinstance(content, Classification):
        return [content.label]
    return content.names if isinstance(content, Speakers) else content.answers
