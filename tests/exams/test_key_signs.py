"""Signs that a key is another paper's, or counts otherwise than the paper does."""

import openpyxl
import pytest

from estdata.exams.read import read_paper
from tests.exams.test_key_lists import NUMBERS, is_read, table
from tests.exams.test_key_notes import ANSWERS, LETTERS, LIST, TABLE, TWELVE, flagged
from tests.support.pages import answers, codes, make_pdf, read


@pytest.mark.parametrize(
    ("paper", "key", "sign"),
    [
        ("Ajalugu 2024", "Ajalugu 2023", "year 2024, but the key gives 2023"),
        ("Tasemetöö, 6. klass", "IX klassi töö", "grade 6, but the key gives 9"),
        ("Keemia riigieksam", "Füüsika riigieksami vastused", "subject keemia, but the key gives füüsika"),
        ("Paper 4718/12", "Paper 4718/13", "code 4718/12, but the key gives 4718/13"),
        ("Õppeaasta 2022./2023.", "Kevad 2023", None),
        ("Eksam 2023/24", "Vastused 2024", None),
        ("Eksam 2023", "Avaldatud 10.01.2024", None),
        ("8. klass", "7.–9. klassi vastused", None),
        ("Keemia", "Vastused 2024", None),
    ],
)
def test_a_key_whose_title_is_another_papers(tmp_path, paper, key, sign):
    reading = read(tmp_path, [paper, *TWELVE], key=[key, "", *LIST])
    assert answers(reading) == ANSWERS
    assert all([sign in flag.reason for flag in c.flags] == [True] * bool(sign) for c in reading.candidates)


def test_a_row_of_answers_that_begins_with_the_papers_version_is_not_its_heading(tmp_path):
    key = table(tmp_path / "key.pdf", [["Rühm A"], ["Ülesanne", *NUMBERS], ["Vastus", *LETTERS]])
    reading = read_paper(make_pdf(tmp_path / "paper.pdf", ["Rühm B", *TWELVE]), key).reading()
    assert (answers(reading), codes(reading)) == ([None] * 12, [["variant"]] * 12)


def test_letters_over_their_numbers(tmp_path):
    rows = [["", *own[at : at + 4]] for at in (0, 4, 8) for own in (LETTERS, NUMBERS)]
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", TWELVE), table(tmp_path / "key.pdf", rows)).reading())


def test_letters_before_their_numbers(tmp_path):
    key = ["\t".join(f"{LETTERS[at]}   {at + 1}." for at in (row, row + 4, row + 8)) for row in range(4)]
    assert is_read(read(tmp_path, TWELVE, key=key))


def test_a_second_column_that_numbers_the_questions_in_another_order(tmp_path):
    key = ["Jrk;Vastus;Koht vihikus", *(f"{at};{letter};{at * 5 % 13}" for at, letter in enumerate(LETTERS, 1))]
    assert codes(read(tmp_path, TWELVE, key="\n".join(key))) == [["key-doubt"]] * 12


def test_a_key_that_counts_from_one_for_a_paper_that_does_not(tmp_path):
    paper = [line for at in range(7, 19) for line in (f"{at}. Milline on linn number {at}?", TWELVE[1])]
    assert all(codes(read(tmp_path, paper, key=LIST)))


def test_values_that_look_like_the_numbers_of_options(tmp_path):
    options = [(56, 54, 58), (3, 1, 2), (40, 12, 7), (81, 9, 27)]
    paper = [
        line
        for at, own in enumerate(options, 1)
        for line in (f"{at}. Kui suur on avaldise {at} väärtus?", *(f"({n}) {text}" for n, text in enumerate(own, 1)))
    ]
    assert flagged(read(tmp_path, paper, key="1,56\n2,1\n3,12\n4,27")) == [2]


def test_a_column_headed_right_beside_one_of_levels(tmp_path):
    key = ["Nr\tTase\tÕige", *(f"{at}\t{'ABC'[at % 3]}\t{letter}" for at, letter in enumerate(LETTERS, 1))]
    assert is_read(read(tmp_path, TWELVE, key=key))


