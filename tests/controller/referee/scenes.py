"""Drives a referee with observations that are built by hand."""

from dataclasses import replace

import pytest

from calibration.seating import expected_counts
from controller.match.events import MatchStarted
from controller.referee.options import RECORDING
from controller.referee.referee import Referee
from controller.rules import BAR, OFF, OPENING, Match, Move, Position, Side, Terms, counts, moved
from vision.observation import COVER_CELL, Count, CubeSighting, Die, Observation, Place
from vision.profile import Seating

LIGHT, DARK = Side
SEATING = Seating(light_on_top=False, home_on_left=False)
CENTRED = CubeSighting(-0.07, 0.5, {64: 1.0})
WHITE, RED = (90.0, 0.0, 0.0), (30.0, 40.0, 20.0)


def short_of(reason):
    """Marks what the referee should do and does not. The mark fails as soon as it does."""
    return pytest.mark.xfail(reason=reason, strict=True, raises=(AssertionError, AttributeError))


def position(light, dark):
    return Position(counts(light), counts(dark))


def die(x, y, value, side=LIGHT, colour=None, **more):
    """The value is a face, or a mapping of faces to chances."""
    chances = value if isinstance(value, dict) else {value: 1.0}
    colour = colour or (WHITE if side is LIGHT else RED)
    return Die(x, y, tuple(chances.get(face, 0.0) for face in range(1, 7)), colour, **more)


class Club:
    """A table at which light sits at the bottom. Every action takes a little time, at five frames a second."""

    def __init__(
        self,
        options=RECORDING,
        start=OPENING,
        on_roll=None,
        match=None,
        seating=SEATING,
        cube=CENTRED,
        trays=False,
        board=None,
    ):
        self.events = [MatchStarted(0.0, match or Match.starting(Terms(7)), position=start, on_roll=on_roll)]
        self.referee = Referee(self.events, options)
        self.t, self.board, self.seating = 0.0, board or start, seating
        self.dice, self.cube, self.throws = (), cube, 0
        self.hidden, self.readings, self.unseen = set(), {}, frozenset()
        self.trays, self.held, self.beyond = trays, Count(), (False, False)
        self.colours = {LIGHT: WHITE, DARK: RED}
        self.wait(1.2)

    state = property(lambda self: self.referee.state)
    progress = property(lambda self: self.referee.progress)
    entries = property(lambda self: [entry for game in self.state.games for entry in game.entries])
    last = property(lambda self: self.entries[-1])
    breaches = property(lambda self: [flag.breach for flag in self.state.flags])

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def wait(self, seconds):
        seen = expected_counts(*self.board, self.seating)
        places = tuple(
            Place(self.readings.get(index, {count: 1.0}), index in self.hidden) for index, count in enumerate(seen)
        )
        off = Count(*(self.board.at(side, OFF) - held for side, held in zip(Side, self.held, strict=True)))
        off = Place({off: 1.0}) if self.trays else None
        for _ in range(round(seconds / 0.2)):
            self.t = round(self.t + 0.2, 1)
            self.events += self.referee.see(
                Observation(self.t, places, self.dice, self.cube, self.unseen, off, beyond=self.beyond)
            )
        return self

    def place(self, side, point):
        return self.seating.place(point, light=side is LIGHT)

    def throw(self, side, first, second, keep=False, **more):
        """No side is the opening roll, light's die first."""
        self.throws += 1
        y = 0.3 + 0.05 * (self.throws % 8)
        owners = (side or LIGHT, side or DARK)
        spots = [(0.7 if owner is LIGHT else 0.2) + 0.1 * index for index, owner in enumerate(owners)]
        colours = [self.colours[owner] for owner in owners]
        new = (die(spots[0], y, first, colour=colours[0], **more), die(spots[1], y, second, colour=colours[1]))
        self.dice = (*self.dice, *new) if keep else new
        return self.wait(0.8)

    def move(self, side, play, wait=0.6):
        for hop in play.split():
            start, end = (
                {"bar": BAR, "off": OFF}.get(p) if p.isalpha() else int(p) for p in hop.rstrip("*").split("/")
            )
            self.board = moved(self.board, side, [Move(start, end, hop.endswith("*"))])
        return self.wait(wait)

    def lift(self, wait=0.8):
        """A hand covers the dice for a frame, and they are gone."""
        unseen = self.unseen
        self.cover_dice().wait(0.2).unseen = unseen
        return self.wait(wait)

    def reach(self, seconds=0.4, *, left=True):
        """A hand goes beyond an end of the board, and comes back."""
        self.beyond = left, not left
        self.wait(seconds).beyond = False, False
        return self.wait(0.4)

    def turn(self, side, roll, play):
        return self.throw(side, *map(int, roll)).move(side, play).lift()

    def opened(self):
        """Light has made the 5 point and dark the 4 point. Light is on roll."""
        self.throw(None, 3, 1).move(LIGHT, "8/5 6/5").lift()
        return self.turn(DARK, "42", "8/4 6/4")

    def settled_in(self, again=False):
        """More turns each, which show where each player throws and with which dice."""
        for play in ("10/7", "7/4", "13/10", "10/7", "7/4", "6/3") if again else ("6/3", "8/5", "13/10"):
            self.turn(LIGHT, "21", play).turn(DARK, "21", play)
        return self

    def cover_dice(self):
        self.unseen = frozenset((int(d.x // COVER_CELL), int(d.y // COVER_CELL)) for d in self.dice)
        self.dice = ()
        return self

    def put_cube(self, x, y, face):
        self.cube = CubeSighting(x, y, face if isinstance(face, dict) else {face: 1.0})
        return self.wait(1)

    def offer(self, face=2):
        return self.put_cube(0.25, 0.5, face)

    def take(self, side, face=2):
        return self.put_cube(-0.07, 0.95 if side is LIGHT else 0.05, face)

    def drop(self):
        return self.put_cube(-0.07, 0.5, 64)

    def set_up(self, board=OPENING):
        self.board, self.dice, self.cube = position({}, {6: 3}), (), CENTRED
        self.wait(1.2)
        self.board = board
        return self.wait(1.2)

    def obey(self, command):
        self.events += self.referee.obey(command, self.t)
        return self

    def finish(self):
        self.events += self.referee.finish(self.t)
        return self

    def resumed(self):
        self.referee = Referee(self.events, self.referee.options)
        return self.wait(1)

    def with_options(self, **changes):
        self.referee.options = replace(self.referee.options, **changes)
        return self
