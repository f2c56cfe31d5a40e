"""A ruling does what the director was shown, and leaves a true record."""

from types import SimpleNamespace

import pytest

from controller.feedback.alerts import Concern, alerts_for, alerts_of
from controller.feedback.buttons import Button
from controller.feedback.language import language
from controller.feedback.view import Role
from controller.formats import replay_text
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match.events import Ruling
from controller.match.orders import (
    Abandon,
    AcceptBoard,
    AddGame,
    CorrectForfeit,
    CorrectOutcome,
    CorrectTurn,
    Objection,
    Redo,
    Refused,
    Resign,
    Rule,
    SetDetails,
    SetDice,
    Undo,
    UndoEdit,
)
from controller.match.table_events import AlertSeen
from controller.record.export import render
from controller.referee.progress import Phase
from controller.rules import Position, Roll, Score, Terms, Win, counts
from controller.table import orders
from controller.table.autosave import Autosave
from controller.table.match.questions import question_for
from controller.web.matches.frozen import frozen_page
from controller.web.table.view_json import alerts_json
from tests.controller.table.players import DARK, LIGHT, Players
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


def asked(players, order):
    return (question_for(language(), players.table.snapshot, order) or ("", ""))[:2]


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
    assert refusal(disputed, Rule(Ruling.REPLAY, game=0, index=2)) is Objection.STALE


def test_an_earlier_play_can_be_let_stand_while_play_goes_on(disputed):
    seen = disputed.table.state.revision
    disputed.turn(DARK, (6, 4), (24, 15))
    entries = disputed.table.state.game.entries
    direct(disputed, Rule(Ruling.STANDS, game=0, index=2, revision=seen))
    assert rulings(disputed) == ["Ruling: the play by Light stands."] and disputed.table.state.game.entries == entries
    assert alerts(disputed) == [(Concern.ILLEGAL, False), (Concern.ILLEGAL, True)]
    direct(disputed, CorrectTurn(0, 0))
    assert refusal(disputed, Rule(Ruling.STANDS, game=0, index=3, revision=seen)) is Objection.STALE


def in_view(players):
    return orders.InView(**alerts_json(players.view(Role.DIRECTOR))["in_view"])


@pytest.mark.parametrize(
    "order",
    [Undo(), Resign(DARK), Abandon(), AcceptBoard(), SetDice(Roll(6, 6)), Rule(Ruling.FORFEIT, side=DARK)],
    ids=lambda order: type(order).__name__,
)
def test_an_order_falls_on_no_other_turn_and_no_other_match_than_its_page_showed(order):
    players = tournament().open()
    seen = in_view(players)
    players.turn(LIGHT, (6, 5), (24, 13))
    assert refusal(players, orders.Considered(order, seen)) is Objection.STALE
    direct(players, orders.NewMatch())
    players.sweep()
    players.open()
    same_revision = seen._replace(revision=in_view(players).revision)
    assert refusal(players, orders.Considered(order, same_revision)) is Objection.STALE
    direct(players, orders.Considered(orders.Pause(), seen))
    assert players.view().paused


def test_a_menu_that_was_left_open_does_not_set_the_next_players_dice():
    players = Players().open()
    players.throw(LIGHT, 6, 5)
    players.press(Button.MENU)
    while players.view().menu.items[players.view().menu.cursor] != "Correct the dice":
        players.press(Button.BOTTOM)
    players.move(LIGHT, (24, 13))
    players.lift(LIGHT)
    for _ in range(3):
        players.press(Button.MENU)
    assert (players.view().notice, players.table.state.roll) == (Objection.STALE, None)


def test_a_rewind_that_is_taken_back_says_so_and_its_alert_is_open_again(disputed):
    disputed.turn(DARK, (6, 5), (24, 13))
    direct(disputed, Rule(Ruling.REWIND, index=1))
    direct(disputed, Redo())
    assert rulings(disputed) == ["Ruling: play goes back to an earlier turn by Dark. Taken back."]
    assert alerts(disputed) == [(Concern.ILLEGAL, True)]
    assert "by Dark. Taken back." in frozen_page(disputed.table.events, None, language())


@pytest.mark.parametrize("order", [Rule(Ruling.REWIND, index=2), Undo()])
def test_a_redo_brings_an_open_illegal_play_back_though_the_board_was_put_back(disputed, order):
    wrong = disputed.table.state.open_illegal
    direct(disputed, order)
    disputed.arrange(wrong.before)
    direct(disputed, Redo())
    disputed.wait(3)
    assert (disputed.table.state.open_illegal.after, alerts(disputed)) == (wrong.after, [(Concern.ILLEGAL, True)])
    disputed.move(LIGHT, (24, 14))
    disputed.turn(DARK, (2, 1), (13, 11), (24, 23))
    turn = disputed.table.state.game.entries[2]
    assert (turn.play, turn.illegal) == ("24/14", "corrected")


def test_a_forfeit_that_is_taken_back_opens_the_fallen_flags_alert_again():
    players = out_of_time()
    direct(players, Rule(Ruling.FORFEIT, side=LIGHT))
    direct(players, Undo())
    assert (rulings(players), alerts(players)) == (
        ["Ruling: Light forfeits the match. Taken back."],
        [(Concern.FLAG, True)],
    )


