// The dropped videos: a card for each, from the questions about it to its finished match.

import { ask, attempt, field } from "../dialogs.js";
import { $, el, fill, svg } from "../dom.js";
import { get, post } from "../live.js";
import { durationText } from "../study/figures.js";
import { _, ngettext } from "../words.js";
import { progressOf } from "./progress.js";

/** @typedef {import("./progress.js").Video} Video */

const BUSY_MS = 1_500;
const IDLE_MS = 8_000; // A phone may drop one meanwhile.
const USUAL_LENGTH = 7;

/** @type {Map<string, HTMLElement>} */
const cards = new Map();
/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();
let timer = 0;
let finished = "";

/**
 * Draws a part again only if its facts have changed, so that typing and the focus are left alone.
 * @param {Element} node @param {unknown[]} facts @param {() => unknown} build
 */
function redraw(node, facts, build) {
  if (drawnFrom.get(node) !== JSON.stringify(facts)) fill(node, build());
  drawnFrom.set(node, JSON.stringify(facts));
}

/** @param {Video} video @param {string} name */
const order = (video, name, body = {}) => post(`/videos/${video.id}/${name}`, body).then(() => showVideos());

/** @param {string} words @param {() => unknown} onclick */
const button = (words, onclick, kind = "") => el("button", { type: "button", class: kind, onclick }, words);

/** @param {Video} video */
function frameOf({ id, outline }) {
  const drawn = outline && svg("polygon", { points: outline.join(" ") });
  return el(
    "figure",
    { class: "frame" },
    el("img", {
      src: `/videos/${id}/frame.jpg`,
      alt: outline ? _("The board has been found.") : _("A frame of the video"),
    }),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, drawn),
  );
}

/** @param {Video} video */
function deleteButton(video) {
  if (!video.size) return button(_("Remove from this list"), () => attempt(order(video, "delete")));
  const words = [_("That frees {size}.", video), video.match && _("The match and its pictures stay.")];
  const content = el("p", {}, words.filter(Boolean).join(" "));
  const confirm = _("Delete the video");
  return button(confirm, () => ask(video.name, content, () => order(video, "delete"), { confirm }));
}

/** `before` is a new video of which this one could be the next part. @param {Video} video @param {Video} [before] */
function questions(video, before) {
  const { length = USUAL_LENGTH, light = "", dark = "" } = video.asked ?? {};
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    attempt(order(video, "start", { ...values, length: Number(values.length) }));
  }
  const name = { maxlength: 40, list: "known-players", autocomplete: "off" };
  return el(
    "form",
    { class: "column", onsubmit },
    el(
      "div",
      { class: "questions" },
      field(_("Light checkers"), "light", { ...name, value: light, placeholder: _("Name") }),
      field(_("Dark checkers"), "dark", { ...name, value: dark, placeholder: _("Name") }),
      field(_("Match length (0 for single games)"), "length", {
        type: "number",
        min: 0,
        max: 99,
        value: length,
        required: true,
      }),
    ),
    el(
      "div",
      { class: "row" },
      el("button", { class: "primary" }, video.stage === "new" ? _("Transcribe") : _("Try again")),
      before && button(_("It continues {name}", before), () => attempt(order(before, "join", { video: video.id }))),
      deleteButton(video),
    ),
  );
}

/** @param {Video} video */
function statusOf(video) {
  const { stage, match, outline, failure, gaps } = video;
  if (stage === "pending") return progressOf(video);
  if (stage === "failed") return el("p", { class: "notice bad" }, failure);
  if (stage === "new")
    return (
      !outline &&
      el("p", { class: "notice warn" }, _("No board was found at a glance. It may show later in the video."))
    );
  return [
    el(
      "p",
      { class: "row" },
      el(
        "span",
        { class: `pill ${stage === "done" ? "good" : ""}` },
        stage === "done" ? _("transcribed") : _("cancelled"),
      ),
      match && el("span", { class: "quiet" }, ngettext("{n} turn", "{n} turns", match.turns)),
      Boolean(match?.unsure) &&
        el("span", { class: "pill warn" }, ngettext("{n} to check", "{n} to check", match?.unsure)),
    ),
    gaps && el("p", { class: "quiet" }, _("Parts of the video could not be read, so turns may be missing.")),
  ];
}

/** @param {Video} video @param {Video} [before] */
function actionsOf(video, before) {
  const { stage, match } = video;
  if (stage === "new" || stage === "failed") return questions(video, before);
  const words = stage === "done" ? _("Study the match") : _("See the turns so far");
  return el(
    "div",
    { class: "row" },
    match && el("a", { class: `button ${stage === "done" ? "primary" : ""}`, href: `/matches/${match.number}` }, words),
    stage === "cancelled" && button(_("Go on"), () => attempt(order(video, "start", video.asked ?? {})), "primary"),
    stage === "pending" ? button(_("Cancel"), () => attempt(order(video, "cancel"))) : deleteButton(video),
  );
}

/** @param {Video} video @param {Video} [earlier] */
function showCard(video, earlier) {
  const parts = () => [el("header"), el("div", { class: "column" }), el("div")];
  const card =
    cards.get(video.id) ??
    el("article", { "data-video": video.id }, frameOf(video), el("div", { class: "column" }, parts()));
  cards.set(video.id, card);
  const [heading, status, actions] = card.lastElementChild.children;
  const { name, duration, size, asked, stage, match } = video;
  const before = stage === "new" && earlier?.stage === "new" ? earlier : undefined;
  const about = [asked && name, duration && durationText(duration), size].filter(Boolean).join(" · ");
  card.className = `card video ${stage}`;
  redraw(heading, [about, name, asked], () => [
    el("h3", {}, asked ? _("{light} against {dark}", asked) : name),
    el("p", { class: "quiet" }, about),
  ]);
  redraw(status, [video], () => statusOf(video));
  redraw(actions, [stage, size, match?.number, before?.id, before?.name], () => actionsOf(video, before));
  return card;
}

/** Keeps the list up to date from now on, and says with an event named `transcribed` when a match is finished. */
export async function showVideos() {
  /** @type {{videos: Video[], used: string, free: string} | null} */
  const listing = document.hidden && cards.size ? null : await get("/videos").catch(() => null);
  clearTimeout(timer);
  timer = setTimeout(showVideos, listing?.videos.every(({ stage }) => stage !== "pending") ? IDLE_MS : BUSY_MS);
  if (!listing) return;
  const { videos } = listing;
  const wanted = videos.map((video, place) => showCard(video, videos[place + 1]));
  const list = $("#video-list");
  for (const card of [...list.children]) if (!wanted.includes(card)) card.remove();
  for (const [place, card] of wanted.entries())
    if (list.children[place] !== card) list.insertBefore(card, list.children[place] ?? null);
  fill($("#room"), _("They take {used}. The disk has room for {free} more.", listing));
  $("#videos").hidden = !videos.length;
  const done = JSON.stringify(videos.map(({ stage, match }) => stage === "pending" || match?.number).filter(Boolean));
  if (finished && finished !== done) document.dispatchEvent(new Event("transcribed"));
  finished = done;
}
