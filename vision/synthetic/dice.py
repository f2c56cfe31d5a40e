"""Ray-traces dice and the doubling cube: boxes with rounded corners, at any angle."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, turning
from vision.networks import CUBE_VALUES
from vision.synthetic.camera import PinholeCamera, circle, rectangle
from vision.synthetic.canvas import Canvas
from vision.synthetic.materials import Light, apart, colour_unlike, hsv, noise, pick, surface, vivid_colour
from vision.synthetic.ornament import BUILT_IN_FONTS, PIPS, Sheet, lettering
from vision.synthetic.sets import LUMA

FACE_PX = 48

_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)), np.float64)


@dataclass(frozen=True)
class BlockStyle:
    faces: Array
    """Six pictures. Faces i and 5 - i are opposite."""
    roundness: float
    """The radius of the sphere that trims the corners, in half sides: 1.73 trims nothing."""
    bevel: float
    """How sharply the shading turns at an edge."""
    gloss: float
    clarity: float = 0.0
    """How much the far faces show through."""


def _ink(rng: Generator, body: Array, plain: bool) -> Array:
    usual = hsv(0, 0, rng.uniform(0.02, 0.2) if body @ LUMA > rng.uniform(120, 150) else rng.uniform(0.8, 1))
    return usual if plain or rng.random() < 0.8 else colour_unlike(rng, [body], 150)


def _blank_faces(rng: Generator, body: Array, plain: bool) -> list[Sheet]:
    """Two units across each."""
    material = "cloth" if plain else pick(rng, ["cloth", "cloth", "cloth", "marble", "wood", "cork"])
    strip = surface(rng, (6 * FACE_PX, FACE_PX), body, material, 1.0)
    return [Sheet(face, FACE_PX / 2) for face in strip.reshape(6, FACE_PX, FACE_PX, 3)]


def die_style(rng: Generator, body: Array, *, plain: bool = False) -> BlockStyle:
    ink = _ink(rng, body, plain)
    roundness = 1.5 if plain else pick(rng, [rng.uniform(1.36, 1.5), rng.uniform(1.45, 1.73)])
    spread = 0.48 if plain else rng.uniform(0.4, 0.5 if roundness < 1.45 else 0.6)
    radius = 0.18 if plain else min(rng.uniform(0.12, 0.23), spread * 0.48)
    eastern = not plain and rng.random() < 0.18 and apart(body, hsv(0, 1, 0.8)) > 140
    ace = rng.uniform(1.2, 2) if eastern or (not plain and rng.random() < 0.1) else 1.0
    shine = None if plain or rng.random() < 0.5 else rng.uniform(-0.45, 0.45, 2) * radius
    sheen = ink + (128 - ink) * rng.uniform(0.3, 1.3)
    faces = _blank_faces(rng, body, plain)
    ink = hsv(0.63, 0.9, rng.uniform(0.2, 0.6)) if eastern and body @ LUMA > 150 else ink
    for value, (face, pips) in enumerate(zip(faces, PIPS, strict=True), 1):
        colour = hsv(0, 0.9, 0.75) if eastern and value in (1, 4) else ink
        for x, y in np.array(pips) * spread * (1, 1.08 if value == 6 else 1):
            face.fill(circle(x, y, radius * (ace if value == 1 else 1) - 0.02, 14), colour)
            if shine is not None:
                face.fill(circle(x + shine[0], y + shine[1], radius * 0.22, 8), sheen)
    clarity = 0.0 if plain or body @ LUMA > 150 or rng.random() < 0.55 else rng.uniform(0.08, 0.4)
    return BlockStyle(
        np.stack([face.picture for face in faces]), roundness, rng.uniform(5, 20), rng.random() * 0.7, clarity
    )


def pebble_style(rng: Generator, body: Array) -> BlockStyle:
    """A well-rounded die. Its pips are hollows, from so close that they touch to so far out that they notch its rim."""
    spread, ink = rng.uniform(0.33, 0.6), _ink(rng, body, plain=False)
    radius, six = min(spread * rng.uniform(0.36, 0.6), 0.25), rng.uniform((0.6, 1), (1.05, 1.25))
    inks = [ink] * 6
    if body @ LUMA > 150 and rng.random() < 0.5:
        red, blue = hsv(0, 0.9, rng.uniform(0.4, 0.8)), hsv(0.63, 0.9, rng.uniform(0.2, 0.7))
        inks = [red, blue, blue, red, blue, blue]
    ace, depth = pick(rng, [1, rng.uniform(1, 1.8)]), pick(rng, [0, rng.uniform(0.1, 0.4)])
    lit, shade = rng.uniform(-1, 1, 2) * depth * radius, rng.uniform(0.1, 0.7)
    faces = _blank_faces(rng, body, plain=False)
    for value, (face, pips, colour) in enumerate(zip(faces, PIPS, inks, strict=True), 1):
        reach = radius * (ace if value == 1 else 1) - 0.02
        for x, y in np.array(pips) * np.minimum(spread * (six[::-1] if value == 6 else 1), 0.6):
            face.fill(circle(x, y, reach, 14), colour * shade if depth else colour)
            face.fill(circle(x + lit[0], y + lit[1], reach * (1 - depth), 14), colour)
    pictures = np.stack([face.picture for face in faces])
    return BlockStyle(pictures, rng.uniform(1.3, 1.46), rng.uniform(3, 12), rng.random() * 0.7)


def tinted_style(rng: Generator) -> BlockStyle:
    """A precision die of deep, clear resin: the far pips show through it, and its own are small or dim."""
    body = hsv(pick(rng, [0.98, 0.0, 0.08, 0.38, 0.62, rng.random()]), rng.uniform(0.4, 1), rng.uniform(0.08, 0.55))
    style = die_style(rng, body)
    glow = 1 + noise(rng, (6 * FACE_PX, FACE_PX), 24, 24).reshape(6, FACE_PX, FACE_PX, 1) * rng.uniform(0, 0.3)
    faces = body * glow + (style.faces - body) * rng.uniform(0.45, 1)
    return replace(style, faces=np.clip(faces, 0, 255).astype(np.uint8), clarity=rng.uniform(0.1, 0.45))


def frosted_style(rng: Generator) -> BlockStyle:
    """A pale, cloudy or pearly die with coloured pips, which may reach almost to its rounded edges."""
    body, ink = hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.5, 0.95)), vivid_colour(rng) * rng.uniform(0.5, 1)
    spread, radius = rng.uniform(0.45, 0.66), rng.uniform(0.15, 0.24)
    faces = _blank_faces(rng, body, plain=False)
    for face, pips in zip(faces, PIPS, strict=True):
        for x, y in np.array(pips) * spread:
            face.fill(circle(x, y, radius - 0.02, 14), ink)
    clouds = 1 + noise(rng, (6 * FACE_PX, FACE_PX), 14, 14).reshape(6, FACE_PX, FACE_PX, 1) * rng.uniform(0, 0.18)
    pictures = np.clip(np.stack([face.picture for face in faces]) * clouds, 0, 255).astype(np.uint8)
    return BlockStyle(pictures, rng.uniform(1.36, 1.55), rng.uniform(4, 12), rng.random() * 0.7, rng.uniform(0, 0.15))


def cube_style(
    rng: Generator,
    body: Array,
    fonts: Sequence[str] = BUILT_IN_FONTS,
    *,
    plain: bool = False,
    logo: bool = False,
    labels: Sequence[int] = CUBE_VALUES,
    lettered: float = 1.0,
) -> BlockStyle:
    """With `logo`, an emblem takes the last label's place. `lettered` scales the numbers."""
    ink, font, weight = _ink(rng, body, plain), fonts[0] if plain else pick(rng, fonts), int(rng.integers(400, 850))
    height, widest = (1.0, 1.5) if plain else (rng.uniform(0.75, 1.4), rng.uniform(1.1, 1.65))
    height, widest = height * lettered, widest * lettered**0.5
    ringed, squeeze = not plain and rng.random() < 0.15, rng.uniform(0.8, 1.15)
    faces = _blank_faces(rng, body, plain)
    inset = not plain and rng.random() < 0.22
    if inset:
        # The number is on a disc or a plate that is let into the face.
        body, reach = colour_unlike(rng, [body], 150), rng.uniform(0.55, 0.85)
        ink, height, widest = _ink(rng, body, plain), height * reach * 0.95, widest * reach
        plate = pick(rng, [circle(0, 0, reach), circle(0, 0, reach), rectangle(-reach, -reach, reach, reach)])
    for label, face in zip(labels, faces, strict=True):
        if inset:
            face.fill(plate, body)
        if ringed:
            face.stroke(circle(0, 0, 0.88), ink, 0.05)
        if logo and label == labels[-1]:
            _emblem(rng, face, ink, body)
            continue
        text = lettering(str(label), font, weight)
        width = min(widest, height * squeeze * text.shape[1] / text.shape[0])
        across, down = (round(extent * face.unit * (0.8 if ringed else 1)) for extent in (width, height))
        alpha = cv2.resize(text, (across, down), interpolation=cv2.INTER_AREA)[..., None]
        left, top = (FACE_PX - across) // 2, (FACE_PX - down) // 2
        area = face.picture[top : top + down, left : left + across]
        area[:] = area * (1 - alpha) + ink * alpha
    return BlockStyle(
        np.stack([face.picture for face in faces]), rng.uniform(1.5, 1.73), rng.uniform(10, 30), rng.random() * 0.5
    )


