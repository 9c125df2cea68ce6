"""Comparing words letter by letter."""

from rapidfuzz.distance import Prefix


def shared_start(first: str, second: str) -> int:
    """How many letters the words have in common at their start."""
    return int(Prefix.similarity(first, second))
