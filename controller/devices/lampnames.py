"""What the lamps are called in files and messages."""

from typing import Annotated

from pydantic import AfterValidator

from controller.feedback.lights import Fixture, Lamp

LAMPS: dict[str, Lamp] = {
    **{f"top{column + 1}": column for column in range(12)},
    **{f"bottom{column + 1}": 12 + column for column in range(12)},
    **{fixture.value: fixture for fixture in Fixture},
}
"""Points are counted from the left of the camera's picture."""
NAMES: dict[Lamp, str] = {lamp: name for name, lamp in LAMPS.items()}


def _known(name: str) -> str:
    if name not in LAMPS:
        raise ValueError(f"the lamps are top1 to top12, bottom1 to bottom12, {', '.join(Fixture)}")
    return name


LampName = Annotated[str, AfterValidator(_known)]
