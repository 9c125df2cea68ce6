"""The report as one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import jinja2

from estdata.eval.board import Board
from estdata.eval.report.layout import Section
from estdata.eval.report.sections import PROBLEMS
from estdata.release.kit.scoring import CHOICE_KINDS, options_of, right_options

REPLY_FIELDS = ["id", "form", "examples", "prompt", "rotation", "status", "detail", "reply", "parsed", "score"]


def as_html(title: str, board: Board | None, sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("estdata.eval.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    # Packed, because the replies of many models to thousands of items run to tens of megabytes.
    replies = json.dumps(board and _replies(board), ensure_ascii=False)
    packed = gzip.compress(replies.encode(errors="replace"), 6, mtime=0)
    return environment.get_template("page.html").render(title=title, board=board, sections=sections, replies=packed)


def _replies(board: Board) -> dict[str, Any]:
    return {
        "problems": PROBLEMS,
        "fields": REPLY_FIELDS,
        "items": {key: _shown(info.kind, item) for info in board.sets.values() for key, item in info.items.items()},
        "models": [
            {
                "name": f"{entry.run.model} ({entry.run.mode})",
                "sets": [
                    [name, replies[REPLY_FIELDS].values.tolist()] for name, replies in entry.replies.groupby("set")
                ],
            }
            for entry in board.entries
        ],
    }


def _shown(kind: str, item: dict[str, Any]) -> dict[str, Any]:
    row = item | {"kind": kind}
    asked = item.get("question") or item.get("text") or "; ".join(item.get("definitions", []))
    if kind == "declension":
        asked = f"{item['phrase']} → {item['number']}, {item['case']}"
    options = options_of(row) if kind in CHOICE_KINDS else []
    expected = [options[index] for index in right_options(row)] if options else item.get("answers") or item["names"]
    return {"context": item.get("context"), "asked": asked, "options": options, "expected": expected}
