import pytest

from estdata.items import Notice, Origin, Region
from estdata.review.quality import agreement, machine_made_review
from estdata.review.tasks import Selection, queued_tasks
from tests.review.samples import CAPITAL, EVERY_KIND, ISLAND, RIVER, codes, flag, judge, numbered, store, task_of

PASSAGE = "Eesti on riik Pohja-Euroopas, Läänemere ääres."
FIXED = PASSAGE.replace("Pohja", "Põhja")


def waiting(workspace, queue="review"):
    return [task for task in queued_tasks(workspace, "exams")[queue] if Selection().takes(task)]


def on_one_passage(workspace):
    return store(workspace, [content.model_copy(update={"context": PASSAGE}) for content in (CAPITAL, ISLAND, RIVER)])


def test_the_most_doubtful_come_first(workspace):
    plain, made, mild, grave = numbered(4)
    made = made.model_copy(update={"machine_made": ["options"]})
    store(workspace, [plain, made, (mild, flag("layout")), (grave, flag("llm-disagrees"))])
    tasks = waiting(workspace)
    assert [task.content for task in tasks] == [grave, mild, made, plain]
    assert [task.content for task in tasks if Selection(flagged=True).takes(task)] == [grave, mild]
    assert [task.content for task in tasks if Selection(machine_made=True).takes(task)] == [made]


def test_a_decision_is_one_revision_with_who_and_when(workspace):
    [item] = store(workspace, [(CAPITAL, flag("layout"))])
    task = task_of(workspace, item)
    assert judge(workspace, task, answer="A") == {"corrected": 1}
    assert judge(workspace, task, answer="A", when="2026-02-02T00:00:00+00:00") == {}
    _, revision = workspace.history(item.id)
    assert (revision.author, revision.created_at, revision.content.answer) == ("mari", "2026-01-02T03:04:05+00:00", 0)
    assert workspace.item(item.id).status == "verified"
    assert judge(workspace, task, verdict="unreadable", note="blurred") == {"rejected": 1}
    assert workspace.history(item.id)[-1].note == "unreadable: blurred"


def test_an_edit_survives_a_new_reading(workspace):
    [item] = store(workspace, [CAPITAL])
    judge(workspace, task_of(workspace, item), question="Mis on Eesti Vabariigi pealinn?")
    [after] = store(workspace, [CAPITAL.model_copy(update={"answer": 0})])
    assert (after.content.question, after.content.answer) == ("Mis on Eesti Vabariigi pealinn?", 1)
    assert codes(after) == ["source-changed"]
    assert judge(workspace, task_of(workspace, after)) == {"accepted": 1}
    assert workspace.item(item.id).status == "verified"


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ({"answer": ""}, "no-answer"),
        ({"options": "A) Tallinn\nB) Tallinn"}, "duplicate-options"),
        ({"options": "A) Tallinn\nB) Narva"}, "unconfirmed-edit"),
        ({"options": "A) Tartu"}, "invalid-edit"),
        ({"merge": "next"}, "unconfirmed-edit"),
    ],
)
def test_a_faulty_edit_comes_back_until_it_is_mended(workspace, edits, code):
    [item] = store(workspace, [CAPITAL])
    first = task_of(workspace, item)
    judge(workspace, first, **edits)
    assert code in codes(workspace.item(item.id))
    second = task_of(workspace, item)
    assert second.key != first.key
    judge(workspace, second, options="A) Tartu\nC) Tallinn", answer="C")
    assert (workspace.item(item.id).status, workspace.item(item.id).content.answer) == ("verified", 1)


def test_accepting_cannot_verify_an_item_without_an_answer(workspace):
    [item] = store(workspace, [CAPITAL.model_copy(update={"answer": None})])
    for _ in range(2):
        assert judge(workspace, task_of(workspace, item)) == {"still flagged": 1}
        assert codes(workspace.item(item.id)) == ["no-answer"]


def test_a_span_must_stay_in_its_passage(workspace):
    [item] = store(workspace, [EVERY_KIND[-1]])
    judge(workspace, task_of(workspace, item), answers="Tartus")
    assert codes(workspace.item(item.id)) == ["answer-not-in-context"]


