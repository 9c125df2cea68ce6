from difflib import SequenceMatcher

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.corpora.m2 import detokenise
from estdata.corpora.read import read_corpus
from estdata.corpora.settings import ImportSettings

SENTENCES = st.lists(st.sampled_from(["ma", "õun", "S", "A", ",", "3"]), min_size=1, max_size=8)


def edit(start, end, correction, kind="R:LEX", annotator=0):
    return f"A {start} {end}|||{kind}|||{correction}|||REQUIRED|||-NONE-|||{annotator}"


def read(folder, *lines, **settings):
    (path := folder / "gold.m2").write_text("\r\n".join(lines), "utf-8")
    errors = []
    return read_corpus(path, "grammar", ImportSettings(**settings), errors.append).candidates, errors


@given(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_every_annotators_edits_give_their_sentence_in_any_order(tmp_path, source, targets, random):
    lines = []
    for who, target in enumerate(targets):
        steps = [step for step in SequenceMatcher(None, source, target).get_opcodes() if step[0] != "equal"]
        own = [edit(a, b, " ".join(target[c:d]) or "-NONE-", annotator=who) for _, a, b, c, d in steps]
        lines += own or [edit(-1, -1, "-NONE-", "noop", who)]
    random.shuffle(lines)
    [item], _ = read(tmp_path, f"S {' '.join(source)}", *lines, keep_tokens=True)
    assert (set(item.content.answers), item.flags) == ({" ".join(target) for target in targets}, ())


@pytest.mark.parametrize(
    ("edits", "answers"),
    [
        ([edit(2, 3, "maju||majasid")], ["Ma näen maju.", "Ma näen majasid."]),
        ([edit(2, 3, "maju"), edit(1, 3, "maju näen", "R:WO")], ["Ma maju näen."]),
        ([edit(1, 1, "ka"), edit(1, 3, "majad ka näen", "R:WO")], ["Ma majad ka näen."]),
        ([edit(1, 1, "ka"), edit(1, 3, "majad näen", "R:WO")], ["Ma ka majad näen."]),
        ([edit(0, 2, "Näen", "U:LEX")], ["Näen majad."]),
    ],
)
def test_alternatives_and_word_order(tmp_path, edits, answers):
    [item], _ = read(tmp_path, "S Ma näen majad .", *edits)
    assert (item.content.answers, item.flags) == (answers, ())


@pytest.mark.parametrize(
    "edits",
    [
        [edit(0, 2, "x"), edit(1, 3, "y")],
        [edit(1, 1, "et"), edit(1, 1, ",")],
        [edit(2, 9, "x")],
        [edit(-1, -1, "-NONE-", "noop"), edit(0, 1, "x")],
    ],
)
def test_edits_that_cannot_be_applied_with_certainty_are_flagged(tmp_path, edits):
    [item], _ = read(tmp_path, "S Ma näen majad .", *edits)
    assert [flag.code for flag in item.flags] == ["unclear-edits"]


def test_a_damaged_line_costs_only_its_sentence_and_repeats_share_their_references(tmp_path):
    lines = ["S a b", edit(0, 1, "c"), "", "d e", edit(1, 2, "x"), "S f g", "A 0 1|||R", "S a b", edit(0, 1, "h")]
    [item], errors = read(tmp_path, *lines)
    assert (item.content.answers, [error.line for error in errors]) == (["c b", "h b"], [4, 7])


def test_punctuation_goes_back_to_its_word():
    spaced = 'Ta ütles : " Tere , Mari ! " ( vaikselt ) .'
    assert detokenise(spaced.split()) == 'Ta ütles: "Tere, Mari!" (vaikselt).'


def test_the_native_corpus_has_no_bad_line_and_few_doubts(shared):
    items = read_corpus(shared / "estgec/L1_test.m2", "grammar", ImportSettings(), pytest.fail).candidates
    assert (len(items), sum(bool(item.flags) for item in items)) == (1453, 2)
