"""The published papers, where they are at hand. benchmarks/accuracy.py scores them in full."""

import json

import pytest

from estdata.exams.read import read_paper


def candidates_of(folder):
    source = json.loads((folder / "source.json").read_text("utf-8"))
    paper = read_paper(
        folder / "paper.pdf", next(folder.glob("key.*"), None), source["lang"], source.get("variant"), threads=2
    )
    return paper.reading().candidates


def gold_of(folder):
    return [json.loads(line) for line in (folder / "gold.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("name", "least_unflagged"),
    [
        ("exams/conareme/2018-pediatria", 100),
        ("exams/conareme/2020-psiquiatria", 100),
        ("exams/enem/2022-dia1-azul", 65),
        ("exams/enem/2022-dia2-azul", 38),
        ("exams/kangaroo-en/2025-year7-8", 6),
        ("exams/kangourou-it/2023-ecolier", 4),
        ("exams/oab/2010-2", 98),
        ("exams/oab/2018-25", 79),
        pytest.param("scans/heilpraktiker/2007-october-scan", 14, marks=pytest.mark.real),
    ],
)
def test_unflagged_items_have_the_published_answers(shared, name, least_unflagged):
    gold = {line["number"]: (line["answer"], len(line["options"])) for line in gold_of(shared / name)}
    found = {c.origin.number.lstrip("0"): c.content for c in candidates_of(shared / name) if not c.flags}
    assert {n: (c.answer, len(c.options)) for n, c in found.items()} == {number: gold[number] for number in found}
    assert len(found) >= least_unflagged


def test_state_exam_tasks_to_the_letter(shared):
    folder = shared / "exams/estonian-style/koond"
    found = [
        (c.origin.number, c.content.question.split("\n")[-1], c.content.options, c.content.answer, c.flags)
        for c in candidates_of(folder)
    ]
    assert found == [
        (line["number"], line["question"], line["options"], line["answer"], ()) for line in gold_of(folder)
    ]


@pytest.mark.parametrize("name", ["2007-eelvoor", "2018-eelvoor"])
def test_open_tasks_give_no_items(shared, name):
    assert candidates_of(shared / "exams/eio-estonian" / name) == []


def test_a_minus_that_the_font_calls_an_arrow(shared):
    found = {c.origin.number: c for c in candidates_of(shared / "exams/kangaroo-en/2025-year7-8")}
    assert found["A3"].content.options == ["−3", "−4", "−5", "−6", "−7"]
    assert "garbled" in {flag.code for flag in found["A3"].flags}


def test_options_that_are_pictures_fill_a_column_of_their_own(shared):
    found = {c.origin.number: c for c in candidates_of(shared / "exams/enem/2022-dia2-azul")}
    assert len(found["103"].content.options) == 5
    assert "picture" in {flag.code for flag in found["103"].flags}
    assert found["104"].flags == ()
