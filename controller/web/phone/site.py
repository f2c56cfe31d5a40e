"""Serves the phone's page over HTTPS, on a port of its own. The table's other pages are not to be had there."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from controller.devices.phone import MOST_BYTES, PhoneCamera
from controller.library.paths import Paths
from controller.table.loop import Loop
from controller.web.phone.certificate import fingerprint, keep_certificate
from controller.web.phone.routes import FRAMES, PAGE, phone_routes
from controller.web.serving.access import Guard, Key, stored_token
from controller.web.serving.application import application
from controller.web.serving.event_streams import Channel
from controller.web.serving.server import LAST_PORT, CannotListen, UsualPort, listening, reached_at
from controller.web.serving.visitors import Door


@dataclass(frozen=True, slots=True)
class PhoneLink:
    url: str
    """The address of the phone's page, with the token."""
    fingerprint: str
    """The fingerprint of the site's certificate."""


@contextmanager
def open_phone_site(phone: PhoneCamera, loop: Loop, paths: Paths, host: str) -> Iterator[PhoneLink]:
    """Listens on the port after the table's own, or the next free one. Raises `CannotListen`."""
    settings = loop.snapshot.settings
    web, name = settings.web, socket.gethostname().partition(".")[0]
    if (port := web.port and UsualPort(web.port + 1)) > LAST_PORT:
        raise CannotListen(f"a phone needs the port after {web.port}, and there is none. Choose a lower one.")
    try:
        # Tournament players hold the table's token, and must not be able to choose what it sees.
        token = stored_token(paths.camera_token if settings.tournament.enabled else paths.token)
        keep_certificate(paths.certificate, [f"{name}.local", reached_at(host)])
    except (OSError, UnicodeError) as error:
        raise CannotListen(
            f"the phone's certificate cannot be kept in {paths.home} ({error}). Make room, or check its owner."
        ) from error
    door = Door(Key("camera", token, lasting=True), usual_language=settings.language, has_table=False)
    snapshots = Channel(loop.snapshot)
    app = application(door, [phone_routes(phone, loop, snapshots, door)])
    guarded = Guard(app, any_name=True, uploads={FRAMES: MOST_BYTES})
    with listening(guarded, host, port, paths.certificate, settings.language) as address:
        loop.watch(snapshots.publish)
        try:
            yield PhoneLink(f"{address.url.removesuffix('/')}{PAGE}?token={token}", fingerprint(paths.certificate))
        finally:
            snapshots.close()
