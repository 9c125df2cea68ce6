"""The last resort for a key whose headings are not understood: its lists, taken in the order of the paper's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from estdata.exams.draft import Draft
from estdata.exams.keys.stretch import Answer, Stretch

MIN_LIST = 3
MAX_LISTS = 60
DOUBT = "The key's list was paired with this task by its length and place alone."


def answers_in_turn(key: Stretch, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
    """A list is answered only if every best pairing that keeps the order gives it the same list of the key."""
    lists = [own for own in _lists(drafts) if sum(bool(draft.options) for draft in own) >= MIN_LIST][:MAX_LISTS]
    offers = [key.whole_lists(own) for own in lists]

    @cache
    def best(at: int, after: int) -> tuple[int, frozenset[tuple[int, int]]]:
        """The most questions that the lists from `at` on can have answered, and the pairs that this always takes."""
        if at == len(lists):
            return 0, frozenset()
        ways = [best(at + 1, after)]
        for start, answers in offers[at].items():
            if start > after:
                count, pairs = best(at + 1, start)
                ways.append((count + len(answers), pairs | {(at, start)}))
        most = max(count for count, _ in ways)
        return most, frozenset.intersection(*(pairs for count, pairs in ways if count == most))

    return {
        draft: (entry, replace(meaning, doubt=meaning.doubt or DOUBT))
        for at, start in sorted(best(0, -1)[1])
        for draft, (entry, meaning) in offers[at][start].items()
    }


def _lists(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """Stretches of questions whose numbers or letters count on."""
    lists: list[list[Draft]] = []
    expected = None
    for draft in (draft for draft in drafts if draft.number):
        name = (draft.number or "").split(".")[-1]
        value = int(name) if name.isdecimal() else ord(name[-1])
        if value != expected or draft.task != lists[-1][-1].task:
            lists.append([])
        lists[-1].append(draft)
        expected = value + 1
    return lists
