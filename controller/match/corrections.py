"""A person's corrections to the record. They need no camera, so they also serve stored matches.

Each becomes one `Rewritten` event, which holds all that follows from it, so one undo takes it all back.
"""

from collections.abc import Sequence
from dataclasses import replace

from controller.match import orders
from controller.match.conflicts import played_out, up_to
from controller.match.events import (
    Event,
    GameEdit,
    GameFacts,
    MatchClosed,
    Rewrite,
    Rewritten,
    is_rewrite,
)
from controller.match.orders import Objection, Refused
from controller.match.rejudging import rejudged_game, rejudged_match
from controller.match.state import Change, Game, MatchState
from controller.match.turns import CubeCall, Entry, Outcome, Turn
from controller.rules import Cube, Ending, Match, Win

USUAL_TURN_S = 10.0
"""An inserted entry is dated this long after the one before, where there is room."""


def correct(state: MatchState, correction: orders.Correction, t: float) -> list[Event]:
    """The events that make the correction. Raises Refused."""
    if _is_stale(state, correction):
        raise Refused(Objection.STALE)
    games = [*state.past, state.game]
    match correction:
        case orders.UndoEdit():
            if (revision := before_last_edit(state)) is None:
                raise Refused(Objection.NOTHING_TO_UNDO)
            return [Rewritten(t, Rewrite.UNDO, revision=revision)]
        case orders.DismissFlag():
            if not 0 <= correction.index < len(state.flags):
                raise Refused(Objection.NO_SUCH_TURN)
            return [Rewritten(t, Rewrite.EDIT, dismissed=correction.index)]
        case orders.CorrectForfeit():
            if state.match.winner:
                raise Refused(Objection.MATCH_OVER)
            closing = MatchClosed(t, correction.side.opponent) if correction.side else None
            return [Rewritten(t, Rewrite.EDIT, closing=closing, reopened=closing is None)]
        case orders.SetDetails():
            return [_with_details(state, correction, t)]
    if not 0 <= correction.game < len(games):
        raise Refused(Objection.NO_SUCH_TURN)
    stop = correction.game + (2 if isinstance(correction, orders.MergeGames) else 1)
    games[correction.game : stop] = _corrected_games(state, correction, games[correction.game])
    return [_difference(state, games, _first_opening(state), t)]


def before_last_edit(state: MatchState) -> int | None:
    """The revision that `UndoEdit` goes back to. None if the record was last changed by play."""
    last = state.last_change
    return last[0] if last and is_rewrite(last[1], Rewrite.EDIT) else None


def only_played_since(state: MatchState, revision: int) -> bool:
    """True if the record has gone on from that earlier revision, and nothing was corrected or taken back meanwhile."""
    since = state.history[revision:]
    return bool(since) and not count_corrections(since)


def count_corrections(changes: Sequence[Change]) -> int:
    """How many of the changes corrected the record or took something back."""
    return sum(isinstance(each.event, Rewritten) and each.event.why is not Rewrite.REVISION for each in changes)


def _is_stale(state: MatchState, correction: orders.Correction) -> bool:
    """True if what the person had in view has changed. Play that has merely gone on at the table does not count."""
    if correction.revision is None or correction.revision == state.revision:
        return False
    if not only_played_since(state, correction.revision):
        return True
    if not isinstance(correction, orders.GameCorrection):
        return isinstance(correction, orders.UndoEdit | orders.CorrectForfeit)
    stop = None
    if isinstance(correction, orders.CorrectTurn | orders.ReplaceEntries):
        stop = 1 + (correction.index if isinstance(correction, orders.CorrectTurn) else correction.stop)
    then, now = (
        [game.entries[:stop] for game in (*version.past, version.game)[correction.game : correction.game + 1]]
        for version in (state.history[correction.revision].before, state)
    )
    return then != now


