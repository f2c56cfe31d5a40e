// What the analysis adds to a match's page: the players' ratings, the marks in the list, and each turn's advice.

import { $, el, fill } from "../dom.js";
import { cubeTable, playList, toneOf } from "../study/advice.js";
import { equityText, ratingText } from "../study/figures.js";
import { _, ngettext } from "../words.js";

/**
 * @typedef {import("../study/moves.js").Side} Side
 * @typedef {object} Judged What the analysis says of one entry.
 * @property {import("../study/advice.js").Advice} advice
 * @property {string} xgid
 * @property {number} loss
 * @property {import("../study/advice.js").Mark} mark
 * @property {number} cube_loss
 * @property {import("../study/advice.js").Mark} cube_mark
 * @property {number | null} luck
 * @property {number | null} standing
 * @property {boolean} counts
 * @typedef {object} Row One of the editor's, with what the analysis says of it.
 * @property {"turn" | "cube" | "flag" | "end"} kind
 * @property {{number: number, title: string}} game
 * @property {number} index
 * @property {Side} side
 * @property {string} words
 * @property {string | null} [xgid]
 * @property {boolean} [check]
 * @property {HTMLElement} node
 * @property {Judged} [judged]
 * @typedef {{pr: number | null, checker: number | null, cube: number | null, blunders: number, luck: number}} Rated
 * @typedef {object} Analysis
 * @property {string} stamp
 * @property {number} revision
 * @property {number} games
 * @property {number} waiting
 * @property {string | null} problem
 * @property {Record<Side, Rated> | null} players
 * @property {Record<string, Judged>} turns
 */

const JOKER = 0.3; // Equity. GNU Backgammon calls a roll lucky or unlucky from here on.

/** @param {Row} row */
export const isBlunder = (row) => row.judged?.mark === "blunder";

/** Whether a turn's worst mistake was to roll at all. @param {Row} row */
const missedDouble = ({ kind, judged }) => kind === "turn" && judged?.cube_mark && judged.cube_loss === judged.loss;

/**
 * An analysis may be of an earlier or a later revision, so it counts where position and play agree.
 * @param {Analysis | null} analysis @param {Row} row
 */
function judgedIn(analysis, { game, index, xgid, words }) {
  const judged = analysis?.turns[`${game.number}-${index}`];
  const chosen = judged?.advice.plays.find((play) => play.chosen);
  return judged?.xgid === xgid && (!chosen || chosen.words === words) ? judged : undefined;
}

/** Gives each row its `judged`, and its mark in the list. @param {Row[]} rows @param {Analysis | null} analysis */
export function markRows(rows, analysis) {
  for (const row of rows) {
    const before = row.judged;
    row.judged = judgedIn(analysis, row);
    if (before?.mark) row.node.querySelector(".mark")?.remove();
    if (!row.judged?.mark) continue;
    const { mark, loss } = row.judged;
    const attributes = { class: `mark ${toneOf(mark)}`, title: mark === "blunder" ? _("Blunder") : _("Error") };
    const sign = mark === "blunder" ? "??" : "?";
    row.node.append(el("span", attributes, missedDouble(row) && `${_("Cube")} `, `${sign} ${equityText(-loss)}`));
  }
}

/**
 * @param {Record<Side, string>} names
 * @param {Analysis | null} analysis
 * @param {(side: Side) => void} listBlunders
 */
export function showPlayers(names, analysis, listBlunders) {
  for (const side of /** @type {Side[]} */ (["light", "dark"])) {
    const rated = analysis?.players?.[side];
    /** @param {string} label @param {string} value */
    const figure = (label, value) => el("span", {}, `${label} `, el("b", {}, value));
    const blunders =
      rated &&
      el(
        "button",
        {
          class: `pill ${rated.blunders ? "bad" : "good"}`,
          disabled: !rated.blunders,
          onclick: () => listBlunders(side),
        },
        ngettext("{n} blunder", "{n} blunders", rated.blunders),
      );
    const figures = rated && [
      figure(_("Checkers"), ratingText(rated.checker)),
      figure(_("Cube"), ratingText(rated.cube)),
      figure(_("Luck"), equityText(rated.luck)),
    ];
    fill(
      $(`#${side}-player`),
      el("p", { class: "pr" }, el("b", {}, ratingText(rated?.pr ?? null)), el("span", {}, _("PR"))),
      el(
        "div",
        { class: "who" },
        el("p", { class: "player-line" }, el("span", { class: `disc-icon ${side}` }), el("b", {}, names[side])),
        blunders,
      ),
      el("p", { class: "figures" }, figures),
    );
  }
}

/** How far it has got, and why it gets no further. @param {Analysis | null} analysis */
export function showState(analysis) {
  const { waiting = 0, games = 0, problem = null } = analysis ?? {};
  const note = _("GNU Backgammon is analysing: {done} of {games} games are done.", { done: games - waiting, games });
  fill($("#analysing"), note).hidden = !waiting;
  fill($("#no-analysis"), problem).hidden = !problem;
}

/** @param {Row} row @param {Judged} judged */
function verdictOf(row, { mark, loss, advice }) {
  if (missedDouble(row)) return [_("Missed double"), " ", equityText(-loss)];
  if (mark) return [mark === "blunder" ? _("Blunder") : _("Error"), " ", equityText(-loss)];
  if (row.kind === "cube") return loss ? _("Close enough") : _("Right");
  if (advice.plays.length < 2) return advice.plays.length ? _("Forced") : _("No legal play");
  return loss ? _("Close enough") : _("Best play");
}

/** @param {number} luck */
function luckOf(luck) {
  const words = Math.abs(luck) < JOKER ? _("Luck") : luck > 0 ? _("Lucky roll") : _("Unlucky roll");
  return el("span", { class: "quiet" }, `${words} ${equityText(luck)}`);
}

/**
 * @param {Row} row
 * @param {number} shown The place of the play that is on the board.
 * @param {(place: number) => void} look
 * @param {boolean} waiting
 */
export function showAdvice(row, shown, look, waiting) {
  const { judged } = row;
  if (!judged) {
    const unrated = waiting ? _("This turn waits to be analysed.") : _("This turn is not rated.");
    const isEntry = row.kind === "turn" || row.kind === "cube";
    return fill($("#advice"), el("p", { class: "quiet" }, isEntry ? unrated : _("Choose a turn to see its analysis.")));
  }
  const { advice, luck, mark, cube_mark, cube_loss, counts } = judged;
  const cube = advice.cube?.words ? advice.cube : null;
  const beforeTheRoll = [
    _("Before the roll: {action}", { action: cube?.words }),
    cube_mark &&
      !missedDouble(row) &&
      el("span", { class: `pill ${toneOf(cube_mark)}` }, `${_("Missed double")} ${equityText(-cube_loss)}`),
  ];
  return fill(
    $("#advice"),
    el(
      "div",
      { class: "row apart first" },
      el("p", { id: "verdict", class: toneOf(mark) || "good" }, verdictOf(row, judged)),
      luck !== null && luckOf(luck),
    ),
    mark &&
      !counts &&
      el("p", { class: "quiet" }, _("It counts for the PR once the unsure turn here has been checked.")),
    row.kind === "cube" && advice.cube && cubeTable(advice.cube),
    advice.plays.length > 0 && playList(advice.plays, shown, look),
    row.kind === "turn" &&
      cube &&
      el(
        "details",
        { open: Boolean(cube_mark), class: missedDouble(row) ? "first" : null },
        el("summary", {}, beforeTheRoll),
        cubeTable(cube),
      ),
  );
}
