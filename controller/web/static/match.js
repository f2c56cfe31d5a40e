// One match from the journal: every game's turns, to be checked, corrected and exported again.

import { attempt } from "./dialogs.js";
import { $, el, fill } from "./dom.js";
import { get, post } from "./live.js";
import { openEntry, openOutcome, turnRows } from "./turns.js";
import { _, ngettext } from "./words.js";

const { address } = $("#match").dataset;
let match;

const correct = (message) => post(match.live ? "/orders" : `/matches/${match.number}/corrections`, message).then(load);
const entryOpener = (game) => (entry) => openEntry(address, game.number, entry.index, correct);
const outcomeOpener = (game) => () => openOutcome(game, match.names, correct);

async function load() {
  match = await get(`${address}/record`);
  const { names, score } = match;
  fill($("#title"), `${names.light} ${score.light} – ${score.dark} ${names.dark}`);
  fill($("#about"), [match.terms_words, match.result].filter(Boolean).join(" · "));
  fill(
    $("#unsure span"),
    ngettext("The referee was unsure {n} time.", "The referee was unsure {n} times.", match.unsure),
  );
  fill(
    $("#rulings"),
    match.rulings.map((ruling) => el("li", {}, ruling)),
  );
  fill($("#xgid"), match.xgid);
  fill(
    $("#games"),
    match.games.map((game) =>
      el(
        "section",
        { class: "card column" },
        el(
          "div",
          { class: "row apart" },
          el("h2", {}, game.title),
          el("span", { class: "quiet" }, game.score.join(" – ")),
        ),
        el("ol", {}, turnRows(game, entryOpener(game), outcomeOpener(game))),
      ),
    ),
  );
  $("#unsure").hidden = !match.unsure;
  $("#damaged").hidden = !match.damaged;
  if ($("#resume")) $("#resume").hidden = match.live || Boolean(match.result);
}

function checkNext() {
  const game = match.games.find(({ entries, outcome }) => outcome?.unsure || entries.some((entry) => entry.unsure));
  const entry = game.entries.find(({ unsure }) => unsure);
  return entry ? entryOpener(game)(entry) : outcomeOpener(game)();
}

/** Fetched rather than followed as a link, because it takes a while and may be refused. */
async function analyse({ target: button }) {
  const words = button.textContent;
  button.disabled = true;
  fill(button, _("GNU Backgammon is analysing the match…"));
  try {
    const response = await fetch(`${address}/match.html?analysis=true`);
    if (!response.ok) throw new Error((await response.json()).detail);
    const download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    el("a", { href: URL.createObjectURL(await response.blob()), download }).click();
  } finally {
    button.disabled = false;
    fill(button, words);
  }
}

$("#unsure button").addEventListener("click", checkNext);
$("#analyse")?.addEventListener("click", (event) => attempt(analyse(event)));
$("#resume")?.addEventListener("click", () =>
  attempt(post("/orders", { do: "resume-match", match: match.number }).then(() => location.assign("/"))),
);
load().catch((error) => fill($("#title"), error.message));
