"""Which option a key's entry means: by letter, by number or by the option's own text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_uppercase

from rapidfuzz import fuzz

from estdata.documents.labels import fold_letters
from estdata.exams.draft import Option
from estdata.languages import Language

_LEADING_LABEL = re.compile(r"[(\[]?([^\W\d_]|\d{1,2}|[iv]{2,4}(?=\)))(?:([)\].:]+|\s[-–—])\s*|\s+)(\S.*)", re.DOTALL)
_BY_PLACE = str.maketrans("АБВГДЕСΑΒΓΔΕ", "ABCDEFCABCDE")
"""Cyrillic and Greek letters as the Latin ones in their places: the third of those looks like the second of ours."""
NEAR = 88


@dataclass
class Meaning:
    """No `indexes` and not `annulled`: the entry says nothing that fits this question."""

    indexes: list[int] = field(default_factory=list)
    annulled: bool = False
    doubt: str | None = None

    def __bool__(self) -> bool:
        return bool(self.indexes) or self.annulled


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """For comparing a key's text with an option: a sign or a decimal comma matters, a closing full stop does not."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return re.sub(r"[\s\"„“”«»'’]", "", text).rstrip(".,;!")


def meaning_of(text: str, options: Sequence[Option], language: Language, numbers_count: bool = False) -> Meaning:
    """With `numbers_count`, a number is an option's place from 1, even where the options are not numbered."""
    text = re.sub(
        r"^(?:[-=]?>|[→⇒➔►]|[☒☑](?= )) ?| [/|•·–—-]$|(?<=[\w).]) ?[✓✔√\uf0fc ]+$", "", text.strip().rstrip(";,")
    )
    if "。" in text or "【" in text:
        text = re.sub(r"^【(\w+)】", r"\1: ", text).replace("。", ". ").strip()
    text = re.sub(r"^[-–] (?=\(\w\))| ?\.{5,}$", "", text)
    text = re.sub(r"(?<=^\w), [A-Z]\w+: .*", "", text)  # a test bank's tags
    if language.regex("annulled").match(text.lstrip("(*")) or re.fullmatch(r"\(?\*+\)?|[-–—]|X", text):
        by_text = _by_text(text, options)
        return by_text if by_text and not by_text.doubt else Meaning(annulled=True)
    labels = [option.label or ascii_uppercase[at % 26] for at, option in enumerate(options)]
    names = {label: at for at, label in enumerate(labels)}
    if numbers_count:
        names |= {str(at + 1): at for at in range(len(options))}
    elif labels[:1] in (["1"], ["I"]):
        names = dict(zip(ascii_uppercase, range(len(options)), strict=False)) | names
    text = unicodedata.normalize("NFKC", text) if "①" <= text <= "⑮" else text
    bare = fold_letters(text.strip("()[].:* "))
    labelled = bool(options and options[0].label)
    if labels[:1] == ["1"] or not labelled:
        bare = fold_letters(text.strip("()[].:* ").upper().translate(_BY_PLACE)) if len(bare) == 1 else bare
    if bare in names and (labelled or not (_by_text(text, options) or _by_verdict(text, options, language))):
        return Meaning([names[bare]], doubt="The key has a footnote on this answer." if "*" in text else None)
    by_text = _by_text(text, options)
    if by_text and not by_text.doubt:
        if bare in names and bare.isalpha() and by_text.indexes != [names[bare]]:
            by_text.doubt = f"The key's {text!r} may be an option's text or its place."
        return by_text
    both = _LEADING_LABEL.fullmatch(text)
    if both and (both[2] or both[3][0] == "(") and (name := fold_letters(both[1])) in names:
        by_label = Meaning([names[name]])
        if by_label in (_by_text(both[3], options), _by_text(both[3].strip("()"), options)):
            return by_label
    after = re.fullmatch(r"(.+) \((\w)\)", text)
    if after and (name := fold_letters(after[2])) in names and _by_text(after[1], options) == Meaning([names[name]]):
        return Meaning([names[name]])
    if by_verdict := _by_verdict(text, options, language):
        return by_verdict
    parts = re.split(rf"\s*(?:[,;/+&]|\s{language.pattern('conjunction')}\s|\s)\s*", text.strip("(). "))
    several = (
        [fold_letters(part.strip("().")) for part in parts]
        if len(parts) > 1
        else list(bare) * text.strip("().").isalpha()
    )
    if len(several) > 1 and set(several) <= set(names) and (len(parts) > 1 or several == sorted(set(several))):
        return Meaning(sorted({names[name] for name in several}))
    if stated := re.match(
        rf"{language.pattern('answer', 'variant', 'option', 'question')}\.?\s*(?:[-=]>|[:=–→⇒➔►-])?\s*(\S.*)", text
    ):
        return meaning_of(stated[1], options, language, numbers_count)
    labelled_text = _by_label_and_text(text, options, names, language)
    return labelled_text if not by_text or labelled_text.indexes == by_text.indexes else by_text


