"""OpenAI's chat API, and the servers that speak it, through the openai SDK."""

import base64
import json
from typing import Any

import openai

from estdata.llm.client import Client, Rejected
from estdata.llm.messages import Reply, Request, Settings, Status, error_message, one_line, rejection
from estdata.llm.names import OPENAI_URL, Address

_FINISHES: dict[str, Status] = {"length": "truncated", "content_filter": "refused", "error": "failed"}


class Compatible(Client):
    sdk = openai

    def __init__(self, address: Address, settings: Settings) -> None:
        super().__init__(address, settings)
        self._takes_temperature = True
        # A key is always passed, so that the SDK never sends OPENAI_API_KEY to another server.
        self._chat = openai.OpenAI(
            api_key=address.key or "none", base_url=address.url, max_retries=settings.retries, timeout=settings.timeout
        ).chat.completions

    def send(self, request: Request) -> Reply:
        parameters = self._parameters(request)
        try:
            with self.calling():
                return self._reply(self._chat.create(**parameters), greedy=parameters.get("temperature") == 0)
        except Rejected as error:
            # Reasoning models take no temperature, and say so only when given one.
            if "temperature" not in parameters or "temperature" not in error.reply.detail:
                raise
            self._takes_temperature = False
            return self.send(request)

    def _parameters(self, request: Request) -> dict[str, Any]:
        urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in request.images)
        images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        content = [*images, {"type": "text", "text": request.user}] if images else request.user
        # OpenAI's newer models refuse `max_tokens`, while some other servers ignore its successor.
        limit = "max_completion_tokens" if self.address.url == OPENAI_URL else "max_tokens"
        parameters: dict[str, Any] = {"model": self.address.name, limit: request.max_tokens}
        system = request.system
        if request.schema:
            schema = request.schema.model_json_schema()
            # Local servers enforce the schema without showing it to the model.
            system = f"{system or ''}\n\nReply with JSON of this schema:\n{json.dumps(schema, ensure_ascii=False)}"
            parameters["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        opening = [{"role": "system", "content": system.strip()}] if system else []
        parameters["messages"] = [*opening, {"role": "user", "content": content}]
        if self._takes_temperature:
            parameters["temperature"] = self.settings.temperature
        if self.settings.effort:
            parameters["reasoning_effort"] = self.settings.effort
        return parameters

    def _reply(self, completion: Any, greedy: bool) -> Reply:
        if not completion.choices:
            # OpenRouter reports its provider's failure in the body of a 200.
            error = getattr(completion, "error", None) or "no choices"
            return rejection(200, one_line(error_message(error), self.address.key))
        choice, usage = completion.choices[0], completion.usage
        return Reply(
            "refused" if choice.message.refusal else _FINISHES.get(choice.finish_reason, "ok"),
            choice.message.content or choice.message.refusal or "",
            input_tokens=(usage and usage.prompt_tokens) or 0,
            output_tokens=(usage and usage.completion_tokens) or 0,
            greedy=greedy,
        )
