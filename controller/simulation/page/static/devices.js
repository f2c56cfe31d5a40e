// @ts-nocheck
// The virtual LEDs, buttons and buzzer. What they show was decoded on the server from the real drivers' bytes.

import { $$, el, fill } from "../dom.js";
import * as g from "../board/geometry.js";

const HELD_MS = 1_000; // As long as a real button must be kept down.

/** Lays the strip around the board, and returns a function that shows [[index, [red, green, blue]], ...]. */
export function ledStrip(holder, spots) {
  const leds = spots.map((spot) => {
    const { x, y } = g.fromField(spot);
    const led = el("i");
    const onRail = Math.abs(y) > g.FIELD.depth / 2;
    led.style.left = onRail ? `${50 + (100 * x) / g.FRAME.width}%` : "calc(100% + 1.1cqw)";
    led.style.top = onRail ? (y < 0 ? "-1.1cqw" : "calc(100% + 1.1cqw)") : `${50 + (100 * y) / g.FRAME.depth}%`;
    if (onRail) led.className = y < 0 ? "top" : "bottom";
    return led;
  });
  fill(holder, leds);
  return (lit) => {
    const colours = new Map(lit);
    leds.forEach((led, index) => shine(led, colours.get(index)));
  };
}

function shine(led, colour) {
  const text = colour?.join(" ");
  if (led.dataset.colour === text) return;
  if (text) led.dataset.colour = text;
  else delete led.dataset.colour;
  const strength = Math.max(...(colour ?? [0]));
  // A screen cannot shine, so a weak colour is shown as a full one that is partly transparent.
  led.style.setProperty("--led", colour ? colour.map((part) => Math.round((part * 255) / strength)).join(" ") : null);
  led.style.setProperty("--strength", Math.sqrt(strength / 255));
}

export function showPlainLamps(lit) {
  for (const lamp of $$("[data-lamp]")) lamp.classList.toggle("lit", lit.includes(lamp.dataset.lamp));
}

/** `press(name, held)`. Shift with a click or a key counts as keeping the button down. */
export function wireButtons(press) {
  for (const button of $$("[data-button]")) {
    let timer;
    let reported = false;
    button.addEventListener("pointerdown", () => {
      reported = false;
      timer = setTimeout(() => ((reported = true), press(button.dataset.button, true)), HELD_MS);
    });
    for (const type of ["pointerup", "pointerleave", "pointercancel"])
      button.addEventListener(type, () => clearTimeout(timer));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    button.addEventListener("click", (event) => {
      if (!reported) press(button.dataset.button, event.shiftKey);
      reported = false;
    });
  }
}

let audio;

/** Plays [[hertz, seconds], ...] as a piezo would, only softer. */
export function buzz(notes) {
  audio ??= new AudioContext();
  const [wave, volume] = [new OscillatorNode(audio, { type: "square" }), new GainNode(audio, { gain: 0 })];
  let at = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    wave.frequency.setValueAtTime(hertz || 1, at);
    volume.gain.setValueAtTime(hertz ? 0.03 : 0, at);
    at += seconds;
  }
  wave.connect(volume).connect(audio.destination);
  wave.start();
  wave.stop(at);
}
