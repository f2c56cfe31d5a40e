"""Advice from GNU Backgammon that never keeps its caller waiting."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from controller.engine.errors import EngineFailed
from controller.engine.finding import find_gnubg
from controller.engine.process import Gnubg, check_limits
from controller.engine.strength import Strength
from controller.feedback.advice import Advice, Chances, CubeAdvice, RankedPlay, shortlist
from controller.formats import FormatError, Situation, write_gnubg_id
from controller.formats.mat_row import read_hops
from controller.rules import Cube, Position, Score, Side, Win, find_play, judge_hops, legal_plays, win_kind

TIMEOUT_S = 30.0
"""The time allowed for an answer. It is far above a Pi 4's slowest at two plies, start-up included."""

_T = TypeVar("_T")


def set_position(situation: Situation) -> str:
    """The command that sets it up. The side on roll is always made light, or gnubg would swap the players."""
    check_limits(situation.match)
    if situation.position.fault or situation.position.winner or situation.match.winner:
        raise EngineFailed("GNU Backgammon cannot judge this position: it is impossible, or the game is over.")
    turn, match = situation.turn, situation.match
    owner = match.cube.owner and (Side.LIGHT if match.cube.owner is turn else Side.DARK)
    score = Score() if match.terms.money else Score(match.score.of(turn), match.score.of(turn.opponent))
    position = Position(situation.position.of(turn), situation.position.of(turn.opponent))
    match = replace(match, score=score, cube=Cube(match.cube.value, owner))
    return f"set gnubgid {write_gnubg_id(Situation(position, Side.LIGHT, situation.roll, match))}"


def _after_play(situation: Situation, after: Position) -> Situation:
    return Situation(after, situation.turn.opponent, None, situation.match)


