"""A whole event on one computer: a broker, a hall, and tables at which virtual players act under virtual cameras."""

import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random

from pydantic import SecretStr

from controller.hall import publisher
from controller.hall.broker import Broker, BrokerError
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.progress.store import ProgressStore
from controller.simulation.competitors import RehearsalCamera
from controller.table.hall_settings import HallSettings
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.hall.running import open_hall
from controller.web.serving.server import port_in
from controller.web.site import open_site

LOOPBACK = "127.0.0.1"


@contextmanager
def rehearsal(settings: Settings, tables: int, folder: Path, credential: str, seed: int) -> Iterator[str]:
    """Runs while the block does, and gives the hall's address. Raises BrokerError and CannotListen.

    The event's rules come from the settings. Its broker does not, so no rehearsed match can reach a real hall.
    """
    with ExitStack() as stack:
        hall = HallSettings(broker=LOOPBACK, port=stack.enter_context(_own_broker(folder)), event=settings.hall.event)
        settings = settings.model_copy(update={"hall": hall})
        settings = settings.changed("tournament", {"enabled": True, "director_credential": SecretStr(credential)})
        broker, address = Broker(hall, folder, _unheard), (settings.web.host, port_in(settings.web))
        floor, url = stack.enter_context(open_hall(settings, folder, broker, credential, address))
        floor.listen()
        for number in range(1, tables + 1):
            own = settings.changed("table", {"name": f"Table {number}"}).changed("web", {"port": 0})
            stack.enter_context(_rehearsed_table(own, Paths(folder / str(number)), Random(f"{seed} {number}")))
        yield url


@contextmanager
def _rehearsed_table(settings: Settings, paths: Paths, luck: Random) -> Iterator[None]:
    archive, camera = Archive(paths), RehearsalCamera(luck)
    with closing(Table(settings, archive=archive)) as table:
        loop = Loop(table, now=lambda: camera.t)
        progress = ProgressStore(paths.progress, archive.catalogue)
        with open_site(loop, archive, progress), publisher.attach(loop, archive.journal, paths, _unheard):
            threads = [
                threading.Thread(target=loop.run),
                threading.Thread(target=camera.film, args=(loop, table.state)),
            ]
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                loop.stop()
                for thread in threads:
                    thread.join()


@contextmanager
def _own_broker(folder: Path) -> Iterator[int]:
    """Mosquitto on a free port of this machine alone. Hall and tables keep trying until it listens."""
    if not (program := shutil.which("mosquitto", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))):
        raise BrokerError("A rehearsal needs the Mosquitto broker. Install it: sudo apt install mosquitto")
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    configuration = folder / "mosquitto.conf"
    configuration.write_text(f"listener {port} {LOOPBACK}\nallow_anonymous true\nlog_dest none\n")
    with subprocess.Popen([program, "-c", configuration], stderr=subprocess.DEVNULL) as process:
        try:
            yield port
        finally:
            process.terminate()


def _unheard(_news: str) -> None:
    """The page says when the broker is away."""
