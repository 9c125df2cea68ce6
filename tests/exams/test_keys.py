import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from estdata.exams.draft import Option
from estdata.exams.keys.entries import read_entries
from estdata.exams.keys.meaning import meaning_of
from estdata.exams.keys.tokens import rows_of_grid
from estdata.exams.read import read_paper
from estdata.languages import language
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read

RIGHT = [1, 0, 2]
STACKED = ["Variant A", "1. B", "2. A", "3. C", "Variant B", "1. A", "2. C", "3. B"]
SIDE_BY_SIDE = ["Variant A\tVariant B", "1. B\t1. A", "2. A\t2. C", "3. C\t3. B"]
IN_COLUMNS = ["Nr\tVariant A\tVariant B", "1\tB\tA", "2\tA\tC", "3\tC\tB"]
IN_ROWS = ["\t1\t2\t3", "Variant A\tB\tA\tC", "Variant B\tA\tC\tB"]
LONG_TABLE = "variant,number,answer\nA,1,B\nA,2,A\nA,3,C\nB,1,A\nB,2,C\nB,3,B\n"
BARE_NAMES = "number,A,B\n1,B,A\n2,A,C\n3,C,B\n"


@pytest.mark.parametrize(
    "key",
    [
        ["001 – B; 002 – A; 003 – C."],
        ["1B 2A 3C"],
        ["1-b, 2-a, 3-c"],
        ["1\t2\t3", "B\tA\tC"],
        ["B\tA\tC"],
        ["1. Tallinn", "2. Riia", "3. Helsingi"],
        ["1. B) Tallinn", "2. A) Riia", "3. C) Helsingi"],
        ["Nr\tPunktid\tVastus\tTeema", "1\t2\tB\tlinnad", "2\t3\tA\tlinnad", "3\t1\tC\tlinnad"],
        ["Küsimus 1", "Õige vastus: B", "Küsimus 2", "Õige vastus: A", "Küsimus 3", "Õige vastus: C"],
        ["1. B. Sest see on nii.", "2. A. Sest see on nii.", "3. C. Sest see on nii."],
        ["Nr\tA\tB\tC", "1\t\tX", "2\tX", "3\t\t\tX"],
        "number,answer\n1,B\n2,A\n3,C\n",
        "\ufeffVõti 2024;\r\n\r\nNumber;ANSWER\r\n1.;b\r\n2.;a\r\n\r\n3.;c\r\n",
        "answer,number\nB,1\nA,2\nC,3\n",
        "number,answer\n3,C\n1,B\n2,A\n",
        "number,answer\n1.0,B\n2.0,A\n3.0,C\n",
        "1\tB\n2\tA\n3\tC\n",
        "number,answer\n1,2\n2,1\n3,3\n",
    ],
)
def test_shapes_of_key(tmp_path, key):
    reading = read(tmp_path, CAPITALS, key=key)
    assert (answers(reading), codes(reading)) == (RIGHT, [[]] * 3)


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Vastused"], [], ["number", "answer"], [1, "B"], [2, "A"], [3, "C"]):
        book.active.append(row)
    book.save(tmp_path / "key.xlsx")
    assert answers(read_paper(make_pdf(tmp_path / "paper.pdf", CAPITALS), tmp_path / "key.xlsx").reading()) == RIGHT


@pytest.mark.parametrize("key", [STACKED, SIDE_BY_SIDE, IN_COLUMNS, IN_ROWS, LONG_TABLE, BARE_NAMES])
class TestVersions:
    @pytest.mark.parametrize(("variant", "expected"), [("A", RIGHT), ("variant b", [0, 2, 1])])
    def test_named(self, tmp_path, key, variant, expected):
        reading = read(tmp_path, CAPITALS, key=key, variant=variant)
        assert (answers(reading), codes(reading)) == (expected, [[]] * 3)

    def test_from_the_header(self, tmp_path, key):
        assert answers(read(tmp_path, ["Eksam 2024, variant B", *CAPITALS], key=key)) == [0, 2, 1]

    @pytest.mark.parametrize("variant", [None, "C"])
    def test_never_picked_silently(self, tmp_path, key, variant):
        reading = read(tmp_path, CAPITALS, key=key, variant=variant)
        assert answers(reading) == [None] * 3
        assert all(codes(reading))


