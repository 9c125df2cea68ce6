"""What is asked of a model, how, and what comes back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, NonNegativeFloat, ValidationError

from estdata.errors import UsageError
from estdata.items import Record, explain

Status = Literal["ok", "truncated", "refused", "malformed", "empty", "too_long", "failed"]

_PROBLEMS: dict[Status, str] = {
    "ok": "",
    "truncated": "the reply was cut off",
    "refused": "the model refused",
    "malformed": "the reply does not have the form asked for",
    "empty": "the reply is empty",
    "too_long": "the input is too long for the model",
    "failed": "the request failed",
}
_TOO_LONG = re.compile(r"too long|too large|context.{0,12}(length|size|window|limit)|max(imum|_model).len", re.I)


class Settings(Record):
    """How a model is asked. These are also the keys of `[llm]` in estdata.toml."""

    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    temperature: NonNegativeFloat = Field(default=0, description="Sent where the API takes one")
    concurrency: int = Field(default=4, ge=1)
    batch: bool = Field(default=False, description="Anthropic's Message Batches: half price, up to 24 hours")
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = Field(
        default=None, description="Of a million input tokens and of a million output tokens, in any one currency"
    )
    max_cost: NonNegativeFloat | None = None
    retries: int = Field(default=4, ge=0)
    timeout: float = Field(default=600, gt=0, description="Seconds for one request")
    poll: float = Field(default=30, gt=0, description="Seconds between looks at a batch")

    @classmethod
    def merged(cls, stored: Mapping[str, Any] | None = None, **given: Any) -> Self:
        """The `[llm]` table under a command's options. An option that is None is not given; a price may be `3,15`."""
        values = dict(stored or {}) | {name: value for name, value in given.items() if value is not None}
        if isinstance(price := values.get("price"), str):
            if price.count(",") != 1:
                raise UsageError(f"the price {price!r} is not INPUT,OUTPUT for a million tokens; write it as 0.8,4")
            values["price"] = price.split(",")
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UsageError(f"bad model setting: {explain(error)}") from error


@dataclass(frozen=True, slots=True)
class Request:
    """`images` are PNG files. `repeat` tells apart askings of the same thing that must not share a cached reply."""

    user: str
    system: str | None = None
    images: Sequence[bytes] = ()
    schema: type[BaseModel] | None = None
    max_tokens: int = 4096
    repeat: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    """`parsed` is an instance of the request's schema when the status is ok."""

    status: Status
    text: str = ""
    detail: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    greedy: bool = False
    parsed: Any = None
    cached: bool = False

    @property
    def problem(self) -> str:
        """What went wrong, for a flag or a message; empty when nothing did."""
        return _PROBLEMS[self.status] + (f" ({self.detail})" if self.detail else "")


def one_line(text: object, secret: str | None = None) -> str:
    """A server's words, fit to store: some servers repeat the key in their error."""
    line = " ".join(str(text).split())
    return (line.replace(secret, "[key]") if secret else line)[:300]


def rejection(http_status: int, message: str) -> Reply:
    """The reply to a request that the server turned down."""
    too_long = http_status == 413 or (http_status != 429 and _TOO_LONG.search(message))
    return Reply("too_long" if too_long else "failed", detail=f"HTTP {http_status}: {message}")


def error_message(body: Any) -> str:
    """The sentence inside an error's body, which every API nests in its own way."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = inner
    return str(body)
