"""A test's question as its file gives it, and the labels that it may carry."""

import re
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from estdata.items import BLANK, Flag, Origin

Level = Literal["A1", "A2", "B1", "B2", "C1", "C2"]
Category = Literal["vocabulary", "grammar", "reading", "conversation"]
LEVELS: tuple[Level, ...] = get_args(Level)

GAP = re.compile(r"\[(?i:blank)\]|_{2,}(?: _{2,})*|\.{4,}|…[….]+")
LEVEL = re.compile(r"(?<![^\W_])[ABC][12](?![^\W_])")
_CATEGORY_WORDS: dict[Category, str] = {
    "vocabulary": r"sõnavara\w*|leksika|vocab\w*|wortschatz|vocabulaire|sanasto",
    "grammar": r"grammatika\w*|keelestruktuur\w*|grammar|grammatik|grammaire|kielioppi",
    "reading": r"lugemi\w+|teksti ?mõistmi\w+|reading(?: comprehension)?|leseverstehen",
    "conversation": r"vestlus\w*|dialoog\w*|suhtl[ue]\w+|conversation\w*|dialog\w*",
}


@dataclass
class Question:
    """With `options`, `answer` is an index. An open gap has none; `accepted` is its key, the usual form first."""

    text: str
    options: list[str] = field(default_factory=list)
    answer: int | None = None
    accepted: list[str] = field(default_factory=list)
    context: str | None = None
    level: Level | None = None
    category: Category | None = None
    topics: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)
    flags: list[Flag] = field(default_factory=list)
    machine_made: list[str] = field(default_factory=list)

    def flag(self, code: str, reason: str) -> None:
        self.flags.append(Flag(code=code, reason=reason))

    @property
    def is_open_gap(self) -> bool:
        return not self.options and BLANK in self.text


def with_blanks(text: str) -> str:
    """Every gap as [BLANK]. Three dots are a gap only between spaces, and where nothing else is."""
    if BLANK in text:
        return text
    if not GAP.search(text):
        return re.sub(r"(?<!\S)(?:\.\.\.|…)(?=[\s?!,]|$)", BLANK, text)
    # A row of dots swallows the full stop after it.
    return GAP.sub(lambda gap: BLANK + "." * (gap[0][-1] == "." and gap.end() == len(text)), text)


def alternatives(key: str) -> list[str]:
    """The answers in a key such as `kooli / koolisse` or `kooli (ka koolisse)`."""
    parts = re.split(r"\s*(?:[/|;~\n]|,\s|\s\((?:ka |või |or |also )?|\)$|\s(?:või|or)\s)\s*", key.strip())
    return list(dict.fromkeys(filter(None, (part.strip() for part in parts))))


def one_gap_each(question: Question, key: str) -> list[Question]:
    """A question for each open gap, if the key lists as many answers, in order. The other gaps become plain lines."""
    parts = question.text.split(BLANK)
    keys = [key] if len(parts) == 2 else re.split(r"\s*;\s*" if ";" in key else r",\s*", key)
    if len(keys) != len(parts) - 1 or not all(map(alternatives, keys)):
        return []
    texts = ("___".join(parts[: at + 1]) + BLANK + "___".join(parts[at + 1 :]) for at in range(len(keys)))
    return [
        replace(deepcopy(question), text=text, accepted=alternatives(own))
        for text, own in zip(texts, keys, strict=True)
    ]


def level_in(text: str) -> Level | None:
    named = set(LEVEL.findall(text))
    return next((level for level in LEVELS if named == {level}), None)


def category_in(text: str) -> Category | None:
    named = [name for name, words in _CATEGORY_WORDS.items() if re.search(rf"(?<![^\W_])(?:{words})", text, re.I)]
    return named[0] if len(named) == 1 else None
