// A play made on the drawn board. Only moves that lead on to a legal play are taken.

import { drawPosition } from "../board/diagram.js";
import { isTray, placeOf, pointOf, sideOf } from "../board/geometry.js";
import { Handling } from "../board/handling.js";
import { afterMoves } from "../study/moves.js";

/**
 * @typedef {import("../study/moves.js").Move} Move Its fourth number is the place of the stage that it leads to.
 * @typedef {{complete: boolean, moves: Move[]}} Stage A board on the way to a play.
 * @typedef {import("../study/moves.js").Position & {turn: string, dice: number[] | null, cube: any}} Diagram
 */

/** The player has the light checkers. */
export class Tapping {
  /** @type {Move[][]} What each tap or drag has moved. */
  #made = [];
  /** @type {Stage[]} */
  #stages = [];
  /** @type {Map<number, Move[]>} Where the lifted checker can go, and how. */
  #ways = new Map();
  #from = -1;
  /** @type {any} */
  #handling;
  #drawing;
  #onChange;
  /** @type {Diagram} */
  diagram = { light: [], dark: [], turn: "light", dice: null, cube: null };

  /** @param {SVGSVGElement} drawing @param {() => void} onChange */
  constructor(drawing, onChange) {
    this.#drawing = drawing;
    this.#onChange = onChange;
  }

  /** With no stages, nothing can be moved. @param {Diagram} diagram @param {Stage[] | null} stages */
  begin(diagram, stages, arrows = /** @type {object[]} */ ([])) {
    [this.diagram, this.#stages, this.#made] = [diagram, stages ?? [], []];
    this.#draw(arrows);
  }

  get position() {
    return afterMoves(this.diagram, "light", this.#made.flat());
  }

  get begun() {
    return this.#made.length > 0;
  }

  get complete() {
    return Boolean(this.#stage?.complete);
  }

  undo() {
    this.#made.pop();
    this.#draw();
    this.#onChange();
  }

  get #stage() {
    return this.#stages[this.#made.at(-1)?.at(-1)?.[3] ?? 0];
  }

  /** @param {object[]} arrows */
  #draw(arrows = []) {
    const board = drawPosition(this.#drawing, { ...this.diagram, ...this.position, arrows });
    board.number("light");
    this.#handling ??= new Handling(board, /** @type {any} */ ({ onHold: this.#hold, onMove: this.#put }));
    this.#handling.letGo();
    this.#handling.describe();
    this.#drawing.classList.toggle("resting", !this.#stages.length);
    this.#hold(null);
  }

  /** One die first, and a way that hits nothing before one that does. @param {number} start */
  #waysFrom(start) {
    const ways = new Map();
    const open = [{ point: start, stage: this.#stage, moves: /** @type {Move[]} */ ([]) }];
    for (const { point, stage, moves } of open) {
      const onward = (stage?.moves ?? []).filter((move) => move[0] === point);
      for (const move of onward.sort((one, other) => Number(one[2]) - Number(other[2]))) {
        if (!ways.has(move[1])) ways.set(move[1], [...moves, move]);
        open.push({ point: move[1], stage: this.#stages[move[3]], moves: [...moves, move] });
      }
    }
    return ways;
  }

  /** @param {number | null} checker */
  #hold = (checker) => {
    const { board, targets } = this.#handling;
    const own = checker !== null && sideOf(checker) === "light";
    this.#from = board.stacks.findIndex((/** @type {number[]} */ stack) => stack.includes(checker ?? -1));
    this.#ways = own ? this.#waysFrom(pointOf("light", this.#from) ?? 0) : new Map();
    const reachable = [...this.#ways.keys()].map((point) => placeOf("light", point));
    for (const [place, target] of targets.entries()) target.classList.toggle("reachable", reachable.includes(place));
    // A checker that cannot move is not kept in the hand, or the next tap would only put it down.
    if (checker !== null && !this.#ways.size) queueMicrotask(() => this.#handling.letGo());
  };

  /** A second tap on the same point plays the highest die. @param {number} _checker @param {number | number[]} to */
  #put = (_checker, to) => {
    const single = [...this.#ways.values()]
      .filter((way) => way.length === 1)
      .sort((one, other) => one[0][1] - other[0][1]);
    const point = Array.isArray(to) ? -1 : isTray(to) ? 0 : (pointOf("light", to) ?? -1);
    const way = to === this.#from ? single[0] : this.#ways.get(point);
    if (way) this.#made.push(way);
    this.#draw();
    this.#onChange();
  };
}
