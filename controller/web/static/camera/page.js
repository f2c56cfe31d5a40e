// @ts-nocheck
// The camera's picture with the field's four corners on it, to be dragged into place. Corners are shares of the picture.

import { showCamera } from "./camera.js";
import { attempt, toast } from "../dialogs.js";
import { $, $$, fill, set } from "../dom.js";
import { get, post } from "../live.js";
import { _ } from "../words.js";

const GUESS = [
  [0.2, 0.12],
  [0.8, 0.12],
  [0.8, 0.88],
  [0.2, 0.88],
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 0.002; // Of the picture: about a tenth of a die.
const CHECK_MS = 2_000;

const handles = $$(".corner");
let corners = GUESS;
let edited = false;

function draw() {
  corners.forEach(([x, y], index) => Object.assign(handles[index].style, { left: `${x * 100}%`, top: `${y * 100}%` }));
  set($("#outline polygon"), { points: corners.join(" ") });
  set($("#save-corners"), { disabled: !edited });
}

function moveCorner(index, spot) {
  corners = corners.with(
    index,
    spot.map((share) => Math.max(0, Math.min(1, share))),
  );
  edited = true;
  draw();
}

handles.forEach((handle, index) => {
  let grip;
  handle.addEventListener("pointerdown", (event) => {
    handle.setPointerCapture(event.pointerId);
    grip = { x: event.clientX, y: event.clientY, from: corners[index] };
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const { width, height } = $("#camera").getBoundingClientRect();
    moveCorner(index, [
      grip.from[0] + (event.clientX - grip.x) / width,
      grip.from[1] + (event.clientY - grip.y) / height,
    ]);
  });
  handle.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    moveCorner(
      index,
      corners[index].map((share, axis) => share + ARROWS[event.key][axis] * STEP * (event.shiftKey ? 10 : 1)),
    );
  });
});

async function check() {
  const view = await get("/camera/finding");
  fill($("#finding"), view.words);
  set($("#finding"), { class: `notice ${view.tone}` });
  if (!edited) corners = view.corners ?? GUESS;
  draw();
}

async function save(chosen) {
  await post("/camera/corners", { corners: chosen });
  edited = false;
  draw();
  toast(chosen ? _("The corners are saved.") : _("The table is looking for the board."));
}

$("#save-corners").addEventListener("click", () => attempt(save(corners)));
$("#find-board").addEventListener("click", () => attempt(save(null)));
showCamera($("#camera"), () => ($("#reading").checked ? "/camera/reading.jpg" : "/camera/picture.jpg"));
draw();
(async function again() {
  if (!document.hidden) await attempt(check());
  setTimeout(again, CHECK_MS);
})();
