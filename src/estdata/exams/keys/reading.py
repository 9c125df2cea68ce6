"""The order in which the ways of reading a key are tried, and which of its versions is read."""

from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.amendments import doubt_amended
from estdata.exams.keys.by_task import look_up_by_task, look_up_in_turn
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.files import Key, document_rows, entries_of
from estdata.exams.keys.gathered import letters_spread, marked_options_named, numbers_first
from estdata.exams.keys.in_turn import MIN_LIST
from estdata.exams.keys.lookup import Lookup, look_up
from estdata.exams.keys.meaning import Meaning
from estdata.exams.keys.misreadings import doubt_misread
from estdata.exams.keys.named_parts import look_up_parts, parts_named
from estdata.exams.keys.newspaper import columns_stacked
from estdata.exams.keys.repeated_stems import answer_under_stems
from estdata.exams.keys.solutions import look_up_solutions
from estdata.exams.keys.spelt_rows import leaders_followed, tasks_stacked
from estdata.exams.keys.titles import pick_by_title
from estdata.exams.keys.variants import Variant, paper_variants, parse_variant, versions_named_in
from estdata.exams.keys.version_rows import with_plain_versions
from estdata.exams.layout import Layout
from estdata.exams.learned import version_in_common, with_learned_words
from estdata.exams.roman_parts import romans_as_digits
from estdata.languages import Language

MAX_TITLE_ROWS = 8


def views_of(key: Key, language: Language) -> list[list[Line]]:
    """Each way of seeing the key as rows, with its roundabout tables made plain."""
    if key.pages:
        return [view_of(document_rows(key.pages), language)]
    sheets = (numbers_first(letters_spread(sheet)) for sheet in key.sheets)
    return [tasks_stacked(with_plain_versions(sheet, language), language) for sheet in sheets]


def view_of(rows: Sequence[Line], language: Language) -> list[Line]:
    rows = numbers_first(marked_options_named(letters_spread(leaders_followed(rows))))
    return columns_stacked(tasks_stacked(with_plain_versions(rows, language), language), language)


def titles_of(views: list[list[Line]], lookup: Lookup) -> list[str]:
    """The rows that open the key, and those right above the first answer that was taken."""
    first = next((entry.row for entry in lookup.entries.values() if entry.row), None)
    start = (first.page.number, first.base) if first else (0, 0)
    above = [row.text for rows in views for row in rows if (row.page.number, row.base) < start and len(row.words) < 16]
    return above[:MAX_TITLE_ROWS] + above[-3:]


