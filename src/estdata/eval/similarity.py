"""METEOR and BERTScore, which are computed on request. Each takes the best of the references."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from estdata.errors import ServiceError, UsageError
from estdata.release.kit.scoring import tokens

# The encoder and layer that BERTScore's authors use for every language but a few.
ENCODER, LAYER = "google-bert/bert-base-multilingual-cased", 9


def meteor(text: str, references: Sequence[str], lang: str) -> float:
    """Words match exactly or, in Estonian, by lemma. NLTK's English stemmer and synonyms are left out."""
    from nltk.translate.meteor_score import meteor_score

    stemmer = SimpleNamespace(stem=_lemma if lang == "et" else str)
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    return float(meteor_score(list(map(tokens, references)), tokens(text), stemmer=stemmer, wordnet=no_synonyms))


@cache
def _lemma(word: str) -> str:
    from estnltk.vabamorf.morf import Vabamorf

    readings = Vabamorf.instance().analyze([word], propername=False, disambiguate=False)[0]["analysis"]
    return str(readings[0]["lemma"]) if readings else word


def bertscore(text: str, references: Sequence[str], lang: str, encoder: str = ENCODER, layer: int = LAYER) -> float:
    """The F1 of greedily matched token embeddings, without idf weights or rescaling."""
    said, scores = _embedded(text, encoder, layer), [0.0]
    for reference in references:
        similarity = said @ _embedded(reference, encoder, layer).T
        # The start and end tokens can be matched, but are not themselves counted.
        if min(similarity.shape) > 2:
            precision, recall = similarity[1:-1].amax(dim=1).mean(), similarity[:, 1:-1].amax(dim=0).mean()
            scores.append(min(1.0, float(2 * precision * recall / (precision + recall))))
    return max(scores)


def _embedded(text: str, encoder: str, layer: int) -> Any:
    tokenizer, model = _encoder(encoder)
    inputs = tokenizer(text, truncation=True, return_tensors="pt")
    states = model(**inputs, output_hidden_states=True).hidden_states[layer][0]
    return states / states.norm(dim=1, keepdim=True)


@cache
def _encoder(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    try:
        return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).requires_grad_(False)
    except OSError as error:
        raise ServiceError(f"cannot fetch {name} for BERTScore; check the connection to huggingface.co") from error


SIMILARITIES: dict[str, Callable[[str, Sequence[str], str], float]] = {"meteor": meteor, "bertscore": bertscore}


def can_embed() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def check_available(names: Sequence[str]) -> None:
    """Fail before a long run, not after it."""
    if unknown := [name for name in names if name not in SIMILARITIES]:
        raise UsageError(f"there is no metric {unknown[0]!r} to add; use {' or '.join(SIMILARITIES)}")
    if "bertscore" in names and not can_embed():
        raise ServiceError("BERTScore needs the eval extra; install estdata[eval]")
