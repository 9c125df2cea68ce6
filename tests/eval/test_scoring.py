import json
import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from estdata.eval.scores import score_file, score_line
from estdata.eval.similarity import bertscore, meteor
from estdata.release.kit.prompts import Style, question, rotated, templates_for
from estdata.release.kit.scoring import options_of, right_options, rouge_l, score_likelihoods, score_reply, tokens
from estdata.release.tasks import definitions, forms_of, prompt_books

ROWS = [
    {"kind": "choice", "question": "Kus?", "options": ["Tartus", "Võrus", "(a+b)*"], "answer": 1, "context": "Loe."},
    {"kind": "multichoice", "question": "Mis?", "options": ["linn", "kala", "asula"], "correct": [0, 2]},
    {"kind": "classification", "text": "Tore!", "labels": [f"liik {n}" for n in range(30)], "label": "liik 28"},
    {
        "kind": "declension",
        "phrase": "suur, ilus öö",
        "case": "omastav",
        "number": "ainsus",
        "answers": ["suure, ilusa öö"],
    },
    {"kind": "words", "definitions": ["kasvõi"], "word": "kas või", "answers": ["kas või"]},
    {"kind": "grammar", "text": "Ma tule.\nSina ka.", "answers": ["Ma tulen.\nSina ka."]},
    {"kind": "summary", "text": "Lugu.", "answers": ["Sõda käib."], "category": "headline"},
    {"kind": "speakers", "text": "S1: Tere.", "names": ["Jaan O'Tamm", "Ott van der Õun"]},
    {"kind": "span", "context": "Mari elab Tartu linnas.", "question": "Kus?", "answers": ["Tartu linnas"]},
]
PIECES = [
    *"ABab\n*_\"'„“[]{}():,.-|\\ 1õ",
    "Vastus:",
    "<think>",
    "</think>",
    " või ",
    " on ",
    "Tartus",
    "\\boxed{",
    "\\ud800",
]
replies = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
words = st.text("abdeõäöüšž", min_size=4, max_size=9)
sentences = st.lists(st.sampled_from(["öö", "sõda", "süda", "käib", "ja", "Öö,"]), max_size=12).map(" ".join)


def test_the_shared_replies_get_their_scores(shared):
    lines = score_file(shared / "replies" / "cases.jsonl")
    assert [line["score"] for line in lines] == pytest.approx([line["expected"] for line in lines], abs=1e-3)


@given(replies)
def test_any_reply_gets_a_score_from_0_to_1(reply):
    for row in ROWS:
        scored = score_reply(row, reply)
        assert all(0 <= value <= 1 for value in scored.metrics.values())
        assert scored.parsed is not None or scored.score == 0


@given(replies)
def test_reasoning_never_changes_what_is_read(thought):
    for row in ROWS:
        assert score_reply(row, f"<think>{thought}</think>Vastus: B") == score_reply(row, "Vastus: B")


@given(st.lists(words, min_size=2, max_size=15, unique=True), st.data())
def test_an_option_is_read_by_its_letter_and_by_its_text(options, data):
    index = data.draw(st.integers(0, len(options) - 1))
    letter, text = chr(65 + index), unicodedata.normalize("NFD", options[index])
    for reply in (f"Vastus: {letter}", f"**{letter}) {text}**", f"Vastus: {text.capitalize()}."):
        assert score_reply({"kind": "choice", "options": options, "answer": 0}, reply).parsed == index


@pytest.mark.parametrize("lang", ["et", "en"])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["kind"])
def test_every_prompt_is_filled_in_and_its_own_answer_scores_1(lang, row):
    book = prompt_books([lang])[lang]
    variants = range(1, len(templates_for(book, row)) + 1)
    assert len(variants) == (1 if forms_of(row["kind"], "base") == ["open"] else 5)
    for mode in definitions()["shots"]:
        for form in forms_of(row["kind"], mode):
            asked = [question(book, row, Style(mode, form, variant)) for variant in variants]
            assert len({each.text for each in asked}) == len(variants)
            assert not any("$" in each.text for each in asked)
            assert score_reply(row, asked[0].target, by_text=form != "letter").score == 1


@given(st.sampled_from(ROWS[:3]), st.integers(0, 40))
def test_rotation_keeps_the_right_options_and_can_be_undone(row, steps):
    turned = rotated(row, steps)
    assert [options_of(turned)[n] for n in right_options(turned)] == [options_of(row)[n] for n in right_options(row)]
    assert rotated(turned, -steps) == row


