"""Keys in which something other than the answer looks like one."""

import re

import pytest

from estdata.exams.read import read_paper
from tests.exams.test_more_layouts import CITIES, is_clean
from tests.exams.test_task_forms import STATEMENTS, VERDICTS, chosen, grid
from tests.support.pages import CAPITALS, answers, codes, make_pdf, read, write

SIX = [line for n in range(1, 7) for line in (f"{n}. Mis on {n}. linn?", *CAPITALS[1:4])]
SIX_ANSWERS = [1, 0, 2, 2, 0, 1]


@pytest.mark.parametrize("code", ["C 5.9", "C 7"])
def test_a_syllabus_code_between_the_number_and_the_answer(tmp_path, code):
    key = ["Nr\tÕpitulemus\tVastus", *(f"{at}\t{code}\t{letter}" for at, letter in enumerate("BAC", 1))]
    reading = read(tmp_path, CAPITALS, key=key)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_such_a_code_under_no_heading(tmp_path):
    key = [f"{at}\tC 5.{at * 2}\t{letter}" for at, letter in enumerate("BAB", 1)]
    assert answers(read(tmp_path, CAPITALS, key=key)) == [1, 0, 1]


def test_a_few_answers_that_all_spell_the_first_option_are_in_doubt(tmp_path):
    assert codes(read(tmp_path, CAPITALS, key=["1. Tartu", "2. Riia", "3. Turu"])) == [["key-doubt"]] * 3


def test_a_key_whose_tasks_run_on_into_a_second_column(tmp_path):
    paper = [line for task in (1, 2, 3) for line in (f"*Ülesanne {task}", *CAPITALS)]
    left = ["Ülesanne 1", "1 – B", "2 – A", "3 – C", "Ülesanne 2", "1 – A"]
    right = ["2 – B", "3 – A", "Ülesanne 3", "1 – C", "2 – C", "3 – B"]
    key = ["*Hindamisjuhend", *(f"{a}\t\t{b}" for a, b in zip(left, right, strict=True))]
    for reading in (read(tmp_path, paper, key), read(tmp_path, paper, key=key)):
        assert (answers(reading), is_clean(reading)) == ([1, 0, 2, 0, 1, 0, 2, 2, 1], True)


@pytest.mark.parametrize(("letters", "flags"), [("ABC", ["key-doubt"]), ("ABCD", [])])
def test_a_long_key_that_never_names_one_option_is_in_doubt(tmp_path, letters, flags):
    rows = [(f"{at}. Milline on linn number {at}?", "A) suur\tB) väike\tC) vana\tD) uus") for at in range(1, 31)]
    pages = [[line for row in rows[start : start + 15] for line in row] for start in (0, 15)]
    key = "".join(f"{at},{letters[at % len(letters)]}\n" for at in range(1, 31))
    assert codes(read(tmp_path, *pages, key=key)) == [flags] * 30


def test_a_title_that_names_answers_does_not_make_the_whole_paper_a_key(tmp_path):
    paper = [f"*\t• {line[3:]}" if at in (2, 5, 11) else f"\t• {line[3:]}" for at, line in enumerate(CAPITALS)]
    paper[::4] = CAPITALS[::4]
    more = [line.replace("Mis on", "Mis oli") for line in paper]
    title = ["Geograafia", "Kordamiseks", "Kevad", "", "Sügis", "*Vastused ja küsimused"]
    assert chosen(read(tmp_path, [*title, *paper, *more])) == CITIES * 2


@pytest.mark.parametrize("sign", ["⇒", "→", "=>"])
@pytest.mark.parametrize("word", ["VASTUS", "Soovitatud valik"])
def test_an_arrow_before_the_answer(tmp_path, word, sign):
    key = "".join(f"{number}. {word} {sign} {letter}\n" for number, letter in enumerate("BAC", 1))
    assert answers(read(tmp_path, CAPITALS, key=key)) == [1, 0, 2]


