from contextlib import closing

import numpy as np
import pytest

from calibration import locating
from calibration.store import load_profile
from calibration.tracker import BoardTracker
from controller.library.paths import Paths
from controller.table.autosave import Autosave
from controller.table.orders import FindBoard
from controller.table.table import Table
from vision.frame import Frame
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio


def test_dragged_corners_outlast_a_restart_on_a_board_that_is_not_found_unaided(tmp_path, monkeypatch):
    studio, paths = Studio(), Paths(tmp_path)
    picture, dragged = studio.draw(Scene()), tuple((x + 4.0, y - 3.0) for x, y in studio.corners)

    def run(*orders):
        autosave, tracker = (
            Autosave(paths),
            BoardTracker(load_profile(paths.profile) if paths.profile.exists() else None),
        )
        with closing(Table(tracker=tracker)) as table:
            autosave.save_profile(table.snapshot)
            for order in orders:
                table.obey(order)
            for t in range(4):
                table.see(Frame(t / 2, picture))
                autosave.save_profile(table.snapshot)
            return table.snapshot.view().live and np.array(table.profile.corners)

    with monkeypatch.context() as unaided:
        unaided.setattr(locating, "_guesses", lambda *_: iter(()))
        assert run() is False
        assert run(FindBoard(dragged)) == pytest.approx(np.array(dragged), abs=0.5)
        assert run() == pytest.approx(np.array(dragged), abs=0.5)
    run(FindBoard())
    assert not load_profile(paths.profile).by_hand
