import csv
import json

import numpy
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.errors import InputError
from estdata.tables import read_fields, read_table
from estdata.tables.cells import SEPARATORS, as_list

TEXTS = st.text(st.characters(exclude_categories=["Cs", "Cc", "Z"]) | st.sampled_from(" ,;'\"\\"), min_size=1)
ENTRIES = TEXTS.map(str.strip).filter(bool)


@given(st.lists(st.tuples(ENTRIES, ENTRIES), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, rows, separator):
    with (path := tmp_path / "t.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["A title"], [], ["Text", "Answer:"], *rows])
    assert [tuple(row.cells.values()) for row in read_table(path, ["text", "answer"])] == rows


@given(st.lists(ENTRIES.filter(lambda text: "\0" not in text), min_size=1, max_size=4))
def test_a_list_is_read_however_it_was_printed(entries):
    for printed in (json.dumps(entries), repr(entries), str(numpy.array(entries, dtype=object))):
        assert as_list(printed, SEPARATORS) == entries


def test_brackets_that_are_no_list_stay_text_and_numbers_stay_as_written():
    assert as_list("[muusika] ja [kõne]") == ["[muusika] ja [kõne]"]
    assert as_list("[1.50, 2]") == ["1.50", "2"]


def test_a_field_takes_its_first_heading_and_a_mapping_beats_a_column_of_its_own_name(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "body", "vastus", "label"])
    book.active.append(["short", "long", 2.0, "x"])
    book.save(path := tmp_path / "t.xlsx")
    [row] = read_fields(path, {"text": ["body"], "answer": ["answer", "vastus", "label"]}, ["text", "answer"])
    assert (row.line, row.cells) == (2, {"text": "long", "answer": "2", "label": "x"})


def test_a_code_page_is_refused_by_name(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("text\nõun\n".encode("cp1257"))
    with pytest.raises(InputError, match="not UTF-8"):
        list(read_table(path, ["text"]))
