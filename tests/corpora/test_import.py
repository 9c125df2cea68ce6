import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from estdata.corpora.settings import ImportSettings
from estdata.ingest.imports import add_imports
from tests.release.hub_standin import REPO, HubStandIn


@pytest.fixture
def imported(workspace, tmp_path):
    """Imports CSV text or JSON rows, and returns the set's items and the errors."""

    def run(kind, data, **settings):
        path = tmp_path / ("data.csv" if isinstance(data, str) else "data.jsonl")
        path.write_text(data if isinstance(data, str) else "\n".join(map(json.dumps, data)), "utf-8")
        [outcome] = add_imports(workspace, kind, [path], set_name="s", settings=ImportSettings(**settings))
        return list(workspace.items("s")) if workspace.sets() else [], list(map(str, outcome.errors))

    return run


@pytest.mark.parametrize(
    ("kind", "row", "expected"),
    [
        (
            "choice",
            {"küsimus": "2+2?", "vastusevariandid": ["1", "4"], "vastus": 1},
            {"options": ["1", "4"], "answer": 1},
        ),
        (
            "choice",
            {"question": "?", "choices": {"text": ["x", "y"], "label": ["A", "B"]}, "answerKey": "B"},
            {"answer": 1},
        ),
        (
            "declension",
            {"noun_phrase": "suur maja", "plurality": "mitmuse", "case": "osastav", "inflection": "suuri maju"},
            {"number": "mitmus", "answers": ["suuri maju"]},
        ),
        ("words", {"definition": ["a, b"], "word": "arst", "words": ["tohter"]}, {"answers": ["arst", "tohter"]}),
        ("grammar", {"original": "Ma läks.", "correct": "Ma läksin."}, {"text": "Ma läks.", "answers": ["Ma läksin."]}),
        (
            "summary",
            {"transcript": "Pikk.", "summary": "Üks.\nKaks."},
            {"answers": ["Üks.\nKaks."], "category": "summary"},
        ),
        (
            "speakers",
            {"text": "1: Tere", "speakers": "['Mari Mets', \"Pat O'Neil\"]"},
            {"names": ["Mari Mets", "Pat O'Neil"]},
        ),
        (
            "span",
            {"context": "On Tartus.", "question": "Kus?", "answers": {"text": ["Tartus"]}},
            {"answers": ["Tartus"]},
        ),
        (
            "multichoice",
            {"question": "?", "mc2_targets": {"choices": ["x", "y", "z"], "labels": [1, 0, 1]}},
            {"correct": [0, 2]},
        ),
        ("multichoice", {"question": "?", "options": ["x", "y", "z"], "correct": "BC"}, {"correct": [1, 2]}),
        ("multichoice", {"question": "?", "options": ["x", "y", "z"], "correct": [0, 1]}, {"correct": [0, 1]}),
    ],
)
def test_published_columns_are_read_as_they_are(imported, kind, row, expected):
    [item], errors = imported(kind, [row])
    assert (item.content.model_dump(include=set(expected)), item.flags, errors) == (expected, (), [])


@pytest.mark.parametrize(
    "table",
    [
        'question,options,answer\nPealinn?,"[""Tartu"", ""Tallinn""]",1\n',
        "question,options,answer\nPealinn?,['Tartu' 'Tallinn'],Tallinn\n",
        "question,options,answer\nPealinn?,A) Tartu | B) Tallinn,b)\n",
        "Küsimus;A;B;C;Õige vastus\nPealinn?;Tartu;Tallinn;;B\n",
        "question,option_1,option_2,answer\nPealinn?,Tartu,Tallinn,1.0\n",
    ],
)
def test_options_and_answers_as_people_write_them(imported, table):
    [item], _ = imported("choice", table)
    assert (item.content.options, item.content.answer, item.flags) == (["Tartu", "Tallinn"], 1, ())


def test_the_whole_column_decides_between_letters_and_texts(imported):
    items, _ = imported("choice", "question,options,answer\nVeregrupp?,B|A|AB,A\nLinn?,Tartu|Narva,Narva\n")
    assert [(item.content.answer, item.flags) for item in items] == [(1, ()), (1, ())]


