"""Settle each question's answer from the key and from what the paper shows, and flag every doubt about it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, repeat
from math import comb

from estdata.exams.draft import Draft
from estdata.exams.keys.assign import has_letter
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.meaning import Meaning, folded, meaning_of
from estdata.exams.layout import Layout
from estdata.exams.marks import marked_answers
from estdata.languages import Language

MISFIT_SHARE = 0.2
CHANCE = 0.002


def shown_answers(drafts: Sequence[Draft], language: Language) -> dict[Draft, Meaning]:
    """The answers that are marked among the options or printed under them."""
    shown = {draft: Meaning(indexes) for draft, indexes in marked_answers(drafts).items()}
    for draft in drafts:
        if draft.stated and (stated := meaning_of(draft.stated, draft.options, language)):
            if draft in shown and shown[draft].indexes != stated.indexes:
                stated.doubt = "The answer printed under the options is not the marked one."
            shown[draft] = stated
    return shown


def without_answered_copy(drafts: list[Draft], language: Language) -> list[Draft]:
    """A paper may end in its own questions again, with the answers marked. The first copies are given those."""
    closed = [draft for draft in drafts if draft.options]
    firsts: dict[tuple[object, ...], Draft] = {}
    originals = {d: firsts.setdefault((d.task, d.number, d.question, *(o.text for o in d.options)), d) for d in closed}
    copies = [draft for draft in closed if originals[draft] is not draft]
    shown = shown_answers(copies, language) if len(copies) >= max(3, 0.4 * len(closed)) else {}
    if 2 * len(shown) <= len(copies):
        return drafts
    for copy, meaning in shown.items():
        if not meaning.doubt:
            names = (copy.options[at].label or copy.options[at].text for at in meaning.indexes)
            originals[copy].stated = ", ".join(names) or None
    start = min(copy.lines[0].page.number for copy in copies)
    is_apart = all(original.lines[0].page.number < start for original in map(originals.get, copies) if original)
    return [d for d in drafts if originals.get(d, d) is d and not (is_apart and d.lines[0].page.number >= start)]


def settle_answers(drafts: Sequence[Draft], lookup: Lookup, language: Language) -> None:
    shown = shown_answers(drafts, language)
    judged = [draft for draft in lookup.meanings if not draft.tentative]
    misfits = sum(not lookup.meanings[draft] for draft in judged)
    sizes = Counter(draft.task for draft in judged)
    misfits_in = Counter(draft.task for draft in judged if not lookup.meanings[draft])
    for draft in drafts:
        keyed, marked = lookup.meanings.get(draft), shown.get(draft)
        meaning = keyed or marked
        if keyed and marked and keyed.indexes != marked.indexes:
            draft.flag("key-mismatch", "The key and the mark in the paper give different answers.")
        if keyed and misfits >= max(3, MISFIT_SHARE * len(judged)):
            draft.flag("key-mismatch", "Many of the key's answers fit no option; it may be another paper's key.")
        elif keyed and draft.task and misfits_in[draft.task] >= max(2, sizes[draft.task] / 2):
            draft.flag("key-mismatch", "Most of the key's answers to this task fit no option; they may be another's.")
        if marked and keyed is None and len(lookup.meanings) > 2 * len(shown):
            draft.flag("not-in-key", "Only the paper shows its answer, so it may be a worked example.")
        if not meaning:
            _flag_missing(draft, lookup)
        elif meaning.annulled:
            draft.flag("annulled", "The key annuls this question.")
        elif len(meaning.indexes) > 1:
            names = ", ".join(draft.options[at].label or draft.options[at].text for at in meaning.indexes)
            draft.flag("several-answers", f"More than one answer is given: {names}.")
        else:
            draft.answer = meaning.indexes[0]
        if keyed and _order_matters(draft, lookup.entries[draft].fields):
            draft.flag("key-doubt", "The key counts options that have no letters, and they may run down or across.")
        if keyed and draft.tentative and draft.options[0].label == "1" and has_letter(lookup.entries[draft]):
            draft.flag("key-doubt", "The key gives a letter, but this is a numbered list and may be no options.")
        if meaning and meaning.doubt:
            draft.flag("key-doubt", meaning.doubt)
        draft.tentative &= not meaning
    _flag_unshuffled(drafts)
    _flag_short_lists(drafts, lookup)
    _flag_lost_options(drafts, lookup, language)
    _flag_first_options(lookup)
    _flag_unused_option(lookup)
    _flag_favourite(lookup)


def _flag_unused_option(lookup: Lookup) -> None:
    """A column of topics or levels also has letters, but seldom as many as the questions have options."""
    for size in {len(draft.options) for draft in lookup.meanings}:
        own = [draft for draft in lookup.meanings if len(draft.options) == size and draft.answer is not None]
        given = {draft.answer for draft in own}
        if 1 < len(given) < size and size * (1 - 1 / size) ** len(own) < CHANCE:
            never = min(set(range(size)) - given) + 1
            for draft in own:
                draft.flag(
                    "key-doubt", f"Option {never} is never the answer; another column of the key may have been read."
                )


def _flag_favourite(lookup: Lookup) -> None:
    """One option that is nearly always the answer shows a misread key, or the key of an unshuffled master copy."""
    own = [draft for draft in lookup.meanings if len(draft.options) > 2 and draft.answer is not None]
    for answer, count in Counter(draft.answer or 0 for draft in own).most_common(1):
        if count <= 0.6 * len(own):
            return
        size = min(len(draft.options) for draft in own)
        ways = sum(comb(len(own), k) * (size - 1) ** (len(own) - k) for k in range(count, len(own) + 1))
        if ways / size ** (len(own) - 1) < CHANCE / 2:
            for draft in own:
                draft.flag(
                    "key-doubt", f"Option {answer + 1} is the answer {count} times in {len(own)}; check the key."
                )


def _flag_first_options(lookup: Lookup) -> None:
    """A key that prints all the options again may have been read as naming the first of each."""
    spelt = [d for d, meaning in lookup.meanings.items() if meaning and len("".join(lookup.entries[d].fields)) > 3]
    firsts = [draft for draft in spelt if draft.answer == 0 and not lookup.entries[draft].by_text]
    least = 8 if all(len(draft.options) == 2 for draft in firsts) else 3
    for draft in firsts if len(firsts) >= max(least, 0.85 * len(spelt)) else ():
        draft.flag("key-doubt", "Nearly every answer is the first option; the key may only repeat the options.")


def _sharing_options(drafts: Sequence[Draft]) -> list[list[Draft]]:
    groups = groupby(drafts, key=lambda draft: (draft.task, [option.text for option in draft.options]))
    return [list(group) for _, group in groups]


def _unfit_fields(drafts: Sequence[Draft], lookup: Lookup) -> list[list[str]]:
    return [lookup.entries[d].fields for d in drafts if d in lookup.entries and not lookup.meanings.get(d)]


def _flag_short_lists(drafts: Sequence[Draft], lookup: Lookup) -> None:
    """A letter past the end of a shared list, or two past lists as long, show that all of them lack options."""
    as_long = [list(own) for _, own in groupby(drafts, key=lambda draft: (draft.task, len(draft.options)))]
    for own, enough in [*zip(_sharing_options(drafts), repeat(1)), *zip(as_long, repeat(2))]:
        last = own[0].options[-1].label if own[0].options else ""
        unfit = _unfit_fields(own, lookup)
        letters = (re.split(r"[).,;:]", text.lstrip("("))[0].upper() for fields in unfit for text in fields[:1])
        if last.isalpha() and len(past := [x for x in letters if len(x) == 1 and last < x <= "O"]) >= enough:
            for draft in (draft for draft in own if draft.answer is not None):
                draft.flag("option-count", f"The key names {past[0]} in this task, but its options end at {last}.")


def _flag_lost_options(drafts: Sequence[Draft], lookup: Lookup, language: Language) -> None:
    """A word that answers one of a task's questions and is none of their shared options may be a lost one."""
    for own in _sharing_options(drafts):
        if not (unfit := list(map(" ".join, _unfit_fields(own, lookup)))):
            continue
        printed = {folded(word.text) for line in own[0].shared for word in line.words}
        lost = [text for text in unfit if len(text) > 3 and set(map(folded, text.split())) <= printed]
        for text in lost or [text for text in unfit if language.means(text, "unknown")]:
            for draft in (draft for draft in own if draft.answer is not None):
                draft.flag("option-count", f"The key names {text!r} in this task, which is none of its options.")


