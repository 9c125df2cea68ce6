"""Releases on the Hugging Face Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, DatasetInfo, HfApi, errors, get_token

from estdata.errors import EstdataError, ServiceError, UsageError
from estdata.files import file_hash
from estdata.release.manifest import CHECKSUMS, MANIFEST, Manifest, Release

Access = Literal["private", "gated", "public"]
"""From the most closed to the most open."""


@dataclass(frozen=True)
class Published:
    """`uploaded` is False when the Hub already had this version."""

    url: str
    uploaded: bool


@contextmanager
def hub_errors(repo: str) -> Iterator[None]:
    """Turn the Hub client's errors into one line each."""
    try:
        yield
    except errors.HFValidationError as error:
        raise UsageError(f"{repo!r} cannot name a repository; write OWNER/NAME") from error
    except errors.RevisionNotFoundError as error:
        raise ServiceError(f"{repo} has no such version; its tags on the Hub are its versions") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        remedy = "check the name, and that HF_TOKEN gives access to it" if status in (401, 403, 404) else "try again"
        said = " ".join((error.server_message or "").split())[:200]
        raise ServiceError(f"the Hub refused {repo} (HTTP {status} {said}); {remedy}") from error
    except (httpx2.TransportError, ConnectionError, errors.LocalEntryNotFoundError) as error:
        raise ServiceError(f"cannot reach the Hub for {repo}; check the connection and try again") from error


def download(repo: str, version: str | None = None) -> Path:
    with hub_errors(repo):
        api = HfApi()
        if not _fetch(api, repo, version, MANIFEST):
            raise EstdataError(f"{repo} is not an estdata release; `estdata import` makes items of other datasets")
        return Path(api.snapshot_download(repo, repo_type="dataset", revision=version))


def check_upload(release: Release, repo: str, access: Access) -> None:
    """All that can be checked without the Hub."""
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo, re.ASCII):
        raise UsageError(f"{repo!r} cannot name a repository; write OWNER/NAME")
    if access != "private":
        _check_licences(release.manifest)


def _check_licences(manifest: Manifest) -> None:
    for name, entry in manifest.sets.items():
        if bare := [s.name for s in entry.sources if (s.licence or "").strip().lower() in ("", "unknown", "none")]:
            raise EstdataError(
                f"the set {name} of release {manifest.version} has no licence for {bare[0]}, so it may not be public; "
                "state one with `estdata sources set SOURCE --licence ...` and make a new release"
            )


def publish(release: Release, repo: str, access: Access = "private") -> Published:
    """One commit and a tag. Repeating it finishes what is unfinished, and otherwise changes nothing."""
    check_upload(release, repo, access)
    if not get_token():
        raise ServiceError("there is no Hugging Face token; set HF_TOKEN to one that may write, or run `hf auth login`")
    api = HfApi()
    with hub_errors(repo):
        # Private at first, so that nothing is in the open before its gate is.
        url = api.create_repo(repo, repo_type="dataset", private=True, exist_ok=True)
        info = api.dataset_info(repo)
        now: Access = "private" if info.private else "gated" if info.gated else "public"
        if get_args(Access).index(now) > get_args(Access).index(access):
            raise EstdataError(f"{repo} is already {now}; add --{now}, or publish to another repository")
        tags = [tag.name for tag in api.list_repo_refs(repo, repo_type="dataset").tags]
        if release.version in tags and not _holds(api, repo, release.version, release):
            raise EstdataError(
                f"{repo} has another release tagged {release.version}; tags never move, so use a new version"
            )
        if now == "private" != access:
            # Opening a repository opens its history too.
            for tag in tags:
                if earlier := _fetch(api, repo, tag, MANIFEST):
                    _check_licences(Manifest.model_validate_json(earlier.read_bytes()))
        if release.version not in tags:
            commit = info.sha if _holds(api, repo, info.sha, release) else _commit(api, repo, info, release)
            api.create_tag(repo, repo_type="dataset", tag=release.version, revision=commit)
        if now != access:
            api.update_repo_settings(
                repo, repo_type="dataset", private=False, gated="auto" if access == "gated" else False
            )
    return Published(f"{url}/tree/{release.version}", uploaded=release.version not in tags)


def _fetch(api: HfApi, repo: str, revision: str | None, name: str) -> Path | None:
    try:
        return Path(api.hf_hub_download(repo, name, repo_type="dataset", revision=revision))
    except errors.RemoteEntryNotFoundError:
        return None


def _holds(api: HfApi, repo: str, revision: str | None, release: Release) -> bool:
    checksums = _fetch(api, repo, revision, CHECKSUMS)
    return checksums is not None and file_hash(checksums) == release.digest


def _commit(api: HfApi, repo: str, info: DatasetInfo, release: Release) -> str:
    there = {file.rfilename for file in info.siblings or []}
    if MANIFEST not in there and there - {".gitattributes", "README.md"}:
        raise EstdataError(f"{repo} holds files that are not an estdata release; publish to a new repository")
    names = [*release.checksums, CHECKSUMS]
    outdated = sorted(name for name in there.difference(names) if name.startswith(("data/", "tasks/")))
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationAdd(name, release.folder / name) for name in names),
        *map(CommitOperationDelete, outdated),
    ]
    message = f"Release {release.version}"
    return api.create_commit(repo, operations, commit_message=message, repo_type="dataset", parent_commit=info.sha).oid
