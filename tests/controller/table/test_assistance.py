from concurrent.futures import Future
from random import Random

import pytest

from controller.engine.engine import Engine
from controller.engine.strength import Strength
from controller.feedback.buttons import Button
from controller.feedback.view import CubeHint
from controller.formats import Situation
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match.orders import Objection, Refused, Resign
from controller.referee.progress import Phase
from controller.rules import Cube, Ending, Match, Position, Roll, Score, Terms, Win, counts, legal_plays, notation
from controller.table import orders
from controller.table.orders import Computer, NewMatch
from tests.controller.table.players import DARK, LIGHT, Players
from tests.rigs.engine import PromptEngine

MONEY = Match(Terms(0))
WARNINGS = {"coach": {"blunder_warnings": True}}


@pytest.fixture(scope="module")
def engine(program):
    with PromptEngine(program("gnubg")) as engine:
        yield engine


def against(engine, position=None, turn=LIGHT, *, throws=False, luck=1, settings=None, match=MONEY, **table):
    players = Players(
        settings, **({"position": position} if position else {}), engine=engine, luck=Random(luck), **table
    )
    start = position and Situation(position, turn, None, match)
    players.table.obey(NewMatch(start=start, computer=Computer(DARK, Strength.EXPERT, throws)))
    players.wait(3)
    return players


def race(light, dark):
    return Position(counts(light), counts(dark))


def test_a_hint_shows_the_best_play_until_the_turn_ends(engine):
    players = Players(engine=engine).open()
    players.throw(LIGHT, 6, 1)
    players.press(Button.MENU, held=True)
    players.until(lambda view: view.coaching.suggestion)
    assert players.says == "Hint 13/7 8/7"
    players.move(LIGHT, (13, 7), (8, 7))
    players.lift(LIGHT)
    assert players.view().coaching.suggestion is None


def test_hints_on_the_cube_are_for_whoever_must_decide(engine):
    position = race({1: 2}, {6: 4})
    players = Players(position=position, engine=engine)
    players.table.obey(NewMatch(start=Situation(position, DARK)))
    players.wait(3)
    players.choose("Hint")
    assert players.until(lambda view: view.coaching.cube_advice) is CubeHint.NO_DOUBLE
    players.choose("Double")
    players.choose("Hint")
    assert players.until(lambda view: view.coaching.cube_advice) is CubeHint.TAKE


def test_a_blunder_can_be_taken_back_and_a_good_play_passes(engine):
    players = Players(WARNINGS, engine=engine).open()
    players.turn(LIGHT, (6, 1), (8, 2), (8, 7))
    assert players.until(lambda view: view.coaching.blunder).loss > 0.2
    players.choose("Take it back")
    players.move(LIGHT, (2, 8), (13, 7))
    players.press(LIGHT)
    players.wait(20)
    assert players.says == "Dark to roll Light 61: 13/7 8/7"
    assert [view.coaching.blunder for view in (each.view() for each in players.history[-90:])] == [None] * 90


def test_a_wrong_drop_is_a_blunder_too(engine):
    players = Players(WARNINGS, engine=engine).open()
    players.choose("Double")
    players.until(lambda view: view.coaching.blunder)
    players.press(LIGHT)
    players.choose("Drop")
    assert players.until(lambda view: view.coaching.blunder).side is DARK
    players.press(Button.UNDO)
    assert players.view().progress.phase is Phase.DOUBLED


def test_another_play_made_for_the_computer_is_taken_back(engine):
    players = against(engine, race({6: 8, 5: 7}, {13: 1, 6: 7, 5: 7}), DARK)
    players.throw(LIGHT, 6, 1)
    suggestion = players.until(lambda view: view.coaching.suggestion)
    other = next(
        p for p in legal_plays(players.hands.position, DARK, players.view().state.roll) if p.after != suggestion.after
    )
    players.move(DARK, *other.moves)
    players.lift(LIGHT)
    assert "The computer chose another play." in players.says
    players.arrange(players.view().state.position)
    players.follow_the_lamps()
    assert [turn.play for turn in players.table.state.game.entries] == [notation(suggestion.moves)]


