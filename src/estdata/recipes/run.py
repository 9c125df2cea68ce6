"""Running a recipe."""

from collections.abc import Iterator

from estdata.errors import EstdataError, UsageError
from estdata.ingest.store import Outcome
from estdata.recipes.recipe import Recipe
from estdata.recipes.steps import ReleaseStep, Say
from estdata.release.snapshot import Made, make_release
from estdata.workspace import Workspace


def run_steps(workspace: Workspace, recipe: Recipe, say: Say = lambda message: None) -> Iterator[Outcome]:
    """Every step, whatever became of those before it. A source that is up to date is skipped."""
    for command, step in recipe.steps:
        say(f"[{command}] {step.set}")
        try:
            yield from step.run(workspace, say)
        except UsageError:
            raise
        except EstdataError as error:
            yield Outcome(step.set, errors=[error])


def run_release(
    workspace: Workspace, recipe: Recipe, version: str | None = None, unreviewed: bool = False
) -> Made | None:
    """The recipe's release, if it has one or `version` asks for one. Call it only after steps with no errors."""
    if not (version := version or (recipe.release and recipe.release.version)):
        return None
    step = recipe.release or ReleaseStep(version=version)
    sets = step.sets or [own.set for _, own in recipe.steps]
    return make_release(workspace, version, sets=sets, unreviewed=unreviewed or step.unreviewed, layout=step.layout)
