"""The match so far, as a fold over its events."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from controller.match import events as ev
from controller.match.details import MatchDetails, SourceFile
from controller.match.table_events import TableEvent
from controller.match.turns import CubeCall, Entry, Illegal, Outcome, Turn
from controller.rules import OPENING, CubeAction, Match, Position, Roll, Score, Side, Win
from vision.profile import Seating


@dataclass(frozen=True)
class Game:
    opening: Match
    """Score, cube and Crawford at its start."""
    start: Position = OPENING
    first: Side | None = None
    """Who begins, when no opening roll decides it."""
    entries: tuple[Entry, ...] = ()
    outcome: Outcome | None = None
    begun: bool = False
    """True once the board has been set up for the game."""
    score_ruled: bool = False

    @cached_property
    def last_turn(self) -> Turn | None:
        return next((entry for entry in reversed(self.entries) if isinstance(entry, Turn)), None)

    @property
    def position(self) -> Position:
        return self.last_turn.after if self.last_turn else self.start

    @property
    def position_known(self) -> bool:
        """True unless a match file has left a play out. `position` is then the last one that was known."""
        return self.last_turn is None or self.last_turn.placed

    @property
    def on_roll(self) -> Side | None:
        """Whose turn it is, also while their double awaits an answer. None before the opening roll."""
        return self.last_turn.side.opponent if self.last_turn else self.first

    @property
    def doubled(self) -> bool:
        """True while a double awaits its answer."""
        last = self.entries[-1] if self.entries else None
        return isinstance(last, CubeCall) and last.action is CubeAction.DOUBLE and self.outcome is None

    @cached_property
    def match(self) -> Match:
        """The match's score and terms, with the cube as it stands in this game."""
        match = self.opening
        for call in self.entries:
            if isinstance(call, CubeCall):
                match = match.after_cube(call.side, call.action)
        return match


@dataclass(frozen=True)
class MatchState:
    light: str
    dark: str
    past: tuple[Game, ...]
    """The games that have ended. One from a match file may lack an outcome."""
    game: Game
    """The present game, or the next one while it is not begun. It holds the final score when the match is over."""
    roll: Roll | None = None
    """Thrown and not yet played."""
    roll_by_hand: bool = False
    seating: Seating | None = None
    flags: tuple[ev.Flagged, ...] = ()
    rulings: tuple[ev.Ruled, ...] = ()
    closing: ev.MatchClosed | None = None
    """A forfeit or an abandonment, as it was recorded. `closed` says whether it counts."""
    recording: str = ""
    details: MatchDetails = field(default_factory=MatchDetails)
    sources: tuple[SourceFile, ...] = ()
    dismissed: tuple[ev.Flagged, ...] = ()
    """Flags that a person found to be false alarms. They are no longer in `flags`."""
    rolled_by: Side | None = field(default=None, compare=False)
    """Who threw the last roll that was announced."""
    history: tuple[Change, ...] = field(default=(), compare=False, repr=False)
    """Every change to the record so far."""
    undone: tuple[int, ...] = field(default=(), compare=False)
    """The revisions that were undone and can be brought back, the next to redo last."""

    @property
    def revision(self) -> int:
        """How often the record has changed. An edit that was made with an older revision in view is stale."""
        return len(self.history)

    @property
    def games(self) -> tuple[Game, ...]:
        """The games that have begun. Events and orders count them from 0."""
        return (*self.past, self.game) if self.game.begun or self.game.entries else self.past

    @property
    def played_games(self) -> list[Game]:
        """The games in which something was played. A board that was only set up again is none of them."""
        return [game for game in self.games if game.entries or game.outcome]

    @property
    def mirrored(self) -> bool:
        """True if the home boards are on light's left."""
        return bool(self.seating and self.seating.home_on_left != self.seating.light_on_top)

    @property
    def match(self) -> Match:
        return self.game.match

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def on_roll(self) -> Side | None:
        return self.game.on_roll

    @property
    def roller(self) -> Side | None:
        """Who is to play `roll`. It is not the side on roll at the opening, or past a player who is closed out."""
        return (self.rolled_by or self.on_roll) if self.roll else None

    @property
    def closed(self) -> ev.MatchClosed | None:
        """The forfeit or abandonment that ended the match. It lapses if corrected games had decided the match."""
        return self.closing if self.closing and self.match.winner is None else None

    @property
    def winner(self) -> Side | None:
        if self.closed:
            return self.closed.winner
        return self._first_to_length if self.unconfirmed_gammon is None else None

    @property
    def _first_to_length(self) -> Side | None:
        """Who has the points. After a correction both may, and then the games after the deciding one do not count."""
        openings = (game.opening for game in reversed((*self.past, self.game)))
        return next((each.winner for each in openings if min(each.score) < each.terms.length), None)

    @property
    def overrun(self) -> int | None:
        """The first game that is on record though the match was won before it."""
        late = (at for at, game in enumerate(self.games) if game.opening.winner and (game.entries or game.outcome))
        return next(late, None)

    def revisions_in_force(self) -> Iterator[int]:
        """The revisions whose changes make up the record, newest first. Those that were undone are passed over."""
        revision = self.revision
        while revision:
            event = self.history[revision - 1].event
            if isinstance(event, ev.Rewritten) and event.revision is not None:
                revision = event.revision
            else:
                yield revision
                revision -= 1

    @property
    def last_change(self) -> tuple[int, ev.Event] | None:
        """The newest change that is in force, with the revision before it."""
        return next(((each - 1, self.history[each - 1].event) for each in self.revisions_in_force()), None)

    @property
    def unconfirmed_gammon(self) -> int | None:
        """The game whose unsure gammon would have won a match at a table. Play goes on until somebody confirms it."""
        if (winner := self._first_to_length) is None or self.recording:
            return None
        extra = {
            number: game.outcome.points - game.match.points(Win.SINGLE)
            for number, game in enumerate(self.past)
            if game.outcome and game.outcome.unsure and game.outcome.winner is winner
        }
        short = self.match.score.of(winner) - sum(extra.values()) < self.match.terms.length
        return max(number for number, points in extra.items() if points > 0) if short else None

    @property
    def over(self) -> bool:
        return self.closed is not None or self.winner is not None

    @property
    def under_way(self) -> bool:
        """True if something has been played, and the match is not over."""
        return not self.over and any(game.entries for game in self.games)

    def name(self, side: Side) -> str:
        return self.light if side is Side.LIGHT else self.dark

    @property
    def precious_pictures(self) -> frozenset[float]:
        """The times of the pictures that must never be dropped: of illegal and unsure turns, and of breaches."""
        entries = [entry for game in self.games for entry in game.entries]
        disputed = [entry for entry in entries if entry.unsure or (isinstance(entry, Turn) and entry.illegal)]
        return frozenset(t for entry in disputed for t in entry.pictures) | {flag.t for flag in self.flags}

    @property
    def open_illegal(self) -> Turn | None:
        """The illegal play that can still be corrected."""
        turn = self.game.last_turn
        return turn if turn and turn.illegal is Illegal.OPEN else None


