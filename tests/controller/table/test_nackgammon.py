from controller.formats import replay_text
from controller.match import orders
from controller.record.export import render
from controller.referee.progress import Phase
from controller.rules.position import NACKGAMMON
from tests.controller.table.players import DARK, LIGHT, Players


def test_every_game_starts_with_four_checkers_back_and_the_file_says_so():
    players = Players()
    players.choose("New match", "Nackgammon", "Match to 3")
    for _ in range(2):
        players.wait(2)
        assert (players.view().progress.phase, players.view().progress.position) == (Phase.SET_UP, NACKGAMMON)
        players.arrange(NACKGAMMON)
        players.wait(2)
        players.turn(LIGHT, (2, 1), (23, 21), (23, 22), opening=True)
        players.table.obey(orders.Resign(DARK))
    replay = replay_text(render(".mat", players.table.events))
    assert (replay.record.terms.nackgammon, replay.score, replay.illegal) == (True, (2, 0), ())
    assert (players.table.state.flags, [game.start for game in replay.record.games]) == ((), [NACKGAMMON] * 2)
