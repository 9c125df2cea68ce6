import json

import pytest
from PIL import Image

from estdata.ingest.cards import add_cards
from tests.support.decks import Design, scan_deck

pytestmark = pytest.mark.real


def read(workspace, folder):
    (outcome,) = add_cards(workspace, [folder])
    items = list(workspace.items("trivia"))
    return [(item.content.question, item.content.options, item.content.answer) for item in items], items, outcome


@pytest.mark.parametrize(
    "design",
    [
        Design(per_sheet=4, backs="mirrored", numbered=False, answer="text", table=235),
        Design(per_sheet=2, backs="mirrored", answer="letter", font=1, label="a."),
        Design(turn=90, dark=True, table=235, label="1)", band=False),
        Design(turn=180, two_ways=False, numbered=False, answer="letter", table=120),
    ],
    ids=["mirrored, by text", "mirrored, by number", "sideways and dark", "upside down, by order"],
)
def test_designs_and_habits(workspace, tmp_path, design):
    questions = scan_deck(tmp_path / "deck", design, cards=max(design.per_sheet, 2))
    found, items, _ = read(workspace, tmp_path / "deck")
    assert sorted(found) == sorted(questions)
    assert sum(bool(item.flags) for item in items) <= 1
    assert all(item.origin.regions[0].file != item.origin.answer_regions[0].file for item in items)


@pytest.mark.parametrize("design", [Design(numbered=False, answer="text"), Design(answer="letter", per_sheet=4)])
def test_a_missing_back_shifts_nothing(workspace, tmp_path, design):
    design.two_ways = False
    questions = scan_deck(tmp_path / "deck", design, cards=4, without_back=1)
    found, items, _ = read(workspace, tmp_path / "deck")
    assert found == [questions[0], (*questions[1][:2], None), *questions[2:]]
    assert ["pairing" in {flag.code for flag in item.flags} for item in items] == [False, True, False, False]


def test_letters_alone_cannot_show_whether_backs_are_mirrored(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.decks.PAPERS", [(1, 0.95, 0.75)])
    scan_deck(tmp_path / "deck", Design(numbered=False, answer="letter", per_sheet=2, two_ways=False), cards=2)
    _, items, _ = read(workspace, tmp_path / "deck")
    assert ["mirrored" in item.flags[0].reason for item in items] == [True, True]


def test_bad_scans_get_a_line_each_and_a_second_run_adds_nothing(estdata, tmp_path):
    questions = scan_deck(tmp_path / "deck", Design(two_ways=False), cards=1)
    Image.new("RGB", (600, 900), "white").save(tmp_path / "deck" / "scan3.png")
    (tmp_path / "deck" / "scan4.jpg").write_text("not a picture")
    for _ in range(2):
        said = estdata("cards", "deck", exit_code=1).stderr
        assert "scan3.png: page 1 is blank" in said and "scan4.jpg: is not a readable image" in said
    (item,) = map(json.loads, estdata("export", "trivia").stdout.splitlines())
    assert (item["question"], item["source"]["file"], item["source"]["number"]) == (
        questions[0][0],
        "deck/scan1.jpg",
        "11",
    )


def test_each_side_answers_the_other(workspace, shared, tmp_path):
    scans = sorted((shared / "cards/singles/scans").glob("kaart[1-46].jpg"))
    gold = [json.loads(line) for line in (shared / "cards/singles/gold.jsonl").read_text("utf-8").splitlines()]
    list(add_cards(workspace, scans))
    found = [(item.content.question, item.content.answer) for item in workspace.items("trivia")]
    assert found == [(line["question"], line["answer"]) for line in gold[:4]] + [(gold[5]["question"], None)]
