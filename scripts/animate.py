"""Makes the README's animation: a drawn turn as the camera sees it, beside what the table's display makes of it.

Run from the repository: `python scripts/animate.py docs/pictures/turn.webp`.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import typer

from controller.feedback.layout import draw_screen
from controller.feedback.screen import HEIGHT, screen_picture
from controller.referee.progress import Phase
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import short_game
from controller.table.table import Table
from vision.frame import Frame, Picture
from vision.synthetic.studio import Studio

MISPLAYED = 3
"""The turn of the short game that is miscounted and put right."""
BOARD = slice(170, 1110)
"""The columns of the drawn picture that hold it."""
FRAME_MS, REST_MS = 200, 1400
QUALITY = 35


def moments() -> Iterator[tuple[Picture, bool]]:
    """Each frame of that turn, and whether the hands are away."""
    studio, script = Studio(), short_game()
    with closing(Table(started=script.started)) as table:
        for t, scene in act(script, studio.dimensions, Manners()):
            table.see(Frame(t, picture := studio.draw(scene)))
            view = table.snapshot.view()
            if len(view.state.game.entries) >= MISPLAYED:
                scale = HEIGHT / len(picture)
                board = cv2.resize(picture[:, BOARD], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                yield np.hstack([board, screen_picture(draw_screen(view))]), not scene.hands
            if len(view.state.game.entries) > MISPLAYED and view.progress.phase is Phase.ROLL:
                return


def main(output: Path) -> None:
    animation, runs = cv2.Animation(), [list(run) for _, run in groupby(moments(), lambda moment: moment[0].tobytes())]
    animation.frames = [run[0][0] for run in runs]
    # The acted players do not stop to read the display.
    animation.durations = [REST_MS if run[0][1] and len(run) > 1 else FRAME_MS for run in runs[:-1]] + [2 * REST_MS]
    cv2.imwriteanimation(str(output), animation, [cv2.IMWRITE_WEBP_QUALITY, QUALITY])
    print(f"{output}: {len(runs)} frames, {output.stat().st_size // 1000} kB")


if __name__ == "__main__":
    typer.run(main)
