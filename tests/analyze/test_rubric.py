"""The rubric judge, through the stand-in."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.eval.analyze.scores import read_scores
from estdata.eval.remarks import Remarks
from estdata.eval.rubric import length_factor
from estdata.items import Summary
from estdata.release.snapshot import make_release
from tests.analyze.simulation import evaluate
from tests.release.samples import TOWNS, add
from tests.support.anthropic_standin import AnthropicStandIn, Fails, user_text

HEADLINES = {
    "good": "Linn sai kooli",
    "english": "The town got a school",
    "wordy": "Linn sai täna hommikul lõpuks ometi uue ja väga ilusa kooli kõigi laste rõõmuks",
    "puzzling": "Kool linn",
    "silent": "",
}


def test_grades_spread_penalties_and_missing_verdicts(workspace, estdata):
    texts = [Summary(text=f"{t} sai täna uue kooli.", answers=["Linn sai kooli"], category="headline") for t in TOWNS]
    add(workspace, "news", texts)
    make_release(workspace, "1.0", unreviewed=True)
    for name, headline in HEADLINES.items():
        evaluate(workspace, name, lambda prompt, headline=headline: headline, limit=2)
    seen = Counter()

    def script(request):
        candidate = json.loads(user_text(request))["candidate"]
        seen[candidate] += 1
        verdict = {"reason": "", "in_language": "town" not in candidate, "grammar": 1, "adequacy": 0.8}
        if candidate == HEADLINES["puzzling"]:
            return ["Hmm.", Fails(400), verdict | {"grammar": 7}, "{}", verdict, verdict][seen[candidate] - 1]
        return verdict | {"grammar": [0.8, 0.9, 1.0][seen[candidate] % 3]}

    with AnthropicStandIn(script) as claude:
        command = ["eval", "judge", "--model", "claude-sonnet-5-6", "--no-bertscore", "--concurrency", "1", "--json"]
        done = estdata(*command, env=claude.env, exit_code=1)
    rows = {row["model"]: row for row in json.loads(done.stdout)}
    assert set(seen.values()) == {6} and "4 of 24 verdicts are missing" in done.stderr
    assert {name: (row["grammar"], row["adequacy"]) for name, row in rows.items()} == {
        "good": pytest.approx((0.9, 0.8)),
        "english": pytest.approx((0, 0.8)),
        "wordy": pytest.approx((0.9, 0.4)),
        "puzzling": pytest.approx((1, 0.8)),
        "silent": (0, 0),
    }
    assert (rows["good"]["grammar_spread"], rows["good"]["adequacy_spread"]) == pytest.approx((0.1, 0))
    assert (rows["puzzling"]["missing_verdicts"], rows["puzzling"]["ungraded"]) == (4, 1)
    assert rows["good"]["metrics"] == pytest.approx({"rouge_l": 1, "meteor": 0.98}, abs=0.01)
    table = read_scores(workspace.folder / "analyses" / "rubric-claude-sonnet-5-6" / "scores.csv", Remarks()).table
    assert table.loc["wordy", "news_headline_adequacy"] == 0.4


@given(st.integers(1, 40), st.integers(0, 200))
def test_a_longer_text_is_never_penalised_less(reference, words):
    shorter, longer = (length_factor("sõna " * n, ["öö " * reference]) for n in (words, words + 1))
    assert 0 < longer <= shorter <= 1 and (shorter == 1 or words > reference + 4)