@pytest.mark.parametrize("how", ["its dice unseen", "the next throw at once", "the opening roll"])
def test_a_play_that_it_never_chose_is_not_recorded_as_its_own(engine, how):
    opening = how == "the opening roll"
    players = against(engine, luck=0) if opening else against(engine, race({6: 8, 5: 7}, {13: 1, 6: 7, 5: 7}), DARK)
    if how != "its dice unseen":
        players.throw(LIGHT, 6, 1)
    players.move(DARK, (13, 7), (6, 5))
    if how == "its dice unseen":
        players.wait(4)
        players.press(DARK)
    else:
        players.film(players.hands.lift_dice(LIGHT))
        players.throw(LIGHT, 4, 2)
    players.wait(2)
    assert "The computer chose another play." in players.says and not players.table.state.game.entries


def play_own_turn(players, engine, roll):
    position = players.hands.position
    ranked = engine.plays(Situation(position, LIGHT, roll, players.table.state.match), Strength.EXPERT).result()
    players.throw(LIGHT, roll.high, roll.low, clear_of=[ranked[0].play.after] if ranked else ())
    players.move(LIGHT, *(ranked[0].play.moves if ranked else ()))
    players.lift(LIGHT)


@pytest.mark.parametrize("throws", [False, True])
@pytest.mark.parametrize(("luck", "starter"), [(5, DARK), (1, LIGHT)])
def test_whole_games_with_each_side_starting_and_each_way_of_throwing(engine, throws, luck, starter):
    players, dice = Players(engine=engine, luck=Random(luck)), Random(luck + 2 * throws)
    players.table.obey(NewMatch(Terms(0, cube=False), computer=Computer(DARK, Strength.EXPERT, throws)))
    starters = []
    for number in range(2):
        players.sweep()
        starters.append(players.view().coaching.starter)
        for _ in range(300):
            state = players.table.state
            if len(state.past) > number:
                break
            side = state.on_roll or starters[-1]
            roll = Roll(*(dice.choices(range(1, 7), k=2) if state.on_roll else dice.sample(range(1, 7), 2)))
            if state.position.closed_out(side):
                players.wait(4)
            elif side is LIGHT:
                play_own_turn(players, engine, roll)
            else:
                if not (throws or state.roll):
                    plays = legal_plays(state.position, DARK, roll)
                    players.throw(LIGHT, roll.high, roll.low, clear_of=[play.after for play in plays[:40]])
                players.follow_the_lamps()
                assert players.table.state.revision > state.revision, players.says
    state = players.table.state
    shown = {play.after for each in players.history if (play := each.view().coaching.suggestion)}
    assert starters[0] is starter and [game.entries[0].side for game in state.past] == starters
    for game in state.past:
        assert len(game.entries) > 20 and not game.outcome.unsure
        assert not [turn for turn in game.entries if turn.illegal or turn.unsure]
        assert all(turn.after in shown for turn in game.entries if turn.side is DARK and turn.roll)


def test_the_menu_offers_the_length_in_the_settings_first():
    players = Players({"match": {"length": 4}})
    players.choose("New match")
    assert players.view().menu.items[players.view().menu.cursor] == "Match to 4"


def test_the_computer_doubles_and_the_cube_answers(engine):
    players = against(engine, race({6: 8, 5: 7}, {4: 8, 3: 6}), DARK)
    players.until(lambda view: view.progress.phase is Phase.DOUBLED)
    players.place_cube(LIGHT, LIGHT, 2)
    assert players.view().state.match.cube == Cube(2, LIGHT)


def test_the_computer_takes_a_close_race_and_drops_a_lost_one(engine):
    close, lost = against(engine, race({6: 8, 5: 7}, {6: 8, 5: 7})), against(engine, race({1: 5}, {6: 8}))
    for players in (close, lost):
        players.offer_cube(LIGHT)
        players.until(lambda view: view.progress.phase is not Phase.DOUBLED)
    assert "gnubg takes." in close.says
    close.place_cube(LIGHT, DARK, 2)
    assert close.view().state.match.cube == Cube(2, DARK) and close.view().progress.phase is Phase.ROLL
    assert lost.view().state.past[0].outcome.ending is Ending.DROP


@pytest.mark.parametrize(("beavers", "cube"), [(True, Cube(4, DARK)), (False, Cube(2, DARK))])
def test_the_computer_beavers_as_the_favourite_where_that_is_allowed(engine, beavers, cube):
    players = against(engine, race({6: 8, 5: 7}, {5: 8, 4: 7}), match=Match(Terms(beavers=beavers)))
    players.choose("Double")
    players.until(lambda view: view.progress.phase is not Phase.DOUBLED)
    assert players.view().state.match.cube == cube
    assert ("gnubg beavers." if beavers else "gnubg takes.") in players.says


