"""`gammoneye calibrate`: learns the table from the opening position, judges the view and maps the LEDs."""

from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import cv2
import typer

from calibration.seating import SeatingFit, fit_seating
from calibration.store import save_profile
from calibration.tracker import BoardTracker
from calibration.view import ViewFault, view_faults
from controller.cli.dialogue import Dialogue
from controller.cli.mapping import map_by_camera, map_by_hand
from controller.cli.options import CameraOption
from controller.cli.refusal import Refusal
from controller.devices.camera import CameraError, open_camera
from controller.devices.hardware import open_wiring
from controller.devices.holding import DevicesHeld, hold_devices
from controller.devices.ledmap import save_map
from controller.devices.setup.viewfinder import Viewfinder
from controller.feedback.captions import hindrance_caption
from controller.feedback.language import language
from controller.library.paths import Paths, find_paths
from controller.rules import OPENING
from controller.table.settings_file import SettingsError, load_settings
from vision.frame import BrokenFrame, Frame
from vision.observation import BAR_PLACE, POINTS, Count, Hindrance, Observation
from vision.overlay import draw_overlay
from vision.profile import Profile

NO_BOARD = "No board is in the picture. Aim the camera straight down at the open board, with all of it in view."
COVERED = "Part of the board is covered or moving. Take hands and dice cups away."
MOST_NAMED = 6
"""With more points wrong than this, the board is not in the opening position at all."""
REMARK_EVERY_S = 2.0
ADVICE = {
    ViewFault.SMALL: "The board is too small in the picture to read dice. Lower the camera, or raise its resolution.",
    ViewFault.TILTED: "The view is tilted, so checkers hide dice. Put the camera over the middle of the bar.",
    ViewFault.DARK: "The picture is too dark. Add a diffused lamp, to one side of the board.",
    ViewFault.GLARE: "There is glare on the board. Move the lamp aside, or draw the curtain.",
    ViewFault.BLURRED: "The picture is out of focus. Wipe the lens, and check any `distance_cm` under [camera].",
    ViewFault.CUT_OFF: "Part of the board is outside the picture. Raise the camera, or move the board.",
    ViewFault.EDGE_HIDDEN: "The edge of the board is hidden. The camera must see the base of every point.",
}


class Leds(StrEnum):
    CAMERA = "camera"
    HAND = "hand"
    SKIP = "skip"


def command(
    camera: CameraOption = None,
    leds: Annotated[Leds, typer.Option(case_sensitive=False, help="How to map the LED strip.")] = Leds.CAMERA,
    wait: Annotated[float, typer.Option(min=1, help="Seconds to wait for the opening position.")] = 120,
) -> None:
    """Learn the table from the opening position, say what is wrong with the view, and map the LEDs."""
    paths, dialogue = find_paths(), Dialogue(attended=True)
    try:
        settings = load_settings()
        if (opened := open_camera(settings.camera, camera)).source.connects_itself:
            raise Refusal("a phone is aimed on its own page. Run `gammoneye play`; its Set-up page maps the LEDs.")
        with (
            hold_devices(paths.home),
            open_wiring(settings, paths.led_map, lambda *_: None) as wiring,
            Viewfinder(opened) as viewfinder,
        ):
            if leds is Leds.HAND and not wiring.strip:
                raise Refusal("there is no LED strip to map. `gammoneye doctor` says why.")
            for fault in wiring.faults:
                dialogue.say(fault)
            profile, fit = _learn_table(viewfinder, wait, paths, dialogue)
            if wiring.strip and leds is not Leds.SKIP:
                if leds is Leds.HAND:
                    led_map = map_by_hand(wiring.strip, fit.seating, dialogue)
                else:
                    led_map = map_by_camera(wiring.strip, viewfinder, profile.corners, dialogue)
                if led_map:
                    save_map(led_map, paths.led_map)
                    print(f"Saved the LED map in {paths.led_map}.")
    except (SettingsError, DevicesHeld, CameraError, BrokenFrame) as error:
        raise Refusal(str(error)) from error
    except OSError as error:
        raise Refusal(f"{paths.home}: {error.strerror}. Make room there, or check its owner.") from error


def _learn_table(viewfinder: Viewfinder, wait: float, paths: Paths, dialogue: Dialogue) -> tuple[Profile, SeatingFit]:
    dialogue.say("Set the checkers up for a new game, then take your hands away.")
    tracker, snapshot = BoardTracker(), paths.home / "calibration.jpg"
    frame = viewfinder.next()
    deadline, said_at, said = frame.t + wait, frame.t, ""
    while True:
        observation = None
        with suppress(BrokenFrame):
            observation = tracker.look(frame)
        fit = fit_seating(observation, OPENING.light, OPENING.dark) if observation and observation.clear else None
        if fit and not fit.misplaced:
            break
        obstacle = _misplaced(observation, fit) if observation and fit else _hindrance(observation)
        try:
            if frame.t > deadline:
                raise CameraError(f"{viewfinder.camera.name} did not show the opening position in {wait:g} s.")
            frame = viewfinder.next()
        except CameraError as error:
            advice = _judge_view(frame, tracker, observation, snapshot)
            raise Refusal(" ".join([str(error), obstacle, *advice, f"See {snapshot}."])) from error
        if obstacle != said and frame.t - said_at >= REMARK_EVERY_S:
            said, said_at = obstacle, frame.t
            dialogue.say(obstacle)
    tracker.confirm(fit.expected)
    assert tracker.profile
    profile = replace(tracker.profile, seating=fit.seating)
    save_profile(profile, paths.profile)
    row, end = "top" if fit.seating.light_on_top else "bottom", "left" if fit.seating.home_on_left else "right"
    print(f"Found the opening position. Light's home is at the {row} {end} of the picture.")
    print("\n".join(_judge_view(frame, tracker, observation, snapshot)) or "The view is good.")
    print(f"Saved the profile in {paths.profile}, and what the camera saw in {snapshot}.")
    return profile, fit


def _hindrance(observation: Observation | None) -> str:
    if not observation or observation.hindrance is Hindrance.NO_BOARD:
        return NO_BOARD
    if observation.hindrance is None:
        return COVERED
    caption = hindrance_caption(language(), observation.hindrance)
    return f"{caption.headline}. {caption.detail}"


def _judge_view(frame: Frame, tracker: BoardTracker, observation: Observation | None, snapshot: Path) -> list[str]:
    """Saves the picture, since a table without a screen has no other way to show it, and advises on its faults."""
    profile = tracker.profile
    picture = draw_overlay(frame.picture, profile.corners, observation) if profile and observation else frame.picture
    snapshot.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    faults = view_faults(frame.picture, profile.corners, edge_hidden=tracker.edge_hidden) if profile else []
    return [ADVICE[fault] for fault in faults]


def _misplaced(observation: Observation, fit: SeatingFit) -> str:
    if len(fit.misplaced) > MOST_NAMED:
        return "The checkers are not in the opening position."
    names = {fit.seating.place(point, light=True): f"Light's {point}-point" for point in range(1, POINTS + 1)}
    names[BAR_PLACE] = "The bar"
    return " ".join(
        f"{names[place]} has {_checkers(observation.places[place].count)} and needs {_checkers(fit.expected[place])}."
        for place in fit.misplaced
    )


def _checkers(count: Count) -> str:
    return " and ".join(f"{number} {colour}" for colour, number in count._asdict().items() if number) or "none"
