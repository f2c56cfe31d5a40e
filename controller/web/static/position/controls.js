// The controls for all of a position but its checkers: who is on roll, dice, cube and score.

import { rollChooser } from "../dialogs.js";
import { $, $$, fill, set } from "../dom.js";

/**
 * @typedef {import("../study/moves.js").Side} Side
 * @typedef {object} Setting
 * @property {import("../study/moves.js").Position} position
 * @property {Side} turn
 * @property {number[] | null} dice
 * @property {boolean} doubled
 * @property {number} cube_power
 * @property {Side | null} owner
 * @property {number} length
 * @property {number[]} score
 * @property {boolean} crawford
 * @property {boolean} jacoby
 * @property {boolean} beavers
 * @typedef {(changes: Partial<Setting>) => void} Change
 */

const HIGHEST_POWER = 12; // 4096, beyond which GNU Backgammon does not judge.
const form = $("#controls");
const fields = form.elements;
let diceShown = "";

/** The Crawford game is the one in which a player has just come within a point. @param {Setting} setting */
const mayBeCrawford = ({ length, score }) => length > 1 && score.filter((points) => points === length - 1).length === 1;

/** @param {() => Setting} current @param {Change} change */
export function connectControls(current, change) {
  /** @param {number} by */
  function turnCube(by) {
    const { cube_power: now, owner, turn } = current();
    const power = Math.min(Math.max(now + by, 0), HIGHEST_POWER);
    change({ cube_power: power, owner: power ? (owner ?? turn) : null });
  }
  form.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  form.addEventListener("input", () => {
    if (!form.checkValidity()) return;
    const length = fields.match_length.valueAsNumber;
    const score = [fields.light_score.valueAsNumber, fields.dark_score.valueAsNumber];
    const crawford =
      mayBeCrawford({ ...current(), length, score }) && (fields.crawford.checked || !mayBeCrawford(current()));
    change({ length, score, crawford, owner: fields.owner.value || null, jacoby: fields.jacoby.checked });
  });
  for (const button of $$("[data-turn]"))
    button.addEventListener("click", () => change({ turn: button.dataset.turn, doubled: false }));
  for (const button of $$("[data-cube]")) button.addEventListener("click", () => turnCube(Number(button.dataset.cube)));
  $("#no-dice").addEventListener("click", () => change({ dice: null, doubled: false }));
  $("#dice").addEventListener("click", () => {
    const { roll } = $("#dice").firstChild;
    if (!roll) return;
    diceShown = [roll, current().turn].join();
    change({ dice: roll, doubled: false });
  });
}

/** @param {Setting} setting */
export function showControls(setting) {
  const { turn, dice, cube_power, owner, length, score, crawford, jacoby } = setting;
  for (const button of $$("[data-turn]")) set(button, { "aria-pressed": String(button.dataset.turn === turn) });
  if (diceShown !== [dice, turn].join()) fill($("#dice"), rollChooser(dice, [turn, turn]));
  diceShown = [dice, turn].join();
  set($("#no-dice"), { "aria-pressed": String(!dice) });
  fill($("#cube-value"), 2 ** cube_power);
  const values = { owner: owner ?? "", match_length: length, light_score: score[0], dark_score: score[1] };
  for (const [name, value] of Object.entries(values))
    if (fields[name] !== document.activeElement) fields[name].value = value;
  fields.crawford.checked = crawford;
  fields.jacoby.checked = jacoby;
  fields.crawford.parentNode.hidden = !(crawford || mayBeCrawford(setting));
  fields.jacoby.parentNode.hidden = length > 0;
  for (const name of ["light_score", "dark_score"]) fields[name].disabled = !length;
}