def resigned(players, win):
    """The points that the computer accepted, or None."""
    try:
        players.table.obey(Resign(LIGHT, win))
    except Refused as refused:
        assert refused.objection is Objection.RESIGNED_TOO_LITTLE
        return None
    return players.view().state.past[0].outcome.points


@pytest.mark.parametrize(
    ("match", "points"),
    [
        (MONEY, [None, 2]),
        (Match(Terms(jacoby=True)), [1]),
        (Match(Terms(5), Score(0, 4), crawford=True), [1]),
        (Match(Terms(5), Score(0, 3)), [None, 2]),
    ],
)
def test_the_computer_refuses_a_single_game_when_a_gammon_is_likely_and_counts(engine, match, points):
    players = against(engine, race({13: 4, 6: 6, 5: 5}, {2: 3, 1: 3}), match=match)
    assert [resigned(players, win) for win in list(Win)[: len(points)]] == points


def test_the_computer_accepts_an_even_game_and_nobody_resigns_for_it(engine):
    players = against(engine, race({13: 2, 6: 7, 5: 6}, {13: 2, 6: 7, 5: 6}))
    with pytest.raises(Refused, match=Objection.NOT_FOR_COMPUTER):
        players.table.obey(Resign(DARK))
    assert resigned(players, Win.SINGLE) == 1


def test_a_refusal_that_takes_a_moment_is_shown_at_the_table(program):
    with Engine(program("gnubg"), 300) as slow:
        players = against(slow, race({13: 4, 6: 6, 5: 5}, {2: 3, 1: 3}))
        players.table.obey(Resign(LIGHT))
        assert players.until(lambda view: view.notice) is Objection.RESIGNED_TOO_LITTLE
        assert players.view().state.past == ()


def test_the_computer_resigns_a_hopeless_race(engine):
    players = against(engine, race({1: 2}, {6: 8}), DARK)
    (game,) = players.until(lambda view: view.state.past)
    assert (game.outcome.winner, game.outcome.points, game.outcome.ending) == (LIGHT, 1, Ending.RESIGNATION)


@pytest.mark.parametrize("side", [LIGHT, DARK])
def test_a_closed_out_player_is_passed_over(engine, side):
    position = Position.seen_by(side, counts({25: 1, 1: 2}), counts({**dict.fromkeys(range(1, 7), 2), 13: 3}))
    players = against(engine, position, side, match=Match(Terms(cube=False)))
    players.wait(3)
    players.until(lambda view: view.state.game.entries)
    assert (players.table.state.game.entries[0].side, players.table.state.game.entries[0].roll) == (side, None)


def test_undo_goes_back_to_the_persons_own_play(engine):
    players = against(engine, race({6: 8, 5: 7}, {6: 8, 5: 7}), throws=True)
    players.turn(LIGHT, (6, 5), (6, 0), (5, 0))
    players.follow_the_lamps()
    players.press(Button.UNDO)
    assert (players.view().state.game.entries, str(players.view().state.roll)) == ((), "65")
    players.choose("Redo")
    assert [entry.side for entry in players.view().state.game.entries] == [LIGHT, DARK]


def test_the_computer_is_still_the_opponent_after_a_restart(engine, tmp_path):
    players = against(engine, archive=Archive(Paths(tmp_path)))
    players.switch_on(engine=engine, archive=Archive(Paths(tmp_path)))
    assert players.view().coaching.computer is DARK


def test_an_engine_that_never_answers_holds_nothing_up():
    class Stuck(Engine):
        def _later(self, answer):
            return Future()

    players = Players(WARNINGS, engine=Stuck()).open()
    players.table.obey(orders.Hint())
    assert players.says == "Thinking"
    players.turn(LIGHT, (6, 4), (24, 15))
    assert players.says.startswith("Illegal play")


def test_without_gnubg_the_table_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("controller.engine.engine.find_gnubg", lambda: None)
    players = Players().open()
    with pytest.raises(Refused) as refused:
        players.table.obey(NewMatch(computer=Computer()))
    assert refused.value.objection is Objection.ENGINE_MISSING
    players.choose("Hint")
    players.until(lambda view: view.notice)
    assert players.says.endswith("sudo apt install gnubg")