@given(sentences, sentences)
def test_rouge_l_is_that_of_rouge_score_given_the_same_tokens(text, reference):
    scorer = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=tokens))
    assert rouge_l(text, reference) == pytest.approx(scorer.score(reference, text)["rougeL"].fmeasure)


def test_likelihood_is_per_character_and_mc2_is_the_true_share():
    assert score_likelihoods(ROWS[0], ["a", "bbbb", "cc"], [-2, -4, -3]).parsed == 1
    scored = score_likelihoods(ROWS[1], ["A", "B", "C"], [-1001.609438, -1000.693147, -1001.203973])
    assert scored.metrics == pytest.approx({"mc1": 0, "mc2": 0.5})


def test_partial_credit():
    assert score_reply(ROWS[8], "Vastus: elab Tartu").metrics == {"f1": 0.5, "exact_match": 0}
    assert score_reply(ROWS[7], '["Jaan O\'Tamm"]').metrics == {"f1": 2 / 3, "precision": 1, "recall": 0.5}
    assert [score_reply(ROWS[1], f"Vastus: {letters}").score for letters in ("A, C", "A, B")] == [1, 0]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ({"reply": "Vastus: B", "status": "truncated"}, "truncated"),
        ({"reply": "<think>Võib-olla B, aga"}, "truncated"),
        ({"reply": None}, "empty"),
        ({"reply": "Raske küsimus."}, "unparsed"),
        ({"reply": "Vastus: A", "status": "unparsed"}, "ok"),
    ],
)
def test_what_is_no_answer_is_told_from_a_wrong_one(line, status):
    scored = score_line(ROWS[0] | line)
    assert (scored["status"], scored["score"]) == (status, 0)


def test_a_bad_line_keeps_its_place_and_the_rest_are_scored(estdata, tmp_path):
    good = json.dumps(ROWS[0] | {"reply": "B"})
    bad = ["{broken", '{"kind": "essay", "reply": ""}', json.dumps(ROWS[0] | {"answer": 7, "reply": "B"})]
    (tmp_path / "replies.jsonl").write_text("\n".join([good, *bad, good]))
    done = estdata("eval", "score", "replies.jsonl", exit_code=1)
    assert [json.loads(line)["score"] for line in done.stdout.splitlines()] == [1, None, None, None, 1]
    assert all(f"replies.jsonl, line {n}" in done.stderr for n in (2, 3, 4))


def test_scoring_again_can_save_new_scores_beside_metrics_asked_for_earlier(estdata, tmp_path):
    stored = {"reply": "Sõda käib.", "parsed": "Sõda käib.", "score": 0.1, "metrics": {"rouge_l": 0.1, "meteor": 0.9}}
    (tmp_path / "replies.jsonl").write_text(json.dumps(ROWS[6] | stored))
    estdata("eval", "score", "replies.jsonl", "--save")
    saved = json.loads((tmp_path / "replies.jsonl").read_text("utf-8"))
    assert (saved["score"], saved["metrics"]) == (1, {"rouge_l": 1, "meteor": 0.9})


def test_meteor_matches_estonian_words_by_lemma():
    # Three matches in one chunk: only the penalty of 0.5 * (1/3)^3 is taken off.
    assert meteor("valitsus kiidab eelarvet", ["Valitsus kiitis eelarve."], "et") == pytest.approx(1 - 0.5 / 27)
    assert meteor("valitsus kiidab eelarvet", ["Valitsus kiitis eelarve."], "fi") == pytest.approx(1 / 6)


@pytest.mark.real
def test_bertscore_ranks_a_paraphrase_between_a_copy_and_another_story():
    texts = ["The parliament passed the budget.", "Lawmakers approved the budget.", "My cat sleeps all day."]
    same, near, far = (bertscore(text, texts[:1], "en", "sentence-transformers/all-MiniLM-L6-v2", 5) for text in texts)
    assert same == pytest.approx(1) and same > near > far


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "references", "from_bert_score_0_3_13"),
    [
        ("The government approved the budget.", ["Parliament passed the budget today."], 0.73562),
        ("It rained all night.", ["Parliament passed the budget today."], 0.44512),
        ("The government approved the budget.", ["It rained.", "The cabinet approved a budget."], 0.87950),
    ],
)
def test_bertscore_equals_the_reference_package(text, references, from_bert_score_0_3_13):
    ours = bertscore(text, references, "en", "sentence-transformers/all-MiniLM-L6-v2", 5)
    assert ours == pytest.approx(from_bert_score_0_3_13, abs=1e-4)
