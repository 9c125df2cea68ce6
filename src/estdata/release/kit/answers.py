"""The word, phrase or span that a reply gives. What was asked plays a part; the right answer does not."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from .corrections import corrected_text
from .summaries import summary_text
from .text import (
    ARROW,
    BOLD_CLOSE,
    BOLD_OPEN,
    EXPLANATION,
    LIST_MARK,
    MAX_LABELS,
    REFUSAL,
    SECOND_THOUGHT,
    bare,
    final_text,
    labelled,
    lines_of,
    same_form,
    unbolded,
)

__all__ = ["corrected_text", "short_answer", "span_text", "summary_text"]

_END_OF_ANSWER = re.compile(r"[,;!?]|\.(?: |$)| ?[/|]|\s[(\[]| [–—=~-] |—| (?:või|ehk|ja|or|sest|kuna|because) ")
# A remark in brackets, or the question that a case answers: `kuhu? suurde majja`.
_PREAMBLE = re.compile(r"^(?:\([^()]*\) |\w+\? )+(?=\w)")
_RELATIVE = re.compile(r", (?:mis|mida|mill\w+|kes|keda|kell\w+|kus|kust|kuhu|et|that|which|who)\b")
_SUBJECT = re.compile(r"(?:(?!sest |kuna )[\w-]+ )+on ")
_CONCLUDES = re.compile(r"(?<=[.!?] )(?:seejärel|seega|lõpuks|kokku|järelikult|nii et|finally|so|therefore)\b", re.I)
_INTRODUCES = re.compile(
    r"(?:\b(?:on|oleks|võiks olla|võib olla|sobib|vastab|saame|tuleb|öeldakse|(?<=, )seega|is|would be)\b(?! ?:)|:) "
)
_SOFTENER = re.compile(
    r"^(?:(?:tõenäoliselt|ilmselt|arvatavasti|vist|seega|ehk|mõeldud|eesti keeles|probably|likely|the word"
    r"|(?:see )?(?:(?:omadus|nimi|tegu)?sõna(?:ga|le)?|verb|termin|mõiste|fraas|sõnaühend|väljend)|kujul) )+(?=\S)",
    re.I,
)
_STRESSED = re.compile(rf"{BOLD_OPEN}(.+?){BOLD_CLOSE}|[„“\"«]([^„“”\"«»]+)[“”\"»]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_RIGHT_ONE_IS = re.compile(
    r"\b(?<!ka )(?:õige|korrektne|täpsem|correct|right)(?: (?!ka\b)\w+)?"
    r"(?: (?:on|oleks|is)\b(?: siiski| hoopis)?:?|:)(?=\s+(?!ka |also )\S)",
    re.I,
)
_STEP = re.compile(rf"^{BOLD_OPEN}?(?:(?:samm|step) \d+|\d+\. samm)[.:]?{BOLD_CLOSE}?[.:]? ?", re.I)
_ADDS_AN_ENDING = re.compile(r"\d[.)] .*\b(?:lisa(?:me|n|takse)?|add)\b", re.I)
_PLACEHOLDER = re.compile(r"x|\W*", re.I)


def short_answer(reply: str, given: Sequence[str], words: int | None = None) -> str | None:
    """A word or a phrase; of several guesses, the first. `given` are the question's texts, which a reply may quote.

    `words` is the number of words that the answer must have, where the question fixes it.
    """
    text, asked = final_text(reply), {same_form(text) for text in given}
    *withdrawn, after = SECOND_THOUGHT.split(text)
    if withdrawn and (correction := _RIGHT_ONE_IS.search(after)):
        text = f"Vastus: {after[correction.end() :]}"
    phrase = given[0] if words else None
    most, commas = max(words or 0, 3), (phrase or "").count(",")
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
            return _best(guesses, asked, phrase)
    return _unlabelled(text, given, words)


def _unlabelled(text: str, given: Sequence[str], words: int | None) -> str | None:
    asked, phrase = {same_form(text) for text in given}, given[0] if words else None
    most, commas = max(words or 0, 3), (phrase or "").count(",")
    text = _without_other_number(text, given) if words else text
    # What follows a stressed answer and a semicolon is an aside.
    lines = lines_of((EXPLANATION.split(text)[0] or text).replace(f"{BOLD_CLOSE}; ", f"{BOLD_CLOSE}\n"))
    if REFUSAL.search(text) and not _STRESSED.search(text):
        return None
    # `Ämber on anum, millega...` restates the definition, and the word is the sentence's subject.
    restated = None if words else re.match(r"(?!see |tegu |sõna )([\w-]+) on (\w+),? \w", text, re.I)
    is_noun = restated and not restated[1].lower().endswith(("ks", "lt", "tegemist"))
    if restated and is_noun and any(re.search(rf"\b{restated[2]}\b", definition) for definition in given):
        return restated[1]
    # Steps lead up to the answer, and a table of forms has it in the row of the form that was asked for.
    are_steps = any(_STEP.match(line) or _ADDS_AN_ENDING.match(line) for line in lines)
    lines = [_STEP.sub("", line) for line in (lines[::-1] if are_steps else lines)]
    telling = sorted(lines, key=lambda line: -sum(form in line.casefold() for form in given[1:] if words))
    found = [guess for line in telling if not line.endswith(":") for guess in _candidates(line, most, commas)]
    # After a line of reasoning, an answer on a line of its own outranks what the reasoning mentions.
    alone = [line for line in lines if bare(line) in found]
    alone.sort(key=lambda line: " " in line and line[0].isupper() and line.endswith((".", "!")))
    in_passing = {form for form in _forms_of(phrase, text) if same_form(form) not in asked}
    concluded = [form for part in _CONCLUDES.split(text)[1:][-1:] for form in _forms_of(phrase, part)]
    last_resort = in_passing if len(in_passing) == 1 else ()
    return _best([*map(bare, alone[:1]), *concluded, *found, *last_resort], asked, phrase)


def _without_other_number(text: str, given: Sequence[str]) -> str:
    """A reply may set the singular beside the plural; the clauses on the number that was not asked for come off."""
    wanted, other = ("mitmus", "ainsus") if any(form.startswith("mitmus") for form in given) else ("ainsus", "mitmus")
    if wanted not in text.casefold():
        return text
    clauses = re.split(r"(?<=[,.;\n])", text)
    return "".join(part for part in clauses if other not in part.casefold() or wanted in part.casefold()).strip()


def _best(guesses: list[str], asked: set[str], phrase: str | None) -> str | None:
    fitting = [guess for guess in guesses if phrase is None or guess in _forms_of(phrase, guess)]
    return next(iter([guess for guess in fitting if same_form(guess) not in asked] or fitting or guesses), None)


def _forms_of(phrase: str | None, text: str) -> list[str]:
    """The stretches of the text that could be the phrase inflected: every word begins as the phrase's does."""
    if not phrase:
        return []
    # A short word may change its vowels: `tuba`, `toa`.
    starts = (
        re.escape(word[:3]) if len(word) > 4 else re.sub("[aeiouõäöü]", "[aeiouõäöü]", re.escape(word[:1]))
        for word in phrase.casefold().split()
    )
    pattern = ",? ".join(rf"{start}[\w'’-]*" for start in starts)
    forms = re.findall(rf"(?<![\w-]){pattern}", unbolded(text), re.I)
    return [form for form in forms if LCSseq.similarity(form.casefold(), phrase.casefold()) >= len(phrase) / 2]


