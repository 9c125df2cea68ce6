import csv
import json

import openpyxl
import pytest

from estdata.errors import InputError
from estdata.items import Choice
from estdata.review.sheets import export_sheet, import_sheet
from tests.review.samples import CAPITAL, EVERY_KIND, ISLAND, RIVER, store, store_paper

TRICKY = ["=1+1", "007", "1/2", "-3", "@all", "'quoted", "TRUE", "1e5", "a\x07b", "one\r\ntwo", "x" * 40_000]
both_formats = pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])


def fill(path, *edits, delimiter=","):
    """Put each dict of cells into the next row."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        headings = [cell.value for cell in book.active[1]]
        for line, cells in enumerate(edits, 2):
            for name, value in cells.items():
                book.active.cell(line, headings.index(name) + 1).value = value
        return book.save(path)
    csv.field_size_limit(10**6)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        return writer.writerows(row | (edits[index] if index < len(edits) else {}) for index, row in enumerate(rows))


@both_formats
def test_the_round_trip_by_command(workspace, estdata, tmp_path, name):
    other = Choice(question="Kes?", options=["mina", "sina"], answer=0)
    store_paper(workspace, tmp_path / "paper.pdf", [(q, q) for q in (CAPITAL, ISLAND, RIVER, other)])
    estdata("review", "export", "exams", name)
    assert len(list((tmp_path / "review-crops").glob("*.png"))) == 4
    edits = [{"verdict": "Accept", "answer": "a"}, {"verdict": "ok"}, {"verdict": "reject", "note": "vague"}]
    fill(tmp_path / name, *edits, delimiter=";")
    assert "has not been imported" in estdata("review", "export", "exams", name, exit_code=1).stderr
    assert "1 corrected, 1 accepted, 1 rejected" in estdata("review", "import", name, "--annotator", "mari").stdout
    assert "nothing new" in estdata("review", "import", name, "--annotator", "mari").stdout
    lines = [json.loads(line) for line in estdata("export", "exams").stdout.splitlines()]
    assert [(line["status"], line["answer"]) for line in lines] == [
        ("verified", 0),
        ("verified", 0),
        ("rejected", 2),
        ("draft", 0),
    ]
    assert "1 row." in estdata("review", "export", "exams", name).stderr


@both_formats
def test_every_kind_comes_back_as_it_left(workspace, tmp_path, name):
    for content in EVERY_KIND:
        store(workspace, [content], content.kind)
        export_sheet(workspace, content.kind, tmp_path / name)
        fill(tmp_path / name, {"verdict": "accept"})
        assert import_sheet(workspace, tmp_path / name).counts == {"accepted": 1}


@both_formats
def test_cells_stay_text(workspace, tmp_path, name):
    before = store(workspace, [Choice(question=text, options=["007", "=1+1", "1/2"], answer=0) for text in TRICKY])
    export_sheet(workspace, "exams", path := tmp_path / name)
    if name.endswith("xlsx"):
        cells = [cell for row in openpyxl.load_workbook(path).active for cell in row if cell.value]
        assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    else:
        assert all(f",'{text}," in path.read_text("utf-8") for text in TRICKY[:8])
    fill(path, *[{"verdict": "accept"}] * len(TRICKY))
    assert not import_sheet(workspace, path).failed
    after = list(workspace.items("exams"))
    assert [(i.content.question, i.content.options) for i in after] == [
        (i.content.question, i.content.options) for i in before
    ]
    assert sum(item.status == "verified" for item in after) == len(TRICKY) - 1  # the garbled one stays flagged


@pytest.mark.parametrize(("text", "converted"), [("007", "7"), ("1/2", "2026-01-02"), ("šokk", "?okk")])
def test_a_cell_that_a_spreadsheet_converted_is_refused(workspace, tmp_path, text, converted):
    [item] = store(workspace, [CAPITAL.model_copy(update={"question": text})])
    export_sheet(workspace, "exams", path := tmp_path / "review.csv")
    fill(path, {"verdict": "accept", "question": converted})
    assert "as if the spreadsheet had converted it" in import_sheet(workspace, path).messages[0]
    assert workspace.item(item.id) == item


def test_bad_rows_are_named_and_the_rest_go_on(workspace, estdata, tmp_path):
    store(workspace, [CAPITAL, ISLAND, RIVER, CAPITAL.model_copy(update={"question": "Mis?"})])
    export_sheet(workspace, "exams", path := tmp_path / "review.xlsx")
    fill(
        path,
        {"verdict": "maybe"},
        {"verdict": "accept", "task": "t0"},
        {"verdict": "accept", "answer": "Q"},
        {"verdict": "accept"},
    )
    errors = estdata("review", "import", path, exit_code=1).stderr.splitlines()
    assert [error.split("review.xlsx, ")[1][:6] for error in errors] == ["line 2", "line 3", "line 4"]
    assert [item.status for item in workspace.items("exams")] == ["draft", "draft", "draft", "verified"]


def test_an_edit_without_a_verdict_is_kept_but_not_verified(workspace, tmp_path):
    [item] = store(workspace, [CAPITAL])
    export_sheet(workspace, "exams", path := tmp_path / "review.csv")
    fill(path, {"question": "Pealinn?"})
    assert import_sheet(workspace, path).counts == {"edited without a verdict": 1}
    assert (workspace.item(item.id).content.question, workspace.item(item.id).status) == ("Pealinn?", "draft")


def test_two_peoples_sheets_that_differ_conflict(workspace, tmp_path):
    store(workspace, [CAPITAL])
    for name, answer in (("mari.csv", "B"), ("jaan.csv", "C")):
        export_sheet(workspace, "exams", tmp_path / name)
        fill(tmp_path / name, {"verdict": "accept", "answer": answer})
    assert import_sheet(workspace, tmp_path / "mari.csv").counts == {"accepted": 1}
    assert import_sheet(workspace, tmp_path / "jaan.csv").counts == {"in conflict": 1}


def test_another_file_is_neither_read_nor_overwritten(workspace, tmp_path):
    store(workspace, [CAPITAL])
    (path := tmp_path / "key.csv").write_text("number,answer\n1,B\n")
    with pytest.raises(InputError, match="no header row"):
        import_sheet(workspace, path)
    with pytest.raises(InputError, match="--force"):
        export_sheet(workspace, "exams", path)


def test_a_renamed_column_is_not_taken_for_an_unchanged_one(workspace, tmp_path):
    store(workspace, [CAPITAL])
    export_sheet(workspace, "exams", path := tmp_path / "review.csv")
    fill(path, {"verdict": "Accept.", "question": CAPITAL.question.replace(" ", "\xa0")})
    (renamed := tmp_path / "renamed.csv").write_bytes(path.read_bytes().replace(b"question", b"text"))
    assert "the column question is missing" in import_sheet(workspace, renamed).messages[0]
    assert import_sheet(workspace, path).counts == {"accepted": 1}
