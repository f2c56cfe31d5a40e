"""Puts a hall together: its store, its connection to the broker and its pages."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from controller.hall.broker import Broker
from controller.hall.floor import Floor
from controller.hall.store import Store, event_stem
from controller.table.settings import Settings
from controller.web.hall.publishing import published_folder
from controller.web.hall.site import open_hall_site
from controller.web.serving.server import UsualPort

PORT = UsualPort(8766)
"""The hall's usual port. It is not a table's, so that one computer can be both."""


class Hall(NamedTuple):
    floor: Floor
    """The hall's floor, which does not listen to the broker yet."""
    url: str


@contextmanager
def open_hall(
    settings: Settings, folder: Path, broker: Broker, credential: str, address: tuple[str, int]
) -> Iterator[Hall]:
    """Keeps its files in `folder`, and closes the broker at the end. Raises StoreError and CannotListen."""
    stem = event_stem(settings.hall.event)
    with closing(Store(folder / f"{stem}.sqlite3")) as store, closing(broker):
        floor = Floor(store, broker, settings.hall.event)
        with open_hall_site(
            floor, settings, credential, address, published_folder(folder, settings.hall.event)
        ) as served:
            yield Hall(floor, served.url)
