from contextlib import ExitStack, closing

import pytest

from tests.controller.hall.venue import Venue
from tests.rigs.mosquitto import Mosquitto


@pytest.fixture
def venue(program, tmp_path, monkeypatch):
    monkeypatch.setattr("controller.hall.broker.RETRY_S", (0.1, 0.2))
    with ExitStack() as stack:
        mosquitto = stack.enter_context(Mosquitto(program("mosquitto"), tmp_path))
        yield stack.enter_context(closing(Venue(mosquitto, tmp_path)))
