import socket
import stat

import httpx
import pytest
from fastapi import FastAPI, Request, Response

from controller.table.settings import Settings
from controller.web.serving.access import (
    GUESS_WINDOW_S,
    MAX_BODY_BYTES,
    WRONG_GUESSES,
    Guard,
    Key,
    TooManyGuesses,
    stored_token,
)
from controller.web.serving.server import CannotListen, UsualPort, listening, port_in


@pytest.fixture(scope="module")
def client():
    app = FastAPI()
    app.get("/")(lambda: "seen")
    app.post("/")(lambda: "done")
    with (
        listening(Guard(app, ["Table7.club"]), "127.0.0.1", 0) as address,
        httpx.Client(base_url=address.url) as client,
    ):
        yield client


def visitor(address="phone", cookie=""):
    headers = [(b"host", b"localhost:8765"), (b"cookie", cookie.encode())]
    return Request({"type": "http", "client": (address, 1), "headers": headers, "path": "/"})


@pytest.mark.parametrize("host", ["localhost:1", "192.168.1.9:8765", "[::1]:8765", "table7.club", "TABLE7.club.:80"])
def test_addresses_and_our_own_names_are_served(client, host):
    assert client.get("/", headers={"Host": host}).json() == "seen"


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.other.example:8765", "["])
def test_a_foreign_host_name_is_refused(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 421


def test_only_our_own_pages_may_send_requests(client):
    ours = str(client.base_url).rstrip("/")
    assert client.post("/", headers={"Origin": ours}).json() == "done"
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert client.post("/", headers={"Origin": origin}).status_code == 403


def test_a_large_or_unmeasured_body_is_refused(client):
    assert client.post("/", content=bytes(MAX_BODY_BYTES)).status_code == 200
    assert client.post("/", content=bytes(MAX_BODY_BYTES + 1)).status_code == 413
    assert client.post("/", content=iter([b"x"])).status_code == 411


def test_pages_may_run_no_script_but_ours(client):
    assert client.get("/").headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_guessing_is_slowed_for_the_guesser_alone_and_not_for_ever():
    now = [0.0]
    key = Key("director", "1234", now=lambda: now[0])
    assert not any(key.matches(str(guess), visitor()) for guess in range(WRONG_GUESSES))
    with pytest.raises(TooManyGuesses):
        key.matches("1234", visitor())
    assert key.matches("1234", visitor("desk"))
    now[0] += GUESS_WINDOW_S + 1
    assert key.matches("1234", visitor())


def test_a_short_secret_cannot_be_guessed_as_a_cookie():
    key, response = Key("director", "1234"), Response()
    key.hand_to(response, visitor())
    assert key.opens(visitor(cookie=response.headers["set-cookie"].partition(";")[0]))
    assert not key.opens(visitor(cookie="gammoneye-director-8765=1234"))


def test_an_empty_secret_opens_nothing():
    key = Key("table", "", lasting=True)
    assert not key.matches("", visitor()) and not key.opens(visitor())


def test_the_token_is_made_once_and_kept_private(tmp_path):
    path = tmp_path / "home" / "token"
    assert stored_token(path) == stored_token(path) != stored_token(tmp_path / "other")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(CannotListen, match=f"port {port} is busy"), listening(FastAPI(), "127.0.0.1", port):
            pass


def test_a_usual_port_that_is_taken_moves_on_and_says_so(capsys):
    with (
        listening(FastAPI(), "127.0.0.1", 0) as first,
        listening(FastAPI(), "127.0.0.1", UsualPort(first.port), language_code="da") as second,
    ):
        assert second.port != first.port and httpx.get(second.url).status_code == 404
    assert capsys.readouterr().err == f"Port {first.port} er optaget, så port {second.port} bruges i stedet.\n"


@pytest.mark.parametrize(("web", "moves"), [({}, True), ({"host": "0.0.0.0"}, True), ({"port": 8765}, False)])
def test_only_a_port_that_nobody_named_may_move(web, moves):
    assert isinstance(port_in(Settings(web=web).web), UsualPort) is moves
