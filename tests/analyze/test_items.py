import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from estdata.errors import EstdataError
from estdata.eval.analyze.doubts import CODE, return_to_review
from estdata.eval.analyze.items import analyze_items, discriminations, reliability
from estdata.eval.analyze.responses import read_responses
from estdata.eval.engines import Answer
from estdata.eval.remarks import Remarks
from estdata.items import Choice, Words
from estdata.release.snapshot import make_release
from tests.analyze.simulation import World, evaluate, letter_of, share_in_top_tenth, simulate
from tests.release.samples import TOWNS, add
from tests.support.browser import browser, new_page  # noqa: F401

MARKUP = '<img src=x onerror="document.title=1"> $x^$'


def analysed(path):
    remarks = Remarks()
    responses, _ = read_responses(path, remarks)
    return responses, *analyze_items(responses, remarks), " ".join(remarks.notes)


def flagged(workspace, set_name="trivia"):
    return {item.content.question for item in workspace.items(set_name) if CODE in [flag.code for flag in item.flags]}


def test_corrupted_gold_answers_are_found_and_return_to_review_once(workspace, estdata):
    corrupted = simulate(workspace, World(items=300), seed=101)
    items = json.loads(estdata("analyze", "items", "--json").stdout)["items"]
    assert share_in_top_tenth([item["question"] for item in items], corrupted) >= 0.8
    suspects = [item for item in items if item["flagged"]]
    assert flagged(workspace) == {item["question"] for item in suspects}
    assert len(flagged(workspace) & corrupted) >= 0.7 * len(suspects) >= 7

    confirmed, corrected = (workspace.item(item["id"]) for item in suspects[:2])
    workspace.revise(confirmed.id, confirmed.content, "someone", "verified")
    answer = corrected.content.options.index(suspects[1]["preferred"])
    workspace.revise(corrected.id, corrected.content.model_copy(update={"answer": answer}), "someone", "verified")
    responses, _, again, _ = analysed(workspace.folder / "results")
    returned = return_to_review(workspace, responses, again)
    assert (returned.in_review, returned.settled, returned.changed) == (len(suspects) - 2, 1, 1)
    assert {workspace.item(item.id).status for item in (confirmed, corrected)} == {"verified"}


@pytest.fixture
def coded(workspace):
    options = ["õige", "vale", "tobe"]
    add(
        workspace,
        "trivia",
        [Choice(question=f"Kood {n}?", options=[f"{o} {n}" for o in options], answer=0) for n in range(20)],
    )
    make_release(workspace, "1.0", unreviewed=True)
    return workspace


def number_in(prompt):
    return int(re.findall(r"õige (\d+)", prompt)[-1])


def test_rotations_dead_distractors_and_items_that_need_no_question(coded):
    def script(prompt):
        n = number_in(prompt)
        if "Kood" in prompt:
            return letter_of(prompt, f"vale {n}" if n % 5 == 0 else f"õige {n}")
        return letter_of(prompt, f"õige {n}") if n % 2 else "Vastus: A"

    for model in "abcde":
        evaluate(coded, model, script, rotate=True)
        evaluate(coded, model, script, without_question=True)
    evaluate(coded, "down", lambda prompt: Answer("failed"))
    _, [summary], items, _ = analysed(coded.folder / "results")
    assert (summary.models, summary.reliability) == (5, None)
    for item in items:
        n = number_in(item.gold[0])
        assert item.answerable_without_question == bool(n % 2)
        assert item.score_without_question == pytest.approx(1 if n % 2 else 1 / 3)
        assert (item.flagged, item.preferred) == ((True, f"vale {n}") if n % 5 == 0 else (False, None))
        assert item.dead_distractors == ([f"tobe {n}"] if n % 5 == 0 else [f"vale {n}", f"tobe {n}"])


def test_too_few_models_and_models_that_guess_accuse_no_item(coded):
    for model in "abc":
        with pytest.raises(EstdataError, match=r"3 models or more|no results|holds no|cannot be read"):
            analysed(coded.folder / "results")
        evaluate(coded, model, lambda prompt: "Vastus: B")
    _, _, items, notes = analysed(coded.folder / "results")
    assert {(item.flagged, item.suspicion) for item in items} == {(False, None)} and "not checked" in notes


