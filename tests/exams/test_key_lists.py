"""Keys that hold several papers' lists, or give their letters in a roundabout way."""

import pytest

from estdata.exams.read import read_paper
from tests.exams.test_key_notes import ANSWERS, LETTERS, LIST, TWELVE
from tests.exams.test_more_layouts import is_clean
from tests.support.pages import answers, codes, make_pdf, read, write

OTHER = [f"{number}. {letter}" for number, letter in enumerate(LETTERS[::-1], 1)]


def is_read(reading):
    return answers(reading) == ANSWERS and is_clean(reading)


@pytest.mark.parametrize(
    ("other", "own", "header"),
    [
        ("7. klass", "8. klass", "Piirkonnavoor, 8. klass"),
        ("Klassid 3 ja 4", "Klassid 5 ja 6", "Klassid 5 ja 6"),
        ("Eesti keel (12 punkti)", "Matemaatika (24 punkti)", "MATEMAATIKA"),
    ],
)
@pytest.mark.parametrize("side_by_side", [False, True])
def test_the_list_whose_title_the_paper_carries(tmp_path, other, own, header, side_by_side):
    lists = [other, *OTHER], [own, *LIST]
    rows = [f"{a}\t\t{b}" for a, b in zip(*lists, strict=True)] if side_by_side else [*lists[0], "", *lists[1]]
    assert is_read(read(tmp_path, [header, *TWELVE], key=["*Ühiskatsete vastused", "", *rows]))


@pytest.mark.parametrize("header", ["Ühiskatsed 2024", "Eesti Vabariigi ajalugu", "Eesti keel ja matemaatika"])
def test_no_list_is_picked_unless_exactly_one_title_is_the_papers(tmp_path, header):
    key = ["Ühiskatsed 2024", "Eesti keel", *OTHER, "Kokku 12 punkti", "Matemaatika", *LIST]
    assert all(codes(read(tmp_path, [header, *TWELVE], key=key)))


def test_a_lists_number_from_the_curator_but_not_from_a_page_number(tmp_path):
    key = ["Testi kood 01", *OTHER, "", "Testi kood 02", *LIST]
    assert is_read(read(tmp_path, TWELVE, key=key, variant="02"))
    assert all(codes(read(tmp_path, ["Sisseastumiskatse", "1", "", *TWELVE], key=key)))


def listed(letter):
    return ", ".join(str(at) for at, own in enumerate(LETTERS, 1) if own == letter)


KEYS = {
    "by letter": [f"{letter}\t{listed(letter)}" for letter in "ABC"],
    "ranges with dots": [f"{at + 1}.–{at + 4}.\t{', '.join(LETTERS[at : at + 4])}" for at in (0, 4, 8)],
    "solutions": [
        line
        for at, letter in enumerate(LETTERS, 1)
        for line in (f"{at}. Saame {at} + 2 = {at + 2}. Valik C tuleb kontrollida. Vastus:", f"({letter}).")
    ],
    "numbered columns": [
        "Nr\tTeema\tVastus\tPunktid",
        "1\t2\t3\t4",
        *(f"{at}\t{at % 3 + 1}.2\t{ANSWERS[at - 1] + 1}\t1" for at in range(1, 13)),
    ],
    "scores": [
        "Nr\tA\tB\tC",
        *("\t".join([str(at), *("+3" if x == own else "-1" for x in "ABC")]) for at, own in enumerate(LETTERS, 1)),
    ],
    "shares": [
        "Nr\tA\tB\tC",
        *("\t".join([str(at), *("56*" if x == own else "22" for x in "ABC")]) for at, own in enumerate(LETTERS, 1)),
    ],
    "full-width colons": [f"{at + 1}—{at + 4}：{LETTERS[at : at + 4]}" for at in (0, 4, 8)],
    "kinds": ["Nr\tVastus", *(f"MC{at}\t{x}" for at, x in enumerate(LETTERS, 1)), "NR1\t250"],
    "a string": [f"Vastused: {LETTERS[:6]} {LETTERS[6:]}"],
    "letter first": [
        line
        for at, x in enumerate(LETTERS, 1)
        for line in (f"{at}  A city is meant.", f"{x} is correct. The text says so.")
    ],
    "two in a row": [f"{at}\tVastus {LETTERS[at - 1]}\t{at + 1}\tVastus {LETTERS[at]}" for at in range(1, 13, 2)],
}


@pytest.mark.parametrize("form", KEYS)
def test_a_roundabout_form(tmp_path, form):
    assert is_read(read(tmp_path, TWELVE, key=KEYS[form]))


def test_letters_with_their_numbers_in_a_typed_key(tmp_path):
    assert is_read(read(tmp_path, TWELVE, key="\n".join(f"{letter}: {listed(letter)}" for letter in "ABC")))


