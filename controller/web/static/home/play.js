// Choosing the camera for a real board: each camera's picture, or the code for a phone.

import { $, $$ } from "../dom.js";
import { get } from "../live.js";
import { offerTables } from "./choosing.js";

const PAUSE_MS = 1_000;
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

/** Whether the camera gave a picture. @param {HTMLElement} card */
async function showPicture(card) {
  const answer = await fetch(`/play/cameras/${card.dataset.camera}.jpg`).catch(() => null);
  card.hidden = answer?.status !== 200;
  if (!answer || card.hidden) return false;
  const picture = $(`[data-camera="${card.dataset.camera}"] img`);
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(await answer.blob());
  return true;
}

/** The cameras take turns, since several may share one USB port. One that gives no picture is not asked again. */
async function preview() {
  let cards = $$("[data-camera]");
  do {
    const working = [];
    for (const card of cards)
      if (document.hidden || $(".working[data-table]") || (await showPicture(card))) working.push(card);
    cards = working;
    $("#looking").hidden = true;
    $("#no-webcam").hidden = cards.length > 0;
    await pause();
  } while (cards.length);
}

async function awaitPhone() {
  while (!(await get("/play/sees").catch(() => false))) await pause();
  location.assign("/");
}

offerTables();
if ($("#looking")) preview();
if ($("#awaiting")) awaitPhone();
