"""A script for a recording that starts late."""

from dataclasses import replace

from controller.match.state import Game


def joined_at(script, index):
    """The same match from an entry of its first game on."""
    game = script.games[0]
    so_far = replace(game, entries=game.entries[:index], outcome=None)
    rest = Game(so_far.match, so_far.position, so_far.on_roll, game.entries[index:], game.outcome, begun=True)
    return replace(script, games=(rest, *script.games[1:]))