def test_two_versions_solutions_are_not_read_as_one(tmp_path):
    solutions = [
        f"{at}. Kontrollides selgub, et sobib vastus {x}."
        for own in (LETTERS[::-1], LETTERS)
        for at, x in enumerate(own, 1)
    ]
    assert all(codes(read(tmp_path, TWELVE, key=solutions)))


def test_a_lessons_code_is_no_entry(tmp_path):
    order = [3, 5, 9, 12, 4, 10, 11, 6, 7, 8, 1, 2]
    key = ["Nr\tVastus\tKorda", *(f"{at}\t{LETTERS[at - 1]}\tTund {5 if at == 4 else 20}C" for at in order)]
    assert answers(read(tmp_path, TWELVE, key=key)) == ANSWERS


def table(path, rows, step=34):
    def draw(page):
        for at, (name, *cells) in enumerate(rows):
            for x, text in [(30, name), *((110 + step * place, cell) for place, cell in enumerate(cells))]:
                write(page, x, 100 + 16 * at, text)

    return make_pdf(path, [], draw=draw)


NUMBERS = [str(at) for at in range(1, 13)]


def test_a_row_for_each_version_with_its_numeral_first(tmp_path):
    rows = [["Küsimus", *NUMBERS], ["I variant", *LETTERS[::-1]], ["II variant", *LETTERS]]
    paper, key = make_pdf(tmp_path / "paper.pdf", TWELVE), table(tmp_path / "key.pdf", rows)
    assert is_read(read_paper(paper, key, variant="II variant").reading())


def test_a_column_for_the_total_and_a_sentence_under_the_table(tmp_path):
    rows = [["Ül", *NUMBERS, "Kokku"], ["Vast.", *LETTERS], ["Punktid", *"1" * 12, "12"]]
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", TWELVE), table(tmp_path / "key.pdf", rows)).reading())


def test_all_options_again_with_one_in_bold(tmp_path):
    def draw(page):
        for at, own in enumerate(LETTERS):
            write(page, 50, 100 + 16 * at, f"{at + 1}.")
            for place, letter in enumerate("ABC"):
                text, font = f"{letter.lower()}) {90 + at + place}", "hebo" if letter == own else "helv"
                write(page, 90 + 80 * place, 100 + 16 * at, text, font=font)

    key = make_pdf(tmp_path / "key.pdf", [], draw=draw)
    assert is_read(read_paper(make_pdf(tmp_path / "paper.pdf", TWELVE), key).reading())


def test_versions_columns_among_other_letters(tmp_path):
    rows = [f"{at}\t{'BCD'[at % 3]}\t{LETTERS[-at]}\t{LETTERS[at - 1]}" for at in range(1, 13)]
    key = ["Nr\tTase", "\t\tRühm A\tRühm B", *rows]
    assert is_read(read(tmp_path, ["Rühm B", *TWELVE], key=key))


def test_each_tasks_letters_under_the_versions_names(tmp_path):
    rows = (
        (f"*Ülesanne {at}", "Lahendus: versioon X\t\tLahendus: versioon Y", f"C\t\t{x}")
        for at, x in enumerate(LETTERS, 1)
    )
    assert is_read(read(tmp_path, ["Versioon Y", *TWELVE], key=[line for own in rows for line in own]))


def test_explanations_of_the_right_and_the_wrong_options(tmp_path):
    key = []
    for at, own in enumerate(LETTERS, 1):
        first, last = (letter for letter in "ABC" if letter != own)
        key += [
            f"*QUESTION {at}",
            f"Choice {own} is the best answer because it is the one that the text of the paper bears out.",
        ]
        key += [f"Choice {last} is incorrect."] if at % 2 else [f"Choice {first} is not correct."]
    assert is_read(read(tmp_path, TWELVE, key=key))


def test_an_entry_that_only_rules_an_option_out(tmp_path):
    key = [f"{at}. Choice {letter} is incorrect." for at, letter in enumerate(LETTERS, 1)]
    assert all(codes(read(tmp_path, TWELVE, key=key)))


@pytest.mark.parametrize(
    ("letters", "flags"), [("CCCCCCBCCCCC", ["key-doubt"]), ("CCACCCBCCBCA", []), ("A" * 12, ["key-doubt"])]
)
def test_one_option_that_is_nearly_always_the_answer(tmp_path, letters, flags):
    key = [f"{at}. {letter}" for at, letter in enumerate(letters, 1)]
    assert codes(read(tmp_path, TWELVE, key=key)) == [flags] * 12


def test_columns_that_are_named_after_the_papers_parts(tmp_path):
    second = [line.replace("linn", "jõgi") for line in TWELVE]
    key = ["Nr\tFüüsika\tBioloogia", *(f"{at}\t{LETTERS[-at]}\t{LETTERS[at - 1]}" for at in range(1, 13))]
    reading = read(tmp_path, ["*Bioloogia", *TWELVE], ["*Füüsika", *second], key=key)
    assert (answers(reading), is_clean(reading)) == (ANSWERS + ANSWERS[::-1], True)
