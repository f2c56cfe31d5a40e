// @ts-nocheck
// A phone as the camera: it sends pictures, shows the outline that the table found, and says what to change.

import { $, fill, set } from "../dom.js";
import { showGuide } from "../table/guide.js";
import { follow, get } from "../live.js";
import { showScore, showStatus } from "../table/scoreboard.js";
import { speak } from "../table/speech.js";
import { _ } from "../words.js";
import { beTheCamera } from "./sender.js";
import { inVideo } from "./upright.js";

const AIM_MS = 500;
const COUNTED_MS = 4_000;
const LEAST_FPS = 3; // Below this, a verdict takes most of a second.

const fps = Number($("#phone").dataset.fps);
let arrived = 0;
let rested = false;
let sending = false;
let underWay = false;
let awake;

function say(node, words) {
  if (node.textContent !== words) fill(node, words);
  node.hidden = !words;
}

function onTrouble(words) {
  sending = !words;
  say($("#trouble"), words);
}

function onSent(ok, atRest) {
  arrived += ok;
  rested ||= atRest;
  onTrouble(ok ? "" : _("The table cannot be reached. This page goes on trying."));
}

async function start() {
  $("#again").hidden = true;
  await beTheCamera($("#camera"), fps, { onSent, onTrouble });
  $("#again").hidden = false;
}

/** The browser takes the lock back whenever the page is hidden, and Safari may want a tap before it gives one. */
async function stayAwake() {
  if (document.hidden || awake?.released === false) return;
  awake = await navigator.wakeLock?.request("screen").catch(() => null);
  $("#sleep").hidden = Boolean(awake);
}

async function showAim() {
  const aim = sending ? await get("/phone-camera/aim").catch(() => null) : null;
  const tone = aim?.good ? "good" : "warn";
  say(set($("#advice"), { class: `notice ${tone}` }), !aim || (aim.good && underWay) ? "" : aim.words);
  set($("#outline polygon"), { class: tone, points: aim?.corners?.map(inVideo).join(" ") });
  setTimeout(showAim, AIM_MS);
}

function showRate() {
  const rate = Math.round((arrived * 1000) / COUNTED_MS);
  const slow = sending && !rested && rate < Math.min(LEAST_FPS, fps / 2) && _("That is slow. Move nearer to the Wi-Fi.");
  fill($("#rate"), _("Pictures a second: {rate}.", { rate }), " ", slow);
  [arrived, rested] = [0, false];
}

function table(shown) {
  underWay = shown.side != null;
  showScore(shown);
  showStatus(shown);
  showGuide(shown.guide);
  speak(shown.speech);
}

$("#again").addEventListener("click", start);
for (const event of ["visibilitychange", "click"]) document.addEventListener(event, stayAwake);
follow("/phone-camera/events", { table });
setInterval(showRate, COUNTED_MS);
stayAwake();
showAim();
start();
