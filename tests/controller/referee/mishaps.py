"""Watches an acted match at any frame rate, through what befalls a real table: gaps, restarts, undos, blinks."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from controller.match import orders
from controller.match.events import Flagged, Played, Revised
from controller.match.turns import Turn
from controller.referee.referee import Referee
from controller.simulation.acting import act
from controller.simulation.hands import FRAME_S
from tests.controller.referee.sighting import SIZE, Sighting


@dataclass(frozen=True)
class Mishaps:
    """How often each happens, a minute."""

    gaps: float = 0.0
    restarts: float = 0.0
    undos: float = 0.0
    blinks: float = 0.0
    """The dice or the cube go unread for up to a second."""


def observed(script, manners, seed, rate=5, noise=0.0):
    """The acted frames last a fifth of a second, and a faster camera sees each of them more than once."""
    sighting, frame = Sighting(noise, seed), 0
    for t, scene in act(script, SIZE, manners, seed):
        observation = sighting.look(t, scene)
        frame = max(frame, round(t * rate))
        while frame / rate < t + FRAME_S - 1e-6:
            yield replace(observation, t=frame / rate)
            frame += 1


def watched(script, observations, options, mishaps, seed, rate=5):
    """The referee at the end, and all the events."""
    luck, events = Random(seed), [script.started]
    referee, blind_until, blink = Referee(events, options), 0.0, (0.0, {})

    def happens(per_minute):
        return luck.random() < per_minute / 60 / rate

    for observation in observations:
        t = observation.t
        if happens(mishaps.gaps):
            blind_until = t + luck.choice([0.6, 2, 5, 12, 25])
        if happens(mishaps.restarts):
            referee, blind_until = Referee(events, options), t + luck.choice([0, 0, 3, 10])
        if happens(mishaps.blinks):
            blink = t + luck.uniform(0.2, 1.0), luck.choice([{"dice": ()}, {"cube": None}])
        if happens(mishaps.undos):
            for command in luck.choice(
                [[orders.Undo()], [orders.Undo(), orders.Redo()], [orders.Undo()] * 2 + [orders.Redo()] * 2]
            ):
                with suppress(orders.Refused):
                    events += referee.obey(command, t)
        if t >= blind_until:
            events += referee.see(replace(observation, **blink[1]) if t < blink[0] else observation)
    return referee, events + referee.finish(t)


def accusations(events):
    """Every flag, and every turn that was ever called illegal without a doubt of that, even for a moment."""
    for event in events:
        entries = [event.turn] if isinstance(event, Played) else event.entries if isinstance(event, Revised) else []
        accused = (e for e in entries if isinstance(e, Turn) and e.illegal and not e.unsure)
        if isinstance(event, Flagged) or any(accused):
            yield event
