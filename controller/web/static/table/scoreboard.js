// @ts-nocheck
// Score, clock and what the table says: the parts that every view of a table has.

import { dieIcon } from "../board/board.js";
import { disc } from "../dialogs.js";
import { $, el, fill, set } from "../dom.js";
import { _, ngettext } from "../words.js";

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** When an alert arose, by the table's clock and in the reader's time zone. */
export function timeOfDay({ unix }) {
  if (unix == null) return null;
  const date = new Date(unix * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const words = date.toLocaleString(document.documentElement.lang, { timeStyle: "medium", ...(!today && { dateStyle: "short" }) });
  return el("time", { datetime: date.toISOString() }, words);
}

function player(table, side) {
  const { clock, pips, chances, board } = table;
  const ticking = clock?.running && clock.turn === side;
  return el(
    "div",
    { class: `player ${table.side === side ? "on-turn" : ""}` },
    disc(side),
    el("span", { class: "name" }, table.names[side]),
    board.cube?.owner === side &&
      !board.cube.offered &&
      el("span", { class: "cube-icon", title: _("Owns the cube") }, board.cube.value),
    pips && el("span", { class: "quiet" }, ngettext("{n} pip", "{n} pips", pips[side])),
    chances && el("span", { class: "quiet chances", title: _("Chance to win this game") }, `${chances[side]}%`),
    clock &&
      el(
        "span",
        { class: `clock ${ticking ? "ticking" : ""} ${clock[side] ? "" : "fallen"}` },
        ticking && clock.delay > 0 && el("small", {}, `+${clock.delay} `),
        minutes(clock[side]),
      ),
    el("span", { class: "points" }, table.score[side]),
  );
}

export function showScore(table) {
  fill($("#score"), el("h2", {}, table.terms_words), player(table, "dark"), player(table, "light"));
}

let said;

/** Only a change is written, since a screen reader speaks whatever is. */
export function showStatus({ caption, board, phase, silent }) {
  $("#behind").hidden = !silent || phase === "over" || phase === "restore";
  const dice = phase === "move" || phase === "illegal" ? board.dice : null;
  if (said === (said = JSON.stringify([caption, dice]))) return;
  set($("#status"), { class: caption.tone });
  fill($("#headline"), caption.headline, dice && [" ", dice.map((value) => dieIcon(value, board.turn ?? "light"))]);
  fill(
    $("#detail"),
    el("span", { id: "reason" }, caption.detail),
    " ",
    el("span", { class: "remedy" }, caption.remedy),
  );
}

export function showNotes({ caption, banner, plays, play_count }) {
  fill(set($("#lesson"), { hidden: !caption.lesson }), caption.lesson);
  if ($("#banner").textContent !== banner?.headline) fill($("#banner"), banner?.headline);
  set($("#banner"), { hidden: !banner, class: `notice ${banner?.tone}` });
  set($("#plays"), { hidden: !plays.length });
  fill($("#plays summary"), ngettext("{n} legal play", "{n} legal plays", play_count));
  fill(
    $("#plays ul"),
    plays.map((play) => el("li", {}, play)),
    play_count > plays.length && el("li", {}, "…"),
  );
}

export function showConnection(connected) {
  $("#offline").hidden = connected;
  document.body.classList.toggle("offline", !connected);
}
