import pytest

from controller.match import orders
from controller.match.state import fold
from controller.referee.options import HOME
from controller.rules import CubeAction, Score, Terms, Win
from tests.controller.referee.scenes import DARK, LIGHT, Club, short_of

PLAYED = ("8/5 6/5", "8/4 6/4", "13/7 8/7", "13/11 6/5")
CALLS = (orders.TypedCall(DARK, CubeAction.DOUBLE), orders.TypedCall(LIGHT, CubeAction.TAKE))


@pytest.mark.parametrize(
    "edits",
    [
        [orders.SetDetails("Eva")],
        [orders.SetDetails(terms=Terms(9), score=Score(2, 1))],
        [orders.AddGame(0), orders.CorrectOutcome(0, DARK, Win.GAMMON)],
        [orders.ReplaceEntries(0, 1, 1, CALLS), orders.ReplaceEntries(0, 1, 3)],
        [orders.SplitGame(0, 1), orders.MergeGames(0)],
        [orders.CorrectOutcome(0, DARK), orders.MergeGames(0)],
        [orders.RemoveGame(0), orders.UndoEdit()],
    ],
    ids=lambda edits: type(edits[0]).__name__,
)
@pytest.mark.parametrize("in_mid_turn", [False, True])
def test_play_goes_on_after_edits(edits, in_mid_turn, caplog, request):
    if in_mid_turn and isinstance(edits[0], orders.CorrectOutcome):
        request.applymarker(short_of("the plays are right, but the one before the interrupted turn is unsure too"))
    club = Club(HOME).opened()
    if in_mid_turn:
        club.throw(LIGHT, 6, 1).move(LIGHT, "13/7")
    for edit in edits:
        club.obey(edit).wait(1)
    if in_mid_turn:
        club.move(LIGHT, "8/7").lift()
    else:
        club.turn(LIGHT, "61", "13/7 8/7")
    club.turn(DARK, "21", "13/11 6/5").wait(3)
    turns = club.state.game.entries
    assert [(turn.play, turn.illegal) for turn in turns] == [(play, None) for play in PLAYED]
    interrupted = turns[2] if in_mid_turn else None
    assert not any(turn.unsure for turn in turns if turn is not interrupted)
    assert fold(club.events) == club.state and not club.state.flags and not caplog.records