@pytest.mark.parametrize(("true", "false"), [("T", "F"), ("õige", "vale"), ("1", "0")])
def test_a_verdict_on_each_option(tmp_path, true, false):
    rows = [[str(n), *(true if at == answer else false for at in range(3))] for n, answer in enumerate(SIX_ANSWERS, 1)]
    key = "".join(";".join(row) + "\n" for row in [["Küsimus", *"abc"], *rows])
    assert answers(read(tmp_path, SIX, key=key)) == SIX_ANSWERS


def test_lettered_parts_in_a_key_with_versions(tmp_path):
    statements = [
        f"{letter}) {city} on pealinn.\t\tÕIGE\tVALE"
        for letter, city in zip("abc", ["Riia", "Tartu", "Oslo"], strict=True)
    ]
    key = "Ülesanne;Variant A;Variant B\n1a;vale;õige\n1b;vale;vale\n1c;vale;õige\n"
    paper = ["*Ülesanne 1. Kas lause on õige või vale?", *statements]
    assert answers(read(tmp_path, paper, key=key, variant="B")) == [0, 1, 0]


def test_booklets_that_are_named_as_parts(tmp_path):
    key = ["Osa 1 oli proovitöö ja seda ei hinnata.", "Osa 2\t\tOsa 3", "1\tA\t1\tB", "2\tC\t2\tA", "3\tB\t3\tC"]
    assert answers(read(tmp_path, ["*Osa 3", *CAPITALS], key=key, variant="Osa 3")) == [1, 0, 2]


def test_a_letter_for_a_list_of_essay_titles_is_doubted(tmp_path):
    essay = ["4. Kirjuta kirjand.", "1) Minu kodulinn", "2) Minu kool"]
    assert codes(read(tmp_path, [*CAPITALS, *essay], key="1,B\n2,A\n3,C\n4,A\n"))[3:] == [["key-doubt"]]


def test_an_ornament_before_each_letter(tmp_path):
    key = "1;♦ B;4;♦ C\n2;♦ A;5;♦ A\n3;♦ C;6;♦ B\n"
    assert answers(read(tmp_path, SIX, key=key)) == SIX_ANSWERS


def test_a_filled_box_in_each_row(tmp_path):
    rows = (
        f"Küsimus {n};" + ";".join("□■"[at == answer] for at in range(3)) for n, answer in enumerate(SIX_ANSWERS, 1)
    )
    assert answers(read(tmp_path, SIX, key="\n".join([";A);B);C)", *rows]))) == SIX_ANSWERS


def test_versions_that_are_numbers_over_a_table_with_no_corner(tmp_path):
    paper = [*SIX, *(line for n in (7, 8) for line in (f"{n}. Mis on {n}. linn?", *CAPITALS[1:4]))]
    rows = (f"{n};{'CAB'[answer]};{'ABC'[answer]}" for n, answer in enumerate([*SIX_ANSWERS, 0, 2], 1))
    assert answers(read(tmp_path, paper, key="\n".join([";201;202", *rows]), variant="202")) == [*SIX_ANSWERS, 0, 2]


@pytest.mark.parametrize(("notes", "flags"), [(["#"] * 3, []), (["#", "# vt õpik", "# vt atlas"], ["key-doubt"])])
def test_the_one_letter_of_an_entry_that_is_not_understood(tmp_path, notes, flags):
    key = "".join(f"{n};{note} {letter} #\n" for n, note, letter in zip("123", notes, "BAC", strict=True))
    reading = read(tmp_path, CAPITALS, key=key)
    assert (answers(reading), codes(reading)) == ([1, 0, 2], [flags] * 3)


def test_letters_past_the_last_option_doubt_the_questions_beside_them(tmp_path):
    paper = [line.replace("Narva", f"Narva {at}") for at, line in enumerate(SIX)]
    assert codes(read(tmp_path, paper, key="1,B\n2,D\n3,C\n4,D\n5,A\n6,B\n"))[::2] == [["option-count"]] * 3


