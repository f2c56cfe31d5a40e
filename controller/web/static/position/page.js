// The position page: a board that can be mended by touch, and GNU Backgammon's answer to whatever stands on it.

import { countsOf, drawPosition } from "../board/diagram.js";
import { BAR_PLACE, opponent, placeOf, pointOf, sideOf } from "../board/geometry.js";
import { Handling } from "../board/handling.js";
import { attempt } from "../dialogs.js";
import { $, el, fill, set } from "../dom.js";
import { upload } from "../home/upload.js";
import { get, post } from "../live.js";
import { arrowsFor, cubeTable, markShown, playList } from "../study/advice.js";
import { copy } from "../study/copying.js";
import { BAR, pipsOf } from "../study/moves.js";
import { _, ngettext } from "../words.js";
import { connectControls, showControls } from "./controls.js";

/**
 * @typedef {import("./controls.js").Setting} Setting
 * @typedef {{setting: Setting, doubts: number[], mirrored: boolean, turned: boolean}} Way One way round of a photograph.
 * @typedef {{xgid?: string, problem?: string, advice?: import("../study/advice.js").Advice}} Answer
 */

/** @type {Setting} */
let setting;
/** @type {Answer} */
let answer = {};
/** @type {{id: string, ways: Way[], miscounted: boolean} | null} */
let photograph = null;
/** @type {Set<number>} The places that the photograph left in doubt, and nobody has touched. */
let doubts = new Set();
let [mirrored, wayRound] = [false, 0];
let looked = 0;
let asking = false;
/** @type {any} */
let handling;
let lifted = -1;

function showBoard() {
  const { position, turn, dice, doubled, cube_power, owner, crawford } = setting;
  const cube = crawford ? null : { value: 2 ** (cube_power + Number(doubled)), owner, offered: doubled };
  const play = answer.advice?.plays[looked];
  const board = drawPosition($("#board"), {
    ...position,
    turn,
    dice,
    cube,
    mirrored,
    arrows: play ? arrowsFor(turn, play) : [],
  });
  handling ??= new Handling(board, /** @type {any} */ ({ onHold, onMove }));
  handling.describe();
  for (const [place, target] of handling.targets.entries()) target.classList.toggle("doubt", doubts.has(place));
  for (const side of /** @type {const} */ (["light", "dark"]))
    fill($(`#${side}-pips`), ngettext("{n} pip", "{n} pips", pipsOf(position[side])));
}

function showPhotograph() {
  $("#photograph").hidden = !photograph;
  const names = [...doubts].map((place) =>
    place === BAR_PLACE ? _("the bar") : pointOf(setting.turn, place, mirrored),
  );
  const words = [
    names.length > 0 && _("Check the marked points against the photograph: {points}.", { points: names.join(", ") }),
    photograph?.miscounted && _("It did not show 15 checkers of each colour. Take any that are missing from the tray."),
  ];
  const note = words.filter(Boolean).join(" ");
  fill($("#doubts"), note).hidden = !note;
}

function showAnswer() {
  const { advice, problem, xgid } = answer;
  /** @param {number} place */
  const look = (place) => {
    looked = place;
    markShown($("#advice"), looked);
    showBoard();
  };
  const none = advice && !advice.cube && !advice.plays.length && el("p", {}, _("No legal play"));
  fill(
    $("#advice"),
    el("h2", {}, setting.dice ? _("The best plays") : _("The cube decision")),
    problem && el("p", { class: "notice warn" }, problem),
    advice?.cube && cubeTable(advice.cube),
    none || (Boolean(advice?.plays.length) && playList(advice?.plays ?? [], looked, look)),
  );
  set($("#advice"), { "aria-busy": "false" });
  $("#xgid").value = xgid ?? "";
  $("#copy").disabled = !xgid;
  if (xgid)
    history.replaceState(
      null,
      "",
      `?${new URLSearchParams({ ...(photograph && { photo: photograph.id, way: String(wayRound) }), xgid })}`,
    );
}

