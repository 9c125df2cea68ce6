"""What a key says about a question apart from its entry: errata, remarks, and entries that are struck out or marked.

None of it changes an answer, since a note may as well turn a challenge down. It puts the answer in doubt.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import takewhile

from estdata.documents.labels import fold_letters
from estdata.documents.model import Line, Page
from estdata.exams.draft import Draft
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.lookup import Lookup
from estdata.exams.keys.tokens import is_letter, number_of
from estdata.exams.marks import look_of
from estdata.languages import Language

FEW = 1 / 3
"""What is said of a larger share of the questions is the key's habit, such as explaining each."""

_NUMBER = r"(?<![\w.,/:–—-])\d{1,3}(?:\.\d{1,2})?(?![\w/%]|[.,:]\d|\.? ?[-–—] ?\d)"
_LETTER = re.compile(r"(?<=[ («\"„“'])[A-HА-Е](?![\w'’-])|(?<=[ (])[a-h](?=[),.]|$)")
_ARTICLE = re.compile(r"(?:^|(?<=\. )|(?<=\())A(?= [a-z])")
_ENTRY = re.compile(r"\b\d{1,3}[.)]? ?[-–]? ?\(?[A-Ha-hА-Еа-е]\b")
_SENTENCE_BREAK = re.compile(r"(?<=[^\d ][.!?]) (?=[^a-zß-ÿšžа-я(])(?<!\b[Nn][ro]\. )")
_Place = tuple[Page, int]
_Notes = dict[Draft, str]


def doubt_amended(
    lookup: Lookup, drafts: Sequence[Draft], rows: Sequence[Line], slips: Sequence[Line], language: Language
) -> None:
    """`slips` are the paper's own lines outside its questions, where an erratum may stand too."""
    answered = {d: lookup.entries[d] for d, meaning in lookup.meanings.items() if len(meaning.indexes) == 1}
    if len(answered) < 3:
        return
    taken = {_place(line) for entry in lookup.entries.values() for line in (entry.row, *entry.cells) if line}
    free = [row for row in rows if _place(row) not in taken]
    reader = _NoteReader(lookup, drafts, answered, language)
    *hints, notes = reader.in_sentences(free)
    notes |= reader.in_the_paper(slips)
    for hint in (*hints, reader.in_rows(free), reader.beside_entries(rows) if len(lookup.offered) < 2 else {}):
        notes = hint | notes if len(hint) <= max(2, FEW * len(answered)) else notes
    doubts = {draft: f"The key has a note on this question: {note[:90]!r}." for draft, note in notes.items()}
    for draft, doubt in (_odd_looks(answered) | reader.denied() | doubts).items():
        lookup.meanings[draft].doubt = lookup.meanings[draft].doubt or doubt


def _place(line: Line) -> _Place:
    return line.page, round(line.base / 4)


@cache
def _naming(words: tuple[str, ...], conjunction: str) -> re.Pattern[str]:
    """`questions 3 and 7`, or `8. küsimuse`: a word for a question in any inflection, with its numbers."""
    stems = "|".join(
        re.escape(word[:-2]) + r"[^\W\d]*" if len(word) > 5 else re.escape(word) + "n?s?" for word in words
    )
    numbers = rf"{_NUMBER}\.?(?:(?:, | {conjunction} ){_NUMBER}\.?){{0,30}}"
    return re.compile(rf"(?i:\b(?:{stems})\.?:? (?:(?:n[º°or]s?\.?|№) ?)?){numbers}|{numbers} (?i:{stems})\b")


