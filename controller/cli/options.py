"""Options that several commands share."""

from typing import Annotated

import typer

from controller.match.fields import LONGEST_MATCH

CameraOption = Annotated[
    str | None, typer.Option(metavar="SOURCE", help="phone, pi, a webcam's number, a URL, or a video file.")
]
LengthOption = Annotated[
    int | None,
    typer.Option(min=0, max=LONGEST_MATCH, help="Points to win the match; 0 for single games, as in a money session."),
]
TournamentOption = Annotated[bool, typer.Option("--tournament", help="No aids; corrections need the director.")]
