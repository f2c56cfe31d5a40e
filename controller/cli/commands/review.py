"""`gammoneye review`: stored matches on a web page, to check, edit and export."""

from typing import Annotated

import typer

from controller.cli.edited_library import edited_library
from controller.cli.links import invite
from controller.cli.refusal import Refusal
from controller.library.journal import JournalError
from controller.stopping import stop_request, wait_for
from controller.table.settings_file import SettingsError, load_settings
from controller.web.serving.server import CannotListen
from controller.web.site import open_records


def command(
    match: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="As `matches` lists it; the newest if left out.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Of the web page; 0 takes any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in the web browser.")] = True,
) -> None:
    """Study and edit a stored or transcribed match on a web page, beside its video, and export it again."""
    try:
        # On this machine alone, and unless told otherwise on any free port, so that it can run beside a table.
        settings = load_settings(overrides={"web": {"host": "127.0.0.1", "port": port}})
        with edited_library(settings.storage.evidence_mb) as archive:
            stored = next(iter(archive.journal.matches(1)), None) if match is None else archive.journal.match(match)
            if stored is None and match is not None:
                raise Refusal(f"there is no match {match}. `gammoneye matches` lists those that are.")
            with open_records(archive, settings) as site, stop_request() as stopped:
                invite(
                    site.link(f"/matches/{stored.number}" if stored else "/home"), settings.language, browser=browser
                )
                wait_for(stopped)
    except (SettingsError, JournalError, CannotListen) as error:
        raise Refusal(str(error)) from error
