// @ts-nocheck
// Locks what the browser lets a page lock, and keeps only those locks that leave the picture as good as it was.
// Chrome on Android does not hold what it had metered, and does not tell it either. It ignores "single-shot" focus in
// a video; its "manual" focus goes to a distance of its own, and its "manual" exposure to a sensitivity of its own. So
// both are found by trying, while nothing on the board moves.

import { look, moved } from "./looks.js";

const DIOPTRES = [1, 1.5, 2, 2.5]; // From 1 m to 40 cm, which is where a phone over a board hangs.
const FIRST_ISO = 200;
const ISO_TRIES = 4;
const GAMMA = 2.2;
const SHARP_ENOUGH = 0.85; // Of the automatic focus's sharpness.
const SAME_LIGHT = 1.1; // A ratio of brightness, either way.
const TAKES_EFFECT_MS = 350;
const MOST_TRIES = 3; // For each control, since a hand may spoil one.

const within = (range, value) => Math.min(range.max, Math.max(range.min, value));

/** Where between the samples a parabola through the best one and its neighbours peaks, as an index. */
function peak(values) {
  const at = Math.min(values.length - 2, Math.max(1, values.indexOf(Math.max(...values))));
  const [before, middle, after] = values.slice(at - 1, at + 2).map(Math.log);
  const bend = 2 * middle - before - after;
  return bend > 0 ? at + within({ min: -1.5, max: 1.5 }, (after - before) / (2 * bend)) : at + Math.sign(after - before);
}

async function findFocus(seenWith, automatic, { focusDistance: range }) {
  const at = (dioptres) => ({ focusMode: "manual", ...(range && { focusDistance: within(range, 1 / dioptres) }) });
  const sharpness = [];
  for (const dioptres of range ? DIOPTRES : []) {
    const seen = await seenWith(at(dioptres));
    if (moved(automatic, seen)) return null;
    sharpness.push(seen.sharpness);
  }
  const best = at(range && DIOPTRES[0] + peak(sharpness) * (DIOPTRES[1] - DIOPTRES[0]));
  const seen = await seenWith(best);
  return seen.sharpness >= SHARP_ENOUGH * automatic.sharpness && !moved(automatic, seen) && best;
}

async function findExposure(seenWith, automatic, { iso: range }) {
  for (let tries = range ? ISO_TRIES : 1, iso = FIRST_ISO; tries > 0; tries--) {
    const tried = { exposureMode: "manual", ...(range && { iso: (iso = Math.round(within(range, iso))) }) };
    const seen = await seenWith(tried);
    const lacking = automatic.brightness / seen.brightness;
    if (1 / SAME_LIGHT < lacking && lacking < SAME_LIGHT) return !moved(automatic, seen) && tried;
    iso *= lacking ** GAMMA;
  }
}

/** Each gives the constraints that hold its control, or nothing if none was found. */
const FINDERS = {
  whiteBalanceMode: async () => ({ whiteBalanceMode: "manual" }),
  focusMode: findFocus,
  exposureMode: findExposure,
};

/** `next` resolves when the video has a new picture. */
export function locksOf(track, video, next) {
  const offered = track.getCapabilities?.() ?? {};
  const switches = (name) => offered[name]?.includes("manual") && offered[name].includes("continuous");
  const controls = Object.keys(FINDERS).filter(switches);
  let held = {};
  let toTry = [];
  let locked = false;

  /** Each control in a set of its own, so that one that is refused does not hold up the others. */
  const apply = (sets) =>
    track.applyConstraints({ advanced: controls.map((name) => sets[name] || { [name]: "continuous" }) }).catch(() => {});

  async function tryNext() {
    const control = toTry.shift();
    async function seenWith(set) {
      await apply({ ...held, [control]: set });
      await new Promise((resolve) => setTimeout(resolve, TAKES_EFFECT_MS));
      await next();
      return look(video);
    }
    held[control] = await FINDERS[control](seenWith, look(video), offered);
    if (held[control]) toTry = toTry.filter((name) => name !== control);
    await apply(held);
  }

  return {
    canLock: controls.length > 0,

    /** Tries one control at most, which takes up to 2.5 s. No picture should be sent meanwhile. */
    async follow(wanted, atRest) {
      if (wanted !== locked) {
        [locked, held] = [wanted, {}];
        toTry = wanted ? Array(MOST_TRIES).fill(controls).flat() : [];
        if (!wanted) await apply(held);
      }
      if (atRest && toTry.length) await tryNext();
    },
  };
}