def test_version_named_by_a_word(tmp_path):
    key = ["Kollane vihik", "1. A", "2. C", "3. B", "Sinine vihik", "1. B", "2. A", "3. C", "Roheline vihik", "1. C"]
    assert answers(read(tmp_path, CAPITALS, key=key, variant="Sinine")) == RIGHT


def test_key_of_another_version_is_refused(tmp_path):
    reading = read(tmp_path, ["Variant B", *CAPITALS], key=STACKED[:4])
    assert (answers(reading), codes(reading)) == ([None] * 3, [["variant"]] * 3)


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("tühistatud", "annulled"),
        ("*", "annulled"),
        ("AC", "several-answers"),
        ("a, c", "several-answers"),
        ("A või C", "several-answers"),
        ("E", "key-mismatch"),
        ("", "not-in-key"),
    ],
)
def test_an_entry_with_no_single_answer_is_flagged_and_shifts_nothing(tmp_path, entry, code):
    for key in (["1\tB", f"2\t{entry}", "3\tC"], ["1\t2\t3", f"B\t{entry}\tC"]):
        reading = read(tmp_path, CAPITALS, key=key)
        assert (answers(reading), codes(reading)) == ([1, None, 2], [[], [code], []])


def test_letter_and_text_that_disagree(tmp_path):
    assert codes(read(tmp_path, CAPITALS, key=["1. A) Tallinn", "2. A", "3. C"]))[0] == ["key-doubt"]


def test_too_few_unnumbered_letters_are_no_key(tmp_path):
    assert answers(read(tmp_path, CAPITALS, key=["B\tC"])) == [None] * 3


def test_numbers_that_restart_are_matched_section_by_section(tmp_path):
    second = [line.replace("pealinn", "suurim linn") for line in CAPITALS]
    key = ["I osa", "1. B", "2. A", "3. C", "II osa", "1. A", "2. B", "3. A"]
    assert answers(read(tmp_path, ["*I osa", *CAPITALS, "*II osa", *second], key=key)) == [*RIGHT, 0, 1, 0]
    untitled = [line for line in key if "osa" not in line]
    assert answers(read(tmp_path, CAPITALS + second, key=untitled)) == [*RIGHT, 0, 1, 0]
    assert answers(read(tmp_path, CAPITALS + second, key=untitled[:3])) == [None] * 6


def test_key_that_is_the_paper_with_marks(tmp_path):
    marked = [f"*{line}" if line in ("B) Tallinn", "A) Riia", "C) Helsingi") else line for line in CAPITALS]
    assert answers(read(tmp_path, CAPITALS, key=marked)) == RIGHT


def test_key_and_mark_that_disagree(tmp_path):
    marked = [f"*{line}" if line in ("A) Tartu", "A) Riia", "C) Helsingi") else line for line in CAPITALS]
    assert codes(read(tmp_path, marked, key=["1. B", "2. A", "3. C"])) == [["key-mismatch"], [], []]


@given(
    letters=st.lists(st.sampled_from("ABCDE"), min_size=2, max_size=40),
    form=st.sampled_from(["{}. {}", "{}) {}", "{}-{}", "{} – {};", "{}{}", "{}: {},", "{:03} {}"]),
    across=st.integers(1, 8),
    first=st.sampled_from([1, 46]),
)
def test_any_list_of_letters_is_read_back(letters, form, across, first):
    entries = [form.format(number, letter) for number, letter in enumerate(letters, first)]
    grid = [(at, [" ".join(entries[at : at + across])]) for at in range(0, len(entries), across)]
    found = read_entries(rows_of_grid([(line, cells) for line, (_, cells) in enumerate(grid)]), language("et"))
    assert sorted((int(entry.number), entry.fields[0].rstrip(";,")) for entry in found) == list(
        enumerate(letters, first)
    )


@given(st.text(max_size=20))
def test_any_entry_means_real_options_or_nothing(text):
    options = [Option("A", "-3"), Option("B", "3"), Option("C", "0,3")]
    assert set(meaning_of(text, options, language("et")).indexes) <= {0, 1, 2}


def test_signs_count_in_a_text_answer():
    options = [Option("", "−3"), Option("", "3"), Option("", "0,3")]
    assert [meaning_of(text, options, language("et")).indexes for text in ("-3", "3", "0,3")] == [[0], [1], [2]]
