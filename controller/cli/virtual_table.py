"""Puts the simulator's table together at the site."""

import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from random import Random

from controller.cli.consoles import messages
from controller.cli.links import print_links
from controller.feedback.language import language
from controller.hall import publisher
from controller.library.paths import Paths
from controller.match.details import MatchDetails
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.page.site import open_simulator
from controller.simulation.pieces import Pieces
from controller.simulation.script import Script
from controller.simulation.virtual_table import VirtualTable, studio_for
from controller.table.loop import Loop
from controller.web.site import Server, open_in_browser
from vision.frame import Frame


def open_virtual_table(
    stack: ExitStack,
    server: Server,
    script: Script | None = None,
    seed: int = 0,
    on_frame: Callable[[Frame], None] = lambda _: None,
    *,
    browser: bool = False,
) -> Loop:
    """Virtual players act out the `script`. Without one, the playing is left to the visitor."""
    settings, home = server.house.settings, server.house.library.paths
    settings = settings.changed("table", {"name": settings.table.name or f"Simulator {os.getpid()}"})
    # Simulated matches stay out of the real table's journal.
    paths = Paths(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gammoneye-"))))
    acting = act(script, studio_for(0).dimensions, Manners(), seed) if script else None
    started = replace(script.started, details=MatchDetails(settings.hall.title)) if script else None
    virtual = VirtualTable(Pieces.set_up(), Random(), acting)
    simulator = stack.enter_context(open_simulator(virtual, settings, paths, server, started, on_frame))
    if settings.hall.broker:
        # A relative ca_file lies beside the real settings.
        stack.enter_context(publisher.attach(simulator.loop, simulator.journal, paths, messages.print, home.home))
    _ = language(settings.language).gettext
    print_links(simulator.site, language_code=settings.language)
    if settings.tournament.enabled and settings.tournament.director_credential is None:
        messages.print(_("The director's credential is in {path}.", path=home.director_credential))
    messages.print(_("Open the control link to play. Ctrl-C stops the simulator."))
    if browser:
        open_in_browser(simulator.site.control_url)
    return simulator.loop
