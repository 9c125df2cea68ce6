"""What is particular to a language is data: one TOML file here for each. See docs/exams.md."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from estdata.errors import UsageError

Cue = Literal[
    "question", "task", "part", "key", "answer", "number", "points", "variant", "annulled", "true", "false",
    "unknown", "example", "passage", "gap", "match", "picture", "emphasis", "instruction", "range", "conjunction",
    "paper", "filler", "reason", "numeral", "text", "all", "option", "continued", "amended", "denial", "grade",
]  # fmt: skip
_FOLDER = Path(__file__).parent


class Language(BaseModel):
    """In `words`, a final `*` stands for any ending."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    code: str
    words: dict[Cue, list[str]] = {}
    subjects: dict[str, list[str]] = {}
    levels: dict[str, list[str]] = {}
    topics: dict[str, list[str]] = {}

    @cached_property
    def _compiled(self) -> dict[tuple[Cue, ...], re.Pattern[str]]:
        return {}

    @cached_property
    def _stems(self) -> dict[tuple[Cue, ...], set[str]]:
        return {}

    def pattern(self, *cues: Cue) -> str:
        """A regular expression for any of the cues' words, in any letter case."""
        return self.regex(*cues).pattern

    def regex(self, *cues: Cue) -> re.Pattern[str]:
        if cues not in self._compiled:
            self._compiled[cues] = re.compile(any_of(word for cue in cues for word in self.words.get(cue, ())))
        return self._compiled[cues]

    def mentions(self, text: str, *cues: Cue) -> bool:
        if cues not in self._stems:
            self._stems[cues] = {word.split("*")[0].casefold() for cue in cues for word in self.words.get(cue, ())}
        # Looking for the stems first is much quicker than the search.
        return any(map(text.casefold().__contains__, self._stems[cues])) and bool(self.regex(*cues).search(text))

    def means(self, text: str, *cues: Cue) -> bool:
        """Whether the whole text is one of the cues' words."""
        return bool((self._compiled.get(cues) or self.regex(*cues)).fullmatch(text.strip(" .:;,()")))


def any_of(words: Iterable[str]) -> str:
    choices = [re.escape(word).replace(r"\*", r"[^\W\d_]*") for word in sorted(words, key=len, reverse=True)]
    return rf"(?i:(?<![^\W\d_])(?:{'|'.join(choices) or '(?!)'})(?![^\W\d_]))"


def named_in(text: str, choices: dict[str, list[str]]) -> list[str]:
    """The choices, such as a profile's subjects, whose words the text has."""
    return [choice for choice, words in choices.items() if re.search(any_of(words), text)]


@cache
def language(code: str) -> Language:
    """The profile for a two-letter code. English words always count too; without a profile they alone do."""
    if not re.fullmatch("[a-z]{2}", code := code.lower()):
        raise UsageError(f"{code!r} is not a two-letter language code; use one such as et, en or de")
    paths = dict.fromkeys(path for path in (_FOLDER / f"{code}.toml", _FOLDER / "en.toml") if path.exists())
    own, *fallbacks = [tomllib.loads(path.read_text("utf-8")) for path in paths]
    for fallback in fallbacks:
        own["words"] = {cue: own["words"].get(cue, []) + words for cue, words in fallback["words"].items()}
        own = fallback | own
    return Language(code=code, **own)
