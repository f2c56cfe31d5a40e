// How far the transcription of a dropped video has got.

import { el } from "../dom.js";
import { durationText } from "../study/figures.js";
import { _, ngettext } from "../words.js";

/**
 * @typedef {object} Video
 * @property {string} id
 * @property {string} name
 * @property {string | null} size Null for a file that is used where it lies.
 * @property {number | null} duration
 * @property {number[][] | null} outline
 * @property {"new" | "pending" | "cancelled" | "failed" | "done"} stage
 * @property {boolean} under_way
 * @property {{length: number, light: string, dark: string} | null} asked
 * @property {number} reached
 * @property {number | null} left_s
 * @property {string | null} failure
 * @property {boolean} gaps
 * @property {{number: number, turns: number, unsure: number} | null} match
 */

/** @param {Video} video */
export function progressOf({ under_way, duration, reached, left_s, match }) {
  if (!under_way) return el("p", { class: "quiet" }, _("It waits for the video before it."));
  const words = [
    reached ? _("Transcribing") : _("Starting"),
    match && ngettext("{n} turn", "{n} turns", match.turns),
    left_s !== null && _("about {time} left", { time: durationText(Math.max(left_s, 1)) }),
  ];
  return [
    el("progress", { max: duration, value: duration && reached ? reached : null, "aria-label": _("Transcribing") }),
    el("p", { class: "quiet" }, words.filter(Boolean).join(" · ")),
  ];
}
