"""Where the marks of a rating's chart go, in the units of its SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from controller.progress.players import PlayerMatch
from controller.progress.rating import Rating

WIDTH, HEIGHT = 320, 150
LEFT, RIGHT, TOP, BOTTOM = 34, WIDTH - 10, 10, HEIGHT - 24
MOST_CHARTED = 100
"""The newest matches. More dots than this merge."""
TREND_MATCHES = 5
"""The line is the rating over this many matches, since one match is mostly chance."""
GRID_LINES = 4


@dataclass(frozen=True, slots=True)
class Dot:
    x: float
    y: float
    pr: float
    match: PlayerMatch


@dataclass(frozen=True, slots=True)
class RatingChart:
    dots: tuple[Dot, ...]
    trend: str
    """The points of a polyline."""
    grid: tuple[tuple[float, int], ...]
    """Each line's y and its rating."""


def rating_chart(matches: Sequence[PlayerMatch], part: Callable[[Rating], float | None]) -> RatingChart | None:
    """The chart of one part of a rating, or None if no match has that part."""
    rated = [(match, pr) for match in matches if (pr := part(match.rating)) is not None][-MOST_CHARTED:]
    if not rated:
        return None
    step = _step(max(pr for _, pr in rated) / GRID_LINES)

    def y(pr: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * pr / (step * GRID_LINES), 1)

    dots, trend = [], []
    for at, (match, pr) in enumerate(rated):
        x = round(LEFT + (RIGHT - LEFT) * (at + 0.5) / len(rated), 1)
        lately = [rates for each, _ in rated[max(0, at + 1 - TREND_MATCHES) : at + 1] for rates in each.games]
        dots.append(Dot(x, y(pr), pr, match))
        trend.append(f"{x},{y(part(Rating.of(lately)) or 0.0)}")
    grid = tuple((y(line * step), line * step) for line in range(GRID_LINES + 1))
    return RatingChart(tuple(dots), " ".join(trend), grid)


def _step(least: float) -> int:
    """The next round number: 1, 2, 3, 5, 10, 20 and so on."""
    power = int(10 ** math.floor(math.log10(max(least, 1))))
    return next(power * factor for factor in (1, 2, 3, 5, 10) if power * factor >= least)