def any_cube_style(rng: Generator, body: Array, fonts: Sequence[str], *, logo: bool) -> BlockStyle:
    """A cube's style, which may have small numbers or a dark line along its edges, or be a sharp and matt block."""
    style = cube_style(rng, body, fonts, logo=logo, lettered=pick(rng, [1, rng.uniform(0.6, 1.1)]))
    if rng.random() < 0.2:
        line, width = body * rng.uniform(0.2, 0.8), rng.uniform(0.04, 0.15)
        for face in style.faces:
            Sheet(face, FACE_PX / 2).stroke(rectangle(-0.97, -0.97, 0.97, 0.97), line, width)
    return replace(style, roundness=1.73, bevel=200, gloss=0) if rng.random() < 0.3 else style


def _emblem(rng: Generator, face: Sheet, ink: Array, body: Array) -> None:
    large = Sheet(face.picture, face.unit / 30)
    if rng.random() < 0.4:
        large.monogram(rng, 0, 0, rng.uniform(18, 26), ink)
    elif rng.random() < 0.5:
        large.scribble(rng, 0, 0, rng.uniform(18, 26), ink)
    else:
        large.fill(circle(0, 0, rng.uniform(16, 24), int(rng.integers(3, 12))), ink)
        large.scribble(rng, 0, 0, 18, body)


