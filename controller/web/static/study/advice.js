// GNU Backgammon's advice about one position: the ranked plays, and the cube decision. Every page shows it this way.

import { el } from "../dom.js";
import { _ } from "../words.js";
import { equityText, percentText } from "./figures.js";
import { arrowsOf } from "./moves.js";

/**
 * @typedef {"error" | "blunder" | null} Mark
 * @typedef {number[]} Chances Win, with a gammon, with a backgammon; lose a gammon, a backgammon.
 * @typedef {object} Candidate
 * @property {string} words
 * @property {import("./moves.js").Move[]} moves
 * @property {number} equity
 * @property {number} loss
 * @property {Mark} mark
 * @property {Chances} chances
 * @property {boolean} rough
 * @property {boolean} chosen
 * @typedef {{words: string | null, equities: number[], best: number, chances: Chances | null}} CubeAdvice
 * @typedef {{plays: Candidate[], cube: CubeAdvice | null}} Advice
 */

/** @param {Mark} mark */
export const toneOf = (mark) => ({ blunder: "bad", error: "warn", none: "" })[mark ?? "none"];

/** Green for the best play, red for a blunder. @param {import("./moves.js").Side} side @param {Candidate} play */
export const arrowsFor = (side, play) =>
  arrowsOf(side, play.moves, play.loss === 0 ? "best" : play.mark === "blunder" ? "back" : "hint");

/** From the left: gammons won, single wins, single losses, gammons lost. @param {Chances} chances */
function chanceBar([win, gammon, , lostGammon]) {
  const parts = [gammon, win - gammon, 1 - win - lostGammon, lostGammon].map((share) => {
    const part = el("i");
    part.style.flexGrow = Math.max(share, 0);
    return part;
  });
  return el("span", { class: "chance-bar", "aria-hidden": "true" }, parts);
}

/** @param {Chances} chances */
function chanceWords([win, gammon, , lostGammon]) {
  const shares = { win: percentText(win), gammon: percentText(gammon), lost: percentText(lostGammon) };
  return el("span", { class: "chance-words" }, _("Wins {win} · gammons {gammon} for, {lost} against", shares));
}

/**
 * @param {Candidate[]} plays
 * @param {number} shown The place of the one that is on the board.
 * @param {(place: number) => void} look
 */
export function playList(plays, shown, look, chosenWords = _("played")) {
  const items = plays.map((play, place) =>
    el(
      "li",
      {},
      el(
        "button",
        { type: "button", class: `candidate ${toneOf(play.mark)}`, onclick: () => look(place) },
        el(
          "span",
          { class: "words" },
          el("b", {}, play.words),
          place === 0 && el("span", { class: "pill good" }, _("best")),
          play.chosen && el("span", { class: `pill ${toneOf(play.mark) || "info"}` }, chosenWords),
        ),
        el(
          "span",
          { class: "equity", title: play.rough && _("A rough figure") },
          play.rough && "≈ ",
          equityText(play.equity),
        ),
        el("span", { class: "loss" }, place > 0 && equityText(-play.loss)),
        chanceWords(play.chances),
        chanceBar(play.chances),
      ),
    ),
  );
  const list = el("ol", { class: "candidates", "aria-label": _("Plays, the best first") }, items);
  markShown(list, shown);
  return list;
}

/** @param {Element} list @param {number} shown */
export function markShown(list, shown) {
  for (const [place, button] of list.querySelectorAll(".candidate").entries())
    button.setAttribute("aria-pressed", String(place === shown));
}

/** The equities are the doubler's. @param {CubeAdvice} cube */
export function cubeTable({ words, equities, best, chances }) {
  const labels = words ? [_("No double"), _("Double, take"), _("Double, drop")] : [_("Equity")];
  const rows = labels.map((label, place) =>
    el(
      "li",
      { class: words && place === best ? "right" : null },
      el("span", {}, label),
      el("span", { class: "equity" }, equityText(equities[place])),
      el("span", { class: "loss" }, words && place !== best && equityText(equities[place] - equities[best])),
    ),
  );
  return el(
    "div",
    { class: "cube-advice" },
    el("p", { class: "action" }, words ?? _("The player on roll cannot double.")),
    el("ul", {}, rows),
    chances && el("p", { class: "chances" }, chanceWords(chances), chanceBar(chances)),
  );
}
