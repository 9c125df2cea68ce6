"""A loopback stand-in for the part of the Hub's API that publishing and downloading a dataset use."""

import base64
import hashlib
import json
import re
from urllib.parse import unquote, urlsplit

from tests.support.anthropic_standin import Loopback

TOKEN = "hf_standin"
REPO = "eesti/test"


def missing(code):
    return 404, {"error": code}, {"X-Error-Code": code}


def git_oid(data):
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()


class HubStandIn(Loopback):
    """Holds one repository. `commits` maps each commit to its files, and `writes` logs every change in order."""

    def __init__(self):
        self.settings, self.commits, self.tags, self.writes, self.failing = None, {}, {}, [], None

    def env(self, home):
        return {"HF_ENDPOINT": self.url, "HF_TOKEN": TOKEN, "HF_HOME": str(home), "HF_HUB_DISABLE_TELEMETRY": "1"}

    @property
    def head(self):
        return list(self.commits)[-1]

    def commit(self, files):
        self.commits[hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()] = files

    def answer(self, method, url, headers, body):
        path = unquote(urlsplit(url).path)
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {"error": "Invalid credentials in Authorization header"}
        if path == "/api/validate-yaml":
            return 200, {}
        if path == "/api/repos/create":
            existed = self.settings is not None
            if not existed:
                self.settings = {"private": json.loads(body).get("visibility") == "private", "gated": False}
                self.commit({".gitattributes": b""})
            return 409 if existed else 200, {"url": f"{self.url}/datasets/{REPO}"}
        found = re.fullmatch(rf"(?:/api)?/datasets/{REPO}(?:/(\w+))?(?:/([^/]+))?(?:/(.+))?", path)
        if not found or self.settings is None:
            return missing("RepoNotFound")
        action, revision, name = found.groups()
        commit = self.head if revision in (None, "main") else self.tags.get(revision, revision)
        if commit not in self.commits:
            return missing("RevisionNotFound")
        if action and action == self.failing:
            return 403, {"error": "Forbidden"}
        return self._read(action, commit, name) if method in ("GET", "HEAD") else self._write(action, commit, body)

    def _read(self, action, commit, name):
        files = self.commits[commit]
        if action == "refs":
            tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": to} for tag, to in self.tags.items()]
            return 200, {"branches": [], "converts": [], "tags": tags}
        if action == "tree":
            return 200, [
                {"type": "file", "path": p, "size": len(data), "oid": git_oid(data)} for p, data in files.items()
            ]
        if action != "resolve":
            return 200, {
                "id": REPO,
                "sha": commit,
                "siblings": [{"rfilename": path} for path in files],
                **self.settings,
            }
        if name not in files:
            return missing("EntryNotFound")
        return 200, files[name], {"X-Repo-Commit": commit, "ETag": f'"{git_oid(files[name])}"'}

    def _write(self, action, commit, body):
        if action == "preupload":
            paths = [file["path"] for file in json.loads(body)["files"]]
            return 200, {"files": [{"path": path, "uploadMode": "regular", "shouldIgnore": False} for path in paths]}
        self.writes.append(action)
        if action == "settings":
            wanted = json.loads(body)
            self.settings = {"private": wanted["visibility"] == "private", "gated": wanted["gated"]}
            return 200, {}
        if action == "tag":
            tag = json.loads(body)["tag"]
            taken = tag in self.tags
            self.tags.setdefault(tag, commit)
            return (409, {"error": "Tag reference exists already"}) if taken else (200, {})
        files = dict(self.commits[commit])
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        self.commit(files)
        return 200, {"commitUrl": f"{self.url}/datasets/{REPO}/commit/{self.head}", "commitOid": self.head}
