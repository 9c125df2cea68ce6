"""What a key says about each number, whatever its shape: a list, a table, or numbers in a row over their answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from estdata.documents.drawings import CROSSES
from estdata.documents.labels import fold_letters, label_of
from estdata.documents.model import Line, Word, enclosing
from estdata.exams.keys.tokens import DASHES, LETTER, counting_columns, counts_up, number_of, tokenised
from estdata.exams.keys.variants import Variant, mend_variant_words, plain_name, variants_in
from estdata.exams.marks import look_of
from estdata.items import Region
from estdata.languages import Cue, Language

_ROLES: tuple[Cue, ...] = ("answer", "points", "task", "number", "question", "variant")


@dataclass(eq=False)
class Entry:
    """`fields` are the cells after the number. `doubt` is set where the reading of them is unsure."""

    number: str
    fields: list[str]
    task: str | None = None
    variant: Variant | None = None
    doubt: str | None = None
    row: Line | None = None
    place: tuple[float, ...] = ()
    cells: list[Line] = field(default_factory=list)
    label: Word | None = None
    by_text: bool = False

    def region(self) -> Region | None:
        """Where the key prints it, if the key has pages."""
        if not self.row or not self.label or not self.row.page.width:
            return None
        return self.row.page.region(enclosing(line.box for line in [Line([self.label]), *self.cells]))


def read_entries(rows: Sequence[Line], language: Language, wanted: Sequence[Variant] = ()) -> list[Entry]:
    """`wanted` lets a heading that is only a name, such as `B` or `Blue`, be seen as a version's."""
    mend_variant_words(rows, language)
    return _Reader([tokenised(row) for row in rows], language, wanted).read()


def _distance(a: Line | Word, b: Line | Word) -> float:
    return max(a.x0 - b.x1, b.x0 - a.x1, 0) + 0.01 * abs(a.x0 + a.x1 - b.x0 - b.x1)


def _is_letter(word: Word) -> bool:
    return bool(LETTER.fullmatch(word.text))


