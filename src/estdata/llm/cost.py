"""What requests will cost, and the cap on what they do cost. Prices come from the user alone."""

import json
import math
import struct
import threading
from dataclasses import dataclass

from estdata.llm.messages import Reply, Request, Settings

# Estonian splits into short tokens, so this is a low figure; English text comes out overestimated.
BYTES_PER_TOKEN = 2
PIXELS_PER_TOKEN = 750
FRAMING_TOKENS = 20
BATCH_SHARE = 0.5


def input_tokens(request: Request) -> int:
    schema = json.dumps(request.schema.model_json_schema()) if request.schema else ""
    size = len(f"{request.system or ''}{request.user}{schema}".encode())
    pixels = sum(math.prod(struct.unpack(">II", png[16:24])) for png in request.images)
    return FRAMING_TOKENS + math.ceil(size / BYTES_PER_TOKEN + pixels / PIXELS_PER_TOKEN)


def cost_of(settings: Settings, tokens_in: int, tokens_out: int) -> float:
    price_in, price_out = settings.price or (0, 0)
    return (tokens_in * price_in + tokens_out * price_out) / 1e6 * (BATCH_SHARE if settings.batch else 1)


@dataclass(frozen=True)
class Estimate:
    """For the requests that have no cached reply. The costs are None when no price is set."""

    to_send: int
    cached: int
    input_tokens: int
    max_output_tokens: int
    input_cost: float | None
    max_cost: float | None

    def __str__(self) -> str:
        if not self.to_send:
            return f"nothing to send ({self.cached:,} cached)"
        cost = "no price is set" if self.max_cost is None else f"cost {self.input_cost:.4f} to {self.max_cost:.4f}"
        return (
            f"{self.to_send:,} to send, {self.cached:,} cached: about {self.input_tokens:,} tokens in "
            f"and at most {self.max_output_tokens:,} out; {cost}"
        )


class Budget:
    """A request goes out only if the cap would hold even with the longest replies to it and to those in flight."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cap = math.inf if settings.max_cost is None else settings.max_cost
        self._held: list[float] = []
        self._settled = threading.Condition()
        self.spent = 0.0

    def hold(self, request: Request, wait: bool = True) -> float | None:
        """Set aside the most that the request can cost. None if there is no room."""
        most = cost_of(self._settings, input_tokens(request), request.max_tokens)
        with self._settled:
            while self._cap < math.inf and self.spent + sum(self._held) + most > self._cap:
                if not (wait and self._held):
                    return None
                self._settled.wait()
            self._held.append(most)
        return most

    def settle(self, held: float | None, reply: Reply | None) -> None:
        with self._settled:
            if held is not None:
                self._held.remove(held)
            if reply and (reply.input_tokens or reply.output_tokens):
                self.spent += cost_of(self._settings, reply.input_tokens, reply.output_tokens)
            elif reply and reply.text:
                # A server that reports no usage must not get round the cap.
                self.spent += held or 0
            self._settled.notify_all()
