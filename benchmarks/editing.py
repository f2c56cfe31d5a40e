"""How well the editor's offers fit real play, and how long it thinks.

    python benchmarks/editing.py FOLDER_OF_MATCH_FILES

Turns are cut out of the files' games, and the editor is asked for them.
"""

import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from controller import formats
from controller.match.gaps import fill_gap
from controller.match.ranking import ranked_plays
from controller.match.state import Game
from controller.match.turns import Turn

TRIALS = 40


def games(folder: Path) -> Iterator[Game]:
    """The checker plays of each faultless game that is long enough."""
    for path in sorted(folder.glob("*.mat")):
        with suppress(formats.FormatError):
            for game in formats.read_match(path).record.games:
                turns, position = [], game.start
                for action in game.actions:
                    if isinstance(action, formats.Turn) and action.roll and action.after:
                        turns.append(Turn(0.0, action.side, action.roll, position, action.after))
                        position = action.after
                if len(turns) > 20 and all(turn.legal for turn in turns):
                    yield Game(game.match, game.start, entries=tuple(turns))


def main() -> None:
    everything, luck = list(games(Path(sys.argv[1]))), random.Random(0)
    print("missing  bridged  true first  true offered  first play on top  in top 3  CPU s (median, most)")
    for missing in (1, 2, 3, 4, 6):
        bridged = first = offered = on_top = in_three = 0
        seconds = []
        for game in luck.sample(everything, TRIALS):
            start = luck.randrange(1, len(game.entries) - missing - 1)
            truth = [turn for turn in game.entries[start : start + missing] if isinstance(turn, Turn)]
            cut = replace(game, entries=game.entries[:start] + game.entries[start + missing :])
            began = time.process_time()
            fillings = fill_gap(cut, start).fillings
            seconds.append(time.process_time() - began)
            right = [[(t.roll, t.after) for t in path] == [(t.roll, t.after) for t in truth] for path in fillings]
            bridged, first, offered = bridged + bool(right), first + any(right[:1]), offered + any(right)
            assert truth[0].roll
            plays = [c.play.after for c in ranked_plays(cut, start, start, truth[0].side, truth[0].roll)]
            on_top, in_three = on_top + (plays[0] == truth[0].after), in_three + (truth[0].after in plays[:3])
        shares = [f"{count / TRIALS:.0%}" for count in (bridged, first, offered, on_top, in_three)]
        row = "{:7}  {:>7}  {:>10}  {:>12}  {:>17}  {:>8}".format(missing, *shares)
        print(f"{row}  {statistics.median(seconds):.2f}, {max(seconds):.2f}", flush=True)


if __name__ == "__main__":
    main()