def test_a_sheet_is_picked_by_its_name(tmp_path):
    book = openpyxl.Workbook()
    for title, letters in (("Koolivoor", LETTERS[::-1]), ("Piirkonnavoor", LETTERS)):
        sheet = book.create_sheet(title)
        for row in [("Küsimus", "Vastus"), *enumerate(letters, 1)]:
            sheet.append(row)
    book.save(key := tmp_path / "key.xlsx")
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", ["Piirkonnavoor", *TWELVE]), key).reading())
    paper = make_pdf(tmp_path / "paper.pdf", TWELVE)
    assert is_read(read_paper(paper, key, variant="piirkonnavoor").reading())
    assert answers(read_paper(paper, key).reading()) == [None] * 12


def test_captions_under_the_lists_are_no_titles(tmp_path):
    other = [f"{at}. {letter}" for at, letter in enumerate(LETTERS[::-1], 1)]
    key = ["Matemaatika", *other, "Tabel: lisaeksami vastused", *LIST, "Tabel: põhieksami vastused"]
    assert all(codes(read(tmp_path, ["Matemaatika", *TWELVE], key=key)))


@pytest.mark.parametrize(
    ("note", "numbers"),
    [("Küsimused 3 ja 11 on tühistatud.", [3, 11]), ("Erratum: the key to question 9 is wrong.", [9])],
)
def test_an_erratum_in_the_paper(tmp_path, note, numbers):
    assert flagged(read(tmp_path, ["Sisseastumiskatse", "", note], TWELVE, key=LIST)) == numbers


def test_a_range_that_is_withdrawn_and_a_lone_letter_in_a_column_for_changes(tmp_path):
    assert flagged(read(tmp_path, TWELVE, key=[*LIST, "", "Questions 4 to 6 are withdrawn."])) == [4, 5, 6]
    key = ["Nr\tVastus\tPärast vaiet", *TABLE[:6], f"{TABLE[6]}\tA", *TABLE[7:]]
    assert flagged(read(tmp_path, TWELVE, key=key)) == [7]


def test_a_questions_number_is_not_the_papers_version(tmp_path):
    key = table(tmp_path / "key.pdf", [["Küsimus", *NUMBERS], ["Vast.", *LETTERS]])
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", ["Variant 4", *TWELVE]), key).reading())


def test_the_points_and_wrapped_labels_between_the_numbers_and_their_letters(tmp_path):
    rows = [["Nr", *NUMBERS], ["Suurim", *"1" * 12], ["tulemus", *["pkt"] * 12], ["Sobiv"], ["", *LETTERS], ["valik"]]
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", TWELVE), table(tmp_path / "key.pdf", rows)).reading())


def test_one_heading_over_the_answers_to_all_parts(tmp_path):
    paper = ["*Part I", *TWELVE[:16], "*Part II", *TWELVE[16:]]
    assert is_read(read(tmp_path, paper, key=["Section A", *LIST]))


def test_a_title_that_looks_like_an_entry_does_not_splice_two_lists(tmp_path):
    lists = (("7. klass", LETTERS[::-1]), ("Vanemad", LETTERS))
    key = "".join(
        f"{title},\nNr,Vastus\n" + "".join(f"{n},{x}\n" for n, x in enumerate(own, 1)) for title, own in lists
    )
    assert all(codes(read(tmp_path, TWELVE, key=key)))


@pytest.mark.parametrize("row", ["{remark},{n},{x}", "{n},{x},{remark}"])
@pytest.mark.parametrize("remark", ["tühistatud", "tu\u0308histatud"])
def test_a_remark_in_any_column_and_either_unicode_form(tmp_path, row, remark):
    rows = (row.format(n=n, x=x, remark=remark * (n == 4)) for n, x in enumerate(LETTERS, 1))
    key = "\n".join([row.format(n="Nr", x="Vastus", remark="Märkus"), *rows])
    assert flagged(read(tmp_path, TWELVE, key=key)) == [4]
