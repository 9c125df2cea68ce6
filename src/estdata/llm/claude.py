"""Claude, through the anthropic SDK."""

import base64
from collections.abc import Iterator
from typing import Any

import anthropic
from anthropic.types import Message

from estdata.errors import UsageError
from estdata.llm.client import Client
from estdata.llm.messages import Reply, Request, Settings, Status, one_line, rejection
from estdata.llm.names import Address

_STOPS: dict[str | None, Status] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "pause_turn": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "malformed",
}


class Claude(Client):
    sdk = anthropic

    def __init__(self, address: Address, settings: Settings) -> None:
        super().__init__(address, settings)
        if settings.effort in ("none", "minimal"):
            raise UsageError(f"Claude has no effort {settings.effort!r}; use low, medium, high, xhigh or max")
        self._messages = anthropic.Anthropic(
            api_key=address.key or "none", base_url=address.url, max_retries=settings.retries, timeout=settings.timeout
        ).messages

    def parameters(self, request: Request) -> dict[str, Any]:
        """The body of a request. This API takes no temperature."""
        sources = (
            {"type": "base64", "media_type": "image/png", "data": base64.b64encode(png).decode()}
            for png in request.images
        )
        content = [*({"type": "image", "source": source} for source in sources), {"type": "text", "text": request.user}]
        output: dict[str, Any] = {"effort": self.settings.effort} if self.settings.effort else {}
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
        optional = {"system": request.system, "output_config": output}
        return {
            "model": self.address.name,
            "max_tokens": request.max_tokens,
            "messages": [{"role": "user", "content": content}],
        } | {name: value for name, value in optional.items() if value}

    def send(self, request: Request) -> Reply:
        parameters = self.parameters(request)
        # Not `parse`, which raises on cut-off JSON before the stop reason can be seen.
        with self.calling():
            return _reply(self._messages.create(**parameters))

    def submit(self, bodies: dict[str, dict[str, Any]]) -> str:
        """Start a Message Batch of these bodies, each under its custom ID."""
        requests: Any = [{"custom_id": custom_id, "params": body} for custom_id, body in bodies.items()]
        with self.calling():
            return self._messages.batches.create(requests=requests).id

    def has_ended(self, batch_id: str) -> bool | None:
        """None for a batch that is deleted, or so old that its results are gone."""
        with self.calling():
            try:
                batch = self._messages.batches.retrieve(batch_id)
            except anthropic.NotFoundError:
                return None
        return None if batch.archived_at else batch.processing_status == "ended"

    def results(self, batch_id: str) -> Iterator[tuple[str, Reply]]:
        with self.calling():
            for line in self._messages.batches.results(batch_id):
                if line.result.type == "succeeded":
                    yield line.custom_id, _reply(line.result.message)
                elif line.result.type == "errored":
                    error = line.result.error.error
                    status = 400 if error.type == "invalid_request_error" else 500
                    yield line.custom_id, rejection(status, one_line(error.message, self.address.key))
                else:
                    yield line.custom_id, Reply("failed", detail=f"{line.result.type} in batch {batch_id}")


def _reply(message: Message) -> Reply:
    return Reply(
        _STOPS.get(message.stop_reason, "ok"),
        "".join(block.text for block in message.content if block.type == "text"),
        input_tokens=message.usage.input_tokens,
        output_tokens=message.usage.output_tokens,
    )
