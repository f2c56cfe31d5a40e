"""`gammoneye read`: one photograph."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from calibration.locating import LEAST_SCORE, Located, at_corners, locate
from controller.cli.corners import CornersOption, parse_corners
from controller.cli.refusal import Refusal
from controller.formats import Situation, diagram, write_xgid
from controller.rules import Position, Roll, Side
from vision.frame import Picture
from vision.observation import BAR, Count
from vision.overlay import draw_overlay
from vision.photo import Reading, read_photo
from vision.profile import Corners, Seating

MOST_MEGABYTES = 200


class Home(StrEnum):
    BOTTOM_RIGHT = "bottom-right"
    BOTTOM_LEFT = "bottom-left"
    TOP_RIGHT = "top-right"
    TOP_LEFT = "top-left"

    @property
    def seating(self) -> Seating:
        return Seating(self.startswith("top"), self.endswith("left"))


def command(
    photo: Annotated[Path, typer.Argument(help="A picture of the whole board.")],
    corners: CornersOption = None,
    turn: Annotated[Side, typer.Option(case_sensitive=False, help="Who is on roll.")] = Side.LIGHT,
    home: Annotated[
        Home | None, typer.Option(case_sensitive=False, help="Where light's home board is. Guessed if left out.")
    ] = None,
    overlay: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw what was seen.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Read one picture: diagram, XGID, dice and cube."""
    picture = _load(photo)
    found = _board(photo, picture, parse_corners(corners) if corners else None)
    reading = read_photo(picture, found.straight, found.lattice)
    chosen = home or min(Home, key=lambda each: sum(map(_position(reading, each).pips, Side)))
    dice = sorted((die.value for die in reading.observation.dice), reverse=True)
    situation = Situation(_position(reading, chosen), turn, Roll(*dice) if len(dice) == 2 else None)
    xgid = None if reading.covered or situation.position.fault else write_xgid(situation)
    cube = reading.observation.cube.value if reading.observation.cube else None
    if overlay:
        _save(overlay, photo, draw_overlay(picture, found.straight.corners, reading.observation))
    if as_json:
        signed = [count.light - count.dark for count in reading.counts]
        position = {"top": signed[:12], "bottom": signed[12:BAR], "bar": reading.counts[BAR]._asdict()}
        print(
            json.dumps(
                {
                    "corners": np.round(found.straight.corners, 1).tolist(),
                    **(dict.fromkeys(position) if reading.covered else position),
                    "dice": dice,
                    "cube": cube,
                    "covered": reading.covered,
                    "sure": reading.sure,
                    "doubts": _doubts(reading),
                    "xgid": xgid,
                }
            )
        )
        return
    if xgid:
        print(diagram(situation))
        print(xgid)
        print(
            f"Light's home is at the {chosen.replace('-', ' ')}" + ("." if home else " (a guess: set it with --home).")
        )
    else:
        print("Part of the board is covered." if reading.covered else "The checkers as read make no possible position.")
    print(f"Dice: {' '.join(map(str, dice)) or 'none'}. Cube: {cube or 'not seen'}.")
    print("Sure of the position." if reading.sure else "\n  ".join(["Unsure:", *_doubts(reading)]))


def _load(photo: Path) -> Picture:
    try:
        if photo.stat().st_size > MOST_MEGABYTES << 20:
            raise Refusal(
                f"{photo} is larger than {MOST_MEGABYTES} MB. Give a photograph; for a video use `transcribe`."
            )
        data = np.frombuffer(photo.read_bytes(), np.uint8)
    except OSError as error:
        raise Refusal(f"{photo} cannot be read: {error.strerror}. Check its name.") from None
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise Refusal(f"{photo} is empty, cut short or not a picture. Give a whole JPEG, PNG or WebP file.")
    return np.asarray(picture, np.uint8)


def _board(photo: Path, picture: Picture, corners: Corners | None) -> Located:
    found = at_corners(picture, corners) if corners else locate(picture)
    if found is None:
        raise Refusal(f"{photo} shows no backgammon board. Take all of it from above, or give its --corners.")
    if found.lattice.strength.mean() < LEAST_SCORE / 3:
        raise Refusal(f"{photo} shows no points between those --corners. The first two must span a row of points.")
    return found


def _save(path: Path, photo: Path, picture: Picture) -> None:
    if not cv2.haveImageWriter(path.name) or path.resolve() == photo.resolve():
        raise Refusal(f"The overlay cannot go to {path}. Name a .png or .jpg file other than the photograph.")
    try:
        path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None


def _position(reading: Reading, home: Home) -> Position:
    points = range(1, 26)
    return Position(
        tuple(reading.counts[home.seating.place(point, light=True)].light for point in points),
        tuple(reading.counts[home.seating.place(point, light=False)].dark for point in points),
    )


def _doubts(reading: Reading) -> list[str]:
    def holding(count: Count) -> str:
        return " and ".join(f"{number} {side}" for side, number in count._asdict().items() if number) or "empty"

    lines = []
    for place, other in reading.doubts.items():
        name = (
            "bar" if place == BAR else f"{'top' if place < 12 else 'bottom'} row, point {place % 12 + 1} from the left"
        )
        lines.append(
            f"{name}: " + ("covered" if other is None else f"{holding(reading.counts[place])}, or {holding(other)}")
        )
    if reading.miscounted and not reading.covered:
        lines.append(f"{holding(reading.totals)} checkers were found: some may be hidden or piled")
    return lines
