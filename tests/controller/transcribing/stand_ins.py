"""Blank films, and a stand-in for vision that looks up what they show by their time."""

import os
import signal
from contextlib import closing
from dataclasses import replace

import av
import numpy as np

from controller.match.transcript import as_json
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.players import short_game
from controller.simulation.sighting import SIZE, Sighting

FPS = 5


def observed(script):
    sighting = Sighting()
    return [sighting.look(t, scene) for t, scene in act(script, SIZE, Manners())]


def blank_film(path, frames, **metadata):
    with closing(av.open(str(path), "w")) as container:
        container.metadata.update(metadata)
        stream = container.add_stream("mjpeg", FPS, width=32, height=32, pix_fmt="yuvj420p")
        for _ in range(frames):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), "bgr24")))
        container.mux(stream.encode())
    return path


class Vision:
    profile, edge_hidden = None, False

    def __init__(self, observations):
        self.observations, self.looked_at, self.at = observations, [], {}

    def look(self, frame):
        self.looked_at.append(index := round(frame.t * FPS))
        self.at.pop(index, lambda: None)()
        return replace(self.observations[index], t=frame.t)

    def confirm(self, counts):
        pass


def plays(record):
    return [(turn["player"], turn.get("cube") or turn["play"]) for game in record["games"] for turn in game["turns"]]


TRUTH = plays(as_json(short_game().truth))


def ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)
