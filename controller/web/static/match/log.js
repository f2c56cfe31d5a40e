// The referee's log: its findings, the rulings, and all that was taken back or corrected.

import { drawPosition } from "../board/diagram.js";
import { ask } from "../dialogs.js";
import { el, svg } from "../dom.js";
import { pictureFigures } from "../editor/desk.js";
import { _ } from "../words.js";
import { fetchPart, pictureUrl } from "./source.js";

/**
 * @typedef {object} Line
 * @property {number} game
 * @property {number | null} index Of the turn that it is about, if that still stands.
 * @property {string} time
 * @property {string} text
 * @property {string} tone
 * @property {string[]} notes
 * @property {string | null} side
 * @property {import("../study/moves.js").Position | null} wrong
 * @property {number[]} pictures
 */

/** @param {Line} line @param {boolean} mirrored */
function evidence({ wrong, side, pictures }, mirrored) {
  const drawing = wrong && svg("svg", { role: "img", "aria-label": _("The illegal play") });
  if (drawing) drawPosition(drawing, { ...wrong, turn: side, mirrored });
  const diagram = drawing && el("figure", {}, drawing, el("figcaption", { class: "quiet" }, _("The illegal play")));
  return el("div", { class: "pictures" }, diagram, pictureFigures(pictures, pictureUrl));
}

/** @param {boolean} mirrored */
export async function openLog(mirrored) {
  /** @type {{counts: {label: string, tone: string, count: number}[], lines: Line[]}} */
  const { counts, lines } = await fetchPart("log");
  const figures = counts.map(({ label, tone, count }) =>
    el("div", { class: count ? tone : null }, el("dd", {}, count), el("dt", {}, label)),
  );
  const items = lines.map((line) => {
    const href = line.index === null ? `#game-${line.game + 1}` : `#turn-${line.game + 1}-${line.index + 1}`;
    const place = `${_("Game {number}", { number: line.game + 1 })}, ${line.time}`;
    return el(
      "li",
      { class: `column ${line.tone}` },
      el("p", {}, el("a", { href, onclick: () => dialog.close() }, place), " ", line.text),
      line.notes.map((note) => el("p", { class: "quiet" }, note)),
      evidence(line, mirrored),
    );
  });
  const content = [el("dl", { class: "counts" }, figures), el("ol", { id: "log", class: "column" }, items)];
  const dialog = ask(_("The referee's log"), content, null, { size: "middling" });
}
