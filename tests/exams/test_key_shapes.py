"""Keys with no title, with wrapped headings, in other alphabets, or with their versions in one line."""

import pymupdf
import pytest

from estdata.exams.read import read_paper
from tests.support.pages import answers, codes, make_pdf, read, write

LETTERS = "BACCAB"
RIGHT = ["ABC".index(letter) for letter in LETTERS]


def part(count=6, labels=("A)", "B)", "C)"), topic="linn"):
    options = [f"{label} {name}" for label, name in zip(labels, ("Tartu", "Riia", "Oulu"), strict=True)]
    return [line for n in range(1, count + 1) for line in (f"{n}. Mis on {topic} {n}?", *options)]


def is_right(reading, right=RIGHT):
    return (answers(reading), codes(reading)) == (right, [[]] * len(right))


def test_a_last_page_of_numbers_and_letters_needs_no_title(tmp_path):
    lists = [f"{n}. {a}\t\t{n}. {b}" for n, (a, b) in enumerate(zip(LETTERS, LETTERS[::-1], strict=True), 1)]
    reading = read(tmp_path, part(), part(topic="asula"), ["*Kevad 2023", "*Linnad\t\tAsulad", *lists])
    assert is_right(reading, RIGHT + RIGHT[::-1])


def test_a_short_table_with_a_column_for_each_subject(tmp_path):
    rows = [f"{n}\t{a}\t{b}" for n, (a, b) in enumerate(zip(LETTERS, LETTERS[::-1], strict=True), 1)]
    pages = ["*Keemia", *part()], ["*Ajalugu", *part(topic="asula")]
    assert is_right(read(tmp_path, *pages, key=["Küsimus\tAjalugu\tKeemia", *rows]), RIGHT[::-1] + RIGHT)


def test_a_ring_round_one_of_the_cyrillic_letters(tmp_path):
    def rings(page):
        for at, answer in enumerate(RIGHT):
            page.draw_circle((174 + 120 * answer, 96 + 16 * at), 7)

    key = make_pdf(tmp_path / "key.pdf", [f"{n}\tА\tБ\tВ" for n in range(1, 7)], draw=rings)
    assert is_right(read_paper(make_pdf(tmp_path / "paper.pdf", part(labels=("А)", "Б)", "В)"))), key).reading())


def test_a_full_line_leaves_room_for_one_dot_before_its_letter(tmp_path):
    def solutions(page):
        for at, letter in enumerate(LETTERS):
            text = f"Oppgave {at + 1}. Svaret blir {at}{' .' * (1 if at == 1 else 9)} {letter}"
            write(page, 500 - pymupdf.get_text_length(text, fontsize=11), 100 + 16 * at, text)

    key = make_pdf(tmp_path / "key.pdf", [], draw=solutions)
    assert is_right(read_paper(make_pdf(tmp_path / "paper.pdf", part()), key).reading())


def test_the_heading_of_the_numbers_has_wrapped_round_the_others(tmp_path):
    def tables(page):
        for at, letter in enumerate(LETTERS[:2]):
            y = 100 + 80 * at
            for x, drop, text in ((55, 0, "Question"), (150, 8, "Answer"), (450, 8, "Mark"), (55, 16, "Number")):
                write(page, x, y + drop, text)
            for x, text in ((55, str(at + 1)), (150, letter), (450, "1")):
                write(page, x, y + 36, text)
            for x in (50, 140, 440, 500):
                page.draw_line((x, y - 12), (x, y + 44))

    key = make_pdf(tmp_path / "key.pdf", [], draw=tables)
    assert is_right(read_paper(make_pdf(tmp_path / "paper.pdf", part(2)), key).reading(), RIGHT[:2])


def test_one_word_for_the_versions_beside_the_word_for_the_numbers(tmp_path):
    rows = [f"{n}\t1\t{answer + 1}\t2" for n, answer in enumerate(RIGHT, 1)]
    key = ["Ülesanne\t\tVariant", "\t1\t2\t3", *rows]
    assert is_right(read(tmp_path, part(labels=("1)", "2)", "3)")), key=key, variant="2"))


def test_the_word_for_an_answer_in_lenticular_brackets(tmp_path):
    (tmp_path / "key.txt").write_text(
        "".join(f"{n}．【答案】{x}。解析：故本题选 {x}。\n" for n, x in enumerate(LETTERS, 1)), "utf-8"
    )
    assert is_right(read_paper(make_pdf(tmp_path / "paper.pdf", part()), tmp_path / "key.txt", "zh").reading())


