import pytest

from controller.rules import BAR, OPENING, Cube, CubeFault, Match, Score, Side, Terms, Win, greatest_win, win_kind
from tests.controller.rules.positions import make_position

LIGHT, DARK = Side


@pytest.mark.parametrize(
    ("loser", "points"),
    [({6: 14}, 2), ({6: 15}, 4), ({6: 14, 18: 1}, 4), ({6: 14, 19: 1}, 6), ({6: 14, BAR: 1}, 6), ({BAR: 1}, 2)],
)
def test_gammons_and_backgammons_multiply_the_cube(loser, points):
    assert Match(Terms(7), cube=Cube(2, DARK)).points(win_kind(make_position({}, loser), LIGHT)) == points


def test_a_conceded_game_wins_only_its_points_and_brings_on_crawford():
    match = Match.starting(Terms(5), Score(3, 0))
    match = match.after_game(LIGHT, match.points(Win.SINGLE))
    assert (match.score, match.winner, match.crawford) == ((4, 0), None, True)
    assert match.double_fault(DARK) is CubeFault.CRAWFORD


def test_crawford_is_one_game_only():
    match = Match.starting(Terms(5), Score(4, 2)).after_game(DARK, 1)
    assert match.double_fault(DARK) is None
    assert not match.after_game(DARK, 1).crawford


def test_a_one_point_match_has_a_dead_cube_and_no_crawford_game():
    assert Match.starting(Terms(1)).double_fault(LIGHT) is CubeFault.DEAD_CUBE


def test_the_cube_belongs_to_the_taker():
    match = Match(Terms(7)).after_take(DARK)
    assert (match.double_fault(LIGHT), match.double_fault(DARK)) == (CubeFault.NOT_OWNER, None)
    assert match.after_game(DARK, 2).cube == Cube()


def test_the_score_is_capped_in_a_match_and_not_for_money():
    won = Match(Terms(3)).after_game(DARK, 8)
    assert (won.winner, won.capped_score) == (DARK, (0, 3))
    session = Match().after_game(DARK, 8)
    assert (session.winner, session.capped_score, session.crawford) == (None, (0, 8), False)


def test_jacoby_counts_gammons_only_after_a_double():
    match = Match(Terms(jacoby=True, automatic_doubles=1)).after_tied_opening()
    assert (match.points(Win.GAMMON), match.after_take(DARK).points(Win.GAMMON)) == (2, 8)
    assert Match(Terms(7, jacoby=True)).points(Win.GAMMON) == 2


def test_beavers_raccoons_and_automatic_doubles_are_for_money():
    money = Match(Terms(beavers=True, automatic_doubles=1))
    assert money.beaver_fault() is None and Match(Terms(7, beavers=True)).beaver_fault() is CubeFault.NO_BEAVERS
    assert money.after_beaver(DARK).after_raccoon().cube == Cube(8, DARK)
    assert money.after_tied_opening().after_tied_opening().cube == Cube(2)
    assert Match(Terms(7, automatic_doubles=1)).after_tied_opening().cube == Cube()


def test_a_resigner_with_a_checker_off_can_lose_only_a_single_game():
    assert greatest_win(make_position({1: 2}, {6: 14}), LIGHT) is Win.SINGLE
    assert greatest_win(make_position({1: 2}, {8: 15}), LIGHT) is Win.GAMMON
    assert greatest_win(OPENING, LIGHT) is Win.BACKGAMMON
