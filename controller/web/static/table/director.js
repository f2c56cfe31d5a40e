// @ts-nocheck
// The director's part of a table's page: alerts with their evidence, and rulings.

import { ask, attempt, choice, field, sideOptions } from "../dialogs.js";
import { $, $$, el, fill, set } from "../dom.js";
import { get, post } from "../live.js";
import { order, orderAsShown } from "./orders.js";
import { timeOfDay } from "./scoreboard.js";
import { openEntry, openOutcome, picturesOf } from "./turns.js";
import { _ } from "../words.js";

const MATCH = "/matches/current";
const LONGEST_NOTE = 1000;

let table;
let record;
export const keep = (shown) => (table = shown);

/** The open alerts that a ruling can answer, newest first, and then the last play. A call is about none of them. */
function subjects({ alerts, last }) {
  const open = alerts.filter((alert) => alert.new && alert.concern !== "call").toReversed();
  return [...open.map((alert) => ({ alert })), { entry: last }];
}

const turnOf = ({ entry, alert }) => entry ?? (alert && alert.index !== null ? alert : null);

const subjectWords = ({ entry, alert }) =>
  alert?.text ?? (entry ? `${_("The last play")}: ${entry.title}` : _("The match"));

function rulingOptions(turn, last) {
  const isLast = Boolean(turn && last) && turn.game === last.game && turn.index === last.index;
  const playing = table.phase !== "over";
  return [
    turn ? ["stands", _("The play stands")] : ["", ""],
    isLast && ["replay", _("The last turn is played again")],
    turn && ["rewind", _("Go back to before this turn")],
    ["score", _("Adjust the score")],
    playing && table.clock && ["clock", _("Adjust a clock")],
    playing && ["forfeit", _("A player forfeits the match")],
  ].filter(Boolean);
}

/**
 * `seen` is the record as the director had it in view, so that a ruling is refused if it has changed since.
 * `about` lists what may be ruled on: each has an `entry`, an `alert` or both.
 */
function askRuling(seen, about) {
  const { names, score, terms } = table;
  const when = (rulings, ...children) => el("div", { class: "pair", "data-when": rulings }, children);
  const points = { type: "number", min: 0, max: terms.length ? terms.length - 1 : null, required: true };
  const options = about.map((each, at) => [at, subjectWords(each)]);
  const which = about.length > 1 && choice(_("About"), "about", options);
  const subject = () => about[which ? $("select", which).value : 0];
  const said = el("p");
  const kinds = el("div");
  const player = choice(_("Player"), "side", [["", ""], ...sideOptions(names)]);
  set($("select", player), { required: true });
  const content = [
    which,
    said,
    kinds,
    when("score", ["light", "dark"].map((side) => field(names[side], side, { ...points, value: score[side] }))),
    when("clock forfeit", player,
      when("clock", field(_("Seconds to add"), "seconds", { type: "number", value: 60, required: true }))),
    el("label", {}, _("Note for the record"), el("textarea", { name: "note", rows: 3, maxlength: LONGEST_NOTE })),
  ];

  /** While the players merely play on, the note is kept and the director may press again. */
  function catchUp(turn) {
    const { sitting, revision } = record.in_view;
    if (sitting !== seen.in_view.sitting || revision === seen.in_view.revision) return;
    if (turn && record.corrections !== seen.corrections) return;
    seen = record;
    showSubject($("[name=ruling]", dialog).value);
  }

  async function submit({ ruling, note, side, seconds, light, dark }) {
    const { alert } = subject();
    const turn = turnOf(subject());
    const details = {
      score: { score: [Number(light), Number(dark)] },
      clock: { side, seconds: Number(seconds) },
      forfeit: { side },
    }[ruling] ?? { game: turn.game, index: turn.index };
    const alerts = alert?.concern === "breach" ? [alert.key] : []; // The table knows which others a ruling answers.
    await order({ do: "rule", ruling, note, alerts, ...details }, seen.in_view).catch((refusal) => {
      catchUp(turn);
      throw refusal;
    });
  }
  const dialog = ask(_("Make a ruling"), content, submit, { confirm: _("Record the ruling") });

  function showWhatApplies() {
    for (const part of $$("[data-when]", dialog))
      part.hidden = !part.dataset.when.split(" ").includes($("[name=ruling]", dialog).value);
    for (const input of $$("input, select", dialog)) input.disabled = Boolean(input.closest("[hidden]"));
  }

  /** A ruling that was chosen and is no longer possible gives way to none, never to another. */
  function showSubject(chosen) {
    const { entry, alert } = subject();
    const rulings = rulingOptions(turnOf(subject()), seen.last);
    fill(said, alert?.text ?? entry?.title);
    fill(kinds, choice(_("Ruling"), "ruling", rulings, alert?.concern === "flag" ? "forfeit" : undefined));
    set($("select", kinds), { required: true });
    if (chosen) $("select", kinds).value = chosen;
    else $("select", player).value = alert?.side ?? entry?.side ?? "";
    showWhatApplies();
  }
  if (which) which.addEventListener("input", () => showSubject());
  dialog.addEventListener("input", showWhatApplies);
  showSubject();
}

const markSeen = (alerts, { in_view }) => order({ do: "mark-seen", alerts: alerts.map(({ key }) => key) }, in_view);

function disputeButtons(about, close) {
  const seen = record;
  const button = (words, onclick) => el("button", { type: "button", onclick }, words);
  return [
    !table.paused &&
      button(table.clock && !table.clock_held ? _("Stop the clock") : _("Pause"), (event) =>
        attempt(order({ do: "pause" }).then(() => event.target.remove()))),
    about.alert?.new && button(_("Mark as seen"), () => attempt(markSeen([about.alert], seen).then(close))),
    button(_("Make a ruling"), () => (close(), askRuling(seen, [about]))),
  ];
}

export function entryButtons(entry, close) {
  const alert = record.alerts.find(({ game, index }) => game === entry.game && index === entry.index);
  return disputeButtons({ entry, alert }, close);
}

async function openAlert(alert) {
  const { game, index, text, pictures } = alert;
  if (index !== null) return openEntry(MATCH, game, index, orderAsShown(), entryButtons);
  const send = orderAsShown();
  if (game !== null) return openOutcome((await get(`${MATCH}/record`)).games[game], table.names, send);
  const evidence = picturesOf(pictures.map((t) => ({ url: `${MATCH}/pictures/${t}`, caption: text })));
  const dialog = ask(text, evidence, null, { size: "middling", others: disputeButtons({ alert }, () => dialog.close()) });
}

export const handlers = {
  alerts(shown) {
    record = shown;
    const { alerts, rulings } = record;
    const rows = alerts.toReversed().map((alert) => {
      const tone = !alert.new ? "" : alert.concern === "unsure" ? "warn" : "bad";
      return el(
        "li",
        {},
        el("button", { class: `alert notice ${tone}`, onclick: () => attempt(openAlert(alert)) }, timeOfDay(alert), alert.text),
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

$("#rule").addEventListener("click", () => askRuling(record, subjects(record)));
$("#mark-seen").addEventListener("click", () => attempt(markSeen(record.alerts.filter((alert) => alert.new), record)));
$("#sign-out").addEventListener("click", () => attempt(post("/director/sign-out").then(() => location.reload())));
