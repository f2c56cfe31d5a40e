import shutil
from dataclasses import replace

import pytest

from controller.feedback.buttons import Button
from controller.feedback.language import LANGUAGES, language
from controller.feedback.layout import lay_out
from controller.feedback.lighting import BELONGS, MISPLACED
from controller.feedback.view import Role
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match.orders import Objection, Refused, Resign
from controller.progress.players import player_progress
from controller.referee.progress import Phase
from controller.rules import Move, moved
from controller.table import orders
from controller.table.practice.idleness import LEFT_ALONE_S, Idleness
from controller.table.practice.orders import Practise
from tests.controller.progress.stored import analysed, store_in
from tests.controller.table.players import DARK, LIGHT, Players, point_at
from tests.rigs.engine import PromptEngine

DROP, SIX_ONE, THREE_ONE = range(3)


@pytest.fixture(scope="module")
def engine(program):
    with PromptEngine(program("gnubg")) as engine:
        yield engine


@pytest.fixture(scope="module")
def home_with_blunders(tmp_path_factory, program):
    program("gnubg")
    home = tmp_path_factory.mktemp("blunders")
    analysed(store_in(home)).journal.close()
    return home


@pytest.fixture
def players(home_with_blunders, tmp_path, engine):
    home = shutil.copytree(home_with_blunders, tmp_path / "home")
    return Players(engine=engine, archive=Archive(Paths(home)))


def follow_the_lamps(players):
    """Sets a position up, knowing of the checkers only which colour goes where."""
    players.wait(2)
    shifts = players.view().progress.put_back
    lit = {lamp for lamp, glow in players.lights().items() if glow in (MISPLACED, BELONGS)}
    assert all({shift.start, shift.end} <= {point_at(lamp, shift.side) for lamp in lit} for shift in shifts)
    players.carry(*shifts)
    players.wait(2)


def practise(players, blunder, name="Ann"):
    xgid = player_progress(players.table.progress, name).blunders[blunder].xgid
    players.table.obey(Practise(name, xgid))
    follow_the_lamps(players)


def solution(players):
    players.wait(2)
    return players.until(lambda view: view.coaching.exercise.solution)


def tries(players, name="ann"):
    return [attempt.solved for attempt in players.table.progress.attempts(name)]


def test_a_blunder_is_set_up_by_the_lamps_and_played_right(players):
    practise(players, SIX_ONE)
    assert (players.says, str(players.view().progress.roll)) == ("Ann to play", "61")
    players.move(LIGHT, (13, 7), (8, 7))
    assert players.says == "Ann to play 13/7 8/7. Press a turn button to end the turn."
    players.press(DARK)
    assert solution(players).loss == 0
    assert (players.says, tries(players)) == ("Right 13/7 8/7 Press a turn button to go on.", [True])


def test_after_a_miss_the_table_says_what_it_lost_and_the_lamps_lead_to_the_best_play(players):
    practise(players, SIX_ONE)
    players.move(LIGHT, (8, 2), (8, 7))
    players.press(LIGHT)
    loss = solution(players).loss
    assert 0.3 < loss < 0.8 and players.says.startswith(f"That cost {loss:.3f} Best: 13/7 8/7.")
    follow_the_lamps(players)
    assert (players.hands.position, players.view().progress.put_back) == (solution(players).best.after, ())

    players.press(Button.UNDO)
    follow_the_lamps(players)
    players.move(LIGHT, (13, 7), (8, 7))
    players.press(LIGHT)
    assert (solution(players).right, tries(players)) == (True, [False])


def test_an_illegal_answer_is_pointed_out_and_not_counted(players):
    practise(players, SIX_ONE)
    players.move(LIGHT, (13, 8), (8, 7))
    players.press(LIGHT)
    players.wait(2)
    assert (players.says.startswith("Illegal play"), tries(players)) == (True, [])


def test_a_wrong_move_is_not_taken_for_a_wrong_set_up(players):
    practise(players, SIX_ONE)
    players.move(LIGHT, (13, 7), (13, 7))
    players.press(LIGHT)
    players.wait(2)
    assert players.says.startswith("Illegal play")


