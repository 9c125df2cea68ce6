import json
import os
import shutil
import signal
import subprocess
import sys
import time

import datasets
import pymupdf
import pytest
from PIL import Image

from estdata.documents.load import MAX_PAGES
from estdata.exams.sample import write_sample
from estdata.ingest.batch import Workers
from estdata.workspace import Workspace
from tests.support.pages import CAPITALS, make_pdf


def exported(estdata, name="exams"):
    return [json.loads(line) for line in estdata("export", name).stdout.splitlines()]


def many_papers(folder, count):
    folder.mkdir()
    for n in range(count):
        make_pdf(
            folder / f"paper{n}.pdf", *([line.replace("?", f" ({n}.{p})?") for line in CAPITALS] for p in range(3))
        )
    return folder


def test_from_a_folder_to_a_dataset(estdata, tmp_path):
    estdata("sample", "papers")
    assert "10 items (10 new)" in estdata("exams", "papers", "--licence", "CC0-1.0").stderr
    items = exported(estdata)
    source = items[1]["source"]
    assert (items[1]["options"][items[1]["answer"]], items[1]["status"], items[1]["flags"]) == ("CO₂", "draft", [])
    wanted = {"file": "bioloogia_2024.pdf", "page": 1, "number": "1.2", "subject": "bioloogia", "year": 2024}
    assert source == source | wanted | {"licence": "CC0-1.0"}
    assert "süsihappegaasi" in pymupdf.open(tmp_path / "papers" / source["file"])[0].get_textbox(source["bbox"])
    (tmp_path / "exams.jsonl").write_text(estdata("export", "exams").stdout, "utf-8")
    loaded = datasets.load_dataset("json", data_files=str(tmp_path / "exams.jsonl"), cache_dir=str(tmp_path / "hf"))
    assert list(loaded["train"]["answer"]) == [item["answer"] for item in items]
    assert "up to date" in estdata("exams", "papers").stderr
    assert exported(estdata) == items
    assert json.loads(estdata("status", "--json").stdout)["sets"]["exams"]["draft"] == 10
    assert "open-question" in estdata("sources", "notices").stdout


def test_show_and_inspect(estdata, tmp_path):
    paper, _ = write_sample(tmp_path / "papers")
    estdata("exams", paper)
    estdata("inspect", paper, "-o", "seen.pdf")
    assert len(pymupdf.open(tmp_path / "seen.pdf")[0].get_drawings()) > len(pymupdf.open(paper)[0].get_drawings()) + 20
    shutil.rmtree(tmp_path / "papers")
    assert " * B) siil" in estdata("show", exported(estdata)[0]["id"][:8], "--crop", "crop.png").stdout
    assert Image.open(tmp_path / "crop.png").convert("L").getextrema()[0] < 100
    assert "no item has the ID" in estdata("show", "nothing", exit_code=2).stderr


def test_each_bad_file_gets_one_line_and_the_batch_goes_on(estdata, tmp_path):
    good = make_pdf(tmp_path / "good.pdf", CAPITALS)
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "text.pdf").write_text("not a PDF")
    (tmp_path / "cut.pdf").write_bytes(good.read_bytes()[:-900])
    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"0" * 50)
    pymupdf.open(good).save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    make_pdf(tmp_path / "long.pdf", *[[]] * (MAX_PAGES + 1))
    make_pdf(tmp_path / "blank.pdf", [])
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    causes = {
        "empty.pdf": "is empty",
        "text.pdf": "is not a PDF",
        "cut.pdf": "cut off",
        "broken.png": "not a readable image",
        "locked.pdf": "is encrypted",
        "long.pdf": "the limit is",
        "blank.pdf": "is blank",
        "huge.png": "megapixels",
        "absent.pdf": "cannot be read",
    }
    said = estdata("exams", *causes, good, exit_code=1).stderr.splitlines()
    for name, cause in causes.items():
        (line,) = [line for line in said if name in line]
        assert cause in line and "; " in line
    assert len(exported(estdata)) == 3


