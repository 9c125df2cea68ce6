"""Keys with several versions under names that no language profile lists. None may be picked silently."""

import pytest

from tests.support.pages import answers, codes, read

COUNT = 9
OWN, OTHER, THIRD = "BACCABCBA", "CCABBCAAB", "ABBACCBCA"
WANTED = ["ABC".index(letter) for letter in OWN]
PAPER = [line for n in range(1, COUNT + 1) for line in (f"{n}. Kui palju on {n} + 10?", f"A) {n}\tB) 2{n}\tC) 3{n}")]


def in_rows(names, write=str):
    """Cells are parted by runs of spaces, as a tab would leave the page."""
    rows = zip(names, (OTHER, OWN, THIRD), strict=True)
    numbers = "        ".join(map(str, range(1, COUNT + 1)))
    return [f"\t{numbers}", *(f"{name}\t" + "        ".join(map(write, own)) for name, own in rows)]


def in_columns(names, cell="{letter}", first="{number}\t"):
    rows = (
        first.format(number=n)
        + "\t".join(
            cell.format(name=name[-1], number=n, letter=letter) for name, letter in zip(names, own, strict=True)
        )
        for n, own in enumerate(zip(OTHER, OWN, THIRD, strict=True), 1)
    )
    return [("Küsimus\t" if first else "") + "\t".join(names), *rows]


def as_digit(letter):
    return str("ABC".index(letter) + 1)


KEYS = {
    "BENJAMIN (5.–6. klass)": in_rows(["Ekolier", "Benjamin", "Kadett"]),
    "Pilet 2": in_rows(["Pilet 1", "Pilet 2", "Pilet 3"], as_digit),
    "Paper ID: B": in_columns(["Paper A", "Paper B", "Paper C"]),
    "Kood 203": in_columns(["202", "203", "204"]),
    "Variant K": in_columns(["Variant H", "Variant K", "Variant Q"], "{name} 0{number} - {letter}", ""),
    "Tekst T2": [line for n, own in enumerate((OTHER, OWN), 1) for line in (f"Tekst T{n}", f"1–{COUNT}: {own}")],
}


@pytest.mark.parametrize(("title", "key"), KEYS.items())
def test_the_papers_title_names_its_version(tmp_path, title, key):
    reading = read(tmp_path, [f"*{title}", "", *PAPER], key=key)
    assert (answers(reading), codes(reading)) == (WANTED, [[]] * COUNT)


@pytest.mark.parametrize("key", [*KEYS.values(), in_rows(["", "", ""])])
def test_with_no_title_every_item_is_flagged(tmp_path, key):
    assert all("variant" in own for own in codes(read(tmp_path, PAPER, key=key)))


def test_a_column_of_topics_names_no_versions(tmp_path):
    key = "number,answer,group\n" + "".join(f"{n},{letter},{n % 5}.{n}\n" for n, letter in enumerate(OWN, 1))
    assert answers(read(tmp_path, PAPER, key=key)) == WANTED


def test_a_key_that_only_repeats_the_options_gives_no_clean_item(tmp_path):
    stacked = [part for line in PAPER for part in line.split("\t")]
    reading = read(tmp_path, stacked, key=[line.replace("Kui palju", "Mitu") for line in stacked])
    assert all(answer is None or own for answer, own in zip(answers(reading), codes(reading), strict=True))
