"""Options that several commands share."""

from typing import Annotated, Any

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
HostOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Where the pages listen: 127.0.0.1, or 0.0.0.0 for the local network."),
]
PortOption = Annotated[
    int | None, typer.Option(min=0, max=65535, help="The pages' port. A phone as the camera takes the next one.")
]


def given(**sections: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The settings that flags override, without those that are None."""
    chosen = {name: {key: value for key, value in keys.items() if value is not None} for name, keys in sections.items()}
    return {name: keys for name, keys in chosen.items() if keys}
