"""Numbered sentences that hold their own choices: `Käisime rabas / raba / rabast matkamas.`"""

import re

from estdata.documents.prose import SENTENCE_END
from estdata.exams.layout import BLANK_LINE
from estdata.exams.tasks.gaptext import IN_BRACKETS, bracketed_options
from estdata.exams.tasks.task import Entry, Task, TaskReading, numbered, numbered_entries
from estdata.items import BLANK

_WORD = r"[^\W\d_]+(?:[-'’][^\W\d_]+)*"
_MAY_HOLD_CHOICES = re.compile(r"[/|]|\(.+[,;]")
_IN_BRACKETS = re.compile(IN_BRACKETS)
_SINGLE_WORDS = re.compile(rf"({_WORD}(?: ?/ ?{_WORD})+)")


def read_alternatives(task: Task) -> TaskReading | None:
    layout = task.layout
    if task.runs and not task.is_one_list:
        return None
    if sum(bool(_MAY_HOLD_CHOICES.search(layout.lines[index].text)) for index in task.span) < 2:
        return None
    start = next((index for index in task.span if numbered(layout.lines[index])[0]), task.span.stop)
    entries = numbered_entries(layout, layout.lines[start : task.span.stop])
    lead = layout.text(task.lines_before(start))
    # Under a question they are its options, whatever slashes and brackets they hold.
    if "?" in lead or lead.endswith(":") or not layout.language.mentions(lead, "instruction"):
        return None
    questions, unsure = [], False
    for entry in entries:
        text = layout.one_line(entry.lines)
        marked = _IN_BRACKETS.search(text) or _on_their_own_line(entry, text) or _in_another_font(entry, text)
        choices = marked or _SINGLE_WORDS.search(text)
        if not choices or "/" in text.replace(choices[0], "", 1):
            return None
        if len(text.split()) - len(choices[0].split()) < 2 or not _with_gap(text, choices).endswith(SENTENCE_END):
            return None
        unsure |= not marked
        options = bracketed_options(choices[1])
        questions.append((entry, _with_gap(text, choices), options))
    if len({tuple(option.text for option in options) for _, _, options in questions}) < 2:
        return None
    drafts = task.drafts(start, questions)
    for draft in drafts:
        # A slash may be plain text; only the key can tell.
        draft.tentative = True
        if unsure:
            draft.flag("layout", "Nothing shows where the choices begin and end; each was taken to be one word.")
    return TaskReading(drafts, start, start + sum(len(entry.whole) for entry in entries))


def _on_their_own_line(entry: Entry, text: str) -> re.Match[str] | None:
    is_under = len(entry.lines) > 1 and entry.lines[-2].text.endswith(SENTENCE_END) and "/" in entry.lines[-1].text
    return re.search(f"({re.escape(entry.lines[-1].text)})$", text) if is_under else None


def _in_another_font(entry: Entry, text: str) -> re.Match[str] | None:
    words = [word for line in entry.lines for word in line.words]
    slash = next((at for at, word in enumerate(words) if "/" in word.text), None)
    if slash is None:
        return None
    style = words[slash - (words[slash].text == "/")].style
    own = [at for at, word in enumerate(words) if word.style == style and word.text != "/"]
    choices = " ".join(word.text for word in words[own[0] : own[-1] + 1]).rstrip(".,?!") if own else ""
    stands_out = any(word.style != style and word.text != "/" for word in words)
    return re.search(f"({re.escape(choices)})", text) if stands_out and "/" in choices else None


def _with_gap(text: str, choices: re.Match[str]) -> str:
    before, after = text[: choices.start()], text[choices.end() :]
    if re.search(BLANK_LINE, before):
        return re.sub(BLANK_LINE, BLANK, before.rstrip(), count=1) + after
    if re.search(BLANK_LINE, after):
        return before.rstrip() + re.sub(BLANK_LINE, BLANK, after, count=1)
    return before + BLANK + after
