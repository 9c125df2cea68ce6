"""What the task files call when the plain `lm_eval` runs them."""

import json
from pathlib import Path
from typing import Any

import datasets
import pyarrow.parquet
from lm_eval.api.samplers import ContextSampler

from .prompts import Style, question, rotated
from .scoring import right_options, score_likelihoods, score_reply

TASKS = Path(__file__).parents[1]


def load(
    files: dict[str, str], kind: str, lang: str, mode: str, form: str, prompt: int = 1, rotation: int = 0, **_: Any
) -> dict[str, Any]:
    """Read past the datasets cache, which can serve stale rows. `prompt` and `rotation` come from --metadata."""
    book = json.loads((TASKS / "prompts.json").read_text("utf-8"))[lang]
    splits = {}
    for split in ("test", "fewshot"):
        docs = []
        for stored in pyarrow.parquet.read_table(TASKS.parent / files[split]).to_pylist() if split in files else []:
            row = rotated(stored | {"kind": kind}, rotation if split == "test" else 0)
            asked = question(book, row, Style(mode, form, prompt))
            target = right_options(row)[0] if asked.choices else asked.target
            shown = {"text": asked.text, "choices": asked.choices, "target": target}
            docs.append({"id": row["id"], **shown, "form": form, "item": json.dumps(row, ensure_ascii=False)})
        splits[split] = datasets.Dataset.from_list(docs)
    return splits


def process_results(doc: dict[str, Any], results: list[Any]) -> dict[str, float]:
    row = json.loads(doc["item"])
    if doc["choices"]:
        return score_likelihoods(row, doc["choices"], [value for value, _ in results]).metrics
    return score_reply(row, results[0], by_text=doc["form"] == "text").metrics


class FirstExamples(ContextSampler):
    """The first n, or all that a small config has."""

    def sample(self, n: int, *_: Any, **__: Any) -> list[Any]:
        return list(self.df[:n])
