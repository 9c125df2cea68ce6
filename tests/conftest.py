import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from estdata.workspace import Workspace

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch):
    """No test may reach a developer's own workspace, server or paid account."""
    for name in list(os.environ):
        if name.startswith(
            ("ESTDATA_", "LABEL_STUDIO_", "ANTHROPIC_", "OPENAI_", "OPENROUTER_", "EKILEX_", "HF_TOKEN")
        ):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test material that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the outside test material (../shared) is absent")
    return folder


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "workspace") as opened:
        yield opened


@pytest.fixture
def estdata(tmp_path):
    """Runs the real command on the `workspace` fixture's folder, and checks its exit code."""

    def run(*args, exit_code=0, env=None):
        command = [sys.executable, "-m", "estdata", "-w", tmp_path / "workspace", *args]
        done = subprocess.run(
            list(map(str, command)), capture_output=True, encoding="utf-8", cwd=tmp_path, env=os.environ | (env or {})
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == exit_code, done.stderr
        return done

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a test of a real part must run; only the absence of the outside material excuses it."""
    report = yield
    if (
        report.skipped
        and os.environ.get("CI")
        and item.get_closest_marker("real")
        and "../shared" not in str(report.longrepr)
    ):
        report.outcome, report.longrepr = "failed", f"a real-component test was skipped: {report.longrepr}"
    return report