def forfeited():
    players = tournament().open()
    direct(players, SetDetails(terms=Terms(3)))
    direct(players, Resign(DARK))
    direct(players, Rule(Ruling.FORFEIT, side=DARK))
    return players


def test_a_forfeit_lapses_while_corrected_games_decide_the_match():
    players = forfeited()
    direct(players, CorrectOutcome(0, DARK, Win.BACKGAMMON))
    state, file = players.table.state, render(".mat", players.table.events)
    assert (state.winner, state.match.score, state.closed) == (DARK, Score(0, 3), None)
    assert "and the match" in file and "forfeit" not in file and rulings(players)[0].endswith("Taken back.")
    direct(players, UndoEdit())
    assert players.table.state.winner is LIGHT and rulings(players) == ["Ruling: Dark forfeits the match."]


def test_a_lapsed_forfeit_does_not_return_with_a_ruling_on_the_score():
    players = forfeited()
    direct(players, CorrectOutcome(0, DARK, Win.BACKGAMMON))
    direct(players, Rule(Ruling.SCORE, score=Score(1, 2)))
    file = render(".mat", players.table.events)
    assert not players.table.state.over and "the match" not in file and replay_text(file).score == Score(1, 2)


def test_the_match_file_beside_the_journal_follows_a_forfeit_and_its_undoing(tmp_path):
    players = Players({"tournament": {"enabled": True}}, archive=Archive(Paths(tmp_path))).open()
    autosave, forfeits = Autosave(Paths(tmp_path)), []
    for order in (Rule(Ruling.FORFEIT, side=DARK), Undo()):
        direct(players, order)
        autosave.save_match(players.table.snapshot)
        forfeits.append("by forfeit" in (autosave.paths.exports / "1.mat").read_text())
    players.table.close()
    assert forfeits == [True, False]


def test_a_game_that_is_added_before_any_board_was_seen_still_has_to_be_set_up():
    players = tournament(position=Position(counts({6: 15}), counts({6: 15})))
    direct(players, AddGame(0))
    assert players.view().progress.phase is Phase.SET_UP and not players.table.state.game.begun


def test_a_forfeit_by_the_wrong_player_can_be_corrected():
    players = forfeited()
    direct(players, CorrectForfeit(LIGHT))
    assert players.table.state.winner is DARK and "Dark wins the match by forfeit." in render(
        ".mat", players.table.events
    )
    direct(players, CorrectForfeit(None))
    assert not players.table.state.over


def test_when_a_correction_gives_both_the_points_the_first_to_have_them_wins():
    players = tournament()
    for loser in (LIGHT, DARK):
        players.sweep()
        direct(players.open(), Resign(loser))
    direct(players, SetDetails(terms=Terms(1)))
    assert (players.table.state.match.score, players.table.state.winner) == (Score(1, 1), DARK)


def test_a_clock_that_a_ruling_leaves_standing_says_so_and_can_be_resumed():
    players = out_of_time()
    direct(players, Rule(Ruling.CLOCK, side=LIGHT, seconds=60))
    players.wait(7)
    assert players.says.endswith("The clock is stopped. Choose Resume to start it.")
    players.press(Button.UNDO)
    assert players.view().clock.running and "stopped" not in players.says


def test_alerts_keep_their_time_of_day_across_a_restart(tmp_path, monkeypatch):
    now = [1_800_000_000.0]
    settings = {"tournament": {"enabled": True}}
    players = Players(settings, archive=Archive(Paths(tmp_path)))
    monkeypatch.setattr("controller.table.match.live_match.time", SimpleNamespace(time=lambda: now[0] + players.t))
    called = []
    for _ in range(2):
        players.wait(40)
        called.append(now[0] + players.t)
        direct(players, orders.CallDirector())
        direct(players, orders.Resume())
        players.table.close()
        now[0] += 3600
        players.switch_on(settings, archive=Archive(Paths(tmp_path)))
    assert [alert.unix for alert in alerts_for(players.view(Role.DIRECTOR))] == pytest.approx(called, abs=0.2)
    players.table.close()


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
    direct(players, Undo())
    assert (players.table.state.match.score, len(players.table.state.game.entries)) == (Score(), 2)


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
    assert asked(players, order)[1] == words and players.table.events == before


def test_a_rewind_and_whatever_would_reopen_the_match_ask_first():
    players = tournament(starting_score=(6, 0)).open()
    assert asked(players, Rule(Ruling.REWIND, index=0)) == (
        "Go back?",
        "2 turns are taken back. Play goes on at Light 6, Dark 0.",
    )
    assert asked(players, Rule(Ruling.SCORE, score=Score(5, 1))) == ("", "")
    direct(players, Resign(DARK))
    withdrawn = "This result is withdrawn: Light wins the match. Play goes on at Light"
    assert asked(players, Rule(Ruling.SCORE, score=Score(5, 1))) == ("Reopen the match?", f"{withdrawn} 5, Dark 1.")
    assert asked(players, Undo()) == ("Reopen the match?", f"{withdrawn} 6, Dark 0.")
