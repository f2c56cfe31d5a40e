"""The sections of the settings file that describe the hardware. Pins are Broadcom GPIO numbers."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, model_validator

from controller.devices.lampnames import LampName
from controller.formats.errors import BadSetting, phrase

UNWIRED = 0
"""Stands for a pin that is not wired. GPIO0 itself is reserved for add-on boards."""
SPI_PINS = {7: "CE1", 8: "CE0", 9: "MISO", 10: "MOSI", 11: "SCLK"}
"""SPI0 takes all five, though the strip is wired to MOSI and SCLK alone."""
MOST_LEDS = 600
"""Keeps a frame within the kernel's 4096-byte SPI transfer."""


def _on_header(pin: int) -> int:
    if pin != UNWIRED and not 2 <= pin <= 27:
        raise ValueError("give a GPIO number from 2 to 27 (not the pin's place on the header), or 0 for not wired")
    return pin


Pin = Annotated[int, Field(strict=True), AfterValidator(_on_header)]
ColourOrder = Annotated[
    Literal["bgr", "brg", "gbr", "grb", "rbg", "rgb"],
    BeforeValidator(lambda order: order.lower() if isinstance(order, str) else order),
]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class CameraSettings(Section):
    source: str = Field(default="auto", min_length=1)
    width: int = Field(default=2304, ge=640, le=4608)
    height: int = Field(default=1296, ge=480, le=3456)
    fps: float = Field(default=8.0, ge=1, le=30)
    distance_cm: float | None = Field(default=None, ge=20, le=300)
    mains_hz: Literal[50, 60] = 50
    lock: bool = True
    frozen_after_s: float = Field(default=10.0, ge=0)
    rpicam_options: tuple[str, ...] = ()

    @property
    def is_phone(self) -> bool:
        return self.source.strip().lower() == "phone"


class LedSettings(Section):
    count: int = Field(default=90, ge=0, le=MOST_LEDS)
    brightness: int = Field(default=6, ge=1, le=31)
    max_ma: int = Field(default=500, ge=50, le=10_000)
    order: ColourOrder = "bgr"
    map: dict[LampName, tuple[NonNegativeInt, ...]] = {}
    pins: dict[LampName, Pin] = {"ready": 17, "attention": 27, "fault": 22, "turn_top": 23, "turn_bottom": 24}

    @model_validator(mode="after")
    def _fits_the_strip(self) -> Self:
        for name, indices in self.map.items():
            if indices and max(indices) >= self.count:
                raise BadSetting(
                    f"map.{name} names LED {max(indices)}, but count is {self.count} and the first is 0",
                    phrase("The LED map in the settings file needs at least {n} LEDs.", n=max(indices) + 1),
                )
        if self.max_ma <= self.count:
            raise BadSetting(
                f"max_ma must be above {self.count}: each LED draws 1 mA while it is dark",
                phrase("The limit of current in the settings file allows fewer than {n} LEDs.", n=self.max_ma),
            )
        return self


class ButtonSettings(Section):
    top: Pin = 5
    bottom: Pin = 6
    undo: Pin = 16
    menu: Pin = 26


class BuzzerSettings(Section):
    pin: Pin = 12


class DisplaySettings(Section):
    enabled: bool = True
    port: str = Field(default="auto", min_length=1)
    upside_down: bool = False
    mirrored: bool = False
    swap_red_blue: bool = False
    invert: bool = True


class GpioSettings(Section):
    chip: NonNegativeInt | None = None


class DeviceSettings(Section):
    camera: CameraSettings = CameraSettings()
    leds: LedSettings = LedSettings()
    buttons: ButtonSettings = ButtonSettings()
    buzzer: BuzzerSettings = BuzzerSettings()
    display: DisplaySettings = DisplaySettings()
    gpio: GpioSettings = GpioSettings()

    def wired_pins(self) -> dict[str, int]:
        """Each setting that names a pin, and the pin."""
        pins = {
            **{f"buttons.{name}": pin for name, pin in self.buttons},
            "buzzer.pin": self.buzzer.pin,
            **{f"leds.pins.{name}": pin for name, pin in self.leds.pins.items()},
        }
        return {key: pin for key, pin in pins.items() if pin != UNWIRED}

    @model_validator(mode="after")
    def _no_pin_twice(self) -> Self:
        users = dict.fromkeys(SPI_PINS, "the LED strip's SPI bus") if self.leds.count else {}
        for key, pin in self.wired_pins().items():
            if pin in users:
                raise BadSetting(
                    f"{key} is GPIO{pin}, and so is {users[pin]}",
                    phrase("The settings file gives GPIO{pin} to another part.", pin=pin),
                )
            users[pin] = key
        return self