@dataclass(frozen=True, slots=True)
class Change:
    """An event that changed the record, and the state that it found."""

    event: ev.Event
    before: MatchState


LEAVES_RECORD = (
    ev.MatchStarted,
    ev.Filmed,
    ev.Seated,
    ev.Rolled,
    ev.Voided,
    ev.Flagged,
    ev.FlagWithdrawn,
    ev.Ruled,
    ev.Remark,
    TableEvent,
)
"""The events that make no new revision. Stored undos count revisions: never move a kind in or out."""


def count_unsure(state: MatchState) -> int:
    """Turns, cube actions and results that a person should look at."""
    return sum(item.unsure for game in state.games for item in (*game.entries, game.outcome) if item)


def fold(events: Iterable[ev.Event]) -> MatchState:
    """The state after all the events. Raises ValueError unless the first one starts a match."""
    rest = iter(events)
    first = next(rest, None)
    if not isinstance(first, ev.MatchStarted):
        raise ValueError("a match's events begin with MatchStarted")
    return reduce(apply, rest, _started(first))


def apply(state: MatchState, event: ev.Event) -> MatchState:
    """The state after one more event: the same object if it changes nothing."""
    after = _changed(state, event)
    if isinstance(event, LEAVES_RECORD):
        return after
    change = Change(event, _copy(state, history=(), undone=()))
    return _copy(after, history=(*state.history, change), undone=_undone(state, event))


def _copy(state: MatchState, **changes: object) -> MatchState:
    """Does what `dataclasses.replace` does, in a tenth of the time. A fold makes three copies for each turn."""
    copy = object.__new__(MatchState)
    vars(copy).update(vars(state), **changes)
    return copy


def _undone(state: MatchState, event: ev.Event) -> tuple[int, ...]:
    """Going back can be redone until the record changes in any other way."""
    if ev.is_rewrite(event, ev.Rewrite.REDO):
        return state.undone[:-1]
    return (*state.undone, state.revision) if ev.is_rewrite(event, ev.Rewrite.REWIND, ev.Rewrite.UNDO) else ()


