"""The last resort for a key whose headings are not understood: its lists, taken in the order of the paper's."""

from collections.abc import Sequence
from dataclasses import replace

from estdata.exams.draft import Draft
from estdata.exams.keys.stretch import Answer, Stretch

MIN_LIST = 3
MAX_LISTS = 60
DOUBT = "The key's list was paired with this task by its length and place alone."

_Pairs = frozenset[tuple[int, int]]
_Way = tuple[int, _Pairs]


def answers_in_turn(key: Stretch, drafts: Sequence[Draft]) -> dict[Draft, Answer]:
    """A list is answered only if every best pairing that keeps the order gives it the same list of the key."""
    lists = [own for own in _lists(drafts) if sum(bool(draft.options) for draft in own) >= MIN_LIST][:MAX_LISTS]
    # Two offers for a paper's only list are enough to leave it unanswered.
    offers = [key.whole_lists(own, enough=2 if len(lists) == 1 else None) for own in lists]
    return {
        draft: (entry, replace(meaning, doubt=meaning.doubt or DOUBT))
        for at, start in sorted(_sure_pairs(offers))
        for draft, (entry, meaning) in offers[at][start].items()
    }


def _sure_pairs(offers: Sequence[dict[int, dict[Draft, Answer]]]) -> _Pairs:
    """The pairs of a list and a place in the key that every way of answering the most questions takes."""
    best: dict[int, _Way] = {-1: (0, frozenset())}  # by the last place that is used
    for at, offer in enumerate(offers):
        # From the back, so that no list is paired twice.
        for start in sorted(offer, reverse=True):
            count, pairs = _in_common([way for last, way in best.items() if last < start])
            way = count + len(offer[start]), pairs | {(at, start)}
            best[start] = _in_common([way, best.get(start, way)])
    return _in_common(list(best.values()))[1]


def _in_common(ways: list[_Way]) -> _Way:
    most = max(count for count, _ in ways)
    return most, frozenset.intersection(*(pairs for count, pairs in ways if count == most))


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
