import pytest

from controller.feedback.alerts import Concern, alerts_for
from controller.feedback.buttons import Button
from controller.feedback.lighting import lights_for
from controller.feedback.view import ClockFace, Role
from controller.match.events import Ruling
from controller.match.orders import (
    Abandon,
    AcceptBoard,
    CorrectTurn,
    Objection,
    Refused,
    Resign,
    Rule,
    SetDice,
    Undo,
)
from controller.match.turns import Illegal
from controller.rules import OPENING, Roll, Score
from controller.table import orders
from tests.controller.table.players import DARK, LIGHT, SEATING, Players

CLOCK = {"enabled": True, "seconds_per_point": 10, "delay_s": 5}


def tournament(clock=None, position=OPENING, **rules):
    settings = {"tournament": {"enabled": True, **rules}, "coach": {"pip_counts": True}, "clock": clock or {}}
    return Players(settings, position)


def rule(players, ruling, **more):
    players.table.obey(Rule(ruling, "A private note", **more), Role.DIRECTOR)
    players.wait()


def lit_points(players):
    lights = lights_for(players.view())
    return {point for point in range(1, 25) if SEATING.place(point, light=True) in lights}


def test_nobody_is_shown_plays_pips_or_hints():
    players = tournament().open()
    players.throw(LIGHT, 3, 1)
    players.move(LIGHT, (24, 21))
    players.wait(5)
    views = [snapshot.view(role) for snapshot in players.history for role in Role]
    assert not any(view.plays or view.pips or view.progress.stage or view.progress.fault for view in views)
    assert not lit_points(players)
    with pytest.raises(Refused):
        players.table.obey(orders.Hint(), Role.DIRECTOR)


@pytest.mark.parametrize(
    "order",
    [
        Undo(),
        SetDice(Roll(6, 6)),
        AcceptBoard(),
        CorrectTurn(0, 0),
        Rule(Ruling.STANDS),
        Abandon(),
        orders.NewMatch(),
        Rule(Ruling.CLOCK, side=LIGHT, seconds=60),
        orders.MarkSeen(),
        orders.SetCoach(hints=True),
        orders.Mute(),
        orders.FindBoard(),
        orders.ShutDown(),
    ],
    ids=lambda order: type(order).__name__,
)
def test_corrections_and_settings_need_the_director(order):
    with pytest.raises(Refused) as refused:
        tournament().table.obey(order, Role.PLAYER)
    assert refused.value.objection is Objection.DIRECTOR_ONLY


def test_the_buttons_can_only_pause_and_call():
    players = tournament().open()
    players.press(Button.MENU)
    assert players.view().menu.items == ("Pause", "Call the director")
    players.press(Button.UNDO)
    players.press(Button.UNDO)
    assert players.view().paused and len(players.table.state.game.entries) == 2
    players.press(Button.MENU, held=True)
    assert [alert.concern for alert in alerts_for(players.view(Role.DIRECTOR))] == [Concern.CALL]


def test_checkers_handled_during_a_pause_are_not_judged():
    players = tournament().open()
    players.table.obey(orders.Pause())
    players.turn(LIGHT, (6, 4), (24, 13))
    players.move(LIGHT, (13, 24))
    players.table.obey(orders.Resume())
    players.wait(4)
    assert players.says.startswith("Light to roll") and not alerts_for(players.view(Role.DIRECTOR))


def test_players_cannot_end_the_directors_pause():
    players = tournament()
    players.table.obey(orders.Pause(), Role.DIRECTOR)
    players.press(LIGHT)
    assert players.view().paused and players.says.endswith("Only the director may do that.")


def test_the_starting_score_is_a_setting():
    match = tournament(starting_score=(6, 0)).view().state.match
    assert (match.terms.length, match.score, match.crawford) == (7, Score(6, 0), True)


def test_an_alert_at_once_reaches_the_table_and_the_play_may_come_to_stand():
    players = tournament(illegal_plays="responsible-moves").open()
    illegal_play(players)
    assert "Dark chooses: it stands, or is played again." in players.says
    players.turn(DARK, (6, 5), (24, 13))
    assert [turn.illegal for turn in players.table.state.game.entries[2:]] == [Illegal.STOOD, None]


def illegal_play(players):
    players.turn(LIGHT, (6, 4), (24, 15))


@pytest.mark.parametrize("alerts", ["at-once", "silent"])
def test_after_a_rewind_the_leds_guide_the_restoration(alerts):
    players = tournament(alerts=alerts).open()
    players.turn(LIGHT, (6, 4), (24, 15))
    players.turn(DARK, (2, 1), (13, 11), (24, 23))
    players.choose("Call the director")
    rule(players, Ruling.REWIND, index=2)
    assert players.says.startswith("Restore the board")
    assert lit_points(players) == {15, 24, 14, 12, 2, 1}
    assert "private" not in repr(players.view())
    players.carry(*players.view().progress.put_back)
    assert not lit_points(players) and not players.view().director_called
    players.move(LIGHT, (24, 14))
    players.press(LIGHT)
    players.wait()
    assert [turn.play for turn in players.table.state.game.entries[2:]] == ["24/14"]


def test_the_clock_runs_on_the_turn_buttons_and_banks_no_delay():
    players = tournament(CLOCK)
    players.press(DARK)
    players.wait(3)
    assert players.view().clock == ClockFace(70, 70, 2, LIGHT, running=True)
    players.press(DARK)
    players.wait(6)
    players.press(LIGHT)
    assert players.view().clock == ClockFace(66, 70, 5, DARK, running=True)
    players.press(Button.UNDO)
    players.wait(60)
    players.press(Button.UNDO)
    assert players.view().clock == ClockFace(66, 70, 5, DARK, running=True)


def test_the_clock_stops_between_games_and_forgives_a_press_out_of_habit():
    players = tournament(CLOCK).open()
    players.press(DARK)
    players.table.obey(Resign(LIGHT), Role.DIRECTOR)
    players.press(LIGHT)
    players.wait(20)
    assert players.view().clock == ClockFace(70, 70, 5, None, running=False)


def test_a_fallen_flag_waits_for_the_director():
    players = tournament(CLOCK)
    players.press(DARK)
    players.wait(76)
    players.press(LIGHT)
    assert players.says.startswith("Flag fall Light is out of time.")
    assert [(alert.concern, alert.new) for alert in alerts_for(players.view(Role.DIRECTOR))] == [(Concern.FLAG, True)]
    players.table.obey(Rule(Ruling.CLOCK, "The button stuck", LIGHT, seconds=30), Role.DIRECTOR)
    assert players.view().clock.light == 30 and players.table.state.rulings[-1].note == "The button stuck"
    rule(players, Ruling.FORFEIT, side=LIGHT)
    assert "Dark wins the match by forfeit." in players.says


def test_a_replay_gives_the_clock_back_to_the_offender():
    players = tournament(CLOCK).open()
    players.press(DARK)
    players.throw(LIGHT, 6, 4)
    players.move(LIGHT, (24, 13))
    players.press(LIGHT)
    players.wait()
    rule(players, Ruling.REPLAY)
    assert (players.view().clock.turn, players.view().clock.running) == (LIGHT, False)
    players.press(DARK)
    assert (players.view().clock.turn, players.view().clock.running) == (LIGHT, True)
