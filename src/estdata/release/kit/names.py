"""The names that a reply lists, in whatever way it lists them. The names themselves are left as they are spelt."""

import json
import re
import unicodedata
from collections.abc import Iterator

from .text import EXPLANATION, REFUSAL, bare, final_text, labelled, lines_of, unbolded, without_reasoning

_NAME_KEYS = ("name", "nimi", "full_name", "täisnimi", "speaker", "kõneleja")
_NAME_PARTS = re.compile(r"(?:ees|pere(?:konna)?)nimi|(?:first|last|sur)_?name")
_UNKNOWN = re.compile(r"(?:tundmatu|teadmata|nimetu|unknown|unnamed)\b", re.I)
_CODE = r"(?:S|K|SPK|speaker|kõneleja|esineja)[ _]?\d+"
_BULLET = re.compile(r"^(?:[-*•–—+·]|\d{1,2}[.)]) ?")
_BRACKETS = re.compile(r"(?:\[|\((?=[\"']))([^\[\]]*?)(?:\]|(?<=[\"'])\)|$)")
_ROLE = re.compile(
    r"saatejuh(?:t|id)|külali(?:ne|sed)|kõnelejad?|reporter|host|guest|speakers|\w*minister|president|professor|prof|dr"
    r"|\w*(?:kirjanik|nõunik|toimetaja|ekspert|oloog|teadlane|teadur|direktor|esimees|analüütik|õpetaja|treener|juht)"
    r"|linnapea|vallavanem|poliitik|dotsent|doktor|näitleja|korrespondent|härra|proua|hr|pr",
    re.I,
)
_DETAIL = re.compile(r"(?:roll|amet\w*|kirjeldus|teema|tõend|põhjus|role|title|position|evidence):", re.I)
_QUOTED = re.compile(r"(?:^|[,;])\s*[\"'„“‘«](.*?)[\"'“”’»](?=\s*(?:[,;]|#|//|$))", re.M)
_NOT_SPEAKING = re.compile(
    r"\b(?:mainit\w*|räägitakse|ei (?:kõnele|räägi|esine|osale)|mentioned|do(?:es)? not speak)\b", re.I
)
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
    if names is None:
        return None
    return list(dict.fromkeys(name for name in map(same_name, names) if name and not _UNKNOWN.match(name)))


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
            yield _without_role(_name_in(value))
    elif isinstance(value, list):
        for element in value:
            yield from _strings(element)
    elif isinstance(value, dict):
        fields = {key.casefold(): inner for key, inner in value.items() if not _is_for_others(key)}
        parts = [inner for key, inner in fields.items() if _NAME_PARTS.fullmatch(key) and isinstance(inner, str)]
        named = [fields[key] for key in _NAME_KEYS if key in fields][:1] or ([" ".join(parts)] if parts else [])
        yield from _strings(
            named or [inner for inner in fields.values() if isinstance(inner, list)] or [*fields.values()]
        )


def _is_for_others(heading: str) -> bool:
    """Whether it heads people who are only spoken of. `Kõnelejad (mainitud isikuteta):` does not."""
    words = heading.replace("_", " ")
    return bool(_NOT_SPEAKING.search(words)) and not re.search(r"(?i)\b(?:kõnelejad|speakers)\b", words)


def _without_role(text: str) -> str:
    words = text.split()
    while len(words) > 2 and (
        _ROLE.fullmatch(words[0].rstrip(".")) or (words[0].islower() and words[0] not in _PARTICLES)
    ):
        del words[0]
    return " ".join(words)


def _from_brackets(text: str) -> list[str] | None:
    for inside in reversed(_BRACKETS.findall(text)):
        if quoted := _QUOTED.findall(inside.strip()):
            return [_name_in(name) for name in quoted]
        if names := [name for name in _split(inside) if " " in name]:
            return names
    return None


def _from_lines(text: str) -> Iterator[str]:
    lines = list(_about_speakers(lines_of(EXPLANATION.split(text)[0] or text)))
    if rows := [line for line in lines if line.startswith("|")]:
        for row in rows[2:]:
            yield from [name for cell in row.split("|") for name in _split(cell)][:1]
        return
    bullets = [line for line in lines if _BULLET.match(line)]
    # Under numbered names, dashes give details.
    numbered = [line for line in bullets if line[0].isdigit() and " " in "".join(_split(_BULLET.sub("", line)))]
    listed = [_BULLET.sub("", line) for line in numbered or bullets]
    # The host may stand above the list of guests.
    hosts = [line for line in lines if listed and _ROLE.fullmatch(line.partition(": ")[0]) and _split(line)]
    for line in [*hosts, *listed] or lines:
        if line.endswith(":") or _DETAIL.match(line) or (REFUSAL.search(line) and not listed):
            continue
        names = _split(line)
        # After a bullet's first name, `Tartu Ülikooli professor` is a role.
        names[1:] = [
            name for name in names[1:] if not (listed and re.search(rf"{re.escape(name)} (?!ja |ning )[a-zõäöü]", line))
        ]
        # A list that has no capitals is still a list, of wrong names.
        yield from names or ([bare(line)] if listed and not re.search(_CODE, line, re.I) else [])


def _about_speakers(lines: list[str]) -> Iterator[str]:
    """The lines without the sections and sentences on people who are only spoken of."""
    skipping = False
    for line in lines:
        if line.endswith(":"):
            skipping = _is_for_others(line)
        if not skipping and _BULLET.match(line):
            if not re.search(r"\b(?:ainult|vaid|üksnes|only) (?:mainit|mention)|\bei kõnele", line, re.I):
                yield line
        elif not skipping:
            sentences = re.split(r"(?<=\w{3}[.!])(?<![Pp]rof\.) ", line)
            yield from (said for said in sentences if ":" in said or not _NOT_SPEAKING.search(said))


def _split(line: str) -> list[str]:
    parts = re.split(
        r"[,;\n]| (?:ja|ning|and|&|/|with|interviews|(?:talks|speaks) to) ", re.sub(r" ?\([^()]*\)", "", line)
    )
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
        is_label = _ROLE.fullmatch(word.rstrip(".")) or re.fullmatch(_CODE, word)
        if (word[0].isupper() and not is_label) or (runs[-1] and word in _PARTICLES):
            runs[-1].append(word)
        else:
            runs.append([])
    # In `Eesti Panga president Mari Maasikas`, the name comes last.
    longest = runs[-1] if len(runs[-1]) > 1 else max(runs, key=len)
    return " ".join(longest) if len(runs) == 1 or len(longest) > 1 else ""
