// @ts-nocheck
// Draws a board in SVG. Colours come from the style sheet, so that another set is only other variables.

import { fill, set, svg } from "../dom.js";
import * as g from "./geometry.js";

export const DIE = 34; // Larger than life, to be read on a phone.
export const CUBE = 40;
const POINT_LENGTH = 214;
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

let boards = 0;

const square = (size, attributes) =>
  svg("rect", { x: -size / 2, y: -size / 2, width: size, height: size, ...attributes });
const stop = (offset, colour, opacity) => svg("stop", { offset, "stop-color": colour, "stop-opacity": opacity });

function gradients(id) {
  return svg(
    "defs",
    {},
    svg(
      "radialGradient",
      { id: `${id}-sheen`, cx: 0.36, cy: 0.3, r: 0.8 },
      stop(0, "#fff", 0.3),
      stop(0.5, "#fff", 0.02),
      stop(1, "#000", 0.26),
    ),
    svg("radialGradient", { id: `${id}-felt`, r: 0.75 }, stop(0.45, "#000", 0), stop(1, "#000", 0.3)),
    svg(
      "linearGradient",
      { id: `${id}-grain`, x2: 0.25, y2: 1 },
      stop(0, "#fff", 0.13),
      stop(0.3, "#fff", 0.02),
      stop(0.55, "#fff", 0.06),
      stop(1, "#000", 0.24),
    ),
  );
}

function triangle(place) {
  const [x, sign] = [g.placeX(place), g.isTop(place) ? -1 : 1];
  const base = (sign * g.FIELD.depth) / 2;
  return svg("path", {
    class: (place + (place >= 12 ? 1 : 0)) % 2 ? "point odd" : "point even",
    d: `M${x - g.PITCH / 2 + 1} ${base}H${x + g.PITCH / 2 - 1}L${x} ${base - sign * POINT_LENGTH}Z`,
  });
}

function cabinet(id) {
  const frame = { x: -g.FRAME.width / 2, y: -g.FRAME.depth / 2, width: g.FRAME.width, height: g.FRAME.depth, rx: 14 };
  const half = { y: -g.FIELD.depth / 2, width: 6 * g.PITCH, height: g.FIELD.depth };
  const halves = [-g.FIELD.width / 2, g.BAR_WIDTH / 2].map((x) => ({ ...half, x }));
  return [
    svg("rect", { ...frame, class: "frame" }),
    svg("rect", { ...frame, fill: `url(#${id}-grain)`, class: "rim" }),
    halves.map((box) => svg("rect", { ...box, class: "field" })),
    [...Array(24).keys()].map(triangle),
    halves.map((box) => svg("rect", { ...box, fill: `url(#${id}-felt)`, class: "wall" })),
    Object.values(g.TRAYS).map((place) => svg("rect", { ...g.area(place), rx: 5, class: "tray" })),
    svg("path", { class: "seam", d: `M0 ${frame.y}V${-frame.y}` }),
    [-222, 190].map((y) => svg("rect", { x: -6, y, width: 12, height: 32, rx: 2, class: "hinge" })),
  ];
}