def test_a_last_lane_of_two_numeric_answers(tmp_path):
    right = (RIGHT * 3)[:14]
    rows = [",".join(f"{n},{right[n - 1] + 1}" for n in range(first, 15, 4)) for first in range(1, 5)]
    paper = part(14, ("1)", "2)", "3)"))
    assert answers(read(tmp_path, paper[:28], paper[28:], key="\n".join(rows))) == right


@pytest.mark.parametrize(("variant", "right"), [("1", RIGHT), ("2", RIGHT[::-1])])
def test_a_line_for_all_versions_under_each_number(tmp_path, variant, right):
    pairs = enumerate(zip(LETTERS, LETTERS[::-1], strict=True), 1)
    key = [row for n, (a, b) in pairs for row in (f"{n}. ........ 8 punkti", f"Variant 1 – ({a}); Variant 2 – ({b})")]
    assert is_right(read(tmp_path, part(), key=key, variant=variant), right)


def test_the_parts_of_one_question_take_no_other_questions_answers(tmp_path):
    table = [
        "3. Kas väide on õige või vale?",
        "Väide\t\tÕige\tVale",
        "Vaal on imetaja.\t\t☐\t☐",
        "Kuu on täht.\t\t☐\t☐",
    ]
    paper = part()
    key = [f"{n}. {('Tartu', 'Riia', 'Oulu')[answer]}" for n, answer in enumerate(RIGHT, 1)]
    reading = read(tmp_path, ["*Osa A", *paper[:8], *table, *paper[12:]], key=key)
    assert (answers(reading), codes(reading)[:2]) == ([*RIGHT[:2], None, None, *RIGHT[3:]], [[], []])


def test_answers_that_are_written_on_dotted_lines(tmp_path):
    cells = [f"0{n}.\t.....{answer + 1}....." for n, answer in enumerate(RIGHT, 1)]
    key = ["\t".join(cells[at : at + 2]) for at in (0, 2, 4)]
    reading = read(tmp_path, part(labels=("(1)", "(2)", "(3)")), key=key)
    assert is_right(reading)


def test_an_entry_that_went_unnoticed_does_not_answer_the_one_before_it(tmp_path):
    key = [*(f"{n}.\t{x}" for n, x in enumerate(LETTERS[:5], 1)), "6.\tKõik sobivad siia\t21.\tTartu"]
    assert answers(read(tmp_path, part(), key=key)) == [*RIGHT[:5], None]


def test_numeric_answers_of_versions_that_happen_to_count_up(tmp_path):
    rows = [f"{n}\t1\t2\t{answer + 1}\t3" for n, answer in enumerate(RIGHT, 1)]
    key = "\n".join(["Ülesanne\tVariant 1\tVariant 2\tVariant 3\tVariant 4", *rows])
    assert is_right(read(tmp_path, part(labels=("1)", "2)", "3)")), key=key, variant="3"))


@pytest.mark.parametrize("name", ["B", "B형"])
def test_a_korean_versions_letter_has_its_word_after_it(tmp_path, name):
    lists = (("A", LETTERS[::-1]), ("B", LETTERS))
    key = [row for form, own in lists for row in (f"형별 : {form}형", *(f"{n}. {x}" for n, x in enumerate(own, 1)))]
    (tmp_path / "key.txt").write_text("\n".join(key), "utf-8")
    assert is_right(read_paper(make_pdf(tmp_path / "paper.pdf", part()), tmp_path / "key.txt", "ko", name).reading())


def test_questions_with_roman_numbers_under_a_task(tmp_path):
    romans = ["(i)", "(ii)", "(iii)", "(iv)", "(v)", "(vi)"]
    paper = ["1. Vali õige vastus.", *(romans[int(x[0]) - 1] + x[2:] if x[0].isdigit() else x for x in part())]
    key = "1.\nItem," + ",".join(romans) + "\nAnswer," + ",".join(LETTERS)
    reading = read(tmp_path, paper, key=key)
    assert is_right(reading)
    assert [c.origin.number for c in reading.candidates] == [f"1.{n}" for n in range(1, 7)]


def test_a_table_of_facts_under_each_question_has_its_key(tmp_path):
    facts = ("Depth of Knowledge\t\t2", *(f"Share of pupils who chose option {x}\t\t14%" for x in "ABC"))
    pages = [
        [*part()[4 * at : 4 * at + 4], "", "Item Information", f"Answer Key\t\t{x}", *facts]
        for at, x in enumerate(LETTERS)
    ]
    lines = [line for page in pages for line in page]
    assert is_right(read(tmp_path, ["Bioloogia"], lines[:33], lines[33:]))