/** One question at a time. Whatever has changed meanwhile is asked next. */
async function ask() {
  if (asking) return;
  asking = true;
  const asked = setting;
  const answered = await post("/position/advice", asked).catch(({ message }) => ({ problem: message }));
  asking = false;
  if (asked !== setting) return ask();
  [answer, looked] = [answered, 0];
  showAnswer();
  if (handling.held === null) showBoard();
}

/** @type {import("./controls.js").Change} */
function change(changes) {
  [setting, answer] = [{ ...setting, ...changes }, {}];
  set($("#advice"), { "aria-busy": "true" });
  handling?.letGo();
  showBoard();
  showControls(setting);
  showPhotograph();
  ask();
}

/** @param {number | null} checker */
function onHold(checker) {
  lifted = handling.board.stacks.findIndex((/** @type {number[]} */ stack) => stack.includes(checker ?? -1));
}

/** A checker that is put on a blot hits it. @param {number} checker @param {number | number[]} to */
function onMove(checker, to) {
  if (Array.isArray(to)) return showBoard();
  const position = /** @type {Setting["position"]} */ (countsOf(handling.board.stacks, mirrored));
  const other = opponent(sideOf(checker));
  const point = pointOf(other, to, mirrored) ?? 0;
  if (to !== lifted && point > 0 && point < BAR && position[other][point - 1] === 1) {
    position[other][point - 1] = 0;
    position[other][BAR - 1] += 1;
  }
  doubts.delete(to);
  doubts.delete(lifted);
  change({ position });
}

/** Shows the photograph's position, the way round that is chosen. @param {Partial<Setting>} kept */
function showWay(kept = {}) {
  if (!photograph) return;
  const way = photograph.ways[wayRound % photograph.ways.length];
  mirrored = way.mirrored;
  doubts = new Set(way.doubts.map((point) => placeOf("light", point, mirrored)));
  set($("#picture"), { src: `/position/photographs/${photograph.id}.jpg`, class: way.turned && "turned" });
  change({ ...way.setting, ...kept });
}

/** @param {string} id */
async function openPhotograph(id) {
  photograph = { id, ...(await get(`/position/photographs/${encodeURIComponent(id)}`)) };
}

/** @param {string} xgid */
const settingOf = (xgid) => get(`/position/setting?${new URLSearchParams({ xgid })}`);

/** @param {string} xgid */
async function openId(xgid) {
  try {
    const found = await settingOf(xgid);
    [photograph, mirrored, doubts] = [null, false, new Set()];
    fill($("#id-error"));
    change(found);
  } catch (error) {
    fill($("#id-error"), /** @type {Error} */ (error).message);
  }
}

/** @param {File} file */
async function openFile(file) {
  $("#take").classList.add("working");
  const taken = await attempt(upload(file));
  $("#take").classList.remove("working");
  if (taken) location.assign(taken.link);
}

/** With both a photograph and an ID in the address, the ID is what a person has made of it. */
async function begin() {
  const asked = new URLSearchParams(location.search);
  const [photo, xgid] = [asked.get("photo"), asked.get("xgid") ?? ""];
  wayRound = Number(asked.get("way")?.match(/^\d+$/) ?? 0);
  if (photo) await attempt(openPhotograph(photo));
  if (photograph) return showWay(xgid ? await settingOf(xgid).catch(() => ({})) : {});
  await openId(xgid);
  if (!setting) change(await settingOf(""));
}

connectControls(() => setting, change);
$("#by-id").addEventListener("submit", (/** @type {Event} */ event) => {
  event.preventDefault();
  openId($("#xgid").value);
});
$("#xgid").addEventListener("focus", () => $("#xgid").select());
document.addEventListener("paste", (event) => {
  const [file] = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text");
  if (!(file || text) || /** @type {Element} */ (event.target).closest("#controls")) return;
  event.preventDefault();
  if (file) openFile(file);
  else openId(text ?? "");
});
$("#copy").addEventListener("click", () => copy(answer.xgid ?? ""));
$("#file").addEventListener("change", () => $("#file").files[0] && openFile($("#file").files[0]));
$("#other-way").addEventListener("click", () => {
  wayRound += 1;
  const { position, owner, ...kept } = setting;
  showWay(kept);
});
attempt(begin());
