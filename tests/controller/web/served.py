"""A table with its pages, played by the table tests' two people and read by their stand-in for vision."""

import json
import threading
from contextlib import ExitStack, closing

import httpx

from controller.feedback.view import Role
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.simulation.hands import FRAME_S
from controller.table.loop import Loop
from controller.table.orders import Press, ReportCamera
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.site import open_site
from tests.controller.table.players import BLANK, DARK, LIGHT, Players, SceneTracker
from vision.frame import Frame

CREDENTIAL = "only the director"
LIMIT_S = 60


def tournament(alerts="at-once", **more):
    return {"tournament": {"enabled": True, "alerts": alerts, "director_credential": CREDENTIAL}, **more}


class Served(Players):
    def __init__(self, home, settings=None):
        self.paths, self.stack = Paths(home), ExitStack()
        super().__init__(settings)

    def switch_on(self, settings=None):
        settings = Settings(**{"web": {"port": 0}} | (settings or {}))
        self.tracker, self.archive = SceneTracker(), Archive(self.paths)
        self.table = self.stack.enter_context(
            closing(Table(settings, tracker=self.tracker, archive=self.archive, now=self.t))
        )
        self.loop = Loop(self.table, now=lambda: self.t + 1e-6)
        self.site = self.stack.enter_context(open_site(self.loop, self.archive, self.table.progress))
        thread = threading.Thread(target=self.loop.run)
        thread.start()
        self.stack.callback(thread.join)
        self.stack.callback(self.loop.stop)
        self.wait(3)

    def close(self):
        self.stack.close()

    def film(self, scenes):
        for scene in scenes:
            self.t += FRAME_S
            self.tracker.scene = scene
            self.loop.offer(Frame(self.t, BLANK))
            self.loop.submit(ReportCamera(None), Role.DIRECTOR).result(LIMIT_S)  # Done only after the frame.

    def view(self, role=Role.PLAYER):
        return self.loop.snapshot.view(role)

    def press(self, button, held=False):
        self.loop.submit(Press(button, held)).result(LIMIT_S)

    def misplay(self):
        """After a legal opening, dark moves 4 and 3 with a 4-2."""
        self.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
        self.turn(DARK, (4, 2), (8, 4), (6, 3))
        return self

    def visitor(self, role=Role.PLAYER):
        client = httpx.Client(base_url=self.site.watch_url, timeout=LIMIT_S)
        self.stack.callback(client.close)
        if role is Role.PLAYER:
            client.get(self.site.control_url)
        if role is Role.DIRECTOR:
            client.post("/director/sign-in", json={"credential": CREDENTIAL}).raise_for_status()
        return client

    def shown(self, client, role=Role.PLAYER):
        """What a page that connected now would be sent, once the server has caught up with the table."""
        wanted = 3 if role is Role.DIRECTOR else 2
        with client.stream("GET", f"/events/{role}") as response:
            lines, parts = filter(None, response.raise_for_status().iter_lines()), {}
            while len(parts) < wanted:
                name, data = next(lines), next(lines)
                parts[name.removeprefix("event: ")] = json.loads(data.removeprefix("data: "))
        return parts
