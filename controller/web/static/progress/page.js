// A player's page.

import { drawPosition } from "../board/diagram.js";
import { attempt } from "../dialogs.js";
import { $, $$ } from "../dom.js";
import { get, post } from "../live.js";

const ASK_EVERY_MS = 3_000;
const { player, waiting } = $("#progress").dataset;

/** The page is loaded again as the analysis goes on, unless that would close an answer that is being read. */
async function awaitAnalysis() {
  if (document.hidden || $("details[open]")) return;
  const now = await get(`/progress/analysis?${new URLSearchParams({ player })}`).catch(() => null);
  if (now && now.waiting !== Number(waiting)) location.reload();
}

for (const drawing of $$("[data-position]"))
  drawPosition(drawing, JSON.parse(drawing.dataset.position)).number("light");
for (const button of $$("[data-practise]"))
  button.addEventListener("click", () =>
    attempt(post("/practice", { do: "start", player, xgid: button.dataset.practise }).then(() => location.assign("/"))),
  );
if (Number(waiting)) setInterval(awaitAnalysis, ASK_EVERY_MS);
