"""What an analysis has to say beside its result."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from estdata.errors import InputError

MOST_NAMED = 6


@dataclass
class Remarks:
    """`errors` are input that could not be used; `notes` are what a reader of the result must know."""

    errors: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def note_about(self, names: Iterable[object], text: str) -> None:
        """A note that ends with the names that it concerns, if there are any."""
        if listed := list(dict.fromkeys(map(str, names))):
            more = f" and {len(listed) - MOST_NAMED} more" if len(listed) > MOST_NAMED else ""
            self.note(f"{text}: {', '.join(listed[:MOST_NAMED])}{more}")
