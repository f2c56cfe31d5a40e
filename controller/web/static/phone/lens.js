// @ts-nocheck
// The phone's rear camera: opening it, and waiting for its pictures.

import { _ } from "../words.js";
import { locksOf } from "./locking.js";

// Sensors are 4:3, as boards nearly are, and 16:9 would be cut out of that.
const WANTED = { facingMode: { ideal: "environment" }, width: { ideal: 1920 }, height: { ideal: 1440 } };
const STALLED_MS = 3_000;

/** Rejects with an error that can be shown. Its `final` says that only the phone's owner can help. */
export async function openLens(video, fps) {
  if (!navigator.mediaDevices || !video.requestVideoFrameCallback || !AbortSignal.timeout)
    throw Object.assign(new Error(_("This browser cannot be the camera. Use a recent Safari or Chrome.")), {
      final: true,
    });
  const frameRate = { ideal: 2 * fps }; // More would only warm the phone.
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, frameRate } });
  } catch (error) {
    if (error.name !== "NotAllowedError") throw new Error(_("The camera cannot be opened. Close other apps that use it."));
    throw Object.assign(new Error(_("Allow this page to use the camera, in the browser's settings for it.")), {
      final: true,
    });
  }
  // Not by `autoplay`, with which Safari on an iPhone pauses a video that is scrolled out of sight.
  video.play().catch(() => {}); // A refusal shows as a stalled camera.
  const [track] = video.srcObject.getVideoTracks();

  /** Resolves with the time of a new picture in seconds. An old one is never sent again, as it would pass for live. */
  const next = () =>
    new Promise((resolve, reject) => {
      const stalled = () => reject(new Error(_("The camera has stopped. Keep this page in front.")));
      const timer = setTimeout(stalled, STALLED_MS);
      video.requestVideoFrameCallback((now) => {
        clearTimeout(timer);
        if (track.muted) stalled();
        else resolve(now / 1000);
      });
    });

  return { next, locks: locksOf(track, video, next), close: () => track.stop() };
}
