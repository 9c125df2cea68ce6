"""A question as the layout shows it, before the key is consulted."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from estdata.documents.model import Column, Line, Shape, Word, enclosing
from estdata.items import Box, Flag, Notice, Origin, Region


@dataclass(eq=False)
class Option:
    """`label` is its letter or number, or empty. `marker` is the word that shows the label or tick box."""

    label: str
    text: str
    lines: list[Line] = field(default_factory=list)
    marker: Word | None = None
    ticked: bool = False


@dataclass(eq=False)
class Draft:
    """An open question has no options. A `tentative` one counts as closed only if the key answers it.

    `lines` are its own; `shared` are those of its passage, instruction or word bank. `stated` is an answer that the
    paper prints beside it; `key_fields` is what the key says.
    """

    number: str | None
    question: str
    options: list[Option]
    lines: list[Line]
    task: str | None = None
    context: str | None = None
    shared: list[Line] = field(default_factory=list)
    pictures: list[tuple[Column, Shape]] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    tentative: bool = False
    stated: str | None = None
    answer: int | None = None
    key_fields: list[str] = field(default_factory=list)
    key_region: Region | None = None

    def flag(self, code: str, reason: str) -> None:
        if (flag := Flag(code=code, reason=reason)) not in self.flags:
            self.flags.append(flag)

    @property
    def name(self) -> str:
        """How a message refers to it."""
        if self.task and self.number and not self.number.startswith(f"{self.task}."):
            return f"task {self.task}, question {self.number}"
        return f"question {self.number}" if self.number else f"the question {self.question[:30]!r}"

    @property
    def with_options(self) -> str:
        return " ".join([self.question, *(option.text for option in self.options)])

    def own_regions(self) -> list[Region]:
        return regions_of(self.lines, self.pictures)

    def origin(self) -> Origin:
        regions = self.own_regions() + regions_of(self.shared)
        return Origin(number=self.number, regions=regions, answer_regions=[self.key_region] if self.key_region else [])


def regions_of(lines: Iterable[Line], pictures: Iterable[tuple[Column, Shape]] = ()) -> list[Region]:
    """One box for each column that the lines run through."""
    boxes: dict[Column, list[Box | Shape]] = {}
    for line in lines:
        boxes.setdefault(line.column, []).append(line.box)
    for column, shape in pictures:
        boxes.setdefault(column, []).append(shape)
    return [column.page.region(enclosing(inside)) for column, inside in boxes.items()]


def notice_about(code: str, message: str, lines: list[Line], number: str | None = None) -> Notice:
    place = f"page {lines[0].page.number}: " if lines else ""
    return Notice(code=code, message=place + message, origin=Origin(number=number, regions=regions_of(lines)))
