"""A dataset on the Hugging Face Hub, as one Parquet file a split."""

import re
import tempfile
from pathlib import Path

from estdata.errors import InputError, ServiceError
from estdata.items import digest

PREFIX = "hf:"
_DATA = ["README.md", *(f"*.{suffix}*" for suffix in ("parquet", "json", "csv", "tsv", "arrow"))]
_ADDRESS = re.compile(r"(?:hf:(?://datasets/)?|https://huggingface\.co/datasets/)(\w[\w.-]*/[\w.-]+)(?:@([\w./-]+))?/?")


def is_hub_name(source: str | Path) -> bool:
    return isinstance(source, str) and source.startswith((PREFIX, "https://huggingface.co/"))


def fetch_dataset(source: str, config: str | None, split: str | None, folder: Path) -> dict[str, Path]:
    """Each split's name as a source, and its file under `folder`."""
    if not (address := _ADDRESS.fullmatch(source)):
        raise InputError(source, "is not a Hub dataset's name", "write hf:OWNER/NAME or hf:OWNER/NAME@REVISION")
    import huggingface_hub

    try:
        snapshot = huggingface_hub.snapshot_download(
            address[1], repo_type="dataset", revision=address[2], allow_patterns=_DATA
        )
    except Exception as error:  # the Hub's client lets its HTTP library's errors through
        cause = f"could not be downloaded ({type(error).__name__})"
        raise ServiceError(
            f"{source}: {cause}; check the name and the connection, and set HF_TOKEN if it is private"
        ) from error
    target = folder / digest(address[1], Path(str(snapshot)).name, config or "")
    if not target.is_dir():
        _convert(source, str(snapshot), config, target)
    files = {path.stem: path for path in sorted(target.glob("*.parquet"))}
    if split and split not in files:
        raise InputError(source, f"has no split {split!r}", f"use one of {', '.join(files)}")
    stem = "/".join(filter(None, [PREFIX + address[1], config]))
    return {f"{stem}/{name}": path for name, path in files.items() if split in (None, name)}


def _convert(source: str, snapshot: str, config: str | None, target: Path) -> None:
    import datasets

    datasets.disable_progress_bars()
    target.parent.mkdir(parents=True, exist_ok=True)
    # A fresh cache, because datasets serves stale rows for a folder that it has seen before.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            splits = datasets.load_dataset(snapshot, config, cache_dir=scratch)
        except Exception as error:  # each file format's loader has errors of its own
            cause = " ".join(str(error).split("Example of usage")[0].replace(snapshot, source).split())[:300]
            raise InputError(
                source, f"cannot be loaded ({cause})", "name a config with --config, or import its files"
            ) from error
        (done := Path(scratch, "splits")).mkdir()
        for name, rows in splits.items():
            rows.to_parquet(done / f"{name}.parquet")
        done.rename(target)
