"""A loopback stand-in for Anthropic's Messages and Message Batches APIs, after their API reference.

    with AnthropicStandIn(lambda request: {"lines": [1, 2]}) as claude:
        estdata("exams", paper, "--llm", "claude-sonnet-5-6", env=claude.env)     # or Model(claude.model)

The script is given each request's body and returns text, a dict (sent as JSON text), a `Says` or a `Fails`.
"""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

KEY = "standin-key-0123456789"
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Says:
    text: str | None
    stop_reason: str = "end_turn"


@dataclass
class Fails:
    status: int
    message: str = "Something went wrong"

    def body(self):
        return {"type": "error", "error": {"type": ERROR_TYPES[self.status], "message": self.message}}


def user_text(request):
    content = request["messages"][-1]["content"]
    return content if isinstance(content, str) else "".join(b["text"] for b in content if b["type"] == "text")


class Loopback:
    """A server on a free local port. `answer` returns a status and either bytes or a value to send as JSON."""

    def answer(self, method, path, headers, body):
        raise NotImplementedError

    def __enter__(self):
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, value, *extra = outer.answer(self.command, self.path, self.headers, body)
                data = value if isinstance(value, bytes) else json.dumps(value).encode()
                self.send_response(status)
                usual = {"Content-Type": "application/json", "Content-Length": len(data), "retry-after-ms": 1}
                for name, header in (usual | dict(*extra)).items():
                    self.send_header(name, str(header))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(data)

            do_GET = do_HEAD = do_POST = do_PUT = respond

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class AnthropicStandIn(Loopback):
    """`requests` holds every body that reached the script. A batch ends after `polls_until_ended` looks at it."""

    def __init__(self, script, polls_until_ended=0, key=None):
        self.script, self.polls_until_ended, self.key = script, polls_until_ended, key
        self.requests, self.batches = [], {}

    @property
    def env(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": self.key or KEY}

    @property
    def model(self):
        """A model's name that leads here with nothing set in the environment."""
        return f"anthropic:claude-sonnet-5-6@{self.url}"

    def answer(self, method, path, headers, body):
        sent_key = headers.get("x-api-key") or headers.get("Authorization", "").removeprefix("Bearer ")
        if not sent_key or (self.key and sent_key != self.key):
            result = Fails(401, f"invalid x-api-key {sent_key}")
        elif not headers.get("anthropic-version"):
            result = Fails(400, "anthropic-version: header is required")
        elif (method, path) == ("POST", "/v1/messages"):
            result = self._message(json.loads(body))
        elif (method, path) == ("POST", "/v1/messages/batches"):
            result = self._create_batch(json.loads(body)["requests"])
        elif (found := re.fullmatch(r"/v1/messages/batches/(\w+)(/results)?", path)) and found[1] in self.batches:
            self.batches[found[1]]["polls"] += 1
            result = self._results(found[1]) if found[2] else self._batch(found[1])
        else:
            result = Fails(404, "Not found")
        return (result.status, result.body()) if isinstance(result, Fails) else (200, result)

    def _message(self, request):
        if unknown := set(request) - set(MessageCreateParamsNonStreaming.__annotations__):
            return Fails(400, f"{unknown.pop()}: Extra inputs are not permitted")
        if missing := {"model", "max_tokens", "messages"} - set(request):
            return Fails(400, f"{missing.pop()}: Field required")
        if not request["model"].startswith("claude-"):
            return Fails(404, f"model: {request['model']}")
        if not user_text(request).strip():
            return Fails(400, "messages: text content blocks must be non-empty")
        schema = request.get("output_config", {}).get("format", {}).get("schema")
        if schema and schema.get("additionalProperties") is not False:
            return Fails(400, "output_config.format.schema: 'additionalProperties' must be explicitly set to false")
        self.requests.append(request)
        said = self.script(request)
        if isinstance(said, Fails):
            return said
        if not isinstance(said, Says):
            said = Says(said if isinstance(said, str) else json.dumps(said, ensure_ascii=False))
        return {
            "id": f"msg_{len(self.requests):024}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [] if said.text is None else [{"type": "text", "text": said.text}],
            "stop_reason": said.stop_reason,
            "stop_sequence": None,
            "usage": {"input_tokens": len(user_text(request)) // 4 + 8, "output_tokens": len(said.text or "") // 4 + 1},
        }

    def _create_batch(self, requests):
        ids = [request["custom_id"] for request in requests]
        if not ids or len(set(ids)) < len(ids) or not all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", id) for id in ids):
            return Fails(400, "requests: custom_id must be unique and match ^[a-zA-Z0-9_-]{1,64}$")
        results = {}
        for request in requests:
            message = self._message(request["params"])
            failed = isinstance(message, Fails)
            results[request["custom_id"]] = (
                {"type": "errored", "error": message.body()} if failed else {"type": "succeeded", "message": message}
            )
        batch_id = f"msgbatch_{len(self.requests):020}"
        self.batches[batch_id] = {"results": results, "polls": 0}
        return self._batch(batch_id)

    def _batch(self, batch_id):
        batch = self.batches[batch_id]
        ended = batch["polls"] > self.polls_until_ended
        states = [result["type"] if ended else "processing" for result in batch["results"].values()]
        return {
            "id": batch_id,
            "type": "message_batch",
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": {
                s: states.count(s) for s in ("processing", "succeeded", "errored", "canceled", "expired")
            },
            "created_at": "2026-01-01T00:00:00Z",
            "expires_at": "2026-01-02T00:00:00Z",
            "ended_at": "2026-01-01T00:10:00Z" if ended else None,
            "archived_at": None,
            "cancel_initiated_at": None,
            "results_url": f"{self.url}/v1/messages/batches/{batch_id}/results" if ended else None,
        }

    def _results(self, batch_id):
        # The reference promises no order.
        results = reversed(self.batches[batch_id]["results"].items())
        return "".join(json.dumps({"custom_id": id, "result": result}) + "\n" for id, result in results).encode()
