"""Runs through the API client, against the stand-in."""

import csv
import json
import re
from collections import Counter

import pytest
from PIL import Image

from estdata import llm
from estdata.errors import UsageError
from estdata.eval.benchmark import open_benchmark
from estdata.eval.board import gather
from estdata.eval.engines import ApiEngine
from estdata.eval.report import write_report
from estdata.eval.report.sections import comparisons, leaderboard, prompt_spread
from estdata.eval.results import comparable_runs, find_runs
from estdata.eval.run import Plan, prepare, sit
from estdata.ingest.store import store_reading
from estdata.items import Candidate, Origin, Reading, Region
from estdata.release.snapshot import make_release
from estdata.workspace import SourceFile
from tests.release.samples import add, add_every_kind, sums
from tests.support.anthropic_standin import AnthropicStandIn, Fails, Says, user_text


def adds_up(request):
    """A model that gets every sum right, by letter or by text."""
    prompt = user_text(request)
    if not (asked := re.findall(r"(\d+) \+ (\d+)", prompt)):
        return 'Vastus: ["Jaan Õun"]'
    total = sum(map(int, asked[-1]))
    letters = re.findall(rf"^([A-Z])\) {total}$", prompt, re.M)
    return f"**Vastus:** {letters[-1] if letters else total}"


def evaluate(workspace, script, name, release="1.0", since=None, **plan):
    benchmark, older = (version and open_benchmark(version, workspace.releases) for version in (release, since))
    with AnthropicStandIn(script) as claude:
        engine = ApiEngine(llm.Model(claude.model, llm.Settings(retries=0)))
        stored = sit(prepare(benchmark, Plan(**plan), engine, older), engine, workspace.folder / "results", name)
    return stored, claude.requests


@pytest.fixture
def trivia(workspace):
    add(workspace, "trivia", sums(35))
    make_release(workspace, "1.0", unreviewed=True)
    return workspace


def test_failures_are_counted_and_a_second_run_asks_only_those(trivia, estdata):
    troubles = [
        Fails(400, "prompt is too long"),
        Says("Vastus: A", "max_tokens"),
        Says(None),
        "Hmm.",
        *[Fails(400)] * 4,
    ]
    with AnthropicStandIn(lambda request: troubles.pop() if troubles else adds_up(request)) as claude:
        command = ["eval", "run", "1.0", "--model", "claude-haiku-5-5", "--effort", "low", "--price", "1,5"]
        assert "30 to send" in estdata(*command, "--dry-run", env=claude.env).stdout and not claude.requests
        # Python lists what it imports.
        first = estdata(*command, env=claude.env | {"PYTHONPROFILEIMPORTTIME": "1"}, exit_code=1)
        assert "4 requests failed" in first.stderr and not re.search(r"\| +(torch|lm_eval)$", first.stderr, re.M)
        assert "73.3" in first.stdout and "1 unparsed, 1 empty, 1 cut off, 1 too long, 4 failed" in first.stdout
        estdata(*command, env=claude.env)
    assert len(claude.requests) == 30 + 6
    assert claude.requests[0]["output_config"] == {"effort": "low"}

    estdata("eval", "report")
    [row] = csv.DictReader((trivia.folder / "report" / "scores.csv").read_text("utf-8").splitlines())
    assert (row["model"], row["score"], row["truncated"], row["failed"]) == (
        "claude-haiku-5-5 (low)",
        "0.933333",
        "1",
        "0",
    )
    [stored] = find_runs([trivia.folder / "results"])
    rescored = estdata("eval", "score", stored.folder / "replies.jsonl").stdout.splitlines()
    assert [json.loads(line)["score"] for line in rescored] == [line["score"] for line in stored.replies()]
    assert (stored.run.size, stored.run.settings["greedy"]) == ("proprietary", False)
    assert not any(
        claude.env["ANTHROPIC_API_KEY"].encode() in path.read_bytes() for path in trivia.folder.rglob("*.json*")
    )


def test_rotation_brings_a_model_that_always_says_a_to_chance(trivia):
    runs = [
        evaluate(trivia, script, name, rotate=True)[0] for name, script in {"a": lambda _: "A", "b": adds_up}.items()
    ]
    board = gather(runs)
    assert [entry.mean.value for entry in board.entries] == pytest.approx([1, board.sets["trivia"].chance])
    [[better, worse, *_, verdict]] = comparisons(board).tables[0].rows
    assert (better, worse, verdict) == ("b", "a", "better")


def test_forms_prompts_and_shots_are_all_asked_but_the_usual_way_is_the_score(trivia):
    def only_by_text(request):
        return adds_up(request) if "täpne tekst" in user_text(request) else "Ei tea."

    stored, requests = evaluate(
        trivia, only_by_text, "m", forms=["text", "letter"], prompts=[1, 2, 3, 4, 5], shots=[5, 1, 0], limit=2
    )
    assert Counter(user_text(request).count("Kui palju") - 1 for request in requests) == {0: 20, 1: 20, 5: 20}
    assert all(len(set(asked := re.findall(r"\d+ \+", user_text(r)))) == len(asked) for r in requests)
    board = gather([stored])
    assert board.entries[0].mean.value == 0
    spread = {(row[2], row[3].value): (row[4].value, row[5].value) for row in prompt_spread(board).tables[0].rows}
    assert spread == {(form, shots): (5, form == "text") for form in ("text", "letter") for shots in (0, 1, 5)}
    with pytest.raises(UsageError, match="chat model cannot be asked in the form cloze"):
        evaluate(trivia, adds_up, "m", forms=["cloze"])


