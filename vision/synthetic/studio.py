"""An ordinary table under an overhead camera, for the simulator."""

from dataclasses import replace

import cv2
import numpy as np

from vision.frame import Picture
from vision.geometry import Array, as_corners
from vision.synthetic.board import field_edge, outer_edge
from vision.synthetic.camera import PinholeCamera, at_height
from vision.synthetic.canvas import Canvas
from vision.synthetic.hands import draw_hand
from vision.synthetic.materials import Light, noise
from vision.synthetic.scene import Scene
from vision.synthetic.sets import classic_set, random_set
from vision.synthetic.stage import SceneRenderer, paint_table

STREAM = 0x57D10
"""Joined to every seed, so that no studio shows a set that training drew."""
SENSOR_NOISE = 2.0
"""The sensor's noise, in grey levels."""
NOISE_ROWS = 16


class Studio:
    """Seed 0 is a classic set seen from straight above; other seeds vary set, view and light."""

    def __init__(self, seed: int = 0, size: tuple[int, int] = (1280, 720)) -> None:
        self._seed = [STREAM, seed]
        rng = np.random.default_rng(self._seed)
        self._look = look = random_set(rng, ordinary=True) if seed else classic_set()
        self.dimensions = look.dimensions
        view = (rng.uniform(750, 1100), rng.uniform(0, 0.25), rng.uniform(0, 7), rng.normal(0, 0.025))
        camera = PinholeCamera.aimed(*view) if seed else PinholeCamera.aimed(850, 0.04, 0, 0)
        self._camera = camera.framing(at_height(outer_edge(self.dimensions), self.dimensions.wall), size, 0.93)
        self.corners = as_corners(self._camera.project(at_height(field_edge(self.dimensions), 0)))
        self._light = Light.random(rng, 0.7) if seed else Light(np.array([-0.3, -0.3, 0.906]), 0.6, 0.35, 2.5)
        self._table = (
            paint_table(rng, self._camera, 4) if seed else paint_table(rng, self._camera, 0, look.frame * 0 + 52)
        )
        unevenness = np.clip(0.93 + 0.04 * noise(rng, size[::-1], size[0], size[0]), 0, 1)
        self._lighting = cv2.merge([(unevenness * 255).astype(np.uint8)] * 3)
        self._noise = rng.normal(0, SENSOR_NOISE, (size[1] + NOISE_ROWS, size[0], 3)).round().astype(np.int8)
        self._drawn = 0
        self._stage: tuple[tuple[float, float, float], SceneRenderer] | None = None
        self._still: tuple[Scene, Canvas] | None = None
        self._last: tuple[Scene, Picture] | None = None

    @property
    def colours(self) -> dict[str, str]:
        """CSS colours of the set's parts."""
        look = self._look
        parts = {
            "field": look.field,
            "frame": look.frame,
            "point-even": look.points[0],
            "point-odd": look.points[1],
            "light": look.light,
            "dark": look.dark,
        }
        return {
            name: "#" + bytes(np.clip(colour[::-1], 0, 255).astype(np.uint8)).hex() for name, colour in parts.items()
        }

    def draw(self, scene: Scene) -> Picture:
        """The camera's picture. An unchanged scene gives the same array again: do not write to it."""
        if self._last is None or self._last[0] != scene:
            canvas = self._without_hands(replace(scene, hands=(), brightness=1.0))
            if scene.hands:
                canvas = canvas.copy()
            for hand in scene.hands:
                draw_hand(canvas, self._camera, self._light, hand)
            self._last = scene, self._expose(canvas.picture, scene.brightness)
        return self._last[1]

    def _without_hands(self, scene: Scene) -> Canvas:
        if self._stage is None or self._stage[0] != scene.bump:
            rng, camera = np.random.default_rng([*self._seed, 1]), self._camera.after_push(*scene.bump)
            stage = SceneRenderer(rng, self._look, camera, self._light, self._table, scale=self._camera.scale)
            self._stage = scene.bump, stage
        if self._still is None or self._still[0] != scene:
            self._still = scene, self._stage[1].paint(scene)[0]
        return self._still[1]

    def _expose(self, picture: Array, brightness: float) -> Picture:
        self._drawn += 1
        lit = cv2.multiply(cv2.GaussianBlur(picture, (3, 3), 0.6), self._lighting, scale=brightness / 255)
        grain = self._noise[self._drawn % NOISE_ROWS :][: len(picture)]
        return np.asarray(cv2.add(lit, grain, dtype=cv2.CV_8U), np.uint8)
