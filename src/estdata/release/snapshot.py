"""Writing a release. The same items give the same bytes, and a version that exists is never written again."""

import re
import shutil
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
import pyarrow.parquet as pq

from estdata.errors import EstdataError, UsageError
from estdata.files import file_hash
from estdata.ingest.crops import crop_png
from estdata.items import Item, digest
from estdata.release.card import dataset_card
from estdata.release.columns import content_columns, schema_of, to_published
from estdata.release.manifest import CHECKSUMS, MANIFEST, Layout, Manifest, Part, Release
from estdata.release.selection import PartKey, Selection, select
from estdata.release.splits import varied_first
from estdata.release.tasks import write_tasks
from estdata.workspace import Workspace

GROUP_ROWS, GROUP_BYTES = 5000, 16_000_000


@dataclass(frozen=True)
class Made:
    """`is_new` is False when the version already held exactly this. `left_out` counts items by set and reason."""

    release: Release
    is_new: bool
    left_out: dict[str, dict[str, int]]


def make_release(
    workspace: Workspace,
    version: str,
    *,
    sets: Sequence[str] = (),
    unreviewed: bool = False,
    layout: Layout = "estdata",
) -> Made:
    """Freeze the workspace's sets, or the named ones, in `workspace.releases / version`."""
    if not re.fullmatch(r"[A-Za-z0-9]+([._-][A-Za-z0-9]+)*", version) or version == "main" or len(version) > 64:
        raise UsageError(f"{version!r} cannot be a version, which names a folder and a tag; write it as 1.0 or 2026-05")
    if layout not in get_args(Layout):
        raise UsageError(f"there is no layout {layout!r}; use {' or '.join(get_args(Layout))}")
    workspace.releases.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=workspace.releases) as scratch:
        folder = Path(scratch, version)
        # One transaction, so that both passes over the items see the same ones.
        with workspace.transaction():
            selection = select(workspace, sorted(set(sets or workspace.sets())), unreviewed, layout)
            left_out = {name: entry.left_out for name, entry in selection.sets.items() if entry.left_out}
            if not selection.places:
                raise EstdataError(_why_empty(left_out))
            manifest = _write_data(workspace, selection, folder, version, layout)
        (folder / MANIFEST).write_bytes(f"{manifest.model_dump_json(indent=2)}\n".encode())
        (folder / "README.md").write_bytes(dataset_card(manifest).encode())
        write_tasks(manifest, folder / "tasks")
        _seal(folder)
        target = workspace.releases / version
        if is_new := not target.exists():
            shutil.move(folder, target)
        elif Release.open(target).digest != file_hash(folder / CHECKSUMS):
            raise EstdataError(f"release {version} exists with other content and never changes; choose a new version")
    return Made(Release.open(target), is_new, left_out)


def _why_empty(left_out: dict[str, dict[str, int]]) -> str:
    reasons = "; ".join(f"{name}: {n} {why}" for name, counts in left_out.items() for why, n in counts.items())
    if not reasons:
        return "there are no items to release; `estdata exams PAPER` adds some"
    return f"no item can be released ({reasons}); review or audit them, or let drafts in with --unreviewed"


class _SplitWriter:
    """Holds one row group at a time, so that memory does not grow with the set."""

    def __init__(self, folder: Path, part: Part, split: str, schema: pa.Schema) -> None:
        self._folder, self._part, self._split = folder, part, split
        self._path = folder / "data" / part.slug / split
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._writer = pq.ParquetWriter(self._path, schema, compression="zstd")
        self._rows: list[dict[str, Any]] = []
        self._bytes = self._count = 0

    def add(self, row: dict[str, Any]) -> None:
        self._rows.append(row)
        self._count += 1
        self._bytes += len(row.get("text") or row.get("context") or "") + len(row.get("image", {}).get("bytes", ""))
        if len(self._rows) >= GROUP_ROWS or self._bytes >= GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()
        # `load_dataset` keys its cache on the card's list of files, so other rows must come under another name.
        path = self._path.rename(self._path.with_name(f"{self._split}-{file_hash(self._path)[:12]}.parquet"))
        self._part.files[self._split] = path.relative_to(self._folder).as_posix()
        self._part.counts[self._split] = self._count

    def _flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._writer.schema))
        self._rows, self._bytes = [], 0


def _write_data(workspace: Workspace, selection: Selection, folder: Path, version: str, layout: Layout) -> Manifest:
    canary = f"estdata canary {uuid.uuid5(uuid.NAMESPACE_OID, digest(version, *selection.places))}"
    sets = {name: entry for name, entry in selection.sets.items() if entry.review}
    for name, entry in sets.items():
        parts = {key: part for key, part in selection.parts.items() if part.set == name}
        schemas = {key: schema_of(entry.kind, layout, part.pictures) for key, part in parts.items()}
        tests = {key: _SplitWriter(folder, part, "test", schemas[key]) for key, part in parts.items()}
        examples: dict[PartKey, list[dict[str, Any]]] = defaultdict(list)
        for item in workspace.items(name):
            if place := selection.places.get(item.id):
                row = _row(item, layout) | {"review": place.review, "canary": canary}
                if parts[place.part].pictures:
                    row["image"] = {
                        "bytes": crop_png(workspace.sources.get(item.source_id), item.origin, with_answer=False)
                    }
                add = examples[place.part].append if place.cluster in selection.examples else tests[place.part].add
                add(row)
        for writer in tests.values():
            writer.close()
        for key, rows in examples.items():
            writer = _SplitWriter(folder, parts[key], "fewshot", schemas[key])
            for row in varied_first(rows):
                writer.add(row)
            writer.close()
    made_with = installed_version("estdata")
    every_part = list(selection.parts.values())
    return Manifest(version=version, estdata=made_with, layout=layout, canary=canary, sets=sets, parts=every_part)


def _row(item: Item, layout: Layout) -> dict[str, Any]:
    row = content_columns(item.content)
    first = item.origin.regions[0] if item.origin.regions else None
    row |= {
        "id": item.id,
        "level": item.content.level or item.info.level,
        "subject": item.info.subject,
        "year": item.info.year,
        "source": (first and first.file) or item.file,
        "page": first and first.page,
        "printed_number": item.origin.number,
        "licence": item.info.licence,
    }
    return row | to_published(row) if layout == "taltech" else row


def _seal(folder: Path) -> None:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    (folder / CHECKSUMS).write_bytes("".join(f"{file_hash(folder / name)}  {name}\n" for name in names).encode())
    for name in [*names, CHECKSUMS]:
        (folder / name).chmod(0o444)
