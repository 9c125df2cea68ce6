"""What earlier releases hold, for samples that must not overlap them."""

from collections.abc import Iterable

from estdata.release.manifest import Release, find_release, local_releases
from estdata.workspace import Workspace


def released_words(workspace: Workspace, others: Iterable[str] = ()) -> set[str]:
    """Every accepted answer of the word items in the workspace's releases, and in the `others` named."""
    releases = [Release.open(folder) for folder in local_releases(workspace.releases)]
    releases += [find_release(name, workspace.releases) for name in others]
    return {
        answer
        for release in releases
        for part in release.manifest.parts
        if release.manifest.sets[part.set].kind == "words"
        for split in part.files
        for row in release.rows(part, split)
        for answer in (row["word"], *row["answers"])
    }
