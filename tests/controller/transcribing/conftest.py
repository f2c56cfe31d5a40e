import pytest

from controller.simulation.players import short_game
from controller.transcribing import watching
from tests.controller.transcribing.stand_ins import Vision, blank_film, observed


@pytest.fixture(scope="module")
def one_game():
    return observed(short_game())


@pytest.fixture
def vision(monkeypatch, one_game):
    stand_in = Vision(one_game)
    monkeypatch.setattr(watching, "BoardTracker", lambda *_, **__: stand_in)
    return stand_in


@pytest.fixture
def film(tmp_path, vision):
    return blank_film(tmp_path / "film.mov", len(vision.observations))