@pytest.mark.parametrize("put_back", [True, False])
def test_after_an_illegal_answer_the_next_try_waits_for_the_button_too(players, put_back):
    practise(players, SIX_ONE)
    position = players.hands.position
    players.move(LIGHT, (13, 7))
    players.press(LIGHT)
    players.wait(2)
    assert players.says.startswith("Illegal play")
    if put_back:
        players.arrange(position)
    players.arrange(moved(position, LIGHT, [Move(13, 7), Move(24, 23)]))
    players.wait(10)
    assert (players.says, tries(players)) == ("Ann to play 24/23 13/7. Press a turn button to end the turn.", [])
    players.move(LIGHT, (23, 24), (8, 7))
    players.wait(10)
    players.press(LIGHT)
    assert (solution(players).right, tries(players)) == (True, [True])


def test_the_menu_starts_with_the_nearest_position_and_practice_ends_when_all_are_solved(players):
    players.choose("Practise", "Ann")
    follow_the_lamps(players)
    assert (str(players.view().progress.roll), players.view().progress.phase) == ("31", Phase.MOVE)
    players.move(LIGHT, (8, 5), (6, 5))
    players.press(LIGHT)
    solution(players)
    players.press(LIGHT)
    follow_the_lamps(players)
    players.move(LIGHT, (13, 7), (8, 7))
    players.press(LIGHT)
    solution(players)
    players.choose("Next position")
    follow_the_lamps(players)
    assert players.says.startswith("Take or drop?")
    players.choose("Take")
    solution(players)
    players.press(LIGHT)
    assert (players.view().notice, tries(players)) == (Objection.NOTHING_TO_PRACTISE, [True] * 3)
    assert players.view().coaching.exercise is None


def test_dark_practises_a_double_from_the_near_side(players):
    practise(players, 0, "Bob")
    assert (players.view().state.light, players.says.startswith("Double or not?")) == ("Bob", True)
    players.press(LIGHT)
    assert (solution(players).right, players.says) == (True, "Right No double Press a turn button to go on.")


def test_the_match_on_the_table_waits_and_practice_is_never_journalled(players):
    players.open()
    journal, before = players.table.archive.journal, players.table.state
    serials = journal.newest_serial()
    practise(players, THREE_ONE)
    for order in (orders.Hint(), Resign(DARK)):
        with pytest.raises(Refused, match=Objection.PRACTISING):
            players.table.obey(order)
    players.move(LIGHT, (24, 20))
    players.press(LIGHT)
    solution(players)
    assert journal.newest_serial() == serials
    players.choose("Stop practising")
    players.wait(5)
    assert players.says.startswith("Restore the board")
    players.arrange(before.position)
    players.turn(LIGHT, (6, 5), (24, 13))
    assert players.table.state.game.entries[:-1] == before.game.entries
    assert (players.table.state.game.entries[-1].play, players.table.state.flags) == ("24/13", ())


def test_there_is_no_practice_for_a_stranger_or_in_a_tournament(players):
    with pytest.raises(Refused, match=Objection.NOTHING_TO_PRACTISE):
        players.table.obey(Practise("Cy"))
    players.switch_on({"tournament": {"enabled": True}}, archive=players.table.archive)
    with pytest.raises(Refused, match=Objection.AID_OFF):
        players.table.obey(Practise("Ann"), Role.DIRECTOR)


def test_what_practice_says_fits_the_display_in_every_language(players):
    practise(players, DROP)
    players.choose("Drop")
    solution(players)
    practise(players, SIX_ONE)
    players.move(LIGHT, (8, 2), (8, 7))
    players.press(LIGHT)
    solution(players)
    views = {id(view): view for view in (each.view() for each in players.history) if view.coaching.exercise}
    pages = [lay_out(replace(view, language=language(code))) for view in views.values() for code in LANGUAGES]
    assert len(pages) > 20 and not [text for page in pages for text in page.cut_short]


def test_a_table_is_idle_between_games_and_when_a_game_has_been_left():
    players, clock = Players(), [0.0]
    idleness = Idleness(lambda: clock[0])
    assert idleness.holds(players.table.snapshot)
    assert not idleness.holds(players.open().table.snapshot)
    clock[0] += LEFT_ALONE_S
    assert idleness.holds(players.table.snapshot)
    players.throw(LIGHT, 6, 5)
    assert not idleness.holds(players.table.snapshot)