def _head(line: str, commas: int) -> str:
    line = bare(LIST_MARK.sub("", line))
    ends = list(_END_OF_ANSWER.finditer(line))
    ends = ends[commas:] if all(end[0] == "," for end in ends[:commas]) else ends
    return bare(_SOFTENER.sub("", bare(line[: ends[0].start()] if ends else line)))


def _candidates(line: str, most_words: int, commas: int) -> Iterator[str]:
    """What in this line could be the answer, likeliest first."""

    def short(texts: Sequence[str]) -> list[str]:
        heads = (_head(text, commas) for text in texts)
        # A quote that opens inside the words marks the answer among them.
        worded = (head for head in heads if re.search(r"\w", head) and not re.search(r' [„“"«]', head))
        return [head for head in worded if len(head.split()) <= most_words and not _INTRODUCES.search(head)]

    line = _PREAMBLE.sub("", ARROW.split(LIST_MARK.sub("", line))[-1]).strip("| ")
    # Beside a stressed answer, what is in brackets is an aside, though it may stress a word of its own.
    if _STRESSED.search(without_asides := re.sub(r" \([^()]*\)", "", line)):
        line = without_asides
    opens_with_stress = _STRESSED.match(line)
    has_a_clause = _SUBJECT.match(line) or (_RELATIVE.search(line) and _INTRODUCES.search(line))
    is_sentence = has_a_clause and not opens_with_stress
    if not is_sentence and (heads := short([line])):
        yield from heads
        # `kollane päevalill – kollase päevalille`; the caller sets the given phrase aside.
        yield from short(re.split(r" [–—=|-] |: ", line, maxsplit=1)[1:])
        return
    tails = [line[verb.end() :] for verb in _INTRODUCES.finditer(line)][:MAX_LABELS]
    stressed = [next(filter(None, span.groups())) for span in _STRESSED.finditer(line)]
    yield from short(stressed[:1] if opens_with_stress else [])
    yield from short([next(filter(None, span.groups())) for tail in tails if (span := _STRESSED.match(tail))])
    yield from short(re.findall(rf"{BOLD_OPEN}(.+?){BOLD_CLOSE}", line))
    yield from short(tails[::-1] if is_sentence else tails)
    yield from short(stressed)


def span_text(reply: str) -> str | None:
    text = final_text(reply)
    lines = [line for line in lines_of([*labelled(text), text][0]) if not line.endswith(":")]
    return (bare(lines[0]) or None) if lines else None
