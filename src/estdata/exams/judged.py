"""Papers of bare statements, which say once that each is to be judged true or false."""

from itertools import groupby

from estdata.documents.labels import fold_letters
from estdata.exams.draft import Draft, Option
from estdata.exams.layout import Layout

MIN_STATEMENTS = 5
MIN_IN_A_ROW = 3
LINES_A_SENTENCE = 3


def offer_verdicts(layout: Layout, drafts: list[Draft]) -> None:
    """Give the statements the two verdicts as options. They count only if the key answers with one of them."""
    plain = (draft for draft in drafts if not draft.options and draft.number and draft.context is None)
    statements = [draft for draft in plain if _is_statement(draft, layout)]
    if len(statements) >= max(MIN_STATEMENTS, 0.6 * len(drafts)):
        _offer(layout, statements, len(layout.lines))
        return
    for are_statements, group in groupby(drafts, key=statements.__contains__):
        if are_statements and len(own := list(group)) >= MIN_IN_A_ROW:
            _offer(layout, own, 2)


def _offer(layout: Layout, statements: list[Draft], reach: int) -> None:
    verdicts = _named_above(layout, layout.lines.index(statements[0].lines[0]), reach)
    for draft in statements if verdicts else ():
        draft.options, draft.tentative = [Option(fold_letters(word[0]), word) for word in verdicts], True


def _is_statement(draft: Draft, layout: Layout) -> bool:
    text = draft.question.rstrip('”“»"')
    return text.endswith(".") and not text.endswith("...") and not layout.language.regex("instruction").match(text)


def _named_above(layout: Layout, stop: int, reach: int) -> list[str]:
    for end in range(stop, max(stop - reach, 0), -1):
        text = " ".join(line.text for line in layout.lines[max(end - LINES_A_SENTENCE, 0) : end])
        found = [
            [word for word in layout.language.regex(cue).findall(text) if len(word) > 3] for cue in ("true", "false")
        ]
        if all(found) and found[0][-1][0].upper() != found[1][-1][0].upper():
            return [found[0][-1], found[1][-1]]
    return []
