"""What people tell the referee, and resuming from the journal."""

import json

import pytest

from controller import formats
from controller.match import orders
from controller.match.corrections import correct
from controller.match.events import Ruling
from controller.match.orders import Objection, Refused
from controller.match.state import fold
from controller.match.transcript import as_json, as_record
from controller.match.turns import Illegal, Outcome
from controller.referee.options import HOME
from controller.referee.progress import Phase
from controller.rules import BAR, OPENING, Cube, Ending, Move, Roll, Score, Shift, Win, moved
from tests.controller.referee.scenes import DARK, LIGHT, Club, position


def illegal():
    return Club(HOME).opened().turn(LIGHT, "52", "13/8 13/10")


def test_the_turn_button_ends_a_turn_with_the_dice_still_lying():
    club = Club(HOME).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8").wait(0.4).obey(orders.EndTurn(LIGHT))
    assert club.last.illegal is Illegal.OPEN
    assert club.wait(2).move(LIGHT, "13/11").last.illegal is Illegal.CORRECTED


def test_a_closed_out_player_only_presses_the_button():
    start = position({**dict.fromkeys(range(1, 7), 2), 13: 3}, {BAR: 1, 13: 14})
    club = Club(HOME, start, LIGHT).turn(LIGHT, "21", "13/10").obey(orders.EndTurn(DARK))
    assert (club.last.side, club.last.roll, club.progress.side) == (DARK, None, LIGHT)


def test_a_roll_can_be_supplied_with_no_dice_on_the_board():
    club = Club(HOME).opened().obey(orders.SetDice(Roll(6, 1)))
    assert (club.progress.side, club.progress.roll) == (LIGHT, Roll(6, 1))
    club.move(LIGHT, "13/7 8/7").obey(orders.EndTurn())
    assert (club.last.play, club.last.unsure, club.progress.side) == ("13/7 8/7", False, DARK)


def test_correcting_a_misread_die_clears_the_accusation():
    club = illegal().obey(orders.SetDice(Roll(5, 3)))
    assert (club.last.roll, club.last.illegal, len(club.entries)) == (Roll(5, 3), None, 3)


@pytest.mark.parametrize("command", [orders.AcceptBoard(), orders.Rule(Ruling.STANDS, "agreed")])
def test_an_illegal_play_can_be_let_stand(command):
    club = illegal().obey(command).wait(0.4)
    assert (club.last.illegal, club.progress.phase) == (Illegal.STOOD, Phase.ROLL)
    assert club.turn(DARK, "65", "13/2").last.illegal is None


def test_accepting_the_board_in_mid_turn_makes_it_the_play():
    club = Club(HOME).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8").obey(orders.AcceptBoard())
    assert (club.last.play, club.last.illegal, club.progress.side) == ("13/8", Illegal.STOOD, DARK)


def test_knocked_checkers_are_pointed_out_and_can_be_accepted():
    club = Club(HOME).opened().move(DARK, "6/7").wait(3)
    assert (club.progress.phase, club.progress.put_back) == (Phase.RESTORE, (Shift(DARK, 7, 6),))
    assert club.obey(orders.AcceptBoard()).wait(0.4).progress.phase is Phase.ROLL
    assert club.state.position == club.board


def test_undo_guides_the_checkers_back_and_keeps_the_roll():
    club = Club(HOME).opened().obey(orders.Undo()).wait(1)
    assert (club.progress.phase, set(club.progress.put_back)) == (Phase.RESTORE, {Shift(DARK, 4, 8), Shift(DARK, 4, 6)})
    club.move(DARK, "4/8 4/6")
    assert (club.progress.phase, club.progress.roll) == (Phase.MOVE, Roll(4, 2))
    club.move(DARK, "13/7").throw(LIGHT, 2, 1)
    assert (club.last.play, club.last.illegal) == ("13/7", None)


def test_undo_reopens_a_game_that_was_dropped_by_mistake():
    club = Club(HOME).opened().obey(orders.Double()).obey(orders.Drop())
    assert club.state.match.score == Score(1, 0)
    club.obey(orders.Undo()).wait(0.4).obey(orders.Take())
    assert (club.state.match.score, club.state.match.cube) == (Score(0, 0), Cube(2, DARK))


def test_a_replay_ruling_leaves_the_illegal_play_on_record_as_corrected():
    club = illegal().throw(DARK, 6, 5).obey(orders.Rule(Ruling.REPLAY, "noticed in time")).lift()
    club.move(LIGHT, "8/13 10/13").move(LIGHT, "13/6").obey(orders.EndTurn(LIGHT))
    assert (club.last.play, club.last.illegal) == ("13/6", Illegal.CORRECTED)
    assert [ruled.note for ruled in club.state.rulings] == ["noticed in time"]


