"""How well the computer plays."""

from enum import StrEnum


class Strength(StrEnum):
    """GNU Backgammon's own levels."""

    BEGINNER = "beginner"
    CASUAL = "casual"
    INTERMEDIATE = "intermediate"
    ADVANCED = "advanced"
    EXPERT = "expert"
    WORLD_CLASS = "world-class"

    @property
    def plies(self) -> int:
        return 2 if self is Strength.WORLD_CLASS else 0

    @property
    def noise(self) -> float:
        return {"beginner": 0.06, "casual": 0.05, "intermediate": 0.04, "advanced": 0.015}.get(self, 0.0)