def _flag_unshuffled(drafts: Sequence[Draft]) -> None:
    """Nobody sets lists to match in the same order, so such answers are likely the lists read across."""
    for own in _sharing_options(drafts):
        if len(own) > 2 and own[0].options[0].label and [draft.answer for draft in own] == list(range(len(own))):
            for draft in own:
                draft.flag("key-doubt", "The answers run in the options' own order; the key may only repeat the lists.")


def answer_all_alike(drafts: Sequence[Draft], layout: Layout) -> None:
    """A master copy has the right option first throughout, and says so in a sentence outside the questions."""
    if any(draft.answer is not None for draft in drafts):
        return
    language, own = layout.language, {line for draft in drafts for line in draft.lines}
    sentences = (re.match(r".* \W?A\W*?(?:$|\.(?= ))", line.text) for line in layout.lines if line not in own)
    for text in (sentence[0] for sentence in sentences if sentence):
        about_all = language.mentions(text, "paper", "all") and not language.mentions(
            text, "part", "variant", "example"
        )
        if about_all and language.mentions(text, "answer") and not language.regex("instruction").match(text):
            for draft in (draft for draft in drafts if draft.options[0].label == "A"):
                draft.answer = 0
                if not language.mentions(text, "all"):
                    draft.flag("key-doubt", f"The answer rests on one sentence about all the questions: {text!r}.")


def _order_matters(draft: Draft, fields: list[str]) -> bool:
    """Whether unlettered options stand in a grid, and the key names a middle one by its place."""
    markers = [option.marker for option in draft.options if option.marker and not option.label]
    rows = {round(marker.base) for marker in markers}
    by_place = not any(folded(option.text) in map(folded, fields) for option in draft.options)
    return 1 < len(rows) < len(markers) and by_place and draft.answer != 0


def _flag_missing(draft: Draft, lookup: Lookup) -> None:
    if lookup.problem:
        draft.flag("variant", lookup.problem)
    elif draft in lookup.entries:
        draft.flag("key-mismatch", f"The key's {' '.join(lookup.entries[draft].fields)[:40]!r} is none of the options.")
    elif lookup.entries:
        draft.flag("not-in-key", "The key has no answer for this question.")
