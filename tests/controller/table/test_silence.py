"""In silent mode, nothing that anybody but the director can notice depends on a verdict."""

from dataclasses import replace
from functools import cache

import pytest

from controller.feedback.alerts import alerts_for
from controller.feedback.layout import draw_screen
from controller.feedback.lighting import lights_for
from controller.feedback.sounds import sound_for
from controller.feedback.terminal import terminal_lines
from controller.feedback.view import Role
from controller.formats import Situation
from controller.match.events import Breach, Flagged
from controller.match.orders import EndTurn
from controller.match.state import apply
from controller.match.turns import Illegal
from controller.rules import OPENING, Match, Move, Position, Score, Terms, counts, moved
from controller.simulation.hands import FRAME_S
from controller.table import orders
from controller.table.visibility import BEAT_S, view_for
from controller.web.table.api import match_json
from controller.web.table.view_json import table_json, turns_json
from tests.controller.table.players import DARK, LIGHT, Players
from tests.controller.table.test_tournament import CLOCK, illegal_play, tournament

QUIET_S = 22
"""Longer than any of the scenes below, and than the public list takes to follow them."""


def legal_play(players):
    players.turn(LIGHT, (6, 5), (24, 13))


def slowly_judged_play(players):
    """The sixth checker on a point may still be in the hand, so the verdict waits for the next throw."""
    players.turn(LIGHT, (6, 4), (24, 13))


def corrected_play(players):
    illegal_play(players)
    players.move(LIGHT, (15, 14))


def cocked_roll(players):
    players.throw(LIGHT, 6, 5, cocked=True)


def cocked_roll_played(players):
    cocked_roll(players)
    players.move(LIGHT, (24, 13))
    players.lift(LIGHT)


def wrong_half_played(players):
    players.film(players.hands.throw(LIGHT, players.hands.dice_for([(DARK, 6, 0), (DARK, 5, 0)], ())))
    players.wait(2)
    players.move(LIGHT, (24, 13))
    players.lift(LIGHT)


def valid_roll(players):
    players.throw(LIGHT, 6, 5)


def roll_out_of_turn(players):
    players.throw(DARK, 6, 6)
    players.lift(DARK)
    legal_play(players)


def second_throw(players):
    cocked_roll(players)
    players.lift(LIGHT)
    legal_play(players)


def play_out_of_turn(players):
    players.turn(DARK, (6, 5), (24, 13))


def misplay(players):
    players.throw(LIGHT, 6, 4)
    players.move(LIGHT, (24, 15))


def double(players):
    players.offer_cube(LIGHT)


def double_after_the_roll(players):
    valid_roll(players)
    double(players)
    players.place_cube(LIGHT, None, 64)
    players.move(LIGHT, (24, 13))
    players.lift(LIGHT)


def double_and_take(players):
    double(players)
    players.place_cube(DARK, DARK, 2)


def double_take_and_play(players):
    double_and_take(players)
    legal_play(players)


def roll_before_the_answer(players):
    double(players)
    valid_roll(players)


def too_soon(players, interrupt):
    """Dark does not wait for light's second die to be played."""
    players.throw(LIGHT, 6, 1)
    players.move(LIGHT, (13, 7))
    lying = players.hands.scene.dice
    interrupt()
    players.move(LIGHT, (8, 7))
    players.film(players.hands.lift_dice(LIGHT, tuple(die for die in players.hands.scene.dice if die not in lying)))


def premature_roll(players):
    def throw():
        thrown = players.hands.dice_for([(DARK, 2, 1), (DARK, 1, 1)], ())
        players.film(players.hands.throw(DARK, (*players.hands.scene.dice, *thrown)))
        players.wait(2)

    too_soon(players, throw)


def premature_double(players):
    too_soon(players, lambda: players.offer_cube(DARK))
    players.wait(2)
    players.place_cube(LIGHT, LIGHT, 2)


def all_that_is_public(players, since):
    """Each change that anybody but the director could notice, in order."""
    noticed = []
    for role in (Role.PLAYER, Role.SPECTATOR):
        views = list({id(view): view for view in (each.view(role) for each in players.history[since:])}.values())
        for before, view in zip([views[0], *views], views, strict=False):
            devices = lights_for(view), draw_screen(view).tobytes(), sound_for(before, view)
            pages = table_json(view), turns_json(view), match_json(view)
            noticed.append((view, *devices, *pages, list(terminal_lines(before, view)), alerts_for(view)))
    return noticed


@cache
def acted(scene, alerts="silent", settled=False, **rules):
    players = tournament(alerts=alerts, **rules).open()
    # The referee must know where each player throws before it can tell a roll out of turn.
    for steps in ((6, 3), (8, 5), (13, 10)) if settled else ():
        for side in (LIGHT, DARK):
            players.turn(side, (2, 1), steps)
    players.wait(2 * BEAT_S)
    since = len(players.history) - 1
    scene(players)
    players.wait(QUIET_S - (len(players.history) - since) * FRAME_S)
    return players, since


CRAWFORD = {"starting_score": (6, 0)}
SCENES = [
    (illegal_play, legal_play, {}),
    (corrected_play, legal_play, {}),
    (wrong_half_played, legal_play, {}),
    (play_out_of_turn, legal_play, {"settled": True}),
    (premature_roll, legal_play, {}),
    (premature_double, legal_play, {}),
    (double_after_the_roll, legal_play, {}),
    (misplay, legal_play, {}),
    (roll_out_of_turn, second_throw, {"settled": True}),
    (roll_before_the_answer, double_take_and_play, {}),
    (double_take_and_play, legal_play, CRAWFORD),
]