def test_a_given_key_is_remembered_and_a_corrected_one_is_used(estdata, tmp_path):
    (tmp_path / "papers").mkdir()
    paper, key = make_pdf(tmp_path / "papers" / "a.pdf", CAPITALS), tmp_path / "typed.csv"
    estdata("exams", paper)
    before = exported(estdata)
    assert {item["status"] for item in before} == {"flagged"}
    key.write_text("number,answer\n1,A\n2,A\n3,C\n")
    estdata("exams", paper, "--key", key)
    key.write_text("number,answer\n1,B\n2,A\n3,C\n")
    assert "1 changed" in estdata("exams", "papers").stderr
    after = [(item["id"], item["answer"], item["status"]) for item in exported(estdata)]
    assert after == [(item["id"], answer, "draft") for item, answer in zip(before, [1, 0, 2], strict=True)]


def test_replacing_and_withdrawing_a_source(estdata, tmp_path):
    estdata("exams", make_pdf(tmp_path / "old.pdf", CAPITALS))
    first = exported(estdata)[0]["id"]
    with Workspace(tmp_path / "workspace") as workspace:
        workspace.revise(first, workspace.item(first).content.model_copy(update={"answer": 1}), "editor", "verified")
    estdata("exams", make_pdf(tmp_path / "new.pdf", ["Parandatud trükk", *CAPITALS]), "--replace", "old.pdf")
    item, *others = exported(estdata)
    assert (item["id"], item["answer"], item["status"], item["source"]["file"], len(others)) == (
        first,
        1,
        "verified",
        "new.pdf",
        2,
    )
    estdata("sources", "withdraw", "new.pdf")
    assert "withdrawn" in estdata("exams", "new.pdf").stderr
    assert exported(estdata) == []
    estdata("sources", "restore", "new.pdf")
    estdata("sources", "set", "new.pdf", "--year", "2011")
    assert [item["source"]["year"] for item in exported(estdata)] == [2011] * 3


def test_a_copy_of_a_paper_adds_nothing(estdata, tmp_path):
    write_sample(tmp_path / "one")
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    estdata("exams", "one", "two")
    assert "already read" in estdata("exams", "two").stderr
    assert len(exported(estdata)) == 10


def test_a_killed_run_resumes(estdata, tmp_path):
    folder = many_papers(tmp_path / "papers", 40)
    command = [sys.executable, "-m", "estdata", "-w", tmp_path / "workspace", "exams", folder, "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        run.stderr.readline()
        run.kill()
        run.stderr.read()  # ends only when the workers have gone too
    stored = len(exported(estdata))
    assert 0 < stored < 360 and stored % 9 == 0
    estdata("exams", folder)
    assert [item["source"]["file"] for item in exported(estdata)] == [
        f"paper{n}.pdf" for n in range(40) for _ in range(9)
    ]


class Job:
    def __init__(self, path):
        self.path = path


def crash_on_b(job):
    return os._exit(1) if job.path == "b" else job.path


def test_a_file_that_crashes_a_worker_does_not_end_the_batch():
    results = [str(result) for result in Workers(jobs=2).run(crash_on_b, [Job(name) for name in "abcd"])]
    assert (results[0], results[1][:14], results[2:]) == ("a", "b: crashed the", ["c", "d"])


@pytest.mark.real
def test_a_dask_cluster_gives_the_same_output_though_a_worker_is_killed(estdata, tmp_path):
    distributed = pytest.importorskip("distributed")
    folder = many_papers(tmp_path / "papers", 40)
    estdata("exams", folder, "--jobs", "1")
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        command = [
            sys.executable,
            "-m",
            "estdata",
            "-w",
            "other",
            "exams",
            folder,
            "--scheduler",
            cluster.scheduler_address,
        ]
        with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=tmp_path) as run:
            run.stderr.readline()
            os.kill(victim, signal.SIGKILL)
            assert run.poll() is None
            said = run.stderr.read()
        time.sleep(0.5)
    assert run.returncode == 0, said
    with Workspace(tmp_path / "other") as other:
        assert [item.as_json() for item in other.items("exams")] == exported(estdata)
