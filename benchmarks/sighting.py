"""Whether the stand-in for vision, on which the referee is fitted, errs as vision does on drawn pixels.

Run from the repository: `python -m benchmarks.sighting`. Both watch the same players with the same customs.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import typer

from calibration.tracker import BoardTracker
from controller.referee.referee import Referee
from controller.simulation.acting import act
from controller.simulation.generator import Trial
from controller.simulation.marking import mark
from controller.simulation.sighting import SIZE, Sighting, true_counts
from vision.frame import Frame
from vision.observation import FULL_ROW, Observation
from vision.synthetic.scene import Dimensions, Scene
from vision.synthetic.studio import Studio

SETTLED_FRAMES = 3
NEAR = 0.04
"""Field widths from its true spot at which a die or the cube counts as found."""


def checks(scene: Scene, size: Dimensions, seen: Observation) -> Iterator[tuple[str, bool]]:
    """Each kind of error that the scene allows, and whether it was made."""
    for true, place in zip(true_counts(scene, size), seen.places, strict=False):
        if not place.hidden:
            yield "piles misread" if max(true) > FULL_ROW else "other places misread", place.count != true
    for die in (die for die in scene.dice if not die.tilt):
        found = [each for each in seen.dice if math.dist((each.x, each.y), size.to_field(die.x, die.y)) < NEAR]
        yield "dice not found", not found
        yield from (("faces misread", each.value != die.value) for each in found[:1])
    if scene.cube:
        yield "cube not found", seen.cube is None


def watch(
    trial: Trial, size: Dimensions, look: Callable[[float, Scene], Observation | None]
) -> Counter[tuple[str, bool]]:
    referee, errors = Referee([trial.started], replace(trial.options, clocked=False)), Counter[tuple[str, bool]]()
    last, frames, t = None, 0, 0.0
    for t, scene in act(trial.script, size, trial.manners, trial.seed):
        if (seen := look(t, scene)) is None:
            continue
        referee.see(seen)
        last, frames = scene, frames + 1 if scene is last else 1
        if frames == SETTLED_FRAMES and not scene.hands:
            errors.update(checks(scene, size, seen))
    referee.finish(t)
    marks = mark(trial.script.truth, referee.state)
    errors.update({("turns wrong", True): marks.turns - marks.right, ("turns wrong", False): marks.right})
    return errors


def from_pixels(studio: Studio, tracker: BoardTracker, t: float, scene: Scene) -> Observation | None:
    return tracker.look(Frame(t, studio.draw(scene)))


def main(sets: int = 6, turns: int = 20) -> None:
    """Acts the first turns of a match on each drawn set."""
    pixels, generator = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
    for seed in range(1, sets + 1):
        trial, studio = Trial.drawn(seed), Studio(seed)
        game = trial.script.games[0]
        trial.script = replace(trial.script, games=(replace(game, entries=game.entries[:turns], outcome=None),))
        pixels += watch(trial, studio.dimensions, partial(from_pixels, studio, BoardTracker(corners=studio.corners)))
        generator += watch(trial, SIZE, Sighting(trial.eyesight, seed).look)
    print(f"{'':22}{'pixels':>16}{'generator':>16}")
    for kind in sorted({kind for kind, _ in pixels + generator}):
        shares = (f"{each[kind, True]} of {each[kind, True] + each[kind, False]}" for each in (pixels, generator))
        print(f"{kind:22}" + "".join(f"{share:>16}" for share in shares))


if __name__ == "__main__":
    typer.run(main)
