"""A hall and its tables around a real broker. The tables are played by the table tests' two people."""

import json
from contextlib import ExitStack, closing

import httpx

from controller.hall import publisher
from controller.hall.broker import Broker
from controller.hall.floor import Floor
from controller.hall.site import open_hall_site
from controller.hall.store import Store
from controller.table.settings import Settings
from tests.controller.web.served import CREDENTIAL, Served, tournament
from tests.rigs.waiting import wait_until


class HallTable(Served):
    def switch_on(self, settings=None):
        self.said = []
        super().switch_on(settings)
        self.stack.enter_context(publisher.attach(self.loop, self.archive.journal, self.paths, self.said.append))


class Venue:
    def __init__(self, mosquitto, folder):
        self.mosquitto, self.folder = mosquitto, folder
        self.broker = {"broker": "127.0.0.1", "port": mosquitto.port, "event": "Spring/Open #1"}
        self.tables = []
        self.open_hall()

    def settings(self, name="", alerts="at-once"):
        return tournament(alerts, hall=self.broker, table={"name": name})

    def table(self, name, alerts="at-once", home=None):
        self.tables.append(HallTable(self.folder / (home or f"table{len(self.tables)}"), self.settings(name, alerts)))
        return self.tables[-1]

    def open_hall(self, database="hall.sqlite3"):
        self.hall, settings = ExitStack(), Settings(**self.settings())
        self.store = self.hall.enter_context(closing(Store(self.folder / database)))
        broker = self.hall.enter_context(closing(Broker(settings.hall, self.folder, lambda _: None)))
        self.floor = Floor(self.store, broker, settings.hall.event)
        self.url = self.hall.enter_context(open_hall_site(self.floor, settings, CREDENTIAL, "127.0.0.1", 0)).url
        self.floor.listen()

    def close(self):
        for table in self.tables:
            table.close()
        self.hall.close()

    def card(self, name, holds=lambda card: True):
        return wait_until(lambda: next((c for c in self.floor.cards() if c.name == name and holds(c)), None))

    def journal(self):
        """The events of each match that the hall has, oldest first."""
        with self.floor._lock:
            matches = sorted(self.store.matches(), key=lambda kept: kept.number)
        return {kept.uid: tuple(self.floor.events(kept.number)) for kept in matches}

    def visitor(self, *, director=False):
        client = httpx.Client(base_url=self.url, timeout=30)
        self.hall.callback(client.close)
        if director:
            client.post("/director/sign-in", json={"credential": CREDENTIAL}).raise_for_status()
        return client

    def shown(self, role="spectator"):
        """What a page that connected now would be sent."""
        with self.visitor(director=role == "director").stream("GET", f"/events/{role}") as response:
            lines, parts = filter(None, response.raise_for_status().iter_lines()), {}
            while "tables" not in parts:
                name, data = next(lines), next(lines)
                parts[name.removeprefix("event: ")] = json.loads(data.removeprefix("data: "))
        return parts
