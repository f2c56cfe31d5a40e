"""Puts a live table together: camera, devices, pages and files, around the one loop."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from calibration.store import ProfileError, load_profile
from calibration.tracker import BoardTracker
from controller.cli.consoles import messages, results
from controller.cli.links import noted_links, print_links
from controller.devices.awake import kept_awake
from controller.devices.camera import CameraState, CameraStatus, open_camera
from controller.devices.hardware import Hardware, open_hardware
from controller.devices.holding import hold_devices
from controller.devices.phone import PhoneCamera
from controller.devices.setup.viewfinder import Viewfinder
from controller.devices.systemd import power_off
from controller.devices.wifi import manages_wifi
from controller.feedback.buttons import Button
from controller.feedback.captions import Tone
from controller.feedback.language import language
from controller.feedback.sounds import Sound
from controller.feedback.terminal import terminal_lines
from controller.feedback.view import Role, Trouble, View
from controller.hall import publisher
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.progress.store import ProgressStore
from controller.table import orders
from controller.table.appliance.dimming import Dimmer
from controller.table.appliance.upkeep import Upkeep
from controller.table.appliance.wifi_watch import WifiWatch, directors_pass
from controller.table.autosave import Autosave
from controller.table.loop import Loop
from controller.table.outputs import attach, on_news
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.house import Seated
from controller.web.phone.site import open_phone_site
from controller.web.setup.routes import Appliance
from controller.web.site import Server, director_secret
from vision.frame import Frame
from vision.profile import Profile

_TROUBLES = {
    CameraState.STARTING: Trouble.CAMERA_STARTING,
    CameraState.FROZEN: Trouble.CAMERA_FROZEN,
    CameraState.DEAD: Trouble.CAMERA_DEAD,
}
_STYLES = {Tone.PLAIN: "", Tone.GOOD: "green", Tone.ADVICE: "cyan", Tone.WARNING: "yellow", Tone.ERROR: "bold red"}


def open_live_table(
    stack: ExitStack,
    server: Server,
    settings: Settings,
    phone_host: str,
    length: int | None,
    restart: Callable[[], None],
) -> Loop:
    """The loop is ready to run, and the stack closes all. An unfinished match of another `length` is not resumed."""
    _ = language(settings.language).gettext
    paths = server.house.library.paths
    stack.enter_context(hold_devices(paths.home))
    stack.enter_context(kept_awake(screen=True))
    viewfinder = Viewfinder(camera := open_camera(settings.camera))
    archive = Archive(paths, settings.storage.evidence_mb)
    loop = Loop(_open_table(stack, settings, archive, server.house.progress, length))
    hardware = _open_devices(stack, loop, paths)
    phone = site = None
    if isinstance(camera.source, PhoneCamera):
        phone = stack.enter_context(open_phone_site(camera.source, loop, paths, phone_host))
    credential = director_secret(settings, paths)
    needs_pass = directors_pass(credential) if credential else None
    table = Seated(loop, archive, phone_link=phone.url if phone else None)
    if settings.web.enabled:
        upkeep = stack.enter_context(closing(Upkeep(loop, hardware, viewfinder, paths)))
        appliance = Appliance(upkeep, paths, restart, table.phone_link, needs_pass)
        site = stack.enter_context(server.with_table(table, appliance=appliance))
    else:
        stack.enter_context(server.busy_with(table))
    if manages_wifi():
        # The table's address changes with the network, and a restart makes every link anew.
        stack.enter_context(closing(WifiWatch(loop, needs_pass, _teller(hardware), restart))).start()
    stack.enter_context(noted_links(paths.home, site, phone))
    print_links(site, phone, settings.language)
    if settings.tournament.enabled and settings.tournament.director_credential is None:
        messages.print(_("The director's credential is in {path}.", path=paths.director_credential))
    if settings.hall.broker:
        stack.enter_context(publisher.attach(loop, archive.journal, paths, messages.print))
    autosave = Autosave(paths)
    loop.watch(autosave.save_profile)
    loop.watch(autosave.save_match)
    loop.watch(on_news(_print_news))
    stack.callback(camera.close)
    _start_camera(viewfinder, loop)
    return loop


def _open_table(
    stack: ExitStack, settings: Settings, archive: Archive, progress: ProgressStore, length: int | None
) -> Table:
    _ = language(settings.language).gettext
    tracker = BoardTracker(_profile(archive.paths))
    table = Table(
        settings, tracker=tracker, archive=archive, progress=progress, now=time.monotonic(), power_off=power_off
    )
    stack.callback(table.close)
    if archive.number and length not in (None, table.state.match.terms.length):
        messages.print(
            _("Match {number} is unfinished but has another length. The menu can resume it.", number=archive.number)
        )
        table.obey(orders.NewMatch(), Role.DIRECTOR)
    elif archive.number:
        messages.print(_("Resuming match {number}.", number=archive.number))
    return table


def _profile(paths: Paths) -> Profile | None:
    try:
        return load_profile(paths.profile) if paths.profile.exists() else None
    except ProfileError as error:
        messages.print(f"{error} The table calibrates afresh.", style="yellow")
        return None


def _open_devices(stack: ExitStack, loop: Loop, paths: Paths) -> Hardware:
    def on_press(button: Button, held: bool) -> None:
        loop.submit(orders.Press(button, held))

    hardware = stack.enter_context(open_hardware(loop.snapshot.settings, paths.led_map, on_press))
    for fault in hardware.faults:
        messages.print(fault, style="yellow")
    if hardware.lamps.strip:
        dimmer = Dimmer(hardware.lamps, lambda: loop.table.observation, messages.print)
        attach(loop, dimmer, hardware.display, hardware.buzzer, after_lamps=dimmer.check)
    else:
        attach(loop, hardware.lamps, hardware.display, hardware.buzzer)
    return hardware


def _teller(hardware: Hardware) -> Callable[[str, Sound], None]:
    """A function that tells news on the terminal and the buzzer, since without a network no page can carry it."""

    def tell(words: str, sound: Sound) -> None:
        messages.print(words)
        if hardware.buzzer:
            hardware.buzzer.play(sound)

    return tell


def _start_camera(viewfinder: Viewfinder, loop: Loop) -> None:
    def on_frame(frame: Frame) -> None:
        loop.offer(frame)
        viewfinder.take(frame)

    def on_status(status: CameraStatus) -> None:
        viewfinder.take(None)
        if status.detail:
            messages.print(f"Camera: {status.detail}", style="yellow")
        if status.state is CameraState.ENDED:
            loop.submit(orders.Finish(), Role.DIRECTOR).add_done_callback(lambda _: loop.stop())
        else:
            loop.submit(orders.ReportCamera(_TROUBLES.get(status.state)), Role.DIRECTOR)

    def lock_once_calibrated(_: View | None, view: View) -> None:
        if view.live and (view.state.game.begun or view.silent):
            viewfinder.camera.lock()

    loop.watch(on_news(lock_once_calibrated))
    viewfinder.camera.start(on_frame, on_status)


def _print_news(before: View | None, view: View) -> None:
    for tone, line in terminal_lines(before, view):
        results.print(line, style=_STYLES[tone])
