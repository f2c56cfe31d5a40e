"""The settings that the page may change, written into the settings file without disturbing the rest of it."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from calibration.whole_file import write_whole
from controller.devices.camera import CameraError, open_camera
from controller.feedback.complaints import form_complaint
from controller.feedback.language import N_, Language
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings, plain_key, read_document, settings_in

SECRETS = ("tournament.director_credential", "hall.password")
"""The keys that the page can set, and never shows."""
LABELS = {
    "language": N_("Language"),
    "table.name": N_("The table's name"),
    "table.mute": N_("Keep the buzzer silent"),
    "match.length": N_("Points to win"),
    "match.light": N_("Light"),
    "match.dark": N_("Dark"),
    "clock.enabled": N_("Clock"),
    "clock.seconds_per_point": N_("Seconds a point"),
    "clock.delay_s": N_("Delay in seconds"),
    "coach.legal_plays": N_("Show the legal plays"),
    "coach.pip_counts": N_("Show pip counts"),
    "coach.hints": N_("Give hints on request"),
    "coach.blunder_warnings": N_("Warn after a blunder"),
    "camera.source": N_("Camera"),
    "camera.mains_hz": N_("Mains frequency"),
    "leds.count": N_("LEDs on the strip"),
    "leds.brightness": N_("Brightness, 1 to 31"),
    "leds.order": N_("Colour order"),
    "display.upside_down": N_("Turn the display upside down"),
    "display.mirrored": N_("Mirror the display"),
    "display.swap_red_blue": N_("Swap its red and blue"),
    "display.invert": N_("Invert its colours"),
    "tournament.enabled": N_("This table is in a tournament"),
    "tournament.director_credential": N_("A new credential for the director"),
    "tournament.alerts": N_("Alerts"),
    "hall.broker": N_("Broker's address"),
    "hall.event": N_("Event"),
    "hall.username": N_("User name"),
    "hall.password": N_("New password"),
}
"""The keys that the page may change, and what it calls each."""
CAMERAS = ("auto", "pi", "webcam", "phone")
"""An address or a file can be named only in the file itself. It may hold a password, or lead anywhere."""

Value = str | bool | int | float | None


class NotSaved(Exception):
    """The message is for the form, in its reader's language."""


def shown_values(settings: Settings) -> dict[str, object]:
    values: dict[str, object] = {key: reduce(getattr, key.split("."), settings) for key in LABELS if key not in SECRETS}
    camera = settings.camera.source.strip().lower()
    return values | {"camera.source": camera if camera in CAMERAS else None}


def stored_settings(path: Path, lang: Language) -> Settings:
    """The settings as the file has them now. Raises `NotSaved`."""
    try:
        return load_settings(path) if path.exists() else Settings()
    except SettingsError:
        _ = lang.gettext
        raise NotSaved(_("{path} has a fault. `gammoneye doctor` names it.", path=path)) from None


def change_settings(path: Path, changes: Mapping[str, Value], lang: Language) -> None:
    """Saves the changes, in which None gives a key its default.

    Raises `NotSaved`, and leaves the file as it was, unless all is in order.
    """
    _ = lang.gettext
    if changes.keys() - LABELS.keys() or changes.get("camera.source") not in (*CAMERAS, None):
        raise NotSaved(_("That can be changed only in the settings file."))
    before = stored_settings(path, lang)
    try:
        document = _edited(path, changes)
        _check(before, settings_in(document, path), lang)
        write_whole(path, document.as_string().encode(), mode=0o640)
    except SettingsError as error:
        raise NotSaved(form_complaint(lang, error.problems, LABELS)) from None
    except (UnicodeError, TOMLKitError):
        raise NotSaved(form_complaint(lang, ())) from None
    except OSError as error:
        raise NotSaved(_("{folder} cannot be written: {error}.", folder=path, error=error.strerror)) from None


def _edited(path: Path, changes: Mapping[str, Value]) -> tomlkit.TOMLDocument:
    document = read_document(path) if path.exists() else tomlkit.parse("version = 1\n")
    for key, value in changes.items():
        section, _, name = key.rpartition(".")
        table = document.setdefault(_as_written(document, section), tomlkit.table()) if section else document
        if value is None:
            table.pop(_as_written(table, name), None)
        else:
            table[_as_written(table, name)] = value
    return document


def _as_written(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if plain_key(key) == name), name)


def _check(before: Settings, after: Settings, lang: Language) -> None:
    """Refuses what would be valid, and yet lock everyone out of a table that has no keyboard."""
    _ = lang.gettext
    if _credential_is_in_a_file(after) and not _credential_is_in_a_file(before):
        raise NotSaved(_("Choose a credential for the director, or nobody could open this page again."))
    if after.camera.source != before.camera.source:
        try:
            open_camera(after.camera)
        except CameraError as error:
            raise NotSaved(f"{_('Camera')}: {lang.reworded(error)}") from None


def _credential_is_in_a_file(settings: Settings) -> bool:
    return settings.tournament.enabled and settings.tournament.director_credential is None
