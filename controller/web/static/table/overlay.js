// @ts-nocheck
// The table on a transparent page, for laying over a video stream.

import { drawPosition } from "../board/diagram.js";
import { $ } from "../dom.js";
import { follow, get } from "../live.js";
import { showConnection, showScore, showStatus } from "./scoreboard.js";

const wanted = $("main").dataset;
const pipsOf = (counts) => counts.reduce((sum, count, index) => sum + count * (index + 1), 0);

let shown;
let chances = null;
let asked = 0;

function score() {
  const { light, dark } = shown.board;
  const pips = wanted.pips === "true" ? { light: pipsOf(light), dark: pipsOf(dark) } : shown.pips;
  showScore({ ...shown, pips, chances });
}

function table(now) {
  shown = now;
  score();
  showStatus(shown);
  drawPosition($("#board"), shown.board);
}

/** Old chances go at once, and an answer that a newer question has overtaken is dropped. */
async function turns() {
  if (wanted.chances !== "true") return;
  const question = ++asked;
  chances = null;
  score();
  const answer = await get("/overlay/chances").catch(() => null);
  if (question !== asked) return;
  chances = answer;
  score();
}

follow("/events/spectator", { table, turns }, showConnection, { whileHidden: true });
