"""Fixtures for what lies outside the repository. A user may lack it; CI may not."""

import logging
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from controller.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def no_swallowed_errors(caplog):
    """The product logs an exception and goes on, which must not let a test pass. One that expects it clears the log."""
    yield
    for record in (*caplog.get_records("setup"), *caplog.get_records("call")):
        if record.exc_info or any(isinstance(value, Exception) for value in record.args or ()):
            pytest.fail(logging.Formatter().format(record))


@pytest.fixture(scope="session")
def reference_data():
    """Other people's photographs, films and match files, which the repository may not hold."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing("the reference data is not beside the repository")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds an outside program by name."""

    def find(name):
        tools = Path(__file__).resolve().parents[1] / ".venv" / "tools" / "bin"
        path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/games", "/usr/sbin", str(tools)]))
        return path or missing(f"{name} is not installed")

    return find


@pytest.fixture
def gammoneye(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, in an empty folder, and gives its exit status, output and messages."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["gammoneye", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return run