def test_versions_under_bare_letters_in_a_table_that_goes_on_beside_itself(tmp_path):
    paper = [line for n in range(1, 13) for line in (f"{n}. Mis on {n}. linn?", *CAPITALS[1:4])]
    own, other = "BACCABXBACCA", "CBAABCABCABB"
    rows = (f"{n + 1};{other[n]};{own[n]};{n + 7};{other[n + 6]};{own[n + 6]}" for n in range(6))
    reading = read(tmp_path, paper[:24], paper[24:], key="\n".join(["Nr;A;B;Nr;A;B", *rows]), variant="B")
    assert answers(reading) == [*SIX_ANSWERS, None, 1, 0, 2, 2, 0]


def test_the_solution_of_an_open_part_chooses_no_option(tmp_path):
    parts = ["4. Lõpeta võrrandid.", "a) Mg + O2 → ________", "b) Zn + HCl → ________"]
    assert len(read(tmp_path, [*CAPITALS, *parts], key="1;B\n2;A\n3;C\n4;a) 2Mg + O2 → 2MgO\n").candidates) == 3


@pytest.mark.parametrize("entry", ["B. Tallinn ja C. Narva (mõlemad)", "B) Tallinn, C) Narva", "B. Tallinn ja Narva"])
def test_two_options_with_their_texts(tmp_path, entry):
    reading = read(tmp_path, CAPITALS, key=f"1;{entry}\n2;A\n3;C\n")
    assert (answers(reading), codes(reading)[0]) == ([None, 0, 2], ["several-answers"])


def test_rows_that_are_numbered_at_both_ends(tmp_path):
    paper = [*SIX, *(line for n in (7, 8) for line in (f"{n}. Mis on {n}. linn?", *CAPITALS[1:4]))]
    rows = (f"{n}.;{'CAB'[answer]};{'ABC'[answer]};{n}." for n, answer in enumerate([*SIX_ANSWERS, 0, 2], 1))
    key = "\n".join([";4. klass;5. klass", *rows])
    assert answers(read(tmp_path, paper, key=key, variant="5. klass")) == [*SIX_ANSWERS, 0, 2]


def test_crosses_under_verdicts_that_stand_as_close_as_words(tmp_path):
    def crosses(page):
        for at, (statement, x) in enumerate(zip(STATEMENTS, (298, 326, 298), strict=True)):
            write(page, 50, 132 + 16 * at, statement)
            write(page, x, 132 + 16 * at, "X")

    key = make_pdf(tmp_path / "key.pdf", ["1. Iga õige otsus 1 p.", "Väide\t\tÕige Vale"], draw=crosses)
    assert answers(read_paper(make_pdf(tmp_path / "paper.pdf", VERDICTS), key).reading()) == [0, 1, 0]


def test_a_booklets_letter_before_each_number(tmp_path):
    assert answers(read(tmp_path, [*CAPITALS, "4. Kirjelda linna."], key="A001,B\nA002,A\nA003,C\n")) == [1, 0, 2]


def test_one_column_of_numbers_for_every_task(tmp_path):
    key = "Nr;Ülesanne 1;Ülesanne 2\n1;õige;B\n2;vale;A\n3;õige;C\n"
    assert answers(read(tmp_path, [*VERDICTS, "*Ülesanne 2. Vali.", *CAPITALS], key=key)) == [0, 1, 0, 1, 0, 2]


def test_a_versions_name_that_has_wrapped(tmp_path):
    key = ["Nr\tVariant I\tVariant", "\t\tII", "1\tA\tB", "2\tC\tA", "3\tB\tC"]
    assert answers(read(tmp_path, CAPITALS, key=key, variant="II")) == [1, 0, 2]


def test_the_totals_beside_a_versions_name_are_no_entry(tmp_path):
    def table(name, letters):
        rows = (f"\t{number}\t{letter}" for number, letter in enumerate(letters, 1))
        return [f"Series {name} Total questions 3 Dropped none", "\tNo.\tKey", *rows]

    assert answers(read(tmp_path, CAPITALS, key=table("A", "ACB") + table("B", "BAC"), variant="B")) == [1, 0, 2]