def _corrected_games(state: MatchState, correction: orders.GameCorrection, game: Game) -> list[Game]:
    """What takes the game's place."""
    match correction:
        case orders.CorrectTurn():
            return [_with_corrected_turn(game, correction)]
        case orders.ReplaceEntries():
            return [_with_entries(state, game, correction)]
        case orders.CorrectOutcome():
            return [replace(game, outcome=_corrected_outcome(game, correction))]
        case orders.SetStart():
            if correction.position.fault or correction.position.winner:
                raise Refused(Objection.IMPOSSIBLE_POSITION)
            first = None if correction.position == game.opening.terms.start else game.first
            opening = replace(game.opening, cube=correction.cube)
            new = replace(game, start=correction.position, first=first, opening=opening)
            return [rejudged_game(game, new, carry=True)]
        case orders.AddGame():
            return [Game(replace(game.opening, cube=Cube()), game.opening.terms.start, begun=True), game]
        case orders.RemoveGame():
            return []
        case orders.SplitGame():
            if not 0 < correction.index < len(game.entries):
                raise Refused(Objection.NO_SUCH_TURN)
            opening, entries = replace(game.opening, cube=Cube()), game.entries[correction.index :]
            second = Game(opening, opening.terms.start, entries=entries, outcome=game.outcome, begun=game.begun)
            return [rejudged_game(game, up_to(game, correction.index)), rejudged_game(game, second)]
        case orders.MergeGames():
            if correction.game == len(state.past):
                raise Refused(Objection.NO_SUCH_TURN)
            second = (*state.past, state.game)[correction.game + 1]
            return [rejudged_game(second, replace(game, entries=game.entries + second.entries, outcome=second.outcome))]


def _with_corrected_turn(game: Game, correction: orders.CorrectTurn) -> Game:
    if not 0 <= correction.index < len(game.entries):
        raise Refused(Objection.NO_SUCH_TURN)
    old = game.entries[correction.index]
    typed: orders.TypedEntry
    if isinstance(old, Turn):
        if correction.after and correction.after.fault:
            raise Refused(Objection.IMPOSSIBLE_POSITION)
        if not (old.placed or correction.after):
            raise Refused(Objection.PLAY_MISSING)
        typed = orders.TypedTurn(old.side, correction.roll or old.roll, correction.after or old.after)
    elif correction.roll or correction.after:
        raise Refused(Objection.NO_SUCH_TURN)
    else:
        typed = orders.TypedCall(old.side, old.action)
    return _spliced(game, correction.index, correction.index + 1, [typed], [old.t], carry=True)


def _with_entries(state: MatchState, game: Game, correction: orders.ReplaceEntries) -> Game:
    start, stop, typed = correction.start, correction.stop, correction.entries
    if not 0 <= start <= stop <= len(game.entries):
        raise Refused(Objection.NO_SUCH_TURN)
    if any(isinstance(entry, orders.TypedTurn) and entry.after.fault for entry in typed):
        raise Refused(Objection.IMPOSSIBLE_POSITION)
    replaced = game.entries[start:stop]
    seen = len(typed) == len(replaced) == 1 and (isinstance(replaced[0], CubeCall) or replaced[0].seen)
    times = [replaced[0].t] if seen else _times_between(state, correction)
    overrules_camera = seen and isinstance(replaced[0], Turn) and isinstance(typed[0], orders.TypedTurn)
    game = replace(game, begun=game.begun or state.seating is not None)
    return _spliced(game, start, stop, typed, times, carry=overrules_camera)


def _times_between(state: MatchState, correction: orders.ReplaceEntries) -> list[float]:
    games, count = (*state.past, state.game), len(correction.entries)
    entries = [entry for game in games for entry in game.entries]
    first = sum(len(game.entries) for game in games[: correction.game])
    earlier, later = entries[: first + correction.start], entries[first + correction.stop :]
    since = earlier[-1].t if earlier else 0.0
    step = min(USUAL_TURN_S, max(0.0, later[0].t - since) / (count + 1)) if later else USUAL_TURN_S
    if later and correction.start == 0 and correction.stop < len(games[correction.game].entries):
        since = later[0].t - step * (count + 1)  # The pause between games comes before a game's first turn.
    return [round(since + step * (place + 1), 3) for place in range(count)]


