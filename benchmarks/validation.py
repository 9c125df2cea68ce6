"""How well item analysis finds wrong gold answers, in simulated runs. Run: python -m benchmarks.validation [SEEDS]"""

import sys
import tempfile
from dataclasses import replace
from statistics import fmean

from estdata.eval.analyze.items import analyze_items
from estdata.eval.analyze.responses import read_responses
from estdata.eval.remarks import Remarks
from estdata.workspace import Workspace
from tests.analyze.simulation import World, share_in_top_tenth, simulate

WORLDS = {
    "usual": World(),
    "weak models": World(ability=-0.5),
    "very easy and very hard items": World(difficulty_spread=2),
    "one tempting distractor": World(evenness=0.3),
    "8 models": World(models=8),
}


def measure(world: World, seed: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder, Workspace(folder) as workspace:
        corrupted = simulate(workspace, world, seed)
        [responses], _ = read_responses(workspace.folder / "results", Remarks())
    [summary], items = analyze_items([responses], Remarks())
    _, by_scores = analyze_items([replace(responses, chosen={})], Remarks())
    shares = [share_in_top_tenth([item.question for item in ranked], corrupted) for ranked in (items, by_scores)]
    bad, good = ([item.flagged for item in items if (item.question in corrupted) == wanted] for wanted in (True, False))
    return [summary.mean_score, *shares, fmean(bad), fmean(good)]


def main(seeds: int) -> None:
    print("| simulation | mean score | top tenth (worst seed) | from scores alone | flagged | sound items flagged |")
    for name, world in WORLDS.items():
        runs = [measure(world, seed) for seed in range(seeds)]
        cells = [f"{fmean(column):.1%}" for column in zip(*runs, strict=True)]
        cells[1] += f" ({min(run[1] for run in runs):.0%})"
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
