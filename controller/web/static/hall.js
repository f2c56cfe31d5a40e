// The hall's page: a card for each table, the director's new alerts, and the results.

import { drawPosition } from "./diagram.js";
import { ask, attempt, disc, field } from "./dialogs.js";
import { $, el, fill, set, svg } from "./dom.js";
import { follow, post } from "./live.js";
import { showConnection } from "./scoreboard.js";
import { _, ngettext } from "./words.js";

const page = $("#hall").dataset;
const byName = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
/** Each table's `node` and its latest `table`, by name. */
const stations = new Map();

const pill = (tone, words) => el("span", { class: `pill ${tone}` }, words);
const newAlerts = (table) => table?.alerts?.filter((alert) => alert.new) ?? [];
const openLink = ({ url }) =>
  url !== "" && el("a", { class: "button small", href: `${url}director`, target: "_blank", rel: "noreferrer" }, _("Open"));

/** Boards are drawn only near the screen, since a hall can have hundreds. */
const onScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const station = stations.get(target.dataset.name);
    if (station) drawBoard(Object.assign(station, { visible: isIntersecting }));
  }
}, { rootMargin: "300px" });

function drawBoard({ node, table, visible }) {
  if (visible && table) drawPosition($("svg", node), table.board);
}

function newStation(name) {
  const node = el("article", { class: "card column station", "data-name": name },
    el("header"), el("div"), svg("svg", { "aria-hidden": "true" }), el("div"), el("footer", { class: "column" }));
  onScreen.observe(node);
  return { node };
}

function showNames(names) {
  for (const [name, { node }] of stations) {
    if (names.includes(name)) continue;
    onScreen.unobserve(node);
    stations.delete(name);
  }
  for (const name of names) if (!stations.has(name)) stations.set(name, newStation(name));
  fill($("#tables"), names.sort(byName).map((name) => stations.get(name).node));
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
  const station = Object.assign(stations.get(table.name), { table });
  const [header, dark, , light, footer] = station.node.children;
  station.node.classList.toggle("silent", table.silent);
  station.node.classList.toggle("alerted", newAlerts(table).length > 0);
  fill(header,
    el("h3", {}, table.name),
    table.silent && pill("bad", _("no contact")),
    table.over && pill("good", _("finished")),
    table.paused && pill("info", _("paused")),
    !table.silent && table.warnings?.map((words) => pill("warn", words)),
    el("span", { class: "quiet" }, table.terms));
  showPlayer(dark, table, "dark");
  showPlayer(light, table, "light");
  if (table.alerts) refill(footer, [table.alerts, table.assignment, table.silent, table.url], () => directorsPart(station));
  drawBoard(station);
}

function directorsPart(station) {
  const { name, alerts, assignment, silent } = station.table;
  const lines = alerts.map(({ text, tone }) => el("li", { class: `notice ${tone}` }, text)).reverse();
  return [
    assignment && el("p", { class: `notice ${assignment.tone}` }, assignment.text),
    lines.length > 0 &&
      el("details", {}, el("summary", {}, ngettext("{n} alert", "{n} alerts", lines.length)), el("ul", { class: "column" }, lines)),
    el("div", { class: "row" },
      el("button", { class: "small", onclick: () => assign(station.table) }, _("Assign players")),
      !silent && openLink(station.table),
      silent && el("button", { class: "small", onclick: () => attempt(post("/forget", { table: name })) }, _("Remove"))),
  ];
}

function assign({ name, in_play: replaces }) {
  const player = { required: true, maxlength: 40, pattern: ".*\\S.*", autocomplete: "off" };
  const content = [
    el("div", { class: "pair" }, field(_("Light"), "light", player), field(_("Dark"), "dark", player)),
    field(_("Match length"), "length", { type: "number", min: 0, max: 99, required: true, value: page.length }),
    replaces && el("label", { class: "check" },
      el("input", { type: "checkbox", required: true }), _("Interrupt the match that is being played there")),
  ];
  const submit = ({ light, dark, length }) => post("/assignments", { table: name, light, dark, length: Number(length), replaces });
  ask(name, content, submit, { confirm: _("Start") });
}

/** The newest goes on top. Lines that are there stay, so that a screen reader speaks each once. */
function showAlerts(alerts) {
  const list = $("#attention ul");
  const fresh = new Map(alerts.map((alert) => [JSON.stringify(alert), alert]));
  for (const line of [...list.children]) if (!fresh.delete(line.key)) line.remove();
  for (const [key, alert] of fresh) {
    const line = el("li", { class: `notice ${alert.tone}` }, el("strong", {}, alert.name), el("span", {}, alert.text), openLink(alert));
    list.prepend(Object.assign(line, { key }));
  }
}

function showOverview() {
  const tables = [...stations.values()].map(({ table }) => table).filter(Boolean);
  const silent = tables.filter((table) => table.silent).length;
  fill($("#count"), ngettext("{n} table", "{n} tables", tables.length), " ",
    silent > 0 && pill("bad", ngettext("{n} without contact", "{n} without contact", silent)));
  const alerts = tables.flatMap((table) => newAlerts(table).map((alert) => ({ ...alert, name: table.name, url: table.url })));
  $("#attention").hidden = alerts.length === 0;
  document.title = alerts.length ? `(${alerts.length}) gammoneye` : "gammoneye";
  showAlerts(alerts);
  const wanted = $("#search").value.trim().toLowerCase();
  for (const { name, names } of tables) {
    const found = [name, names.light, names.dark].some((text) => text.toLowerCase().includes(wanted));
    stations.get(name).node.toggleAttribute("hidden", !found);
  }
}

function resultLine({ table, names, score, winner, remark, number, unsure }) {
  const name = (side) => el("span", { class: winner === side && "winner" }, names[side]);
  const download = (suffix) => el("a", { href: `/matches/${number}/match.${suffix}` }, `.${suffix}`);
  return el("li", {},
    el("span", { class: "quiet where" }, table),
    el("span", { class: "pairing" }, name("light"), el("span", { class: "figures" }, score.join(" – ")), name("dark")),
    remark !== "" && pill("", remark),
    unsure > 0 && pill("warn", ngettext("{n} to check", "{n} to check", unsure)),
    number !== undefined && ["mat", "sgf", "html"].map(download));
}

fill($("#offline"), page.offline);
$("#search").addEventListener("input", showOverview);
follow(`/events/${page.role}`, {
  names: showNames,
  tables(tables) {
    tables.forEach(showTable);
    showOverview();
  },
  results(results) {
    fill($("#results ul"), results.length ? results.map(resultLine) : el("li", { class: "quiet" }, _("No match has ended yet.")));
  },
  health({ broker, unsaved }) {
    $("#no-broker").hidden = broker;
    $("#unsaved").hidden = !unsaved;
  },
}, showConnection, { whileHidden: page.role === "director" });
