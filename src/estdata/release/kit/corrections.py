"""The corrected text that a reply gives. The text that was asked about plays a part; the references do not."""

import re

from rapidfuzz import fuzz

from .text import (
    ARROW,
    COURTESY,
    EXPLANATION,
    LIST_MARK,
    QUOTES,
    labelled,
    lines_of,
    unbolded,
    unmarked,
    without_reasoning,
)

_ORIGINAL = re.compile(
    r"[❌✗✘]|(?:algne|algtekst|originaal\w*|vigane|vale|sisend|original|incorrect|input)\b[^:]{0,20}:", re.I
)
_WHAT_WAS_DONE = re.compile(
    r"(?<=[.!?]) (?:(?:Ma )?(?:lisasin|parandasin|muutsin|asendasin|eemaldasin)|I (?:added|changed|fixed))\b.*", re.I
)
_CORRECTED = re.compile(
    r"\b(?:parandatud|parandus|korrigeeritud|korrektne|korrektselt|õige|õigesti|corrected|correction|correct)\b"
    r"(?:[\w ]{0,30}:|[\w ]{0,20}? (?:on|oleks|is)(?= [A-ZÕÄÖÜŠŽ„“\"«])|(?: \w+)?$)",
    re.I | re.M,
)
_NO_ERRORS = re.compile(
    r"vigu (?:\w+ )?(?:ei ole|pole|ei leid|ei esine)|(?:ei ole|pole|ei leid\w+|ei esine) (?:\w+ ){0,2}\w*vig[ua]\b"
    r"|\b(?:lause|tekst) on (?:\w+ ){0,2}(?<!ei )(?:korrektne|õige|veatu)\b|ei vaja parand"
    r"|\bno (?:\w+ )?(?:errors|mistakes)|\bis (?:already |grammatically )+correct",
    re.I,
)


def corrected_text(reply: str, source: str) -> str | None:
    """The corrected version of `source`, with its case and punctuation as the model wrote them."""
    text = unbolded(re.sub(r"~~[^~]*~~ ?", "", unmarked(without_reasoning(reply))))
    # A sentence may itself open with `Muidugi,` or hold `Õige vastus on`; that is then no part of the wrapping.
    text = text if COURTESY.match(source) else COURTESY.sub("", text)
    starts = labelled(text)
    if own_labels := len(labelled(source)):
        starts = sorted(starts, key=len)[own_labels:]
    if not _CORRECTED.search(source):
        starts += (text[label.end() :] for label in _CORRECTED.finditer(text))
    flat = " ".join(source.split())
    guesses = [_sentence(start, source) for start in starts[:20] if start.strip()]
    text = re.sub(r"^Siin on [\w ]{0,40}\. |\A.*\n[↓⬇→]\n", "", text) if "Siin on" not in source else text
    lines = [line for line in lines_of(text) if not _ORIGINAL.match(line)]
    guesses += (_sentence("\n".join(lines[n:]), source) for n in range(min(len(lines), 20)))
    alike = (guess for guess in guesses if fuzz.token_sort_ratio(guess.casefold(), flat.casefold()) >= 60)
    unchanged = flat if _NO_ERRORS.search(text) and not re.search(r"\b(?:aga|kuid|but)\b", text) else None
    return next(alike, unchanged or next(filter(None, guesses), None))


def _sentence(text: str, source: str) -> str:
    lines = lines_of(text)
    # The prompt shows a text of several lines as one, and a model may give each sentence a line.
    most = max(len(lines_of(source)), len(re.findall(r"[.!?]\s", source)) + 1)
    line = max((" ".join(lines[: n + 1]) for n in range(most)), key=lambda guess: fuzz.ratio(guess, source))
    if line.endswith(":") and not source.endswith(":"):
        return ""
    if ":" not in source:
        line = re.sub(r"^[\w ,.]{1,60}: (?=[A-ZÕÄÖÜŠŽ„“\"«])", "", EXPLANATION.split(line)[0]).strip()
    if "(" not in source:
        line = re.sub(rf"(?<=[.!?{QUOTES}]) \(.*\)\.?$", "", line)
    if not LIST_MARK.match(source):
        line = LIST_MARK.sub("", line)
    if not _WHAT_WAS_DONE.search(source) and fuzz.ratio(cut := _WHAT_WAS_DONE.sub("", line), source) > fuzz.ratio(
        line, source
    ):
        line = cut
    line = ARROW.split(line)[-1].strip("✅✓✔ ")
    is_quoted = source[0] in QUOTES and source.rstrip(".")[-1:] in QUOTES
    inner = re.fullmatch(rf"[{QUOTES}{{](.*)[{QUOTES}}}](\.?)", line)
    if inner and not is_quoted and (source[0] not in QUOTES or inner[1][:1] in QUOTES):
        line = inner[1] + ("" if inner[1].endswith((".", "!", "?")) else inner[2])
    return _closest_stretch(line.strip(), source)


def _closest_stretch(line: str, source: str) -> str:
    """The part of a line that is the corrected text, where talk makes the line much longer than its source."""
    if len(line) < 1.25 * len(source) + 8:
        return line
    starts = [0, *(hit.end() for hit in re.finditer(r'[.!?:] (?=[A-ZÕÄÖÜŠŽ])| [„“"«]', line))][:20]
    ends = [hit.end() for hit in re.finditer(r'[.!?](?=[ “”"»]|$)|\w(?=[“”"»]|$)', line)][:20]
    stretches = [line[start:end] for start in starts for end in ends if fuzz.ratio(line[start:end], source) >= 75]
    # The source may be quoted before its correction.
    after_quote = [stretch for stretch in stretches if stretch in line.partition(source)[2]]
    return max(after_quote or stretches, key=lambda stretch: fuzz.ratio(stretch, source), default=line)
