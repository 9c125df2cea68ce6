"""A Hugging Face model in this process, run by lm-eval with transformers or vLLM."""

import json
import math
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from estdata.errors import InputError, ServiceError
from estdata.eval.engines import Answer, Mode, Prompt
from estdata.items import digest
from estdata.release.kit.prompts import Style
from estdata.release.tasks import BASE_STOPS

# lm-eval does not say why a model stopped. Given a few tokens more than its limit, one that passes it was cut off.
OVERRUN = 8
# More than any tokeniser adds to a text of its own accord.
SPECIAL_TOKENS = 8


class LocalEngine:
    """`arguments` are lm-eval's for the backend. With no `mode`, a model that has a chat template is a chat model."""

    sees_pictures = False
    proprietary = False

    def __init__(
        self,
        pretrained: str,
        cache_folder: Path,
        mode: Mode | None = None,
        backend: str = "hf",
        revision: str | None = None,
        arguments: str = "",
    ) -> None:
        self._lm, given = _load(pretrained, backend, revision, arguments)
        from lm_eval.api.model import CachingLM

        is_folder = Path(pretrained).is_dir()
        name = Path(pretrained).resolve().name if is_folder else pretrained
        self.name = f"{name}@{revision}" if revision else name
        self.mode: Mode = mode or ("chat" if self._lm.tokenizer.chat_template else "base")
        if self.mode == "chat" and not self._lm.tokenizer.chat_template:
            raise ServiceError(f"{pretrained} has no chat template; run it with --mode base")
        weights = self._lm.model
        self.billions = weights.num_parameters() / 1e9 if hasattr(weights, "num_parameters") else None
        self._settings = {
            "engine": f"lm-eval {version('lm_eval')} {backend}",
            "model": name,
            "weights": _state_of(Path(pretrained)) if is_folder else _commit_of(pretrained, revision),
            "arguments": {key: value for key, value in given.items() if key != "token"},
            "context": self._lm.max_length,
            "greedy": True,
        }
        identity = digest(json.dumps(self._settings, sort_keys=True, default=str))
        self._cached = CachingLM(self._lm, str(cache_folder / "lm-eval" / f"{identity}.sqlite"))

    def settings(self) -> dict[str, Any]:
        return self._settings

    def answer(self, prompts: Sequence[Prompt]) -> list[Answer]:
        with redirect_stdout(sys.stderr):
            weighed = iter(self._weigh([prompt for prompt in prompts if prompt.choices]))
            written = iter(self._write([prompt for prompt in prompts if not prompt.choices]))
        return [next(weighed if prompt.choices else written) for prompt in prompts]

    def _weigh(self, prompts: Sequence[Prompt]) -> list[Answer]:
        joiner = Style("base", "cloze").joiner
        pairs = [[(prompt.text, joiner + choice) for choice in prompt.choices] for prompt in prompts]
        fitting = [all(self._fits(text + choice, room=-1) for text, choice in group) for group in pairs]
        sent = [pair for group, fits in zip(pairs, fitting, strict=True) if fits for pair in group]
        results = iter(self._ask("loglikelihood", sent))
        return [
            _weighed([float(next(results)[0]) for _ in group]) if fits else self._too_long()
            for group, fits in zip(pairs, fitting, strict=True)
        ]

    def _write(self, prompts: Sequence[Prompt]) -> list[Answer]:
        requests: dict[int, tuple[str, dict[str, Any]]] = {}
        for index, prompt in enumerate(prompts):
            text, stops = prompt.text, BASE_STOPS
            if self.mode == "chat":
                text, stops = self._lm.apply_chat_template([{"role": "user", "content": text}]), []
            room = min(prompt.max_tokens + OVERRUN, self._lm.max_length // 2)
            if self._fits(text, room):
                requests[index] = (text, {"until": list(stops), "do_sample": False, "max_gen_toks": room})
        answers = [self._too_long()] * len(prompts)
        for index, reply in zip(requests, self._ask("generate_until", list(requests.values())), strict=True):
            limit = requests[index][1]["max_gen_toks"] - OVERRUN
            if reply and len(self._lm.tok_encode(reply, add_special_tokens=False)) > limit:
                answers[index] = Answer("truncated", reply, f"over {limit} tokens")
            else:
                answers[index] = Answer("ok" if reply.strip() else "empty", reply)
        return answers

    def _ask(self, method: str, arguments: Sequence[tuple[str, Any]]) -> list[Any]:
        from lm_eval.api.instance import Instance

        requests = [Instance(method, {}, pair, 0) for pair in arguments]
        return list(getattr(self._cached, method)(requests)) if requests else []

    def _fits(self, text: str, room: int) -> bool:
        """lm-eval would cut an over-long input from the left, and score what remains."""
        most: int = self._lm.max_length - room
        return len(text.encode()) + SPECIAL_TOKENS <= most or len(self._lm.tok_encode(text)) <= most

    def _too_long(self) -> Answer:
        return Answer("too_long", detail=f"the model's context is {self._lm.max_length} tokens")


def _weighed(loglikelihoods: list[float]) -> Answer:
    if all(map(math.isfinite, loglikelihoods)):
        return Answer("ok", loglikelihoods=loglikelihoods)
    return Answer("failed", detail="the likelihoods are not finite; try --model-args dtype=float32")


def _load(pretrained: str, backend: str, revision: str | None, arguments: str) -> tuple[Any, dict[str, Any]]:
    if not all(map(find_spec, ["lm_eval", "torch", "transformers"])):
        raise ServiceError("a Hugging Face model needs the eval extra; install estdata[eval]")
    if backend == "vllm" and not find_spec("vllm"):
        raise ServiceError("vLLM is not installed; install vllm, or name a vLLM server as vllm:NAME")
    if pretrained.startswith((".", "/", "~")) and not Path(pretrained).is_dir():
        raise InputError(pretrained, "is not a folder", "name a model's folder, or a model on the Hub")
    import torch
    from lm_eval.api.registry import get_model
    from lm_eval.utils import simple_parse_args_string

    given = {"device": "cuda" if torch.cuda.is_available() else "cpu"} if backend == "hf" else {}
    given |= ({"revision": revision} if revision else {}) | simple_parse_args_string(arguments)
    try:
        with redirect_stdout(sys.stderr):
            return get_model(backend)(pretrained=pretrained, **given), given
    except (OSError, ValueError, TypeError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise ServiceError(f"cannot load {pretrained} ({cause}); check its name, HF_TOKEN and --model-args") from error


def _state_of(folder: Path) -> str:
    """Changes when a checkpoint is saved over another, so that the old one's replies are not reused."""
    return digest(*(f"{path} {path.stat().st_mtime_ns}" for path in sorted(folder.resolve().iterdir())))


def _commit_of(repo: str, revision: str | None) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(repo, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else None
