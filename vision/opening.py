"""The one position that vision knows. It shows 16 bare points, and where all 15 checkers of each colour are."""

from vision.observation import BAR_PLACE, Count
from vision.profile import SEATINGS, Seating

_STACKS = {24: 2, 13: 5, 8: 3, 6: 5}


def _opening(seating: Seating) -> tuple[Count, ...]:
    light, dark = ({seating.place(point, light=side): n for point, n in _STACKS.items()} for side in (True, False))
    return tuple(Count(light.get(place, 0), dark.get(place, 0)) for place in range(BAR_PLACE + 1))


OPENINGS = tuple(map(_opening, SEATINGS))
"""What the places hold, for each way of sitting."""
