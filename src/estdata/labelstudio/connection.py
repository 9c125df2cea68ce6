"""Projects, tasks and annotations on a Label Studio server, with every failure turned into one line."""

import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, Self

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from estdata.errors import ServiceError, UsageError
from estdata.labelstudio.local import running

PAGE_SIZE = 1000
BATCH_TASKS, BATCH_BYTES = 1000, 8_000_000
MAX_TITLE = 50
TIMEOUT = httpx.Timeout(600, connect=10)

Json = dict[str, Any]


@dataclass(frozen=True)
class Project:
    id: int
    url: str
    description: str
    config: str
    guideline: str
    annotators: int


@dataclass(frozen=True)
class Annotation:
    """A submitted annotation. `values` holds each control's texts or choices, under the control's name."""

    task_id: int
    key: str
    annotator: str
    updated_at: str
    values: dict[str, list[str]]


def connect(local_folder: Path) -> "Connection":
    """To the server that LABEL_STUDIO_URL names, or else to the one that `serve` runs on `local_folder`."""
    url = os.environ.get("LABEL_STUDIO_URL", "").strip().rstrip("/")
    token = os.environ.get("LABEL_STUDIO_API_KEY", "").strip()
    if not (url and token) and (local := running(local_folder)) and url in ("", local[0]):
        return Connection(*local)
    if not url:
        raise ServiceError(
            "Label Studio is not running for this workspace; start `estdata review serve` in another terminal, "
            "or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY"
        )
    if not token:
        raise UsageError("LABEL_STUDIO_API_KEY is not set; copy a token from Account & Settings in Label Studio")
    return Connection(url, token)


class Connection:
    """Each task carries a key of the caller's in its `meta`, which pages never show and the server never changes."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        if not _is_plain_address(self.url):
            raise UsageError("LABEL_STUDIO_URL must look like https://host:port, with no user name or password in it")
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise UsageError("LABEL_STUDIO_API_KEY has characters that no token has; copy the token alone")
        # A proxy cannot reach this machine's loopback, and should not see its token.
        self._http = httpx.Client(timeout=TIMEOUT, trust_env=httpx.URL(self.url).host not in ("127.0.0.1", "localhost"))
        with self._explained():
            self._sdk = LabelStudio(base_url=self.url, api_key=token, httpx_client=self._http, max_retries=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def projects(self) -> list[Project]:
        include = "id,description,label_config,expert_instruction,maximum_annotations"
        pages = self._pages("projects/", "results", "count", {"include": include, "ordering": "id"})
        return [self._project(found) for page in pages for found in page]

    def create_project(self, title: str, description: str, config: str, guideline: str, annotators: int) -> Project:
        """`guideline` is HTML. Tasks are served in the order they were added, each to `annotators` people."""
        settings = {"title": title[:MAX_TITLE], "description": description} | _settings(config, guideline, annotators)
        return self._project(self._call("POST", "projects/", settings))

    def update_project(self, project: Project, config: str, guideline: str, annotators: int) -> Project:
        now, wanted = _settings(project.config, project.guideline, project.annotators), (config, guideline, annotators)
        changes = {name: value for name, value in _settings(*wanted).items() if value != now[name]}
        return self._project(self._call("PATCH", f"projects/{project.id}/", changes)) if changes else project

    def task_keys(self, project: Project) -> dict[int, str]:
        """The key of each task that has one, by the task's ID, oldest first."""
        return {task["id"]: key for page in self._tasks(project, "id,meta") for task in page if (key := _key(task))}

    def add_tasks(self, project: Project, tasks: Iterable[tuple[str, Json]]) -> Iterator[int]:
        """Send (key, data) pairs in batches, and yield the size of each batch that has arrived."""
        batch: list[Json] = []
        size = 0
        for key, data in tasks:
            batch.append({"data": data, "meta": {"key": key}})
            size += sum(len(value) for value in data.values() if isinstance(value, str))
            if len(batch) >= BATCH_TASKS or size >= BATCH_BYTES:
                yield self._import(project, batch)
                batch, size = [], 0
        if batch:
            yield self._import(project, batch)

    def remove_unannotated(self, project: Project, task_ids: Collection[int]) -> int:
        """The server itself picks the ones without annotations, so that work submitted a moment ago is safe."""
        if not task_ids:
            return 0
        chosen = {"selectedItems": {"all": False, "included": list(task_ids)}, "filters": _annotation_count("equal")}
        done = self._call("POST", "dm/actions/", chosen, {"id": "delete_tasks", "project": project.id})
        return int(done["processed_items"])

    def annotations(self, project: Project) -> Iterator[list[Annotation]]:
        """Submitted annotations, a page of whole tasks at a time. Skips and drafts are left out."""
        with self._explained():
            emails = {user.id: user.email for user in self._sdk.users.list()}
        # The list of fields applies to a task's annotations too.
        include = "id,meta,annotations,result,was_cancelled,updated_at,completed_by"
        for page in self._tasks(project, include, annotated=True):
            yield [
                _annotation(task, found, emails)
                for task in page
                for found in sorted(task["annotations"], key=lambda found: found["updated_at"])
                if _key(task) and found["result"] and not found["was_cancelled"]
            ]

    def _tasks(self, project: Project, include: str, annotated: bool = False) -> Iterator[list[Json]]:
        query = {"ordering": ["tasks:id"]} | ({"filters": _annotation_count("greater")} if annotated else {})
        params = {"project": project.id, "include": include, "query": json.dumps(query), "resolve_uri": False}
        return self._pages("tasks/", "tasks", "total", params | ({"fields": "all"} if annotated else {}))

    def _pages(self, path: str, rows: str, total: str, params: Json) -> Iterator[list[Json]]:
        """Ends by the count, because servers cap the page size and answer the page after the last with 404."""
        seen = 0
        for number in count(1):
            page = self._call("GET", path, params=params | {"page": number, "page_size": PAGE_SIZE})
            if rows not in page:
                raise ServiceError(f"{self.url} does not answer as Label Studio does; check LABEL_STUDIO_URL")
            yield page[rows]
            seen += len(page[rows])
            if seen >= page[total] or not page[rows]:
                return

    def _import(self, project: Project, batch: list[Json]) -> int:
        try:
            self._call("POST", f"projects/{project.id}/import", batch)
        except _TooLarge:
            if len(batch) == 1:
                raise
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                self._import(project, half)
        return len(batch)

    def _project(self, found: Json) -> Project:
        texts = [found.get(name) or "" for name in ("description", "label_config", "expert_instruction")]
        url = f"{self.url}/projects/{found['id']}/data"
        return Project(found["id"], url, texts[0], texts[1], texts[2], found["maximum_annotations"])

    def _call(self, method: str, path: str, body: object = None, params: Json | None = None) -> Any:
        """The SDK signs the request. Its typed models are bypassed: on thousands of tasks they cost seconds."""
        with self._explained():
            for renew in (False, True):
                headers = self._sdk.get_auth_headers(refresh=renew)
                reply = self._http.request(method, f"{self.url}/api/{path}", json=body, params=params, headers=headers)
                if reply.status_code != 401:
                    break
            if not reply.is_success:
                is_json = "json" in reply.headers.get("content-type", "")
                raise ApiError(status_code=reply.status_code, body=reply.json() if is_json else None)
            return reply.json()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            remedy = "start it or correct LABEL_STUDIO_URL, then repeat the command"
            raise ServiceError(f"Label Studio at {self.url} does not answer ({cause}); {remedy}") from error
        except json.JSONDecodeError as error:
            raise ServiceError(f"{self.url} does not answer as Label Studio does; check LABEL_STUDIO_URL") from error
        except ApiError as error:
            raise _refusal(self.url, error.status_code or 0, error.body) from error


