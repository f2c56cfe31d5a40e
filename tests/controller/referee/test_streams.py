"""Games that vision read from drawn pixels, refereed again from what it saw."""

import gzip
import io
import json
from pathlib import Path

import pytest

from controller.match.events import Breach, MatchStarted
from controller.match.transcript import as_json
from controller.referee.options import HOME, RECORDING
from controller.referee.referee import Referee
from controller.referee.stream import UnreadableStream, read_observations, write_observations
from controller.rules import Match, Terms

STREAMS = Path(__file__).with_name("streams")


def observations(name):
    with (STREAMS / f"{name}.observations.gz").open("rb") as file:
        return list(read_observations(file))


@pytest.mark.parametrize(("name", "options"), [("own-dice", HOME), ("own-dice", RECORDING), ("shared-dice", HOME)])
def test_a_recorded_game_of_thoughtful_players_is_refereed_rightly(name, options):
    truth, seen = json.loads(gzip.decompress((STREAMS / f"{name}.truth.json.gz").read_bytes())), observations(name)
    referee = Referee([MatchStarted(seen[0].t, Match.starting(Terms(truth["length"])))], options)
    for observation in seen:
        referee.see(observation)
    (true,), (told,) = truth["games"], json.loads(json.dumps(as_json(referee.state)))["games"]
    keys = "player", "cube", "roll", "after"
    assert [[*map(turn.get, keys)] for turn in told["turns"]] == [[*map(turn.get, keys)] for turn in true["turns"]]
    assert told["winner"] == true["winner"]
    assert [turn.get("illegal") for turn in told["turns"]] == [turn.get("illegal") for turn in true["turns"]]
    assert {flag.breach for flag in referee.state.flags} <= {Breach.MISPLAY}


def test_observations_survive_being_stored():
    seen, file = observations("shared-dice")[:200], io.BytesIO()
    write_observations(file, seen)
    assert list(read_observations(io.BytesIO(file.getvalue()))) == seen


@pytest.mark.parametrize(
    "stored",
    [b"", b"not gzip", gzip.compress(b'{"version":2}\n', mtime=0), gzip.compress(b'{"version":1}\n[]\n', mtime=0)],
)
def test_a_damaged_or_later_stream_is_refused(stored):
    with pytest.raises(UnreadableStream):
        list(read_observations(io.BytesIO(stored)))
