// The list of players, with its import, and a player's page.

import { drawPosition } from "../board/diagram.js";
import { attempt } from "../dialogs.js";
import { $, $$, el } from "../dom.js";
import { get, post } from "../live.js";
import { _ } from "../words.js";

const ASK_EVERY_MS = 3_000;

function fate(stored, name) {
  if (stored.new) return _("{name} is imported.", { name });
  if (stored.changed) return _("{name} has updated the match that was already stored.", { name });
  return _("{name} was already stored.", { name });
}

async function importFiles({ target: input }) {
  for (const file of [...input.files]) {
    const { name } = file;
    const notices = await get(`/progress/import?${new URLSearchParams({ name })}`, { method: "POST", body: file })
      .then((stored) => [
        [stored.changed ? "good" : "", fate(stored, name)],
        ...stored.findings.map((line) => ["warn", `${name}: ${line}`]),
      ])
      .catch(({ message }) => [["bad", message.startsWith(name) ? message : `${name}: ${message}`]]);
    $("#imported").append(...notices.map(([tone, words]) => el("li", { class: `notice ${tone}` }, words)));
  }
  input.value = "";
  const fresh = new DOMParser().parseFromString(await (await fetch("/progress")).text(), "text/html");
  $("#players").replaceWith($("#players", fresh));
}

/** The page is loaded again when the analysis is done, unless that would close an answer that is being read. */
function awaitAnalysis(player) {
  setInterval(async () => {
    if (document.hidden || $("details[open]")) return;
    const now = await get(`/progress/analysis?${new URLSearchParams({ player })}`).catch(() => null);
    if (now && now.waiting !== Number($("#progress").dataset.waiting)) location.reload();
  }, ASK_EVERY_MS);
}

$("#import")?.addEventListener("change", (event) => attempt(importFiles(event)));
if ($("#import")?.files.length) attempt(importFiles({ target: $("#import") })); // Given before this script came.

if ($("#progress")) {
  const { player, waiting } = $("#progress").dataset;
  for (const drawing of $$("[data-position]")) drawPosition(drawing, JSON.parse(drawing.dataset.position)).number("light");
  for (const button of $$("[data-practise]"))
    button.addEventListener("click", () =>
      attempt(post("/practice", { do: "start", player, xgid: button.dataset.practise }).then(() => location.assign("/"))),
    );
  if (Number(waiting)) awaitAnalysis(player);
}