def test_answers_that_may_count_from_one_never_pass_unflagged(imported):
    table = "question,options,answer\nÜks?,x|y|z,1\nKolm?,x|y|z,3\n"
    [item], [error] = imported("choice", table)
    assert item.flags[0].code == "answer-format" and "line 3" in error
    items, errors = imported("choice", table, answer_format="number")
    assert ([(item.content.answer, item.flags) for item in items], errors) == ([(0, ()), (2, ())], [])


def test_a_digit_that_is_both_an_index_and_an_option_is_flagged(imported):
    [item], _ = imported("choice", "question,options,answer\n1+1?,1|2|3,2\n")
    assert [flag.code for flag in item.flags] == ["answer-format"]


def test_a_bad_row_is_named_on_every_run_and_the_rest_go_on(estdata, workspace, tmp_path):
    rows = [
        '{"text": "a", "answers": ["b"]}',
        "{broken",
        '{"text": "c", "answers": []}',
        '{"text": "d", "answers": "e"}',
    ]
    (tmp_path / "g.jsonl").write_text("\n".join(rows))
    for _ in range(2):
        errors = estdata("import", "grammar", "absent.csv", "g.jsonl", "--set", "g", exit_code=1).stderr
        assert "g.jsonl, line 2" in errors and "g.jsonl, line 3" in errors and "absent.csv" in errors
    assert [item.content.text for item in workspace.items("g")] == ["a", "d"]


def test_a_file_that_became_unreadable_retires_nothing(imported):
    imported("grammar", [{"text": "a", "answers": ["b"]}])
    items, [error] = imported("grammar", [{"sisu": "a"}, {"sisu": "b"}])
    assert len(items) == 1 and "sisu" in error


def test_columns_are_mapped_and_the_category_picks_the_reference(imported):
    row = {"text": "?", "sisu": "Pikk lugu.", "summary": "Kokku.", "title": "Pealkiri"}
    [item], _ = imported("summary", [row], columns={"text": "sisu"}, category="headline")
    assert (item.content.text, item.content.answers, item.content.category) == ("Pikk lugu.", ["Pealkiri"], "headline")


def test_a_text_of_several_lines_keeps_its_one_correction(imported):
    [item], _ = imported("grammar", [{"original": "Ma\xa0läks.\nTa tulen.", "correct": "Ma läksin.\nTa tuli."}])
    assert (item.content.text, item.content.answers) == ("Ma läks.\nTa tulen.", ["Ma läksin.\nTa tuli."])


def test_names_that_may_be_surname_first_are_flagged(imported):
    items, _ = imported("speakers", 'text,names\na,"Mari Mets, Jaan Tamm"\nb,"Mets, Mari"\n')
    assert [(len(item.content.names), item.status) for item in items] == [(2, "draft"), (2, "flagged")]


def test_an_export_comes_back_with_its_doubts_and_without_what_was_rejected(imported):
    item = {"question": "?", "options": ["x", "y"], "answer": 0, "flags": [{"code": "ocr-doubt", "reason": "Blur."}]}
    [back], _ = imported("choice", [item, item | {"question": "!", "status": "rejected"}])
    assert [flag.code for flag in back.flags] == ["ocr-doubt"]


def test_a_hub_dataset_gives_its_split_with_its_class_names(estdata, workspace, tmp_path):
    features = {
        "text": {"dtype": "string", "_type": "Value"},
        "label": {"names": ["halb", "hea"], "_type": "ClassLabel"},
    }
    files = {}
    for split, text in (("train", "Kole ilm."), ("test", "Ilus ilm.")):
        table = pyarrow.table({"text": [text], "label": [int(split == "test")]})
        metadata = {"huggingface": json.dumps({"info": {"features": features}})}
        pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), data := io.BytesIO())
        files[f"data/{split}-00000-of-00001.parquet"] = data.getvalue()
    with HubStandIn() as hub:
        hub.settings = {"private": True, "gated": False}
        hub.commit(files)
        sources = ["hf:eesti/absent", f"hf:{REPO}", "--split", "test"]
        done = estdata("import", "classification", *sources, "--set", "c", env=hub.env(tmp_path / "hf"), exit_code=1)
    [item] = workspace.items("c")
    assert (item.file, item.content.label, item.content.labels) == (f"hf:{REPO}/test", "hea", ["halb", "hea"])
    assert "hf:eesti/absent: could not be downloaded" in done.stderr
