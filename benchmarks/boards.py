"""Vision alone at the end of each turn of a film: how often it reads the board right, and whether its chances hold.

Run from the repository: `python -m benchmarks.boards FOLDER...`. Beside each NAME.mp4 lies NAME.json, the truth in the
form of `transcribe --json`. Each film is transcribed, so vision learns from what the referee bears out and never from
the truth. What it showed the referee is then scored.
"""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import typer

from calibration.seating import expected_counts
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.record.observations import stored_observations
from controller.transcribing.request import TranscriptionRequest
from controller.transcribing.transcription import Transcription
from vision.observation import BAR_PLACE, Count, Observation
from vision.profile import SEATINGS, Seating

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

    @property
    def right(self) -> bool:
        """True if most of the board is in view, and nothing is misread."""
        return 2 * sum(not place.hidden for place in self.seen.places) > len(self.truth) and not self.misread


def turns_of(film: Path) -> list[dict[str, Any]]:
    games = json.loads(film.with_suffix(".json").read_text())["games"]
    # The last play of a game is often swept away at once.
    return [turn for game in games for turn in game["turns"][:-1] if turn.get("after")]


def observations_of(film: Path) -> list[Observation]:
    with tempfile.TemporaryDirectory() as home:
        request, paths = TranscriptionRequest((film,), MatchStarted(0.0)), Paths(Path(home))
        with closing(Transcription(request, paths, evidence_mb=100)) as transcription:
            transcription.run(lambda _: True)
        return [seen for folder in paths.evidence.iterdir() for seen in stored_observations(folder)]


def scored(film: Path, *, bar_used: bool) -> list[Scored]:
    """The truth does not say who sits where, so the seating that suits the whole film best is taken."""
    turns, observations = turns_of(film), observations_of(film)

    def clearest(t: float) -> Observation:
        looks = [seen for seen in observations if t - BEFORE_S <= seen.t <= t + AFTER_S]
        return min(looks, key=lambda seen: sum(place.hidden for place in seen.places), default=Observation(t, ()))

    def truth(turn: dict[str, Any], seating: Seating) -> tuple[Count, ...]:
        counts = expected_counts(**turn["after"], seating=seating)
        return counts if bar_used else (*counts[:BAR_PLACE], Count())

    seated = ([Scored(turn["t"], clearest(turn["t"]), truth(turn, seating)) for turn in turns] for seating in SEATINGS)
    return min(seated, key=lambda boards: sum(len(board.misread) for board in boards))


def line(name: str, turns: list[Scored]) -> str:
    right, hidden = sum(turn.right for turn in turns), sum(not turn.seen.clear for turn in turns)
    return f"{name:12}{len(turns):4} boards: {right:4} right ({right / len(turns):6.1%}), {hidden:3} partly hidden"


def stated_against_right(turns: list[Scored]) -> Iterator[str]:
    places = [pair for turn in turns for pair in zip(turn.seen.places, turn.truth, strict=False) if not pair[0].hidden]
    stated, right = np.array([(place.chance(place.count), place.count == true) for place, true in places]).T
    yield f"{'stated':16}{'places':>7}{'wrong':>7}{'mean stated':>13}{'share right':>13}"
    for low, high in pairwise(BANDS):
        if (band := (stated >= low) & (stated < high)).any():
            counts = f"{band.sum():7}{int((1 - right[band]).sum()):7}"
            yield f"{low:6.1%} or more  {counts}{stated[band].mean():13.2%}{right[band].mean():13.2%}"


def main(folders: list[Path], only: str = "", no_bar: str = "", *, misses: bool = False) -> None:
    """Reads the films whose names begin with `only`. With `misses`, lists each place that is misread.

    `no_bar` names the films, with commas, whose players lay a hit checker on the table and so leave the bar empty.
    """
    cv2.setNumThreads(1)
    every: list[Scored] = []
    for film in (film for folder in folders for film in sorted(folder.glob(f"{only}*.mp4"))):
        every += (turns := scored(film, bar_used=film.stem not in no_bar.split(",")))
        print(line(film.stem, turns), flush=True)
        for turn in turns if misses else ():
            for at, place in ((index, turn.seen.places[index]) for index in turn.misread):
                print(f"  {turn.t:.0f} s, {at}: {place.count} at {place.chance(place.count):.1%}, not {turn.truth[at]}")
    if not every:
        raise typer.BadParameter("There is no film with turns in those folders.")
    print(line("all", every), *stated_against_right(every), sep="\n")


if __name__ == "__main__":
    typer.run(main)