def test_an_open_answer_that_strong_models_share_is_flagged(workspace):
    add(workspace, "words", [Words(definitions=[f"{t} elanik"], word=f"{t}lane", answers=[f"{t}lane"]) for t in TOWNS])
    make_release(workspace, "1.0", unreviewed=True)

    def script(prompt):
        return "Vastus: " + re.findall(r"(\w+) elanik", prompt)[-1] + "lane"

    odd = next(iter(evaluate(workspace, "a", script).replies()))["word"]
    for model, said in {"a": "Linlane", "b": "linlane.", "c": "**linlane**"}.items():
        evaluate(workspace, model, lambda prompt, said=said: script(prompt).replace(odd, said))
    items = analysed(workspace.folder / "results")[2]
    assert [(item.gold, item.preferred) for item in items if item.flagged] == [([odd], "linlane")] and items[0].flagged


def test_alpha_and_discrimination_equal_their_definitions():
    scores = (np.random.default_rng(0).random((12, 9)) < np.linspace(0.2, 0.9, 9)).astype(float)
    covariance = np.cov(scores)
    assert reliability(pd.DataFrame(scores)) == pytest.approx(12 / 11 * (1 - covariance.trace() / covariance.sum()))
    expected = [stats.pearsonr(row, scores.sum(axis=0) - row).statistic for row in scores]
    assert discriminations(pd.DataFrame(scores)).tolist() == pytest.approx(expected)


def test_long_and_wide_tables_give_the_same_figures(tmp_path):
    grid = pd.DataFrame(np.random.default_rng(1).random((8, 5)) < 0.7, [f"q{n}" for n in range(8)], list("abcde"))
    grid = grid.astype(int).astype(str)
    grid.loc["q0", "a"] = "n/a"
    grid.to_csv(tmp_path / "items.csv", index_label="item")
    grid.T.to_csv(tmp_path / "models.csv", index_label="model", sep=";")
    long = grid.stack().rename_axis(["item", "model"]).rename("score")
    long.to_csv(tmp_path / "long.csv")
    answers = long.map({"1": "A", "0": "B", "n/a": ""}).rename("chosen").to_frame().assign(gold="A")
    answers.to_csv(tmp_path / "answers.csv")
    grid.replace({"1": "a", "0": "b"}).assign(gold="A").to_csv(tmp_path / "letters.csv", index_label="item")
    figures = [
        {i.id: (i.models, round(i.difficulty, 9), round(i.discrimination or 0, 9)) for i in analysed(path)[2]}
        for path in tmp_path.glob("*.csv")
    ]
    assert figures == [figures[0]] * 5 and figures[0]["q0"][0] == 4


def test_lm_evals_samples(tmp_path):
    for model in "abc":
        (folder := tmp_path / model).mkdir()
        config = {"model_args": {"pretrained": model}}
        (folder / "results_1.json").write_text(json.dumps({"results": {"t": {"acc,none": 0.8}}, "config": config}))
        asked = {f"gen_args_{n}": {"arg_0": "Kumb?", "arg_1": f" {text}"} for n, text in enumerate(["jah", "ei"])}
        line = {"arguments": asked, "filter": "none", "filtered_resps": [["-1.0", "False"], ["-2.0", "False"]]}
        lines = (line | {"doc_id": n, "target": str(int(n == 3)), "acc": float(n != 3)} for n in range(5))
        (folder / "samples_t_1.jsonl").write_text("\n".join(map(json.dumps, lines)))
    first = analysed(tmp_path)[2][0]
    assert (first.id, first.gold, first.preferred, first.flagged) == ("3", ["ei"], "jah", True)


@pytest.mark.real
def test_the_analyses_appear_in_the_report_as_text(workspace, estdata, tmp_path, browser):  # noqa: F811
    simulate(workspace, World(items=60, models=6, ability=1.5), seed=1)
    (tmp_path / "people.csv").write_text(f"model;{MARKUP}\n" + "\n".join(f"model-0{n};0,{n}" for n in range(6)))
    estdata("analyze", "correlate", "--with", "people.csv")
    estdata("analyze", "items", "--no-flag")
    estdata("eval", "report")
    page, errors = new_page(browser), []
    page.on("pageerror", errors.append)
    page.goto((workspace.folder / "report" / "index.html").as_uri())
    assert {"Leaderboard", "Tasks against other scores", "Items"} <= set(page.locator("h2").all_inner_texts())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 200)") == [True] * 3
    assert "<img_src=x" in page.inner_text("body") and page.title() == "Results on 1.0"
    assert not errors and not flagged(workspace)
