"""How virtual players behave: their customs, their pace and their lapses."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from controller.referee.options import Options
from controller.simulation.thinking import Fidgets


@dataclass(frozen=True, slots=True)
class Manners:
    """The numbers are chances: per turn, or per game where that is said."""

    shared_dice: bool = False
    """One pair, left lying for the opponent to collect, as with a clock."""
    cocked: float = 0.0
    tried: float = 0.0
    fast: float = 0.0
    """The opponent's hand comes in before the mover's has left, so that the board is never clear."""
    resting: float = 0.0
    """The opponent's hand lies on the board."""
    bump: float = 0.0
    relit: float = 0.0
    missed: float = 0.0
    """The camera delivers nothing for a whole turn."""
    tie: float = 0.0
    """Per game: the opening roll is tied."""
    reseated: float = 0.0
    """Per game: the board is set up another way round."""
    on_checker: float = 0.0
    """A die lands on a checker, and both are thrown again."""
    premature: float = 0.0
    """With their own dice, the opponent throws while the play is half made. The roll stands."""
    corrected_late: float = 0.0
    """Per correction, with their own dice: the opponent has already thrown. The roll stands."""
    out_of_turn: float = 0.0
    """Whoever has just played throws again, and picks the dice up. Never against a player on the bar."""
    forbidden_double: float = 0.0
    """The cube is offered when the rules forbid it, or else after the roll, and is put back."""
    before_answer: float = 0.0
    """Per double that is taken: the doubler throws before the answer."""
    fidgets: Fidgets = field(default_factory=Fidgets)
    off_to_table: float = 0.0
    """Per game: checkers are borne off onto the table, and not into the trays."""
    slowness: int = 0
    """Frames that a hand takes to travel."""
    left_lying: bool = False
    """Each player's own dice stay on the board until their next throw."""
    lifted_first: float = 0.0
    """The dice are picked up before the play is made."""
    either_half: bool = False
    dice_tray: bool = False
    """The dice are thrown outside the picture."""
    jumps_off: float = 0.0
    """A die leaves the board, and only that one is thrown again."""
    perched: float = 0.0
    """A die lies flat on a checker, and is played."""
    opens_afresh: bool = False
    """The winner of the opening roll throws again, and plays that."""
    no_pause: bool = False
    """The hand moves as the dice stop."""
    ragged: bool = False
    """Checkers lie off centre and with gaps."""
    bar_on_table: bool = False
    """A hit checker is put on the table, and not on the bar."""
    knocked: float = 0.0
    """Checkers are knocked off their points, and put back."""
    toying: float = 0.0
    """Somebody toys with the cube, or with a borne-off checker."""
    fingers: float = 0.0
    """The opponent's fingers rest over the nearest checkers."""
    what_if: float = 0.0
    """Per drop: the next rolls are thrown and tried."""
    breaks: float = 0.0
    clock: bool = False
    """A hand goes to a clock beyond the board when the play is made."""
    clock_on_left: bool = True
    casual_cube: float = 0.0
    """Per double: it is offered beside the board, handed straight over, or taken with a word."""
    cube_on_bar: bool = False

    @classmethod
    def lifelike(cls, seed: int) -> Manners:
        """Everything that tidy players do. Odd seeds share the dice."""
        return cls(bool(seed % 2), 0.04, 0.12, 0.15, 0.06, 0.01, 0.01, 0.0, 0.17, 0.3)

    @classmethod
    def thoughtful(cls, seed: int, chance: float = 0.12) -> Manners:
        """Lifelike players who also think with their hands."""
        return replace(cls.lifelike(seed), fidgets=Fidgets.each(chance), off_to_table=0.3)

    @classmethod
    def with_customs(cls, customs: Collection[str], luck: Random) -> Manners:
        """Lifelike players with these of the `CUSTOMS`, each to some degree and at some pace."""
        manners = replace(
            cls.lifelike(0),
            slowness=luck.choice((0, 1, 1, 2)),
            cube_on_bar=luck.random() < 0.3,
            clock_on_left=luck.random() < 0.5,
            off_to_table=0.3,
            reseated=0.0,
        )
        for name in customs:
            degree = luck.uniform(0.3, 1.0)
            changes: dict[str, Any] = {
                key: value * degree if isinstance(value, float) else value
                for key, value in CUSTOMS[name].manners.items()
            }
            manners = replace(manners, **changes)
        return manners


class Custom(NamedTuple):
    share: float
    """The share of tables that have the custom."""
    manners: Mapping[str, Any]
    """The fields of `Manners` that the custom sets, at its strongest."""
    casual: bool = False
    """True if a tournament's rules forbid it."""
    excludes: tuple[str, ...] = ()


CUSTOMS = {
    "one pair": Custom(0.4, {"shared_dice": True}),
    "clock": Custom(0.2, {"clock": True, "shared_dice": True}),
    "dice left lying": Custom(0.35, {"left_lying": True}, excludes=("one pair", "clock")),
    "dice lifted first": Custom(0.1, {"lifted_first": 0.6}, casual=True, excludes=("one pair", "clock")),
    "either half": Custom(0.4, {"either_half": True}, casual=True),
    "dice in a tray": Custom(0.04, {"dice_tray": True}, casual=True),
    "die jumps off": Custom(0.25, {"jumps_off": 0.2}, casual=True),
    "die on a checker": Custom(0.25, {"perched": 0.3}, casual=True),
    "opening afresh": Custom(0.2, {"opens_afresh": True}, casual=True),
    "thrown again": Custom(0.3, {"cocked": 0.15, "on_checker": 0.1}),
    "ragged rows": Custom(0.3, {"ragged": True}),
    "hit to the table": Custom(0.2, {"bar_on_table": True}),
    "toying": Custom(0.3, {"toying": 0.2}),
    "thinking hands": Custom(0.5, {"fidgets": Fidgets.each(0.12), "tried": 0.3}),
    "a drink": Custom(0.15, {"fidgets": replace(Fidgets.each(0.06), half_play=0.3, reaching=0.8)}),
    "knocked": Custom(0.2, {"knocked": 0.04}),
    "no pause": Custom(0.25, {"no_pause": True, "fast": 1.0}),
    "fingers": Custom(0.25, {"fingers": 0.7}),
    "what if": Custom(0.25, {"what_if": 1.0}),
    "seats and breaks": Custom(0.3, {"reseated": 1.0, "breaks": 0.02}),
    "casual cube": Custom(0.3, {"casual_cube": 1.0}, casual=True),
    "lapses": Custom(
        0.4,
        {
            "premature": 0.04,
            "out_of_turn": 0.04,
            "forbidden_double": 0.04,
            "before_answer": 0.5,
            "perched": 0.03,
            "corrected_late": 0.5,
        },
    ),
}


def some_customs(luck: Random, options: Options) -> list[str]:
    """Any combination of customs that the table's rules allow."""
    chosen: list[str] = []
    for name, custom in CUSTOMS.items():
        allowed = not (custom.casual and options.strict_throws) and not set(custom.excludes) & set(chosen)
        chosen += [name] * (luck.random() < custom.share and allowed)
    return chosen
