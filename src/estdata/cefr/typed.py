"""A test as lines of text: headings, passages, numbered questions, gapped texts and a key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from estdata.cefr.key import NUMBER, Entry, entries_in, look_up, task_number
from estdata.cefr.question import GAP, Category, Level, Question, category_in, level_in, one_gap_each, with_blanks
from estdata.corpora.keys import meanings
from estdata.exams.tasks.gaps import GapText
from estdata.items import BLANK, Notice, Origin
from estdata.languages import Language

MAX_HEADING_WORDS, MIN_PASSAGE_WORDS = 8, 8
_NUMBERED = re.compile(rf"({NUMBER})(?:[.)]\s*|(?<=\.\d)\s+|\t)(?!\d)(.*)")
_MARKER = re.compile(r"(?:^|(?<=\s))\(?([A-Ha-h])(?:\)\s*|\.\s+)")
_NUMBERED_GAP = re.compile(r"[(\[]\d+\.?[)\]]\s*(?:__|\.\.\.|…)|(?:__|\.\.\.|…)\s*[(\[]\d+[)\]]|__ ?\d+ ?__")
_BRACKETED = re.compile(rf"(?<={re.escape(BLANK)})\s*\(([^()]+/[^()]+)\)")


@dataclass(frozen=True)
class Line:
    text: str
    origin: Origin


@dataclass
class _Asked:
    number: str | None
    origin: Origin
    stem: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    stated: str | None = None
    context: str | None = None
    doubt: str | None = None


@dataclass
class _Block:
    """What stands under one heading. `lead` is its instruction and passage."""

    task: str | None = None
    level: Level | None = None
    category: Category | None = None
    lead: list[Line] = field(default_factory=list)
    asked: list[_Asked] = field(default_factory=list)


def read_lines(
    lines: Sequence[Line], language: Language, key: Sequence[Entry] | None = None
) -> tuple[list[Question], list[Notice]]:
    stop = _key_start(lines, language)
    entries = entries_in([line.text for line in lines[stop:]], language) if key is None else key
    found = [
        (block, asked)
        for block in _blocks(_plainly_marked(lines[:stop], language), language)
        for asked in _with_gaps(block, language)
    ]
    keys = look_up([(block.task, asked.number) for block, asked in found], entries)
    questions, notices = list[Question](), []
    for (block, asked), keyed in zip(found, keys, strict=True):
        question = _question(block, asked, keyed, language)
        if asked.number and not asked.number.strip("0"):
            continue
        key_text = asked.stated or keyed or ""
        # A lone capital is the letter of an option that was not found, not a word for the gap.
        gaps = [] if re.fullmatch("[A-H]", key_text) else one_gap_each(question, key_text)
        if made := [question] if question.options else gaps:
            questions += made
        else:
            why = "has no answer in the key for each gap" if BLANK in question.text else "has no options and no gap"
            message = f"question {asked.number} {why}: {question.text[:50]!r}"
            notices.append(Notice(code="open-question", message=message, origin=question.origin))
    return questions, notices


def _key_start(lines: Sequence[Line], language: Language) -> int:
    heading = re.compile(rf"{language.pattern('key')}(?:\s*[:.]?\s*$|\s*:\s*\(?\d|\s*[(–-].{{0,30}}$)")
    return next((at for at, line in enumerate(lines) if at and heading.match(line.text)), len(lines))


def _plainly_marked(lines: Sequence[Line], language: Language) -> list[Line]:
    """`Küsimus 3:` as `3.`, and bare letters as `A)` where neighbouring lines run through the alphabet."""
    named = re.compile(rf"^{language.pattern('question')}\s*({NUMBER})\b[.:)]?\s*")
    texts = [named.sub(r"\1. ", line.text).strip() for line in lines]
    for start in range(len(texts)):
        run = list(
            takewhile(
                lambda pair: re.match(rf"{pair[0]}\s", pair[1]), zip("ABCDEFGH", texts[start : start + 8], strict=False)
            )
        )
        if len(run) > 1:
            texts[start : start + len(run)] = [f"{letter}){text[1:]}" for letter, text in run]
    return [Line(text, line.origin) for text, line in zip(texts, lines, strict=True)]


def _options_in(text: str, first: int) -> tuple[str, list[str]]:
    """What precedes a line's lettered options, and those options, if their letters go on from the `first`."""
    marks: list[re.Match[str]] = []
    for mark in _MARKER.finditer(text):
        if ord(mark[1].lower()) - ord("a") == first + len(marks):
            marks.append(mark)
    if not marks or (marks[0].start() and (first or len(marks) < 2)):
        return text, []
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    options = [text[mark.end() : end].strip(" \t,;") for mark, end in zip(marks, ends, strict=True)]
    return text[: marks[0].start()].strip(), options


