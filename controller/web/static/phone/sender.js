// @ts-nocheck
// Sends the camera's pictures to the table, one at a time: while one is on its way, those that follow are dropped.
// They go by POST, since Safari on an iPhone opens no WebSocket to a server whose certificate was only accepted.

import { _ } from "../words.js";
import { openLens } from "./lens.js";
import { glance, moved } from "./looks.js";
import { uprightPicture } from "./upright.js";

const QUALITY = 0.7;
const LEAST_QUALITY = 0.55; // Lower smears the pips.
const SLOW_S = 0.35; // A picture that takes longer to deliver makes the next one smaller.
const AT_REST_S = 2; // With nothing moving for this long, the table has read all that there is, and the camera has settled.
const RESTING_FPS = 2;
const PATIENCE_MS = 5_000;
const RETRY_MS = 500;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const seconds = () => performance.now() / 1000;

/** Not by `toBlob`, which Chrome puts off until the page is idle: on a phone, for up to four seconds. */
function encoded(canvas, quality) {
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes], { type: "image/jpeg" });
}

/** The table's answer, or null if it cannot be reached. Rejects if it turns this page away for good. */
async function deliver(jpeg, query) {
  const request = { method: "POST", body: jpeg, signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(`/phone-camera/frames?${new URLSearchParams(query)}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.status === 403)
    throw Object.assign(new Error(_("This link no longer opens the table. Scan its QR code again.")), { final: true });
  if (response?.status === 409) throw Object.assign(new Error(answer?.detail), { final: true });
  return response?.ok ? answer : null;
}

async function sendFrom(lens, video, page, fps, onSent) {
  let quality = QUALITY;
  for (let due = 0, sentAt = 0, movedAt = 0, still; ; ) {
    const taken = await lens.next();
    if (taken < due) continue;
    due = Math.max(due + 1 / fps, taken + 0.5 / fps);
    const picture = uprightPicture(video);
    const seen = glance(picture);
    if (!still || moved(still, seen)) [still, movedAt] = [seen, taken];
    const atRest = taken - movedAt > AT_REST_S;
    if (atRest && taken - sentAt < 1 / RESTING_FPS - 0.5 / fps) continue;
    sentAt = taken;
    const jpeg = encoded(picture, quality);
    const began = seconds();
    const answer = await deliver(jpeg, { page, taken, can_lock: lens.locks.canLock });
    quality = Math.min(QUALITY, Math.max(LEAST_QUALITY, quality + (seconds() - began > SLOW_S ? -0.05 : 0.01)));
    onSent(Boolean(answer), atRest);
    if (answer) await lens.locks.follow(answer.lock, atRest);
    else await pause(RETRY_MS);
  }
}

/**
 * Goes on through a lost network, a restarted table and a camera that was taken away, and resolves only when the
 * phone's owner must act. `onSent` is told whether each picture arrived and whether the board is at rest, when few are
 * sent. `onTrouble` is told what is wrong with the camera.
 */
export async function beTheCamera(video, fps, { onSent, onTrouble }) {
  const page = crypto.randomUUID();
  for (;;) {
    let lens;
    try {
      lens = await openLens(video, fps);
      await sendFrom(lens, video, page, fps, onSent);
    } catch (error) {
      lens?.close();
      onTrouble(error.message);
      if (error.final) return;
    }
    do await pause(RETRY_MS);
    while (document.hidden);
  }
}
