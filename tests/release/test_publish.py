import pytest

from estdata.release.snapshot import make_release
from tests.release.hub_standin import REPO, HubStandIn
from tests.release.samples import add, sums


@pytest.fixture
def hub():
    with HubStandIn() as standin:
        yield standin


@pytest.fixture
def publish(estdata, hub, workspace, tmp_path):
    add(workspace, "trivia", sums(10))
    make_release(workspace, "1.0", unreviewed=True)

    def run(*args, exit_code=0, **env):
        return estdata("publish", *args, "--repo", REPO, exit_code=exit_code, env=hub.env(tmp_path / "hf") | env)

    return run


def files_of(release):
    return {path.relative_to(release).as_posix(): path.read_bytes() for path in release.rglob("*") if path.is_file()}


def test_each_version_is_one_private_commit_with_a_tag_and_can_be_fetched(publish, hub, workspace, estdata, tmp_path):
    publish("1.0")
    assert "Already published" in publish("1.0").stderr
    assert (hub.writes, hub.settings["private"]) == (["commit", "tag"], True)

    add(workspace, "trivia", sums(2, start=10), "more.jsonl")
    make_release(workspace, "1.1", unreviewed=True)
    publish("1.1")
    for version in ("1.0", "1.1"):
        assert hub.commits[hub.tags[version]] == files_of(workspace.releases / version) | {".gitattributes": b""}
    assert "2 added" in estdata("diff", f"{REPO}@1.0", REPO, env=hub.env(tmp_path / "reader")).stderr
    assert (
        "no such version" in estdata("diff", f"{REPO}@9", "1.0", env=hub.env(tmp_path / "reader"), exit_code=1).stderr
    )


def test_an_upload_that_stopped_before_its_tag_is_finished_without_a_second_commit(publish, hub):
    hub.failing = "tag"
    assert "HTTP 403" in publish("1.0", exit_code=1).stderr
    hub.failing = None
    publish("1.0")
    assert (hub.writes, hub.tags) == (["commit", "tag"], {"1.0": hub.head})


def test_a_tag_never_moves(publish, hub, workspace):
    publish("1.0")
    (workspace.releases / "1.0").rename(workspace.folder / "set-aside")
    add(workspace, "trivia", sums(1, start=10), "more.jsonl")
    make_release(workspace, "1.0", unreviewed=True)
    assert "tags never move" in publish("1.0", exit_code=1).stderr
    assert hub.writes == ["commit", "tag"]


def test_a_gated_repository_is_not_mistaken_for_a_private_one(publish, hub):
    publish("1.0", "--gated")
    assert hub.settings == {"private": False, "gated": "auto"}
    assert "already gated" in publish("1.0", exit_code=1).stderr


def test_what_has_no_licence_is_never_opened_even_as_history(publish, hub, workspace):
    add(workspace, "cards", sums(3, start=50), licence=None)
    make_release(workspace, "2.0", unreviewed=True)
    for access in ("--public", "--gated"):
        assert "no licence for cards.jsonl" in publish("2.0", access, exit_code=1).stderr
    assert hub.settings is None
    publish("2.0")
    assert "release 2.0 has no licence" in publish("1.0", "--public", exit_code=1).stderr
    assert hub.settings["private"]


def test_a_dry_run_or_a_bad_token_changes_nothing(publish, hub):
    assert "SHA256SUMS" in publish("1.0", "--dry-run").stdout
    assert "set HF_TOKEN" in publish("1.0", exit_code=1, HF_TOKEN="").stderr
    refused = publish("1.0", exit_code=1, HF_TOKEN="hf_wrong").stderr
    assert "HTTP 401" in refused and "hf_wrong" not in refused
    assert hub.settings is None


def test_another_dataset_is_not_overwritten(publish, hub):
    hub.settings = {"private": True, "gated": False}
    hub.commit({"data/train.csv": b"a,b"})
    assert "not an estdata release" in publish("1.0", exit_code=1).stderr
    assert not hub.writes
