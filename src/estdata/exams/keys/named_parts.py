"""A key whose columns look like versions, but are named after the parts of one paper, such as its subjects."""

from collections.abc import Sequence

from estdata.documents.model import Line
from estdata.exams.draft import Draft
from estdata.exams.keys.assign import stretches
from estdata.exams.keys.entries import Entry
from estdata.exams.keys.lookup import Lookup, look_up
from estdata.exams.keys.variants import Variant, plain_name
from estdata.languages import Language

Parts = dict[Variant, list[Draft]]


def parts_named(drafts: Sequence[Draft], lines: Sequence[Line], offered: Sequence[Variant]) -> Parts:
    """Each run of the paper's numbers under the name that heads it. Nothing unless each has a name of its own."""
    names = {variant.name: variant for variant in offered if not variant.word and len(variant.name) > 3}
    places = {(line.column, line.base): at for at, line in enumerate(lines)}
    parts: Parts = {}
    done = 0
    for own in stretches(drafts) if len(names) > 1 else ():
        start, end = (places.get((line.column, line.base), 0) for line in (own[0].lines[0], own[-1].lines[0]))
        heading = next(
            (name for line in reversed(lines[done:start]) if (name := names.get(plain_name(line.text)))), None
        )
        if heading is None or heading in parts:
            return {}
        parts[heading], done = own, end
    return parts if len(parts) > 1 else {}


def look_up_parts(parts: Parts, entries: Sequence[Entry], language: Language) -> Lookup:
    whole = Lookup(offered=list(parts))
    for name, drafts in parts.items():
        own = look_up(drafts, entries, language, [name])
        whole.entries |= own.entries
        whole.meanings |= own.meanings
        whole.unused += own.unused
    return whole
