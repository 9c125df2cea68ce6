"""A release's columns. Their types are stated, since a column that is empty at first would be typed null."""

import json
from typing import Any

import pyarrow as pa

from estdata.items import KINDS, BaseContent, Content
from estdata.release.manifest import Layout
from estdata.release.splits import cluster_of

TEXT, TEXTS, NUMBER = pa.string(), pa.list_(pa.string()), pa.int64()
TYPES = {
    **dict.fromkeys(["options", "answers", "definitions", "names", "labels", "topics", "machine_made"], TEXTS),
    **dict.fromkeys(["vastusevariandid", "inflection", "definition", "words", "speakers"], TEXTS),
    **dict.fromkeys(["answer", "vastus", "year", "page"], NUMBER),
    "image": pa.struct([("bytes", pa.binary()), ("path", TEXT)]),
}
LABELS = ["level", "category", "topics", "machine_made"]
PROVENANCE = ["subject", "year", "source", "page", "printed_number", "licence", "review"]
PUBLISHED = {
    "choice": ["küsimus", "vastusevariandid", "vastus"],
    "declension": ["noun_phrase", "plurality", "case", "inflection"],
    "words": ["definition", "word", "words"],
    "grammar": ["original", "correct"],
    "summary": ["transcript", "summary"],
    "speakers": ["text", "speakers"],
}
"""The columns of the Estonian sets that TalTechNLP has published."""


def own_fields(kind: str) -> list[str]:
    """The fields that make up the question and its answer."""
    return [name for name in KINDS[kind].model_fields if name != "kind" and name not in BaseContent.model_fields]


def content_columns(content: Content) -> dict[str, Any]:
    return content.model_dump() | {"cluster": cluster_of(content), "fingerprint": content.fingerprint()}


def schema_of(kind: str, layout: Layout, pictures: bool) -> pa.Schema:
    published = PUBLISHED.get(kind, []) if layout == "taltech" else []
    names = ["id", *published, *own_fields(kind), *(["image"] if pictures else []), *LABELS, *PROVENANCE]
    types = TYPES | ({"correct": pa.list_(NUMBER)} if kind == "multichoice" else {})
    fields = [(name, types.get(name, TEXT)) for name in dict.fromkeys([*names, "cluster", "fingerprint", "canary"])]
    # This is what makes datasets and the Hub's viewer show the bytes as an image.
    features = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}
    return pa.schema(fields, metadata=features if pictures else None)


def to_published(row: dict[str, Any]) -> dict[str, Any]:
    match row["kind"]:
        case "choice":
            values = ["\n\n".join(filter(None, [row["context"], row["question"]])), row["options"], row["answer"]]
        case "declension":
            values = [row["phrase"], f"{row['number']}e", row["case"], row["answers"]]
        case "words":
            values = [row["definitions"], row["word"], row["answers"]]
        case "grammar" | "summary":
            values = [row["text"], row["answers"][0]]
        case "speakers":
            values = [row["text"], row["names"]]
        case _:
            return {}
    return dict(zip(PUBLISHED[row["kind"]], values, strict=True))


def from_published(kind: str, row: dict[str, Any]) -> dict[str, Any]:
    """The kind's fields, from a row in the published columns."""

    def listed(name: str) -> list[Any]:
        value = row.get(name)
        return value if isinstance(value, list) else [value] if value else []

    match kind:
        case "choice":
            return {"question": row["küsimus"], "options": listed("vastusevariandid"), "answer": row["vastus"]}
        case "declension":
            asked = {"phrase": row["noun_phrase"], "number": str(row["plurality"]).removesuffix("e")}
            return asked | {"case": row["case"], "answers": listed("inflection")}
        case "words":
            answers = list(dict.fromkeys([*listed("word"), *listed("words")]))
            return {"definitions": listed("definition"), "word": next(iter(answers), ""), "answers": answers}
        case "speakers":
            return {"text": row["text"], "names": listed("speakers")}
    text, answer = PUBLISHED[kind]
    return {"text": row[text], "answers": listed(answer)}
