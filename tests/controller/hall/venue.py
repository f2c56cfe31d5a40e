"""A hall and its tables around a real broker. The tables are played by the table tests' two people."""

import json
from contextlib import ExitStack

import httpx

from controller.hall import publisher
from controller.hall.broker import Broker
from controller.table.settings import Settings
from controller.web.hall.running import open_hall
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

    def open_hall(self, folder="hall"):
        self.hall, settings = ExitStack(), Settings(**self.settings())
        broker = Broker(settings.hall, self.folder, lambda _: None)
        opened = open_hall(settings, self.folder / folder, broker, CREDENTIAL, ("127.0.0.1", 0))
        self.floor, self.url = self.hall.enter_context(opened)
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
            matches = sorted(self.floor._store.matches(), key=lambda kept: kept.number)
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
            lines, parts = filter(None, response.raise_for_status().iter_lines()), {"tables": []}
            while "names" not in parts or len(parts["tables"]) < len(parts["names"]):
                name, data = next(lines).removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))
                parts[name] = parts[name] + data if name == "tables" else data
        return parts
