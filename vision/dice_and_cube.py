"""Finds dice and the cube on the maps, and decides what each is."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.colours import to_lab
from vision.counting import Checkers
from vision.faces import cocked_odds, read_face
from vision.frame import Frame
from vision.geometry import Array
from vision.networks import CUBE_VALUES, FACE_PX, STRIDE, TYPICAL_SIDE_PX, Board, Face, sigmoid
from vision.observation import CubeSighting, Die
from vision.straight import Straightener, peaks

FAINTEST = 0.09
EXPECTED = 0.3
"""The height on the map that is granted to a die's partner."""
PLAIN_CUBE = 0.45
"""The height below which something of a checker's size, where a checker is, is just that."""
AS_MUCH_A_CUBE, SMALL_CUBE = 0.7, 0.66
"""A map in doubt between a die and the cube gives a size between theirs, and a cube that overfills its crop is not
legible. So from this share of the die's height, the crop is made for a side of at least this share of a checker."""
ODD_DIE = 1.5
"""The log-odds that a die needs when it has no partner, or was found only as one."""
SIDE_FACE = 1.5
"""An odd die is taken for the side of one that it touches if it is this much weaker, in log-odds."""
LEANING_REACH, WIDE_BAR = 1.1, 1.2
"""How far the top of a cocked die may be from what it leans on, in its sides. A wide bar, in checkers."""
IN_THE_OPEN = 3.0
"""What the log-odds that a die is cocked lose where it has nothing to lean on but, perhaps, the other die."""
MOST = 14
"""Candidates looked at in one picture: two pairs of dice, the cube and some ornament."""
BEYOND_FIELD = 0.025
"""How far the top of a die against the wall may lean out of the field, in field coordinates."""


@dataclass(frozen=True)
class Block:
    """A die or the cube, at a view pixel."""

    x: float
    y: float
    side: float
    odds: float
    """Log-odds that it is what it is taken for."""
    thing: Die | CubeSighting


def candidates(maps: Array) -> Array:
    """Rows of x and y in view pixels and height."""
    return peaks(np.minimum(maps[Board.DIE] + maps[Board.CUBE], 1), FAINTEST)[:MOST]


def read_block(
    frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, spot: Array, like: Block | None = None
) -> Block | None:
    """The die or cube at a candidate's spot, or None. With `like`, a die of that one's size is expected."""
    x, y, height = spot.tolist()
    cell = (x + 0.5) / STRIDE - 0.5, (y + 0.5) / STRIDE - 0.5
    die_heat, cube_heat, cup, size = (
        cv2.getRectSubPix(maps[each], (1, 1), cell).item() for each in (Board.DIE, Board.CUBE, Board.CUP, Board.SIZE)
    )
    side = like.side if like else TYPICAL_SIDE_PX * float(np.exp(np.clip(size, -0.8, 0.9)))
    if like:
        die_heat, height = max(die_heat, EXPECTED), max(height, EXPECTED)
    if cup > 0.5 or (side > 0.7 * checkers.diameter and height < PLAIN_CUBE and _on_checker(checkers, x, y)):
        return None
    if not like and cube_heat > AS_MUCH_A_CUBE * die_heat:
        side = max(side, SMALL_CUBE * checkers.diameter)
    middle, classes, crop = read_face(frame, straight.to_picture, spot[:2], side)
    x, y = middle.tolist()
    pips, numbers = classes[: Face.NUMBER], classes[Face.NUMBER : Face.NOTHING]
    # Each network is a witness: the first to size and surroundings, the second to the face.
    as_die = np.logaddexp.reduce(pips) + 1.5 * np.log(die_heat + 0.02)
    # A latch or a screw looks a little like every number, and as much like a die. A cube is legible and large.
    legible = 3 * numbers.max()
    as_cube = legible + 1.5 * np.log(max(cube_heat - die_heat, cube_heat / 8) + 0.02)
    as_nothing = np.logaddexp(classes[Face.NOTHING], -3.0) - 0.7 - 3 * height + 5 * cup
    u, v = straight.to_field((x, y)).tolist()
    if as_cube > max(as_die, as_nothing):
        chances = np.exp(numbers - np.logaddexp.reduce(numbers))
        faces = dict(zip(CUBE_VALUES, chances.tolist(), strict=False))
        faces[64] += float(chances[-1])
        odds = as_cube - np.logaddexp(as_die, as_nothing)
        return Block(x, y, side, float(odds), CubeSighting(u, v, faces))
    if as_die < as_nothing or max(abs(u - 0.5), abs(v - 0.5)) > 0.5 + BEYOND_FIELD:
        return None
    body = np.s_[round(FACE_PX * 0.3) : round(FACE_PX * 0.7)]
    lightness, green_red, blue_yellow = np.median(to_lab(crop[body, body]), axis=(0, 1)).tolist()
    values = tuple(np.exp(pips - np.logaddexp.reduce(pips)).tolist())
    cocked = cocked_odds(frame, straight.to_picture, middle, side)
    cocked -= 0 if _may_lean(straight, checkers, middle, side) else IN_THE_OPEN
    flat = float(sigmoid(np.array(-cocked)))
    die = Die(u, v, values, (lightness, green_red, blue_yellow), flat, _on_checker(checkers, x, y))
    # A blur that is no face in particular may be a die's side, or its shadow.
    return Block(x, y, side, float(as_die + np.log(max(values)) - np.logaddexp(as_cube, as_nothing)), die)


