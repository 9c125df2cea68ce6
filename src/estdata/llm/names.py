"""The one string that names a model.

claude-sonnet-5-6, anthropic:NAME    ANTHROPIC_API_KEY, and ANTHROPIC_BASE_URL if set
openai:NAME                          OPENAI_API_KEY, and OPENAI_BASE_URL if set
openrouter:MAKER/NAME                OPENROUTER_API_KEY
ollama:NAME, vllm:NAME, llamacpp:NAME    the server's usual port on this machine
NAME@http://HOST:PORT/v1             any OpenAI-compatible server; ESTDATA_LLM_API_KEY if it wants a key
"""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from estdata.errors import UsageError

OWN_SERVER_KEY = "ESTDATA_LLM_API_KEY"
OPENAI_URL = "https://api.openai.com/v1"

# Each provider's usual address, the variable that overrides it, and the variable that holds its key.
PROVIDERS = {
    "anthropic": ("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "openai": (OPENAI_URL, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"),
    "ollama": ("http://localhost:11434/v1", "", OWN_SERVER_KEY),
    "vllm": ("http://localhost:8000/v1", "", OWN_SERVER_KEY),
    "llamacpp": ("http://localhost:8080/v1", "", OWN_SERVER_KEY),
    "server": ("", "", OWN_SERVER_KEY),
}


@dataclass(frozen=True, slots=True)
class Address:
    provider: str
    name: str
    url: str
    key_variable: str

    @property
    def key(self) -> str | None:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError(f"{self.key_variable} holds characters that no key has; set it again")
        return key or None

    @property
    def needs_key(self) -> bool:
        return self.key_variable != OWN_SERVER_KEY and self.url == PROVIDERS[self.provider][0]


def address_of(model: str) -> Address:
    name, url = [*re.split(r"@(?=https?://)", model.strip(), maxsplit=1), ""][:2]
    prefix, _, rest = name.partition(":")
    if prefix in PROVIDERS:
        provider, name = prefix, rest
    elif url:
        provider = "server"
    elif name.startswith("claude-"):
        provider = "anthropic"
    elif os.environ.get("OPENAI_BASE_URL"):
        provider = "openai"
    else:
        provider = "server"
    usual_url, url_variable, key_variable = PROVIDERS[provider]
    url = (url or os.environ.get(url_variable) or usual_url).rstrip("/")
    if not name or not url or "://" in name:
        raise UsageError(
            "cannot tell where that model runs; write claude-NAME, ollama:NAME, vllm:NAME, llamacpp:NAME, "
            "openrouter:MAKER/NAME, openai:NAME or NAME@http://HOST:PORT/v1"
        )
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError(f"the address of {name} is not valid; write it as http://HOST:PORT/v1")
    if parts.username or parts.password or parts.query:
        raise UsageError(f"a model's address is recorded, so it may hold no login or query; use {key_variable}")
    if provider != "anthropic" and not parts.path:
        url += "/v1"
    return Address(provider, name, url, key_variable)
