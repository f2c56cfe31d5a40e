"""Wi-Fi through NetworkManager, and the QR code in which a phone shares a network."""

import re
import shutil
import subprocess
import uuid
from contextlib import suppress
from dataclasses import dataclass, field

import cv2

from controller.devices.systemd import runs_as_service
from controller.formats.errors import phrase
from vision.frame import Picture

PROGRAM = "nmcli"
_SERVICE = "org.freedesktop.NetworkManager"
JOINING_S = 45
"""How long it may take to find the access point, have the password accepted and get an address."""
LONGEST_NAME_BYTES = 32
_WPA2, _WPA3, _OPEN = ("", "WPA", "WPA2"), ("WPA3", "SAE"), "NOPASS"
"""The words of the codes."""
_FIELD = re.compile(r"(?<![A-Za-z0-9])([A-Za-z0-9]++):((?:\\.|[^\\;])*+)", re.DOTALL)


class WifiError(Exception):
    """The network cannot be used. The message says why, and never holds the password."""


@dataclass(frozen=True, slots=True)
class WifiNetwork:
    name: str
    password: str = field(default="", repr=False)
    hidden: bool = False
    says_wpa3: bool = False
    """True if its code says WPA3, which allows a shorter password. The network may offer WPA2 as well."""

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and 0 < len(self.name.encode()) <= LONGEST_NAME_BYTES):
            raise WifiError(phrase("a network's name has 1 to {n} letters.", n=LONGEST_NAME_BYTES))
        least = 1 if self.says_wpa3 else 8
        if self.password and not (self.password.isprintable() and least <= len(self.password) <= 64):
            raise WifiError(phrase("a network's password has {n} to 64 characters.", n=least))

    @property
    def key_managements(self) -> tuple[str, ...]:
        """NetworkManager's words for the ways to join it, the likelier first. Neither does for every network.

        "wpa-psk" is not matched to a network that offers WPA3 alone, and "sae" fails on an adapter without WPA3.
        """
        if not self.password:
            return ("",)
        fits_wpa2 = 8 <= len(self.password.encode()) <= 63 or re.fullmatch("[0-9A-Fa-f]{64}", self.password)
        return ("wpa-psk", "sae") if fits_wpa2 else ("sae",)


def network_in(code: str) -> WifiNetwork | None:
    """The network in a code such as `WIFI:T:WPA;S:Club;P:secret;;`, or None if it is about something else."""
    if not code.upper().startswith("WIFI:"):
        return None
    fields = {name.upper(): _unescaped(value) for name, value in _FIELD.findall(code[len("WIFI:") :])}
    if (kind := fields.get("T", "").upper()) not in (*_WPA2, *_WPA3, _OPEN):
        raise WifiError(phrase("the network uses WEP or needs a user name. Use another, such as a phone's hotspot."))
    password = "" if kind == _OPEN else fields.get("P", "")
    return WifiNetwork(fields.get("S", ""), password, fields.get("H", "").lower() == "true", kind in _WPA3)


def _unescaped(value: str) -> str:
    """Quotes keep a name from being taken for hexadecimal, and are no part of it."""
    quoted = re.fullmatch(r'"(.*)"', value)
    return re.sub(r"\\(.)", r"\1", quoted[1] if quoted else value)


def read_code(picture: Picture) -> str:
    """The text of a QR code in the picture, or nothing."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    with suppress(cv2.error, UnicodeDecodeError):
        return str(cv2.QRCodeDetectorAruco().detectAndDecode(grey)[0])
    return ""


def manages_wifi() -> bool:
    """True if gammoneye runs as the service. A laptop's networks are its owner's business."""
    return runs_as_service() and shutil.which(PROGRAM) is not None


def is_connected() -> bool:
    """True if Wi-Fi or a cable is connected. NetworkManager's general state will not do, as it counts loopback."""
    devices = _nmcli("--get-values", "TYPE,STATE", "device").splitlines()
    return any(device.startswith(("wifi:connected", "ethernet:connected")) for device in devices)


def remember(network: WifiNetwork) -> None:
    """Has NetworkManager join the network whenever it is in reach, in whichever way suits it."""
    for key_management in network.key_managements:
        _add_connection(network, key_management)


def join(network: WifiNetwork) -> None:
    """Joins the network. Only a connection that works is kept, since the password may be wrong."""
    failures = []
    for key_management in network.key_managements:
        identifier = _add_connection(network, key_management)
        try:
            _nmcli("--wait", str(JOINING_S), "connection", "up", "uuid", identifier)
            return
        except WifiError as error:
            failures.append(error)
            with suppress(WifiError):
                _nmcli("connection", "delete", "uuid", identifier)
    raise failures[0]


def _add_connection(network: WifiNetwork, key_management: str) -> str:
    """Gives the new connection's identifier. Over D-Bus, since any user can read `nmcli`'s command line."""
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call  # Only Linux has it.
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    identifier, second_best = str(uuid.uuid4()), key_management == "sae"
    settings = {
        "connection": {
            "type": ("s", "802-11-wireless"),
            "id": ("s", f"gammoneye {network.name}{' WPA3' if second_best else ''}"),
            "uuid": ("s", identifier),
            "autoconnect-priority": ("i", -1 if second_best else 0),
        },
        "802-11-wireless": {"ssid": ("ay", network.name.encode()), "hidden": ("b", network.hidden)},
    }
    if key_management:
        settings["802-11-wireless-security"] = {"key-mgmt": ("s", key_management), "psk": ("s", network.password)}
    address = DBusAddress("/org/freedesktop/NetworkManager/Settings", _SERVICE, f"{_SERVICE}.Settings")
    request = new_method_call(address, "AddConnection", "a{sa{sv}}", (settings,))
    try:
        with open_dbus_connection("SYSTEM", auth_timeout=JOINING_S) as bus:
            unwrap_msg(bus.send_and_get_reply(request, timeout=JOINING_S))
    except OSError:
        raise WifiError(phrase("NetworkManager does not answer.")) from None
    except DBusErrorResponse as error:
        raise WifiError(phrase("NetworkManager says: {words}", words=next(iter(error.data), error.name))) from None
    return identifier


def _nmcli(*words: str) -> str:
    try:
        done = subprocess.run(
            ["env", "LC_ALL=C.UTF-8", PROGRAM, *words],  # It translates even what is meant for scripts.
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=JOINING_S + 10,
        )
    except (OSError, subprocess.TimeoutExpired):
        raise WifiError(phrase("NetworkManager does not answer.")) from None
    if done.returncode:
        said = next((line for line in done.stderr.splitlines() if line.startswith("Error: ")), "no reason given")
        raise WifiError(phrase("NetworkManager says: {words}", words=said.removeprefix("Error: ")))
    return done.stdout
