"""Find each question's entry in a key, where versions, tasks and restarting numbers make that a choice."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.meaning import Meaning, folded, meaning_of
from estdata.exams.keys.tokens import LETTER, number_of
from estdata.exams.keys.variants import Variant, plain_name
from estdata.languages import Language

_CODE = re.compile(r"[A-Z]*\d[\w./ ]*")
_PHRASE = re.compile(r"((?:[^\W\d]{2,}[:.]? ){1,6}?)(\(?[A-Ha-h])(?:[.),]|$| [(–-])")
Address = tuple[str | None, str]
T = TypeVar("T", Draft, Entry)


@dataclass
class Lookup:
    """`entries` has the entry of each question that has one. `unused` are answers to questions that were not found."""

    entries: dict[Draft, Entry] = field(default_factory=dict)
    meanings: dict[Draft, Meaning] = field(default_factory=dict)
    unused: list[Entry] = field(default_factory=list)
    problem: str | None = None
    offered: list[Variant] = field(default_factory=list)

    def overrule(self, surer: "Lookup") -> None:
        """Take another reading's answers; where both have one and they differ, it is in doubt."""
        if len(self.offered) > 1 and not all(entry.variant for entry in surer.entries.values()):
            return  # it has missed that the key has versions, and may have read any of them
        for draft, meaning in surer.meanings.items():
            own = self.meanings.get(draft)
            if own and len(own.indexes) == 1 and own.indexes != meaning.indexes:
                meaning.doubt = meaning.doubt or "The key can be read in two ways here."
            if not own or own.indexes != meaning.indexes:
                self.entries[draft], self.meanings[draft] = surer.entries[draft], meaning
        taken = {entry.label for entry in surer.entries.values()}
        self.unused = [entry for entry in self.unused if entry.label not in taken]
        self.problem = None if surer.entries else self.problem

    def complete(self, guess: "Lookup") -> None:
        """Take a less sure reading's answers where there are none, unless it contradicts one that there is."""
        known = {draft: meaning for draft, meaning in self.meanings.items() if meaning}
        if all(known[draft].indexes == meaning.indexes for draft, meaning in guess.meanings.items() if draft in known):
            taken = {self.entries[draft].label for draft in known}
            new = [draft for draft, entry in guess.entries.items() if draft not in known and entry.label not in taken]
            self.overrule(Lookup({d: guess.entries[d] for d in new}, {d: guess.meanings[d] for d in new}))


def look_up(drafts: Sequence[Draft], entries: Sequence[Entry], language: Language, wanted: Sequence[Variant]) -> Lookup:
    entries = _answer_like(_without_set_phrase(entries), drafts, language)
    offered = list(dict.fromkeys(entry.variant for entry in entries if entry.variant))
    if len(offered) > 3 and len(set(map(_address, entries))) == len(entries) and all(e.number != "0" for e in entries):
        # Versions answer the same numbers; these are topics.
        entries, offered = [replace(entry, variant=None) for entry in entries], []
    entries, problem = _of_version(entries, offered, wanted)
    if problem:
        return Lookup(problem=problem, offered=offered)
    lookup = Lookup(_assign(drafts, [*entries, *_listed_under_tasks(drafts, entries)]), offered=offered)
    _read_minus_signs(lookup.entries)
    counts = _numbers_count(lookup.entries)
    for draft, entry in lookup.entries.items():
        if draft.options:
            lookup.meanings[draft] = entry_meaning(draft, entry, language, counts)
    _doubt_parts_taken_for_wholes(lookup, entries)
    repeated = Counter(_address(entry) for entry in entries)
    if not lookup.entries and any(count > 1 for count in repeated.values()):
        lookup.problem = "The key has several sets of answers; name the booklet's version with --variant."
    numbers = {_short_address(draft)[1] for draft in drafts} | {draft.task for draft in drafts}
    tasks = {_address(draft)[0] for draft in lookup.entries}
    for entry in (entry for entry in entries if entry not in lookup.entries.values()):
        task, number = _address(entry)
        if (task and task in tasks and number != "0" and number.isdecimal()) or (
            _has_letter(entry) and entry.number not in numbers | {"0"}
        ):
            lookup.unused.append(entry)
    return lookup


