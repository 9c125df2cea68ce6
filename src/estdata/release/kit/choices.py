"""Which option a reply chooses. The right answer plays no part in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from rapidfuzz.distance import DamerauLevenshtein

from .text import (
    BOLD_CLOSE,
    BOLD_OPEN,
    EXPLANATION,
    QUOTES,
    REFUSAL,
    SECOND_THOUGHT,
    bare,
    final_text,
    labelled,
    lines_of,
    same_form,
    unbolded,
    unmarked,
)
from .wordings import other_wordings, plainly_typed, shortened

_LOOKALIKES = str.maketrans("АВСЕΑΒＡＢＣＤＥ", "ABCEABABCDE")
_OPTION_WORD = r"(?:(?:vastuse?)?varian[td]\w*|valik\w*|täht|option|choice|letter)"
_WRAP = rf"[{QUOTES}()\[\]{{}} ]*"
_CAPITAL = re.compile(r"(?<![\w°'’&-])(?<!\d )(?<!\w\.)(?<!N/)[A-ZАВСЕΑΒＡ-Ｅ](?![\w'’+]|-(?!variant)\w|\.\w)")
_SMALL_LETTER = re.compile(
    rf"(?:^{_WRAP}|\b{_OPTION_WORD} |\b(?:või|or|ja|and|on|is) |(?<!\w)\(|(?<=\b[a-z], )|(?<=\b[a-z]/)"
    r"|(?<=[^\W\d] )(?=[a-z][.!]?$))([a-z])"
    rf"(?=[{QUOTES})\]}}.,:/!]|$| [–—(-]| (?:või|or|ja|and|on|sest)\b)(?!\.\w)",
    re.I | re.M,
)
_ENGLISH = re.compile(r"\b(?:the|is|of|this|that|think|would|believe|choose|am|not|do)\b", re.I)
_ENGLISH_WORD = re.compile(r"[AI] (?!(?:is|or|and|because|since|as|seems|fits|was)\b)[a-z]")
_INITIAL = re.compile(r"[A-Z]\. [A-Z]\. \w")
_DENIED_BEFORE = re.compile(
    r"\b(?:mitte|ega|pole|ei (?:ole|sobi|saa olla|vali)|välista\w+|erinevalt|kuigi|ehkki"
    r"|not|nor|neither|isn.t|rather than|unlike|although)"
    rf"(?: (?:kindlasti|ka|see|be|{_OPTION_WORD}))*{_WRAP}$",
    re.I,
)
_DENIED_AFTER = re.compile(
    rf"[{QUOTES})\]:–—( -]*(?:(?:see |aga |samuti )?(?:ei|pole)\b(?! (?:ole )?(?:päris |täiesti )?kindel)"
    r"|(?:(?:on|oleks) (?:\w+ )?)?(?:vale|väär|ebaõige)(?:d|ad)?\b"
    r"|(?:is|are)(?: not|n.t)\b|(?:(?:is|are) )?(?:wrong|incorrect)\b|[❌✗✘])",
    re.I,
)
_AFFIRMED_BEFORE = re.compile(
    r"\b(?:(?:õige|õigeim|sobiv|sobivaim|parim|tõenäolisem)(?: \w+)? (?:on|oleks)|õige:|on õige|valin"
    r"|valiksin|valik on|vastan"
    r"|pakun|pakuksin|vastus|sobib|vaid|pigem|hoopis|seega|järelikult|jääb(?: üle| alles)?"
    r"|choose|pick|select|go with|therefore)"
    rf"[,:]?(?: (?:siiski|ikkagi|{_OPTION_WORD}))*{_WRAP}$",
    re.I,
)
_AFFIRMED_AFTER = re.compile(
    rf"[{QUOTES})\].:–—,( -]*(?:(?:(?:see )?on |is (?:the )?)?(?:õige|korrektne|parim|correct|right|best)\b"
    r"(?! (?:on|oleks|\w+ (?:on|is))\b)"
    r"|sobib\b|[✅✓✔])",
    re.I,
)
_EITHER = r"või|ja|kui ka|ning|ehk|or|and"
_FILLER = rf"ka|kui|siis|hoopis|aga|võib-olla|võibolla|võib olla|vist|äkki|maybe|perhaps|possibly|also|{_OPTION_WORD}"
_JOINT = re.compile(rf"(?:[^\w\n]|\b(?:{_EITHER}|{_FILLER})\b)*", re.I)
_ALTERNATIVE = re.compile(rf"/|&|\b(?:{_EITHER}|võib-olla|maybe)\b", re.I)
_CUE = re.compile(
    r"^(?:\w+ )?(?<!vale )(?:liik|klass|kategooria|märgend|järeldus|tulemus|class|label|category|conclusion):",
    re.I | re.M,
)
_LETTER_MARK = re.compile(r"(?:[-*•] )?\(?[A-Z][).:]")
_ORDINALS = ["esimene|first", "teine|second", "kolmas|third", "neljas|fourth", "viies|fifth"]
_NOT_ANOTHER = r"(?<!mõni )(?<!mingi )(?<!ükski )(?<!\bka )(?<!\büks )"
_TICK = re.compile(r"[✅✓✔]")
_BULLET = re.compile(r"^[-*•] ")


@dataclass(frozen=True)
class _Mention:
    """A run of letters and option texts that belong together: `B) Tartu`, or the hedge `A või B`."""

    options: frozenset[int]
    start: int
    end: int

    def stands_with(self, text: str, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        return bool(before.search(text[max(0, self.start - 60) : self.start]) or after.match(text, self.end))


class _Reader:
    def __init__(self, options: Sequence[str], by_text: bool) -> None:
        self.options = [" ".join(bare(unmarked(option)).split()) or option.strip() for option in options]
        self.written = [" ".join(option.split()) for option in options]
        self.by_text = by_text

    def whole(self, line: str, by_text: bool = False) -> frozenset[int]:
        """The option that this line is and nothing more: its letter, its text, or its text with a typo."""
        line = _BULLET.sub("", line)
        text = bare(line)
        letter = self._letter(text.rstrip(")"))
        if letter and not (by_text or self.by_text):
            return letter
        # Options may differ in nothing but punctuation or case, so the strictest match is tried first.
        for wanted, forms in (
            (line, self.written),
            (text, self.options),
            (same_form(text), [same_form(option) for option in self.options]),
            (plainly_typed(text), [plainly_typed(option) for option in self.options]),
        ):
            if wanted and (same := frozenset(n for n, form in enumerate(forms) if form == wanted)):
                return same
        marker = re.match(r"\(?(\w)(?:[).:] ?|-)(?!\(?\w[).:-])", line)
        if marker and (marked := self._letter(marker[1])) and (named := self.whole(line[marker.end() :], by_text=True)):
            # A letter with another option's text is left for `mentions` to find ambiguous.
            return marked & named
        return letter or self._misspelt(same_form(text)) or shortened(text, self.options)

    def named(self, text: str) -> list[_Mention]:
        runs: list[_Mention] = []
        for single in self._singles(text):
            if runs and self._continues(text, runs[-1], single):
                runs[-1] = _Mention(runs[-1].options | single.options, runs[-1].start, single.end)
            else:
                runs.append(single)
        return runs

    def mentions(self, text: str) -> list[_Mention]:
        """The options that the text names without ruling them out, in order."""
        return [run for run in self.named(text) if not run.stands_with(text, _DENIED_BEFORE, _DENIED_AFTER)]

    def opening(self, text: str) -> frozenset[int]:
        """The option that the text starts with, whatever it goes on to say."""
        first = self.named(text)[:1]
        return first[0].options if first and not bare(text[: first[0].start]).strip("(") else frozenset()

    def _letter(self, text: str) -> frozenset[int]:
        index = ascii_uppercase.find(text.translate(_LOOKALIKES).upper()) if len(text) == 1 else -1
        return frozenset([index] if 0 <= index < len(self.options) else [])

    def _misspelt(self, text: str) -> frozenset[int]:
        distances = {}
        for index, option in enumerate(map(same_form, self.options)):
            allowed = 0 if len(option) < 4 else 1 if len(option) < 8 else max(2, len(option) // 10)
            # Another number is another answer, however near it is.
            if _numbers(option) == _numbers(text):
                distance = DamerauLevenshtein.distance(text, option, score_cutoff=allowed)
                if distance <= allowed:
                    distances[index] = distance
        return frozenset(index for index, distance in distances.items() if distance <= min(distances.values()) + 1)

    def _singles(self, text: str) -> list[_Mention]:
        found: list[_Mention] = []
        for index, option in enumerate(self.options):
            if len(option) > 1 or option.isdigit():
                pattern = rf"(?<![\w−-])(?<!\d[.,/]){re.escape(option)}(?!\w|-\w|[.,/]\d)"
                found += (_Mention(frozenset([index]), *hit.span()) for hit in re.finditer(pattern, text, re.I))
        as_written = {place for mention in found for place in range(mention.start, mention.end)}
        for index, start, end in other_wordings(text, self.options):
            if end - 1 not in as_written:
                found.append(_Mention(frozenset([index]), start, end))
        for index, ordinal in enumerate(_ORDINALS[: len(self.options)]):
            # `teine variant` may also mean another option, so the words must end their clause.
            places = re.finditer(
                rf"{_NOT_ANOTHER}\b(?:{ordinal}) {_OPTION_WORD}(?=[.!]|$| on õige| is correct)", text, re.I
            )
            found += (_Mention(frozenset([index]), *hit.span()) for hit in places)
        english = bool(_ENGLISH.search(text))
        spans = [hit.span(1) for hit in _SMALL_LETTER.finditer(text) if hit[1].islower()]
        for hit in _CAPITAL.finditer(text):
            is_word = english and _ENGLISH_WORD.match(text, hit.start())
            if not is_word and not any(_INITIAL.match(text, at) for at in (hit.start(), max(0, hit.start() - 3))):
                spans.append(hit.span())
        found += (_Mention(letter, start, end) for start, end in spans if (letter := self._letter(text[start:end])))
        singles: list[_Mention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not singles or mention.start >= singles[-1].end:
                singles.append(mention)
            elif (mention.start, mention.end) == (singles[-1].start, singles[-1].end):
                both, written = singles[-1].options | mention.options, text[mention.start : mention.end]
                exact = frozenset(index for index in both if self.options[index] == written)
                singles[-1] = _Mention(exact or both, mention.start, mention.end)
        return singles

    @staticmethod
    def _continues(text: str, run: _Mention, following: _Mention) -> bool:
        gap = text[run.end : following.start]
        if not _JOINT.fullmatch(gap):
            return False
        if following.options <= run.options:
            return not re.search(r"\w\w[.!?] ", text[run.end - 2 : following.start])
        # `A, B on vale` and `A. Tartu asub mujal` go on to speak of another option; they do not offer it.
        either = "" if "." in gap else rf"(?!(?:{_EITHER})\b)"
        starts_a_clause = re.match(rf"(?:\)| \(\w\))? {either}[a-zõäöüšž]", text[following.end : following.end + 16])
        return bool(_ALTERNATIVE.search(gap)) or not (starts_a_clause and re.search(r"[.,;!(–—-]", gap))


def _numbers(text: str) -> list[str]:
    return re.findall(r"-?\d+(?:[.,]\d+)*|\b[ivx]+\b|[+<>=]", text)


def chosen_options(reply: str, options: Sequence[str], by_text: bool = False) -> frozenset[int]:
    """Empty when the reply chooses nothing, and more than one when it hedges or is ambiguous.

    `by_text` says that the option's text was asked for, which matters when the options are themselves letters.
    """
    reader, marked = _Reader(options, by_text), final_text(reply)
    if not (text := unbolded(marked)):
        return frozenset()
    if "\n" not in text and (whole := reader.whole(text)):
        return whole
    for rest in labelled(text) or labelled(_CUE.sub("Vastus:", text)):
        line, *others = lines_of(rest)
        if chosen := _on_second_thought(reader, "\n".join(others)):
            return chosen
        if chosen := reader.whole(line):
            # A bare letter right under the first is a second guess; a list of the options is not.
            return chosen | (reader.whole(others[0]) if others and len(bare(others[0])) == 1 else frozenset())
        if chosen := _in_labelled_line(reader, line):
            return chosen
        # A letter that is no option, or a refusal, is this reply's answer. X is the prompt's own example.
        if re.match(r"[A-WYZ]\b(?! [a-z])", bare(line)) or REFUSAL.search(line):
            return frozenset()
    return _unlabelled(reader, text, marked)


def _on_second_thought(reader: _Reader, text: str) -> frozenset[int]:
    """What the text settles on after `Oota` or its like, with no new label."""
    *withdrawn, after = SECOND_THOUGHT.split(text)
    mentions = reader.mentions(after) if withdrawn else []
    affirmed = [mention for mention in mentions if mention.stands_with(after, _AFFIRMED_BEFORE, _AFFIRMED_AFTER)]
    # `Tegelikult sobib A ainult siis, kui...` withdraws nothing.
    settled = [
        mention for mention in affirmed if re.match(r"(?m)\)?(?:[.!]|$|, sest| on õige\.)", after[mention.end :])
    ]
    return settled[-1].options if settled else frozenset()


def _in_labelled_line(reader: _Reader, line: str) -> frozenset[int]:
    mentions = reader.mentions(line)
    if mentions and (second_thought := SECOND_THOUGHT.search(line, mentions[0].end)):
        mentions = [mention for mention in mentions if mention.start >= second_thought.end()] or mentions
        return mentions[0].options
    # Where the question asks what is not so, the answer's own explanation denies it: `B) Tartu ei ole saar`.
    opening = reader.opening(line)
    affirmed = [mention for mention in mentions if mention.stands_with(line, _AFFIRMED_BEFORE, _AFFIRMED_AFTER)]
    if opening and not (affirmed and mentions[0].options != opening):
        return opening
    return (affirmed or mentions)[0].options if mentions else reader.whole(re.split(r"[,.;] | [(–—-]", line)[0])


def _unlabelled(reader: _Reader, text: str, marked: str) -> frozenset[int]:
    lines, mentions = lines_of(text), reader.mentions(text)
    alone = [reader.whole(line) for line in lines]
    is_a_list = len(set(filter(None, alone))) > 1
    if alone[-1] and not is_a_list:
        return alone[-1]
    affirmed = [mention for mention in mentions if mention.stands_with(text, _AFFIRMED_BEFORE, _AFFIRMED_AFTER)]
    if affirmed:
        return affirmed[-1].options
    ticked = [_BULLET.sub("", line) for line in lines if _TICK.search(line)]
    if len(ticked) == 1 and (chosen := reader.opening(ticked[0])):
        return chosen
    if any(alone) and not is_a_list:
        return next(filter(None, alone))
    bold = {reader.whole(span) for span in re.findall(rf"{BOLD_OPEN}(.*?){BOLD_CLOSE}", marked)} - {frozenset()}
    if len(bold) == 1 and any(min(bold) <= mention.options for mention in mentions):
        return bold.pop()
    goes_through_them = is_a_list or sum(bool(_LETTER_MARK.match(line)) for line in lines) > 1
    opening = frozenset() if goes_through_them else reader.opening(text)
    if opening and (_LETTER_MARK.match(text) or text[reader.named(text)[0].end :][:1] in ",.!)"):
        return opening
    if any(line.endswith(":") for line in lines[:-1]) and _LETTER_MARK.match(lines[-1]):
        return frozenset()
    if REFUSAL.search(text) and not re.search(r"\b(?:aga|kuid|but)\b", text):
        return frozenset()
    before_explanation = reader.mentions(EXPLANATION.split(text)[0]) or mentions
    return frozenset().union(*(mention.options for mention in before_explanation))
