"""Puts the pages together and serves them."""

import os
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import segno
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse

from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.library.archive import Archive
from controller.library.journal import JournalError
from controller.library.paths import Paths
from controller.progress.analyst import background_analysis
from controller.progress.store import ProgressStore
from controller.table.loop import Loop
from controller.table.orders import ShowLink
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot
from controller.web.matches.finder import MatchFinder
from controller.web.matches.routes import record_routes
from controller.web.progress.routes import UPLOADS, progress_routes
from controller.web.serving.access import Guard, Key, new_token, stored_token
from controller.web.serving.assets import mount_static
from controller.web.serving.event_streams import Channel
from controller.web.serving.server import is_loopback, listening, port_in
from controller.web.serving.visitors import Door
from controller.web.setup.routes import Appliance, setup_routes
from controller.web.table.camera import camera_routes
from controller.web.table.routes import table_routes

MoreRoutes = Callable[[Loop, Channel[Snapshot], Door], APIRouter]


@dataclass(frozen=True, slots=True)
class Site:
    watch_url: str
    token: str

    @property
    def control_url(self) -> str:
        return f"{self.watch_url}?token={self.token}"

    def links_text(self, lang: Language) -> str:
        watch = lang.gettext("To watch:   {link}", link=f"{self.watch_url}watch")
        return f"{watch}\n{lang.gettext('To control: {link}', link=self.control_url)}"

    @property
    def is_local(self) -> bool:
        """Whether only this computer can reach it."""
        return is_loopback(urlsplit(self.watch_url).hostname or "")


@contextmanager
def open_site(
    loop: Loop,
    archive: Archive,
    progress: ProgressStore,
    first: MoreRoutes | None = None,
    appliance: Appliance | None = None,
    library: Archive | None = None,
) -> Iterator[Site]:
    """Serves a table, and gives it the link for its QR code. Routes in `first` go before the table's own.

    A table with an `appliance` has the set-up page. A simulated one also shows the user's `library`.
    Raises `CannotListen`.
    """
    settings, paths = loop.snapshot.settings, archive.paths
    token = _kept_secret(paths.token)
    director_key = Key("director", secret) if (secret := director_secret(settings, paths)) else None
    door = Door(Key("table", token, lasting=True), director_key, settings.language, has_setup=appliance is not None)
    snapshots = Channel(loop.snapshot)
    routers = [
        *([first(loop, snapshots, door)] if first else []),
        table_routes(loop, snapshots, door),
        camera_routes(loop, door),
        *([setup_routes(appliance, loop, door)] if appliance else []),
        record_routes(MatchFinder(archive, door, loop, library)),
        progress_routes(progress, door, loop),
        door.director_routes(),
    ]
    with _served(routers, settings, token) as site:
        loop.watch(snapshots.publish)
        loop.submit(ShowLink(site.control_url), Role.DIRECTOR)
        try:
            yield site
        finally:
            snapshots.close()


@contextmanager
def open_records(archive: Archive, settings: Settings) -> Iterator[Site]:
    """Serves the stored matches alone. The token is a new one, since players know the table's."""
    token = new_token()
    door = Door(Key("table", token, lasting=True), usual_language=settings.language, has_table=False)
    progress = ProgressStore(archive.paths.progress, archive.catalogue)
    home = APIRouter()

    @home.get("/")
    async def to_matches(request: Request, token: str | None = None) -> object:
        return door.redeem(request, token, "/matches") if token else RedirectResponse("/matches", 303)

    routers = [
        home,
        record_routes(MatchFinder(archive, door)),
        progress_routes(progress, door),
    ]
    with _served(routers, settings, token) as site, background_analysis(progress, lambda: True):
        yield site


def announce(site: Site, lang: Language) -> None:
    """Prints the links, and on a terminal the QR code for a phone."""
    print(site.links_text(lang), file=sys.stderr)
    if sys.stderr.isatty():
        segno.make_qr(site.control_url, error="L").terminal(sys.stderr, compact=True, border=2)


def open_in_browser(link: str) -> None:
    """Without a desktop, Python would start a text browser over the program's own messages."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


@contextmanager
def _served(routers: list[APIRouter], settings: Settings, token: str) -> Iterator[Site]:
    app = FastAPI(openapi_url=None, exception_handlers={RequestValidationError: _malformed, JournalError: _unreadable})
    for router in routers:
        app.include_router(router)
    mount_static(app)
    web = settings.web
    guarded = Guard(app, (web.host, *web.names), uploads=UPLOADS)
    with listening(guarded, web.host, port_in(web), language_code=settings.language) as address:
        yield Site(address.url, token)


def director_secret(settings: Settings, paths: Paths) -> str | None:
    """The director's credential, in a tournament."""
    if not settings.tournament.enabled:
        return None
    chosen = settings.tournament.director_credential
    return chosen.get_secret_value() if chosen else _kept_secret(paths.director_credential)


def _kept_secret(path: Path) -> str:
    try:
        return stored_token(path)
    except (OSError, UnicodeError):  # A full disk must not keep the table from starting.
        print(f"{path} cannot be used, so its secret lasts only until gammoneye stops.", file=sys.stderr)
        return new_token()


async def _malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "request")
    return JSONResponse({"detail": f"{name}: {first['msg']}".encode(errors="replace").decode()}, 422)


async def _unreadable(_: Request, error: JournalError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 500)
