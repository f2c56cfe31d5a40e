"""`gammoneye open`: the home page."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.consoles import messages
from controller.cli.links import invite
from controller.cli.options import HostOption, PortOption, given
from controller.cli.refusal import EXIT_UNUSABLE, Refusal
from controller.cli.runs import Runs
from controller.feedback.language import language
from controller.formats.writing import one_line
from controller.web.home.intake import Unusable, take
from controller.web.house import House
from controller.web.site import Site


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Videos, photographs and match files, as if dropped on the page."),
    ] = None,
    host: HostOption = None,
    port: PortOption = None,
    browser: Annotated[bool, typer.Option(help="Open the page in the web browser.")] = True,
) -> None:
    """Open the home page: drop a video or a photograph, study a match, or play. Ctrl-C stops it and loses nothing."""
    for file in files or ():
        if not file.is_file():
            raise Refusal(f"{file}: there is no such file. Check its name and folder.")

    def welcome(house: House, site: Site) -> None:
        links = [link for file in files or () if (link := _taken(house, file))]
        if files and not links:
            raise typer.Exit(EXIT_UNUSABLE)
        invite(site.link(links[0] if len(links) == 1 else "/home"), house.settings.language, browser=browser)

    Runs(given(web={"enabled": True, "host": host or None, "port": port}), host_given=bool(host)).run(None, welcome)


def _taken(house: House, file: Path) -> str | None:
    """The address of the page that shows it. A video is used where it lies."""
    try:
        taken = take(house, file, file.name, language(house.settings.language))
    except Unusable as error:
        messages.print(one_line(f"gammoneye: {error}"))
        return None
    for line in (taken.words, *(f"{file.name}: {finding}" for finding in taken.findings)):
        messages.print(one_line(line))
    return taken.link
