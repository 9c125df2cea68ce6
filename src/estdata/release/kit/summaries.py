"""The summary, headline or description that a reply gives, without the talk around it."""

import re

from .text import EXPLANATION, LIST_MARK, final_text, lines_of, unbolded

_SUMMARY_LABEL = re.compile(
    r"^(?:[^\n.:]{0,60}\b(?:(?:lühi)?kokkuvõte|kokkuvõt(?:valt|likult)|pealkiri|(?:lühi)?kirjeldus"
    r"|summary|headline|tl;dr|kokku võ\w+|tiivistelmä|yhteenveto)\b"
    r"[^\n.:]{0,40}:|(?:\w+ )?(?:(?:lühi)?kokkuvõte|pealkiri|summary|headline)$"
    r"|(?:lühidalt|in short)(?: \w+)?:|(?:lõplik )?(?:vastus|answer)(?: ?:|$))",
    re.I | re.M,
)
_ANNOUNCEMENT = re.compile(r"\A(?:(?:siin on|allpool on|here is|here.s)\b.{0,80}[.:!]|[^\n.]{0,50}:)\n(?=\s*\S)", re.I)
_FAREWELL = re.compile(
    r"\n\s*(?:(?:kas|kui) (?:ma |sa |te )?(?:soovi|vajad|vajate|tahad|saan\b)|loodan|anna teada|let me know|i hope"
    r"|would you like|if you|(?:allikas|source):|\(\d+ sõna).*\Z",
    re.I | re.S,
)


def summary_text(reply: str) -> str | None:
    text = _ANNOUNCEMENT.sub("", _FAREWELL.sub("", unbolded(final_text(reply))))
    labels = [label for label in _SUMMARY_LABEL.finditer(text) if text[label.end() :].strip()]
    text = text[labels[-1].end() :] if labels else text
    text = _SUMMARY_LABEL.sub("", (EXPLANATION.split(text)[0] or text).strip())
    return " ".join(LIST_MARK.sub("", line) for line in lines_of(text)) or None
