import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from estdata.eval.stats import Interval, clustered_mean, holm, interval, mean_of, paired_test


def test_independent_items_get_about_wilsons_interval():
    ours, wilson = interval([1] * 120 + [0] * 280, range(400)), stats.binomtest(120, 400).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx((wilson.low, wilson.high), abs=5e-4)


def test_copies_within_a_cluster_add_no_certainty():
    scores = np.array([1, 0, 0, 1, 1] * 6)
    once, seven_times = interval(scores, range(30)), interval(scores.repeat(7), np.arange(30).repeat(7))
    assert (seven_times.low, seven_times.high) == pytest.approx((once.low, once.high))


def test_intervals_cover_the_truth_where_clusters_matter():
    random, clusters = np.random.default_rng(0), np.arange(40).repeat(7)
    samples = [random.random(280) < random.beta(1.4, 0.6, 40)[clusters] for _ in range(600)]
    clustered, naive = (
        np.mean([(found := interval(scores, groups)).low <= 0.7 <= found.high for scores in samples])
        for groups in (clusters, range(280))
    )
    assert 0.93 <= clustered <= 0.98 and naive < 0.85


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 5)), min_size=1))
def test_an_interval_holds_its_score_and_has_a_width(pairs):
    found = interval(*zip(*pairs, strict=True))
    assert 0 <= found.low <= found.value <= found.high <= 1 and found.high > found.low


def test_without_clusters_the_paired_test_is_scipys():
    a, b = np.random.default_rng(1).random((2, 50))
    assert paired_test([clustered_mean(a - b, range(50))]) == pytest.approx(
        ((a - b).mean(), stats.ttest_rel(a, b).pvalue)
    )


@pytest.mark.parametrize(("differences", "p"), [([0, 0, 0], 1), ([1, 1, 1], 0.25), ([1], 1)])
def test_equal_differences_get_the_sign_test(differences, p):
    assert paired_test([clustered_mean(differences, range(len(differences)))])[1] == p


def test_mean_and_holm():
    mean = mean_of([Interval(0.5, 0.2, 0.8), Interval(0.7, 0.3, 0.7)])
    assert (mean.value, mean.low, mean.high) == pytest.approx((0.6, 0.35, 0.75))
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])