class _TooLarge(ServiceError):
    pass


def _refusal(url: str, status: int, body: object) -> ServiceError:
    said = body.get("validation_errors") or body.get("detail") if isinstance(body, dict) else None
    cause = " ".join(f"HTTP {status} {said or ''}".split())[:200]
    if status in (401, 403):
        remedy = "set LABEL_STUDIO_API_KEY to a token from its Account & Settings page"
        return ServiceError(f"Label Studio at {url} refused the token ({cause}); {remedy}")
    if status == 413:
        return _TooLarge(f"a task is too large for {url} ({cause}); raise the upload limit of its web server")
    if status == 404 or status < 400:
        remedy = "check that LABEL_STUDIO_URL is the server's own address, and that the project still exists"
        return ServiceError(f"{url} did not have what was asked for ({cause}); {remedy}")
    return ServiceError(f"Label Studio at {url} failed ({cause}); see its log, then repeat the command")


def _is_plain_address(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host) and not parsed.userinfo


def _settings(config: str, guideline: str, annotators: int) -> Json:
    return {"label_config": config.strip(), "expert_instruction": guideline.strip(), "maximum_annotations": annotators}


def _annotation_count(against_zero: str) -> Json:
    condition = {"filter": "filter:tasks:total_annotations", "operator": against_zero, "type": "Number", "value": 0}
    return {"conjunction": "and", "items": [condition]}


def _key(task: Json) -> str:
    return str(task["meta"].get("key", "")) if isinstance(task.get("meta"), dict) else ""


def _annotation(task: Json, found: Json, emails: dict[int, str | None]) -> Annotation:
    values: dict[str, list[str]] = {}
    for region in found["result"]:
        value = region.get("value") or {}
        entries = value.get("text") or value.get("choices") or []
        values.setdefault(region.get("from_name"), []).extend([entries] if isinstance(entries, str) else entries)
    user = found["completed_by"]["id"] if isinstance(found["completed_by"], dict) else found["completed_by"]
    when = datetime.fromisoformat(found["updated_at"]).astimezone(UTC).isoformat(timespec="seconds")
    return Annotation(task["id"], _key(task), emails.get(user) or f"user {user}", when, values)