def _blocks(lines: Sequence[Line], language: Language) -> list[_Block]:
    blocks, after_blank = [_Block()], False
    stated = re.compile(rf"(?:^|\s)\(?{language.pattern('answer')}\s*[:=]\s*(.+?)\)?\.?$")
    for line in lines:
        block, text = blocks[-1], line.text
        last = block.asked[-1] if block.asked else None
        answer = stated.search(text)
        text = text[: answer.start()] if answer else text
        heading, numbered = task_number(text, language), _NUMBERED.fullmatch(text)
        before, options = _options_in(text, len(last.options) if last else 0)
        is_short = (
            len(text.split()) <= MAX_HEADING_WORDS and not GAP.search(text) and not text.endswith(("?", ".", "!"))
        )
        if not text:
            pass
        elif heading or (is_short and not options and (level_in(text) or category_in(text)) and not numbered):
            task = heading[0] if heading else None if last else block.task
            labelled = text if is_short else ""
            blocks.append(_Block(task, level_in(labelled) or block.level, category_in(labelled) or block.category))
            blocks[-1].lead += (
                [Line(heading[1], line.origin)] if heading and heading[1].endswith((".", "?", "!")) else []
            )
            if block.lead and not last and _NUMBERED_GAP.search(" ".join(own.text for own in block.lead)) is None:
                # A passage above its first task belongs to that task.
                blocks[-1].lead[:0] = [own for own in block.lead if len(own.text.split()) >= MIN_PASSAGE_WORDS]
        elif numbered:
            stem, options = _options_in(numbered[2], 0)
            block.asked.append(_Asked(numbered[1], line.origin, [stem], options))
        elif last and options and not before:
            last.options += options
        elif last and not (after_blank or last.options or last.stated):
            last.stem.append(before)
            last.options += options
        elif last and last.options and not after_blank and text[0].islower():
            last.options[-1] += f" {text}"
            last.doubt = f"The line {text[:40]!r} was taken for the end of an option."
        elif (options and block.lead and not last) or (answer and GAP.search(text)):
            stem = before or block.lead.pop().text
            block.asked.append(_Asked(None, line.origin, [stem], options))
        else:
            if last:
                blocks.append(_Block(block.task, block.level, block.category))
            blocks[-1].lead.append(Line(text, line.origin))
        if answer and not GAP.fullmatch(answer[1]):
            if not blocks[-1].asked and blocks[-1].lead and GAP.search(blocks[-1].lead[-1].text):
                own = blocks[-1].lead.pop()
                blocks[-1].asked.append(_Asked(None, own.origin, [own.text]))
            if blocks[-1].asked:
                blocks[-1].asked[-1].stated = answer[1]
        after_blank = not line.text
    return blocks


def _is_instruction(text: str, language: Language) -> bool:
    opening = " ".join(text.split()[:1])
    return not GAP.search(text) and len(text.split()) < 30 and language.mentions(opening, "instruction")


def _with_gaps(block: _Block, language: Language) -> list[_Asked]:
    """The block's questions, each with its passage. A gap takes the options listed under its number."""
    lead = [line for line in block.lead if not _is_instruction(line.text, language)]
    passage = "\n".join(line.text for line in lead)
    gapped = GapText.parse(passage, unnumbered=not block.asked) if GAP.search(passage) or "..." in passage else None
    if not gapped:
        is_passage = (
            len(passage.split()) >= MIN_PASSAGE_WORDS and re.search(r"[.!?]", passage) and not GAP.search(passage)
        )
        for asked in block.asked:
            asked.context = passage if is_passage else None
        return block.asked
    bare = {asked.number: asked for asked in block.asked if not any(asked.stem)}
    gaps = []
    for number in gapped.numbers:
        own = next((line for line in lead if re.search(rf"\b{re.escape(number)}\b", line.text)), lead[0])
        gap = bare.get(number) or _Asked(number, own.origin)
        gap.stem, gap.context = [gapped.sentence(number)], gapped.whole()
        gaps.append(gap)
    others = [asked for asked in block.asked if all(asked is not gap for gap in gaps)]
    for asked in others:
        asked.context = gapped.whole()
    return gaps + others


def _question(block: _Block, asked: _Asked, keyed: str | None, language: Language) -> Question:
    text = with_blanks("\n".join(filter(None, asked.stem)))
    options = asked.options
    if not options and (bracketed := _BRACKETED.search(text)):
        text, options = text.replace(bracketed[0], ""), [part.strip() for part in bracketed[1].split("/")]
    key = asked.stated or keyed or ""
    if not options and BLANK not in text and language.means(key, "true", "false"):
        options = [language.words["true"][0], language.words["false"][0]]
        key = options[language.means(key, "false")]
    origin = asked.origin.model_copy(update={"number": asked.number})
    question = Question(text, options, context=asked.context, level=block.level, category=block.category, origin=origin)
    if options:
        found = meanings(key, options)
        indexes = {index for name, index in found.items() if name in ("letter", "text")}
        question.answer = indexes.pop() if len(indexes) == 1 else None
    if asked.doubt:
        question.flag("layout", asked.doubt)
    if asked.stated and keyed and asked.stated.casefold() != keyed.casefold():
        question.flag("several-answers", f"The test says {asked.stated!r} and its key says {keyed!r}.")
    return question
