"""Which blunder to practise next: misses come back soon, and solved positions after ever longer rests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from controller.formats import Situation
from controller.progress.players import PlayerBlunder
from controller.progress.store import PracticeTry
from controller.rules import Cube, Position, Score, Side
from controller.rules.restoring import displaced

DAY_S = 24 * 3600
REST_DAYS = (1, 3, 7, 21, 60)
"""The days until a position comes back, after it has been solved once, twice and so on in a row."""
EARLY_S = 6 * 3600
"""A position is due this much early, so that one solved late in an evening is due early in the next."""
POSITIONS_BETWEEN = 3
"""Others that come before a miss does again, so that it is worked out and not just remembered."""
SHORTLIST = 12
"""The next position is the nearest to the board among this many of the worst that are due."""


@dataclass(frozen=True, slots=True)
class Flashcard:
    """A position to practise, and how the player has fared with it."""

    xgid: str
    situation: Situation
    loss: float
    """What the decision cost when it was made in a match."""
    opponent: str
    missed: bool = False
    """True if the last try was wrong."""
    streak: int = 0
    due: float = 0.0
    """When the position is next to be practised, in seconds since 1970."""

    def after(self, attempt: PracticeTry) -> "Flashcard":
        if not attempt.solved:
            return replace(self, missed=True, streak=0, due=0.0)
        if attempt.time < self.due:
            return self  # Solving it again at once shows nothing.
        rest = REST_DAYS[min(self.streak, len(REST_DAYS) - 1)] * DAY_S - EARLY_S
        return replace(self, missed=False, streak=self.streak + 1, due=attempt.time + rest)


def cards_for(blunders: Iterable[PlayerBlunder], attempts: Iterable[PracticeTry]) -> dict[str, Flashcard]:
    """A card for each blunder, under its XGID, with the player's tries applied."""
    cards: dict[str, Flashcard] = {}
    for each in blunders:
        cards.setdefault(
            xgid := each.xgid, Flashcard(xgid, each.blunder.situation, each.blunder.loss, each.match.opponent)
        )
    for attempt in attempts:
        if attempt.xgid in cards:
            cards[attempt.xgid] = cards[attempt.xgid].after(attempt)
    return cards


def next_card(
    cards: Iterable[Flashcard], shown: Sequence[str], board: Position | None, side: Side, now: float
) -> Flashcard | None:
    """The position to practise next, or None if none is due.

    `shown` holds this sitting's XGIDs so far, and the player has the `side` checkers. On a screen there is no `board`
    to be set up, and the worst comes first.
    """
    due = sorted((card for card in cards if card.due <= now), key=lambda card: -card.loss)
    rested = [card for card in due if card.xgid not in shown[-POSITIONS_BETWEEN:]]
    seen = set(shown)
    # A position that was only skipped waits until all the others have been seen.
    choices = [card for card in rested if card.missed] or [card for card in rested if card.xgid not in seen] or rested
    if not choices:
        return min(due, key=lambda card: -shown[::-1].index(card.xgid), default=None)
    if board is None:
        return choices[0]
    return min(choices[:SHORTLIST], key=lambda card: displaced(board, played_by(side, card.situation).position))


def played_by(side: Side, situation: Situation) -> Situation:
    """The same decision, with the colours exchanged if need be, so that the player keeps their seat and checkers."""
    if (situation.turn is side) != situation.doubled:
        return situation
    match, owner = situation.match, situation.match.cube.owner
    match = replace(match, score=Score(*match.score[::-1]), cube=Cube(match.cube.value, owner and owner.opponent))
    return replace(situation, position=situation.position.swapped(), turn=situation.turn.opponent, match=match)
