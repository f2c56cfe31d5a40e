"""GNU Backgammon where Windows and macOS keep it, and as it behaves there."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from controller.engine import finding
from controller.engine.finding import find_gnubg

BLUNDERS = Path(__file__).parents[1] / "progress" / "blunders.mat"


def installed(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def computer(tmp_path, monkeypatch):
    def of(platform, named=""):
        monkeypatch.setattr(finding, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(finding, "_named", lambda: str(named))
        for variable in ("PATH", "HOME", "LOCALAPPDATA", "ProgramFiles(x86)"):
            monkeypatch.setenv(variable, str(tmp_path / variable))

    return of


@pytest.mark.parametrize("folder", ["PATH", "LOCALAPPDATA/gnubg", "ProgramFiles(x86)/gnubg"])
def test_windows_gets_the_console_program_and_never_the_window(computer, tmp_path, folder):
    computer("win32")
    installed(tmp_path / "PATH/gnubg.exe")
    assert find_gnubg() is None
    assert installed(tmp_path / folder / "gnubg-cli.exe") == find_gnubg()


@pytest.mark.parametrize(
    ("platform", "named", "found"),
    [
        ("win32", "Games", "Games/gnubg-cli.exe"),
        ("win32", "Games/GNUBG.EXE", "Games/gnubg-cli.exe"),
        ("darwin", "Games/gnubg.app", "Games/gnubg.app/Contents/MacOS/local/bin/gnubg"),
        ("linux", "Games/gnubg-1.08", "Games/gnubg-1.08"),
    ],
)
def test_what_the_user_names_comes_first(computer, tmp_path, platform, named, found):
    computer(platform, tmp_path / named)
    installed(tmp_path / "PATH/gnubg"), installed(tmp_path / "PATH/gnubg-cli.exe")
    assert installed(tmp_path / found) == find_gnubg()


def test_the_setting_names_a_gnubg_that_leaves_its_working_folder(program, tmp_path, monkeypatch):
    (temporary := tmp_path / "Jiří O'Brien").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    (tmp_path / "settings.toml").write_text("[programs]\ngnubg = 'my games'")

    def gammoneye(*words):
        command = [sys.executable, "-c", "from controller.cli.main import main; main()", *words]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout

    gammoneye("import", BLUNDERS)
    assert f"cannot be started as {tmp_path / 'my games'}" in gammoneye(
        "export", "1", "-o", tmp_path / "a.html", "--analysis"
    )
    installed(tmp_path / "my games/gnubg", f'touch {tmp_path}/ran; cd /; exec {program("gnubg")} "$@"')
    assert "GNU Backgammon" not in gammoneye("export", "1", "-o", tmp_path / "b.html", "--analysis")
    assert (tmp_path / "ran").exists() and '"mark": "blunder"' in (tmp_path / "b.html").read_text()
