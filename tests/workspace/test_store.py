import sqlite3
from pathlib import Path

import pytest

from estdata.errors import InputError, UsageError
from estdata.ingest.store import flag_duplicates, store_reading
from estdata.items import Candidate, Choice, Flag, Origin, Reading, SourceInfo
from estdata.workspace import SourceFile, Workspace

CAPITAL = Choice(question="Mis on Eesti Vabariigi pea1inn?", options=["Tartu", "Tallinn"], answer=1)
ISLAND = Choice(question="Mis on suurim saar?", options=["Saaremaa", "Muhu"], answer=0, context="Eestis on saari.")
MENDED = CAPITAL.model_copy(update={"question": "Mis on Eesti Vabariigi pealinn?"})
DOUBT = Flag(code="ocr-doubt", reason="Unsure.")


def store(workspace, *contents, sha="1", location="paper.pdf", flags=()):
    candidates = [Candidate(content, Origin(number=str(n)), flags) for n, content in enumerate(contents, 1)]
    store_reading(workspace, "set", "choice", SourceFile(location, location, sha, "test"), Reading(candidates))
    flag_duplicates(workspace, "set")
    return list(workspace.items("set"))


def test_reading_again_adds_nothing(workspace):
    assert store(workspace, CAPITAL, ISLAND) == store(workspace, CAPITAL, ISLAND)


def test_an_item_keeps_its_id_through_a_better_reading_and_a_new_number(workspace):
    capital, island = store(workspace, CAPITAL, ISLAND)
    assert [item.id for item in store(workspace, MENDED, ISLAND, sha="2")] == [capital.id, island.id]
    assert [item.id for item in store(workspace, ISLAND, MENDED, sha="3")] == [island.id, capital.id]
    assert [revision.content for revision in workspace.history(capital.id)] == [CAPITAL, MENDED]


def test_another_question_under_the_same_number_is_another_item(workspace):
    (old,) = store(workspace, CAPITAL)
    (new,) = store(workspace, ISLAND, sha="2")
    assert new.id != old.id
    assert store(workspace, CAPITAL)[0].id == old.id


def test_a_persons_edit_outlasts_every_reading(workspace):
    (item,) = store(workspace, CAPITAL, flags=(DOUBT,))
    workspace.revise(item.id, MENDED, "editor", "verified")
    (item,) = store(workspace, CAPITAL, flags=(DOUBT,))
    assert (item.content, item.status) == (MENDED, "verified")
    (item,) = store(workspace, CAPITAL.model_copy(update={"answer": 0}), sha="2")
    assert (item.content, item.status, item.flags[0].code) == (MENDED, "flagged", "source-changed")
    assert (item.id, "not-in-source") in [(i.id, f.code) for i in store(workspace, ISLAND, sha="3") for f in i.flags]


def test_a_shared_passage_is_stored_once(workspace):
    store(workspace, ISLAND, CAPITAL.model_copy(update={"context": ISLAND.context}))
    assert workspace.db.execute("SELECT count(*) FROM passages").fetchone()[0] == 1


def test_a_copy_is_flagged_until_the_first_is_withdrawn(workspace):
    store(workspace, CAPITAL)
    shuffled = Choice(question=CAPITAL.question.upper(), options=["Tallinn", "Tartu"], answer=0)
    first, copy = store(workspace, shuffled, sha="2", location="other.pdf")
    assert (first.flags, [flag.code for flag in copy.flags]) == ((), ["duplicate"])
    workspace.sources.withdraw(first.source_id)
    flag_duplicates(workspace, "set")
    assert [(item.id, item.flags) for item in workspace.items("set")] == [(copy.id, ())]


def test_the_curators_word_outranks_the_defaults(tmp_path):
    (tmp_path / "estdata.toml").write_text('[sources]\nlicence = "CC0-1.0"\nyear = 2000\n')
    with Workspace(tmp_path) as workspace:
        (item,) = store(workspace, CAPITAL)
        workspace.sources.describe(item.source_id, SourceInfo(year=2019))
        assert store(workspace, MENDED, sha="2")[0].info == SourceInfo(year=2019, licence="CC0-1.0")


def test_a_set_holds_one_kind(workspace):
    store(workspace, CAPITAL)
    with pytest.raises(UsageError, match="holds choice items"):
        workspace.ensure_set("set", "words")


def test_a_newer_format_is_refused(tmp_path):
    with sqlite3.connect(tmp_path / "store.sqlite") as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer estdata"):
        Workspace(tmp_path)


def test_a_store_of_format_1_opens_whole(tmp_path):
    with sqlite3.connect(tmp_path / "store.sqlite") as db:
        db.executescript(Path(__file__).with_name("format1.sql").read_text("utf-8"))
    with Workspace(tmp_path) as workspace:
        edited, unanswered = workspace.items("exams")
        assert [revision.content.question for revision in workspace.history(edited.id)] == [
            "Mis jogi see on?",
            "Mis jõgi see on?",
        ]
        assert (edited.status, edited.content.context) == ("verified", "Jõgi läbib Tartut.")
        assert (edited.info, edited.origin.answer_regions[0].file) == (
            SourceInfo(year=2019, licence="CC0-1.0"),
            "key.pdf",
        )
        assert [flag.code for flag in unanswered.flags] == ["no-answer"]
        assert [notice.code for notice in workspace.sources.notices(edited.source_id)] == ["open-question"]
