"""GNU Backgammon's analysis of a game, turn by turn, so that only turns that have changed are analysed again."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from controller.engine.engine import set_position
from controller.engine.errors import EngineFailed
from controller.engine.process import Gnubg, check_limits
from controller.feedback.advice import Advice, Chances, CubeAdvice, RankedPlay, shortlist
from controller.formats import CubeTurn, GameRecord, MatchRecord, Situation, Turn, write_sgf, write_xgid
from controller.formats.analysis import ErrorRates
from controller.rules import (
    OPENING,
    CubeAction,
    CubeFault,
    Match,
    Move,
    Position,
    Side,
    find_play,
    is_legal,
    judge_hops,
)

TIMEOUT_S = 60.0
"""The time allowed for one turn, start-up included.

Two plies take about 0.15 s on a desktop, and by estimate ten times that on a Pi.
"""

_PLAYERS = {Side.LIGHT: "X", Side.DARK: "O"}
_Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Episode:
    """What is analysed at one go: a legal turn, or a double with its answers."""

    first: int
    """The place of its first action in the game."""
    situation: Situation
    """The situation before the episode, with the roll if it is a turn."""
    actions: tuple[Turn | CubeTurn, ...]

    @property
    def key(self) -> str:
        """Episodes with the same key have the same evaluation, in whatever game they stand."""
        terms = self.situation.match.terms
        made = [str(action.action) if isinstance(action, CubeTurn) else action.after for action in self.actions]
        facts = [write_xgid(self.situation), terms.cube, terms.crawford, terms.nackgammon, made]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Evaluation:
    """What GNU Backgammon says of an episode."""

    advice: Advice
    """The cube decision, the best few plays, and the play that was made."""
    light: ErrorRates
    dark: ErrorRates
    luck: float | None = None
    """The equity that the roll gave its player, against the average roll."""
    standing: float | None = None
    """Light's chance after the play: of the match, or in a money session of the game."""

    def of(self, side: Side) -> ErrorRates:
        return self.light if side is Side.LIGHT else self.dark


def episodes(game: GameRecord) -> Iterator[Episode]:
    """Leaves out what is illegal, and what was played on a board that is not known or has two colours on a point."""
    match = game.match
    position: Position | None = game.start
    for index, action in enumerate(game.actions):
        if position and not (position.fault or position.winner or match.winner):
            if isinstance(action, Turn):
                if action.roll and action.after and is_legal(position, action.side, action.roll, action.after):
                    yield Episode(index, Situation(position, action.side, action.roll, match), (action,))
            elif action.action is CubeAction.DOUBLE and match.double_fault(action.side) in (None, CubeFault.DEAD_CUBE):
                yield Episode(index, Situation(position, action.side, None, match), _exchange(game, index))
        if isinstance(action, Turn):
            position = action.after
        else:
            match = match.after_cube(action.side, action.action)


def _exchange(game: GameRecord, first: int) -> tuple[Turn | CubeTurn, ...]:
    """The double at `first`, and the answers to it."""
    actions = [game.actions[first]]
    for action in game.actions[first + 1 :]:
        if isinstance(action, Turn) or action.action is CubeAction.DOUBLE or action.side is actions[-1].side:
            break
        actions.append(action)
    return tuple(actions)


class Evaluator:
    """Gives one gnubg each episode as a game of its own. It blocks, and raises EngineError."""

    def __init__(self, gnubg: Gnubg, plies: int) -> None:
        self.gnubg, self._plies = gnubg, plies
        self._stakes: dict[tuple[Match, Side], tuple[float, float]] = {}

    def evaluate(self, episode: Episode) -> Evaluation:
        match = episode.situation.match
        check_limits(match)
        game = GameRecord(match, episode.actions, None, episode.situation.position)
        try:
            (self.gnubg.folder / "match.sgf").write_text(write_sgf(MatchRecord(match.terms, "", "", (game,))))
        except OSError as error:
            raise EngineFailed(f"The match cannot be handed to GNU Backgammon: {error.strerror}.") from None
        commands = [
            "set beavers 3",
            "load match match.sgf",
            *(f"set analysis {part} evaluation plies {self._plies}" for part in ("chequerplay", "cubedecision")),
            "analyse match",
        ]
        answer = self.gnubg.ask(commands, "match", 1, 0, 1, timeout_s=TIMEOUT_S)
        try:
            return self._read(episode.situation, answer)
        except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
            raise EngineFailed("GNU Backgammon's analysis does not fit the match.") from error

    def _read(self, situation: Situation, answer: _Json) -> Evaluation:
        action = next(each for each in answer["games"][0]["game"] if each["action"] in ("move", "double"))
        analysis = action.get("analysis") or {}
        light, dark = (_rates(answer.get("stats", {}).get(player, {})) for player in _PLAYERS.values())
        moves = analysis.get("moves") or []
        made = moves[analysis["imove"]] if moves else None
        plays = tuple(_ranked(situation, move) for move in shortlist(moves, made))
        advice = Advice(plays, self._cube(situation, analysis))
        return Evaluation(advice, light, dark, analysis.get("luck-value"), made and self._standing(situation, made))

    def _standing(self, situation: Situation, made: _Json) -> float:
        chance: float = made["probs"][0]
        if not situation.match.terms.money:
            lost, won = self._stake(situation)
            chance = lost + (won - lost) * (made["score"] + 1) / 2
        return min(1.0, max(0.0, chance if situation.turn is Side.LIGHT else 1 - chance))

    def _cube(self, situation: Situation, analysis: _Json) -> CubeAdvice | None:
        """The cube decision in an analysis.

        In a match gnubg gives winning chances, which are turned into equities here.
        """
        if "nd-cubeful-eq" not in analysis:
            return None
        lost, won = (-1.0, 1.0) if situation.match.terms.money else self._stake(situation)
        no_double, take = (2 * (analysis[key] - lost) / (won - lost) - 1 for key in ("nd-cubeful-eq", "dt-cubeful-eq"))
        may_double = not situation.match.double_fault(situation.turn)
        return CubeAdvice(no_double, take, 1.0, may_double, Chances(*analysis["probs"]))

    def _stake(self, situation: Situation) -> tuple[float, float]:
        """The chances of the side on roll in the match, after losing and after winning a single game."""
        key = (situation.match, situation.turn)
        if key not in self._stakes:
            command = set_position(replace(situation, position=OPENING, roll=None))
            lost, won = (self.gnubg.ask([command], "eq2mwc", equity, timeout_s=TIMEOUT_S) for equity in (-1.0, 1.0))
            self._stakes[key] = (lost, won)
        return self._stakes[key]


def _ranked(situation: Situation, move: _Json) -> RankedPlay:
    position, side, roll = situation.position, situation.turn, situation.roll
    hops = [Move(start, max(end, 0)) for start, end in move["move"]]
    after = roll and judge_hops(position, side, roll, hops).after
    if not (play := roll and after and find_play(position, side, roll, after)):
        raise ValueError("gnubg's play is not legal")
    return RankedPlay(play, move["score"], Chances(*move["probs"]), rough="evalcontext" in move)


def _rates(stats: _Json) -> ErrorRates:
    moves, cube = stats.get("moves", {}), stats.get("cube", {})
    cube_loss = sum(loss for name, loss in cube.items() if name.startswith("err-") and name.endswith("-skill"))
    return ErrorRates(
        moves.get("error-skill", 0.0), moves.get("unforced-moves", 0), cube_loss, cube.get("close-cube", 0)
    )
