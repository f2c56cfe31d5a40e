import re
from datetime import datetime

import pytest

from controller.formats import replay_text
from controller.library.conversion import events_of
from controller.match.events import GameStarted, MatchClosed, ScoreSet
from controller.match.orders import CorrectOutcome
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.record.export import ExportError, render, save
from controller.rules import Ending, Score, Side, Win
from tests.controller.record.happenings import eventful_match
from tests.controller.record.typed import PLAYS, edited, played, with_corrected_result

SHORT = [*PLAYS[:4], "double", "drop"]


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


def exported(events, suffix):
    """The file as `verify` reads it. It must hold the record's games, and give the same file when it is imported."""
    checked = replay_text(text := render(suffix, events))
    assert checked.record.games == as_record(fold(events)).games
    assert render(suffix, events_of(checked.record, "final")) == text
    return checked


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
@pytest.mark.parametrize("score", [Score(0, 3), Score(4, 0), Score(0, 0)])
def test_a_score_that_was_ruled_is_no_fault(suffix, score):
    events = played(SHORT, SHORT, SHORT)
    second = [at for at, event in enumerate(events) if isinstance(event, GameStarted)][1]
    events[second:] = [ScoreSet(100.0, score), *events[second : second + 5 if score.light else None]]
    checked = exported(events, suffix)
    assert (checked.illegal, checked.score) == ((), fold(events).match.capped_score)
    assert checked.warnings[0].endswith("the score was set by a ruling")


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
def test_a_ruling_can_bring_the_crawford_game_back(suffix):
    events = played(SHORT, length=2)
    events += [ScoreSet(200.0, Score(0, 0)), ScoreSet(201.0, Score(0, 1))]
    assert exported(events, suffix).record.games[-1].match.crawford


def test_a_wrong_score_in_an_imported_file_is_not_exported_as_a_ruling():
    wrong = render(".mat", played(SHORT, SHORT)).replace("Ann : 1", "Ann : 3")
    (fault,) = replay_text(render(".mat", events_of(replay_text(wrong).record, "final"))).illegal
    assert fault.what == "The score should be 1-0, not 3-0."


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
@pytest.mark.parametrize("ending", [Ending.BEAR_OFF, Ending.DROP])
@pytest.mark.parametrize("other_winner", [True, False])
def test_a_result_that_was_corrected_against_the_play_is_the_files_result(suffix, ending, other_winner):
    events = with_corrected_result(ending, other_winner=other_winner)
    checked = exported(events, suffix)
    assert (checked.illegal, checked.score) == ((), fold(events).match.capped_score)
    assert any("the result was corrected by a person" in warning for warning in checked.warnings)


@pytest.mark.parametrize("retyped", [str.upper, str.lower, lambda text: text.replace("\n", "\r\n")])
def test_rulings_are_read_in_any_letter_case_and_with_any_line_ends(retyped):
    events = edited(played(SHORT, length=3), CorrectOutcome(0, Side.DARK, Win.SINGLE))
    text = render(".mat", [*events, ScoreSet(200.0, Score(2, 1))])
    games = replay_text(retyped(text)).record.games
    assert games == replay_text(text).record.games and games[0].result_ruled and games[1].match.crawford
