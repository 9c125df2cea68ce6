"""Wrong forms for an Estonian gap. Those often right too (the other number, another object case) are avoided."""

import re
from random import Random

from estdata.cefr.answer import Answer
from estdata.morphology.paradigms import Paradigm
from estdata.morphology.vabamorf import DECLINABLE, Analysis, analyse, synthesise

_CASES = ["n", "g", "p", "ill", "in", "el", "all", "ad", "abl", "tr", "kom"]
_OFTEN_SWAPPED = [{"n", "g", "p"}, {"ill", "all", "ter"}, {"in", "ad"}, {"el", "abl"}, {"tr", "es", "n"}, {"kom", "ab"}]
_PRESENT = ["n", "d", "b", "me", "te", "vad"]
_PAST = ["sin", "sid", "s", "sime", "site", "sid"]
_CONDITIONAL = ["ksin", "ksid", "ksime", "ksite"]
_NOT_FINITE = ["ma", "da", "mas", "mast", "nud", "des"]
_PAST_CUES = {"eile", "üleeile", "mullu", "möödunud", "eelmine", "eilne"}
_FUTURE_CUES = {"homme", "ülehomme", "tuleval", "homne"}
_DIRECTIONS = [
    series.split()
    for series in """peale peal pealt|alla all alt|ette ees eest|taha taga tagant|juurde juures juurest|sisse sees seest
    |kõrvale kõrval kõrvalt|vahele vahel vahelt|äärde ääres äärest|keskele keskel keskelt|kohale kohal kohalt
    |otsa otsas otsast|lähedale lähedal lähedalt|kätte käes käest|kuhu kus kust|siia siin siit|sinna seal sealt
    |koju kodus kodust|välja väljas väljast|üles üleval ülevalt""".split("|")  # noqa: SIM905
]
_PREPOSITIONS = ["ilma", "koos", "kuni", "keset", "enne", "piki"]
_POSTPOSITIONS = ["jaoks", "kohta", "vahel", "juurest", "kaudu", "taha"]
_CONJUNCTIONS = ["et", "ega", "kuni", "sest", "või", "kuigi", "nagu", "vaid"]
_SLIPS = [*zip("gkbpdtõöäü", "kgpbtdoõeu", strict=True)]


def grammar_distractors(answer: Answer, random: Random) -> list[str]:
    """Words to put in the answer's place, the best first. The caller drops those that the answer allows."""
    reading = answer.likeliest
    forms = _other_function_words(answer, reading, random)
    if reading and reading.pos == "V":
        forms += _other_verb_forms(answer, reading, random)
    elif reading and reading.pos in DECLINABLE and " " in reading.cell:
        forms += _other_cases(answer, reading, random)
    slips = misspellings(answer.word, random)
    return [*forms[:2], *slips[:1], *forms[2:], *slips[1:]]


def _shuffled(words: list[str], random: Random) -> list[str]:
    return random.sample(words, len(words))


def _usable(answer: Answer, words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if not answer.allows(answer.spelled(word))]


def _other_function_words(answer: Answer, reading: Analysis | None, random: Random) -> list[str]:
    word, pos = answer.word.lower(), reading and reading.pos
    words = [other for series in _DIRECTIONS if word in series for other in _shuffled(series, random)]
    if pos == "K":
        # One from the other side of the noun cannot stand here, whatever it means.
        is_preposition = word in (*_PREPOSITIONS, "alates", "tänu", "vastu", "üle", "läbi", "mööda")
        words += _shuffled(_POSTPOSITIONS if is_preposition else _PREPOSITIONS, random)
    if pos == "J":
        words += _shuffled(_CONJUNCTIONS, random)
    return _usable(answer, words)


def _other_cases(answer: Answer, reading: Analysis, random: Random) -> list[str]:
    number, _, case = reading.cell.partition(" ")
    risky = {other for group in _OFTEN_SWAPPED if case in group for other in group}
    paradigm = Paradigm(reading.lemma, reading.pos, guessed=not synthesise(reading.lemma, reading.cell, reading.pos))
    stems = [stem for stem in paradigm.genitives if answer.word.lower().startswith(stem.lower())]
    words = []
    for other in _shuffled([other for other in _CASES if other not in risky], random):
        forms = paradigm.forms(f"{number} {other}")
        for form in ([form for form in forms if form.startswith(tuple(stems))] or forms)[:1]:
            if not any(a.cell.partition(" ")[2] in risky for a in analyse(form) if a.lemma == reading.lemma):
                words.append(form)
    return _usable(answer, words)


def _other_verb_forms(answer: Answer, reading: Analysis, random: Random) -> list[str]:
    tense = next((forms for forms in (_PRESENT, _PAST, _CONDITIONAL) if reading.form in forms), None)
    codes = _shuffled(tense or _NOT_FINITE, random)
    # Another tense is only wrong where the sentence names the time.
    if tense is _PAST and answer.neighbours & _PAST_CUES:
        codes.insert(0, _PRESENT[_PAST.index(reading.form)])
    if tense is _PRESENT and answer.neighbours & _FUTURE_CUES:
        codes.insert(0, _PAST[_PRESENT.index(reading.form)])
    if reading.form in ("o", "nud"):
        codes = _shuffled(["b", "n", "ma", "da"], random)
    codes += ["ma", "da"] if tense else []
    return _usable(answer, [form for code in codes for form in synthesise(reading.lemma, code, "V", True)[:1]])


def misspellings(word: str, random: Random) -> list[str]:
    """Learners' slips of length, voicing and vowel that make no Estonian word."""
    text, slips = word.lower(), []
    if not text.isalpha():
        return []
    for at, letter in enumerate(text):
        slips += [text[:at] + new + text[at + 1 :] for old, new in _SLIPS if old == letter and (at or old in "õöäü")]
        if text[at + 1 : at + 2] == letter:
            slips.append(text[:at] + text[at + 1 :])
        elif at and letter in "aeiouõäöülmnskpt":
            slips.append(text[:at] + letter + text[at:])
    unknown = (slip for slip in dict.fromkeys(slips) if not analyse(slip) and not analyse(slip.title()))
    return _shuffled([slip for slip in unknown if not re.search(r"(.)\1\1", slip)], random)
