"""Asking a model many things at once, with a cache and a cap."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace
from functools import cached_property

from pydantic import ValidationError

from estdata.cache import Cache
from estdata.errors import UsageError
from estdata.items import explain
from estdata.llm.client import Client, Rejected, Unreachable
from estdata.llm.cost import Budget, Estimate, cost_of, input_tokens
from estdata.llm.messages import Reply, Request, Settings
from estdata.llm.names import address_of

CACHE_FORMAT = 1
# The other outcomes may be different next time, and cost next to nothing.
WORTH_KEEPING = ("ok", "truncated", "refused", "malformed")
MAX_LOST_CONNECTIONS = 10
OVER_CAP = Reply("failed", detail="not sent: the spending cap is reached")


class Model:
    """A model, by its `--llm` name. One cap covers all that this object is asked. `say` gets messages for the user."""

    def __init__(
        self,
        name: str,
        settings: Settings | None = None,
        cache: Cache | None = None,
        say: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.address, self.settings = address_of(name), settings or Settings()
        self.name = self.address.name
        if self.settings.max_cost is not None and self.settings.price is None:
            raise UsageError("a spending cap needs the model's price; give INPUT,OUTPUT for a million tokens")
        if self.settings.batch and self.address.provider != "anthropic":
            raise UsageError(f"Message Batches are Anthropic's, and {self.name} is not; leave batches off")
        self._cache, self._say, self._budget = cache, say, Budget(self.settings)
        self._has_answered, self._lost_connections = False, 0

    @property
    def spent(self) -> float | None:
        """The cost so far by the server's token counts, or None with no price."""
        return self._budget.spent if self.settings.price else None

    def estimate(self, requests: Sequence[Request]) -> Estimate:
        """What `ask_all` would send. Needs no key and no connection."""
        distinct = {self._key(request): request for request in requests}
        unsent = [request for key, request in distinct.items() if not self._recall(key)]
        tokens_in, tokens_out = sum(map(input_tokens, unsent)), sum(request.max_tokens for request in unsent)
        least, most = (cost_of(self.settings, tokens_in, n) if self.settings.price else None for n in (0, tokens_out))
        return Estimate(len(unsent), len(distinct) - len(unsent), tokens_in, tokens_out, least, most)

    def ask(self, request: Request) -> Reply:
        return self.ask_all([request])[0]

    def ask_all(self, requests: Sequence[Request], progress: Callable[[int, int], None] | None = None) -> list[Reply]:
        """One reply a request, in order. `progress` is told how many of those sent are done, and of how many."""
        keys = [self._key(request) for request in requests]
        replies = {key: reply for key in keys if (reply := self._recall(key))}
        if unsent := {key: request for key, request in zip(keys, requests, strict=True) if key not in replies}:
            arrivals = self._in_batches(unsent) if self.settings.batch else self._concurrently(unsent)
            for done, (key, reply) in enumerate(arrivals, 1):
                replies[key] = reply
                if progress:
                    progress(done, len(unsent))
        return [_parsed(replies.get(key, OVER_CAP), request) for key, request in zip(keys, requests, strict=True)]

    @cached_property
    def _client(self) -> Client:
        if self.address.provider == "anthropic":
            from estdata.llm.claude import Claude

            return Claude(self.address, self.settings)
        from estdata.llm.compatible import Compatible

        return Compatible(self.address, self.settings)

    def _in_batches(self, requests: dict[str, Request]) -> Iterator[tuple[str, Reply]]:
        from estdata.llm.batches import Batches
        from estdata.llm.claude import Claude

        assert isinstance(self._client, Claude)
        for key, reply in Batches(self._client, self._cache, self._budget, self._say).run(requests):
            yield key, self._keep(key, reply)

    def _concurrently(self, requests: dict[str, Request]) -> Iterator[tuple[str, Reply]]:
        client, pool = self._client, ThreadPoolExecutor(self.settings.concurrency)
        try:
            futures = {pool.submit(self._send, client, key, request): key for key, request in requests.items()}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _send(self, client: Client, key: str, request: Request) -> Reply:
        if self._lost_connections >= MAX_LOST_CONNECTIONS:
            return Reply("failed", detail="not sent: the server has stopped answering")
        if (held := self._budget.hold(request)) is None:
            return OVER_CAP
        reply = None
        try:
            reply = client.send(request)
            self._has_answered, self._lost_connections = True, 0
        except Rejected as error:
            self._has_answered, reply = True, error.reply
        except Unreachable:
            if not self._has_answered:
                raise
            self._lost_connections += 1
            reply = Reply("failed", detail="the connection was lost")
        finally:
            self._budget.settle(held, reply)
        return self._keep(key, reply)

    def _key(self, request: Request) -> str:
        model = [CACHE_FORMAT, self.address.url, self.name, self.settings.effort, float(self.settings.temperature)]
        images = [hashlib.sha256(png).hexdigest() for png in request.images]
        schema = request.schema and request.schema.model_json_schema()
        asked = [request.system, request.user, images, schema, request.max_tokens, request.repeat]
        return hashlib.sha256(json.dumps([model, asked]).encode()).hexdigest()

    def _recall(self, key: str) -> Reply | None:
        stored = self._cache.get(["reply", key]) if self._cache else None
        return Reply(**stored | {"cached": True}) if stored else None

    def _keep(self, key: str, reply: Reply) -> Reply:
        if reply.status == "ok" and not reply.text.strip():
            reply = replace(reply, status="empty")
        if self._cache and reply.status in WORTH_KEEPING:
            self._cache.put(["reply", key], asdict(reply))
        return reply


def _parsed(reply: Reply, request: Request) -> Reply:
    if reply.status != "ok" or request.schema is None:
        return reply
    # Servers that do not enforce the schema let reasoning and code fences through.
    text = reply.text.strip()
    text = text if text.startswith("{") else text.rpartition("</think>")[2]
    try:
        return replace(reply, parsed=request.schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1]))
    except ValidationError as error:
        return replace(reply, status="malformed", detail=explain(error))
