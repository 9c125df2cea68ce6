"""Which numbers in a key's row begin an entry, and which are answers, points or codes."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Word
from estdata.exams.keys.tokens import DASHES, counts_up, is_letter, number_of
from estdata.languages import Cue, Language

_LETTER_LABEL = re.compile(r"\(?([^\W\d_])[.)\-–]?")


def _explains(words: Sequence[Word]) -> bool:
    return len(words) > 2 and words[0].text in DASHES and words[1].text.islower()


def _is_next_lane(words: Sequence[Word], at: int) -> bool:
    """A table's last lane may be too short to show that it counts, but its numbers keep the others' step."""
    numbers = [int(word.text) for word in words[max(at - 6, 0) : at + 1 : 2] if word.text.isdecimal()]
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) == 4 and len(steps) == 1 and steps.pop() > 2


@dataclass(frozen=True)
class Starts:
    """`counting` are the numbers in columns that count up; `role` gives the meaning of the heading over a word."""

    language: Language
    counting: Container[Word]
    role: Callable[[Word], Cue | None]

    def find(self, words: Sequence[Word], in_task: bool) -> list[int]:
        starts: list[int] = []
        for at, word in enumerate(words):
            if number_of(word.text) and self.role(word) not in ("points", "variant"):
                begins = self._goes_on(words, at, starts[-1]) if starts else self._comes_first(words, at)
                starts += [at] * begins
        return self._lettered(words) if in_task and starts[:1] != [0] and self.opens_with_letter(words) else starts

    def opens_with_letter(self, words: Sequence[Word]) -> bool:
        """Whether the words read like `a) õige` or `B – 3`: in a task, questions may have letters."""
        label = label_of(words[0].text) if len(words) > 1 else None
        if not label or label.kind not in ("upper", "lower"):
            return False
        if self.role(words[0]) == "answer" and not label.wrapper and words[1].text not in DASHES:
            return False
        answer = next((word for word in words[1:] if word.text not in DASHES), words[1])
        short = number_of(answer.text) or self._is_answer(answer)
        return bool(short) or (bool(label.wrapper) and not self.language.means(words[0].text, "true", "false"))

    def opens_list(self, words: Sequence[Word], after_number: bool = False) -> bool:
        """Whether the words read like `1-B, 2-D`. After a number, only a list of two or more is no answer to it."""
        numbers = [(at, number) for at, word in enumerate(words) if (number := number_of(word.text))]
        if self.opens_with_letter(words) and len(self._lettered(words)) > 1:
            return fold_letters(words[0].text.strip("(.)-–")) == "A" and (
                len(words[0].text) > 1 or words[1].text in DASHES
            )
        if not numbers or numbers[0][0] > (0 if after_number else 3) or numbers[0][0] + 1 == len(words):
            return False
        at, number = numbers[0]
        punctuated, following = words[at].text != number, words[at + 1]
        if words[at].text[-1] in ",;" or self.language.means(following.text, "points"):
            return False
        if not after_number:
            return punctuated or is_letter(following) or following.text in DASHES
        goes_on = any(counts_up(number, other) and 1 < place < len(words) - 1 for place, other in numbers[1:])
        return number in ("0", "1") and goes_on and (punctuated or not number_of(following.text))

    def _lettered(self, words: Sequence[Word]) -> list[int]:
        starts, expected = [], None
        for at, word in enumerate(words[:-1]):
            match = _LETTER_LABEL.fullmatch(word.text)
            if match and (
                expected is None
                or (ord(match[1]) == expected and at > starts[-1] + 1 and words[at - 1].text not in DASHES)
            ):
                starts.append(at)
                expected = ord(match[1]) + 1
        return starts

    def _is_answer(self, word: Word) -> bool:
        return is_letter(word) or self.language.means(word.text, "true", "false", "annulled")

    def _leads_in(self, word: Word) -> bool:
        return len(word.text) > 5 and self.language.means(word.text, "answer") and not self._is_answer(word)

    def _is_answered(self, words: Sequence[Word], at: int) -> bool:
        after = (word for word in words[at + 1 : at + 3] if word.text not in DASHES)
        following = next((word for word in after if not self._leads_in(word)), None)
        return following is not None and self._is_answer(following)

    def _skips_a_cell(self, words: Sequence[Word], at: int) -> bool:
        """Among answers that are numbers too, a number two cells on from the last one is no answer to it."""
        if at + 1 == len(words) or words[at] not in self.counting or words[at - 1] not in self.counting:
            return False
        before, after = words[at].middle - words[at - 1].middle, words[at + 1].middle - words[at].middle
        return before > 1.5 * after and bool(number_of(words[at + 1].text))

    def _comes_first(self, words: Sequence[Word], at: int) -> bool:
        word = words[at]
        unit = words[at + 1].text if at + 1 < len(words) else ""
        if word.text.isdecimal() and unit.islower() and self.language.means(unit, "points") and (at or len(words) > 2):
            return False  # a line of the marking rules
        if word.text.isdecimal() and re.fullmatch(r"[i-z][a-z]{0,2}\.", unit) and _explains(words[at + 2 :]):
            return False  # the same, with an unknown word for points
        if word in self.counting or self.role(word) == "number":
            return True
        if at == 0:
            # A year or a code may stand before the column of numbers.
            return self.role(word) != "answer" and not (
                len(words) > 3 and words[1] in self.counting and not self._is_answered(words, at)
            )
        before = words[at - 1].text
        listed = before.endswith(":") and not word.text.isdecimal() and self._is_answered(words, at)
        return listed or self.language.means(before, "question", "number")

    def _goes_on(self, words: Sequence[Word], at: int, previous: int) -> bool:
        word, answered = words[at], self._is_answered(words, at)
        last, number = (number_of(own.text) or "" for own in (words[previous], word))
        next_in_turn = counts_up(last, number)
        if at == previous + 1:
            # The entry before is blank, as an annulled one may be.
            return (answered and (next_in_turn or word in self.counting)) or self._skips_a_cell(words, at)
        if word in self.counting:
            return answered or self.role(word) != "answer"
        if at + 2 == len(words) and _is_next_lane(words, at):
            return True
        in_a_sentence = at - previous > 6 and words[at - 1].text.isalpha() and not answered
        if at + 1 == len(words) or word.text.endswith(".0") or in_a_sentence:
            return False
        before = words[at - 1]
        if answered and at - previous == 3 and previous and before.text == words[previous - 1].text:
            return True  # `Question 1: A   Question 14: B`
        if (
            words[at + 1].glued
            and len(before.text) > 3
            and before.text.istitle()
            and word.x0 - before.x1 < word.size / 2
        ):
            return self.language.means(before.text, "question", "number")  # or else a code, as in `Lesson 5C`
        if not next_in_turn:
            # A syllabus code such as `B 5.9` may stand between the number and its answer.
            is_alike = number.count(".") == last.count(".")
            return is_alike and answered and is_letter(words[at - 1]) and at - previous <= 3
        alike = word.text[-1] == words[previous].text[-1] and not word.text[-1].isdigit()
        counts_on = any(counts_up(number, number_of(later.text) or "") for later in words[at + 2 : at + 5])
        return answered or alike or words[at + 1].text in DASHES or counts_on