def _without_set_phrase(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Where most entries open with the same words and then a letter, as in `the right one is B`, that is the answer."""
    found = {entry: match for entry in entries if entry.fields and (match := _PHRASE.match(entry.fields[0]))}
    for phrase, count in Counter(match[1] for match in found.values()).most_common(1):
        own = {entry: match for entry, match in found.items() if match[1] == phrase}
        if count >= max(3, 0.6 * len(entries)) and len({match[2] for match in own.values()}) > 1:
            return [
                replace(e, fields=[e.fields[0][own[e].start(2) :], *e.fields[1:]]) if e in own else e for e in entries
            ]
    return entries


def _doubt_parts_taken_for_wholes(lookup: Lookup, entries: Sequence[Entry]) -> None:
    sizes = Counter(entry.task for entry in entries if entry.fields)
    sizes -= Counter(
        entry.task for draft, entry in lookup.entries.items() if entry.number == draft.number != entry.task
    )
    for draft, entry in lookup.entries.items():
        if draft.options and not draft.task and entry.task == draft.number and sizes[entry.task] > 1:
            lookup.meanings[draft].doubt = "The key has several answers for this task, which was read as one question."


def _read_minus_signs(entries: dict[Draft, Entry]) -> None:
    """In a task that is answered with `+`, a dash means false and annuls nothing."""
    signed = {draft.task for draft, entry in entries.items() if entry.fields == ["+"]}
    for draft, entry in entries.items():
        if draft.task in signed and entry.fields in (["-"], ["–"], ["—"]):
            entry.fields = ["−"]


def _has_letter(entry: Entry) -> bool:
    return any(LETTER.fullmatch(text) for text in entry.fields)


def _address(item: Draft | Entry) -> Address:
    """4.1, and 1 under task 4, are the same place."""
    number = number_of(item.number or "") or (item.number or "").upper()
    task, _, last = number.rpartition(".")
    return (task, last) if task else (item.task and plain_name(item.task), number)


def _answer_like(entries: Sequence[Entry], drafts: Sequence[Draft], language: Language) -> list[Entry]:
    """Without dates, page numbers and tables of other numbers, which would pass for repeats of a question's number."""
    texts = {folded(option.text)[:20] for draft in drafts for option in draft.options}
    lettered = {_address(entry) for entry in entries if _has_letter(entry)}

    def fits(entry: Entry) -> bool:
        if entry.fields and all(re.fullmatch(r"_{2,}|\.{4,}|[☐□ ]+", text) for text in entry.fields):
            return False  # an empty answer sheet
        if all(number_of(text) for text in entry.fields):
            return bool(entry.fields) and _address(entry) not in lettered
        short = any(len(text) < 12 or folded(text)[:20] in texts or re.match(r"\(?\w\b", text) for text in entry.fields)
        return (
            short
            or entry.task is not None
            or language.mentions(" ".join(entry.fields), "annulled", "answer", "true", "false")
            or _address(entry) not in lettered
        )

    return [entry for entry in entries if fits(entry)]


def choose_version(offered: Sequence[Variant], wanted: Sequence[Variant]) -> tuple[Variant | None, str | None]:
    """The key's version that is the paper's, or why none can be taken. Neither, where there is no choice to make."""
    if not offered:
        return None, None
    comparable = [v for v in wanted if not v.word or not offered[0].word or v.word == offered[0].word]
    chosen = [v for v in offered if any(v.name == asked.name for asked in comparable or wanted)]
    listed = ", ".join(map(str, offered))
    if len(chosen) == 1:
        return chosen[0], None
    if comparable:
        return None, f"The paper is {comparable[0]}, but the key is for {listed}; check the key and --variant."
    if len(offered) > 1:
        return None, f"The key has answers for {listed}; name the booklet's version with --variant."
    return None, None


def _of_version(
    entries: list[Entry], offered: Sequence[Variant], wanted: Sequence[Variant]
) -> tuple[list[Entry], str | None]:
    chosen, problem = choose_version(offered, wanted)
    if chosen is None:
        return [] if problem else entries, problem
    own = [entry for entry in entries if entry.variant == chosen]
    # A heading found by its name alone does not show where the next version begins.
    return (_sections(own)[0] if not chosen.word and len(offered) == 1 and not own[0].task else own), None


def _listed_under_tasks(drafts: Sequence[Draft], entries: Sequence[Entry]) -> list[Entry]:
    """Entries for a task's questions from one entry for the task: `B, D, A` in order, or `A-2, B-1` either way."""
    tasks: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        if (task := _address(draft)[0]) and draft.options:
            tasks[task].append(draft)
    answered, made = {_address(entry) for entry in entries}, []
    asked = set(map(_address, drafts))
    for task, own in tasks.items():
        if any(_address(draft) in answered for draft in own):
            continue
        whole = [entry for entry in entries if _address(entry) == (None, task) and entry.fields]
        whole = whole or [e for e in entries if e.number == task and _is_in_a_part(e) and _address(e) not in asked]
        text = ", ".join(whole[0].fields) if len(whole) == 1 else ""
        pairs = (
            re.findall(r"\b([^\W\d])\s?[-–—).:]?\s?(\d+|[^\W\d]{3,})\b", text)
            if re.match(r"\w ?[-–—).:\d]", text)
            else []
        )
        pairs += [(e.number, e.fields[0]) for e in entries if e.task == task and e.number.isalpha() and e.fields]
        parts = [
            part for part in re.split(r"\s*[,;]\s*" if re.search("[,;]", text) else r"\s+", text.rstrip(".")) if part
        ]
        parts = list(text) if text.isalpha() and text.isupper() and len(text) == len(own) else parts
        if pairs:
            flipped = (own[0].number or "")[-1:].isdigit()
            made += [Entry(b.strip(",;."), [a], task) if flipped else Entry(a.upper(), [b], task) for a, b in pairs]
        elif len(parts) == len(own) > 1 and not _are_headings(parts, own[0]):
            made += [
                replace(whole[0], number=draft.number or "", fields=[part], task=task)
                for draft, part in zip(own, parts, strict=True)
            ]
    return made


def _is_in_a_part(entry: Entry) -> bool:
    return (entry.task or "").isalpha()


def _are_headings(parts: Sequence[str], draft: Draft) -> bool:
    """All the options in their order head a table; they answer nothing."""
    return list(map(folded, parts)) == [folded(option.text) for option in draft.options] and len(parts[0]) > 1


def _sections(items: Sequence[T]) -> list[list[T]]:
    """Stretches in which no number repeats."""
    sections: list[list[T]] = []
    seen: set[Address] = set()
    for item in items:
        if (
            not sections
            or _short_address(item) in seen
            or (_address(item)[0] != _address(sections[-1][-1])[0] and _address(item)[1] == "1")
        ):
            sections.append([])
            seen = set()
        sections[-1].append(item)
        seen.add(_short_address(item))
    return sections


def _short_address(item: Draft | Entry) -> Address:
    return (None, number_of(item.number or "") or (item.number or "").upper())


def _assign(drafts: Sequence[Draft], entries: Sequence[Entry]) -> dict[Draft, Entry]:
    found: dict[Draft, Entry] = {}
    numbered = [draft for draft in drafts if draft.number]
    if not numbered and len(drafts) == len(entries):
        return dict(zip(drafts, entries, strict=True))
    entries = _without_reprints(entries)
    runs_on = _runs_on(numbered) and _runs_on(entries)
    for address in (_address, _short_address):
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
        placed = {item for pair in found.items() if all(_address(item)[0] for item in pair) for item in pair}
        unplaced = [entry for entry in entries if entry not in placed]
        for own, listed in _paired_sections([draft for draft in numbered if draft not in placed], unplaced):
            by_number = {_short_address(entry): entry for entry in listed if entry not in found.values()}
            for draft in own:
                entry = by_number.get(_short_address(draft))
                if entry and draft not in found and not _other_task(draft, entry, numbered):
                    found[draft] = entry
    found = _past_open_tasks([draft for draft in numbered if draft.options], entries, found) | found
    counts_through = [entry.number for entry in entries] == [str(n + 1) for n in range(len(numbered))]
    if not found and counts_through and not any(map(_is_of_another_task, numbered, entries)):
        # The key counts straight through a paper whose own numbers restart or have letters.
        found = dict(zip(numbered, entries, strict=True))
    return found


def _past_open_tasks(
    closed: Sequence[Draft], entries: Sequence[Entry], found: dict[Draft, Entry]
) -> dict[Draft, Entry]:
    """Where the key is one list of letters for numbers that run on, an open task's number is no rival to them."""
    lettered = [entry for entry in entries if _has_letter(entry) and not entry.task]
    by_number = {entry.number: entry for entry in lettered}
    if (
        not _runs_on(closed)
        or len(by_number) < len(lettered)
        or 2 * len({*lettered} & {*found.values()}) <= len(closed)
    ):
        return {}
    return {draft: by_number[number] for draft in closed if (number := _short_address(draft)[1]) in by_number}


def _runs_on(items: Sequence[T]) -> bool:
    """Whether one count goes through several tasks, so that a number needs no task to be found by."""
    numbers = [_short_address(item)[1] for item in items]
    return (
        len({item.task for item in items} - {None}) > 1
        and len(set(numbers)) == len(numbers)
        and all(map(str.isdecimal, numbers))
    )


def _is_of_another_task(draft: Draft, entry: Entry) -> bool:
    own, listed = _address(draft)[0], _address(entry)[0]
    return bool(own and listed and own != listed)


def _other_task(draft: Draft, entry: Entry, drafts: Sequence[Draft]) -> bool:
    own, listed = _address(draft)[0], _address(entry)[0]
    if bool(own) == bool(listed):
        return own != listed
    # An entry for task 3 as a whole is not one for question 3 of some task, nor the other way round.
    tasks = {_address(other)[0] for other in drafts}
    restarts = sum(_short_address(other) == _short_address(draft) for other in drafts) > 1
    return (bool(own) and not listed and entry.number in tasks and restarts and len(entry.fields) != 1) or (
        bool(listed) and not own and listed in tasks
    )


def _without_reprints(entries: Sequence[Entry]) -> list[Entry]:
    """A key may give a whole table twice: once in short, once with explanations."""
    sections = _sections(entries)

    def gist(section: list[Entry]) -> list[tuple[Address, str]]:
        return [(_address(entry), entry.fields[0].lstrip("(")[:1]) for entry in section if entry.fields]

    kept = [s for at, s in enumerate(sections) if len(s) < 8 or all(gist(s) != gist(other) for other in sections[:at])]
    return [entry for section in kept for entry in section]


def _paired_sections(drafts: Sequence[Draft], entries: Sequence[Entry]) -> list[tuple[list[Draft], list[Entry]]]:
    """In order when both sides have the same stretches; otherwise only where one pairing is clearly the best."""
    asked, offered = _sections(drafts), _sections(entries)
    closed = [section for section in asked if any(draft.options for draft in section)]

    def overlap(own: list[Draft], listed: list[Entry]) -> float:
        a, b = set(map(_short_address, own)), set(map(_short_address, listed))
        options = {_short_address(draft) for draft in own if draft.options}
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


def _numbers_count(entries: dict[Draft, Entry]) -> bool:
    """Whether the key gives options by their place, in a paper that does not number them."""
    given = [
        (draft, entry.fields[0].strip(".()")) for draft, entry in entries.items() if draft.options and entry.fields
    ]
    places = [(draft, int(text)) for draft, text in given if text.isdecimal()]
    in_range = all(1 <= place <= len(draft.options) for draft, place in places)
    as_text = all(any(folded(option.text) == str(place) for option in draft.options) for draft, place in places)
    return len(places) >= 0.8 * len(given) and in_range and not as_text


def entry_meaning(draft: Draft, entry: Entry, language: Language, numbers_count: bool) -> Meaning:
    fields = entry.fields
    if entry.by_text:
        return Meaning([at for at, option in enumerate(draft.options) if option.text in fields], doubt=entry.doubt)
    if len(fields) > 1 and not all(number_of(text) for text in fields):
        # Beside a letter or a word, a number is the points or a code.
        fields = [text for text in fields if not number_of(text)]
    meanings = [meaning_of(text, draft.options, language, numbers_count) for text in fields]
    if all(number_of(text) for text in fields):
        meanings = meanings[:1]
    meanings = [meaning for meaning in meanings if meaning] or [meaning_of(" ".join(fields), draft.options, language)]
    if not meanings[0] and entry.fields[:1] != fields[:1] and all(map(_CODE.fullmatch, fields)):
        meanings = [meaning_of(entry.fields[0], draft.options, language, numbers_count)]
    doubt = entry.doubt or next((meaning.doubt for meaning in meanings if meaning.doubt), None)
    indexes = sorted({index for meaning in meanings for index in meaning.indexes})
    annulled = any(meaning.annulled for meaning in meanings) and not (indexes and set(fields[1:]) <= set("-–—"))
    return Meaning(indexes, annulled, doubt)