def _by_text(text: str, options: Sequence[Option]) -> Meaning:
    wanted, texts = folded(text), [folded(option.text) for option in options]
    same = [at for at, option in enumerate(texts) if option == wanted and wanted]
    if len(same) > 1:
        same = [at for at in same if options[at].text == text] or same
    # A long answer may be cut where the key's cell wraps.
    same = same or [at for at, option in enumerate(texts) if len(wanted) > 20 and option.startswith(wanted)]
    if same:
        return Meaning(same)
    near = [at for at, option in enumerate(texts) if len(wanted) > 4 and fuzz.ratio(option, wanted) >= NEAR]
    return (
        Meaning(near, doubt=f"The key's {text!r} is near an option, but not the same.") if len(near) == 1 else Meaning()
    )


def _by_verdict(text: str, options: Sequence[Option], language: Language) -> Meaning:
    """`Õ`, `tõene` and `+` all mean the option `Õige`."""
    text, *more = (part.strip() for part in re.split(r"[,.;:(] ?| [-–] ", text))
    if len(more) > 1 and all(language.means(part, "true", "false") for part in more[:2]):
        return Meaning()  # a whole task's answers
    for cue, sign in (("true", "+"), ("false", "−"), ("unknown", "?")):
        if text == sign or language.means(text, cue):  # type: ignore[arg-type]
            found = [at for at, option in enumerate(options) if language.means(re.sub(r" \(.*", "", option.text), cue)]  # type: ignore[arg-type]
            if len(found) == 1:
                return Meaning(found)
    initials = ["".join(word[0] for word in option.text.upper().split()) for option in options]
    if len(text) > 1 and initials.count(text) == 1 and not any(option.label for option in options):
        return Meaning([initials.index(text)])
    if len(text) == 1 and text.upper() not in "ABCDE" and not any(option.label for option in options):
        found = [at for at, option in enumerate(options) if option.text[:1].casefold() == text.casefold()]
        return Meaning(found if len(found) == 1 else [])
    return Meaning()


def _second_named(text: str, first: int, options: Sequence[Option], language: Language) -> int | None:
    """The other option of `wind and D. biomass`, which goes on from the first one's text."""
    own = re.escape(options[first].text.rstrip(".,;"))
    link = re.match(rf"(?i:{own})(?:[,;/]|,? {language.pattern('conjunction')}) (?:\(?\w[.)] )?", text)
    rest = folded(text[link.end() :]) if link else ""
    named = (
        at for at, option in enumerate(options) if at != first and option.text and rest.startswith(folded(option.text))
    )
    return next(named, None)


def _by_label_and_text(text: str, options: Sequence[Option], names: dict[str, int], language: Language) -> Meaning:
    match = _LEADING_LABEL.fullmatch(text)
    if not match or (name := fold_letters(match[1])) not in names:
        return Meaning()
    named = _by_text(match[3].strip("()"), options).indexes
    if named and names[name] not in named:
        return Meaning([names[name]], doubt=f"The key's letter and text name different options: {text!r}.")
    if language.mentions(match[3][:40], "annulled"):
        return Meaning(annulled=True)
    if (other := _second_named(match[3], names[name], options, language)) is not None:
        return Meaning(sorted([names[name], other]))
    if not named and re.search(rf"[;,.] \(?{chr(ord(match[1][0]) + 1)}\) \w", match[3]):
        return Meaning()  # the answers to the parts of an open question
    if not named and "___" in options[names[name]].text[-12:].replace(".", "_"):
        return Meaning()  # what is to be written on an open part's line
    explained = match[2] or match[3][0].isupper() or match[3][0] in "(" or match[3].split()[0].isdigit()
    if re.match(rf"(?:{language.pattern('conjunction')} |[,/] ?)?\(?[A-H]\b[).]?(?: |$)", match[3]) and not named:
        return Meaning([names[name]], doubt=f"The key may name more than one option: {text[:30]!r}.")
    return Meaning([names[name]]) if named or explained else Meaning()
