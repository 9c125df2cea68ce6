"""A Label Studio server on loopback, with its data in one folder."""

import json
import os
import re
import secrets
import socket
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from estdata.errors import ServiceError, UsageError
from estdata.labelstudio.install import install

EMAIL = "curator@example.com"
DEFAULT_PORT = 8080
START_SECONDS = 600
_PRIVATE = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
# Label Studio obeys unprefixed variables such as HOST and DEBUG, and has no use for the user's API keys.
_INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA")


@dataclass(frozen=True)
class LocalServer:
    url: str
    email: str
    log: Path
    process: "subprocess.Popen[bytes]"
    password: str = field(repr=False)
    token: str = field(repr=False)


@contextmanager
def serve(
    folder: Path,
    port: int | None = None,
    password: str | None = None,
    token: str | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Iterator[LocalServer]:
    """Run a server until the block ends. With no `port` it takes 8080, or a free one; with no `password`, a new one."""
    if token and not re.fullmatch("[0-9A-Za-z]{16,40}", token):
        raise UsageError(
            "a local server's LABEL_STUDIO_API_KEY must be 16 to 40 letters and digits; change or unset it"
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / "serving.lock", timeout=1))
        except Timeout:
            raise ServiceError(f"Label Studio is already running for {folder}; use it, or stop it first") from None
        address, log = folder / "address", folder / "server.log"
        address.unlink(missing_ok=True)
        stack.callback(address.unlink, missing_ok=True)
        python = install(say)
        port, password = _free_port(port), password or secrets.token_urlsafe(12)
        url = f"http://127.0.0.1:{port}"
        say("Starting Label Studio; the first start takes about a minute")
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _PRIVATE
        process = subprocess.Popen(
            [python, "-I", "-u", Path(__file__).with_name("_launch.py")],
            env=environment | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder.resolve())},
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=stack.enter_context(log.open("wb")),
            stderr=subprocess.STDOUT,
            bufsize=0,
        )
        stack.enter_context(process)
        stack.callback(process.terminate)
        assert process.stdin
        settings = {"email": EMAIL, "password": password, "token": token, "port": port}
        process.stdin.write(json.dumps(settings).encode() + b"\n")
        _wait_until_up(process, url, log)
        address.write_text(url)
        yield LocalServer(url, EMAIL, log, process, password, _token(folder))


def running(folder: Path) -> tuple[str, str] | None:
    """The address and token of the server that runs on `folder` now, if one does.

    The token is read from Label Studio's own database, so that no copy of it has to be kept or passed around.
    """
    if not (folder / "address").exists():
        return None
    try:
        # A free lock means that the server was killed, and its port may be another program's by now.
        with FileLock(folder / "serving.lock", timeout=0):
            return None
    except Timeout:
        return (folder / "address").read_text(), _token(folder)


def _token(folder: Path) -> str:
    query = "SELECT key FROM authtoken_token t JOIN htx_user u ON u.id = t.user_id WHERE u.email = ?"
    with closing(sqlite3.connect(folder / "label_studio.sqlite3", timeout=120)) as db:
        return str(db.execute(query, (EMAIL,)).fetchone()[0])


def _free_port(wanted: int | None) -> int:
    for port in [DEFAULT_PORT, 0] if wanted is None else [wanted]:
        try:
            with socket.create_server(("127.0.0.1", port)) as probe:
                return int(probe.getsockname()[1])
        except OSError:
            continue
    raise ServiceError(f"port {wanted} is in use or not allowed; choose another with --port")


def _wait_until_up(process: "subprocess.Popen[bytes]", url: str, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(trust_env=False, timeout=60) as client:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if client.get(f"{url}/health/").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.3)
    raise ServiceError(f"Label Studio did not start; the end of {log} says why")
