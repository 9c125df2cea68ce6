"""Options with no letter or box: an indented list, bullets, or words in a row to underline."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from estdata.documents.drawings import has_drawn_bullet
from estdata.documents.labels import BULLETS, label_of
from estdata.documents.model import Line
from estdata.documents.prose import SENTENCE_END
from estdata.documents.roman import ROMAN_VALUES
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import ONLY_BLANKS, Layout

MAX_OPTIONS = 8


def read_unlabelled(layout: Layout, number: str, text: Sequence[Line], lines: list[Line]) -> Draft | None:
    """`text` is the block without its number. The draft is tentative, as any list looks like this."""
    if len(text) > 3 and text[-1].bold and text[-1].indent <= lines[0].indent + 1 < text[-2].indent:
        text, lines = text[:-1], lines[:-1]  # the next part's heading
    if len(text) < 2 or any(ONLY_BLANKS.fullmatch(line.words[-1].text) for line in text[1:]):
        return None
    start = next((at for at in range(1, len(text)) if _ends_stem(text[at - 1], text[at])), len(text))
    bulleted = (at for at in range(1, len(text)) if text[at].words[0].text == "•" or has_drawn_bullet(text[at]))
    start = next(bulleted, start)
    if roman := _in_roman_order(text):
        options = [Option(name, layout.one_line(entry), entry) for name, entry in roman.items()]
        stem = text[: len(text) - sum(map(len, roman.values()))]
        return Draft(number, layout.text(stem), options, lines, tentative=True)
    entries = _in_a_row(text[start:]) or _in_a_list(text[start:], lines[0].indent)
    if not 2 <= len(entries) <= MAX_OPTIONS or any(_has_label(entry[0]) for entry in entries):
        return None
    options = [Option("", layout.one_line(entry), entry) for entry in entries]
    draft = Draft(number, layout.stem(text[:start]), options, lines, tentative=True)
    has_bullets = text[start].words[0].text in BULLETS or has_drawn_bullet(text[start])
    if any(len(entry) > 1 for entry in entries) and not has_bullets:
        draft.flag("layout", "The options have no letters, so it is not sure where each one ends.")
    return draft


def _in_roman_order(lines: Sequence[Line]) -> dict[str, list[Line]]:
    """A list (i), (ii) that ends the question. Above other options it would be statements, so it is no run."""
    entries: dict[str, list[Line]] = {}
    own: list[Line] = []
    for line in lines[1:]:
        label = line.words[0].text
        name = label.strip("(.)").upper()
        if ROMAN_VALUES.get(name) == len(entries) + 1 and label[-1] in ".)" and line.words[1:]:
            own = entries[name] = [line.part(line.words[1:])]
        elif own and not own[-1].wraps_into(line):
            return {}
        elif own:
            own.append(line)
    return entries if len(entries) > 1 else {}


def _ends_stem(line: Line, below: Line) -> bool:
    return abs(line.indent - below.indent) > 1 or line.bold > below.bold or line.text.endswith(("?", ":"))


def _has_label(line: Line) -> bool:
    label = label_of(line.words[0].text)
    may_be = label and (")" in label.wrapper or (label.name in ("A", "1") and not has_drawn_bullet(line)))
    return bool(may_be) and len(line.words) > 1


def _in_a_row(lines: Sequence[Line]) -> list[list[Line]]:
    cells = lines[0].cells() if len(lines) == 1 else []
    return [[cell] for cell in cells] if len(cells) > 1 else []


def _in_a_list(lines: Sequence[Line], margin: float) -> list[list[Line]]:
    if not lines or any(len(line.cells(2.5)) > 1 for line in lines):
        return []
    entries: list[list[Line]] = []
    if lines[0].words[0].text in BULLETS:
        for line in lines:
            if line.words[0].text == lines[0].words[0].text and line.words[1:]:
                entries.append([line.part(line.words[1:])])
            elif entries and (abs(line.indent - entries[-1][0].indent) < 2 or line.text[0].islower()):
                entries[-1].append(line)
            else:
                # A remark may follow the list, but no further entry.
                rest = lines[lines.index(line) :]
                return [] if any(other.words[0].text in BULLETS for other in rest) else entries
        return entries
    if has_drawn_bullet(lines[0]):
        flush = list(takewhile(lambda line: abs(line.indent - lines[0].indent) < 1, lines))
        starts = [at for at, line in enumerate(lines) if has_drawn_bullet(line)]
        return [flush[start:end] for start, end in pairwise([*starts, None])] if starts[-1] < len(flush) else []
    if lines[0].indent < margin + lines[0].size or any(abs(line.indent - lines[0].indent) > 1 for line in lines):
        return []
    entries = [[lines[0]]]
    for above, below in pairwise(lines):
        if not above.wraps_into(below) or above.text.endswith(SENTENCE_END):
            entries.append([])
        entries[-1].append(below)
    return entries