class KeyReader:
    """`copy` has the entries of a key that is the paper again, with the answers marked in it."""

    def __init__(
        self,
        drafts: Sequence[Draft],
        layout: Layout,
        views: list[list[Line]],
        copy: list[Entry] | None,
        is_in_the_paper: bool,
    ) -> None:
        if layout.has_roman_parts:
            views = list(map(romans_as_digits, views))
        self.drafts, self.layout, self.views, self.copy = drafts, layout, views, copy
        self.is_in_the_paper = is_in_the_paper
        self.closed = [draft for draft in drafts if draft.options]
        self.texts = [text for rows in views for row in rows for text in {row, *row.cells(0.9)}]
        self.language = with_learned_words(layout.language, self.texts)

    def read(self, headers: Sequence[str], variant: str | None) -> Lookup:
        """The answers for the version that the curator names, or else the paper's `headers`."""
        language = self.language
        if variant:
            return self._read_version([parse_variant(variant, language)], [variant])
        wanted = paper_variants(headers, language)
        names = [text for text in headers if not text.strip("-– ").isdecimal()]
        lookup = self._read_version(wanted, names)
        if lookup.problem and (named := versions_named_in(headers, lookup.offered)):
            lookup = max(lookup, self._read_version(named, names), key=_answered)
        if 2 * _answered(lookup) < len(self.closed) and (named := version_in_common(headers, self.texts, language)):
            lookup = max(lookup, self._read_version(named, names), key=_answered)
        if lookup.problem and (parts := parts_named(self.drafts, self.layout.lines, lookup.offered)):
            lookups = (
                self._doubted(look_up_parts(parts, entries_of(rows, self.drafts, language, wanted), language), rows)
                for rows in self.views
            )
            lookup = max(lookup, *lookups, key=_answered)
        return lookup

    def _read_version(self, wanted: Sequence[Variant], names: Sequence[str]) -> Lookup:
        if self.copy is not None:
            return self._read_copy(self.copy, wanted)
        read = ((self._read_view(rows, wanted, names), rows) for rows in self.views if rows)
        best, rows = max(read, key=lambda pair: _worth(pair[0]), default=(Lookup(), []))
        # What follows the last question may be anything; a few numbers with letters do not make it a key.
        too_few = _worth(best)[0] < max(0.4 * sum(not draft.tentative for draft in self.closed), 1)
        return Lookup() if self.is_in_the_paper and too_few and not best.problem else self._doubted(best, rows)

    def _read_copy(self, copy: list[Entry], wanted: Sequence[Variant]) -> Lookup:
        lookup = look_up(self.drafts, copy, self.language, wanted)
        if rest := [draft for draft in self.drafts if draft not in lookup.entries]:
            # The copy may have its answers written into a grid under the task.
            lookup.overrule(look_up_by_task(self.views[0], rest, self.language, wanted))
        if self._is_wanting(lookup):
            lookup.complete(look_up_solutions(self.views[0], self.drafts, self.language))
        return lookup

    def _read_view(self, rows: list[Line], wanted: Sequence[Variant], names: Sequence[str]) -> Lookup:
        """The key by its own shape, then by looking for the questions in it, then in ways that are less sure."""
        drafts, language = self.drafts, self.language
        entries = entries_of(rows, drafts, language, wanted)
        if picked := pick_by_title(entries, rows, drafts, names):
            return look_up(drafts, picked[0], language, [picked[1]])
        lookup = look_up(drafts, entries, language, wanted)
        if any(draft.task or not self._is_settled(draft, lookup) for draft in self.closed):
            lookup.overrule(look_up_by_task(rows, drafts, language, wanted))
        answer_under_stems(lookup, rows, language)
        if self._is_wanting(lookup):
            solved = look_up_solutions(rows, drafts, language)
            # Numbers in the solutions' text pass for entries, a few of which fit by chance.
            lookup = solved if _answered(solved) > 3 * _answered(lookup) > 0 and not lookup.offered else lookup
            lookup.complete(solved)
        if self._is_wanting(lookup):
            lookup.complete(look_up_in_turn(rows, drafts, language, wanted))
        return lookup

    def _doubted(self, lookup: Lookup, rows: list[Line]) -> Lookup:
        asked = {line for draft in self.drafts for line in draft.lines}
        slips = [line for line in self.layout.lines if line not in asked]
        doubt_amended(lookup, self.drafts, rows, slips, self.language)
        doubt_misread(lookup, self.drafts, rows)
        return lookup

    def _is_settled(self, draft: Draft, lookup: Lookup) -> bool:
        """One annulled question is no sign of a misread key."""
        if len(lookup.meanings.get(draft, Meaning()).indexes) == 1:
            return True
        return draft in lookup.entries and self.language.mentions(" ".join(lookup.entries[draft].fields), "annulled")

    def _is_wanting(self, lookup: Lookup) -> bool:
        """A few questions that are left when all of a long key is used up are a survey or the like."""
        left = sum(not lookup.meanings.get(draft) for draft in self.closed if not draft.tentative)
        is_used_up = not lookup.unused and _answered(lookup) == len(lookup.entries) > 6 * left
        return left >= MIN_LIST and not is_used_up


def _answered(lookup: Lookup) -> int:
    return sum(len(meaning.indexes) == 1 for meaning in lookup.meanings.values())


def _worth(lookup: Lookup) -> tuple[int, int, bool]:
    return sum(map(bool, lookup.meanings.values())), _answered(lookup), bool(lookup.problem)
