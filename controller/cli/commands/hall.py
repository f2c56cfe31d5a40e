"""`gammoneye hall`: one page for all the tables of a tournament."""

import gc
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.refusal import Refusal
from controller.devices.awake import kept_awake
from controller.hall.broker import Broker, BrokerError
from controller.hall.store import StoreError
from controller.library.paths import Paths, find_paths
from controller.stopping import stop_request, wait_for
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings
from controller.web.hall.running import PORT, open_hall
from controller.web.serving.access import stored_token
from controller.web.serving.server import CannotListen


def command(
    event_file: Annotated[
        Path | None, typer.Argument(help="The settings that the tables share.", show_default="this computer's own")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="0.0.0.0 opens the page to the local network.", show_default="web.host")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The page's port.", show_default=f"{PORT}, or the next free one"),
    ] = None,
) -> None:
    """Show every table of a tournament on one page, with alerts, assignments and results."""
    paths = find_paths()
    try:
        settings = load_settings(event_file)
        source = event_file or paths.settings
        if not settings.hall.broker:
            raise Refusal(f'{source} names no MQTT broker. Add broker = "HOST" under [hall] (docs/director/hall.md).')
        broker = Broker(settings.hall, source.parent, _say)
        address = host or settings.web.host, PORT if port is None else port
        with (
            open_hall(settings, paths.home / "hall", broker, _credential(settings, paths), address) as (floor, url),
            stop_request() as stopped,
        ):
            _say(f"To watch:  {url}\nTo direct: {url}director")
            floor.listen()
            with kept_awake(screen=True):
                _serve_until(stopped)
    except (SettingsError, StoreError, BrokerError, CannotListen) as error:
        raise Refusal(str(error)) from error


def _serve_until(stopped: threading.Event) -> None:
    """Python's full search for garbage holds a large hall's alerts up for half a second, so it runs only hourly."""
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], 2**31 - 1)
    while not wait_for(stopped, 3600):
        gc.collect()
    gc.set_threshold(*usual)


def _credential(settings: Settings, paths: Paths) -> str:
    if chosen := settings.tournament.director_credential:
        return chosen.get_secret_value()
    try:
        credential = stored_token(paths.director_credential)
    except (OSError, UnicodeError):
        remedy = "Delete it, or set director_credential under [tournament]."
        raise Refusal(f"{paths.director_credential} cannot be used. {remedy}") from None
    _say(f"The director's credential is in {paths.director_credential}.")
    return credential


def _say(text: str) -> None:
    print(text, file=sys.stderr)
