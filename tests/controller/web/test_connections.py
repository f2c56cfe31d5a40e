"""Floods of connections, against a server that each test starts on loopback."""

import resource
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from controller.feedback.view import Role
from controller.web.serving import connections
from controller.web.serving.access import WRONG_GUESSES
from tests.controller.web.served import LIMIT_S, tournament

MOST = 40


def open_files():
    return len(list(Path("/dev/fd").iterdir()))


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def opened(table, request=b""):
            address = httpx.URL(table.site.watch_url)
            visitor = stack.enter_context(socket.create_connection((address.host, address.port), LIMIT_S))
            visitor.sendall(request)
            return visitor

        yield opened


@pytest.mark.parametrize(
    "request_", [b"", b"GET / HT", b"GET /events/spectator HTTP/1.1\r\nHost: localhost\r\n\r\n"], ids=repr
)
def test_a_flood_locks_nobody_out_and_holds_few_files(serve, connect, monkeypatch, request_):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", MOST)
    table = serve(tournament())
    director = table.visitor(Role.DIRECTOR)
    with director.stream("GET", "/events/director") as stream:
        before = open_files()
        flood = [connect(table, request_) for _ in range(5 * MOST)]
        assert table.visitor(Role.SPECTATOR).get("/watch").status_code == 200
        assert open_files() - before - len(flood) <= MOST + connections.MOST_CLOSING
        director.post("/orders", json={"do": "pause"}).raise_for_status()
        assert any('"paused":true' in line for line in stream.iter_lines())


@pytest.mark.parametrize(("files", "most"), [(256, 153), (1024, 600), (resource.RLIM_INFINITY, 600)])
def test_files_are_kept_in_reserve(monkeypatch, files, most):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (files, files))
    assert connections._most_connections() == most


def test_a_connection_that_asks_for_nothing_is_closed(serve, connect, monkeypatch):
    monkeypatch.setattr(connections, "IDLE_S", 0.1)
    assert connect(serve(), b"GET /").recv(1) == b""


def test_signing_out_ends_that_session_and_its_streams_but_no_other(serve):
    table = serve(tournament())
    leaving, staying, copy = table.visitor(Role.DIRECTOR), table.visitor(Role.DIRECTOR), table.visitor(Role.SPECTATOR)
    copy.cookies = dict(leaving.cookies)
    with copy.stream("GET", "/events/director") as stream:
        leaving.post("/director/sign-out").raise_for_status()
        assert b"event: alerts" in stream.read()
    assert [each.get("/director").status_code for each in (leaving, copy, staying)] == [403, 403, 200]


def test_wrong_tokens_in_a_cookie_count_but_a_stale_one_counts_once(serve):
    table = serve()
    [(name, token)] = table.visitor().cookies.items()
    visitor = table.visitor(Role.SPECTATOR)

    def tried(text):
        return visitor.get("/coach", headers={"Cookie": f"{name}={text}"}).status_code

    assert {tried("stale") for _ in range(2 * WRONG_GUESSES)} == {403} and tried(token) == 200
    for guess in range(WRONG_GUESSES):
        tried(guess)
    assert tried(token) == visitor.get(table.site.control_url).status_code == 429


def test_many_camera_views_at_once_share_one_thread(serve):
    visitor = serve().visitor()
    before = set(threading.enumerate())
    with ThreadPoolExecutor(20) as viewers:
        answers = list(viewers.map(lambda width: visitor.get(f"/camera/picture.jpg?width={width}"), range(200, 240)))
    assert {answer.status_code for answer in answers} == {200}
    assert len(set(threading.enumerate()) - before) == 1
