"""One set under one camera and lamp, on which scenes are painted."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.networks import CUBE_VALUES
from vision.synthetic.board import paint_board
from vision.synthetic.camera import PinholeCamera
from vision.synthetic.canvas import FIRST_PIECE, SCENERY, Canvas
from vision.synthetic.checkers import checker_styles, draw_checker, shade_checker
from vision.synthetic.dice import (
    DrawnBlock,
    any_cube_style,
    cube_style,
    die_style,
    draw_block,
    shade_block,
    tinted_style,
)
from vision.synthetic.materials import Light, any_colour, pick, surface, wood_colour
from vision.synthetic.ornament import Sheet
from vision.synthetic.scene import Checker, Scene
from vision.synthetic.sets import Set


@dataclass(frozen=True)
class Piece:
    """A checker, a die or the cube as it was painted."""

    thing: Checker | DrawnBlock
    z: float
    """The height that it rests at."""
    top: Array
    """The middle of its top."""
    tag: int


def paint_table(rng: Generator, camera: PinholeCamera, oddments: int, colour: Array | None = None) -> Array:
    """The picture before the board is put down."""
    material = "cloth" if colour is not None else pick(rng, ["wood", "cloth", "cloth", "cork", "marble"])
    if colour is None:
        colour = wood_colour(rng) if material == "wood" else any_colour(rng)
    table = Sheet(surface(rng, camera.size[::-1], colour, material, camera.scale), camera.scale)
    for _ in range(oddments):
        x, y = rng.uniform(-0.5, 0.5, 2) * camera.size / camera.scale
        table.oddment(rng, x, y, rng.uniform(30, 200))
    return table.picture


class SceneRenderer:
    def __init__(
        self,
        rng: Generator,
        look: Set,
        camera: PinholeCamera,
        light: Light,
        table: Array,
        scale: float | None = None,
    ) -> None:
        """The patterns that `rng` gives depend on `scale`, in pixels a millimetre. It is usually the camera's."""
        scale = scale or camera.scale
        self.camera, self.light, self.size = camera, light, look.dimensions
        self._empty = table.copy()
        self._woodwork = paint_board(rng, self._empty, camera, look, light, scale)
        self._checkers = checker_styles(rng, look, light, self.size.checker * scale)
        self._dice = [die_style(rng, colour, plain=look.plain) for colour in look.dice]
        logo = not look.plain and rng.random() < 0.15
        if look.art:
            self._cube = any_cube_style(rng, look.cube, look.art.fonts, logo=logo)
            self._dice[1] = tinted_style(rng) if rng.random() < 0.35 else self._dice[1]
        else:
            self._cube = cube_style(rng, look.cube, plain=look.plain, logo=logo)

    def paint(self, scene: Scene) -> tuple[Canvas, list[Piece]]:
        """Everything but the hands. The pieces are the scene's checkers, then its dice, then its cube."""
        canvas, pieces = Canvas.over(self._empty.copy()), self._pieces(scene)
        sunk = [piece for piece in pieces if piece.top[2] <= self.size.wall + 3]
        self._paint_pieces(canvas, sunk)
        cv2.copyTo(self._empty, self._woodwork, canvas.picture)
        canvas.tags[self._woodwork > 0] = SCENERY
        self._paint_pieces(canvas, [piece for piece in pieces if piece.top[2] > self.size.wall + 3])
        return canvas, pieces

    def floor(self, x: float, y: float) -> float:
        """The height that a piece put down there rests at."""
        size = self.size
        in_half = size.bar / 2 < abs(x) < size.width / 2
        in_tray = abs(abs(x) - size.tray_x) < size.tray / 2
        outside = abs(x) > size.tray_x + size.tray / 2 or abs(y) > size.depth / 2 + size.rail
        return 0.0 if outside or ((in_half or in_tray) and abs(y) < size.depth / 2) else size.wall

    def _pieces(self, scene: Scene) -> list[Piece]:
        size, pieces = self.size, list[Piece]()
        for checker in scene.checkers:
            z = self.floor(checker.x, checker.y) + checker.level * size.thickness
            top = np.array([checker.x, checker.y, z + (size.checker if checker.on_edge else size.thickness)])
            pieces.append(Piece(checker, z, top, FIRST_PIECE + len(pieces)))
        blocks = [
            DrawnBlock(
                self._dice[die.pair],
                size.die,
                die.x,
                die.y,
                self.floor(die.x, die.y) + die.level * size.thickness,
                die.value - 1,
                die.angle,
                die.tilt,
            )
            for die in scene.dice
        ]
        if cube := scene.cube:
            face = CUBE_VALUES.index(cube.value)
            blocks.append(
                DrawnBlock(self._cube, size.cube, cube.x, cube.y, self.floor(cube.x, cube.y), face, cube.angle)
            )
        for block in blocks:
            pieces.append(Piece(block, block.z, block.top, FIRST_PIECE + len(pieces)))
        return pieces

    def _paint_pieces(self, canvas: Canvas, pieces: list[Piece]) -> None:
        """Lowest first, and at each height the shadows and then the pieces from far to near."""
        for z in sorted({piece.z for piece in pieces}):
            layer = [piece for piece in pieces if piece.z == z]
            layer.sort(key=lambda piece: -float(np.linalg.norm(piece.top[:2] - self.camera.position[:2])))
            for piece in layer:
                if isinstance(piece.thing, DrawnBlock):
                    shade_block(canvas, self.camera, self.light, piece.thing)
                else:
                    shade_checker(canvas, self.camera, self.size, self.light, piece.thing, z)
            for piece in layer:
                if isinstance(piece.thing, DrawnBlock):
                    draw_block(canvas, self.camera, self.light, piece.thing, piece.tag)
                else:
                    style = self._checkers[piece.thing.light]
                    draw_checker(canvas, self.camera, self.size, style, piece.thing, z, piece.tag)
