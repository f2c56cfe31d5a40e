import re
from datetime import datetime

import pytest

from controller.formats import replay_text
from controller.match.events import MatchClosed
from controller.record.export import ExportError, render, save
from controller.rules import Side
from tests.controller.record.happenings import eventful_match


@pytest.mark.parametrize("suffix", [".mat", ".SGF"])
def test_a_match_file_holds_what_finally_stood(suffix):
    replay = replay_text(render(suffix, eventful_match(), datetime(2026, 3, 9, 19, 30)))
    assert (replay.score, replay.illegal, len(replay.record.games[0].actions)) == ((3, 0), (), 6)
    assert re.fullmatch("2026.03.09", dict(replay.record.tags)["EventDate"])


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
def test_a_match_with_no_play_yet_is_still_a_match_file(suffix):
    assert replay_text(render(suffix, eventful_match()[:1])).record.terms.length == 3


def test_a_forfeit_is_named_in_the_mat_file():
    assert '[Result "Bob wins the match by forfeit."]' in render(
        ".mat", [*eventful_match()[:3], MatchClosed(9, Side.DARK)]
    )


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder.mat").mkdir()
    with pytest.raises(ExportError, match=r"folder\.mat: cannot be written"):
        save(tmp_path / "folder.mat", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["folder.mat"]
