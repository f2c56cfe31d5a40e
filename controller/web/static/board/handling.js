// @ts-nocheck
// Moving checkers on a drawn board: by dragging, by tapping one place and then another, or with the keyboard.

import { placeNode } from "./board.js";
import { fill, pointIn, set, svg } from "../dom.js";
import * as g from "./geometry.js";
import { _ } from "../words.js";

const DRAG_MM = 9; // A finger that moves less has tapped.
const ROWS = [
  [g.TRAYS.topLeft, 0, 1, 2, 3, 4, 5, g.BAR_PLACE, 6, 7, 8, 9, 10, 11, g.TRAYS.topRight],
  [g.TRAYS.bottomLeft, 12, 13, 14, 15, 16, 17, g.BAR_PLACE, 18, 19, 20, 21, 22, 23, g.TRAYS.bottomRight],
];

const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** Follows one pointer from `down` until it is let go. `end(spot, dragged)` gets no spot if the browser took it away. */
export function track(drawing, down, move, end) {
  const start = pointIn(drawing, down);
  const listening = new AbortController();
  let dragged = false;
  const spotOf = (event) => {
    const { x, y } = pointIn(drawing, event);
    return { x: clamp(x, g.FRAME.width / 2 - 30), y: clamp(y, g.FIELD.depth / 2 - 10) };
  };
  const on = (type, handle) =>
    drawing.addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), {
      signal: listening.signal,
    });
  drawing.setPointerCapture(down.pointerId);
  on("pointermove", (event) => {
    const { x, y } = pointIn(drawing, event);
    dragged ||= Math.hypot(x - start.x, y - start.y) > DRAG_MM;
    if (dragged) move(spotOf(event));
  });
  on("pointerup", (event) => (listening.abort(), end(spotOf(event), dragged)));
  on("pointercancel", () => (listening.abort(), end(null, dragged)));
}

/** The stacks and loose checkers after one is put in a place, or left at a spot in field coordinates. */
export function afterMove({ stacks, loose }, checker, to) {
  return {
    stacks: stacks.map((stack, place) => [
      ...stack.filter((other) => other !== checker),
      ...(place === to ? [checker] : []),
    ]),
    loose: [...loose.filter(([other]) => other !== checker), ...(Array.isArray(to) ? [[checker, to]] : [])],
  };
}

export class Handling {
  held = null;
  #cursor = { row: 1, column: 8 };

  /** `onHold(checker or null)` and `onMove(checker, place or spot)` are told after the drawing has changed. */
  constructor(board, { onHold = () => {}, onMove = () => {} } = {}) {
    Object.assign(this, { board, onHold, onMove });
    this.targets = [...Array(g.PLACES).keys()].map((place) =>
      svg("rect", {
        ...g.area(place),
        rx: 6,
        class: "target",
        role: "button",
        tabindex: place === this.#place ? 0 : -1,
        "data-place": place,
      }),
    );
    fill(board.layers.targets, this.targets);
    board.drawing.classList.add("handled");
    board.drawing.addEventListener("pointerdown", (event) => this.#press(event));
    board.layers.targets.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Tells screen readers what is in each place. Call it when the board has changed. */
  describe() {
    this.targets.forEach((target, place) => {
      const light = this.board.stacks[place].filter((checker) => g.sideOf(checker) === "light").length;
      const values = {
        light,
        dark: this.board.stacks[place].length - light,
        point: g.pointOf(this.board.side, place, this.board.mirrored),
      };
      const label = g.isTray(place)
        ? _("Tray: {light} light, {dark} dark", values)
        : place === g.BAR_PLACE
          ? _("Bar: {light} light, {dark} dark", values)
          : _("Point {point}: {light} light, {dark} dark", values);
      set(target, { "aria-label": label });
    });
  }

  get #place() {
    return ROWS[this.#cursor.row][this.#cursor.column];
  }

  #hold(checker) {
    if (this.held !== null) this.board.checker(this.held).classList.remove("held");
    this.held = checker;
    this.board.drawing.classList.toggle("holding", checker !== null);
    if (checker !== null) this.board.layers.checkers.append(this.board.checker(checker));
    if (checker !== null) this.board.checker(checker).classList.add("held");
  }

  #lift(checker) {
    this.#hold(checker);
    this.onHold(checker);
  }

  #put(to) {
    const checker = this.held;
    const { stacks, loose } = afterMove(this.board, checker, to);
    this.#hold(null);
    this.board.showCheckers(stacks, loose);
    this.describe();
    this.onMove(checker, to);
  }

  /** The checker that a hand would take from a place: the last of its colour to arrive. */
  #topOf(place, side) {
    const stack = this.board.stacks[place] ?? [];
    return stack.findLast((checker) => g.sideOf(checker) === side) ?? stack.at(-1);
  }

  #press(event) {
    if (event.button || !event.isPrimary || event.target.closest(".die, .doubling-cube, .hand")) return;
    const spot = pointIn(this.board.drawing, event);
    const place = g.placeAt(spot);
    const touched = event.target.closest(".checker") && Number(event.target.closest(".checker").dataset.checker);
    const isLoose = this.board.loose.some(([checker]) => checker === touched);
    const here = isLoose ? touched : this.#topOf(place, touched === null ? null : g.sideOf(touched));
    const carrying = this.held !== null;
    if (!carrying && here === undefined) return;
    if (!carrying) this.#lift(here);
    const node = this.board.checker(this.held);
    track(
      this.board.drawing,
      event,
      (to) => {
        node.classList.add("dragged");
        node.classList.remove("on-edge");
        placeNode(node, (node.spot = to));
      },
      (end, dragged) => {
        node.classList.remove("dragged");
        if (end && (dragged || carrying) && this.held !== null) this.#put(g.placeAt(end) ?? g.toField(end));
        else if (!end) this.letGo();
      },
    );
  }

  /** Leaves a lifted checker where it was. */
  letGo() {
    if (this.held === null) return;
    this.#lift(null);
    this.board.showCheckers(this.board.stacks, this.board.loose);
  }

  /** The checker was put down by somebody else. */
  forget() {
    if (!this.board.drawing.querySelector(".dragged")) this.#hold(null);
  }

  #key(event) {
    const cursor = this.#cursor;
    const place = Number(event.target.dataset.place);
    if (place !== this.#place) {
      cursor.row = ROWS[0].includes(place) ? 0 : 1;
      cursor.column = ROWS[cursor.row].indexOf(place);
    }
    if (event.key === "ArrowLeft") cursor.column = Math.max(cursor.column - 1, 0);
    else if (event.key === "ArrowRight") cursor.column = Math.min(cursor.column + 1, ROWS[0].length - 1);
    else if (event.key === "ArrowUp") cursor.row = 0;
    else if (event.key === "ArrowDown") cursor.row = 1;
    else if (event.key === "Escape" && this.held !== null) this.letGo();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (this.held !== null) this.#put(place);
    else this.#liftByKey(place, event.shiftKey);
    event.preventDefault();
    this.targets.forEach((target, at) => set(target, { tabindex: at === this.#place ? 0 : -1 }));
    this.targets[this.#place].focus();
  }

  /** Shift takes the other colour from a shared point. On the bar, each row reaches its own side's checkers. */
  #liftByKey(place, other) {
    const usual = place === g.BAR_PLACE ? ["dark", "light"][this.#cursor.row] : g.sideOf(this.board.stacks[place].at(-1));
    const checker = this.#topOf(place, other ? g.opponent(usual) : usual) ?? this.board.loose[0]?.[0];
    if (checker !== undefined) this.#lift(checker);
  }
}
