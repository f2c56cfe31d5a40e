// A match's page, on which it is watched, studied and mended. A report is this same page, with no server behind it.

import { attempt, rollChooser, toast } from "../dialogs.js";
import { $, $$, el, fill, set } from "../dom.js";
import { pictureFigures, showDesk } from "../editor/desk.js";
import { askDetails, askStart } from "../editor/details.js";
import { Editing } from "../editor/editing.js";
import { keyName, keyTable, showKeys } from "../editor/keys.js";
import { missingText, Player } from "../editor/player.js";
import { markRow, showRows } from "../editor/rows.js";
import { get, post } from "../live.js";
import { arrowsFor, markShown } from "../study/advice.js";
import { copy } from "../study/copying.js";
import { afterMoves } from "../study/moves.js";
import { openEntry, warnedOnce } from "../table/turns.js";
import { _, ngettext } from "../words.js";
import { Chart } from "./chart.js";
import { Filters } from "./filters.js";
import { openLog } from "./log.js";
import { address, fetchPart, frozen, pictureUrl } from "./source.js";
import { isBlunder, markRows, showAdvice, showPlayers, showState } from "./study.js";
import { followTranscription } from "./transcribing.js";

const REFRESH_MS = 3_000; // A table, or another page, may be changing the same match.
const ANALYSING_MS = 700;
const ADDRESS_MS = 300; // Safari allows only so many changes of the address in a row.
const LEAD_IN_S = 1; // The video starts this long before the dice came to rest.

const root = $("#match");
const box = $("#typed");
const studying = root.dataset.studying === "true";
const hasKeyboard = matchMedia("(pointer: fine)").matches;
/** @type {any} The editor's state is older than the type checks. */
const editing = new Editing(address, show, () => fetchPart("record", onlyGame));
const chart = new Chart($("#chart"), (place) => place !== editing.at && act(() => editing.select(place)));
const filters = new Filters($("#filters"), narrow);
/** What is on the screen, so that only what has changed is drawn again. */
const shown = { place: "", match: {}, analysis: {}, advice: {}, halfRoll: false };
/** @type {import("./study.js").Analysis | null} */
let analysis = null;
/** The place of the candidate that is on the board, or -1 for the play that was made. */
let looked = -1;
/** Until one game is on the screen, the query that asks for it alone. */
let onlyGame = `?game=${turnInAddress().game}`;
let after = false;
let work = Promise.resolve();
let waiting = 0;
/** @type {{text: string} | null} Text that is last in the queue, and can still give way to more of it. */
let lookUp = null;
let [analysisTimer, addressTimer] = [0, 0];

/** Keys are carried out one after another, so a fast typist need not wait for the server. @param {() => any} action */
function act(action) {
  waiting += 1;
  lookUp = null;
  set(root, { "aria-busy": "true" });
  work = work
    .then(action)
    .catch((error) => toast(error.message))
    .then(() => {
      waiting -= 1;
      show();
    })
    .catch(reportError);
}

/** @param {object} message */
const send = (message) => editing.send(message).finally(show);

/** When the row's turn began: at its throw, or for one that was not seen, when the one before it ended. */
function startOfRow() {
  const { row, rows, at, inserting } = editing;
  const previous = rows[at - 1]?.t ?? 0;
  if (inserting || row.guess || row.kind === "end")
    return row.index || !row.t ? previous : Math.max(previous, row.t - 15);
  return Math.max(row.index ? previous : 0, Math.min(row.t, ...row.pictures) - LEAD_IN_S);
}

/** @returns {import("../study/advice.js").Candidate[]} */
const candidates = () => editing.row.judged?.advice.plays ?? [];
const onTheBoard = () => (looked < 0 ? candidates().findIndex((play) => play.chosen) : looked);

