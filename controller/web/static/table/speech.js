// @ts-nocheck
// Reads out what the table has to say, through the browser's own voices. It is off until this browser switches it on.

import { toast } from "../dialogs.js";
import { $, el, set } from "../dom.js";
import { _ } from "../words.js";

const KEPT = "gammoneye-speech";

const voice = window.speechSynthesis;
let on = localStorage.getItem(KEPT) === "on";
let standing;

function say(sentences) {
  if (!on || !voice || !sentences.length) return;
  if (voice.pending) voice.cancel(); // The game has moved on, and old news would only mislead.
  const utterance = new SpeechSynthesisUtterance(sentences.join(" "));
  utterance.lang = document.documentElement.lang;
  utterance.onerror = ({ error }) => error === "not-allowed" && toast(_("Tap the page, so that it may speak."));
  voice.speak(utterance);
}

/** Takes all that could be said of the table at this moment, and says what is new. */
export function speak(sentences) {
  const before = standing ?? sentences;
  standing = sentences;
  say(sentences.filter((sentence) => !before.includes(sentence)));
}

function toggle() {
  on = !on;
  localStorage.setItem(KEPT, on ? "on" : "off");
  set(button, { "aria-pressed": String(on) });
  voice.cancel();
  say([_("The table will speak.")]); // Browsers let a page speak only once it has done so in answer to a tap.
}

const button = el("button", { id: "speak", class: "small", "aria-pressed": String(on), onclick: toggle }, _("Speak"));
if (voice) $("#language")?.before(button);
