// @ts-nocheck
// The virtual set: checkers, dice, cube and hand follow the pointer, and the server is told where they were left.

import { Board, placeNode } from "../board/board.js";
import { toast } from "../dialogs.js";
import { fill, svg } from "../dom.js";
import * as g from "../board/geometry.js";
import { Handling, track } from "../board/handling.js";
import { post } from "../live.js";

const HAND =
  "M-34 330-30 96Q-62 66-78 24q-3-15 10-15 12 4 28 32L-44-58q9-19 19 0l5 56 3-76q10-18 19 0l2 76 9-68q11-16 19 2l-5 70 14-48q12-12 16 6L44 50 32 98 44 330Z";
const SLEEVE = "M-42 150H42L58 700H-58Z";

const reach = ({ hand_from_top }) => `rotate(${hand_from_top ? 184 : 4}deg) translateY(70px)`;
const drawnHand = () =>
  svg("g", { class: "hand" }, svg("path", { d: HAND }), svg("path", { class: "sleeve", d: SLEEVE }));
const nextFace = (face) => (face === 64 ? 2 : face * 2);

export class VirtualSet {
  #waiting = 0;
  #sent = Promise.resolve();
  #dragging = false;

  constructor(drawing, onChange) {
    this.board = new Board(drawing);
    this.board.number("light");
    this.onChange = onChange;
    this.handling = new Handling(this.board, {
      onHold: (checker) => this.act("hold", { checker }),
      onMove: (checker, to) => this.act("move", { checker, to }),
    });
    drawing.addEventListener("pointerdown", (event) => this.#press(event));
  }

  /** Sends actions one after another, since a later one must not overtake an earlier. */
  act(kind, details = {}) {
    this.#waiting++;
    this.#sent = this.#sent
      .then(() => post("/simulator/actions", { do: kind, ...details }))
      .then(
        (pieces) => this.#keep(pieces),
        (error) => toast(error.message),
      )
      .then(() => (this.#waiting--, this.#draw()));
    return this.#sent;
  }

  show(pieces) {
    this.#keep(pieces);
    this.#draw();
  }

  /** An answer and the event stream may cross. A restarted server has another `run`, and counts afresh. */
  #keep(pieces) {
    if (pieces.run !== this.pieces?.run || pieces.serial >= this.pieces.serial) this.pieces = pieces;
  }

  /** While an action is on its way, the drawing is ahead of the server and is left alone. */
  #draw() {
    const { board, pieces } = this;
    if (this.#waiting || this.#dragging || !pieces) return;
    for (const [name, colour] of Object.entries(pieces.colours)) board.drawing.style.setProperty(`--set-${name}`, colour);
    if (pieces.held === null) this.handling.forget();
    board.showCheckers(pieces.stacks, pieces.loose);
    board.showDice(pieces.dice);
    board.showCube(pieces.cube_spot, pieces.cube_face);
    fill(board.layers.above, pieces.hand && placeNode(drawnHand(), g.fromField(pieces.hand), reach(pieces)));
    board.drawing.classList.toggle("dim", pieces.dim);
    const [x, y, angle] = pieces.bump;
    board.drawing.parentElement.style.transform = `translate(${x / 4}px, ${y / 4}px) rotate(${angle / 3}rad)`;
    this.handling.describe();
    this.onChange(pieces);
  }

  #press(event) {
    const node = event.target.closest(".die, .doubling-cube, .hand");
    if (!node || event.button || !event.isPrimary) return;
    this.#dragging = true;
    track(
      this.board.drawing,
      event,
      (spot) => placeNode(node, spot, node.matches(".hand") ? reach(this.pieces) : ""),
      (end, dragged) => {
        this.#dragging = false;
        const spot = end && dragged && g.toField(end);
        const cube = { spot: this.pieces.cube_spot, face: this.pieces.cube_face };
        if (!end) this.#draw();
        else if (node.matches(".hand")) this.act("hand", { spot: spot || null });
        else if (node.matches(".doubling-cube"))
          this.act("cube", spot ? { ...cube, spot } : { ...cube, face: nextFace(cube.face) });
        else if (spot) this.act("push-die", { index: Number(node.dataset.die), spot });
        else this.act("lift-dice");
      },
    );
  }
}
