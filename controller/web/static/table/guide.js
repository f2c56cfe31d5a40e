// @ts-nocheck
// The card that leads through a first game. Each browser shows it until it has been followed to the end, or skipped.

import { $, el, fill } from "../dom.js";
import { _ } from "../words.js";

const KEPT = "gammoneye-guided";

const card = el("section", { id: "guide", class: "card column", hidden: true });
$(".side #score, #phone #score").before(card);
let shown;
let last;

function finish() {
  localStorage.setItem(KEPT, "yes");
  card.hidden = true;
}

/** `step` is null when there is nothing to explain at the moment. */
export function showGuide(step) {
  if (shown && shown === last && step?.number !== last) finish();
  last = step?.of;
  card.hidden = !step || localStorage.getItem(KEPT) != null;
  if (card.hidden || shown === (shown = step.number)) return;
  const title = el("h2", {}, _("First game: step {number} of {of}", step));
  const skip = el("button", { class: "small", onclick: finish }, _("Skip the guide"));
  fill(card, el("div", { class: "row apart" }, title, skip), el("p", {}, step.words));
}
