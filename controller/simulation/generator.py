"""Random matches as observations, without pixels: any customs, eyesight and mishaps together."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from controller.match import orders
from controller.match.events import Breach, Event, MatchStarted
from controller.match.state import MatchState
from controller.match.turns import Turn
from controller.referee.model.chances import Fitted
from controller.referee.options import HOME, RECORDING, TOURNAMENT, Options
from controller.referee.referee import Referee
from controller.referee.search import Tutor
from controller.rules import Cube, Side
from controller.simulation.acting import act
from controller.simulation.hands import FRAME_S
from controller.simulation.manners import CUSTOMS, Manners, some_customs
from controller.simulation.players import play_match
from controller.simulation.script import Script
from controller.simulation.sighting import SIZE, Eyesight, Sighting
from vision.observation import Observation

MOST_GAMES = 2
"""Short matches give more tables for the same number of turns."""
LASTING, GAPS, LATE_START, FAR_HALF = "lasting misreadings", "gaps and restarts", "late start", "a far half"
TRAITS = (*CUSTOMS, LASTING, GAPS, LATE_START, FAR_HALF)
"""Everything that a table may have or lack."""


@dataclass(frozen=True, slots=True)
class Mishaps:
    """How often each happens, a minute."""

    gaps: float = 0.0
    restarts: float = 0.0
    orders: float = 0.0
    """Somebody undoes, redoes, confirms or saves what was right, and the players play on."""


@dataclass(slots=True)
class Trial:
    """One match to be refereed, and the truth about it."""

    seed: int
    script: Script
    manners: Manners = field(default_factory=Manners)
    eyesight: Eyesight = field(default_factory=Eyesight)
    options: Options = RECORDING
    mishaps: Mishaps = field(default_factory=Mishaps)
    traits: tuple[str, ...] = ()
    rate: int = 5
    """Frames a second."""
    t: float = 0.0
    breaches: list[tuple[float, Breach, Side | None]] = field(default_factory=list)
    """The faults other than plays that have been acted so far."""

    @classmethod
    def drawn(cls, seed: int, *, having: str | None = None) -> Trial:
        """The seed picks the match, the rules, the customs and the eyesight. `having` is one of the `TRAITS`."""
        luck = Random(seed)
        options = luck.choice((HOME, RECORDING) if having else (HOME, RECORDING, RECORDING, TOURNAMENT))
        customs = some_customs(luck, options)
        if having in CUSTOMS:
            customs = [
                having,
                *(
                    name
                    for name in customs
                    if name != having and name not in CUSTOMS[having].excludes and having not in CUSTOMS[name].excludes
                ),
            ]
        others = [
            name
            for name, share in ((LASTING, 0.4), (GAPS, 0.1), (LATE_START, 0.1 * options.play_on), (FAR_HALF, 0.05))
            if luck.random() < share or name == having
        ]
        manners = Manners.with_customs(customs, luck)
        errors, whims = luck.choice((0.0, 0.01, 0.03, 0.06)), luck.choice((0.0, 0.02, 0.15))
        script = play_match(seed, 3, errors, wrong_set_ups=0.1, whims=whims)
        script = replace(script, games=script.games[:MOST_GAMES])
        if LATE_START in others:
            script, options = script.joined_at(luck.randint(6, 30)), replace(RECORDING, joins_mid_game=True)
        options = replace(options, clocked=manners.clock and options.strict_throws)
        eyesight = Eyesight.drawn(luck, flawed=LASTING in others, ragged=manners.ragged, slanted=FAR_HALF in others)
        mishaps = Mishaps(gaps=0.15, restarts=0.05) if GAPS in others else Mishaps()
        return cls(seed, script, manners, eyesight, options, mishaps, (*customs, *others))

    @property
    def started(self) -> MatchStarted:
        """All that the referee is told."""
        started = self.script.started
        return MatchStarted(0.0, replace(started.match, cube=Cube())) if LATE_START in self.traits else started

    @property
    def acted(self) -> set[tuple[Breach, Side | None]]:
        return {(breach, side) for _, breach, side in self.breaches}

    def observations(self) -> Iterator[Observation | orders.EndTurn]:
        """The acted frames last a fifth of a second, and a faster camera sees each of them more than once."""
        sighting, presses, frame = Sighting(self.eyesight, self.seed), list[Side](), 0
        self.breaches.clear()

        def note(breach: Breach, side: Side | None) -> None:
            self.breaches.append((self.t, breach, side))

        for t, scene in act(self.script, SIZE, self.manners, self.seed, note, presses.append):
            self.t = t
            yield from (orders.EndTurn(side) for side in presses if self.options.clocked)
            presses.clear()
            observation, frame = sighting.look(self.t, scene), max(frame, round(self.t * self.rate))
            while frame / self.rate < self.t + FRAME_S - 1e-6:
                yield observation if self.rate == 5 else replace(observation, t=frame / self.rate)
                frame += 1

    def refereed(self, fitted: Fitted | None = None, tutor: Tutor | None = None) -> tuple[Referee, list[Event]]:
        """The referee after it has watched the match, and all the events."""
        luck, events, blind_until = Random(self.seed), list[Event]([self.started]), 0.0
        referee, later = Referee(events, self.options, fitted, tutor), list[tuple[float, orders.RefereeOrder]]()

        played = {entry.after for game in self.script.games for entry in game.entries if isinstance(entry, Turn)}

        def happens(per_minute: float) -> bool:
            return per_minute > 0 and luck.random() < per_minute / 60 / self.rate

        for seen in self.observations():
            if isinstance(seen, orders.EndTurn):
                later.append((self.t, seen))
                continue
            if happens(self.mishaps.gaps):
                blind_until = seen.t + luck.choice((0.6, 2, 5, 12, 25))
            if happens(self.mishaps.restarts):
                referee, blind_until = Referee(events, self.options, fitted, tutor), seen.t + luck.choice((0, 0, 3, 10))
            if happens(self.mishaps.orders):
                later += [(seen.t + wait, order) for wait, order in _some_orders(luck, referee.state)]
            for due in [each for each in later if each[0] <= seen.t]:
                later.remove(due)
                with suppress(orders.Refused):
                    true = not isinstance(due[1], orders.AcceptBoard) or referee.progress.board in played
                    events += referee.obey(due[1], seen.t) if true else []
            if seen.t >= blind_until:
                events += referee.see(seen)
        return referee, events + referee.finish(self.t)


def _some_orders(luck: Random, record: MatchState) -> list[tuple[float, orders.RefereeOrder]]:
    """Orders that ask for no change to the truth, each with the seconds until it is given."""
    wait, sure = (
        luck.uniform(0.0, 10.0),
        [index for index, entry in enumerate(record.game.entries[:-2]) if not entry.unsure],
    )
    return luck.choice(
        [
            [(0.0, orders.Undo())] * luck.randint(1, 2),
            [(0.0, orders.Undo()), (luck.choice((0.0, wait)), orders.Redo())],
            [(0.0, orders.Undo()), (wait, orders.AcceptBoard())],
            [(wait, orders.SetPosition(record.position))],
            [(0.0, orders.CorrectTurn(len(record.past), index)) for index in luck.sample(sure, min(len(sure), 1))],
            [(0.0, orders.SetDetails("Light"))],
        ]
    )