def _spliced(
    game: Game, start: int, stop: int, typed: Sequence[orders.TypedEntry], times: Sequence[float], *, carry: bool
) -> Game:
    so_far, replaced = up_to(game, start), game.entries[start:stop]
    for place, (entry, t) in enumerate(zip(typed, times, strict=True)):
        old = replaced[place] if len(replaced) == len(typed) else None
        so_far = replace(so_far, entries=(*so_far.entries, _entered(entry, old, so_far, t)))
    new = replace(game, entries=so_far.entries + game.entries[stop:])
    return rejudged_game(game, new, typed=so_far.entries[start:], carry=carry)


def _entered(typed: orders.TypedEntry, old: Entry | None, so_far: Game, t: float) -> Entry:
    """A typed entry as the record holds it. It takes over the pictures of what the camera saw in its place."""
    if isinstance(typed, orders.TypedCall):
        return CubeCall(t, typed.side, typed.action, by_hand=True, pictures=old.pictures if old else ())
    if not so_far.position_known:
        raise Refused(Objection.PLAY_MISSING)
    turn = Turn(t, typed.side, typed.roll, so_far.position, typed.after, by_hand=True)
    if isinstance(old, Turn) and (old.seen or (old.roll, old.after) == (typed.roll, typed.after)):
        turn = replace(turn, illegal=old.illegal, attempt=old.attempt, inferred=old.inferred, pictures=old.pictures)
    return turn.judged()


def _corrected_outcome(game: Game, correction: orders.CorrectOutcome) -> Outcome:
    known = played_out(game) or game.outcome
    ending = known.ending if known and known.winner is correction.winner else Ending.RESIGNATION
    if ending is Ending.DROP and correction.win is not Win.SINGLE:
        ending = Ending.RESIGNATION
    return Outcome(correction.winner, game.match.points(correction.win), ending)


def _first_opening(state: MatchState) -> Match:
    return (*state.past, state.game)[0].opening


def _with_details(state: MatchState, correction: orders.SetDetails, t: float) -> Rewritten:
    opening = _first_opening(state)
    terms, score = correction.terms or opening.terms, correction.score or opening.score
    if (terms, score) != (opening.terms, opening.score) or correction.post_crawford is not None:
        opening = Match.starting(terms, score)
        opening = replace(opening, crawford=opening.crawford and not correction.post_crawford)
    ruled = (game.opening.score for game in (*state.past, state.game)[1:] if game.score_ruled)
    won_by_ruling = terms != state.match.terms and any(Match(terms, each).winner for each in ruled)
    if opening.winner or won_by_ruling or min(score) < 0:
        raise Refused(Objection.IMPOSSIBLE_SCORE)
    edited = _difference(state, [*state.past, state.game], opening, t)
    names = (correction.light or state.light, correction.dark or state.dark)
    return replace(edited, names=names, details=correction.details)


def _difference(state: MatchState, games: Sequence[Game], opening: Match, t: float) -> Rewritten:
    """The event that turns the state's games into these, holding only what differs."""
    old, new = (*state.past, state.game), rejudged_match(games, opening)
    if state.seating is None:  # No board has been seen, so the present game still has to be set up.
        new[-1] = replace(new[-1], begun=False)
    head, tail = _shared_ends(old, new)
    edits = tuple(_game_edit(old, game) for game in new[head : len(new) - tail])
    return Rewritten(t, Rewrite.EDIT, head, len(old) - tail, edits)


def _game_edit(old: Sequence[Game], game: Game) -> GameEdit:
    source = max(range(len(old)), key=lambda index: sum(_shared_ends(old[index].entries, game.entries)))
    head, tail = _shared_ends(old[source].entries, game.entries)
    entries = game.entries[head : len(game.entries) - tail]
    facts = GameFacts(game.opening, game.start, game.first, game.outcome, game.begun, game.score_ruled)
    return GameEdit(source, head, entries, -tail or None, facts)


def _shared_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """How many items at the start, and then at the end, two sequences have in common."""
    shorter = min(len(one), len(other))
    head = next((index for index in range(shorter) if one[index] != other[index]), shorter)
    tail = next((index for index in range(shorter - head) if one[-1 - index] != other[-1 - index]), shorter - head)
    return head, tail
