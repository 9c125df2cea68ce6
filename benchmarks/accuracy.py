"""How many questions come out right. Run: python benchmarks/accuracy.py [published] [simulated]

`published` scores the outside material in ../shared with its own scorer. `simulated` typesets papers and decks from
seeds that neither the tests nor the tuning used, and compares every character.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from estdata.checks import check_item  # noqa: E402
from estdata.exams.read import read_paper  # noqa: E402
from estdata.ingest.cards import add_cards  # noqa: E402
from estdata.workspace import Workspace  # noqa: E402
from tests.support import decks, state_exam, typeset  # noqa: E402

SHARED = ROOT.parent / "shared"
FIRST_SEED = 9_000_000
Counts = tuple[int, int, int, int]


def published() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scans = Path(folder, "scans")
        subprocess.run(
            [sys.executable, SHARED / "tools/rasterise.py", SHARED / "exams/estonian-style", scans], check=True
        )
        for name, kind, path in [
            ("digital papers", "exams", SHARED / "exams"),
            ("real scans", "exams", SHARED / "scans"),
            ("state-exam paper, rasterised", "exams", scans),
            ("cards", "cards", SHARED / "cards"),
        ]:
            printed = subprocess.check_output([sys.executable, SHARED / "tools/score.py", kind, path], text=True)
            print(name, json.loads(printed.splitlines()[-1]))


def counts(found: Sequence[Any], expected: int, is_right: Callable[[Any], bool]) -> Counts:
    """Questions, those that are right, those that are also unflagged, and all unflagged items."""
    unflagged = [item.content for item in found if not item.flags and not check_item(item.content)]
    return expected, sum(is_right(item.content) for item in found), sum(map(is_right, unflagged)), len(unflagged)


def paper(seed: int) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        _, questions, *files = typeset.random_paper(Path(folder), seed)
        found = read_paper(*files).reading().candidates
    return counts(found, len(questions), lambda content: any(typeset.is_right(content, q) for q in questions))


def exam(seed: int) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        tasks, _, *files = state_exam.random_exam(Path(folder), seed)
        found = read_paper(*files).reading().candidates
    wanted = [(question, task.instruction) for task in tasks for question in task.expected]
    return counts(found, len(wanted), lambda content: any(state_exam.is_right(content, *each) for each in wanted))


def deck(seed: int) -> Counts:
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder, "workspace")) as workspace:
        questions = decks.scan_deck(Path(folder, "deck"), decks.Design.random(random.Random(seed)), seed=seed)
        list(add_cards(workspace, [Path(folder, "deck")], jobs=1))
        found = list(workspace.items("trivia"))
    return counts(
        found, len(questions), lambda content: (content.question, content.options, content.answer) in questions
    )


def simulated() -> None:
    for name, score, how_many in [("papers", paper, 200), ("state exams", exam, 100), ("decks", deck, 20)]:
        with ProcessPoolExecutor() as pool:
            results = pool.map(score, range(FIRST_SEED, FIRST_SEED + how_many))
            total, right, clean, unflagged = map(sum, zip(*results, strict=True))
        shares = f"right {right / total:.3f}, clean {clean / total:.3f}, precision {clean / unflagged:.3f}"
        print(f"{how_many} {name}, {total} questions: {shares}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["published", "simulated"]:
        {"published": published, "simulated": simulated}[part]()
