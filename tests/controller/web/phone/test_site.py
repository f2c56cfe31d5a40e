import ssl
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import cv2
import httpx
import numpy as np
import pytest

from controller.devices.phone import MOST_BYTES, PhoneCamera
from controller.library.paths import Paths
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.phone.certificate import keep_certificate
from controller.web.phone.site import open_phone_site
from controller.web.serving.access import stored_token

JPEG = cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()


@pytest.fixture
def served(tmp_path):
    """A tournament's, with a client that checks the certificate as strictly as one from an authority."""
    paths, phone = Paths(tmp_path), PhoneCamera()
    with ExitStack() as stack:
        table = stack.enter_context(closing(Table(Settings(web={"port": 0}, tournament={"enabled": True}))))
        link = stack.enter_context(open_phone_site(phone, loop := Loop(table), paths, "127.0.0.1")).url
        trust = ssl.create_default_context(cafile=paths.certificate)
        client = httpx.Client(base_url=link.partition("/phone-camera")[0], verify=trust, trust_env=False)
        yield stack.enter_context(client), link, phone
        loop.stop()
        loop.run()


def send(client, content=JPEG, page="a", taken="1"):
    return client.post("/phone-camera/frames", params={"page": page, "taken": taken}, content=content).status_code


def test_in_a_tournament_the_players_token_sends_nothing(served, tmp_path):
    client, link, phone = served
    client.get("/phone-camera", params={"token": stored_token(Paths(tmp_path).token)})
    assert send(client) == 403
    assert {client.get(f"/phone-camera{part}").status_code for part in ("", "/aim", "/events")} == {403}
    client.get(link)
    assert send(client) == 200 and next(phone.pictures()).source == JPEG
    assert {client.get(address).status_code for address in ("/watch", "/matches", "/setup")} == {404}


def test_bad_frames_are_refused(served):
    client, link, _ = served
    client.get(link)
    assert [send(client, b"text"), send(client, taken="nan"), send(client, page="b")] == [422, 422, 200]
    assert [send(client, page="c"), send(client, page="b")] == [200, 409]
    assert send(client, JPEG + bytes(MOST_BYTES)) == 413


def test_the_certificate_is_kept_until_it_is_damaged_or_nearly_out_of_date(tmp_path):
    path, now, made = tmp_path / "certificate.pem", datetime.now(UTC), []
    for days in (0, 400, -400, 819):
        keep_certificate(path, ["table.local", "192.168.1.9"], now + timedelta(days))
        made.append(path.read_bytes())
    assert made[0] == made[1] == made[2] != made[3] and path.stat().st_mode & 0o077 == 0
    path.write_bytes(made[3][:300])
    keep_certificate(path, ["table.local"])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)


def test_the_cookie_is_never_sent_in_the_clear(served):
    client, link, _ = served
    assert "; Secure" in client.get(link).headers["set-cookie"]