@dataclass(frozen=True)
class DrawnBlock:
    style: BlockStyle
    side: float
    x: float
    y: float
    z: float
    """The height that it rests at."""
    face: int
    """The index of the face that is up."""
    angle: float
    tilt: float = 0.0
    """Radians from lying flat. The edge that is raised is the one towards +y, before it is turned by `angle`."""

    @property
    def rotation(self) -> Array:
        cos, sin = np.cos(self.tilt), np.sin(self.tilt)
        lean = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
        # A cocked die leans on an edge, give or take; which way follows from where it lies.
        skew = np.sin(self.x * 12.9 + self.y * 7.3) * 0.5 if self.tilt else 0.0
        return np.asarray(turning(self.angle) @ lean @ turning(skew))

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y, self.z + self.side / 2 * (np.cos(self.tilt) + abs(np.sin(self.tilt)))])

    @property
    def top(self) -> Array:
        """The middle of the face that is up."""
        return np.asarray(self.centre + self.rotation[:, 2] * self.side / 2)

    @property
    def corners(self) -> Array:
        return np.asarray(_CORNERS @ self.rotation.T * self.side / 2 + self.centre)


def shade_block(canvas: Canvas, camera: PinholeCamera, light: Light, block: DrawnBlock) -> None:
    corners = (block.corners - block.centre) * 0.88 + block.centre
    corners[:, :2] += (corners[:, 2:] - block.z) * light.cast(1)
    corners[:, 2] = block.z
    canvas.shade(camera.project(corners), light.shadow, max(1.0, light.softness * camera.scale * 0.7))


