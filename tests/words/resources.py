"""A small model-written WordNet, and an EstNLTK resources folder of the test's own."""

import sqlite3
from contextlib import closing

import pytest

SYNSETS = [
    ("n", ["palk", "töötasu"], "raha, mida teenistuja saab iga kuu (EKSS)"),
    ("n", ["palk", "pakk"], "langetatud ja laasitud puu jäme tüvi"),
    ("n", ["arst", "tohter"], "kõrgharidusega meedik, kes ravib haigeid"),
    ("n", ["raudtee"], "rööbastega tee rongide liikumiseks"),
    ("n", ["velsker"], "keskeriharidusega meditsiinitöötaja maal"),
    ("v", ["sosistama"], "väga vaikselt, ilma hääleta rääkima"),
    ("a", ["ihne", "kitsi"], "selline, kes ei raatsi midagi kulutada"),
    ("r", ["harva"], "pikkade vaheaegade järel ja mitte sageli"),
]


def write_wordnet(folder):
    folder.mkdir(parents=True)
    numbered = list(enumerate(SYNSETS))
    tables = {
        "entry(id, literal, pos, sense, synset_name, estwn_id, is_name)": [
            (n, word, pos, 1, f"s{n}", n, word == words[0]) for n, (pos, words, _) in numbered for word in words[::-1]
        ],
        "definition(synset_name, definition)": [(f"s{n}", text) for n, (_, _, text) in numbered],
        "relation(start_vertex, end_vertex, relation)": [(2, 4, "similar")],
    }
    for table, rows in tables.items():
        name = f"wordnet_{table.partition('(')[0]}"
        with closing(sqlite3.connect(folder / f"{name}.db")) as db, db:
            db.execute(f"CREATE TABLE wordnet_{table}")
            db.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(rows[0]))})", rows)
    return folder


@pytest.fixture(autouse=True)
def resources(tmp_path, monkeypatch):
    """Keeps a WordNet that the developer has downloaded out of the tests."""
    (folder := tmp_path / "resources").mkdir()
    monkeypatch.setenv("ESTNLTK_RESOURCES", str(folder))
    return folder
