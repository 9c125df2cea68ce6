import pytest

from estdata.errors import UsageError
from estdata.items import KINDS
from estdata.recipes.recipe import find_recipe, load_recipe
from estdata.recipes.run import run_release, run_steps
from estdata.release.manifest import Release
from estdata.review.projects import pull, push
from estdata.shipped import shipped
from tests.review.test_label_studio import submit, tasks_at

PAIRS = '[[import]]\nkind = "grammar"\nset = "g"\nfiles = "pairs.csv"\n[release]\nversion = "1"\n'


def test_the_sample_goes_from_sources_to_a_release_of_every_kind_and_then_rests(estdata, workspace):
    estdata("run", "pipelines/sample.toml")
    release = Release.open(workspace.releases / "sample")
    assert {row["kind"] for _, _, row in release.all_rows()} == set(KINDS)
    assert not any("options" in row["machine_made"] for _, _, row in release.all_rows())
    again = estdata("run", "sample").stderr
    assert again.count("up to date") == len(workspace.sources.all()) + 1 and " new)" not in again


@pytest.mark.parametrize("path", sorted(shipped("pipelines").glob("*.toml")), ids=lambda path: path.stem)
def test_every_shipped_recipe_is_sound(path):
    recipe = load_recipe(find_recipe(path.stem))
    assert recipe.steps and recipe.release


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[words]]\nsampel = 5", r"\[\[words\]\] number 1 has the unknown key 'sampel'; did you mean 'sample'"),
        ("[[declention]]", "did you mean 'declension'"),
        ("[release]\nversoin = '1'", "did you mean 'version'"),
        ("[[words]]\nsample = 'many'", "sample Input should be a valid integer"),
        ("[[cefr]]", "files Field required"),
        ("[[words]\n", "line 1"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "r.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_recipe(path)


def test_a_failed_step_stops_the_release(estdata, workspace, tmp_path):
    (tmp_path / "r.toml").write_text(PAIRS)
    (tmp_path / "pairs.csv").write_text("original,correct\na,b\nc,\n")
    assert "No release" in estdata("run", "r.toml", "--unreviewed", exit_code=1).stderr
    assert not workspace.releases.exists()


def test_the_release_waits_for_review_and_paths_start_at_the_recipe(workspace, tmp_path):
    (tmp_path / "r.toml").write_text(PAIRS)
    (tmp_path / "pairs.csv").write_text("original,correct\na,b\n")
    recipe = load_recipe(tmp_path / "r.toml")
    list(run_steps(workspace, recipe))
    assert run_release(workspace, recipe) is None
    [item] = workspace.items("g")
    workspace.revise(item.id, item.content, "test", "verified")
    assert run_release(workspace, recipe).release.manifest.sets["g"].review == {"verified": 1}


@pytest.mark.real
def test_every_kind_from_the_commands_is_reviewed_in_label_studio(workspace, label_studio, connection):
    list(run_steps(workspace, load_recipe(find_recipe("sample"))))
    for name in {kind: name for name, kind in workspace.sets().items()}.values():
        before = list(workspace.items(name))
        [pushed] = push(workspace, connection, name)
        tasks = tasks_at(label_studio, pushed.url)
        assert len(tasks) == len(list(workspace.items(name)))
        if name == "cefr":
            assert "Proovi igaüht lünka" in tasks[0]["data"]["doubts"]
        for task in tasks[:2]:
            submit(label_studio, task)
        pull(workspace, connection, name)
        after = list(workspace.items(name))
        assert [item.status for item in after].count("verified") == 2, name
        assert [item.content.fingerprint() for item in after] == [item.content.fingerprint() for item in before]
