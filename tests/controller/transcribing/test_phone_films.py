"""Real vision on a film as phones make them, most of which is skipped."""

import json
from random import Random

import av
import pytest

from controller.rules import OPENING, Move, Side, moved
from controller.simulation.hands import FRAME_S, Hands, with_hits
from controller.simulation.pieces import SEATING
from controller.transcribing.transcription import Transcription
from tests.controller.transcribing.stand_ins import ctrl_c
from vision.synthetic.studio import Studio

LIGHT, DARK = Side
FPS = 15
TURNS = [
    (LIGHT, (3, 1), [Move(8, 5), Move(6, 5)]),
    (DARK, (4, 2), [Move(13, 7)]),
    (LIGHT, (5, 1), [Move(13, 7)]),
    (DARK, (6, 2), [Move(13, 5)]),
]
"""Other rolls would allow the last three plays too."""


def scenes(hands):
    """The dice lie for one second, and are lifted before the play. The board is then as it was before."""
    yield from hands.wait(2.4)
    for number, (side, (first, second), moves) in enumerate(TURNS):
        throwers = [(side, first), (side if number else DARK, second)]
        dice = [(who, value, int(who is DARK)) for who, value in throwers]
        yield from hands.throw(side, hands.dice_for(dice, [moved(hands.position, side, moves)]))
        yield from hands.wait(1)
        yield from hands.lift_dice(side)
        yield from hands.wait(2.2)
        yield from hands.carry(side, with_hits(side, moves))
        yield from hands.wait(3 + number * FRAME_S)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    studio, path = Studio(), tmp_path_factory.mktemp("phone") / "film.mp4"
    options = {"preset": "ultrafast", "crf": "20", "x264-params": f"keyint={FPS}:scenecut=0"}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, options=options)
        for scene in scenes(Hands(studio.dimensions, OPENING, SEATING, Random(1))):
            frame = av.VideoFrame.from_ndarray(studio.draw(scene), "bgr24").reformat(format="yuv420p")
            if not stream.codec_context.is_open:
                stream.width, stream.height = frame.width, frame.height
            for _ in range(round(FPS * FRAME_S)):
                frame.pts = None
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def turns(out):
    return [turn for game in json.loads(out)["games"] for turn in game["turns"]]


def test_throws_that_are_lifted_after_a_second_are_seen(gammoneye, film):
    found = turns(gammoneye("transcribe", film, "--length", 3, "--json")[1])
    assert [(turn["player"], turn["seen_roll"], "dice" in turn["inferred"]) for turn in found] == [
        (side, list(roll), False) for side, roll, _ in TURNS
    ]


def verdicts(record):
    """Vision learns the bare board anew when it goes on, so a turn may be seen to end at another moment."""
    turns = [turn for game in json.loads(record)["games"] for turn in game["turns"]]
    return [{key: turn[key] for key in turn.keys() - {"t", "inferred"}} for turn in turns]


def test_after_ctrl_c_the_same_command_goes_on_to_the_same_match(gammoneye, film, monkeypatch):
    command, see = ("transcribe", film, "--length", 3, "--json"), Transcription._see
    whole = gammoneye(*command)[1]
    gammoneye("matches", "--delete", 1)
    with monkeypatch.context() as once:
        once.setattr(Transcription, "_see", lambda self, frame: (see(self, frame), frame.t > 14.4 and ctrl_c()))
        assert gammoneye(*command)[0] == 130
    status, out, err = gammoneye(*command)
    assert (status, verdicts(out)) == (0, verdicts(whole)) and "Going on from" in err
