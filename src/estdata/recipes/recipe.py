"""Reading a recipe. All of it is checked before any of it runs."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from estdata.errors import InputError, UsageError
from estdata.files import read_text
from estdata.items import Record, explain
from estdata.recipes.steps import STEPS, ReleaseStep, Step
from estdata.shipped import shipped

_Table = TypeVar("_Table", bound=Record)


class _Header(Record):
    description: str = ""
    base: str = "recipe"


@dataclass(frozen=True)
class Recipe:
    """Each step comes with its command's name."""

    steps: list[tuple[str, Step]]
    release: ReleaseStep | None


def find_recipe(name: str | Path) -> Path:
    """A file, or a shipped recipe by its name; `pipelines/NAME.toml` works outside a checkout too."""
    path, folder = Path(name), shipped("pipelines")
    if path.is_file():
        return path
    if path.parent.as_posix() in (".", "pipelines") and (own := folder / f"{path.stem}.toml").is_file():
        return own
    names = ", ".join(sorted(recipe.stem for recipe in folder.glob("*.toml")))
    raise InputError(path, "is not a recipe", f"name a TOML file or one of {names}")


def load_recipe(path: Path) -> Recipe:
    try:
        tables = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path}: is not TOML ({error}); correct that line") from error
    _check_keys(path, "the recipe", tables, [*_Header.model_fields, *STEPS, "release"])
    header = _parse(path, "the recipe", _Header, {k: v for k, v in tables.items() if k in _Header.model_fields})
    if header.base not in ("recipe", "current"):
        raise UsageError(f'{path}: base is {header.base!r}; write "recipe" or "current"')
    base = path.parent if header.base == "recipe" else Path()
    steps = [
        (command, _parse(path, f"[[{command}]] number {number}", STEPS[command], table, base))
        for command, listed in tables.items()
        if command in STEPS
        for number, table in enumerate(listed if isinstance(listed, list) else [listed], 1)
    ]
    release = _parse(path, "[release]", ReleaseStep, tables["release"]) if "release" in tables else None
    if not steps and not release:
        raise UsageError(f"{path}: has no steps; add one such as [[declension]]")
    return Recipe(steps, release)


def _parse(path: Path, place: str, model: type[_Table], table: Any, base: Path | None = None) -> _Table:
    if not isinstance(table, dict):
        raise UsageError(f"{path}: {place} is not a table of keys; write it as a heading with `key = value` lines")
    table = {key.replace("-", "_").replace("license", "licence"): value for key, value in table.items()}
    _check_keys(path, place, table, list(model.model_fields))
    try:
        return model.model_validate(table, context={"base": base})
    except ValidationError as error:
        raise UsageError(f"{path}: in {place}, {explain(error)}; correct that key") from error


def _check_keys(path: Path, place: str, given: Iterable[str], known: list[str]) -> None:
    for key in given:
        if key not in known:
            close = get_close_matches(key, known, 1)
            remedy = f"did you mean {close[0]!r}?" if close else f"its keys are {', '.join(known)}"
            raise UsageError(f"{path}: {place} has the unknown key {key!r}; {remedy}")
