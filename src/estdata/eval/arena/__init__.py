"""Open questions, and pairs of anonymous replies that people or a model compare.

`answers` collects the replies, `pairs` draws and hides them, `people` and `judge` get the votes, and `rank` rates the
models from any table of `votes`.
"""
