import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from estdata.errors import EstdataError, InputError
from estdata.eval.analyze.correlate import correlate
from estdata.eval.analyze.scores import align, billions_in, read_scores
from estdata.eval.cells import read_numbers
from estdata.eval.remarks import Remarks
from estdata.tables import Row

AGAINST_PEOPLE = {
    "exams": (12, 0.841, 0.821),
    "trivia": (12, 0.710, 0.802),
    "declension": (12, 0.693, 0.685),
    "words": (12, 0.768, 0.762),
    "grammar": (12, 0.541, 0.622),
    "news": (12, 0.385, 0.347),
    "speakers": (10, 0.833, 0.806),
}


def correlated(*paths, remarks=None):
    remarks = remarks or Remarks()
    scores, *others = (read_scores(path, remarks) for path in paths)
    return {(p.a, p.b): p for p in correlate(scores.table, align(scores, others, remarks), scores.classes, remarks)}


def table(tmp_path, text, name="scores.csv"):
    (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / name


def numbers(*cells, whole=False):
    errors = []
    rows = [Row(line, {"x": cell}) for line, cell in enumerate(cells, 2)]
    return read_numbers(Path("t.csv"), rows, "x", errors.append, whole), [error.line for error in errors]


def test_the_reference_figures(shared, estdata):
    tasks, rates, sizes = (shared / "tables" / f"{n}.csv" for n in ("chat-models", "win-rates", "chat-model-classes"))
    rows = json.loads(estdata("analyze", "correlate", tasks, "--with", rates, "--sizes", sizes, "--json").stdout)
    human = {row["a"]: row for row in rows if row["b"] == "human"}
    assert {a: (r["n"], round(r["pearson"], 3), round(r["spearman"], 3)) for a, r in human.items()} == AGAINST_PEOPLE
    by_size = human["exams"]["by_size"]
    assert {size: row["n"] for size, row in by_size.items()} == {"large": 2, "medium": 3, "proprietary": 4, "small": 3}
    assert by_size["large"]["pearson"] is None
    judge, words = correlated(rates)["human", "judge"], correlated(tasks)["declension", "words"]
    assert (judge.n, round(judge.pearson, 3), round(judge.spearman, 3)) == (12, 0.933, 0.923)
    assert (words.n, round(words.pearson, 3)) == (26, 0.941)


def test_missing_cells_commas_flat_columns_and_totals(tmp_path):
    text = "Mudel;x;y;flat;note\na;0,1;20%;1;ok\nb;0,5;n/a;1;\nc;0,4;35,5%;1;\nd;0,9;60%;1;\ne;0,4;50%;1;\nMean;1;1;1;"
    remarks = Remarks()
    found = correlated(table(tmp_path, text), remarks=remarks)
    x, y, pair = [0.1, 0.4, 0.9, 0.4], [20, 35.5, 60, 50], found["x", "y"]
    assert (pair.n, pair.pearson, pair.p) == pytest.approx((4, *stats.pearsonr(x, y)))
    assert (pair.spearman, pair.spearman_p) == pytest.approx(tuple(stats.spearmanr(x, y)))
    assert 2 * stats.t.sf(pair.t, 2) == pytest.approx(pair.p)
    assert found["x", "flat"].pearson is None and "same for all" in found["x", "flat"].note
    assert not remarks.errors and "line 7" in remarks.notes[0] and "'note'" in remarks.notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model,x,y\na,1,2\nb,2,1", "fewer than 3 models"),
        ("model,x\na,1\nb,2\nc,3", "two columns"),
        ("model,x,y\na,1,2\nA,2,1", "also on line 2"),
        ("name,x,y\na,1,2", "no header row"),
        ("model,x,y\na,0,1,0,2\nb,0,3,0,4", "put quotes"),
        ('model,x,y\na,"1,234",2\nb,987,1', "decimals or thousands"),
    ],
)
def test_unusable_tables_are_explained(tmp_path, text, message):
    with pytest.raises(EstdataError, match=message):
        correlated(table(tmp_path, text))


def test_tasks_against_a_table_of_votes(tmp_path):
    scores = table(tmp_path, "model,x\nA 1,0.9\nb,0.5\nc,0.1")
    votes = table(tmp_path, "left,right,winner\na-1,b,left\nb,c,left\na-1,c,left", "people.csv")
    pair = correlated(scores, votes)["x", "people"]
    assert (pair.n, pair.pearson, pair.t) == (3, pytest.approx(1), None)
    with pytest.raises(InputError, match="no model in common"):
        correlated(scores, table(tmp_path, "model,human\nz,1", "other.csv"))


def test_lm_evals_old_results(shared):
    scores = read_scores(shared / "validation", Remarks()).table
    assert scores.loc["EleutherAI/pythia-v1.1-410m@step13000", "piqa"] == pytest.approx(0.62894, abs=1e-5)
    assert len(scores) == 2


@given(st.lists(st.floats(0, 1), min_size=1), st.sampled_from(".,"), st.booleans())
def test_shares_survive_commas_and_percent_signs(values, mark, as_percent):
    cells = [f"{100 * value:.3f} %" if as_percent else f"{value:.5f}" for value in values]
    assert numbers(*(cell.replace(".", mark) for cell in cells)) == (pytest.approx(values, abs=1e-5), [])


@given(st.lists(st.integers(0, 10**8), min_size=1), st.sampled_from(["", ",", ".", " ", "\xa0"]))
def test_steps_survive_any_grouping(steps, mark):
    assert numbers(*(f"{step:,}".replace(",", mark) for step in steps), whole=True) == (steps, [])


@given(st.text())
def test_any_cell_is_a_finite_number_or_missing(text):
    [value, _], errors = numbers(text, "0,5")
    assert not math.isinf(value) and (math.isnan(value) or not errors)


def test_odd_cells():
    values, errors = numbers("−0,5", "1,250", "**0,7** ± 0,1", "1e-2", "oops", "inf", "N/A")
    assert values[:4] == [-0.5, 1.25, 0.7, 0.01] and errors == [6, 7] and all(map(math.isnan, values[4:]))


def test_sizes_in_names():
    sizes = {"Qwen3-235B-A22B-2507": 235, "Gemma-3-12b-It": 12, "pythia-410m": 0.41, "8x7B": 56, "GPT-4o Mini": None}
    assert {name: billions_in(name) for name in sizes} == sizes
