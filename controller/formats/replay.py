"""Checks a written match: every game, every result, and the scores that link them."""

from dataclasses import dataclass, field, replace
from functools import partial

from controller.formats.errors import FormatError, Phrase, phrase, warning
from controller.formats.gaps import play_with_gaps
from controller.formats.record import GameRecord, MatchRecord, Result
from controller.formats.replay_game import Finding, GameReplay
from controller.formats.results import completed_claim, numbers_between, settle
from controller.formats.sheet import Entry, GameSheet, MatchSheet
from controller.rules import Cube, Match, Score, Side, Terms


@dataclass(frozen=True, slots=True)
class Replay:
    """A match as its file gives it, and what is wrong with it."""

    record: MatchRecord
    illegal: tuple[Finding, ...]
    warnings: tuple[str, ...]

    @property
    def score(self) -> Score:
        return self.record.score


def replay(sheet: MatchSheet) -> Replay:
    """Checks a sheet against the rules. If it is silent on the Jacoby rule, the reading with fewer faults is taken."""
    if not sheet.games:
        raise FormatError(phrase("it holds no game. Export the match again"))
    first = _MatchReplay(sheet, sheet.terms).run()
    if sheet.jacoby_known or not _objections(first)[1]:
        return first
    return min(first, _MatchReplay(sheet, replace(sheet.terms, jacoby=True)).run(), key=_objections)


def _objections(checked: Replay | GameReplay) -> tuple[int, int]:
    return len(checked.illegal), len(checked.illegal) + len(checked.warnings)


@dataclass
class _MatchReplay:
    sheet: MatchSheet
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
        sheets = self.sheet.games
        for number, (previous, written, following) in enumerate(
            zip([None, *sheets], sheets, [*sheets[1:], None], strict=False), 1
        ):
            if written.score_ruled:
                self.due, self.past_crawford = [], False
            if missing := self._missing(previous, written) if previous and self.due else None:
                # The Crawford game may be among them.
                self.due, written = [], replace(written, crawford=False)
            game = self._check(number, written, following)
            if missing:
                warnings.append(warning(game.place(written.line), missing))
            if written.score_ruled:
                warnings.append(warning(game.place(written.line), phrase("the score was set by a ruling")))
            actions, ruled = tuple(game.actions), (written.score_ruled, written.result_ruled)
            games.append(GameRecord(game.opening, actions, game.result, game.start, *ruled))
            illegal += sorted(game.illegal, key=lambda finding: finding.line or finding.turn or 0)
            warnings += game.warnings
        light, dark = self.names.values()
        record = MatchRecord(self.terms, light, dark, tuple(games), tuple(self.sheet.tags))
        return Replay(record, tuple(illegal), tuple(warnings))

    def _missing(self, previous: GameSheet, written: GameSheet) -> Phrase | None:
        """Names the games between the two, if the score has moved on by more than the first of them explains."""
        left_out, stated = numbers_between(previous, written), written.score or Score()
        if not left_out or stated in self.due or any(stated.of(side) < self.due[0].of(side) for side in Side):
            return None
        first, last = left_out[0], left_out[-1]
        if first == last:
            return phrase("game {first} is missing from the file, so this score is not checked", first=first)
        return phrase(
            "games {first} to {last} are missing from the file, so this score is not checked", first=first, last=last
        )

    def _check(self, number: int, written: GameSheet, following: GameSheet | None) -> GameReplay:
        stated = written.score or Score()
        game = self._play(number, written, stated, following)
        if self.due and stated not in self.due:
            right = self.due[0]
            # A slip in this one line shows in the next score line, which goes on from the right score.
            if following and not following.score_ruled and following.score == _after(right, game.result):
                game = self._play(number, written, right, following)
            game.report(
                written.line,
                phrase("The score should be {right}, not {stated}.", right=_dashed(right), stated=_dashed(stated)),
            )
        elif game.opening.winner:
            game.report(
                written.line,
                phrase("A game is played although the match to {length} is over.", length=self.terms.length),
            )
        score, claim = game.opening.score, written.claim
        self.past_crawford |= not self.terms.money and max(score) >= self.terms.length - 1
        self.due = [_after(score, game.result)]
        if claim and claim.winner and claim.points is not None:
            self.due.append(score.plus(claim.winner, claim.points))
        return game

    def _play(self, number: int, written: GameSheet, score: Score, following: GameSheet | None) -> GameReplay:
        """A .mat file does not show automatic doubles, so each allowed stake is tried."""
        crawford = Match.starting(self.terms, score).crawford and not self.past_crawford
        match = Match(self.terms, score, crawford=crawford if written.crawford is None else written.crawford)
        claim = completed_claim(written, following)
        games = []
        for ties in range(self.terms.automatic_doubles + 1 if self.terms.money else 1):
            play = partial(self._play_through, number, replace(match, cube=Cube(2**ties)))
            game = play_with_gaps(play, written.entries, claim)
            settle(game, written, following)
            games.append(game)
            if not _objections(game)[1]:
                break
        return min(games, key=_objections)

    def _play_through(self, number: int, match: Match, entries: list[Entry]) -> GameReplay:
        game = GameReplay(number, match, self.terms.start, self.names, has_lines=self.sheet.has_lines)
        game.play_through(entries)
        return game


def _after(score: Score, result: Result | None) -> Score:
    return score.plus(result.winner, result.points) if result else score


def _dashed(score: Score) -> str:
    return f"{score.light}-{score.dark}"
