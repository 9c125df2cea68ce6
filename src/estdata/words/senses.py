"""A dictionary sense, and the cleaning of its text."""

import html
import re
import unicodedata
from dataclasses import dataclass

from estdata.items import digest

PARTS_OF_SPEECH = {
    **dict.fromkeys(["n", "s", "noun", "nimisõna"], "noun"),
    **dict.fromkeys(["v", "verb", "tegusõna"], "verb"),
    **dict.fromkeys(["a", "adj", "adjective", "omadussõna"], "adjective"),
    **dict.fromkeys(["r", "b", "d", "adv", "adverb", "määrsõna"], "adverb"),
}
_TAG = re.compile(r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>")
_NAMED_SOURCES = (
    r"(?i:vikipeedia|wikipedia|riigi ?teataja|\w*sõnastik|\w*sõnaraamat|\w*leksikon|\w+seadus)|Neithal|Raadla"
)
_KNOWN_SOURCES = r"(?:EKSS|VSL|ÕS|ENE)\b"
_SOURCE = (
    rf"[A-ZÕÄÖÜŠŽ]{{2,6}}(?:,? \d+)?|[A-ZÕÄÖÜŠŽ][\w.& -]{{1,30}},? (?:19|20)\d\d|[A-ZÕÄÖÜŠŽ]\. ?\w+|{_NAMED_SOURCES}"
)
_SOURCE_TAG = re.compile(
    rf"[(\[](?:{_SOURCE})[)\]][\s.]*$|[(\[]{_KNOWN_SOURCES}[^()\[\]]{{0,20}}[)\]]?|\b{_KNOWN_SOURCES}[).]*$"
    r"|[(\[]?(?:https?://|www\.)\S+"
)


@dataclass(frozen=True, slots=True)
class Sense:
    """`synonyms` are of this sense alone, not of the word."""

    word: str
    definitions: tuple[str, ...]
    synonyms: tuple[str, ...] = ()
    pos: str | None = None
    level: str | None = None
    line: int | None = None

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.word, *self.synonyms)))


def draw_order(seed: int, *texts: str) -> str:
    """A sort key that shuffles, and in which one entry's place does not depend on the others."""
    return digest(str(seed), *texts)


def plain(text: str) -> str:
    """Without markup."""
    text = _TAG.sub(lambda tag: " " * tag[0].lower().startswith(("<br", "</p", "</li")), html.unescape(text))
    return " ".join(unicodedata.normalize("NFC", text.replace("\xad", "")).split())


def clean_definition(text: str) -> str:
    """Without markup, or the tag that names the dictionary that it was taken from."""
    text, count = plain(text), 1
    while count:
        text, count = _SOURCE_TAG.subn("", text)
        text = " ".join(text.split()).strip(" ,;")
    return text
