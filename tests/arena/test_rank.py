import json
import math
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estdata.errors import InputError
from estdata.eval.arena.rank import rank
from estdata.eval.arena.votes import Vote, read_votes, win_rates
from estdata.eval.remarks import Remarks


def test_the_reference_votes(shared):
    remarks = Remarks()
    votes = read_votes(shared / "validation" / "votes.csv", remarks)
    best = rank(votes, remarks, resamples=50)[0]
    assert (len(votes), best.model, round(best.win_rate, 3)) == (8931, "GPT 4", 0.785)
    assert best.low < best.bradley_terry < best.high and remarks == Remarks()


def test_strengths_are_the_odds_of_a_win_with_a_tie_as_half():
    votes = [Vote("a", "b", "left")] * 25 + [Vote("b", "a", "tie")] * 10 + [Vote("b", "a", "left")] * 5
    a, b = rank(votes, Remarks(), resamples=100)
    assert (a.model, a.win_rate, a.votes) == ("a", 0.75, 40)
    assert a.bradley_terry / b.bradley_terry == pytest.approx(3, abs=1e-3)
    assert a.elo > 1000 > b.elo and a.win_rate_low < 0.7 < 0.8 < a.win_rate_high


def test_many_votes_on_few_pairs_give_a_wider_interval():
    winners = ["left"] * 6 + ["right"] * 4
    loose, bound = (
        rank([Vote("a", "b", won, str(n) * keyed) for n, won in enumerate(winners)] * 16, Remarks(), 200)[0]
        for keyed in (False, True)
    )
    assert bound.win_rate_high - bound.win_rate_low > 2.5 * (loose.win_rate_high - loose.win_rate_low)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.permutations("abcde"), st.sampled_from(["left", "right", "tie"])), min_size=1))
def test_any_votes_give_finite_figures_inside_their_intervals(games):
    votes = [Vote(models[0], models[1], winner) for models, winner in games]
    ratings = rank(votes, Remarks(), resamples=5)
    assert {rating.model: rating.win_rate for rating in ratings} == pytest.approx(win_rates(votes))
    for rating in ratings:
        assert all(math.isfinite(value) for value in list(asdict(rating).values())[1:])
        assert 1e-3 < rating.low <= rating.bradley_terry <= rating.high < 1e3


def test_the_command_names_bad_rows_and_unconnected_groups_and_goes_on(estdata, tmp_path):
    rows = ["Left;Right;Winner", "a;b;Left", "A;c;a", "b;c;viik", "x;y;right", "a;b;maybe", "a;a;left", "a;b;n/a"]
    (tmp_path / "votes.csv").write_text("\r\n".join(rows), "utf-8-sig")
    done = estdata("arena", "rank", "votes.csv", "--json", "--resamples", "100", exit_code=1)
    ranked = [(row["model"], row["group"], row["win_rate"]) for row in json.loads(done.stdout)]
    assert ranked == [("a", 1, 1), ("b", 1, 0.25), ("c", 1, 0.25), ("y", 2, 1), ("x", 2, 0)]
    for said in ("not connected", "never lost", "line 6: winner is 'maybe'", "itself, lines: 7", "no winner, lines: 8"):
        assert said in done.stderr


def test_a_table_with_no_votes_is_refused(tmp_path):
    (tmp_path / "votes.csv").write_text("left,right,winner\n")
    with pytest.raises(InputError, match="has no votes"):
        read_votes(tmp_path / "votes.csv", Remarks())
