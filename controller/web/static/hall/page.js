// @ts-nocheck
// The hall's page: a card for each table, the director's new alerts, and the results.

import { drawPosition } from "../board/diagram.js";
import { ask, attempt, disc, field } from "../dialogs.js";
import { $, el, fill, set, svg } from "../dom.js";
import { follow, post } from "../live.js";
import { showConnection, timeOfDay } from "../table/scoreboard.js";
import { _, ngettext } from "../words.js";

const page = $("#hall").dataset;
const byName = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
/** Each table's `node` and its latest `table`, by name. */
const stations = new Map();

const pill = (tone, words) => el("span", { class: `pill ${tone}` }, words);
const newAlerts = ({ alerts = [], name, has_page }) => alerts.filter((alert) => alert.new).map((alert) => ({ ...alert, name, has_page }));
const roundWords = (round) => (/^\d+$/.test(round) ? _("Round {round}", { round }) : round);
const openLink = ({ name, has_page }) =>
  has_page && el("a", { class: "button small", href: `/open?${new URLSearchParams({ table: name })}`, target: "_blank", rel: "noreferrer" }, _("Open"));

/** Cards are filled only near the screen, since a hall can have a thousand. */
const onScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const station = stations.get(target.dataset.name);
    if (station) showCard(Object.assign(station, { visible: isIntersecting }));
  }
}, { rootMargin: "300px" });

function newStation(name) {
  const node = el("article", { class: "card column station", "data-name": name },
    el("header"), el("div"), svg("svg", { "aria-hidden": "true" }), el("div"), el("footer", { class: "column" }));
  onScreen.observe(node);
  return { node, alerts: [] };
}

function showNames(names) {
  const present = new Set(names);
  for (const [name, { node }] of stations) {
    if (present.has(name)) continue;
    onScreen.unobserve(node);
    node.remove();
    stations.delete(name);
  }
  let next = null;
  for (const name of names.sort(byName).reverse()) {
    if (!stations.has(name)) $("#tables").insertBefore(stations.set(name, newStation(name)).get(name).node, next);
    next = stations.get(name).node;
  }
  $("#nobody").hidden = names.length > 0;
  showOverview();
}

function showPlayer(node, table, side) {
  const marks = `${table.board.turn === side ? "on-turn" : ""} ${table.winner === side ? "winner" : ""}`;
  fill(set(node, { class: `player ${marks}` }),
    disc(side), el("span", { class: "name" }, table.names[side]), el("span", { class: "points" }, table.score[side]));
}

/** Leaves a part alone unless its data changed, so that a button does not vanish under a finger. */
function refill(node, data, children) {
  const text = JSON.stringify(data);
  if (node.shown !== text) fill(Object.assign(node, { shown: text }), children());
}

function showTable(table) {
  const station = stations.get(table.name);
  const before = station.table;
  Object.assign(station, { table, alerts: newAlerts(table) });
  if (JSON.stringify(before?.names) !== JSON.stringify(table.names)) filter(station);
  showCard(station, !before);
}

/** Every card is filled once, so that the browser's own search finds it. */
function showCard(station, first = false) {
  const { table, visible } = station;
  if (!table || !(visible || first)) return;
  const [header, dark, , light, footer] = station.node.children;
  station.node.classList.toggle("silent", table.silent);
  station.node.classList.toggle("alerted", station.alerts.length > 0);
  fill(header,
    el("h3", {}, table.name),
    table.silent && pill("bad", _("no contact")),
    table.over && pill("good", _("finished")),
    table.paused && pill("info", _("paused")),
    table.clock_held && pill("warn", _("clock stopped")),
    !table.silent && table.warnings?.map((words) => pill("warn", words)),
    el("span", { class: "quiet" }, [roundWords(table.round), table.terms].filter(Boolean).join(" · ")));
  showPlayer(dark, table, "dark");
  showPlayer(light, table, "light");
  if (table.alerts) refill(footer, [table.alerts, table.assignment, table.silent, table.has_page, table.playing], () => directorsPart(station));
  if (visible) drawPosition($("svg", station.node), table.board);
}

function directorsPart(station) {
  const { name, alerts, assignment, silent, playing } = station.table;
  const lines = alerts.map((alert) => el("li", { class: `notice ${alert.tone}` }, timeOfDay(alert), alert.text)).reverse();
  return [
    assignment && el("p", { class: `notice ${assignment.tone}` }, assignment.text),
    lines.length > 0 &&
      el("details", {}, el("summary", {}, ngettext("{n} alert", "{n} alerts", lines.length)), el("ul", { class: "column" }, lines)),
    el("div", { class: "row" },
      el("button", { class: "small", onclick: () => assign(station.table) }, _("Assign players")),
      playing && el("button", { class: "small", onclick: () => rename(station.table) }, _("Change names")),
      !silent && openLink(station.table),
      silent && el("button", { class: "small", onclick: () => attempt(post("/forget", { table: name })) }, _("Remove"))),
  ];
}

