"""A model's checkpoints: subfolders of its folder, or branches and tags on the Hub."""

import gc
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from estdata.errors import ServiceError, UsageError
from estdata.eval.engines import Engine


@dataclass(frozen=True)
class Checkpoint:
    """`pretrained` and `revision` are what loads it."""

    step: int
    pretrained: str
    revision: str | None


def step_in(name: str) -> int | None:
    """The step in names such as step1000, stage1-step1000-tokens5B, checkpoint-500 and 20k."""
    number = r"(\d+)(k(?![a-z]))?"
    found = re.search(rf"(?:step|checkpoint|ckpt|iter)s?[-_ ]?{number}", name, re.I) or re.fullmatch(number, name, re.I)
    return int(found[1]) * (1000 if found[2] else 1) if found else None


def find_checkpoints(pretrained: str, patterns: Sequence[str]) -> list[Checkpoint]:
    """Those whose names match a pattern, by step."""
    folder = Path(pretrained)
    if folder.is_dir():
        names = [path.parent.name for path in folder.glob("*/config.json")]
    elif any(set(pattern) & set("*?[") for pattern in patterns):
        names = _refs(pretrained)
    else:
        names = list(patterns)
    found: dict[int, Checkpoint] = {}
    for pattern in patterns:
        steps = {name: step for name in names if fnmatchcase(name, pattern) and (step := step_in(name)) is not None}
        if not steps:
            raise UsageError(f"{pretrained} has no checkpoint {pattern!r} named like step1000 or checkpoint-500")
        for name, step in steps.items():
            point = (
                Checkpoint(step, str(folder / name), None) if folder.is_dir() else Checkpoint(step, pretrained, name)
            )
            if found.setdefault(step, point) != point:
                raise UsageError(f"{name} and another checkpoint are both at step {step}; narrow --checkpoints")
    return [found[step] for step in sorted(found)]


def sweep(
    pretrained: str,
    patterns: Sequence[str],
    load: Callable[[str, str | None], Engine],
    examine: Callable[[Engine, str, int], None],
    say: Callable[[str], None],
) -> int:
    """Examine each checkpoint under the model's name and its step. Returns how many could not be loaded."""
    name = Path(pretrained).resolve().name if Path(pretrained).is_dir() else pretrained
    checkpoints, failed = find_checkpoints(pretrained, patterns), 0
    for number, point in enumerate(checkpoints, 1):
        say(f"Checkpoint {number} of {len(checkpoints)}, step {point.step}")
        try:
            examine(load(point.pretrained, point.revision), name, point.step)
        except ServiceError as error:
            failed += 1
            say(f"error: step {point.step}: {error}")
        # The weights must be gone before the next ones are loaded.
        gc.collect()
    return failed


def _refs(repo: str) -> list[str]:
    from huggingface_hub import list_repo_refs

    from estdata.release.hub import hub_errors

    with hub_errors(repo):
        refs = list_repo_refs(repo)
    return [ref.name for ref in (*refs.branches, *refs.tags)]