def test_since_scores_new_content_and_is_not_mixed_with_full_runs(trivia):
    full, _ = evaluate(trivia, adds_up, "m")
    trivia.sources.withdraw(trivia.sources.find("trivia.jsonl").id)
    add(trivia, "trivia", sums(45), "same-questions-under-new-ids.jsonl")
    make_release(trivia, "2.0", unreviewed=True)
    fresh, _ = evaluate(trivia, adds_up, "m", release="2.0", since="1.0")
    asked = {line["question"] for line in fresh.replies()}
    assert len(asked) >= 5 and asked <= {item.question for item in sums(10, start=35)}
    runs = find_runs([trivia.folder / "results"])
    assert [comparable_runs(runs, version)[0].folder for version in (None, "1.0")] == [fresh.folder, full.folder]


def test_the_mean_leaves_speakers_out_and_needs_every_other_set(workspace, tmp_path):
    add_every_kind(workspace)
    make_release(workspace, "1.0", unreviewed=True, layout="taltech")
    runs = [evaluate(workspace, adds_up, "=whole", tasks=[task])[0] for task in ("exams", "words", "speakers")]
    runs.append(evaluate(workspace, adds_up, "part", tasks=["ajalugu", "words"])[0])
    board = gather(runs)
    whole, part = board.entries
    scores = {name: result.score.value for name, result in whole.results.items()}
    assert scores == pytest.approx({"exams": 1, "words": 0, "speakers": 2 / 3})
    assert (whole.mean.value, part.mean) == (0.5, None)
    assert leaderboard(board).tables[0].rows[1][3].warning == "only 8 items"
    write_report(board, tmp_path)
    assert "\n'=whole,chat,proprietary,,0.5,1.0,0.0,0.666667\n" in (tmp_path / "leaderboard.csv").read_text("utf-8")
    assert "### exams by subject" in (tmp_path / "report.md").read_text("utf-8")


def test_pictures_are_shown_only_on_request(workspace, tmp_path):
    Image.new("RGB", (90, 90)).save(tmp_path / "scan.png")
    origin = Origin(regions=[Region(page=1, bbox=(10, 10, 50, 50))])
    reading = Reading([Candidate(item, origin) for item in (*sums(2), *sums(1, 5, needs_picture=True))])
    store_reading(workspace, "exams", "choice", SourceFile.at(tmp_path / "scan.png", "layout", keep=True), reading)
    make_release(workspace, "1.0", unreviewed=True)
    for tasks, blocks in (([], ["text", "text"]), (["exams-pictures"], ["image"])):
        _, requests = evaluate(workspace, adds_up, "m", tasks=tasks)
        assert [request["messages"][0]["content"][0]["type"] for request in requests] == blocks


def test_copies_of_the_published_sets(tmp_path):
    def save(name, rows):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    subjects = {"keemia": sums(10), "eesti keel (põhikool)": sums(2, start=20)}
    for n, items in enumerate(subjects.values()):
        rows = [{"küsimus": item.question, "vastusevariandid": item.options, "vastus": item.answer} for item in items]
        save(f"exam_et/{n}.jsonl", [*rows, rows[0] | {"vastus": 9}])
    configs = [{"config_name": name, "data_files": f"{n}.jsonl"} for n, name in enumerate(subjects)]
    (tmp_path / "exam_et" / "README.md").write_text(f"---\nconfigs: {json.dumps(configs)}\n---\n")
    save(
        "inflection_et/all.jsonl",
        [{"noun_phrase": "uus maja", "plurality": "mitmuse", "case": "omastav", "inflection": ["uute majade"]}],
    )
    save("word_meanings_et/test.jsonl", [{"definition": ["palju maksev"], "word": "kallis", "words": ["kulukas"]}])
    save("ERRnews/test.jsonl", [{"transcript": "Lugu.", "summary": "Lühidalt.", "url": "x"}])

    said = []
    tasks = {task.name: task for task in open_benchmark(f"taltech:{tmp_path}", tmp_path, say=said.append).tasks}
    assert {name: (len(task.test), len(task.fewshot)) for name, task in tasks.items()} == {
        "exams-keemia": (8, 2),
        "exams-eesti keel (põhikool)": (2, 0),
        **dict.fromkeys(["declension", "words", "news"], (1, 0)),
    }
    assert (tasks["declension"].test[0]["number"], tasks["words"].test[0]["answers"]) == (
        "mitmus",
        ["kallis", "kulukas"],
    )
    assert said[0].startswith("exams-keemia, row 11: left out, answer 9")


@pytest.mark.parametrize(
    ("args", "message", "exit_code"),
    [
        (["run", "1.0", "--model", "ollama:x", "--task", "trivi"], "its tasks are: trivia", 2),
        (["run", "1.0", "--model", "hf:x", "--effort", "low"], "--effort is for API models", 2),
        (["run", "1.0", "--model", "claude-haiku-5-5", "--since", "1.0"], "nothing to ask", 1),
        (["run", "1.0", "--model", "hf:./absent"], "./absent: is not a folder", 1),
        (["report"], "there are no results", 1),
    ],
)
def test_mistakes_get_one_line(trivia, estdata, args, message, exit_code):
    assert message in estdata("eval", *args, exit_code=exit_code).stderr
