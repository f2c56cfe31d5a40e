// @ts-nocheck
// The director's dialogs for a whole event: importing pairings, and publishing.

import { ask, attempt, choice, tick } from "../dialogs.js";
import { $, $$, el, fill } from "../dom.js";
import { get, post } from "../live.js";
import { _, ngettext } from "../words.js";

const MOST_BYTES = 1_000_000;

const cells = (tag, ...contents) => el("tr", {}, contents.map((content) => el(tag, {}, content)));
const sheet = (headings, body) => el("div", { class: "sheet" }, el("table", {}, el("thead", {}, cells("th", ...headings)), body));

/** A file may hold several rounds. The first with something left to start is offered. */
async function importPairings(file) {
  if (file.size > MOST_BYTES) throw new Error(_("That file is too large for a list of pairings."));
  const rows = await get("/pairings", { method: "POST", body: file });
  const rounds = [...new Set(rows.map((row) => row.round))];
  let round = (rows.find((row) => row.tone !== "") ?? rows[0]).round;
  const body = el("tbody");
  const chosen = () => rows.filter((row) => row.round === round);
  const forms = () => chosen().map((row) => row.form).filter(Boolean);
  const content = [
    rounds.length > 1 ? choice(_("Round"), "round", rounds.map((each) => [each, each]), round) : round !== "" && el("p", {}, `${_("Round")}: ${round}`),
    sheet([_("Line"), _("Table"), _("Light"), _("Dark"), _("Match length"), ""], body),
  ];
  const dialog = ask(file.name, content, () => post("/round", { assignments: forms() }), { size: "wide" });

  function show() {
    round = $("[name=round]", dialog)?.value ?? round;
    fill(body, chosen().map(({ line, table, light, dark, length, tone, words }) =>
      cells("td", line, table, light, dark, length, el("span", { class: `said ${tone}` }, words))));
    const count = forms().length;
    fill($("button.primary", dialog), ngettext("Send to {n} table", "Send to {n} tables", count)).disabled = !count;
  }
  dialog.addEventListener("input", show);
  show();
}

async function askPublish() {
  const { matches, choices } = await get("/publish");
  const extents = [["replay", _("Result and replay")], ["result", _("Result only")], ["nothing", _("Nothing")]];
  const all = choice(_("Every match"), "", [["", ""], ...extents]);
  const rows = matches.map(({ number, round, names, score, remark, unsure }) =>
    cells("td", round, `${names.light} ${score.join(" – ")} ${names.dark} ${remark && `(${remark})`}`,
      unsure > 0 && el("span", { class: "pill warn" }, ngettext("{n} to check", "{n} to check", unsure)),
      choice("", `match-${number}`, extents, choices?.shown[number] ?? "replay")));
  const content = [
    tick(_("Offer each replay as a .mat file"), "files", choices?.files ?? true),
    tick(_("Mark illegal and unsure plays, and list the rulings"), "verdicts", choices?.verdicts),
    el("p", { class: "quiet" }, _("Pictures and the notes of rulings are never published.")),
    all,
    sheet([_("Round"), _("Results"), "", _("Public")], el("tbody", {}, rows)),
  ];
  async function submit(values) {
    const shown = Object.fromEntries(matches.map(({ number }) => [number, values[`match-${number}`]]));
    const { folder } = await post("/publish", { shown, files: "files" in values, verdicts: "verdicts" in values });
    const link = (href, words) => el("a", { class: "button", href, target: "_blank" }, words);
    const others = [link("/published.zip", _("Download ZIP")), link("/published/", _("Open"))];
    ask(_("Published"), el("p", { class: "path" }, _("The pages are in {folder}. Copy them to any web server.", { folder })), null, { others });
  }
  const dialog = ask(_("Publish"), content, submit, { confirm: _("Publish"), size: "middling" });
  all.addEventListener("input", ({ target }) => {
    if (target.value) for (const select of $$("tbody select", dialog)) select.value = target.value;
  });
}

$("#import").addEventListener("click", () => $("#pairings").click());
$("#pairings").addEventListener("change", ({ target }) => {
  if (target.files.length) attempt(importPairings(target.files[0]).finally(() => (target.value = "")));
});
$("#publish").addEventListener("click", () => attempt(askPublish()));
$("#sign-out").addEventListener("click", () => attempt(post("/director/sign-out").then(() => location.reload())));