function arrow(start, end, kind) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const neck = Math.hypot(dx, dy) - 24;
  const transform = `translate(${start.x} ${start.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  return svg("path", { class: `arrow ${kind}`, transform, d: `M0-4H${neck}v-10l24 14-24 14v-10H0a4 4 0 0 1 0-8Z` });
}

/** A die's face, centred on the origin. */
export function dieFace(value) {
  const step = DIE * 0.26;
  const pips = (PIPS[value - 1] ?? []).map((cell) =>
    svg("circle", { class: "pip", cx: ((cell % 3) - 1) * step, cy: (Math.floor(cell / 3) - 1) * step, r: DIE * 0.095 }),
  );
  return [square(DIE, { class: "body", rx: 7 }), pips];
}

/** A die for use in running text. */
export const dieIcon = (value, side = "light") =>
  svg("svg", { class: `die icon ${side}`, viewBox: "-18 -18 36 36", role: "img", "aria-label": value }, dieFace(value));

export function placeNode(node, { x, y }, turned = "") {
  node.style.transform = `translate(${x}px, ${y}px) ${turned}`;
  return node;
}

export class Board {
  #checkers = new Map();
  #id = `board-${boards++}`;

  constructor(drawing) {
    this.drawing = drawing;
    this.layers = Object.fromEntries(
      ["numbers", "targets", "checkers", "counts", "dice", "cube", "above"].map((name) => [
        name,
        svg("g", { class: name }),
      ]),
    );
    drawing.classList.add("board");
    set(drawing, { viewBox: `${-g.FRAME.width / 2} ${-g.FRAME.depth / 2} ${g.FRAME.width} ${g.FRAME.depth}` });
    fill(drawing, gradients(this.#id), cabinet(this.#id), Object.values(this.layers));
  }

  /** Numbers the points as one side counts them. */
  number(side, mirrored = false) {
    if (this.side === side && this.mirrored === mirrored) return;
    Object.assign(this, { side, mirrored });
    fill(
      this.layers.numbers,
      [...Array(24).keys()].map((place) =>
        svg(
          "text",
          { x: g.placeX(place), y: (g.isTop(place) ? -1 : 1) * (g.FIELD.depth / 2 + 13) },
          g.pointOf(side, place, mirrored),
        ),
      ),
    );
  }

  /** `stacks` lists the checkers in each place; `loose` holds [checker, spot] for any that lie between the rows. */
  showCheckers(stacks, loose = []) {
    Object.assign(this, { stacks, loose });
    const present = new Set([...stacks.flat(), ...loose.map(([checker]) => checker)]);
    for (const [checker, node] of this.#checkers) node.classList.toggle("absent", !present.has(checker));
    const counts = [];
    stacks.forEach((stack, place) => {
      const spots = g.slots(place, stack);
      stack.forEach((checker, index) => this.putChecker(checker, spots[index], g.isTray(place)));
      if (stack.length > 5 && place < g.BAR_PLACE)
        counts.push(svg("text", { ...spots.at(-1), class: g.sideOf(stack.at(-1)) }, stack.length));
    });
    for (const [checker, spot] of loose) this.putChecker(checker, g.fromField(spot));
    fill(this.layers.counts, counts);
  }

  putChecker(checker, spot, onEdge = false) {
    const node = this.checker(checker);
    if (node.classList.contains("dragged") || (node.spot?.x === spot.x && node.spot.y === spot.y)) return;
    this.layers.checkers.append(node);
    if (node.spot) getComputedStyle(node).transform; // A node that was just moved in the tree glides only once styled.
    node.spot = spot;
    node.classList.toggle("on-edge", onEdge);
    placeNode(node, spot);
  }

  checker(checker) {
    if (!this.#checkers.has(checker)) {
      const r = g.CHECKER / 2 - 0.5;
      this.#checkers.set(
        checker,
        svg(
          "g",
          { class: `checker ${g.sideOf(checker)}`, "data-checker": checker },
          svg("circle", { class: "shadow", r, cx: 1, cy: 2.5 }),
          svg("circle", { class: "disc", r }),
          svg("circle", { r, fill: `url(#${this.#id}-sheen)` }),
          svg("circle", { class: "groove", r: r * 0.64 }),
          svg("rect", { class: "edge", x: -r, y: -4.5, width: 2 * r, height: 9, rx: 3 }),
        ),
      );
    }
    return this.#checkers.get(checker);
  }

  /** Each die is {spot, value, owner, angle, cocked}, with its spot in field coordinates. */
  showDice(dice) {
    fill(
      this.layers.dice,
      dice.map(({ spot, value, owner, angle = 0, cocked = false }, index) => {
        const node = svg(
          "g",
          { class: `die ${owner}`, "data-die": index },
          square(DIE, { class: "shadow", rx: 8, transform: cocked ? "translate(9 6)" : "translate(1.5 2)" }),
          dieFace(value),
        );
        return placeNode(node, g.fromField(spot), `rotate(${angle}rad) ${cocked ? "skewX(16deg) scaleY(0.78)" : ""}`);
      }),
    );
  }

  showCube(spot, face) {
    const node =
      spot &&
      svg(
        "g",
        { class: "doubling-cube" },
        square(CUBE, { class: "shadow", rx: 8, transform: "translate(1.5 2)" }),
        square(CUBE, { class: "body", rx: 7 }),
        svg("text", {}, face),
      );
    fill(this.layers.cube, node && placeNode(node, g.fromField(spot)));
  }

  /** Each arrow is {side, from, to, kind}, between places. They are followed in order, so one may start where another ends. */
  showArrows(arrows) {
    const stacks = this.stacks.map((stack) => [...stack]);
    fill(
      this.layers.above,
      arrows.map(({ side, from, to, kind }) => {
        const checker = side === "light" ? 0 : g.PER_SIDE;
        const at = stacks[from].findLastIndex((other) => g.sideOf(other) === side);
        const start = at < 0 ? g.slots(from, [checker])[0] : g.slots(from, stacks[from])[at];
        if (at >= 0) stacks[from].splice(at, 1);
        stacks[to].push(checker);
        return arrow(start, g.slots(to, stacks[to]).at(-1), kind);
      }),
    );
  }
}