def test_a_grid_of_verdicts_in_another_order_with_notes_and_two_true(tmp_path):
    key = "c,b,a,nr,märkus\n0,1,0,1,\n0,0,1,2,uus\n1,1,0,3,\n1,0,0,4,\n0,0,1,5,\n0,1,0,6,\n"
    reading = read(tmp_path, SIX, key=key)
    assert (answers(reading), codes(reading)[2]) == ([1, 0, None, 2, 0, 1], ["several-answers"])


@pytest.mark.parametrize("heading", ["*4. (3 p) Iga õige otsus annab punkti.", "*Ülesanne 4"])
def test_a_tight_ruled_table_of_crosses_after_other_answers(tmp_path, heading):
    def table(page):
        for x in (46, 81, 121, 158):
            page.draw_line((x, 152), (x, 216))
        for y in range(152, 217, 16):
            page.draw_line((46, y), (158, y))
        write(page, 50, 164, "Väide  TÕENE  VÄÄR")
        for at, x in enumerate((96, 134, 96), 1):
            write(page, 58, 164 + 16 * at, f"{at})")
            write(page, x, 164 + 16 * at, "X")

    key = make_pdf(tmp_path / "key.pdf", ["*1. (1 p) B", "*2. (1 p) A", "*3. (1 p) C", heading], draw=table)
    paper = make_pdf(tmp_path / "paper.pdf", [*CAPITALS, "*4. Kas väide on õige või vale?", *VERDICTS[1:]])
    assert answers(read_paper(paper, key).reading()) == [1, 0, 2, 0, 1, 0]


NUMBERED = [
    line
    for n in range(1, 7)
    for line in (f"Küsimus {n}", f"Mis on {n}. linn?", "1) Tartu", "2) Riia", "3) Turu", "4) Oslo")
]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_label_beside_a_row_of_numbers_and_a_row_of_numeric_answers(tmp_path, ruled):
    def table(page):
        write(page, 52, 110, "1.")
        for at, answer in enumerate(SIX_ANSWERS):
            write(page, 100 + 40 * at, 100, str(at + 1))
            write(page, 100 + 40 * at, 120, str(answer + 1))
        for rect in [(46, 86, 86, 126), (86, 86, 330, 106), (86, 106, 330, 126)] * ruled:
            page.draw_rect(rect)

    paper, key = make_pdf(tmp_path / "paper.pdf", NUMBERED), make_pdf(tmp_path / "key.pdf", [], draw=table)
    assert answers(read_paper(paper, key).reading()) == SIX_ANSWERS


def test_a_row_of_numbers_with_no_answers_under_it_answers_nothing(tmp_path):
    assert answers(read(tmp_path, NUMBERED, key=["1    2    3    4    5    6"])) == [None] * 6


def test_a_note_under_the_table_that_speaks_of_a_version(tmp_path):
    rows = [f"{n + 1}\t{SIX_ANSWERS[n] + 1}\t{n + 4}\t{SIX_ANSWERS[n + 3] + 1}" for n in range(3)]
    note = "V0: küsimuse number, kui on variant 0. ÕV: õige vastus."
    assert answers(read(tmp_path, ["*Variant 0", *NUMBERED], key=["V0\tÕV\tV0\tÕV", *rows, note])) == SIX_ANSWERS
    assert answers(read(tmp_path, ["*Variant 1", *NUMBERED], key=["V0\tÕV\tV0\tÕV", *rows, note])) == [None] * 6


def test_a_version_in_a_table_of_the_papers_facts(tmp_path):
    key = [
        line
        for name, letters in (("A", "CCA"), ("B", "BAC"))
        for line in (
            "Aine\tVariant\tKüsimusi kokku",
            f"Maateadus\t{name}\t3",
            "Nr\tVastus",
            *map("{}\t{}".format, "123", letters),
        )
    ]
    assert chosen(read(tmp_path, CAPITALS, key=key, variant="B")) == CITIES


