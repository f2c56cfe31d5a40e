// Practice on the screen: a position, a tapped answer, the verdict.

import { attempt } from "../dialogs.js";
import { $, el, fill } from "../dom.js";
import { post } from "../live.js";
import { arrowsFor, cubeTable, markShown, playList, toneOf } from "../study/advice.js";
import { equityText } from "../study/figures.js";
import { _, ngettext } from "../words.js";
import { Tapping } from "./tapping.js";

/**
 * @typedef {object} Card
 * @property {string} xgid
 * @property {import("./tapping.js").Diagram} board
 * @property {import("./tapping.js").Stage[] | null} stages Null for a cube decision.
 * @property {string} terms_words
 * @property {number[] | null} score
 * @property {number[]} pips
 * @property {string} opponent
 * @property {number} due
 * @typedef {object} Verdict
 * @property {boolean} right
 * @property {number} loss
 * @property {import("../study/advice.js").Mark} mark
 * @property {string} best
 * @property {string} in_the_match
 * @property {string} link
 * @property {import("../study/advice.js").Advice} advice
 */

const REMEMBERED = 100;
const { player } = $("#practise").dataset;
const tapping = new Tapping($("#board"), showMoves);
const tally = { tried: 0, solved: 0 };
/** @type {string[]} */
const shown = [];
/** @type {Card} */
let card;
let firstTry = true;

/** @param {string} words @param {() => unknown} onclick */
const button = (words, onclick, more = {}) => el("button", { onclick, ...more }, words);

/** @param {string} words @param {unknown[]} rest */
function say(words, tone = "", ...rest) {
  fill($("#question"), words).className = tone;
  fill($("#answer"), rest);
  fill($("#tally"), tally.tried > 0 && _("{solved} of {tried} right", tally));
}

function showMoves() {
  if (!$("#submit")) return;
  $("#undo").disabled = !tapping.begun;
  $("#submit").disabled = !tapping.complete;
}

function showQuestion() {
  const { board, stages } = card;
  tapping.begin(board, stages);
  if (stages) {
    const how = _("Tap a checker and then its point, or drag it. Tap it twice to play the highest die.");
    const submit = () => give({ after: tapping.position });
    const buttons = [
      button(_("Undo"), () => tapping.undo(), { id: "undo" }),
      button(_("That is my play"), submit, { id: "submit", class: "primary" }),
    ];
    say(
      _("How do you play {roll}?", { roll: board.dice?.join("-") }),
      "",
      el("div", { class: "answers" }, buttons),
      el("p", { class: "quiet" }, how),
    );
    return showMoves();
  }
  /** @type {[string, string | null][]} */
  const choices = board.cube.offered
    ? [
        [_("Take"), "take"],
        [_("Drop"), "drop"],
      ]
    : [
        [_("No double"), null],
        [_("Double"), "double"],
      ];
  const buttons = choices.map(([words, cube]) => button(words, () => give({ cube })));
  const question = board.cube.offered ? _("You are doubled. Do you take?") : _("You are on roll. Do you double?");
  say(question, "", el("div", { class: "answers" }, buttons));
}

/** @param {Verdict} verdict */
function showVerdict({ right, loss, mark, best, in_the_match, link, advice }) {
  /** @param {number} place */
  const look = (place) => {
    const play = advice.plays[place];
    tapping.begin(card.board, null, play && arrowsFor("light", play));
    markShown($("#answer"), place);
  };
  const next = button(_("Next position"), () => attempt(showCard()), { class: "primary" });
  say(
    right ? _("Right") : _("That loses {loss}", { loss: equityText(loss).slice(1) }),
    toneOf(mark) || "good",
    el("p", {}, _("Best: {best}.", { best })),
    el("div", { class: "answers" }, !right && button(_("Try again"), showQuestion), next),
    advice.cube ? cubeTable(advice.cube) : playList(advice.plays, 0, look, _("yours")),
    el(
      "p",
      { class: "quiet" },
      _("In the match: {choice}.", { choice: in_the_match }),
      " ",
      el("a", { href: link }, _("Go to that turn")),
    ),
  );
  look(0);
  next.focus({ preventScroll: true });
}

/** @param {object} answer */
async function give(answer) {
  if ($("#answer").inert) return;
  $("#answer").inert = true;
  /** @type {Verdict | undefined} */
  const verdict = await attempt(post("/practise/answer", { player, xgid: card.xgid, first_try: firstTry, ...answer }));
  $("#answer").inert = false;
  if (!verdict) return;
  tally.tried += Number(firstTry);
  tally.solved += Number(firstTry && verdict.right);
  firstTry = false;
  showVerdict(verdict);
}

/** The next that is due, unless one is named. */
async function showCard(xgid = "") {
  /** @type {Card | null} */
  const next = await post("/practise/card", { player, xgid, shown: shown.slice(-REMEMBERED) });
  $("#stage").hidden = $("#skip").hidden = !next;
  fill($("#due"), next && next.due > 0 && ngettext("{n} position is due", "{n} positions are due", next.due));
  if (!next)
    return say(
      _("Nothing is due"),
      "good",
      el("p", {}, _("Solved positions come back after a rest. Play or drop another match for new ones.")),
    );
  [card, firstTry] = [next, true];
  shown.push(card.xgid);
  for (const [place, side] of ["light", "dark"].entries()) {
    const points = card.score && ngettext("{n} point", "{n} points", card.score[place]);
    fill($(`#${side}-facts`), [points, ngettext("{n} pip", "{n} pips", card.pips[place])].filter(Boolean).join(" · "));
  }
  fill($("#opponent"), card.opponent);
  fill($("#terms"), card.terms_words);
  showQuestion();
}

$("#skip").addEventListener("click", () => attempt(showCard()));
showCard(new URLSearchParams(location.search).get("xgid") ?? "").catch(({ message }) => say(message, "warn"));
