"""What the best account puts on record: its games, the roll in hand, and the breaches that it proves.

These are functions of the search alone. Silent mode changes who is told, and nothing here.
"""

from collections.abc import Iterator
from dataclasses import replace

from controller.match.events import Breach, Void
from controller.match.state import Game
from controller.match.turns import Doubt, Illegal, Turn
from controller.referee.model.account import Ended, Stage
from controller.referee.model.telling import games_of
from controller.referee.model.timeline import Charge, Link
from controller.referee.search import Search
from controller.referee.steps.questions import invalidity
from controller.rules import Roll

VOIDING = {Breach.ROLL_OUT_OF_TURN: Void.OUT_OF_TURN, Breach.PREMATURE_ROLL: Void.PREMATURE}


def games(search: Search) -> tuple[Game, ...]:
    """The games, with an illegal play that can still be corrected as the last entry."""
    *past, game = games_of(search.best.link, search.doubts())
    if (turn := misplay(search)) and turn.illegal is Illegal.OPEN:
        game = replace(game, entries=(*game.entries, turn))
    return (*past, game)


def misplay(search: Search) -> Turn | None:
    """The illegal play of the turn in hand, if the mover has ended the turn on it or has been told of it."""
    state = search.best.state
    if not (state.side and (turn := state.turn) and (charge := turn.attempt) and charge.position) or state.what_if:
        return None
    proved = any(link.fact == charge for link in proved_charges(search))
    if turn.ended is not Ended.WRONG and not (proved and charge.announced):
        return None
    illegal = Illegal.OPEN if turn.ended is Ended.WRONG else None
    doubts = () if proved else (Doubt.LEGALITY,)
    return Turn(
        search.moment.still.t, state.side, turn.roll, state.position, charge.position, illegal, charge.position, doubts
    )


def proved_charges(search: Search) -> Iterator[Link]:
    """The only way to an accusation. Whatever falls short of it is a doubt, which blames nobody."""
    last = search.best.link
    for link in last.chain():
        if isinstance(link.fact, Charge) and search.proves(link):
            played_from = last.turns or link.game is not last.game
            if played_from or link.fact.breach is not Breach.WRONG_SET_UP:
                yield link


def roll_in_hand(search: Search) -> Roll | None:
    """The roll that is being played, or is waiting to be, once both dice are known."""
    state = search.best.state
    if state.stage is Stage.DOUBLED or state.what_if or (turn := state.turn) is None or void(search):
        return None
    return search.moment.likeliest(turn) if turn.known else None


def void(search: Search) -> Void | None:
    """Why the last throw does not count, for as long as nobody plays it."""
    best = search.best
    state, fact = best.state, best.link.fact
    if state.stage is Stage.TO_ROLL and isinstance(fact, Charge):
        return VOIDING.get(fact.breach)
    if state.stage is Stage.PLAYING and state.side and state.turn and not state.what_if:
        untouched = not search.moment.fit(state, state.side).strays(state.position.of(state.side))
        return invalidity(best, state.turn, search.options) if untouched else None
    return None
