from itertools import permutations

import pytest

from tests.support.pages import answers, codes, read


def tasks(*counts):
    rows = []
    for task, count in enumerate(counts, 1):
        rows.append(f"*Ülesanne {task}")
        for number in range(1, count + 1):
            rows += [f"{task}.{number}. Mis värvi on maja number {task}{number}?", "A. must", "B. valge", "C. hall"]
    return rows


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("header", [("task", "number", "answer"), ("Ülesanne", "Küsimus", "Vastus")])
def test_named_columns_in_any_order(tmp_path, header, order):
    key = "\n".join(",".join(row[at] for at in order) for row in [header, "11B", "12A", "21C", "22B"])
    reading = read(tmp_path, tasks(2, 2), key=key)
    assert (answers(reading), codes(reading)) == ([1, 0, 2, 1], [[]] * 4)


def test_tables_side_by_side_keep_their_columns(tmp_path):
    key = "number,answer,number,answer\n1.1,B,2.1,C\n1.2,A,2.2,B\n"
    assert answers(read(tmp_path, tasks(2, 2), key=key)) == [1, 0, 2, 1]


@pytest.mark.parametrize(
    "key",
    [
        "Nr;Vastus\n1,1;B\n1,2;A\n2,1;C\n2,2;B\n",
        "1,1\tB\n1,2\tA\n2,1\tC\n2,2\tB\n",
        "Vastus;Nr\nB;1,1\nA;1,2\nC;2,1\nB;2,2\n",
        'number,answer\n"1,1",B\n"1,2",A\n"2,1",C\n"2,2",B\n',
        "Nr;Vastus\n1,1;2\n1,2;1\n2,1;3\n2,2;2\n",
    ],
)
def test_numbers_saved_with_a_decimal_comma(tmp_path, key):
    reading = read(tmp_path, tasks(2, 2), key=key)
    assert (answers(reading), codes(reading)) == ([1, 0, 2, 1], [[]] * 4)


@pytest.mark.parametrize("sign", ",.")
def test_a_tenth_question_that_lost_its_zero_does_not_answer_the_first(tmp_path, sign):
    key = "Nr;Vastus\n" + "".join(f"1{sign}{number};B\n" for number in range(1, 10)) + f"1{sign}1;C\n"
    reading = read(tmp_path, tasks(10), key=key)
    for answer, flags, right in zip(answers(reading), codes(reading), [1] * 9 + [2], strict=True):
        assert answer == right or flags
