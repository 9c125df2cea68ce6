"""People's votes, through Label Studio. The server is given texts and a random key, and never a model's name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from estdata.errors import EstdataError, ServiceError, UsageError
from estdata.eval.arena.folder import Arena, Pair
from estdata.eval.arena.votes import LEFT_POINTS, Vote, read_votes, write_votes
from estdata.eval.remarks import Remarks
from estdata.files import read_text
from estdata.labelstudio.connection import Connection, Project
from estdata.shipped import shipped


@dataclass(frozen=True)
class Screen:
    title: str
    keep_marker: str
    config: str
    guideline: str


def screen_in(lang: str) -> Screen:
    folder = shipped("annotation") / "arena"
    if lang not in (known := sorted(path.stem for path in folder.glob("*.toml"))):
        raise UsageError(f"the arena's screen exists in {' and '.join(known)}, not in {lang!r}; use one of them")
    words = tomllib.loads(read_text(folder / f"{lang}.toml"))
    config = jinja2.Template(read_text(folder / "config.xml"), autoescape=True).render(words=words)
    return Screen(words["title"], words["keep_marker"], config, words["guideline"])


def push(
    arena: Arena, server: Connection, pairs: Sequence[Pair], screen: Screen | None = None, annotators: int | None = None
) -> tuple[str, int]:
    """Send the pairs that the server lacks. Returns the project's address and how many were sent."""
    with arena.locked():
        if project := _project(arena, server):
            shown = (screen.config, screen.guideline) if screen else (project.config, project.guideline)
            project = server.update_project(project, *shown, annotators or project.annotators)
        else:
            screen = screen or screen_in("et")
            description = f"{screen.keep_marker} {arena.marker()}"
            project = server.create_project(screen.title, description, screen.config, screen.guideline, annotators or 1)
        there = set(server.task_keys(project).values())
        tasks = (
            (pair.key, {"question": pair.question, "left": pair.left_text, "right": pair.right_text, "task": pair.key})
            for pair in pairs
            if pair.key not in there
        )
        return project.url, sum(server.add_tasks(project, tasks))


def pull(arena: Arena, server: Connection, remarks: Remarks) -> list[Vote]:
    """Store and return the votes, one a person and pair, the latest counting. Votes pulled earlier are never lost."""
    if not (pairs := {pair.key: pair for pair in arena.pairs()}):
        raise EstdataError("the arena has no pairs; run `estdata arena push` first")
    if not (project := _project(arena, server)):
        raise ServiceError(
            f"{server.url} has no project for this arena; use the server it was pushed to, or push again"
        )
    with arena.locked():
        votes = {(vote.pair, vote.voter): vote for vote in people_votes(arena)}
        unusable = []
        for found in (annotation for page in server.annotations(project) for annotation in page):
            winner, pair = "".join(found.values.get("winner", [])), pairs.get(found.key)
            # Label Studio can save one task's form under the next, when Submit is pressed while that is loading.
            if pair and winner in LEFT_POINTS and set(found.values.get("task", [pair.key])) == {pair.key}:
                vote = Vote(pair.left, pair.right, winner, pair.key, found.annotator)
                votes[pair.key, found.annotator] = vote
            else:
                unusable.append(found.task_id)
        remarks.note_about(unusable, "Left out, with no choice or with another pair's, tasks")
        if votes:
            write_votes(arena.votes, votes.values())
    return list(votes.values())


def people_votes(arena: Arena) -> list[Vote]:
    if not arena.votes.exists():
        return []
    remarks = Remarks()
    votes = read_votes(arena.votes, remarks)
    if remarks.errors:
        raise remarks.errors[0]
    return votes


def _project(arena: Arena, server: Connection) -> Project | None:
    marker = arena.marker()
    return next((project for project in reversed(server.projects()) if marker in project.description), None)
