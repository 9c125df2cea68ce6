import json

import pytest

from estdata.errors import InputError, UsageError
from estdata.eval.analyze.curves import read_curves
from estdata.eval.analyze.screen import CRITERIA, Rules, screen
from estdata.eval.checkpoints import find_checkpoints, step_in
from estdata.eval.remarks import Remarks
from estdata.eval.results import find_runs, last_checkpoints
from estdata.release.snapshot import make_release
from tests.release.samples import add, sums

REFERENCE = {
    "arc_easy": (0.928, 68.3, 0.426, 1.000, True),
    "lambada_openai": (0.925, 68.1, 0.678, 1.000, True),
    "piqa": (0.866, 41.6, 0.259, 1.000, True),
    "sciq": (0.872, 129.7, 0.659, 1.000, True),
    "winogrande": (0.889, 7.0, 0.126, 0.937, True),
    "arc_challenge": (0.125, -7.1, 0.071, 0.889, False),
    "logiqa": (-0.068, -8.1, 0.005, 0.333, False),
    "wsc": (-0.554, -8.8, 0.144, 0.503, False),
}
RISING, FLAT = [0.3, 0.5, 0.51, 0.52, 0.53, 0.54], [0.25] * 6


def screened(tmp_path, curves, rules=None, baseline=0.25):
    """`curves` are by formulation and model."""
    lines = ["task;form;model;step;score;baseline"] + [
        f"t;{form};{model};{step} 000;{score};{baseline}".replace(".", ",")
        for (form, model), scores in curves.items()
        for step, score in reversed(list(enumerate(scores, 1)))
    ]
    (tmp_path / "curves.csv").write_text("\n".join(lines))
    remarks = Remarks()
    [task] = screen(read_curves(tmp_path / "curves.csv", remarks)[0], rules or Rules(), remarks)
    return task, " ".join(remarks.notes)


def test_the_reference_figures(shared, estdata):
    rows = json.loads(estdata("analyze", "screen", shared / "validation" / "curves.csv", "--json").stdout)
    figures = {r["task"]: (*(round(r[c], 1 if c == "snr" else 3) for c in CRITERIA), r["keep"]) for r in rows}
    assert figures == REFERENCE


def test_one_good_formulation_keeps_a_task_until_a_threshold_is_raised(tmp_path):
    better = [score + 0.1 for score in RISING]
    curves = {("a", "m"): FLAT, ("a", "n"): FLAT, ("b", "m"): RISING, ("b", "n"): ["n/a", *better[1:]]}
    task, notes = screened(tmp_path, curves)
    assert (task.keep, task.formulation, task.ordering, task.non_random) == (True, "b", 1, pytest.approx(0.39))
    flat = task.formulations[0]
    assert [getattr(flat, name) for name in CRITERIA] == [0, -3, 0, 0] and flat.failed == list(CRITERIA)
    assert "lacking" in notes and "different checkpoints" in notes
    assert screened(tmp_path, curves, Rules(snr=50))[0].keep is False
    assert screened(tmp_path, curves, Rules(snr=50, snr_window=2))[0].snr > task.snr


def test_what_cannot_be_measured_leaves_the_verdict_open(tmp_path):
    task, notes = screened(tmp_path, {("", "m"): RISING})
    assert (task.ordering, task.keep) == (None, None) and "Too few models" in notes
    task, notes = screened(tmp_path, {("", "m"): RISING, ("", "n"): FLAT}, baseline="n/a")
    assert (task.snr, task.non_random, task.keep) == (None, None, None) and "--baseline" in notes
    with pytest.raises(InputError, match="different scales"):
        screened(tmp_path, {("", "m"): [30, 40, 50]})


def test_checkpoints_are_found_by_pattern_in_order_of_step(tmp_path):
    for name in ("checkpoint-1000", "checkpoint-200", "runs"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.json").touch()
    assert [point.step for point in find_checkpoints(str(tmp_path), ["*"])] == [200, 1000]
    assert [point.revision for point in find_checkpoints("a/b", ["step20", "step3"])] == ["step3", "step20"]
    assert list(map(step_in, ["stage1-step50-tokens3B", "20k", "main", "v1.0"])) == [50, 20_000, None, None]
    with pytest.raises(UsageError, match="no checkpoint 'step"):
        find_checkpoints(str(tmp_path), ["step*"])


@pytest.mark.real
def test_a_sweep_of_real_checkpoints_makes_curves_and_outlives_a_broken_one(workspace, estdata, tmp_path):
    from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    for step in (5, 10, 100, 200):
        folder = tmp_path / "tiny" / f"checkpoint-{step}"
        GPT2LMHeadModel(GPT2Config(n_embd=8, n_layer=1, n_head=1)).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    (tmp_path / "tiny" / "checkpoint-5" / "model.safetensors").unlink()
    add(workspace, "trivia", sums(9))
    make_release(workspace, "1.0", unreviewed=True)
    options = ["--checkpoints", "checkpoint-*", "--shots", "0", "--form", "cloze", "--form", "letter"]
    assert "error: step 5" in estdata("eval", "run", "1.0", "--model", "hf:./tiny", *options, exit_code=1).stderr
    curves, _ = read_curves(workspace.folder / "results", Remarks())
    assert curves.groupby(["model", "formulation"])["step"].agg(list).to_dict() == {
        ("tiny", "base cloze, 0-shot"): [10, 100, 200],
        ("tiny", "base letter, 0-shot"): [10, 100, 200],
    }
    assert [s.run.model for s in last_checkpoints(find_runs([workspace.folder / "results"]))] == ["tiny@step200"]
