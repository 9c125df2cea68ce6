"""The package away from its checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.real
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed(tmp_path, source):
    uv = shutil.which("uv")
    if not uv or not (ROOT / ".git").exists():
        pytest.skip("needs uv and a git checkout")
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", tmp_path / "site", package)
    # Without `site`, the checkout's own path file is not read; the dependencies are still found.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])}

    def estdata(*args):
        return run(sys.executable, "-S", "-m", "estdata", *args, cwd=tmp_path, env=environment)

    estdata("sample")
    estdata("exams", "estdata-sample")
    assert len(estdata("export", "exams").splitlines()) == 10
    for folder in ("annotation", "eval", "pipelines"):
        assert any((tmp_path / "site" / "estdata" / "_shipped" / folder).rglob("*.*"))


def test_help_imports_nothing_heavy():
    code = "import sys, estdata.cli; print(*sys.modules)"
    assert not {"pydantic", "pymupdf", "numpy", "rich", "httpx"} & set(run(sys.executable, "-c", code).split())
