"""Tells what a file failed to record from what a player did wrong.

Programs leave debris in the last cells of a resigned game, and transcribers leave plays out. Neither is a fault.
"""

from collections.abc import Callable
from dataclasses import replace

from controller.formats.errors import phrase
from controller.formats.record import Turn
from controller.formats.replay_game import Finding, GameReplay, is_blank
from controller.formats.sheet import Blank, Claim, Entry, GarbledCell, WrittenCube, WrittenPlay
from controller.rules import CubeAction, Side, judge_hops

LAST_CELLS = 2
"""How many of a game's written cells may be debris: one of each player."""

Player = Callable[[list[Entry]], GameReplay]
"""Plays entries through from the start of the game."""


def play_with_gaps(play: Player, entries: list[Entry], claim: Claim | None) -> GameReplay:
    """Replays a game past its missing plays. Without a `claim` it was not resigned, so it has no debris."""
    entries, debris = _without_garble(entries) if claim else (entries, [])
    game = play(entries)
    while claim and len(debris) < LAST_CELLS and (index := _debris_at(game, entries, claim.winner)) is not None:
        debris.insert(0, entries[index].line)
        entries = entries[:index]
        game = play(entries)
    game = _without_missing_plays(play, entries, game)
    for line in dict.fromkeys(debris):
        game.warn(line, phrase("what is written at the end of the game is no possible play, and was skipped"))
    return game


def _without_garble(entries: list[Entry]) -> tuple[list[Entry], list[int]]:
    """Cuts off unreadable cells that nothing written follows, and gives their lines."""
    written = [
        index for index, entry in enumerate(entries) if not is_blank(entry) and not isinstance(entry, GarbledCell)
    ]
    end = written[-1] + 1 if written else 0
    garbled = [index for index in range(end, len(entries)) if isinstance(entries[index], GarbledCell)]
    if not garbled or len({entries[index].line for index in garbled}) > LAST_CELLS:
        return entries, []
    return entries[: garbled[0]], [entries[index].line for index in garbled]


def _debris_at(game: GameReplay, entries: list[Entry], winner: Side | None) -> int | None:
    """Where the last cells begin that make no sense, in a game that the board did not decide."""
    if game.result and winner in (None, game.result.winner):
        return None
    for index in reversed(range(max(0, len(entries) - LAST_CELLS - 1), len(entries))):
        entry = entries[index]
        if found := game.faulty.get(index):
            if isinstance(entry, WrittenCube) and entry.action is not CubeAction.DOUBLE:
                return index
            if isinstance(entry, WrittenPlay) and (found.fault if entry.hops else index >= len(entries) - LAST_CELLS):
                return index
        if not is_blank(entry) and not (index == len(entries) - 1 and _unchecked_nonsense(game, entry)):
            return index if (found or game.result) and index and _echoes(entry, entries[index - 1]) else None
    return None


def _unchecked_nonsense(game: GameReplay, entry: Entry) -> bool:
    """True if a play that follows an impossible one does not fit the last known board either."""
    if not (game.lost and isinstance(entry, WrittenPlay) and entry.roll):
        return False
    return judge_hops(game.position, entry.side, entry.roll, entry.hops).after is None


def _echoes(entry: Entry, previous: Entry) -> bool:
    """Snowie fills the resigner's cell with a copy of the one before."""
    if not (isinstance(entry, WrittenPlay) and isinstance(previous, WrittenPlay)):
        return False
    return (entry.roll, entry.hops) == (previous.roll, previous.hops)


def _without_missing_plays(play: Player, entries: list[Entry], game: GameReplay) -> GameReplay:
    """A bare roll that could be played is an illegal pass only if the later plays show that nothing was moved."""
    plays = [(index, entry) for index, entry in enumerate(entries) if isinstance(entry, WrittenPlay)]
    bare = [(index, entry) for index, entry in plays if _passed(entry, game.faulty.get(index))]
    if not bare:
        return game
    at, first = bare[0]
    played_on = any(index > at and entry.hops and entry.side is first.side for index, entry in plays)
    if max(game.faulty) == at and played_on and _in_contact(game, first):
        return game
    mended = play([*entries[:at], replace(first, blank=Blank.UNKNOWN), *entries[at + 1 :]])
    if len(bare) > LAST_CELLS:
        mended.report(
            first.line,
            phrase("The file is damaged: from here on, {count} rolls have lost their plays.", count=len(bare)),
        )
    return mended


def _passed(entry: WrittenPlay, found: Finding | None) -> bool:
    return bool(found and found.fault) and not entry.hops and entry.blank is Blank.EMPTY


def _in_contact(game: GameReplay, entry: WrittenPlay) -> bool:
    """In a race nobody overlooks a play, and later plays are legal wherever the checkers stand."""
    before = game.start
    for turn in game.actions:
        if isinstance(turn, Turn) and turn.after:
            if (turn.side, turn.roll, turn.after) == (entry.side, entry.roll, before) and before.contact:
                return True
            before = turn.after
    return False
