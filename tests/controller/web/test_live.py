import json
import socket

import httpx
import pytest
from fastapi import FastAPI

from controller.web.serving.event_streams import Channel, Feed, stream
from controller.web.serving.server import listening


@pytest.fixture
def served():
    channel, renders = Channel({"public": 0}), []

    def public(value):
        renders.append(value)
        return value["public"]

    app = FastAPI()
    app.get("/")(lambda: stream({"message": Feed(channel, public)}))
    with listening(app, "127.0.0.1", 0) as address:
        yield channel, address, renders
        channel.close()


def messages(response):
    return (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def test_a_viewer_who_comes_late_starts_from_the_newest_state(served):
    channel, address, _ = served
    channel.publish({"public": 1})
    channel.publish({"public": 2})
    with httpx.stream("GET", address.url, timeout=30) as response:
        assert next(messages(response)) == 2


def test_a_change_that_a_viewer_cannot_see_sends_nothing(served):
    channel, address, _ = served
    with httpx.stream("GET", address.url, timeout=30) as response:
        heard = messages(response)
        assert next(heard) == 0
        channel.publish({"public": 0, "secret": "illegal"})
        with httpx.stream("GET", address.url, timeout=30) as witness:
            assert next(messages(witness)) == 0
        channel.publish({"public": 1})
        assert next(heard) == 1


def test_viewers_share_one_rendering(served):
    _, address, renders = served
    for _ in range(3):
        with httpx.stream("GET", address.url, timeout=30) as response:
            next(messages(response))
    assert len(renders) == 1


def test_a_viewer_who_stops_reading_holds_nobody_up(served):
    channel, address, _ = served
    with socket.socket() as stalled, httpx.stream("GET", address.url, timeout=30) as response:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((address.host, address.port))
        stalled.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        heard = messages(response)
        next(heard)
        for number in range(24):  # Together far more than the stalled connection's buffers hold.
            channel.publish({"public": [number, "x" * 500_000]})
            assert next(heard)[0] == number