const page = {
  /** @type {Player | null} */
  player: null,
  isBlunder,
  flip() {
    after = !after;
  },
  /** @param {number} by */
  lookOn(by) {
    looked = Math.min(Math.max(onTheBoard() + by, 0), candidates().length - 1);
  },
  copy: () => editing.row.xgid && copy(editing.row.xgid),
  download: () => $("#download").click(),
  rewind: () => page.player?.seek(startOfRow()),
  openPosition: () => studying && editing.row.xgid && $("#position").click(),
  openHelp: () => showKeys(keys, !frozen),
  openDetails: () => askDetails(editing.match, warnedOnce(address, send)),
  /** @param {object} game */
  openStart: (game) => askStart(editing.match, game, send),
  openBoard: () => editing.row.kind === "turn" && openEntry(address, editing.row.game.number, editing.row.index, send),
};
/** @type {any[]} */
const keys = keyTable(editing, page).filter((/** @type {any} */ key) => !(frozen && (key.mend || key.live)));

/** The means of editing are shown only when they are wanted. @param {boolean} on */
function mend(on) {
  root.classList.toggle("mending", on);
  $("#mend").setAttribute("aria-pressed", String(on));
}

/** @param {string} name @param {import("./study.js").Side | null} side */
function narrow(name, side = null) {
  Object.assign(filters, { name, side }).apply(editing.rows);
  act(() => name === "all" || editing.select(Math.max(0, editing.rows.findIndex(filters.passes))));
}

function showMatch() {
  const { names, score, details, day, terms_words, result, unsure, overrun, damaged, resumable } = editing.match;
  const about = [details.event, details.round, details.site, day, terms_words, result];
  document.title = `${names.light} ${score.light} – ${score.dark} ${names.dark}`;
  fill($("#title"), document.title);
  fill($("#about"), about.filter(Boolean).join(" · "));
  fill($("#unsure span"), ngettext("{n} to check", "{n} to check", unsure));
  fill($("#overrun"), overrun).hidden = !overrun;
  const rulings = editing.match.rulings.map((/** @type {string} */ ruling) => el("li", {}, ruling));
  fill($("#rulings"), rulings);
  $("#unsure").hidden = !unsure;
  $("#damaged").hidden = !damaged;
  if ($("#resume")) $("#resume").hidden = !resumable;
  for (const { needs, node } of keys) if (needs) node.disabled = !editing.match[needs];
  showRows($("#games"), editing.rows, (/** @type {number} */ place) => {
    act(() => editing.select(place));
    $("#board").scrollIntoView({ block: "nearest" }); // On a phone the list is far below it.
  });
}

function showAnalysis() {
  markRows(editing.rows, analysis);
  filters.apply(editing.rows);
  chart.show(editing.rows);
  if ($("#next-blunder")) $("#next-blunder").hidden = !editing.rows.some(isBlunder);
  showPlayers(editing.match.names, analysis, (side) => narrow("blunders", side));
  showState(frozen && analysis ? { ...analysis, waiting: 0 } : analysis);
  root.classList.toggle("unrated", !studying || Boolean(analysis && !analysis.players && !analysis.waiting));
}

/** The row, with the candidate that is being looked at in place of its own play. */
function studiedRow() {
  const { row } = editing;
  const play = candidates()[onTheBoard()];
  return play
    ? { ...row, after: afterMoves(row.before, row.side, play.moves), arrows: arrowsFor(row.side, play) }
    : row;
}

function showRow() {
  const { row, inserting, at } = editing;
  markRow($("#games"), row, inserting);
  showDesk(editing, after, choose, studiedRow());
  chart.pointAt(at, $("#place").textContent);
  if (shown.advice !== (row.judged ?? row) || !row.judged) {
    shown.advice = row.judged ?? row;
    showAdvice(
      row,
      -1,
      look,
      !analysis || (analysis.waiting > 0 && !frozen) || analysis.revision !== editing.match.revision,
    );
  }
  markShown($("#advice"), onTheBoard());
  $("#copy").disabled = !row.xgid;
  if ($("#position"))
    set($("#position"), { hidden: !row.xgid, href: `/position?${new URLSearchParams({ xgid: row.xgid })}` });
}

