// A play's moves on a position, and as arrows on its drawing.

import { opponent } from "../board/geometry.js";

/**
 * @typedef {"light" | "dark"} Side
 * @typedef {Record<Side, number[]>} Position Each side's 25 counts: its own points 1 to 24, then the bar.
 * @typedef {[start: number, end: number, hit: boolean, ...more: number[]]} Move
 */

export const BAR = 25;

/** @param {Position} position @param {Side} side @param {Move[]} moves @returns {Position} */
export function afterMoves(position, side, moves) {
  const after = { light: [...position.light], dark: [...position.dark] };
  const [own, opposing] = [after[side], after[opponent(side)]];
  for (const [start, end, hit] of moves) {
    own[start - 1] -= 1;
    if (end) own[end - 1] += 1;
    if (!hit) continue;
    opposing[BAR - 1 - end] -= 1;
    opposing[BAR - 1] += 1;
  }
  return after;
}

/** @param {Side} side @param {Move[]} moves @param {string} kind */
export const arrowsOf = (side, moves, kind) => moves.map(([start, end]) => ({ side, start, end, kind }));

/** @param {number[]} counts */
export const pipsOf = (counts) => counts.reduce((sum, count, index) => sum + count * (index + 1), 0);
