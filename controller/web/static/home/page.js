// The home page.

import { drawPosition } from "../board/diagram.js";
import { ask, attempt } from "../dialogs.js";
import { $, el } from "../dom.js";
import { post } from "../live.js";
import { _ } from "../words.js";
import { offerTables } from "./choosing.js";
import { acceptFiles } from "./dropping.js";
import { showVideos } from "./videos.js";

const ANALYSING_MS = 4_000;
let timer = 0;

/** Fetches the matches and the players again, and goes on doing so while some of their games wait to be analysed. */
async function showLibrary(fetching = true) {
  const answer = fetching && !document.hidden ? await fetch("/home").catch(() => null) : null;
  const fresh =
    answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("#library");
  if (fresh && fresh.outerHTML !== $("#library").outerHTML) $("#library").replaceWith(fresh);
  clearTimeout(timer);
  if ($("#library .working")) timer = setTimeout(showLibrary, ANALYSING_MS);
}

/** Asks first if that means listening on the local network. @param {{link: string, code: string} | null} way */
function showWayIn(way) {
  const title = _("Send from a phone");
  if (way) {
    const code = el("img", { class: "qr", src: way.code, alt: _("QR code"), "data-link": way.link });
    ask(title, [el("p", {}, _("Scan this with a phone on the same network. It opens this page there.")), code], null);
    return;
  }
  const words = _(
    "Only this computer can open these pages. If you let phones in, anyone on this network can watch a table until gammoneye stops. Changing anything needs the code.",
  );
  ask(title, el("p", {}, words), () => post("/home/phone?letting_in=true").then(showWayIn), {
    confirm: _("Let phones in"),
  });
}

offerTables();
if ($("#drop")) {
  /** @param {Record<number, number>} points */
  const counts = (points) => Array.from({ length: 25 }, (_count, index) => points[index + 1] ?? 0);
  const opening = counts({ 24: 2, 13: 5, 8: 3, 6: 5 });
  const arrows = [8, 6].map((start) => ({ side: "light", start, end: 5, kind: "best" }));
  drawPosition($("#emblem"), { light: opening, dark: opening, dice: [3, 1], cube: { value: 1 }, arrows });
  acceptFiles(() => Promise.all([showVideos(), showLibrary()]));
  document.addEventListener("transcribed", () => showLibrary());
  $("#from-phone").addEventListener("click", () => attempt(post("/home/phone").then(showWayIn)));
  showVideos();
  showLibrary(false);
}