def test_points_in_a_heading_or_after_a_list_are_no_answer(tmp_path):
    paper = [*CAPITALS, "*4. Kas väide on õige või vale?", *VERDICTS[1:]]
    key = ["I osa [3 punkti]", "1. B (1p)", "2. A (1p)", "3. C (1p)", "4. 1) õige, 2) vale, 3) õige (3p)"]
    reading = read(tmp_path, paper, key=key)
    assert (answers(reading), is_clean(reading)) == ([1, 0, 2, 0, 1, 0], True)


def test_tasks_with_nested_numbers_in_the_key(tmp_path):
    tables = [line for n in ("1.1", "1.2") for line in (f"*{n}. Kas väide on õige või vale?", *VERDICTS[1:])]
    questions = [line for n in (1, 2, 3) for line in (f"*2.{n}. Mis on {n}. linn?", *CAPITALS[1:4])]
    key = ["*1.1. (3 p)", "1 – õige, 2 – vale, 3 – õige", "*1.2. (3 p)", "1 – vale, 2 – vale, 3 – õige"]
    key += ["*1.3. (3 p)", "1 – vaal, 2 – koer, 3 – kass"]
    key += [line for n, letter in enumerate("BAC", 1) for line in (f"*2.{n}. (1 p)", letter)]
    reading = read(tmp_path, [*tables, "*1.3. Nimeta kaks looma.", "1) ______", "2) ______", *questions], key=key)
    assert (answers(reading), is_clean(reading)) == ([0, 1, 0, 1, 1, 0, 1, 0, 2], True)


def test_a_parts_numeral_is_not_the_keys_question_of_that_number(tmp_path):
    paper = ["*I osa", *NUMBERED[:24], "*II osa", *NUMBERED[24:]]
    key = ["1.\t4\t1", "2.\t1\t1", "3.\t2\t1", "4.\t3\t1", "5.\t2 ja 4\t2", "6.\t3 ja 4\t2"]
    reading = read(tmp_path, paper, key=key)
    assert (answers(reading), codes(reading)[4:]) == ([3, 0, 1, 2, None, None], [["several-answers"]] * 2)


def test_an_answer_that_is_broken_at_the_end_of_its_cell(tmp_path):
    def table(page):
        for rect in ((46, 88, 166, 120), (166, 88, 400, 120), (46, 120, 166, 136), (166, 120, 400, 136)):
            page.draw_rect(rect)

    paper = [
        *(
            line
            for n in (1, 2)
            for line in (f"*Ülesanne {n}. Kas väide on tõene või väär?", "Väide\t\tTõene\tVäär", *VERDICTS[2:])
        )
    ]
    key = make_pdf(
        tmp_path / "key.pdf", ["1.\t1) tõene; 2) väär; 3) tõe-", "\tne", "2.\t1) väär; 2) väär; 3) tõene"], draw=table
    )
    assert answers(read_paper(make_pdf(tmp_path / "paper.pdf", paper), key).reading()) == [0, 1, 0, 1, 1, 0]


def test_the_letter_in_a_table_of_each_tasks_marking_rules(tmp_path):
    paper = [re.sub(r"^(\d)\. ", r"*Ülesanne \1. ", line) for line in CAPITALS]
    key = [
        line
        for n, letter in enumerate("BAC", 1)
        for line in (
            f"*Ülesanne {n}. (0–1)",
            "Üldised nõuded\t\tKuidas hinnata\tÕige vastus",
            f"II. Tunneb hästi kaarti ja linnu ka kõikjal\t\t1 p. – õige valik.\t{letter}",
            "maailmas.\t\t0 p. – muu.",
        )
    ]
    reading = read(tmp_path, paper, key=key)
    assert (chosen(reading), is_clean(reading)) == (CITIES, True)


def test_a_key_that_names_a_column_which_was_not_taken_for_an_option(tmp_path):
    table = [VERDICTS[0], "Väide\t\tÕige\tVale\tPõhjendus", *VERDICTS[2:]]
    reading = read(tmp_path, table, key="number,answer\n1,õige\n2,põhjendus\n3,vale\n", draw=grid(5, range(1, 6)))
    assert codes(reading) == [["option-count"], ["key-mismatch"], ["option-count"]]


