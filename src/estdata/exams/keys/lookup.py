"""Choose the key's version, and find what its entries say about each question."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from estdata.documents.labels import fold_letters
from estdata.exams.draft import Draft
from estdata.exams.keys.assign import Address, T, address_of, assign, has_letter, short_address, stretches
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.meaning import Meaning, folded, meaning_of
from estdata.exams.keys.tokens import number_of
from estdata.exams.keys.variants import Variant
from estdata.languages import Language

__all__ = ["Address", "Lookup", "T", "choose_version", "entry_meaning", "look_up"]

_CODE = re.compile(r"[A-Z]*\d[\w./ ]*")
_CAPITAL = re.compile(r"(?<![\w°])[A-HА-Е](?![\w'’])")
_PHRASE = re.compile(r"((?:[^\W\d]{2,}[:.]? ){1,6}?(?:[^\w\s(]{1,2} )?)(\(?[A-Ha-h])(?:[.),]|$| [(–-])")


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
        read = {draft: own for draft in surer.meanings if (own := self.meanings.get(draft)) and len(own.indexes) == 1}
        clashes = {draft for draft, own in read.items() if own.indexes != surer.meanings[draft].indexes}
        for draft, meaning in surer.meanings.items():
            own = self.meanings.get(draft)
            # Where it contradicts much, what it alone has found is no surer.
            if draft in clashes or (draft not in read and len(clashes) >= max(3, 0.2 * len(read))):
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
    if (
        len(offered) > 3
        and len(set(map(address_of, entries))) == len(entries)
        and all(e.number != "0" for e in entries)
    ):
        # Versions answer the same numbers; these are topics.
        entries, offered = [replace(entry, variant=None) for entry in entries], []
    if len(offered) == 1 and 5 * sum(bool(entry.variant) for entry in entries) < len(entries):
        # A note under the table names its version.
        entries = [replace(entry, variant=offered[0]) for entry in entries if not entry.variant]
    entries, problem = _of_version(entries, offered, wanted)
    if problem:
        return Lookup(problem=problem, offered=offered)
    lookup = Lookup(assign(drafts, [*entries, *_listed_under_tasks(drafts, entries)]), offered=offered)
    _read_minus_signs(lookup.entries)
    counts = _numbers_count(lookup.entries)
    for draft, entry in lookup.entries.items():
        if draft.options:
            lookup.meanings[draft] = entry_meaning(draft, entry, language, counts)
    _take_lone_letters(lookup)
    _doubt_parts_taken_for_wholes(lookup, entries)
    _doubt_count_from_zero(lookup, drafts, entries)
    _doubt_two_columns_of_numbers(lookup)
    _doubt_rivals(lookup, entries)
    repeated = Counter(address_of(entry) for entry in entries)
    if not lookup.entries and any(count > 1 for count in repeated.values()):
        lookup.problem = "The key has several sets of answers; name the booklet's version with --variant."
    numbers = {short_address(draft)[1] for draft in drafts} | {draft.task for draft in drafts}
    tasks = {address_of(draft)[0] for draft in lookup.entries}
    for entry in (entry for entry in entries if entry not in lookup.entries.values()):
        task, number = address_of(entry)
        if (task and task in tasks and number != "0" and number.isdecimal()) or (
            has_letter(entry) and entry.number not in numbers | {"0"}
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


def _take_lone_letters(lookup: Lookup) -> None:
    """A key that is not understood may still have one letter in each entry, which is sure if all else is alike."""
    found = {}
    for draft in (draft for draft, meaning in lookup.meanings.items() if not meaning):
        labels, text = [option.label for option in draft.options], " ".join(lookup.entries[draft].fields)
        if len(letters := _CAPITAL.findall(text)) == 1 and (letter := fold_letters(letters[0])) in labels:
            found[draft] = labels.index(letter), _CAPITAL.sub("", text)
    if len(found) < max(3, 0.7 * len(lookup.meanings)) or len({index for index, _ in found.values()}) < 2:
        return
    frames = Counter(frame for _, frame in found.values())
    for draft, (index, frame) in found.items():
        doubt = (
            None if 2 * frames[frame] > len(found) else "The key's entry was not understood; its one letter was taken."
        )
        lookup.meanings[draft] = Meaning([index], doubt=lookup.entries[draft].doubt or doubt)


def _doubt_parts_taken_for_wholes(lookup: Lookup, entries: Sequence[Entry]) -> None:
    sizes = Counter(entry.task for entry in entries if entry.fields)
    sizes -= Counter(
        entry.task for draft, entry in lookup.entries.items() if entry.number == draft.number != entry.task
    )
    for draft, entry in lookup.entries.items():
        if draft.options and not draft.task and entry.task == draft.number and sizes[entry.task] > 1:
            lookup.meanings[draft].doubt = "The key has several answers for this task, which was read as one question."


def _doubt_count_from_zero(lookup: Lookup, drafts: Sequence[Draft], entries: Sequence[Entry]) -> None:
    """A table library numbers its rows from 0, which shifts every answer by one."""
    listed = [entry.number for entry in entries if entry.fields]
    if drafts and listed == list(map(str, range(len(drafts)))) and short_address(drafts[-1])[1] == str(len(drafts)):
        for meaning in lookup.meanings.values():
            meaning.doubt = "The key counts from 0 and lacks the last question; its numbers may be one too low."


def _doubt_two_columns_of_numbers(lookup: Lookup) -> None:
    """The first is taken for the answers and the second for the points, which vary less."""
    pairs = [e.fields[:2] for e in lookup.entries.values() if len(e.fields) > 1 and all(map(str.isdecimal, e.fields))]
    if len(pairs) < max(4, 0.7 * len(lookup.meanings)):
        return
    first, second = (Counter(column).most_common(1)[0][1] for column in zip(*pairs, strict=True))
    if second < max(first, 0.6 * len(pairs)):
        for meaning in lookup.meanings.values():
            meaning.doubt = "The key has two columns of numbers, and either may hold the answers."


def _doubt_rivals(lookup: Lookup, entries: Sequence[Entry]) -> None:
    """Where most numbers have another letter too, which no question took, the key holds several papers' lists."""
    taken, spare = set(lookup.entries.values()), defaultdict(set)
    for entry in (entry for entry in entries if entry not in taken and has_letter(entry)):
        spare[address_of(entry)].add(entry.fields[0])
    rivalled = [d for d in lookup.meanings if spare[address_of(own := lookup.entries[d])] - set(own.fields)]
    for meaning in lookup.meanings.values() if len(rivalled) > max(3, 0.4 * len(lookup.meanings)) else ():
        meaning.doubt = "The key has other answers for the same numbers too; check that these are this paper's."


