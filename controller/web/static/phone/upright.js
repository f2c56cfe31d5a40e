// @ts-nocheck
// Keeps the picture the same way round. A phone that lies flat cannot tell which way is up, and its browser turns the
// video with the screen at the least knock. Browsers disagree about the angle, so the pictures themselves are compared.

const SIDE = 24; // Of the thumbnails, in pixels.
const CLEARLY = 0.5; // Another turn must leave at most this share of the difference from the last picture.
const LEAST_DIFFERENCE = 8 * SIDE * SIDE; // Below this, nothing has turned, or there is nothing to tell by.
const MOST_SIDE_PX = 2304;
const KEPT = "gammoneye-upright";

const small = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }).getContext("2d", {
  willReadFrequently: true,
});
const canvas = document.createElement("canvas");
let { turns, last } = JSON.parse(sessionStorage.getItem(KEPT)) ?? { turns: 0 };
addEventListener("pagehide", () => sessionStorage.setItem(KEPT, JSON.stringify({ turns, last })));

function thumbnail() {
  small.drawImage(canvas, 0, 0, SIDE, SIDE);
  const { data } = small.getImageData(0, 0, SIDE, SIDE);
  return Array.from({ length: SIDE * SIDE }, (_, at) => data[4 * at + 1]);
}

const clockwise = (pixels) => pixels.map((_, at) => pixels[(SIDE - 1 - (at % SIDE)) * SIDE + Math.floor(at / SIDE)]);

/** How many quarter turns the canvas lacks to match the last picture. */
function turnsLacking() {
  const ways = [thumbnail()];
  while (ways.length < 4) ways.push(clockwise(ways.at(-1)));
  const apart = ways.map((way) => way.reduce((sum, value, at) => sum + Math.abs(value - (last?.[at] ?? 0)), 0));
  const least = Math.min(...apart);
  const lacking = apart[0] > LEAST_DIFFERENCE && least < CLEARLY * apart[0] ? apart.indexOf(least) : 0;
  last = ways[lacking];
  return lacking;
}

function draw(video) {
  const scale = Math.min(1, MOST_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  const size = turns % 2 ? [height, width] : [width, height];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const pen = canvas.getContext("2d", { alpha: false });
  pen.setTransform(new DOMMatrix().translate(size[0] / 2, size[1] / 2).rotate(90 * turns));
  pen.drawImage(video, -width / 2, -height / 2, width, height);
}

/** The video's present picture on a canvas, turned like the one before. */
export function uprightPicture(video) {
  draw(video);
  const lacking = turnsLacking();
  turns = (turns + lacking) % 4;
  if (lacking) draw(video);
  return canvas;
}

/** Where a spot of that picture lies in the video. Both are in shares of width and height. */
export function inVideo([x, y]) {
  for (let turn = 0; turn < turns; turn++) [x, y] = [y, 1 - x];
  return [x, y];
}