def test_one_word_over_the_numbers_of_the_versions(tmp_path):
    rows = [f"{n}\t{4 - answer}\t{answer + 1}\t4" for n, answer in enumerate(SIX_ANSWERS, 1)]
    key = ["\t\tVariant", "\t1\t2\t3", *rows]
    assert answers(read(tmp_path, NUMBERED, key=key, variant="2")) == SIX_ANSWERS


def test_solutions_whose_dots_lead_to_the_letter(tmp_path):
    key = [
        line
        for n, answer in enumerate(SIX_ANSWERS, 1)
        for line in (f"Ülesanne {n}. Linnad A ja B on 2 km kaugusel.", f"Seega sobib üks{' .' * 20} {'ABC'[answer]}")
    ]
    reading = read(tmp_path, SIX, key=key)
    assert (answers(reading), is_clean(reading)) == (SIX_ANSWERS, True)


def test_a_key_that_lists_each_classs_entries_by_their_texts(tmp_path):
    table = ["*Ülesanne 1. Märgi, kuhu loom kuulub.", "Loom\t\tImetaja\tLind", "Vaal", "Kajakas", "Suur nahkhiir"]
    key = ["*Ülesanne 1", "Imetaja: suur nahkhiir; vaal", "Lind: kajakas"]
    assert answers(read(tmp_path, table, key=key, draw=grid(4, range(1, 6)))) == [0, 1, 0]


def test_a_word_for_a_version_before_each_parts_answer(tmp_path):
    paper = ["*Ülesanne 7", *(re.sub(r"Küsimus (\d)", r"7.\1.", line) for line in NUMBERED[:18])]
    key = ["I variant", "7. 7.1. variant 1; 7.2. variant 2; 7.3. variant 4"]
    assert answers(read(tmp_path, paper, key=key)) == [0, 1, 3]


def test_a_cross_in_place_of_the_right_letter(tmp_path):
    key = [f"{n}.\t" + "    ".join("ABCD".replace("ABCD"[answer], "X")) for n, answer in enumerate(SIX_ANSWERS, 1)]
    assert answers(read(tmp_path, NUMBERED, key=key)) == SIX_ANSWERS


def test_a_rows_label_with_the_subject_before_the_version(tmp_path):
    key = "Aine,Vihik,1,2,3,4,5,6\nMaateadus,K,C,C,A,A,B,B\nMaateadus,L,B,A,C,C,A,B\n"
    assert answers(read(tmp_path, SIX, key=key, variant="L")) == SIX_ANSWERS


def test_one_task_that_is_marked_in_colour(tmp_path):
    def marked(page):
        for at, line in enumerate(CAPITALS):
            write(page, 50, 116 + 16 * at, line, colour=(0.8, 0, 0) if line[3:] in CITIES else (0, 0, 0))

    paper = ["*Ülesanne 1", *[""] * 12, "*Ülesanne 2", *SIX]
    assert answers(read(tmp_path, paper, draw=marked))[:3] == [1, 0, 2]


@pytest.mark.parametrize("names", [("A", "B"), ("I", "II"), ("1", "2")])
def test_a_typed_key_with_a_row_for_each_version(tmp_path, names):
    key = f"Variant,1,2,3,4,5,6\n{names[0]},C,C,A,A,B,B\n{names[1]},B,A,C,C,A,B\n"
    assert answers(read(tmp_path, SIX, key=key, variant=names[0])) == [2, 2, 0, 0, 1, 1]
    assert answers(read(tmp_path, SIX, key=key, variant=names[1])) == SIX_ANSWERS
    assert codes(read(tmp_path, SIX, key=key)) == [["variant"]] * 6


def test_the_same_corner_over_a_column_for_each_version(tmp_path):
    key = "Variant,1,2,3\n" + "".join(f"{n},C,{'ABC'[answer]},A\n" for n, answer in enumerate(SIX_ANSWERS, 1))
    assert answers(read(tmp_path, SIX, key=key, variant="2")) == SIX_ANSWERS