def _read_minus_signs(entries: dict[Draft, Entry]) -> None:
    """In a task that is answered with `+`, a dash means false and annuls nothing."""
    signed = {draft.task for draft, entry in entries.items() if entry.fields == ["+"]}
    for draft, entry in entries.items():
        if draft.task in signed and entry.fields in (["-"], ["–"], ["—"]):
            entry.fields = ["−"]


def _answer_like(entries: Sequence[Entry], drafts: Sequence[Draft], language: Language) -> list[Entry]:
    """Without dates, page numbers and tables of other numbers, which would pass for repeats of a question's number."""
    texts = {folded(option.text)[:20] for draft in drafts for option in draft.options}
    lettered = {address_of(entry) for entry in entries if has_letter(entry)}

    def fits(entry: Entry) -> bool:
        if entry.fields and all(re.fullmatch(r"_{2,}|\.{4,}|[☐□ ]+", text) for text in entry.fields):
            return False  # an empty answer sheet
        if all(number_of(text) for text in entry.fields):
            return bool(entry.fields) and address_of(entry) not in lettered
        short = any(len(text) < 12 or folded(text)[:20] in texts or re.match(r"\(?\w\b", text) for text in entry.fields)
        return (
            short
            or entry.task is not None
            or language.mentions(" ".join(entry.fields), "annulled", "answer", "true", "false")
            or address_of(entry) not in lettered
        )

    return [entry for entry in entries if fits(entry)]


def choose_version(offered: Sequence[Variant], wanted: Sequence[Variant]) -> tuple[Variant | None, str | None]:
    """The key's version that is the paper's, or why none can be taken. Neither, where there is no choice to make."""
    if not offered:
        return None, None
    comparable = [v for v in wanted if not v.word or not offered[0].word or v.word == offered[0].word]
    chosen = [v for v in offered if any(v.name == asked.name for asked in comparable or wanted)]
    # A row's label may give the subject before the version.
    chosen = chosen or [v for v in offered if not v.word and any(v.name.endswith(f" {w.name}") for w in wanted)]
    # Or a word that no profile has may follow the letter, joined to it in Korean and Chinese.
    chosen = chosen or [v for v in offered if not v.word and any(v.name.startswith(f"{w.name} ") for w in wanted)]
    chosen = chosen or [v for v in offered if any(re.fullmatch(rf"{re.escape(v.name)}[형卷]", w.name) for w in wanted)]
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
    return (stretches(own)[0] if not chosen.word and len(offered) == 1 and not own[0].task else own), None


def _listed_under_tasks(drafts: Sequence[Draft], entries: Sequence[Entry]) -> list[Entry]:
    """Entries for a task's questions from one entry for the task: `B, D, A` in order, or `A-2, B-1` either way."""
    tasks: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        if (task := address_of(draft)[0]) and draft.options:
            tasks[task].append(draft)
    answered, made = {address_of(entry) for entry in entries}, []
    asked = set(map(address_of, drafts))
    for task, own in tasks.items():
        # Part II's questions 19 and 20 have entries of their own, and the key's `2.` is another question's.
        runs_on = own[0].number != "1" and all(short_address(draft) in answered for draft in own)
        if runs_on or any(address_of(draft) in answered for draft in own):
            continue
        whole = [entry for entry in entries if address_of(entry) == (None, task) and entry.fields]
        whole = whole or [e for e in entries if e.number == task and _is_in_a_part(e) and address_of(e) not in asked]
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
        is_run_together = (text.isalpha() and text.isupper()) or (text.isdecimal() and own[0].options[0].label == "1")
        parts = list(text) if is_run_together and len(text) == len(own) else parts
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
    return (entry.task or "").isalpha() or entry.number[:1].isalpha()


def _are_headings(parts: Sequence[str], draft: Draft) -> bool:
    """All the options in their order head a table; they answer nothing."""
    return list(map(folded, parts)) == [folded(option.text) for option in draft.options] and len(parts[0]) > 1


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
    # What follows `21.` is the answer to a question whose entry went unnoticed.
    fields = fields[:1] + list(takewhile(lambda text: not re.fullmatch(r"\d{1,3}[.)]", text), fields[1:]))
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
