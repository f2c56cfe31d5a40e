"""Reads scenes without drawing them, with the faults that vision has. Only fitting, benchmarks and tests use it."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision.observation import BAR_PLACE, COVER_CELL, FULL_ROW, Count, CubeSighting, Die, Observation, Place
from vision.synthetic.scene import Checker, Dimensions, Hand, Scene, SceneCube, SceneDie

SIZE = Dimensions()
ARM_MM = 55
BEYOND = 0.65
"""Field widths from the middle at which a hand is beyond the board."""
PHANTOM_S = 37.0
"""How long an ornament goes on passing for a die, or not."""
GARBLED = 0.15
"""The share of glitches that are more than one checker out."""
CELLS = [(column, row) for column in range(-3, 19) for row in range(-1, 17)]
_SLOTS = [
    SIZE.slot(place, index, light=light)
    for place in range(BAR_PLACE + 1)
    for index in (0, 2, 4)
    for light in (True, False)
]
_SPOTS = np.concatenate(
    [((np.array(CELLS) + 0.5) * COVER_CELL - 0.5) @ [SIZE.width, 1j * SIZE.depth], [complex(c.x, c.y) for c in _SLOTS]]
)


class Flaw(NamedTuple):
    """A spot that is misread for minutes: a point's round base, a lamp's reflection, a shadow."""

    place: int
    kind: str
    """An extra checker while the point is "bare" or "always"; the checker at `height` is "swapped" or "missed"; or the
    row is "murky", and vision knows that it cannot count it."""
    light: bool
    height: int
    since: float
    until: float
    share: float
    """The share of the place's readings that have the flaw."""


@dataclass(frozen=True, slots=True)
class Eyesight:
    """How often vision errs. With the defaults it does so only on piles and cocked dice."""

    slips: float = 0.0
    """Per place that has changed: a checker too many or too few, until it is handled again."""
    glitches: float = 0.0
    """Per place that is uncovered: a wrong count until the next time. Also of a die or cube blinking in a frame."""
    flaws: tuple[Flaw, ...] = ()
    overlooked: float = 0.0
    """The share of dice that are never found. It is ten times more for those on a checker. Twice as many are
    found only after some seconds."""
    far_half: float = 0.0
    """The share of the dice in the left half of the picture that are never found, as from beside the table."""
    faint: float = 0.0
    """The share of dice that are hard to read."""
    boldness: float = 1.0
    """How many times more often a face is wrong than vision says."""
    cube_lost: float = 0.0
    """The share of the cube's resting places in which it is not found, and in which its face is misread."""
    trays: bool = True
    phantoms: int = 0
    """Ornaments that are taken for dice, now and then."""

    @classmethod
    def drawn(cls, luck: Random, *, flawed: bool, ragged: bool, slanted: bool) -> Eyesight:
        """From about what vision does on drawn sets, up to five times that."""

        def times() -> float:
            return luck.choice((0.5, 1, 1, 1, 2, 2, 5))

        def flaw() -> Flaw:
            since = luck.choice((0.0, 0.0, luck.uniform(0, 400)))
            kind = luck.choice(("bare", "always", "swapped", "swapped", "missed", "murky"))
            height = luck.choice((1, 1, 2, 3, 5))
            until = since + luck.choice((120.0, 1e6, 1e6))
            return Flaw(
                luck.randrange(BAR_PLACE), kind, luck.random() < 0.5, height, since, until, luck.choice((0.7, 1.0, 1.0))
            )

        flaws = tuple(flaw() for _ in range(flawed * luck.choice((1, 1, 2, 3))))
        cube_lost = luck.choice((0.0, 0.03, 0.03, 0.1, 0.1, 0.3))
        return cls(
            0.002 * times() * (4 if ragged else 1),
            0.002 * times(),
            flaws,
            0.003 * times(),
            luck.uniform(0.3, 0.9) if slanted else 0.0,
            0.03 * times(),
            luck.choice((1, 1, 3)),
            cube_lost,
            luck.random() < 0.5,
            luck.choice((0, 0, 0, 0, 0, 0, 1, 2)),
        )


