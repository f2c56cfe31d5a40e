"""Two people at a table, for tests. Unless a studio draws them, their scenes are read by a stand-in for vision."""

import time
from dataclasses import replace
from random import Random

import numpy as np

from controller.feedback.buttons import Button
from controller.feedback.captions import banner_for, caption_for
from controller.feedback.lighting import SUGGESTED_FROM, SUGGESTED_TO, lights_for
from controller.feedback.lights import Fixture
from controller.feedback.view import Role
from controller.rules import BAR, OFF, OPENING, Move, Shift, Side, moved, shifts
from controller.simulation.hands import FRAME_S, Hands, with_hits
from controller.simulation.sighting import SIZE, Sighting
from controller.table.orders import Press
from controller.table.settings import Settings
from controller.table.table import Table
from vision.frame import Frame
from vision.profile import Seating

LIGHT, DARK = Side
SEATING = Seating(light_on_top=False, home_on_left=False)
LIMIT_S = 15
BLANK = np.zeros((18, 32, 3), np.uint8)


def point_at(lamp, side):
    points = {SEATING.place(point, light=side is LIGHT): point for point in range(1, BAR)}
    return points.get(lamp, BAR if lamp is Fixture.BAR else OFF)


class SceneTracker:
    profile = None

    def __init__(self):
        self.sighting, self.scene = Sighting(), None

    def look(self, frame):
        return self.scene and self.sighting.look(frame.t, self.scene)

    def confirm(self, counts):
        pass

    def reset(self, corners=None):
        self.sighting = Sighting()


class Players:
    def __init__(self, settings=None, position=OPENING, studio=None, **table):
        self.studio, self.t, self.history = studio, 1000.0, []
        self.hands = Hands(studio.dimensions if studio else SIZE, position, SEATING, Random(1))
        self.switch_on(settings, **table)

    def switch_on(self, settings=None, **table):
        """Also after a power cut, when the frames' clock starts again."""
        self.tracker = None if self.studio else SceneTracker()
        self.t = 1000.0
        self.table = Table(Settings(**settings or {}), tracker=self.tracker, now=self.t, **table)
        self.wait(3)

    def film(self, scenes):
        for scene in scenes:
            self.t += FRAME_S
            if self.tracker:
                self.tracker.scene = scene
            self.table.see(Frame(self.t, self.studio.draw(scene) if self.studio else BLANK))
            self.history.append(self.table.snapshot)

    def view(self, role=Role.PLAYER):
        return self.table.snapshot.view(role)

    @property
    def says(self):
        caption, banner = caption_for(self.view()), banner_for(self.view())
        return " ".join([caption.headline, caption.detail, caption.remedy, banner.headline if banner else ""]).strip()

    def wait(self, seconds=1):
        self.film(self.hands.wait(seconds))

    def until(self, holds):
        """Table time stands still meanwhile, so that a slow machine changes nothing."""
        limit = time.monotonic() + LIMIT_S
        while not (found := holds(self.view())):
            assert time.monotonic() < limit, self.says
            time.sleep(0.005)
            self.table.tick(self.t)
        return found

    def lights(self):
        return lights_for(self.view())

    def follow_the_lamps(self):
        """Makes the computer's play, knowing only what the LEDs show."""
        self.wait(2)
        self.until(lambda view: view.coaching.suggestion or view.state.over)
        for _ in range(12):
            if not (suggestion := self.view().coaching.suggestion):
                break
            lamps = {glow: lamp for lamp, glow in self.lights().items()}
            if self.view().progress.put_back:
                self.carry(*self.view().progress.put_back)
            elif SUGGESTED_FROM in lamps:
                start, end = (point_at(lamps[glow], suggestion.side) for glow in (SUGGESTED_FROM, SUGGESTED_TO))
                hit = OFF < end < BAR and self.hands.position.at(suggestion.side.opponent, BAR - end) == 1
                self.move(suggestion.side, (start, end, hit))
            else:
                self.wait()
        self.lift(LIGHT)

    def throw(self, side, first, second, *, opening=False, cocked=False, clear_of=()):
        """The dice land clear of the checkers, also as they stand in the positions `clear_of`."""
        throwers = [(side, first), (side.opponent if opening else side, second)]
        dice = self.hands.dice_for([(who, value, int(who is DARK)) for who, value in throwers], clear_of)
        self.film(self.hands.throw(side, (self.hands.cocked(dice[0]), dice[1]) if cocked else dice))
        self.wait(1.4)

    def move(self, side, *steps):
        self.film(self.hands.carry(side, with_hits(side, [Move(*step) for step in steps])))
        self.wait()

    def carry(self, *carries):
        self.film(self.hands.carry(LIGHT, [Shift(*each) for each in carries]))
        self.wait()

    def arrange(self, position):
        self.carry(*shifts(self.hands.position, position))

    def lift(self, side):
        self.film(self.hands.lift_dice(side))
        self.wait(2)

    def turn(self, side, dice, *steps, opening=False):
        after = moved(self.hands.position, side, [Move(*step) for step in steps])
        self.throw(side, *dice, opening=opening, clear_of=[after])
        self.move(side, *steps)
        self.lift(side)

    def open(self):
        """Light makes the 5 point and dark the 4 point."""
        self.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
        self.turn(DARK, (4, 2), (8, 4), (6, 4))
        return self

    def offer_cube(self, side, value=2):
        self.film(self.hands.move_cube(side, self.hands.offer_spot(), value))
        self.wait(2)

    def place_cube(self, side, owner, value):
        self.film(self.hands.move_cube(side, self.hands.cube_spot(owner), value))
        self.wait(2)

    def press(self, button, held=False):
        """A side stands for its turn button."""
        button = {LIGHT: Button.BOTTOM, DARK: Button.TOP}.get(button, button)
        self.table.obey(Press(button, held))

    def choose(self, *labels):
        """With the buttons alone."""
        self.press(Button.MENU)
        for label in labels:
            page = self.view().menu
            for _ in range((page.items.index(label) - page.cursor) % len(page.items)):
                self.press(Button.BOTTOM)
            self.press(Button.MENU)
        self.wait(0.4)

    def sweep(self):
        self.hands.scene = replace(self.hands.scene, dice=())
        self.arrange(OPENING)
        self.place_cube(LIGHT, None, 64)
        self.wait(3)
