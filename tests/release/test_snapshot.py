import json
from collections import Counter

import datasets
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from estdata.errors import EstdataError, InputError, UsageError
from estdata.ingest.store import store_reading
from estdata.items import Candidate, Choice, Flag, Origin, Reading, Region
from estdata.release.diff import diff_releases
from estdata.release.manifest import Release
from estdata.release.snapshot import make_release
from estdata.release.splits import example_clusters
from estdata.review.audit import awaiting_audit, draw_sample
from estdata.workspace import SourceFile, Workspace
from tests.release.samples import add, add_every_kind, sums


@pytest.fixture
def load(tmp_path):
    return lambda release, config: datasets.load_dataset(str(release.folder), config, cache_dir=tmp_path / "datasets")


def release_of(workspace, version="1.0", **options):
    return make_release(workspace, version, **{"unreviewed": True} | options).release


def card_of(release):
    return (release.folder / "README.md").read_text("utf-8")


def test_every_kind_loads_with_plain_load_dataset_as_it_was_stored(workspace, load):
    add_every_kind(workspace)
    release = release_of(workspace)
    for name in workspace.sets():
        splits = load(release, name)
        rows = {row["id"]: row for split in ("test", "fewshot") for row in splits[split]}
        for item in workspace.items(name):
            stored = item.content.model_dump(exclude={"kind", "needs_picture"})
            assert {field: rows[item.id][field] for field in stored} == stored
        assert {row["canary"] for row in rows.values()} == {release.manifest.canary}
    assert set(load(release, "exams-eesti_keel_põhikool")["test"]["subject"]) == {"eesti keel (põhikool)"}
    assert release.manifest.canary in card_of(release)


def test_examples_share_no_passage_or_question_with_any_test_split(workspace):
    passages = [item for n in range(20) for item in sums(2, 2 * n, context=f"Tekst {n}")]
    add(workspace, "exams", passages)
    add(workspace, "other", [item for n in range(17) for item in sums(1, 100 + n, context=f"TEKST  {n}")])
    add(workspace, "trivia", sums(30, start=200))
    reordered = [
        Choice(question=q.question, options=q.options[::-1], answer=len(q.options) - 1 - q.answer)
        for q in sums(28, 200)
    ]
    add(workspace, "cards", reordered)
    rows = [(split, row["context"] or row["question"]) for _, split, row in release_of(workspace).all_rows()]
    examples = {text for split, text in rows if split == "fewshot"}
    assert examples == {"Tekst 17", "Tekst 18", "Tekst 19", *(item.question for item in sums(2, start=228))}


@given(st.lists(st.integers(0, 30), min_size=1), st.lists(st.integers(0, 30)))
def test_examples_leave_most_of_a_part_for_the_test(here, elsewhere):
    sizes = Counter(map(str, here))
    chosen = example_clusters(sizes, Counter(map(str, here + elsewhere)))
    assert len(chosen) <= 5 and sum(sizes[cluster] for cluster in chosen) <= len(here) / 5
    assert not chosen & set(map(str, elsewhere))


def test_the_same_items_give_the_same_bytes_and_a_version_never_changes(workspace, tmp_path):
    with Workspace(tmp_path / "elsewhere") as other:
        for each in (workspace, other):
            add_every_kind(each)
        assert release_of(workspace).checksums == release_of(other).checksums
    assert not make_release(workspace, "1.0", unreviewed=True).is_new
    add(workspace, "trivia", sums(3, start=90))
    with pytest.raises(EstdataError, match="never changes"):
        release_of(workspace)
    assert [path.name for path in workspace.releases.iterdir()] == ["1.0"]


def test_load_dataset_serves_no_stale_rows_for_a_version_of_the_same_name(workspace, tmp_path, load):
    with Workspace(tmp_path / "elsewhere") as other:
        add(workspace, "trivia", sums(3))
        add(other, "trivia", sums(3, start=7))
        first, second = (load(release_of(each), "trivia")["test"]["question"] for each in (workspace, other))
    assert (first[0], second[0]) == ("Kui palju on 0 + 1?", "Kui palju on 7 + 8?")


def test_a_changed_file_is_noticed(workspace):
    add(workspace, "trivia", sums(3))
    release = release_of(workspace)
    data = release.folder / release.manifest.parts[0].files["test"]
    data.chmod(0o644)
    data.write_bytes(data.read_bytes() + b" ")
    with pytest.raises(InputError, match="has changed since"):
        Release.open(release.folder)


