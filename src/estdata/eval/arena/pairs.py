"""Drawing balanced pairs of replies, and hiding who wrote them."""

import random
import re
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from estdata.errors import EstdataError
from estdata.eval.arena.folder import Answer, Arena, Pair
from estdata.eval.remarks import Remarks
from estdata.files import read_text
from estdata.shipped import shipped

PAIRS_PER_MODEL = 30
HIDDEN = "[…]"
_VERSION = r"(?:[- ]?\d\w*(?:\.\d\w*)*)?"
_EDITION = r"(?:[- ](?:Opus|Sonnet|Haiku|Pro|Flash|Mini|mini|Nemo|Instruct|Cloud|AI)\b)?"
_CASE_ENDING = r"(?:['’]?[aeiu]?(?:s|st|sse|l|le|lt|ga|ks|na|t)?)"


def drawn_pairs(
    arena: Arena, remarks: Remarks, total: int | None = None, seed: int | None = None, store: bool = True
) -> list[Pair]:
    """The arena's pairs, with more drawn and stored if there are fewer than `total`. None are ever redrawn."""
    with arena.locked():
        pairs, answers = arena.pairs(), [answer for answer in arena.answers() if answer.reply]
        models = {answer.model for answer in answers}
        if len(models) < 2 and not pairs:
            raise EstdataError(
                f"an arena needs replies from two models, and has {len(models)}; run `estdata arena answer`"
            )
        newcomers = models - {model for pair in pairs for model in (pair.left, pair.right)}
        wanted = total - len(pairs) if total else PAIRS_PER_MODEL * len(newcomers)
        pairs += (added := draw(answers, pairs, wanted, random.Random(seed)))
        if added and store:
            arena.save_pairs(pairs)
    if not pairs:
        raise EstdataError("no two models have replied to the same question; give them the same --questions")
    if total and total != len(pairs):
        remarks.note(
            f"There are {len(pairs)} pairs: {'no more can be drawn' if total > len(pairs) else 'those drawn stay'}"
        )
    remarks.note_about(sorted(models - {m for pair in pairs for m in (pair.left, pair.right)}), "In no pair")
    return pairs


def draw(answers: Sequence[Answer], drawn: Sequence[Pair], count: int, chance: random.Random) -> list[Pair]:
    """Each new pair goes to the two models that have met least, on the question that they have been seen on least."""
    replies = {(answer.model, answer.question): answer.reply for answer in answers}
    models, questions = sorted({model for model, _ in replies}), sorted({question for _, question in replies})
    done = {(*sorted((pair.left, pair.right)), pair.question) for pair in drawn}
    unused = {
        (a, b): [q for q in questions if (a, q) in replies and (b, q) in replies and (a, b, q) not in done]
        for a, b in combinations(models, 2)
    }
    used: Counter[object] = Counter()

    def count_in(left: str, right: str, question: str) -> None:
        sides = [("sides", left, right), ("model", left), ("model", right)]
        used.update([*sides, ("question", question), (left, question), (right, question)])

    def meetings(couple: tuple[str, str]) -> tuple[float, ...]:
        a, b = couple
        return used["sides", a, b] + used["sides", b, a], used["model", a] + used["model", b], chance.random()

    for pair in drawn:
        count_in(pair.left, pair.right, pair.question)
    hide, added = Concealer(models), list[Pair]()
    while len(added) < count and (couples := [couple for couple, free in unused.items() if free]):
        a, b = min(couples, key=meetings)
        question = min(unused[a, b], key=lambda q: (used[a, q] + used[b, q], used["question", q], chance.random()))
        unused[a, b].remove(question)
        left, right = min([(a, b), (b, a)], key=lambda sides: (used["sides", *sides], chance.random()))
        count_in(left, right, question)
        texts = {
            "left_text": hide(replies[left, question], question),
            "right_text": hide(replies[right, question], question),
        }
        added.append(Pair(key=secrets.token_hex(8), question=question, left=left, right=right, **texts))
    chance.shuffle(added)
    return added


class Concealer:
    """Hides the arena's models' names and well-known makers', unless the question itself has the name."""

    def __init__(self, models: Iterable[str]) -> None:
        listed = read_text(shipped("eval") / "arena" / "makers.txt").splitlines()
        # A name of letters alone may be an ordinary word too, and counts only with its capital.
        own = {
            name for model in models for name in (model, model.partition(" (")[0].rpartition("/")[2]) if len(name) > 2
        }
        names = {name[0].upper() + name[1:]: not name.isalpha() for name in own}
        names |= {name: False for name in listed if name and not name.startswith("#")}
        self._names = {
            name: f"(?i:{re.escape(name)})" if any_case else re.escape(name)
            for name, any_case in sorted(names.items(), key=lambda pair: -len(pair[0]))
        }

    def __call__(self, text: str, question: str) -> str:
        names = "|".join(pattern for name, pattern in self._names.items() if not re.search(rf"\b{pattern}", question))
        return re.sub(rf"(?<!\w)(?:{names or '(?!)'}){(_VERSION + _EDITION) * 2}{_CASE_ENDING}(?!\w)", HIDDEN, text)
