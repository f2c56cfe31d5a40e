"""The whole simulator: a virtual set and virtual devices around the real loop and the real pages."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from controller.library.archive import Archive
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.simulation.page.routes import Outputs, simulator_routes
from controller.simulation.rig import virtual_devices
from controller.simulation.virtual_table import VirtualTable
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.house import Seated
from controller.web.site import Server, Site
from vision.frame import Frame

FIRST_SIMULATED = 1_000_001
"""The number of the first simulated match, so that no match of the library shares an address with one."""


@dataclass(frozen=True, slots=True)
class Simulator:
    loop: Loop
    """The table's loop, which is not yet running."""
    site: Site
    journal: Journal


@contextmanager
def open_simulator(
    virtual: VirtualTable,
    settings: Settings,
    paths: Paths,
    server: Server,
    started: MatchStarted | None = None,
    on_frame: Callable[[Frame], None] = lambda _: None,
) -> Iterator[Simulator]:
    """`started` gives the names and terms of a match that is acted out. Raises `CannotListen`.

    Simulated matches are kept under `paths`. The site's library is shown beside them, takes imports and practice,
    and alone counts for the ratings.
    """
    with ExitStack() as stack:
        archive = Archive(paths, settings.storage.evidence_mb, Journal(paths.journal, first_number=FIRST_SIMULATED))
        table = Table(settings, started=started, archive=archive, progress=server.house.progress, now=time.monotonic())
        loop = Loop(stack.enter_context(closing(table)))
        outputs = Outputs(virtual)
        site = stack.enter_context(
            server.with_table(Seated(loop, archive, simulated=True), partial(simulator_routes, outputs))
        )
        devices = virtual_devices(
            loop,
            on_leds=outputs.leds.publish,
            on_lamps=outputs.lamps.publish,
            on_picture=outputs.display.publish,
            on_sound=outputs.hear,
        )
        stack.enter_context(devices)

        def pass_on(frame: Frame) -> None:
            loop.offer(frame)
            on_frame(frame)

        stack.enter_context(virtual.filmed(pass_on))
        yield Simulator(loop, site, archive.journal)
