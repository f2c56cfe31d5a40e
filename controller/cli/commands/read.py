"""`gammoneye read`: one photograph."""

import json
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from calibration.locating import Located, find_given, locate
from controller.cli.answers import AnalysisOption, answer
from controller.cli.consoles import messages
from controller.cli.corners import CornersOption, parse_corners
from controller.cli.refusal import Refusal
from controller.devices.photo_file import PhotoError, open_photo
from controller.engine.engine import Engine
from controller.formats import diagram, write_xgid
from controller.rules import Side
from controller.transcribing.photograph import Home, Photograph
from vision.frame import Picture
from vision.geometry import as_corners
from vision.observation import BAR_PLACE, Count
from vision.overlay import draw_overlay
from vision.photo import Reading
from vision.profile import Corners

_RENAMED = {"cube": "cube_decision"}
"""Here `cube` is the number that was seen on it."""


def command(
    photo: Annotated[Path, typer.Argument(help="A picture of the whole board.")],
    corners: CornersOption = None,
    turn: Annotated[Side, typer.Option(case_sensitive=False, help="Who is on roll.")] = Side.LIGHT,
    played: Annotated[
        bool, typer.Option("--played", help="The dice that lie there have been played: leave them out of the XGID.")
    ] = False,
    home: Annotated[
        Home | None, typer.Option(case_sensitive=False, help="Where light's home board is. Guessed if left out.")
    ] = None,
    overlay: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Draw what was seen.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    analysis: AnalysisOption = False,
) -> None:
    """Read one picture: diagram, XGID, dice and cube."""
    try:
        picture, shrink = open_photo(photo)
    except PhotoError as error:
        raise Refusal(str(error)) from None
    found = _board(photo, picture, as_corners(np.divide(parse_corners(corners), shrink)) if corners else None)
    photograph = Photograph.of(picture, found)
    reading, dice, chosen = photograph.reading, photograph.dice, home or photograph.homes[0]
    situation = photograph.situation(chosen, turn, played=played)
    xgid = None if reading.covered or situation.position.fault else write_xgid(situation)
    cube = reading.observation.cube.value if reading.observation.cube else None
    if overlay:
        _save(overlay, photo, draw_overlay(picture, found.straight.corners, reading.observation))
    answered = None
    if analysis and xgid:
        with Engine() as engine:
            answered = answer(situation, engine)
    elif analysis:
        messages.print("There is no position to analyse. `gammoneye open` has a page on which to mend it.")
    if as_json:
        signed = [count.light - count.dark for count in reading.counts]
        position = {"top": signed[:12], "bottom": signed[12:BAR_PLACE], "bar": reading.counts[BAR_PLACE]._asdict()}
        print(
            json.dumps(
                {
                    "corners": np.multiply(found.straight.corners, shrink).round(1).tolist(),
                    **(dict.fromkeys(position) if reading.covered else position),
                    "dice": dice,
                    "cube": cube,
                    "covered": reading.covered,
                    "sure": reading.sure,
                    "doubts": _doubts(reading),
                    "xgid": xgid,
                    **{_RENAMED.get(key, key): value for key, value in (answered.data if answered else {}).items()},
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
    if xgid and situation.roll:
        print(f"The XGID gives this roll to {turn} to play. If it has been played, add --played; see also --turn.")
    print("Sure of the position." if reading.sure else "\n  ".join(["Unsure:", *_doubts(reading)]))
    if answered:
        print("", *answered.lines, sep="\n")


def _board(photo: Path, picture: Picture, corners: Corners | None) -> Located:
    if found := find_given(picture, corners) if corners else locate(picture):
        return found
    if corners:
        raise Refusal(f"{photo} shows no points between those --corners. The first two must span a row of points.")
    raise Refusal(f"{photo} shows no backgammon board. Take all of it from above, or give its --corners.")


def _save(path: Path, photo: Path, picture: Picture) -> None:
    if not cv2.haveImageWriter(path.name) or path.resolve() == photo.resolve():
        raise Refusal(f"The overlay cannot go to {path}. Name a .png or .jpg file other than the photograph.")
    try:
        path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None


def _doubts(reading: Reading) -> list[str]:
    def holding(count: Count) -> str:
        return " and ".join(f"{number} {side}" for side, number in count._asdict().items() if number) or "empty"

    lines = []
    for place, other in reading.doubts.items():
        name = (
            "bar"
            if place == BAR_PLACE
            else f"{'top' if place < 12 else 'bottom'} row, point {place % 12 + 1} from the left"
        )
        lines.append(
            f"{name}: " + ("covered" if other is None else f"{holding(reading.counts[place])}, or {holding(other)}")
        )
    if reading.miscounted and not reading.covered:
        lines.append(f"{holding(reading.totals)} checkers were found: some may be hidden or piled")
    if reading.edge_hidden and not reading.sure:
        lines.append("the edge of the board is hidden or cut off: the picture must show the base of every point")
    return lines