def test_rulings_rewind_adjust_the_score_and_forfeit():
    club = Club(HOME).opened().obey(orders.Rule(Ruling.REWIND, index=0)).wait(0.4)
    assert (club.progress.position, club.progress.side, club.state.roll) == (OPENING, LIGHT, Roll(3, 1))
    assert club.obey(orders.Rule(Ruling.SCORE, score=Score(6, 2))).state.match.crawford
    assert club.obey(orders.Rule(Ruling.FORFEIT, side=LIGHT)).state.winner is DARK


def test_a_resignation_scores_what_was_conceded():
    club = Club(HOME).opened().obey(orders.Resign(DARK, Win.GAMMON))
    assert (club.state.past[0].outcome, club.progress.phase) == (Outcome(LIGHT, 2, Ending.RESIGNATION), Phase.SET_UP)


@pytest.mark.parametrize(
    "command, objection",
    [
        (orders.Take(), Objection.NO_DOUBLE),
        (orders.Double(DARK), Objection.NOT_YOUR_TURN),
        (orders.EndTurn(LIGHT), Objection.NO_ROLL),
        (orders.CorrectTurn(0, 2), Objection.NO_SUCH_TURN),
        (orders.CorrectTurn(-1, 0), Objection.NO_SUCH_TURN),
        (orders.SetPosition(position({6: 16}, {6: 1})), Objection.IMPOSSIBLE_POSITION),
        (orders.Rule(Ruling.REWIND, index=9), Objection.NO_SUCH_TURN),
        (orders.Rule(Ruling.SCORE, score=Score(-1, 0)), Objection.IMPOSSIBLE_SCORE),
    ],
)
def test_a_refused_command_changes_nothing(command, objection):
    club = Club(HOME).opened()
    state = club.state
    with pytest.raises(Refused) as refusal:
        club.obey(command)
    assert refusal.value.objection is objection
    assert club.state is state


def test_resuming_in_mid_turn_goes_on_with_the_same_roll():
    club = Club().opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").resumed()
    assert club.progress.stage.remaining == (1,)
    assert (club.move(LIGHT, "8/7").lift().last.play, len(club.entries)) == ("13/7 8/7", 3)


def test_resuming_guides_the_players_when_the_board_differs():
    club = Club().opened()
    club.board = OPENING
    club.resumed().throw(LIGHT, 6, 1)
    assert (club.progress.phase, len(club.progress.put_back), len(club.entries)) == (Phase.RESTORE, 4, 2)
    club.lift().move(LIGHT, "8/5 6/5").move(DARK, "8/4 6/4").turn(LIGHT, "61", "13/7 8/7")
    assert (club.last.play, club.last.unsure) == ("13/7 8/7", False)


def test_an_illegal_play_can_still_be_corrected_after_a_resume():
    club = illegal().resumed()
    assert club.progress.phase is Phase.ILLEGAL
    assert club.move(LIGHT, "10/11").last.illegal is Illegal.CORRECTED


def test_a_stored_turn_is_corrected_without_losing_the_later_ones():
    club = Club().opened().turn(LIGHT, "61", "13/7 8/7").offer().drop()
    meant = moved(OPENING, LIGHT, [Move(13, 10), Move(24, 23)])
    state = fold([*club.events, *correct(club.state, orders.CorrectTurn(0, 0, after=meant), 99.0)])
    turns = state.games[0].entries[:3]
    assert [(turn.play, turn.illegal) for turn in turns] == [
        ("24/23 13/10", None),
        ("8/4 6/4", None),
        ("13/7 8/7", None),
    ]
    assert len(state.games[0].entries) == 5


def test_correcting_an_outcome_carries_into_later_scores():
    club = Club().opened().turn(LIGHT, "61", "13/7 8/7").set_up().opened()
    assert club.obey(orders.CorrectOutcome(0, DARK, Win.GAMMON)).state.match.score == Score(0, 2)
    assert not club.state.past[0].outcome.unsure


def test_the_transcript_replays_with_its_illegal_play():
    state = illegal().turn(DARK, "65", "13/2").offer().drop().set_up().state
    (game,) = json.loads(json.dumps(as_json(state)))["games"]
    assert (game["winner"], game["points"], game["ending"]) == ("light", 1, "drop")
    assert {key: game["turns"][2][key] for key in ("player", "roll", "illegal", "unsure")} == {
        "player": "light",
        "roll": [5, 2],
        "illegal": "stood",
        "unsure": False,
    }
    replay = formats.replay_text(formats.write_mat(as_record(state)))
    assert (replay.score, len(replay.illegal)) == (Score(1, 0), 1)
