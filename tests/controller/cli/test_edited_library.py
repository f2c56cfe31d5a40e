"""Corrections that a full disk refuses while `review` or the simulator runs."""

import re
import sqlite3
from pathlib import Path

import pytest
import typer

from controller.cli import edited_library as module
from controller.library.journal import Journal
from controller.library.paths import find_paths
from controller.match.events import Breach, Flagged, FlagWithdrawn, Rewrite, Rewritten
from tests.controller.record.typed import PLAYS, played
from tests.rigs.waiting import wait_until


def rename_on_a_full_disk(journal, disk):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    number = journal.begin([*played(PLAYS), Flagged(0.0, Breach.PREMATURE_ROLL)])
    disk.setattr(Journal, "_write", full)
    journal.append(number, [Rewritten(0.0, Rewrite.EDIT, names=("Cy", "Di")), FlagWithdrawn(0.0, 0)])
    assert journal.trouble


def test_a_correction_is_saved_unasked_once_there_is_room(gammoneye, monkeypatch):
    monkeypatch.setattr(module, "RETRY_S", 0.01)
    with module.edited_library(1) as library, Journal(find_paths().journal) as other:
        with monkeypatch.context() as disk:
            rename_on_a_full_disk(library.journal, disk)
        wait_until(lambda: other.match(1).state.light == "Cy")


def test_one_that_still_waits_at_the_end_is_rescued(gammoneye, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(typer.Exit) as ended, module.edited_library(1) as library:
        rename_on_a_full_disk(library.journal, monkeypatch)
    said = capsys.readouterr().err
    assert ended.value.exit_code == 2 and "Corrections among them: 1." in said
    assert "Cy : 0" in Path(re.search(r"is in (.+\.mat)", said)[1]).read_text()
