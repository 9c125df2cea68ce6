"""Commands that freeze, compare and publish releases."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from estdata.cli.common import AsJson, new_app, open_workspace, print_json, print_table, printable, say

app = new_app()

RELEASE_HELP = "A version, a release's folder, or OWNER/NAME@VERSION on the Hub."


@app.command()
def release(
    ctx: typer.Context,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="Such as 1.0 or 2026-05.")],
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Let drafts in too; the card says so.")] = False,
    layout: Annotated[
        Literal["estdata", "taltech"], typer.Option(help="taltech adds the published Estonian sets' columns.")
    ] = "estdata",
    sets: Annotated[list[str] | None, typer.Option("--set", metavar="NAME", help="Only this set; repeatable.")] = None,
) -> None:
    """Freeze the verified and audited items as an immutable dataset, with its card and tasks."""
    from estdata.release.snapshot import make_release

    made = make_release(open_workspace(ctx), version, sets=sets or (), unreviewed=unreviewed, layout=layout)
    manifest = made.release.manifest
    rows = ([p.config, manifest.sets[p.set].kind, p.counts["test"], p.counts.get("fewshot", 0)] for p in manifest.parts)
    print_table(["config", "kind", "test", "fewshot"], rows)
    for name, counts in made.left_out.items():
        say(f"{name}: left out " + ", ".join(f"{n} {why}" for why, n in counts.items()))
    say(f"Wrote {made.release.folder}" if made.is_new else f"{made.release.folder} already holds exactly this")


@app.command()
def diff(
    ctx: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", help=RELEASE_HELP)],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    as_json: AsJson = False,
) -> None:
    """List the items that were added, changed and removed between two releases."""
    from estdata.release.diff import diff_releases
    from estdata.release.manifest import find_release

    differences = diff_releases(*(find_release(name, ctx.obj / "releases") for name in (old, new)))
    if as_json:
        print_json([asdict(difference) for difference in differences])
    elif differences:
        rows = ([d.change, d.id, d.set, ", ".join(d.fields), d.text] for d in differences)
        print_table(["change", "id", "set", "fields", "item"], rows)
    counts = Counter[str](difference.change for difference in differences)
    say(", ".join(f"{counts[change]} {change}" for change in ("added", "changed", "removed")))


@app.command()
def publish(
    ctx: typer.Context,
    version: Annotated[str, typer.Argument(metavar="VERSION")],
    repo: Annotated[str, typer.Option(metavar="OWNER/NAME", help="The dataset repository; made if need be.")],
    public: Annotated[bool, typer.Option("--public", help="Open to all. Every source needs a licence.")] = False,
    gated: Annotated[
        bool, typer.Option("--gated", help="Public, but files only for those who log in and ask.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and list the files; contact nobody.")] = False,
) -> None:
    """Upload a release to the Hugging Face Hub in one commit, and tag it. Private unless told otherwise."""
    from estdata.release import hub
    from estdata.release.manifest import CHECKSUMS, find_release

    access: hub.Access = "gated" if gated else "public" if public else "private"
    found = find_release(version, ctx.obj / "releases")
    if dry_run:
        hub.check_upload(found, repo, access)
        print(*map(printable, [*found.checksums, CHECKSUMS]), sep="\n")
        say(f"Would upload {len(found.checksums) + 1} files to {repo} ({access}) and tag them {found.version}")
        return
    published = hub.publish(found, repo, access)
    say(f"{'Published' if published.uploaded else 'Already published'}: {found.version} in {repo} ({access})")
    print(published.url)
