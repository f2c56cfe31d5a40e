from contextlib import ExitStack, closing

import httpx
import pytest

from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.table.settings import Settings
from controller.web.site import open_records
from tests.controller.record.typed import PLAYS, played
from tests.controller.web.served import LIMIT_S


class Review:
    """What `gammoneye review` serves, and a visitor who has its token."""

    def __init__(self, stack, home, port=0):
        settings, self.paths = Settings(web={"port": port}), Paths(home)
        archive = stack.enter_context(closing(Archive(self.paths)))
        self.journal, self.site = archive.journal, stack.enter_context(open_records(archive, settings))
        self.client = stack.enter_context(httpx.Client(base_url=self.site.watch_url, timeout=LIMIT_S))
        self.client.get(self.site.control_url)

    def link(self, number=1):
        return f"{self.site.watch_url}matches/{number}?token={self.site.token}"

    def state(self, number=1):
        return self.journal.match(number).state


@pytest.fixture
def review(tmp_path):
    with ExitStack() as stack:

        def start(*matches, home=tmp_path / "home"):
            served = Review(stack, home)
            for events in matches:
                served.journal.begin(events)
            return served

        yield start


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    """For tests that change nothing."""
    with ExitStack() as stack:
        served = Review(stack, tmp_path_factory.mktemp("home"))
        served.journal.begin(played(*[[*PLAYS[:4], "double", "drop"]] * 2))
        yield served
