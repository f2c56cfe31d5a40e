// Numbers as the pages write them.

import { _ } from "../words.js";

const language = document.documentElement.lang || "en";
const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const thousandths = { minimumFractionDigits: 3, maximumFractionDigits: 3 };
const equities = new Intl.NumberFormat(language, { ...thousandths, signDisplay: "exceptZero" });
const shares = new Intl.NumberFormat(language, { ...tenths, style: "percent" });
const ratings = new Intl.NumberFormat(language, tenths);

/** @param {number} equity */
export const equityText = (equity) => equities.format(equity).replace("-", "−");

/** @param {number} share */
export const percentText = (share) => shares.format(share);

/** @param {number | null} pr */
export const ratingText = (pr) => (pr === null ? "–" : ratings.format(pr));

/** @param {number} seconds */
export function durationText(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours) return _("{hours} h {minutes} min", { hours, minutes });
  return minutes ? _("{minutes} min", { minutes }) : _("{seconds} s", { seconds: Math.ceil(seconds) });
}