function playerFields(names = {}, round = "") {
  const player = { required: true, maxlength: 40, pattern: ".*\\S.*", autocomplete: "off" };
  return [
    el("div", { class: "pair" },
      field(_("Light"), "light", { ...player, value: names.light }), field(_("Dark"), "dark", { ...player, value: names.dark })),
    field(_("Round"), "round", { maxlength: 40, value: round }),
  ];
}

function assign({ name, in_play: replaces }) {
  const content = [
    playerFields(),
    field(_("Match length"), "length", { type: "number", min: 0, max: 99, required: true, value: page.length }),
    replaces && el("label", { class: "check" },
      el("input", { type: "checkbox", required: true }), _("Interrupt the match that is being played there")),
  ];
  const submit = (values) => post("/assignments", { ...values, table: name, length: Number(values.length), replaces });
  ask(name, content, submit, { confirm: _("Start") });
}

function rename({ name, names, round, length, playing }) {
  ask(name, playerFields(names, round), (values) => post("/assignments", { ...values, table: name, length, renames: playing }));
}

const earlierButtons = ({ name, match, key }) => [
  el("a", { class: "button small", href: `/matches/${match}/match.html` }, _("Report")),
  el("button", { class: "small", onclick: () => attempt(post("/seen", { table: name, match, alert: key })) }, _("Mark as seen")),
];

/** The newest goes on top. Lines that are there stay, so that a screen reader speaks each once. */
function showAlerts(alerts) {
  const list = $("#attention ul");
  const fresh = new Map(alerts.map((alert) => [(alert.line ??= JSON.stringify(alert)), alert]));
  for (const line of [...list.children]) if (!fresh.delete(line.key)) line.remove();
  for (const [key, alert] of fresh) {
    const line = el("li", { class: `notice ${alert.tone}` }, el("strong", {}, alert.name), el("span", {}, timeOfDay(alert), alert.text),
      alert.match ? earlierButtons(alert) : openLink(alert));
    list.prepend(Object.assign(line, { key }));
  }
}

/** It runs ten times a second, and so touches the page only where something has changed. */
function showOverview() {
  const all = [...stations.values()].filter(({ table }) => table);
  const silent = all.filter(({ table }) => table.silent).length;
  refill($("#count"), [all.length, silent], () => [
    ngettext("{n} table", "{n} tables", all.length), " ",
    silent > 0 && pill("bad", ngettext("{n} without contact", "{n} without contact", silent)),
  ]);
  const alerts = all.flatMap((station) => station.alerts);
  set($("#attention"), { hidden: alerts.length === 0 });
  document.title = alerts.length ? `(${alerts.length}) gammoneye` : "gammoneye";
  showAlerts(alerts);
}

function filter({ node, table }) {
  const wanted = $("#search").value.trim().toLowerCase();
  const texts = table ? [table.name, table.names.light, table.names.dark] : [];
  node.toggleAttribute("hidden", !texts.some((text) => text.toLowerCase().includes(wanted)));
}

function resultLine({ table, round, names, score, winner, remark, number, unsure }) {
  const name = (side) => el("span", { class: winner === side && "winner" }, names[side]);
  const download = (suffix) => el("a", { href: `/matches/${number}/match.${suffix}` }, `.${suffix}`);
  return el("li", {},
    el("span", { class: "quiet where" }, table),
    el("span", { class: "pairing" }, name("light"), el("span", { class: "figures" }, score.join(" – ")), name("dark")),
    round !== "" && el("span", { class: "quiet" }, roundWords(round)),
    remark !== "" && pill("", remark),
    unsure > 0 && pill("warn", ngettext("{n} to check", "{n} to check", unsure)),
    number !== undefined && ["mat", "sgf", "html"].map(download));
}

if (page.role === "director") import("./event.js");
fill($("#offline"), page.offline);
$("#search").addEventListener("input", () => stations.forEach(filter));
let overview;
follow(`/events/${page.role}`, {
  names: showNames,
  tables(tables) {
    tables.forEach(showTable);
    clearTimeout(overview);
    overview = setTimeout(showOverview); // Each table comes as an event of its own.
  },
  results(results) {
    fill($("#results ul"), results.length ? results.map(resultLine) : el("li", { class: "quiet" }, _("No match has ended yet.")));
  },
  health({ broker, unsaved, published, outdated }) {
    $("#published").hidden = !published;
    $("#outdated").hidden = !outdated;
    $("#no-broker").hidden = broker;
    $("#unsaved").hidden = !unsaved;
  },
}, showConnection, { whileHidden: page.role === "director" });
