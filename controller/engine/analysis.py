"""GNU Backgammon's analysis of a whole match."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from controller.engine.advice import CubeAdvice
from controller.engine.engine import set_position
from controller.engine.errors import EngineFailed
from controller.engine.finding import find_gnubg
from controller.engine.process import Gnubg, check_limits
from controller.formats import CubeTurn, GameRecord, MatchRecord, Situation, Turn, write_sgf
from controller.formats.analysis import Analysis, ErrorRates, Mistake, Standing
from controller.formats.writing import Step, steps
from controller.rules import OPENING, CubeAction, Match, Move, Position, Side, find_play, judge_hops

SECONDS_PER_ACTION = 3.0
"""The time allowed. Two plies take about 0.15 s on a desktop, and an estimated ten times that on a Pi 4."""
START_UP_S = 30.0
SMALLEST_MISTAKE = 0.02
"""Equity lost. Less than this is within the error of a two-ply evaluation."""

_PLAYERS = {Side.LIGHT: "X", Side.DARK: "O"}
_OFFERS = (CubeAction.DOUBLE, CubeAction.BEAVER, CubeAction.RACCOON)
_Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Actions of one game in a row, each made in a known position. gnubg is given them as a game of their own."""

    number: int
    first: int
    """The game's place in the match, and the first action's in the game."""
    game: GameRecord


def analyse(record: MatchRecord, plies: int = 2, program: str | None = None) -> Analysis:
    """Blocks, in a gnubg of its own. Raises EngineError."""
    _check(record)
    with Gnubg(program or find_gnubg()) as gnubg:
        return analyse_with(gnubg, record, plies)


def analyse_with(gnubg: Gnubg, record: MatchRecord, plies: int) -> Analysis:
    """For a caller that may want to kill gnubg meanwhile. Raises EngineError."""
    _check(record)
    stretches = [stretch for number, game in enumerate(record.games) for stretch in _stretches(number, game)]
    if not stretches:
        return Analysis(plies, _rates({}), _rates({}), (), ())
    # Names and tags are of no use to gnubg, so they are kept from it.
    record = MatchRecord(record.terms, "", "", tuple(stretch.game for stretch in stretches))
    try:
        (gnubg.folder / "match.sgf").write_text(write_sgf(record))
    except OSError as error:
        raise EngineFailed(f"The match cannot be handed to GNU Backgammon: {error.strerror}.") from None
    commands = [
        "set beavers 3",
        "load match match.sgf",
        *(f"set analysis {decision} evaluation plies {plies}" for decision in ("chequerplay", "cubedecision")),
        "analyse match",
    ]
    actions = sum(len(game.actions) for game in record.games)
    match = gnubg.ask(commands, "match", 1, 0, 1, timeout_s=START_UP_S + actions * SECONDS_PER_ACTION)
    try:
        return _AnalysisReader(gnubg).read(stretches, match, plies)
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
        raise EngineFailed("GNU Backgammon's analysis does not fit the match.") from error


def _check(record: MatchRecord) -> None:
    if not any(game.actions for game in record.games):
        raise EngineFailed("Nothing has been played yet, so there is nothing to analyse.")
    check_limits(Match(record.terms))


def _stretches(number: int, game: GameRecord) -> Iterator[_Stretch]:
    """Leaves out what was played on a board that is not known, or that had two colours on one point."""
    first, opening, match = 0, game.match, game.match
    start: Position | None = game.start
    for index, action in enumerate([*game.actions, None]):
        sound = start is not None and not start.fault
        if isinstance(action, CubeTurn):
            match = match.after_cube(action.side, action.action)
        elif not (action and action.after and sound) or action.after.fault:
            if start and sound and first < index:
                result = None if action else game.result
                yield _Stretch(number, first, GameRecord(opening, game.actions[first:index], result, start))
            first, opening, start = index + 1, match, action.after if action else None


def _rates(stats: _Json) -> ErrorRates:
    moves, cube = stats.get("moves", {}), stats.get("cube", {})
    cube_loss = sum(loss for name, loss in cube.items() if name.startswith("err-") and name.endswith("-skill"))
    return ErrorRates(
        moves.get("error-skill", 0.0), moves.get("unforced-moves", 0), cube_loss, cube.get("close-cube", 0)
    )


