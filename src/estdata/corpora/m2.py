"""M2 files: a tokenised sentence, and each annotator's edits to it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path

from estdata.errors import InputError
from estdata.files import read_text
from estdata.items import Candidate, Flag, Grammar, Origin, Reading
from estdata.tables import OnBadRow

MAX_REFERENCES = 256
"""Of one annotator for one sentence: edits with alternatives multiply."""
_AFTER_COMMA = frozenset(["et", "kui", "siis", "sest", "kuid", "aga", "vaid", "mis", "kes", "kus", "mida"])
_EDIT = re.compile(r"A\s+(-?\d{1,6})\s+(-?\d{1,6})\s*\|\|\|([^|]*)\|\|\|(.*)\|\|\|[^|]*\|\|\|[^|]*\|\|\|\s*(\w+)")


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    type: str
    corrections: tuple[tuple[str, ...], ...]

    @property
    def reorders(self) -> bool:
        return "WO" in self.type.split(":")


@dataclass
class _Sentence:
    line: int
    tokens: list[str]
    edits: dict[str, list[Edit]] = field(default_factory=dict)
    broken: bool = False


def is_m2(path: Path) -> bool:
    """EstGEC names its M2 files .txt."""
    suffix = path.suffix.lower()
    return suffix == ".m2" or (suffix == ".txt" and bool(re.match(r"\s*S .*\s+[AS] ", read_text(path))))


def read_m2(path: Path, on_bad_row: OnBadRow, keep_tokens: bool = False, category: str | None = None) -> Reading:
    join, reading = " ".join if keep_tokens else detokenise, Reading()
    for sentence in _sentences(path, on_bad_row):
        if sentence.broken:
            continue
        references: list[list[str]] = []
        doubts: list[str] = []
        for annotator, edits in (sentence.edits or {"0": []}).items():
            own, faults = apply_edits(sentence.tokens, edits)
            references += own
            doubts += [f"Annotator {annotator}: {fault}." for fault in faults]
        answers = list(dict.fromkeys(join(tokens) for tokens in references if tokens))
        if not answers:
            answers, doubts = [join(sentence.tokens)], [*doubts, "The edits delete the whole sentence."]
        content = Grammar(text=join(sentence.tokens), answers=answers, category=category)
        flags = tuple(Flag(code="unclear-edits", reason=doubt) for doubt in doubts)
        reading.candidates.append(Candidate(content, Origin(line=sentence.line), flags))
    return reading


def _sentences(path: Path, on_bad_row: OnBadRow) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    is_open = False
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", read_text(path))), 1):
        if re.match(r"S\s", line):
            sentences.append(_Sentence(number, line.split()[1:]))
        elif sentences and (match := _EDIT.fullmatch(line)):
            choices = (() if text.strip() == "-NONE-" else tuple(text.split()) for text in match[4].split("||"))
            edit = Edit(int(match[1]), int(match[2]), match[3], tuple(dict.fromkeys(choices)))
            sentences[-1].edits.setdefault(match[5], []).append(edit)
        elif line:
            remedy = "write `S tokens` or `A start end|||type|||correction|||REQUIRED|||-NONE-|||annotator`"
            on_bad_row(InputError(path, "is not a line of M2", remedy, number))
            if is_open:
                sentences[-1].broken = True
            else:
                # The edits that follow a damaged sentence must not go to the one before it.
                sentences.append(_Sentence(number, [], broken=True))
        is_open = bool(line)
    return sentences


def apply_edits(tokens: Sequence[str], edits: Sequence[Edit]) -> tuple[list[list[str]], list[str]]:
    """One annotator's corrected sentences, and what was unclear about the edits."""
    real = [edit for edit in dict.fromkeys(edits) if edit.start >= 0 and edit.type != "noop"]
    faults = ["says both that the sentence is right and how to correct it"] * (0 < len(real) < len(set(edits)))
    if outside := [edit for edit in real if not edit.start <= edit.end <= len(tokens)]:
        faults.append(f"the edit {outside[0].start} {outside[0].end} is outside the sentence")
    kept = [edit for edit in real if edit not in outside]
    for outer in sorted(kept, key=lambda edit: edit.start - edit.end):
        if outer.reorders and outer in kept:
            covered = _covered(tokens, outer, kept)
            kept = [edit for edit in kept if edit not in covered]
    # A comma comes before the conjunction that is inserted with it, whatever the file's order.
    kept.sort(key=lambda edit: (edit.start, edit.end, not _AFTER_COMMA.isdisjoint(edit.corrections[0][:1])))
    applied: list[Edit] = []
    for edit in kept:
        if applied and edit.start < applied[-1].end:
            faults.append(f"the edits {applied[-1].start} {applied[-1].end} and {edit.start} {edit.end} overlap")
            continue
        if applied and applied[-1].start == edit.end:
            faults.append(f"the order of two insertions at token {edit.start} is not given")
        applied.append(edit)
    references = list(islice(_corrected(tokens, applied, 0, len(tokens)), MAX_REFERENCES + 1))
    if len(references) > MAX_REFERENCES:
        faults.append(f"only {MAX_REFERENCES} of the combinations of alternatives are listed")
    return references[:MAX_REFERENCES], faults


def _covered(tokens: Sequence[str], outer: Edit, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that a word-order correction already includes. An insertion at its edge may or may not be one."""
    within = [edit for edit in edits if edit is not outer and outer.start <= edit.start and edit.end <= outer.end]
    at_edge = [edit for edit in within if edit.start == edit.end and edit.start in (outer.start, outer.end)]
    inner = sorted((edit for edit in within if edit not in at_edge), key=lambda edit: (edit.start, edit.end))
    moved = Counter(map(str.casefold, next(_corrected(tokens, inner, outer.start, outer.end))))
    extra = Counter(map(str.casefold, outer.corrections[0])) - moved
    return inner + [
        edit
        for edit in at_edge
        if any(Counter(map(str.casefold, choice)) <= extra for choice in edit.corrections if choice)
    ]


def _corrected(tokens: Sequence[str], edits: Sequence[Edit], start: int, end: int) -> Iterator[list[str]]:
    for choices in product(*(edit.corrections for edit in edits)):
        result, at = list[str](), start
        for edit, choice in zip(edits, choices, strict=True):
            result += [*tokens[at : edit.start], *choice]
            at = edit.end
        yield [*result, *tokens[at:end]]


def detokenise(tokens: Sequence[str]) -> str:
    """Punctuation back against its word, as a person or a model writes it."""
    text, quoted, glued = "", False, True
    for token in tokens:
        is_quote = token in ('"', "„", "“", "”", "«", "»")
        closes = is_quote and token not in "„«" and (quoted or token == "»")
        text += token if glued or closes or re.fullmatch(r"[.,;:!?…%)\]]+", token) else f" {token}"
        quoted = not closes if is_quote else quoted
        glued = token in ("(", "[") or (is_quote and not closes)
    return text
