"""A connection to the MQTT broker that keeps itself up, and says what is wrong while it is not."""

import logging
import ssl
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from controller.hall.messages import Message, parse
from controller.table.hall_settings import HallSettings

KEEPALIVE_S = 10
RETRY_S = (1, 4)
"""The first wait and the longest."""


class BrokerError(Exception):
    """The [hall] settings can never work. The message says which key to mend."""


class Broker:
    """No method blocks but `close`. What is sent while the broker is away is dropped."""

    def __init__(self, settings: HallSettings, folder: Path, say: Callable[[str], object]) -> None:
        """A relative `ca_file` is in `folder`. `say` is told each time that the connection comes or goes."""
        self._address = settings.address
        self._say = say
        self._said = ""
        self._closing = False
        self._farewell: tuple[str, Message] | None = None
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.reconnect_delay_set(*RETRY_S)
        if settings.username:
            password = settings.password.get_secret_value() if settings.password else None
            self._client.username_pw_set(settings.username, password)
        if settings.tls:
            self._client.tls_set_context(_trusting(folder, settings.ca_file))

    @property
    def connected(self) -> bool:
        return self._client.is_connected()

    def open(
        self,
        topics: Sequence[str],
        on_connect: Callable[[], object],
        on_message: Callable[[str, Message | None], object],
        farewell: tuple[str, Message] | None = None,
    ) -> None:
        """The callbacks come on the connection's thread. `farewell` is sent when it ends, however it ends."""

        def answered(client: Client, _data: object, _flags: object, reason: ReasonCode, _more: object) -> None:
            if reason.is_failure:
                self._report(f"refuses us ({reason}). Check `username` and `password` under [hall].")
            else:
                client.subscribe([(topic, 0) for topic in topics])
                self._report("is connected.")
                _survived(on_connect)

        def received(_client: Client, _data: object, message: MQTTMessage) -> None:
            _survived(lambda: on_message(message.topic, parse(bytes(message.payload))))

        self._farewell = farewell
        if farewell:
            self._client.will_set(farewell[0], farewell[1].model_dump_json())
        self._client.on_connect, self._client.on_message = answered, received
        self._client.on_connect_fail = lambda *_: self._unreachable(sys.exception())
        self._client.on_disconnect = lambda *_: self._dropped()
        self._client.connect_async(*self._address, keepalive=KEEPALIVE_S)
        self._client.loop_start()

    def send(self, topic: str, message: Message) -> None:
        if self.connected:
            self._client.publish(topic, message.model_dump_json())

    def close(self) -> None:
        self._closing = True
        if self._farewell:
            self.send(*self._farewell)
        self._client.disconnect()
        self._client.loop_stop()

    def _unreachable(self, error: BaseException | None) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            self._report(f"is not trusted ({error.verify_message}). Check `ca_file`, `broker` and this machine's date.")
        else:
            self._report("cannot be reached. Check that it runs, and `broker`, `port` and `tls` under [hall].")

    def _dropped(self) -> None:
        # A refusal is followed by a disconnection, which says less.
        if not self._said.startswith("refuses"):
            self._unreachable(None)

    def _report(self, text: str) -> None:
        if text != self._said and not self._closing:
            self._said = text
            self._say(f"The hall's broker at {self._address[0]}:{self._address[1]} {text}")


def _survived(callback: Callable[[], object]) -> None:
    """An error that reached paho would end the connection's thread for good."""
    try:
        callback()
    except Exception:
        logging.getLogger(__name__).exception("A message to or from the hall was dropped.")


def _trusting(folder: Path, ca_file: str) -> ssl.SSLContext:
    path = folder / Path(ca_file).expanduser() if ca_file else None
    try:
        return ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise BrokerError(f"{path}: hall.ca_file is not a certificate in PEM form. Copy the broker's again.") from None
    except OSError as error:
        raise BrokerError(f"{path}: hall.ca_file cannot be read: {error.strerror}.") from None