class _NoteReader:
    def __init__(
        self, lookup: Lookup, drafts: Sequence[Draft], answered: dict[Draft, Entry], language: Language
    ) -> None:
        self.answered, self.language = answered, language
        self.letters = {draft: draft.options[lookup.meanings[draft].indexes[0]].label for draft in answered}
        self.uses = Counter(name for draft in drafts for name in {draft.number, draft.task})
        self.naming = _naming((*language.words["question"], *language.words["task"]), language.pattern("conjunction"))
        self.by_number: dict[str, list[Draft]] = defaultdict(list)
        for draft in answered:
            self.by_number[number_of(draft.number or "") or ""].append(draft)

    def in_sentences(self, rows: Sequence[Line]) -> tuple[_Notes, _Notes, _Notes]:
        """The questions that a sentence names, that it gives another letter, and that it changes or annuls."""
        named: _Notes = {}
        lettered: _Notes = {}
        changed: _Notes = {}
        for sentence in _sentences(rows):
            text = re.sub(r"\bQ\.?(?=\d)", "Q ", sentence)
            mentions, is_long = " ".join(self.naming.findall(text)), len(set(re.findall(r"[^\W\d]{2,}", text))) > 3
            if self._changes(text):
                numbers = self._ranges(text) + (mentions or _ENTRY.sub("", text))
                changed |= dict.fromkeys(self._drafts(numbers), sentence)
            elif mentions or (is_long and self.language.mentions(text, "answer", "true")):
                lettered |= {d: sentence for d in self._drafts(mentions or text) if self._names_another(text, d)}
                if is_long and not re.search(rf"\d ?{self.language.pattern('points')}", self.naming.sub("", text)):
                    named |= dict.fromkeys(self._drafts(mentions), sentence)
        return named, lettered, changed

    def in_the_paper(self, lines: Sequence[Line]) -> _Notes:
        """A paper's passages use such words too, so only a sentence that names a question counts."""
        if not self._changes(" ".join([line.text for line in lines])):
            return {}
        sentences = (text for text in _sentences(lines) if self.naming.search(text) and self._changes(text))
        return {draft: text for text in sentences for draft in self._drafts(" ".join(self.naming.findall(text)))}

    def _ranges(self, text: str) -> str:
        """The numbers that `12–14` or `12 to 14` stands for."""
        ranges = re.findall(
            rf"\b(\d{{1,3}})\.?( ?[-–] ?| {self.language.pattern('range')} )(\d{{1,3}})\b(?![-/]|\.\d)", text
        )
        spans = (range(int(a), int(b) + 1) for a, link, b in ranges if not self.language.means(link, "conjunction"))
        return "".join(f"{number} " for span in spans if len(span) < 12 for number in span)

    def in_rows(self, rows: Sequence[Line]) -> _Notes:
        """A table of corrections lists a few questions again."""
        numbered = [row for row in rows if len(row.words) > 1 and number_of(row.words[0].text)]
        lettered = {row for row in numbered if is_letter(row.words[1]) and len(_ENTRY.findall(row.text)) == 1}
        is_table = len(lettered) > 1 and all(len(row.cells()) > 2 for row in lettered)
        listed = [row for row in numbered if row in lettered or (is_table and len(row.cells()) > 2)]
        return {
            draft: row.text
            for row in listed
            for draft in self.by_number.get(number_of(row.words[0].text) or "", ())
            if self.uses[draft.number] == 1
            if len(row.words) > 2 or self._names_another(row.text, draft)
        }

    def beside_entries(self, rows: Sequence[Line]) -> _Notes:
        """What follows an answer's letter in its row, up to the next entry."""
        whole = {_place(row): row for row in rows}
        remarks = {}
        for draft, entry in self.answered.items():
            row = whole.get(_place(entry.cells[-1])) if entry.cells and is_letter(entry.cells[0].words[0]) else None
            after = (word.text for word in row.words if word.x0 > entry.cells[0].words[0].x1) if row else ()
            remark = " ".join(takewhile(lambda text: not number_of(text), after))
            is_a_letter = len(remark) == 1 and entry.label and abs(entry.label.base - entry.cells[0].base) < 2
            is_worded = re.search(r"[^\W\d]{2}|[→>]", remark) and not any(remark in o.text for o in draft.options)
            if is_a_letter or is_worded:
                remarks[draft] = remark
            elif row and sum(bool(number_of(word.text)) for word in row.words) == 1 and self._changes(row.text):
                remarks[draft] = row.text  # its column comes before the answers'
        are_rare = len(remarks) <= FEW * len(self.answered)
        return {
            d: text for d, text in remarks.items() if self._changes(text) or (are_rare and self._names_another(text, d))
        }

    def denied(self) -> _Notes:
        """An entry such as `D is not correct` names a letter, but no answer."""
        denial = re.compile(
            rf"(?<!\w)([A-HА-Е])\)? (?:[a-zа-я]{{1,4}} )?(?={self.language.pattern('denial')})(?![A-ZА-Я])"
        )
        texts = ((draft, " ".join(entry.fields)) for draft, entry in self.answered.items())
        return {
            draft: f"The key may only say that this option is wrong: {text[:60]!r}."
            for draft, text in texts
            if len(text) > 4 and (match := denial.search(text)) and fold_letters(match[1]) == self.letters[draft]
            if not any(option.text[:8] == text[match.end(1) :].lstrip(") ")[:8] for option in draft.options)
        }

    def _changes(self, text: str) -> bool:
        return self.language.mentions(text, "annulled", "amended")

    def _drafts(self, text: str) -> Iterator[Draft]:
        for number in re.findall(rf"{_NUMBER}(?! ?{self.language.pattern('points')})", text):
            yield from self.by_number.get(number_of(number) or "", ())

    def _names_another(self, text: str, draft: Draft) -> bool:
        text = re.sub(rf"{self.language.pattern('part', 'variant')} \w\b", "", text)
        others = {option.label for option in draft.options} - {self.letters[draft]}
        return not others.isdisjoint(map(fold_letters, _LETTER.findall(" " + _ARTICLE.sub("", text))))