@pytest.mark.parametrize(("faulty", "proper", "rules"), SCENES, ids=[scene[0].__name__ for scene in SCENES])
def test_a_breach_looks_exactly_like_proper_play(faulty, proper, rules):
    (first, since), (second, _) = acted(faulty, **rules), acted(proper, **rules)
    assert first.table.events != second.table.events and not alerts_for(second.view(Role.DIRECTOR))
    assert all_that_is_public(first, since) == all_that_is_public(second, since)


def test_the_scenes_above_make_the_referee_raise_its_flags():
    made = {flag.breach for faulty, _, rules in SCENES for flag in acted(faulty, **rules)[0].table.state.flags}
    # A wrong set-up has its own test. Who threw cannot be proved this early in a match.
    assert made >= set(Breach) - {Breach.WRONG_SET_UP, Breach.PREMATURE_ROLL, Breach.ROLL_OUT_OF_TURN}


@pytest.mark.parametrize("breach", Breach)
def test_no_kind_of_flag_reaches_a_silent_view(breach):
    whole = acted(legal_play)[0].view(Role.DIRECTOR)
    flag = Flagged(1.0, breach, LIGHT)
    flagged = replace(whole, state=apply(whole.state, flag), notice=flag)
    for role in (Role.PLAYER, Role.SPECTATOR):
        assert view_for(role, flagged, silent=True, restoring=False) == view_for(
            role, whole, silent=True, restoring=False
        )


def test_an_allowed_double_changes_nothing_in_public():
    players, since = acted(double_and_take)
    assert players.table.state.match.cube.value == 2
    assert players.view(Role.SPECTATOR) is players.history[since].view(Role.SPECTATOR)


def test_the_comparison_would_notice_a_table_that_is_not_silent():
    players, since = acted(illegal_play, "at-once")
    assert all_that_is_public(players, since) != all_that_is_public(*acted(legal_play, "at-once"))


def test_the_list_grows_at_the_same_moments_however_long_a_verdict_takes():
    def first_frames(scene):
        players = tournament(alerts="silent").open()
        scene(players)
        players.wait(1040 - players.t)
        players.turn(DARK, (6, 5), (24, 13))
        players.throw(LIGHT, 2, 1)
        players.wait(2 * BEAT_S)
        lengths = [len(snapshot.view().state.game.entries) for snapshot in players.history]
        return {length: lengths.index(length) for length in lengths}

    legal = first_frames(legal_play)
    assert list(legal) == [0, 1, 2, 3] and first_frames(slowly_judged_play) == legal == first_frames(cocked_roll_played)


def test_no_refusal_tells_that_a_roll_did_not_count():
    players = tournament(alerts="silent").open()
    cocked_roll(players)
    before = players.view()
    players.table.obey(EndTurn())
    players.press(DARK)
    assert players.view() is before


def bearing_off(dice, length):
    """Light takes the last two checkers off with the roll, whether or not it is enough."""
    last = Position(counts({3: 1, 2: 1}), counts({6: 5}))
    settings = {"tournament": {"enabled": True, "alerts": "silent"}, "clock": CLOCK}
    players = Players(settings, last)
    start = Situation(last, LIGHT, match=Match.starting(Terms(length)))
    players.table.obey(orders.NewMatch(Terms(length), start=start), Role.DIRECTOR)
    players.wait()
    players.press(DARK)
    players.throw(LIGHT, *dice)
    players.move(LIGHT, (3, 0), (2, 0))
    players.wait(5)
    return players


@pytest.mark.parametrize("length", [1, 3])
def test_an_illegal_last_play_ends_the_game_just_as_a_legal_one_does(length):
    def at_the_table(players):
        views = [snapshot.view() for snapshot in players.history]
        return [(view.state.match.score, view.state.over, view.clock, lights_for(view)) for view in views]

    illegal, legal = bearing_off((3, 1), length), bearing_off((3, 2), length)
    assert at_the_table(illegal) == at_the_table(legal)
    assert illegal.view().state.match.score == Score(1, 0)
    assert alerts_for(illegal.view(Role.DIRECTOR)) and not alerts_for(illegal.view())


@pytest.mark.parametrize("length", [1, 3])
def test_the_game_goes_on_if_the_players_put_the_last_checker_back(length):
    players = bearing_off((3, 1), length)
    players.carry((LIGHT, 0, 1))
    players.lift(LIGHT)
    players.press(LIGHT)
    players.turn(DARK, (2, 1), (6, 3))
    players.press(DARK)
    players.wait(2)
    state = players.table.state
    assert (state.match.score, [turn.side for turn in state.game.entries]) == (Score(0, 0), [LIGHT, DARK])


def test_a_wrong_set_up_looks_like_the_right_one():
    wrong = tournament(alerts="silent", position=moved(OPENING, DARK, [Move(6, 5)]))
    assert wrong.view() == tournament(alerts="silent").view()


def test_the_public_record_never_marks_a_play():
    players = tournament(alerts="silent").open()
    illegal_play(players)
    players.turn(DARK, (6, 5), (24, 13))
    players.throw(LIGHT, 2, 1)
    players.wait(2 * BEAT_S)
    true, public = (players.view(role).state.game.entries[2] for role in (Role.DIRECTOR, Role.SPECTATOR))
    assert true.illegal is Illegal.STOOD
    assert public == replace(true, t=true.t // BEAT_S * BEAT_S, illegal=None, attempt=None, pictures=(), inferred=())