/** The video follows every step, since the next key may be for it. The rest is drawn when the keys have run out. */
function show() {
  const { match, row, inserting } = editing;
  if (!match) return;
  const place = [row.game.number, row.index, row.kind, row.t, inserting].join();
  if (shown.place !== place) {
    [shown.place, looked] = [place, -1];
    fill($("#pictures"), pictureFigures(row.pictures ?? [], pictureUrl));
    page.rewind();
    clearTimeout(addressTimer);
    const anchor = `#turn-${row.game.number + 1}-${row.index + 1}`;
    addressTimer = setTimeout(() => history.replaceState(null, "", anchor), ADDRESS_MS);
  }
  if (waiting && !onlyGame) return;
  if (shown.match !== match) showMatch();
  if (shown.match !== match || shown.analysis !== analysis) showAnalysis();
  if (shown.match !== match && !onlyGame) fetchAnalysis();
  Object.assign(shown, { match, analysis });
  showRow();
  set(root, { "aria-busy": String(waiting > 0) });
  if (editing.text)
    box.value ||= editing.text; // Enter has emptied the box, and the text was refused.
  else if (!shown.halfRoll) emptyBox();
}

/** Asks again for as long as some of it is missing. */
async function fetchAnalysis() {
  if (!studying) return;
  const known = `?${new URLSearchParams({ known: analysis?.stamp ?? "" })}`;
  const fresh = document.hidden && analysis ? null : await fetchPart("analysis", known).catch(failedAnalysis);
  if (fresh) {
    analysis = fresh;
    show();
  }
  clearTimeout(analysisTimer);
  if (!frozen && (analysis?.waiting || analysis?.problem || analysis?.revision !== editing.match.revision))
    analysisTimer = setTimeout(fetchAnalysis, analysis?.problem && !analysis.waiting ? REFRESH_MS : ANALYSING_MS);
}

/** What has been analysed stays, beside the reason why no more comes. @param {Error} error */
const failedAnalysis = ({ message }) => ({
  players: null,
  turns: {},
  ...analysis,
  stamp: "",
  waiting: 0,
  problem: message,
});

/** @param {number} place */
function look(place) {
  act(() => {
    looked = place;
  });
}

/** A first click shows a play on the board, and a second takes it. @param {number} place */
function choose(place) {
  act(() => {
    const firstClick = editing.choices[place]?.entries && editing.chosen !== place;
    editing.chosen = editing.choices[place] ? place : -1;
    return firstClick || editing.chosen < 0 || editing.enter();
  });
}

function emptyBox() {
  box.value = "";
  shown.halfRoll = false;
  /** @type {any} */
  const dice = rollChooser(null);
  dice.addEventListener("click", () => {
    shown.halfRoll = !dice.roll;
    if (!dice.roll) return;
    box.value = dice.roll.join("");
    type(box.value);
  });
  fill($("#dice"), dice);
}

/** @param {string} text */
function type(text) {
  if (lookUp) {
    lookUp.text = text;
    return;
  }
  const queued = { text };
  act(() => {
    if (lookUp === queued) lookUp = null;
    return editing.type(queued.text);
  });
  lookUp = queued;
}

/** @param {string} name */
function press(name) {
  const entry = keys.find((each) => each.keys.includes(name));
  if (entry.mend || (!frozen && /^n$/i.test(name))) mend(true);
  if (entry.bar === "transport") $("#video").scrollIntoView({ block: "nearest" });
  if (name === "Enter" || name === "Escape") emptyBox();
  act(() => entry.run(name));
}

