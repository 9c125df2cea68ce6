"""The word, phrase, sentence or summary that a reply gives. What was asked plays a part; the right answer does not."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from .text import (
    BOLD_CLOSE,
    BOLD_OPEN,
    COURTESY,
    EXPLANATION,
    QUOTES,
    REFUSAL,
    bare,
    final_text,
    labelled,
    lines_of,
    same_form,
    unbolded,
    unmarked,
    without_reasoning,
)

_LIST_MARK = re.compile(r"^(?:[-*•–—]|\d{1,2}[.)]) ")
_ARROW = re.compile(r" ?(?:→|->|=>|⇒|➡) ?")
_END_OF_ANSWER = re.compile(r"[,;!?]|\.(?: |$)| ?[/|]|\s[(\[]| [–—=-] |—| (?:või|ehk|ja|or|sest|kuna|because) ")
# A remark in brackets, or the question that a case answers: `kuhu? suurde majja`.
_PREAMBLE = re.compile(r"^(?:\([^()]*\) |\w+\? )+(?=\w)")
_RELATIVE = re.compile(r", (?:mis|mida|mille|kes|keda|et|that|which)\b")
_INTRODUCES = re.compile(
    r"(?:\b(?:on|oleks|võiks olla|võib olla|sobib|vastab|saame|tuleb|öeldakse|(?<=, )seega|is|would be)\b(?! ?:)|:) "
)
_SOFTENER = re.compile(
    r"^(?:(?:tõenäoliselt|ilmselt|arvatavasti|vist|seega|ehk|mõeldud|eesti keeles|probably|likely|the word"
    r"|(?:omadus|nimi|tegu)?sõna(?:ga|le)?) )+(?=\S)",
    re.I,
)
_STRESSED = re.compile(rf"{BOLD_OPEN}(.+?){BOLD_CLOSE}|[„“\"«]([^„“”\"«»]+)[“”\"»]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_PLACEHOLDER = re.compile(r"x|\W*", re.I)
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
_SUMMARY_LABEL = re.compile(
    r"^(?:[^\n.:]{0,60}\b(?:(?:lühi)?kokkuvõte|kokkuvõtvalt|pealkiri|(?:lühi)?kirjeldus|summary|headline|tl;dr)\b"
    r"[^\n.:]{0,40}:|(?:\w+ )?(?:(?:lühi)?kokkuvõte|pealkiri|summary|headline)$"
    r"|(?:lõplik )?(?:vastus|answer)(?: ?:|$))",
    re.I | re.M,
)
_FAREWELL = re.compile(r"\n\s*(?:kas soovi|kui soovi|loodan|anna teada|let me know|i hope|\(\d+ sõna).*\Z", re.I | re.S)


def short_answer(reply: str, given: Sequence[str], words: int | None = None) -> str | None:
    """A word or a phrase; of several guesses, the first. `given` are the question's texts, which a reply may quote.

    `words` is the number of words that the answer must have, where the question fixes it.
    """
    text, asked = final_text(reply), {same_form(text) for text in given}
    commas = given[0].count(",") if words else 0
    most = max(words or 0, 3)
    for rest in labelled(text):
        line = lines_of(rest)[0].removeprefix("X = ")
        if not _PLACEHOLDER.fullmatch(bare(line)) and not line.endswith(":"):
            if REFUSAL.search(line):
                return None
            # `koer: koduloom` explains a word, where `otsitav sõna: koer` introduces it.
            if not words and (defined := re.match(r"(?!sõna:)([\w-]+): ", bare(line), re.I)):
                return defined[1]
            # The label vouches for a somewhat longer expression, but not for a sentence.
            guesses = list(_candidates(line, most, commas)) or list(_candidates(line, most + 2, commas))
            return _best(guesses, asked, words)
    lines = lines_of(EXPLANATION.split(text)[0] or text)
    if REFUSAL.search(text) and not _STRESSED.search(text):
        return None
    # `Ämber on anum, millega...` restates the definition, and the word is the sentence's subject.
    restated = None if words else re.match(r"(?!see |tegu |sõna )([\w-]+) on (\w+),? \w", text, re.I)
    is_noun = restated and not restated[1].lower().endswith(("ks", "lt", "tegemist"))
    if restated and is_noun and any(re.search(rf"\b{restated[2]}\b", definition) for definition in given):
        return restated[1]
    found = [guess for line in lines if not line.endswith(":") for guess in _candidates(line, most, commas)]
    # After a line of reasoning, an answer on a line of its own outranks what the reasoning mentions.
    alone = [line for line in lines if bare(line) in found]
    alone.sort(key=lambda line: " " in line and line[0].isupper() and line.endswith((".", "!")))
    return _best([*map(bare, alone[:1]), *found], asked, words)


def _best(guesses: list[str], asked: set[str], words: int | None) -> str | None:
    fitting = [guess for guess in guesses if words is None or len(guess.split()) == words]
    return next(iter([guess for guess in fitting if same_form(guess) not in asked] or fitting or guesses), None)


def _head(line: str, commas: int) -> str:
    line = bare(_LIST_MARK.sub("", line))
    ends = list(_END_OF_ANSWER.finditer(line))
    ends = ends[commas:] if all(end[0] == "," for end in ends[:commas]) else ends
    return bare(_SOFTENER.sub("", bare(line[: ends[0].start()] if ends else line)))


def _candidates(line: str, most_words: int, commas: int) -> Iterator[str]:
    """What in this line could be the answer, likeliest first."""

    def short(texts: Sequence[str]) -> list[str]:
        heads = (_head(text, commas) for text in texts)
        worded = (head for head in heads if re.search(r"\w", head))
        return [head for head in worded if len(head.split()) <= most_words and not _INTRODUCES.search(head)]

    line = _PREAMBLE.sub("", _ARROW.split(_LIST_MARK.sub("", line))[-1]).strip("| ")
    opens_with_stress = _STRESSED.match(line)
    is_sentence = _RELATIVE.search(line) and _INTRODUCES.search(line) and not opens_with_stress
    if not is_sentence and (heads := short([line])):
        yield from heads
        # `kollane päevalill – kollase päevalille`; the caller sets the given phrase aside.
        yield from short(re.split(r" [–—=|-] |: ", line, maxsplit=1)[1:])
        return
    tails = [line[verb.end() :] for verb in _INTRODUCES.finditer(line)]
    stressed = [next(filter(None, span.groups())) for span in _STRESSED.finditer(line)]
    yield from short(stressed[:1] if opens_with_stress else [])
    yield from short([next(filter(None, span.groups())) for tail in tails if (span := _STRESSED.match(tail))])
    yield from short(re.findall(rf"{BOLD_OPEN}(.+?){BOLD_CLOSE}", line))
    yield from short(tails[::-1] if is_sentence else tails)
    yield from short(stressed)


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
    return next(alike, next(filter(None, guesses), None))


def _sentence(text: str, source: str) -> str:
    lines = lines_of(text)
    line = " ".join(lines[: len(lines_of(source))])
    # The prompt shows a text of several lines as one.
    line = max([lines[0], line], key=lambda guess: fuzz.ratio(guess, source))
    if line.endswith(":") and not source.endswith(":"):
        return ""
    if ":" not in source:
        line = re.sub(r"^[\w ,.]{1,60}: (?=[A-ZÕÄÖÜŠŽ„“\"«])", "", EXPLANATION.split(line)[0]).strip()
    if "(" not in source:
        line = re.sub(rf"(?<=[.!?{QUOTES}]) \(.*\)\.?$", "", line)
    if not _LIST_MARK.match(source):
        line = _LIST_MARK.sub("", line)
    if not _WHAT_WAS_DONE.search(source) and fuzz.ratio(cut := _WHAT_WAS_DONE.sub("", line), source) > fuzz.ratio(
        line, source
    ):
        line = cut
    line = _ARROW.split(line)[-1].strip("✅✓✔ ")
    is_quoted = source[0] in QUOTES and source.rstrip(".")[-1:] in QUOTES
    inner = re.fullmatch(rf"[{QUOTES}{{](.*)[{QUOTES}}}](\.?)", line)
    if inner and not is_quoted and (source[0] not in QUOTES or inner[1][:1] in QUOTES):
        line = inner[1] + ("" if inner[1].endswith((".", "!", "?")) else inner[2])
    return line.strip()


def summary_text(reply: str) -> str | None:
    text = _FAREWELL.sub("", unbolded(final_text(reply)))
    labels = [label for label in _SUMMARY_LABEL.finditer(text) if text[label.end() :].strip()]
    text = text[labels[-1].end() :] if labels else text
    text = _SUMMARY_LABEL.sub("", (EXPLANATION.split(text)[0] or text).strip())
    return " ".join(_LIST_MARK.sub("", line) for line in lines_of(text)) or None


def span_text(reply: str) -> str | None:
    text = final_text(reply)
    lines = [line for line in lines_of([*labelled(text), text][0]) if not line.endswith(":")]
    return (bare(lines[0]) or None) if lines else None
