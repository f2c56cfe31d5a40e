// @ts-nocheck
// The record as one list of rows: each game's entries, the flags among them, and a last row for its result.

import { dieIcon } from "../board/board.js";
import { disc } from "../dialogs.js";
import { $, el, fill, set } from "../dom.js";
import { pill } from "../table/turns.js";
import { _ } from "../words.js";

/**
 * Each row has a `kind` (turn, cube, flag or end), its `game`, and the `index` at which a turn typed there would go.
 * `check` says that it is in the queue.
 */
export function rowsOf(match) {
  const rows = [];
  for (const game of match.games) {
    for (const entry of game.entries)
      rows.push({ ...entry, game, kind: entry.action ? "cube" : "turn", check: entry.unsure });
    const { outcome } = game;
    rows.push({
      ...game.end,
      game,
      kind: "end",
      index: game.entries.length,
      t: game.entries.at(-1)?.t ?? rows.at(-1)?.t ?? 0,
      words: outcome?.words ?? _("No result yet"),
      verdicts: outcome?.verdicts ?? [],
      check: Boolean(outcome?.unsure),
    });
  }
  for (const { index: flag, t, side, words } of match.flags) {
    const later = rows.findIndex((row) => row.t > t);
    const place = later < 0 ? rows.findLastIndex((row) => row.kind === "end" && row.index) : later;
    const { game, index, before, due, cube } = rows.at(place);
    const row = { game, index, before, due, cube, flag, t, side, words, kind: "flag" };
    rows.splice(place, 0, { ...row, pictures: [t], verdicts: [], remarks: [] });
  }
  return rows;
}

export const rollIcons = (roll, side) =>
  el(
    "span",
    { class: "roll" },
    roll?.map((value) => dieIcon(value, side)),
  );

export const rowCells = (row) => [
  row.side && disc(row.side),
  row.roll && rollIcons(row.roll, row.side),
  el(row.kind === "end" ? "strong" : "span", { class: "play" }, row.words),
  row.verdicts.map(pill),
];

function gameHeading(game) {
  const about = [game.crawford && _("Crawford game"), game.score.join(" – ")].filter(Boolean).join(" · ");
  return el("li", { class: "game row apart" }, el("h2", {}, game.title), el("span", { class: "quiet" }, about));
}

/** `select(place)` is called for a row that is clicked. */
export function showRows(list, rows, select) {
  fill(
    list,
    rows.map((row, place) => [
      row.game !== rows[place - 1]?.game && gameHeading(row.game),
      (row.node = el(
        "li",
        { class: `turn ${row.kind}`, onclick: () => select(place) },
        el("span", { class: "number" }, (row.kind === "turn" || row.kind === "cube") && row.index + 1),
        rowCells(row),
      )),
    ]),
  );
}

/** Marks the row that is being edited, or with `inserting` the gap above it, and scrolls the list alone to it. */
export function markRow(list, row, inserting) {
  $(".new", list)?.remove();
  $("[aria-current]", list)?.removeAttribute("aria-current");
  const node = inserting ? el("li", { class: "turn new quiet" }, _("A missing turn")) : row.node;
  if (inserting) row.node.before(node);
  set(node, { "aria-current": "true" });
  const above = node.offsetTop - list.scrollTop;
  if (above < 70 || above > list.clientHeight - 70) list.scrollTop = node.offsetTop - list.clientHeight / 2;
}