class _AnalysisReader:
    """Walks our record and gnubg's side by side."""

    def __init__(self, gnubg: Gnubg) -> None:
        self._gnubg = gnubg
        self._stakes: dict[tuple[Match, Side], tuple[float, float]] = {}
        self._mistakes: list[Mistake] = []
        self._standings: list[Standing] = []

    def read(self, stretches: list[_Stretch], match: _Json, plies: int) -> Analysis:
        for stretch, theirs in zip(stretches, match["games"], strict=True):
            self._read_stretch(stretch, theirs["game"])
        light, dark = (_rates(match.get("stats", {}).get(player, {})) for player in _PLAYERS.values())
        mistakes = sorted((each for each in self._mistakes if each.loss >= SMALLEST_MISTAKE), key=lambda m: -m.loss)
        return Analysis(plies, light, dark, tuple(mistakes), tuple(self._standings))

    def _read_stretch(self, stretch: _Stretch, theirs: list[_Json]) -> None:
        number, game = stretch.number, stretch.game
        legal = {step.index for step, _ in steps(game) if isinstance(step, Step) and step.moves is not None}
        analysed: dict[str, Iterator[_Json]] = {
            kind: iter([each.get("analysis") or {} for each in theirs if each["action"] == kind])
            for kind in ("move", "double")
        }
        position, match = game.start, game.match
        offer: tuple[Situation, CubeAdvice] | None = None
        for index, action in enumerate(game.actions, stretch.first):
            if isinstance(action, Turn):
                if index - stretch.first in legal:
                    situation = Situation(position, action.side, action.roll, match)
                    self._read_play(number, index, situation, next(analysed["move"]))
                position = action.after or position
                continue
            analysis = next(analysed["double"]) if action.action in _OFFERS else {}
            if action.action is CubeAction.DOUBLE:
                situation = Situation(position, action.side, None, match)
                advice = self._advice(situation, analysis)
                offer = (situation, advice) if advice else None
            if offer:
                self._judge_cube(number, index, action, *offer)
            match = match.after_cube(action.side, action.action)

    def _judge_cube(self, game: int, index: int, call: CubeTurn, situation: Situation, advice: CubeAdvice) -> None:
        if call.action is CubeAction.DOUBLE:
            self._mistakes.append(
                Mistake(game, index, call.side, situation, advice.loss_of_doubler(doubled=True), None)
            )
        elif call.action in (CubeAction.TAKE, CubeAction.DROP):
            took = call.action is CubeAction.TAKE
            loss, best = advice.loss_of_taker(took=took), CubeAction.DROP if took else CubeAction.TAKE
            self._mistakes.append(Mistake(game, index, call.side, replace(situation, doubled=True), loss, best))

    def _read_play(self, game: int, index: int, situation: Situation, analysis: _Json) -> None:
        side, roll = situation.turn, situation.roll
        if advice := self._advice(situation, analysis):
            loss = advice.loss_of_doubler(doubled=False)
            self._mistakes.append(Mistake(game, index, side, replace(situation, roll=None), loss, CubeAction.DOUBLE))
        if not roll or not analysis.get("moves"):
            return
        best, played = analysis["moves"][0], analysis["moves"][analysis["imove"]]
        hops = [Move(start, max(end, 0)) for start, end in best["move"]]
        after = judge_hops(situation.position, side, roll, hops).after
        if play := after and find_play(situation.position, side, roll, after):
            self._mistakes.append(Mistake(game, index, side, situation, best["score"] - played["score"], play))
        chance = played["probs"][0]
        if not situation.match.terms.money:
            lost, won = self._stake(situation)
            chance = lost + (won - lost) * (played["score"] + 1) / 2
        self._standings.append(Standing(game, index, min(1.0, max(0.0, chance if side is Side.LIGHT else 1 - chance))))

    def _advice(self, situation: Situation, analysis: _Json) -> CubeAdvice | None:
        """In a match gnubg gives winning chances, which are turned into equities here."""
        if "nd-cubeful-eq" not in analysis:
            return None
        lost, won = (-1.0, 1.0) if situation.match.terms.money else self._stake(situation)
        no_double, take = (2 * (analysis[key] - lost) / (won - lost) - 1 for key in ("nd-cubeful-eq", "dt-cubeful-eq"))
        return CubeAdvice(no_double, take, 1.0, not situation.match.double_fault(situation.turn))

    def _stake(self, situation: Situation) -> tuple[float, float]:
        """The chances of the side on roll in the match, after losing and after winning a single game."""
        key = (situation.match, situation.turn)
        if key not in self._stakes:
            command = set_position(replace(situation, position=OPENING, roll=None))
            lost, won = (self._gnubg.ask([command], "eq2mwc", equity, timeout_s=START_UP_S) for equity in (-1.0, 1.0))
            self._stakes[key] = (lost, won)
        return self._stakes[key]
