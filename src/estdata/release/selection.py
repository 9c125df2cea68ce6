"""Which of a workspace's items go into a release, and into which part of it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from estdata.items import Choice, Item, MultiChoice
from estdata.release.manifest import Audit, Layout, Part, SetEntry, SourceEntry
from estdata.release.splits import cluster_of, example_clusters
from estdata.review.audit import audit_report
from estdata.workspace import Workspace

DEFAULT_LANG = "et"

PartKey = tuple[str, bool, str | None]
"""The set, whether the items need a picture, and their subject."""


@dataclass(frozen=True, slots=True)
class Place:
    part: PartKey
    review: str
    cluster: str


@dataclass
class Selection:
    """`sets` also holds those from which nothing goes in."""

    sets: dict[str, SetEntry] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    parts: dict[PartKey, Part] = field(default_factory=dict)
    examples: set[str] = field(default_factory=set)


def select(workspace: Workspace, set_names: Sequence[str], unreviewed: bool, layout: Layout) -> Selection:
    selection = Selection()
    for name in set_names:
        selection.sets[name] = _select_set(workspace, name, unreviewed, selection.places)
    clusters: dict[PartKey, Counter[str]] = defaultdict(Counter)
    for place in selection.places.values():
        clusters[place.part][place.cluster] += 1
    everywhere = Counter(place.cluster for place in selection.places.values())
    for (_, pictures, _), here in clusters.items():
        if not pictures:
            selection.examples |= example_clusters(here, everywhere)
    order = sorted(clusters, key=lambda key: (set_names.index(key[0]), key[1], key[2] or ""))
    selection.parts = _named(order, layout)
    return selection


def _select_set(workspace: Workspace, name: str, unreviewed: bool, places: dict[str, Place]) -> SetEntry:
    audit = audit_report(workspace, name)
    # Settled flags count too: a verdict that is silent about the picture does not say that none is needed.
    pictured = {row[0] for row in workspace.db.execute("SELECT item_id FROM flags WHERE code = 'picture'")}
    sources = {source.id: source for source in workspace.sources.all(name)}
    reviews, left_out, machine_made, used, langs = (Counter[str]() for _ in range(5))
    keys: dict[PartKey, PartKey] = {}
    for item in workspace.items(name):
        pictures = item.id in pictured if item.content.needs_picture is None else item.content.needs_picture
        review = _review(item, audited=audit is not None and item.id in audit.covered, pictures=pictures)
        has_crop = any(sources[item.source_id].copy_of(region.file) for region in item.origin.regions)
        if review in ("rejected", "flagged") or (review == "unreviewed" and not unreviewed):
            left_out[review] += 1
        elif not _can_be_scored(item, pictures):
            left_out["incomplete"] += 1
        elif pictures and not has_crop:
            left_out["no-picture"] += 1
        else:
            key = (name, pictures, None if pictures else item.info.subject)
            places[item.id] = Place(keys.setdefault(key, key), review, cluster_of(item.content))
            reviews[review] += 1
            used[item.source_id] += 1
            langs[item.info.lang or DEFAULT_LANG] += 1
            machine_made.update(item.content.machine_made)
    entries = [
        SourceEntry(**source.info.model_dump(), name=source.name, sha256=source.sha256, reader=source.reader, items=n)
        for source, n in ((sources[source_id], n) for source_id, n in used.items())
    ]
    return SetEntry(
        kind=workspace.kind_of(name),
        lang=max(langs, key=langs.__getitem__, default=DEFAULT_LANG),
        review=dict(reviews),
        left_out=dict(left_out),
        machine_made=dict(machine_made),
        audit=Audit.model_validate(audit, from_attributes=True) if audit and audit.reviewed else None,
        sources=entries,
    )


def _review(item: Item, audited: bool, pictures: bool) -> str:
    if item.status == "draft":
        return "audited" if audited else "unreviewed"
    # The crop answers that one doubt.
    if item.status == "flagged" and pictures and all(flag.code == "picture" for flag in item.flags):
        return "unreviewed"
    return item.status


def _can_be_scored(item: Item, pictures: bool) -> bool:
    content = item.content
    if isinstance(content, Choice) and content.answer is None:
        return False
    return not isinstance(content, Choice | MultiChoice) or (
        len(content.options) > 1 and (pictures or all(content.options))
    )


def _named(keys: Sequence[PartKey], layout: Layout) -> dict[PartKey, Part]:
    text_parts = Counter(name for name, pictures, _ in keys if not pictures)
    configs, slugs = {name.casefold() for name, _, _ in keys}, set[str]()
    parts = {}
    for name, pictures, subject in keys:
        if pictures:
            config = _unused(f"{name}-pictures", configs)
        elif layout == "taltech" and subject and subject != name:
            config = _unused(re.sub(r'[<>:"/\\|?*\[\]]', "_", subject), configs)
        elif text_parts[name] > 1:
            # Spaces and brackets in a config's name break the Hub's viewer.
            config = _unused(f"{name}-" + "_".join(re.findall(r"\w+", subject or "") or ["other"]), configs)
        else:
            config = name
        ascii_name = unicodedata.normalize("NFKD", config).encode("ascii", "ignore").decode()
        slug = _unused("_".join(re.findall("[a-z0-9]+", ascii_name.lower()))[:60] or "set", slugs)
        parts[name, pictures, subject] = Part(config=config, slug=slug, set=name, subject=subject, pictures=pictures)
    return parts


def _unused(name: str, taken: set[str]) -> str:
    candidates = (name if n == 1 else f"{name}_{n}" for n in range(1, len(taken) + 2))
    free = next(candidate for candidate in candidates if candidate.casefold() not in taken)
    taken.add(free.casefold())
    return free