def _sentences(rows: Sequence[Line]) -> list[str]:
    paragraphs: list[str] = []
    for above, row in zip([None, *rows], rows, strict=False):
        is_wrapped = above and len(above.words) > 6 and 0 < row.base - above.base < 1.7 * row.size
        if is_wrapped and above and above.text[-1] not in ".!?" and len(above.cells()) == 1:
            paragraphs[-1] += " " + row.text
        else:
            paragraphs.append(row.text)
    worded = (paragraph for paragraph in paragraphs if re.search(r"[^\W\d]{3}", paragraph))
    return [sentence for text in worded for sentence in _SENTENCE_BREAK.split(text) if re.search(r"\d", sentence)]


def _odd_looks(answered: dict[Draft, Entry]) -> _Notes:
    """A key may strike an answer out, or show by a colour which ones were changed or withdrawn."""
    printed = {d: e.cells[0] for d, e in answered.items() if len(e.cells) == 1 and e.cells[0].page.width}
    printed = {draft: cell for draft, cell in printed.items() if len(cell.words) < 3 and not cell.page.scanned}
    looks: dict[Draft, set[Hashable]] = {draft: look_of(cell.words, cell.page) for draft, cell in printed.items()}
    counts = Counter(feature for look in looks.values() for feature in look - {"ring", "underline"})
    rare = {feature for feature, count in counts.items() if count <= 0.15 * len(printed)}
    odd = [draft for draft, look in looks.items() if look & rare]
    doubts = dict.fromkeys(
        odd if len(odd) <= 0.25 * len(printed) else (), "The key marks this answer, unlike the rest."
    )
    return doubts | {draft: "The key strikes this answer out." for draft, cell in printed.items() if _is_struck(cell)}


def _is_struck(cell: Line) -> bool:
    through = cell.page.shapes_between(cell.base - 0.45 * cell.size, cell.base - 0.2 * cell.size)
    word = cell.words[0]
    return any(
        shape.kind == "rule" and shape.height < shape.width and shape.x0 < word.middle < shape.x1 for shape in through
    )
