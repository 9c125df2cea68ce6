"""Scoring models on releases. Reads releases, never the store.

`benchmark` loads what is asked, `engines` and `local` ask it, `run` puts the two together, `results` stores and loads
the replies, and `report` shows them. Prompts, parsers and metrics are in `estdata.release.kit`, since releases carry
them.
"""
