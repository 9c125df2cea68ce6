"""What answers prompts: a model behind an API here, and one in this process in `local`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from estdata import llm

Mode = Literal["base", "chat"]


@dataclass(frozen=True, slots=True)
class Prompt:
    """With `choices`, their likelihoods after the text are wanted; without, the model writes."""

    text: str
    choices: list[str]
    max_tokens: int
    image: bytes | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    status: llm.Status
    text: str = ""
    detail: str = ""
    loglikelihoods: list[float] | None = None


class Engine(Protocol):
    name: str
    mode: Mode
    sees_pictures: bool
    billions: float | None
    proprietary: bool

    def answer(self, prompts: Sequence[Prompt]) -> list[Answer]: ...

    def settings(self) -> dict[str, Any]:
        """All that may have shaped the answers so far, to be recorded."""


class ApiEngine:
    """A chat model through `estdata.llm`; needs neither lm-eval nor torch."""

    mode: Mode = "chat"
    sees_pictures = True
    billions: float | None = None

    def __init__(self, model: llm.Model, progress: Callable[[int, int], None] | None = None) -> None:
        self.model, self._progress = model, progress
        effort = model.settings.effort
        self.name = f"{model.name} ({effort})" if effort else model.name
        self.proprietary = model.address.provider in ("anthropic", "openai") and (
            model.address.needs_key or model.name.startswith("claude-")
        )
        self._greedy: set[bool] = set()

    def estimate(self, prompts: Sequence[Prompt]) -> llm.Estimate:
        return self.model.estimate(_requests(prompts))

    def answer(self, prompts: Sequence[Prompt]) -> list[Answer]:
        replies = self.model.ask_all(_requests(prompts), self._progress)
        self._greedy |= {reply.greedy for reply in replies if reply.text}
        return [Answer(reply.status, reply.text, reply.detail) for reply in replies]

    def settings(self) -> dict[str, Any]:
        address = self.model.address
        where = {"engine": address.provider, "model": address.name, "url": address.url}
        return where | {"greedy": self._greedy == {True}, "effort": self.model.settings.effort}


def _requests(prompts: Sequence[Prompt]) -> list[llm.Request]:
    return [llm.Request(p.text, images=[p.image] if p.image else [], max_tokens=p.max_tokens) for p in prompts]
