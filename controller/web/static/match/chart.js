// The course of a match: light's chances after every play, with the blunders marked. A touch goes to the turn.

import { fill, set, svg } from "../dom.js";
import { isBlunder } from "./study.js";

/** @typedef {import("./study.js").Row} Row */

const HEIGHT = 100;
const SNAP_PX = 9; // A touch this near to a blunder means that blunder.

export class Chart {
  /** @type {Row[]} */
  #rows = [];
  #cursor = svg("path", { class: "cursor" });
  #drawing;

  /** @param {SVGSVGElement} drawing @param {(place: number) => void} select */
  constructor(drawing, select) {
    this.#drawing = drawing;
    drawing.addEventListener("click", (event) => select(this.#placeAt(event)));
    drawing.addEventListener("pointermove", (event) => event.buttons && select(this.#placeAt(event)));
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    const areas = [];
    const marks = [];
    /** @type {string[]} */
    let points = [];
    let [first, y] = [0, HEIGHT / 2];
    for (const [x, row] of rows.entries()) {
      const standing = row.judged?.standing ?? null;
      if (standing !== null) y = HEIGHT * (1 - standing);
      if (standing !== null || points.length) points.push(`${points.length ? x + 0.5 : first},${y}`);
      if (isBlunder(row)) marks.push(svg("path", { class: "blunder", d: `M${x + 0.5} ${y}h0.001` }));
      if (rows[x + 1]?.game === row.game) continue;
      const line = `M${points.join(" ")}H${x + 1}`;
      if (points.length) areas.push(svg("path", { class: "light", d: `${line}V${HEIGHT}H${first}Z` }));
      if (rows[x + 1]) marks.unshift(svg("path", { class: "rule", d: `M${x + 1} 0V${HEIGHT}` }));
      [points, first] = [[], x + 1];
    }
    set(this.#drawing, { viewBox: `0 0 ${rows.length} ${HEIGHT}`, "aria-valuemax": rows.length });
    const middle = svg("path", { class: "rule even", d: `M0 ${HEIGHT / 2}H${rows.length}` });
    fill(this.#drawing, areas, middle, marks, this.#cursor);
  }

  /** @param {number} place @param {string} words */
  pointAt(place, words) {
    set(this.#cursor, { d: `M${place + 0.5} 0V${HEIGHT}` });
    set(this.#drawing, { "aria-valuenow": place + 1, "aria-valuetext": words });
  }

  /** @param {MouseEvent} event */
  #placeAt({ clientX }) {
    const { left, width } = this.#drawing.getBoundingClientRect();
    const step = width / this.#rows.length;
    const touched = (clientX - left) / step - 0.5;
    const [blunder] = [...this.#rows.keys()]
      .filter((place) => isBlunder(this.#rows[place]) && Math.abs(place - touched) * step < SNAP_PX)
      .sort((one, other) => Math.abs(one - touched) - Math.abs(other - touched));
    return blunder ?? Math.round(touched);
  }
}
