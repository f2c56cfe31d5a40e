// The buttons above a match's list, which narrow it to the turns of one kind.

import { el, fill, set } from "../dom.js";
import { _ } from "../words.js";
import { isBlunder } from "./study.js";

/** @typedef {import("./study.js").Row} Row */

/** @type {Record<string, {words: string, passes: (row: Row) => boolean}>} */
const FILTERS = {
  all: { words: _("All"), passes: () => true },
  blunders: { words: _("Blunders"), passes: isBlunder },
  errors: { words: _("Errors"), passes: (row) => row.judged?.mark === "error" },
  cube: { words: _("Cube"), passes: (row) => row.kind === "cube" || Boolean(row.judged?.cube_mark) },
  unsure: { words: _("Unsure"), passes: (row) => Boolean(row.check) },
};

export class Filters {
  name = "all";
  /** @type {import("./study.js").Side | null} */
  side = null;
  #buttons;

  /** @param {HTMLElement} bar @param {(name: string) => void} choose */
  constructor(bar, choose) {
    this.#buttons = Object.keys(FILTERS).map((name) => ({ name, node: el("button", { onclick: () => choose(name) }) }));
    fill(
      bar,
      this.#buttons.map(({ node }) => node),
    );
  }

  /** @param {Row} row */
  passes = (row) => FILTERS[this.name].passes(row) && (!this.side || row.side === this.side);

  /** @param {Row[]} rows */
  apply(rows) {
    for (const { name, node } of this.#buttons) {
      const { words, passes } = FILTERS[name];
      const chosen = name === this.name;
      const count = rows.filter(chosen ? this.passes : passes).length;
      const whose = chosen && this.side && el("span", { class: `disc-icon ${this.side}` });
      fill(node, whose, words, name !== "all" && el("small", {}, count));
      set(node, { "aria-pressed": String(chosen), hidden: !(count || chosen) });
    }
    for (const row of rows) row.node.classList.toggle("filtered", !this.passes(row));
  }
}
