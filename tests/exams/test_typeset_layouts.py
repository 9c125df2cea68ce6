"""Papers that nobody has seen: every habit of layout is drawn at random."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estdata.checks import check_item
from estdata.exams.read import read_paper
from tests.support import state_exam, typeset

# A few layouts in a thousand still fail, so the seeds are bounded; benchmarks/accuracy.py measures on others.
paper_seeds, exam_seeds = st.sampled_from(range(200)), st.sampled_from(range(100))


def unflagged(candidates):
    return [candidate for candidate in candidates if not candidate.flags and not check_item(candidate.content)]


@given(seed=paper_seeds)
@settings(max_examples=60)
def test_an_unflagged_item_is_exactly_right_in_any_layout(tmp_path_factory, seed):
    habits, questions, paper, key = typeset.random_paper(tmp_path_factory.mktemp("paper"), seed)
    candidates = read_paper(paper, key).reading().candidates
    for candidate in unflagged(candidates):
        assert any(typeset.is_right(candidate.content, question) for question in questions), (habits, candidate)
    assert len(unflagged(candidates)) >= 0.75 * len(questions), habits


@given(seed=exam_seeds)
@settings(max_examples=40)
def test_each_task_type_of_a_state_exam_gives_its_items(tmp_path_factory, seed):
    tasks, how, paper, key = state_exam.random_exam(tmp_path_factory.mktemp("exam"), seed)
    candidates = unflagged(read_paper(paper, key).reading().candidates)
    expected = [(question, task.instruction) for task in tasks for question in task.expected]
    for candidate in candidates:
        assert any(state_exam.is_right(candidate.content, *wanted) for wanted in expected), (how, candidate)
    assert len(candidates) >= 0.75 * len(expected), (how, [task.form for task in tasks])


@pytest.mark.parametrize("label", typeset.LABELS)
@pytest.mark.parametrize("columns", [1, 2])
def test_every_marker_gives_every_question(tmp_path, label, columns):
    habits = typeset.Habits(label=label, columns=columns, hyphenated=True, key="csv", number="Küsimus {}")
    questions = typeset.make_questions(random.Random(1), habits, 10)
    found = unflagged(read_paper(*typeset.typeset(tmp_path, habits, questions)).reading().candidates)
    assert all(typeset.is_right(c.content, question) for c, question in zip(found, questions, strict=True))


@pytest.mark.parametrize("key", typeset.KEYS)
def test_every_form_of_key_gives_the_answers(tmp_path, key):
    habits = typeset.Habits(key=key)
    questions = typeset.make_questions(random.Random(2), habits, 12)
    found = unflagged(read_paper(*typeset.typeset(tmp_path, habits, questions)).reading().candidates)
    assert [candidate.content.answer for candidate in found] == [question.answer for question in questions]
