"""The headings under which each kind's fields are looked for, in order. They include the published Estonian sets'."""

from collections.abc import Mapping

from estdata.errors import UsageError

_CONTEXT = ["context", "passage", "flores_passage", "alustekst", "kontekst"]
_QUESTION = ["question", "küsimus", "stem", "prompt", "text"]
_OPTIONS = ["options", "vastusevariandid", "choices", "variandid", "valikud"]
_ANSWER = ["answer", "vastus", "õige_vastus", "correct_answer", "answerkey", "answer_key", "correct", "label", "gold"]
_TEXT = ["text", "tekst"]
_SHARED = {"level": ["level", "tase"], "category": ["category", "kategooria"], "topics": ["topics", "teemad"]}
_NUMBER = ["number", "nr"]

SUMMARY_HEADINGS = {
    "summary": ["summary", "summaries", "kokkuvõte", "highlights", "abstract"],
    "headline": ["headline", "title", "heading", "pealkiri"],
    "description": ["description", "short_description", "lead", "leadin", "lead_in", "lühikirjeldus", "juhtlõik"],
}
_FIELDS: dict[str, dict[str, list[str]]] = {
    "choice": {"question": _QUESTION, "answer": _ANSWER, "options": _OPTIONS, "context": _CONTEXT, "number": _NUMBER},
    "multichoice": {
        "question": _QUESTION,
        "correct": ["correct", "answers", "õiged_vastused", "vastused", "mc2_targets", "labels", *_ANSWER],
        "options": _OPTIONS,
        "context": _CONTEXT,
        "number": _NUMBER,
    },
    "declension": {
        "phrase": ["phrase", "noun_phrase", "fraas"],
        "case": ["case", "kääne"],
        "number": ["number", "plurality", "arv"],
        "answers": ["answers", "inflection", "forms", "form", "answer", "vorm", "vastus"],
    },
    "words": {
        "definitions": ["definitions", "definition", "seletus", "definitsioon", "tähendus"],
        "word": ["word", "sõna", "märksõna", "lemma", "headword"],
        "answers": ["answers", "words", "synonyms", "sünonüümid"],
    },
    "grammar": {
        "text": ["original", *_TEXT, "incorrect", "sentence", "source", "src", "algne", "lause"],
        "answers": [
            "answers",
            "correct",
            "corrections",
            "correction",
            "corrected",
            "target",
            "tgt",
            "answer",
            "parandus",
        ],
    },
    "summary": {
        "text": [*_TEXT, "transcript", "article", "document", "body", "content", "artikkel"],
        "answers": ["answers", "answer"],
        **SUMMARY_HEADINGS,
    },
    "speakers": {"text": [*_TEXT, "transcript"], "names": ["names", "speakers", "nimed", "kõnelejad"]},
    "classification": {
        "text": [*_TEXT, "sentence", "lause", "content"],
        "label": ["label", "märgend", "class", "klass", "sentiment", "category"],
        "labels": ["labels", "märgendid"],
    },
    "span": {
        "context": [*_CONTEXT, *_TEXT],
        "question": _QUESTION,
        "answers": ["answers", "answer", "vastus", "vastused"],
    },
}
REQUIRED = {kind: list(fields)[:2] for kind, fields in _FIELDS.items()} | {
    "declension": list(_FIELDS["declension"]),
    "span": list(_FIELDS["span"]),
    "summary": ["text"],
}


def fields_of(kind: str, columns: Mapping[str, str]) -> dict[str, list[str]]:
    """Each field's headings. `columns` is the user's own choice of a heading for a field, which comes first."""
    if kind not in _FIELDS:
        raise UsageError(f"there is no kind {kind!r}; use one of {', '.join(_FIELDS)}")
    return with_columns(_FIELDS[kind] | _SHARED, columns)


def with_columns(fields: Mapping[str, list[str]], columns: Mapping[str, str]) -> dict[str, list[str]]:
    if unknown := [name for name in columns if name not in fields]:
        raise UsageError(f"there is no field {unknown[0]!r} to map a column to; the fields are {', '.join(fields)}")
    chosen = {name: [heading] for name, heading in columns.items()}
    return chosen | {name: headings for name, headings in fields.items() if name not in chosen}
