// @ts-nocheck
// What the page itself measures in the video: whether anything moves, and how bright and sharp the picture is.

const [ACROSS, DOWN] = [64, 48]; // Cells. A die fills about one.
const PER_CELL = 4; // Pixels each way. Averaging them takes the sensor's noise out.
const MOVED = 0.15; // A cell's change, as a share of the picture's brightness.
const PATCH_PX = 512; // Of the middle of the picture, at its own scale.

const pen = (width, height) =>
  Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { willReadFrequently: true });
const small = pen(ACROSS * PER_CELL, DOWN * PER_CELL);
const patch = pen(PATCH_PX, PATCH_PX);

const pixelsOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;

/** The picture's brightness, and each cell's. */
export function glance(picture) {
  small.drawImage(picture, 0, 0, small.canvas.width, small.canvas.height);
  const [pixels, cells] = [pixelsOf(small), new Float32Array(ACROSS * DOWN)];
  for (let y = 0, green = 1; y < DOWN * PER_CELL; y++)
    for (let x = 0; x < ACROSS * PER_CELL; x++, green += 4)
      cells[Math.floor(y / PER_CELL) * ACROSS + Math.floor(x / PER_CELL)] += pixels[green] / PER_CELL ** 2;
  return { cells, brightness: 1 + cells.reduce((sum, cell) => sum + cell) / cells.length };
}

/** A glance, and the strength of the picture's finest edges. */
export function look(video) {
  patch.drawImage(video, (PATCH_PX - video.videoWidth) / 2, (PATCH_PX - video.videoHeight) / 2);
  const [pixels, seen] = [pixelsOf(patch), glance(video)];
  let steps = 1;
  for (let at = 1; at + 8 * PATCH_PX < pixels.length; at += 4)
    steps += (pixels[at] - pixels[at + 8]) ** 2 + (pixels[at] - pixels[at + 8 * PATCH_PX]) ** 2;
  return { ...seen, sharpness: steps / seen.brightness ** 2 };
}

/** True if some part of the picture differs between two glances, by more than a change of light explains. */
export const moved = (one, other) =>
  one.cells.some((cell, at) => Math.abs(cell / one.brightness - other.cells[at] / other.brightness) > MOVED);
