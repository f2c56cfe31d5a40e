"""Gives a replayed game its result, and holds what the file claims against it."""

from dataclasses import replace

from controller.formats.errors import FormatError, phrase
from controller.formats.record import Result
from controller.formats.replay_game import GameReplay
from controller.formats.sheet import Claim, GameSheet
from controller.rules import CHECKERS, Ending, Score, Side, Win, greatest_win


def numbers_between(game: GameSheet, following: GameSheet) -> range:
    """The game numbers that the file skips."""
    return range(game.number + 1, following.number) if game.number and following.number else range(0)


def completed_claim(written: GameSheet, following: GameSheet | None) -> Claim | None:
    """The game's `Wins`, with what it leaves out taken from the next score line."""
    claim, gain = written.claim, _gain(written, following)
    if gain is None:
        return claim
    winner, points = gain
    if claim is None:
        return Claim(_last_line(written), winner, points)
    return replace(claim, winner=claim.winner or winner, points=points if claim.points is None else claim.points)


def settle(game: GameReplay, written: GameSheet, following: GameSheet | None) -> None:
    claim = written.claim if game.result else completed_claim(written, following)
    if not claim:
        if not game.result:
            game.warn(_last_line(written), phrase("the game is unfinished"))
        return
    if game.result and written.result_ruled and claim.winner and claim.points is not None:
        ending = game.result.ending if claim.winner is game.result.winner else Ending.RESIGNATION
        game.result = Result(claim.winner, claim.points, Ending.RESIGNATION if ending is Ending.DROP else ending)
        game.warn(claim.line, phrase("the result was corrected by a person, and is not the one that the play gives"))
        return
    if not game.result:
        if not claim.winner:
            raise FormatError(
                phrase(
                    "line {line}: the columns have been lost, and only the column of 'Wins' tells who won. "
                    "Indent it by 6 spaces for the left player, or by 34 for the right",
                    line=claim.line,
                )
            )
        if claim.settled and claim.points is not None:
            game.result = Result(claim.winner, claim.points, Ending.RESIGNATION)
            game.warn(
                claim.line,
                phrase(
                    "the game was settled, for {points} to {name}", points=claim.points, name=game.names[claim.winner]
                ),
            )
            return
        if not following and _is_forfeit(game, claim.winner, claim, written):
            game.result = Result(claim.winner, _needed(game, claim.winner), Ending.RESIGNATION)
            game.warn(claim.line, phrase("{name} wins the match by forfeit", name=game.names[claim.winner]))
            return
        game.result = _resigned(game, claim.winner, claim, last=not following)
    if claim.winner is game.result.winner.opponent:
        _dispute_winner(game, game.result.winner, claim, written, following)
    else:
        _check_points(game, game.result, claim, last=not following)


def _last_line(written: GameSheet) -> int:
    return written.entries[-1].line if written.entries else written.line


def _gain(written: GameSheet, following: GameSheet | None) -> tuple[Side, int] | None:
    """Who scored how much, by the next score line."""
    if not (following and following.score) or following.score_ruled or numbers_between(written, following):
        return None
    before, after = written.score or Score(), following.score
    changes = [(side, after.of(side) - before.of(side)) for side in Side if after.of(side) != before.of(side)]
    return changes[0] if len(changes) == 1 and changes[0][1] > 0 else None


def _needed(game: GameReplay, winner: Side) -> int:
    """The points that win the match. None are needed, and none do, in a money session."""
    return max(0, game.match.terms.length - game.match.score.of(winner))


def _most_at_stake(game: GameReplay, winner: Side) -> int:
    return game.match.points(greatest_win(game.position, winner))


def _is_forfeit(game: GameReplay, winner: Side, claim: Claim, written: GameSheet) -> bool:
    """True if the match is given to a player who could not have won it in this game."""
    needed, points = _needed(game, winner), claim.points
    if needed <= _most_at_stake(game, winner):
        return False
    return (
        written.match_resigned
        or points in (needed, game.match.terms.length)
        or (claim.match_won and (points is None or points > needed))
    )


def _resigned(game: GameReplay, winner: Side, claim: Claim, *, last: bool) -> Result:
    """A resignation's result.

    As in GNU Backgammon, odd points are rounded up to a single game, gammon or backgammon.
    """
    match = game.match
    claimed = _needed(game, winner) if claim.points is None and claim.match_won else claim.points or 0
    points = match.points(next((win for win in Win if match.points(win) >= claimed), Win.BACKGAMMON))
    possible = _most_at_stake(game, winner)
    if points == claimed and points > possible and not (last and 0 < _needed(game, winner) <= possible):
        game.warn(
            claim.line,
            phrase(
                "{name} resigns {points} points, but could lose only {possible}",
                name=game.names[winner.opponent],
                points=points,
                possible=possible,
            ),
        )
    return Result(winner, points, Ending.BEAR_OFF if game.borne_off(winner) == CHECKERS else Ending.RESIGNATION)


def _dispute_winner(
    game: GameReplay, winner: Side, claim: Claim, written: GameSheet, following: GameSheet | None
) -> None:
    """Some programs put `Wins` in whichever cell is free after the last play. Only the next score tells if so."""
    names = {"given": game.names[winner.opponent], "name": game.names[winner]}
    misplaced = claim.line == _last_line(written) and not (game.result and game.result.ending is not Ending.BEAR_OFF)
    gain = _gain(written, following)
    if misplaced and not gain:
        game.warn(
            claim.line, phrase("by the column of 'Wins' the game is given to {given}, but {name} has won it", **names)
        )
    elif not (misplaced and gain and gain[0] is winner):
        game.report(claim.line, phrase("The game is given to {given}, but {name} has won it.", **names))


def _check_points(game: GameReplay, result: Result, claim: Claim, *, last: bool) -> None:
    name, needed, length = game.names[result.winner], _needed(game, result.winner), game.match.terms.length
    wins_match = 0 < needed <= result.points
    # In the deciding game, programs write what it was worth, what was needed, or the length of the match.
    usual = (result.points, needed, length) if wins_match else (result.points,)
    if claim.points is not None and claim.points not in usual:
        worth = phrase(
            "{name} is given {given}, but the game is worth {points}",
            name=name,
            given=claim.points,
            points=result.points,
        )
        if last:
            game.warn(claim.line, worth)
        else:
            game.report(claim.line, phrase("{what}.", what=worth))
    elif claim.match_won and needed and not wins_match:
        reached = game.match.score.of(result.winner) + result.points
        game.warn(
            claim.line,
            phrase(
                "{name} is said to win the match, but has only {reached} of {length} points",
                name=name,
                reached=reached,
                length=length,
            ),
        )
