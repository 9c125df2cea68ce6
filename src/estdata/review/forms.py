"""An item as the texts that a person edits, in Label Studio or in a spreadsheet, and the way back."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import ascii_uppercase
from typing import Any

from pydantic import ValidationError

from estdata.items import Choice, Content, explain, parse_content
from estdata.workspace import Decision

Form = dict[str, str]

LABELS = ("level", "category", "topics")
FIELDS = {
    "choice": ("context", "question", "options", "answer", "needs_picture"),
    "multichoice": ("context", "question", "options", "correct", "needs_picture"),
    "declension": ("phrase", "number", "case", "answers"),
    "words": ("definitions", "word", "answers"),
    "grammar": ("text", "answers"),
    "summary": ("text", "answers"),
    "speakers": ("text", "names"),
    "classification": ("text", "labels", "label"),
    "span": ("context", "question", "answers"),
}
LETTERED = {
    "choice": ("options", "answer"),
    "multichoice": ("options", "correct"),
    "classification": ("labels", "label"),
}
"""For the kinds whose answer is picked from a list: the list's field and the pick's."""
REJECTIONS = ("not-an-item", "no-single-answer", "unreadable", "duplicate", "other")
LINE_BREAK = "↵"
FAULT = "fault"
"""Where a reader of forms says why one cannot be trusted."""

_YES, _NO = ("yes", "y", "jah", "true", "1"), ("no", "n", "ei", "false", "0")
_ACCEPT, _REJECT = ("accept", "accepted", "ok", "sobib", *_YES), ("reject", "rejected", "ei sobi", *_NO)
_OPTION = re.compile(r"([A-Za-z]{1,2})\)\s*(.*)")
_ANSWER = re.compile(r"^[ \t]*(?:answer|vastus)[ \t]*:[ \t]*([a-z])[ \t).]*$", re.IGNORECASE | re.MULTILINE)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class FormError(ValueError):
    """What the person entered does not make an item."""


@dataclass(frozen=True)
class Outcome:
    """What a person made of an item. `doubt` says why the edit needs a second look before it counts."""

    decision: Decision
    content: Content
    more: tuple[Choice, ...] = ()
    merge: str = ""
    doubt: str = ""


def letter(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (letter(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def tidy(text: str) -> str:
    """Text as it comes back from a browser or a spreadsheet, neither of which keeps control characters."""
    return _CONTROL.sub("\ufffd", unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))).strip()


def to_form(content: Content) -> Form:
    listed, pick = LETTERED.get(content.kind, ("", ""))
    form = {}
    for name in (*FIELDS[content.kind], *LABELS):
        value = getattr(content, name)
        if name == listed:
            value = "\n".join(f"{letter(index)}) {_one_line(entry)}".strip() for index, entry in enumerate(value))
        elif name == pick:
            value = ", ".join(map(letter, _picked(content)))
        elif isinstance(value, list):
            value = "\n".join(map(_one_line, value))
        elif isinstance(value, bool):
            value = "yes" if value else "no"
        form[name] = tidy(value or "")
    return form


def read_decision(form: Form) -> Decision:
    verdict = form.get("verdict", "").casefold()
    if verdict in (*_REJECT, *REJECTIONS):
        return "rejected"
    if verdict and verdict not in _ACCEPT:
        raise FormError(f"the verdict {verdict!r} is neither accept nor reject")
    return "verified" if verdict else "edited"


def read_note(form: Form) -> str | None:
    reason = form["verdict"].casefold() if form.get("verdict", "").casefold() in REJECTIONS else ""
    return ": ".join(filter(None, [reason, form.get("note")])) or None


def read_form(original: Content, form: Form) -> Outcome:
    """A field that the form lacks, or that was left alone, keeps its exact original value."""
    if FAULT in form:
        raise FormError(form[FAULT])
    if (decision := read_decision(form)) == "rejected":
        return Outcome(decision, original)
    sent = to_form(original)
    changed = {name: form[name] for name in sent if form.get(name, sent[name]) != sent[name]}
    fields, doubt = original.model_dump(), ""
    listed, pick = LETTERED.get(original.kind, ("", ""))
    for name, text in changed.items():
        if name == "needs_picture":
            fields[name] = _yes_or_no(text)
        elif name not in (listed, pick):
            fields[name] = _entries(text, fields[name]) if isinstance(fields[name], list) else text or None
    if listed in changed or pick in changed:
        picked, doubt = _read_pick(original, sent | changed, pick not in changed)
        fields |= picked
    if original.kind == "choice":
        fields["question"] = fields["question"] or ""
    fields["machine_made"] = [name for name in original.machine_made if not (name in LABELS and name in changed)]
    if (merge := form.get("merge", "").casefold()) not in ("", "previous", "next"):
        raise FormError(f"merge is {merge!r}, not previous or next")
    if emptied := [name for name in changed if fields[name] in (None, []) and name not in _optional(original)]:
        raise FormError(f"{emptied[0]} is empty")
    try:
        content = parse_content(fields)
    except ValidationError as error:
        raise FormError(explain(error)) from error
    return Outcome(decision, content, read_questions(form.get("more", ""), content), merge, doubt)


def read_questions(text: str, beside: Content) -> tuple[Choice, ...]:
    """Typed questions, each as its text, lettered options and `Answer: B`. They share the passage of `beside`."""
    *parts, rest = _ANSWER.split(text)
    if rest.strip():
        raise FormError("a further question does not end with a line such as 'Answer: B'")
    if parts and not isinstance(beside, Choice):
        raise FormError("only multiple-choice items can be split")
    questions = []
    for block, answer in zip(parts[::2], parts[1::2], strict=True):
        start = re.search(r"^[ \t]*[Aa]\)", block, re.MULTILINE)
        if not start or not block[: start.start()].strip():
            raise FormError("a further question needs its text, and then options from 'A)' on")
        options = _lettered(block[start.start() :], [])
        [index] = _indexes(answer, options)
        shared = beside.model_dump(include={"context", "level", "needs_picture"})
        questions.append(Choice(question=block[: start.start()], options=[*options.values()], answer=index, **shared))
    return tuple(questions)


def describe_form(original: Content, form: Form) -> str:
    """What a person did, in a line."""
    sent = {"more": "", "merge": ""} | to_form(original)
    sent["needs_picture"] = sent.get("needs_picture") or "no"
    edits = [f"{name} {_difference(old, form[name])}" for name, old in sent.items() if form.get(name, old) != old]
    if form.get("verdict", "").casefold() in (*_REJECT, *REJECTIONS):
        summary = "rejected it"
    else:
        summary = f"changed {'; '.join(edits)}" if edits else "accepted it unchanged"
    return f"{summary} ({note})" if (note := read_note(form)) else summary


def _difference(old: str, new: str) -> str:
    before, after = old.split(), new.split()
    spans = [span for tag, *span in SequenceMatcher(None, before, after).get_opcodes() if tag != "equal"]
    pairs = [f'"{" ".join(before[a:b])[:200]}" → "{" ".join(after[c:d])[:400]}"' for a, b, c, d in spans]
    return ", ".join(pairs[:8]) or "in its spacing"


def _optional(content: Content) -> set[str]:
    """The fields that may be emptied. A choice's faults are left to the checks, which flag them."""
    names = {name for name, field in type(content).model_fields.items() if not field.is_required()}
    return names | ({"options"} if isinstance(content, Choice) else set())


