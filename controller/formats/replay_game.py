"""Plays through one written game, noting what breaks the rules."""

from dataclasses import dataclass, replace
from itertools import takewhile

from controller.formats.errors import N_, FormatError, Phrase, on_line, phrase, warning
from controller.formats.record import CubeTurn, Result, Turn
from controller.formats.sheet import Blank, BoardPlay, Entry, GarbledCell, WrittenCube, WrittenPlay, WrittenSetUp
from controller.rules import (
    BAR,
    OFF,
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

HIGHEST_CUBE = 2**20
"""Far above any real game's, and a number that is still quick to double and print."""
FORBIDDEN = {
    CubeFault.NO_CUBE: N_("{name} doubles in a match that is played without the cube."),
    CubeFault.CRAWFORD: N_("{name} doubles in the Crawford game."),
    CubeFault.NOT_OWNER: N_("{name} doubles, but the opponent owns the cube."),
}


@dataclass(frozen=True, slots=True)
class Finding:
    """Something illegal. The game counts the file's games from 1."""

    game: int
    line: int | None
    """The line of the file, or None in a binary file."""
    what: str
    fault: Fault | None = None
    """For a play, why it is illegal."""
    turn: int | None = None
    """In a binary file, which of the game's rolls and cube actions it is, from 1. None for a score or a result."""

    @property
    def place(self) -> Phrase:
        """Where the finding is, such as `game 2, line 15`."""
        if self.line:
            return phrase("game {game}, line {line}", game=self.game, line=self.line)
        if self.turn:
            return phrase("game {game}, turn {turn}", game=self.game, turn=self.turn)
        return phrase("game {game}", game=self.game)


def is_blank(entry: Entry) -> bool:
    """True if the entry is a roll with no hops after it."""
    return isinstance(entry, WrittenPlay) and not entry.hops


class GameReplay:
    """The state of one game after the entries given so far."""

    def __init__(self, number: int, match: Match, start: Position, names: dict[Side, str], *, has_lines: bool) -> None:
        self.number, self.names, self._has_lines = number, names, has_lines
        self.opening = self.match = match
        self.start = self.position = start
        self.actions: list[Turn | CubeTurn] = []
        self.result: Result | None = None
        """The game's result, if it follows from the board or a drop."""
        self.illegal: list[Finding] = []
        self.warnings: list[str] = []
        self.lost = False
        """True once a play was not recorded or could not be applied, so that the board is no longer known."""
        self.faulty: dict[int, Finding] = {}
        """The last finding against each entry that broke a rule, by its index."""
        self._on_roll: Side | None = None
        self._set_up = False
        self._board_restated = False
        self._offer: WrittenCube | None = None

    def report(self, line: int, what: Phrase, fault: Fault | None = None) -> None:
        self.illegal.append(self._finding(line, what, fault))

    def warn(self, line: int, what: Phrase) -> None:
        self.warnings.append(warning(self.place(line), what))

    def place(self, line: int) -> Phrase:
        """Where in the file, for the beginning of a message."""
        return on_line(line) if self._has_lines else self._finding(line, "").place

    def _finding(self, line: int, what: str, fault: Fault | None = None) -> Finding:
        if self._has_lines:
            return Finding(self.number, line, what, fault)
        return Finding(self.number, None, what, fault, line or None)

    def borne_off(self, side: Side) -> int:
        """How many of the side's checkers are off, counting the plays that could not be followed on the board."""
        turns = [action for action in self.actions if isinstance(action, Turn)]
        unfollowed = takewhile(lambda turn: turn.after is None, reversed(turns))
        hops = [hop for turn in unfollowed if turn.side is side for hop in turn.hops or ()]
        return self.position.at(side, OFF) + sum(hop.end == OFF for hop in hops)

    def play_through(self, entries: list[Entry]) -> None:
        last_written = max((index for index, entry in enumerate(entries) if not is_blank(entry)), default=-1)
        for index, entry in enumerate(entries):
            if self.result:
                self._after_the_end(entries[index:])
                return
            known = len(self.illegal)
            match entry:
                case GarbledCell():
                    raise FormatError(warning(on_line(entry.line), entry.cause))
                case WrittenSetUp():
                    self._apply_set_up(entry)
                case WrittenCube():
                    self._apply_cube(entry)
                case BoardPlay():
                    self._apply_board(entry)
                case WrittenPlay():
                    self._apply_play(entry, closing=index > last_written and index >= len(entries) - len(Side))
            if len(self.illegal) > known:
                self.faulty[index] = self.illegal[-1]

    def _after_the_end(self, entries: list[Entry]) -> None:
        written = [entry for entry in entries if not is_blank(entry)]
        if len(written) > 1:
            self.report(written[0].line, phrase("Play goes on after the game has ended."))
        elif written:
            self.warn(written[0].line, phrase("a stray cell after the end of the game was skipped"))

    def _apply_set_up(self, entry: WrittenSetUp) -> None:
        position, cube = entry.position or self.position, entry.cube or self.match.cube
        if self.actions and (position, cube) == (self.position, self.match.cube) and not self.lost:
            self._board_restated |= entry.position is not None
            return
        self.match = replace(self.match, cube=cube)
        if not self.actions:
            self.start, self.position, self.opening = position, position, self.match
        elif entry.position:
            self.warn(entry.line, phrase("the board is set up anew here, so how it came about is not checked"))
            last = next((turn.side for turn in reversed(self.actions) if isinstance(turn, Turn)), Side.DARK)
            self._finish_turn(Turn(last if self.lost else self._on_roll or last.opponent, None, position))
        else:
            self.warn(entry.line, phrase("the cube was edited in the middle of the game"))
        if entry.position:
            self._on_roll, self._set_up, self.lost = None, True, False

    def _apply_board(self, entry: BoardPlay) -> None:
        side, roll, after = entry.side, entry.roll, entry.after
        # No opening play moves the opponent's checkers. DailyGammon sets up Nackgammon so, with a dummy roll.
        may_set_up = self._has_lines and not self.actions and not self._set_up
        if may_set_up and after and (after == self.start or after.of(side.opponent) != self.start.of(side.opponent)):
            self._apply_set_up(WrittenSetUp(entry.line, after))
            return
        self._begin_turn(entry)
        fault = diagnose(self.position, side, roll, after) if after and not self.lost else None
        if entry.marked:
            self.report(
                entry.line,
                phrase("The file marks {name}'s play of {roll} as illegal.", name=self.names[side], roll=roll),
                fault,
            )
        elif fault:
            self._report_play(entry, fault)
        if after:
            self._finish_turn(Turn(side, roll, after))
            self.lost = False
        else:
            self._lose_board(Turn(side, roll, None), entry.line, phrase("the play is not given"))

    def _apply_play(self, entry: WrittenPlay, *, closing: bool) -> None:
        """`closing` is for a blank that is a player's last cell, with nothing written after it."""
        side, roll, before = entry.side, entry.roll, self.position
        if roll is None and closing:
            return
        self._begin_turn(entry)
        if self.lost:
            given = entry.blank is Blank.CANNOT_MOVE or (entry.blank is Blank.EMPTY and not closing)
            self.actions.append(Turn(side, roll, None, entry.hops if given else None))
        elif not entry.hops and not (legal_plays(before, side, roll) if roll else not before.closed_out(side)):
            self._finish_turn(Turn(side, roll, before))
        elif closing:
            self.actions.append(Turn(side, roll, None))
            self.lost = True
        elif roll is None or entry.blank is Blank.UNKNOWN:
            self._lose_board(
                Turn(side, roll, None), entry.line, phrase("{name}'s play was not recorded", name=self.names[side])
            )
        else:
            after, fault = judge_hops(before, side, roll, entry.hops)
            if fault:
                self._report_play(entry, fault)
            if after:
                self._finish_turn(Turn(side, roll, after))
            else:
                self._lose_board(Turn(side, roll, None, entry.hops), entry.line, phrase("the play cannot be made"))

    def _report_play(self, entry: WrittenPlay | BoardPlay, fault: Fault) -> None:
        play = notation(fault.moves) or phrase("nothing")
        self.report(
            entry.line,
            phrase("{name} plays {roll}: {play}.", name=self.names[entry.side], roll=entry.roll, play=play),
            fault,
        )

    def _lose_board(self, turn: Turn, line: int, cause: Phrase) -> None:
        self.warn(
            line, phrase("{cause}, so the plays after it in this game are neither checked nor rated", cause=cause)
        )
        self.actions.append(turn)
        self.lost = True

    def _begin_turn(self, entry: WrittenPlay | BoardPlay) -> None:
        if self._offer and self._offer.action is CubeAction.DOUBLE:
            self.report(
                entry.line, phrase("{name} rolls, but the double has not been answered.", name=self.names[entry.side])
            )
        self._offer = None
        self._check_turn(entry)
        if not self.actions and not self._set_up and entry.roll and entry.roll.is_double:
            self.warn(entry.line, phrase("the game opens with {roll}, although a tie is thrown again", roll=entry.roll))

    def _check_turn(self, entry: WrittenPlay | BoardPlay | WrittenCube) -> None:
        skipped = entry.side.opponent
        if self._on_roll is not skipped or self.lost:
            return
        if self._board_restated:
            self.warn(entry.line, phrase("a roll of {name} that moved nothing is missing", name=self.names[skipped]))
        elif not self.position.at(skipped, BAR):
            self.report(entry.line, phrase("{name} acts out of turn.", name=self.names[entry.side]))
            return
        elif not self.position.closed_out(skipped):
            self.warn(entry.line, phrase("a roll of {name} from the bar is missing", name=self.names[skipped]))
        self._finish_turn(Turn(skipped, None, self.position))

    def _finish_turn(self, turn: Turn) -> None:
        self.actions.append(turn)
        self.position, self._on_roll = turn.after or self.position, turn.side.opponent
        self._board_restated = False
        if winner := self.position.winner:
            self.result = Result(winner, self.match.points(win_kind(self.position, winner)), Ending.BEAR_OFF)

    def _apply_cube(self, entry: WrittenCube) -> None:
        offer, self._offer = self._offer, None
        if self.match.cube.value > HIGHEST_CUBE:
            raise FormatError(
                phrase(
                    "{place}: the cube has passed {most}, which no real game does",
                    place=self.place(entry.line),
                    most=f"{HIGHEST_CUBE:,}",
                )
            )
        if offer and offer.side is not entry.side:
            self._answer(offer, entry)
        elif entry.action is CubeAction.DOUBLE:
            self._double(entry)
        else:
            self.report(
                entry.line, phrase("{name} answers a double that was not offered.", name=self.names[entry.side])
            )

    def _double(self, entry: WrittenCube) -> None:
        name, fault = self.names[entry.side], self.match.double_fault(entry.side)
        self._check_turn(entry)
        if fault in FORBIDDEN:
            self.report(entry.line, phrase(FORBIDDEN[fault], name=name))
        elif not self.actions and not self._set_up and not self.lost:
            self.report(entry.line, phrase("{name} doubles before the opening roll.", name=name))
        elif entry.value not in (None, self.match.cube.value * 2):
            self.report(
                entry.line,
                phrase(
                    "{name} doubles to {value}, but the cube is at {cube}.",
                    name=name,
                    value=entry.value,
                    cube=self.match.cube.value,
                ),
            )
        elif fault:
            self.warn(
                entry.line,
                phrase("{name} doubles, although the cube is already high enough to win the match", name=name),
            )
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
                self.report(
                    entry.line, phrase("{name} redoubles at once, but beavers are not allowed.", name=self.names[side])
                )
            self.match = self.match.after_beaver(side) if first else self.match.after_raccoon()
            self._offer = replace(entry, action=action)
        self.actions.append(CubeTurn(side, action))
