// The choices behind a hint, with the numbers that a match's page would give them.

import { drawPosition } from "../board/diagram.js";
import { $, fill, svg } from "../dom.js";
import { arrowsFor, cubeTable, markShown, playList } from "../study/advice.js";
import { _ } from "../words.js";

/** @typedef {import("../study/advice.js").Advice & {before: {turn: import("../study/moves.js").Side}}} Hint */

let shown = "null";

/** The table's own board follows the checkers, so a play that is touched is drawn on another. @param {Hint | null} hint */
export function showHint(hint) {
  if (shown === JSON.stringify(hint)) return;
  shown = JSON.stringify(hint);
  const card = $("#hint");
  card.hidden = !hint;
  if (!hint) return;
  const drawing = svg("svg", { role: "img", "aria-label": _("Board") });
  /** @param {number} place */
  const look = (place) => {
    drawPosition(drawing, { ...hint.before, arrows: arrowsFor(hint.before.turn, hint.plays[place]) });
    markShown(card, place);
    card.append(drawing);
  };
  fill(card, hint.cube ? cubeTable(hint.cube) : playList(hint.plays, 0, look));
}
