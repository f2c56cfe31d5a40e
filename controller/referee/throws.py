"""Follows dice from frame to frame, and tells a throw from dice that were merely missed, nudged or invented."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations

from controller.rules import ROLLS, Roll
from vision.observation import Die, Observation

SAME_SPOT = 0.02
"""Field widths that a resting die may seem to move: less than its own size."""
CONFIRMING_FRAMES = 2
"""Vision can invent or miss a die for one frame."""
TOGETHER_S = 1.0
"""Dice from one cup come to rest within this time of each other."""
PARTNER_WAIT_S = 0.7
"""How long a lone die waits for its partner before it is paired with an older one."""
FURNITURE_S = 20.0
"""A lone die that has lain this long is a spare, or an ornament."""
FORGOTTEN_S = 1.5
"""Dice that are gone for longer were really lifted, even if they come back to the same spots."""
FACE_FLOOR = 1e-4
"""However sure vision is, it is wrong about one die in 10,000."""
CONTRADICTED = 0.02
"""A face that is this unlikely, frame after frame, is no longer up."""
REPLACED_SHARE = 0.25
"""The belief kept in a die's first reading when it comes to lie elsewhere: it may only have been knocked over."""

Faces = tuple[float, ...]
ANY_FACE: Faces = (1 / 6,) * 6


@dataclass(frozen=True)
class Reading:
    """What the dice of one turn look like. A die that was not seen may show any face."""

    faces: tuple[Faces, ...] = ()
    flat: float = 1.0
    on_checker: bool = False
    xs: tuple[float, ...] = ()
    colours: tuple[tuple[float, ...], ...] = ()

    @classmethod
    def of(cls, roll: Roll, floor: float = 0.0) -> Reading:
        return cls(tuple(tuple(1.0 if face == die else floor for face in range(1, 7)) for die in (roll.high, roll.low)))

    @cached_property
    def costs(self) -> dict[Roll, float]:
        """For each possible roll, the likeliest first."""
        one, other = (*self.faces, ANY_FACE, ANY_FACE)[:2]
        chances = {
            roll: sum(one[a - 1] * other[b - 1] for a, b in {(roll.high, roll.low), (roll.low, roll.high)})
            for roll in ROLLS
        }
        total = sum(chances.values())
        return {roll: math.log(total / p) for roll, p in sorted(chances.items(), key=lambda item: -item[1]) if p > 0}

    @property
    def roll(self) -> Roll | None:
        """What was seen, if both dice were."""
        return next(iter(self.costs)) if len(self.faces) == 2 else None


_reading = lru_cache(16)(Reading)
"""An unchanged reading is the same object, with its costs already worked out."""


class Track:
    """One die lying in one spot."""

    def __init__(self, die: Die, t: float) -> None:
        self.die, self.born, self.last_seen = die, t, t
        self.frames = self.missed = self.contradicted = 0
        self.thrown = False
        self._logs = [0.0] * 6
        self._flat = self._on_checker = 0.0
        self.add(die, t)

    def add(self, die: Die, t: float) -> None:
        self.die, self.last_seen, self.missed, self.contradicted = die, t, 0, 0
        self.frames += 1
        self._logs = [total + math.log(max(p, FACE_FLOOR)) for total, p in zip(self._logs, die.faces, strict=True)]
        self._flat += die.flat
        self._on_checker += die.on_checker
        # Frames of a die at rest repeat each other's mistakes, so they are averaged and not multiplied.
        weights = [math.exp(total / self.frames) for total in self._logs]
        self.faces: Faces = tuple(weight / sum(weights) for weight in weights)

    @property
    def flat(self) -> float:
        return self._flat / self.frames

    @property
    def on_checker(self) -> bool:
        return self._on_checker > self.frames / 2

    @property
    def gone(self) -> bool:
        return max(self.missed, self.contradicted) >= CONFIRMING_FRAMES

    def lies_under(self, die: Die) -> bool:
        return math.hypot(self.die.x - die.x, self.die.y - die.y) < SAME_SPOT

    def contradicts(self, die: Die) -> bool:
        faces = self.faces
        return max(faces) > 0.9 and sum(a * b for a, b in zip(faces, die.faces, strict=True)) < CONTRADICTED


