"""Plays through one written game, noting what breaks the rules."""

from dataclasses import dataclass, replace

from controller.formats.record import CubeTurn, Result, Turn
from controller.formats.sheet import Entry, MarkedPlay, SetUp, WrittenCube, WrittenPlay
from controller.rules import (
    BAR,
    CubeAction,
    CubeFault,
    Ending,
    Fault,
    Match,
    Position,
    Side,
    Win,
    diagnose,
    judge_hops,
    legal_plays,
    notation,
    win_kind,
)

FORBIDDEN = {
    CubeFault.NO_CUBE: "doubles in a match that is played without the cube",
    CubeFault.CRAWFORD: "doubles in the Crawford game",
    CubeFault.NOT_OWNER: "doubles, but the opponent owns the cube",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """Something illegal. The game counts the file's games from 1."""

    game: int
    line: int
    what: str
    fault: Fault | None = None
    """For a play, why it is illegal."""


class GameReplay:
    """The state of one game after the entries given so far."""

    def __init__(self, number: int, match: Match, start: Position, names: dict[Side, str]) -> None:
        self.number, self.names = number, names
        self.opening = self.match = match
        self.start = self.position = start
        self.actions: list[Turn | CubeTurn] = []
        self.result: Result | None = None
        """Only one that follows from the board or a drop."""
        self.illegal: list[Finding] = []
        self.warnings: list[str] = []
        self.lost = False
        """Whether a play could not be applied, so that the board is no longer known."""
        self._on_roll: Side | None = None
        self._set_up = False
        self._offer: WrittenCube | None = None

    def report(self, line: int, what: str, fault: Fault | None = None) -> None:
        self.illegal.append(Finding(self.number, line, what, fault))

    def warn(self, line: int, what: str) -> None:
        self.warnings.append(f"line {line}: {what}")

    def play_through(self, entries: list[Entry]) -> None:
        for index, entry in enumerate(entries):
            if self.result:
                if isinstance(entry, WrittenPlay) and entry is entries[-1]:
                    self.warn(entry.line, "a stray roll after the end of the game was skipped")
                else:
                    self.report(entry.line, "Play goes on after the game has ended.")
                return
            elif isinstance(entry, SetUp):
                self._apply_set_up(entry)
            elif isinstance(entry, WrittenCube):
                self._apply_cube(entry)
            elif not self.lost:
                self._apply_play(entry, last=index == len(entries) - 1)

    def _apply_set_up(self, entry: SetUp) -> None:
        self.position = entry.position or self.position
        self.match = replace(self.match, cube=entry.cube or self.match.cube)
        self._on_roll, self._set_up = None, self._set_up or entry.position is not None
        if self.actions:
            self.warn(entry.line, "the board or the cube was edited in the middle of the game")
        else:
            self.start, self.opening = self.position, self.match

    def _apply_play(self, entry: WrittenPlay | MarkedPlay, *, last: bool) -> None:
        side, name, before = entry.side, self.names[entry.side], self.position
        if self._offer and self._offer.action is CubeAction.DOUBLE:
            self.report(entry.line, f"{name} rolls, but the double has not been answered.")
        self._offer = None
        self._check_turn(entry)
        if not self.actions and not self._set_up and entry.roll.is_double:
            self.warn(entry.line, f"the game opens with {entry.roll}, although a tie is thrown again")
        if isinstance(entry, MarkedPlay):
            fault = diagnose(before, side, entry.roll, entry.after)
            self.report(entry.line, f"The file marks {name}'s play of {entry.roll} as illegal.", fault)
            self._finish_turn(Turn(side, entry.roll, entry.after))
            # A marker before any play sets the board up, and its roll is a dummy.
            self._on_roll = self._on_roll if len(self.actions) > 1 else None
        elif last and not entry.hops and legal_plays(before, side, entry.roll):
            self.actions.append(Turn(side, entry.roll, None))
        else:
            after, fault = judge_hops(before, side, entry.roll, entry.hops)
            if fault:
                self.report(entry.line, f"{name} plays {entry.roll}: {notation(fault.moves) or 'nothing'}.", fault)
            if after:
                self._finish_turn(Turn(side, entry.roll, after))
            else:
                self.lost = True
                if not last:
                    self.warn(entry.line, "the play cannot be applied, so checking resumes at the next game")

    def _check_turn(self, entry: WrittenPlay | MarkedPlay | WrittenCube) -> None:
        skipped = entry.side.opponent
        if self._on_roll is not skipped or self.lost:
            return
        if not self.position.at(skipped, BAR):
            self.report(entry.line, f"{self.names[entry.side]} acts out of turn.")
            return
        if not self.position.closed_out(skipped):
            self.warn(entry.line, f"a roll of {self.names[skipped]} from the bar is missing")
        self._finish_turn(Turn(skipped, None, self.position))

    def _finish_turn(self, turn: Turn) -> None:
        self.actions.append(turn)
        self.position, self._on_roll = turn.after or self.position, turn.side.opponent
        if winner := self.position.winner:
            self.result = Result(winner, self.match.points(win_kind(self.position, winner)), Ending.BEAR_OFF)

    def _apply_cube(self, entry: WrittenCube) -> None:
        offer, self._offer = self._offer, None
        if offer and offer.side is not entry.side:
            self._answer(offer, entry)
        elif entry.action is CubeAction.DOUBLE:
            self._double(entry)
        else:
            self.report(entry.line, f"{self.names[entry.side]} answers a double that was not offered.")

    def _double(self, entry: WrittenCube) -> None:
        name, fault = self.names[entry.side], self.match.double_fault(entry.side)
        self._check_turn(entry)
        if fault in FORBIDDEN:
            self.report(entry.line, f"{name} {FORBIDDEN[fault]}.")
        elif not self.actions and not self._set_up and not self.lost:
            self.report(entry.line, f"{name} doubles before the opening roll.")
        elif entry.value not in (None, self.match.cube.value * 2):
            self.report(entry.line, f"{name} doubles to {entry.value}, but the cube is at {self.match.cube.value}.")
        elif fault:
            self.warn(entry.line, f"{name} doubles, although the cube is already high enough to win the match")
        self._offer = entry
        self.actions.append(CubeTurn(entry.side, CubeAction.DOUBLE))

    def _answer(self, offer: WrittenCube, entry: WrittenCube) -> None:
        """A beaver or raccoon raises the cube at once, so a `take` after one changes nothing."""
        side, action, first = entry.side, entry.action, offer.action is CubeAction.DOUBLE
        if action is CubeAction.DROP:
            points = self.match.points(Win.SINGLE) // (1 if first else 2)
            self.result = Result(side.opponent, points, Ending.DROP)
        elif action is CubeAction.TAKE:
            if not first:
                return
            self.match = self.match.after_take(side)
        else:
            # Files write any redouble as `double` or `Beavers`.
            action = CubeAction.BEAVER if first else CubeAction.RACCOON
            if self.match.beaver_fault():
                self.report(entry.line, f"{self.names[side]} redoubles at once, but beavers are not allowed.")
            self.match = self.match.after_beaver(side) if first else self.match.after_raccoon()
            self._offer = replace(entry, action=action)
        self.actions.append(CubeTurn(side, action))
