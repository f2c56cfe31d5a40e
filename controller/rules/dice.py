"""A throw of two dice."""

from __future__ import annotations

from dataclasses import dataclass

FACES = range(1, 7)


@dataclass(frozen=True, slots=True, order=True)
class Roll:
    """Two dice, given in either order."""

    high: int
    low: int

    def __post_init__(self) -> None:
        high, low = max(self.high, self.low), min(self.high, self.low)
        if high not in FACES or low not in FACES:
            raise ValueError(f"a die shows 1 to 6, not {self.high} and {self.low}")
        object.__setattr__(self, "high", high)
        object.__setattr__(self, "low", low)

    def __str__(self) -> str:
        return f"{self.high}{self.low}"

    @property
    def is_double(self) -> bool:
        return self.high == self.low

    @property
    def dice(self) -> tuple[int, ...]:
        """The numbers to play, high first: four of them for doubles."""
        return (self.high,) * 4 if self.is_double else (self.high, self.low)

    @property
    def chance(self) -> float:
        return (1 if self.is_double else 2) / 36


ROLLS = tuple(Roll(high, low) for high in FACES for low in range(1, high + 1))
"""All 21."""