def _may_lean(straight: Straightener, checkers: Checkers, middle: Array, side: float) -> bool:
    """True if a wall, the bar or a checker is near enough to hold a die up."""
    across, down = np.abs(middle - straight.origin - straight.extent / 2)
    to_wall = min(*(straight.extent / 2 - (across, down)), across - checkers.diameter * WIDE_BAR / 2)
    apart = np.linalg.norm(checkers.spots[checkers.odds > 0] - middle, axis=1).min(initial=np.inf)
    return bool(min(to_wall, apart - checkers.diameter / 2) < LEANING_REACH * side)


def _on_checker(checkers: Checkers, x: float, y: float) -> bool:
    return bool(np.any(np.linalg.norm(checkers.spots[checkers.plain] - (x, y), axis=1) < 0.35 * checkers.diameter))


def find_partner(
    frame: Frame, straight: Straightener, maps: Array, checkers: Checkers, blocks: list[Block]
) -> Block | None:
    """Dice come in pairs. The map can show two that touch as one, or give a die the wrong size."""
    dice = sort_out(blocks)[0]
    if len(dice) % 2 == 0:
        return None
    known = [block for block in blocks if block.thing in dice]
    plainest = max(known, key=lambda block: block.odds)
    ring = [(np.cos(turn), np.sin(turn), 0) for turn in np.arange(6) * np.pi / 3]
    beside = [np.multiply(ring, block.side) + np.array([block.x, block.y, EXPECTED]) for block in known]
    elsewhere = peaks(maps[Board.DIE], FAINTEST)[: len(known) + 3]
    found = [read_block(frame, straight, maps, checkers, spot, plainest) for spot in np.vstack([*beside, elsewhere])]
    partners = [
        each for each in found if each and each.odds > ODD_DIE and len(sort_out([*blocks, each])[0]) > len(dice)
    ]
    return max(partners, key=lambda block: block.odds, default=None)


def sort_out(blocks: list[Block]) -> tuple[tuple[Die, ...], CubeSighting | None]:
    """The dice, and the likeliest cube. Of two findings in one spot the likelier stays."""
    kept: list[Block] = []
    for block in sorted(blocks, key=lambda block: -block.odds):
        if all(np.hypot(block.x - other.x, block.y - other.y) > 0.6 * max(block.side, other.side) for other in kept):
            kept.append(block)
    dice = [block for block in kept if isinstance(block.thing, Die)]
    if len(dice) % 2 and any(
        other.odds > dice[-1].odds + SIDE_FACE
        and np.hypot(dice[-1].x - other.x, dice[-1].y - other.y) < 1.3 * other.side
        for other in dice
    ):
        kept.remove(dice[-1])
    things = [block.thing for block in kept]
    cube = next((thing for thing in things if isinstance(thing, CubeSighting)), None)
    return tuple(sorted((thing for thing in things if isinstance(thing, Die)), key=lambda die: die.x)), cube
