"""Message Batches. The cache remembers which batch each request is in, so a stopped run never pays twice."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from estdata.cache import Cache
from estdata.llm.claude import Claude
from estdata.llm.cost import Budget
from estdata.llm.messages import Reply, Request

# The API allows 100,000 requests and 256 MB.
MAX_REQUESTS, MAX_BYTES = 10_000, 200_000_000


class Batches:
    def __init__(self, client: Claude, cache: Cache | None, budget: Budget, say: Callable[[str], None]) -> None:
        self._client, self._cache, self._budget, self._say = client, cache, budget, say
        self._held: dict[str, float] = {}

    def run(self, requests: dict[str, Request]) -> Iterator[tuple[str, Reply]]:
        """Replies under their keys, as batches end. Requests that the cap has no room for get none."""
        waiting = dict(requests)
        running = self._resume(waiting)
        while running := running or self._submit(waiting):
            for batch_id, keys in running.items():
                self._say(f"Waiting for batch {batch_id} ({len(keys):,} requests); it is safe to stop and run again")
                yield from self._collect(batch_id, keys)
            running = {}

    def _resume(self, waiting: dict[str, Request]) -> dict[str, list[str]]:
        earlier = defaultdict(list)
        for key in waiting:
            if self._cache and (batch_id := self._cache.get(["batch", key])):
                earlier[batch_id].append(key)
        running = {batch_id: keys for batch_id, keys in earlier.items() if self._client.has_ended(batch_id) is not None}
        for keys in running.values():
            for key in keys:
                del waiting[key]
        return running

    def _submit(self, waiting: dict[str, Request]) -> dict[str, list[str]]:
        running = {}
        for bodies in self._affordable(waiting):
            batch_id = self._client.submit(bodies)
            running[batch_id] = list(bodies)
            self._remember(list(bodies), batch_id)
        return running

    def _affordable(self, waiting: dict[str, Request]) -> Iterator[dict[str, dict[str, Any]]]:
        bodies: dict[str, dict[str, Any]] = {}
        size = 0
        for key in list(waiting):
            if (held := self._budget.hold(waiting[key], wait=False)) is None:
                break
            self._held[key] = held
            body = self._client.parameters(waiting.pop(key))
            size += (added := len(json.dumps(body)))
            if bodies and (size > MAX_BYTES or len(bodies) == MAX_REQUESTS):
                yield bodies
                bodies, size = {}, added
            bodies[key] = body
        if bodies:
            yield bodies

    def _collect(self, batch_id: str, keys: list[str]) -> Iterator[tuple[str, Reply]]:
        while (ended := self._client.has_ended(batch_id)) is False:
            time.sleep(self._client.settings.poll)
        replies = dict(self._client.results(batch_id)) if ended else {}
        for key in keys:
            reply = replies.get(key, Reply("failed", detail=f"missing from batch {batch_id}"))
            self._budget.settle(self._held.pop(key, None), reply)
            yield key, reply
        self._remember(keys, None)

    def _remember(self, keys: list[str], batch_id: str | None) -> None:
        if self._cache:
            for key in keys:
                self._cache.put(["batch", key], batch_id)
