from tests.words.resources import resources  # noqa: F401
