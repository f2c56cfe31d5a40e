"""Vision alone at the end of each turn of a film: how often it reads the board right, and whether its chances hold.

Run from the repository: `python -m benchmarks.boards FOLDER...`. Beside each NAME.mp4 lies NAME.json, the truth in the
form of `transcribe --json`. No referee takes part. As at a table, a position that was read right is confirmed.
The first board that is seen whole tells who sits where; turns before it count as misread.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import typer

from calibration.seating import expected_counts, fit_seating
from calibration.tracker import BoardTracker
from vision.frame import Frame
from vision.observation import BAR_PLACE, POINTS, Count, Hindrance, Observation

FRAMES_A_SECOND = 5
BEFORE_S, AFTER_S = 0.3, 1.1
"""Around the end of a turn: the time in which its board stands. The clearest look in it is scored."""
BANDS = (0, 0.5, 0.9, 0.99, 0.999, 1.001)
"""Of stated chances."""


class Scored(NamedTuple):
    t: float
    seen: Observation
    truth: tuple[Count, ...]

    @property
    def misread(self) -> list[int]:
        """The places that are in view and whose likeliest count is wrong."""
        return [at for at, place in enumerate(self.seen.places) if not place.hidden and place.count != self.truth[at]]


def frames(film: Path) -> Iterator[Frame]:
    video = cv2.VideoCapture(str(film))
    rate = video.get(cv2.CAP_PROP_FPS)
    for index in count():
        if not video.grab():
            return
        if index % max(round(rate / FRAMES_A_SECOND), 1) == 0:
            yield Frame(index / rate, np.asarray(video.retrieve()[1]))


def turns_of(film: Path) -> list[dict[str, Any]]:
    games = json.loads(film.with_suffix(".json").read_text())["games"]
    # The last play of a game is often swept away at once.
    return [turn for game in games for turn in game["turns"][:-1] if turn.get("after")]


def watch(film: Path, tracker: BoardTracker) -> Iterator[Scored]:
    turns, looks, seating = turns_of(film), list[Observation](), None
    for frame in frames(film):
        seen = tracker.look(frame) or Observation.blind(frame.t, (), Hindrance.NO_BOARD)
        if frame.t >= turns[0]["t"] - BEFORE_S:
            looks.append(seen)
        if frame.t >= turns[0]["t"] + AFTER_S:
            turn = turns.pop(0)
            best = min(looks, key=lambda look: sum(place.hidden for place in look.places) if look.places else np.inf)
            seating = seating or (fit_seating(best, **turn["after"]).seating if best.places and best.clear else None)
            truth = expected_counts(**turn["after"], seating=seating) if seating else ()
            yield Scored(turn["t"], best if seating else replace(best, places=()), truth)
            if seating and tuple(place.count for place in seen.places) == truth:
                tracker.confirm(truth)
            looks = []
            if not turns:
                return


def line(name: str, turns: list[Scored]) -> str:
    """The 24 points are also scored alone, as the truth has a hit checker on the bar even if it lies on the table."""
    scored = [turn for turn in turns if turn.seen.places]
    whole, points = (sum(not set(turn.misread) - spared for turn in scored) for spared in (set(), {BAR_PLACE}))
    shares = f"{whole:4} right ({whole / len(turns):6.1%}), {points:3} on all points ({points / len(turns):6.1%})"
    return f"{name:12}{len(turns):4} boards: {shares}, {sum(not turn.seen.clear for turn in scored):3} partly hidden"


def stated_against_right(turns: list[Scored]) -> Iterator[str]:
    places = [
        pair
        for turn in turns
        for pair in zip(turn.seen.places[:POINTS], turn.truth, strict=False)
        if not pair[0].hidden
    ]
    stated, right = np.array([(place.chance(place.count), place.count == true) for place, true in places]).T
    yield f"{'stated':16}{'points':>7}{'wrong':>7}{'mean stated':>13}{'share right':>13}"
    for low, high in pairwise(BANDS):
        if (band := (stated >= low) & (stated < high)).any():
            counts = f"{band.sum():7}{int((1 - right[band]).sum()):7}"
            yield f"{low:6.1%} or more  {counts}{stated[band].mean():13.2%}{right[band].mean():13.2%}"


def main(folders: list[Path], only: str = "", *, misses: bool = False) -> None:
    """Reads the films whose names begin with `only`. With `misses`, lists each place that is misread."""
    cv2.setNumThreads(1)
    every: list[Scored] = []
    for film in (film for folder in folders for film in sorted(folder.glob(f"{only}*.mp4"))):
        every += (turns := list(watch(film, BoardTracker())))
        print(line(film.stem, turns), flush=True)
        for turn in turns if misses else ():
            for at, place in ((index, turn.seen.places[index]) for index in turn.misread):
                print(f"  {turn.t:.0f} s, {at}: {place.count} at {place.chance(place.count):.1%}, not {turn.truth[at]}")
    if not every:
        raise typer.BadParameter("There is no film with turns in those folders.")
    print(line("all", every), *stated_against_right(every), sep="\n")


if __name__ == "__main__":
    typer.run(main)
