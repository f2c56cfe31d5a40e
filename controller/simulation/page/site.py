"""The whole simulator: a virtual set and virtual devices around the real loop and the real pages."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from controller.library.archive import Archive
from controller.library.journal import Journal, JournalError
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.progress.store import ProgressStore
from controller.simulation.page.routes import Outputs, simulator_routes
from controller.simulation.rig import virtual_devices
from controller.simulation.virtual_table import VirtualTable
from controller.table.loop import Loop
from controller.table.practice.idleness import analysing_when_idle
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.site import Site, open_site
from vision.frame import Frame


@dataclass(frozen=True, slots=True)
class Simulator:
    loop: Loop
    """Not yet running."""
    site: Site
    journal: Journal


@contextmanager
def open_simulator(
    virtual: VirtualTable,
    settings: Settings,
    paths: Paths,
    started: MatchStarted | None = None,
    on_frame: Callable[[Frame], None] = lambda _: None,
    real_table: Paths | None = None,
) -> Iterator[Simulator]:
    """`started` gives the names and terms of a match that is acted out. Raises `CannotListen`.

    The matches of `real_table` count for progress and can be practised. No simulated match joins them.
    """
    with ExitStack() as stack:
        archive = Archive(paths, settings.storage.evidence_mb)
        progress = ProgressStore(paths.progress, archive.journal)
        if real_table and real_table.journal.is_file() and os.access(real_table.home, os.W_OK):
            with suppress(JournalError):
                real_journal = stack.enter_context(Journal(real_table.journal))
                progress = ProgressStore(real_table.progress, archive.journal, [real_journal])
        table = Table(settings, started=started, archive=archive, progress=progress, now=time.monotonic())
        loop = Loop(stack.enter_context(closing(table)))
        stack.enter_context(analysing_when_idle(loop, progress))
        outputs = Outputs(virtual)
        site = stack.enter_context(open_site(loop, archive, progress, partial(simulator_routes, outputs)))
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
