"""`gammoneye play`: the live table."""

import sys

from controller.cli.consoles import messages
from controller.cli.dialogue import Dialogue
from controller.cli.links import invite
from controller.cli.options import CameraOption, HostOption, LengthOption, PortOption, TournamentOption, given
from controller.cli.refusal import Refusal
from controller.cli.runs import Runs
from controller.devices.camera import finds_a_camera
from controller.devices.rpicam import attached_cameras
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings
from controller.web.site import has_desktop


def command(
    tournament: TournamentOption = False,
    length: LengthOption = None,
    camera: CameraOption = None,
    host: HostOption = None,
    port: PortOption = None,
) -> None:
    """Referee a live board, on LEDs, display, web page and this terminal. Ctrl-C stops it and loses nothing."""
    overrides = given(
        tournament={"enabled": tournament or None},
        match={"length": length},
        camera={"source": camera or None},
        web={"host": host or None, "port": port},
    )
    try:
        settings = load_settings(overrides=overrides)
    except SettingsError as error:
        raise Refusal(str(error)) from error
    runs = Runs(overrides, host_given=bool(host))
    if settings.camera.source.strip().lower() != "auto":
        runs.run(runs.real_table())
    elif _can_choose_on_a_page(settings):
        runs.run(None, lambda _, site: invite(site.link("/play"), settings.language, browser=True))
    else:
        runs.run(runs.real_table("phone" if _phone_is_wanted() else None))


def _can_choose_on_a_page(settings: Settings) -> bool:
    """Somebody sits at a laptop, whose first camera looks at them and not at the board."""
    attended = sys.stdin.isatty() and has_desktop() and settings.web.enabled
    return attended and not (settings.tournament.enabled or attached_cameras())


def _phone_is_wanted() -> bool:
    """Offers a phone if there is no camera. It opens a port to the network, so it is never taken unasked."""
    if finds_a_camera():
        return False
    messages.print("No camera was found. A phone will do, with no app: `gammoneye play --camera phone`.")
    return bool(Dialogue(attended=sys.stdin.isatty()).confirm("Use a phone as the camera now?"))
