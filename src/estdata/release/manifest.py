"""release.json, and reading a release through it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from estdata.errors import InputError, UsageError
from estdata.files import file_hash, read_text
from estdata.items import explain

FORMAT = 1
MANIFEST, CHECKSUMS = "release.json", "SHA256SUMS"

Layout = Literal["estdata", "taltech"]


class Part(BaseModel):
    """The items of one set, or one subject of it, or its items with pictures. `files` and `counts` go by split."""

    config: str
    slug: str
    set: str
    subject: str | None = None
    pictures: bool = False
    files: dict[str, str] = {}
    counts: dict[str, int] = {}


class SourceEntry(BaseModel):
    name: str
    sha256: str
    reader: str
    licence: str | None
    attribution: str | None
    items: int = 0


class Audit(BaseModel):
    sampled: int
    reviewed: int
    errors: int
    upper_bound: float


class SetEntry(BaseModel):
    """`review` counts the items by how they got in, `left_out` the others by why, `machine_made` by field."""

    kind: str
    lang: str
    review: dict[str, int]
    left_out: dict[str, int]
    machine_made: dict[str, int]
    audit: Audit | None
    sources: list[SourceEntry]


class Manifest(BaseModel):
    format: int = FORMAT
    version: str
    estdata: str
    layout: Layout
    canary: str
    sets: dict[str, SetEntry]
    parts: list[Part]


@dataclass(frozen=True)
class Release:
    """`checksums` names every file but the list of checksums itself, and `digest` is that list's hash."""

    folder: Path
    manifest: Manifest
    checksums: dict[str, str]
    digest: str

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Refuses a release that is not as it was made."""
        if not (folder / MANIFEST).is_file():
            raise InputError(folder, f"is not a release: it has no {MANIFEST}", "name a folder from `estdata release`")
        remedy = "restore the release from a copy, or make a new version"
        lines = re.findall(r"^([0-9a-f]{64})  (.+?)\r?$", read_text(folder / CHECKSUMS), re.M)
        checksums = {name: checksum for checksum, name in lines}
        for name, checksum in checksums.items():
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise InputError(folder / CHECKSUMS, f"names {name}, which is outside the release", remedy)
            if not (folder / name).is_file() or file_hash(folder / name) != checksum:
                raise InputError(folder / name, "is missing or has changed since it was released", remedy)
        text = read_text(folder / MANIFEST)
        if (stated := re.search(r'"format": (\d+)', text)) and int(stated[1]) > FORMAT:
            raise InputError(folder, f"was made by a newer estdata (release format {stated[1]})", "upgrade estdata")
        try:
            manifest = Manifest.model_validate_json(text)
        except ValidationError as error:
            raise InputError(folder / MANIFEST, explain(error), remedy) from error
        if unlisted := {MANIFEST, *(name for part in manifest.parts for name in part.files.values())} - set(checksums):
            raise InputError(folder / CHECKSUMS, f"does not list {min(unlisted)}", remedy)
        return cls(folder, manifest, checksums, file_hash(folder / CHECKSUMS))

    @property
    def version(self) -> str:
        return self.manifest.version

    def rows(self, part: Part, split: str) -> Iterator[dict[str, Any]]:
        """A split's rows, streamed, each with its `kind`."""
        import pyarrow.parquet

        if split in part.files:
            kind = {"kind": self.manifest.sets[part.set].kind}
            for batch in pyarrow.parquet.ParquetFile(self.folder / part.files[split]).iter_batches(2000):
                yield from (row | kind for row in batch.to_pylist())

    def all_rows(self) -> Iterator[tuple[Part, str, dict[str, Any]]]:
        """Every item once, with its part and split."""
        for part in self.manifest.parts:
            for split in part.files:
                yield from ((part, split, row) for row in self.rows(part, split))


def local_releases(releases: Path) -> list[Path]:
    """The folders of a workspace's releases."""
    return sorted(path.parent for path in releases.glob(f"[!.]*/{MANIFEST}"))


def find_release(name: str, releases: Path) -> Release:
    """A version among `releases`, a folder, or OWNER/NAME[@VERSION] on the Hub."""
    for folder in (releases / name, Path(name)):
        if name and (folder / MANIFEST).is_file():
            return Release.open(folder)
    if Path(name).is_dir():
        return Release.open(Path(name))
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+(@[\w./-]+)?", name) and not Path(name).parent.is_dir():
        from estdata.release.hub import download

        return Release.open(download(*name.split("@")))
    known = ", ".join(folder.name for folder in local_releases(releases)) or "none yet"
    raise UsageError(f"there is no release {name!r}; name a version ({known}), a folder, or OWNER/NAME@VERSION")