def test_only_verified_and_audited_items_go_in(workspace):
    doubted = Candidate(sums(1, 70)[0], flags=(Flag(code="ocr", reason="Unsure."),))
    add(workspace, "trivia", [*sums(20), doubted, Choice(question="Vastuseta?", options=["a", "b"])])
    with pytest.raises(EstdataError, match=r"20 unreviewed.*--unreviewed"):
        release_of(workspace, unreviewed=False)

    draw_sample(workspace, "trivia", 10)
    wrong, *right = awaiting_audit(workspace, "trivia")
    workspace.revise(wrong.id, wrong.content, "curator", "rejected")
    for item in [*right, list(workspace.items("trivia"))[-1]]:
        workspace.revise(item.id, item.content, "curator", "verified")
    add(workspace, "trivia", sums(4, start=40), "after-the-audit.jsonl")

    made = make_release(workspace, "1.0")
    assert Counter(row["review"] for *_, row in made.release.all_rows()) == {"verified": 9, "audited": 10}
    assert made.left_out == {"trivia": {"rejected": 1, "flagged": 1, "incomplete": 1, "unreviewed": 4}}
    assert "1 wrong of 10 read (10 drawn) | at most 39.5%" in card_of(made.release)
    assert "holds unreviewed items" not in card_of(made.release)
    assert "holds unreviewed items: 4" in card_of(release_of(workspace, "1.1"))


def test_items_that_need_a_picture_get_a_config_with_the_crop(workspace, tmp_path, load):
    scan = tmp_path / "scan.png"
    Image.new("RGB", (300, 200), "red").save(scan)
    origin, flag = Origin(regions=[Region(page=1, bbox=(20, 20, 120, 70))]), Flag(code="picture", reason="A figure.")
    candidates = [Candidate(content, origin, (flag,)) for content in sums(4)]
    store_reading(workspace, "exams", "choice", SourceFile.at(scan, "layout", keep=True), Reading(candidates))
    needed, not_needed, unsaid, unread = items = list(workspace.items("exams"))
    for item, needs_picture in zip(items, (True, False, None), strict=False):
        workspace.revise(
            item.id, item.content.model_copy(update={"needs_picture": needs_picture}), "curator", "verified"
        )

    reviewed = release_of(workspace, unreviewed=False)
    pictures = load(reviewed, "exams-pictures")["test"]
    assert list(load(reviewed, "exams")["test"]["id"]) == [not_needed.id]
    assert list(pictures["id"]) == [needed.id, unsaid.id]
    assert pictures[0]["image"].getpixel((50, 30)) == (255, 0, 0)
    assert unread.id in load(release_of(workspace, "1.1"), "exams-pictures")["test"]["id"]


def test_the_taltech_layout_has_the_published_columns_configs_and_split(workspace, load):
    add_every_kind(workspace)
    release = release_of(workspace, layout="taltech")
    exam = load(release, "eesti keel (põhikool)")["train"][0]
    assert exam["küsimus"] == "Loe teksti. Arvud liidetakse.\n\nKui palju on 20 + 21?"
    assert exam["vastusevariandid"][exam["vastus"]] == "41"
    published = {
        "declension": {"noun_phrase": str, "plurality": str, "case": str, "inflection": list},
        "words": {"definition": list, "word": str, "words": list},
        "grammar": {"original": str, "correct": str},
        "news": {"transcript": str, "summary": str},
        "speakers": {"text": str, "speakers": list},
    }
    for name, columns in published.items():
        row = load(release, name)["train"][0]
        assert {column: type(row[column]) for column in columns} == columns
    assert load(release, "declension")["test"][0]["plurality"] == "ainsuse"


def test_names_that_differ_in_accents_stay_apart_and_names_stay_text(workspace, load):
    add(workspace, "sõda", sums(2), "<script>|[a](b).pdf")
    add(workspace, "soda", sums(3, start=10))
    release = release_of(workspace)
    assert [len(load(release, name)["test"]) for name in ("sõda", "soda")] == [2, 3]
    assert r"| \<script\>\|\[a\](b).pdf | 2 |" in card_of(release)


@pytest.mark.parametrize("version", ["../up", "", "1 0", ".hidden", "main"])
def test_bad_versions(workspace, version):
    with pytest.raises(UsageError, match="cannot be a version"):
        release_of(workspace, version)


def test_diff_goes_by_content(workspace, estdata):
    add(workspace, "trivia", sums(3))
    add(workspace, "trivia", sums(1, start=3), "old-name.jsonl")
    old = release_of(workspace)
    corrected, removed, *_ = workspace.items("trivia")
    workspace.revise(corrected.id, corrected.content.model_copy(update={"answer": 1}), "curator", "verified")
    workspace.revise(removed.id, removed.content, "curator", "rejected")
    workspace.sources.withdraw(workspace.sources.find("old-name.jsonl").id)
    add(workspace, "trivia", sums(2, start=3), "new-name.jsonl")
    estdata("release", "1.1", "--unreviewed")

    differences = json.loads(estdata("diff", "1.0", "1.1", "--json").stdout)
    assert [(d["change"], d["text"], d["fields"]) for d in differences] == [
        ("changed", "Kui palju on 0 + 1?", ["answer"]),
        ("added", "Kui palju on 4 + 5?", []),
        ("removed", "Kui palju on 1 + 2?", []),
    ]
    assert diff_releases(old, old) == []
    assert "(1.0, 1.1)" in estdata("diff", "1.0", "2.0", exit_code=2).stderr