def draw_block(canvas: Canvas, camera: PinholeCamera, light: Light, block: DrawnBlock, tag: int) -> None:
    box = canvas.box(camera.project(block.corners))
    if box is None:
        return
    style, rotation = block.style, block.rotation.astype(np.float32)
    over = 2 if max(box[2:]) < 56 else 1
    xs, ys = (start + (np.arange(extent * over) + 0.5) / over - 0.5 for start, extent in (box[::2], box[1::2]))
    to_ray = (rotation.T @ camera.to_ray).astype(np.float32)
    rays = (
        xs.astype(np.float32)[None, :, None] * to_ray[:, 0]
        + ys.astype(np.float32)[:, None, None] * to_ray[:, 1]
        + to_ray[:, 2]
    )
    eye = rotation.T @ (camera.position - block.centre) / (block.side / 2)
    rays = rays / np.sqrt(np.einsum("ijk,ijk->ij", rays, rays))[..., None]
    # Each ray starts where it is nearest the centre, which keeps float32 exact enough.
    nearest = (eye - rays * (rays @ eye)[..., None]).astype(np.float32)
    chord = np.sqrt(np.maximum(style.roundness**2 - np.einsum("ijk,ijk->ij", nearest, nearest), 0))
    inverse = 1 / np.where(np.abs(rays) < 1e-6, np.float32(1e-6), rays)
    entries, exits = -nearest * inverse - np.abs(inverse), -nearest * inverse + np.abs(inverse)
    enter = np.maximum(np.maximum(entries[..., 0], entries[..., 1]), np.maximum(entries[..., 2], -chord))
    leave = np.minimum(np.minimum(exits[..., 0], exits[..., 1]), np.minimum(exits[..., 2], chord))
    hit = enter < leave
    near = nearest[hit] + rays[hit] * enter[hit, None]
    albedo = _look_up(block, near)
    if style.clarity:
        far = _look_up(block, np.clip(near + rays[hit] * (leave - enter)[hit, None] * 0.999, -1, 1))
        albedo = albedo + (far - far.mean(axis=0)) * style.clarity if len(far) else albedo
    normals = np.where((enter == -chord)[hit, None], near, np.sign(near) * np.abs(near) ** style.bevel)
    normals = (normals / np.linalg.norm(normals, axis=1, keepdims=True)) @ rotation.T
    shading = light.brightness(normals) * (0.8 + 0.2 * normals[:, 2])
    colours = np.zeros((*hit.shape, 4), np.float32)
    colours[hit, :3] = albedo * shading[:, None] + (light.glint(normals, 40) * style.gloss * 200)[:, None]
    colours[hit, 3] = 1
    small = cv2.resize(colours, box[2:], interpolation=cv2.INTER_AREA)
    solid = np.clip(small[..., :3] / np.maximum(small[..., 3:], 1e-3), 0, 255).astype(np.uint8)
    canvas.blend(box, solid, small[..., 3] * np.float32(1 - style.clarity * 0.6), tag)


def _look_up(block: DrawnBlock, points: Array) -> Array:
    """The colours at points on the surface of the unit block."""
    first, second = (face for face in range(3) if face not in (block.face, 5 - block.face))
    if round(block.x * 3) % 2:
        first, second = 5 - second, first
    axis, rows = np.abs(points).argmax(axis=1), np.arange(len(points))
    outwards = points[rows, axis] > 0
    faces = np.array([first, second, block.face])[axis]
    across = points[rows, (axis + 1) % 3] * np.where(outwards, 1, -1)
    u, v = (np.clip((w + 1) * FACE_PX / 2, 0, FACE_PX - 1).astype(int) for w in (across, points[rows, (axis + 2) % 3]))
    return np.asarray(block.style.faces[np.where(outwards, faces, 5 - faces), v, u], np.float32)