def _one_line(entry: str) -> str:
    return tidy(entry).replace("\n", LINE_BREAK)


def _entry(line: str, originals: list[str]) -> str:
    return next((entry for entry in originals if _one_line(entry) == line), line.replace(LINE_BREAK, "\n"))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _entries(text: str, originals: list[str]) -> list[str]:
    return [_entry(line, originals) for line in _lines(text)]


def _lettered(text: str, originals: list[str]) -> dict[str, str]:
    """Options under the letters that they were given, so that deleting one does not move the answer."""
    options: dict[str, str] = {}
    for line in _lines(text):
        if not (match := _OPTION.fullmatch(line)):
            raise FormError(f"the option {line[:60]!r} does not start with a letter and a bracket, as in 'A) '")
        if match[1].upper() in options:
            raise FormError(f"two options have the letter {match[1].upper()}")
        options[match[1].upper()] = _entry(match[2], originals)
    return options


def _indexes(picks: str, options: dict[str, str]) -> list[int]:
    letters = dict.fromkeys(re.findall(r"[^\s,;.)]+", picks.upper()))
    if unknown := [pick for pick in letters if pick not in options]:
        raise FormError(f"the answer {unknown[0]} is not the letter of an option")
    return sorted(list(options).index(pick) for pick in letters)


def _picked(content: Any) -> list[int]:
    if content.kind == "classification":
        return [content.labels.index(content.label)]
    if content.kind == "multichoice":
        return sorted(content.correct)
    return [] if content.answer is None else [content.answer]


def _read_pick(original: Content, form: Form, same_letters: bool) -> tuple[dict[str, Any], str]:
    listed, pick = LETTERED[original.kind]
    originals = getattr(original, listed)
    options = _lettered(form[listed], originals)
    entries, indexes = list(options.values()), _indexes(form[pick], options)
    if pick != "correct" and len(indexes) > 1:
        raise FormError("more than one answer is given")
    # Lettering the options anew and forgetting the answer would give a wrong key that looks right.
    was = {originals[index] for index in _picked(original)}
    now = {entries[index] for index in indexes}
    moved = same_letters and bool((was - now) & set(entries) or (now - was) & set(originals))
    doubt = f"The options moved but the answer stayed at {form[pick]}, which is now another option." if moved else ""
    first = indexes[0] if indexes else None
    value = {"correct": indexes, "answer": first, "label": None if first is None else entries[first]}[pick]
    return {listed: entries, pick: value}, doubt


def _yes_or_no(text: str) -> bool | None:
    if text and text.casefold() not in (*_YES, *_NO):
        raise FormError(f"needs_picture is {text!r}, not yes or no")
    return text.casefold() in _YES if text else None