def test_a_picture_needs_a_yes_or_a_no(workspace):
    [item] = store(workspace, [(CAPITAL, flag("picture"))])
    assert judge(workspace, task_of(workspace, item)) == {"still flagged": 1}
    judge(workspace, task_of(workspace, item), needs_picture="yes")
    assert (workspace.item(item.id).status, workspace.item(item.id).content.needs_picture) == ("verified", True)


def test_a_review_of_an_outdated_revision_verifies_nothing(workspace):
    [item] = store(workspace, [CAPITAL])
    task = task_of(workspace, item)
    store(workspace, [CAPITAL.model_copy(update={"answer": 2})])
    assert judge(workspace, task, question="Mis on meie pealinn?") == {"outdated": 1}
    after = workspace.item(item.id)
    assert (after.content.answer, codes(after)) == (2, ["outdated-review"])
    assert '"Eesti" → "meie"' in after.flags[0].reason


def test_a_doubt_that_the_annotator_never_saw_stays_open(workspace):
    [item] = store(workspace, [(CAPITAL, flag("layout"))])
    task = task_of(workspace, item)
    workspace.set_flags(item.id, "later check", [flag("contaminated")])
    judge(workspace, task)
    assert codes(workspace.item(item.id)) == ["contaminated"]


def test_a_passage_is_corrected_once_for_all_its_questions(workspace):
    tasks = [task_of(workspace, item) for item in on_one_passage(workspace)]
    judge(workspace, tasks[0])
    judge(workspace, tasks[1], context=FIXED)
    assert [item.status for item in workspace.items("exams")] == ["verified", "verified", "draft"]
    assert judge(workspace, tasks[2]) == {"accepted": 1}
    assert {(item.status, item.content.context) for item in workspace.items("exams")} == {("verified", FIXED)}


def test_two_different_corrections_of_a_passage_lose_neither(workspace):
    tasks = [task_of(workspace, item) for item in on_one_passage(workspace)]
    judge(workspace, tasks[0], context=FIXED)
    assert judge(workspace, tasks[1], context=PASSAGE.replace("ääres", "kaldal")) == {"outdated": 1}
    second = workspace.item(tasks[1].item.id)
    assert second.content.context == FIXED
    assert "kaldal" in second.flags[0].reason


def test_another_passage_altogether_is_not_handed_on(workspace):
    first, second, _ = on_one_passage(workspace)
    judge(workspace, task_of(workspace, first), context="Hoopis muu jutt.")
    assert (workspace.item(second.id).content.context, codes(workspace.item(second.id))) == (
        PASSAGE,
        ["passage-replaced"],
    )


def test_a_split_adds_questions_once_and_they_survive_a_new_reading(workspace):
    first, _ = store(workspace, [CAPITAL, RIVER])
    task = task_of(workspace, first)
    judge(workspace, task, more="Suurim sar?\nA) Muhu\nB) Saaremaa\nVastus: B")
    judge(workspace, task, more="Suurim saar?\nA) Muhu\nB) Saaremaa\nVastus: B")
    items = store(workspace, [CAPITAL, (RIVER, flag("layout"))])
    assert [item.content.question for item in items] == [CAPITAL.question, "Suurim saar?", RIVER.question]
    assert items[1].status == "verified"


def test_a_merge_rejects_the_piece_and_takes_its_crop(workspace):
    head, piece = store(workspace, [CAPITAL, ISLAND], paged=True)
    tasks = task_of(workspace, head), task_of(workspace, piece)
    judge(workspace, tasks[0], options=tasks[0].form()["options"] + "\nD) Pärnu", merge="next")
    assert judge(workspace, tasks[1], verdict="not-an-item") == {"rejected": 1}
    assert [item.status for item in workspace.items("exams")] == ["verified", "rejected"]
    assert workspace.item(head.id).origin.regions == head.origin.regions + piece.origin.regions


def test_two_pieces_that_absorb_each_other_are_not_both_lost(workspace):
    tasks = [task_of(workspace, item) for item in store(workspace, [CAPITAL, ISLAND], paged=True)]
    judge(workspace, tasks[0], merge="next")
    assert judge(workspace, tasks[1], merge="previous") == {"in conflict": 1}
    assert [item.status for item in workspace.items("exams")] == ["verified", "flagged"]


