"""The `estdata` fixture without a new process, whose imports would take longer than the commands."""

import sys
from types import SimpleNamespace

import pytest

from estdata.cli import main


@pytest.fixture
def estdata(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args, exit_code=0, env=None):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", list(map(str, ["estdata", "-w", tmp_path / "workspace", *args])))
            for name, value in (env or {}).items():
                patch.setenv(name, value)
            main()
        stdout, stderr = capsys.readouterr()
        assert ended.value.code == exit_code, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run
