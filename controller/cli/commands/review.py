"""`gammoneye review`: stored matches on a web page, to check, edit and export."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from controller.cli.edited_library import edited_library
from controller.cli.refusal import Refusal
from controller.library.journal import JournalError
from controller.table.settings_file import SettingsError, load_settings
from controller.web.serving.server import CannotListen
from controller.web.site import open_in_browser, open_records


def command(
    match: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="As `matches` lists it; the newest if left out.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Of the web page; 0 takes any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in the web browser.")] = True,
) -> None:
    """Edit a stored or transcribed match on a web page, beside its video, and export it again."""
    try:
        # On this machine alone, and unless told otherwise on any free port, so that it can run beside a table.
        settings = load_settings(overrides={"web": {"host": "127.0.0.1", "port": port}})
        with edited_library(settings.storage.evidence_mb) as archive:
            stored = next(iter(archive.journal.matches(1)), None) if match is None else archive.journal.match(match)
            if stored is None:
                missing = "no match is stored yet" if match is None else f"there is no match {match}"
                raise Refusal(f"{missing}. `gammoneye matches` lists those that are.")
            with open_records(archive, settings) as site:
                link = f"{site.watch_url}matches/{stored.number}?token={site.token}"
                typer.echo(f"Open {link}\nCorrections are saved as you make them. Ctrl-C stops.", err=True)
                if browser:
                    open_in_browser(link)
                signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the video's clips are removed.
                with suppress(KeyboardInterrupt):
                    while True:
                        time.sleep(60)
    except (SettingsError, JournalError, CannotListen) as error:
        raise Refusal(str(error)) from error
