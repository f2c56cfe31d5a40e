"""Prints the links to a table and their QR codes, and keeps them for `gammoneye link` while the table runs."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import segno
from pydantic import BaseModel

from calibration.whole_file import PRIVATE, write_whole
from controller.cli.consoles import messages
from controller.devices.systemd import writes_to_journal
from controller.feedback.language import N_, language
from controller.web.phone.site import PhoneLink
from controller.web.site import Site, open_in_browser

_NOTE = "running.json"
WARNING_EXPLAINED = N_(
    "Scan the code with a phone on this network. Its browser will warn that the connection is not private, because "
    "this table signed its own certificate. Go on (Safari: Show Details, visit this website; Chrome: Advanced, "
    "Proceed), and allow the camera."
)


class RunningTable(BaseModel, frozen=True):
    """What the settings cannot tell of a table's links, since a port that was taken has moved on."""

    port: int | None = None
    phone: PhoneLink | None = None


@contextmanager
def noted_links(home: Path, site: Site | None, phone: PhoneLink | None) -> Iterator[None]:
    """`running_table` gives them while the block runs. A full disk must not keep the table from starting."""
    with suppress(OSError):
        noted = RunningTable(port=urlsplit(site.watch_url).port if site else None, phone=phone)
        write_whole(home / _NOTE, noted.model_dump_json(), mode=PRIVATE)
    try:
        yield
    finally:
        with suppress(OSError):
            (home / _NOTE).unlink()


def running_table(home: Path) -> RunningTable:
    try:
        return RunningTable.model_validate_json((home / _NOTE).read_bytes())
    except (OSError, ValueError):
        return RunningTable()


def print_links(site: Site | None, phone: PhoneLink | None = None, language_code: str = "en") -> None:
    """The code that matters most comes last, where it stays on the screen."""
    _ = language(language_code).gettext
    if writes_to_journal():
        if site:
            messages.print(_("To watch:   {link}", link=f"{site.watch_url}watch"))
        messages.print(_("Links with a token are kept out of this log. `gammoneye link` prints them."))
        return
    if site:
        messages.print(site.links_text(language(language_code)))
        if site.is_local and not phone:
            messages.print(_("Only this computer can open these. For a phone to, add --host 0.0.0.0."))
        if not (site.is_local and phone):
            print_code(site.control_url)
    if phone:
        messages.print(_("The camera: {link}", link=phone.url))
        print_code(phone.url)
        messages.print(_(WARNING_EXPLAINED))
        messages.print(_("The certificate's SHA-256 begins with {digits}.", digits=phone.fingerprint[:16]))


def invite(link: str, language_code: str, *, browser: bool) -> None:
    _ = language(language_code).gettext
    messages.print(_("Open {link}", link=link))
    messages.print(_("Ctrl-C stops gammoneye, and loses nothing."))
    if browser:
        open_in_browser(link)


def print_code(link: str) -> None:
    """Prints a link's QR code, unless the terminal has no block characters."""
    code = io.StringIO()
    segno.make_qr(link, error="L").terminal(code, compact=True, border=2)
    with suppress(UnicodeEncodeError):
        if code.getvalue().encode(messages.encoding):
            messages.print(code.getvalue().rstrip("\n"), style="bright_white on black")
