"""From the sample sources to a release, through real small models, to the report in a real browser."""

import json
import os
import subprocess
import sys
from statistics import fmean

import pytest

from estdata import llm
from estdata.eval.benchmark import open_benchmark
from estdata.eval.board import gather
from estdata.eval.engines import ApiEngine, Prompt
from estdata.eval.local import LocalEngine
from estdata.eval.report import write_report
from estdata.eval.run import Plan, prepare, sit
from estdata.items import KINDS
from estdata.recipes.recipe import find_recipe, load_recipe
from estdata.recipes.run import run_release, run_steps
from estdata.release.manifest import Release
from estdata.workspace import Workspace
from tests.support.browser import browser, new_page  # noqa: F401
from tests.support.llama import HUB_MODEL, llama  # noqa: F401

pytestmark = pytest.mark.real

BASE_MODEL = "distilbert/distilgpt2"
MARKUP = '<img src=x onerror="document.title=1">'
# The harness's own command, with estdata out of reach. Its built-in tasks, which are slow to list, are left out.
PLAIN_LM_EVAL = """
import functools, sys
sys.modules["estdata"] = None
from lm_eval.__main__ import cli_evaluate
from lm_eval.tasks import TaskManager
TaskManager.__init__ = functools.partialmethod(TaskManager.__init__, include_defaults=False)
cli_evaluate()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("real")) as workspace:
        recipe = load_recipe(find_recipe("sample"))
        assert not [error for outcome in run_steps(workspace, recipe) for error in outcome.errors]
        run_release(workspace, recipe, "1.0")
    return workspace.folder


@pytest.fixture(scope="module")
def base(folder):
    return LocalEngine(BASE_MODEL, folder / "cache")


def evaluate(folder, engine, name=None, **plan):
    exam = prepare(open_benchmark("1.0", folder / "releases"), Plan(**plan), engine)
    return sit(exam, engine, folder / "results", name)


def test_scores_equal_those_of_the_plain_lm_eval_without_estdata(folder, base, tmp_path):
    tasks = {
        "estdata_exams_base_cloze": ("exams", "cloze", {"acc_norm": "accuracy"}),
        "estdata_cefr_base_letter": ("cefr", "letter", {"acc_norm": "accuracy"}),
        # Too small to have a few-shot split.
        "estdata_several_true_base_cloze": ("several-true", "cloze", {"mc1": "mc1", "mc2": "mc2"}),
        "estdata_words_base": ("words", "cloze", {"accuracy": "accuracy"}),
    }
    command = [sys.executable, "-c", PLAIN_LM_EVAL, "run", "--include_path", folder / "releases" / "1.0" / "tasks"]
    command += ["--tasks", ",".join(tasks), "--metadata", '{"prompt": 4}', "--limit", "2", "--device", "cpu"]
    command += ["--model", "hf", "--model_args", f"pretrained={BASE_MODEL}", "--log_samples", "--output_path", tmp_path]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    assert done.returncode == 0, done.stderr[-3000:]
    results = json.loads(next(tmp_path.rglob("results_*.json")).read_text("utf-8"))["results"]

    for task, (config, form, metrics) in tasks.items():
        ours = list(evaluate(folder, base, tasks=[config], forms=[form], prompts=[4], limit=2).replies())
        theirs = map(json.loads, next(tmp_path.rglob(f"samples_{task}_*")).read_text("utf-8").splitlines())
        for line, sample in zip(ours, theirs, strict=True):
            if "loglikelihoods" in line:
                assert line["loglikelihoods"] == pytest.approx(
                    [float(r[0]) for r in sample["filtered_resps"]], abs=1e-3
                )
            else:
                # To tell a cut-off reply, estdata lets the model write a few tokens more.
                written = sample["filtered_resps"][0]
                assert written.strip() and line["reply"].startswith(written)
                assert line["status"] == "truncated" or line["reply"] == written
        for their_name, name in metrics.items():
            assert fmean(line["metrics"][name] for line in ours) == pytest.approx(
                results[task][f"{their_name},none"], abs=1e-4
            )


def test_an_over_long_input_and_a_cut_off_reply_are_said_to_be_so(base):
    long = "sõna " * 600
    answers = base.answer([Prompt(long, ["a", "b"], 5), Prompt(long, [], 5), Prompt("1, 2, 3, 4, 5, 6,", [], 5)])
    assert [answer.status for answer in answers] == ["too_long", "too_long", "truncated"]


def test_every_task_to_the_report_in_a_browser(folder, base, llama, browser, tmp_path):  # noqa: F811
    plan = {"limit": 1, "max_tokens": 6}
    runs = [
        evaluate(folder, base, **plan),
        evaluate(folder, ApiEngine(llm.Model(llama)), MARKUP, **plan),
        evaluate(folder, LocalEngine(HUB_MODEL, folder / "cache", arguments="dtype=float32"), tasks=["words"], **plan),
    ]
    assert [(stored.run.mode, stored.run.size) for stored in runs] == [
        ("base", "small"),
        ("chat", "unknown"),
        ("chat", "small"),
    ]
    sets = set(Release.open(folder / "releases" / "1.0").manifest.sets)
    for stored in runs[:2]:
        assert {line["set"] for line in stored.replies()} == sets
        assert {line["kind"] for line in stored.replies()} == set(KINDS)
        assert not {line["status"] for line in stored.replies()} & {"failed", "too_long"}
    board = gather(runs)
    html, *_ = write_report(board, tmp_path)

    page, trouble = new_page(browser), []
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request.url))
    page.goto(html.as_uri())
    assert page.locator("#section-1 h3").all_inner_texts() == ["Base models", "Chat models"]
    assert f"{100 * board.entries[0].mean.value:.1f}" in page.inner_text("#section-1 tbody td:nth-child(3)")

    chat = page.locator("#section-1 table").last
    names = chat.locator("tbody tr:visible td:first-child")
    chat.get_by_role("button", name="model").click()
    assert names.all_inner_texts() == [MARKUP, HUB_MODEL]
    chat.get_by_role("button", name="model").click()
    assert names.all_inner_texts() == [HUB_MODEL, MARKUP]
    page.select_option("#size", "small")
    assert names.all_inner_texts() == [HUB_MODEL]

    page.select_option("#model", f"{MARKUP} (chat)")
    page.select_option("#set", "grammar")
    [line] = [line for line in runs[1].replies() if line["set"] == "grammar"]
    assert page.locator("#replies td div").all_text_contents()[:3] == [line["text"], line["answers"][0], line["reply"]]
    assert page.title().startswith("Results on 1.0") and not trouble
