"""A loopback stand-in for the two Ekilex API calls that sampling uses, after the API's documentation."""

import re

from tests.support.anthropic_standin import Loopback

KEY = "standin-ekilex-key-0123"


def details(word_id, word, definition, synonyms=(), related=(), pos="s"):
    groups = [("MEANING_WORD", synonym) for synonym in synonyms] + [("MEANING_REL", other) for other in related]
    entries = [{"type": kind, "words": [{"wordValue": value}]} for kind, value in groups]
    lexeme = {
        "datasetCode": "eki",
        "pos": [{"code": pos}],
        "meaning": {"definitions": [{"value": definition, "lang": "est"}, {"value": "in English", "lang": "eng"}]},
        "synonymLangGroups": [{"lang": "est", "synonyms": entries}] if entries else None,
    }
    return {"word": {"wordId": word_id, "wordValue": word, "lang": "est"}, "lexemes": [lexeme]}


class EkilexStandIn(Loopback):
    """`failures` maps a request's ordinal, from 0, to the status that it gets. `paths` logs the requests."""

    def __init__(self, entries):
        self.entries = {entry["word"]["wordId"]: entry for entry in entries}
        self.failures, self.paths = {}, []

    @property
    def env(self):
        return {"EKILEX_URL": self.url, "EKILEX_API_KEY": KEY}

    def answer(self, method, path, headers, body):
        self.paths.append(path)
        if headers.get("ekilex-api-key") != KEY:
            return 403, {"status": 403, "error": "Forbidden"}
        if status := self.failures.get(len(self.paths) - 1):
            return status, {"status": status}, {"Retry-After": 0}
        if path == "/api/public_word/eki":
            words = [{"wordId": n, "value": e["word"]["wordValue"], "lang": "est"} for n, e in self.entries.items()]
            return 200, [*words, {"wordId": 0, "value": "clipper", "lang": "eng"}]
        found = re.fullmatch(r"/api/word/details/(\d+)/eki", path)
        entry = found and self.entries.get(int(found[1]))
        return (200, entry) if entry else (404, {"status": 404, "error": "Not Found"})
