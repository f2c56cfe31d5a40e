// A match that is still being read from a dropped video says how far that has got.

import { $, fill } from "../dom.js";
import { progressOf } from "../home/progress.js";
import { get } from "../live.js";
import { address } from "./source.js";

const ASK_EVERY_MS = 2_000;

/** @param {number} number */
export async function followTranscription(number, id = "") {
  /** @type {{videos: import("../home/progress.js").Video[]} | null} */
  const listing = await get("/videos").catch(() => null);
  const video = listing?.videos.find((each) => (id ? each.id === id : each.match?.number === number));
  const pending = video?.stage === "pending";
  if (listing) fill($("#transcribing"), video && pending && progressOf(video)).hidden = !pending;
  // At its end, a transcription may turn out to be a match that the library had already.
  if (id && video?.match && `/matches/${video.match.number}` !== address)
    location.replace(`/matches/${video.match.number}`);
  else if (pending || (id && !listing)) setTimeout(() => followTranscription(number, video?.id ?? id), ASK_EVERY_MS);
}