/** The name that the table of keys has for a stroke. @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const lower = key.length === 1 ? key.toLowerCase() : key;
  if (altKey) return "";
  if (ctrlKey || metaKey) return { z: shiftKey ? "y" : "u", y: "y" }[lower] ?? "";
  return shiftKey && "nl".includes(lower) ? lower.toUpperCase() : lower;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const activates = target !== box && target.matches("a, button, input, summary") && /^( |Enter)$/.test(event.key);
  if ($("dialog[open]") || !editing.match || activates || target.matches("select")) return;
  const name = nameOf(event);
  const entry = keys.find((each) => each.keys.includes(name));
  if (entry && (entry.typing || !box.value)) {
    event.preventDefault();
    press(name);
  } else if (!frozen && /^([0-9]|Backspace)$/.test(name)) {
    mend(true);
    box.focus();
  }
}

async function openVideo() {
  /** @type {{name: string, found: boolean}[]} */
  const files = await get(`${address}/video`);
  if (files.some((file) => file.found)) {
    page.player = new Player(address, files);
    $("#player").hidden = false;
    page.rewind();
  } else if (files.length) fill($("#no-video"), missingText(files[0])).hidden = false;
  if (files.length && studying) followTranscription(editing.match.number);
}

async function refresh() {
  const idle = () => !(document.hidden || waiting || editing.text || editing.chosen >= 0 || $("dialog[open]"));
  const revision = idle() ? await get(`${address}/revision`).catch(() => null) : null;
  if (revision !== null && revision !== editing.match.revision && idle())
    act(() => editing.load().then(() => editing.select(editing.at, editing.inserting)));
}

/** What the address names, as in #turn-2-14 or #game-2, counted from 0. The game is -1 if it names none. */
function turnInAddress() {
  const [, game = 0, turn = 1] = location.hash.match(/^#(?:turn|game)-(\d{1,6})(?:-(\d+))?$/) ?? [];
  return { game: Number(game) - 1, index: Number(turn) - 1 };
}

function placeInAddress() {
  const { game, index } = turnInAddress();
  /** @param {import("./study.js").Row} row */
  const isNamed = (row) => row.game.number === game && row.index === index && row.kind !== "flag";
  return editing.rows.findIndex(isNamed);
}

editing.listed = filters.passes;
for (const entry of keys.filter(({ bar }) => bar)) {
  const attributes = { class: "small", "data-key": entry.keys[0], title: entry.words, "aria-label": entry.words };
  entry.node = el("button", attributes, entry.label ?? entry.words, el("kbd", {}, keyName(entry)));
  $(`#${entry.bar}`).append(entry.node);
}
for (const button of $$("[data-key]"))
  button.addEventListener("click", (/** @type {MouseEvent} */ { detail }) => {
    press(button.dataset.key);
    if (hasKeyboard && detail && root.matches(".mending")) box.focus();
  });
box.addEventListener("input", () => type(box.value));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", () => act(() => placeInAddress() < 0 || editing.select(placeInAddress())));
$("#open-log").addEventListener("click", () => attempt(openLog(editing.match.mirrored)));
$("#mend")?.addEventListener("click", () => {
  mend(!root.matches(".mending"));
  press("Escape");
  if (hasKeyboard) box.focus();
});
$("#download")?.addEventListener("click", () => {
  const { unsure, overrun } = editing.match;
  if (unsure || overrun) toast(_("The file holds the record as it is, and some of that is still to be checked."));
});
$("#report")?.addEventListener(
  "click",
  () => analysis?.waiting && toast(_("The report lacks the games that are still being analysed.")),
);
$("#resume")?.addEventListener("click", () =>
  attempt(post("/orders", { do: "resume-match", match: editing.match.number }).then(() => location.assign("/"))),
);

act(async () => {
  await editing.load();
  const [named, unsure] = [placeInAddress(), editing.rows.findIndex((/** @type {any} */ row) => row.check)];
  editing.select(named < 0 ? unsure : named);
  if (!frozen) {
    mend(Boolean(editing.row.check) || editing.match.games[0].entries.length === 0);
    show();
    if (hasKeyboard) box.focus();
    attempt(openVideo());
    setInterval(refresh, REFRESH_MS);
  }
  onlyGame = "";
  await editing.load();
  editing.select(editing.at);
});
