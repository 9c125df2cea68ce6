import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.items import KINDS, Choice
from estdata.review import screens
from estdata.review.forms import FIELDS, FormError, read_form, read_questions, to_form
from tests.review.samples import CAPITAL, EVERY_KIND

TEXTS = st.text(st.sampled_from("aAB)õ \n↵$<=:1\x07"), max_size=12)


def edited(content, **edits):
    return read_form(content, to_form(content) | {"verdict": "accept"} | edits)


def test_every_kind_has_a_form_a_config_and_guidelines():
    assert set(FIELDS) == set(KINDS) == {content.kind for content in EVERY_KIND}
    assert screens.languages() == ["en", "et"]
    for lang in screens.languages():
        for content in EVERY_KIND:
            assert set(to_form(content)) == set(type(content).model_fields) - {"kind", "machine_made"} - (
                set() if "choice" in content.kind else {"needs_picture"}
            )
            config = screens.labelling_config(content.kind, lang, with_crops=True)
            assert all(f'name="{name}"' in config for name in to_form(content))
            assert 100 < len(screens.guideline(content.kind, lang).split()) < 400


@pytest.mark.parametrize("content", EVERY_KIND, ids=lambda content: content.kind)
def test_an_untouched_form_gives_the_item_back(content):
    assert edited(content).content == content


@given(st.lists(TEXTS, min_size=1, max_size=30), TEXTS, st.data())
def test_adding_an_option_keeps_the_others_and_the_answer(options, question, data):
    options = list({to_form(Choice(question="", options=[text]))["options"]: text for text in options}.values())
    choice = Choice(question=question, options=options, answer=data.draw(st.integers(0, len(options) - 1)))
    outcome = edited(choice, options=to_form(choice)["options"] + "\nZZ) uus")
    assert outcome.content == choice.model_copy(update={"options": [*choice.options, "uus"]})
    assert not outcome.doubt


@given(st.sampled_from(EVERY_KIND), st.data())
def test_any_text_gives_an_item_or_a_named_fault(content, data):
    names = st.sampled_from([*to_form(content), "more", "merge"])
    with contextlib.suppress(FormError):
        result = edited(content, **data.draw(st.dictionaries(names, TEXTS, max_size=3))).content
        assert type(content).model_validate(result.model_dump()) == result


def test_deleting_an_option_does_not_move_the_answer():
    outcome = edited(CAPITAL, options="B) Tallinn\nC) Narva")
    assert (outcome.content.options, outcome.content.answer, outcome.doubt) == (["Tallinn", "Narva"], 0, "")


def test_new_letters_under_the_old_answer_are_doubted():
    assert edited(CAPITAL, options="A) Tallinn\nB) Narva").doubt
    assert not edited(CAPITAL, options="A) Tallinn\nB) Narva", answer="A").doubt
    assert not edited(CAPITAL, options="A) Tartu\nB) Tallinna linn\nC) Narva").doubt


@pytest.mark.parametrize(
    ("edits", "fault"),
    [
        ({"options": "A) Tartu\nC) Narva"}, "answer B is not"),
        ({"options": "A) Tartu\nB) Tallinn\nPärnu"}, "does not start with a letter"),
        ({"options": "A) Tartu\nB) Tallinn\nb) Pärnu"}, "two options have the letter B"),
        ({"answer": "A, B"}, "more than one"),
        ({"answer": "1"}, "answer 1 is not"),
        ({"needs_picture": "maybe"}, "not yes or no"),
        ({"verdict": "hmm"}, "neither accept nor reject"),
        ({"more": "Miks?\nA) x\nB) y"}, "does not end with"),
    ],
)
def test_faults_are_named(edits, fault):
    with pytest.raises(FormError, match=fault):
        edited(CAPITAL, **edits)


def test_further_questions_are_read_in_either_language():
    first, second = read_questions(
        "Kus?\nJa miks?\nA) siin\nB) seal\nVastus: b\n\nWho?\na) I\nb) you\nAnswer: A.", CAPITAL
    )
    assert first == Choice(question="Kus?\nJa miks?", options=["siin", "seal"], answer=1)
    assert second == Choice(question="Who?", options=["I", "you"], answer=0)
