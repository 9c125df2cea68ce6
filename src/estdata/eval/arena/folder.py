"""What an arena keeps: replies and pairs as JSON Lines, and votes as CSV."""

import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from estdata import llm
from estdata.errors import InputError
from estdata.eval.results import file_name, write_lines
from estdata.files import read_text, write_atomically
from estdata.items import digest, explain


class Answer(BaseModel):
    format: Literal[1] = 1
    model: str
    question: str
    category: str
    reply: str
    status: llm.Status
    detail: str = ""


class Pair(BaseModel):
    """The texts are kept as they were shown. `key` is random, and so tells nothing of the models."""

    format: Literal[1] = 1
    key: str
    question: str
    left: str
    right: str
    left_text: str
    right_text: str


Stored = TypeVar("Stored", Answer, Pair)


class Arena:
    def __init__(self, folder: Path) -> None:
        self.folder, self.votes = folder, folder / "votes.csv"

    def locked(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".lock", is_singleton=True)

    def marker(self) -> str:
        """What this arena's project is known by in Label Studio, where titles get changed."""
        path = self.folder / "marker"
        if not path.exists():
            write_atomically(path, f"estdata:{secrets.token_hex(8)}".encode())
        return read_text(path).strip()

    def answers(self) -> list[Answer]:
        return [answer for path in sorted(self.folder.glob("answers/*.jsonl")) for answer in _load(path, Answer)]

    def add_answers(self, model: str, answers: Iterable[Answer]) -> None:
        """A new reply to a question replaces the model's earlier one; a failed request does not."""
        path = self.folder / "answers" / f"{file_name(model)}-{digest(model)[:8]}.jsonl"
        kept = {answer.question: answer for answer in _load(path, Answer)}
        kept |= {new.question: new for new in answers if new.status != "failed" or new.question not in kept}
        write_lines(path, (answer.model_dump() for answer in kept.values()))

    def pairs(self) -> list[Pair]:
        return _load(self.folder / "pairs.jsonl", Pair)

    def save_pairs(self, pairs: Iterable[Pair]) -> None:
        write_lines(self.folder / "pairs.jsonl", (pair.model_dump() for pair in pairs))

    def judge_votes(self, judge: str) -> Path:
        return self.folder / f"judge-{file_name(judge)}.csv"


def _load(path: Path, kind: type[Stored]) -> list[Stored]:
    records = []
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else (), 1):
        try:
            records += [kind.model_validate(json.loads(line))] if line.strip() else []
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else "not JSON"
            raise InputError(
                path, f"cannot be read ({cause})", "restore the file, or upgrade estdata", number
            ) from error
    return records
