"""The names that a reply lists, in whatever way it lists them. The names themselves are left as they are spelt."""

import json
import re
import unicodedata
from collections.abc import Iterator

from .text import EXPLANATION, REFUSAL, bare, final_text, labelled, lines_of, unbolded, without_reasoning

_NAME_KEYS = ("name", "nimi", "full_name", "täisnimi", "speaker", "kõneleja")
_CODE = r"(?:S|K|SPK|speaker|kõneleja|esineja)[ _]?\d+"
_BULLET = re.compile(r"^(?:[-*•–—+·]|\d{1,2}[.)]) ?")
_BRACKETS = re.compile(r"(?:\[|\((?=[\"']))([^\[\]]*?)(?:\]|(?<=[\"'])\)|$)")
_ROLES = {"saatejuht", "saatejuhid", "külaline", "külalised", "kõneleja", "kõnelejad", "reporter", "host", "speakers"}
_QUOTED = re.compile(r"(?:^|,)\s*[\"'„“‘«](.*?)[\"'“”’»](?=\s*(?:,|#|//|$))", re.M)
_PARTICLES = {"van", "von", "de", "der", "den", "di", "da", "du", "la", "le", "af", "al", "bin"}


def same_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).translate(str.maketrans("’‐‑", "'--")).split())


def listed_names(reply: str) -> list[str] | None:
    """Each name once, in order. An empty list is an answer; None is a reply with no list in it."""
    text = unbolded(final_text(reply))
    answer = [*labelled(text), text][0]
    names = _from_json(answer)
    if names is None and '"' in (raw := without_reasoning(reply)) and not re.search(r"(?im)^\W*vastus\W*:", raw):
        names = _from_json(raw)
    if names is None:
        names = _from_brackets(answer)
    if names is None:
        names = list(_from_lines(answer)) or None
    return None if names is None else list(dict.fromkeys(filter(None, map(same_name, names))))


def _from_json(text: str) -> list[str] | None:
    """The last JSON value in the text that holds names."""
    found, position = None, 0
    while start := re.compile(r"[\[{]").search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            continue
        if names := list(_strings(value)):
            is_record = isinstance(value, dict) and found and any(key.casefold() in _NAME_KEYS for key in value)
            found = [*(found or []), *names] if is_record and len(names) == 1 else names
        elif value == [] and found is None:
            found = []
    return found


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        if not re.fullmatch(_CODE, value, re.I):
            yield _name_in(value)
    elif isinstance(value, list):
        for element in value:
            yield from _strings(element)
    elif isinstance(value, dict):
        fields = {key.casefold(): inner for key, inner in value.items()}
        named = [fields[key] for key in _NAME_KEYS if key in fields][:1]
        yield from _strings(
            named or [inner for inner in value.values() if isinstance(inner, list)] or [*value.values()]
        )


def _from_brackets(text: str) -> list[str] | None:
    for inside in reversed(_BRACKETS.findall(text)):
        if quoted := _QUOTED.findall(inside.strip()):
            return [_name_in(name) for name in quoted]
        if names := [name for name in _split(inside) if " " in name]:
            return names
    return None


def _from_lines(text: str) -> Iterator[str]:
    lines = lines_of(EXPLANATION.split(text)[0] or text)
    if rows := [line for line in lines if line.startswith("|")]:
        for row in rows[2:]:
            yield from [name for cell in row.split("|") for name in _split(cell)][:1]
        return
    listed = [_BULLET.sub("", line) for line in lines if _BULLET.match(line)]
    for line in listed or lines:
        if line.endswith(":") or (REFUSAL.search(line) and not listed):
            continue
        names = _split(line)
        # After a bullet's first name, `Tartu Ülikooli professor` is a role.
        names[1:] = [
            name for name in names[1:] if not (listed and re.search(rf"{re.escape(name)} (?!ja |ning )[a-zõäöü]", line))
        ]
        # A list that has no capitals is still a list, of wrong names.
        yield from names or ([bare(line)] if listed and not re.search(_CODE, line, re.I) else [])


def _split(line: str) -> list[str]:
    parts = re.split(r"[,;\n]| (?:ja|ning|and|&|/) ", re.sub(r" ?\([^()]*\)", "", line))
    names = [_trailing_name(_name_in(part)) for part in parts]
    return [name for name in names if name]


def _name_in(text: str) -> str:
    """The name without a speaker's code before it or a role after it."""
    parts = [bare(part) for part in re.split(r": | [–—=-] | ?(?:→|->) ?", re.sub(r" ?\([^()]*\)", "", text))]
    parts = [part for part in parts if part and not re.fullmatch(_CODE, part, re.I)]
    return max(parts, key=lambda part: min(2, sum(word[0].isupper() for word in part.split())), default="")


def _trailing_name(text: str) -> str:
    """The text if it is a name, else the name of two or more words in it: `Saates räägivad Mari Maasikas`."""
    words = [bare(word) if len(word) > 2 else word for word in text.split()]
    runs: list[list[str]] = [[]]
    for word in filter(None, words):
        is_label = word.casefold() in _ROLES or re.fullmatch(_CODE, word)
        if (word[0].isupper() and not is_label) or (runs[-1] and word in _PARTICLES):
            runs[-1].append(word)
        else:
            runs.append([])
    longest = max(runs, key=len)
    return " ".join(longest) if len(runs) == 1 or len(longest) > 1 else ""
