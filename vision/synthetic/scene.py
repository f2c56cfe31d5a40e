"""What lies on a drawn table. Millimetres from the field's centre: x to the right, y towards the bottom row, z up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from vision.observation import BAR_PLACE, Count


@dataclass(frozen=True, slots=True)
class Checker:
    x: float
    y: float
    light: bool
    level: int = 0
    """How many checkers lie under it."""
    on_edge: bool = False
    """Standing in a tray."""


@dataclass(frozen=True, slots=True)
class SceneDie:
    x: float
    y: float
    value: int
    pair: int = 0
    """Which of the set's two pairs, 0 or 1, it belongs to. They differ in colour."""
    angle: float = 0.0
    """Radians about the vertical."""
    tilt: float = 0.0
    """Radians from lying flat. A cocked die has 0.35 to 0.7."""
    level: int = 0
    """How many checkers lie under it."""


@dataclass(frozen=True, slots=True)
class SceneCube:
    x: float
    y: float
    value: int = 64
    angle: float = 0.0


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand whose fingertips are over (x, y), on an arm that reaches in from the shoulder."""

    x: float
    y: float
    shoulder: tuple[float, float]
    person: int = 0
    """Seeds skin, sleeve and build."""
    grip: float = 0.3
    """0 is flat and spread, 1 a fist."""
    blur: float = 0.0
    """Millimetres moved while the shutter was open."""


@dataclass(frozen=True, slots=True)
class Scene:
    checkers: tuple[Checker, ...] = ()
    dice: tuple[SceneDie, ...] = ()
    cube: SceneCube | None = None
    hands: tuple[Hand, ...] = ()
    brightness: float = 1.0
    bump: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """How far the board was pushed: x, y and radians."""


@dataclass(frozen=True, slots=True)
class Dimensions:
    """A set's measurements. The defaults are a tournament board's."""

    pitch: float = 46.0
    """Millimetres from one point to the next."""
    depth: float = 520.0
    """Millimetres from the top row's base to the bottom row's."""
    bar: float = 40.0
    inset: float = 0.0
    """Millimetres between the walls and the nearest points."""
    rail: float = 14.0
    tray: float = 50.0
    """The width of the tray at each end; 0 for none."""
    wall: float = 16.0
    """The height of rails and bar above the field."""
    checker: float = 44.0
    thickness: float = 10.0
    die: float = 16.0
    cube: float = 30.0

    @property
    def width(self) -> float:
        """The field's width, bar included."""
        return 12 * self.pitch + self.bar + 4 * self.inset

    @property
    def tray_x(self) -> float:
        """The middle of the right tray."""
        return self.width / 2 + self.rail + self.tray / 2

    def column_x(self, column: int) -> float:
        """The axis of the points in column 0 to 11."""
        from_bar = self.bar / 2 + self.inset + abs(column - 5.5) * self.pitch
        return from_bar if column > 5 else -from_bar

    def slot(self, place: int, index: int, *, light: bool, row: int = 5) -> Checker:
        """The checker that comes `index`th (from 0) in a place. Past a full `row` they lie on two others."""
        if place == BAR_PLACE:
            return Checker(0.0, (index % 4 + 0.9) * self.checker * (1 if light else -1), light, index // 4)
        level = 0
        while index >= max(row - level, 1):
            index -= max(row - level, 1)
            level += 1
        y = self.depth / 2 - (index + 0.5 + min(level, row - 1) / 2) * self.checker
        return Checker(self.column_x(place % 12), -y if place < 12 else y, light, level)

    def tray_slot(self, index: int, *, light: bool, top: bool, left: bool) -> Checker:
        """The `index`th checker borne off into one quarter's tray."""
        y = self.depth / 2 - (index + 0.5) * self.thickness
        return Checker(-self.tray_x if left else self.tray_x, -y if top else y, light, on_edge=True)

    def arrange(self, counts: Sequence[Count]) -> tuple[Checker, ...]:
        """Tidy checkers for the 25 places of an observation."""
        return tuple(
            self.slot(place, index if place == BAR_PLACE or light else index + count.light, light=light)
            for place, count in enumerate(counts)
            for light in (True, False)
            for index in range(count.light if light else count.dark)
        )

    def to_field(self, x: float, y: float) -> tuple[float, float]:
        """Millimetres as an observation's field coordinates."""
        return x / self.width + 0.5, y / self.depth + 0.5
