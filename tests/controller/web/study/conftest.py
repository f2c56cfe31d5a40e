from contextlib import ExitStack, closing

import cv2
import pytest

from controller.match.state import fold
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.recorder import Recorder
from controller.simulation.script import Script
from tests.controller.record.typed import played
from tests.controller.web.editor.conftest import Review
from tests.vision.drawn import DICE, scene
from vision.frame import Frame
from vision.synthetic.studio import Studio

SIZE = (960, 540)


@pytest.fixture
def site(tmp_path):
    """The pages with no table, in this process."""
    with ExitStack() as stack:
        yield Review(stack, tmp_path / "home")


@pytest.fixture(scope="package")
def film(tmp_path_factory):
    """Light's 61 is a blunder."""
    truth = fold(played(["31 8/5 6/5", "42 8/4 6/4", "61 8/2 8/7", "32 24/21 13/11"]))
    path, studio = tmp_path_factory.mktemp("film") / "club night.mp4", Studio(size=SIZE)
    with closing(Recorder(path, SIZE)) as recorder:
        for t, shown in act(Script(truth.games), studio.dimensions, Manners()):
            recorder.write(Frame(t, studio.draw(shown)))
    return path


@pytest.fixture(scope="package")
def photograph(tmp_path_factory):
    """The opening position, with a 53."""
    path, studio = tmp_path_factory.mktemp("photograph") / "IMG_1.jpg", Studio()
    cv2.imwrite(str(path), studio.draw(scene(studio, dice=DICE)))
    return path
