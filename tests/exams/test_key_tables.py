"""Tables in keys whose headings, labels or rules could be taken for answers."""

from estdata.exams.keys.variants import parse_variant
from estdata.exams.read import read_paper
from estdata.languages import language
from tests.exams.test_key_traps import NUMBERED, SIX_ANSWERS
from tests.exams.test_task_forms import STATEMENTS, VERDICTS
from tests.support.pages import CAPITALS, answers, make_pdf, read, write


def test_a_versions_name_before_its_row_of_numeric_answers(tmp_path):
    def table(page):
        rows = [
            ("Küsimus", range(1, 7)),
            ("I variant", [a + 1 for a in SIX_ANSWERS]),
            ("II variant", [2, 4, 1, 2, 3, 3]),
        ]
        for row, (label, values) in enumerate(rows):
            write(page, 50, 100 + 16 * row, label)
            for at, value in enumerate(values):
                write(page, 130 + 30 * at, 100 + 16 * row, str(value))

    paper, key = make_pdf(tmp_path / "paper.pdf", NUMBERED), make_pdf(tmp_path / "key.pdf", [], draw=table)
    assert answers(read_paper(paper, key, variant="I variant").reading()) == SIX_ANSWERS
    assert answers(read_paper(paper, key, variant="II variant").reading()) == [1, 3, 0, 1, 2, 2]


def test_a_version_after_another_heading_that_ends_in_a_numeral():
    assert parse_variant("PAPER-I Set :- K", language("en")).name == "K"


def test_capital_letters_for_a_tasks_parts(tmp_path):
    paper = [*CAPITALS, "*4. Kas väide on õige või vale?", *VERDICTS[1:]]
    assert answers(read(tmp_path, paper, key="1,B\n2,A\n3,C\n4A,Õ\n4B,V\n4C,Õ\n")) == [1, 0, 2, 0, 1, 0]


def test_a_marking_rule_is_no_answer_to_the_first_statement(tmp_path):
    rows = [f"{at}. {text}\t\t☐ Õige\t☐ Vale" for at, text in enumerate(STATEMENTS, 1)]
    key = ["*Ülesanne 1", "Õige vastus", "ÕVÕ", "1 v. – iga õige otsuse eest."]
    assert answers(read(tmp_path, ["*Ülesanne 1. Märgi õige vastus.", *rows], key=key)) == [0, 1, 0]


def test_a_grid_of_crosses_with_words_before_its_numbers(tmp_path):
    rows = [f"Küsimus {n}" + "\t" * (answer + 1) + "X" for n, answer in enumerate(SIX_ANSWERS, 1)]
    assert answers(read(tmp_path, NUMBERED, key=["\tVastus 1\tVastus 2\tVastus 3\tVastus 4", *rows])) == SIX_ANSWERS