@dataclass(eq=False)
class Throw:
    """Two dice that came to rest together."""

    tracks: list[Track]
    born: float
    earlier: dict[int, Faces] = field(default_factory=dict)
    """For a die that has since been moved, what it showed first."""
    _read: tuple[list[tuple[float, int]], Reading] | None = None

    @property
    def lifted(self) -> bool:
        """One die is gone, and the other is gone too or has been hidden since."""
        last_seen = max(track.last_seen for track in self.tracks)
        return all(track.gone for track in self.tracks) or any(
            track.gone and track.missed > 2 * CONFIRMING_FRAMES and last_seen <= track.last_seen
            for track in self.tracks
        )

    def lies_at(self, t: float) -> bool:
        return any(track.last_seen >= t for track in self.tracks)

    @property
    def reading(self) -> Reading:
        frames = [(track.born, track.frames) for track in self.tracks]
        if self._read is None or self._read[0] != frames:
            self._read = frames, read(self.tracks, self.earlier)
        return self._read[1]


def read(tracks: list[Track], earlier: dict[int, Faces] | None = None) -> Reading:
    """Rounded, so that a reading stays equal from frame to frame while nothing that matters changes."""
    faces = []
    for slot, track in enumerate(tracks):
        first = (earlier or {}).get(slot, track.faces)
        mixed = (REPLACED_SHARE * a + (1 - REPLACED_SHARE) * b for a, b in zip(first, track.faces, strict=True))
        faces.append(tuple(float(f"{p:.1e}") for p in mixed))
    return _reading(
        tuple(faces),
        round(math.prod(track.flat for track in tracks), 2),
        any(track.on_checker for track in tracks),
        tuple(round(track.die.x, 1) for track in tracks),
        tuple(tuple(round(part / 4) * 4.0 for part in track.die.colour) for track in tracks),
    )


class DiceWatch:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self.throw: Throw | None = None
        """The latest."""

    def look(self, observation: Observation) -> None:
        t = observation.t
        if self.throw and self.throw.lifted:
            back = [any(track.lies_under(die) for die in observation.dice) for track in self.throw.tracks]
            if any(back) and not all(back) and all(track.gone for track in self.throw.tracks):
                # One die of the next throw can land where one of the last lay. Only both together are the old dice.
                self._tracks = [track for track in self._tracks if track not in self.throw.tracks]
        unmatched = list(self._tracks)
        for die in observation.dice:
            track = next((track for track in unmatched if track.lies_under(die) and not track.contradicts(die)), None)
            if track:
                track.add(die, t)
                unmatched.remove(track)
            else:
                self._tracks.append(Track(die, t))
        for track in unmatched:
            if any(track.lies_under(die) for die in observation.dice):
                track.contradicted += 1
            elif not observation.hides(track.die.x, track.die.y):
                track.missed += 1
        self._tracks = [track for track in self._tracks if self._remembered(track, t)]
        self._pair(t)

    def lone(self, since: float, until: float) -> list[Track]:
        """Up to two of the newest dice that are in no throw: all there is to go by when no throw was seen."""
        return [track for track in self._tracks if not track.thrown and since <= track.born <= until][-2:]

    def _remembered(self, track: Track, t: float) -> bool:
        if track.frames < CONFIRMING_FRAMES:
            return not (track.missed or track.contradicted) and t - track.last_seen < FURNITURE_S
        if self.throw and track in self.throw.tracks and not self.throw.lifted:
            return True
        return not track.gone or t - track.last_seen < FORGOTTEN_S

    def _pair(self, t: float) -> None:
        free = [
            track
            for track in self._tracks
            if not track.thrown
            and not track.gone
            and track.frames >= CONFIRMING_FRAMES
            and t - track.born < FURNITURE_S
        ]
        if len(free) >= 2:
            pair = min(combinations(free, 2), key=lambda two: (t - two[0].born) // TOGETHER_S + _unlike(*two))
            if pair[1].born - pair[0].born <= TOGETHER_S or t - pair[1].born >= PARTNER_WAIT_S:
                self.throw = Throw(list(pair), pair[1].born)
                pair[0].thrown = pair[1].thrown = True
        elif free and self.throw and t - free[0].born >= PARTNER_WAIT_S:
            self._replace_one(self.throw, free[0], t)

    def _replace_one(self, throw: Throw, new: Track, t: float) -> None:
        """One die of the throw was knocked, turned or thrown again, or was never a die."""
        for slot, (old, partner) in enumerate((throw.tracks, throw.tracks[::-1])):
            stray = partner.born - old.born > TOGETHER_S and abs(new.born - partner.born) < partner.born - old.born
            if partner.last_seen == t and new.born >= throw.born and (old.gone or stray):
                if old.flat > 0.5 and not stray:
                    throw.earlier.setdefault(slot, old.faces)
                throw.tracks[slot], new.thrown = new, True
                return


def _unlike(one: Track, other: Track) -> float:
    """From 0 to below 1: among dice that appeared together, the two that look most like plainly read ones."""
    return 1 - max(one.faces) * max(other.faces) * 0.99
