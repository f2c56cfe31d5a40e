// The director's part of a table's page: alerts with their evidence, and rulings.

import { order } from "./controls.js";
import { ask, attempt, choice, field, sideOptions } from "./dialogs.js";
import { $, $$, el, fill } from "./dom.js";
import { get, post } from "./live.js";
import { openEntry, openOutcome, picturesOf } from "./turns.js";
import { _ } from "./words.js";

const MATCH = "/matches/current";
const LONGEST_NOTE = 1000;

let table;
export const keep = (shown) => (table = shown);

/** With an entry, the ruling may also go back to before it. */
function askRuling(entry) {
  const { names, score, clock } = table;
  const kinds = [
    (!entry || entry.last) && ["stands", _("The last play stands")],
    (!entry || entry.last) && ["replay", _("The last turn is played again")],
    entry && ["rewind", _("Go back to before this turn")],
    ["score", _("Adjust the score")],
    clock && ["clock", _("Adjust a clock")],
    ["forfeit", _("A player forfeits the match")],
  ].filter(Boolean);
  const when = (rulings, ...children) => el("div", { class: "pair", "data-when": rulings }, children);
  const content = [
    entry
      ? el("p", {}, entry.title)
      : el("p", { class: "quiet" }, _("To go back to an earlier turn, open that turn and rule from there.")),
    choice(_("Ruling"), "ruling", kinds),
    when(
      "score",
      ["light", "dark"].map((side) => field(names[side], side, { type: "number", min: 0, value: score[side] })),
    ),
    when(
      "clock forfeit",
      choice(_("Player"), "side", sideOptions(names)),
      when("clock", field(_("Seconds to add"), "seconds", { type: "number", value: 60 })),
    ),
    el("label", {}, _("Note for the record"), el("textarea", { name: "note", rows: 3, maxlength: LONGEST_NOTE })),
  ];
  const details = ({ side, seconds, light, dark }) => ({
    rewind: { game: entry?.game, index: entry?.index },
    score: { score: [Number(light), Number(dark)] },
    clock: { side, seconds: Number(seconds) },
    forfeit: { side },
  });
  const submit = (values) =>
    order({ do: "rule", ruling: values.ruling, note: values.note, ...details(values)[values.ruling] });
  const dialog = ask(_("Make a ruling"), content, submit, { confirm: _("Record the ruling") });
  const showWhatApplies = () => {
    for (const part of $$("[data-when]", dialog))
      part.hidden = !part.dataset.when.split(" ").includes($("[name=ruling]", dialog).value);
  };
  dialog.addEventListener("input", showWhatApplies);
  showWhatApplies();
}

export const entryButtons = (entry, close) => [
  !table.paused &&
    el(
      "button",
      { type: "button", onclick: (event) => attempt(order({ do: "pause" }).then(() => event.target.remove())) },
      table.clock ? _("Stop the clock") : _("Pause"),
    ),
  el("button", { type: "button", onclick: () => (close(), askRuling(entry)) }, _("Make a ruling")),
];

async function openAlert({ game, index, text, pictures }) {
  if (index !== null) return openEntry(MATCH, game, index, order, entryButtons);
  if (game !== null) return openOutcome((await get(`${MATCH}/record`)).games[game], table.names, order);
  const evidence = picturesOf(pictures.map((t) => ({ url: `${MATCH}/pictures/${t}`, caption: text })));
  const dialog = ask(text, evidence, null, { size: "middling", others: entryButtons(null, () => dialog.close()) });
}

export const handlers = {
  alerts({ alerts, rulings }) {
    const rows = alerts.toReversed().map((alert) => {
      const tone = !alert.new ? "" : alert.concern === "unsure" ? "warn" : "bad";
      return el(
        "li",
        {},
        el("button", { class: `alert notice ${tone}`, onclick: () => attempt(openAlert(alert)) }, alert.text),
      );
    });
    const unseen = alerts.filter((alert) => alert.new).length;
    fill($("#alerts"), rows.length ? rows : el("li", { class: "quiet" }, _("Nothing has needed you so far.")));
    fill(
      $("#rulings"),
      rulings.map((ruling) => el("li", {}, ruling)),
    );
    $("#mark-seen").hidden = !unseen;
    document.title = unseen ? `(${unseen}) gammoneye` : "gammoneye";
  },
};

$("#rule").addEventListener("click", () => askRuling(null));
$("#mark-seen").addEventListener("click", () => attempt(order({ do: "mark-seen" })));
$("#sign-out").addEventListener("click", () => attempt(post("/director/sign-out").then(() => location.reload())));
