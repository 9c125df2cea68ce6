"""Ekilex, the dictionary system of the Institute of the Estonian Language: its API and its replies."""

import os
import time
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

import httpx

from estdata.cache import Cache
from estdata.errors import ServiceError, UsageError
from estdata.items import SourceInfo
from estdata.words.senses import PARTS_OF_SPEECH, Sense, clean_definition, draw_order, plain

CREDIT = SourceInfo(attribution="Ekilex, Institute of the Estonian Language", lang="et")
RETRIES, LONGEST_WAIT = 4, 120


class Ekilex:
    """One request at a time, `pause` seconds apart. Every reply is cached, so a stopped run resumes."""

    def __init__(self, cache: Cache, dataset: str = "eki", pause: float = 0.3) -> None:
        self.url = (os.environ.get("EKILEX_URL") or "https://ekilex.ee").rstrip("/")
        self.dataset, self._cache, self._pause = dataset, cache, pause
        self._next_request = 0.0

    def senses(self, seed: int, wanted: Callable[[str], bool]) -> Iterator[Sense]:
        """Senses in a seeded order. A word is fetched when its turn comes, and only if it is still wanted."""
        dataset = quote(self.dataset, safe="")
        with httpx.Client(timeout=120) as client:
            listed = _records(self._get(client, f"public_word/{dataset}"))
            words = {w["wordId"]: str(w.get("value")) for w in listed if w.get("lang") == "est" and "wordId" in w}
            if not words:
                raise ServiceError(f"Ekilex lists no Estonian words in {self.dataset!r}; check --dataset")
            for word_id in sorted(words, key=lambda word_id: draw_order(seed, str(word_id))):
                if wanted(words[word_id]):
                    details = self._get(client, f"word/details/{quote(str(word_id), safe='')}/{dataset}")
                    yield from senses_in(details, self.dataset)

    def _get(self, client: httpx.Client, path: str) -> Any:
        key = ["ekilex", self.url, path]
        if (stored := self._cache.get(key)) is None:
            stored = self._request(client, path)
            if stored:
                self._cache.put(key, stored)
        return stored

    def _request(self, client: httpx.Client, path: str) -> Any:
        secret = os.environ.get("EKILEX_API_KEY", "").strip()
        if not secret or not secret.isascii() or not secret.isprintable():
            raise UsageError("Ekilex needs a key; set EKILEX_API_KEY to the one on your profile page at ekilex.ee")
        for attempt in range(RETRIES + 1):
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            wait = self._pause * 2 ** (attempt + 1)
            try:
                reply = client.get(f"{self.url}/api/{path}", headers={"ekilex-api-key": secret})
                self._next_request, problem = time.monotonic() + self._pause, f"HTTP {reply.status_code}"
                if reply.status_code == 200:
                    return reply.json() if reply.content else None
                if reply.status_code == 404:
                    return None
                if reply.status_code in (401, 403):
                    raise ServiceError(f"Ekilex refused the key ({problem}); check EKILEX_API_KEY")
                if reply.status_code != 429 and reply.status_code < 500:
                    break
                if (asked := reply.headers.get("retry-after", "")).isdecimal():
                    wait = max(wait, int(asked))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = type(error).__name__
            except ValueError:
                problem = "its reply is not JSON"
            if wait > LONGEST_WAIT:
                break
            self._next_request = time.monotonic() + wait
        raise ServiceError(f"Ekilex failed ({problem}); run the same command later, and it resumes where it stopped")


def senses_in(details: Any, dataset: str | None = None) -> Iterator[Sense]:
    """The senses in a reply of /api/word/details. Any list in it may be null."""
    head = _record(_record(details).get("word"))
    word = plain(str(head.get("wordValue") or head.get("value") or ""))
    if not word or head.get("lang", "est") != "est":
        return
    for lexeme in _records(details.get("lexemes")):
        if dataset and lexeme.get("datasetCode", dataset) != dataset:
            continue
        texts = (
            clean_definition(str(definition.get("value") or definition.get("valuePrese") or ""))
            for definition in _records(_record(lexeme.get("meaning")).get("definitions"))
            if definition.get("lang", "est") == "est"
        )
        synonyms = (
            plain(str(entry["wordValue"]))
            for group in _records(lexeme.get("synonymLangGroups"))
            if group.get("lang") == "est"
            for synonym in _records(group.get("synonyms"))
            # MEANING_REL words only mean something similar.
            if synonym.get("type") == "MEANING_WORD"
            for entry in _records(synonym.get("words"))
            if entry.get("wordValue")
        )
        pos = next((PARTS_OF_SPEECH.get(str(entry.get("code"))) for entry in _records(lexeme.get("pos"))), None)
        level = str(lexeme.get("lexemeProficiencyLevelCode") or "") or None
        yield Sense(word, tuple(dict.fromkeys(filter(None, texts))), tuple(synonyms), pos, level)


def _record(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _records(value: Any) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
