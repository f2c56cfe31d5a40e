"""The --corners option."""

import math
from typing import Annotated

import typer

from controller.cli.refusal import Refusal
from vision.profile import Corners

CornersOption = Annotated[
    str | None,
    typer.Option(
        metavar="x,y,x,y,x,y,x,y",
        help="The playing field's corners in pixels, clockwise, the first two along a row of points.",
    ),
]


def parse_corners(text: str) -> Corners:
    try:
        a, b, c, d, e, f, g, h = numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise Refusal(f"--corners needs eight numbers, x,y for each corner, not '{text}'.") from None
    corners = (a, b), (c, d), (e, f), (g, h)
    turns = (
        (q[0] - p[0]) * (r[1] - q[1]) - (q[1] - p[1]) * (r[0] - q[0])
        for p, q, r in zip(corners, corners[1:] + corners[:1], corners[2:] + corners[:2], strict=True)
    )
    if not all(map(math.isfinite, numbers)) or not all(turn > 0 for turn in turns):
        raise Refusal("--corners must go clockwise round the playing field, the first two along a row of points.")
    return corners
