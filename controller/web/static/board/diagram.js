// @ts-nocheck
// Draws a position: {light, dark} are each side's 25 counts (own points 1 to 24, then the bar).

import { Board } from "./board.js";
import * as g from "./geometry.js";

const SIDES = ["light", "dark"];
const boards = new WeakMap();

export const countsOf = (stacks, mirrored = false) =>
  Object.fromEntries(
    SIDES.map((side) => [
      side,
      [...Array(25).keys()].map(
        (index) => stacks[g.placeOf(side, index + 1, mirrored)].filter((checker) => g.sideOf(checker) === side).length,
      ),
    ]),
  );

/** Numbered checkers for a position. Those that were already right in `before` stay, so that only the play glides. */
export function stacksOf(position, mirrored = false, before = []) {
  const stacks = Array.from({ length: g.PLACES }, () => []);
  for (const side of SIDES) {
    const off = g.PER_SIDE - position[side].reduce((sum, count) => sum + count, 0);
    const wanted = [Math.max(off, 0), ...position[side]].map((count, point) => [
      g.placeOf(side, point, mirrored),
      count,
    ]);
    const spare = new Set([...Array(g.PER_SIDE).keys()].map((index) => index + (side === "dark" ? g.PER_SIDE : 0)));
    const kept = wanted.map(([place, count]) =>
      (before[place] ?? []).filter((checker) => spare.has(checker)).slice(0, count),
    );
    kept.flat().forEach((checker) => spare.delete(checker));
    const free = [...spare];
    wanted.forEach(([place, count], at) => stacks[place].push(...kept[at], ...free.splice(0, count - kept[at].length)));
  }
  return stacks;
}

function cubeSpot({ owner = null, offered = false }, turn, mirrored) {
  if (offered) return [turn === "light" ? 0.27 : 0.73, 0.5];
  const y = { light: 0.94, dark: 0.06 }[owner] ?? 0.5;
  return [0.5 + ((mirrored ? 1 : -1) * g.TRAY.x) / g.FIELD.width, y];
}

/**
 * Optional keys of `position`: dice ([3, 1]), turn ("light"), cube ({value, owner, offered}), mirrored (homes on the
 * left) and arrows ([{side, start, end, kind}]). Returns the Board, which is kept for the next call.
 */
export function drawPosition(drawing, position) {
  const { dice, cube, mirrored = false, arrows = [] } = position;
  const turn = position.turn ?? "light";
  if (!boards.has(drawing)) boards.set(drawing, new Board(drawing));
  const board = boards.get(drawing);
  const half = turn === "light" ? 0.77 : 0.23;
  board.number(turn, mirrored);
  board.showCheckers(stacksOf(position, mirrored, board.stacks));
  board.showDice(
    (dice ?? []).map((value, index) => ({ spot: [half + (index - 0.5) * 0.075, 0.5], value, owner: turn })),
  );
  board.showCube(cube && cubeSpot(cube, turn, mirrored), cube && (cube.value > 1 ? cube.value : 64));
  board.showArrows(
    arrows.map(({ side, start, end, kind }) => ({
      side,
      kind,
      from: g.placeOf(side, start, mirrored),
      to: g.placeOf(side, end, mirrored),
    })),
  );
  return board;
}
