// @ts-nocheck
// A board on which a person enters a position.

import { Board } from "./board.js";
import { countsOf, stacksOf } from "./diagram.js";
import { el, svg } from "../dom.js";
import { Handling } from "./handling.js";
import { _ } from "../words.js";

/** The node's `position` is what stands on it, and `show(position)` sets it. */
export function positionEditor(position, { side = "light", mirrored = false } = {}) {
  const board = new Board(svg("svg", { role: "group", "aria-label": _("Board") }));
  board.number(side, mirrored);
  const handling = new Handling(board, {
    onMove: (checker, to) => (Array.isArray(to) ? board.showCheckers(stacks) : (stacks = board.stacks)),
  });
  let stacks;

  function show(shown) {
    handling.letGo();
    board.showCheckers((stacks = stacksOf(shown, mirrored, stacks)));
    handling.describe();
  }

  show(position);
  const node = el(
    "div",
    { class: "column" },
    board.drawing,
    el("p", { class: "quiet" }, _("Drag a checker, or tap it and then its place.")),
  );
  return Object.defineProperties(node, { position: { get: () => countsOf(stacks, mirrored) }, show: { value: show } });
}
