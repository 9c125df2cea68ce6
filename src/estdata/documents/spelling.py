"""Words that OCR may have got wrong. They are pointed out, never corrected."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import product

from estdata.documents.labels import label_of
from estdata.documents.model import Word
from estdata.items import Flag

LOW_CONFIDENCE = 70
_BARE = str.maketrans("õäöüšžÕÄÖÜŠŽ6IT", "oaouszOAOUSZoll")
_PLAIN = str.maketrans("õäöüšž", "oaousz")
_PUNCTUATION = '.,;:?!()„“”"'
# Digits among letters (H2504 for H₂SO₄), a capital inside a word (HiIV), signs that stand in for others,
# an l in a Roman numeral, and a label's dash on an initial.
_ODD = re.compile(
    r"[^\W\d_]\d|\d[^\W\d_]\d|[a-zäöüõ][A-Z]|^[A-Z]+I\W*$(?<![IVX]{2})|[|°®©™¢£§\\{}_~^*]\W*$|[/\d]\w?\?|[|\\{}~]"
    r"|^(?=[IVX]*l)[IVXl]{2,5}\W*$|^[-–]\w\.$"
)
_SHORT_WORDS = frozenset(["ei", "et", "ja", "ka", "on", "oh", "öö"])
_LOOKALIKES = ("oõöd", "aä", "uü", "sš", "zž", "il", "OÕÖ", "AÄ", "UÜ", "SŠ", "ZŽ", "Il", "IT", "öäõ", "ec", "nh", "tf")
_LOOKALIKE_PAIRS = (
    ("ii", "ü"),
    ("ii", "u"),
    ("rn", "m"),
    ("m", "rn"),
    ("ti", "ü"),
    ("li", "ü"),
    ("6", "õ"),
    ("6", "ö"),
)


def surely_read(words: Iterable[Word]) -> set[str]:
    """The words that OCR was sure of somewhere in a document, which vouch for their doubtful copies."""
    return {word.text.strip(_PUNCTUATION) for word in words if (word.confidence or 0) >= 90}


def ocr_doubts(words: Iterable[Word], lang: str, sure: Container[str] = (), plain_words: bool = False) -> list[Flag]:
    """At most one flag for low confidence, and one for Estonian spelling.

    `plain_words` says that the text has few technical terms, so any unknown word but a name is doubted.
    """
    read = [word for word in words if word.confidence is not None and re.search(r"[^\W_]|[|\\{}~]", word.text)]
    unsure = [
        word.text
        for word in read
        if _is_unsure(word, lang, sure, plain_words) or (plain_words and lang == "et" and _is_strange(word.text))
    ]
    flags = [Flag(code="ocr-doubt", reason=f"OCR is unsure of: {', '.join(unsure[:5])}.")] if unsure else []
    spelled = (part for word in read if not word.text.endswith("-") for part in re.findall(r"[^\W_]{2,}", word.text))
    # A card's words were checked for accents that OCR passed over, so a sure Tove is no Tõve.
    names = {w.text.strip(_PUNCTUATION) for w in read if plain_words and (w.confidence or 0) >= 90 and w.text.istitle()}
    slips = [
        f"{word} ({near}?)"
        for word in dict.fromkeys(spelled)
        if lang == "et" and (near := _known_neighbour(word)) and not (word in names and word == near.translate(_PLAIN))
    ]
    if slips:
        flags.append(
            Flag(code="spelling", reason=f"Not Estonian, but close to a word that is: {', '.join(slips[:5])}.")
        )
    return flags


def _is_unsure(word: Word, lang: str, sure: Container[str], plain_words: bool) -> bool:
    label, core = label_of(word.text), word.text.strip(_PUNCTUATION)
    if label and label.wrapper:
        # Its place in the list vouches for it, but a card's I. in `I. mail` is in no list.
        return plain_words and word.confidence == 0 and label.name in ("I", "1")
    in_capitals = (
        plain_words
        and lang == "et"
        and len(core) > 2
        and core.isupper()
        and core.isalpha()
        and _is_estonian(core.lower())
    )
    if _ODD.search(word.text) and not in_capitals and not re.fullmatch(r"\d+\?", word.text):
        return True
    if (word.confidence or 0) >= LOW_CONFIDENCE:
        return False
    shortest = 3 if plain_words and not core.isupper() else 4
    known = len(core) >= shortest and core.isalpha() and (core in sure or (lang == "et" and _is_estonian(core)))
    return not known or (lang == "et" and any(map(_is_estonian, _neighbours(core))))


def _is_strange(text: str) -> bool:
    """An unknown word in small letters, unless it is quoted or has a `spelling` flag coming."""
    core = text.rstrip(".,;:?!")
    return len(core) > 3 and core.isalpha() and core.islower() and not (_is_estonian(core) or _known_neighbour(core))


@lru_cache(maxsize=20_000)
def _known_neighbour(word: str) -> str | None:
    if len(word) == 2:
        # Vabamorf takes most pairs of letters for abbreviations.
        alike = (*_neighbours(word), word.replace("e", "o"))
        return next((near for near in alike if near in _SHORT_WORDS and word not in _SHORT_WORDS), None)
    if word.isdecimal() or _is_estonian(word):
        return None
    # Vabamorf does not know most names, and nearly any name is a letter away from some word.
    near = (near for near in _neighbours(word) if (word[0].islower() and len(word) > 3) or _bare(near) == _bare(word))
    return next(filter(_is_estonian, near), None)


def _bare(word: str) -> str:
    return word.translate(_BARE).replace("rn", "m")


def _is_estonian(word: str) -> bool:
    from estnltk.vabamorf.morf import spellcheck

    return bool(spellcheck([word], suggestions=False)[0]["spelling"])


def _neighbours(word: str) -> Iterator[str]:
    """What OCR confuses with this word. Vabamorf's own suggestions are for typists' slips, and miss these."""
    for match in re.finditer(r"(.)\1?", word):
        others = {other for group in _LOOKALIKES if match[1] in group for other in group} - {match[1]}
        for other, (start, end) in product(
            sorted(others), {match.span(), (match.start(), match.start() + 1), (match.end() - 1, match.end())}
        ):
            yield word[:start] + other * (end - start) + word[end:]
    for seen, meant in _LOOKALIKE_PAIRS:
        yield from (word[: match.start()] + meant + word[match.end() :] for match in re.finditer(seen, word))
    # An accent often comes out as a doubled letter: jäaäb.
    yield from (word[:at] + word[at + 1 :] for at in range(1, len(word)) if set(word[at - 1 : at + 2]) & set("õäöü"))