def _changed(state: MatchState, event: ev.Event) -> MatchState:
    game = state.game
    match event:
        case ev.MatchStarted():
            return _started(event)
        case ev.GameStarted():
            if not game.last_turn:
                opening = replace(game.opening, cube=event.cube or game.opening.cube)
                game = replace(game, opening=opening, start=event.position, first=event.on_roll)
            return replace(state, game=replace(game, begun=True), seating=event.seating)
        case ev.Filmed():
            return replace(state, sources=event.sources)
        case ev.Seated():
            return replace(state, seating=event.seating)
        case ev.Rolled():
            return replace(state, roll=event.roll, roll_by_hand=event.by_hand, rolled_by=event.side)
        case ev.Voided():
            if event.reason is ev.Void.TIE:
                game = replace(game, opening=game.opening.after_tied_opening())
            return replace(state, game=game, roll=None, roll_by_hand=False)
        case ev.Played(turn=entry) | ev.Cubed(call=entry):
            return _copy(state, game=replace(game, entries=(*game.entries, entry)), roll=None, roll_by_hand=False)
        case ev.Rewritten(revision=int(revision)):
            return _restored(state, state.history[revision].before)
        case ev.Rewritten():
            return _rewritten(state, event)
        case ev.GameEnded():
            if event.game == len(state.past):
                following = Game(game.opening, game.opening.terms.start)
                state = replace(state, past=(*state.past, game), game=following, roll=None, roll_by_hand=False)
            return _with_game(state, event.game, replace(state.past[event.game], outcome=event.outcome))
        case ev.Flagged():
            return replace(state, flags=(*state.flags, event))
        case ev.FlagWithdrawn():
            return _without_flag(state, event.index)
        case ev.Ruled():
            return replace(state, rulings=(*state.rulings, event))
        case ev.ScoreSet():
            return replace(state, game=_with_score(game, event.score), closing=state.closed)
        case ev.SkippedTo():
            following = Game(event.opening, event.opening.terms.start, score_ruled=True)
            return replace(state, past=(*state.past, game) if game.entries else state.past, game=following)
        case ev.MatchClosed():
            return replace(state, closing=event, roll=None, roll_by_hand=False)
        case ev.Remark() | TableEvent():
            return state


def _started(event: ev.MatchStarted) -> MatchState:
    offer = (CubeCall(event.t, event.on_roll, CubeAction.DOUBLE),) if event.doubled and event.on_roll else ()
    start = event.match.terms.start if event.position == OPENING and event.on_roll is None else event.position
    game = Game(event.match, start, event.on_roll, offer)
    state = MatchState(event.light, event.dark, (), game, event.roll, bool(event.roll))
    return replace(state, recording=event.recording, details=event.details, sources=event.sources)


def _rewritten(state: MatchState, event: ev.Rewritten) -> MatchState:
    old = (*state.past, state.game)
    games = list(old)
    games[event.start : event.stop] = (_edited_game(old[edit.source], edit) for edit in event.games)
    if event.why is ev.Rewrite.REWIND:
        game = replace(games[-1], outcome=None)
        if event.roll and not game.entries:
            game = replace(game, first=game.first or old[event.start].entries[0].side)
        state = replace(state, past=tuple(games[:-1]), game=game, closing=None, rolled_by=None)
        return replace(state, roll=event.roll, roll_by_hand=bool(event.roll))
    light, dark = event.names or (state.light, state.dark)
    new = replace(state, light=light, dark=dark, past=tuple(games[:-1]), game=games[-1])
    was_due, is_due = ((each.on_roll, each.game.begun, each.game.doubled) for each in (state, new))
    if event.why is ev.Rewrite.EDIT and is_due != was_due:
        new = replace(new, roll=None, roll_by_hand=False)
    if (index := event.dismissed) is not None:
        new = replace(_without_flag(new, index), dismissed=(*state.dismissed, state.flags[index]))
    closing = None if event.reopened else event.closing or state.closing
    return replace(new, details=event.details or state.details, closing=closing)


def _edited_game(source: Game, edit: ev.GameEdit) -> Game:
    entries = (*source.entries[: edit.head], *edit.entries, *(() if edit.rest is None else source.entries[edit.rest :]))
    facts = edit.facts or source
    return Game(facts.opening, facts.start, facts.first, entries, facts.outcome, facts.begun, facts.score_ruled)


def _without_flag(state: MatchState, index: int) -> MatchState:
    return replace(state, flags=(*state.flags[:index], *state.flags[index + 1 :]))


def _restored(state: MatchState, earlier: MatchState) -> MatchState:
    """The earlier record, with what has been seen and ruled since."""
    raised = sorted((*state.flags, *state.dismissed), key=lambda flag: flag.t)
    flags = tuple(flag for flag in raised if flag not in earlier.dismissed)
    if state.roll and earlier.game.entries and earlier.game.entries[-1:] == state.game.entries[-1:]:
        earlier = replace(earlier, roll=state.roll, roll_by_hand=state.roll_by_hand, rolled_by=state.rolled_by)
    return replace(earlier, seating=state.seating, flags=flags, rulings=state.rulings, sources=state.sources)


def _with_game(state: MatchState, index: int, game: Game) -> MatchState:
    """Puts a game in its place, and carries its outcome into the scores of the later ones."""
    games = [*state.past, state.game]
    games[index] = game
    for later in range(index + 1, len(games)):
        earlier, game = games[later - 1], games[later]
        if earlier.outcome and not game.score_ruled:
            opening = earlier.opening.after_game(earlier.outcome.winner, earlier.outcome.points)
            games[later] = replace(game, opening=replace(opening, cube=game.opening.cube) if game.begun else opening)
    return replace(state, past=tuple(games[:-1]), game=games[-1])


def _with_score(game: Game, score: Score) -> Game:
    old = game.opening
    past_crawford = max(old.score) == old.terms.length - 1 and not old.crawford
    crawford = Match.starting(old.terms, score).crawford and not past_crawford
    return replace(game, opening=replace(old, score=score, crawford=crawford), score_ruled=True)
