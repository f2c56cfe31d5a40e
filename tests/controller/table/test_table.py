import pytest

from controller.feedback.buttons import Button
from controller.feedback.view import Role, Trouble
from controller.formats import Situation, read_xgid
from controller.match.orders import Objection, Refused, Resign
from controller.match.turns import Illegal
from controller.referee.progress import Phase
from controller.rules import OPENING, Cube, Move, Position, Roll, Score, Terms, moved
from controller.table import orders
from tests.controller.table.players import DARK, LIGHT, Players


def test_the_first_start_names_a_misplaced_checker_and_begins_unaided():
    players = Players(position=moved(OPENING, DARK, [Move(6, 5)]))
    assert "Dark: move a checker from the 5 point to the 6 point." in players.says
    players.arrange(OPENING)
    players.wait(2)
    assert players.says == "Opening roll Each player throws one die."


def test_an_illegal_play_is_shown_and_then_put_right():
    players = Players().open()
    players.turn(LIGHT, (3, 1), (24, 21), (6, 5))
    assert players.says.startswith("Illegal play The 21 point is blocked.")
    players.move(LIGHT, (21, 24), (8, 5))
    players.wait(3)
    assert players.says.startswith("Dark to roll")
    assert players.table.state.game.last_turn.illegal is Illegal.CORRECTED


def test_a_still_board_gives_the_same_snapshot():
    players = Players().open()
    snapshot = players.table.snapshot
    players.wait(20)
    assert players.table.snapshot is snapshot


def test_a_board_that_vanishes_is_announced():
    players = Players().open()
    players.film([None] * 20)
    assert players.view().troubles == (Trouble.NO_BOARD,)
    players.wait()
    assert players.view().live


def test_buttons_alone_start_a_match_of_a_chosen_length():
    players = Players()
    players.choose("New match", "Match to 5")
    assert players.view().state.match.terms.length == 5
    players.choose("New match", "Single games, no cube")
    assert players.view().state.match.terms == Terms(0, cube=False)


def test_buttons_alone_correct_a_misread_die():
    players = Players().open()
    players.throw(LIGHT, 6, 4)
    players.choose("Correct the dice", "6", "6 - 5")
    players.move(LIGHT, (24, 13))
    players.press(LIGHT)
    players.wait()
    turn = players.table.state.game.last_turn
    assert (turn.roll, turn.illegal) == (Roll(6, 5), None)


def test_buttons_alone_correct_the_dice_behind_a_false_alarm():
    players = Players().open()
    players.turn(LIGHT, (6, 4), (24, 13))
    players.choose("Correct the dice", "6", "6 - 5")
    assert players.says == "Dark to roll Light 65: 24/13"


def test_buttons_alone_accept_the_board():
    players = Players().open()
    players.turn(LIGHT, (6, 4), (24, 13))
    players.choose("Accept the board")
    assert players.table.state.game.last_turn.illegal is Illegal.STOOD
    assert players.says.startswith("Dark to roll")


def test_buttons_alone_double_take_drop_and_resign():
    players = Players().open()
    players.choose("Double")
    players.choose("Take")
    assert players.view().state.match.cube == Cube(2, DARK)
    players.turn(LIGHT, (6, 5), (24, 13))
    players.choose("Double")
    players.choose("Drop")
    assert players.view().state.match.score == Score(0, 2)
    players.sweep()
    players.open().choose("Resign", "Dark", "A gammon")
    assert players.view().state.match.score == Score(2, 2)


def test_the_undo_button_takes_a_play_back_or_says_why_not():
    players = Players()
    players.press(Button.UNDO)
    assert players.says.endswith("There is nothing to undo.")
    players.open().press(Button.UNDO)
    assert len(players.view().state.game.entries) == 1


def test_the_menu_mutes_abandons_and_shuts_down_after_asking():
    asked = []
    players = Players(power_off=lambda: asked.append(True) or True).open()
    players.choose("Mute")
    players.choose("Shut down", "No")
    assert players.view().muted and not asked
    players.choose("Shut down", "Shut down")
    players.choose("Abandon the match", "Abandon the match")
    assert asked and players.says == "Match over The match was abandoned."


def test_the_menu_goes_back_and_closes_by_itself():
    players = Players()
    players.choose("New match")
    players.press(Button.UNDO)
    assert players.view().menu.title == "Menu"
    players.wait(31)
    assert players.view().menu is None


def test_setting_up_again_after_a_match_starts_another_for_the_same_players():
    players = Players()
    players.table.obey(orders.NewMatch(Terms(1), "Ann", "Bob"))
    players.wait(3)
    players.open().table.obey(Resign(DARK))
    assert players.says == "Match over Ann wins the match."
    players.sweep()
    state = players.view().state
    assert (state.light, state.match.terms.length, state.match.score, state.game.begun) == ("Ann", 1, Score(), True)


def test_any_xgid_is_set_up_with_guidance():
    situation = read_xgid("XGID=-b---BD-B---eE---c-e----B-:1:1:-1:00:2:1:0:7:10")
    players = Players()
    players.table.obey(orders.NewMatch(start=situation))
    players.wait()
    assert "Set up the position shown." in players.says
    players.carry(*players.view().progress.put_back)
    players.wait(2)
    assert (players.view().progress.phase, players.view().progress.side) == (Phase.ROLL, DARK)


def test_names_lose_their_control_characters():
    players = Players()
    players.table.obey(orders.NewMatch(light="A\x1b[2Jnn\n", dark=" "))
    assert (players.view().state.light, players.view().state.dark) == ("A [2Jnn", "Dark")


def test_spectators_can_do_nothing_and_never_get_the_token():
    players = Players()
    players.table.obey(orders.ShowLink("http://table/?token=secret"))
    with pytest.raises(Refused) as refused:
        players.table.obey(orders.Pause(), Role.SPECTATOR)
    assert refused.value.objection is Objection.WATCHING_ONLY
    players.choose("Connect a phone")
    assert "secret" in players.view().menu.link
    assert "secret" not in repr(players.view(Role.SPECTATOR))


@pytest.mark.parametrize("counts", [((0,) * 25,) * 2, ((15,) * 25,) * 2, (OPENING.light, (0,) * 25)])
def test_a_new_match_from_a_position_that_no_game_goes_on_from_is_refused(counts):
    with pytest.raises(Refused) as refused:
        Players().table.obey(orders.NewMatch(start=Situation(Position(*counts), LIGHT)))
    assert refused.value.objection is Objection.IMPOSSIBLE_POSITION