class Sighting:
    """Stands in for a camera and vision: scenes in, observations out."""

    def __init__(self, eyesight: Eyesight | None = None, seed: int = 0) -> None:
        self._eyes, self._luck = eyesight or Eyesight(), Random(seed)
        self._scene = Scene()
        self._counts = [Count()] * (BAR_PLACE + 1)
        self._places = [Place({Count(): 1.0}, hidden=True)] * (BAR_PLACE + 1)
        self._read: dict[int, tuple[Count, Place]] = {}
        self._dice: dict[SceneDie, tuple[Die, float]] = {}
        """Each die as it reads, and from when it is found."""
        self._cubes: dict[SceneCube, CubeSighting | None] = {}
        self._phantoms = [self._phantom() for _ in range(self._eyes.phantoms)]
        self._covered, self._unseen = set[int](), frozenset[tuple[int, int]]()
        self._off: tuple[Count, Place | None] = Count(), None

    def look(self, t: float, scene: Scene) -> Observation:
        """What moves is hidden, and so is what a hand has only just left."""
        before, hidden, unseen, old = self._scene, self._covered, self._unseen, self._counts
        if scene is not before:
            self._survey(scene)
            changed = {index for index, count in enumerate(self._counts) if count != old[index]}
            moved = {*scene.dice, scene.cube} ^ {*before.dice, before.cube}
            hidden, unseen = (
                hidden | self._covered | changed,
                unseen | self._unseen | {_cell(each) for each in moved if each},
            )
        for index, place in enumerate(self._places):
            if place.hidden != (index in hidden):
                self._places[index] = self._read_place(index, t) if place.hidden else Place(place.chances, hidden=True)
        dice = [
            self._die(die, t)
            for die in scene.dice
            if _cell(die) not in unseen and not self._happens(self._eyes.glitches)
        ]
        dice += [self._phantom()] if self._happens(self._eyes.glitches / 2) else []
        if self._phantoms and Random(t // PHANTOM_S).random() < 0.6:
            dice += [
                die for die in self._phantoms if (int(die.x // COVER_CELL), int(die.y // COVER_CELL)) not in unseen
            ]
        cube = self._cube(scene.cube) if scene.cube and _cell(scene.cube) not in unseen else None
        left, right = (any(end * hand.x > BEYOND * SIZE.width for hand in scene.hands) for end in (-1, 1))
        return Observation(
            t, tuple(self._places), tuple(filter(None, dice)), cube, unseen, self._off[1], beyond=(left, right)
        )

    def _happens(self, chance: float) -> bool:
        return self._luck.random() < chance

    def _phantom(self) -> Die:
        value, stated = self._luck.randint(1, 6), self._luck.uniform(0.4, 0.99)
        faces = tuple(stated if face == value else (1 - stated) / 5 for face in range(1, 7))
        return Die(self._luck.random(), self._luck.random(), faces, (50, 20, 20), 0.9)

    def _survey(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        if scene.checkers is not before.checkers:
            *self._counts, off = true_counts(scene)
            if off != self._off[0] and self._eyes.trays:
                errors = (-1, 0, 0, 0, 0, 1) if self._eyes.slips else (0,)
                read = Count(*(count and count + self._luck.choice(errors) for count in off))
                self._off = off, Place({off: 0.2, read: 0.8}) if any(off) else None
        covered = _under(scene.hands)
        self._covered = set(np.flatnonzero(covered[len(CELLS) :].reshape(BAR_PLACE + 1, -1).any(axis=1)).tolist())
        self._unseen = frozenset(compress(CELLS, covered.tolist())) if scene.hands else frozenset()

    def _read_place(self, index: int, t: float) -> Place:
        """A place reads as it did for as long as it holds the same, but for glitches and flaws that come and go."""
        true, eyes, luck = self._counts[index], self._eyes, self._luck
        known = self._read.get(index)
        if known is None or known[0] != true:
            known = self._read[index] = true, self._piled(true) if max(true) > FULL_ROW else self._plain(true)
        for flaw in (flaw for flaw in eyes.flaws if flaw.place == index and flaw.since <= t < flaw.until):
            if flaw.kind == "murky" and any(true):
                return self._murky(true)
            read = _flawed(true, flaw)
            if read != true and Random(hash((flaw.place, *true, t // 20))).random() < flaw.share:
                return self._stating(read, true, Random(hash((flaw.place, *true))).choice((1e-4, 1e-4, 0.01, 0.1, 0.3)))
        if not self._happens(eyes.glitches):
            return known[1]
        read = self._garbled(true) if self._happens(GARBLED) else self._one_off(true)
        return self._stating(read, true, luck.choice((1e-4, 0.05, 0.3)))

    def _murky(self, true: Count) -> Place:
        odds = {
            _with(true, max(true) + error): weight * self._luck.random()
            for error, weight in ((-2, 0.3), (-1, 0.8), (0, 1.0), (1, 0.1))
            if max(true) + error >= 0
        }
        return Place({count: each / sum(odds.values()) for count, each in odds.items()})

    def _garbled(self, true: Count) -> Count:
        """A finger or a shadow adds or hides a whole row."""
        change = self._luck.choice((Count(1, 0), Count(0, 1), Count(-1, -1)))
        size = self._luck.randint(2, 4)
        return Count(*(max(count + size * step, 0) for count, step in zip(true, change, strict=True)))

    def _plain(self, true: Count) -> Place:
        if self._happens(self._eyes.slips):
            return self._stating(self._one_off(true), true, self._luck.choice((1e-4, 0.01, 0.1, 0.3, 0.4)))
        if self._happens(10 * self._eyes.slips):
            return self._stating(true, self._one_off(true), self._luck.choice((0.01, 0.01, 0.1, 0.1, 0.3)))
        return self._stating(true, _with(true, max(true) + 1), 0.01 if max(true) == FULL_ROW else 5e-5)

    def _piled(self, true: Count) -> Place:
        height, luck = max(true), self._luck
        short = luck.choice((1, 1, 1, 2)) * self._happens(min(0.6, 20 * self._eyes.slips * (height - FULL_ROW)))
        read = (
            luck.choice((8, 9)) if height > 9 else max(height - short, FULL_ROW) + self._happens(3 * self._eyes.slips)
        )
        chances = (
            {read: 0.85, read + 1: 0.12, read + 2: 0.01, read - 1: 0.02}
            if read > FULL_ROW
            else {read: 0.99, read + 1: 0.01}
        )
        return Place({_with(true, count): chance for count, chance in chances.items()})

    def _one_off(self, true: Count) -> Count:
        if not any(true):
            return self._luck.choice((Count(1, 0), Count(0, 1)))
        return _with(true, max(true) + self._luck.choice((-1, -1, -1, 1)))

    @staticmethod
    def _stating(read: Count, other: Count, chance: float) -> Place:
        return Place({other: chance, read: 1 - chance})

    def _die(self, die: SceneDie, t: float) -> Die | None:
        if die not in self._dice:
            eyes, luck = self._eyes, self._luck
            doubt = 10 ** (luck.uniform(-3, -0.35) if self._happens(eyes.faint) else luck.uniform(-7, -4))
            read, other = die.value, luck.choice([face for face in range(1, 7) if face != die.value])
            if self._happens(min(doubt * eyes.boldness, 0.5) * bool(eyes.faint)):
                read, other = (
                    other,
                    read if self._happens(0.8) else luck.choice([face for face in range(1, 7) if face != other]),
                )
            faces = tuple(
                1 - doubt if face == read else doubt * (0.8 if face == other else 0.05) for face in range(1, 7)
            )
            flat = (
                luck.uniform(0.0, 0.5 if not eyes.faint else 1.0)
                if die.tilt
                else luck.uniform(0.3, 1.0)
                if self._happens(eyes.faint)
                else 0.97
            )
            never = self._happens(eyes.overlooked * (10 if die.level else 1) + eyes.far_half * (die.x < 0))
            wait = math.inf if never else luck.uniform(1, 8) * self._happens(2 * eyes.overlooked)
            seen = Die(*SIZE.to_field(die.x, die.y), faces, (90 - 60 * die.pair, 0, 0), flat, die.level > 0)
            self._dice[die] = seen, t + wait
        seen, since = self._dice[die]
        return seen if t >= since else None

    def _cube(self, cube: SceneCube) -> CubeSighting | None:
        if cube not in self._cubes:
            face = 2 ** self._luck.randint(1, 6) if self._happens(self._eyes.cube_lost) else cube.value
            faint = self._happens(0.8 if face != cube.value else 2 * self._eyes.cube_lost)
            stated = self._luck.uniform(0.3, 0.88) if faint else 0.99
            self._cubes[cube] = (
                None
                if self._happens(self._eyes.cube_lost)
                else CubeSighting(*SIZE.to_field(cube.x, cube.y), {face: stated})
            )
        return self._cubes[cube]


def true_counts(scene: Scene, size: Dimensions = SIZE) -> list[Count]:
    """What the places hold, and then the trays."""
    seen = Counter((None if each.on_edge else _place_of(each, size), each.light) for each in scene.checkers)
    return [Count(seen[place, True], seen[place, False]) for place in (*range(BAR_PLACE + 1), None)]


def _flawed(true: Count, flaw: Flaw) -> Count:
    own, other = true if flaw.light else true[::-1]
    if flaw.kind == "always" or (flaw.kind == "bare" and not any(true)):
        own += 1
    elif flaw.kind in ("swapped", "missed") and own >= flaw.height:
        own, other = own - 1, other + (flaw.kind == "swapped")
    return Count(own, other) if flaw.light else Count(other, own)


def _with(count: Count, checkers: int) -> Count:
    """The count with so many of its main colour."""
    return Count(checkers, count.dark) if count.light >= count.dark else Count(count.light, checkers)


def _place_of(checker: Checker, size: Dimensions) -> int:
    if abs(checker.x) < size.bar / 2:
        return BAR_PLACE
    from_bar = min(int((abs(checker.x) - size.bar / 2) // size.pitch), 5)
    column = 6 + from_bar if checker.x > 0 else 5 - from_bar
    return column if checker.y < 0 else 12 + column


def _cell(thing: SceneDie | SceneCube) -> tuple[int, int]:
    x, y = SIZE.to_field(thing.x, thing.y)
    return int(x // COVER_CELL), int(y // COVER_CELL)


def _under(hands: tuple[Hand, ...]) -> NDArray[np.bool_]:
    """Which of the cells' middles, and then of the checkers' spots, an arm covers."""
    covered = np.zeros(_SPOTS.shape, bool)
    for hand in hands:
        tip = complex(hand.x, hand.y)
        arm = complex(*hand.shoulder) - tip
        covered |= abs(_SPOTS - tip - arm * ((_SPOTS - tip) / arm).real.clip(0, 1)) < ARM_MM
    return covered
