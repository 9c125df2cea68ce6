"""Pair questions with a key's entries by their numbers, where tasks and restarts make that a choice."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.tokens import LETTER, number_of
from estdata.exams.keys.variants import plain_name

Address = tuple[str | None, str]


T = TypeVar("T", Draft, Entry)


def has_letter(entry: Entry) -> bool:
    return any(LETTER.fullmatch(text) for text in entry.fields)


def address_of(item: Draft | Entry) -> Address:
    """4.1, and 1 under task 4, are the same place."""
    number = number_of(item.number or "") or (item.number or "").upper()
    task, _, last = number.rpartition(".")
    return (task, last) if task else (item.task and plain_name(item.task), number)


def _counted_address(item: Draft | Entry) -> Address:
    """A task's b) is its second question."""
    task, number = address_of(item)
    is_lettered = task and isinstance(item, Draft) and len(number) == 1 and "A" <= number <= "H"
    return task, str(ord(number) - ord("A") + 1) if is_lettered else number


def stretches(items: Sequence[T]) -> list[list[T]]:
    """Stretches in which no number repeats."""
    sections: list[list[T]] = []
    seen: set[Address] = set()
    for item in items:
        if (
            not sections
            or short_address(item) in seen
            or (address_of(item)[0] != address_of(sections[-1][-1])[0] and address_of(item)[1] == "1")
        ):
            sections.append([])
            seen = set()
        sections[-1].append(item)
        seen.add(short_address(item))
    return sections


def short_address(item: Draft | Entry) -> Address:
    return (None, number_of(item.number or "") or (item.number or "").upper())


def assign(drafts: Sequence[Draft], entries: Sequence[Entry]) -> dict[Draft, Entry]:
    found: dict[Draft, Entry] = {}
    numbered = [draft for draft in drafts if draft.number]
    if not numbered and len(drafts) == len(entries):
        return dict(zip(drafts, entries, strict=True))
    numbered = _without_stray_parts(numbered, entries)
    entries = _without_reprints(_without_booklet_letter(entries, numbered))
    runs_on = _runs_on(numbered) and (
        _runs_on(entries) or _is_one_list(entries, sum(bool(d.options) for d in numbered))
    )
    for address in (address_of, _counted_address, short_address):
        asked, offered = Counter(map(address, numbered)), Counter(map(address, entries))
        by_address = {address(entry): entry for entry in entries}
        for draft in numbered:
            place = address(draft)
            entry = by_address.get(place)
            if (
                entry
                and draft not in found
                and asked[place] == offered[place] == 1
                and (runs_on or not _other_task(draft, entry, numbered))
            ):
                found[draft] = entry
    if len(found) < len(numbered):
        placed = {item for pair in found.items() if all(address_of(item)[0] for item in pair) for item in pair}
        unplaced = [entry for entry in entries if entry not in placed]
        for own, listed in _paired_sections([draft for draft in numbered if draft not in placed], unplaced):
            by_number = {short_address(entry): entry for entry in listed if entry not in found.values()}
            for draft in own:
                entry = by_number.get(short_address(draft))
                if entry and draft not in found and not _other_task(draft, entry, numbered):
                    found[draft] = entry
    found = _past_open_tasks([draft for draft in numbered if draft.options], entries, found) | found
    counts_through = [entry.number for entry in entries] == [str(n + 1) for n in range(len(numbered))]
    if not found and counts_through and not any(map(_is_of_another_task, numbered, entries)):
        # The key counts straight through a paper whose own numbers restart or have letters.
        found = dict(zip(numbered, entries, strict=True))
    return found


def _without_stray_parts(drafts: list[Draft], entries: Sequence[Entry]) -> list[Draft]:
    """Parts of question 7, between questions 6 and 8, must not take the answers of questions 1, 2, 3."""
    groups = [list(own) for _, own in groupby(drafts, key=lambda draft: draft.task)]
    listed = {address_of(entry)[0] for entry in entries}
    stray = {
        draft
        for before, own, after in zip(groups, groups[1:], groups[2:], strict=False)
        if (task := own[0].task or "").isdecimal() and task not in listed and before[-1].task == after[0].task
        if (before[-1].number, own[0].number, after[0].number) == (str(int(task) - 1), "1", str(int(task) + 1))
        if sum(entry.number == "1" for entry in entries) <= sum(draft.number == "1" for draft in drafts) - 1
        for draft in own
    }
    return [draft for draft in drafts if draft not in stray]


