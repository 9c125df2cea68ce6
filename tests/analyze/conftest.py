from tests.analyze.in_process import estdata  # noqa: F401