def test_a_missed_question_is_typed_in_at_its_place(workspace):
    place = Origin(number="1a", regions=[Region(page=1, bbox=(0, 90, 300, 100))])
    notices = [
        Notice(code="missing-question", message="No 1a.", origin=place),
        Notice(code="open-question", message="3"),
    ]
    store(workspace, [CAPITAL, RIVER], notices=notices, paged=True)
    assert len(waiting(workspace)) == 3
    typed = {"question": "Suurim saar?", "options": "A) Muhu\nB) Saaremaa", "answer": "B"}
    assert judge(workspace, task_of(workspace), **typed) == {"typed in": 1}
    items = list(workspace.items("exams"))
    assert [(item.origin.number, item.status) for item in items] == [("1", "draft"), ("1a", "verified"), ("2", "draft")]
    assert judge(workspace, task_of(workspace), verdict="not-an-item") == {"found to be no question": 1}
    assert len(queued_tasks(workspace, "exams")["review"]) == 3


def test_disagreement_goes_to_adjudication(workspace):
    [item] = store(workspace, [CAPITAL])
    task = task_of(workspace, item)
    assert judge(workspace, task, "mari", needed=2) == {"waiting for another annotator": 1}
    assert workspace.item(item.id).status == "draft"
    assert judge(workspace, task, "jaan", needed=2, answer="C") == {"in conflict": 1}
    [disputed] = waiting(workspace, "adjudication")
    assert 'changed answer "B" → "C"' in disputed.flags[0].reason
    judge(workspace, task_of(workspace, item), "curator")
    assert workspace.item(item.id).status == "verified"


def test_a_late_second_opinion_reopens_a_rejected_item(workspace):
    [item] = store(workspace, [CAPITAL])
    task = task_of(workspace, item)
    judge(workspace, task, "mari", verdict="other")
    judge(workspace, task, "jaan")
    assert (workspace.item(item.id).status, len(waiting(workspace, "adjudication"))) == ("flagged", 1)
    judge(workspace, task, "mari")
    assert workspace.item(item.id).status == "verified"


def test_alpha_equals_the_formula(workspace):
    """20 verdicts, 14 to accept and 6 to reject, differing on 4 items: 1 - 19 * 4 / (14 * 6)."""
    assert agreement(workspace, "exams") is None
    for item, *rejects in zip(store(workspace, numbered(10)), "0100000010", "1110010000", strict=True):
        task = task_of(workspace, item)
        for who, reject in zip(("mari", "jaan"), rejects, strict=True):
            judge(workspace, task, who, needed=2, verdict="other" if reject == "1" else "accept")
    found = agreement(workspace, "exams")
    assert (found.items, found.annotators, found.unanimous, round(found.alpha, 3)) == (10, 2, 6, 0.095)


def test_alpha_is_undefined_when_everyone_always_accepts(workspace, estdata):
    task = task_of(workspace, store(workspace, [CAPITAL])[0])
    for who in ("mari", "jaan"):
        judge(workspace, task, who, needed=2)
    assert [revision.author for revision in workspace.history(task.item.id)[1:]] == ["jaan", "mari"]
    assert "alpha undefined" in estdata("status").stdout


def test_machine_made_fields_are_counted_as_accepted_or_corrected(workspace):
    made = {"category": "grammar", "machine_made": ["category", "options"]}
    first, second = store(workspace, [content.model_copy(update=made) for content in (CAPITAL, ISLAND)])
    judge(workspace, task_of(workspace, first), category="vocabulary")
    judge(workspace, task_of(workspace, second))
    assert workspace.item(first.id).content.machine_made == ["options"]
    counts = machine_made_review(workspace, "exams")
    assert counts == {"category": {"accepted": 1, "corrected": 1}, "options": {"accepted": 2, "corrected": 0}}


def test_updating_one_review_does_not_silence_another(workspace):
    [item] = store(workspace, [CAPITAL])
    first = task_of(workspace, item)
    workspace.set_flags(item.id, "later check", [flag("layout")])
    second = task_of(workspace, item)
    judge(workspace, second, "mari")
    assert judge(workspace, first, "jaan", answer="A") == {"in conflict": 1}
    judge(workspace, second, "mari", note="sure")
    assert codes(workspace.item(item.id)) == ["conflict"]