class _Reader:
    def __init__(self, rows: list[Line], language: Language, wanted: Sequence[Variant]) -> None:
        self.language, self.wanted = language, wanted
        self.entries: list[Entry] = []
        self.header: list[Line] = []
        self.tasks: list[tuple[Word, str]] = []
        self.indented_task: tuple[Word, str] | None = None
        self.versions: list[tuple[Line, Variant]] = []
        self.side_by_side: list[tuple[list[tuple[Line, Variant]], Entry]] = []
        self.headings = self._version_headings(rows)
        self.rows = rows
        self.counting = counting_columns(rows)

    def read(self) -> list[Entry]:
        at = 0
        while at < len(self.rows):
            at += self._read_numbers_over_answers(at) or self._read_row(at)
        self._share_out_versions()
        return sorted(self.entries, key=lambda entry: entry.place)

    def _version_headings(self, rows: list[Line]) -> dict[Line, list[tuple[Line, Variant]]]:
        found: dict[Line, list[tuple[Line, Variant]]] = defaultdict(list)
        for row in rows:
            for variant, start, end in variants_in(row.text, self.language):
                tail, after = row.after(start), row.after(end)
                in_entry = start and number_of(row.words[0].text) and len(row.words) < 6
                if tail and not in_entry and len(row.words) < 40:
                    words = tail.words[: len(tail.words) - (len(after.words) if after else 0)] or tail.words[:1]
                    found[row].append((row.part(words), variant))
        names: dict[str, set[str]] = defaultdict(set)
        for _, variant in (heading for own in found.values() for heading in own):
            names[variant.word].add(variant.name)
        asked = [v.word for v in self.wanted if v.word in names]
        word = max(names, key=lambda word: (len(names[word]), word in asked), default=None)
        found = {row: kept for row, own in found.items() if (kept := [h for h in own if h[1].word == word])}
        # A running header says which paper this is, not which version each table is for.
        pages = {row.page.number for row in rows}
        repeats = Counter(text for text, _ in {(row.text, row.page.number) for row in found})
        if len(pages) > 1 and len(names.get(word or "", ())) > 1:
            found = {row: own for row, own in found.items() if repeats[row.text] < len(pages) or len(own) > 1}
        for wanted in self.wanted:
            if not any(variant.name == wanted.name for own in found.values() for _, variant in own):
                found = self._literal_headings(rows, wanted) or found
        for row in [row for row in found if row.base > 0.9 * row.page.height]:
            found.setdefault(next(other for other in rows if other.page is row.page), found.pop(row))
        return found

    def _literal_headings(self, rows: list[Line], wanted: Variant) -> dict[Line, list[tuple[Line, Variant]]]:
        """Headings that hold the wanted name itself, and the headings that are worded like them."""
        found = {}
        for row in rows:
            cells = [cell for cell in row.cells(0.9) if not self._role(cell)]
            letters = sum(map(_is_letter, row.words))
            if number_of(row.words[0].text) or (letters == len(row.words) > 3):
                continue
            if any(plain_name(cell.text) == wanted.name for cell in cells) and len(cells) < len(row.cells(0.9)) > 2:
                found[row] = [(cell, Variant("", plain_name(cell.text))) for cell in cells]
            elif len(wanted.name) > 2 and any(f" {wanted.name} " in f" {plain_name(cell.text)} " for cell in cells):
                names = [
                    wanted.name if f" {wanted.name} " in f" {plain_name(c.text)} " else plain_name(c.text)
                    for c in cells
                ]
                found[row] = [(cell, Variant("", name)) for cell, name in zip(cells, names, strict=True)]
        return found

    def _role(self, cell: Line) -> Cue | None:
        return next((role for role in _ROLES if self.language.means(cell.text, role)), None)

    def _role_above(self, word: Word | Line) -> Cue | None:
        return self._role(min(self.header, key=lambda cell: _distance(cell, word))) if self.header else None

    def _words(self, row: Line) -> list[Word]:
        """The row without the version that it names, which then becomes the current one."""
        if row not in self.headings:
            return row.words
        self.versions = self.headings[row]
        spans = [(cell.x0, cell.x1) for cell, _ in self.versions if cell.base == row.base or cell.words[0] in row.words]
        return [word for word in row.words if not any(x0 <= word.middle <= x1 for x0, x1 in spans)]

    def _read_numbers_over_answers(self, at: int) -> int:
        row = self.rows[at]
        words = row.words[next((i for i, word in enumerate(row.words) if number_of(word.text)), len(row.words)) :]
        numbers = [number_of(word.text) or "" for word in words]
        restarts = [
            not counts_up(a, b) and not (b[:1].isalpha() and b[1:] == "1")
            for a, b in zip(numbers, numbers[1:], strict=False)
        ]
        if len(words) < 2 or not all(numbers) or any(restarts) or row in self.headings:
            return 0
        below = []
        step = min(b.middle - a.middle for a, b in zip(words, words[1:], strict=False))
        for other in self.rows[at + 1 : at + 7]:
            inside = [word for word in other.words if words[0].middle - step / 2 < word.middle]
            label = other.part(other.words[: -len(inside)]) if 0 < len(inside) < len(other.words) else None
            counted = [number_of(word.text) or "" for word in inside]
            goes_on = (
                all(counted)
                and all(map(counts_up, counted, counted[1:]))
                and (len(counted) > 3 or counts_up(numbers[-1], counted[0] if counted else ""))
            )
            cells = {min(words, key=lambda number: _distance(number, word)) for word in inside}
            wordy = below and label is None and not all(len(word.text) <= 2 for word in inside)
            if (
                goes_on
                or 2 * len(cells) < len(words)
                or other.page is not row.page
                or wordy
                or len(inside) > 4 * len(words)
            ):
                break
            below.append((other, label, inside))
        if not below or (len(words) < 4 and words[0] in self.counting and number_of(below[0][0].words[0].text)):
            return 0
        answers = [entry for entry in below if not (entry[1] and self._role(entry[1]) == "points")]
        named = [entry for entry in answers if entry[1] and self._role(entry[1]) == "answer"]
        lettered = [entry for entry in answers if not all(number_of(word.text) for word in entry[2])]
        answers = named or lettered or answers[:1]
        for order, (other, label, inside) in enumerate(answers):
            self._words(other)
            if label and other not in self.headings and len(answers) > 1:
                self.versions = [(label, Variant("", plain_name(label.text)))]
            for word, number in zip(words, numbers, strict=True):
                own = [w for w in inside if min(words, key=lambda number: _distance(number, w)) is word]
                self._add(number, word, [other.part(own)] if own else [], other, (at, order, word.x0))
        return 1 + len(below)

    def _read_row(self, at: int) -> int:
        row = self.rows[at]
        words = self._words(row)
        cells = row.cells(0.9)
        worded = not any(number_of(word.text) for word in words)
        letters = [cell.text for cell in cells if len(cell.text) == 1]
        verdicts = sum(self.language.means(cell.text, "true", "false") for cell in cells) > 1
        if (
            worded
            and len(cells) > 1
            and (any(map(self._role, cells)) or letters[:2] == ["A", "B"] or verdicts)
            and len(letters) < 9
        ):
            self.header = cells
            return 1
        words = self._take_tasks(words, at)
        starts = self._starts(words)
        for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
            fields = [word for word in words[start + 1 : end]]
            while len(fields) > 1 and fields[0].text in DASHES:
                fields.pop(0)
            word = words[start]
            top, x = self.counting.get(word, (at, word.x0))
            number = number_of(word.text) or fold_letters(word.text.strip("().-–:"))
            self._add(number, word, row.part(fields).cells(0.9) if fields else [], row, (top, x, at))
            self._name_from_columns(self.entries[-1], cells)
        if not starts and words and self.entries:
            self._answer_on_its_own_line(row.part(words))
        return 1

    def _take_tasks(self, words: list[Word], at: int) -> list[Word]:
        """Note the tasks that the row names; return the words that may hold entries."""
        named = []
        for before, word in zip(words, words[1:], strict=False):
            for name, number in ((before, word), (word, before)):
                leading = name is before or (number.text.endswith(".") and number is words[0])
                if leading and number_of(number.text) and self.language.means(name.text, "task", "part"):
                    named.append((name, number))
            if self.language.means(before.text, "part") and re.fullmatch(r"[IVX]+|[A-H]", word.text.strip(".:")):
                named.append((before, word))
        if named and words.index(named[0][0]) < 2:
            self.tasks = [(name, number_of(number.text) or number.text.strip(".:")) for name, number in named]
            self.indented_task = None
            rest = [word for word in words if not any(word in pair for pair in named)]
            text = re.sub(
                rf"\(?\d+\s?{self.language.pattern('points')}\.?\)?", "", " ".join(word.text for word in rest)
            )
            if len(named) == 1 and not self._opens_list(rest):
                # The task may be a single question, answered on this line or the next.
                self._add(
                    self.tasks[0][1],
                    named[0][1],
                    [self.rows[at].part(rest)] if text.strip() else [],
                    self.rows[at],
                    (at, 0, at),
                )
                self.entries[-1].task = None
                return []
            return rest
        first = number_of(words[0].text) if words else None
        has_number_column = any(self._role(cell) in ("number", "question") for cell in self.header)
        if first and (
            (self._role_above(words[0]) == "task" and has_number_column and len(words) > 2)
            or self._opens_list(words[1:], first)
        ):
            self.indented_task = words[0], first
            return words[1:]
        if first and self.indented_task and words[0].x0 < self.indented_task[0].x1:
            self.indented_task = None
        return words

    def _opens_list(self, words: list[Word], parent: str | None = None) -> bool:
        """Whether the words read like `1-B, 2-D`."""
        numbers = [(at, number) for at, word in enumerate(words) if (number := number_of(word.text))]
        if len(words) < 2 or not numbers or numbers[0][0] > (parent is None) * 3 or numbers[0][0] + 1 == len(words):
            return False
        at, number = numbers[0]
        if parent is None:
            return not self.language.means(words[at + 1].text, "points") and (
                words[at].text != number or _is_letter(words[at + 1]) or words[at + 1].text in DASHES
            )
        goes_on = any(counts_up(number, other) and 1 < place < len(words) - 1 for place, other in numbers[1:])
        return number in ("0", "1") and goes_on and (words[0].text != number or not number_of(words[1].text))

    def _starts(self, words: list[Word]) -> list[int]:
        numbers = [number_of(word.text) for word in words]
        starts: list[int] = []
        for at, (word, number) in enumerate(zip(words, numbers, strict=True)):
            if (
                number
                and self._role_above(word) not in ("points", "variant")
                and self._begins_entry(words, numbers, at, starts)
            ):
                starts.append(at)
        label = label_of(words[0].text) if len(words) > 1 else None
        if (
            label
            and label.kind in ("upper", "lower")
            and (self.tasks or self.indented_task)
            and (not starts or starts[0] == 1)
        ):
            lettered = [at for at, word in enumerate(words[:-1]) if re.fullmatch(r"\(?[^\W\d][.)\-–]?", word.text)]
            names = [ord(words[at].text.strip("(")[0]) for at in lettered]
            if (
                (label.wrapper and not self.language.means(words[0].text, "true", "false"))
                or numbers[1]
                or words[1].text in DASHES
            ):
                return [
                    at for order, (at, name) in enumerate(zip(lettered, names, strict=True)) if name == names[0] + order
                ]
        return starts

    def _begins_entry(self, words: list[Word], numbers: list[str | None], at: int, starts: list[int]) -> bool:
        word, rest = words[at], [word for word in words[at + 1 : at + 3] if word.text not in DASHES]
        answered = bool(rest) and (
            _is_letter(rest[0]) or self.language.means(rest[0].text, "true", "false", "annulled")
        )
        if not starts:
            named = at > 0 and self.language.means(words[at - 1].text, "question", "number")
            outranked = (
                word not in self.counting
                and any(w in self.counting for w in words[at + 1 : at + 2])
                and not answered
                and len(words) > 3
            )
            listed = answered and word.text != numbers[at] and at > 0 and words[at - 1].text.endswith(":")
            return (at == 0 and not outranked) or named or word in self.counting or listed
        previous = starts[-1]
        if at == previous + 1:
            return answered and (word in self.counting or counts_up(numbers[previous] or "", numbers[at] or ""))
        if not rest:
            return word in self.counting and self._role_above(word) != "answer"
        if word in self.counting:
            return answered or self._role_above(word) != "answer"
        punctuated = word.text[-1] == words[previous].text[-1] and not word.text[-1].isdigit()
        dashed = words[at + 1].text in DASHES
        if counts_up(numbers[previous] or "", numbers[at] or ""):
            return (
                answered
                or punctuated
                or dashed
                or any(counts_up(numbers[at] or "", n or "") for n in numbers[at + 2 : at + 5])
            )
        return answered and _is_letter(words[at - 1]) and at - previous <= 3

    def _add(self, number: str, word: Word, cells: list[Line], row: Line, place: tuple[float, ...]) -> None:
        task = self.indented_task[1] if self.indented_task else None
        if task is None and self.tasks:
            left_of = [name for heading, name in self.tasks if heading.x0 - 4 * word.size < word.x0]
            task = (left_of or [self.tasks[0][1]])[-1]
        cells = [cell for cell in cells if self._role_above(cell) not in ("points", "variant")]
        if len(self.versions) < 2:
            cells = [cell for cell in cells if self._role_above(cell) == "answer"] or cells
        entry = Entry(number, [self._field(cell) for cell in cells], task, None, None, row, place, cells, word)
        self._pick_styled(entry, row)
        if any(w.doubt or (w.confidence is not None and w.confidence < 70) for cell in cells for w in cell.words):
            entry.doubt = "The key's entry was hard to read."
        if len(self.versions) > 1:
            self.side_by_side.append((self.versions, entry))
        elif self.versions:
            entry.variant = self.versions[0][1]
        self.entries.append(entry)

    def _field(self, cell: Line) -> str:
        """A cross in a grid stands for its column's heading."""
        if (
            self.header
            and (cell.text in CROSSES or label_of(cell.text) == ("tick", "x", ""))
            and not self._role_above(cell)
        ):
            return min(self.header, key=lambda heading: _distance(heading, cell)).text
        return " ".join(word.text for word in cell.words)

    def _pick_styled(self, entry: Entry, row: Line) -> None:
        """Where every letter is printed, the answer is the one that looks different."""
        words = [word for cell in entry.cells for word in cell.words if _is_letter(word)]
        letters = "".join(fold_letters(word.text.strip("()[].,;")) for word in words)
        if len(words) < 3 or letters != "ABCDEFGH"[: len(words)]:
            return
        looks = [look_of([word], row.page) for word in words]
        pale = [
            any(isinstance(f, tuple) and f[0] == "colour" and len(set(f[1].to_bytes(3))) == 1 for f in look)
            for look in looks
        ]
        weights = [len(look) - 2 * grey * (len(look) == 1) for look, grey in zip(looks, pale, strict=True)]
        rare = [looks.count(look) == 1 for look in looks]
        chosen = [w > min(weights) for w in weights] if len(set(weights)) > 1 else rare
        entry.fields = [", ".join(letter for letter, marked in zip(letters, chosen, strict=True) if marked)] * any(
            chosen
        )
        entry.cells = entry.cells[: len(entry.fields)]

    def _name_from_columns(self, entry: Entry, cells: list[Line]) -> None:
        for cell in cells:
            if self._role_above(cell) == "variant":
                named = next(variants_in(cell.text, self.language), None)
                entry.variant = named[0] if named else Variant("", plain_name(cell.text))

    def _answer_on_its_own_line(self, row: Line) -> None:
        entry = self.entries[-1]
        stated = re.search(
            rf"(?:^|(?<=\. )){self.language.pattern('answer')}(?: \w{{2,3}})?\s*[:=–-]?\s*(\S.*)", row.text
        )
        has_letter = bool(entry.fields) and bool(LETTER.fullmatch(entry.fields[0]))
        if stated and not has_letter and (":" in row.text or LETTER.fullmatch(stated[1])):
            entry.fields, entry.cells = [stated[1]], [row]
        elif (
            not entry.fields
            and entry.row
            and entry.row.words[-1].x1 - entry.row.x0 < 14 * row.size
            and len(row.words) < 12
        ):
            entry.fields, entry.cells = [row.text], [row]

    def _share_out_versions(self) -> None:
        """Under several versions' headings, the answers to one number belong to them from left to right."""
        groups: dict[object, list[tuple[Entry, str, Line]]] = defaultdict(list)
        headings = {}
        for versions, entry in self.side_by_side:
            headings[id(versions)] = versions
            self.entries.remove(entry)
            for text, cell in zip(entry.fields, entry.cells, strict=True):
                groups[id(versions), entry.task, entry.number].append((entry, text, cell))
        for (key, _, _), fields in groups.items():  # type: ignore[misc]
            versions = headings[key]
            fields.sort(key=lambda found: found[2].x0)
            for at, (entry, text, cell) in enumerate(fields):
                heading, variant = (
                    versions[at] if len(fields) == len(versions) else min(versions, key=lambda v: _distance(v[0], cell))
                )
                unsure = len(fields) != len(versions) and _distance(heading, cell) > cell.size
                doubt = "It is not clear which version this entry of the key is for." if unsure else entry.doubt
                self.entries.append(
                    Entry(entry.number, [text], entry.task, variant, doubt, entry.row, entry.place, [cell], entry.label)
                )
