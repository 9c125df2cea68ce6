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
    workspace: Workspace,
    recipe: Recipe,
    version: str | None = None,
    unreviewed: bool = False,
    say: Say = lambda message: None,
) -> Made | None:
    """The recipe's release, or the `version` asked for, once review has begun. Call it only if no step failed."""
    step = recipe.release or (ReleaseStep(version=version) if version else None)
    if not step:
        return None
    sets = step.sets or [own.set for _, own in recipe.steps] or list(workspace.sets())
    unreviewed = unreviewed or step.unreviewed
    if not unreviewed and not any(item.status == "verified" for name in sets for item in workspace.items(name)):
        say("[release] waits for review: `estdata review push SET`, then run this again, or give --unreviewed")
        return None
    return make_release(workspace, version or step.version, sets=sets, unreviewed=unreviewed, layout=step.layout)
