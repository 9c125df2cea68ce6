"""The choices of a statement, `true` and `false` above all, in the ways that papers print them."""

import re
from collections.abc import Sequence

from estdata.documents.drawings import CROSSES
from estdata.documents.labels import label_of
from estdata.documents.model import Line, Word, spell
from estdata.exams.draft import Option
from estdata.exams.layout import ONLY_BLANKS, Layout
from estdata.exams.markers import label_is_box


def is_mark(word: Word) -> bool:
    return word.text in CROSSES or label_is_box(word.text) or bool(ONLY_BLANKS.fullmatch(word.text))


def is_tick(word: Word) -> bool:
    return word.text in CROSSES or label_of(word.text) == ("tick", "x", "")


def are_verdicts(options: Sequence[Option], layout: Layout) -> bool:
    texts = [re.sub(r" \(.*", "", option.text) for option in options]
    return all(any(layout.language.means(text, cue) for text in texts) for cue in ("true", "false"))


def choices_in(cells: Sequence[Sequence[Line]], layout: Layout) -> list[Option]:
    """Words parted by cells, boxes, slashes or wide gaps. Each box is before its choice, or each is after it."""
    groups: list[list[Word]] = []
    boxes: list[Word] = []
    homes: list[Line] = []
    for cell in cells:
        begins = True
        for line in cell:
            for before, word in zip([None, *line.words], line.words, strict=False):
                begins |= before is not None and word.x0 - before.x1 > 0.9 * word.size
                boxes += [word] * label_is_box(word.text)
                for at, piece in enumerate(_cut_at_slashes(word) if not label_is_box(word.text) else [None]):
                    if piece and (begins or at):
                        groups.append([])
                        homes.append(line)
                    if piece:
                        groups[-1].append(piece)
                    begins = piece is None
    if len(groups) == 1 and all(layout.language.means(w.text, "true", "false", "conjunction") for w in groups[0]):
        groups = [[word] for word in groups[0] if not layout.language.means(word.text, "conjunction")]
        homes *= len(groups)
    letters = "".join(label.name if len(own) > 1 and (label := label_of(own[0].text)) else "?" for own in groups)
    names = letters if len(letters) > 1 and "ABCDEF".startswith(letters) else [""] * len(groups)
    options = [
        Option(name, spell(own[bool(name) :]).strip("(),;?"), [home.part(own)])
        for name, own, home in zip(names, groups, homes, strict=True)
    ]
    for option, box in zip(options, boxes, strict=True) if len(boxes) == len(options) else ():
        option.marker, option.ticked = box, is_tick(box)
    return options


def _cut_at_slashes(word: Word) -> list[Word | None]:
    """The pieces of the word, with None where a slash or bar stood."""
    pieces: list[Word | None] = []
    for part in filter(None, re.split(r"([/|])", word.text)):
        head, word = word.split(len(part)) if len(part) < len(word.text) else (word, word)
        pieces.append(None if part in "/|" else head)
    return pieces


def _spelt_out(instruction: str) -> str:
    """`T (true)` names the verdict `true`."""
    return re.sub(r"(?<!\S)\S \(([^\W\d]{2,})\)", r"\1", " ".join(re.sub(r'["„“”«»]', "", instruction).split()))


def named_verdicts(instruction: str, layout: Layout) -> list[Option]:
    """The choices of `Is the statement true or false?`."""
    language = layout.language
    true, false = language.pattern("true"), language.pattern("false")
    either = rf".*({true})(?: \(\S+\))?(?:,| /|/|,? {language.pattern('conjunction')}) ?({false})"
    named, unknown = re.match(either, _spelt_out(instruction)), language.regex("unknown").search(instruction)
    if not named:
        return []
    # `Write T if it is true, and F if it is false` names each verdict twice.
    last_words = ([found.split()[-1] for found in re.findall(cue, instruction)] for cue in (true, false))
    spelt = [max(own, key=len, default="") for own in last_words]
    words = spelt if (len(named[1]) == 1) != (len(named[2]) == 1) else [named[1], named[2]]
    return [Option("", word) for word in (*words, *([unknown[0]] if unknown else []))]
