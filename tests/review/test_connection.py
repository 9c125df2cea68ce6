"""Replies that the real server does not give on demand, from a stand-in on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlparse

import pytest

from estdata.errors import ServiceError
from estdata.labelstudio.connection import Connection, Project
from tests.review.samples import CAPITAL, store


@contextmanager
def stand_in(answer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, reply = answer(parse_qs(urlparse(self.path).query), json.loads(body or "null"))
            self.send_response(status)
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("count", [0, 100, 101, 201])
def test_pages_capped_at_a_hundred_are_all_read_and_none_past_the_end(count):
    def answer(query, _):
        start = (int(query["page"][0]) - 1) * 100
        rows = [{"id": n, "maximum_annotations": 1} for n in range(start, min(start + 100, count))]
        return (200, {"count": count, "results": rows}) if rows or not start else (404, {})

    with stand_in(answer) as url, Connection(url, "token") as connection:
        assert [project.id for project in connection.projects()] == list(range(count))


def test_a_batch_too_large_for_a_proxy_is_halved():
    arrived = []

    def answer(_, tasks):
        if len(tasks) > 2:
            return 413, "<html>Too large</html>"
        arrived.extend(task["meta"]["key"] for task in tasks)
        return 201, {}

    with stand_in(answer) as url, Connection(url, "token") as connection:
        assert sum(connection.add_tasks(Project(1, "", "", "", "", 1), [(key, {}) for key in "abcde"])) == 5
    assert arrived == list("abcde")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, "<html>"), "does not answer as Label Studio"),
        ((404, "<html>"), "HTTP 404"),
        ((502, "<html>"), "HTTP 502"),
    ],
)
def test_other_replies_get_one_line(reply, message):
    with (
        stand_in(lambda *_: reply) as url,
        Connection(url, "t") as connection,
        pytest.raises(ServiceError, match=message),
    ):
        connection.projects()


def test_a_server_that_is_down_or_not_named_gets_one_line(workspace, estdata):
    store(workspace, [CAPITAL])
    with stand_in(None) as url:
        pass
    for env, exit_code, message in [
        ({"LABEL_STUDIO_URL": url, "LABEL_STUDIO_API_KEY": "secret"}, 1, "does not answer"),
        ({"LABEL_STUDIO_URL": url}, 2, "LABEL_STUDIO_API_KEY is not set"),
        ({}, 1, "estdata review serve"),
    ]:
        [line] = estdata("review", "push", "exams", env=env, exit_code=exit_code).stderr.splitlines()
        assert message in line
        assert "secret" not in line
