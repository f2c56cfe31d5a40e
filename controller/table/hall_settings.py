"""The settings' [hall] section: the MQTT broker through which tables and hall find each other."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from controller.devices.settings import Section
from controller.formats.errors import BadSetting, phrase

PLAIN_PORT, TLS_PORT = 1883, 8883
UNNAMED_EVENT = "main"
LONGEST_EVENT = 100


def _host(name: str) -> str:
    name = name.strip()
    labels = name.removesuffix(".").split(".")
    if name and (set(name) & set("/@ ") or name.count(":") == 1 or not all(0 < len(label) < 64 for label in labels)):
        raise BadSetting(
            'give a host name or address alone, such as "hall.local"; `port` and `tls` are keys too',
            phrase("Give a host name or address alone, such as hall.local."),
        )
    return name


class HallSettings(Section):
    broker: Annotated[str, AfterValidator(_host)] = ""
    port: int | None = Field(default=None, ge=1, le=65535)
    event: str = Field(default=UNNAMED_EVENT, min_length=1, max_length=LONGEST_EVENT)
    username: str = ""
    password: SecretStr | None = None
    tls: bool = False
    ca_file: str = ""

    @property
    def address(self) -> tuple[str, int]:
        return self.broker, self.port or (TLS_PORT if self.tls else PLAIN_PORT)

    @property
    def title(self) -> str:
        """The event's name for pages and match files. Empty if nobody gave it one."""
        return "" if self.event == UNNAMED_EVENT else self.event

    @model_validator(mode="after")
    def _nothing_ignored(self) -> Self:
        if self.ca_file and not self.tls:
            raise ValueError("ca_file is given, so set tls = true as well")
        if self.password and not self.username:
            raise BadSetting(
                "password is given, so give username as well", phrase("The hall's password needs a user name.")
            )
        return self
