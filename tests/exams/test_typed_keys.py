"""Keys as curators and their programs type them: each is read rightly, or else every answer is doubted."""

import pytest

from tests.support.pages import CAPITALS, answers, codes, read

RIGHT = [1, 0, 2, 2, 0, 1, 1, 2]
OTHER = [2, 2, 0, 1, 1, 0, 2, 0]
PAPER = [line for n in range(1, 9) for line in (f"{n}. Mis on {n}. linn?", *CAPITALS[1:4])]


def table(header, row):
    """In `row`, `a` and `o` are the right and another letter, `p` and `q` their places, and `back` counts down."""
    rows = (
        row.format(n=at + 1, zero=at, back=8 - at, a="ABC"[a], o="ABC"[o], p=a + 1, q=o + 1)
        for at, (a, o) in enumerate(zip(RIGHT, OTHER, strict=True))
    )
    return "\n".join([header, *rows]).strip()


@pytest.mark.parametrize(
    ("header", "row", "variant"),
    [
        ("Nr,Variant,Vastus", "{n},A,{o}\n{n},B,{a}", "B"),
        ("nr,variant_a,variant_b", "{n},{o},{a}", "B"),
        ("Variant A,Variant B,Vastus", "{back},{n},{a}", "B"),
        ("Variant A,Variant B,Vastus", "{n},{back},{a}", "A"),
        ("Vastus,Variant B,Teema,Variant A", "{a},{n},linnad,{back}", "B"),
        ("id,correct_answer,level", "{n},{a},{o}", None),
        ("Nr,Õpilase vastus,Õige vastus", "{n},{o},{a}", None),
        (",nr,vastus", "{zero},{n},{a}", None),
        ("Nr,Punkte,Vastus", "{n},{q},{p}", None),
        ("Nr,Kaal,Õige", "{n},{q},{p}", None),
        ("", "{n},{p},1", None),
        ("", "q_{n},{a}", None),
    ],
)
def test_is_read(tmp_path, header, row, variant):
    reading = read(tmp_path, PAPER, key=table(header, row), variant=variant)
    assert (answers(reading), codes(reading)) == (RIGHT, [[]] * 8)


@pytest.mark.parametrize(
    ("header", "row"), [(",answer", "{zero},{a}"), ("", "{n},1,{p}"), ("Nr,Kaal,Sobiv", "{n},{q},{p}")]
)
def test_is_doubted(tmp_path, header, row):
    assert all(codes(read(tmp_path, PAPER, key=table(header, row))))


def test_a_bad_cell_costs_a_renumbered_key_one_answer(tmp_path):
    key = table("Variant A,Variant B,Vastus", "{back},{n},{a}").replace("8,1,", "8,#N/A,")
    assert answers(read(tmp_path, PAPER, key=key, variant="B")) == [None, *RIGHT[1:]]
