"""A ruling does what the director was shown, and leaves a true record."""

import pytest

from controller.feedback.alerts import Concern, alerts_for, alerts_of
from controller.feedback.buttons import Button
from controller.feedback.language import language
from controller.feedback.view import Role
from controller.match.events import Ruling
from controller.match.orders import Abandon, AcceptBoard, Objection, Redo, Refused, Resign, Rule, Undo
from controller.match.table_events import AlertSeen
from controller.rules import Score
from controller.table import orders
from controller.table.match.endings import ending_text
from controller.web.table.view_json import alerts_json
from tests.controller.table.players import DARK, LIGHT
from tests.controller.table.test_tournament import CLOCK, illegal_play, tournament


def direct(players, order):
    players.table.obey(order, Role.DIRECTOR)
    players.wait()


def refusal(players, order, by=Role.DIRECTOR):
    before = players.table.events
    with pytest.raises(Refused) as refused:
        players.table.obey(order, by)
    assert players.table.events == before
    return refused.value.objection


def alerts(players):
    return [(alert.concern, alert.new) for alert in alerts_for(players.view(Role.DIRECTOR))]


def rulings(players):
    return alerts_json(players.view(Role.DIRECTOR))["rulings"]


@pytest.fixture
def disputed():
    players = tournament(alerts="silent").open()
    illegal_play(players)
    return players


def out_of_time():
    players = tournament(CLOCK)
    players.press(DARK)
    players.wait(76)
    return players


@pytest.mark.parametrize("ruling", [Ruling.REPLAY, Ruling.STANDS])
def test_a_ruling_is_refused_when_play_has_gone_on_since_the_director_looked(disputed, ruling):
    seen = disputed.table.state.revision
    disputed.turn(DARK, (6, 5), (24, 13))
    assert refusal(disputed, Rule(ruling, revision=seen)) is Objection.STALE
    assert refusal(disputed, Rule(ruling, game=0, index=2)) is Objection.STALE


def test_a_replayed_turn_does_not_return_as_a_new_alert(disputed):
    direct(disputed, Rule(Ruling.REPLAY, game=0, index=2))
    assert alerts(disputed) == [(Concern.ILLEGAL, False)]
    disputed.move(LIGHT, (15, 24))
    disputed.move(LIGHT, (24, 14))
    disputed.press(LIGHT)
    disputed.wait(3)
    assert disputed.table.state.game.entries[2].play == "24/14"
    assert alerts(disputed) == [(Concern.ILLEGAL, False)]
    assert rulings(disputed) == ["Ruling: Light plays the turn again."]


def test_a_rewound_illegal_play_stays_in_the_list(disputed):
    disputed.turn(DARK, (6, 5), (24, 13))
    direct(disputed, Rule(Ruling.REWIND, index=1))
    (alert,) = alerts_json(disputed.view(Role.DIRECTOR))["alerts"]
    assert alert["text"].startswith("Light 64") and alert["text"].endswith("Taken back.") and alert["pictures"]
    assert not alert["new"] and rulings(disputed) == ["Ruling: play goes back to an earlier turn by Dark."]


def test_letting_a_play_stand_is_a_ruling_and_closes_only_that_alert(disputed):
    disputed.turn(DARK, (6, 4), (24, 15))
    direct(disputed, AcceptBoard())
    assert rulings(disputed) == ["Ruling: the play by Dark stands."]
    assert alerts(disputed) == [(Concern.ILLEGAL, True), (Concern.ILLEGAL, False)]


def test_marking_as_seen_spares_an_alert_that_came_meanwhile(disputed):
    shown = tuple(alert.key for alert in alerts_for(disputed.view(Role.DIRECTOR)))
    disputed.turn(DARK, (6, 4), (24, 15))
    direct(disputed, orders.MarkSeen(shown))
    assert alerts(disputed) == [(Concern.ILLEGAL, False), (Concern.ILLEGAL, True)]


def test_what_the_first_release_marked_as_seen_stays_so(disputed):
    (alert,) = alerts_of(disputed.table.state, [AlertSeen(disputed.table.events[-1].t, "all")])
    assert not alert.new


def test_a_clock_ruling_records_player_and_amount_and_leaves_other_alerts_open():
    players = tournament(CLOCK)
    players.throw(LIGHT, 3, 1, opening=True)
    players.move(LIGHT, (8, 3))
    players.press(LIGHT)
    players.wait(76)
    direct(players, Rule(Ruling.CLOCK, "The button stuck.", DARK, seconds=30))
    assert rulings(players) == ["Ruling: +30 s on the clock for Dark. The button stuck."]
    assert alerts(players) == [(Concern.ILLEGAL, True), (Concern.FLAG, False)]


@pytest.mark.parametrize("score", [Score(30, 2), Score(2, 7), Score(-1, 0)])
def test_a_score_that_would_end_the_match_is_refused(score):
    assert refusal(tournament(), Rule(Ruling.SCORE, score=score)) is Objection.IMPOSSIBLE_SCORE


def test_undo_after_a_score_ruling_takes_back_the_ruling_and_no_turn():
    players = tournament().open()
    direct(players, Rule(Ruling.SCORE, score=Score(3, 2)))
    direct(players, Undo())
    assert (players.table.state.match.score, len(players.table.state.game.entries)) == (Score(), 2)
    assert rulings(players) == ["Ruling: the score is set to Light 3, Dark 2. Taken back."]
    direct(players, Redo())
    assert rulings(players) == ["Ruling: the score is set to Light 3, Dark 2."]


def test_a_finished_match_cannot_be_forfeited_again():
    players = out_of_time()
    direct(players, Rule(Ruling.FORFEIT, side=LIGHT))
    assert refusal(players, Rule(Ruling.FORFEIT, side=DARK)) is Objection.MATCH_OVER
    assert players.table.state.winner is DARK and alerts(players) == [(Concern.FLAG, False)]


def test_nothing_is_played_after_a_flag_falls_until_the_director_has_ruled():
    players = out_of_time().open()
    assert not players.table.state.game.entries and players.says.startswith("Flag fall")
    assert refusal(players, orders.Resume(), Role.PLAYER) is Objection.DIRECTOR_ONLY
    assert refusal(players, orders.Resume()) is Objection.FLAG_DOWN
    direct(players, Rule(Ruling.CLOCK, side=LIGHT, seconds=60))
    assert not players.view().paused


def test_players_cannot_end_the_pause_while_the_director_whom_they_called_is_deciding():
    players = tournament()
    players.press(Button.MENU, held=True)
    direct(players, orders.MarkSeen())
    assert refusal(players, orders.Resume(), Role.PLAYER) is Objection.DIRECTOR_ONLY
    direct(players, orders.Resume())
    assert not players.view().paused and not players.view().director_called


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (Rule(Ruling.FORFEIT, side=LIGHT), "Dark wins the match by forfeit."),
        (Resign(DARK), "Light wins the match."),
        (Abandon(), "The match was abandoned."),
        (Resign(LIGHT), ""),
        (orders.Pause(), ""),
    ],
)
def test_whatever_would_end_the_match_says_who_wins_and_changes_nothing(order, words):
    players = tournament(starting_score=(6, 0))
    before = players.table.events
    assert ending_text(language(), players.table.snapshot, order) == words and players.table.events == before
