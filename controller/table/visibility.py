"""Who may see what. Nothing else in the product hides anything: outputs and pages show the view that they are given."""

import math
from collections.abc import Sequence
from dataclasses import replace

from controller.feedback.view import Coaching, Role, View
from controller.match.events import Breach, Event, Rolled
from controller.match.orders import Objection
from controller.match.state import Game, MatchState
from controller.match.turns import CubeCall, Entry, Inference, Turn
from controller.referee.progress import Phase, Progress
from vision.observation import Observation

BEAT_S = 5.0
"""A silent table's list grows only to this beat, and a whole beat late, which leaves the referee time to judge."""
DICE_GONE_S = 0.5
"""Dice that appear after the board has shown none for this long have been thrown."""


class PublicDelay:
    """How far a silent table's public record goes: up to the throw before the last.

    It watches the dice itself, because even the moment at which the referee records a turn depends on the verdict.
    """

    def __init__(self, events: Sequence[Event]) -> None:
        self._until = max((event.t for event in events if isinstance(event, Rolled)), default=0.0)
        self._throws = [self._until]
        self._empty_since: float | None = None

    def see(self, observation: Observation) -> None:
        if observation.dice:
            if self._empty_since is not None and observation.t - self._empty_since >= DICE_GONE_S:
                self._throws.append(observation.t)
            self._empty_since = None
        elif observation.clear and self._empty_since is None:
            self._empty_since = observation.t

    def until(self, t: float) -> float:
        """The time of the latest play that the public may know of at time `t`."""
        while len(self._throws) > 1 and self._throws[1] <= (t // BEAT_S - 1) * BEAT_S:
            self._until = self._throws.pop(0)
        return self._until


def view_for(role: Role, whole: View, *, silent: bool, restoring: bool, until: float = math.inf) -> View:
    """`restoring` says that the director has ordered the board put back, which even a silent table must show.

    `until` comes from `PublicDelay`.
    """
    view = replace(whole, role=role)
    if view.tournament:
        view = replace(view, progress=_unaided(view.progress))
    if role is Role.DIRECTOR:
        return view
    if view.tournament:
        view = _public(view)
    if silent:
        view = _silent(view, restoring, until)
    if role is Role.SPECTATOR:
        # The link holds the table's token.
        view = replace(view, link="", sitting="", menu=None, notice=None, coaching=Coaching(view.coaching.computer))
    return view


def _unaided(progress: Progress) -> Progress:
    """The progress without what would be an aid. Until a turn has ended, checkers may be tried anywhere."""
    if progress.phase is Phase.MOVE:
        return replace(progress, stage=None, lifted=None, fault=None, put_back=(), board=progress.position)
    return progress


def _public(view: View) -> View:
    """Checkers that were only tried, and the notes of rulings, are the director's business."""
    state = view.state
    state = replace(
        state,
        flags=tuple(flag for flag in state.flags if flag.breach is not Breach.MISPLAY),
        rulings=tuple(replace(ruling, note="") for ruling in state.rulings),
    )
    return replace(view, state=state, sitting="")


def _silent(view: View, restoring: bool, until: float) -> View:
    """Built up from what is harmless, not cut down from the truth.

    Whether the table took a roll or a double as valid is itself a verdict, so neither is shown as it happens.
    """
    true = view.state
    game = _bare_game(true.game) if true.over else _game_so_far(true.game, until)
    # An unsure gammon that would win the match keeps its doubt, or the public would be given a winner too soon.
    past = tuple(_bare_game(each, unsure=number == true.unconfirmed_gammon) for number, each in enumerate(true.past))
    state = MatchState(true.light, true.dark, past, game, closing=true.closed, details=true.details)
    progress = Progress(Phase.OVER if true.over else Phase.ROLL, None, view.progress.seating, game.position)
    if restoring and view.progress.phase is Phase.RESTORE:
        progress = view.progress
    notice = view.notice if view.notice is Objection.DIRECTOR_ONLY else None
    return replace(view, state=state, progress=progress, silent=True, notice=notice, calls=(), view_faults=())


def _game_so_far(game: Game, until: float) -> Game:
    """The plays that were seen and can no longer be corrected.

    Cube actions and turns that were only inferred wait for the end of the game. Otherwise the list would grow for an
    allowed double and not for a forbidden one, and by two for a play out of turn.
    """
    plays = [entry for entry in game.entries if isinstance(entry, Turn) and entry.t <= until]
    shown = [_bare(turn) for turn in plays if turn.roll and Inference.TURN not in turn.inferred]
    if not shown:
        return Game(game.opening, game.opening.terms.start)
    return Game(game.opening, game.start, game.first, tuple(shown), begun=True)


def _bare_game(game: Game, *, unsure: bool = False) -> Game:
    outcome = game.outcome and replace(game.outcome, unsure=unsure)
    return replace(game, entries=tuple(map(_bare, game.entries)), outcome=outcome)


def _bare(entry: Entry) -> Entry:
    t = entry.t // BEAT_S * BEAT_S
    if isinstance(entry, CubeCall):
        return CubeCall(t, entry.side, entry.action)
    return Turn(t, entry.side, entry.roll, entry.before, entry.after)
