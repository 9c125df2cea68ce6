"""`estdata eval run` against the plain `lm_eval`, on likelihood tasks. Run: python -m benchmarks.evaluate [ITEMS]"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.release import measure
from estdata.eval.results import find_runs
from estdata.release.snapshot import make_release
from estdata.workspace import Workspace
from tests.release.samples import add, sums

MODEL = "distilbert/distilgpt2"
FORMS = ("cloze", "letter")


def main(items: int) -> None:
    with tempfile.TemporaryDirectory() as name, Workspace(name) as workspace:
        folder = Path(name)
        add(workspace, "trivia", sums(items + 5))
        tasks = make_release(workspace, "1.0", unreviewed=True).release.folder / "tasks"
        names = [f"estdata_trivia_base_{form}" for form in FORMS]
        plain = measure(
            *("lm_eval", "run", "--include_path", tasks, "--tasks", ",".join(names), "--output_path", folder / "plain"),
            *("--model", "hf", "--model_args", f"pretrained={MODEL}", "--device", "cpu"),
        )
        ours = measure(
            *("estdata", "-w", folder, "eval", "run", "1.0", "--model", f"hf:{MODEL}", "--model-args", "device=cpu"),
            *(f"--form={form}" for form in FORMS),
        )
        theirs = json.loads(next((folder / "plain").rglob("results_*.json")).read_text("utf-8"))["results"]
        replies = list(find_runs([folder / "results"])[0].replies())
    for form, task in zip(FORMS, names, strict=True):
        score = fmean(line["score"] for line in replies if line["form"] == form)
        print(f"{form}: estdata {score:.4f}, lm_eval {theirs[task]['acc_norm,none']:.4f}")
    for program, figures in {"lm_eval": plain, "estdata": ours}.items():
        print("{}: {:.1f} s wall, {:.1f} s CPU, {:.0f} MB".format(program, *figures))
    print(f"ratio: {ours[0] / plain[0]:.2f} wall, {ours[1] / plain[1]:.2f} CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