def _without_booklet_letter(entries: Sequence[Entry], drafts: Sequence[Draft]) -> Sequence[Entry]:
    """A key may number as `A1`, `A2` what the paper numbers 1, 2."""
    # The open questions may have another letter.
    letters = {
        entry.number.rstrip("0123456789") for entry in entries if re.match(r"\(?[A-E]\b", "".join(entry.fields[:1]))
    }
    letters = letters or {entry.number.rstrip("0123456789") for entry in entries}
    if len(letters) == 1 and len(letter := letters.pop()) == 1 and all((d.number or "").isdecimal() for d in drafts):
        for entry in (entry for entry in entries if entry.number != letter and entry.number[0] == letter):
            entry.number = entry.number[1:]
    return entries


def _past_open_tasks(
    closed: Sequence[Draft], entries: Sequence[Entry], found: dict[Draft, Entry]
) -> dict[Draft, Entry]:
    """Where the key is one list of letters for numbers that run on, an open task's number is no rival to them."""
    uses = Counter(entry.number for entry in entries)
    lettered = [e for e in entries if not e.task and (has_letter(e) or (len(e.fields) == 1 == uses[e.number]))]
    by_number = {entry.number: entry for entry in lettered}
    if (
        len(set(map(short_address, closed))) < len(closed)
        or len(by_number) < len(lettered)
        or 2 * len({*lettered} & {*found.values()}) <= len(closed)
    ):
        return {}
    return {draft: by_number[number] for draft in closed if (number := short_address(draft)[1]) in by_number}


def _runs_on(items: Sequence[T]) -> bool:
    """Whether one count goes through several tasks, so that a number needs no task to be found by."""
    numbers = [short_address(item)[1] for item in items]
    return (
        len({item.task for item in items} - {None}) > 1
        and len(set(numbers)) == len(numbers)
        and all(map(str.isdecimal, numbers))
    )


def _is_one_list(entries: Sequence[Entry], count: int) -> bool:
    """Whether one heading stands over the answers to all the paper's parts."""
    own = [entry for entry in entries if entry.number.isdecimal() and entry.fields]
    return len({entry.task for entry in own}) == 1 and len({entry.number for entry in own}) == len(own) >= 0.9 * count


def _is_of_another_task(draft: Draft, entry: Entry) -> bool:
    own, listed = address_of(draft)[0], address_of(entry)[0]
    return bool(own and listed and own != listed)


def _other_task(draft: Draft, entry: Entry, drafts: Sequence[Draft]) -> bool:
    own, listed = address_of(draft)[0], address_of(entry)[0]
    if bool(own) == bool(listed):
        return own != listed
    # An entry for task 3 as a whole is not one for question 3 of some task, nor the other way round.
    tasks = {address_of(other)[0] for other in drafts}
    restarts = sum(short_address(other) == short_address(draft) for other in drafts) > 1
    return (bool(own) and not listed and entry.number in tasks and restarts and len(entry.fields) != 1) or (
        bool(listed) and not own and listed in tasks
    )


def _without_reprints(entries: Sequence[Entry]) -> list[Entry]:
    """A key may give a whole table twice: once in short, once with explanations."""
    sections = stretches(entries)

    def gist(section: list[Entry]) -> tuple[tuple[Address, str], ...]:
        return tuple((address_of(e), re.sub(r"^\(?(\w)\b.*", r"\1", e.fields[0])) for e in section if e.fields)

    firsts: dict[object, list[Entry]] = {}
    kept = [own for own in sections if firsts.setdefault(gist(own), own) is own or len(own) < 8]
    return [entry for section in kept for entry in section]


def _paired_sections(drafts: Sequence[Draft], entries: Sequence[Entry]) -> list[tuple[list[Draft], list[Entry]]]:
    """In order when both sides have the same stretches; otherwise only where one pairing is clearly the best."""
    asked, offered = stretches(drafts), stretches(entries)
    closed = [section for section in asked if any(draft.options for draft in section)]

    def overlap(own: list[Draft], listed: list[Entry]) -> float:
        a, b = set(map(short_address, own)), set(map(short_address, listed))
        options = {short_address(draft) for draft in own if draft.options}
        return max(len(a & b) / len(a | b), len(options & b) / len(options | b))

    for sections in (asked, closed):
        if len(sections) == len(offered) and all(overlap(a, b) >= 0.7 for a, b in zip(sections, offered, strict=True)):
            return list(zip(sections, offered, strict=True))
    pairs = []
    for own in closed:
        ranked = sorted(offered, key=lambda listed: -overlap(own, listed))
        best = overlap(own, ranked[0]) if ranked else 0
        rivals = [overlap(own, listed) for listed in ranked[1:2]] + [
            overlap(other, ranked[0]) for other in closed if other is not own and ranked
        ]
        if best >= 0.6 and all(rival < best - 0.3 for rival in rivals):
            pairs.append((own, ranked[0]))
    return pairs
