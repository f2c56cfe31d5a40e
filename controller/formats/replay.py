"""Checks a written match: every game, every result, and the scores that link them."""

from dataclasses import dataclass, field, replace

from controller.formats.errors import FormatError
from controller.formats.record import GameRecord, MatchRecord, Result
from controller.formats.replay_game import Finding, GameReplay
from controller.formats.sheet import Claim, GameSheet, Sheet
from controller.rules import Cube, Ending, Match, Score, Side, Terms, Win, greatest_win


@dataclass(frozen=True, slots=True)
class Replay:
    """A game in which a play cannot be applied keeps its result, and its turns up to that play."""

    record: MatchRecord
    illegal: tuple[Finding, ...]
    warnings: tuple[str, ...]

    @property
    def score(self) -> Score:
        return self.record.score


def replay(sheet: Sheet) -> Replay:
    """Where the file does not say whether the Jacoby rule was used, the reading with fewer faults is taken."""
    first = _MatchReplay(sheet, sheet.terms).run()
    if sheet.jacoby_known or not _objections(first)[1]:
        return first
    return min(first, _MatchReplay(sheet, replace(sheet.terms, jacoby=True)).run(), key=_objections)


def _objections(checked: Replay | GameReplay) -> tuple[int, int]:
    return len(checked.illegal), len(checked.illegal) + len(checked.warnings)


@dataclass
class _MatchReplay:
    sheet: Sheet
    terms: Terms
    past_crawford: bool = False
    due: list[Score] = field(default_factory=list)
    """The right score before the next game, then any that follows from a mistake which is already reported."""

    @property
    def names(self) -> dict[Side, str]:
        return {Side.LIGHT: self.sheet.light or "Light", Side.DARK: self.sheet.dark or "Dark"}

    def run(self) -> Replay:
        games: list[GameRecord] = []
        illegal: list[Finding] = []
        warnings = list(self.sheet.warnings)
        for number, written in enumerate(self.sheet.games, 1):
            following = self.sheet.games[number].score if number < len(self.sheet.games) else None
            game = self._check(number, written, following)
            games.append(GameRecord(game.opening, tuple(game.actions), game.result, game.start))
            illegal += sorted(game.illegal, key=lambda finding: finding.line)
            warnings += game.warnings
        light, dark = self.names.values()
        record = MatchRecord(self.terms, light, dark, tuple(games), tuple(self.sheet.tags))
        return Replay(record, tuple(illegal), tuple(warnings))

    def _check(self, number: int, written: GameSheet, following: Score | None) -> GameReplay:
        stated = written.score or Score()
        game = self._play(number, written, stated, following)
        if self.due and stated not in self.due:
            right = self.due[0]
            # A slip in this one line shows in the next score line, which goes on from the right score.
            if following and following == _after(right, game.result):
                game = self._play(number, written, right, following)
            game.report(written.line, f"The score should be {_dashed(right)}, not {_dashed(stated)}.")
        elif game.opening.winner:
            game.report(written.line, f"A game is played although the match to {self.terms.length} is over.")
        score, claim = game.opening.score, written.claim
        self.past_crawford |= not self.terms.money and max(score) >= self.terms.length - 1
        self.due = [_after(score, game.result)]
        if claim and claim.winner and claim.points is not None:
            self.due.append(score.plus(claim.winner, claim.points))
        return game

    def _play(self, number: int, written: GameSheet, score: Score, following: Score | None) -> GameReplay:
        """A .mat file does not show automatic doubles, so each allowed stake is tried."""
        crawford = Match.starting(self.terms, score).crawford and not self.past_crawford
        match = Match(self.terms, score, crawford=crawford if written.crawford is None else written.crawford)
        games = []
        for ties in range(self.terms.automatic_doubles + 1 if self.terms.money else 1):
            game = GameReplay(number, replace(match, cube=Cube(2**ties)), self.sheet.start, self.names)
            game.play_through(written.entries)
            _settle(game, written, following)
            games.append(game)
            if not _objections(game)[1]:
                break
        return min(games, key=_objections)


def _after(score: Score, result: Result | None) -> Score:
    return score.plus(result.winner, result.points) if result else score


def _dashed(score: Score) -> str:
    return f"{score.light}-{score.dark}"


def _settle(game: GameReplay, written: GameSheet, following: Score | None) -> None:
    """Gives the game its result, and holds what the file claims against it."""
    claim = written.claim
    if not game.result:
        claim = _completed(claim, written, following)
        if not claim:
            game.warn(written.entries[-1].line if written.entries else written.line, "the game is unfinished")
            return
        if not claim.winner:
            raise FormatError(
                f"line {claim.line}: the columns have been lost, and only the column of 'Wins' tells who won. "
                "Indent it by 6 spaces for the left player, or by 34 for the right"
            )
        game.result = _resigned(game, claim.line, claim.winner, claim.points)
    if not claim:
        return
    winner, points, name = game.result.winner, game.result.points, game.names[game.result.winner]
    if claim.winner is winner.opponent:
        game.report(claim.line, f"The game is given to {game.names[claim.winner]}, but {name} has won it.")
    elif claim.points not in (None, points):
        worth = f"{name} is given {claim.points}, but the game is worth {points}"
        if following:
            game.report(claim.line, f"{worth}.")
        else:
            game.warn(claim.line, worth)


def _completed(claim: Claim | None, written: GameSheet, following: Score | None) -> Claim | None:
    """The claim, with what it leaves out taken from the next score line."""
    before = written.score or Score()
    gains = [(side, following.of(side) - before.of(side)) for side in Side if following]
    changes = [(side, points) for side, points in gains if points]
    if len(changes) != 1 or changes[0][1] < 0:
        return claim
    winner, points = changes[0]
    if claim is None:
        return Claim(written.entries[-1].line if written.entries else written.line, winner, points)
    return Claim(claim.line, claim.winner or winner, points if claim.points is None else claim.points)


def _resigned(game: GameReplay, line: int, winner: Side, points: int | None) -> Result:
    """As in GNU Backgammon, an odd number is rounded up to a single game, a gammon or a backgammon."""
    match = game.match
    win = next((win for win in Win if match.points(win) >= (points or 0)), Win.BACKGAMMON)
    possible = match.points(greatest_win(game.position, winner))
    if match.points(win) == points and points > possible and not game.lost:
        game.warn(line, f"{game.names[winner.opponent]} resigns {points} points, but could lose only {possible}")
    return Result(winner, match.points(win), Ending.RESIGNATION)
