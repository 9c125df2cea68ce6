"""Tables of votes, with the columns left, right and winner."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Literal

from estdata.errors import InputError
from estdata.eval.cells import Spellings, is_missing, text_of
from estdata.eval.remarks import Remarks
from estdata.eval.report.export import as_csv
from estdata.files import write_atomically
from estdata.tables import read_fields

Winner = Literal["left", "right", "tie"]
LEFT_POINTS: dict[Winner, float] = {"left": 1.0, "tie": 0.5, "right": 0.0}
_COLUMNS = {
    "left": ["left", "model_a"],
    "right": ["right", "model_b"],
    "winner": ["winner"],
    "pair": ["pair"],
    "voter": ["voter"],
}
_WINNERS: dict[str, Winner] = {
    **dict.fromkeys(["left", "model_a", "vasak"], "left"),
    **dict.fromkeys(["right", "model_b", "parem"], "right"),
    **dict.fromkeys(["tie", "draw", "tie (bothbad)", "viik"], "tie"),
}


@dataclass(frozen=True, slots=True)
class Vote:
    """Votes with one `pair` are on the same two replies."""

    left: str
    right: str
    winner: Winner
    pair: str = ""
    voter: str = ""


def read_votes(path: Path, remarks: Remarks) -> list[Vote]:
    votes, unvoted, mirrored = [], [], []
    spelled = Spellings()
    for row in read_fields(path, _COLUMNS, ["left", "right", "winner"], remarks.errors.append):
        left, right, said, pair, voter = (text_of(row.cells.get(name)) for name in _COLUMNS)
        left, right = spelled(left), spelled(right)
        by_name: dict[str, Winner] = {left.casefold(): "left", right.casefold(): "right"}
        if not left or not right:
            remarks.errors.append(InputError(path, "a model's name is missing", "fill in left and right", row.line))
        elif left == right:
            mirrored.append(row.line)
        elif winner := _WINNERS.get(said.casefold().rstrip(".")) or by_name.get(said.casefold()):
            votes.append(Vote(left, right, winner, pair, voter))
        elif is_missing(said):
            unvoted.append(row.line)
        else:
            remarks.errors.append(InputError(path, f"winner is {said[:40]!r}", "write left, right or tie", row.line))
    remarks.note_about(unvoted, f"Left out of {path.name}, having no winner, lines")
    remarks.note_about(mirrored, f"Left out of {path.name}, setting a model against itself, lines")
    if not votes:
        raise next(iter(remarks.errors), InputError(path, "has no votes", "add rows of two models and a winner"))
    return votes


def write_votes(path: Path, votes: Iterable[Vote]) -> None:
    write_atomically(path, as_csv([[field.name for field in fields(Vote)], *map(astuple, votes)]).encode())


def win_rates(votes: Iterable[Vote]) -> dict[str, float]:
    """A tie is half a win."""
    points: dict[str, list[float]] = {}
    for vote in votes:
        points.setdefault(vote.left, []).append(LEFT_POINTS[vote.winner])
        points.setdefault(vote.right, []).append(1 - LEFT_POINTS[vote.winner])
    return {model: sum(won) / len(won) for model, won in points.items()}
