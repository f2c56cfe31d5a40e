"""Turns a chain of facts into the games that the record holds, with a doubt on whatever is not sure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from controller.match.events import Breach
from controller.match.gaps import bridge
from controller.match.state import Game
from controller.match.turns import CubeCall, Doubt, Entry, Inference, Outcome, Turn
from controller.referee.model.timeline import Began, Charge, Jump, Link, Tie
from controller.rules import Position, Side
from controller.rules.restoring import carried_over

MOST_UNSEEN = 6
"""The most turns that are worked out after a blind spell."""


def games_of(last: Link, doubts: Mapping[Link, Doubt]) -> tuple[Game, ...]:
    """The record that a chain tells. The last game is the present one, begun or not."""
    links = list(last.chain())
    root = (links[-1].parent if links else last) or last
    assert root.games is not None
    *past, game = root.games
    entries, charged = list(game.entries), None
    for link in reversed(links):
        match fact := link.fact:
            case Charge(breach=Breach.MISPLAY):
                charged = doubts.get(link)
            case Charge(breach=Breach.WRONG_SET_UP):  # If it is not proved, a play may have gone unseen.
                charged = Doubt.BOARD if link in doubts else None
            case Turn() | CubeCall():
                inherited = link.game.doubt if not entries else None
                entries.append(doubted(fact, doubts.get(link), charged if isinstance(fact, Turn) else None, inherited))
                charged = None
            case Began():
                entries = _under(entries, game.start, fact.position) if fact.keeps_plays or not game.begun else []
                game = replace(game, opening=link.match, start=fact.position, first=fact.first, begun=True)
            case Tie():
                game = replace(game, opening=link.match)
            case Jump():
                entries = _across(replace(game, entries=tuple(entries)), fact)
            case Outcome():
                if doubts.get(link) is Doubt.CUBE:
                    entries[-1:] = [doubted(entry, Doubt.CUBE) for entry in entries[-1:]]
                last_doubts = {doubt for entry in entries[-1:] for doubt in entry.doubts} - {Doubt.DICE}
                unsure = (
                    fact.unsure
                    or link in doubts
                    or bool(last_doubts)
                    or any(Doubt.CUBE in entry.doubts for entry in entries)
                )
                past.append(replace(game, entries=tuple(entries), outcome=replace(fact, unsure=unsure)))
                game, entries = Game(link.match, link.match.terms.start), []
    return (*past, replace(game, entries=tuple(entries)))


def doubted(entry: Entry, *doubts: Doubt | None) -> Entry:
    """The entry with these doubts too. What a person entered is never in doubt."""
    new = [doubt for doubt in dict.fromkeys(doubts) if doubt and doubt not in entry.doubts]
    return (
        replace(entry, doubts=(*entry.doubts, *new))
        if new and not entry.by_hand and Doubt.MISSED not in entry.doubts
        else entry
    )


def _under(entries: list[Entry], wrong: Position, right: Position) -> list[Entry]:
    """The entries with their plays made from the right set-up in place of the wrong one."""

    def mended(position: Position) -> Position:
        return carried_over(wrong, position, right) or position

    return [
        replace(each, before=mended(each.before), after=mended(each.after)).judged()
        if isinstance(each, Turn) and wrong != right
        else each
        for each in entries
    ]


def _across(game: Game, jump: Jump) -> list[Entry]:
    """The entries with guessed turns that lead to the jump's position. If none do, one turn goes there directly."""
    entries = list(game.entries)
    if not jump.blind:  # Whatever it was, it may have begun in the last turns.
        entries[-2:] = [doubted(entry, Doubt.BOARD) for entry in entries[-2:]]
    moved = (jump.position, jump.side) != (game.position, game.on_roll)
    if moved and (guesses := _guesses(game.position, game.on_roll, game.opening.terms.start, jump)):
        return [*entries, *guesses]
    last = entries[-1] if entries else None
    if isinstance(last, Turn) and last.side is not jump.side and not last.by_hand:
        return [*entries[:-1], replace(last, after=jump.position, illegal=None, attempt=None, doubts=(Doubt.MISSED,))]
    passed = [_guess(jump, jump.side, game.position, game.position)] * (game.on_roll is jump.side)
    return [*entries, *passed, _guess(jump, jump.side.opponent, game.position, jump.position)]


@lru_cache(16)
def _guesses(start: Position, on_roll: Side | None, usual: Position, jump: Jump) -> tuple[Turn, ...]:
    turns = []
    for typed in bridge(start, on_roll, usual, jump.position, jump.side.opponent, MOST_UNSEEN if jump.blind else 2):
        turns.append(replace(_guess(jump, typed.side, start, typed.after), roll=typed.roll))
        start = typed.after
    return tuple(turns)


def _guess(jump: Jump, side: Side, before: Position, after: Position) -> Turn:
    return Turn(jump.t, side, None, before, after, doubts=(Doubt.MISSED,), inferred=(Inference.TURN,))
