"""The legal plays of a roll that a person has typed, in the order in which they fit the rest of the record."""

from dataclasses import dataclass, replace
from enum import StrEnum

from controller.match.conflicts import up_to
from controller.match.gaps import blots, next_known, sent_back
from controller.match.state import Game
from controller.match.turns import Turn
from controller.match.written import following
from controller.rules import Play, Position, Roll, Side, legal_plays
from controller.rules.restoring import carried_over, displaced

HIT_WEIGHT = 3
"""A checker that would have to be hit before the next known position counts as this many out of place."""


class Agreement(StrEnum):
    """What speaks for a play, the strongest first."""

    FITS_THE_FILE = "fits-the-file"
    """Every play that a match file gives after it can then be made."""
    LEADS_ON = "leads-on"
    """The next turn that was seen follows from it."""
    AS_RECORDED = "as-recorded"
    """The play ends in the position that is on record for this turn."""
    SAME_MOVES = "same-moves"
    """The play moves the checkers as recorded, from a position that an edit has changed."""


@dataclass(frozen=True, slots=True)
class Candidate:
    play: Play
    agreement: Agreement | None


def ranked_plays(game: Game, start: int, stop: int, side: Side, roll: Roll) -> list[Candidate]:
    """The plays of a roll that is to replace entries `start` to `stop`, best fitting first.

    A roll that cannot move has one empty play.
    """
    before, anchor = up_to(game, start).position, next_known(game, stop)
    replaced = next((entry.original or entry for entry in game.entries[start:stop] if isinstance(entry, Turn)), None)
    replaced = replaced if replaced and replaced.placed else None
    known = [anchor.before if anchor.legal else anchor.after] if anchor else []
    known += [replaced.after] if replaced and (replaced.seen or not anchor) else []

    plays = legal_plays(before, side, roll) or (Play((), before),)
    written = {play.after: following(play.after, game.entries[stop:]) for play in plays}

    def agreement(after: Position) -> Agreement | None:
        if all(written[after]):
            return Agreement.FITS_THE_FILE
        if anchor and anchor.side is not side and replace(anchor, before=after).legal:
            return Agreement.LEADS_ON
        if replaced and after == replaced.after:
            return Agreement.AS_RECORDED
        if replaced and after == carried_over(replaced.before, replaced.after, before):
            return Agreement.SAME_MOVES
        return None

    def order(candidate: Candidate) -> tuple[int, int, int, int]:
        after = candidate.play.after
        trusted = candidate.agreement is Agreement.LEADS_ON or (replaced and replaced.seen)
        rank = [*Agreement, None].index(candidate.agreement if trusted else None)
        fitting, _ = written[after]
        return -fitting, rank, sum(_distance(after, position) for position in known), blots(after.of(side))

    return sorted((Candidate(play, agreement(play.after)) for play in plays), key=order)


def _distance(position: Position, later: Position) -> int:
    return displaced(position, later) + HIT_WEIGHT * sum(sent_back(position.of(side), later.of(side)) for side in Side)
