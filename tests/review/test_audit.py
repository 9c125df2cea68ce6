import json

import pytest
from scipy.stats import binom

from estdata.errors import EstdataError
from estdata.review.audit import audit_report, awaiting_audit, draw_sample, upper_bound
from estdata.workspace import Workspace
from tests.review.samples import CAPITAL, flag, judge, numbered, store, task_of


def sample(workspace):
    return [item.id for item in awaiting_audit(workspace, "exams")]


def accept_sample(workspace):
    for item in awaiting_audit(workspace, "exams"):
        judge(workspace, task_of(workspace, item))


@pytest.mark.parametrize(("errors", "reviewed"), [(0, 1), (0, 59), (1, 100), (7, 300)])
def test_the_bound_is_the_rate_at_which_so_few_errors_have_a_five_percent_chance(errors, reviewed):
    assert binom.cdf(errors, reviewed, upper_bound(errors, reviewed)) == pytest.approx(0.05)


def test_the_sample_is_seeded_and_unflagged(tmp_path):
    samples = []
    for index, seed in enumerate([1, 1, 2]):
        with Workspace(tmp_path / str(index)) as workspace:
            flagged, *_ = store(workspace, [(CAPITAL, flag("layout")), *numbered(30)])
            draw_sample(workspace, "exams", 50, seed)
            samples.append(sample(workspace))
            assert len(samples[-1]) == 30
            assert flagged.id not in samples[-1]
    assert samples[0] == samples[1] != samples[2]


def test_a_sample_grows_and_cannot_be_drawn_away(workspace):
    store(workspace, numbered(40))
    assert audit_report(workspace, "exams") is None
    draw_sample(workspace, "exams", 5)
    first = sample(workspace)
    assert audit_report(workspace, "exams").covered == frozenset()
    draw_sample(workspace, "exams", 8, seed=9)
    assert sample(workspace)[:5] == first
    accept_sample(workspace)
    draw_sample(workspace, "exams", 8, seed=9)
    assert (sample(workspace), audit_report(workspace, "exams").reviewed) == ([], 8)


def test_status_gives_the_rate_the_bound_and_what_is_left(workspace, estdata):
    store(workspace, numbered(200))
    draw_sample(workspace, "exams", 20)
    edits = [{"answer": "B"}, {"verdict": "unreadable"}, {"needs_picture": "yes"}, {"category": "sums"}]
    for item, edit in zip(awaiting_audit(workspace, "exams"), edits, strict=False):
        judge(workspace, task_of(workspace, item), **edit)
    accept_sample(workspace)
    audit = json.loads(estdata("status", "--json").stdout)["sets"]["exams"]["audit"]
    assert (audit["reviewed"], audit["errors"], audit["rate"], audit["covered"]) == (20, 3, 0.15, 180)
    enough = 20 + audit["more_needed"]
    assert upper_bound(3, enough) <= 0.05 < upper_bound(3, enough - 1)
    assert "3 wrong in 20 reviewed; error rate 15.0%, at most 34.4%" in estdata("status").stdout


def test_items_added_or_changed_later_need_a_new_audit(workspace, estdata):
    questions = numbered(20)
    store(workspace, questions)
    draw_sample(workspace, "exams", 5)
    accept_sample(workspace)
    changed = next(item for item in workspace.items("exams") if item.status == "draft")
    questions[questions.index(changed.content)] = changed.content.model_copy(update={"answer": 1})
    *_, added = store(workspace, [*questions, CAPITAL])
    covered = audit_report(workspace, "exams").covered
    assert len(covered) == 14
    assert not {changed.id, added.id} & covered
    assert "2 added or changed since are not covered" in estdata("status").stdout
    draw_sample(workspace, "exams", 3)
    accept_sample(workspace)
    assert (audit_report(workspace, "exams").population, audit_report(workspace, "exams").reviewed) == (16, 3)


def test_a_disputed_item_is_not_counted_as_right(workspace):
    [item] = store(workspace, [CAPITAL])
    draw_sample(workspace, "exams", 1)
    task = task_of(workspace, item)
    judge(workspace, task, "mari")
    judge(workspace, task, "jaan", answer="A")
    assert audit_report(workspace, "exams").reviewed == 0


def test_nothing_to_audit(workspace):
    store(workspace, [(CAPITAL, flag("layout"))])
    with pytest.raises(EstdataError, match="no unflagged"):
        draw_sample(workspace, "exams", 5)


def test_a_withdrawn_source_leaves_no_sampled_items_waiting(workspace):
    store(workspace, numbered(3))
    *_, other = store(workspace, [CAPITAL], name="other")
    draw_sample(workspace, "exams", 4)
    workspace.sources.withdraw(other.source_id)
    accept_sample(workspace)
    assert (audit_report(workspace, "exams").sampled, audit_report(workspace, "exams").reviewed) == (3, 3)