class Engine:
    """Each question gives a future at once, and they are answered in order. One that fails holds an EngineError.

    gnubg is started by the first question, and again by the next one after it has crashed or been too slow.
    """

    def __init__(self, program: str | None = None, timeout_s: float = TIMEOUT_S) -> None:
        self._program, self._timeout_s = program, timeout_s
        self._worker = ThreadPoolExecutor(1, "gnubg")
        self._lock = threading.Lock()
        self._gnubg: Gnubg | None = None
        self._closed = False

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def available(self) -> bool:
        return (self._program or find_gnubg()) is not None

    def close(self) -> None:
        """Questions that are still open fail."""
        with self._lock:
            self._closed = True
            if self._gnubg:
                self._gnubg.kill()
        self._worker.shutdown()
        if self._gnubg:
            self._gnubg.close()

    def plays(self, situation: Situation, strength: Strength = Strength.WORLD_CLASS) -> Future[tuple[RankedPlay, ...]]:
        """Every legal play, the best first. Only the best few are looked at as deeply as the strength allows."""
        return self._later(lambda: self._plays(situation, strength))

    def cube(self, situation: Situation, strength: Strength = Strength.WORLD_CLASS) -> Future[CubeAdvice]:
        """The equities of a double by the side on roll, whether or not it has been offered yet."""
        return self._later(lambda: self._cube(situation, strength))

    def advice(self, situation: Situation, after: Position | None = None) -> Future[Advice]:
        """The best few plays of the roll, and the one that leads to `after`. Without a roll, the cube decision."""

        def answer() -> Advice:
            if situation.roll is None:
                cube = self._cube(situation, Strength.WORLD_CLASS)
                return Advice(cube=replace(cube, chances=self._chances(situation)))
            ranked = self._plays(situation, Strength.WORLD_CLASS)
            chosen = next((each for each in ranked if each.play.after == after), None)
            # A play far ahead of the others has not been searched either. Another is judged against it at equal depth.
            compared = (ranked[0], chosen) if chosen and chosen is not ranked[0] else ()
            plays = [
                self._deepened(situation, each) if each in compared else each for each in shortlist(ranked, chosen)
            ]
            return Advice(tuple(sorted(plays, key=lambda each: (each.rough, -each.equity))))

        return self._later(answer)

    def resignation(self, situation: Situation) -> Future[Win | None]:
        """What the side on roll should resign: nothing until the result can no longer change."""
        return self._later(lambda: None if situation.position.contact else self._chances(situation).certain_loss)

    def chances(self, situation: Situation) -> Future[Chances]:
        """The chances of the side on roll in this game. A roll that it has thrown counts as played in the best way."""

        def answer() -> Chances:
            if situation.roll is None:
                return self._chances(situation)
            ranked = self._plays(situation, Strength.WORLD_CLASS)
            after = ranked[0].play.after if ranked else situation.position
            if after.winner:
                win = win_kind(after, after.winner)
                return Chances(1.0, float(win >= Win.GAMMON), float(win is Win.BACKGAMMON), 0.0, 0.0)
            return self._chances(_after_play(situation, after)).reversed

        return self._later(answer)

    def _later(self, answer: Callable[[], _T]) -> Future[_T]:
        with self._lock:
            if not self._closed:
                return self._worker.submit(self._understood, answer)
        refused: Future[_T] = Future()
        refused.set_exception(EngineFailed("GNU Backgammon has been closed."))
        return refused

    def _understood(self, answer: Callable[[], _T]) -> _T:
        """An answer of the wrong shape fails the question, and the next one starts a fresh gnubg."""
        try:
            return answer()
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, FormatError) as error:
            if self._gnubg:
                self._gnubg.kill()
            raise EngineFailed("GNU Backgammon gave an answer that makes no sense.") from error

    def _plays(self, situation: Situation, strength: Strength) -> tuple[RankedPlay, ...]:
        position, side, roll = situation.position, situation.turn, situation.roll
        if roll is None or not (legal := legal_plays(position, side, roll)):
            return ()
        ranked = []
        for hint in (self._ask(situation, strength, "hint", len(legal)) or {}).get("hint", ()):
            after = judge_hops(position, side, roll, read_hops(hint["move"])).after
            if play := after and find_play(position, side, roll, after):
                chances, rough = Chances(*hint["details"]["probs"]), hint["context"]["plies"] < strength.plies
                ranked.append(RankedPlay(play, float(hint["equity"]), chances, rough))
        if not ranked:
            raise EngineFailed("GNU Backgammon offered no legal play.")
        return tuple(ranked)

    def _cube(self, situation: Situation, strength: Strength) -> CubeAdvice:
        no_double, take, drop = map(float, self._ask(replace(situation, roll=None), strength, "cfevaluate")[1:4])
        return CubeAdvice(no_double, take, drop, not situation.match.double_fault(situation.turn))

    def _deepened(self, situation: Situation, ranked: RankedPlay) -> RankedPlay:
        """The play, evaluated at two plies.

        A ranking looks that deep only at the best few, and depths cannot be compared.
        """
        if not ranked.rough or ranked.play.after.winner:
            return replace(ranked, rough=False)
        reply = _after_play(situation, ranked.play.after)
        equity = -float(self._ask(reply, Strength.WORLD_CLASS, "cfevaluate")[0])
        return RankedPlay(ranked.play, equity, self._chances(reply).reversed)

    def _chances(self, situation: Situation) -> Chances:
        return Chances(*map(float, self._ask(replace(situation, roll=None), Strength.WORLD_CLASS, "evaluate")[:5]))

    def _ask(self, situation: Situation, strength: Strength, function: str, *arguments: object) -> Any:
        commands = [
            *(
                f"set evaluation {decision} evaluation {setting}"
                for decision in ("chequerplay", "cubedecision")
                for setting in (f"plies {strength.plies}", f"noise {strength.noise}")
            ),
            f"set cube use {'on' if situation.match.terms.cube else 'off'}",
            set_position(situation),
            "clear hint",
        ]
        return self._running().ask(commands, function, *arguments, timeout_s=self._timeout_s)

    def _running(self) -> Gnubg:
        with self._lock:
            if self._closed:
                raise EngineFailed("GNU Backgammon has been closed.")
            if self._gnubg and not self._gnubg.alive:
                self._gnubg.close()
                self._gnubg = None
            self._gnubg = self._gnubg or Gnubg(self._program or find_gnubg())
            return self._gnubg
