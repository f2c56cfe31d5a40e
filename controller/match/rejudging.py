"""After a person has changed the record, the rules judge again whatever follows: turns, results and scores.

Nothing becomes an illegal play in this way. An entry that stops fitting gets `Doubt.MISFIT`, which blames nobody.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from controller.match.conflicts import conflict_at, played_out, result_conflict, up_to
from controller.match.state import Game
from controller.match.turns import Doubt, Entry, Illegal, Outcome, Turn
from controller.match.written import placed_after
from controller.rules import Ending, Match, Position, Roll, Side, Win
from controller.rules.restoring import carried_over


def rejudged_game(old: Game, new: Game, *, typed: Collection[Entry] = (), carry: bool = False) -> Game:
    """`new` is an edited copy of `old`. Its entries are made to follow one another, and its outcome to follow them.

    `typed` are the entries that the person has just entered, which stand as they are. With `carry` the person has
    overruled the camera, so later turns make the same moves from the new position. Without it, the positions that the
    camera saw stay.
    """
    # By identity: an imported match has no times, so two doubles or two dances can be equal.
    places = {id(entry): index for index, entry in enumerate(old.entries)}
    game = replace(new, entries=(), outcome=None)
    if new.first and new.entries:
        game = replace(game, first=new.entries[0].side)
    for index, entry in enumerate(new.entries):
        place = places.get(id(entry))
        is_typed = any(entry is new_entry for new_entry in typed)
        moved = place is None or up_to(old, place).position != game.position
        if isinstance(entry, Turn) and (entry.written is not None or not entry.placed):
            entry = placed_after(game, entry)
        elif isinstance(entry, Turn) and moved and entry.before != game.position:
            # Past a board that is not known, there are no moves to carry over: only the position after them counts.
            anchored = game.position_known and (place is None or up_to(old, place).position_known)
            entry = _from_position(entry, game.position, carry) if anchored else replace(entry, before=game.position)
        game = replace(game, entries=(*game.entries, entry))
        if not is_typed:
            conflict = conflict_at(game, index)
            known = place is not None and conflict == conflict_at(old, place)
            misfit = bool(conflict) and (not known or Doubt.MISFIT in new.entries[index].doubts)
            game = replace(game, entries=(*game.entries[:-1], _marked(entry, misfit)))
    game = replace(game, outcome=_outcome(old, game, new.outcome))
    if game.outcome and result_conflict(game) and not result_conflict(old):
        return replace(game, outcome=replace(game.outcome, unsure=True))
    return game


def rejudged_match(games: Sequence[Game], opening: Match) -> list[Game]:
    """Every game at the score that the earlier ones give, from `opening` on.

    A game without an outcome is given one, unless it is the last or the next game's score does not depend on it.
    """
    games = list(games)
    if len(games) > 1 and not (games[-1].begun or games[-1].entries or games[-1].outcome or games[-2].outcome):
        games.pop()
    result: list[Game] = []
    for index, game in enumerate(games):
        if index and game.score_ruled:
            crawford = game.opening.crawford and Match.starting(opening.terms, game.opening.score).crawford
            opening = replace(game.opening, terms=opening.terms, crawford=crawford)
        if opening.terms.cube:
            opening = replace(opening, cube=game.opening.cube)
        if opening != game.opening:
            start = opening.terms.start if game.start == game.opening.terms.start else game.start
            game = rejudged_game(game, replace(game, opening=opening, start=start), carry=True)
        if game.outcome is None and index < len(games) - 1 and not games[index + 1].score_ruled:
            game = replace(game, outcome=_guessed_outcome(game))
        result.append(game)
        if game.outcome:
            opening = opening.after_game(game.outcome.winner, game.outcome.points)
    return result if result and result[-1].outcome is None else [*result, Game(opening, opening.terms.start)]


def _from_position(turn: Turn, before: Position, carry: bool) -> Turn:
    """The turn when it begins elsewhere. It ends where it did if it can, or else where the same moves lead."""
    original = turn.original or turn
    if before == original.before:
        return original
    attempt = original.attempt and carried_over(original.before, original.attempt, before)
    same_moves = carried_over(original.before, original.after, before) if carry or not original.seen else None
    if original.before == original.after and original.roll is None:
        same_moves = before
    moved = replace(original, before=before, attempt=attempt, original=original)
    for after in (original.after, turn.after, same_moves):
        if after and replace(moved, after=after).legal:
            return replace(moved, after=after).judged()
    if original.illegal in (Illegal.OPEN, Illegal.STOOD) and same_moves and not same_moves.fault:
        return replace(moved, after=same_moves).judged()
    return replace(moved, after=turn.after, illegal=None, attempt=None)


def _marked(entry: Entry, misfit: bool) -> Entry:
    if misfit == (Doubt.MISFIT in entry.doubts):
        return entry
    others = tuple(doubt for doubt in entry.doubts if doubt is not Doubt.MISFIT)
    return replace(entry, doubts=(*others, Doubt.MISFIT) if misfit else others)


def _outcome(old: Game, game: Game, recorded: Outcome | None) -> Outcome | None:
    """A result that a person set stays for as long as the play gives the same one as it did then."""
    was, now = played_out(old), played_out(game)
    if now:
        if recorded is None and game.last_turn and game.last_turn.illegal is Illegal.OPEN:
            return None
        return recorded if recorded and now == was else now
    if recorded is None or (was and recorded.ending is not Ending.RESIGNATION and game.position_known):
        return None
    if _last_throw(old) != _last_throw(game):
        recorded = replace(recorded, unplayed=None)
    if all(game.match.points(win) == old.match.points(win) for win in Win):
        return recorded
    win = Win(min(max(recorded.points // old.match.cube.value, Win.SINGLE), Win.BACKGAMMON))
    return replace(recorded, points=game.match.points(win))


def _last_throw(game: Game) -> tuple[Side, Roll | None] | None:
    return (game.last_turn.side, game.last_turn.roll) if game.last_turn else None


def _guessed_outcome(game: Game) -> Outcome:
    """An unsure win for the leader in the race, for a game that breaks off though another follows."""
    return Outcome(min(Side, key=game.position.pips), game.match.points(Win.SINGLE), Ending.RESIGNATION, unsure=True)