def test_each_stem_again_with_its_points_over_the_answers_text(tmp_path):
    names = ("Tartu", "Riia", "Oulu")
    key = [
        row for n, at in enumerate(RIGHT, 1) for row in (f"{n}. Mis on", f"\tlinn {n}? 2 p.", f"\t{names[at]} (2 p.)")
    ]
    assert is_right(read(tmp_path, part(), key=key))


def test_a_solutions_last_number_is_no_entry(tmp_path):
    key = []
    for n, (letter, value) in enumerate(zip(LETTERS, (95, 137, 11, 36, 220, 1), strict=True), 1):
        key += [
            f"{n}. Working from the facts and comparing the choices, we obtain",
            f"{value}.",
            f"\tAnswer: ({letter})",
        ]
    key[-1] = "\tAnswer: (A)"
    assert answers(read(tmp_path, part(), key=key)) == [*RIGHT[:5], 0]


def test_two_lanes_that_name_each_question(tmp_path):
    key = [f"Question {n}: {LETTERS[n - 1]}\t\tQuestion {n + 3}: {LETTERS[n + 2]}" for n in (1, 2, 3)]
    assert is_right(read(tmp_path, ["*Section I", *part()], key=key))


@pytest.mark.parametrize("is_drawn", [False, True])
def test_a_tick_over_the_right_options_letter(tmp_path, is_drawn):
    def ticks(page):
        for at, answer in enumerate(RIGHT):
            y = 116 + 64 * at + 16 * answer
            if is_drawn:
                page.draw_polyline([(50, y - 4), (55, y + 1), (66, y - 11)], width=1.4)
            else:
                write(page, 51, y + 1, "✓", size=14)

    assert answers(read(tmp_path, part(labels=("(A)", "(B)", "(C)")), draw=ticks)) == RIGHT


def test_a_versions_letter_before_a_word_that_no_profile_has(tmp_path):
    rows = [f"{n}\t{a}\t{b}" for n, (a, b) in enumerate(zip(LETTERS[::-1], LETTERS, strict=True), 1)]
    assert is_right(read(tmp_path, part(), key=["№\tA variantı\tB variantı", *rows], variant="B"))


def test_a_typed_keys_columns_are_parted_by_tabs(tmp_path):
    rows = [f"{n}\t{a}\t{b}" for n, (a, b) in enumerate(zip(LETTERS + LETTERS[1:] + "C", LETTERS * 2, strict=True), 1)]
    header = ["Examen 14/12/2022 - Respuestas correctas", "", "Pregunta\tPrototipo 1\tPrototipo 2"]
    (tmp_path / "key.txt").write_text("\n".join([*header, *map(str.lower, rows)]))
    paper = make_pdf(tmp_path / "paper.pdf", part(12)[:24], part(12)[24:])
    assert is_right(read_paper(paper, tmp_path / "key.txt", "es", "Prototipo 2").reading(), RIGHT * 2)


def test_closed_and_open_questions_have_a_letter_each_in_the_key(tmp_path):
    key = [*(f"A{n}.\t{x}" for n, x in enumerate(LETTERS, 1)), "B1.\t72", "B2.\t90"]
    assert is_right(read(tmp_path, part(), key=key))


def test_numbers_after_a_greek_letter(tmp_path):
    paper = ["Α" + line if line[0].isdigit() else line for line in part()]
    assert is_right(read(tmp_path, paper, key=[f"Α{n}. {x}" for n, x in enumerate(LETTERS, 1)]))


def test_columns_of_verdicts_are_no_versions(tmp_path):
    verdicts = ["VF", "FV", "VV", "FF", "VF", "FV"]
    paper = [
        line
        for n in range(1, 7)
        for line in (f"*Exercice {n}", "\t\tVrai\tFaux", f"a) {n} est pair.\t\t☐\t☐", f"b) {n} est petit.\t\t☐\t☐")
    ]
    key = make_pdf(
        tmp_path / "key.pdf", ["Exercice\ta\tb", *(f"{n}\t{a}\t{b}" for n, (a, b) in enumerate(verdicts, 1))]
    )
    reading = read_paper(make_pdf(tmp_path / "paper.pdf", paper), key, "fr").reading()
    assert answers(reading) == ["VF".index(letter) for letter in "".join(verdicts)]
