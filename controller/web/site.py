"""Puts the pages together and serves them: one site over one library, at which a table may come and go."""

import os
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from fastapi import APIRouter
from starlette.types import ASGIApp, Receive, Scope, Send

from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.library.archive import Archive
from controller.library.journal import JournalError
from controller.library.paths import Paths
from controller.progress.analyst import background_analysis
from controller.progress.games import games_to_analyse
from controller.progress.store import ProgressError, ProgressStore
from controller.table.loop import Loop
from controller.table.orders import ShowLink
from controller.table.practice.idleness import Idleness
from controller.table.settings import Settings
from controller.table.snapshot import Snapshot
from controller.transcribing.inbox.background import background_transcription
from controller.web.editor.saving import HANDED, handed_edit_routes
from controller.web.home.dropping import UPLOADS, drop_routes
from controller.web.home.routes import home_routes
from controller.web.home.tables import choosing_routes
from controller.web.home.videos import video_routes
from controller.web.house import House, Seated
from controller.web.matches.finder import MatchFinder
from controller.web.matches.routes import record_routes
from controller.web.position.routes import position_routes
from controller.web.progress.practice import practice_routes
from controller.web.progress.routes import progress_routes
from controller.web.serving.access import Guard, Key, new_token, stored_token
from controller.web.serving.application import application
from controller.web.serving.event_streams import Channel
from controller.web.serving.server import Address, is_loopback, listening, own_end, port_in, reached_at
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
        return self.link("/")

    def link(self, address: str) -> str:
        """The link to a page, with the token."""
        return f"{self.watch_url}{address[1:]}{'&' if '?' in address else '?'}token={self.token}"

    def links_text(self, lang: Language) -> str:
        watch = lang.gettext("To watch:   {link}", link=f"{self.watch_url}watch")
        return f"{watch}\n{lang.gettext('To control: {link}', link=self.control_url)}"

    @property
    def is_local(self) -> bool:
        """True if only this computer can reach the site."""
        return is_loopback(urlsplit(self.watch_url).hostname or "")


class Server:
    """Serves the site from when it is first asked to until its stack closes. Its methods raise `CannotListen`."""

    def __init__(self, stack: ExitStack, house: House, token_file: Path | None = None) -> None:
        """The secret in `token_file` opens the site.

        Without one, the table's token does, and in a tournament the director's credential.
        """
        self.house, self._stack = house, stack
        settings, paths = house.settings, house.library.paths
        self._token = _kept_secret(token_file or paths.token)
        self._table_key = Key("table", self._token, lasting=True)
        secret = None if token_file else director_secret(settings, paths)
        self._director_key = Key("director", secret) if secret else None
        self._guarded = Guard(self._answer, (settings.web.host, *settings.web.names), uploads=UPLOADS)
        self._app: ASGIApp | None = None
        self._site: Site | None = None
        self._for_phones: Site | None = None
        stack.callback(house.engine.close)

    def without_table(self) -> Site:
        return self._serve(self._door(has_table=False), [])

    @contextmanager
    def with_table(
        self, table: Seated, first: MoreRoutes | None = None, appliance: Appliance | None = None
    ) -> Iterator[Site]:
        """Adds the table's pages, and gives it the link for its QR code. Routes in `first` go before its own.

        A table with an `appliance` has the set-up page.
        """
        loop, door = table.loop, self._door(has_table=True, has_setup=appliance is not None)
        snapshots, secret = Channel(loop.snapshot), new_token()
        routers = [
            *([first(loop, snapshots, door)] if first else []),
            table_routes(loop, snapshots, door),
            camera_routes(loop, door),
            handed_edit_routes(loop, secret),
            *([setup_routes(appliance, loop, door)] if appliance else []),
        ]
        with self.busy_with(table):
            site = self._serve(door, routers)
            own = Address(own_end(self.house.settings.web.host), urlsplit(site.watch_url).port or 0)
            table.archive.take_edits_at(f"{own.url}{HANDED}/{secret}")
            loop.watch(snapshots.publish)
            loop.submit(ShowLink(site.control_url), Role.DIRECTOR)
            try:
                yield site
            finally:
                snapshots.close()

    @contextmanager
    def busy_with(self, table: Seated) -> Iterator[None]:
        """The work in the background gives way to this table, even if its pages are not served."""
        self.house.table = table
        try:
            yield
        finally:
            self.house.table = None

    def work_in_background(self) -> None:
        """Transcribes dropped videos and analyses matches. A tournament's table does neither."""
        house, idleness = self.house, Idleness()

        def is_idle() -> bool:
            return (table := house.table) is None or idleness.holds(table.loop.snapshot)

        def analyse(number: int) -> None:
            with suppress(JournalError):
                if match := house.library.journal.match(number):
                    house.progress.want(games_to_analyse(match.state))

        if not self._director_key:
            self._stack.enter_context(background_analysis(house.progress, is_idle))
            self._stack.enter_context(
                background_transcription(house.inbox, house.settings.storage.evidence_mb, analyse)
            )

    def _door(self, *, has_table: bool, has_setup: bool = False) -> Door:
        return Door(self._table_key, self._director_key, self.house.settings.language, has_table, has_setup)

    def _serve(self, door: Door, of_the_table: list[APIRouter]) -> Site:
        house = self.house
        finder = MatchFinder(house.library, door, house.table)
        routers = (
            *of_the_table,
            home_routes(house, finder, self._phone_link),
            drop_routes(house, door),
            video_routes(house, door),
            choosing_routes(house, door),
            record_routes(finder, house.progress),
            position_routes(house, door),
            progress_routes(house, door),
            practice_routes(house, door),
            door.director_routes(),
        )
        self._app = application(door, routers, dict.fromkeys((JournalError, ProgressError), door.unreadable))
        self._site = self._site or self._listen(house.settings.web.host, port_in(house.settings.web))
        return self._site

    def _listen(self, host: str, port: int) -> Site:
        served = listening(self._guarded, host, port, language_code=self.house.settings.language)
        return Site(self._stack.enter_context(served).url, self._token)

    def _phone_link(self, *, letting_in: bool) -> str | None:
        """The link for a phone, or None while only this computer can reach the site.

        `letting_in` also listens on the local network.
        """
        site = self._site
        if site and site.is_local:
            if letting_in and not self._for_phones:
                self._for_phones = self._listen(reached_at("0.0.0.0"), urlsplit(site.watch_url).port or 0)
            site = self._for_phones
        return site.link("/home") if site else None

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A request under way when the table changes, such as an upload, is finished by the pages that took it."""
        assert self._app
        await self._app(scope, receive, send)


@contextmanager
def open_site(loop: Loop, archive: Archive, progress: ProgressStore) -> Iterator[Site]:
    """Serves one table over its own archive, with no work in the background. Raises `CannotListen`."""
    with ExitStack() as stack:
        server = Server(stack, House(loop.snapshot.settings, archive, progress))
        yield stack.enter_context(server.with_table(Seated(loop, archive)))


@contextmanager
def open_records(archive: Archive, settings: Settings) -> Iterator[Site]:
    """Serves the library with no table. It has a token of its own, since players know the table's."""
    with ExitStack() as stack:
        house = House(settings, archive, ProgressStore(archive.paths.progress, archive.catalogue))
        server = Server(stack, house, archive.paths.review_token)
        server.work_in_background()
        yield server.without_table()


def has_desktop() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_in_browser(link: str) -> None:
    """Opens the link if there is a desktop.

    Without one, Python would start a text browser over the program's messages.
    """
    if has_desktop():
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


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
