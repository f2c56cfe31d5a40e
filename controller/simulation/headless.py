"""Acts a match out under the virtual camera, as fast as the machine allows."""

from collections.abc import Callable, Iterator
from contextlib import closing

from controller.match.events import Event
from controller.match.state import MatchState
from controller.referee.options import RECORDING
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.script import Script
from controller.table.table import Table
from vision.frame import Frame
from vision.synthetic.studio import Studio


def referee_from_pixels(
    script: Script, seed: int = 0, on_frame: Callable[[Frame], None] = lambda _: None
) -> Iterator[tuple[Event, MatchState]]:
    """Each event as the referee finds it, with the match as it then stands. The table is told only names and terms."""
    studio, told = Studio(), 0
    with closing(Table(started=script.started, options=RECORDING)) as table:
        for t, scene in act(script, studio.dimensions, Manners(), seed):
            frame = Frame(t, studio.draw(scene))
            on_frame(frame)
            table.see(frame)
            yield from ((event, table.state) for event in table.events[told:])
            told = len(table.events)
        table.finish()
        yield from ((event, table.state) for event in table.events[told:])
